"""Telling the author's edits of a model's prose from every other change to it.

In the manuscript, the history already parts hand edits from storygraph's own changes. Drafts are outside the history,
so a copy is kept of each as storygraph left it.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from storygraph.engine.record import journal
from storygraph.engine.record.folder import ATTRIBUTION, digest, read_bytes
from storygraph.engine.record.journal import Differences, Entry
from storygraph.engine.record.objects import fetch
from storygraph.engine.saving import write_bytes

FOLDER = "versions/edits"
_AS_LEFT = f"{FOLDER}/drafted"
# `undo` may bring back the draft of a scene that was saved.
_SPARE_COPIES = 10
_SCENE_FILE = re.compile(r"(?:manuscript|drafts)/\d+-\d+-(.+)\.md", re.IGNORECASE)
_CREDIT = re.compile(r"(?m)^[-*] \S+ `([^`]+)`: (drafted by|rewritten by|handed in by the author)")
# What a front end calls the change in which it saves the author's own typing.
_TYPED = "edit "


@dataclass(frozen=True)
class Edit:
    scene: str
    file: str
    version: int  # the one that holds it, or for a draft the latest
    before: bytes
    after: bytes


def save_draft(folder: Path, file: str, prose: bytes) -> None:
    """Write a draft that is not the author's work. A crash leaves no copy rather than a wrong one."""
    if not scene_of(file):
        write_bytes(folder / file, prose)
        return
    copy = folder / _copy_of(file)
    copy.unlink(missing_ok=True)
    write_bytes(folder / file, prose)
    write_bytes(copy, prose)


def in_drafts(folder: Path, version: int) -> Iterator[Edit]:
    for path in sorted((folder / "drafts").glob("*.md")):
        file = f"drafts/{path.name}"
        scene, left = scene_of(file), read_bytes(folder, _copy_of(file))
        if scene and left and (now := read_bytes(folder, file)) and now != left:
            yield Edit(scene, file, version, left, now)


def settle_drafts(folder: Path, edits: list[Edit]) -> None:
    """The next edit of each is measured from this one."""
    for edit in edits:
        if edit.file.startswith("drafts/"):
            write_bytes(folder / _copy_of(edit.file), edit.after)
    copies = sorted((folder / _AS_LEFT).glob("*.txt"), key=lambda path: path.stat().st_mtime)
    for copy in copies[:-_SPARE_COPIES]:
        if not (folder / "drafts" / f"{copy.stem}.md").exists():
            copy.unlink()


def in_manuscript(folder: Path, entries: list[Entry], files: dict[str, bytes], seen: int) -> Iterator[Edit]:
    """Those in the versions after `seen`, and those made since the latest, which will be the next."""
    if not entries:
        return
    now = {file: digest(data) for file, data in files.items()}
    unsaved = {now[file]: data for file, data in files.items()}
    steps = [
        (e.number, e.kind == "edits" or (e.kind == "change" and e.what.startswith(_TYPED)), e.files) for e in entries
    ]
    steps.append((entries[-1].number + 1, True, journal.differences(journal.replayed(entries), now)))
    credits, known = None, set()
    for number, is_by_hand, changed in steps:
        for scene, file, old, new in _revised(changed) if is_by_hand and number > seen else ():
            # Putting back an earlier text, as git does, would show a model's patch the wrong way round.
            if (scene, new) not in known and credits and scene in _by_models(fetch(folder, credits) or b""):
                before, after = fetch(folder, old), unsaved.get(new) or fetch(folder, new)
                if before and after:
                    yield Edit(scene, file, number, before, after)
        known |= {(scene_of(file), after) for file, (_, after) in changed.items()}
        credits = changed.get(ATTRIBUTION, (None, credits))[1]


def scene_of(file: str) -> str | None:
    name = _SCENE_FILE.fullmatch(file)
    return unicodedata.normalize("NFC", name[1]) if name else None


def _copy_of(file: str) -> str:
    return f"{_AS_LEFT}/{Path(file).stem}.txt"


def _revised(changed: Differences) -> Iterator[tuple[str, str, str, str]]:
    """By scene, since one may be moved and edited at once."""
    prose = [(scene, file, *pair) for file, pair in changed.items() if (scene := scene_of(file))]
    earlier = {scene: old for scene, file, old, _ in prose if old and file.startswith("manuscript/")}
    for scene, file, _, new in prose:
        if new and earlier.get(scene, new) != new:
            yield scene, file, earlier[scene], new


@lru_cache(maxsize=2)
def _by_models(attribution: bytes) -> set[str]:
    latest = dict(_CREDIT.findall(attribution.decode(errors="replace")))
    return {scene for scene, work in latest.items() if not work.endswith("author")}
