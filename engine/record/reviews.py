"""Chapters' reviews, and whether the summaries that they put in the plan still tell of the prose."""

from collections.abc import Mapping
from pathlib import Path

from storygraph.engine.record.documents import read_yaml
from storygraph.engine.record.folder import read_bytes
from storygraph.engine.record.story import Scene, Story, prose_digest
from storygraph.schema.plan import Arc
from storygraph.schema.reviews import Reviewed


def review_file(chapter: int) -> str:
    return f"critiques/chapter-{chapter:02}.yaml"


def load_review(folder: Path, chapter: int) -> Reviewed | None:
    data = read_bytes(folder, review_file(chapter))
    return read_yaml(Reviewed, review_file(chapter), data).content if data else None


def scenes_of(story: Story, chapter: int) -> list[Scene]:
    return [scene for scene in story.scenes.values() if scene.chapter == chapter]


def chapter_digest(story: Story, chapter: int) -> str:
    return _digest_with(story, chapter, {})


def _digest_with(story: Story, chapter: int, files: Mapping[str, str]) -> str:
    return prose_digest("".join(files.get(scene.file, scene.prose) for scene in scenes_of(story, chapter)))


def following(review: Reviewed, story: Story, chapter: int, files: Mapping[str, str]) -> Reviewed:
    """For `files` that change only the wording, so that a review which told of the chapter still does."""
    is_current = review.prose == chapter_digest(story, chapter)
    return review.model_copy(update={"prose": _digest_with(story, chapter, files)}) if is_current else review


def chapter_summary(folder: Path, story: Story, chapter: int) -> str | None:
    """None if a review wrote it and the prose has changed since. One in the author's words always stands."""
    if not (planned := story.plan.chapter(chapter)) or not planned.summary:
        return None
    review = load_review(folder, chapter)
    outdated = review and review.summary == planned.summary and review.prose != chapter_digest(story, chapter)
    return None if outdated else planned.summary


def arc_summary(folder: Path, story: Story, arc: Arc) -> str | None:
    """As `chapter_summary`, for a change in any of its chapters."""
    if not arc.summary or not (closing := load_review(folder, arc.last)) or closing.arc_summary != arc.summary:
        return arc.summary
    reviews = ((chapter, load_review(folder, chapter)) for chapter in range(arc.first, arc.last + 1))
    outdated = any(review and review.prose != chapter_digest(story, chapter) for chapter, review in reviews)
    return None if outdated else arc.summary
