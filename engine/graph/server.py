"""The Neo4j store: a server, a cluster or Aura, which other stories and other programs may share."""

import atexit
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions
from neo4j.graph import Node as StoredNode
from neo4j.graph import Path as StoredPath
from neo4j.graph import Relationship

from storygraph.engine.errors import BadInput, GraphFailed
from storygraph.engine.graph.address import Address
from storygraph.engine.graph.nodes import Node
from storygraph.engine.graph.queries import query
from storygraph.engine.graph.scoping import scoped
from storygraph.engine.graph.store import QUERY_SECONDS, WOULD_WRITE, OutOfTime, Row, Run
from storygraph.engine.graph.updating import FAMILY, LABELS, update
from storygraph.engine.record.folder import digest
from storygraph.engine.saving import write_bytes

T = TypeVar("T")

_CONNECT_SECONDS = 4
_RETRY_SECONDS = 2
# The driver's own default, which lets a cluster elect a new leader. A lone server has none to wait for.
_CLUSTER_RETRY_SECONDS = 30
_ALL_AT_ONCE = -1
_NOT_THE_QUERYS_FAULT = ("Security.Unauthorized", "Security.Credentials", "Security.Authentication", "Database.")


@cache
def driver_for(address: Address) -> neo4j.Driver:
    # Without a handler, Python would print the driver's every retry.
    logging.getLogger("neo4j").addHandler(logging.NullHandler())
    driver = neo4j.GraphDatabase.driver(
        address.uri,
        auth=(address.username, address.password) if address.password else None,
        connection_timeout=_CONNECT_SECONDS,
        connection_acquisition_timeout=_CONNECT_SECONDS + 1,
        max_transaction_retry_time=_CLUSTER_RETRY_SECONDS if address.scheme.startswith("neo4j") else _RETRY_SECONDS,
        # A connection may have died during a model call.
        liveness_check_timeout=5,
        notifications_min_severity="OFF",
        telemetry_disabled=True,
    )
    atexit.register(driver.close)
    return driver


class Neo4jStore:
    """`seen` is a file that keeps the database's bookmark, which every committed write by anyone changes."""

    version = "neo4j"

    def __init__(self, address: Address, seen: Path) -> None:
        self.address, self._seen = address, seen
        self._connected = False
        self._bookmarks = neo4j.Bookmarks.from_raw_values(())
        with self._session() as session:
            # Outside a managed transaction, so that a server that is down is not tried again and again.
            session.run("RETURN 1").consume()
        self._connected = True

    def run(self, cypher: str, parameters: dict[str, Any]) -> list[Row]:
        with self._session() as session:
            return session.execute_read(_rows, cypher, parameters)

    def run_read_only(
        self, cypher: str, parameters: dict[str, Any], seconds: float = QUERY_SECONDS, most_rows: int | None = None
    ) -> list[Row]:
        @neo4j.unit_of_work(timeout=seconds)
        def read(transaction: neo4j.ManagedTransaction) -> list[Row]:
            # A read transaction refuses writes to the graph, but not every command that manages the server.
            if transaction.run(f"EXPLAIN\n{cypher}", parameters).consume().query_type != "r":
                raise BadInput(WOULD_WRITE)
            records = islice(transaction.run(scoped(cypher), parameters), most_rows)
            return [{column: _plain(value) for column, value in dict(record).items()} for record in records]

        with self._session(fetch_size=most_rows or _ALL_AT_ONCE) as session, _as_the_authors(seconds):
            return session.execute_read(read)

    def run_rule(self, cypher: str, parameters: dict[str, Any], seconds: float, trial: Run | None) -> list[Row]:
        if trial is None:
            return self.run_read_only(cypher, parameters, seconds)
        # The trial's transaction is rolled back, and has no time limit of its own.
        with _as_the_authors(seconds):
            return trial(scoped(cypher), parameters)

    def annotate(self, cypher: str, parameters: dict[str, Any]) -> None:
        untouched = self.is_untouched()
        self._write(lambda run: run(cypher, parameters))
        if untouched:
            self._vouch()

    def is_untouched(self) -> bool:
        with suppress(OSError):
            return self._seen.read_bytes() == self._latest()
        return False

    def bring_up_to_date(self, nodes: list[Node], state: dict[str, Any], trusted: bool) -> None:
        scope = state["story"]

        def work(run: Run) -> None:
            run(query("neo4j/lock"), {"story": scope})
            if not trusted:
                from storygraph.engine.graph.mending import mend

                mend(run, scope, nodes)
            update(run, scope, nodes)
            run(query("projection/write-state"), state)

        # Projecting takes a while, and the bookmark that is kept below would vouch for a write made meanwhile.
        if not (trusted := trusted and self.is_untouched()):
            self._install_schema()
        self._write(work)
        self._vouch()

    @contextmanager
    def trial(self, scope: str) -> Iterator[Run]:
        # Not a managed transaction, which would commit.
        with self._session() as session:
            transaction = session.begin_transaction()
            try:
                _rows(transaction, query("neo4j/lock"), {"story": scope})
                yield partial(_rows, transaction)
            finally:
                transaction.close()

    def stories(self, scope: str) -> list[Row]:
        return self.run(query("neo4j/stories"), {"story": scope})

    def forget(self, scope: str) -> int:
        """Remove a story's graph, and return how many nodes it had."""
        cypher = query("neo4j/forget", labels="|".join(sorted({*LABELS, *FAMILY.values(), "Story"})))
        total = 0
        while removed := self._write(lambda run: run(cypher, {"story": scope}))[0]["removed"]:
            total += removed
        return total

    def _vouch(self) -> None:
        with suppress(OSError):
            write_bytes(self._seen, self._latest())

    def _latest(self) -> bytes:
        self.run("RETURN 1", {})
        return digest(repr((self.address.uri, sorted(self._bookmarks.raw_values))).encode()).encode()

    def _write(self, work: Callable[[Run], T]) -> T:
        with self._session() as session:
            return session.execute_write(lambda transaction: work(partial(_rows, transaction)))

    def _install_schema(self) -> None:
        from storygraph.schema.graph import EDGES, indexed_properties, property_names, unique_properties

        indexes = self.run("SHOW INDEXES YIELD labelsOrTypes, properties", {})
        present = {(*(row["labelsOrTypes"] or ()), *(row["properties"] or ())) for row in indexes}
        wanted = {pair: ["neo4j/index"] for pair in indexed_properties()}
        wanted |= {pair: ["projection/constrain", "neo4j/index"] for pair in unique_properties()}
        for (label, name), choices in wanted.items():
            for choice in choices if (label, name) not in present else ():
                # Someone else's nodes may repeat an id, or this user may not change the schema. Both only cost time.
                with self._session() as session, suppress(exceptions.ClientError, exceptions.DatabaseError):
                    session.execute_write(_rows, query(choice, label=label, property=name), {})
                    break
        for kind, names in (("RelationshipType", list(EDGES)), ("Property", property_names())):
            with self._session() as session, suppress(exceptions.ClientError):
                session.execute_write(_rows, query("neo4j/names", kind=kind), {"names": names})

    @contextmanager
    def _session(self, fetch_size: int = _ALL_AT_ONCE) -> Iterator[neo4j.Session]:
        """Each session waits for what the last one saw, so that a cluster never answers from the past."""
        try:
            driver = driver_for(self.address)
            database = self.address.database
            with driver.session(database=database, bookmarks=self._bookmarks, fetch_size=fetch_size) as session:
                yield session
                self._bookmarks = session.last_bookmarks()
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise self._failure(error) from None
        except ValueError as error:
            # The driver reports a host name that does not resolve in this way.
            if self._connected:
                raise
            raise self._failure(error) from None

    def _failure(self, error: Exception) -> GraphFailed:
        address, code = self.address, getattr(error, "code", None) or ""
        said = " ".join(str(getattr(error, "message", None) or error).split())
        if isinstance(error, exceptions.AuthError) or "AuthenticationRateLimit" in code:
            cause = f"refused the password of the user '{address.username}'. Check NEO4J_USERNAME and NEO4J_PASSWORD"
            cause = cause if address.password else "needs a password. Set NEO4J_PASSWORD beside NEO4J_URI"
        elif "DatabaseNotFound" in code:
            cause = f"has no database named '{address.database}'. Check NEO4J_DATABASE"
        elif isinstance(error, exceptions.Neo4jError):
            cause = f"failed: {said.rstrip('.')}"
        elif self._connected:
            cause = "stopped answering: the connection was lost"
        else:
            detail = f" ({said[:200]})" if "ssl" in said.lower() or "certificate" in said.lower() else ""
            cause = f"cannot be reached{detail}. Start it, or unset NEO4J_URI to use the embedded graph"
        if address.password and len(address.password) >= 8:
            cause = cause.replace(address.password, "[hidden]")
        return GraphFailed(
            f"Neo4j at {address.uri} {cause}. The story's files are whole, and the next command catches the graph up."
        )


@contextmanager
def _as_the_authors(seconds: float) -> Iterator[None]:
    """What goes wrong with an author's query is bad input. Neo4j looks at its clock only now and then."""
    deadline = time.monotonic() + seconds
    try:
        yield
    except exceptions.ClientError as error:
        if any(kind in (error.code or "") for kind in _NOT_THE_QUERYS_FAULT):
            raise
        if time.monotonic() < deadline:
            raise BadInput(f"The query failed: {error.message}".replace('"EXPLAIN"\n', "")) from None
        raise OutOfTime(seconds) from None
    except exceptions.TransientError as error:
        if "Memory" not in (error.code or ""):
            raise
        raise BadInput(f"The query needs more memory than Neo4j allows it: {error.message}") from None
    if time.monotonic() >= deadline:
        raise OutOfTime(seconds)


def _rows(
    transaction: neo4j.ManagedTransaction | neo4j.Transaction, cypher: str, parameters: dict[str, Any]
) -> list[Row]:
    result = transaction.run(cypher, parameters)
    columns = result.keys()
    return [dict(zip(columns, record, strict=True)) for record in result]


def _plain(value: Any) -> Any:
    if isinstance(value, StoredNode):
        return {"labels": sorted(value.labels), "properties": dict(sorted(value.items()))}
    if isinstance(value, Relationship):
        return {"type": value.type, "properties": dict(sorted(value.items()))}
    if isinstance(value, StoredPath):
        return {"nodes": _plain(list(value.nodes)), "relationships": _plain(list(value.relationships))}
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in sorted(value.items())}
    return [_plain(inner) for inner in value] if isinstance(value, list) else value
