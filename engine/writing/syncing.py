"""Reading the scenes whose prose is new or has changed."""

from collections.abc import Collection
from contextlib import nullcontext
from pathlib import Path

from storygraph.engine.brief.world import World
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import errors_in
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.models.calls import Models
from storygraph.engine.reading.readers import choose_reader, read_scene
from storygraph.engine.record.changes import commit
from storygraph.engine.record.documents import suggestion
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import facts_file, read_bytes, text_of
from storygraph.engine.record.loading import load_settings
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.writing.trial import refresh_notes
from storygraph.schema.settings import Reader

# More than this is an import, whose cost the author should choose.
MOST_UNASKED = 10


def sync(
    folder: Path, model: str | None = None, reader: Reader | None = None, named: Collection[str] = ()
) -> Work[list[str]]:
    """Returns the scenes that were read: those `named`, or else all that need it."""
    with sole_writer(folder):
        graph, models = open_graph(folder), Models(folder, load_settings(folder), model)
        for unknown in sorted(set(named) - graph.story.scenes.keys()):
            raise BadInput(f"No scene has the id '{unknown}'.{suggestion(unknown, graph.story.scenes)}")
        scenes = [scene for scene in graph.story.scenes if scene in named] or to_read(graph)
        if scenes:
            yield from _read(graph, scenes, models, choose_reader(models, reader))
    return scenes


def catch_up(graph: StoryGraph, models: Models, reader: Reader) -> Work[StoryGraph]:
    scenes = to_read(graph)
    if len(scenes) > MOST_UNASKED:
        yield Notice(f"{len(scenes):,} scenes are unread or edited, and go unchecked. `storygraph sync` reads them.")
        return graph
    if not scenes:
        return graph
    standing = {finding.id for finding in ConstraintChecker(graph).findings()}
    graph = yield from _read(graph, scenes, models, reader)
    for error in errors_in(ConstraintChecker(graph).findings()):
        if error.id not in standing:
            yield Notice(f"An edit has brought an error to {error.evidence[0].named}. {error.message}")
    return graph


def to_read(graph: StoryGraph) -> list[str]:
    """With no reader's stamp to compare, a quote that is gone shows that the prose has changed."""
    stale = {row["scene"] for row in graph.rows("context/stale-scenes")}
    return [
        scene.id
        for scene in graph.story.scenes.values()
        if scene.prose.strip() and (not scene.sheet or scene.edited or (not scene.facts.read and scene.id in stale))
    ]


def _read(graph: StoryGraph, scenes: list[str], models: Models, reader: Reader) -> Work[StoryGraph]:
    """Each reading is a change of its own, so that the next one sees it and an interruption loses none."""
    for key in scenes:
        if not (scene := graph.story.scenes.get(key)):
            continue
        file = scene.sheet.file if scene.sheet else facts_file(key)
        sheet = yield from read_scene(nullcontext(World(graph, key)), key, scene.prose, scene.facts, reader, models)
        if read_bytes(graph.folder, file) == graph.files.get(file):
            text = rewritten(sheet, file, text_of(graph.files.get(file, b""), file))
            # Loading it first keeps a reading that does not fit the story out of the record.
            with graph.supposing({file: text}):
                commit(graph.folder, f"read {scene.place} {key}", {file: text})
        else:
            yield Notice(f"{file} was edited while its scene was being read, so it is left as it is.")
        graph = open_graph(graph.folder)
    if scenes:
        yield from refresh_notes(graph.folder)
    return graph
