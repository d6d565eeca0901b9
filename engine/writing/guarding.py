"""Running the guard over the manuscript, a part of it, or a file."""

import os
import re
from pathlib import Path

from storygraph.engine.craft.guard import Slip, guard, guard_book
from storygraph.engine.errors import BadInput
from storygraph.engine.lookup.naming import find_scene
from storygraph.engine.record.folder import POETICS, read_text
from storygraph.engine.record.loading import current_story
from storygraph.engine.record.reviews import scenes_of
from storygraph.engine.record.story import Scene, Story

_CHAPTER = re.compile(r"(?:chapter[ -]?)?(\d{1,5})", re.IGNORECASE)
_SCENE_FILE = re.compile(r"\d+-\d+-(.+)")


def guard_story(folder: Path, named: str = "") -> dict[str, list[Slip]]:
    """The slips of each file looked at. `named` is a chapter, a scene or a file; without it, the whole manuscript."""
    story, poetics = current_story(folder), read_text(folder, POETICS)
    files = {(folder / scene.file).resolve(): scene for scene in story.scenes.values()}
    # Unlike `Path.is_file`, this takes a name that is too long for a file as no file.
    path = next(map(Path.resolve, filter(os.path.isfile, (Path(named), folder / named))), None)
    if path and path not in files:
        if path.suffix.lower() not in ("", ".md", ".markdown", ".txt"):
            raise BadInput("the guard reads a .md or a .txt file. `storygraph import` takes other kinds", named)
        scene = _SCENE_FILE.fullmatch(path.stem)
        return {named: guard(read_text(folder, str(path)), story, poetics, scene[1] if scene else None)}
    scenes = [files[path]] if path else scenes_named(story, named) if named else story.scenes.values()
    found = guard_book(story, poetics, (scene.id for scene in scenes))
    return {story.scenes[key].file: slips for key, slips in found.items()}


def scenes_named(story: Story, named: str) -> list[Scene]:
    """A number alone is a chapter."""
    if not (chapter := _CHAPTER.fullmatch(named.strip())):
        return [story.scenes[find_scene(story, named)]]
    if scenes := scenes_of(story, int(chapter[1])):
        return scenes
    raise BadInput(f"Chapter {int(chapter[1])} has no written scene.")
