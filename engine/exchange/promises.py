"""What the telling owes its reader, and what it repeats. All of this goes by telling order, as a reader meets it."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from storygraph.engine.brief.memory import RECENT_SCENES, TOO_MANY_SCENES
from storygraph.engine.exchange.book import Book, Entity, Fact, Scene, grouped

# Scenes of silence after which a promise is at risk. A background thread may rest for ever.
PATIENCE = {"major": 8, "minor": 16, "object": 12, "secret": 12}
# A motif is also overused if it comes so many times in one of the last scenes.
TOO_MANY_AT_ONCE = 3
DORMANT_AFTER = 20

State = Literal["at risk", "active", "resolved", "waiting"]


@dataclass(frozen=True)
class Promise:
    entity: Entity
    state: State
    scenes: list[Scene]  # that touch it
    settled: Fact | None = None
    overdue: bool = False
    reopened: Fact | None = None  # the settlement that a later scene undid


@dataclass(frozen=True)
class Motif:
    entity: Entity
    recurrences: list[Fact]
    scenes: list[Scene]
    recent: list[Scene]
    crowded: list[Scene]
    dormant: bool

    @property
    def worn(self) -> bool:
        return len(self.recent) >= TOO_MANY_SCENES


def settles(fact: Fact) -> bool:
    return fact.term in ("resolved", "abandoned")


class Promises:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._facts: dict[Entity, list[Fact]] = {e: [] for entities in book.kinds.values() for e in entities}
        for fact in sorted([*book.facts, *book.unreal], key=lambda fact: fact.told):
            for entity in filter(None, (fact.subject, fact.other)):
                self._facts[entity].append(fact)
        self._chapter_starts = {scene.chapter: scene for scene in reversed(book.scenes)}
        self.threads = [self._thread(entity) for entity in book.kinds["thread"]]
        self.objects = [self._object(entity) for entity in book.kinds["object"]]
        self.secrets = [self._secret(entity) for entity in book.kinds["secret"]]

    def _scenes(self, entity: Entity) -> list[Scene]:
        touching = {fact.scene for fact in self._facts[entity] if not fact.untold} | {entity.declared_in}
        return sorted(filter(None, touching), key=lambda scene: scene.index)

    def _open(self, scenes: list[Scene], patience: int | None) -> State:
        if not scenes:
            return "waiting"
        return "at risk" if patience and self._book.scenes_since(scenes[-1]) >= patience else "active"

    def _thread(self, entity: Entity) -> Promise:
        scenes, steps = self._scenes(entity), [fact for fact in self._facts[entity] if fact.verb == "thread"]
        if steps and settles(steps[-1]):
            return Promise(entity, "resolved", scenes, steps[-1])
        overdue = entity.due is not None and self._book.chapter > entity.due
        state = "at risk" if overdue else self._open(scenes, PATIENCE.get(entity.importance or "major"))
        return Promise(entity, state, scenes, None, overdue, next(filter(settles, reversed(steps)), None))

    def _object(self, entity: Entity) -> Promise:
        scenes = self._scenes(entity)
        for fact in self._facts[entity]:
            used_again = fact.verb == "uses" and fact.scene is not None and fact.scene is not scenes[0]
            if fact.mode == "real" and (used_again or fact.verb == "destroyed"):
                return Promise(entity, "resolved", scenes, fact)
        return Promise(entity, self._open(scenes, PATIENCE["object"]), scenes)

    def _secret(self, entity: Entity) -> Promise:
        scenes = self._scenes(entity)
        if revealed := next((fact for fact in self._facts[entity] if fact.verb == "revealed"), None):
            return Promise(entity, "resolved", scenes, revealed)
        # Silence before its chapter is the author's intent, so it counts only from there.
        allowed = (scene for chapter, scene in self._chapter_starts.items() if chapter >= (entity.reveal_in or 0))
        start = min(allowed, key=lambda scene: scene.index, default=None)
        neglected = start and self._open(sorted([start, *scenes], key=lambda scene: scene.index), PATIENCE["secret"])
        return Promise(entity, neglected or "active", scenes)


def motifs(book: Book) -> list[Motif]:
    recurrences, found = grouped(book.of("motif"), lambda fact: fact.subject), []
    for entity in book.kinds["motif"]:
        counts = Counter(fact.scene for fact in recurrences[entity] if fact.scene)
        scenes = list(counts)
        recent = [scene for scene in scenes if book.scenes_since(scene) < RECENT_SCENES]
        crowded = [scene for scene in recent if counts[scene] >= TOO_MANY_AT_ONCE]
        dormant = bool(scenes) and book.scenes_since(scenes[-1]) >= DORMANT_AFTER
        found.append(Motif(entity, recurrences[entity], scenes, recent, crowded, dormant))
    return found
