"""Earlier states of the story: naming one, comparing two, and what it takes to go back to one."""

import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from pydantic import BaseModel, ValidationError

from storygraph.engine.errors import BadInput
from storygraph.engine.plain_text import encodable
from storygraph.engine.record import journal
from storygraph.engine.record.changes import current_history, snapshot
from storygraph.engine.record.folder import digest, facts_file, free_name
from storygraph.engine.record.journal import Differences, Entry, State
from storygraph.engine.record.objects import stored
from storygraph.engine.saving import write_bytes
from storygraph.schema.fields import to_id

SAVED = "versions/saved"
MAX_LABEL = 200
# In characters, which take up to four bytes each of a file name's 255.
_NAME_LENGTH = 50


class Label(BaseModel, frozen=True, defer_build=True):
    label: str
    version: int
    state: str  # numbers start again if the journal is deleted, and the label must not pass to another version


@dataclass(frozen=True)
class Revision:
    """One file in two versions. None where it is not there."""

    file: str
    before: bytes | None
    after: bytes | None


def save(folder: Path, text: str) -> tuple[int, str]:
    """Name the story as it is now. Returns the version and the label's file. The caller is the `sole_writer`."""
    text = " ".join(encodable(text).split())
    if not to_id(text) or text.isdecimal() or len(text) > MAX_LABEL:
        raise BadInput(f"A label has up to {MAX_LABEL} characters, and is more than a number, such as “first draft”.")
    number = snapshot(folder)
    label = Label(label=text, version=number, state=journal.read_entry(folder, journal.entry_file(number)).state)
    for file, other in _labels(folder):
        if _key(other.label) == _key(text) and other.state == label.state:
            return other.version, file
        if _key(other.label) == _key(text):
            raise BadInput(f"“{other.label}” already names version {other.version}. Choose another, or delete {file}.")
    file = free_name(folder, f"{SAVED}/{to_id(text)[:_NAME_LENGTH].rstrip('-')}.json")
    write_bytes(folder / file, label.model_dump_json(indent=1).encode())
    return number, file


def _key(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label).casefold().split())


def _labels(folder: Path) -> Iterator[tuple[str, Label]]:
    for path in sorted((folder / SAVED).glob("[!.]*.json")):
        try:
            yield f"{SAVED}/{path.name}", Label.model_validate_json(path.read_bytes())
        except ValidationError:
            raise BadInput("this label is damaged. Delete it to go on without it", f"{SAVED}/{path.name}") from None


class History:
    """The journal and the files as of one moment. It needs no story that loads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.entries, self._files = current_history(folder)
        self._now = {file: digest(data) for file, data in self._files.items()}
        self._labels = list(_labels(folder))

    def labels_of(self, entry: Entry) -> list[str]:
        return [label.label for _, label in self._labels if (label.version, label.state) == (entry.number, entry.state)]

    def edits(self) -> Differences:
        """What the author has changed since the latest version."""
        return journal.differences(journal.replayed(self.entries), self._now) if self.entries else {}

    def find(self, typed: str) -> Entry:
        """A version by its number or its label."""
        typed, numbered = typed.strip(), {entry.number: entry for entry in self.entries}
        if typed.isdecimal() and len(typed) < 10 and int(typed) in numbered:
            return numbered[int(typed)]
        named = [pair for pair in self._labels if _key(pair[1].label) == _key(typed)]
        for file, label in named or [pair for pair in self._labels if pair[0] == f"{SAVED}/{typed}.json"]:
            if label.version not in numbered or numbered[label.version].state != label.state:
                lost = journal.entry_file(label.version)
                raise BadInput(f"the version that this names is gone. Bring {lost} back from git or a backup", file)
            return numbered[label.version]
        near = get_close_matches(typed, [label.label for _, label in self._labels], 1)
        hint = f"Did you mean “{near[0]}”?" if near else "`storygraph history` lists them."
        raise BadInput(f"There is no version '{typed}'. {hint}")

    def between(self, old: Entry | None, new: Entry | None, only: Collection[str] = ()) -> list[Revision]:
        """None stands for the files as they are now. `only` holds files, folders and scenes."""
        before, after = self._state(old), self._state(new)
        chosen = {file for typed in only for file in _files_meant(typed, {*before, *after})}
        return self.revisions(
            {file: pair for file, pair in journal.differences(before, after).items() if file in chosen or not only}
        )

    def revisions(self, files: Differences) -> list[Revision]:
        def content(file: str, name: str | None) -> bytes | None:
            if name and self._now.get(file) == name:
                return self._files[file]
            return stored(self._folder, name, file, "choose another version")

        return [Revision(file, content(file, old), content(file, new)) for file, (old, new) in files.items()]

    def _state(self, version: Entry | None) -> State:
        if version is None:
            return self._now
        earlier = [entry for entry in self.entries if entry.number <= version.number]
        state = journal.replayed(earlier)
        if journal.seal(state) != version.state:
            sound = {entry.number for entry in earlier if entry.kind != "damaged"}
            lost = next((number for number in range(version.number, 0, -1) if number not in sound), version.number)
            cause = f"this is missing or damaged, and version {version.number} is built on it"
            way_out = "Bring it back from git or a backup, or choose another version"
            raise BadInput(f"{cause}. {way_out}", journal.entry_file(lost))
        return state


def _files_meant(typed: str, files: set[str]) -> set[str]:
    """A scene is its prose, under whatever numbers, and its facts."""
    typed = unicodedata.normalize("NFC", typed.strip()).removeprefix("./").rstrip("/")
    if named := {file for file in files if file == typed or file.startswith(f"{typed}/")}:
        return named
    scenes: dict[str, tuple[str, str]] = {}
    for file in files:
        *numbers, scene = file.removeprefix("manuscript/")[: -len(".md")].split("-", 2)
        if file.startswith("manuscript/") and len(numbers) == 2:
            place = ".".join(number.lstrip("0") or "0" for number in numbers)
            scenes[file] = unicodedata.normalize("NFC", scene), place
    if not (ids := {scene for scene, place in scenes.values() if typed in (scene, place)}):
        raise BadInput(f"Neither version has a file or a scene '{typed}'.")
    return {file for file, (scene, _) in scenes.items() if scene in ids} | set(map(facts_file, ids))
