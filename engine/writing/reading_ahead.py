"""Reading a draft while the scenes before it are drafts too, and judging later whether that reading will do."""

from collections.abc import Mapping
from functools import partial

from storygraph.engine.brief.world import world_at
from storygraph.engine.events import Notice, Work
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.prompts.templates import render
from storygraph.engine.reading.dossier import make_dossier
from storygraph.engine.reading.sanity import require_quotes
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.slots import Slot
from storygraph.engine.record.story import Story, prose_digest
from storygraph.engine.writing.drafts import EarlyReading, Run
from storygraph.schema.fields import to_id
from storygraph.schema.replies import Reading

_MOST_SHOWN = 3
# Two readers give a person or a place the same name, and each words one of these in its own way.
_NAMELESS = {"secret", "thread", "event", "motif", "lore"}


def read_ahead(
    graph: StoryGraph, slot: Slot, prose: str, unrecorded: Mapping[str, str], models: Models
) -> Work[EarlyReading]:
    """`graph` supposes the `unrecorded` drafts. It is queried at once, so the work returned may run in any thread."""
    with world_at(graph, slot) as world:
        dossier = make_dossier(world, prose, slot.blank_sheet(graph.story))
    shown = dict(list(unrecorded.items())[-_MOST_SHOWN:])
    prompt = render("read-ahead", unrecorded=shown, task=render("read", dossier=dossier, prose=prose))
    request = Request("reader", "read", render("read-system", settings=graph.story.settings), prompt, slot.scene.id)

    def asking() -> Work[EarlyReading]:
        reading = yield from models.ask(request, Reading, partial(require_quotes, Page(prose)))
        digests = {scene: prose_digest(draft) for scene, draft in unrecorded.items()}
        return EarlyReading(prose=prose_digest(prose), unrecorded=digests, reading=reading)

    return asking()


def early_reading(run: Run, prose: str, story: Story) -> Work[Reading | None]:
    """None if the scene has to be read now, in the light of all that is recorded."""
    if not run.early or run.early.prose != prose_digest(prose):
        return None
    if cause := _outdated(run.early, story):
        yield Notice(f"{run.name} is read again, as {cause}.")
        return None
    return run.early.reading


def _outdated(early: EarlyReading, story: Story) -> str | None:
    reading = early.reading
    brought = {entity.kind for entity in reading.entities if to_id(entity.id) not in story.cast.ids} & _NAMELESS
    doubted = {doubt.against for doubt in reading.doubts}
    for key, shown in early.unrecorded.items():
        scene = story.scenes.get(key)
        if key in doubted and (not scene or prose_digest(scene.prose) != shown):
            return f"its reader doubted it against {key}, which has changed since"
        for entity in scene.facts.entities if scene else ():
            if entity.kind in brought:
                return f"its new {entity.kind} may be the one that {key} brought in"
    return None
