"""What new groundwork must keep: the author's part of the bible, and whatever the plan or a scene relies on."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from storygraph.engine.errors import BadInput
from storygraph.engine.planning.papers import made_by_models
from storygraph.engine.record.documents import read_yaml
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import BIBLE
from storygraph.engine.record.links import ids_in
from storygraph.engine.record.loading import current_story
from storygraph.engine.record.objects import stored
from storygraph.engine.record.story import Story
from storygraph.schema.entities import Declaration
from storygraph.schema.facts import Bible

_MOST_ENTRIES = 150
_MOST_SCENES = 30


def standing_bible(folder: Path, story: Story) -> Bible:
    """Without what a model built and nobody has touched or used. With no history to tell by, all of it stands."""
    bible, built = story.bible.content, _built_by_models(folder)
    sheets = [*(scene.facts for scene in story.scenes.values()), *(sheet.content for sheet in story.cut.values())]
    told = {key for sheet in sheets for key in (*ids_in(sheet), *(entry.id for entry in sheet.entities))}
    own = [part for part in (*bible.routes, *bible.facts) if part not in built]
    needed = told | {key for part in (story.plan, *own) for key in ids_in(part)}

    def remainder(entry: Declaration) -> Declaration | None:
        authors = {field: value for _, field, value in _fields(entry) if (entry.id, field, value) not in built}
        if (entry.id, "id", entry.id) in built:
            return entry if authors or entry.id in needed else None
        return entry if entry.id in told else Declaration(**authors)

    kept: list[Declaration] = []
    # An entry that stays may name another, which must then stay too.
    while kept != (wider := list(filter(None, map(remainder, bible.entities)))):
        kept = wider
        needed |= {key for entry in kept for key in ids_in(entry)}
    return Bible(
        entities=tuple(kept),
        routes=tuple(route for route in bible.routes if route not in built or {*route.between} <= told),
        facts=tuple(fact for fact in bible.facts if fact not in built or {*ids_in(fact)} <= told),
    )


def standing_cast(folder: Path) -> dict[str, str]:
    """For a prompt, by heading."""
    story = current_story(folder)
    bible = standing_bible(folder, story)
    in_bible = {entry.id for entry in story.bible.content.entities}
    met = (Declaration(**dict(entity)) for key, entity in story.cast.entities.items() if key not in in_bible)
    shown = Bible(
        entities=(*bible.entities, *met)[:_MOST_ENTRIES],
        routes=bible.routes[:_MOST_ENTRIES],
        facts=bible.facts[:_MOST_ENTRIES],
    )
    summaries = [f"- {scene.place}: {scene.facts.summary}" for scene in story.scenes.values() if scene.facts.summary]
    return {
        "What already stands, and must stay true": rewritten(shown, BIBLE).strip() if shown.entities else "",
        "The latest scenes already written": "\n".join(summaries[-_MOST_SCENES:]),
    }


def _fields(entry: Declaration) -> Iterator[tuple[str, str, object]]:
    return ((entry.id, field, value) for field, value in entry if value != Declaration.model_fields[field].default)


def _built_by_models(folder: Path) -> set[object]:
    """Each route, fact and field of an entity that some build added."""

    def parts(version: str | None) -> set[object]:
        bible = read_yaml(Bible, BIBLE, stored(folder, version, BIBLE, "") or b"").content
        return {*bible.routes, *bible.facts, *(field for entry in bible.entities for field in _fields(entry))}

    built: set[object] = set()
    for before, after in made_by_models(folder, BIBLE):
        with suppress(BadInput):
            built |= parts(after) - parts(before)
    return built
