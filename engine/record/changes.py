"""Changes to the record: whole or not at all, and each can be taken back.

A change begins with a snapshot of what the author has edited since the last one. It stores every file's old and new
bytes, then writes `versions/pending.json`. From that moment it has happened: if the process dies while the files are
put in place, the next command finishes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from storygraph.engine.errors import BadInput, StorygraphError
from storygraph.engine.plain_text import encodable
from storygraph.engine.record import journal
from storygraph.engine.record.blending import blended
from storygraph.engine.record.folder import digest, free_name, read_files
from storygraph.engine.record.journal import Differences, Entry, Kind, State
from storygraph.engine.record.locks import held_still
from storygraph.engine.record.objects import keep, kept_names, read_whole, stored
from storygraph.engine.saving import flush_folders, write_all, write_bytes

_PENDING = "versions/pending.json"
_ASIDE = "versions/set-aside"


@dataclass(frozen=True)
class Undone:
    what: str
    files: tuple[str, ...]
    set_aside: dict[str, str]  # a file whose hand edit could not stay in it, and where that version is now
    blended: tuple[str, ...] = ()  # files whose hand edit stays in them


def current_files(folder: Path) -> dict[str, bytes]:
    """The record as of one moment, with any interrupted change finished first."""
    with held_still(folder):
        _finish(folder)
        return read_files(folder)


def current_history(folder: Path) -> tuple[list[Entry], dict[str, bytes]]:
    """The journal and the files that it tracks, as of one moment."""
    with held_still(folder):
        _finish(folder)
        return journal.entries(folder), journal.tracked_files(folder)


def changes_made(folder: Path) -> int:
    """The number of the latest version. It rises with every change and every undo."""
    return max(journal.numbers(folder), default=0)


def snapshot(folder: Path) -> int:
    """The number of the version that holds the files as they are now. The caller is the `sole_writer`."""
    with held_still(folder):
        _finish(folder)
        _snapshot(folder)
        return changes_made(folder)


def commit(folder: Path, what: str, files: Mapping[str, str | bytes | None]) -> None:
    """Give each file its text or bytes, or delete it for None. The caller is the `sole_writer`."""
    for file in files:
        if not journal.is_inside(file):
            raise BadInput("a story's file cannot have a colon or a backslash in its name, or begin with a dot", file)
    with held_still(folder):
        _finish(folder)
        wanted = {file: new.encode() if isinstance(new, str) else new for file, new in files.items()}
        if any(read_whole(folder, file) != data for file, data in wanted.items()):
            _make(folder, what, wanted)


def undo(folder: Path) -> Undone:
    """Take back the last change that still stands. The caller is the `sole_writer`."""
    return _turn_round(folder, "undo")


def redo(folder: Path) -> Undone:
    """Take back the last undo, unless another change has followed it. The caller is the `sole_writer`."""
    return _turn_round(folder, "redo")


def _turn_round(folder: Path, kind: Literal["undo", "redo"]) -> Undone:
    with held_still(folder):
        # One that was cut short is run again to finish it, not to go one step further.
        if (folder / _PENDING).exists() and (begun := journal.read_entry(folder, _PENDING)).kind == kind:
            return Undone(begun.what, tuple(begun.files), _finish(folder))
        _finish(folder)
        standing, undone = journal.stacks(journal.entries(folder))
        if kind == "undo" and not standing:
            raise StorygraphError(
                "There is nothing to undo: no change by storygraph stands. "
                "To take back edits of your own, see `storygraph history` and `storygraph restore`."
            )
        if kind == "redo" and not undone:
            raise StorygraphError("There is nothing to redo: the last change was not an undo.")
        last = (standing if kind == "undo" else undone)[-1]
        if last.kind == "damaged":
            raise BadInput(last.what, last.file)
        way_out = f"delete {last.file} to leave the files as they are"
        wanted = {file: stored(folder, before, file, way_out) for file, (before, _) in last.files.items()}
        clashing, mixed = {}, []
        for file, earlier in wanted.items():
            present, left = read_whole(folder, file), last.files[file][1]
            if present is None or present == earlier or digest(present) == left:
                continue
            common = None if earlier is None else stored(folder, left, file, way_out)
            both = None if common is None or earlier is None else blended(file, common, earlier, present)
            if both is not None:
                wanted[file] = both
                mixed.append(file)
            else:
                clashing[file] = present
        set_aside = {file: _set_aside(folder, file, data) for file, data in clashing.items()}
        set_aside |= _make(folder, last.what, wanted, kind, last.number)
        return Undone(last.what, tuple(wanted), set_aside, tuple(mixed))


def _snapshot(folder: Path) -> State:
    entries, files = journal.entries(folder), journal.tracked_files(folder)
    state = {file: digest(data) for file, data in files.items()}
    edits, kept = journal.differences(journal.replayed(entries), state), kept_names(folder)
    revised = {file for file, (before, after) in edits.items() if before and after}
    # Copies that were deleted are made again, so that this version is whole whatever became of the earlier ones.
    fresh = [data for file, data in files.items() if file not in revised and (file in edits or state[file] not in kept)]
    keep(folder, fresh, [files[file] for file in revised])
    if edits or (entries and entries[-1].state != journal.seal(state)):
        entry = _entry(folder, "edits by hand" if entries else "the story as first found", edits, state, "edits")
        write_bytes(folder / entry.file, entry.model_dump_json(exclude_defaults=True).encode())
    return state


def _entry(folder: Path, what: str, files: Differences, state: State, kind: Kind, reverts: int | None = None) -> Entry:
    return Entry(
        number=changes_made(folder) + 1,
        what=encodable(what),
        time=datetime.now(UTC).isoformat(timespec="seconds"),
        files=files,
        kind=kind,
        reverts=reverts,
        state=journal.seal(state),
    )


def _make(
    folder: Path, what: str, wanted: Mapping[str, bytes | None], kind: Kind = "change", reverts: int | None = None
) -> dict[str, str]:
    state = _snapshot(folder)
    pairs = {file: (old, new) for file, new in wanted.items() if (old := read_whole(folder, file)) != new}
    whole = [data for pair in pairs.values() if None in pair for data in pair if data is not None]
    keep(
        folder,
        whole,
        [data for old, new in pairs.values() if old is not None and new is not None for data in (old, new)],
    )
    files = {file: (_name(old), _name(new)) for file, (old, new) in pairs.items()}
    entry = _entry(folder, what, files, journal.advanced(state, files), kind, reverts)
    write_bytes(folder / _PENDING, entry.model_dump_json(exclude_defaults=True).encode())
    flush_folders([(folder / _PENDING).parent])
    return _finish(folder)


def _name(data: bytes | None) -> str | None:
    return None if data is None else digest(data)


def _set_aside(folder: Path, file: str, data: bytes) -> str:
    copy = free_name(folder, f"{_ASIDE}/{file}")
    write_bytes(folder / copy, data)
    return copy


def _finish(folder: Path) -> dict[str, str]:
    if not (folder / _PENDING).exists():
        return {}
    change = journal.read_entry(folder, _PENDING)
    try:
        return _put_in_place(folder, change)
    except OSError as error:
        raise StorygraphError(
            f"{error.filename or folder}: {error.strerror}. Nothing is lost: the change ({change.what}) is recorded, "
            "and the next command that can write there will finish it."
        ) from None


def _put_in_place(folder: Path, change: Entry) -> dict[str, str]:
    way_out = f"delete {_PENDING} to leave the files as they are"
    wanted = {file: stored(folder, after, file, way_out) for file, (_, after) in change.files.items()}
    set_aside, written = {}, {}
    for file, data in wanted.items():
        present = read_whole(folder, file)
        if present == data:
            continue
        if present is not None and digest(present) != change.files[file][0]:
            set_aside[file] = _set_aside(folder, file, present)
        if data is None:
            (folder / file).unlink()
        else:
            written[folder / file] = data
    write_all(written)
    flush_folders((folder / file).parent for file in wanted)
    (folder / journal.ENTRIES).mkdir(exist_ok=True)
    (folder / _PENDING).replace(folder / change.file)
    return set_aside
