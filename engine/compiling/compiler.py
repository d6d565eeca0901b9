"""`compile`: the manuscript as one file, and a warning of whatever says that the book is not ready."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from storygraph.engine.compiling.binding import as_docx, as_epub, as_html
from storygraph.engine.compiling.book import Book, book_of
from storygraph.engine.compiling.markdown import as_markdown
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import errors_in
from storygraph.engine.errors import BadInput, GraphFailed
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.exchange import destination
from storygraph.engine.exchange.markup import counted, listed
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.lookup.index import Index
from storygraph.engine.lookup.vantage import world_at_last
from storygraph.engine.record.loading import current_story
from storygraph.engine.record.story import Story

_FORMATS: dict[str, tuple[str, Callable[[Book], bytes]]] = {
    ".md": ("markdown", as_markdown),
    ".markdown": ("markdown", as_markdown),
    ".html": ("html", as_html),
    ".htm": ("html", as_html),
    ".epub": ("epub", as_epub),
    ".docx": ("docx", as_docx),
}
_MOST_LISTED = 5


@dataclass(frozen=True)
class Compiled:
    file: str
    format: str
    chapters: int
    scenes: int
    length: int
    unit: str  # of `length`
    errors: int | None  # that stand. None if the story could not be checked
    open_threads: tuple[str, ...]  # the names of the major ones
    warnings: tuple[str, ...]  # each was also a `Notice`


def check_destination(folder: Path, path: Path) -> None:
    """Raises `BadInput` if the book could not go there. It reads no story, and `folder` need not exist yet."""
    if path.suffix.lower() not in _FORMATS:
        raise BadInput("the file's ending names the format, and must be .md, .html, .epub or .docx", str(path))
    if path.exists() and not path.is_file():
        raise BadInput("this is not a file. Name one for the book", str(path))
    destination.check_destination(folder, path)
    home = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
    if not home.is_dir() or not os.access(home, os.W_OK):
        raise BadInput(f"cannot be written: {home} is not a folder that you can write in", str(path))


def compile_book(folder: Path, path: Path) -> Work[Compiled]:
    """Calls no model, and leaves the record as it is."""
    check_destination(folder, path)
    story = current_story(folder)
    book, (name, bound) = book_of(folder, story), _FORMATS[path.suffix.lower()]
    yield Step("check", "looking for errors and open threads")
    errors, threads, warnings = _standing(folder)
    warnings += [*_unwritten(story), *book.remarks]
    yield from map(Notice, warnings)
    yield Step("bind", str(path))
    destination.save_export(folder, path, bound(book))
    unit = book.customs.language.unit
    return Compiled(str(path), name, book.chapters, book.scenes, book.length, unit, errors, threads, tuple(warnings))


def _standing(folder: Path) -> tuple[int | None, tuple[str, ...], list[str]]:
    """The count of errors, the open major threads, and the warnings for both."""
    try:
        graph = open_graph(folder)
        checker, index = ConstraintChecker(graph), Index(graph)
        errors, unchecked = errors_in(checker.findings()), checker.unchecked()
        rows = world_at_last(index).open_threads
    except (BadInput, GraphFailed) as failure:
        # A broken rule or a server that is down must not keep an author from their book.
        return None, (), [f"Warning: the story could not be checked. {failure}"]
    threads = tuple(index.name(row["key"]) for row in rows if row["importance"] == "major")
    warnings = [
        f"Warning: an error stands, {error.rule} at {error.evidence[0].file}:{error.evidence[0].line}. {error.message}"
        for error in errors[:_MOST_LISTED]
    ]
    if len(errors) > _MOST_LISTED:
        warnings.append(f"Warning: {counted(len(errors), 'error')} stand in all. `storygraph check` lists them.")
    if threads:
        count, names = counted(len(threads), "major thread"), listed(threads, _MOST_LISTED * 2, quote=True)
        warnings.append(f"Warning: {count} still open: {names}.")
    if unseen := {key for key in (*unchecked.unread, *unchecked.edited) if graph.story.scenes[key].prose.strip()}:
        warnings.append(
            f"Unread or edited, and so not checked: {counted(len(unseen), 'scene')}. Run `storygraph sync`."
        )
    return len(errors), threads, warnings


def _unwritten(story: Story) -> Iterator[str]:
    planned = [scene.id for scene in story.plan.scenes if scene.id not in story.scenes]
    if planned:
        yield f"Planned, and not yet written: {listed(planned, _MOST_LISTED)}."
