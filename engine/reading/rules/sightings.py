"""Runs of capitalised words that may be names, each with what the words around it suggest."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from storygraph.engine.reading.rules.words import english, naming

_UPPER, _LOWER = "A-ZÀ-ÖØ-ÞĀ-ſ", "a-zß-öø-ÿĀ-ſ\u0300-\u036f"
_WORD = f"(?:[OD]['’])?[{_UPPER}][{_LOWER}]++(?:[A-Z][{_LOWER}]++)?(?:-[{_UPPER}][{_LOWER}]++)?"
_GAP = r"(?:[ \u00a0]{1,2}+(?:\r?\n)?|\r?\n)"
_LOWER_WORD = re.compile(r"\b[a-z]++")
_PIECE = re.compile(r"\S+")
_BEFORE = re.compile(r"(?:([A-Za-z]++)|(\S))[\s_*]*+\Z")
_AFTER = re.compile(r"[_*]?(['’]s\b)?\s*+(?:[a-z]{2,20}ly\s)?([a-z]++|\S)?")
_BOUND = re.compile(
    r"\b(?:go|going|gone|went|return|returned|journey|road|way|sailed|set (?:out|off)|travell?ed|drove|rode|moved)"
    r" (?:to|for)\s\Z"
)
_TAGS_ROLE = re.compile(r"[\"”’']\s(?:said|says|[a-z]+ed)\sthe\s+\Z")
_PRONOUN = re.compile(r"[^.!?\"“”A-Z]{0,70}?\b(?:(he|his|himself)|(she|her|herself))\b")
_CLOSING = tuple("\"”’'")
_NAME_THE_HEARER = ("told", "called", "tells", "calls")
_LONGEST_NAME = 6


class Sighting(NamedTuple):
    scene: int
    start: int
    end: int
    place: int  # counted from the start of the book


@dataclass(eq=False)
class Form:
    """One way in which a name is written, such as `Miss Ada Thorne`."""

    text: str
    titles: tuple[str, ...]
    words: tuple[str, ...]  # folded, with `van` and the like joined to the next word
    seen: list[Sighting] = field(default_factory=list)
    signs: Counter[str] = field(default_factory=Counter)

    @cached_property
    def sex(self) -> str | None:
        """`his` or `hers`, by a title or a common given name."""
        lists = naming()
        for sex in ("hers", "his"):
            if lists[sex].intersection(self.titles):
                return sex
        return "his" if self.first in lists["men"] else "hers" if self.first in lists["women"] else None

    @property
    def first(self) -> str:
        """Empty for a bare title, such as `Captain`."""
        return self.words[0] if self.words else ""

    def has(self, kind: str) -> bool:
        return not naming()[kind].isdisjoint(self.titles)


@lru_cache(maxsize=65_536)
def fold(word: str) -> str:
    """Lower case without accents, since a book may write a name both ways."""
    letters = unicodedata.normalize("NFD", word.lower().replace("’", "'").rstrip("."))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return word.lower() if word.lower() in naming()["titles"] else plain


def parse(text: str) -> Form:
    lists, pieces = naming(), [fold(piece) for piece in text.split()]
    count = next((at for at, piece in enumerate(pieces) if piece not in lists["titles"]), len(pieces))
    words: list[str] = []
    for piece in pieces[count:]:
        if words and words[-1].rpartition(" ")[2] in lists["links"]:
            words[-1] += f" {piece}"
        else:
            words.append(piece)
    return Form(text, tuple(pieces[:count]), tuple(words))


@cache
def _run() -> re.Pattern[str]:
    lists = naming()
    short = "|".join(sorted(word.title() for word in lists["abbreviations"]))
    links = "|".join(sorted(lists["links"]))
    piece = rf"(?:(?:{short}|[A-HJ-Z])\.(?={_GAP}[{_UPPER}])|{_WORD}(?!\w|['’]t\b))"
    return re.compile(rf"(?=[{_UPPER}])(?<![^\W_]){piece}(?:{_GAP}(?:(?:{links}){_GAP})?{piece}){{0,9}}")


def forms_in(proses: Sequence[str]) -> list[Form]:
    """Every form, in the order of its first sighting."""
    runs = [[(run.start(), run[0], _before(prose, run.start())) for run in _run().finditer(prose)] for prose in proses]
    lower = Counter(word for prose in proses for word in _LOWER_WORD.findall(prose))
    proper = _proper_words(proses, runs, lower)
    forms: dict[str, Form] = {}
    offset = 0
    for scene, prose in enumerate(proses):
        for start, run, before in runs[scene]:
            for first, end in _names_in(prose, start, run, _opens(before), proper):
                text = " ".join(prose[first:end].split())
                form = forms.get(text) or forms.setdefault(text, parse(text))
                form.seen.append(Sighting(scene, first, end, offset + first))
                _note(form, prose, first, end, before if first == start else _before(prose, first))
        offset += len(prose)
    for form in forms.values():
        form.signs["common"] = int(2 * lower[form.text.lower()] >= len(form.seen) or form.text.endswith("ing"))
    return [form for form in forms.values() if not _is_accident(form, forms)]


def _is_accident(form: Form, forms: dict[str, Form]) -> bool:
    """Whether two names merely stand side by side: `In May Ada left`, `At Dover Ada left`."""
    if form.titles or len(form.words) != 2 or form.words[0] in naming()["given"] or form.words[1] in naming()["places"]:
        return False
    first, second = (forms.get(piece) for piece in form.text.split(" ", 1))
    placed = form.signs["in"] + form.signs["at"] + form.signs["to"] == len(form.seen)
    apart = first is not None and second is not None and len(second.seen) > 5 * len(form.seen)
    # `At the Upper Ponds Ada left`: a given name seldom stands second, least of all after what never speaks or acts.
    inert = first is None or not (first.signs["speaks"] or first.signs["does"])
    stray = len(form.seen) == 1 and inert and form.words[1] in naming()["given"]
    ranks = form.words[0].endswith("s") and form.words[0][:-1] in naming()["ranks"]  # `Generals Ney and Soult`
    if ranks or (stray and second is not None and len(second.seen) > 5):
        return True
    somewhere = any(part and part.signs["in"] + part.signs["at"] > 0.1 * len(part.seen) for part in (first, second))
    return form.words[0] == form.words[1] or (apart and (somewhere or (placed and form.words[0] in naming()["months"])))


def _before(prose: str, at: int) -> str:
    """The word or mark before a place. A paragraph's start and an opening quotation mark give nothing."""
    lead = prose[max(0, at - 16) : at]
    found = _BEFORE.search(lead)
    if not found or lead.count("\n", found.start()) > 1:
        return ""
    if found[2] in _CLOSING and found.end(2) == len(lead):
        return ""
    return found[1] or found[2]


def _opens(before: str) -> bool:
    return not before.isalpha() and before not in (",", ";", "&")


def _proper_words(
    proses: Sequence[str], runs: Sequence[Sequence[tuple[int, str, str]]], lower: Counter[str]
) -> dict[str, bool]:
    """The words that keep their capital inside a sentence, each with whether it is mostly such."""
    lists = naming()
    inside: Counter[str] = Counter()
    doing: Counter[str] = Counter()
    for prose, found in zip(proses, runs, strict=True):
        for start, run, before in found:
            pieces, opens = run.split(), _opens(before)
            inside.update(pieces[opens:])
            if opens and (fold(pieces[0]) in lists["given"] or _does(prose, start + len(run))):
                doing[pieces[0]] += 1 if len(pieces) == 1 or fold(pieces[0]) in lists["given"] else 0
                doing[pieces[0]] += not pieces[0].endswith(("ly", "ing", "ed")) and not lower[pieces[0].lower()]
    return {
        word: inside[word] + doing[word] > lower[word.lower()] and (inside[word] > 0 or not lower[word.lower()])
        for word in inside + doing
        if fold(word) not in lists["never"]
    }


def _does(prose: str, end: int) -> bool:
    after = _AFTER.match(prose, end)
    return after is not None and after[2] in naming()["kin" if after[1] else "human"]


def _names_in(prose: str, start: int, run: str, opens: bool, proper: dict[str, bool]) -> Iterator[tuple[int, int]]:
    """A run may begin with a sentence's first word, and may hold two names: `Then Ada Mr. Thorne called her`."""
    lists = naming()
    first, end, named, count = -1, 0, False, 0
    for at, piece in enumerate(_PIECE.finditer(run)):
        word, key = piece[0], fold(piece[0])
        last = piece.end() == len(run)
        title = key in lists["titles"] and not (last and first >= 0) and not (named and len(key) == 1)
        fits = title or word.endswith(".") or word.islower() or word in proper
        if at == 0 and opens and not title and not word.endswith("."):
            fits = proper.get(word, False) or (word in proper and last and _does(prose, start + len(run)))
        if first >= 0 and (not fits or (title and named)):
            if count <= _LONGEST_NAME:
                yield first, end
            first, named, count = -1, False, 0
        if fits:
            first = start + piece.start() if first < 0 else first
            end, named, count = start + piece.end(), named or not title, count + 1
    if first >= 0 and count <= _LONGEST_NAME:
        yield first, end


def _note(form: Form, prose: str, start: int, end: int, before: str) -> None:
    lists, signs, word = naming(), form.signs, before.lower()
    after = _AFTER.match(prose, end)
    owns, following = (after[1], after[2] or "") if after else (None, "")
    speech = english()["tags"]
    if not owns:
        if (speech.at((word,), 0) or (word.endswith("ed") and word.islower())) and word not in _NAME_THE_HEARER:
            signs["speaks"] += _before(prose, prose.rfind(before, 0, start)) in _CLOSING
        elif before in _CLOSING and speech.at((following,), 0):
            signs["speaks"] += 1
        elif word == "the" and _TAGS_ROLE.search(prose, max(0, start - 24), start):
            signs["role"] += 1
        if word in lists["at_places"]:
            signs["in" if word == "in" else "at"] += 1
        elif word in lists["to_places"]:
            signs["to"] += 1
            signs["bound"] += bool(_BOUND.search(prose, max(0, start - 20), start))
        elif word in lists["with_people"]:
            signs["met"] += 1
        elif word not in lists["determiners"] and (following.endswith("ed") or following in lists["auxiliaries"]):
            signs["subject"] += 1
        if before in (",", "") and following in (",", "!", "?", ".") and _is_spoken(prose, start):
            signs["called"] += 1
    if following in lists["kin" if owns else "human"] and (owns or word not in lists["to_places"] | lists["at_places"]):
        signs["does"] += 1
    if word in lists["determiners"]:
        signs["the"] += 1
    if not _opens(before):
        signs["inside"] += 1
    verb = following in lists["human"] or following in lists["auxiliaries"] or following.endswith("ed")
    if not owns and verb and (pronoun := _PRONOUN.match(prose, end)):
        signs["his" if pronoun[1] else "hers"] += 1


def _is_spoken(prose: str, at: int) -> bool:
    """Whether a quotation opened shortly before, which is enough to tell a name called out from one in a list."""
    lead = prose[max(0, at - 60) : at]
    mark = max(map(lead.rfind, '"“”'))
    return mark >= 0 and lead[mark] != "”" and not lead[mark + 1 : mark + 2].isspace()
