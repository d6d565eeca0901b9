"""Facts as notes in the margin, each with what it takes to correct it."""

from dataclasses import dataclass
from pathlib import Path

from storygraph.engine.events import Work
from storygraph.engine.graph.passages import Passage, bible_passages, scene_passages
from storygraph.engine.record.folder import BIBLE, digest, facts_file, read_bytes
from storygraph.engine.revising.correcting import Corrected
from storygraph.engine.revising.facts import change_fact, drop_fact, listed_facts
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.pages import ChangedElsewhere
from storygraph.schema.facts import GRAMMAR

_SET_APART = ("fact", "quote", "mode", "past")
# Nearly every scene has many, and they say only who is there.
_SLIGHT = ("acts", "mentioned")


@dataclass(frozen=True)
class Blank:
    """A field of a fact. One that names an entity shows the name, and has the id as its value."""

    key: str
    value: str
    shown: str


@dataclass(frozen=True)
class Note:
    scene: str  # or the bible's file
    number: int
    version: str  # of its facts file, since a number means something only there
    told: int
    says: str
    verb: str
    blanks: list[Blank]
    mode: str | None
    past: bool
    has_mode: bool
    slight: bool
    quote: str | None
    line: int  # in the prose, if it has a quote that is still there
    stale: bool
    by: str


def notes_of(sight: Sight, scene: str | None) -> list[Note]:
    """Those of the bible, for None."""
    story = sight.graph.story
    passages = scene_passages(story.scenes[scene]) if scene else bible_passages(story.bible)
    listed = listed_facts(story, scene or BIBLE)
    version = digest(sight.graph.files[listed[0].file]) if listed else ""
    return [
        Note(
            scene or BIBLE,
            entry.number,
            version,
            passage.told,
            entry.says,
            passage.fact.fact,
            _blanks(passage, story.cast.names),
            passage.fact.mode,
            passage.fact.past,
            not GRAMMAR[passage.fact.fact].telling,
            passage.fact.fact in _SLIGHT,
            passage.quote,
            passage.origin.line,
            passage.stale,
            entry.by,
        )
        for entry, passage in zip(listed, passages, strict=True)
    ]


def correct_note(folder: Path, scene: str, number: int, version: str, words: list[str]) -> Work[Corrected]:
    """`words` are those of `storygraph fact add`. Without any, the fact is struck out."""
    file = BIBLE if scene == BIBLE else facts_file(Path(scene).name)
    if digest(read_bytes(folder, file) or b"") != version:
        raise ChangedElsewhere("These facts have changed since they were shown, so nothing was done. Look again.")
    return (yield from change_fact(folder, scene, number, words) if words else drop_fact(folder, scene, [str(number)]))


def _blanks(passage: Passage, names: dict[str, str]) -> list[Blank]:
    named, blanks = {key: names[entity] for key, entity, _ in passage.fact.references()}, []
    for key, value in passage.fact.as_written().items():
        parts = {f"{key}.{inner}": part for inner, part in value.items()} if isinstance(value, dict) else {key: value}
        for field, part in parts.items():
            text = str(part).lower() if isinstance(part, bool) else str(part)
            if field not in _SET_APART:
                blanks.append(Blank(field, text, named.get(field, text)))
    return blanks
