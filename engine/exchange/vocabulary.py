"""The RDF terms for `schema/graph.py`, and the addresses of one story's things."""

from collections.abc import Iterator
from functools import cache
from typing import TypeAlias
from urllib.parse import quote

from rdflib import OWL, PROV, RDF, RDFS, SDO, TIME, XSD, Literal, Namespace, URIRef

from storygraph.engine.exchange.contents import Node, Sort, declared
from storygraph.schema.fields import to_id
from storygraph.schema.graph import EDGES, NODES, Entity, Source

Triple: TypeAlias = tuple[URIRef, URIRef, URIRef | Literal]

SG = Namespace("urn:storygraph:term:")

# Both are stated of each node, since few tools infer a superclass.
WIDER_CLASSES = {
    "Story": (SDO.CreativeWork,),
    "Chapter": (SDO.Chapter,),
    "Scene": (SDO.CreativeWork, TIME.TemporalEntity),
    "Source": (PROV.Entity,),
    "Character": (SDO.Person,),
    "Group": (SDO.Organization,),
    "Place": (SDO.Place,),
    "Event": (SDO.Event,),
}
_BORROWED = {
    "name": SDO.name,
    "aliases": SDO.alternateName,
    "description": SDO.description,
    "summary": SDO.abstract,
    "words": SDO.wordCount,
    "recorded_by": PROV.wasAttributedTo,
}
_WIDER_PROPERTIES = {
    "scene": PROV.wasDerivedFrom,
    "inside": SDO.containedInPlace,
    "inChapter": SDO.isPartOf,
    "setIn": SDO.contentLocation,
}
_MEANINGS = {
    "told": "Its place in the telling. A smaller number is told sooner.",
    "at": "Names its moment in story time. The size means nothing.",
    "earlier": "A span of moments that certainly come before it.",
    "from": "The first moment of a span.",
    "until": "The moment just past a span's last.",
    "mode": "real, claimed or imagined.",
    "quote": "The passage that shows it.",
    "scene": "The scene that states it. What the bible states has none.",
}


@cache
def term(name: str) -> URIRef:
    """The predicate for a property or an edge type: `reveal_in` is `sg:revealIn`, and `DIES_IN` is `sg:diesIn`."""
    first, *rest = name.lower().split("_")
    return _BORROWED.get(name) or SG[first + "".join(word.title() for word in rest)]


def definitions() -> Iterator[Triple]:
    """The vocabulary goes into every export, since a URN cannot be looked up."""
    for sort in (*NODES, Entity, Source):
        name = SG[sort.__name__]
        yield name, RDF.type, OWL.Class
        yield name, RDFS.comment, Literal(sort.__doc__)
        families = [SG[family.__name__] for family in (Entity, Source) if family in sort.__bases__]
        yield from ((name, RDFS.subClassOf, wider) for wider in (*families, *WIDER_CLASSES.get(sort.__name__, ())))
    yield SG.Fact, RDF.type, OWL.Class
    yield SG.Fact, RDFS.comment, Literal("What a scene or the bible states, with its passage and its two clocks.")
    yield from ((SG.Fact, RDFS.subClassOf, wider) for wider in (RDF.Statement, PROV.Entity))
    for edge_type, edge in EDGES.items():
        yield term(edge_type), RDF.type, OWL.ObjectProperty
        yield term(edge_type), RDFS.comment, Literal(edge.__doc__)
    sorts: list[Sort] = [*NODES, *EDGES.values()]
    properties = {name for owner in sorts for name in declared(owner)} | set(_MEANINGS)
    yield from ((term(name), RDF.type, RDF.Property) for name in sorted(properties - set(_BORROWED)))
    yield from ((term(name), RDFS.comment, Literal(meaning)) for name, meaning in _MEANINGS.items())
    yield from ((SG[name], RDFS.subPropertyOf, wider) for name, wider in _WIDER_PROPERTIES.items())


class Addresses:
    """They hold the title, so that two stories can share a triple store and a copy of one keeps its addresses."""

    _PARTS = ("entity", "scene", "chapter", "paradox", "fact", "span", "day", "recorder")

    def __init__(self, title: str) -> None:
        self._root = f"urn:storygraph:story:{_local(to_id(title)) or 'untitled'}:"
        shared = {"sg": SG, "schema": SDO, "prov": PROV, "time": TIME, "rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}
        self.prefixes = {prefix: str(namespace) for prefix, namespace in shared.items()}
        self.prefixes |= {part: f"{self._root}{part}:" for part in self._PARTS} | {"story": self._root}

    def of(self, part: str, key: str) -> URIRef:
        return URIRef(self.prefixes[part] + _local(key))

    def of_node(self, node: Node) -> URIRef:
        if node.label in ("Story", "Bible"):
            return self.of("story", "itself" if node.label == "Story" else "bible")
        return self.of("entity" if issubclass(node.sort, Entity) else node.label.lower(), node.properties["key"])


def _local(key: str) -> str:
    # An IRI may hold the letters of any script, so an id stays as its author wrote it.
    return key if to_id(key) == key else quote(key, safe="").replace(".", "%2E").replace("~", "%7E")
