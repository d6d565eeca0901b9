"""A scene on its way into the manuscript: its prose and its facts under `drafts/`, and how far it has come.

Both files are the author's to edit. They are read afresh each time, and what the author put there is never lost.
"""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from storygraph.engine.craft.edits import save_draft
from storygraph.engine.events import Notice, Work
from storygraph.engine.record.documents import read_yaml
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import free_name, read_bytes, read_text
from storygraph.engine.record.slots import Slot
from storygraph.engine.record.story import Scene, prose_digest
from storygraph.engine.saving import write_bytes
from storygraph.schema.critic import Critique
from storygraph.schema.facts import SceneFacts
from storygraph.schema.replies import Reading

RUNS = "versions/runs"
# No id has an underscore.
UNPLANNED = "_unplanned"
REWRITE = "_rewrite-"  # before the scene's id
AGENT = "agent:"  # before the name of a writer that hands in its own drafts, and cannot be called


class EarlyReading(BaseModel, defer_build=True):
    """A reading made while the chapter's earlier scenes were still drafts."""

    prose: str  # digest of what was read
    unrecorded: dict[str, str]  # those scenes, each with the digest of its draft
    reading: Reading


class Run(BaseModel, defer_build=True):
    """What a later command needs in order to go on from here."""

    name: str  # the planned scene's id, UNPLANNED, or a REWRITE
    changes: int  # made to the record when this run began, so that a scene written again is a new question
    instruction: str = ""
    slot: Slot | None = None
    attempt: int = 1
    writer: str | None = None
    prose: str | None = None  # digest of the draft as a model last left it
    replaces: str | None = None  # digest of the prose that a rewrite began from
    edited: bool = False
    rounds: int = 0
    calls: int = 0  # made by the earlier commands that stopped for a `manual` answer
    blocked: bool = False
    saved: bool = False  # it is kept even so, since `undo` may bring the draft back
    sound: tuple[str, SceneFacts] | None = None  # the last version with no error, while its warnings are repaired
    coming: tuple[str, SceneFacts | None, SceneFacts] | None = None  # new prose, old and new facts, until written
    approach: str | None = None  # from a brainstorm
    blind: bool = False  # drafted before the scene ahead of it had any prose
    bridge: str | None = None  # what was put in front of a blind draft
    early: EarlyReading | None = None
    critique: Critique | None = None
    patched: tuple[str, ...] = ()  # digests of the saved scene after a review's or a polisher's patches

    @property
    def take(self) -> str:
        return f"{self.changes}.{self.attempt}"

    def save(self, folder: Path) -> None:
        write_bytes(folder / RUNS / f"{self.name}.json", self.model_dump_json(exclude_defaults=True, indent=1).encode())


def load_run(folder: Path, name: str) -> Run | None:
    try:
        return Run.model_validate_json(read_bytes(folder, f"{RUNS}/{name}.json") or b"")
    except ValidationError:
        return None


def is_a_models(folder: Path, scene: Scene) -> bool:
    """Whether a model that can be called drafted it, and no word of it is the author's."""
    if not (run := load_run(folder, scene.id)) or not run.writer or run.writer.startswith(AGENT):
        return False
    return not run.edited and prose_digest(scene.prose) in (run.prose, *run.patched)


def note_patch(folder: Path, scene: Scene, prose: str) -> None:
    """Before a model's patch of `scene` is saved, so that `prose` does not pass for the author's edit."""
    if is_a_models(folder, scene) and (run := load_run(folder, scene.id)):
        run.patched = (*run.patched, prose_digest(prose))
        run.save(folder)


@dataclass(frozen=True)
class Draft:
    folder: Path
    slot: Slot

    @property
    def file(self) -> str:
        return self.slot.file.replace("manuscript/", "drafts/", 1)

    @property
    def facts_file(self) -> str:
        return self.file.removesuffix(".md") + ".yaml"

    def prose(self) -> str:
        return read_text(self.folder, self.file)

    def sheet(self) -> SceneFacts | None:
        data = read_bytes(self.folder, self.facts_file)
        return None if data is None else read_yaml(SceneFacts, self.facts_file, data).content

    def is_read(self) -> bool:
        sheet = self.sheet()
        return bool(sheet and sheet.read and sheet.read.prose == prose_digest(self.prose()))

    def save_prose(self, prose: str, keep_earlier: bool = True, by_author: bool = False) -> None:
        """Only what is `by_author` is compared with the model's draft, and learnt from."""
        if keep_earlier:
            self._keep(self.file)
        if by_author:
            write_bytes(self.folder / self.file, prose.encode())
        else:
            save_draft(self.folder, self.file, prose.encode())

    def save_sheet(self, sheet: SceneFacts, first_text: str = "") -> None:
        text = rewritten(sheet, self.facts_file, read_text(self.folder, self.facts_file) or first_text)
        write_bytes(self.folder / self.facts_file, text.encode())

    def revise(self, run: Run, prose: str, sheet: SceneFacts) -> None:
        """A model's patch. The run has it first, so that after a crash it is not taken for the author's edit."""
        run.prose, run.coming = prose_digest(self.prose()), (prose, self.sheet(), sheet)
        run.save(self.folder)
        self.finish_revising(run)

    def finish_revising(self, run: Run) -> None:
        if not run.coming:
            return
        (prose, old, new), present = run.coming, self.prose()
        if self.sheet() == old != new:
            self.save_sheet(new)
        if present != prose and prose_digest(present) == run.prose:
            self.save_prose(prose)
        run.prose, run.coming = prose_digest(prose), None
        run.save(self.folder)

    def save_unfinished(self, prose: str) -> str:
        file = free_name(self.folder, self.file.replace("drafts/", "drafts/unfinished/", 1))
        write_bytes(self.folder / file, prose.encode(errors="replace"))
        return file

    def put_away(self) -> str | None:
        """Make room for a new draft. Returns where the prose went, if there was any."""
        kept = [self._keep(file) for file in (self.file, self.facts_file)]
        for file in (self.facts_file, self.file):
            (self.folder / file).unlink(missing_ok=True)
        return kept[0]

    def make_room(self) -> Work[None]:
        """`put_away`, and tell the author where."""
        if kept := self.put_away():
            yield Notice(f"The earlier draft is now {kept}.")

    def _keep(self, file: str) -> str | None:
        if not (data := read_bytes(self.folder, file)):
            return None
        copy = free_name(self.folder, file.replace("drafts/", "drafts/earlier/", 1))
        write_bytes(self.folder / copy, data)
        return copy
