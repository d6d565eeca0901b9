"""The graph as a Cypher script that builds it in any Neo4j.

Its nodes have a label and a scope of their own, so its one constraint binds nobody else's nodes, and a live projection
of the same story in the same database never meets them.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from storygraph.engine.exchange.book import grouped
from storygraph.engine.exchange.contents import Contents, Node, declared, labels
from storygraph.engine.graph.queries import query
from storygraph.engine.record.folder import digest
from storygraph.schema.graph import EDGES

# Neo4j spends its time compiling the literals, and short batches of lists cost it far less than long ones of maps.
BATCH_ROWS = 50

_ESCAPES = {"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
_SPECIAL = re.compile(r"\\[uU]|[\\'\x00-\x1f\x7f-\x9f\u2028\u2029]")


def as_script(contents: Contents, live_scope: str) -> str:
    return "\n".join(_statements(contents, f"export-{live_scope}"))


def cypher_value(value: Any) -> str:
    if isinstance(value, str):
        return f"'{_SPECIAL.sub(_escape, value)}'"
    if isinstance(value, list):
        return f"[{', '.join(map(cypher_value, value))}]"
    # Cypher has no plus sign in an exponent.
    return "null" if value is None else repr(value).lower().replace("e+", "e")


def _escape(found: re.Match[str]) -> str:
    if len(found[0]) == 2:
        # Neo4j decodes \u escapes before it looks for quotes, so a backslash and a u must never stand together.
        return rf"\\' + '{found[0][1]}"
    return _ESCAPES.get(found[0]) or rf"\u{ord(found[0]):04x}"


def _statements(contents: Contents, scope: str) -> Iterator[str]:
    def identity(node: Node) -> str:
        return f"{scope}:{node.id}"

    nodes = [contents.story, *contents.nodes]
    edition = digest(" ".join(node.id for node in nodes).encode())[:16]
    yield _filled(query("export/script-opening"), story=cypher_value(scope))
    for sort, alike in grouped(nodes, lambda node: node.sort).items():
        # A null takes away what an older export gave the node.
        rows = [[identity(node), *map(node.properties.get, declared(sort))] for node in alike]
        properties = _map_of_row(declared(sort), 1, story=scope, digest=edition)
        yield from _batches(query("export/script-nodes", labels=":".join(labels(sort))), rows, properties)
    for edge_type, edges in grouped(contents.edges, lambda edge: edge.type).items():
        names = declared(EDGES[edge_type])
        rows = [[*map(identity, (e.start, e.end, e.owner)), *map(e.properties.get, names)] for e in edges]
        yield from _batches(query("export/script-edges", type=edge_type), rows, _map_of_row(["owner", *names], 2))
    yield _filled(query("export/script-closing"), story=cypher_value(scope), digest=cypher_value(edition))


def _map_of_row(names: Iterable[str], first: int, **constants: str) -> str:
    entries = [f"{name}: row[{place}]" for place, name in enumerate(names, first)]
    entries += (f"{name}: {cypher_value(value)}" for name, value in constants.items())
    return "{" + ", ".join(entries) + "}"


def _batches(statement: str, rows: list[list[Any]], properties: str) -> Iterator[str]:
    for first in range(0, len(rows), BATCH_ROWS):
        lines = ",\n".join(f"  {cypher_value(row)}" for row in rows[first : first + BATCH_ROWS])
        yield _filled(statement, rows=f"[\n{lines}\n]", properties=properties)


def _filled(statement: str, **values: str) -> str:
    """cypher-shell and Browser set parameters in different ways, so the script has none."""
    return re.sub(r"\$(\w+)", lambda found: values[found[1]], statement)
