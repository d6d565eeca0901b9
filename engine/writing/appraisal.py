"""How a scene reads, as the author is told: its score, the guard's slips, and what the critic said."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from storygraph.engine.craft.guard import Context, Slip, context_of, slips_in
from storygraph.engine.craft.scoring import Score, score_scene
from storygraph.engine.craft.stance import stance_of
from storygraph.engine.events import Notice, Work
from storygraph.engine.languages import language_of
from storygraph.engine.length import length_of
from storygraph.engine.record.folder import POETICS, free_name, read_bytes, read_text
from storygraph.engine.record.story import Story
from storygraph.engine.saving import write_bytes
from storygraph.schema.critic import Critique

# Under this many English words, a score turns on a sentence or two, and is no ground for a call.
FEWEST_WORDS = 150
_SLIPS_SHOWN = 6


@dataclass(frozen=True)
class Appraisal:
    score: Score | None  # None for a text that is too short, or of which nothing can be measured
    slips: list[Slip]
    critique: Critique | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "score": self.score and self.score.as_json(),
            "slips": [vars(slip) for slip in self.slips],
            "critique": self.critique and self.critique.model_dump(),
        }


def is_scorable(prose: str, language: str) -> bool:
    return length_of(prose, language) >= language_of(language).length_for(FEWEST_WORDS)


def context_for(folder: Path, story: Story, scene: str, prose: str, target: int | None = None) -> Context:
    poetics, language = read_text(folder, POETICS), story.settings.language
    if is_scorable(prose, language):
        return context_of(prose, story, poetics, scene, target)
    return Context(story.settings, stance_of(poetics, language), target=target)


def appraise(story: Story, scene: str, prose: str, context: Context, critique: Critique | None = None) -> Appraisal:
    score = score_scene(story, scene, prose) if is_scorable(prose, story.settings.language) else None
    return Appraisal(score if score and score.dimensions else None, slips_in(prose, context), critique)


def tell_of(appraisal: Appraisal, story: Story, scene: str) -> Work[None]:
    critique, slips = appraisal.critique, appraisal.slips
    yield from map(Notice, critique.lines if critique else ())
    if appraisal.score or slips:
        yield Notice(_headline(appraisal, story))
    yield from (Notice(slip.sentence) for slip in slips[:_SLIPS_SHOWN])
    if len(slips) > _SLIPS_SHOWN:
        yield Notice(f"`storygraph guard {scene}` lists the other {len(slips) - _SLIPS_SHOWN:,}.")


def critique_file(scene: str) -> str:
    return f"critiques/critic-{scene}.md"


def file_away(folder: Path, file: str, text: str) -> Work[None]:
    """An opinion is no change to the story, so `undo` passes over it. The last one may bear the author's notes."""
    if (old := read_bytes(folder, file)) and old != text.encode():
        part, _, name = file.partition("/")
        write_bytes(folder / (copy := free_name(folder, f"{part}/earlier/{name}")), old)
        yield Notice(f"The earlier {file} is now {copy}.")
    write_bytes(folder / file, text.encode())


def critique_text(appraisal: Appraisal, story: Story, scene: str) -> str:
    def section(heading: str, lines: list[str]) -> Iterator[str]:
        if lines:
            yield "\n".join([f"## {heading}\n", *(f"- {line}" for line in lines)])

    critique, weak = appraisal.critique, appraisal.score.weak if appraisal.score else {}
    parts = [
        f"# The critic on `{scene}`",
        _headline(appraisal, story),
        *(section(f"By {critique.by}", critique.lines) if critique else ()),
        *section("Weak dimensions", [f"{name}: {cause}" for name, cause in weak.items()]),
        *section("The guard's slips", [slip.sentence for slip in appraisal.slips]),
    ]
    return "\n\n".join(parts) + "\n"


def _headline(appraisal: Appraisal, story: Story) -> str:
    count, critique = len(appraisal.slips), appraisal.critique
    slips = f"The guard found {count or 'no'} slip{'s' * (count != 1)}."
    if not (score := appraisal.score):
        return f"It is too short to score. {slips}"
    was = f", from {critique.score:.2f} before the patches" if critique and critique.made else ""
    return f"It scores {score.total:.2f}{was}; the pass mark is {story.settings.craft.pass_above:.2f}. {slips}"
