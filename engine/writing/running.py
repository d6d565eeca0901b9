"""A run: scene after scene and chapter after chapter, for as far as was asked.

It keeps no place of its own. What is left to do shows in the plan, the drafts and the reviews still owed, so after any
stop the same command goes on.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

from storygraph.engine.continuity.planned import planned_slots
from storygraph.engine.errors import AllowanceSpent, BadInput, StorygraphError
from storygraph.engine.events import ChapterWritten, Notice, SceneWritten, Work
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.models.calls import Models
from storygraph.engine.planning.master import mend_overtaken, plan_ahead
from storygraph.engine.planning.structures import last_written
from storygraph.engine.reading.readers import choose_reader
from storygraph.engine.record.folder import PLAN
from storygraph.engine.record.slots import Slot, next_planned
from storygraph.engine.record.story import Story
from storygraph.engine.writing.admitting import Outcome
from storygraph.engine.writing.closing import chapter_written, close_chapter, is_whole, owe_review, owed_reviews
from storygraph.engine.writing.drafting import Desk
from storygraph.engine.writing.drafts import load_run
from storygraph.engine.writing.fast import draft_together
from storygraph.engine.writing.feedback import heed_feedback
from storygraph.engine.writing.forecast import LikelyCalls, is_reviewed, likely_calls
from storygraph.engine.writing.loose_ends import LooseEnd, loose_ends
from storygraph.engine.writing.syncing import catch_up
from storygraph.engine.writing.trial import refresh_notes
from storygraph.engine.writing.write_next import plain_brief, warn_of_try_out, write_scene
from storygraph.schema.fields import MAX_CHAPTER
from storygraph.schema.plan import Plan
from storygraph.schema.settings import Preset, Reader

__all__ = ["LikelyCalls", "LooseEnd", "RunOutcome", "likely_calls", "write_chapters"]

Stop = Literal["reached", "finished", "blocked", "allowance"]


@dataclass(frozen=True)
class RunOutcome:
    stopped: Stop  # at the chapter asked for, at the end of the plan, at an error, or at a limit of calls or tokens
    why: str  # the same, in a sentence or two
    scenes: list[Outcome]  # those that this run saved
    chapters: list[ChapterWritten]  # those that it finished
    blocked: Outcome | None  # the scene whose error stopped it, with its findings
    open_threads: list[LooseEnd]  # the major ones that are not resolved
    calls: int


@dataclass
class _Tally:
    counted: int  # calls, up to the last scene or chapter
    scenes: list[Outcome] = field(default_factory=list)
    chapters: list[ChapterWritten] = field(default_factory=list)
    blocked: Outcome | None = None


def write_chapters(
    models: Models,
    to: int | None = None,
    one: bool = False,
    preset: Preset | None = None,
    reader: Reader | None = None,
    brainstorm: bool = False,
) -> Work[RunOutcome]:
    """`one` chapter, or up to the end of chapter `to`, or all. The caller is the `sole_writer`."""
    if to is not None and not 0 <= to <= MAX_CHAPTER:
        raise BadInput(f"Chapters are numbered from 0 to {MAX_CHAPTER:,}, so there is no chapter {to}.")
    folder, preset, reader = models.folder, preset or models.preset, choose_reader(models, reader)
    likely = likely_calls(models, to, one, preset, reader, brainstorm)
    if likely.total:
        models.require_keys(likely.roles)
        left = models.calls_left()
        short = f" The limit allows {left:,}, so it may stop early." if left is not None and left < likely.total else ""
        yield Notice(likely.sentence + short)
        yield from warn_of_try_out(models, reader)
        yield from models.warn_of_no_saving()
    desk = Desk(
        models,
        reader,
        plain_brief,
        brainstorms=brainstorm,
        mends_warnings=preset != "fast",
        exports=False,
        preset=preset,
    )
    before, spent = models.calls_made, None
    tally = _Tally(before)
    try:
        yield from _write_through(likely.last, preset, desk, tally)
    except AllowanceSpent as limit:
        spent = str(limit)
    except StorygraphError:
        if tally.scenes or tally.chapters:
            yield from refresh_notes(folder)
        raise
    graph = open_graph(folder)
    yield from refresh_notes(folder, graph)
    threads = loose_ends(graph)
    stopped, why = _ending(graph.story, tally, likely.last, threads)
    if spent:
        stopped, why = "allowance", spent
    return RunOutcome(stopped, why, tally.scenes, tally.chapters, tally.blocked, threads, models.calls_made - before)


def _write_through(last: int, preset: Preset, desk: Desk, tally: _Tally) -> Work[None]:
    models, folder = desk.models, desk.models.folder
    reviews, together = is_reviewed(models, preset), preset == "fast" and not models.is_try_out("writer")
    desk, replanned = replace(desk, drafted_ahead=together), set[str]()
    # Each round saves a scene, has one planned anew for the first time, or ends the run.
    while True:
        graph = yield from catch_up(open_graph(folder), models, desk.reader)
        for chapter in (number for number in owed_reviews(folder, graph.story) if reviews and number <= last):
            yield _finished((yield from close_chapter(chapter, desk)), models, tally)
        if not (slot := (yield from _next_slot(last, models, reviews))):
            return
        graph, drafted = open_graph(folder), 0  # of the scenes to come, by `fast`
        while slot:
            if reviews:
                owe_review(folder, slot.chapter)
            if together and not drafted:
                drafted = yield from draft_together(graph, _rest_of_chapter(graph.story, slot.chapter), desk)
            outcome, drafted = (yield from write_scene(graph, desk)), drafted - 1
            if outcome.file == PLAN and slot.place not in replanned:
                replanned.add(slot.place)
                if (yield from mend_overtaken(graph, models)):
                    break
            if not outcome.saved:
                tally.blocked = outcome
                return
            yield _saved(slot, outcome, models, tally)
            graph = open_graph(folder)
            story, chapter = graph.story, slot.chapter
            if not reviews and is_whole(story, chapter):
                yield _finished(chapter_written(story, chapter), models, tally)
            slot = following if (following := next_planned(story)) and following.chapter == chapter else None


def _next_slot(last: int, models: Models, heeds_feedback: bool) -> Work[Slot | None]:
    """The plan is changed only between chapters, so that a scene under way keeps its brief."""
    story = open_graph(models.folder).story
    slot, following = next_planned(story), last_written(story) + 1
    if min(slot.chapter if slot else following, following) > last:
        return None
    if not slot or (slot.number == 1 and not ((run := load_run(models.folder, slot.scene.id)) and not run.saved)):
        if heeds_feedback and slot:
            yield from heed_feedback(story, models)
        yield from plan_ahead(models, through=last)
        if heeds_feedback and not slot:
            yield from heed_feedback(open_graph(models.folder).story, models)
        slot = next_planned(open_graph(models.folder).story)
    return slot if slot and slot.chapter <= last else None


def _rest_of_chapter(story: Story, chapter: int) -> list[Slot]:
    chapters = tuple(planned for planned in story.plan.chapters if planned.number == chapter)
    return planned_slots(replace(story, plan=Plan(arcs=story.plan.arcs, chapters=chapters)))


def _has_more(story: Story) -> bool:
    plan, written = story.plan, last_written(story)
    ends = (*(chapter.number for chapter in plan.chapters), *(arc.last for arc in plan.arcs))
    return next_planned(story) is not None or any(end > written for end in ends)


def _saved(slot: Slot, outcome: Outcome, models: Models, tally: _Tally) -> SceneWritten:
    calls, tally.counted = models.calls_made - tally.counted, models.calls_made
    tally.scenes.append(replace(outcome, calls=calls))
    about = (outcome.file, outcome.words, outcome.unit, calls, len(outcome.findings))
    return SceneWritten(outcome.scene, slot.chapter, slot.number, *about)


def _finished(chapter: ChapterWritten, models: Models, tally: _Tally) -> ChapterWritten:
    tally.chapters.append(chapter)
    tally.counted = models.calls_made
    return chapter


def _ending(story: Story, tally: _Tally, last: int, threads: list[LooseEnd]) -> tuple[Stop, str]:
    if blocked := tally.blocked:
        where = f"the plan of {blocked.scene}" if blocked.file == PLAN else blocked.file
        return "blocked", f"The run stopped at an error in {where}. The same command goes on from that scene."
    written = last_written(story)
    if _has_more(story):
        if written >= last:
            return "reached", f"The manuscript is written to the end of chapter {last}."
        return "reached", f"No scene is left to write up to chapter {last}. `storygraph plan` plans more."
    if not story.plan.chapters:
        return "finished", f"{PLAN} has no chapters. Run `storygraph plan`, or `storygraph write next` for one scene."
    names = "; ".join(f"“{thread.name}” ({thread.status})" for thread in threads)
    ends = f"These major threads are not resolved: {names}." if threads else "No major thread is left open."
    return "finished", f"The plan is written to its end, in chapter {written}. {ends}"
