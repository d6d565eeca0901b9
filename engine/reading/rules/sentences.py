"""English prose as sentences of plain words, in which each name and each speech is a single word."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from storygraph.engine.reading.rules.speech import Aside, asides, paragraphs
from storygraph.engine.record.names import Mention

if TYPE_CHECKING:
    from spacy.language import Language

# Upper case, so that no word of the prose can be taken for one.
NAME, SPEECH, ASIDE = "NAME", "SPEECH", "ASIDE"
MAX_QUOTE = 300

# spaCy's tokenizer is quadratic in the length of an unbroken run.
_UNBROKEN = re.compile(r"\S{60,}")
_PLAIN = str.maketrans({"’": "'", "*": " ", "_": " ", "\n": " ", "\r": " ", "\t": " ", "\ufeff": " "})
_DASH = re.compile("--|[—–]")


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]
    people: dict[int, str]  # by the place of a NAME, the character whom it surely means
    paragraph: int

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def quote(self, prose: str, first: int, last: int) -> str:
        """The whole sentence, or if that is long, as much as fits around the given words."""
        start, end = self.spans[0][0], self.spans[-1][1]
        if end - start > MAX_QUOTE:
            start = self.spans[first][0]
            ends = (end for _, end in reversed(self.spans[last:]) if end - start <= MAX_QUOTE)
            end = next(ends, self.spans[last][1])
        return prose[start:end].strip()


class _StandIn(NamedTuple):
    word: str
    start: int
    end: int
    who: str | None = None


@cache
def _pipeline() -> "Language":
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    return pipeline


def sentences(prose: str, mentions: Sequence[tuple[Mention, bool]]) -> Iterator[Sentence]:
    """`mentions` are in order, each with whether it surely means that character."""
    starts = [mention.start for mention, _ in mentions]
    for number, (start, end) in enumerate(paragraphs(prose)):
        inside = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
        masked, stand_ins = _masked(prose[start:end], start, inside)
        pipeline = _pipeline()
        # The tokenizer is called directly because the pipeline refuses a very long text.
        for span in pipeline(pipeline.tokenizer(masked)).sents:
            words: list[str] = []
            spans: list[tuple[int, int]] = []
            people: dict[int, str] = {}
            for token in span:
                if token.is_space:
                    continue
                word, first, stop, who = stand_ins.get(
                    token.idx, _StandIn(token.lower_, token.idx, token.idx + len(token))
                )
                if who:
                    people[len(words)] = who
                words.append(word)
                spans.append((start + first, start + stop))
            if words:
                yield Sentence(tuple(words), tuple(spans), people, number)


def _masked(paragraph: str, offset: int, mentions: Sequence[tuple[Mention, bool]]) -> tuple[str, dict[int, _StandIn]]:
    """The paragraph at its own length with names and asides blanked, and what each blank stands for, by offset."""
    plain = _DASH.sub(lambda dash: "—".ljust(len(dash[0])), paragraph.translate(_PLAIN))
    letters = list(plain)
    stand_ins: dict[int, _StandIn] = {}
    hidden = bytearray(len(paragraph))
    for aside in asides(paragraph):
        start, end = aside.start, aside.end
        letters[start:end] = _blank(paragraph, aside)
        hidden[start:end] = b"\1" * (end - start)
        if end - start > 3:
            stand_ins[start + 1] = _StandIn(SPEECH if aside.spoken else ASIDE, start, end)
    for mention, sure in mentions:
        start, end = mention.start - offset, min(mention.end - offset, len(paragraph))
        if not any(hidden[start:end]):
            letters[start:end] = ("x" * min(end - start, 20)).rjust(end - start)
            stand_ins[max(start, end - 20)] = _StandIn(NAME, start, end, mention.entity if sure else None)
    return _UNBROKEN.sub(lambda run: " " * len(run[0]), "".join(letters)), stand_ins


def _blank(paragraph: str, aside: Aside) -> str:
    """One letter for the aside, and a full stop if it ends its sentence."""
    length = aside.end - aside.start
    if length <= 3:
        return " " * length
    last = paragraph[aside.start : aside.end].rstrip("\"”»'’*_ \r")[-1:]
    following = paragraph[aside.end : aside.end + 8].lstrip(" ")[:1]
    ends = (last == "." and not following.islower()) or (following in "\r\n" and last != ",")
    return " x".ljust(length - 1) + ("." if ends else " ")
