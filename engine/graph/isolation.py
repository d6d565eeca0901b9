"""An author's Cypher on the embedded store, in a process of its own.

kglite aborts its process when memory runs out, and looks at neither its clock nor its budget inside an expression.
"""

import faulthandler
import mmap
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

import kglite

from storygraph.engine.errors import BadInput
from storygraph.engine.graph.store import WOULD_WRITE, OutOfTime, Row

MOST_MEMORY = 2**30  # beyond what the graph takes
MOST_RESULT = 64 * 2**20
_MOST_WORK = 500_000
_NARROW_IT = "Bound the length of its paths, name its labels and edge types, or add a LIMIT."
# kglite gives every node these, unasked.
_INVENTED = ("title", "type")
# What its allocator and its threads set aside counts against the cap: a gigabyte at once, unless they are told.
_FRUGAL = {"MIMALLOC_ARENA_RESERVE": "32MiB", "RAYON_NUM_THREADS": "4", "RUST_BACKTRACE": "0"}
# As Rust, Python and the bridge between them each say it.
_OUT_OF_MEMORY = ("memory allocation of", "MemoryError", "PyObject pointer is null")


def run_isolated(
    graph: kglite.KnowledgeGraph,
    cypher: str,
    parameters: dict[str, Any],
    seconds: float,
    most_rows: int | None,
    capped: bool,
) -> list[Row]:
    """`most_rows` brings the budget of work with it. `capped` limits its memory, and the size of its result."""
    caps = (MOST_MEMORY, MOST_RESULT) if capped else (None, None)
    ended = subprocess.run(
        # Without -P, a file in the story's folder could stand in for a module.
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((graph.to_bytes(), cypher, parameters, seconds, most_rows, *caps)),
        capture_output=True,
        env=os.environ | _FRUGAL,
    )
    if ended.returncode:
        raise _why_stopped(ended.returncode, ended.stderr.decode(errors="replace"), seconds, capped)
    answer: list[Row] | BadInput = pickle.loads(ended.stdout)
    if isinstance(answer, BadInput):
        raise answer
    return answer


def _why_stopped(code: int, said: str, seconds: float, capped: bool) -> BadInput:
    if "Timeout (" in said:
        return OutOfTime(seconds)
    if any(words in said for words in _OUT_OF_MEMORY):
        limit = f"at its limit of {MOST_MEMORY >> 20:,} MB of memory" if capped else "when memory ran out"
        return BadInput(f"The query was stopped {limit}. {_NARROW_IT}")
    last_words = said.strip().rpartition("\n")[2][:200] or f"status {code}"
    return BadInput(f"The query failed: the process that ran it ended with {last_words}. {_NARROW_IT}")


def _answer(
    saved: bytes,
    cypher: str,
    parameters: dict[str, Any],
    seconds: float,
    most_rows: int | None,
    most_memory: int | None,
    most_result: int | None,
) -> bytes:
    kglite.set_query_warning_policy("silent")
    graph = kglite.from_bytes(saved)
    _cap_memory(most_memory)
    # Its watchdog needs no GIL, and ends this process even if the one that asked has been killed.
    faulthandler.dump_traceback_later(seconds, exit=True)
    answer = pickle.dumps(_rows(graph, cypher, parameters, most_rows))
    faulthandler.cancel_dump_traceback_later()
    if most_result and len(answer) > most_result:
        raise BadInput(f"The query gives more than {most_result >> 20} MB. Return less of each row, or add a LIMIT.")
    return answer


def memory_taken() -> int:
    """By this process's data, in bytes. Only Linux says, and elsewhere it is 0."""
    return int(Path("/proc/self/statm").read_text().split()[5]) * mmap.PAGESIZE if sys.platform == "linux" else 0


def _cap_memory(most: int | None) -> None:
    # Only Linux counts mapped memory against the limit.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if most:
            taken = memory_taken()
            soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
            if soft == resource.RLIM_INFINITY or taken + most < soft:
                resource.setrlimit(resource.RLIMIT_DATA, (taken + most, hard))


def _rows(graph: kglite.KnowledgeGraph, cypher: str, parameters: dict[str, Any], most_rows: int | None) -> list[Row]:
    limits: dict[str, Any] = {"row_limit": most_rows, "max_work_units": _MOST_WORK if most_rows else None}
    try:
        with graph.begin_read() as reading:
            result = reading.cypher(cypher, params=parameters, timeout_ms=0, **limits)
            rows = [{"csv": result}] if isinstance(result, str) else result.to_list()
    except kglite.ReadOnlyError:
        raise BadInput(WOULD_WRITE) from None
    except (kglite.KgError, ValueError, TypeError) as error:
        if most_rows and "max_work_units" in str(error):
            budget = f"its budget of {_MOST_WORK:,} rows of work, before it took the machine's memory"
            raise BadInput(f"The query was stopped at {budget}. {_NARROW_IT}") from None
        raise BadInput(f"The query failed: {error}") from None
    return [{column: _plain(value) for column, value in row.items()} for row in rows]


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


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(_answer(*pickle.load(sys.stdin.buffer)))
    except BadInput as refusal:
        sys.stdout.buffer.write(pickle.dumps(refusal))
