"""The embedded store: kglite, in process. Its file is a cache, so any trouble with it means starting afresh."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import kglite

from storygraph.engine.errors import GraphFailed
from storygraph.engine.graph.isolation import run_isolated
from storygraph.engine.graph.nodes import Node
from storygraph.engine.graph.queries import query
from storygraph.engine.graph.store import QUERY_SECONDS, Row, Run
from storygraph.engine.graph.updating import constrain, update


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
        return _Runner(self._graph)(cypher, parameters)

    def run_read_only(
        self, cypher: str, parameters: dict[str, Any], seconds: float = QUERY_SECONDS, most_rows: int | None = None
    ) -> list[Row]:
        return run_isolated(self._graph, cypher, parameters, seconds, most_rows, capped=most_rows is not None)

    def run_rule(self, cypher: str, parameters: dict[str, Any], seconds: float, trial: Run | None) -> list[Row]:
        graph = trial.graph if isinstance(trial, _Runner) else self._graph
        return run_isolated(graph, cypher, parameters, seconds, most_rows=None, capped=True)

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
        # A copy shares all that it does not change, as a transaction does, and can also be sent to another process.
        yield _Runner(self._graph.copy())


@dataclass(frozen=True)
class _Runner:
    graph: Any

    def __call__(self, cypher: str, parameters: dict[str, Any]) -> list[Row]:
        try:
            rows: list[Row] = self.graph.cypher(cypher, params=parameters).to_list()
        except kglite.KgError as error:
            raise GraphFailed(
                f"The graph failed: {error}. Deleting .storygraph/ rebuilds it, losing nothing."
            ) from None
        return rows
