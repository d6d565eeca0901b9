"""Telling the planner's work from the author's, and what each step may therefore change."""

from typing import TypeVar

from storygraph.engine.planning.structures import last_written
from storygraph.engine.record.links import ids_in
from storygraph.engine.record.marks import mark
from storygraph.engine.record.story import Story
from storygraph.schema.plan import Arc, Plan, PlannedChapter, PlannedScene

E = TypeVar("E", Arc, PlannedScene)

# An author often retitles a chapter and leaves the rest, so each of these has a mark of its own.
_OF_A_CHAPTER = ("title", "goal", "arc", "tension", "hook")


def signed(entry: E) -> E:
    return entry.model_copy(update={"mark": _mark(entry)})


def is_planners(entry: Arc | PlannedScene) -> bool:
    """As the planner left it."""
    return entry.mark == _mark(entry)


def _mark(entry: Arc | PlannedScene) -> str:
    return mark(entry.model_copy(update={"mark": None, "locked": False, "summary": None}))


def _field_mark(field: str, value: object) -> str:
    return mark(str(value), field)[:4]


def authors_fields(chapter: PlannedChapter) -> dict[str, object]:
    marks = () if chapter.locked else (chapter.mark or "").split()
    given = {field: value for field in _OF_A_CHAPTER if (value := getattr(chapter, field))}
    return {field: value for field, value in given.items() if _field_mark(field, value) not in marks}


def filled_in(chapter: PlannedChapter, fields: dict[str, object]) -> PlannedChapter:
    """With the planner's fields, wherever the author has given none."""
    own = authors_fields(chapter)
    new = {field: fields.get(field) or None for field in _OF_A_CHAPTER if field not in own}
    marks = " ".join(_field_mark(field, value) for field, value in new.items() if value)
    return chapter.model_copy(update={**new, "mark": marks or "none"})


def signed_as(old: Plan, reworded: Plan) -> Plan:
    """`reworded` has the entries of `old` in other words. Whatever was the planner's there still is."""

    def entries(olds: tuple[E, ...], news: tuple[E, ...]) -> tuple[E, ...]:
        return tuple(signed(new) if is_planners(was) else new for was, new in zip(olds, news, strict=True))

    def chapter(was: PlannedChapter, new: PlannedChapter) -> PlannedChapter:
        moved = {_field_mark(name, getattr(was, name)): _field_mark(name, getattr(new, name)) for name in _OF_A_CHAPTER}
        marks = was.mark and " ".join(moved.get(one, one) for one in was.mark.split())
        return new.model_copy(update={"mark": marks, "scenes": entries(was.scenes, new.scenes)})

    chapters = tuple(map(chapter, old.chapters, reworded.chapters))
    return reworded.model_copy(update={"arcs": entries(old.arcs, reworded.arcs), "chapters": chapters})


def lacks_detail(chapter: PlannedChapter | None) -> bool:
    """A chapter that the author has sketched is built up around their scenes, unless it is locked."""
    return chapter is None or not chapter.scenes or not (chapter.mark or chapter.locked)


def cleared(story: Story) -> Plan:
    """The plan without the planner's work for the chapters that are not begun."""
    written, anchors = last_written(story), {*ids_in(story.plan), *ids_in(story.bible.content)}
    anchors |= {key for scene in story.scenes.values() for key in ids_in(scene.facts)}

    def arc_left(arc: Arc) -> Arc | None:
        if arc.locked or not is_planners(arc) or arc.last <= written:
            return arc
        if arc.first > written:
            return None
        curve = tuple(filter(None, (arc.tension_at(arc.first), arc.tension_at(written))))
        return signed(arc.model_copy(update={"chapters": (arc.first, written), "tension": curve, "settles": ()}))

    def chapter_left(chapter: PlannedChapter) -> PlannedChapter | None:
        if chapter.locked or chapter.number <= written:
            return chapter
        scenes = tuple(
            scene
            for scene in chapter.scenes
            if scene.locked or not is_planners(scene) or scene.id in anchors or scene.id in story.scenes
        )
        fields = {"number": chapter.number, "summary": chapter.summary, **authors_fields(chapter), "scenes": scenes}
        left = PlannedChapter.model_validate(fields)
        return left if len(left.as_written()) > 1 else None

    return Plan(
        arcs=tuple(filter(None, map(arc_left, story.plan.arcs))),
        chapters=tuple(filter(None, map(chapter_left, story.plan.chapters))),
    )
