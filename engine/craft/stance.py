"""As much of POETICS.md as code can hold prose to. Whatever is in doubt is left to the critic."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from storygraph.engine.craft.cliches import word_lists
from storygraph.engine.craft.text import without_comments

_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_QUOTED = re.compile(
    r'"([^"]{1,200})"|“([^”]{1,200})”|`([^`]{1,200})`|[「«]([^」»]{1,200})[」»]|(?<![\w*])[*_]([^*_]{1,200})[*_](?![a-z*])'
    r"|(?<!\w)[‘']((?:[^'’]|['’](?=[a-z])){1,200})['’]"
)
_HIDDEN = "\ue000"
_CLAUSE = re.compile(r"[^.;!?\s][^.;!?]*")
_MOST_WORDS, _LONGEST_LINE = 6, 2_000
_OTHER = {"past": "present", "present": "past", "first": "third", "third": "first"}


@dataclass(frozen=True)
class Stance:
    tenses: frozenset[str] = frozenset()  # with both, the poetics mix them on purpose
    persons: frozenset[str] = frozenset()
    refused: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()  # refused too, as patterns
    narration_only: frozenset[str] = frozenset()  # of those two, what people may still say
    wanted: tuple[str, ...] = ()  # phrases that the poetics ask for, which are then no cliché and no habit
    wants_repetition: bool = False
    wants_languages: bool = False


@dataclass(frozen=True)
class _Clause:
    text: str
    bare: str  # with its quotations hidden, at the same offsets
    heading: str


@lru_cache(maxsize=8)
def stance_of(poetics: str, language: str) -> Stance:
    """They may be in English whatever the book's language."""
    lists = [word_lists(code) for code in dict.fromkeys((language.partition("-")[0], "en"))]

    def cue(name: str, text: str, after: int = 0) -> re.Match[str] | None:
        patterns = (re.compile(one.poetics[name], re.IGNORECASE) for one in lists if name in one.poetics)
        return next(filter(None, (pattern.search(text, after) for pattern in patterns)), None)

    stated: set[str] = set()
    refused: list[str] = []
    marks: list[str] = []
    wanted: list[str] = []
    unsaid: set[str] = set()
    for clause in _clauses(poetics):
        bare, is_refusal = clause.bare, bool(cue("refusing_heading", clause.heading))
        start = end = 0  # of the part of the clause that refuses
        if found := cue("refused_after", bare) or cue("refusing", bare):
            start, end = found.end(), len(bare)
        elif found := cue("refused_before", bare):
            end = found.start()
        elif is_refusal and not re.search(r"\b(?:never|not|no)\b", bare):
            end = len(bare)
        if found := cue("allowing", bare, start):
            end = min(end, found.start())
        is_plain = not cue("conditional", bare)
        for name in (*_OTHER, "wants_repetition", "wants_languages"):
            if (found := cue(name, bare)) and not start <= found.start() < end:
                stated.add(name)
            elif found and name in _OTHER and is_plain:
                stated.add(_OTHER[name])
        quotes = list(_quotes(clause.text))
        wanted += [phrase for at, phrase in quotes if not start <= at < end and not is_refusal and is_plain]
        if not is_plain or start >= end:
            continue
        phrases = [phrase for at, phrase in quotes if start <= at < end]
        if not quotes and (found := cue("listing", bare[:end])):
            phrases = _items(found[1])
        elif not quotes and is_refusal and not start and cue("list_heading", clause.heading):
            phrases = _items(bare[:end])
        named = [mark for one in lists for name, mark in one.marks.items() if re.search(name, bare[start:end], re.I)]
        refused, marks = refused + phrases, marks + named
        if cue("narration_only", bare):
            unsaid.update(phrases, named)
    return Stance(
        frozenset(stated & {"past", "present"}),
        frozenset(stated & {"first", "third"}),
        tuple(dict.fromkeys(refused)),
        tuple(dict.fromkeys(marks)),
        frozenset(unsaid),
        tuple(phrase for phrase in dict.fromkeys(wanted) if phrase not in refused),
        "wants_repetition" in stated,
        "wants_languages" in stated,
    )


def _clauses(poetics: str) -> Iterator[_Clause]:
    heading = ""
    text = without_comments(unicodedata.normalize("NFC", poetics)).replace("**", "")
    # A wrapped line goes on with the one before it.
    for line in re.sub(r"(?<=[\w,])\r?\n[ \t]+(?=[^\s*+-])", " ", text).splitlines():
        if line.startswith("#"):
            heading = line.lstrip("# ")[:_LONGEST_LINE]
            continue
        line = line[bullet.end() if (bullet := _BULLET.match(line)) else 0 :][:_LONGEST_LINE]
        bare = _QUOTED.sub(lambda found: _HIDDEN * len(found[0]), line)
        for found in _CLAUSE.finditer(bare):
            yield _Clause(line[found.start() : found.end()], found[0], heading)


def _quotes(clause: str) -> Iterator[tuple[int, str]]:
    for found in _QUOTED.finditer(clause):
        phrase = next(filter(None, found.groups())).strip(" ,.;:!?…")
        if any(map(str.isalnum, phrase)) and len(phrase.split()) <= _MOST_WORDS:
            yield found.start(), phrase


def _items(listing: str) -> list[str]:
    listing = re.sub(r"\b(?:in|outside) (?:the )?(?:narration|dialogue|speech).*", "", listing)
    items = (item.strip() for item in re.split(r"[,/]|\b(?:or|and|nor)\b", listing))
    return [item for item in items if any(map(str.isalnum, item)) and len(item.split()) <= _MOST_WORDS // 2]
