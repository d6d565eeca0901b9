"""The structures that a book can be planned on, and the measure of the book that follows from one."""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from storygraph.engine.errors import BadInput
from storygraph.engine.languages import language_of
from storygraph.engine.record.documents import read_yaml, suggestion
from storygraph.engine.record.folder import SETTINGS, read_bytes, read_text
from storygraph.engine.record.story import Story
from storygraph.schema.fields import to_id
from storygraph.schema.plan import MAX_WORDS, MIN_WORDS
from storygraph.schema.structure import Beat, Structure

DEFAULT = "three-acts"
_OWN = "structures"
_USUAL_SCENES = 3
_SCENES_AT_ONCE = 12
_CHAPTERS_AT_ONCE = 3


def structures_of(folder: Path) -> dict[str, Structure]:
    """By name. One in the story's own `structures/` takes the place of a built-in one of that name."""
    found = {
        file.name.removesuffix(".yaml"): read_yaml(Structure, file.name, file.read_bytes()).content
        for file in (files("storygraph.engine.planning") / "structure_files").iterdir()
    }
    for path in sorted((folder / _OWN).glob("[!.~#]*")):
        if path.suffix.lower() in (".yaml", ".yml"):
            file = f"{_OWN}/{path.name}"
            structure = read_yaml(Structure, file, read_bytes(folder, file) or b"").content
            if not structure.about and not structure.beats:
                raise BadInput("a structure needs `about`, `beats` or both", file, 1)
            found[to_id(path.stem)] = structure
    return {name: one.model_copy(update={"title": one.title or name}) for name, one in sorted(found.items())}


def structure_named(folder: Path, name: str | None) -> Structure:
    """By its file's name, its title or an alias, in any case and with or without accents."""
    known, wanted = structures_of(folder), _folded(name or DEFAULT)
    by_name = (one for key, one in known.items() if _folded(key) == wanted)
    by_alias = (one for one in known.values() if wanted in map(_folded, (one.title, *one.aliases)))
    if structure := next(by_name, None) or next(by_alias, None):
        return structure
    raise BadInput(
        f"'{name}' is not a structure.{suggestion(name or '', known)} It may be: {', '.join(known)}. "
        f"To add your own, write {_OWN}/NAME.yaml in the story's folder."
    )


def _folded(name: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", to_id(name).removeprefix("the-")) if c != "-")
    return "".join(c for c in letters if not "\u0300" <= c <= "\u036f")


def _structure_set(folder: Path, name: str | None) -> Structure:
    try:
        return structure_named(folder, name)
    except BadInput as error:
        lines = enumerate(read_text(folder, SETTINGS).split("\n"), 1)
        line = next((n for n, text in lines if "structure" in text.partition("#")[0] and str(name) in text), None)
        raise (error if error.file or not line else BadInput(error.cause, SETTINGS, line)) from None


@dataclass(frozen=True)
class Measure:
    """How long the book and its chapters are to be."""

    structure: Structure
    last: int  # the last chapter to plan
    words: int | None  # of a chapter, in the language's unit
    scene_words: int

    @property
    def scenes(self) -> int:
        """To a chapter, as a rule."""
        return max(round(self.words / self.scene_words), self.fewest_scenes) if self.words else _USUAL_SCENES

    @property
    def fewest_scenes(self) -> int:
        # A model asked for several times a scene's usual length falls far short of it.
        return math.ceil((self.words or 1) / min(3 * self.scene_words, MAX_WORDS))

    @property
    def most_scenes(self) -> int:
        return min(2 * self.scenes + 4, (self.words or MAX_WORDS) // MIN_WORDS)

    @property
    def at_once(self) -> int:
        """How many chapters one answer details."""
        return min(max(_SCENES_AT_ONCE // self.scenes, 1), _CHAPTERS_AT_ONCE)

    def beats(self, first: int, last: int) -> Iterator[tuple[int, int, Beat]]:
        """Those that touch these chapters, each with its first and last. An open-ended book repeats them by season."""
        structure = self.structure
        length = structure.chapters if structure.open_ended else self.last
        whole = sum(beat.share for beat in structure.beats)
        for start in range(max(first - 1, 0) // length * length, last, length):
            done = 0.0
            for beat in structure.beats:
                opens = start + min(math.floor(done / whole * length + 0.25) + 1, length)
                done += beat.share
                closes = max(start + math.ceil(done / whole * length - 0.25), opens)
                if opens <= last and closes >= first:
                    yield opens, closes, beat


def last_written(story: Story) -> int:
    return max((scene.chapter for scene in story.scenes.values()), default=0)


def measure_of(folder: Path, story: Story, through: int = 0) -> Measure:
    """`through` is a chapter that the author wants written, which lengthens an open-ended book of no set length."""
    settings, plan = story.settings, story.plan
    structure = _structure_set(folder, settings.book.structure)
    written = last_written(story)
    last = settings.book.chapters or max((arc.last for arc in plan.arcs), default=0)
    if not last:
        planned = (chapter.number for chapter in plan.chapters)
        last = max(structure.chapters, written + math.ceil(structure.chapters / 4), *planned)
    if structure.open_ended and not settings.book.chapters and through > last:
        last += math.ceil((through - last) / structure.chapters) * structure.chapters
    words = settings.book.words or structure.words.get(language_of(settings.language).code)
    return Measure(structure, last, words, settings.writing.words)
