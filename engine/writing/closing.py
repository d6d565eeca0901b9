"""Closing a chapter: its review, the revisions that it asks for, its summaries, the polish, and the feedback.

How far that has come is kept under `versions/runs/` from before the chapter's first scene, so a run that stops at any
point still owes the review, and does not buy it twice.
"""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from storygraph.engine.brief.world import World
from storygraph.engine.continuity.findings import errors_in
from storygraph.engine.errors import BadInput
from storygraph.engine.events import ChapterWritten, Notice, Step, Work
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.languages import language_of
from storygraph.engine.reading.readers import read_scene
from storygraph.engine.record.changes import changes_made, commit
from storygraph.engine.record.folder import ATTRIBUTION, read_bytes, text_in
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.reviews import scenes_of
from storygraph.engine.record.story import Story, prose_digest
from storygraph.engine.saving import write_bytes
from storygraph.engine.writing.admitting import attributed
from storygraph.engine.writing.chapter_review import MOST_REVISED, ask_for_review, chapter_length, record_review
from storygraph.engine.writing.drafting import Desk
from storygraph.engine.writing.drafts import RUNS, is_a_models, note_patch
from storygraph.engine.writing.feedback import heed_feedback
from storygraph.engine.writing.patching import patched
from storygraph.engine.writing.polishing import polish_chapter
from storygraph.engine.writing.sheets import sheet_text
from storygraph.engine.writing.tidying import tidy
from storygraph.engine.writing.trial import new_findings
from storygraph.schema.replies import Patch
from storygraph.schema.reviews import Review, Revision

_PREFIX = "_chapter-"


class Closing(BaseModel, defer_build=True):
    chapter: int
    take: str = ""
    review: Review | None = None
    by: str = ""
    reviewed: dict[str, str] = {}  # each scene, with the digest of the prose that the review saw
    settled: dict[str, str] = {}  # each scene whose revision was tried, and why it was not made; empty if it was
    recorded: bool = False
    polished: bool = False

    def path(self, folder: Path) -> Path:
        return folder / RUNS / f"{_PREFIX}{self.chapter}.json"

    def save(self, folder: Path) -> None:
        write_bytes(self.path(folder), self.model_dump_json(exclude_defaults=True, indent=1).encode())


def owe_review(folder: Path, chapter: int) -> None:
    """Before a scene is written. Whatever was made of the chapter without that scene is void."""
    Closing(chapter=chapter).save(folder)


def owed_reviews(folder: Path, story: Story) -> list[int]:
    """The chapters that a run began, that are whole, and that it did not close."""
    names = (path.stem.removeprefix(_PREFIX) for path in (folder / RUNS).glob(f"{_PREFIX}*.json"))
    return sorted(int(name) for name in names if name.isdecimal() and is_whole(story, int(name)))


def is_whole(story: Story, chapter: int) -> bool:
    planned = story.plan.chapter(chapter)
    return bool(scenes_of(story, chapter)) and all(s.id in story.scenes for s in (planned.scenes if planned else ()))


def chapter_written(story: Story, chapter: int) -> ChapterWritten:
    planned, scenes = story.plan.chapter(chapter), tuple(scene.id for scene in scenes_of(story, chapter))
    unit = language_of(story.settings.language).unit
    return ChapterWritten(chapter, planned.title if planned else None, scenes, chapter_length(story, chapter), unit)


def close_chapter(chapter: int, desk: Desk) -> Work[ChapterWritten]:
    models, folder = desk.models, desk.models.folder
    closing = _load(folder, chapter)
    if not (review := closing.review):
        graph = open_graph(folder)
        closing.take = closing.take or str(changes_made(folder))
        closing.save(folder)
        review = closing.review = yield from ask_for_review(graph, chapter, models, closing.take)
        closing.by = models.name("critic")
        closing.reviewed = {scene.id: prose_digest(scene.prose) for scene in scenes_of(graph.story, chapter)}
        closing.save(folder)
    asked = [scene for scene in closing.reviewed if any(one.scene == scene for one in review.revisions)]
    for key in asked:
        if key not in closing.settled:
            if key in asked[:MOST_REVISED]:
                why_not = yield from _revise(key, [one for one in review.revisions if one.scene == key], closing, desk)
            else:
                why_not = f"a review revises {MOST_REVISED} scenes at most"
            closing.settled[key] = why_not
            closing.save(folder)
            yield Notice(f"{key} is not revised: {why_not}." if why_not else f"{key} is revised.")
    graph = open_graph(folder)
    if not closing.recorded:
        mended, left = list[str](), list[str]()
        for one in review.revisions:
            why_not = closing.settled.get(one.scene, "the chapter has no such scene")
            line = " ".join(f"{one.scene}: {one.fault} «{one.old}»".split())
            (left if why_not else mended).append(f"{line} Not patched: {why_not}." if why_not else line)
        record_review(graph, chapter, review, closing.by, mended, left)
        closing.recorded = True
        closing.save(folder)
    if not closing.polished:
        yield from polish_chapter(chapter, models, desk.preset or models.preset)
        closing.polished = True
        closing.save(folder)
    graph = open_graph(folder)
    yield from heed_feedback(graph.story, models)
    closing.path(folder).unlink(missing_ok=True)
    revised = tuple(key for key, why_not in closing.settled.items() if not why_not)
    written = chapter_written(graph.story, chapter)
    return replace(written, summary=review.summary, tension=review.tension, pacing=review.pacing, revised=revised)


def _load(folder: Path, chapter: int) -> Closing:
    fresh = Closing(chapter=chapter)
    try:
        return Closing.model_validate_json(read_bytes(folder, f"{RUNS}/{fresh.path(folder).name}") or b"")
    except ValidationError:
        return fresh


def _revise(key: str, revisions: list[Revision], closing: Closing, desk: Desk) -> Work[str]:
    """Returns why the scene was left as it is, or nothing if it was revised."""
    folder = desk.models.folder
    graph = open_graph(folder)
    scene = graph.story.scenes.get(key)
    if not scene or prose_digest(scene.prose) != closing.reviewed[key]:
        return "it has changed since the review"
    if not is_a_models(folder, scene):
        return "you have written or edited it, so the fault is only noted"
    if sum(len(one.old) for one in revisions) * 2 > len(scene.prose):
        return "the patch would replace most of it"
    try:
        prose = tidy(patched(Page(scene.prose), (Patch(old=one.old, new=one.new) for one in revisions)), graph.story)
    except ValueError:
        return "the passages to replace do not each stand in it once"
    if not prose or prose == scene.prose:
        return "the patch is no change to the prose"
    yield Step("revise", f"{scene.place} {key}: {' '.join(' '.join(one.fault for one in revisions).split())}")
    sheet = yield from read_scene(nullcontext(World(graph, key)), key, prose, scene.facts, desk.reader, desk.models)
    file = scene.facts_file
    files = {scene.file: prose, file: sheet_text(sheet, scene.facts, file, text_in(graph.files, file))}
    # A call takes minutes, in which the author may have edited the story.
    now = open_graph(folder)
    if any(now.files.get(file) != graph.files.get(file) for file in files):
        return "it has changed since the review"
    try:
        errors = errors_in(new_findings(now, files))
    except BadInput as misfit:
        return f"its new reading does not fit the story ({misfit.cause})"
    if errors:
        return f"the patch would bring an error ({errors[0].message.rstrip('.')})"
    credit = attributed(folder, scene.place, key, f"patched by {closing.by} in the chapter's review")
    note_patch(folder, scene, prose)
    commit(folder, f"revise {scene.place} {key}", {**files, ATTRIBUTION: credit})
    return ""
