"""Which entity or scene an author means by what they typed."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from storygraph.engine.errors import BadInput
from storygraph.engine.record.documents import suggestion
from storygraph.engine.record.names import Names
from storygraph.engine.record.story import Story
from storygraph.schema.entities import KINDS, Entity
from storygraph.schema.fields import to_id

_NUMBERS = re.compile(r"(\d{1,9})\.(\d{1,9})")
_MOST_LISTED = 12


def find_entity(story: Story, typed: str, kinds: Collection[str] = KINDS) -> str:
    """The id of the one entity of these kinds that an id, a name, an alias or some words of a name mean."""
    everyone = list(story.cast.entities.values())
    fitting = [entity for entity in everyone if entity.kind in kinds]
    wanted = "entity" if len(kinds) == len(KINDS) else " or ".join(kinds)
    found = _meant(story, typed, fitting)
    if len(found) == 1:
        return found[0].id
    if found:
        raise BadInput(f"'{typed}' could be any of these. Give its id:\n{_listed(found)}")
    if len(others := _meant(story, typed, everyone)) == 1:
        raise BadInput(f"'{typed}' is of the kind {others[0].kind}, and this takes: {', '.join(kinds)}.")
    names = {to_id(name): entity for entity in reversed(fitting) for name in _names(entity)}
    near = {names[name].id: names[name] for name in get_close_matches(to_id(typed), sorted(names), 3, 0.7)}
    guesses = " or ".join(f"'{key}' ({entity.name})" for key, entity in near.items())
    raise BadInput(f"No {wanted} is called '{typed}'." + (f" Did you mean {guesses}?" if guesses else ""))


def find_scene(story: Story, typed: str) -> str:
    """The id of a written scene, from its id, its numbers such as 3.2, or its file."""
    text = unicodedata.normalize("NFC", typed.strip())
    if numbers := _NUMBERS.fullmatch(text):
        text = f"{int(numbers[1])}.{int(numbers[2])}"
    for scene in story.scenes.values():
        if text in (scene.id, scene.place, scene.file):
            return scene.id
    key = to_id(text)
    if not numbers and key in story.scenes:
        return key
    if any(scene.id == key for scene in story.plan.scenes):
        raise BadInput(f"'{key}' is planned, and not written yet.")
    if not story.scenes:
        raise BadInput(f"There is no scene '{typed}': the manuscript is empty.")
    places = [scene.place for scene in story.scenes.values()]
    hint = suggestion(key, story.scenes) or f" Give an id, or numbers from {places[0]} to {places[-1]}."
    raise BadInput(f"There is no scene '{typed}'.{hint}")


def _names(entity: Entity) -> tuple[str, ...]:
    return entity.id, entity.name, *entity.aliases


def _meant(story: Story, typed: str, entities: list[Entity]) -> list[Entity]:
    """From the surest reading to the loosest: the first that finds anything."""
    by_id = {entity.id: entity for entity in entities}
    if (exact := story.cast.ids.get(typed.strip())) in by_id:
        return [by_id[exact]]
    if not (key := to_id(typed)):
        return [entity for entity in entities if typed.strip() in _names(entity)]
    if named := [entity for entity in entities if key in map(to_id, _names(entity))]:
        return named
    if resolved := Names(entities).resolve(typed):
        return [by_id[resolved]]
    words = set(key.split("-"))
    partial = [entity for entity in entities if any(words <= set(to_id(name).split("-")) for name in _names(entity))]
    # A secret or a thread is named by a sentence, which may well mention the one who is meant.
    return [entity for entity in partial if entity.kind not in ("secret", "thread")] or partial


def _listed(entities: Iterable[Entity]) -> str:
    lines = sorted(f"  {entity.id}: {entity.name} ({entity.kind})" for entity in entities)
    more = [f"  and {len(lines) - _MOST_LISTED:,} more"] if len(lines) > _MOST_LISTED else []
    return "\n".join([*lines[:_MOST_LISTED], *more])
