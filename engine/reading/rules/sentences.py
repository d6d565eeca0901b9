"""English prose as sentences of plain words, in which each name and each speech is a single word."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from storygraph.engine.reading.rules.speech import Aside, asides, paragraphs
from storygraph.engine.reading.rules.words import naming
from storygraph.engine.record.names import Mention

# Upper case, so that no word of the prose can be taken for one.
NAME, SPEECH, ASIDE = "NAME", "SPEECH", "ASIDE"
MAX_QUOTE = 300

_LONGEST_SENTENCE = 200
_CAPITAL = re.compile(r"[a-z,] ([A-Z][a-z])")
_TOKEN = re.compile(r"[^\W_]++(?:['’]t\b)?|['’](?:s|d|ll|re|ve|m)\b|\.{3,}+|--++|[^\s*_\ufeff]")
_ENDS = (".", "!", "?")
_SPELLINGS = {"--": "—", "---": "—", "–": "—", "’": "'", "cannot": "n't"}
_SPELLINGS |= {f"’{ending}": f"'{ending}" for ending in ("s", "d", "ll", "re", "ve", "m")}


@dataclass(frozen=True, eq=False)
class Sentence:
    words: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]
    people: dict[int, str]  # by the place of a NAME, the character whom it surely means
    paragraph: int
    strangers: bool  # whether it has a capitalised word that may name somebody outside the cast

    @property
    def is_long(self) -> bool:
        """The cues look back over a sentence from each name in it, and nothing so long is plain."""
        return len(self.words) > _LONGEST_SENTENCE

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def place_of(self, offset: int) -> int:
        """The first word that starts at or after an offset in the prose."""
        return bisect_left(self.spans, (offset, 0))

    def quote(self, prose: str, first: int, last: int) -> str:
        """The whole sentence, or if that is long, as much as fits around the given words."""
        start, end = self.spans[0][0], self.spans[-1][1]
        if end - start > MAX_QUOTE:
            start = self.spans[first][0]
            ends = (end for _, end in reversed(self.spans[last:]) if end - start <= MAX_QUOTE)
            end = next(ends, self.spans[last][1])
        return prose[start:end].strip()


class _StandIn(NamedTuple):
    start: int
    end: int
    word: str
    who: str | None = None
    ends_sentence: bool = False


class Lines:
    """A scene's prose with the characters named in it: in order, each with whether it is beyond doubt."""

    def __init__(self, prose: str, mentions: Sequence[tuple[Mention, bool]]) -> None:
        self.prose = prose
        self._names = [_StandIn(at.start, at.end, NAME, at.entity if sure else None) for at, sure in mentions]
        self._starts = [name.start for name in self._names]

    def narration(self) -> Iterator[Sentence]:
        for number, (start, end) in enumerate(paragraphs(self.prose)):
            paragraph = self.prose[start:end]
            hidden = [_stand_in(paragraph, start, aside) for aside in asides(paragraph)]
            # An aside sorts before a name that starts with it, and so hides it.
            stand_ins = sorted([*hidden, *self._names_in(start, end)], key=lambda stand_in: stand_in.start)
            yield from self._sentences(start, end, stand_ins, number)

    def inside(self, sentence: Sentence, at: int) -> Iterator[Sentence]:
        """The sentences that a SPEECH stands for."""
        start, end = sentence.spans[at]
        start += not self.prose[start].isalnum()
        end -= self.prose[end - 1] in "\"”’'»"
        if names := self._names_in(start, end):
            yield from self._sentences(start, end, names, sentence.paragraph)

    def _names_in(self, start: int, end: int) -> list[_StandIn]:
        return self._names[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _sentences(self, start: int, end: int, stand_ins: Sequence[_StandIn], paragraph: int) -> Iterator[Sentence]:
        words: list[str] = []
        spans: list[tuple[int, int]] = []
        people: dict[int, str] = {}
        for stand_in in (*stand_ins, _StandIn(end, end, "")):
            if stand_in.start < start:
                continue
            for token in _TOKEN.finditer(self.prose, start, stand_in.start):
                word = token[0].lower()
                words.append("n't" if word.endswith(("n't", "n’t")) else _SPELLINGS.get(word, word))
                spans.append(token.span())
            if stand_in.who:
                people[len(words)] = stand_in.who
            if stand_in.word:
                words.append(stand_in.word)
                spans.append((stand_in.start, stand_in.end))
            if stand_in.ends_sentence:
                words.append(".")
                spans.append((stand_in.end - 1, stand_in.end))
            start = stand_in.end
        first = 0
        for stop in _stops(words):
            named = {at - first: people[at] for at in range(first, stop) if at in people} if people else {}
            own = tuple(words[first:stop]), tuple(spans[first:stop])
            yield Sentence(*own, named, paragraph, self._has_stranger(*own))
            first = stop

    def _has_stranger(self, words: Sequence[str], spans: Sequence[tuple[int, int]]) -> bool:
        for capital in _CAPITAL.finditer(self.prose, spans[0][0], spans[-1][1]):
            at = bisect_left(spans, (capital.start(1), 0))
            if at < len(spans) and spans[at][0] == capital.start(1) and words[at] != NAME:
                return True
        return False


def _stops(words: Sequence[str]) -> Iterator[int]:
    short = naming()["abbreviations"]
    for at in [at for at, word in enumerate(words[:-1]) if word in _ENDS]:
        if words[at + 1] not in (*_ENDS, ")") and not (at and words[at] == "." and words[at - 1] in short):
            yield at + 1
    if words:
        yield len(words)


def _stand_in(paragraph: str, offset: int, aside: Aside) -> _StandIn:
    last = paragraph[aside.start : aside.end].rstrip("\"”»'’*_ \r")[-1:]
    following = paragraph[aside.end : aside.end + 8].lstrip(" " if not aside.spoken else " \r\n")[:1]
    ends = (last == "." and not following.islower()) or (following in "\r\n" and last != ",")
    word = "" if aside.end - aside.start <= 3 else SPEECH if aside.spoken else ASIDE
    return _StandIn(offset + aside.start, offset + aside.end, word, None, ends and bool(word))
