"""Going back in the story's history, with `structural/` following.

Only `rewind` needs a story that loads, since a change may be the very thing that broke it.
"""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from storygraph.engine.craft.learning import learn
from storygraph.engine.events import Work, finish
from storygraph.engine.lookup.naming import find_scene
from storygraph.engine.record import changes, versions
from storygraph.engine.record.folder import with_texts
from storygraph.engine.record.loading import load_story
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.rewinding import rewound
from storygraph.engine.writing.trial import refresh_notes


@dataclass(frozen=True)
class Restored:
    version: int
    files: tuple[str, ...]
    kept_as: int  # the version that holds the story as it was just before


@dataclass(frozen=True)
class WoundBack:
    scene: str
    removed: tuple[str, ...]  # scenes
    files: tuple[str, ...]
    notes: tuple[str, ...]
    kept_as: int | None  # None if nothing was changed


def save(folder: Path, label: str) -> tuple[int, str]:
    return finish(learn_and_save(folder, label))


def learn_and_save(folder: Path, label: str) -> Work[tuple[int, str]]:
    """The version that is named holds any rule that its edits have taught."""
    with sole_writer(folder):
        yield from learn(folder)
        return versions.save(folder, label)


def redo(folder: Path) -> Work[changes.Undone]:
    with sole_writer(folder):
        redone = changes.redo(folder)
        yield from refresh_notes(folder)
    return redone


def restore(folder: Path, typed: str, only: Collection[str] = ()) -> Work[Restored]:
    """`only` holds the files, folders and scenes to bring back. Without it, the whole story."""
    with sole_writer(folder):
        history = versions.History(folder)
        version = history.find(typed)
        files = {revision.file: revision.after for revision in history.between(None, version, only)}
        kept_as = changes.snapshot(folder)
        label = "".join(f" “{label}”" for label in history.labels_of(version)[:1])
        parts = f"{', '.join(only)} from " if only else ""
        changes.commit(folder, f"restore {parts}version {version.number}{label}", files)
        if files:
            yield from refresh_notes(folder)
    return Restored(version.number, tuple(files), kept_as)


def rewind(folder: Path, typed: str, dry_run: bool = False) -> Work[WoundBack]:
    """The named scene stays, as the last."""
    with sole_writer(folder):
        files = changes.current_files(folder)
        story = load_story(files)
        scene = story.scenes[find_scene(story, typed)]
        back, kept_as = rewound(story, files, scene.id), None
        if back.files and not dry_run:
            load_story(with_texts(files, back.files))
            kept_as = changes.snapshot(folder)
            changes.commit(folder, f"rewind to {scene.place} {scene.id}", back.files)
        # Even with nothing to take out, since this may be the rerun of one that was cut short.
        if not dry_run:
            yield from refresh_notes(folder)
    return WoundBack(scene.id, tuple(gone.id for gone in back.scenes), tuple(back.files), tuple(back.notes), kept_as)
