"""The whole graph as plain values: the same, and in the same order, whatever store or folder it came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

from neomodel import FloatProperty

from storygraph.engine.graph.queries import query
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.schema.graph import EDGES, NODES, Story

# A class of the schema. neomodel adds to it what mypy cannot see.
Sort: TypeAlias = Any

# What the projection keeps for its own use. It differs from one folder, store or version to the next.
_BOOKKEEPING = ("uid", "story", "digest", "owner", "files", "program", "findings", "cited", "findings_of")


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    id: str  # without the scope, such as `character:ada`
    sort: Sort
    properties: dict[str, Any]  # none is null

    @property
    def label(self) -> str:
        return str(self.sort.__name__)


@dataclass(frozen=True, eq=False, slots=True)
class Edge:
    type: str
    start: Node
    end: Node
    owner: Node
    properties: dict[str, Any]


@dataclass(frozen=True)
class Contents:
    story: Node
    nodes: list[Node]  # all but `story`
    edges: list[Edge]


@cache
def declared(sort: Sort) -> dict[str, Any]:
    """The properties of a class of node or edge that say something about the story."""
    every = sort.defined_properties(aliases=False, rels=False)
    return {name: every[name] for name in sorted(every) if name not in _BOOKKEEPING}


@cache
def labels(sort: Sort) -> list[str]:
    """A node's own label first, and then its second one."""
    return list(sort.inherited_labels())


def is_span(value: Any) -> bool:
    """A list of numbers is the rules' arithmetic on time. Its order is its meaning, so it cannot be told as a set."""
    return isinstance(value, list) and any(isinstance(inner, int) for inner in value)


def read_contents(graph: StoryGraph) -> Contents:
    story = Node("story", Story, {"name": graph.rows("export/story")[0]["name"]})
    sorts = [sort for sort in NODES if sort is not Story]
    nodes = {
        row["id"]: Node(row["id"].removeprefix(f"{graph.scope}:"), sort, _values(sort, row["properties"]))
        for sort in sorts
        for row in graph.run(query("export/nodes", label=sort.__name__))
    }
    edges = []
    for sort in sorts:
        for row in graph.run(query("export/edges", label=sort.__name__)):
            start, end, owner = nodes[row["start"]], nodes[row["finish"]], nodes[row["properties"]["owner"]]
            edges.append(Edge(row["edge"], start, end, owner, _values(EDGES[row["edge"]], row["properties"])))
    return Contents(story, sorted(nodes.values(), key=_node_order), sorted(edges, key=_edge_order))


def _values(sort: Sort, stored: Mapping[str, Any]) -> dict[str, Any]:
    # Going by the schema leaves out the properties that kglite invents.
    values = {name: value for name in declared(sort) if (value := stored.get(name)) is not None}
    return values | {name: float(values[name]) for name in _fractional(sort) if name in values}


@cache
def _fractional(sort: Sort) -> list[str]:
    return [name for name, kind in declared(sort).items() if isinstance(kind, FloatProperty)]


def _node_order(node: Node) -> tuple[int, int, str]:
    return NODES.index(node.sort), node.properties.get("told", node.properties.get("number", 0)), node.id


def _edge_order(edge: Edge) -> tuple[Any, ...]:
    told = edge.properties.get("told", edge.owner.properties.get("told", 0))
    return told, edge.type, edge.start.id, edge.end.id, edge.owner.id, repr(edge.properties)
