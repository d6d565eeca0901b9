"""What a rewritten scene keeps of the one that it replaces."""

from storygraph.engine.events import Notice, Work
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.reading.literary import surviving
from storygraph.engine.reading.merging import amended, authors_part, marks_of, stamped, with_marks
from storygraph.engine.record.folder import free_name
from storygraph.engine.record.links import ids_in
from storygraph.engine.record.marks import mark
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.slots import Slot
from storygraph.engine.record.story import Story, prose_digest
from storygraph.engine.writing.drafts import Run
from storygraph.schema.entities import Declaration
from storygraph.schema.facts import Bible, SceneFacts


def carried_over(slot: Slot, story: Story, prose: str) -> SceneFacts:
    """The old facts file, less whatever rested on words that are gone, for the reader to start from."""
    old, page = story.scenes[slot.scene.id].facts, Page(prose)
    others = (scene.facts for scene in story.scenes.values() if scene.id != slot.scene.id)
    elsewhere: tuple[Bible | SceneFacts, ...] = (
        story.bible.content,
        *others,
        *(cut.content for cut in story.cut.values()),
    )
    kept = old.model_copy(
        update={
            "summary": None,
            "literary": surviving(old.literary, page),
            **{
                key: tuple(entry for entry in getattr(old, key) if not entry.quote or page.find(entry.quote))
                for key in ("facts", "doubts", "held", "dropped")
            },
        }
    )
    needed = {key for part in (*elsewhere, kept, story.plan) for key in ids_in(part)}
    needed |= {entry.id for sheet in elsewhere for entry in sheet.entities}

    def stays(entry: Declaration) -> bool:
        named = any(page.find(name or "") for name in (entry.name, *entry.aliases))
        return named or entry.id in needed or mark(entry) not in stamped(old)

    kept = kept.model_copy(update={"entities": tuple(filter(stays, old.entities))})
    # A mark with nothing behind it would say that the author had deleted the thing.
    return with_marks(kept, stamped(old) - (marks_of(old) - marks_of(kept)))


def with_setting(sheet: SceneFacts, slot: Slot) -> SceneFacts:
    """Later scenes count their days from this one, so it keeps its time unless the new prose gives another."""
    return amended(sheet, **{key: getattr(sheet, key) or getattr(slot.scene, key) for key in ("when", "where", "pov")})


def displaced(graph: StoryGraph, slot: Slot, run: Run, new: SceneFacts) -> Work[dict[str, str]]:
    """Says what becomes of the author's own work. Returns the files that keep any which the writer never saw."""
    scene = graph.story.scenes[slot.scene.id]
    if scene.facts.read:
        for fact in authors_part(scene.facts).facts:
            says = fact.sentence(graph.story.cast.names)
            if fact not in new.facts:
                fate = "goes with its passage" if fact.quote else "is not among the draft's, so it goes"
                yield Notice(f"Your own fact {fate}: {says}.")
            elif not fact.quote:
                yield Notice(f"Your own fact stays, though the prose is new: {says}.")
    if prose_digest(scene.prose) == run.replaces:
        return {}
    copy = free_name(graph.folder, scene.file.replace("manuscript/", "drafts/earlier/", 1))
    yield Notice(f"{scene.file} was edited after this rewrite began. That version is now {copy}.")
    return {copy: scene.prose}
