"""The scorer's word lists, and the finding of their entries in a sentence.

An entry is a word in its dictionary form, or several that come in that order with at most two words between each and
the next. `a/b` is either word. An English word takes its inflections, and a Korean one its particles or endings.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from storygraph.engine.craft.inflecting import english_forms, korean_entries, korean_stems
from storygraph.engine.craft.tables import table

LANGUAGES = ("en", "ko")
_REACH = 3
# VADER rates a word from -4 to 4. From here on it is a word of strong feeling.
_CHARGED = 2.0
_ABSTRACT = re.compile(r"\w{3}(?:tion|sion|ness|ment|ity|ities|ance|ence|ism|ship|hood|ical|ive)s?$")


@dataclass(frozen=True, slots=True)
class Cue:
    """`kind` is `named` or `body` for an emotion, and otherwise the name of a list."""

    kind: str
    entry: str
    emotion: str = ""
    valence: float = 0
    arousal: float = 0


_Phrase = tuple[Cue, tuple[frozenset[str], ...]]  # with what each of its later words may be


@dataclass(frozen=True, slots=True)
class _Word:
    entries: tuple[str, ...]  # the dictionary forms that it may be
    cues: tuple[Cue, ...]
    kinds: frozenset[str]
    opens: dict[str, list[_Phrase]]  # the phrases that it may begin, by their second words


class Lexicon:
    def __init__(self, language: str) -> None:
        self.language = language
        self._plain: dict[str, list[Cue]] = defaultdict(list)
        self._single: dict[str, list[Cue]] = defaultdict(list)
        self._phrases: dict[str, list[_Phrase]] = defaultdict(list)
        self._forms: dict[str, set[str]] = defaultdict(set)
        cues = table("lexicons", f"cues-{language}")
        for kind, words in cues["plain"].items():
            for word in words.split():
                self._plain[word].append(Cue(kind, word))
        self._endings = [(Cue(kind, ""), tuple(ends.split())) for kind, ends in cues.get("endings", {}).items()]
        listed = [Cue(kind, word) for kind, words in cues["inflected"].items() for word in words.split()]
        worn = [
            Cue("worn", " ".join(entry.split())) for entry in table("lexicons", f"worn-{language}")["worn"].split(",")
        ]
        for cue in (*emotions(language), *listed, *worn):
            self._file(cue)
        self._word = lru_cache(maxsize=100_000)(self._look_up)

    def cues_in(self, words: list[str]) -> list[Cue]:
        known = list(map(self._word, words))
        found = [cue for word in known for cue in word.cues]
        for at, word in enumerate(known):
            if opens := word.opens:
                for later in known[at + 1 : at + 1 + _REACH]:
                    for entry in later.entries:
                        if entry in opens:
                            found += [cue for cue, rest in opens[entry] if _follow(known, at, rest)]
        return found

    def count(self, words: list[str], kind: str) -> int:
        """How many of the words are in the list of this name."""
        return len([word for word in map(self._word, words) if kind in word.kinds])

    def _file(self, cue: Cue) -> None:
        first, *rest = parts = [frozenset(part.split("/")) for part in cue.entry.split()]
        for entry in frozenset().union(*parts):
            for form in english_forms(entry) if self.language == "en" else korean_stems(entry):
                self._forms[form].add(entry)
        for entry in sorted(first):
            if rest:
                self._phrases[entry].append((cue, tuple(rest)))
            else:
                self._single[entry].append(cue)

    def _look_up(self, word: str) -> _Word:
        english = self.language == "en"
        entries = sorted(self._forms.get(word, ()) if english else korean_entries(word, self._forms))
        cues = [*self._plain.get(word, ()), *(cue for entry in entries for cue in self._single.get(entry, ()))]
        cues += [cue for cue, endings in self._endings if len(word) > 1 and word.endswith(endings)]
        if english and not any(cue.emotion or cue.kind == "thing" for cue in cues) and (valence := _vader().get(word)):
            cues.append(Cue("charged", word, valence=valence, arousal=abs(valence)))
        if english and not cues and _ABSTRACT.search(word):
            cues.append(Cue("abstract", word))
        opens: dict[str, list[_Phrase]] = {}
        for cue, rest in dict.fromkeys(phrase for entry in entries for phrase in self._phrases.get(entry, ())):
            for second in rest[0]:
                opens.setdefault(second, []).append((cue, rest))
        kinds = {cue.kind: cue for cue in cues}
        return _Word(tuple(entries), tuple(kinds.values()), frozenset(kinds), opens)


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)


def emotions(language: str) -> Iterator[Cue]:
    for emotion, group in table("lexicons", f"emotions-{language}")["emotions"].items():
        for kind in ("named", "body"):
            for given in group[kind]:
                entry, valence, arousal = (
                    (given, group["valence"], group["arousal"]) if isinstance(given, str) else given
                )
                yield Cue(kind, unicodedata.normalize("NFC", entry), emotion, valence, arousal)


def _follow(known: list[_Word], at: int, rest: tuple[frozenset[str], ...]) -> bool:
    if not rest:
        return True
    return any(
        not rest[0].isdisjoint(known[later].entries) and _follow(known, later, rest[1:])
        for later in range(at + 1, min(at + 1 + _REACH, len(known)))
    )


@cache
def _vader() -> dict[str, float]:
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rated = ((word, float(rating)) for word, rating, *_ in (line.split("\t") for line in lines))
    return {word: rating / 4 for word, rating in rated if abs(rating) >= _CHARGED and word.isalpha()}
