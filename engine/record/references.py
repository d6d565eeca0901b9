"""Every id that a file names must be known, and of a kind that fits."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise

from storygraph.engine.errors import BadInput
from storygraph.engine.record.cast import misfit
from storygraph.engine.record.documents import Document, suggestion
from storygraph.engine.record.story import Story
from storygraph.schema.entities import KINDS, Route
from storygraph.schema.facts import ACTORS, Fact, SceneFacts
from storygraph.schema.literary import NAMING, entity_of
from storygraph.schema.plan import Plan
from storygraph.schema.when import When

Naming = tuple[str, str, tuple[str, ...]]  # a field, the id in it, and the kinds that it takes
_Path = tuple[str | int, ...]
_Reference = tuple[_Path, str | None, tuple[str, ...]]
_ANCHOR = ("event",)


def namings(sheet: SceneFacts) -> list[Naming]:
    return list(dict.fromkeys((str(path[-1]), named, allowed) for path, named, allowed in _in_scene(sheet) if named))


def all_fit(story: Story, named: Iterable[Naming]) -> bool:
    scenes, kinds = _scenes(story), _kinds(story)
    return not any(kinds.get(naming[1]) not in naming[2] and _problem(scenes, kinds, *naming) for naming in named)


def check_references(story: Story, plan: Document[Plan]) -> None:
    _check_planned(plan)
    scenes, kinds = _scenes(story), _kinds(story)
    problem = partial(_problem, scenes, kinds)
    for document, references in (
        (story.bible, _in_bible(story)),
        (plan, _in_plan(plan.content)),
        *((scene.sheet, _in_scene(scene.facts)) for scene in story.scenes.values() if scene.sheet),
    ):
        for path, named, allowed in references:
            if named and kinds.get(named) not in allowed and (cause := problem(str(path[-1]), named, allowed)):
                raise document.fault(cause, *path)
    for key, kind in kinds.items():
        if kind == "event" and key in scenes and key not in story.cut:
            origin = story.cast.origins[key, "id"]
            raise BadInput(f"'{key}' is the id of a scene, so an event cannot have it", origin.file, origin.line)
    for event in story.cast.entities.values():
        for path, named, allowed in _in_when(event.when, ()):
            if named and (cause := problem(str(path[-1]), named, allowed)):
                origin = story.cast.origins[event.id, "when"]
                raise BadInput(cause, origin.file, origin.line)


def _scenes(story: Story) -> set[str]:
    # A cut or planned scene may be named, so that deleting one file is all that a cut takes.
    return {*story.scenes, *story.cut, *(scene.id for scene in story.plan.scenes)}


def _kinds(story: Story) -> dict[str, str]:
    return {key: story.cast[key].kind for key in story.cast.ids}


def _problem(scenes: set[str], kinds: dict[str, str], field: str, named: str, allowed: tuple[str, ...]) -> str | None:
    if field in ("after", "before", "against"):
        if named in scenes or kinds.get(named) in allowed or (field, named) == ("against", "bible"):
            return None
        events = (key for key, kind in kinds.items() if kind == "event")
        return f"'{named}' is neither a scene nor an event.{suggestion(named, [*scenes, *events])}"
    return misfit(field, named, allowed, kinds.get(named), kinds)


def _check_planned(plan: Document[Plan]) -> None:
    arcs = sorted(enumerate(plan.content.arcs), key=lambda entry: entry[1].chapters)
    for (_, earlier), (index, arc) in pairwise(arcs):
        if arc.first <= earlier.last:
            raise plan.fault(f"chapter {arc.first} is also in the arc '{earlier.name}'", "arcs", index, "chapters")
    numbers: set[int] = set()
    ids: set[str] = set()
    for index, chapter in enumerate(plan.content.chapters):
        if chapter.number in numbers:
            raise plan.fault(f"chapter {chapter.number} is planned twice", "chapters", index, "number")
        numbers.add(chapter.number)
        for place, scene in enumerate(chapter.scenes):
            if scene.id in ids:
                raise plan.fault(f"two planned scenes have the id '{scene.id}'", "chapters", index, "scenes", place)
            ids.add(scene.id)


def _in_when(when: When | None, path: _Path) -> Iterator[_Reference]:
    if when:
        yield (*path, "when", "after"), when.after, _ANCHOR
        yield (*path, "when", "before"), when.before, _ANCHOR


def _in_facts(facts: tuple[Fact, ...]) -> Iterator[_Reference]:
    for index, fact in enumerate(facts):
        for key, named, kinds in fact.references():
            yield ("facts", index, key), named, kinds


def _in_bible(story: Story) -> Iterator[_Reference]:
    yield from _in_facts(story.bible.content.facts)
    yield from _in_routes(story.bible.content.routes)


def _in_routes(routes: tuple[Route, ...]) -> Iterator[_Reference]:
    for index, route in enumerate(routes):
        for place in route.between:
            yield ("routes", index, "between"), place, ("place",)


def _in_scene(sheet: SceneFacts) -> Iterator[_Reference]:
    yield from _in_when(sheet.when, ())
    yield ("where",), sheet.where, ("place",)
    yield ("pov",), sheet.pov, ACTORS
    yield ("by",), sheet.by, KINDS
    yield from _in_routes(sheet.routes)
    yield from _in_facts(sheet.facts)
    for index, doubt in enumerate(sheet.doubts):
        yield ("doubts", index, "against"), doubt.against, KINDS
    for sort, index, note in sheet.literary.notes() if sheet.literary else ():
        yield ("literary", sort, index, NAMING[sort][0]), entity_of(sort, note), NAMING[sort][1]


def _in_plan(plan: Plan) -> Iterator[_Reference]:
    for index, arc in enumerate(plan.arcs):
        yield from ((("arcs", index, "settles"), thread, ("thread",)) for thread in arc.settles)
    for index, chapter in enumerate(plan.chapters):
        for place, scene in enumerate(chapter.scenes):
            path = ("chapters", index, "scenes", place)
            yield from _in_when(scene.when, path)
            yield (*path, "where"), scene.where, ("place",)
            yield (*path, "pov"), scene.pov, ACTORS
            yield from (((*path, "cast"), who, ACTORS) for who in scene.cast)
            yield from (((*path, "reveals"), secret, ("secret",)) for secret in scene.reveals)
            yield from (((*path, *inner), named, kinds) for inner, named, kinds in _in_facts(scene.facts))
