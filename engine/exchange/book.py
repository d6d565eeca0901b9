"""The graph, read once for all the notes. Every text is made safe for Markdown here, and nowhere after."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from storygraph.engine.exchange.markup import link, literal
from storygraph.engine.exchange.wording import worded
from storygraph.engine.graph.moments import place_of
from storygraph.engine.graph.store import Row
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.record.folder import BIBLE
from storygraph.schema.entities import INNER_LIFE

_Thing = TypeVar("_Thing")
_Key = TypeVar("_Key", bound=Hashable)

# A stale fact still excuses: a reworded confession still told her. These stay, marked, and the rest are left out.
OUTLIVE_THEIR_QUOTE = ("learns", "revives", "restored", "revealed", "thread")
MODE_OF_EDGE = {"CLAIMED_IN": "claimed", "IMAGINED_IN": "imagined"}


@dataclass(eq=False, slots=True)
class Entity:
    key: str
    kind: str
    name: str
    plain_name: str  # not escaped, for the diagram
    aliases: list[str]
    plain_aliases: list[str]
    description: str
    inner_life: dict[str, str]  # of a character: want, voice and the like
    importance: str | None
    due: int | None
    closed: bool
    reveal_in: int | None
    at: int
    earlier: list[int]
    timing: str
    cite: str = ""
    declared_in: "Scene | None" = None
    inside: "Entity | None" = None
    scenes: "list[Scene]" = field(default_factory=list)  # on stage in them, or for a place, their setting
    page: str | None = None  # in the wiki, where every name is a link

    def __str__(self) -> str:
        return f"[{self.name}]({self.page})" if self.page else self.name


@dataclass(eq=False, slots=True)
class Scene:
    index: int  # in the telling
    name: str
    link: str
    chapter: int
    chapter_name: str
    summary: str
    mode: str
    tense: str
    opens_line: bool
    timing: str
    day: int | None
    date: str | None
    at: int
    earlier: list[int]
    unread: bool
    edited: bool
    held: int
    place: Entity | None
    pov: Entity | None
    cast: list[Entity] = field(default_factory=list)

    def __str__(self) -> str:
        return self.link


@dataclass(eq=False, slots=True)
class Fact:
    verb: str  # as in a facts file, and `tells` for the teller's side of `learns`
    mode: str
    subject: Entity
    other: Entity | None
    says: str
    record: str  # the graph's own sentence, for comparing a claim with the facts
    scene: Scene | None
    cite: str
    quote: str
    term: str  # a trait's key, a relation or a thread's status
    plain_term: str  # not escaped
    value: str
    source: str  # who told the secret, or made the claim
    told: int
    at: int
    earlier: list[int]
    past: bool
    stale: bool
    shared: bool
    ends: bool
    untold: bool
    change: bool
    many: bool

    @property
    def backstory(self) -> bool:
        return self.past and self.scene is not None and not self.untold

    @property
    def gist(self) -> Hashable:
        """The same for two tellings of one fact."""
        return self.verb, self.subject, self.other, self.term.casefold(), self.value.casefold(), self.ends


class Book:
    """Scenes, entities and facts are all in telling order. Links are for a page that is `depth` folders down."""

    def __init__(self, graph: StoryGraph, depth: int = 1) -> None:
        self._graph, self._depth = graph, depth
        self.plain_title = graph.rows("export/story")[0]["name"]
        self.title = literal(self.plain_title)
        declared = graph.rows("export/entities")
        self._entities = {row["key"]: _entity(row) for row in declared}
        self._scenes = {row["key"]: self._scene(index, row) for index, row in enumerate(graph.rows("export/scenes"))}
        self.scenes = list(self._scenes.values())
        self.chapter = self.scenes[-1].chapter if self.scenes else 0
        self.kinds = grouped(self._entities.values(), lambda entity: entity.kind)
        self.cast = [*self.kinds["character"], *self.kinds["group"]]
        for row in declared:
            entity = self._entities[row["key"]]
            entity.declared_in, entity.cite = self._scenes.get(row["scene"]), self._cite(row)
            entity.inside = self._entities.get(row["inside"])
        for row in graph.rows("export/presence"):
            who, scene = self._entities[row["who"]], self._scenes[row["scene"]]
            who.scenes.append(scene)
            scene.cast.append(who)
        for scene in self.scenes:
            if scene.place:
                scene.place.scenes.append(scene)

        self.routes: list[tuple[Entity, Entity, float]] = [
            (self._entities[row["one"]], self._entities[row["other"]], row["hours"])
            for row in graph.rows("export/routes")
        ]
        self.paradoxes = [(self._scenes.get(r["scene"]), literal(r["says"])) for r in graph.rows("export/paradoxes")]

    @cached_property
    def _every(self) -> list[Fact]:
        """Most of the work, and story order alone needs none of it."""
        return [self._fact(row) for row in self._graph.rows("export/facts")]

    @cached_property
    def stale(self) -> list[Fact]:
        return [fact for fact in self._every if fact.stale and fact.verb != "tells"]

    @cached_property
    def unreal(self) -> list[Fact]:
        return [fact for fact in self._every if fact.mode != "real" and not fact.stale]

    @cached_property
    def facts(self) -> list[Fact]:
        return [f for f in self._every if f.mode == "real" and (not f.stale or f.verb in OUTLIVE_THEIR_QUOTE)]

    def of(self, *verbs: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.verb in verbs]

    def scene(self, key: str) -> Scene:
        return self._scenes[key]

    def entity(self, key: str) -> Entity:
        return self._entities[key]

    def scenes_since(self, scene: Scene) -> int:
        return len(self.scenes) - 1 - scene.index

    def _cite(self, row: Row) -> str:
        if scene := self._scenes.get(row["scene"]):
            return scene.link
        return link("the bible" if row["file"] == BIBLE else literal(row["file"]), row["file"], self._depth)

    def _scene(self, index: int, row: Row) -> Scene:
        return Scene(
            index=index,
            name=literal(row["key"].replace("-", " ")),
            link=link(place_of(row["told"]), row["file"], self._depth),
            place=self._entities.get(row["place"]),
            pov=self._entities.get(row["pov"]),
            chapter_name=literal(row["chapter_name"]),
            summary=literal(row["summary"]),
            timing=literal(row["timing"]),
            **{key: row[key] for key in ("chapter", "mode", "tense", "opens_line", "day", "date", "at", "earlier")},
            **{key: row[key] for key in ("unread", "edited", "held")},
        )

    def _fact(self, row: Row) -> Fact:
        subject, other = self._entities[row["subject"]], self._entities.get(row["other"])
        return Fact(
            verb="tells" if row["edge"] == "TELLS" else row["verb"],
            mode=MODE_OF_EDGE.get(row["edge"], "real"),
            plain_term=row["term"] or "",
            subject=subject,
            other=other,
            says=literal(worded(row, subject.plain_name, other.plain_name if other else None)),
            record=row["says"].casefold(),
            scene=self._scenes.get(row["scene"]),
            cite=self._cite(row) + (" (since reworded)" if row["stale"] else ""),
            quote=literal(row["quote"]),
            term=literal(row["term"]),
            value=literal(row["value"]),
            source=literal(row["source"]),
            **{key: row[key] for key in ("told", "at", "earlier", "past", "stale")},
            **{key: row[key] for key in ("shared", "ends", "untold", "change", "many")},
        )


def _entity(row: Row) -> Entity:
    return Entity(
        name=literal(row["name"]) or literal(row["key"]),
        plain_name=row["name"],
        aliases=[literal(alias) for alias in row["aliases"] or ()],
        plain_aliases=row["aliases"] or [],
        description=literal(row["description"]),
        inner_life={field: literal(row[field]) for field in INNER_LIFE if row[field]},
        timing=literal(row["timing"]),
        closed=bool(row["closed"]),
        at=row["at"] or 0,
        earlier=row["earlier"] or [],
        **{key: row[key] for key in ("key", "kind", "importance", "due", "reveal_in")},
    )


def grouped(things: Iterable[_Thing], key: Callable[[_Thing], _Key]) -> defaultdict[_Key, list[_Thing]]:
    groups: defaultdict[_Key, list[_Thing]] = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return groups
