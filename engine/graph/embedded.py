"""The embedded store: kglite, in process. Its file is a cache, so any trouble with it means starting afresh."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

import kglite

from storygraph.engine.errors import BadInput, GraphFailed

Row: TypeAlias = dict[str, Any]
Run: TypeAlias = Callable[[str, dict[str, Any]], list[Row]]

QUERY_SECONDS = 120


class EmbeddedStore:
    version = f"kglite {kglite.__version__}"

    def __init__(self, file: Path) -> None:
        # It would warn of every edge type that a rule names and this story has none of yet.
        kglite.set_query_warning_policy("silent")
        self._file = file
        try:
            self._graph = kglite.load(str(file))
        except (kglite.KgError, OSError, ValueError):
            self.clear()

    def clear(self) -> None:
        self._graph = kglite.KnowledgeGraph()

    def run(self, cypher: str, parameters: dict[str, Any]) -> list[Row]:
        return _runner(self._graph)(cypher, parameters)

    def run_read_only(self, cypher: str, parameters: dict[str, Any]) -> list[Row]:
        """For a query of the author's own, whose failure is bad input and no fault of the store."""
        try:
            with self._graph.begin_read() as reading:
                result = reading.cypher(cypher, params=parameters, timeout_ms=QUERY_SECONDS * 1000)
                rows = [{"csv": result}] if isinstance(result, str) else result.to_list()
        except kglite.ReadOnlyError:
            raise BadInput("This query would write. The graph follows the story's files, so edit those.") from None
        except (kglite.KgError, ValueError, TypeError) as error:
            raise BadInput(f"The query failed: {error}") from None
        return rows

    @contextmanager
    def transaction(self, keep: bool) -> Iterator[Run]:
        transaction = self._graph.begin()
        try:
            yield _runner(transaction)
        except BaseException:
            transaction.rollback()
            raise
        if not keep:
            transaction.rollback()
            return
        transaction.commit()
        # A story in a folder that cannot be written is still checked; it is only projected each time.
        with suppress(kglite.KgError, OSError):
            self._graph.save(str(self._file), fsync=False)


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
