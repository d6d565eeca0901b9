"""Taking back the last change, with `structural/` following."""

from pathlib import Path

from storygraph.engine.events import Work
from storygraph.engine.record import changes
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.writing.trial import refresh_notes


def undo(folder: Path) -> Work[changes.Undone]:
    """It needs no story that loads, since a change may be the very thing that broke it."""
    with sole_writer(folder):
        undone = changes.undo(folder)
        yield from refresh_notes(folder)
    return undone
