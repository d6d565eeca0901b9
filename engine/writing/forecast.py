"""How far a run will go, and how many calls that is likely to take."""

import math
from dataclasses import dataclass

from storygraph.engine.models.calls import Models
from storygraph.engine.plain_text import counted
from storygraph.engine.planning.ownership import lacks_detail
from storygraph.engine.planning.structures import last_written, measure_of
from storygraph.engine.record.loading import current_story
from storygraph.engine.record.slots import next_planned
from storygraph.engine.record.story import Story
from storygraph.engine.writing.closing import owed_reviews
from storygraph.engine.writing.critic import has_critic
from storygraph.engine.writing.drafts import load_run
from storygraph.engine.writing.polishing import has_polisher
from storygraph.schema.settings import Preset, Reader, Role

_ROLES: dict[str, Role] = {
    "plan": "planner",
    "brainstorm": "planner",
    "draft": "writer",
    "bridge": "writer",
    "read": "reader",
    "review": "critic",
    "polish": "critic",
}


@dataclass(frozen=True)
class LikelyCalls:
    """For a run that meets no fault. An answer that is kept in the cache makes it fewer."""

    last: int  # the chapter after which the run stops
    scenes: int
    by_purpose: dict[str, int]
    criticised: bool = False  # a scene may score low enough for the critic

    @property
    def total(self) -> int:
        return sum(self.by_purpose.values())

    @property
    def roles(self) -> list[Role]:
        return [_ROLES[purpose] for purpose in self.by_purpose]

    @property
    def sentence(self) -> str:
        parts = ", ".join(f"{count:,} to {purpose}" for purpose, count in self.by_purpose.items())
        critic = " So does the critic, by one or two calls for a scene that scores low." * self.criticised
        return (
            f"Up to the end of chapter {self.last}: {counted(self.scenes, 'scene')}, and about "
            f"{counted(self.total, 'model call')} ({parts}). Repairs and revisions add to that.{critic}"
        )


def likely_calls(
    models: Models, to: int | None, one: bool, preset: Preset, reader: Reader, brainstorm: bool, outlined: bool = False
) -> LikelyCalls:
    """`outlined` counts a book that has no plan yet as if it had."""
    folder, story = models.folder, current_story(models.folder)
    owed = owed_reviews(folder, story) if is_reviewed(models, preset) else []
    end = measure_of(folder, story).last
    last = end if outlined else _last_chapter(story, to, one, owed, end)
    measure, try_out = measure_of(folder, story, last), models.is_try_out("writer")
    planned = {
        chapter.number: count
        for chapter in story.plan.chapters
        if chapter.number <= last and (count := sum(scene.id not in story.scenes for scene in chapter.scenes))
    }
    # A plan by hand is added to only at its end, and one with arcs is kept in detail a chapter ahead of the writing.
    first = max([last_written(story), *(() if story.plan.arcs else planned)]) + 1
    horizon = 0 if models.is_try_out("planner") else min(last + bool(story.plan.arcs), measure.last)
    to_plan = set(range(first, horizon + 1)) - {one.number for one in story.plan.chapters if not lacks_detail(one)}
    undetailed = {number for number in to_plan if number <= last and number not in planned}
    scenes, chapters = sum(planned.values()) + len(undetailed) * measure.scenes, len(planned) + len(undetailed)
    # One call details some chapters, and another weighs their plausibility.
    planning = (1 if preset == "fast" else 2) * math.ceil(len(to_plan) / measure.at_once) + (
        not story.plan.arcs and not outlined
    )
    runs = (load_run(folder, scene.id) for one in story.plan.chapters if one.number in planned for scene in one.scenes)
    drafted = [run for run in runs if run and run.prose and not run.saved and not run.blocked]
    bridged = sum(run.bridge is not None for run in drafted)
    calls = {
        "plan": planning if to_plan and scenes else 0,
        "brainstorm": (scenes - len(drafted)) * (brainstorm and not try_out),
        "draft": scenes - len(drafted),
        "bridge": max(scenes - chapters - bridged, 0) * (preset == "fast" and not try_out),
        "read": (scenes - sum(run.early is not None for run in drafted)) * (reader == "model"),
        "review": (chapters + sum(chapter <= last for chapter in owed)) * is_reviewed(models, preset),
    }
    # Under `budget` it takes a slip to call the polisher. Its second call is the comparison of its changes.
    calls["polish"] = 2 * calls["review"] * (preset == "default" and has_polisher(models, preset))
    criticised = bool(scenes) and has_critic(models, preset)
    return LikelyCalls(last, scenes, {purpose: count for purpose, count in calls.items() if count}, criticised)


def is_reviewed(models: Models, preset: Preset) -> bool:
    return preset != "fast" and not models.is_try_out("critic")


def _last_chapter(story: Story, to: int | None, one: bool, owed: list[int], end: int) -> int:
    """Fixed as the run begins, so that a serial which plans ahead as it goes still stops."""
    if one:
        # The same command, given again after a stop in the review, is still about that chapter.
        if last_written(story) in owed:
            return last_written(story)
        following = last_written(story) + 1
        return slot.chapter if (slot := next_planned(story)) else following
    if to is not None:
        return to
    if story.settings.book.chapters:
        return max(last_written(story), end)
    planned = [chapter.number for chapter in story.plan.chapters]
    # A plan by hand is the whole book.
    is_open = story.plan.arcs or not (story.scenes or planned)
    return max(last_written(story), *planned, end if is_open else 0)
