"""A story's graph, always up to date with its files."""

import gc
import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

from storygraph.engine.errors import BadInput, GraphFailed
from storygraph.engine.graph.embedded import EmbeddedStore, Row, Run
from storygraph.engine.graph.projection import project
from storygraph.engine.graph.queries import expand, query, without_text
from storygraph.engine.graph.updating import constrain, update
from storygraph.engine.record.changes import current_files
from storygraph.engine.record.folder import CACHE, Files, digest
from storygraph.engine.record.loading import load_story
from storygraph.engine.record.story import Story


class StoryGraph:
    """Every node carries the story's `scope` as `story`, and every query gets it as `$story`."""

    def __init__(self, folder: Path, files: Files, store: EmbeddedStore, run: Run) -> None:
        self.folder, self.files = folder, files
        self.scope = digest(os.fsencode(folder.resolve()))[:10]
        self._store, self._run = store, run

    @cached_property
    def story(self) -> Story:
        return load_story(self.files)

    def run(self, cypher: str, **parameters: Any) -> list[Row]:
        return self._run(cypher, {"story": self.scope, **parameters})

    def rows(self, name: str, **parameters: Any) -> list[Row]:
        """Run `cypher/NAME.cypher`."""
        return self.run(query(name), **parameters)

    def ask(self, cypher: str) -> list[Row]:
        """Run an author's query, which may only read the graph."""
        if re.search(r"\bLOAD\s+CSV\b", without_text(cypher), re.IGNORECASE):
            raise BadInput("A query reads the story's graph and nothing else, so LOAD CSV is not allowed.")
        return self._store.run_read_only(expand(cypher), {"story": self.scope})

    @contextmanager
    def supposing(self, changed: Mapping[str, str]) -> Iterator["StoryGraph"]:
        """The graph as it would be with these files. Nothing of it is kept."""
        files = {**self.files, **{file: text.encode() for file, text in changed.items()}}
        with self._store.transaction(keep=False) as run:
            supposed = StoryGraph(self.folder, files, self._store, run)
            with _collector_paused():
                update(run, self.scope, project(supposed.story))
            yield supposed

    def _catch_up(self) -> None:
        state = {"files": _fingerprint(self.files), "program": _program()}
        known = self.rows("projection/state")
        if known == [state]:
            return
        nodes = project(self.story)
        if [row["program"] for row in known] != [state["program"]]:
            self._store.clear()
            constrain(self._store.run)
        with self._store.transaction(keep=True) as run:
            update(run, self.scope, nodes)
            run(query("projection/write-state"), {"story": self.scope, "name": self.story.settings.title, **state})


def open_graph(folder: Path) -> StoryGraph:
    store = EmbeddedStore(folder / CACHE / "graph.kgl")
    graph = StoryGraph(folder, current_files(folder), store, store.run)
    with _collector_paused():
        try:
            graph._catch_up()
        except GraphFailed:
            store.clear()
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
    return f"{EmbeddedStore.version} {_fingerprint(sources)}"
