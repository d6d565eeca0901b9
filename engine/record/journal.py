"""The numbered entries under `versions/changes/`. Each lists only the files that differ from the version before it."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import BaseModel, ValidationError, field_validator

from storygraph.engine.errors import BadInput
from storygraph.engine.record.folder import ATTRIBUTION, BIBLE, PLAN, PLOTS, POETICS, SEED, SETTINGS, WAIVERS, digest
from storygraph.engine.record.objects import read_whole

ENTRIES = "versions/changes"
# A story's files by name, each with its digest.
State: TypeAlias = dict[str, str]
# For each file, its digests before and after; None for no file.
Differences: TypeAlias = dict[str, tuple[str | None, str | None]]
Kind: TypeAlias = Literal["change", "edits", "undo", "redo", "damaged"]

_FILES = (SETTINGS, BIBLE, PLAN, WAIVERS, POETICS, PLOTS, SEED, ATTRIBUTION)
_FOLDERS = {"manuscript": ".md", "facts": ".yaml", "rules": ".cypher"}
_OUTSIDE = re.compile(r"(?:^|/)(?:[./]|$)|[\\:\0\ud800-\udfff]")


class Entry(BaseModel, frozen=True, defer_build=True):
    number: int
    what: str
    time: str
    files: Differences
    kind: Kind = "change"
    reverts: int | None = None  # the entry that an undo or a redo turns round
    state: str = ""  # the `seal` of the whole story after it, which shows when an earlier entry is lost

    @field_validator("files")
    @classmethod
    def _within_story(cls, files: Differences) -> Differences:
        # History travels with a story in git, so it is input like any other file.
        for file, digests in files.items():
            if not is_inside(file):
                raise ValueError(f"{file} is not a file of the story")
            if not all(name.isalnum() for name in digests if name):
                raise ValueError(f"{file} has a damaged digest")
        return files

    @property
    def file(self) -> str:
        return entry_file(self.number)


def entry_file(number: int) -> str:
    return f"{ENTRIES}/{number:06}.json"


def is_inside(file: str) -> bool:
    return not _OUTSIDE.search(file)


def is_tracked(file: str) -> bool:
    """Whether snapshots hold it. A change may also touch other files, such as drafts."""
    part, _, name = file.partition("/")
    if part not in _FOLDERS:
        return file in _FILES
    return name.lower().endswith(_FOLDERS[part]) and name[0] not in "~#" and is_inside(file)


def tracked_files(folder: Path) -> dict[str, bytes]:
    """Whatever is there, even if the story would not load."""
    names = [*_FILES, *(file for part in _FOLDERS for file in _under(folder, part) if is_tracked(file))]
    return {name: data for name in names if (data := read_whole(folder, name)) is not None}


def _under(folder: Path, part: str) -> Iterator[str]:
    for inner, _, names in os.walk(folder / part):
        prefix = Path(inner).relative_to(folder).as_posix()
        yield from (f"{prefix}/{name}" for name in sorted(names))


def numbers(folder: Path) -> list[int]:
    return sorted(int(path.stem) for path in (folder / ENTRIES).glob("*.json") if path.stem.isdecimal())


def read_entry(folder: Path, file: str) -> Entry:
    try:
        return _parsed(read_whole(folder, file) or b"")
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise BadInput(f"this record of a change is damaged ({cause}). Delete it to go on without it", file) from None


# A command that makes many changes reads the journal for each.
@lru_cache(maxsize=65_536)
def _parsed(data: bytes) -> Entry:
    return Entry.model_validate_json(data)


def entries(folder: Path) -> list[Entry]:
    """Oldest first. A damaged one stops only what needs it."""
    found = []
    for number in numbers(folder):
        try:
            entry = read_entry(folder, entry_file(number))
            found.append(entry if entry.number == number else entry.model_copy(update={"number": number}))
        except BadInput as error:
            found.append(Entry(number=number, what=error.cause, time="", files={}, kind="damaged"))
    return found


def replayed(journal: Iterable[Entry]) -> State:
    state: State = {}
    for entry in journal:
        state = advanced(state, entry.files)
    return state


def advanced(state: State, files: Differences) -> State:
    """Changes `state` in place."""
    for file, (_, after) in files.items():
        if after is None:
            state.pop(file, None)
        elif file in state or is_tracked(file):
            state[file] = after
    return state


def differences(old: Mapping[str, str], new: Mapping[str, str]) -> Differences:
    return {file: (old.get(file), new.get(file)) for file in sorted({*old, *new}) if old.get(file) != new.get(file)}


def seal(state: State) -> str:
    return digest(json.dumps(state, sort_keys=True).encode())


def stacks(journal: Iterable[Entry]) -> tuple[list[Entry], list[Entry]]:
    """What `undo` would turn round and what `redo` would, the next of each last. Hand edits are in neither."""
    standing: dict[int | None, Entry] = {}
    undone: dict[int | None, Entry] = {}
    for entry in journal:
        if entry.kind == "undo":
            standing.pop(entry.reverts, None)
            undone[entry.number] = entry
        elif entry.kind == "redo":
            undone.pop(entry.reverts, None)
            standing[entry.number] = entry
        elif entry.kind != "edits":
            undone.clear()
            standing[entry.number] = entry
    return list(standing.values()), list(undone.values())
