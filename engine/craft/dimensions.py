"""The scorer's plainer dimensions, before any fault is taken from them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import sqrt
from statistics import fmean

from storygraph.engine.craft.faults import ending_of
from storygraph.engine.craft.feeling import rising, tension_in
from storygraph.engine.craft.tally import Measure, Tally, Unmeasured, blend, ramp, size_of, worth
from storygraph.engine.craft.text import Text
from storygraph.engine.languages import language_of
from storygraph.engine.length import length_of

SENSES = ("sight", "sound", "touch", "smell", "taste")

_NAME = re.compile(r"[A-Z](?<=[a-z,]\s.)[a-z]")
_KOREAN_SUBJECT = re.compile(r"(.{2,4}?)(?:[은는이가]|에게|께서)")
_CLOSE = 25  # the fewest words that count as the ending, where the last paragraph is shorter
_LONGEST_CLOSE = 120


def narrative(tally: Tally, curve: Sequence[float], names: Mapping[str, str]) -> Measure:
    entities = tally.rate("person") + 100 * _namings(tally.text, names) / tally.size
    causes = tally.rate("cause")
    return blend(
        Measure(ramp(entities, 0, 6 if tally.text.language == "en" else 3), "few people are named or present"),
        Measure(0.3 + 0.7 * ramp(causes, 0, 1.1), f"little is joined by cause ({causes:.1f} connectors in 100 words)"),
        rising(curve),
    )


def _namings(text: Text, names: Mapping[str, str]) -> int:
    if text.language == "en":
        return max(len(_NAME.findall(text.prose)), sum(word in names for word in text.words))
    # Korean has no capitals: a name is one of the cast, or a subject that keeps coming back.
    subjects = Counter(found[1] for word in text.words if (found := _KOREAN_SUBJECT.fullmatch(word)))
    return sum(times for subject, times in subjects.items() if times > 1 or subject in names)


def immersion(tally: Tally) -> Measure:
    things, abstractions = tally.rate("thing", "setting", *SENSES), tally.rate("abstract")
    concrete = things / (things + abstractions + 1)
    anchors = tally.rate("setting", "time", "place")
    told = [found for sentence, found in zip(tally.text.sentences, tally.cues, strict=True) if not sentence.spoken]
    reported = 100 * sum(cue.kind == "filter" for found in told for cue in found) / (tally.size + 50)
    return blend(
        Measure(0.3 + 0.7 * ramp(concrete, 0.1, 0.55), "abstractions crowd out what can be seen or handled"),
        Measure(ramp(anchors, 0, 4), "little says where and when this is"),
        Measure(ramp(reported, 2.5, 0.4), "the narrator reports what is felt and noticed, at a distance"),
    )


def rhythm(text: Text) -> Measure | Unmeasured:
    lengths = [len(sentence.words) for sentence in text.sentences]
    if len(lengths) < 4:
        if size_of(text) > 100 * len(lengths):
            return Measure(0, "the text runs on with hardly a full stop")
        return Unmeasured("it needs four sentences")
    spread = sqrt(max(fmean([n * n for n in lengths]) / fmean(lengths) ** 2 - 1, 0))
    endings = [ending_of(sentence, text.language) for sentence in text.sentences]
    changes = fmean(before != after for before, after in pairwise(endings))
    return blend(
        Measure(ramp(spread, 0.1, 0.5), f"sentence lengths vary little around {fmean(lengths):.0f} words"),
        Measure(ramp(changes, 0.2, 0.75), f"{1 - changes:.0%} of the sentences end as the one before does"),
    )


def hook(tally: Tally) -> Measure | Unmeasured:
    """Any two of these make a full hook: a question, a short last line, speech, something left open, tension."""
    sentences = tally.text.sentences
    if len(sentences) < 3:
        return Unmeasured("it needs three sentences")
    first, size = len(sentences), 0.0
    while first and size < _LONGEST_CLOSE:
        if size >= _CLOSE and sentences[first - 1].paragraph != sentences[first].paragraph:
            break
        first -= 1
        size += len(sentences[first].words) * worth(tally.text.language)
    close, last = range(first, len(sentences)), sentences[-1]
    pull = (
        any("?" in sentences[at].text for at in close)
        + last.text.rstrip("\"'”’*_").endswith(("…", "...", "—", "--", "!"))
        + ramp(len(last.words) * worth(tally.text.language), 22, 8)
        + 0.7 * any(sentences[at].spoken for at in close)
        + ramp(sum(cue.kind == "open" for at in close for cue in tally.cues[at]), 0, 2)
        + ramp(tension_in(tally, close), 0.1, 0.6)
    )
    return Measure(0.35 + 0.65 * ramp(pull, 0, 2), "the last paragraph asks nothing and leaves nothing open")


def varied_subjects(text: Text) -> Measure:
    """A sentence's first word stands for its subject."""
    unit = 2 if text.language in ("ja", "zh") else 1
    subjects = [sentence.words[:unit] for sentence in text.narration]
    share = sum(before == after for before, after in pairwise(subjects)) / (len(subjects) + 3)
    return Measure(ramp(share, 0.8, 0.2), f"{share:.0%} of the narration's sentences open as the one before does")


def dialogue(text: Text, least: float, most: float) -> Measure:
    share = text.speech_share
    short = (least - share) / least if share < least else (share - most) / (1 - most) if share > most else 0
    # A page of narration is no fault, where a whole scene of it may be.
    cost = 0.4 + 0.3 * ramp(size_of(text), 200, 800)
    return Measure(1 - cost * min(short, 1), f"speech is {share:.0%} of the words, against {least:.0%} to {most:.0%}")


def senses(tally: Tally) -> Measure:
    """A short passage has room for fewer."""
    missing = [sense for sense in SENSES if not tally.kinds[sense]]
    room = min(2 + tally.size / 300, len(SENSES))
    return Measure(min((len(SENSES) - len(missing)) / room, 1), f"nothing for {', '.join(missing)}")


def length(text: Text, target: int | None) -> Measure | Unmeasured:
    if not target:
        return Unmeasured("no length is planned")
    actual = length_of(text.prose, text.language)
    ratio = min(actual / target, target / max(actual, 1))
    return Measure(ramp(ratio, 0.3, 0.85), f"{actual:,} {language_of(text.language).unit}, against {target:,}")
