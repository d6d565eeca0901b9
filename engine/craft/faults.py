"""Four faults that spoil several dimensions at once. Each has a gravity, from 0 to 1.

Counting alone would reward them: a loop repeats its names and connectors, and a heap of emotion words has high entropy.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from storygraph.engine.craft.cliches import cliches_in
from storygraph.engine.craft.tally import Measure, Tally, ramp
from storygraph.engine.craft.text import Sentence, Text
from storygraph.schema.guard import Guard

NO_FAULT = Measure(0)

_EARSHOT = 1_000  # words within which a reader hears a phrase come again
_WINDOW = 20  # sentences whose shapes are heard together
_SIMILE = {
    "en": re.compile(
        r"\b(?:[Aa]s \w+ as (?:an? |the )?(?!he|she|i|we|they|you|it|if|to|possible|ever)[a-z]+|[Ll]ike an? )"
    ),
    "ko": re.compile(r"처럼|듯이?\s|듯[했한]|마치\s|것 ?만? ?같|같[은이]\s|격이"),
}


def gravity(value: float, usual: float, grave: float) -> float:
    """Slight up to what good prose has, and steep from there. It is never level, so more of a fault is always worse."""
    excess = max(value - usual, 0) / (grave - usual)
    return 0.06 * min(value / usual, 1) + 0.94 * (excess * 0.8 if excess < 1 else 1 - 0.2 / excess)


def looping(text: Text) -> Measure:
    """The share of words in a 4-gram that came shortly before, or in a sentence that came at any time before."""
    words = text.words
    span = {"ko": 3, "ja": 8, "zh": 6}.get(text.language, 4)
    last: dict[tuple[str, ...], int] = {}
    echoed, looped = bytearray(len(words)), bytearray(len(words))
    run = 0
    for at, gram in enumerate(zip(*(words[skip:] for skip in range(span)), strict=False)):
        run = run + 1 if at - last.get(gram, -_EARSHOT) < _EARSHOT else 0
        last[gram] = at
        if run:
            echoed[at : at + span] = b"\1" * span
        # A phrase may come back by chance, and twice that length cannot.
        if run > span:
            looped[at - span : at + span] = b"\1" * (2 * span)
    said: Counter[str] = Counter()
    at = 0
    for sentence in text.sentences:
        length, key = len(sentence.words), " ".join(sentence.words)
        if (said[key] and length > span) or (said[key] > 1 and not sentence.spoken and length > 1):
            looped[at : at + length] = echoed[at : at + length] = b"\1" * length
        said[key] += 1
        at += length
    echo, loop = echoed.count(1) / len(words), looped.count(1) / len(words)
    worst, times = max(said.items(), key=lambda item: (item[1] - 1) * len(item[0]))
    example = f", and “{_opening(worst)}” comes {times} times" if times > 1 and loop > 0.02 else ""
    grave = max(gravity(echo, 0.07, 0.25), gravity(loop, 0.015, 0.10))
    return Measure(grave, f"{echo:.0%} of the words repeat an earlier phrase{example}")


def sameness(text: Text) -> Measure:
    """Sentences of one length, one opening or one ending. Speech would hide it, so narration is also heard alone."""
    told = [sentence for sentence in text.narration if len(sentence.words) > 1]
    heard = [text.sentences, told] if len(told) >= 10 and len(told) * 3 > len(text.sentences) else [text.sentences]
    signs = [sign for sentences in heard if len(sentences) >= 4 for sign in _signs(sentences, text.language)]
    return max(signs, key=lambda sign: sign.value, default=NO_FAULT)


def _signs(sentences: Sequence[Sentence], language: str) -> list[Measure]:
    lengths = [len(sentence.words) for sentence in sentences]
    # A few sentences are alike by chance.
    sure = ramp(len(sentences), 2, 12)
    change = fmean(abs(a - b) / (a + b) for a, b in pairwise(lengths))
    signs = [
        Measure(gravity(max(0.45 - change, 0), 0.22, 0.33), f"the sentences are all near {fmean(lengths):.0f} words")
    ]
    unit = 2 if language in ("ja", "zh") else 1
    share, opening = _commonest([" ".join(sentence.words[:unit]) for sentence in sentences])
    signs.append(
        Measure(gravity(share, 0.42, 0.75), f"{share:.0%} of nearby sentences open alike, as with “{opening}”")
    )
    share, ending = _commonest([ending_of(sentence, language) for sentence in sentences])
    usual, grave = (0.55, 0.85) if language in ("ko", "ja") else (0.25, 0.6)
    signs.append(
        Measure(gravity(share, usual, grave), f"{share:.0%} of nearby sentences end alike, as with “{ending}”")
    )
    if language == "en":
        share, _ = _commonest([_frame(sentence) for sentence in sentences])
        signs.append(Measure(gravity(share, 0.55, 0.9), f"{share:.0%} of nearby sentences are built alike"))
    return [Measure(sign.value * sure, sign.cause) for sign in signs]


def ending_of(sentence: Sentence, language: str) -> str:
    return (
        "".join(sentence.words[-3:])[-2 if language == "ko" else -3 :]
        if language in ("ko", "ja")
        else sentence.words[-1]
    )


def _frame(sentence: Sentence) -> str:
    """Its inner punctuation and its closing mark, and roughly its length."""
    marks = re.sub(r"[^,;:—?!]", "", sentence.text.replace("--", "—"))
    return f"{marks} {len(sentence.words) // 16}"


def _commonest(items: list[str]) -> tuple[float, str]:
    """The share that the commonest has of each window, on average."""
    count = max(len(items) // _WINDOW, 1)
    windows = [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]
    tops = [(Counter(window).most_common(1)[0], len(window)) for window in windows]
    return fmean(times / length for (_, times), length in tops), max(tops, key=lambda top: top[0][1])[0][0]


def staleness(tally: Tally, own: Guard) -> Measure:
    """Clichés for a hundred words. A crowd of similes counts too, since no list has them all."""
    text = tally.text
    starts = [sentence.start for sentence in text.sentences]
    hits = cliches_in(text.prose, text.language, own)
    listed = Counter(bisect_right(starts, hit.start) - 1 for hit in hits)
    allowed = [phrase.lower() for phrase in own.allow]
    examples = [" ".join(text.prose[hit.start : hit.end].split()) for hit in hits]
    count = 0.0
    for at, (sentence, found) in enumerate(zip(text.sentences, tally.cues, strict=True)):
        worn = sum(cue.kind == "worn" for cue in found)
        if worn and any(phrase in sentence.text.lower() for phrase in allowed):
            worn = 0
        count += max(listed[at], min(worn, 2))
        if worn and not listed[at]:
            examples.append(_opening(" ".join(sentence.text.split())))
    similes = len(_SIMILE[text.language].findall(text.prose))
    # One or two in a short passage are no habit.
    rate = 100 * (count + 0.3 * similes) / (tally.size + 150)
    shown = ", ".join(f"“{example}”" for example in list(dict.fromkeys(examples))[:3])
    cause = f"worn phrases ({count:.0f}) and similes ({similes}) crowd it" + (f": {shown}" if shown else "")
    return Measure(gravity(rate, 0.45, 1.2), cause)


def gushing(tally: Tally) -> Measure:
    """Emotion words for a hundred words. Other words of strong feeling, and intensifiers, count for less."""
    kinds = tally.kinds
    rate = 100 * (kinds["named"] + 0.35 * kinds["charged"] + 0.5 * kinds["intensifier"]) / (tally.size + 50)
    named = Counter(cue.entry for found in tally.cues for cue in found if cue.kind in ("named", "charged"))
    shown = ", ".join(entry for entry, _ in named.most_common(4))
    usual, grave = (3.2, 6.5) if tally.text.language == "en" else (2.2, 5)
    return Measure(gravity(rate, usual, grave), f"feelings are named {rate:.1f} times in a hundred words: {shown}")


def _opening(sentence: str) -> str:
    return sentence if len(sentence) <= 50 else f"{sentence[:50].rpartition(' ')[0] or sentence[:50]}…"
