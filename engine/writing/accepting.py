"""Taking in a draft that the author has mended, or written."""

import re
from pathlib import Path

from storygraph.engine.errors import BadInput
from storygraph.engine.events import Work
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.models.calls import Models
from storygraph.engine.reading.readers import choose_reader
from storygraph.engine.record.changes import changes_made
from storygraph.engine.record.folder import read_text
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.slots import Slot, next_planned
from storygraph.engine.record.story import Story, prose_digest
from storygraph.engine.writing.admitting import Outcome, admit, try_draft, turn_away
from storygraph.engine.writing.alternatives import take_up
from storygraph.engine.writing.drafts import AGENT, REWRITE, UNPLANNED, Draft, Run, load_run
from storygraph.engine.writing.syncing import catch_up
from storygraph.schema.fields import to_id
from storygraph.schema.plan import PlannedScene
from storygraph.schema.settings import Reader

# A name that begins with a date is not a scene's.
_DRAFT_NAME = re.compile(r"(?!\d{4}-\d\d-\d\d\b)(\d{1,5})-(\d{1,4})-(.+)")


def accept(
    folder: Path, named: str | None = None, model: str | None = None, reader: Reader | None = None, anyway: bool = False
) -> Work[Outcome]:
    """`named` is a file, a draft's scene id or an alternative's number. No model changes a word of it.

    `anyway` saves it despite an error.
    """
    with sole_writer(folder):
        graph = open_graph(folder)
        path = _find(folder, (yield from take_up(folder, graph.story, named)))
        slot = _slot_of(path, graph.story, load_run(folder, UNPLANNED))
        is_draft = path.is_relative_to(folder / "drafts")
        rewriting = (
            load_run(folder, REWRITE + slot.scene.id) if is_draft and slot.scene.id in graph.story.scenes else None
        )
        slot = rewriting.slot if rewriting and rewriting.slot else slot
        draft = Draft(folder, slot)
        runs = (rewriting, *(load_run(folder, name) for name in (slot.scene.id, UNPLANNED) if is_draft))
        fresh = Run(name=slot.scene.id, changes=changes_made(folder), slot=slot)
        run = next((run for run in runs if run and run.slot and run.slot.file == slot.file), fresh)
        if path != (folder / draft.file).resolve() and (prose := read_text(folder, str(path))) != draft.prose():
            yield from draft.make_room()
            draft.save_prose(prose, by_author=not is_draft)
            run.prose = run.prose or prose_digest(prose)
        run.save(folder)
        models = Models(folder, graph.story.settings, model or _model_of(run, graph.story))
        reader = choose_reader(models, reader)
        yield from catch_up(graph, models, reader)
        tried = yield from try_draft(draft, run, reader, models)
        if tried.errors and not anyway:
            return turn_away(draft, run, tried, models)
        return (yield from admit(draft, run, tried, models))


def _model_of(run: Run, story: Story) -> str | None:
    """A story that names no reader goes on with the model that drafted the scene."""
    is_named = story.settings.model or "reader" in story.settings.models
    return None if is_named or (run.writer or "").startswith(AGENT) else run.writer


def _find(folder: Path, named: str | None) -> Path:
    drafts = sorted(path for path in (folder / "drafts").glob("*.md") if not path.name.startswith("."))
    if named:
        by_id = [path for path in drafts if (name := _DRAFT_NAME.fullmatch(path.stem)) and name[3] == named]
        for path in (Path(named), folder / named, folder / "drafts" / named, *by_id):
            if path.is_file():
                return _prose_beside(path.resolve())
        raise BadInput(f"There is no file or draft named '{named}'.")
    if len(drafts) != 1:
        several = f"drafts/ holds {', '.join(path.name for path in drafts)}. Name the one to accept."
        raise BadInput(several if drafts else "There is no draft in drafts/. Name a file to accept it.")
    return drafts[0].resolve()


def _prose_beside(path: Path) -> Path:
    """A draft's facts file is one slip of tab completion away from its prose."""
    if path.suffix.lower() in ("", ".md", ".markdown", ".txt"):
        return path
    if path.suffix == ".yaml" and path.with_suffix(".md").is_file():
        return path.with_suffix(".md")
    raise BadInput("a draft is a .md or a .txt file", str(path))


def _slot_of(path: Path, story: Story, last: Run | None) -> Slot:
    """From the file's name, if that is a scene's; or else the next planned scene."""
    if not (name := _DRAFT_NAME.fullmatch(path.stem)) or not to_id(name[3]):
        if slot := next_planned(story):
            return slot
        raise BadInput("no scene is planned, so name this file like a scene, as in 03-02-lamp-room.md", str(path))
    chapter, number, key = int(name[1]), int(name[2]), to_id(name[3])
    planned = {scene.id: scene for scene in story.plan.scenes}
    under_way = last.slot if last else None
    known = planned | ({under_way.scene.id: planned.get(under_way.scene.id, under_way.scene)} if under_way else {})
    # A copy under drafts/earlier/ or drafts/unfinished/ may have a count after its id.
    scene = known.get(key) or known.get(re.sub(r"-\d+$", "", key) if path.parent.name != "drafts" else key)
    title = under_way.title if under_way and under_way.chapter == chapter else None
    return Slot(chapter=chapter, number=number, scene=scene or PlannedScene(id=key), title=title)
