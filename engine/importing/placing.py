"""Where a manuscript's chapters go in a story: their numbers and ids, and which of them are there already."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from storygraph.engine.errors import BadInput
from storygraph.engine.importing.chapters import Chapter
from storygraph.engine.importing.scenes import Passage, scenes_of
from storygraph.engine.length import length_of
from storygraph.engine.plain_text import encodable
from storygraph.engine.record.folder import read_bytes, scene_file
from storygraph.engine.record.story import Story, prose_digest
from storygraph.schema.fields import MAX_SCENE_NUMBER, to_id

LEDGER = "uploads/imported.json"
MAX_SCENES = 20_000
MAX_SCENE_CHARACTERS = 500_000
_LONGEST_ID = 40


class Imported(BaseModel, defer_build=True):
    """A chapter that an import brought, so that it is known again after its scenes have been rewritten."""

    source: str
    heading: str
    prose: str  # digest
    scenes: list[str]
    chapter: int | None = None
    part: str = ""
    runs_on: dict[str, str] = {}  # each scene that was cut from another only for its length, and that other


@dataclass(frozen=True)
class Placed:
    chapter: Chapter
    number: int
    passages: list[Passage]
    scenes: list[str]
    state: str  # new; present; or revised, if the story has another version of it

    def length(self, language: str) -> int:
        return sum(length_of(passage.prose, language) for passage in self.passages)

    @property
    def proses(self) -> dict[str, str]:
        """By file."""
        told = enumerate(zip(self.scenes, self.passages, strict=True), 1)
        return {scene_file(self.number, number, scene): passage.prose for number, (scene, passage) in told}

    @property
    def entry(self) -> Imported:
        source = encodable(self.chapter.source)
        cut = zip(self.scenes, self.scenes[1:], self.passages[1:], strict=False)
        return Imported(
            source=source,
            heading=self.chapter.heading,
            prose=_digest(self.passages),
            scenes=self.scenes,
            chapter=self.number,
            part=self.chapter.part,
            runs_on={scene: before for before, scene, passage in cut if passage.runs_on},
        )


def load_ledger(folder: Path) -> list[Imported]:
    try:
        return TypeAdapter(list[Imported]).validate_json(read_bytes(folder, LEDGER) or b"[]")
    except ValidationError:
        raise BadInput("this list of earlier imports is damaged. Delete it to go on without it", LEDGER) from None


def ledger_text(entries: Iterable[Imported]) -> str:
    return "[\n" + ",\n".join(entry.model_dump_json() for entry in entries) + "\n]\n"


def place(chapters: list[Chapter], story: Story, ledger: list[Imported]) -> list[Placed]:
    """New chapters follow the story's last."""
    homes = {key: scene.id for scene in story.scenes.values() for key in _paragraphs(scene.prose)}
    standing = [entry for entry in ledger if any(scene in story.scenes for scene in entry.scenes)]
    planned = (scene.id for scene in story.plan.scenes)
    taken = {*story.scenes, *story.cut, *story.cast.ids, *planned}
    number = max((scene.chapter + 1 for scene in story.scenes.values()), default=None)
    placed: list[Placed] = []
    count = 0
    for chapter in chapters:
        passages = scenes_of(chapter.blocks)
        if (count := count + len(passages)) > MAX_SCENES or len(passages) > MAX_SCENE_NUMBER:
            limits = f"{MAX_SCENES:,} scenes, and a chapter {MAX_SCENE_NUMBER:,}"
            raise BadInput(f"an import holds at most {limits}", chapter.source)
        if any(len(passage.prose) > MAX_SCENE_CHARACTERS for passage in passages):
            cause = f"over {MAX_SCENE_CHARACTERS:,} characters in a row hold too few words to be prose"
            raise BadInput(cause, chapter.source)
        state, scenes = _found(chapter, passages, homes, standing)
        if scenes := [scene for scene in scenes if scene in story.scenes]:
            placed.append(Placed(chapter, story.scenes[scenes[0]].chapter, passages, scenes, state))
            continue
        if number is None:
            number = 0 if chapter.kind == "prologue" or chapter.number == 0 else 1
        placed.append(Placed(chapter, number, passages, _ids(chapter, number, passages, taken), "new"))
        number += 1
    return placed


def _digest(passages: list[Passage]) -> str:
    return prose_digest("".join(passage.prose for passage in passages))


def _paragraphs(prose: str) -> list[str]:
    """Their letters alone, so that the same book in another format is the same."""
    return [key for paragraph in prose.split("\n\n") if (key := "".join(filter(str.isalnum, paragraph)).lower())]


def _found(
    chapter: Chapter, passages: list[Passage], homes: dict[str, str], ledger: list[Imported]
) -> tuple[str, list[str]]:
    if not homes:
        return "new", []
    digest = _digest(passages)
    for entry in ledger:
        if entry.prose == digest:
            return "present", entry.scenes
    paragraphs = [key for passage in passages for key in _paragraphs(passage.prose)]
    shared = [key for key in paragraphs if key in homes]
    # A line as short as "Yes." is in many scenes.
    scenes = list(dict.fromkeys(homes[key] for key in [key for key in shared if len(key) > 60] or shared))
    if len(shared) == len(paragraphs):
        return "present", scenes
    share = sum(map(len, shared)) / sum(map(len, paragraphs))
    for entry in ledger:
        likeness = (entry.source == chapter.source) + (entry.heading == chapter.heading != "")
        if set(entry.scenes) & set(scenes) and share > (0.9, 0.5, 0.2)[likeness]:
            return "revised", entry.scenes
    return "new", []


def _ids(chapter: Chapter, number: int, passages: list[Passage], taken: set[str]) -> list[str]:
    stem = _short_id(chapter.title) or (chapter.kind if chapter.kind.endswith("logue") else f"chapter-{number}")
    # A chapter named after someone must leave them their id.
    if chapter.title and any(name in passage.prose for passage in passages for name in _as_names(chapter.title)):
        stem = f"{stem}-{number}"
    ids = []
    for count, passage in enumerate(passages, 1):
        wanted = _short_id(passage.title) or (stem if len(passages) == 1 else f"{stem}-{count}")
        key, tries = wanted, 1
        while key in taken:
            tries += 1
            key = f"{wanted}-{number}" if tries == 2 else f"{wanted}-{number}-{tries - 1}"
        taken.add(key)
        ids.append(key)
    return ids


def _as_names(title: str) -> set[str]:
    return {title, title.title(), title.title().removeprefix("The ")}


def _short_id(title: str) -> str:
    key = to_id(title)
    key = key if len(key) <= _LONGEST_ID else key[: _LONGEST_ID + 1].rpartition("-")[0] or key[:_LONGEST_ID]
    # YAML would read these as a number or as nothing.
    return "" if key.replace("-", "").isdecimal() or key == "null" else key
