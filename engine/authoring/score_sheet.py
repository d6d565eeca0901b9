"""What `score` is pointed at: a file, a scene, a chapter or the whole book."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from storygraph.engine.craft.scoring import Score, score_chapter, score_scene, score_text
from storygraph.engine.errors import BadInput
from storygraph.engine.importing.loose import evident_language, loose_prose
from storygraph.engine.lookup.naming import find_scene
from storygraph.engine.record.folder import SETTINGS, find_story
from storygraph.engine.record.loading import current_story, load_settings
from storygraph.engine.record.reviews import scenes_of
from storygraph.engine.record.story import Scene, Story
from storygraph.schema.languages import CHOICES, iso_code, language_of
from storygraph.schema.settings import Settings


@dataclass(frozen=True)
class ScoreSheet:
    name: str
    settings: Settings
    score: Score
    parts: tuple["ScoreSheet", ...] = ()  # a chapter's scenes

    def as_json(self) -> dict[str, Any]:
        scenes = {"scenes": [part.as_json() for part in self.parts]} if self.parts else {}
        return {**self.score.as_json(), "name": self.name, "language": self.settings.language, **scenes}


@dataclass(frozen=True)
class Asked:
    folder: Path | None = None  # the story, if one was named
    language: str | None = None
    encoding: str | None = None
    words: int | None = None


def sheet_for(typed: str, asked: Asked) -> ScoreSheet:
    """A file if there is one of this name, a chapter if it is a number, and otherwise a scene."""
    folder = find_story(asked.folder, upward=False) if asked.folder else _story_around(Path.cwd())
    for path in (Path(typed), *([folder / typed] if folder else [])):
        # Unlike `Path.is_file`, this takes a name that is too long for a file as no file.
        if os.path.isfile(path):  # noqa: PTH113
            return _file_sheet(path, (None if asked.folder else _story_around(path.parent)) or folder, asked)
    if folder is None or re.search(r"[/\\]|\.[A-Za-z]+$", typed):
        raise BadInput("this is a folder. Name one file" if os.path.isdir(typed) else "there is no such file", typed)  # noqa: PTH112
    story = _story(folder, asked)
    if re.fullmatch(r"[0-9]{1,6}", typed):
        return _chapter_sheet(story, int(typed), asked.words)
    return _scene_sheet(story, story.scenes[find_scene(story, typed)], asked.words)


def book_sheets(folder: Path, asked: Asked, only: int | None = None) -> list[ScoreSheet]:
    """Of every chapter, or `only` of one."""
    story = _story(folder, asked)
    chapters = dict.fromkeys(scene.chapter for scene in story.scenes.values()) if only is None else [only]
    return [_chapter_sheet(story, number, asked.words) for number in chapters]


def _file_sheet(path: Path, folder: Path | None, asked: Asked) -> ScoreSheet:
    prose, settings = loose_prose(path, asked.encoding), load_settings(folder) if folder else Settings()
    language = _code(asked.language) if asked.language else evident_language(prose, settings.language)
    language = language or settings.language
    is_storys_language = language_of(language) == language_of(settings.language)
    if folder and is_storys_language and path.resolve().parent == (folder / "manuscript").resolve():
        story = _story(folder, asked)
        for scene in story.scenes.values():
            if scene.file == f"manuscript/{path.name}":
                return _scene_sheet(story, scene, asked.words)
    settings = settings.model_copy(update={"language": language})
    return ScoreSheet(str(path), settings, score_text(prose, settings, target=asked.words))


def _scene_sheet(story: Story, scene: Scene, words: int | None = None) -> ScoreSheet:
    return ScoreSheet(f"{scene.place} {scene.id}", story.settings, score_scene(story, scene.id, target=words))


def _chapter_sheet(story: Story, number: int, words: int | None) -> ScoreSheet:
    scenes = tuple(_scene_sheet(story, scene) for scene in scenes_of(story, number))
    return ScoreSheet(f"Chapter {number}", story.settings, score_chapter(story, number, words), scenes)


def _story(folder: Path, asked: Asked) -> Story:
    story = current_story(folder)
    if not asked.language:
        return story
    return replace(story, settings=story.settings.model_copy(update={"language": _code(asked.language)}))


def _story_around(start: Path) -> Path | None:
    start = start.resolve()
    return next((folder for folder in (start, *start.parents) if (folder / SETTINGS).is_file()), None)


def _code(given: str) -> str:
    if (code := iso_code(given)) is None:
        raise BadInput(f"'{given}' is not a language. It may be any ISO code, or one of these: {CHOICES}.")
    return code
