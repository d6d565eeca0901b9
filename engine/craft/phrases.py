"""Finding any of many phrases in one pass over a text's words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from storygraph.engine.craft.text import WORD

_BREAK = re.compile(r"[.!?;。！？“”\"]|\n\s*\n")
_PARTICLES = ("", "은", "는", "이", "가", "을", "를", "의", "에", "도", "만", "과", "와", "로", "으로", "에서", "처럼")


class Hit(NamedTuple):
    start: int
    end: int
    kind: str
    phrase: str  # as its list has it


@dataclass(frozen=True)
class Tokens:
    prose: str
    words: list[str]  # in lower case
    starts: list[int]
    ends: list[int]

    def is_unbroken(self, first: int, last: int) -> bool:
        return not _BREAK.search(self.prose, self.starts[first], self.ends[last])


class _Choice(NamedTuple):
    """What one word of a phrase may be."""

    words: frozenset[str]
    stems: tuple[str, ...] = ()


# The guard and the scorer ask about the same scene in turn.
@lru_cache(maxsize=8)
def tokens_of(prose: str) -> Tokens:
    found = list(WORD.finditer(prose))
    return Tokens(
        prose, [_folded(one[0]) for one in found], [one.start() for one in found], [one.end() for one in found]
    )


@lru_cache(maxsize=65_536)
def _folded(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower().replace("’", "'")


class Phrases:
    """Each phrase is filed under its least common word, so most words of a text cost one look-up."""

    def __init__(self, phrases: Iterable[tuple[str, str]], own: str = "") -> None:
        """Each of `phrases` is a kind and a phrase. `own` holds the words for which `~` stands."""
        self._filed: dict[str, list[tuple[int, list[_Choice], str, str]]] = defaultdict(list)
        self._stem_lengths: set[int] = set()
        for kind, phrase in phrases:
            choices = [choice for part in phrase.split() for choice in _choices(part, own)]
            shortest = [min(map(len, (*choice.words, *choice.stems))) for choice in choices]
            if any(shortest):
                at = shortest.index(max(shortest))
                self._stem_lengths.update(map(len, choices[at].stems))
                for key in (*choices[at].words, *(f"{stem}*" for stem in choices[at].stems)):
                    self._filed[key].append((at, choices, kind, phrase))

    def find(self, prose: str) -> list[Hit]:
        """In order. They may overlap."""
        return sorted(self._hits(tokens_of(prose)), key=lambda hit: (hit.start, -hit.end)) if self._filed else []

    def _hits(self, tokens: Tokens) -> Iterator[Hit]:
        words, filed = tokens.words, self._filed
        candidates = {
            word: [one for key in (word, *(f"{word[:n]}*" for n in self._stem_lengths)) for one in filed.get(key, ())]
            for word in set(words)
        }
        for index, word in enumerate(words):
            for at, choices, kind, phrase in candidates[word]:
                first, last = index - at, index - at + len(choices) - 1
                if first < 0 or last >= len(words):
                    continue
                pairs = zip(words[first : last + 1], choices, strict=True)
                fits = all(one in choice.words or one.startswith(choice.stems) for one, choice in pairs)
                if fits and ("." in phrase or tokens.is_unbroken(first, last)):
                    yield Hit(tokens.starts[first], tokens.ends[last], kind, phrase)


def apart(hits: Iterable[Hit]) -> list[Hit]:
    """Of those that overlap, the first."""
    kept: list[Hit] = []
    for hit in hits:
        if not kept or hit.start >= kept[-1].end:
            kept.append(hit)
    return kept


def as_typed(phrase: str) -> str:
    """An author's phrase in the lists' notation. A Korean word takes its particles and endings."""
    *head, last = unicodedata.normalize("NFC", phrase).split()
    if re.fullmatch("[가-힣]+", last):
        stem = last.removesuffix("다") if len(last) > 2 else last
        stem = stem.removesuffix("하") if len(stem) > 2 else stem
        last = f"{stem}*" if len(stem) > 1 else "|".join(stem + particle for particle in _PARTICLES)
    return " ".join((*head, last))


def _choices(part: str, own: str) -> list[_Choice]:
    if part == "*":
        return [_Choice(frozenset(), ("",))]
    if "|" in part or part == "~":
        options = [_folded(word) for one in part.split("|") for word in (own.split() if one == "~" else [one]) if word]
        stems = tuple(word[:-1] for word in options if word.endswith("*"))
        return [_Choice(frozenset(word for word in options if not word.endswith("*")), stems)] if options else []
    words = [_folded(word) for word in WORD.findall(part)]
    choices = [_Choice(frozenset([word])) for word in words]
    return [*choices[:-1], _Choice(frozenset(), (words[-1],))] if words and part.endswith("*") else choices
