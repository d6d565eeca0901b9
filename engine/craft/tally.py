"""What the lexicons find in a text, counted once for all the dimensions."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from storygraph.engine.craft.lexicon import Cue, Lexicon, lexicon
from storygraph.engine.craft.text import Text

# A Korean word holds about as much as so many English ones, so one threshold serves both.
_WORTH = {"ko": 1.4, "ja": 0.5, "zh": 0.65}


@dataclass(frozen=True)
class Measure:
    """A dimension, or a part of one."""

    value: float
    cause: str = ""  # what lowers it, if anything does


@dataclass(frozen=True)
class Unmeasured:
    why: str


@dataclass(frozen=True)
class Tally:
    text: Text
    lexicon: Lexicon
    cues: list[list[Cue]]  # of each sentence

    @cached_property
    def size(self) -> float:
        return size_of(self.text)

    @cached_property
    def kinds(self) -> Counter[str]:
        return Counter(cue.kind for found in self.cues for cue in found)

    def rate(self, *kinds: str) -> float:
        """For a hundred words."""
        return 100 * sum(self.kinds[kind] for kind in kinds) / self.size

    def stretches(self, count: int) -> list[range]:
        """The sentences in about so many runs of about equal length, none of them empty."""
        total, passed = len(self.text.words), 0
        starts: list[int] = []
        for at, sentence in enumerate(self.text.sentences):
            if passed * count >= len(starts) * total:
                starts.append(at)
            passed += len(sentence.words)
        return [range(start, end) for start, end in zip(starts, [*starts[1:], len(self.cues)], strict=True)]


def tally_of(text: Text) -> Tally:
    words = lexicon(text.language)
    return Tally(text, words, [words.cues_in(sentence.words) for sentence in text.sentences])


def worth(language: str) -> float:
    return _WORTH.get(language, 1)


def size_of(text: Text) -> float:
    """In English words, or their equal."""
    return len(text.words) * worth(text.language)


def ramp(value: float, zero: float, one: float) -> float:
    """0 at `zero` and beyond, 1 at `one` and beyond, and straight between. Either may be the greater."""
    return min(max((value - zero) / (one - zero), 0), 1)


def blend(*parts: Measure | None) -> Measure:
    """The mean of those that were measured, with the cause of the lowest."""
    measured = [part for part in parts if part]
    return Measure(sum(part.value for part in measured) / len(measured), min(measured, key=_value).cause)


def spoiled(measure: Measure, *faults: tuple[Measure, float]) -> Measure:
    """A fault, whose value is its gravity, takes away up to the share that is given with it."""
    shares = [Measure(1 - fault.value * share, fault.cause) for fault, share in faults]
    value = measure.value
    for share in shares:
        value *= share.value
    return Measure(value, min(measure, *shares, key=_value).cause)


def _value(measure: Measure) -> float:
    return measure.value
