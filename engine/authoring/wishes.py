"""What an author asks of a new book, set down in its story.toml."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from storygraph.engine.authoring.book import require_planning
from storygraph.engine.errors import BadInput
from storygraph.engine.languages import language_code
from storygraph.engine.models.calls import Models
from storygraph.engine.models.providers import full_name
from storygraph.engine.models.terms import preset_named
from storygraph.engine.plain_text import encodable
from storygraph.engine.planning.structures import structure_named
from storygraph.engine.record.changes import commit
from storygraph.engine.record.documents import read_settings
from storygraph.engine.record.folder import SETTINGS, read_text
from storygraph.engine.record.loading import load_settings
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.starting import start_story
from storygraph.schema.settings import Settings


@dataclass(frozen=True)
class Wishes:
    """Whatever is None stays as story.toml has it, or is left to the planner."""

    idea: str | None = None
    genre: str | None = None
    tone: str | None = None
    manner: str | None = None  # an author whose manner the poetics describe
    language: str | None = None
    title: str | None = None
    chapters: int | None = None
    words: int | None = None  # of a chapter
    structure: str | None = None
    preset: str | None = None
    model: str | None = None


def set_down(folder: Path, wishes: Wishes, to_plan: bool = False) -> list[str]:
    """Start the story if there is none. Returns the settings that differ from those of one that was there.

    With `to_plan`, none is started unless there is a model to plan it.
    """
    if wishes.structure:
        structure_named(folder, wishes.structure)
    top = {
        "title": wishes.title,
        "language": wishes.language and language_code(wishes.language),
        "genre": wishes.genre,
        "tone": wishes.tone,
        "premise": wishes.idea,
        "preset": wishes.preset and preset_named(wishes.preset),
        "model": wishes.model and full_name(wishes.model),
    }
    book = {name: getattr(wishes, name) for name in ("manner", "chapters", "words", "structure")}
    top, book = _given(top), _given(book)
    try:
        wished = read_settings(_with("", top, book).encode())
    except BadInput as error:
        hint = ". It is the length of one chapter" if "`words`" in error.cause else ""
        raise BadInput(error.cause + hint) from None
    if is_new := not (folder / SETTINGS).exists():
        _require_clear_of_other_stories(folder)
        if to_plan:
            require_planning(Models(folder, wished))
        # The seed gives a title to a book that has none.
        start_story(folder, Settings().title)
    with sole_writer(folder):
        settings = load_settings(folder)
        top = {name: value for name, value in top.items() if value != getattr(settings, name)}
        book = {name: value for name, value in book.items() if value != getattr(settings.book, name)}
        if top or book:
            commit(folder, f"set {', '.join([*top, *book])}", {SETTINGS: _with(read_text(folder, SETTINGS), top, book)})
    return [] if is_new else [*top, *book]


def _require_clear_of_other_stories(folder: Path) -> None:
    """Its files would be taken for the other's scenes or facts, and that story would no longer load."""
    for part in (folder.resolve(), *folder.resolve().parents):
        if part.name in ("manuscript", "facts") and (part.parent / SETTINGS).is_file():
            raise BadInput(f"{part} belongs to the story in {part.parent}. Name that folder, or one outside it.")


def _given(values: dict[str, Any]) -> dict[str, Any]:
    tidy = {name: encodable(v).strip() if isinstance(v, str) else v for name, v in values.items()}
    return {name: value for name, value in tidy.items() if value not in (None, "")}


def _with(text: str, top: dict[str, Any], book: dict[str, Any]) -> str:
    # Added at the end, a key would fall into whichever commented table the author later brings to life.
    for name in sorted(top.keys() - tomlkit.parse(text).keys()):
        head, *tables = re.split(r"(?m)^(?=#? ?\[)", text, maxsplit=1)
        head, offered = re.subn(rf"(?m)^# {name} = .*$", f'{name} = ""', head, count=1)
        text = "".join([head if offered else f'{name} = ""\n{head}', *tables])
    document = tomlkit.parse(text)
    document.update(top)
    if book:
        document.setdefault("book", tomlkit.table()).update(book)
    return tomlkit.dumps(document)
