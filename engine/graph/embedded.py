"""The embedded store: kglite, in process. Its file is a cache, so any trouble with it means starting afresh."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import kglite

from storygraph.engine.errors import BadInput, GraphFailed
from storygraph.engine.graph.nodes import Node
from storygraph.engine.graph.queries import query
from storygraph.engine.graph.store import QUERY_SECONDS, WOULD_WRITE, Row, Run
from storygraph.engine.graph.updating import constrain, update

# kglite gives every node these, unasked.
_INVENTED = ("title", "type")
# A deadline does not bound memory, and kglite aborts the process when that runs out. This keeps it under a gigabyte.
_MODEST_WORK = 500_000
_OVER_BUDGET = (
    f"The query was stopped at its budget of {_MODEST_WORK:,} rows of work, before it took the machine's memory. "
    "Bound the length of its paths, name its labels and edge types, or add a LIMIT."
)


class EmbeddedStore:
    version = f"kglite {kglite.__version__}"

    def __init__(self, file: Path) -> None:
        # It would warn of every edge type that a rule names and this story has none of yet.
        kglite.set_query_warning_policy("silent")
        self._file = file
        try:
            self._graph = kglite.load(str(file))
        except (kglite.KgError, OSError, ValueError):
            self._graph = kglite.KnowledgeGraph()

    def run(self, cypher: str, parameters: dict[str, Any]) -> list[Row]:
        return _runner(self._graph)(cypher, parameters)

    def run_read_only(
        self, cypher: str, parameters: dict[str, Any], seconds: float = QUERY_SECONDS, most_rows: int | None = None
    ) -> list[Row]:
        limits: dict[str, Any] = {"row_limit": most_rows, "max_work_units": _MODEST_WORK if most_rows else None}
        try:
            with self._graph.begin_read() as reading:
                result = reading.cypher(cypher, params=parameters, timeout_ms=round(seconds * 1000), **limits)
                rows = [{"csv": result}] if isinstance(result, str) else result.to_list()
        except kglite.ReadOnlyError:
            raise BadInput(WOULD_WRITE) from None
        except (kglite.KgError, ValueError, TypeError) as error:
            if "max_work_units" in str(error):
                raise BadInput(_OVER_BUDGET) from None
            raise BadInput(f"The query failed: {error}") from None
        return [{column: _plain(value) for column, value in row.items()} for row in rows]

    def annotate(self, cypher: str, parameters: dict[str, Any]) -> None:
        self.run(cypher, parameters)

    def is_untouched(self) -> bool:
        return True

    def bring_up_to_date(self, nodes: list[Node], state: dict[str, Any], trusted: bool) -> None:
        if not trusted:
            self._graph = kglite.KnowledgeGraph()
            constrain(self.run)
        try:
            # In no transaction, since nothing reaches the file before all is written.
            update(self.run, state["story"], nodes)
            self.run(query("projection/write-state"), state)
        except GraphFailed:
            if not trusted:
                raise
            self.bring_up_to_date(nodes, state, trusted=False)
        # A story in a folder that cannot be written is still checked; it is only projected each time.
        with suppress(kglite.KgError, OSError):
            self._graph.save(str(self._file), fsync=False)

    @contextmanager
    def trial(self, scope: str) -> Iterator[Run]:
        transaction = self._graph.begin()
        try:
            yield _runner(transaction)
        finally:
            transaction.rollback()


def _plain(value: Any) -> Any:
    """Without what only this store has: its own numbers for nodes and edges, and the properties that it invents."""
    if isinstance(value, list):
        return [_plain(inner) for inner in value]
    if not isinstance(value, dict):
        return value
    if value.keys() in ({"id", "labels", "properties"}, {"id", "start", "end", "type", "properties"}):
        stored = sorted(value["properties"].items())
        properties = {name: inner for name, inner in stored if inner is not None and name not in _INVENTED}
        sort = {"labels": sorted(value["labels"])} if "labels" in value else {"type": value["type"]}
        return sort | {"properties": properties}
    return {key: _plain(inner) for key, inner in sorted(value.items())}


def _runner(target: Any) -> Run:
    def run(cypher: str, parameters: dict[str, Any]) -> list[Row]:
        try:
            rows: list[Row] = target.cypher(cypher, params=parameters).to_list()
        except kglite.KgError as error:
            raise GraphFailed(
                f"The graph failed: {error}. Deleting .storygraph/ rebuilds it, losing nothing."
            ) from None
        return rows

    return run
