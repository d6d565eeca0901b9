"""What the embedded engine and Neo4j each provide. The same `.cypher` files run on both."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeAlias

from storygraph.engine.errors import BadInput
from storygraph.engine.graph.nodes import Node

Row: TypeAlias = dict[str, Any]
Run: TypeAlias = Callable[[str, dict[str, Any]], list[Row]]

QUERY_SECONDS = 120
WOULD_WRITE = "This query would write. The graph follows the story's files, so edit those."


class OutOfTime(BadInput):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The query was stopped after {seconds:g} seconds. Narrow it.")


class Store(Protocol):
    version: str

    def run(self, cypher: str, parameters: dict[str, Any]) -> list[Row]:
        """One of our own queries."""

    def run_read_only(
        self, cypher: str, parameters: dict[str, Any], seconds: float = QUERY_SECONDS, most_rows: int | None = None
    ) -> list[Row]:
        """A query of the author's, whose failure is bad input and no fault of the store.

        With `most_rows`, the rest are left out, and a query that would take this machine's memory is stopped.
        """

    def run_rule(self, cypher: str, parameters: dict[str, Any], seconds: float, trial: Run | None) -> list[Row]:
        """As `run_read_only`, with every row and in bounded memory. It sees what the `trial` supposes."""

    def annotate(self, cypher: str, parameters: dict[str, Any]) -> None:
        """One of our own writes, which leaves the projection as it is."""

    def is_untouched(self) -> bool:
        """Whether nothing else can have written to the store since this story last did."""

    def bring_up_to_date(self, nodes: list[Node], state: dict[str, Any], trusted: bool) -> None:
        """Unless it is `trusted`, what the store holds of the story may be anything at all."""

    def trial(self, scope: str) -> AbstractContextManager[Run]:
        """A transaction that is always rolled back."""
