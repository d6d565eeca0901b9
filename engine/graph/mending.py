"""Finding what was changed in a shared store behind our back, so that the next update writes it again."""

from collections import Counter, defaultdict
from typing import Any

from storygraph.engine.graph.nodes import Node
from storygraph.engine.graph.queries import query
from storygraph.engine.graph.store import Run
from storygraph.engine.graph.updating import FAMILY, LABELS, identity
from storygraph.schema.graph import EDGES

_OUR_LABELS = {*LABELS, *FAMILY.values()}


def mend(run: Run, scope: str, nodes: list[Node]) -> None:
    """Afterwards a node either agrees with `nodes`, its edges included, or has a digest that says it does not.

    Nodes that we did not make are left alone, and so are their edges, unless an edge would pass for one of our facts.
    """

    def ask(name: str, **parameters: Any) -> list[dict[str, Any]]:
        return run(query(f"neo4j/{name}", labels="|".join(sorted(_OUR_LABELS))), {"story": scope, **parameters})

    wanted = {identity(scope, node.address): node for node in nodes}
    kept, misfits, changed = {}, [], set()
    for row in ask("stored-nodes"):
        stored = row["properties"]
        node = wanted.get(key) if isinstance(key := stored.pop("id", None), str) and key not in kept else None
        label = node.address.label if node else ""
        if not node or _OUR_LABELS.intersection(row["labels"]) != {label, FAMILY.get(label, label)}:
            misfits.append(row["element"])
            continue
        kept[key] = row["element"]
        own = {"story": scope, "key": node.address.key, "digest": node.digest()}
        if stored != _present(node.properties | own):
            changed.add(key)
    ask("delete-stored-nodes", elements=misfits)

    edges: dict[str, Counter[str]] = defaultdict(Counter)
    strays, key_of = [], {element: key for key, element in kept.items()}
    for row in ask("stored-edges", elements=list(key_of)):
        owner, ends = row["properties"].pop("owner", None), [key_of.get(row[end]) for end in ("start", "finish")]
        if all(ends) and isinstance(owner, str) and owner in kept:
            edges[owner][_written(row["type"], ends, row["properties"])] += 1
        elif all(ends) or row["type"] in EDGES:
            strays.append(row["element"])
    ask("delete-stored-edges", elements=strays)

    for key in kept.keys() - changed:
        ours = (
            _written(edge.type, [identity(scope, edge.start), identity(scope, edge.end)], edge.properties)
            for edge in wanted[key].edges
        )
        if Counter(ours) != edges[key]:
            changed.add(key)
    ask("blank-nodes", elements=[kept[key] for key in changed])


def _present(properties: dict[str, Any]) -> dict[str, Any]:
    """Neo4j stores no nulls."""
    return {name: value for name, value in properties.items() if value is not None}


def _written(edge_type: str, ends: list[Any], properties: dict[str, Any]) -> str:
    return repr((edge_type, ends, sorted(_present(properties).items())))
