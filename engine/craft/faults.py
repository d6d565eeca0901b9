"""Four faults that spoil several dimensions at once. Each has a gravity, from 0 to 1.

Counting alone would reward them: a loop repeats its names and connectors, and a heap of emotion words has high entropy.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import prod
from statistics import fmean

from storygraph.engine.craft.cliches import cliches_in
from storygraph.engine.craft.overuse import common_words
from storygraph.engine.craft.tally import Measure, Tally, ramp
from storygraph.engine.craft.text import Sentence, Text
from storygraph.schema.guard import Guard

NO_FAULT = Measure(0)

_EARSHOT = 1_000  # words within which a reader hears a phrase come again
_WINDOW = 20  # sentences whose shapes are heard together
_MARKS = re.compile("[,;:—?!]|--")
_POLITE = ("습니다", "니다", "어요", "ました", "でした")
_SIMILE = {
    "en": re.compile(r" like an? "),
    "ko": re.compile(r"처럼|듯이?\s|듯[했한]|마치\s|것 ?만? ?같|같[은이았]"),
}
_STEM = 5  # letters, so that `knocked` is a use of `knock`
_NAME = re.compile(r"\s[A-Z][a-z]")
_USUAL_SIMILES = {"en": 0.8, "ko": 2.2}  # for a hundred words
# The frames in which a language keeps its ready-made comparisons. What fills one is more often worn than not.
_READY_MADE = {
    "en": re.compile(r" as (?!soon|much|long|far|well|many|often)[a-z]+ as (?:an? \w+|[a-z]+(?=[.,;!]))"),
    "ko": re.compile(r" (?:격|신세)이?[었였]?다|[^것듯] 같았다"),
}


def gravity(value: float, usual: float, grave: float, slight: float = 0.06) -> float:
    """`slight` at what good prose may have, and steep from there. It is never level, so more is always worse."""
    excess = max(value - usual, 0) / (grave - usual)
    return slight * min(value / usual, 1) + (1 - slight) * (excess * 0.8 if excess < 1 else 1 - 0.2 / excess)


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
    example = ""
    if times > 1 and loop > 0.02:
        first = next(sentence for sentence in text.sentences if " ".join(sentence.words) == worst)
        example = f", and “{_opening(first)}” comes {times} times"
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
    change = fmean([abs(a - b) / (a + b) for a, b in pairwise(lengths)])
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
    """A verb's ending in Korean and Japanese, and elsewhere the last word."""
    if language == "zh":
        # A particle such as 了 ends a good share of all sentences.
        return "".join(sentence.words[-2:])
    if language not in ("ko", "ja"):
        return sentence.words[-1]
    tail = "".join(sentence.words[-5:])
    # A polite narrator ends every sentence so, and the variety lies just before.
    polite = next((len(ending) for ending in _POLITE if tail.endswith(ending)), 1)
    return tail[-polite - (1 if language == "ko" else 2) :]


def _frame(sentence: Sentence) -> str:
    """Its punctuation, or where it has none, roughly its length."""
    return "".join(_MARKS.findall(sentence.text)) or str(len(sentence.words) // 6)


def _commonest(items: list[str]) -> tuple[float, str]:
    """The share that the commonest has of each window, on average."""
    count = max(len(items) // _WINDOW, 1)
    windows = [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]
    tops = [(Counter(window).most_common(1)[0], len(window)) for window in windows]
    return fmean(times / length for (_, times), length in tops), max(tops, key=lambda top: top[0][1])[0][0]


def staleness(tally: Tally, own: Guard) -> Measure:
    """Clichés for a hundred words. No list has them all, so a crowd of similes or of stray sentences counts too."""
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
            examples.append(_opening(sentence))
    ready_made = len(_READY_MADE[text.language].findall(text.prose))
    # One in a short passage is no habit.
    rate = 100 * (count + 0.5 * ready_made) / (tally.size + 150)
    shown = ", ".join(f"“{example}”" for example in list(dict.fromkeys(examples))[:3])
    worn_out = Measure(gravity(rate, 0.2, 0.8, 0.1), f"its phrases are worn: {shown or 'ready-made comparisons'}")
    similes, usual = len(_SIMILE[text.language].findall(text.prose)), _USUAL_SIMILES[text.language]
    crowd = gravity(100 * similes / (tally.size + 150), usual, 2.2 * usual, 0.04)
    signs = [worn_out, Measure(crowd, f"it leans on similes, and has {similes}"), _straying(text)]
    return Measure(1 - prod(1 - sign.value for sign in signs), max(signs, key=lambda sign: sign.value).cause)


def _straying(text: Text) -> Measure:
    """A ready-made sentence would fit anywhere: it is short, names nobody, and shares no word with its scene."""
    if text.language != "en":
        return NO_FAULT
    common = common_words("en")
    uses = Counter(stem for sentence in text.sentences for stem in {word[:_STEM] for word in sentence.words})

    def is_stray(sentence: Sentence) -> bool:
        if not 3 <= len(sentence.words) <= 12 or "?" in sentence.text or _NAME.search(sentence.text):
            return False
        return {uses[word[:_STEM]] for word in sentence.words if word not in common} == {1}

    strays = list(filter(is_stray, text.narration))
    if not strays:
        return NO_FAULT
    # Terse prose has some, and a short passage has had little chance to use a word twice.
    share = len(strays) / (len(text.sentences) + 10)
    cause = f"{len(strays)} short sentences could stand in any scene, such as “{_opening(strays[0])}”"
    return Measure(gravity(share, 0.11, 0.3, 0.08), cause)


def gushing(tally: Tally) -> Measure:
    """Emotion words for a hundred words. Faint ones, other words of strong feeling and intensifiers count for less."""
    kinds = tally.kinds
    words = kinds["named"] - 0.7 * kinds["faint"] + 0.3 * kinds["charged"] + 0.5 * kinds["intensifier"]
    rate = 100 * words / (tally.size + 50)
    named = Counter(cue.entry for found in tally.cues for cue in found if cue.kind == "named")
    shown = ", ".join(entry for entry, _ in named.most_common(4)) or "by words of strong feeling"
    usual, grave = (2.4, 4.8) if tally.text.language == "en" else (2, 4.2)
    return Measure(
        gravity(rate, usual, grave, 0.12), f"feelings are named {rate:.1f} times in a hundred words: {shown}"
    )


def _opening(sentence: Sentence) -> str:
    line = " ".join(sentence.text.split()).strip('“”"')
    return line if len(line) <= 50 else f"{line[:50].rpartition(' ')[0] or line[:50]}…"
