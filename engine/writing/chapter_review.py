"""The one call after a chapter, and what is kept of it: summaries in the plan, a critique, and feedback."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from storygraph.engine.brief.background import heading_of, thread_line
from storygraph.engine.brief.briefing import poetics_for
from storygraph.engine.brief.world import World
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Step, Work
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.length import estimate_tokens, length_of
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.prompts.templates import render
from storygraph.engine.reading.dossier import make_dossier
from storygraph.engine.record.changes import commit
from storygraph.engine.record.documents import read_yaml
from storygraph.engine.record.editing import rewritten, with_chapter
from storygraph.engine.record.folder import PLAN, text_of
from storygraph.engine.record.reviews import chapter_digest, chapter_summary, load_review, review_file, scenes_of
from storygraph.engine.record.story import Story
from storygraph.engine.writing.feedback import FEEDBACK, Kind, with_notes
from storygraph.engine.writing.loose_ends import loose_ends
from storygraph.schema.facts import SceneFacts
from storygraph.schema.plan import MAX_TENSION, Arc, Plan, PlannedChapter
from storygraph.schema.reviews import Review, Reviewed

MOST_REVISED = 3  # scenes of a chapter, each of which is then read again
_MOST_LINES, _MOST_NOTES = 10, 3
_EARLIER_CHAPTERS, _CHAPTERS_OF_AN_ARC, _LATER_CHAPTERS = 4, 30, 2
_LONGEST_SUMMARY = 500  # tokens
_TENSION_ASTRAY, _LENGTH_ASTRAY = 3, 1.5

_Summarised = TypeVar("_Summarised", PlannedChapter, Arc)


def ask_for_review(graph: StoryGraph, chapter: int, models: Models, take: str) -> Work[Review]:
    yield Step("review", f"chapter {chapter}, by {models.name('critic')}")
    story, scenes = graph.story, scenes_of(graph.story, chapter)
    world, ids = World(graph, scenes[0].id), {scene.id for scene in scenes}
    arc = story.plan.arc_of(chapter)
    closes = arc if arc and arc.last == chapter else None
    first = max(closes.first, chapter - _CHAPTERS_OF_AN_ARC) if closes else chapter
    later = (story.plan.chapter(chapter + step) for step in range(1, _LATER_CHAPTERS + 1))
    findings = (finding for finding in ConstraintChecker(graph).findings() if finding.scene in ids)
    prompt = render(
        "review",
        earlier=list(_earlier(graph, world, range(min(first, chapter - _EARLIER_CHAPTERS), chapter))),
        dossier=make_dossier(world, "\n\n".join(scene.prose for scene in scenes), SceneFacts()),
        threads=[thread_line(world, thread) for thread in world.open_threads[:_MOST_LINES]],
        findings=[f"{finding.scene}: {finding.message}" for finding in findings][:_MOST_LINES],
        planned=story.plan.chapter(chapter) or PlannedChapter(number=chapter),
        arc=arc,
        closes=closes,
        later=[planned for planned in later if planned],
        scenes=scenes,
        length=chapter_length(story, chapter),
        planned_length=_planned_length(story, chapter),
        settings=story.settings,
    )
    poetics = poetics_for(graph.folder, story.settings)
    system = render("review-system", settings=story.settings, poetics=poetics, most=MOST_REVISED)
    request = Request("critic", f"review chapter {chapter}", system, prompt, take=take)
    return (yield from models.ask(request, Review, partial(_require_whole, closes)))


def chapter_length(story: Story, chapter: int) -> int:
    return sum(length_of(scene.prose, story.settings.language) for scene in scenes_of(story, chapter))


def record_review(
    graph: StoryGraph, chapter: int, review: Review, by: str, mended: Sequence[str], left: Sequence[str]
) -> Reviewed:
    """One change, so that `undo` takes back the summaries, the critique and the notes together."""
    folder, story = graph.folder, graph.story
    planned, arc = story.plan.chapter(chapter) or PlannedChapter(number=chapter), story.plan.arc_of(chapter)
    closes = arc if arc and arc.last == chapter else None
    new = Reviewed(
        prose=chapter_digest(story, chapter),
        by=by,
        summary=" ".join(review.summary.split()),
        arc_summary=" ".join(review.arc_summary.split()) if closes else None,
        tension=review.tension,
        planned_tension=planned.tension or (arc.tension_at(chapter) if arc else None),
        pacing=review.pacing,
        pacing_note=" ".join(review.pacing_note.split()) or None,
        length=chapter_length(story, chapter),
        planned_length=_planned_length(story, chapter),
        mended=tuple(mended),
        left=tuple(left),
    )
    old = load_review(folder, chapter) or Reviewed()
    plan = with_chapter(story.plan, _summarised(planned, old.summary, new.summary))
    arcs = (_summarised(one, old.arc_summary, new.arc_summary) if one == closes else one for one in plan.arcs)
    plan = plan.model_copy(update={"arcs": tuple(arcs)})
    files = {
        PLAN: _plan_text(plan, graph.files.get(PLAN, b"")),
        review_file(chapter): rewritten(new, review_file(chapter)),
        FEEDBACK: with_notes(folder, chapter, _notes(graph, chapter, review, new)),
    }
    commit(folder, f"review chapter {chapter}", files)
    return new


def _summarised(entry: _Summarised, last_review: str | None, summary: str | None) -> _Summarised:
    """A summary that the author wrote stays."""
    return entry.model_copy(update={"summary": summary}) if entry.summary in (None, last_review) else entry


def _plan_text(new: Plan, data: bytes) -> str:
    """A first summary is typed in as a line, since laying out a long plan afresh takes seconds for every chapter."""
    old, text = read_yaml(Plan, PLAN, data), text_of(data, PLAN)
    added = [
        (old.line(part, index, below) - 1, entry.summary)
        for part, below in (("arcs", "chapters"), ("chapters", "scenes"))
        for index, (was, entry) in enumerate(zip(getattr(old.content, part), getattr(new, part), strict=False))
        if entry.summary and not was.summary
    ]
    lines = text.split("\n")
    with suppress(BadInput, IndexError):
        for at, summary in sorted(added, reverse=True):
            indent = " " * (len(lines[at]) - len(lines[at].lstrip()))
            lines.insert(at, f"{indent}summary: {json.dumps(summary, ensure_ascii=False)}")
        if read_yaml(Plan, PLAN, (typed := "\n".join(lines)).encode()).content == new:
            return typed
    return rewritten(new, PLAN, text)


def _earlier(graph: StoryGraph, world: World, chapters: range) -> Iterator[str]:
    for number in chapters:
        if summary := chapter_summary(graph.folder, graph.story, number):
            yield f"Chapter {number}: {summary}"
        else:
            rows = [row for row in world.told if row["chapter"] == number and row["summary"]]
            yield from (f"{heading_of(row)}: {row['summary']}" for row in rows[-_MOST_NOTES:])


def _planned_length(story: Story, chapter: int) -> int | None:
    if not (planned := story.plan.chapter(chapter)) or len(planned.scenes) != len(scenes_of(story, chapter)):
        return story.settings.book.words
    return sum(scene.words or story.settings.writing.words for scene in planned.scenes)


def _require_whole(closes: Arc | None, review: Review) -> None:
    if not 1 <= review.tension <= MAX_TENSION:
        raise ValueError(f"`tension` runs from 1 to {MAX_TENSION}.")
    for field, summary in {
        "summary": review.summary,
        **({"arc_summary": review.arc_summary} if closes else {}),
    }.items():
        if not 0 < estimate_tokens(summary) <= _LONGEST_SUMMARY:
            raise ValueError(f"Give `{field}` in two to four sentences.")


def _notes(graph: StoryGraph, chapter: int, review: Review, found: Reviewed) -> Iterator[tuple[Kind, str]]:
    yield from (("departure", note) for note in review.departures[:_MOST_LINES])
    overdue = (
        thread for thread in loose_ends(graph, "minor") if thread.due == chapter and thread.status != "abandoned"
    )
    yield from (("thread", f"“{thread.name}” ({thread.id}) was due here, and is still open.") for thread in overdue)
    length, aim = found.length or 0, found.planned_length
    if found.pacing != "on plan":
        astray = aim and not aim / _LENGTH_ASTRAY <= length <= aim * _LENGTH_ASTRAY
        measured = f" Its length is {length:,}, against {aim:,} planned." if astray else ""
        yield "pacing", f"{found.pacing}. {found.pacing_note or ''}{measured}"
    if found.planned_tension and abs(review.tension - found.planned_tension) >= _TENSION_ASTRAY:
        yield "tension", f"it reads as {review.tension} of {MAX_TENSION}, against {found.planned_tension} planned."
    yield from (("advice", note) for note in review.advice[:_MOST_NOTES])
