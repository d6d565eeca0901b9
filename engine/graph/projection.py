"""The nodes and edges that a story's files come to. `schema/graph.py` declares them."""

import marshal
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from storygraph.engine.graph.blemishes import blemishes
from storygraph.engine.graph.chronology import Chronology, Moment, Paradox, in_days
from storygraph.engine.graph.kinship import circles_of_descent
from storygraph.engine.graph.moments import BIBLE_TOLD, SCENE_SPAN, told_of, within_scene
from storygraph.engine.graph.passages import Passage, find_passages
from storygraph.engine.graph.reckoning import figures, is_unbroken, reckonings
from storygraph.engine.graph.repeats import find_repeats
from storygraph.engine.graph.spelling import Spellings, capitalised, lookalikes
from storygraph.engine.graph.traits import trait_key, value_words
from storygraph.engine.length import count_words
from storygraph.engine.record.folder import digest
from storygraph.engine.record.marks import recorder
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Origin, Scene, Story
from storygraph.schema.entities import Entity
from storygraph.schema.facts import ACTORS, Verb
from storygraph.schema.when import When

# Each verb's edge, and the edge's own properties with the fact's fields that fill them.
_EDGES: dict[Verb, tuple[str, dict[str, str]]] = {
    "acts": ("ACTS_IN", {}),
    "mentioned": ("MENTIONED_IN", {}),
    "moves": ("MOVES_TO", {}),
    "dies": ("DIES_IN", {}),
    "revives": ("REVIVES_IN", {}),
    "gets": ("HOLDS", {"shared": "shared"}),
    "loses": ("LOSES", {}),
    "uses": ("USES", {}),
    "destroyed": ("DESTROYED_IN", {}),
    "restored": ("RESTORED_IN", {}),
    "trait": ("DESCRIBED_IN", {"trait": "key", "value": "value", "change": "change", "many": "many"}),
    "relates": ("RELATES_TO", {"relation": "as_", "ends": "ends", "sole": "sole"}),
    "learns": ("KNOWS", {}),
    "acts_on": ("ACTS_ON", {}),
    "unaware": ("UNAWARE_OF", {}),
    "forgets": ("FORGETS", {}),
    "revealed": ("REVEALED_IN", {}),
    "happens": ("HAPPENS_IN", {}),
    "precedes": ("PRECEDES", {}),
    "causes": ("CAUSES", {}),
    "thread": ("ADVANCES_IN", {"status": "status"}),
    "motif": ("RECURS_IN", {}),
    "meets": ("MEETS", {}),
    "enters": ("ENTERS", {}),
    "leaves": ("LEAVES", {}),
    "put": ("PUT_IN", {}),
    "found": ("FOUND_IN", {"change": "change"}),
    "scheduled": ("SCHEDULED_IN", {}),
    "cancelled": ("CANCELLED_IN", {}),
}


class Address(NamedTuple):
    label: str
    key: str


class Edge(NamedTuple):
    type: str
    start: Address
    end: Address
    properties: dict[str, Any]


@dataclass
class Node:
    """A node and the edges that it owns. They are written together, whenever their digest changes."""

    address: Address
    properties: dict[str, Any]
    edges: list[Edge] = field(default_factory=list)

    def digest(self) -> str:
        edges = [(edge.type, *edge.start, *edge.end, edge.properties) for edge in self.edges]
        # Faster than repr. Unlike later versions, version 2 gives equal values equal bytes.
        return digest(marshal.dumps((self.properties, edges), 2))


_BIBLE = Address("Bible", "bible")


def project(story: Story) -> list[Node]:
    return list(_Projection(story).nodes())


def timing(when: When | None, story: Story) -> str | None:
    """A `when` in words."""
    if when is None:
        return None

    def name(anchor: str) -> str:
        scene = story.scenes.get(anchor)
        return f"scene {scene.place}" if scene else story.cast.names.get(anchor, anchor)

    counted_from = (
        name(when.after) if when.after else "the scene before" if when.continues else "the last present scene"
    )
    parts = [
        when.flashback and "flashback",
        when.flashforward and "flash-forward",
        when.continues and "continues the scene before",
        when.day is not None and f"day {when.day}",
        when.date,
        when.time,
        f"{in_days(when.days)} {counted_from}" if when.days is not None else when.after and f"after {counted_from}",
        when.before and f"before {name(when.before)}",
    ]
    return ", ".join(part for part in parts if part) or None


def _source(scene: str | None) -> Address:
    return _BIBLE if scene is None else Address("Scene", scene)


def _cited(origin: Origin) -> dict[str, Any]:
    return {"scene": origin.scene, "file": origin.file, "line": origin.line}


class _Projection:
    def __init__(self, story: Story) -> None:
        self.story, self.cast = story, story.cast
        self.passages = find_passages(story)
        self.time = Chronology(story, self.passages)
        self.repeats = find_repeats({scene.id: scene.prose for scene in story.scenes.values()})
        self.reckoned = reckonings(story, self.time.tense, self.time.opens_line)
        self.spellings = Spellings(self.cast.entities.values(), story.settings.language)
        self.lookalikes = lookalikes(self.cast.entities.values())
        self.address = {key: Address(self.cast[key].kind.title(), entity) for key, entity in self.cast.ids.items()}

    def nodes(self) -> Iterator[Node]:
        yield self._bible()
        yield from map(self._entity, self.cast.entities.values())
        planned = {chapter.number: chapter for chapter in self.story.plan.chapters}
        for number in dict.fromkeys(scene.chapter for scene in self.story.scenes.values()):
            about = {key: getattr(planned.get(number), key, None) for key in ("title", "summary", "arc")}
            name = about.pop("title") or f"Chapter {number}"
            yield Node(Address("Chapter", str(number)), {"name": name, "number": number, **about})
        previous, unbroken_from = None, 0
        for scene in self.story.scenes.values():
            if not (previous and scene.facts.when and is_unbroken(scene.facts.when)):
                unbroken_from = self._told(scene.id)
            yield self._scene(scene, previous, unbroken_from)
            previous = scene
        paradoxes = [*self.time.paradoxes, *circles_of_descent(chain(*self.passages.values()), self.cast)]
        firsts = {(paradox.scene, paradox.cause): paradox for paradox in reversed(paradoxes)}
        yield from map(self._paradox, firsts.values())

    def _bible(self) -> Node:
        bible, moment = self.story.bible, self.time.of_scene(None)
        node = Node(_BIBLE, {"name": "the bible", "file": bible.file, "told": BIBLE_TOLD, "at": moment[0]})
        node.properties["finished"] = self.story.settings.finished
        # Its ages and deadlines count from the first present scene.
        if opening := next(iter(self.reckoned), None):
            clocks = self.time.clocks(opening) | self.reckoned[opening]
            node.properties |= {name: value for name, value in clocks.items() if name != "instant"}
        for index, route in enumerate(bible.content.routes):
            one, other = (self.address[place] for place in route.between)
            where = {"file": bible.file, "line": bible.line("routes", index)}
            node.edges.append(Edge("ROUTE", one, other, {"hours": route.hours, **where}))
        node.edges += (edge for passage in self.passages[None] for edge in self._fact(passage, moment))
        return node

    def _entity(self, entity: Entity) -> Node:
        address, origins = self.address[entity.id], self.cast.origins
        origin = origins[entity.id, "id" if entity.known_by is None else "known_by"]
        about = {"name": entity.name, "kind": entity.kind, "aliases": list(entity.aliases)}
        node = Node(address, {**about, "description": entity.description, **_cited(origin)})
        node.properties["told"] = self._told(origin.scene)
        if entity.inside:
            node.edges.append(Edge("INSIDE", address, self.address[entity.inside], {}))
        node.edges += (Edge("NAMED_LIKE", address, self.address[key], {}) for key in self.lookalikes.get(entity.id, ()))
        if entity.kind == "place":
            within = [entity]
            while within[-1].inside:
                within.append(self.cast[within[-1].inside])
            node.properties["within"] = [place.id for place in within]
        elif entity.kind == "thread":
            node.properties |= {"importance": entity.importance or "major", "due": entity.due}
        elif entity.kind == "event":
            at, earlier = self.time.of_event(entity.id)
            node.properties |= {"at": at, "earlier": earlier, "timing": timing(entity.when, self.story)}
        elif entity.kind == "secret":
            node.properties |= {"closed": entity.known_by is not None, "reveal_in": entity.reveal_in}
            for knower in dict.fromkeys(self.address[who] for who in entity.known_by or ()):
                knows = {"verb": "learns", "says": f"{self.cast.names[knower.key]} knows “{entity.name}” untold"}
                moment = {"told": self._told(origin.scene), "at": BIBLE_TOLD, "earlier": [], "past": True}
                state = {"stale": False, "untold": True, "recorded_by": self._declarer(entity, origin)}
                node.edges.append(Edge("KNOWS", knower, address, knows | moment | state | _cited(origin)))
        return node

    def _declarer(self, entity: Entity, origin: Origin) -> str:
        sheet = self.story.scenes[origin.scene].facts if origin.scene else None
        declared = (recorder(sheet, entry) for entry in sheet.entities if entry.id == entity.id) if sheet else ()
        return next(iter(declared), "author")

    def _told(self, scene: str | None) -> int:
        return (
            BIBLE_TOLD if scene is None else told_of(self.story.scenes[scene].chapter, self.story.scenes[scene].number)
        )

    def _scene(self, scene: Scene, previous: Scene | None, unbroken_from: int) -> Node:
        address, sheet, moment = _source(scene.id), scene.facts, self.time.of_scene(scene.id)
        when = sheet.when or When()
        node = Node(
            address,
            {
                "name": f"{scene.place} {scene.id}",
                "chapter": scene.chapter,
                "number": scene.number,
                "file": scene.file,
                "words": count_words(scene.prose),
                "summary": sheet.summary,
                "mode": sheet.mode,
                "told": self._told(scene.id),
                "at": moment[0],
                "earlier": moment[1],
                "tense": self.time.tense[scene.id],
                "opens_line": scene.id in self.time.opens_line,
                "timing": timing(sheet.when, self.story),
                "day": when.day,
                "date": when.date,
                "time": when.time,
                "facts_file": scene.sheet.file if scene.sheet else None,
                "when_line": scene.sheet.line("when") if scene.sheet else None,
                "edited": scene.edited,
                "held": len(sheet.held),
                "unbroken_from": unbroken_from,
                **self.time.clocks(scene.id),
                **self.reckoned.get(scene.id, {}),
            },
            [Edge("IN_CHAPTER", address, Address("Chapter", str(scene.chapter)), {})],
        )
        if previous:
            node.edges.append(Edge("NEXT", _source(previous.id), address, {}))
        for edge_type, named in (("SET_IN", sheet.where), ("SEEN_BY", sheet.pov)):
            if named:
                node.edges.append(Edge(edge_type, address, self.address[named], {}))
        node.edges += (edge for passage in self.passages[scene.id] for edge in self._fact(passage, moment))
        node.edges += self._doubts(scene)
        node.edges += self._slips(scene)
        return node

    def _slips(self, scene: Scene) -> Iterator[Edge]:
        """What shows in the prose itself."""
        address, where = _source(scene.id), {"scene": scene.id, "file": scene.file, "told": self._told(scene.id)}
        if repeat := self.repeats.get(scene.id):
            found = {name: value for name, value in vars(repeat).items() if name != "source"}
            yield Edge("REPEATS", address, _source(repeat.source), found | where | {"says": "the repeat"})
        for blemish in blemishes(scene.prose):
            yield Edge("MARRED", address, address, blemish._asdict() | where | {"says": "the passage"})
        for drift in self.spellings.drifts(scene.prose, capitalised(scene.prose)):
            found = {name: value for name, value in drift._asdict().items() if name != "entity"}
            yield Edge("MISSPELLS", address, self.address[drift.entity], found | where | {"says": drift.spelling})

    def _fact(self, passage: Passage, of_scene: Moment) -> Iterator[Edge]:
        fact, scene, names = passage.fact, passage.origin.scene, self.cast.names
        start, earlier = of_scene
        if fact.past and scene:
            at, earlier = self.time.of_backstory(scene) + passage.told % SCENE_SPAN, []
        else:
            at = start + passage.told % SCENE_SPAN
            earlier = within_scene(earlier, start, at)
        common = {
            "verb": fact.fact,
            "says": fact.sentence(names),
            "told": passage.told,
            "at": at,
            "earlier": earlier,
            "past": fact.past or scene is None,
            "quote": passage.quote,
            "stale": passage.stale,
            "recorded_by": passage.recorded_by,
            **_cited(passage.origin),
        }
        subject = self.address[fact.subject]
        if passage.mode != "real":
            speaker = {"speaker": names[passage.by] if passage.by else None}
            about = [self.cast.ids[named] for _, named, _ in fact.references()]
            yield Edge(f"{passage.mode.upper()}_IN", subject, _source(scene), common | speaker | {"about": about})
            return
        edge_type, fields = _EDGES[fact.fact]
        end = self.address[other] if (other := fact.other) else _source(scene)
        own = {name: getattr(fact, source) for name, source in fields.items()}
        if fact.key and fact.value:
            own |= {"trait_key": trait_key(fact.key), "value_words": value_words(fact.value)}
        if fact.key or fact.when:
            own |= figures(fact, self.story.settings.language)
        if fact.as_:
            own["role"] = " ".join(value_words(fact.as_))
        if fact.fact == "meets":
            # By the ids as written, since someone in disguise is met afresh under their own name.
            own["pair"] = " ".join(sorted([fact.subject, fact.to or ""]))
        if fact.fact == "learns":
            own = {"untold": False, "teller": names[fact.from_] if fact.from_ else None}
            if fact.from_ and self.cast[fact.from_].kind in ACTORS:
                tells = {"says": f"{names[fact.from_]} tells {names[fact.subject]} “{names[end.key]}”"}
                yield Edge("TELLS", self.address[fact.from_], end, common | tells | {"hearer": names[fact.subject]})
        yield Edge(edge_type, subject, end, common | own)

    def _doubts(self, scene: Scene) -> Iterator[Edge]:
        if not scene.facts.doubts:
            return
        page = Page(scene.prose)
        for index, doubt in enumerate(scene.facts.doubts):
            if span := page.find(doubt.quote):
                against = doubt.against if doubt.against in self.story.scenes else None
                end = _BIBLE if doubt.against == "bible" and not against else _source(against or scene.id)
                where = _cited(Origin(scene.id, scene.file, page.line(span.start)))
                said = {"quote": doubt.quote, "says": doubt.note, "told": self._told(scene.id) + index}
                yield Edge("DOUBTS", _source(scene.id), end, where | said)

    def _paradox(self, paradox: Paradox) -> Node:
        address = Address("Paradox", f"{paradox.scene or ''} {paradox.cause}")
        node = Node(address, {"name": paradox.says, "scene": paradox.scene, "cause": paradox.cause})
        node.properties["about"] = paradox.about
        for step, ground in enumerate(paradox.grounds):
            said = {"step": step, "says": ground.says, "quote": ground.quote, "told": ground.told}
            node.edges.append(Edge("RESTS_ON", address, _source(ground.origin.scene), said | _cited(ground.origin)))
        return node
