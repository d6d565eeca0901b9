"""An author's SPARQL, which may read the story's RDF and nothing else."""

import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from itertools import count
from typing import Any

from rdflib import Graph, Literal, URIRef
from rdflib.plugins.sparql.algebra import translateQuery
from rdflib.plugins.sparql.operators import register_custom_function
from rdflib.plugins.sparql.parser import parseQuery, parseUpdate
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.plugins.sparql.sparql import Query, SPARQLError

from storygraph.engine.errors import BadInput
from storygraph.engine.exchange.contents import read_contents
from storygraph.engine.exchange.rdf import as_rdf
from storygraph.engine.exchange.vocabulary import SG, Addresses
from storygraph.engine.graph.isolation import MOST_MEMORY, memory_taken
from storygraph.engine.graph.story_graph import StoryGraph

QUERY_SECONDS = 120
# rdflib follows a path such as `time:before+` by recursion, a level for each scene.
_DEEPEST_PATH = 10_000
_BETWEEN_LOOKS = 1_000
_FETCHING = {"ServiceGraphPattern": "SERVICE", "DatasetClause": "FROM"}

# Without a handler, rdflib's warning about an ill-typed literal is printed with a traceback.
logging.getLogger("rdflib").addHandler(logging.NullHandler())


def ask_sparql(graph: StoryGraph, text: str) -> list[dict[str, Any]]:
    """A SELECT gives its rows, an ASK one row with `answer`, and a CONSTRUCT or DESCRIBE a row for each triple."""
    prefixes = Addresses(graph.rows("export/story")[0]["name"]).prefixes
    prepared = _prepared(text, prefixes)
    rdf = _Hurried(as_rdf(read_contents(graph)))
    try:
        with _deep_recursion():
            columns, rows = _answer(rdf, prepared, text)
    except BadInput:
        raise
    except MemoryError:
        raise BadInput("The query was stopped when memory ran out. Narrow it, or add a LIMIT.") from None
    # rdflib raises a bare Exception for much that is the query's fault.
    except Exception as error:
        raise BadInput(f"The query failed: {error}") from None
    return [{column: _plain(value, prefixes) for column, value in zip(columns, row, strict=True)} for row in rows]


def _prepared(text: str, prefixes: Mapping[str, str]) -> Query:
    try:
        parsed = parseQuery(text)
    except Exception as error:
        if _is_update(text):
            raise BadInput("This query would write. The graph follows the story's files, so edit those.") from None
        raise BadInput(f"This is not SPARQL: {error}") from None
    try:
        prepared = translateQuery(parsed, initNs=prefixes)
    except Exception as error:
        raise BadInput(f"The query failed: {error}") from None
    # The algebra keeps the pattern of an EXISTS to one side, so the parse tree is searched as well.
    _refuse_fetching([prepared.algebra, parsed])
    return prepared


def _is_update(text: str) -> bool:
    try:
        return bool(parseUpdate(text).request)
    except Exception:
        return False


def _refuse_fetching(part: object) -> None:
    if isinstance(part, CompValue):
        if keyword := _FETCHING.get(part.name):
            raise BadInput(f"A query reads the story's graph and nothing else, so {keyword} is not allowed.")
        part = list(part.values())
    if isinstance(part, Iterable) and not isinstance(part, str):
        for inner in part:
            _refuse_fetching(inner)


def _answer(rdf: Graph, prepared: Query, text: str) -> tuple[list[str], list[Any]]:
    result = rdf.query(prepared)
    if result.type == "ASK":
        return ["answer"], [[Literal(bool(result.askAnswer))]]
    if result.type != "SELECT":
        return ["subject", "predicate", "object"], sorted(result, key=repr)
    variables = list(result.vars or ())
    if re.search(r"^(?:(?!\bSELECT\b).)*SELECT\s*(?:DISTINCT|REDUCED)?\s*\*", text, re.IGNORECASE | re.DOTALL):
        # rdflib gives these in an order that changes from run to run.
        named = re.findall(r"[?$](\w+)", text)
        variables.sort(key=lambda variable: named.index(str(variable)) if str(variable) in named else len(named))
    return list(map(str, variables)), [[row.get(variable) for variable in variables] for row in result.bindings]


def _plain(value: object, prefixes: Mapping[str, str]) -> Any:
    if isinstance(value, URIRef):
        fitting = [(len(start), prefix) for prefix, start in prefixes.items() if str(value).startswith(start)]
        length, prefix = max(fitting, default=(0, ""))
        return f"{prefix}:{value[length:]}" if length else str(value)
    if isinstance(value, Literal) and isinstance(value.value, int):
        return value.value
    # JSON has no NaN and no infinity.
    if isinstance(value, Literal) and isinstance(value.value, float | Decimal) and Decimal(value.value).is_finite():
        return float(value.value)
    return None if value is None else str(value)


class _Hurried(Graph):
    """rdflib has no limit on time or memory, but a long query keeps coming back for triples."""

    def __init__(self, rdf: Graph) -> None:
        super().__init__(rdf.store, rdf.identifier, rdf.namespace_manager)
        self._deadline = time.monotonic() + QUERY_SECONDS
        self._most_memory = memory_taken() + MOST_MEMORY
        self._given = count()

    def triples(self, triple: Any) -> Any:
        for found in super().triples(triple):
            if time.monotonic() >= self._deadline:
                raise BadInput(f"The query was stopped after {QUERY_SECONDS} seconds. Narrow it, or ask in Cypher.")
            if next(self._given) % _BETWEEN_LOOKS == 0 and memory_taken() > self._most_memory:
                limit = f"its limit of {MOST_MEMORY >> 20:,} MB of memory"
                raise BadInput(f"The query was stopped at {limit}. Narrow it, or add a LIMIT.")
            yield found


@contextmanager
def _deep_recursion() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST_PATH))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _before(call: Any, bindings: Any) -> Literal:
    """`sg:before(?a, ?b)`, the twin of Cypher's macro."""
    if len(call.expr or ()) != 2:
        raise BadInput("sg:before compares two things, as in sg:before(?fact, ?scene).")
    (one, other), rdf = call.expr, bindings.ctx.graph
    if (at := rdf.value(one, SG.at)) is None:
        raise SPARQLError("It has no place in story time.")
    spans = rdf.objects(other, SG.earlier)
    return Literal(
        any(rdf.value(span, SG["from"]).value <= at.value < rdf.value(span, SG.until).value for span in spans)
    )


register_custom_function(SG.before, _before, override=True, raw=True)
