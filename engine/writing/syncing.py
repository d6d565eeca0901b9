"""Reading the scenes whose prose is new or has changed."""

from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from storygraph.engine.brief.world import World
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import Finding, errors_in
from storygraph.engine.craft.learning import learn
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.lookup.naming import find_scene
from storygraph.engine.models.calls import Models
from storygraph.engine.reading.in_place import read_in_place
from storygraph.engine.reading.readers import after_rules, choose_reader, read_scene
from storygraph.engine.record.changes import commit
from storygraph.engine.record.folder import Files, read_bytes, text_in, with_texts
from storygraph.engine.record.loading import load_settings, story_of
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.story import Story
from storygraph.engine.writing.sheets import sheet_text
from storygraph.engine.writing.trial import refresh_notes
from storygraph.schema.facts import SceneFacts
from storygraph.schema.settings import Reader

# More than this is an import, whose cost the author should choose.
MOST_UNASKED = 10


@dataclass(frozen=True)
class Synced:
    scenes: list[str]  # those that were read
    checker: ConstraintChecker  # of the story as it now is
    new: list[Finding]  # what the reading brought, in any scene


def sync(
    folder: Path, model: str | None = None, reader: Reader | None = None, named: Collection[str] = ()
) -> Work[Synced]:
    """Reads the scenes `named`, or else all that need it."""
    with sole_writer(folder):
        graph, models = open_graph(folder), Models(folder, load_settings(folder), model)
        named = {find_scene(graph.story, typed) for typed in named}
        yield from learn(folder)
        scenes = [scene for scene in graph.story.scenes if scene in named] or to_read(graph)
        if not scenes:
            return Synced([], ConstraintChecker(graph), [])
        standing = {(finding.id, finding.severity) for finding in ConstraintChecker(graph).findings()}
        checker = ConstraintChecker((yield from read_scenes(graph, scenes, models, choose_reader(models, reader))))
    return Synced(scenes, checker, [new for new in checker.findings() if (new.id, new.severity) not in standing])


def catch_up(graph: StoryGraph, models: Models, reader: Reader) -> Work[StoryGraph]:
    yield from learn(graph.folder)
    scenes = to_read(graph)
    if len(scenes) > MOST_UNASKED:
        yield Notice(f"{len(scenes):,} scenes are unread or edited, and go unchecked. `storygraph sync` reads them.")
        return graph
    if not scenes:
        return graph
    standing = {finding.id for finding in ConstraintChecker(graph).findings()}
    graph = yield from read_scenes(graph, scenes, models, reader)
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


def read_scenes(graph: StoryGraph, scenes: list[str], models: Models, reader: Reader) -> Work[StoryGraph]:
    """A model's readings are a change each, so that the next one sees it and an interruption loses none."""
    if reader == "rules":
        texts = yield from by_rules(graph.story, graph.files, scenes)
        first = graph.story.scenes[scenes[0]]
        what = f"read {len(scenes):,} scenes" if len(scenes) > 1 else f"read {first.place} {first.id}"
        graph = yield from _save(graph, what, texts)
    else:
        for count, key in enumerate(scenes, 1):
            if scene := graph.story.scenes.get(key):
                world, file = nullcontext(World(graph, key)), scene.facts_file
                sheet = yield from read_scene(world, key, scene.prose, scene.facts, reader, models)
                text = sheet_text(sheet, scene.facts, file, text_in(graph.files, file))
                graph = yield from _save(graph, f"read {scene.place} {key}", {file: text})
            if len(scenes) > 1:
                yield Notice(f"{count:,} of {len(scenes):,} scenes read.")
    yield from refresh_notes(graph.folder, graph)
    return graph


def by_rules(story: Story, files: Files, scenes: Collection[str]) -> Work[dict[str, str]]:
    """The new text of each scene's facts file. No graph is needed."""
    proses = {key: story.scenes[key].prose for key in scenes}
    yield Step("read", f"{f'{len(proses):,} scenes' if len(proses) > 1 else next(iter(proses))}, by the rules reader")

    def settle(key: str, ruled: SceneFacts) -> SceneFacts:
        return after_rules(story.scenes[key].facts, ruled, proses[key], story.cast.ids)

    texts = {}
    for key, sheet in (yield from read_in_place(story, proses, settle)).items():
        file = story.scenes[key].facts_file
        texts[file] = sheet_text(sheet, story.scenes[key].facts, file, text_in(files, file))
    return texts


def _save(graph: StoryGraph, what: str, texts: dict[str, str]) -> Work[StoryGraph]:
    edited = [file for file in texts if read_bytes(graph.folder, file) != graph.files.get(file)]
    for file in edited:
        yield Notice(f"{file} was edited while its scene was being read, so it is left as it is.")
    if texts := {file: text for file, text in texts.items() if file not in edited}:
        # Loading it first keeps a reading that does not fit the story out of the record.
        story_of(with_texts(graph.files, texts))
        commit(graph.folder, what, texts)
    return open_graph(graph.folder)
