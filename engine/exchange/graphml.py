"""The graph as GraphML, for Gephi and its like, which take only single values."""

import re
from typing import Any
from xml.etree import ElementTree

import networkx as nx
from networkx.readwrite.graphml import GraphMLWriter

from storygraph.engine.exchange.contents import Contents, Edge, is_span

_NOT_XML = re.compile(r"[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def as_network(contents: Contents) -> "nx.MultiDiGraph[str]":
    network: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for node in contents.nodes:
        about = node.properties | {"kind": node.label.lower()}
        network.add_node(node.id, **_flat({"label": about.pop("name"), **about}))
    for number, edge in enumerate(contents.edges):
        # The key becomes the edge's id, which GraphML wants unique in the whole file.
        about = {"label": _caption(edge), "kind": edge.type, **edge.properties}
        network.add_edge(edge.start.id, edge.end.id, key=f"e{number}", **_flat(about))
    return network


def as_graphml(contents: Contents) -> str:
    writer: Any = GraphMLWriter(as_network(contents))
    # Gephi takes the keys `d3` and `d7` for labels, and networkx's own named keys clash between nodes and edges.
    keys = {key.get("id"): key for key in writer.xml.iter("key")}
    for key in keys.values():
        key.set("id", f"{key.get('for')}_{key.get('attr.name')}")
    for data in writer.xml.iter("data"):
        key = keys[data.get("key")]
        data.set("key", key.get("id"))
        if key.get("attr.type") == "boolean":
            data.text = data.text.lower()
    ElementTree.indent(writer.xml)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(writer.xml, encoding="unicode")}\n'


def _caption(edge: Edge) -> str:
    if relation := edge.properties.get("relation"):
        return f"no longer {relation}" if edge.properties["ends"] else str(relation)
    return edge.type.lower().replace("_", " ")


def _flat(properties: dict[str, Any]) -> dict[str, Any]:
    # `at` means something only beside `earlier`, which a drawing does not have.
    kept = {name: value for name, value in properties.items() if name != "at" and value != [] and not is_span(value)}
    joined = {name: "; ".join(value) if isinstance(value, list) else value for name, value in kept.items()}
    return {name: _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value for name, value in joined.items()}
