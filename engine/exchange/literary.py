"""Literary memory for the editor's notes, with its texts made safe for Markdown."""

from dataclasses import dataclass

from storygraph.engine.brief import memory
from storygraph.engine.exchange.book import Book, Entity, Scene, grouped
from storygraph.engine.exchange.markup import literal
from storygraph.engine.graph.story_graph import StoryGraph


@dataclass(frozen=True, slots=True)
class Remark:
    sort: str
    text: str
    quote: str
    scene: Scene
    who: Entity | None = None


@dataclass(frozen=True)
class Obligation:
    id: str
    kind: str
    state: str  # fresh, fading, forgotten, paid or dropped
    salience: float
    remarks: list[Remark]
    last: Scene


class Remarks:
    def __init__(self, graph: StoryGraph, book: Book) -> None:
        kept = memory.literary_memory(graph)

        def remark(note: memory.Note, who: Entity | None = None) -> Remark:
            return Remark(note.sort, literal(note.text), literal(note.quote), book.scene(note.scene), who)

        people = {book.entity(key): mind for key, mind in kept.people.items()}
        self.now = {who: {sort: remark(n, who) for sort, n in mind.now.items()} for who, mind in people.items()}
        inward = [remark(note, who) for who, mind in people.items() for note in mind.notes]
        self.feelings = grouped((one for one in inward if one.sort == "emotion"), lambda one: one.who)
        self.turns = grouped((one for one in inward if one.sort == "turn"), lambda one: one.scene)
        self.refusals = grouped((one for one in inward if one.sort == "refusal"), lambda one: one.scene)
        self.of_scene = {
            book.scene(key): {sort: literal(note.text) for sort, note in notes.items()}
            for key, notes in kept.scenes.items()
        }
        self.reader = {sort: remark(note) for sort, note in kept.reader.items()}
        self.meanings = {book.entity(key): [*map(remark, motif.meanings)] for key, motif in kept.motifs.items()}
        self.obligations = [
            Obligation(
                owed.id, owed.kind, _state(owed), owed.salience, [*map(remark, owed.notes)], book.scene(owed.last.scene)
            )
            for owed in kept.obligations
        ]
        self.half_life = memory.HALF_LIFE


def _state(owed: memory.Owed) -> str:
    if owed.status != "open":
        return owed.status
    return "forgotten" if owed.salience < memory.FORGOTTEN else "fading" if owed.salience < memory.FADING else "fresh"
