"""The graph as RDF. An edge is one plain triple, and one that has properties is also a statement that holds them."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from rdflib import PROV, RDF, SDO, TIME, Graph, Literal, URIRef
from rdflib.plugins.serializers.jsonld import from_rdf

from storygraph.engine.errors import BadInput
from storygraph.engine.exchange.book import MODE_OF_EDGE
from storygraph.engine.exchange.contents import Contents, Edge, Node, is_span, labels
from storygraph.engine.exchange.sequence import bits_among
from storygraph.engine.exchange.vocabulary import SG, WIDER_CLASSES, Addresses, Triple, definitions, term
from storygraph.schema.graph import EDGES, FactEdge
from storygraph.schema.when import days_of

_SYNTAXES = {".ttl": "turtle", ".turtle": "turtle", ".jsonld": "json-ld", ".json": "json-ld"}


def syntax_of(file: Path | None) -> str:
    if file is None:
        return "turtle"
    if file.suffix.lower() not in _SYNTAXES:
        raise BadInput("the ending chooses the format. Use .ttl for Turtle, or .jsonld or .json for JSON-LD", str(file))
    return _SYNTAXES[file.suffix.lower()]


def as_rdf(contents: Contents) -> Graph:
    addresses = Addresses(contents.story.properties["name"])
    # Unlike the default store, this one gives triples back in the order in which they came.
    rdf = Graph(store="SimpleMemory", bind_namespaces="none")
    for prefix, namespace in addresses.prefixes.items():
        rdf.bind(prefix, namespace)
    for triple in _Description(contents, addresses).triples():
        rdf.add(triple)
    return rdf


def serialised(rdf: Graph, syntax: str) -> str:
    if syntax == "turtle":
        return rdf.serialize(format="turtle")
    # A namespace that ends in a colon is a prefix to JSON-LD 1.1, and a context given in place is never fetched.
    context = {prefix: str(namespace) for prefix, namespace in rdf.namespaces()}
    things = sorted(from_rdf(rdf, context)["@graph"], key=lambda thing: thing["@id"])  # type: ignore[no-untyped-call]
    return json.dumps({"@context": context, "@graph": things}, ensure_ascii=False, indent=1, sort_keys=True) + "\n"


class _Description:
    def __init__(self, contents: Contents, addresses: Addresses) -> None:
        self._contents, self._addresses = contents, addresses
        self._address = {node: addresses.of_node(node) for node in (contents.story, *contents.nodes)}
        self._stated: Counter[Node] = Counter()
        # Values repeat, and rdflib is slow to make a term. The type is in the key because True equals 1.
        self._terms: dict[tuple[str, type, Any], URIRef | Literal] = {}
        self._shared: list[Triple] = []

    def triples(self) -> Iterator[Triple]:
        yield from definitions()
        for node in self._address:
            yield from self._node(node)
        for edge in self._contents.edges:
            yield from self._edge(edge)
        scenes = [node for node in self._contents.nodes if node.label == "Scene"]
        yield from ((self._address[one], TIME.before, self._address[other]) for one, other in _next_in_time(scenes))
        yield from self._shared

    def _node(self, node: Node) -> Iterator[Triple]:
        address = self._address[node]
        for label in labels(node.sort):
            yield from ((address, RDF.type, sort) for sort in (SG[label], *WIDER_CLASSES.get(label, ())))
        yield from self._properties(address, node.properties)
        if node.label in ("Chapter", "Bible"):
            yield address, SDO.isPartOf, self._address[self._contents.story]
        days = days_of(node.properties["date"]) if "date" in node.properties else None
        if days and days[0] == days[1]:
            day, beginning = date.fromordinal(days[0]), self._addresses.of("day", node.properties["key"])
            yield address, TIME.hasBeginning, beginning
            yield beginning, RDF.type, TIME.Instant
            yield beginning, TIME.inXSDDate, Literal(day)

    def _edge(self, edge: Edge) -> Iterator[Triple]:
        start, predicate, end = self._address[edge.start], term(edge.type), self._address[edge.end]
        yield start, predicate, end
        if not edge.properties:
            return
        # Counted within its file, so that a new scene leaves the addresses of other scenes' facts alone.
        self._stated[edge.owner] += 1
        address = self._addresses.of("fact", f"{edge.owner.id.replace(':', '-', 1)}-{self._stated[edge.owner]}")
        is_fact = issubclass(EDGES[edge.type], FactEdge)
        yield address, RDF.type, SG.Fact if is_fact else RDF.Statement
        yield address, RDF.subject, start
        yield address, RDF.predicate, predicate
        yield address, RDF.object, end
        mode = {"mode": MODE_OF_EDGE.get(edge.type, "real")} if is_fact else {}
        yield from self._properties(address, edge.properties | mode)

    def _properties(self, address: URIRef, properties: dict[str, Any]) -> Iterator[Triple]:
        for name, given in properties.items():
            if is_span(given) and name != "earlier":
                continue
            values = given if isinstance(given, list) else [given]
            for value in zip(given[::2], given[1::2], strict=True) if name == "earlier" else values:
                key = (name, type(value), value)
                if key not in self._terms:
                    self._terms[key] = self._value(name, value)
                yield address, term(name), self._terms[key]

    def _value(self, name: str, value: Any) -> URIRef | Literal:
        if name in ("scene", "about"):
            return self._addresses.of("scene" if name == "scene" else "entity", value)
        if name == "earlier":
            span = self._addresses.of("span", f"from{value[0]}until{value[1]}")
            self._shared += [(span, SG["from"], Literal(value[0])), (span, SG.until, Literal(value[1]))]
            return span
        if name == "recorded_by":
            recorder = self._addresses.of("recorder", value)
            self._shared += [(recorder, RDF.type, PROV.Agent), (recorder, SDO.name, Literal(value))]
            return recorder
        # rdflib rounds a double to seven digits in Turtle.
        return Literal(Decimal(repr(value)) if isinstance(value, float) else value)


def _next_in_time(scenes: list[Node]) -> Iterator[tuple[Node, Node]]:
    """The fewest pairs from which the scenes' certain order follows. All of them would be millions in a serial."""
    numbered = sorted(scenes, key=lambda scene: scene.properties["at"])
    starts = [scene.properties["at"] for scene in numbered]
    # A set of scenes is the bits of an integer.
    before = [bits_among(starts, scene.properties["earlier"]) for scene in numbered]
    for scene, unexplained in zip(numbered, before, strict=True):
        nearest, implied = [], 0
        while unexplained:
            place = unexplained.bit_length() - 1
            nearest.append(place)
            implied |= before[place]
            unexplained &= ~(implied | 1 << place)
        yield from ((numbered[place], scene) for place in nearest if not implied >> place & 1)
