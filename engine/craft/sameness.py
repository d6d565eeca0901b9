"""Sentence after sentence that opens, or ends, in the same way."""

from collections.abc import Callable, Iterator
from itertools import groupby

from storygraph.engine.craft.slips import Slip, slip_at
from storygraph.engine.craft.text import UNSPACED_LETTER, Sentence, Text

# Three of a kind is rhetoric. These are the lengths of run that published novels seldom reach.
_SAME_WORD, _SAME_TWO_WORDS, _SAME_LAST_WORD, _SAME_KOREAN_ENDING = 5, 4, 3, 5
_SAME_SHORT = 4
_SHORT = 10  # words in a sentence
_CHARACTERS_TO_A_WORD = 2

_Key = Callable[[Sentence], str]


def opening_slips(text: Text) -> Iterator[Slip]:
    def first(count: int) -> _Key:
        return lambda one: _joined(one.words[: count * _width(one)])

    def short(one: Sentence) -> str:
        return first(1)(one) if len(one.words) <= _SHORT else ""

    for run, words in _runs(text, (first(1), _SAME_WORD), (first(2), _SAME_TWO_WORDS), (short, _SAME_SHORT)):
        yield slip_at(text, "opening", run[0].start, run[-1].end, f"{len(run)} sentences in a row open with “{words}”.")


def ending_slips(text: Text, common: frozenset[str]) -> Iterator[Slip]:
    def last(one: Sentence) -> str:
        return _joined(one.words[-(_width(one) ** 2) :])

    def telling(one: Sentence) -> str:
        return "" if last(one) in common else last(one)

    def syllables(one: Sentence) -> str:
        if text.language != "ko":
            return ""
        # Most past verbs end so, and "이었다" does not sound like "들었다".
        return one.words[-1][-3 if one.words[-1].endswith("었다") else -2 :]

    def plain_past(one: Sentence) -> str:
        return "었다" if one.words[-1].endswith("었다") else ""

    korean = (plain_past, _SAME_KOREAN_ENDING + 1), (syllables, _SAME_KOREAN_ENDING)
    keys = *korean, (last, _SAME_LAST_WORD + 1), (telling, _SAME_LAST_WORD)
    for run, words in _runs(text, *keys):
        yield slip_at(text, "ending", run[0].start, run[-1].end, f"{len(run)} sentences in a row end with “{words}”.")


def _runs(text: Text, *keys: tuple[_Key, int]) -> Iterator[tuple[list[Sentence], str]]:
    """Speech, a question and an exclamation each end a run. A sentence is in one run at most."""
    taken: set[int] = set()
    plain = [not one.spoken and not one.text.endswith(("?", "!")) for one in text.sentences]
    for key, fewest in keys:
        keyed = ((key(one) if counts else "", one) for one, counts in zip(text.sentences, plain, strict=True))
        for words, group in groupby(keyed, lambda pair: pair[0]):
            run = [one for _, one in group] if words else []
            if len(run) >= fewest and taken.isdisjoint(starts := [one.start for one in run]):
                taken.update(starts)
                yield run, words


def _width(sentence: Sentence) -> int:
    return _CHARACTERS_TO_A_WORD if UNSPACED_LETTER.match(sentence.words[-1]) else 1


def _joined(words: list[str]) -> str:
    return ("" if UNSPACED_LETTER.match(words[0]) else " ").join(words)
