"""The book as a row of written and planned scenes, with the tension that was planned and that is measured."""

from dataclasses import dataclass
from functools import lru_cache

from storygraph.engine.craft.scoring import score_text
from storygraph.engine.graph.moments import place_of
from storygraph.engine.record.documents import read_settings
from storygraph.engine.record.folder import SETTINGS, text_of
from storygraph.engine.views.atlas import Atlas
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.titles import title_of

# Scoring reads all of a scene's prose, so a longer stretch is sampled.
MOST_MEASURED = 80


@dataclass(frozen=True)
class Beat:
    id: str | None  # None for a planned chapter that has no scenes yet
    label: str
    chapter: int
    written: bool
    planned: int | None  # the scene's tension, or else its chapter's, or else its arc's


def beats_of(sight: Sight) -> list[Beat]:
    """The written scenes as told, and after them what the plan has still to come."""
    plan = sight.graph.story.plan
    chapters = {chapter.number: chapter for chapter in plan.chapters}
    own = {scene.id: scene.tension for scene in plan.scenes}

    def beat(key: str | None, label: str, number: int, written: bool) -> Beat:
        chapter, arc = chapters.get(number), plan.arc_of(number)
        wider = (chapter.tension if chapter else None) or (arc.tension_at(number) if arc else None)
        return Beat(key, label, number, written, own.get(key or "") or wider)

    scenes = sight.kept(Atlas).index.scenes
    beats = [beat(key, place_of(row["told"]), row["chapter"], True) for key, row in scenes.items()]
    last = beats[-1].chapter if beats else 0
    outlined = {number for arc in plan.arcs for number in range(arc.first, arc.last + 1)}
    for number in sorted(number for number in outlined | chapters.keys() if number >= last):
        planned = chapters[number].scenes if number in chapters else ()
        beats += [beat(one.id, title_of(one.id), number, False) for one in planned if one.id not in scenes]
        if not planned and number > last:
            beats.append(beat(None, f"chapter {number}", number, False))
    return beats


def measured(atlas: Atlas, beats: list[Beat]) -> tuple[list[float | None], int]:
    """The tension of each that can be measured, and the step at which they were sampled."""
    files, step = atlas.graph.files, max(sum(beat.written for beat in beats) - 1, 0) // MOST_MEASURED + 1
    tensions: list[float | None] = [None] * len(beats)
    for place, beat in list(enumerate(beats))[::step]:
        if beat.written and beat.id:
            file = atlas.index.scenes[beat.id]["file"]
            tensions[place] = _tension(text_of(files[file], file), files.get(SETTINGS, b""))
    return tensions, step


@lru_cache(maxsize=2_048)
def _tension(prose: str, settings: bytes) -> float | None:
    return score_text(prose, read_settings(settings)).measured_tension
