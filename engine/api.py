"""storygraph for programs. `docs/python.md` describes it."""

from pathlib import Path

from storygraph.engine.authoring.book import STAGES, Book, BookOutcome, Stage
from storygraph.engine.authoring.wishes import Wishes, set_down
from storygraph.engine.errors import (
    AllowanceSpent,
    AnswerAwaited,
    BadInput,
    GraphFailed,
    ModelFailed,
    StoryBusy,
    StorygraphError,
)
from storygraph.engine.events import (
    ChapterWritten,
    Event,
    Notice,
    Progress,
    Prose,
    SceneWritten,
    StageDone,
    Step,
    Work,
    finish,
)
from storygraph.engine.models.terms import Terms

__all__ = [
    "STAGES", "AllowanceSpent", "AnswerAwaited", "BadInput", "Book", "BookOutcome", "ChapterWritten", "Event",
    "GraphFailed", "ModelFailed", "Notice", "Progress", "Prose", "SceneWritten", "Stage", "StageDone", "Step",
    "StoryBusy", "StorygraphError", "Terms", "Wishes", "Work", "finish", "new_book",
]  # fmt: skip


def new_book(folder: str | Path, wishes: Wishes | None = None, terms: Terms | None = None) -> Book:
    """Calls no model. A story that is already there takes on the wishes, and keeps all that has been made."""
    set_down(Path(folder), wishes or Wishes())
    return Book(folder, terms=terms)
