"""A file of the story, opened for editing and saved only over the version that was opened."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from storygraph.engine.errors import BadInput, StorygraphError
from storygraph.engine.record.blending import blended
from storygraph.engine.record.changes import commit, current_files
from storygraph.engine.record.folder import (
    BIBLE,
    PLAN,
    PLOTS,
    POETICS,
    SEED,
    WAIVERS,
    digest,
    free_name,
    read_bytes,
    text_of,
)
from storygraph.engine.record.journal import is_inside
from storygraph.engine.record.loading import load_story
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.revising.correcting import as_saved
from storygraph.engine.saving import write_bytes
from storygraph.engine.views.desk import require_within

# Not story.toml, where an author may have put a key by mistake.
_PAPERS = (POETICS, PLOTS, SEED, BIBLE, PLAN, WAIVERS)
_IN_A_FOLDER = re.compile(r"(?:manuscript|drafts)/[^/]+\.(?i:md)|(?:facts|drafts)/[^/]+\.(?i:yaml)")
_AROUND = 2
_LONGEST_LINE = 300


class ChangedElsewhere(StorygraphError):
    """The file is no longer the version that was opened."""


@dataclass(frozen=True)
class Opened:
    file: str
    text: str
    version: str | None  # None if there is no such file


def open_page(folder: Path, file: str) -> Opened:
    data = _read(folder, file)
    return Opened(file, text_of(data or b"", file), _version(data))


def save_page(folder: Path, file: str, text: str, version: str | None) -> Opened:
    """One change that `undo` takes back. The file keeps its line ends."""
    with sole_writer(folder):
        _require_page(folder, file)
        if file.lower().endswith(".yaml") and not file.startswith("drafts/"):
            _require_sound(folder, file, text)
        old = read_bytes(folder, file)
        if _version(old) != version:
            raise ChangedElsewhere(f"{file} was changed in another editor, so it is left as it is.")
        new = as_saved(text, old)
        commit(folder, f"edit {file}", {file: new})
    return Opened(file, text, _version(new))


def blend_page(folder: Path, file: str, opened: str, typed: str) -> tuple[Opened, str | None]:
    """The file as it is now, and a text with both its changes and the typed ones, unless they clash."""
    now = open_page(folder, file)
    both = blended(file, opened.encode(), typed.encode(), now.text.encode()) if now.version else None
    return now, None if both is None else both.decode()


def set_aside(folder: Path, file: str, text: str) -> str:
    """Keep typing that has no place in its file. Returns where."""
    _require_page(folder, file)
    copy = free_name(folder, f"versions/set-aside/{file}")
    require_within(folder, copy)
    write_bytes(folder / copy, text.encode())
    return copy


def excerpt(folder: Path, error: BadInput) -> list[tuple[int, str]]:
    """The numbered lines around an error, if it is in a file that may be shown."""
    if error.file and error.line:
        with suppress(BadInput):
            lines = (_read(folder, error.file) or b"").splitlines()
            numbers = range(max(error.line - _AROUND, 1), min(error.line + _AROUND, len(lines)) + 1)
            return [(number, lines[number - 1].decode(errors="replace")[:_LONGEST_LINE]) for number in numbers]
    return []


def _require_page(folder: Path, file: str) -> None:
    if file not in _PAPERS and not (_IN_A_FOLDER.fullmatch(file) and is_inside(file)):
        raise BadInput("The studio opens scenes, drafts, their facts and the groundwork, and no other file.")
    require_within(folder, file)


def _read(folder: Path, file: str) -> bytes | None:
    _require_page(folder, file)
    return read_bytes(folder, file)


def _version(data: bytes | None) -> str | None:
    return None if data is None else digest(data)


def _require_sound(folder: Path, file: str, text: str) -> None:
    files = current_files(folder)
    try:
        load_story({**files, file: text.encode()})
    except BadInput as error:
        try:
            load_story(files)
        except BadInput:
            # A story that is broken already may take several saves to mend.
            return
        raise BadInput(f"Nothing was saved, since this would break the story. {error}") from None
