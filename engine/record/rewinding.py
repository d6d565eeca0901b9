"""The story's files as they would be had nothing been written after one scene."""

from dataclasses import dataclass, field

from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import BIBLE, PLAN, Files, text_in
from storygraph.engine.record.links import ids_in, unlinked
from storygraph.engine.record.story import Scene, Story
from storygraph.schema.entities import Declaration, Entity
from storygraph.schema.facts import Bible, SceneFacts
from storygraph.schema.plan import Plan, PlannedChapter, PlannedScene

_Sheets = dict[str, Bible | SceneFacts]


@dataclass(frozen=True)
class Rewound:
    scenes: list[Scene]  # those that go
    files: dict[str, str | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what else had to change


def rewound(story: Story, files: Files, last: str) -> Rewound:
    """A cut scene's facts file would keep its entities, so the later scenes' facts go with their prose."""
    order = list(story.scenes.values())
    kept, later = order[: (count := list(story.scenes).index(last) + 1)], order[count:]
    old: _Sheets = {BIBLE: story.bible.content, **{scene.sheet.file: scene.facts for scene in kept if scene.sheet}}
    named = {key for sheet in old.values() for key in ids_in(sheet)}
    # A cut scene has no place in the telling. It was an earlier one if what stays still leans on it.
    for key, cut in story.cut.items():
        if key in named or named & ({entry.id for entry in cut.content.entities if entry.kind} - _declared(old)):
            old[cut.file] = cut.content
    result = Rewound(later, dict.fromkeys(scene.file for scene in later))
    gone_sheets = (*(scene.sheet for scene in later), *story.cut.values())
    result.files.update({sheet.file: None for sheet in gone_sheets if sheet and sheet.file not in old})
    if not result.files:
        return result
    plan = _replanned(story.plan, kept, later, result.notes)
    sheets = _with_needed(story, old, result.notes)
    scenes = {scene.id for scene in kept} | {key for key, cut in story.cut.items() if cut.file in old}
    scenes |= {scene.id for scene in plan.scenes}
    entities, lost = _declared(sheets), set()

    def is_gone(link: str, key: str) -> bool:
        if key in entities or (link in ("after", "before", "against") and key in (*scenes, "bible")):
            return False
        lost.add(key)
        return True

    before: dict[str, Bible | SceneFacts | Plan] = {**old, PLAN: story.plan}
    after: dict[str, Bible | SceneFacts | Plan] = {**sheets, PLAN: plan}
    for file, sheet in after.items():
        lost.clear()
        if (new := unlinked(sheet, is_gone)) != before[file]:
            result.files[file] = rewritten(new, file, text_in(files, file))
        if lost:
            result.notes.append(f"{file} no longer names {', '.join(sorted(lost))}, which only later scenes had.")
    return result


def _declared(sheets: _Sheets) -> set[str]:
    return {entry.id for sheet in sheets.values() for entry in sheet.entities}


def _with_needed(story: Story, sheets: _Sheets, notes: list[str]) -> _Sheets:
    """An entity that an earlier file cannot do without stays, as little more than its name."""
    entries = [entry for sheet in sheets.values() for entry in sheet.entities]
    whole = {entry.id for entry in entries if entry.kind} & {entry.id for entry in entries if entry.name}
    everywhere = (*(scene.facts for scene in story.scenes.values()), *(cut.content for cut in story.cut.values()))
    names = {entry.id: entry.name for sheet in reversed(everywhere) for entry in reversed(sheet.entities) if entry.name}
    result: _Sheets = {}
    for file, sheet in sheets.items():
        needs = [*ids_in(sheet.model_copy(update={"entities": (), "doubts": ()})), *(e.id for e in sheet.entities)]
        missing = [key for key in dict.fromkeys(needs) if key in story.cast.ids and key not in whole]
        whole.update(missing)
        moved = tuple(_bare(key, names.get(key), story.cast[key]) for key in missing)
        result[file] = sheet.model_copy(update={"entities": (*sheet.entities, *moved)})
        if missing:
            notes.append(f"{file} needs {', '.join(missing)}, which a later scene declared, and now declares it.")
    return result


def _bare(key: str, name: str | None, entity: Entity) -> Declaration:
    limits = {field: getattr(entity, field) for field in ("known_by", "reveal_in", "importance", "due")}
    return Declaration(id=key, kind=entity.kind, name=name or entity.name, **limits)


def _replanned(plan: Plan, kept: list[Scene], later: list[Scene], notes: list[str]) -> Plan:
    planned = {scene.id for scene in plan.scenes}
    unplanned = [scene for scene in later if scene.id not in planned]
    chapters = {chapter.number: chapter for chapter in plan.chapters}
    # A chapter's summary reaches the brief once the chapter is over, and this one tells of scenes that are gone.
    told = sorted({scene.chapter for scene in unplanned} & {n for n, chapter in chapters.items() if chapter.summary})
    chapters |= {number: chapters[number].model_copy(update={"summary": None}) for number in told}
    if told:
        notes.append(f"{PLAN} no longer has the summary of chapter {', '.join(map(str, told))}.")
    # With scenes planned further on, `write next` would leap to those.
    staying, places = {scene.id for scene in kept}, {scene.id: (scene.chapter, scene.number) for scene in later}
    ahead = [
        places.get(scene.id, (chapter.number, len(places) + 10**6))
        for chapter in plan.chapters
        for scene in chapter.scenes
        if scene.id not in staying
    ]
    held = [scene for scene in unplanned if ahead and (scene.chapter, scene.number) < max(ahead)]
    for scene in held:
        chapter = chapters.get(scene.chapter) or PlannedChapter(number=scene.chapter)
        scenes, own = list(chapter.scenes), places[scene.id]
        after = (at for at, one in enumerate(scenes, 1) if one.id in staying or places.get(one.id, own) < own)
        scenes.insert(max(after, default=0), PlannedScene(id=scene.id))
        chapters[scene.chapter] = chapter.model_copy(update={"scenes": tuple(scenes)})
    if held:
        notes.append(f"{PLAN} keeps the places of the scenes that it did not list. Give each a goal, or delete it.")
    ordered = tuple(chapters[number] for number in (sorted(chapters) if held else chapters))
    arcs = (
        arc.model_copy(update={"summary": None}) if later and arc.last >= later[0].chapter else arc for arc in plan.arcs
    )
    return Plan(arcs=tuple(arcs), chapters=ordered)
