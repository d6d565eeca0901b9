"""The nodes and edges that a story's files come to. `schema/graph.py` declares them."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from storygraph.engine.graph.chronology import Chronology, Paradox, in_days
from storygraph.engine.graph.fact_edges import Roll, SceneTime, cited, fact_edges
from storygraph.engine.graph.kinship import circles_of_descent
from storygraph.engine.graph.moments import BIBLE_TOLD, told_of
from storygraph.engine.graph.nodes import BIBLE, Address, DeferredNode, Edge, Node, WholeNode, source
from storygraph.engine.graph.outlines import Outline, Outlines
from storygraph.engine.graph.passages import bible_passages
from storygraph.engine.graph.reckoning import is_unbroken, reckonings
from storygraph.engine.graph.repeats import find_repeats
from storygraph.engine.graph.scene_node import Bearings, scene_node
from storygraph.engine.graph.spelling import Spellings, lookalikes
from storygraph.engine.record.folder import Files
from storygraph.engine.record.marks import recorder
from storygraph.engine.record.story import Origin, Story
from storygraph.schema.entities import INNER_LIFE, Entity
from storygraph.schema.when import When

# A node always names all of its properties, since only a null takes a stored one away.
_UNRECKONED: dict[str, Any] = dict.fromkeys(("line_from", "days_passed"))
_UNCLOCKED: dict[str, Any] = dict.fromkeys(("day_bounds", "date_bounds", "count_bounds", "counted_from"))


def project(files: Files, kept: Outlines | None = None) -> list[Node]:
    return list(_Projection(files, kept or Outlines()).nodes())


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


class _Projection:
    def __init__(self, files: Files, kept: Outlines) -> None:
        story, self.outlines = kept.of(files)
        self.story, self.cast, self.whole = story, story.cast, partial(kept.whole, files)
        self.passages = {None: bible_passages(story.bible)} | {key: one.passages for key, one in self.outlines.items()}
        self.time = Chronology(story, self.passages)
        proses = {scene.id: scene.prose for scene in story.scenes.values()}
        self.repeats = find_repeats(proses, (outline.stretches for outline in self.outlines.values()))
        self.reckoned = reckonings(story, self.time.tense, self.time.opens_line)
        self.spellings = Spellings(self.cast.entities.values(), story.settings.language)
        self.lookalikes = lookalikes(self.cast.entities.values())
        self.address = {key: Address(self.cast[key].kind.title(), entity) for key, entity in self.cast.ids.items()}
        self.known = {key: (*address, self.cast.names[key]) for key, address in self.address.items()}

    def nodes(self) -> Iterator[Node]:
        yield self._bible()
        yield from map(self._entity, self.cast.entities.values())
        planned = {chapter.number: chapter for chapter in self.story.plan.chapters}
        for number in dict.fromkeys(scene.chapter for scene in self.story.scenes.values()):
            about = {key: getattr(planned.get(number), key, None) for key in ("title", "summary", "arc")}
            name = about.pop("title") or f"Chapter {number}"
            yield WholeNode(Address("Chapter", str(number)), {"name": name, "number": number, **about})
        previous, unbroken_from = None, 0
        for scene in self.story.scenes.values():
            if not (previous and scene.facts.when and is_unbroken(scene.facts.when)):
                unbroken_from = self._told(scene.id)
            yield self._scene(self.outlines[scene.id], previous, unbroken_from)
            previous = scene.id
        paradoxes = [*self.time.paradoxes, *circles_of_descent(chain(*self.passages.values()), self.cast)]
        firsts = {(paradox.scene, paradox.cause): paradox for paradox in reversed(paradoxes)}
        yield from map(self._paradox, firsts.values())

    def _bible(self) -> WholeNode:
        bible, moment = self.story.bible, self.time.of_scene(None)
        node = WholeNode(BIBLE, {"name": "the bible", "file": bible.file, "told": BIBLE_TOLD, "at": moment[0]})
        node.properties["finished"] = self.story.settings.finished
        # Its ages and deadlines count from the first present scene.
        opening = next(iter(self.reckoned), None)
        clocks = self.time.clocks(opening) | self.reckoned[opening] if opening else _UNRECKONED | _UNCLOCKED
        node.properties |= {name: value for name, value in clocks.items() if name != "instant"}
        for index, route in enumerate(bible.content.routes):
            one, other = (self.address[place] for place in route.between)
            where = {"scene": None, "file": bible.file, "line": bible.line("routes", index)}
            node.edges.append(Edge("ROUTE", one, other, {"hours": route.hours, **where}))
        time, roll = SceneTime(*moment, moment[0]), Roll(self.address, self.cast.names, self.story.settings.language)
        node.edges += (edge for passage in self.passages[None] for edge in fact_edges(passage, time, roll))
        return node

    def _entity(self, entity: Entity) -> WholeNode:
        address, origins = self.address[entity.id], self.cast.origins
        origin = origins[entity.id, "id" if entity.known_by is None else "known_by"]
        about = {"name": entity.name, "kind": entity.kind, "aliases": list(entity.aliases)}
        node = WholeNode(address, {**about, "description": entity.description, **cited(origin)})
        node.properties["told"] = self._told(origin.scene)
        if entity.inside:
            node.edges.append(Edge("INSIDE", address, self.address[entity.inside], {}))
        node.edges += (Edge("NAMED_LIKE", address, self.address[key], {}) for key in self.lookalikes.get(entity.id, ()))
        if entity.kind == "character":
            node.properties |= {field: getattr(entity, field) for field in INNER_LIFE}
        elif entity.kind == "place":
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
                node.edges.append(Edge("KNOWS", knower, address, knows | moment | state | cited(origin)))
        return node

    def _declarer(self, entity: Entity, origin: Origin) -> str:
        sheet = self.story.scenes[origin.scene].facts if origin.scene else None
        declared = (recorder(sheet, entry) for entry in sheet.entities if entry.id == entity.id) if sheet else ()
        return next(iter(declared), "author")

    def _told(self, scene: str | None) -> int:
        return (
            BIBLE_TOLD if scene is None else told_of(self.story.scenes[scene].chapter, self.story.scenes[scene].number)
        )

    def _scene(self, outline: Outline, previous: str | None, unbroken_from: int) -> DeferredNode:
        scene, time = outline.scene, self.time
        properties = {
            "tense": time.tense[scene.id],
            "opens_line": scene.id in time.opens_line,
            "timing": timing(scene.facts.when, self.story),
            "unbroken_from": unbroken_from,
            **time.clocks(scene.id),
            **self.reckoned.get(scene.id, _UNRECKONED),
        }
        bearings = Bearings(
            self.story.settings.language,
            {named: self.known[named] for _, named, _ in outline.namings if named in self.known},
            [named for field, named, _ in outline.namings if field == "against" and named in self.story.scenes],
            previous,
            (*time.of_scene(scene.id), time.of_backstory(scene.id)),
            properties,
            list(self._slips(outline)),
        )
        return DeferredNode(
            source(scene.id), (outline.key, *bearings), lambda: scene_node(*self.whole(outline), bearings)
        )

    def _slips(self, outline: Outline) -> Iterator[tuple[str, tuple[str, str], dict[str, Any]]]:
        """What shows in a scene's prose, beside the other scenes and the cast's names."""
        if repeat := self.repeats.get(outline.scene.id):
            found = {name: value for name, value in vars(repeat).items() if name != "source"}
            yield "REPEATS", ("Scene", repeat.source), found | {"says": "the repeat"}
        for drift in self.spellings.drifts(outline.scene.prose, outline.capitalised):
            found = {name: value for name, value in drift._asdict().items() if name != "entity"}
            yield "MISSPELLS", self.known[drift.entity][:2], found | {"says": drift.spelling}

    def _paradox(self, paradox: Paradox) -> WholeNode:
        address = Address("Paradox", f"{paradox.scene or ''} {paradox.cause}")
        node = WholeNode(address, {"name": paradox.says, "scene": paradox.scene, "cause": paradox.cause})
        node.properties["about"] = paradox.about
        for step, ground in enumerate(paradox.grounds):
            said = {"step": step, "says": ground.says, "quote": ground.quote, "told": ground.told}
            node.edges.append(Edge("RESTS_ON", address, source(ground.origin.scene), said | cited(ground.origin)))
        return node
