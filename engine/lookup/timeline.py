"""Events, and whatever else changes the world, in story order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from storygraph.engine.errors import BadInput
from storygraph.engine.exchange.timetable import OffPage, timetable
from storygraph.engine.graph.moments import is_among
from storygraph.engine.graph.store import Row
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.lookup.index import Fact, Index, cite
from storygraph.engine.lookup.naming import find_entity
from storygraph.engine.lookup.notes import Citation, SceneName
from storygraph.engine.record.documents import suggestion
from storygraph.engine.record.names import Names
from storygraph.schema.entities import Entity
from storygraph.schema.facts import ACTORS

KIND_OF_VERB = {
    "happens": "event",
    "dies": "death",
    "revives": "revival",
    "gets": "possession",
    "loses": "possession",
    "put": "possession",
    "found": "possession",
    "destroyed": "destruction",
    "restored": "restoration",
    "learns": "secret",
    "forgets": "secret",
    "relates": "relation",
    "meets": "meeting",
    "moves": "journey",
    "scheduled": "appointment",
    "cancelled": "appointment",
    "trait": "change",
}
_UNDOING = ("dies", "revives", "loses", "destroyed", "restored", "forgets", "trait")
_EARLIEST = -1.0

When = Literal["scene", "opening", "backstory", "off-page"]
# A rank in story order; then in the scene, off the page after it, or backstory after it; then the order within those.
Position = tuple[float, int, int]


@dataclass(frozen=True)
class Event:
    kind: str
    verb: str
    says: str
    when: When
    scene: SceneName | None  # only if it happens there: the scene that tells backstory is in `evidence`
    timing: str | None
    order: str | None  # what is unknown about its place in the list
    place: str | None
    entities: tuple[str, ...]
    evidence: tuple[Citation, ...]


def timeline(
    graph: StoryGraph, character: str | None = None, place: str | None = None, kind: str | None = None, text: str = ""
) -> list[Event]:
    """`kind` may also be a fact's verb. Each word of `text` must be in the event, its quote or its description."""
    who = find_entity(graph.story, character, ACTORS) if character is not None else None
    where = find_entity(graph.story, place, ("place",)) if place is not None else None
    index = Index(graph)
    is_wanted = sieve(index, who, where, kind, text)
    return [event for _, event in placed_events(index) if is_wanted(event)]


def placed_events(index: Index) -> list[tuple[Position, Event]]:
    return sorted(_Chronicle(index).events(), key=lambda placed: placed[0])


def sieve(index: Index, who: str | None, where: str | None, kind: str | None, text: str) -> Callable[[Event], bool]:
    """`who` and `where` are ids."""
    verbs, words = _verbs(kind), text.casefold().split()

    def is_at(event: Event) -> bool:
        return any(where in index.around(key) for key in (event.place, *event.entities))

    def has_words(event: Event) -> bool:
        about = [event.says, *(item.quote or "" for item in event.evidence)]
        about += [alias for key in event.entities for alias in index.entities[key]["aliases"] or ()]
        about += [index.entities[event.entities[0]]["description"] or ""] if event.kind == "event" else []
        return all(word in " ".join(about).casefold() for word in words)

    return lambda event: (
        event.verb in verbs
        and (not who or who in event.entities)
        and (not where or is_at(event))
        and (not words or has_words(event))
    )


def _verbs(kind: str | None) -> list[str]:
    if kind is None:
        return list(KIND_OF_VERB)
    typed = kind.strip().lower()
    if verbs := [verb for verb, name in KIND_OF_VERB.items() if typed in (verb, name, f"{name}s")]:
        return verbs
    kinds = list(dict.fromkeys(KIND_OF_VERB.values()))
    raise BadInput(f"'{kind}' is no kind of event.{suggestion(kind, kinds)} The kinds are: {', '.join(kinds)}.")


def _named(row: Row) -> Entity:
    """From the graph, since loading the story parses every facts file."""
    return Entity.model_construct(id=row["key"], kind=row["kind"], name=row["name"], aliases=row["aliases"] or ())


class _Chronicle:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._table = timetable(index.book, index.sequence)
        self._names = Names(map(_named, index.entities.values()))
        self._doubts = dict(self._loose_scenes())

    def events(self) -> Iterator[tuple[Position, Event]]:
        index = self._index
        # The sequence leaves out backstory that only retells what is recorded elsewhere.
        once = index.sequence.ordered(index.book.of(*KIND_OF_VERB))
        last_turn: dict[str | None, Fact] = {}
        ties: dict[tuple[frozenset[str | None], str], bool] = {}
        for fact in (index.told[told.told] for told in once if not told.untold):
            giver = None
            if fact.verb == "relates":
                tie = frozenset((fact.subject, fact.other)), fact.row["term"].casefold()
                if ties.get(tie) == fact.row["ends"]:
                    continue
                ties[tie] = fact.row["ends"]
            elif fact.verb in ("gets", "loses"):
                last, last_turn[fact.other] = last_turn.get(fact.other), fact
                if last and last.verb == fact.verb == "gets" and last.is_before(fact) and not fact.row["shared"]:
                    giver = last.subject if last.subject != fact.subject else None
            elif (fact.verb == "trait" and not fact.row["change"]) or (
                fact.verb == "happens" and not self._is_event(fact)
            ):
                continue
            yield self._from_fact(fact, giver)
        for count, off_page in enumerate(self._table.off_page):
            yield self._off_page(off_page, count)

    def _is_event(self, showing: Fact) -> bool:
        """Whether this is the event itself, and no later telling of it."""
        return not showing.past and showing.at == self._index.entities[showing.subject]["at"]

    def _loose_scenes(self) -> Iterator[tuple[str, str]]:
        index = self._index
        for slot in self._table.slots:
            # A flash-forward that is listed next carries that doubt itself.
            if slot.loose and slot.scene is not index.sequence.now:
                limit = f", but is before {index.scene_name(index.keys[slot.limit.index])}" if slot.limit else ""
                yield index.keys[slot.scene.index], f"may be later than listed{limit}"
        present = index.sequence.now
        for scene in index.sequence.ahead:
            if present and not is_among(present.at, scene.earlier):
                yield index.keys[scene.index], "may be earlier than listed"

    def _from_fact(self, fact: Fact, giver: str | None) -> tuple[Position, Event]:
        index = self._index
        involved = [fact.subject, fact.other, giver, index.tellers.get(fact.told)]
        if fact.verb == "happens":
            involved += [act.subject for act in index.in_scene[fact.scene] if act.verb == "acts" and not act.past]
            involved += self._named_by(fact.subject)
        says = index.name(fact.subject) if fact.verb == "happens" else index.says(fact)
        scene = index.scene_name(fact.scene) if fact.scene and not fact.past else None
        when: When = "scene" if scene else "backstory" if fact.scene else "opening"
        event = Event(
            KIND_OF_VERB[fact.verb],
            fact.verb,
            says + (f" (last with {index.name(giver)})" if giver else ""),
            when,
            scene,
            scene.timing if scene else None,
            self._doubts.get(scene.id) if scene else "at some time before it is told" if fact.scene else None,
            index.setting(fact),
            tuple(dict.fromkeys(filter(None, involved))),
            (fact.citation,),
        )
        position = (self._follows(fact), 2, fact.told) if fact.backstory else (index.ranks[fact.scene], 0, fact.told)
        return position, event

    def _follows(self, backstory: Fact) -> float:
        """Backstory goes as early as it can, but an ending goes after what it ends."""
        index, undoes = self._index, backstory.verb in _UNDOING or backstory.row["ends"]
        earlier = [
            index.ranks[fact.scene]
            for fact in (index.touching[backstory.subject] if undoes else ())
            if fact.told < backstory.told and not fact.backstory and not fact.untold and fact.verb != "mentioned"
            if (fact.other == backstory.other or not backstory.other) and (fact.scene or backstory.verb != "dies")
        ]
        if backstory.verb == "destroyed":
            before = (row for row in index.scenes.values() if row["told"] < backstory.told and row["mode"] == "real")
            set_there = (row["key"] for row in before if backstory.subject in index.around(row["place"]))
            earlier += [index.ranks[scene] for scene in set_there if scene != backstory.scene]
        return max(earlier, default=_EARLIEST)

    def _off_page(self, off_page: OffPage, count: int) -> tuple[Position, Event]:
        index, key = self._index, off_page.event.key
        entity, after = index.entities[key], index.keys[off_page.after.index] if off_page.after else None
        recalled = index.by(key, "happens")[:1]
        bounds = [f"after {index.scene_name(after)}"] if after else []
        bounds += ["before it is told" if recalled[0].scene else "before the story opens"] if recalled else []
        order = f"at some time {' and '.join(bounds)}" if bounds else None if entity["timing"] else "at no known time"
        involved = tuple(dict.fromkeys([key, *self._named_by(key)]))
        evidence = (recalled[0].citation if recalled else cite(entity),)
        event = Event(
            "event", "happens", entity["name"], "off-page", None, entity["timing"], order, None, involved, evidence
        )
        return (index.ranks[after] if after else _EARLIEST, 1, count), event

    def _named_by(self, event: str) -> list[str]:
        """Whoever and whatever an event's name, its description or a relation ties to it."""
        entity = self._index.entities[event]
        named = [
            found.entity for text in (entity["name"], entity["description"]) for found in self._names.find(text or "")
        ]
        ties = (fact for fact in self._index.touching[event] if fact.verb == "relates")
        return named + [key for tie in ties for key in (tie.subject, tie.other) if key]
