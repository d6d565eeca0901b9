"""A scene's node, from its own two files and the little that it takes from the rest of the book."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from storygraph.engine.graph.blemishes import blemishes
from storygraph.engine.graph.fact_edges import Roll, SceneTime, cited, fact_edges
from storygraph.engine.graph.literary_edges import literary_edges
from storygraph.engine.graph.moments import told_of
from storygraph.engine.graph.nodes import BIBLE, Address, Edge, WholeNode, source
from storygraph.engine.graph.passages import Passage
from storygraph.engine.length import count_words
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Origin, Scene
from storygraph.schema.literary import TEXTS
from storygraph.schema.when import When


class Bearings(NamedTuple):
    """All that the rest of the book decides about a scene's node, as plain values, so that they have a digest."""

    language: str
    named: dict[str, tuple[str, str, str]]  # each id that its file names: that entity's label, key and name
    doubted: list[str]  # of the scenes that it doubts, those that exist
    previous: str | None
    time: tuple[int, list[int], int]
    properties: dict[str, Any]
    slips: list[tuple[str, tuple[str, str], dict[str, Any]]]  # edges: the type, the far end and the properties


def scene_node(scene: Scene, passages: list[Passage], bearings: Bearings) -> WholeNode:
    address, sheet, told = source(scene.id), scene.facts, told_of(scene.chapter, scene.number)
    when, time = sheet.when or When(), SceneTime(*bearings.time)
    roll = Roll(
        {named: Address(label, key) for named, (label, key, _) in bearings.named.items()},
        {named: name for named, (*_, name) in bearings.named.items()},
        bearings.language,
    )
    node = WholeNode(
        address,
        {
            "name": f"{scene.place} {scene.id}",
            "chapter": scene.chapter,
            "number": scene.number,
            "file": scene.file,
            "words": count_words(scene.prose),
            "summary": sheet.summary,
            "mode": sheet.mode,
            "told": told,
            "at": time.at,
            "earlier": time.earlier,
            "day": when.day,
            "date": when.date,
            "time": when.time,
            "facts_file": scene.sheet.file if scene.sheet else None,
            "when_line": scene.sheet.line("when") if scene.sheet else None,
            "edited": scene.edited,
            "held": len(sheet.held),
            **{key: getattr(sheet.literary, key, None) or None for key in TEXTS},
            **bearings.properties,
        },
        [Edge("IN_CHAPTER", address, Address("Chapter", str(scene.chapter)), {})],
    )
    if bearings.previous:
        node.edges.append(Edge("NEXT", source(bearings.previous), address, {}))
    for edge_type, named in (("SET_IN", sheet.where), ("SEEN_BY", sheet.pov)):
        if named:
            node.edges.append(Edge(edge_type, address, roll.addresses[named], {}))
    node.edges += (edge for passage in passages for edge in fact_edges(passage, time, roll))
    node.edges += _routes(scene, roll)
    node.edges += _doubts(scene, bearings.doubted, told)
    node.edges += literary_edges(scene, roll, told)
    where = {"scene": scene.id, "file": scene.file, "told": told}
    node.edges += (Edge(kind, address, Address(*end), found | where) for kind, end, found in bearings.slips)
    for blemish in blemishes(scene.prose):
        node.edges.append(Edge("MARRED", address, address, blemish._asdict() | where | {"says": "the passage"}))
    return node


def _routes(scene: Scene, roll: Roll) -> Iterator[Edge]:
    for index, route in enumerate(scene.facts.routes):
        if scene.sheet and (not route.quote or Page(scene.prose).find(route.quote)):
            one, other = (roll.addresses[place] for place in route.between)
            where = cited(Origin(scene.id, scene.sheet.file, scene.sheet.line("routes", index)))
            yield Edge("ROUTE", one, other, {"hours": route.hours, **where})


def _doubts(scene: Scene, doubted: list[str], told: int) -> Iterator[Edge]:
    if not scene.facts.doubts:
        return
    page = Page(scene.prose)
    for index, doubt in enumerate(scene.facts.doubts):
        if span := page.find(doubt.quote):
            against = doubt.against if doubt.against in doubted else None
            end = BIBLE if doubt.against == "bible" and not against else source(against or scene.id)
            where = cited(Origin(scene.id, scene.file, page.line(span.start)))
            said = {"quote": doubt.quote, "says": doubt.note, "told": told + index, "contradicts": doubt.contradicts}
            yield Edge("DOUBTS", source(scene.id), end, where | said)
