"""Which prose a critique is of: a draft, an alternative, a scene of the manuscript, or any other file."""

import re
from dataclasses import dataclass
from pathlib import Path

from storygraph.engine.errors import BadInput
from storygraph.engine.lookup.naming import find_scene
from storygraph.engine.planning.next_scene import open_slot
from storygraph.engine.record.folder import read_text
from storygraph.engine.record.slots import Slot, next_planned
from storygraph.engine.record.story import Scene, Story
from storygraph.engine.revising.rewriting import slot_as_written
from storygraph.engine.writing.alternatives import load_fork, numbers_on_offer
from storygraph.engine.writing.drafts import REWRITE, UNPLANNED, Draft, load_run
from storygraph.schema.fields import to_id
from storygraph.schema.plan import PlannedScene

_NUMBERED = re.compile(r"(\d{1,5})-(\d{1,4})-(.+)")


@dataclass(frozen=True)
class Subject:
    name: str  # for the file of its critique
    file: str
    prose: str
    slot: Slot
    is_written: bool = False  # it is the manuscript's own prose
    draft: Draft | None = None


def find_subject(folder: Path, story: Story, named: str | None) -> Subject:
    subject = _named(folder, story, named) if named else _under_way(folder, story)
    if not any(map(str.isalnum, subject.prose)):
        raise BadInput("there is no prose here to critique", subject.file)
    return subject


def _under_way(folder: Path, story: Story) -> Subject:
    """The newest draft of a scene. Notes that the author keeps in drafts/ are not one."""
    for path in sorted(_drafts(folder), key=lambda path: (-path.stat().st_mtime_ns, path.name)):
        subject = _of_file(folder, story, path)
        # A leftover of a scene that has since been saved is not under way, but its rewrite is.
        rewrite = load_run(folder, REWRITE + subject.slot.scene.id)
        if subject.draft and subject.prose.strip() and (not subject.slot.written or (rewrite and not rewrite.saved)):
            return subject
    if not story.scenes:
        raise BadInput("There is no draft and no scene to critique yet. `storygraph write next` writes one.")
    return _of_scene(story, next(reversed(story.scenes.values())))


def _named(folder: Path, story: Story, named: str) -> Subject:
    fork, offered = load_fork(folder), numbers_on_offer(folder, story)
    paths = [path.resolve() for start in (Path(), folder, folder / "drafts") if (path := start / named).is_file()]
    for one in fork.alternatives if fork else ():
        draft = one.draft(folder)
        if one.number in offered and (named == str(one.number) or (folder / draft.file).resolve() in paths):
            return Subject(f"{one.slot.scene.id}-{one.number}", draft.file, draft.prose(), one.slot, draft=draft)
    if paths:
        return _of_file(folder, story, paths[0])
    if not any(named in (scene.id, scene.place) for scene in story.scenes.values()):
        for path in _drafts(folder):
            if (name := _NUMBERED.fullmatch(path.stem)) and named in (name[3], f"{int(name[1])}.{int(name[2])}"):
                return _of_file(folder, story, path)
    return _of_scene(story, story.scenes[find_scene(story, named)])


def _drafts(folder: Path) -> list[Path]:
    return [path for path in (folder / "drafts").glob("*.md") if _NUMBERED.fullmatch(path.stem) and path.is_file()]


def _of_scene(story: Story, scene: Scene) -> Subject:
    return Subject(scene.id, scene.file, scene.prose, slot_as_written(story, scene), is_written=True)


def _of_file(folder: Path, story: Story, path: Path) -> Subject:
    file = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path)
    if path.suffix.lower() not in ("", ".md", ".markdown", ".txt"):
        raise BadInput("a draft is a .md or a .txt file", file)
    if scene := next((scene for scene in story.scenes.values() if scene.file == file), None):
        return _of_scene(story, scene)
    name = _NUMBERED.fullmatch(path.stem)
    key = to_id(name[3] if name else path.stem) or "draft"
    slot = _slot_of(folder, story, key, name)
    draft = Draft(folder, slot)
    return Subject(key, file, read_text(folder, file), slot, draft=draft if draft.file == file else None)


def _slot_of(folder: Path, story: Story, key: str, name: re.Match[str] | None) -> Slot:
    """Prose that is not named like a scene is taken for the next one."""
    if key in story.scenes:
        return slot_as_written(story, story.scenes[key])
    upcoming, unplanned = next_planned(story), load_run(folder, UNPLANNED)
    for slot in (upcoming, unplanned.slot if unplanned else None):
        if slot and slot.scene.id == key:
            return slot
    if not name or any(scene.place == f"{int(name[1])}.{int(name[2])}" for scene in story.scenes.values()):
        return upcoming or open_slot(story)
    planned = (scene for scene in story.plan.scenes if scene.id == key)
    return Slot(chapter=int(name[1]), number=int(name[2]), scene=next(planned, PlannedScene(id=key)))
