"""Changes to the record: whole or not at all, and each can be taken back.

A change first stores every file's old and new bytes under `versions/objects/`, then writes `versions/pending.json`.
From that moment it has happened: if the process dies while the files are put in place, the next command finishes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from pydantic import BaseModel, ValidationError, field_validator

from storygraph.engine.errors import BadInput, StorygraphError
from storygraph.engine.record.folder import digest, free_name, read_bytes, read_files
from storygraph.engine.record.locks import held_still
from storygraph.engine.saving import flush_folders, write_all, write_bytes

_PENDING = "versions/pending.json"
_DONE = "versions/changes"
_UNDONE = "versions/undone"
_OBJECTS = "versions/objects"
_ASIDE = "versions/set-aside"


class _Change(BaseModel, defer_build=True):
    number: int
    what: str
    time: str
    files: dict[str, tuple[str | None, str | None]]  # digests before and after; None for no file
    undoes: int | None = None

    @field_validator("files")
    @classmethod
    def _within_story(cls, files: dict[str, tuple[str | None, str | None]]) -> dict[str, tuple[str | None, str | None]]:
        # History travels with a story in git, so it is input like any other file.
        for file, digests in files.items():
            parts = PurePosixPath(file).parts
            if not parts or any(part[0] in "./" or "\\" in part or ":" in part for part in parts):
                raise ValueError(f"{file} is not a file of the story")
            if not all(name.isalnum() for name in digests if name):
                raise ValueError(f"{file} has a damaged digest")
        return files


@dataclass(frozen=True)
class Undone:
    what: str
    files: tuple[str, ...]
    set_aside: dict[str, str]  # a file whose words would have been lost, and where they are now


def current_files(folder: Path) -> dict[str, bytes]:
    """The record as of one moment, with any interrupted change finished first."""
    with held_still(folder):
        _finish(folder)
        return read_files(folder)


def changes_made(folder: Path) -> int:
    """Rises with every change and every undo."""
    return max(_numbers(folder, _DONE) + _numbers(folder, _UNDONE), default=0)


def commit(folder: Path, what: str, files: Mapping[str, str | bytes | None]) -> None:
    """Give each file its text or bytes, or delete it for None. The caller is the `sole_writer`."""
    with held_still(folder):
        _finish(folder)
        pairs = {
            file: (read_bytes(folder, file), new.encode() if isinstance(new, str) else new)
            for file, new in files.items()
        }
        if changed := {file: pair for file, pair in pairs.items() if pair[0] != pair[1]}:
            _keep(folder, [data for pair in changed.values() for data in pair if data is not None])
            _make(folder, what, {file: (_name(old), _name(new)) for file, (old, new) in changed.items()})


def undo(folder: Path) -> Undone:
    """Take back the last change that still stands. The caller is the `sole_writer`."""
    with held_still(folder):
        # An undo that was cut short is run again to finish it, not to take back one change more.
        if (folder / _PENDING).exists() and (begun := _read(folder, _PENDING)).undoes is not None:
            return Undone(begun.what.removeprefix("undo: "), tuple(begun.files), _finish(folder))
        _finish(folder)
        if not (numbers := _numbers(folder, _DONE)):
            raise StorygraphError(f"There is nothing to undo: {_DONE}/ records no change.")
        entry = _entry(_DONE, max(numbers))
        last = _read(folder, entry)
        for file, (before, _) in last.files.items():
            _stored(folder, before, file, entry)
        backward = {file: (after, before) for file, (before, after) in last.files.items()}
        return Undone(last.what, tuple(backward), _make(folder, f"undo: {last.what}", backward, max(numbers)))


def _numbers(folder: Path, part: str) -> list[int]:
    return [int(path.stem) for path in (folder / part).glob("*.json") if path.stem.isdecimal()]


def _entry(part: str, number: int) -> str:
    return f"{part}/{number:06}.json"


def _read(folder: Path, entry: str) -> _Change:
    try:
        return _Change.model_validate_json(read_bytes(folder, entry) or b"")
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise BadInput(f"this record of a change is damaged ({cause}). Delete it to go on without it", entry) from None


def _name(data: bytes | None) -> str | None:
    return None if data is None else digest(data)


def _keep(folder: Path, contents: list[bytes]) -> None:
    files = {f"{_OBJECTS}/{digest(data)}": data for data in contents}
    write_all({folder / file: data for file, data in files.items() if read_bytes(folder, file) != data})
    flush_folders([folder / _OBJECTS])


def _stored(folder: Path, name: str | None, file: str, entry: str) -> bytes | None:
    if name is None:
        return None
    data = read_bytes(folder, f"{_OBJECTS}/{name}")
    if data is None or digest(data) != name:
        raise BadInput(
            f"this saved copy of {file} is missing or damaged. "
            f"Bring it back from git or a backup, or delete {entry} to leave the files as they are",
            f"{_OBJECTS}/{name}",
        )
    return data


def _make(
    folder: Path, what: str, files: dict[str, tuple[str | None, str | None]], undoes: int | None = None
) -> dict[str, str]:
    time = datetime.now(UTC).isoformat(timespec="seconds")
    change = _Change(number=changes_made(folder) + 1, what=what, time=time, files=files, undoes=undoes)
    write_bytes(folder / _PENDING, change.model_dump_json(indent=1).encode())
    return _finish(folder)


def _finish(folder: Path) -> dict[str, str]:
    if not (folder / _PENDING).exists():
        return {}
    change = _read(folder, _PENDING)
    wanted = {file: _stored(folder, after, file, _PENDING) for file, (_, after) in change.files.items()}
    set_aside, written = {}, {}
    for file, data in wanted.items():
        present = read_bytes(folder, file)
        if present == data:
            continue
        taken_back = change.undoes is not None and file.startswith("manuscript/")
        if present is not None and (taken_back or digest(present) != change.files[file][0]):
            set_aside[file] = free_name(folder, f"{_ASIDE}/{file}")
            write_bytes(folder / set_aside[file], present)
        if data is None:
            (folder / file).unlink()
        else:
            written[folder / file] = data
    write_all(written)
    flush_folders((folder / file).parent for file in wanted)
    if change.undoes is not None:
        (folder / _entry(_DONE, change.undoes)).unlink(missing_ok=True)
    filed = folder / _entry(_DONE if change.undoes is None else _UNDONE, change.number)
    filed.parent.mkdir(exist_ok=True)
    (folder / _PENDING).replace(filed)
    return set_aside
