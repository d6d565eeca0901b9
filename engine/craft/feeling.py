"""The course of feeling through a text: its tension, and the dimension `information`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import exp, log2
from statistics import StatisticsError, correlation, fmean

from storygraph.engine.craft.lexicon import Cue
from storygraph.engine.craft.tally import Measure, Tally, Unmeasured, ramp, worth

Planned = Sequence[tuple[int, float]]  # offsets in the prose, in order, each with the tension planned there

_STRETCH = 90  # words to a point of the curve
_MOST_POINTS = 40
_PASSAGE = 150  # a shorter paragraph is joined to the next, as one line of speech has no mixture to measure
_SEGMENT = 200


def stretches_of(tally: Tally) -> list[range]:
    return tally.stretches(min(max(round(tally.size / _STRETCH), 3 if tally.size >= _PASSAGE else 1), _MOST_POINTS))


def tension_in(tally: Tally, stretch: range) -> float:
    """From 0 to 1: aroused and dark feeling, words of danger, exclamations and questions."""
    sentences = tally.text.sentences[stretch.start : stretch.stop]
    strain = sum(_strain(cue) for at in stretch for cue in tally.cues[at])
    strain += sum(0.3 * ("!" in sentence.text) + 0.15 * ("?" in sentence.text) for sentence in sentences)
    size = sum(len(sentence.words) for sentence in sentences) * worth(tally.text.language)
    return 1 - exp(-100 * strain / (size + 10) / 4)


def _strain(cue: Cue) -> float:
    return 0.8 if cue.kind == "danger" else cue.arousal * (1 if cue.valence < 0 else 0.3)


def level_of(curve: Sequence[float]) -> float:
    """On the plan's scale. A reader remembers the peak as much as the whole."""
    peak = sorted(curve)[-max(len(curve) // 4, 1) :]
    return round(1 + 9 * (fmean(curve) + fmean(peak)) / 2, 1)


def mixture(tally: Tally) -> Measure:
    """The mean Shannon entropy of the emotions in a paragraph."""
    passages: list[list[Cue]] = [[]]
    at, size = 0, 0.0
    for paragraph in tally.text.paragraphs:
        if size >= _PASSAGE:
            passages.append([])
            size = 0
        passages[-1] += [cue for found in tally.cues[at : at + len(paragraph.sentences)] for cue in found]
        at += len(paragraph.sentences)
        size += len(paragraph.words) * worth(tally.text.language)
    if len(passages) > 1 and size < _PASSAGE / 2:
        passages[-2:] = [passages[-2] + passages[-1]]
    bits = fmean(_entropy(_shares(_emotions(passage))) for passage in passages)
    return Measure(
        _unless_restrained(tally, ramp(bits, 0, 0.8)),
        f"feeling keeps to one note or none ({bits:.1f} bits a paragraph)",
    )


def pivots(tally: Tally) -> Measure | Unmeasured:
    """The greatest Jensen-Shannon divergence between the emotions of one segment and of the next."""
    segments = tally.stretches(min(max(round(tally.size / _SEGMENT), 2), _MOST_POINTS))
    if tally.size < _PASSAGE or len(segments) < 2:
        return Unmeasured("the text is too short to turn")
    # Calm counts as one more emotion, so that a turn from or to it is a turn.
    felt = [_shares(_emotions(cue for at in run for cue in tally.cues[at]) + Counter(calm=1)) for run in segments]
    turn = max(divergence(before, after) for before, after in pairwise(felt))
    return Measure(
        _unless_restrained(tally, ramp(turn, 0, 0.35)), f"feeling never turns (its greatest change is {turn:.2f} bits)"
    )


def keeping_to_plan(tally: Tally, curve: Sequence[float], planned: Planned) -> Measure | Unmeasured:
    """Pearson's r between the planned tension and the text's curve."""
    if not planned:
        return Unmeasured("no tension is planned")
    if len({tension for _, tension in planned}) < 2:
        return Unmeasured("the planned tension is level, so there is no curve to follow")
    if len(curve) < 3:
        return Unmeasured("the text is too short to have a curve")
    sentences = tally.text.sentences
    middles = [(sentences[run[0]].start + sentences[run[-1]].end) / 2 for run in stretches_of(tally)]
    try:
        r = correlation([_planned_at(planned, middle) for middle in middles], curve)
    except StatisticsError:
        return Measure(0.5, "the tension stays level where the plan has it change")
    return Measure(ramp(r, -1.4, 0.4), f"the tension strays from the plan's curve (r = {r:.2f})")


def rising(curve: Sequence[float]) -> Measure | None:
    """A scene may come down from its peak, so it is enough that the peak lies past the opening."""
    if len(curve) < 3:
        return None
    third = len(curve) // 3
    rise = max(curve[third:]) - fmean(curve[:third])
    return Measure(0.4 + 0.6 * ramp(rise, -0.2, 0.08), "the tension never rises above the opening's")


def divergence(before: dict[str, float], after: dict[str, float]) -> float:
    middle = {key: (before.get(key, 0) + after.get(key, 0)) / 2 for key in before | after}
    return max(_entropy(middle) - (_entropy(before) + _entropy(after)) / 2, 0)


def _unless_restrained(tally: Tally, value: float) -> float:
    """Good prose may go a page without a word of feeling, so their absence tells only as the text grows long."""
    return 1 - (1 - value) * (0.1 + 0.35 * ramp(tally.size, 200, 1_200))


def _planned_at(planned: Planned, offset: float) -> float:
    for (start, before), (end, after) in pairwise(planned):
        if start <= offset < end:
            return before + (after - before) * (offset - start) / (end - start)
    return planned[0 if offset < planned[0][0] else -1][1]


def _emotions(cues: Iterable[Cue]) -> Counter[str]:
    return Counter(
        cue.emotion or ("menace" if cue.kind == "danger" else "bright" if cue.valence > 0 else "dark")
        for cue in cues
        if cue.arousal or cue.kind == "danger"
    )


def _shares(counts: Counter[str]) -> dict[str, float]:
    total = counts.total()
    return {key: count / total for key, count in counts.items()}


def _entropy(shares: dict[str, float]) -> float:
    return sum(-share * log2(share) for share in shares.values())
