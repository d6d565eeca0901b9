"""A story's graph, always up to date with its files."""

import gc
import hashlib
import os
import platform
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.resources import files as package_files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from storygraph.engine.errors import BadInput
from storygraph.engine.graph.address import Address, neo4j_address
from storygraph.engine.graph.queries import expand, masked, query
from storygraph.engine.graph.store import QUERY_SECONDS, Row, Run, Store
from storygraph.engine.graph.updating import update
from storygraph.engine.record.changes import current_files
from storygraph.engine.record.folder import CACHE, SETTINGS, Files, digest, with_texts

# A check of an unchanged story neither loads nor projects it, so the modules that do are imported only when needed.
if TYPE_CHECKING:
    from storygraph.engine.graph.outlines import Outlines
    from storygraph.engine.record.story import Story


class StoryGraph:
    """Every node carries the story's `scope` as `story`, and every query gets it as `$story`."""

    def __init__(self, folder: Path, files: Files, store: Store, run: Run) -> None:
        self.folder, self.files = folder, files
        self.scope = scope_of(folder)
        self._store, self._run = store, run

    @cached_property
    def story(self) -> "Story":
        from storygraph.engine.record.loading import story_of

        with _collector_paused():
            return story_of(self.files)

    @cached_property
    def _outlines(self) -> "Outlines":
        from storygraph.engine.graph.outlines import Outlines

        return Outlines(self.folder / CACHE / "outlines", _program())

    def run(self, cypher: str, **parameters: Any) -> list[Row]:
        return self._run(cypher, {"story": self.scope, **parameters})

    def rows(self, name: str, **parameters: Any) -> list[Row]:
        """Run `cypher/NAME.cypher`."""
        return self.run(query(name), **parameters)

    def annotate(self, name: str, **parameters: Any) -> None:
        """Run `cypher/NAME.cypher`, which writes something that is no part of the projection."""
        self._store.annotate(query(name), {"story": self.scope, **parameters})

    def ask(self, cypher: str, seconds: float = QUERY_SECONDS, most_rows: int | None = None) -> list[Row]:
        """Run an author's query, which may only read the graph."""
        return self._store.run_read_only(_allowed(cypher), {"story": self.scope}, seconds, most_rows)

    def ask_rule(self, cypher: str, seconds: float) -> list[Row]:
        """Run an author's rule. Unlike a query, it sees what is supposed."""
        trial = None if self._run == self._store.run else self._run
        return self._store.run_rule(_allowed(cypher), {"story": self.scope}, seconds, trial)

    @contextmanager
    def supposing(self, changed: Mapping[str, str | None]) -> Iterator["StoryGraph"]:
        """The graph as it would be with these files, and without those that are None. Nothing of it is kept."""
        from storygraph.engine.graph.projection import project

        files = with_texts(self.files, changed)
        with self._store.trial(self.scope) as run:
            supposed = StoryGraph(self.folder, files, self._store, run)
            with _collector_paused():
                update(run, self.scope, project(files, self._outlines))
            yield supposed

    def premised(self, changed: Mapping[str, str | None]) -> "StoryGraph":
        """The story with these files, to suppose more about, since trials do not nest. Its queries see no change."""
        return StoryGraph(self.folder, with_texts(self.files, changed), self._store, self._run)

    def _catch_up(self) -> None:
        state = {"files": _fingerprint(self.files), "program": f"{self._store.version} {_program()}"}
        known = self.rows("projection/state")
        trusted = [row["program"] for row in known] == [state["program"]] and self._store.is_untouched()
        if not trusted or known != [state]:
            from storygraph.engine.graph.projection import project
            from storygraph.engine.record.documents import read_settings

            nodes = project(self.files, self._outlines)
            about = {"story": self.scope, "name": read_settings(self.files.get(SETTINGS, b"")).title}
            self._store.bring_up_to_date(nodes, about | state, trusted)
            self._outlines.save()


def _allowed(cypher: str) -> str:
    if re.search(r"\bLOAD\s+CSV\b", masked(cypher), re.IGNORECASE):
        raise BadInput("A query reads the story's graph and nothing else, so LOAD CSV is not allowed.")
    if re.search(r"\bTERMINATE\s+TRANSACTIONS?\b", masked(cypher), re.IGNORECASE):
        raise BadInput("A query only reads the story's graph, so TERMINATE is not allowed.")
    return expand(cypher)


def scope_of(folder: Path) -> str:
    """Two copies of a story differ in their folder, or else in their machine."""
    return digest(os.fsencode(f"{platform.node()}:{folder.resolve()}"))[:10]


def open_store(folder: Path, address: Address | None = None) -> Store:
    # Each store's library is slow to import.
    if address := address or neo4j_address(folder):
        from storygraph.engine.graph.server import Neo4jStore

        return Neo4jStore(address, folder / CACHE / "neo4j.seen")
    from storygraph.engine.graph.embedded import EmbeddedStore

    return EmbeddedStore(folder / CACHE / "graph.kgl")


def open_graph(folder: Path, address: Address | None = None) -> StoryGraph:
    store = open_store(folder, address)
    graph = StoryGraph(folder, current_files(folder), store, store.run)
    with _collector_paused():
        graph._catch_up()
    return graph


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Projecting makes a great many objects and no cycles, and Python would search them for cycles again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _fingerprint(files: Files) -> str:
    whole = hashlib.blake2b(digest_size=16)
    for file, data in sorted(files.items()):
        whole.update(os.fsencode(f"{file}\0{len(data)}\0"))
        whole.update(data)
    return whole.hexdigest()


@cache
def _program() -> str:
    """Differs whenever the code that projects a story does, so that no upgrade reads a graph of the old shape."""
    parts = ("storygraph.schema", "storygraph.engine.record", "storygraph.engine.graph")
    sources = {
        f"{part}/{file.name}": file.read_bytes()
        for part in parts
        for file in package_files(part).iterdir()
        if file.name.endswith(".py")
    }
    sources |= {file.name: file.read_bytes() for file in (package_files("storygraph.cypher") / "projection").iterdir()}
    sources["length.py"] = (package_files("storygraph.engine") / "length.py").read_bytes()
    return _fingerprint(sources)
