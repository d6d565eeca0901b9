"""Bringing a store up to date with a projection, writing only what differs."""

from collections import defaultdict
from typing import Any

from storygraph.engine.graph.nodes import Address, Node
from storygraph.engine.graph.queries import query
from storygraph.engine.graph.store import Run
from storygraph.schema.entities import KINDS

# A second label, by which a query takes in several kinds of node at once.
FAMILY = {kind.title(): "Entity" for kind in KINDS} | {"Scene": "Source", "Bible": "Source"}
LABELS = (*FAMILY, "Chapter", "Paradox")
_BATCH = 5_000


def constrain(run: Run) -> None:
    """Give an empty store the uniqueness constraints that the schema declares."""
    from storygraph.schema.graph import unique_properties

    for label, name in unique_properties():
        run(query("projection/constrain", label=label, property=name), {})


def identity(scope: str, address: Address) -> str:
    return f"{scope}:{address.label.lower()}:{address.key}"


def update(run: Run, scope: str, nodes: list[Node]) -> None:
    def write(name: str, rows: list[Any], **labels: str) -> None:
        for start in range(0, len(rows), _BATCH):
            run(query(f"projection/{name}", **labels), {"story": scope, "rows": rows[start : start + _BATCH]})

    stored = {
        row["id"]: (label, row["digest"])
        for label in LABELS
        for row in run(query("projection/digests", label=label), {"story": scope})
    }
    changed: dict[str, list[dict[str, Any]]] = defaultdict(list)
    edges: dict[tuple[str, str, str], list[dict[str, Any]]] = defaultdict(list)
    outdated = []
    for node in nodes:
        owner, digest = identity(scope, node.address), node.digest()
        if known := stored.pop(owner, None):
            if known[1] == digest:
                continue
            outdated.append(owner)
        properties = node.properties | {"story": scope, "key": node.address.key, "digest": digest}
        changed[node.address.label].append({"id": owner, "properties": properties})
        for edge in node.edges:
            ends = {"start": identity(scope, edge.start), "finish": identity(scope, edge.end)}
            edges[edge.type, edge.start.label, edge.end.label].append(
                ends | {"properties": edge.properties | {"owner": owner}}
            )

    for label in LABELS:
        write("delete-nodes", [owner for owner, known in stored.items() if known[0] == label], label=label)
    for family in ("Entity", "Source", "Paradox"):
        write("delete-edges", [*outdated, *stored], family=family)
    for label, rows in changed.items():
        write("write-nodes", rows, label=label, family=FAMILY.get(label, label))
    for (edge_type, start, finish), rows in edges.items():
        write("write-edges", rows, type=edge_type, start=start, finish=finish)
