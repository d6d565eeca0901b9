"""The scorer: a deterministic proxy for how well prose reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, pstdev

from storygraph.engine.craft.text import parse
from storygraph.engine.record.story import Story
from storygraph.schema.craft import Band
from storygraph.schema.settings import Settings


@dataclass(frozen=True)
class Score:
    total: float  # 0 when nothing could be measured
    band: Band
    dimensions: dict[str, float]
    left_out: dict[str, str]  # each dimension that could not be measured, and why
    curve: tuple[float, ...] = ()  # tension from 0 to 1, in even stretches of the text
    measured_tension: float | None = None  # on the plan's scale, 1 to 10
    weak: dict[str, str] = field(default_factory=dict)  # the dimensions that cost most, each with its cause


def score_text(
    prose: str,
    settings: Settings,
    *,
    target: int | None = None,
    planned: Sequence[tuple[int, float]] = (),
    names: Mapping[str, str] | None = None,
) -> Score:
    """`target` is a length in the language's unit. `planned` gives each scene's offset and its planned tension."""
    lengths = [len(sentence.words) for sentence in parse(prose, settings.language).sentences]
    dimensions = {"rhythm": min(1, pstdev(lengths) / fmean(lengths) * 2)} if len(lengths) > 4 else {}
    total = dimensions.get("rhythm", 0)
    left_out = {name: "not measured" for name, _ in settings.craft.weights if name not in dimensions}
    return Score(total, settings.craft.band(total), dimensions, left_out)


def score_scene(story: Story, scene_id: str) -> Score:
    return score_text(story.scenes[scene_id].prose, story.settings)


def score_chapter(story: Story, number: int) -> Score:
    prose = "\n\n".join(scene.prose for scene in story.scenes.values() if scene.chapter == number)
    return score_text(prose, story.settings)
