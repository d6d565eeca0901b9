"""Figures for a manner of writing, and how they move through a book. Each is a proxy, and none is a score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev

from storygraph.engine.craft.cliches import LISTED, cliches_in
from storygraph.engine.craft.text import Text, parse
from storygraph.engine.record.story import Scene, Story
from storygraph.engine.reflecting.passages import opening, spread

FEWEST_SCENES = 8
MOST_SCENES = 150
_SCENE_TOKENS = 3_000
_STRETCHES = 5
_WINDOW = 100  # words, within which variety is counted, so that a long scene is not marked down
_RECENT = 3
_CHANCE = 0.01
_LEAST_CHANGE = 0.1

_SENTENCE, _SPREAD, _SPEECH = "words to a sentence", "spread of sentence lengths, % of the mean", "dialogue, %"
_VARIETY, _STOCK = f"different words in {_WINDOW}", "stock phrases in 10,000 words"
_ECHO, _RESTAGED = (
    f"four-word runs from the last {_RECENT} scenes, %",
    f"cast and place of one of the last {_RECENT}, %",
)
# The way in which a measure moves when a book is settling into a groove.
_NARROWING = {_SPREAD: "falling", _VARIETY: "falling", _STOCK: "rising", _ECHO: "rising", _RESTAGED: "rising"}


@dataclass(frozen=True)
class Trend:
    measure: str
    values: list[float | None]  # one for each stretch
    direction: str  # rising, falling, no trend or too few scenes
    narrowing: bool


@dataclass(frozen=True)
class Trends:
    stretches: list[str]
    scenes: int  # how many were measured
    trends: list[Trend]


def manner_of(text: Text) -> dict[str, float]:
    """Without whatever the text is too short to show."""
    words, lengths = text.words, [len(sentence.words) for sentence in text.sentences]
    if len(lengths) < 3:
        return {}
    found = {
        _SENTENCE: fmean(lengths),
        _SPREAD: 100 * pstdev(lengths) / fmean(lengths),
        "words to a paragraph": len(words) / len(text.paragraphs),
        _SPEECH: 100 * text.speech_share,
    }
    if windows := range(0, len(words) - _WINDOW + 1, _WINDOW // 2):
        found[_VARIETY] = fmean(len(set(words[at : at + _WINDOW])) for at in windows)
    return {measure: round(value, 1) for measure, value in found.items()}


def trends_of(story: Story) -> Trends:
    """A long book is sampled evenly."""
    scenes = [scene for scene in story.scenes.values() if scene.prose.strip()]
    chosen = spread(range(len(scenes)), MOST_SCENES)
    rows = [dict(_measured(story, scenes[at], scenes[max(at - _RECENT, 0) : at])) for at in chosen]
    count = _STRETCHES if len(rows) >= FEWEST_SCENES else len(rows)
    parts = [range(len(rows) * n // count, len(rows) * (n + 1) // count) for n in range(count)]
    trends = []
    for measure in dict.fromkeys(measure for row in reversed(rows) for measure in row):
        stretches = ([rows[at][measure] for at in part if measure in rows[at]] for part in parts)
        direction = _direction([row[measure] for row in rows if measure in row])
        values = [round(fmean(some), 1) if some else None for some in stretches]
        trends.append(Trend(measure, values, direction, _NARROWING.get(measure) == direction))
    ends = ((scenes[chosen[part[0]]].place, scenes[chosen[part[-1]]].place) for part in parts)
    return Trends(["–".join(dict.fromkeys(pair)) for pair in ends], len(rows), trends)


def _measured(story: Story, scene: Scene, recent: Sequence[Scene]) -> Iterator[tuple[str, float]]:
    def parsed(one: Scene) -> Text:
        return parse(opening(one.prose, _SCENE_TOKENS), story.settings.language)

    text = parsed(scene)
    yield from manner_of(text).items()
    if text.words and text.language in LISTED:
        yield _STOCK, 10_000 * len(cliches_in(text.prose, text.language, story.settings.guard)) / len(text.words)
    # With fewer scenes behind it, an opening would always look fresher than what follows.
    if len(recent) < _RECENT:
        return
    if runs := _runs(text):
        yield _ECHO, 100 * len(runs & set().union(*(_runs(parsed(one)) for one in recent))) / len(runs)
    if (staging := _staging(story, scene))[0] and staging[1]:
        yield _RESTAGED, 100 * any(_staging(story, one) == staging for one in recent)


def _runs(text: Text) -> set[tuple[str, ...]]:
    return {tuple(text.words[at : at + 4]) for at in range(len(text.words) - 3)}


def _staging(story: Story, scene: Scene) -> tuple[str | None, set[str]]:
    ids, sheet = story.cast.ids, scene.facts
    return sheet.where and ids[sheet.where], {ids[f.subject] for f in sheet.facts if f.fact == "acts" and not f.past}


def _direction(values: list[float]) -> str:
    """A trend must be both unlikely by chance (Mann and Kendall's test) and large enough to be felt."""
    if len(values) < FEWEST_SCENES:
        return "too few scenes"
    third = len(values) // 3
    early, late = fmean(values[:third]), fmean(values[-third:])
    if abs(late - early) <= _LEAST_CHANGE * max(early, late):
        return "no trend"
    from scipy.stats import kendalltau  # type: ignore[import-untyped]

    tau, chance = kendalltau(range(len(values)), values)
    if chance >= _CHANCE or (tau > 0) != (late > early):
        return "no trend"
    return "rising" if late > early else "falling"
