"""What the passes over a whole book need of each scene, kept so that an edit has only that scene read again.

An outline is found by a digest of its scene's two files, so a kept one is never out of date. Any trouble with the cache
means only reading the scenes afresh.
"""

import marshal
import os
import zlib
from array import array
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from storygraph.engine.errors import BadInput
from storygraph.engine.graph.kinship import is_descent
from storygraph.engine.graph.passages import Passage, scene_passages
from storygraph.engine.graph.repeats import stretches
from storygraph.engine.graph.spelling import capitalised
from storygraph.engine.record.documents import Document
from storygraph.engine.record.folder import Files, digest, text_of
from storygraph.engine.record.loading import SceneFiles, load_scene, load_story
from storygraph.engine.record.references import Naming, all_fit, namings
from storygraph.engine.record.story import Origin, Scene, Story
from storygraph.schema.facts import SceneFacts

_OF_TIME = ("happens", "precedes", "causes")


class Outline(NamedTuple):
    key: str
    files: SceneFiles
    scene: Scene  # its sheet has only `when`, `mode`, the entities and the facts of `passages`
    passages: list[Passage]  # those that order time or descent, and one that shows whether it has any backstory
    namings: list[Naming]
    capitalised: tuple[str, ...]
    stretches: "array[int]"


@dataclass(frozen=True)
class _Sheet(Document[SceneFacts]):
    """`typed` holds only the lines, by path."""

    def line(self, *path: str | int) -> int:
        return int(self.typed.get(path, 1))


class Outlines:
    """Without a `file`, nothing is kept. `program` differs whenever the code that made the kept ones does."""

    def __init__(self, file: Path | None = None, program: str = "") -> None:
        self._file, self._program = file, program.encode()
        self._kept: dict[str, Any] = {}
        self._made: dict[str, Outline] = {}
        self._whole: dict[str, tuple[Scene, list[Passage]]] = {}
        with suppress(OSError, ValueError, EOFError):
            if file and (data := memoryview(file.read_bytes()))[:4] == self._seal(data[4:]):
                self._kept = marshal.loads(data[4:])
        self._saved = set(self._kept)

    def of(self, files: Files) -> tuple[Story, dict[str, Outline]]:
        """The story with each scene in outline. It is refused just as the whole story would be."""
        outlines: dict[str, Outline] = {}

        def outlined(files: Files, named: SceneFiles) -> Scene:
            outlines[named.id] = self._outline(files, named)
            return outlines[named.id].scene

        try:
            story = load_story(files, outlined)
        except BadInput:
            load_story(files)  # an outline lacks the line of the fault
            raise
        if not all_fit(story, {naming for outline in outlines.values() for naming in outline.namings}):
            load_story(files)
        return story, outlines

    def whole(self, files: Files, outline: Outline) -> tuple[Scene, list[Passage]]:
        if known := self._whole.pop(outline.key, None):
            return known
        scene = load_scene(files, outline.files)
        return scene, scene_passages(scene)

    def save(self) -> None:
        """Those that were used. A write that is cut short breaks the seal, so it need not be atomic."""
        if self._file and self._made.keys() != self._saved:
            data = marshal.dumps({key: self._kept[key] for key in self._made})
            with suppress(OSError), self._file.open("wb") as stream:
                stream.writelines((self._seal(data), data))

    def _seal(self, data: bytes | memoryview) -> bytes:
        return zlib.crc32(data, zlib.crc32(self._program)).to_bytes(4)

    def _outline(self, files: Files, named: SceneFiles) -> Outline:
        prose = files[named.file]
        about = os.fsencode(f"{named.file}\0{named.facts}\0{len(prose)}\0")
        key = digest(about + prose + (files[named.facts] if named.facts else b""))
        if key not in self._kept:
            scene = load_scene(files, named)
            self._whole[key] = scene, scene_passages(scene)
            self._kept[key] = _plain(*self._whole[key])
        if key not in self._made:
            self._made[key] = _restored(key, named, text_of(prose, named.file), self._kept[key])
        return self._made[key]


def _plain(scene: Scene, passages: list[Passage]) -> tuple[Any, ...]:
    sheet, backstory = scene.facts, next((passage for passage in passages if passage.fact.past), None)
    kept = [one for one in passages if one.fact.fact in _OF_TIME or is_descent(one) or one is backstory]
    written: dict[str, Any] = {
        "mode": sheet.mode,
        "when": sheet.when and sheet.when.as_written(),
        "entities": [entity.as_written() for entity in sheet.entities],
        "facts": [passage.fact.as_written() for passage in kept],
    }
    # The stamp says who recorded a secret's first knowers.
    if sheet.read and any(entity.known_by for entity in sheet.entities):
        written["read"] = sheet.read.as_written()
    paths = [("when",), *(("entities", n, key) for n, entity in enumerate(written["entities"]) for key in entity)]
    return (
        {key: value for key, value in written.items() if value is not None},
        {path: scene.sheet.line(*path) for path in paths} if scene.sheet else {},
        [(p.origin.file, p.origin.line, p.quote, p.told, p.mode, p.by, p.stale, p.recorded_by) for p in kept],
        namings(sheet),
        capitalised(scene.prose),
        stretches(scene.prose).tobytes(),
    )


def _restored(key: str, named: SceneFiles, prose: str, plain: tuple[Any, ...]) -> Outline:
    written, lines, places, named_in_it, words, hashes = plain
    sheet = SceneFacts.model_validate(written)
    document = _Sheet(named.facts, sheet, lines) if named.facts else None
    passages = [
        Passage(fact, Origin(named.id, file, line), *rest)
        for fact, (file, line, *rest) in zip(sheet.facts, places, strict=True)
    ]
    scene = Scene(named.id, named.chapter, named.number, named.file, prose, document)
    return Outline(key, named, scene, passages, named_in_it, words, array("q", hashes))
