"""The graph's scenes, entities and facts as plain text, indexed for look-ups."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from storygraph.engine.exchange.book import OUTLIVE_THEIR_QUOTE, Book, grouped
from storygraph.engine.exchange.sequence import Sequence
from storygraph.engine.exchange.wording import worded
from storygraph.engine.graph.moments import is_among, place_of
from storygraph.engine.graph.store import Row
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.lookup.notes import Citation, SceneName


class Fact(NamedTuple):
    verb: str  # as in a facts file, and `tells` for the teller's side of `learns`
    subject: str
    other: str | None
    scene: str | None
    told: int
    at: int
    earlier: list[int]
    past: bool
    row: Row

    @property
    def untold(self) -> bool:
        """It comes from a secret's `known_by`."""
        return bool(self.row["untold"])

    @property
    def counts(self) -> bool:
        return not self.row["stale"] or self.verb in OUTLIVE_THEIR_QUOTE

    @property
    def backstory(self) -> bool:
        return self.past and self.scene is not None and not self.untold

    @property
    def citation(self) -> Citation:
        return cite(self.row, self.backstory, self.row["stale"])

    def is_before(self, other: "Fact") -> bool:
        """In every order of events that the facts allow."""
        return is_among(self.at, other.earlier)

    def overtakes(self, other: "Fact") -> bool:
        """It comes after the other, or is backstory that is told after it."""
        return other.is_before(self) or (self.past and other.told < self.told)


def cite(row: Row, backstory: bool = False, stale: bool = False) -> Citation:
    numbers = place_of(row["told"]) if row["scene"] else None
    return Citation(row["scene"], numbers, row["file"], row["line"], row.get("quote"), backstory, stale)


class Index:
    """Each part is read from the graph when it is first needed."""

    def __init__(self, graph: StoryGraph) -> None:
        self.graph = graph

    @cached_property
    def scenes(self) -> dict[str, Row]:
        """In telling order."""
        return {row["key"]: row for row in self.graph.rows("export/scenes")}

    @cached_property
    def entities(self) -> dict[str, Row]:
        return {row["key"]: row for row in self.graph.rows("export/entities")}

    @cached_property
    def recorded(self) -> list[Fact]:
        """The real ones, in telling order."""
        return [
            Fact(
                "tells" if row["edge"] == "TELLS" else row["verb"],
                *(row["subject"], row["other"], row["scene"], row["told"], row["at"], row["earlier"], row["past"]),
                row,
            )
            for row in self.graph.rows("lookup/facts")
        ]

    @cached_property
    def facts(self) -> list[Fact]:
        return [fact for fact in self.recorded if fact.counts]

    @cached_property
    def told(self) -> dict[int, Fact]:
        """By place in the telling, which is how the rows of `cypher/context/` name a fact."""
        return {fact.told: fact for fact in self.facts if fact.verb != "tells" and not fact.untold}

    @cached_property
    def tellers(self) -> dict[int, str]:
        """For a `learns`, by its place in the telling, the person or group that it came from."""
        return {fact.told: fact.subject for fact in self.facts if fact.verb == "tells"}

    @cached_property
    def in_scene(self) -> defaultdict[str | None, list[Fact]]:
        return grouped((fact for fact in self.facts if not fact.untold), lambda fact: fact.scene)

    @cached_property
    def touching(self) -> defaultdict[str, list[Fact]]:
        touching: defaultdict[str, list[Fact]] = defaultdict(list)
        for fact in self.facts:
            touching[fact.subject].append(fact)
            if fact.other and fact.other != fact.subject:
                touching[fact.other].append(fact)
        return touching

    def by(self, key: str, *verbs: str) -> list[Fact]:
        return [fact for fact in self.touching[key] if fact.subject == key and fact.verb in verbs]

    def upon(self, key: str, *verbs: str) -> list[Fact]:
        return [fact for fact in self.touching[key] if fact.other == key and fact.verb in verbs]

    def on_stage(self, key: str) -> dict[str, Fact]:
        """The scenes in which someone really acts, each with their first act there."""
        acts: dict[str, Fact] = {}
        for fact in self.by(key, "acts"):
            if fact.scene and not fact.past:
                acts.setdefault(fact.scene, fact)
        return acts

    def name(self, key: str | None) -> str:
        return str(self.entities[key]["name"]) if key else ""

    def says(self, fact: Fact) -> str:
        return worded(fact.row, self.name(fact.subject), self.name(fact.other) or None)

    def around(self, place: str | None) -> list[str]:
        """A place, then each that contains it."""
        places = []
        while place:
            places.append(place)
            place = self.entities[place]["inside"]
        return places

    def setting(self, fact: Fact) -> str | None:
        """Where a fact takes place. Backstory did not happen where it is told."""
        return self.scenes[fact.scene]["place"] if fact.scene and not fact.past else None

    def scene_name(self, key: str) -> SceneName:
        row = self.scenes[key]
        return SceneName(key, place_of(row["told"]), row["file"], row["tense"], row["timing"])

    def cite_scene(self, key: str) -> Citation:
        return Citation(key, place_of(self.scenes[key]["told"]), self.scenes[key]["file"], 1)

    @cached_property
    def book(self) -> Book:
        return Book(self.graph)

    @cached_property
    def sequence(self) -> Sequence:
        return Sequence(self.book)

    @cached_property
    def keys(self) -> list[str]:
        """The id of each of the book's scenes, by its `index`."""
        return list(self.scenes)

    @cached_property
    def ranks(self) -> dict[str | None, float]:
        """Each scene's place in story order. The bible, under None, comes just before the first present scene."""
        line = self.sequence.scenes
        opening = next((rank for rank, scene in enumerate(line) if scene.tense == "present"), len(line))
        ranks: dict[str | None, float] = {self.keys[scene.index]: rank for rank, scene in enumerate(line)}
        return ranks | {None: opening - 0.5}

    def in_order(self, facts: Iterable[Fact]) -> list[Fact]:
        """Story order, with backstory at the point from which it binds."""
        return sorted(facts, key=lambda fact: (self.ranks[None if fact.untold else fact.scene], fact.told))
