"""Two entries that are one person, and one entry that is two."""

from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from storygraph.engine.errors import BadInput
from storygraph.engine.events import Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.lookup.naming import find_entity, find_scene
from storygraph.engine.reading.literary import reassigned
from storygraph.engine.reading.merging import stamped, with_marks
from storygraph.engine.record.folder import BIBLE
from storygraph.engine.record.links import ids_in, relinked
from storygraph.engine.record.loading import load_waivers
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.marks import mark
from storygraph.engine.record.names import Names
from storygraph.engine.record.story import Scene, Story
from storygraph.engine.revising.correcting import Corrected, correct, sheets_of, texts_of, waivers_text
from storygraph.schema.entities import Declaration, Entity
from storygraph.schema.facts import Bible, Fact, SceneFacts
from storygraph.schema.fields import MAX_ID_LENGTH, to_id

_Sheets = dict[str, Bible | SceneFacts]


def merge(folder: Path, typed: Sequence[str], into: str, at: str | None = None) -> Work[Corrected]:
    """No fact changes. A `same_as` goes in the scene `at`, or else where the later of the two enters."""
    with sole_writer(folder):
        graph = open_graph(folder)
        story, sheets = graph.story, sheets_of(graph.story)
        stays = story.cast[find_entity(story, into)]
        others = [story.cast[key] for key in dict.fromkeys(find_entity(story, name) for name in typed)]
        scene = story.scenes[find_scene(story, at)] if at else None
        if scene and not scene.sheet:
            raise BadInput("this scene is unread, so it has no facts file to hold the merge. Run `sync`", scene.file)
        for other in others:
            if other.id == stays.id:
                raise BadInput(f"Those names already mean one entity, '{stays.id}' ({stays.name}).")
            if other.kind != stays.kind:
                raise BadInput(f"'{other.id}' is of the kind {other.kind}, and '{stays.id}' of the kind {stays.kind}.")
            entrances = (story.cast.origins[key, "id"].file for key in (other.id, stays.id))
            file = scene.sheet.file if scene and scene.sheet else max(entrances, key=list(sheets).index)
            sheets[file] = _with_same_as(sheets[file], other.id, stays.id)
        texts = texts_of(graph, sheets) | _waivers_following(graph, {other.id for other in others}, stays.id)
        what = f"merge {', '.join(other.name for other in others)} into {stays.name}"
        return (yield from correct(graph, what, texts, renames=True))


def _with_same_as(sheet: Bible | SceneFacts, key: str, same: str) -> Bible | SceneFacts:
    entities = list(sheet.entities)
    if (index := next((at for at, entry in enumerate(entities) if entry.id == key), None)) is None:
        entities.append(Declaration(id=key, same_as=same))
    else:
        entities[index] = entities[index].model_copy(update={"same_as": same})
    return sheet.model_copy(update={"entities": tuple(entities)})


def _waivers_following(graph: StoryGraph, old: set[str], new: str) -> dict[str, str]:
    """A waiver's cause is made of ids, except a doubt's, which is its quote."""
    waivers = load_waivers(graph.files)
    following = tuple(
        waiver.model_copy(update={"cause": " ".join(new if word in old else word for word in waiver.cause.split(" "))})
        if waiver.cause and waiver.rule != "doubt"
        else waiver
        for waiver in waivers
    )
    return waivers_text(graph, waivers, following)


def split(
    folder: Path, typed: str, name: str | None = None, aliases: Collection[str] = (), scenes: Collection[str] = ()
) -> Work[Corrected]:
    """Make `name` an entity of its own, apart from `typed`. Without `name`, `typed` is the name that leaves."""
    with sole_writer(folder):
        graph = open_graph(folder)
        story, sheets = graph.story, sheets_of(graph.story)
        old = story.cast[find_entity(story, typed)]
        chosen = {find_scene(story, scene) for scene in scenes}
        new, sheets = _parted(story, sheets, old, (name or typed).strip(), aliases, bool(name and chosen))
        taken = {_key(one) for one in (new.name, *new.aliases)}
        rest = old.model_copy(update={"aliases": tuple(one for one in old.aliases if _key(one) not in taken)})
        everyone = (*(entity for entity in story.cast.entities.values() if entity.id != old.id), rest, new)
        names = Names(everyone, story.settings.language)
        ids = {key: new.id for key, entity in story.cast.ids.items() if entity == old.id and key != new.id}
        moved: dict[str, int] = {}
        for scene in story.scenes.values():
            if scene.sheet and (scene.id in chosen or not chosen):
                sheet = sheets[scene.sheet.file]
                assert isinstance(sheet, SceneFacts)
                sheets[scene.sheet.file], number = _moved(sheet, scene, names, ids, {old.id, new.id}, bool(chosen))
                moved |= {scene.sheet.file: number} if sheets[scene.sheet.file] != sheet else {}
        if new.id not in story.cast.ids:
            file = next(iter(moved), story.cast.origins[old.id, "id"].file)
            entry = Declaration(id=new.id, kind=new.kind, name=new.name, aliases=new.aliases)
            file = BIBLE if story.cast.origins[old.id, "id"].file == BIBLE and not chosen else file
            sheets[file] = sheets[file].model_copy(update={"entities": (*sheets[file].entities, entry)})
        notes = [f"{new.name} is now '{new.id}'. Facts moved to it: {sum(moved.values()):,}."]
        if not chosen:
            notes.append(f"A fact stays with {old.name} unless its passage, or its whole scene, names only {new.name}.")
        return (
            yield from correct(graph, f"split {new.name} from {old.name}", texts_of(graph, sheets), tuple(notes), True)
        )


def _key(name: str) -> str:
    return to_id(name) or name


def _parted(
    story: Story, sheets: _Sheets, old: Entity, name: str, aliases: Collection[str], by_scene: bool
) -> tuple[Entity, _Sheets]:
    """The entity that leaves, and the files without what tied it to the old one."""
    entries = [entry for sheet in sheets.values() for entry in sheet.entities if story.cast.ids[entry.id] == old.id]
    joined = [entry for entry in entries if entry.id != old.id]
    own = {_key(alias) for alias in old.aliases}
    for alias in aliases:
        if _key(alias) not in own and not by_scene:
            raise BadInput(f"'{alias}' is not an alias of {old.name}, which has: {', '.join(old.aliases) or 'none'}.")
    was = next((entry.id for entry in joined if _key(name) in (entry.id, _key(entry.name or ""))), None)
    if not to_id(name) or not (was or by_scene or _key(name) in own):
        others = f"Name the alias that is someone else: {', '.join(old.aliases)}. Or g" if old.aliases else "G"
        raise BadInput(f"{old.name} has no other name '{name}' to part with. {others}ive a name and its `--scene`.")
    if was:
        name = next(entry.name for entry in joined if entry.id == was and entry.name)
        aliases = [*(alias for entry in joined if entry.id == was for alias in entry.aliases), *aliases]
    spelt = {_key(alias): alias for alias in old.aliases}
    name, *aliases = (spelt.get(_key(one), one) for one in (name, *aliases))
    stem, used = to_id(name)[: MAX_ID_LENGTH - 8].rstrip("-"), {*story.cast.ids, *story.scenes, *story.cut}
    key = was or next(key for n in count(1) if (key := stem if n == 1 else f"{stem}-{n}") not in used)
    leaving = {_key(one) for one in (name, *aliases)}

    def untied(sheet: Bible | SceneFacts) -> tuple[Declaration, ...]:
        kept = []
        for entry in sheet.entities:
            new = entry
            if entry.id == was and entry.same_as:
                new = entry.model_copy(update={"same_as": None})
            elif entry in entries and entry.id != was:
                new = entry.model_copy(update={"aliases": tuple(a for a in entry.aliases if _key(a) not in leaving)})
            kept += [new] if new == entry or len(new.as_written()) > 1 else []
        return tuple(kept)

    parted = {file: sheet.model_copy(update={"entities": untied(sheet)}) for file, sheet in sheets.items()}
    if was and (given := [one for one in aliases if not any(one in e.aliases for e in joined if e.id == was)]):
        file = story.cast.origins[was, "id"].file
        added = (*parted[file].entities, Declaration(id=was, aliases=tuple(given)))
        parted[file] = parted[file].model_copy(update={"entities": added})
    return Entity(id=key, kind=old.kind, name=name, aliases=tuple(dict.fromkeys(aliases))), parted


def _moved(
    sheet: SceneFacts, scene: Scene, names: Names, ids: dict[str, str], pair: set[str], whole: bool
) -> tuple[SceneFacts, int]:
    """The sheet with the facts of the one who leaves under its id, and how many they are."""

    def names_only_it(text: str) -> bool:
        return {mention.entity for mention in names.find(text)} & pair == set(ids.values())

    header = {key: ids[named] for key in ("pov", "where", "by") if (named := getattr(sheet, key)) in ids}
    if not header and ids.keys().isdisjoint(ids_in(sheet.model_copy(update={"entities": ()}))):
        return sheet, 0
    whole = whole or names_only_it(scene.prose)

    def rightful(fact: Fact) -> Fact:
        new = relinked(fact, ids)
        return new if new != fact and (whole or names_only_it(fact.quote or "")) else fact

    facts = tuple(map(rightful, sheet.facts))
    wrong = [fact for fact, new in zip(sheet.facts, facts, strict=True) if new != fact]
    changes: dict[str, Any] = {
        "facts": facts,
        "held": tuple(map(rightful, sheet.held)),
        "dropped": tuple(map(rightful, sheet.dropped)),
        "literary": reassigned(sheet.literary, ids, lambda note: whole or names_only_it(note.quote or "")),
        **(header if whole else {}),
    }
    # Under a name that both bear, a reader would give the facts to the old one again.
    if whole and not names_only_it(scene.prose):
        changes["dropped"] = tuple(dict.fromkeys((*changes["dropped"], *wrong)))
    return with_marks(
        sheet.model_copy(update=changes), stamped(sheet) - {mark(fact) for fact in facts if fact not in sheet.facts}
    ), len(wrong)
