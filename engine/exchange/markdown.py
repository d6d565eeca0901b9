"""`structural/`: an editor's notes on the story, written from its graph."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from storygraph.engine.errors import BadInput
from storygraph.engine.exchange import markup, promises
from storygraph.engine.exchange.book import Book
from storygraph.engine.exchange.diagram import draw
from storygraph.engine.exchange.knowledge import Knowledge
from storygraph.engine.exchange.ledger import answers, ledger
from storygraph.engine.exchange.literary import Remarks
from storygraph.engine.exchange.seal import discard, save
from storygraph.engine.exchange.sequence import Sequence
from storygraph.engine.exchange.standing import Standing
from storygraph.engine.exchange.timetable import timetable
from storygraph.engine.exchange.wiki import INDEX, folded, wiki_pages
from storygraph.engine.exchange.wording import related
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.record.locks import held_still

STRUCTURAL = "structural"
WIKI = f"{STRUCTURAL}/wiki"
PAGES = (
    "graph",
    "time-constants",
    "history",
    "obligations",
    "motifs",
    "scene-ledger",
    "character-interiority",
    "reader-state",
)


@dataclass(frozen=True)
class Exported:
    written: tuple[str, ...]  # the files that changed, by their path within the story
    set_aside: dict[str, str]  # a file that was edited by hand, and where it is now
    removed: tuple[str, ...]  # the wiki's pages for what is no longer in the story


def export_markdown(graph: StoryGraph, wiki: bool = False) -> Exported:
    """A wiki that exists is kept up to date. Takes no writer's lock, so a writer may call it while holding one."""
    wiki = wiki or (graph.folder / WIKI / INDEX).is_file()
    for folder in (STRUCTURAL, WIKI) if wiki else (STRUCTURAL,):
        if (graph.folder / folder).is_file():
            raise BadInput("the notes go in a folder of this name. Rename this file", folder)
    notes = _notes(graph, Book(graph))
    texts = {f"{STRUCTURAL}/{page}.md": _render(page, notes) for page in PAGES}
    if wiki:
        texts |= {f"{WIKI}/{name}": _render(template, filling) for name, template, filling in wiki_pages(graph)}
    # Two exports at once could otherwise set one's file aside over the other's.
    with held_still(graph.folder):
        saved = {file: save(graph.folder, file, text) for file, text in texts.items()}
        removed = [file for file in _other_pages(graph.folder, texts) if discard(graph.folder, file)] if wiki else []
    return Exported(
        written=tuple(file for file, outcome in saved.items() if outcome.written),
        set_aside={file: outcome.set_aside for file, outcome in saved.items() if outcome.set_aside},
        removed=tuple(removed),
    )


def _other_pages(folder: Path, wanted: Iterable[str]) -> list[str]:
    # A file system may give a name back in another form than it was written in.
    kept = set(map(folded, wanted))
    found = (f"{WIKI}/{path.name}" for path in (folder / WIKI).glob("*.md"))
    return sorted(file for file in found if folded(file) not in kept)


def _notes(graph: StoryGraph, book: Book) -> dict[str, Any]:
    sequence = Sequence(book)
    standing = Standing(book, sequence)
    return {
        "book": book,
        "sequence": sequence,
        "standing": standing,
        "knowledge": Knowledge(book, sequence, standing),
        "diagram": draw(book, standing),
        "timetable": timetable(book, sequence),
        "promises": promises.Promises(book),
        "motifs": promises.motifs(book),
        "ledger": ledger(book),
        "answers": answers(book),
        "remarks": Remarks(graph, book),
    }


def _render(page: str, notes: dict[str, Any]) -> str:
    text = _templates().get_template(page).render(notes)
    # The templates leave a blank line around whatever may be missing.
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def _source(name: str) -> str:
    source = (files("storygraph.engine.exchange") / "templates" / f"{name}.jinja").read_text(encoding="utf-8")
    # Jinja would swallow the blank line after a `%` line, and Markdown needs it.
    return source.replace("\n\n", "\n{##}\n")


@cache
def _templates() -> Environment:
    templates = Environment(loader=FunctionLoader(_source), undefined=StrictUndefined, line_statement_prefix="%")
    grammar = (markup.upper_first, markup.sentence, markup.quoted, markup.listed, markup.counted, markup.duration)
    templates.filters.update({function.__name__: function for function in grammar})
    templates.globals["related"] = related
    templates.globals.update({name: value for name, value in vars(promises).items() if name.isupper()})
    return templates
