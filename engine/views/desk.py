"""A story kept open between looks: its graph, and whatever was worked out from it, while its files are unchanged."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from storygraph.engine.continuity.rulebook import RULES
from storygraph.engine.errors import BadInput
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.record.folder import Files, digest
from storygraph.engine.record.loading import SceneFiles, load_scene, load_story
from storygraph.engine.record.story import Scene, Story

T = TypeVar("T")

_RECORD = ("", "manuscript", "facts", RULES)
_ENDINGS = (".md", ".yaml", ".toml", ".json", ".cypher")
_MOST_KEPT = 256


class Sight:
    """The story as of one state of its files."""

    def __init__(self, graph: StoryGraph, stamp: str) -> None:
        self.graph, self.stamp = graph, stamp
        self._kept: dict[tuple[Hashable, ...], Any] = {}

    def kept(self, work_out: Callable[..., T], *arguments: Hashable) -> T:
        """`work_out(sight, *arguments)`, done once. Past a limit, what was used longest ago is forgotten."""
        key = (work_out, *arguments)
        found: T = self._kept.pop(key) if key in self._kept else work_out(self, *arguments)
        self._kept[key] = found
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return found


class Desk:
    """Holds no lock on the story, so commands and editors go on changing it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._turn = RLock()
        self._sight: Sight | None = None

    def stamp(self) -> str:
        """Differs whenever a file that the graph or the checker reads does."""
        return stamp_of(self.folder, _RECORD)

    @contextmanager
    def look(self) -> Iterator[Sight]:
        """One thread at a time."""
        with self._turn:
            # Taken before the files are read, so that a save in between is seen at the next look.
            stamp = self.stamp()
            if self._sight is None or self._sight.stamp != stamp:
                require_within(self.folder)
                graph = open_graph(self.folder)
                # Loaded now, so that only a story that loads is ever kept.
                graph.story = _reloaded(graph, self._sight.graph) if self._sight else graph.story
                self._sight = Sight(graph, stamp)
            yield self._sight


def _reloaded(graph: StoryGraph, earlier: StoryGraph) -> Story:
    """Only the scenes whose files have changed are parsed again."""

    def load(files: Files, named: SceneFiles) -> Scene:
        known = earlier.story.scenes.get(named.id)
        if not known or (known.file, known.sheet and known.sheet.file) != (named.file, named.facts):
            return load_scene(files, named)
        is_same = all(files[file] == earlier.files[file] for file in (named.file, named.facts) if file)
        return known if is_same else load_scene(files, named)

    return load_story(graph.files, load)


def stamp_of(folder: Path, parts: Iterable[str]) -> str:
    """From the names, sizes and times of the files directly in these parts of the story. None is read."""
    marks = []
    for part in parts:
        with suppress(OSError), os.scandir(folder / part) as entries:
            for entry in entries:
                # An editor's swap and backup files change as one types.
                if entry.name[0] in ".~#" or entry.name[-1] == "~" or entry.is_dir():
                    continue
                with suppress(OSError):
                    stat = entry.stat()
                    marks.append(f"{part}/{entry.name} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}")
    return digest(os.fsencode("\n".join(sorted(marks))))


def require_within(folder: Path, *files: str) -> None:
    """A story may come from someone else, with a link that would put a key or a private file on the page.

    Looks at `files`, or else at every file that may be shown.
    """
    linked = list(files)
    for part in () if files else (*_RECORD, "drafts", "manual"):
        linked.append(part)
        with suppress(OSError), os.scandir(folder / part) as entries:
            links = (entry.name for entry in entries if entry.is_symlink() and entry.name[0] not in ".~#")
            linked += (Path(part, name).as_posix() for name in links if name.lower().endswith(_ENDINGS))
    root = os.path.realpath(folder)
    for file in linked:
        target = Path(os.path.realpath(folder / file))
        if not target.is_relative_to(root) or any(name[0] == "." for name in target.relative_to(root).parts):
            raise BadInput("this is a link that leads out of the story, and the studio shows nothing there", file)
