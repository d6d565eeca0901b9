"""The edges of a scene's literary notes. They leave the scene and have no `verb`, so that no rule meets them."""

from collections.abc import Iterator
from typing import Any

from storygraph.engine.graph.fact_edges import Roll, cited
from storygraph.engine.graph.nodes import Edge, source
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Origin, Scene
from storygraph.schema.literary import INWARD, InnerState, Obligation, entity_of

_TYPES = {"people": "SHOWS_WITHIN", "refusals": "SHOWS_REFUSAL", "obligations": "OWES", "motifs": "TRANSFORMS"}


def literary_edges(scene: Scene, roll: Roll, told: int) -> Iterator[Edge]:
    """A note whose quote has left the prose has none."""
    if not scene.sheet or not scene.facts.literary:
        return
    page, start = Page(scene.prose), source(scene.id)
    for step, (sort, index, note) in enumerate(scene.facts.literary.notes()):
        if not note.quote:
            origin = Origin(scene.id, scene.sheet.file, scene.sheet.line("literary", sort, index))
        elif span := page.find(note.quote):
            origin = Origin(scene.id, scene.file, page.line(span.start))
        else:
            continue
        end = roll.addresses[named] if (named := entity_of(sort, note)) else start
        own: dict[str, Any]
        if isinstance(note, InnerState):
            own = {key: getattr(note, key) or None for key in INWARD}
            own["says"] = next(filter(None, own.values()))
        elif isinstance(note, Obligation):
            own = {"obligation": note.id, "kind": note.kind, "status": note.status, "says": note.note or ""}
            own["about"], end = [end.key] if named else None, start
        else:
            own = {"says": note.note}
        yield Edge(_TYPES[sort], start, end, own | cited(origin) | {"quote": note.quote or None, "told": told + step})
