"""From a story's files to a `Story`."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from storygraph.engine.errors import BadInput
from storygraph.engine.record.cast import gather_cast
from storygraph.engine.record.changes import current_files
from storygraph.engine.record.documents import read_settings, read_yaml
from storygraph.engine.record.folder import BIBLE, PLAN, SETTINGS, WAIVERS, Files, read_bytes, text_of
from storygraph.engine.record.references import check_references
from storygraph.engine.record.story import Scene, Story
from storygraph.schema.facts import Bible, SceneFacts
from storygraph.schema.fields import MAX_CHAPTER, MAX_SCENE_NUMBER, checked_id
from storygraph.schema.plan import Plan
from storygraph.schema.settings import Settings
from storygraph.schema.waivers import Waiver, Waivers

_SCENE_NAME = re.compile(r"manuscript/(\d+)-(\d+)-(.+)\.md", re.IGNORECASE)


def load_settings(folder: Path) -> Settings:
    return read_settings(read_bytes(folder, SETTINGS) or b"")


def load_waivers(files: Files) -> tuple[Waiver, ...]:
    return read_yaml(Waivers, WAIVERS, files.get(WAIVERS, b"")).content.root


class SceneFiles(NamedTuple):
    id: str
    chapter: int
    number: int
    file: str
    facts: str | None


def load_scene(files: Files, named: SceneFiles) -> Scene:
    sheet = read_yaml(SceneFacts, named.facts, files[named.facts]) if named.facts else None
    return Scene(named.id, named.chapter, named.number, named.file, text_of(files[named.file], named.file), sheet)


def load_story(files: Files, load: Callable[[Files, SceneFiles], Scene] = load_scene) -> Story:
    settings = read_settings(files.get(SETTINGS, b""))
    bible = read_yaml(Bible, BIBLE, files.get(BIBLE, b""))
    plan = read_yaml(Plan, PLAN, files.get(PLAN, b""))
    load_waivers(files)
    unclaimed = _sheet_names(files)
    scenes = {
        scene: load(files, SceneFiles(scene, chapter, number, file, unclaimed.pop(scene, None)))
        for (chapter, number), (scene, file) in sorted(_scene_names(files).items())
    }
    sheets = {scene: read_yaml(SceneFacts, file, files[file]) for scene, file in unclaimed.items()}
    told = [(scene.id, scene.sheet) for scene in scenes.values() if scene.sheet]
    cast = gather_cast([(None, bible), *told, *((None, sheet) for sheet in sheets.values())])
    story = Story(settings, bible, plan.content, scenes, sheets, cast)
    check_references(story, plan)
    return story


def story_of(files: Files) -> Story:
    """Shared with whoever else has loaded these very files, so never change it."""
    return _story_of(tuple(files.items()))


# The steps of a run each read the files afresh, and mostly find the record as it was, or as the last step supposed it.
@lru_cache(maxsize=2)
def _story_of(files: tuple[tuple[str, bytes], ...]) -> Story:
    return load_story(dict(files))


def current_story(folder: Path) -> Story:
    return story_of(current_files(folder))


def _id_in_name(stem: str, file: str) -> str:
    try:
        return checked_id(unicodedata.normalize("NFC", stem))
    except ValueError as error:
        raise BadInput(f"{error}. Rename the file", file) from None


def _sheet_names(files: Files) -> dict[str, str]:
    sheets: dict[str, str] = {}
    for file in sorted(file for file in files if file.startswith("facts/")):
        scene = _id_in_name(file[len("facts/") : -len(".yaml")], file)
        if scene in sheets:
            raise BadInput(f"{sheets[scene]} holds the facts of the same scene", file)
        sheets[scene] = file
    return sheets


def _scene_names(files: Files) -> dict[tuple[int, int], tuple[str, str]]:
    numbered: dict[tuple[int, int], tuple[str, str]] = {}
    file_of: dict[str, str] = {}
    for file in sorted(file for file in files if file.startswith("manuscript/")):
        name = _SCENE_NAME.fullmatch(file)
        if not name:
            raise BadInput("a scene's name is its chapter, its number and its id, as in 03-02-lamp-room.md", file)
        numbers, scene = (int(name[1]), int(name[2])), _id_in_name(name[3], file)
        if numbers[0] > MAX_CHAPTER or numbers[1] > MAX_SCENE_NUMBER:
            raise BadInput(f"chapters run to {MAX_CHAPTER:,}, and a chapter's scenes to {MAX_SCENE_NUMBER:,}", file)
        if scene in file_of:
            raise BadInput(f"{file_of[scene]} has the id '{scene}' too. Rename one of them", file)
        if numbers in numbered:
            raise BadInput(f"{numbered[numbers][1]} has the same numbers, so their order is unknown", file)
        numbered[numbers], file_of[scene] = (scene, file), file
    return numbered
