"""Other ways on: a planner proposes them together, so that they differ, and each is drafted, read and tried."""

from dataclasses import dataclass
from pathlib import Path

from storygraph.engine.brief.briefing import make_brief
from storygraph.engine.brief.memory import memory_of
from storygraph.engine.brief.voice import practices
from storygraph.engine.brief.world import World, world_at
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import Finding, errors_in
from storygraph.engine.continuity.planned import made_sound, plan_findings, planned_slots
from storygraph.engine.errors import BadInput, ModelFailed
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.languages import language_of
from storygraph.engine.length import length_of
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.terms import Terms
from storygraph.engine.planning.next_scene import Choices, choices_in, open_slot, slot_for, state_of
from storygraph.engine.planning.proposals import one_line
from storygraph.engine.prompts.templates import render
from storygraph.engine.reading.readers import choose_reader
from storygraph.engine.record.changes import changes_made
from storygraph.engine.record.folder import facts_file
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.slots import Slot, next_planned
from storygraph.engine.record.story import Story
from storygraph.engine.reflecting.drifting import last_reading
from storygraph.engine.reflecting.filing import file_away, page, poetics_of, require_capable
from storygraph.engine.reflecting.passages import opening
from storygraph.engine.writing.admitting import Tried, try_draft
from storygraph.engine.writing.alternatives import Alternative, Fork, load_fork, point_of
from storygraph.engine.writing.drafting import keep_draft
from storygraph.engine.writing.drafts import UNPLANNED, Run
from storygraph.engine.writing.syncing import catch_up
from storygraph.schema.plan import PlannedScene
from storygraph.schema.reflections import Direction, Directions
from storygraph.schema.settings import Reader

MOST_AT_ONCE = 6
_MOST_LISTED = 12
_MOST_AHEAD, _MOST_CHECKED_AHEAD = 6, 40
_LINE_TOKENS = 200


@dataclass(frozen=True)
class Offer:
    number: int
    title: str
    goal: str
    departure: str
    cost: str
    file: str
    length: int
    unit: str
    findings: list[Finding]  # those that it would bring
    upsets: list[Finding]  # the errors that it would bring into the plan ahead
    failure: str = ""  # why it could not be drafted or read


@dataclass(frozen=True)
class Expanded:
    place: str
    file: str
    text: str
    alternatives: list[Offer]
    calls: int


def expand(
    folder: Path,
    instruction: str = "",
    count: int = 3,
    again: bool = False,
    model: str | None = None,
    reader: Reader | None = None,
    terms: Terms | None = None,
) -> Work[Expanded]:
    """Those on offer are only tried again, unless more are asked for, with `again` or a new `instruction`."""
    if not 1 <= count <= MOST_AT_ONCE:
        raise BadInput(f"Ask for 1 to {MOST_AT_ONCE} alternatives at a time.")
    instruction = one_line(instruction)
    with sole_writer(folder):
        graph = open_graph(folder)
        models = Models(folder, graph.story.settings, model, terms)
        require_capable(models, "planner", "think of other ways on")
        reader = choose_reader(models, reader)
        ConstraintChecker(graph).require_sound_rules()
        graph = yield from catch_up(graph, models, reader)
        fork = load_fork(folder)
        if not fork or fork.point != point_of(graph.story):
            fork = Fork(point=point_of(graph.story), changes=changes_made(folder))
        if not fork.alternatives or (again and fork.finished) or instruction not in ("", fork.instruction):
            yield from _propose(graph, models, fork, instruction, count)
        elif fork.finished:
            yield Notice("These were offered before. --again asks for more.")
        offers = []
        for one in fork.alternatives:
            # One that the author has deleted is turned down.
            if not one.run.prose or one.draft(folder).prose().strip():
                offers.append((yield from _offer(graph, models, reader, fork, one)))
        fork.finished = True
        fork.save(folder)
        if offers and all(offer.failure for offer in offers):
            raise ModelFailed(offers[0].failure)
        planned = next_planned(graph.story)
        slot = planned or open_slot(graph.story)
        text = page("reflect-expand-file", slot=slot, planned=planned, fork=fork, offers=offers, errors_in=errors_in)
        yield from file_away(folder, file := f"critiques/expand-{slot.chapter:02}-{slot.number:02}.md", text)
        return Expanded(slot.place, file, text, offers, models.calls_made)


def _propose(graph: StoryGraph, models: Models, fork: Fork, instruction: str, count: int) -> Work[None]:
    story, planned = graph.story, next_planned(graph.story)
    with world_at(graph, planned or open_slot(story)) as world:
        parts, choices = state_of(world) | _material(world), choices_in(world)
    parts |= {
        "Planned for later": [scene.goal for scene in _unwritten(story)[1:] if scene.goal][:_MOST_AHEAD],
        "The manner of the sources that the author has studied": practices(graph.folder)[:_MOST_LISTED],
        "The last reading of where the book is drifting": last_reading(graph.folder),
        "Offered before, and not to be offered again": [
            one.direction.scene.goal for one in fork.alternatives[-_MOST_LISTED:]
        ],
    }
    parts = {title: [opening(line, _LINE_TOKENS) for line in lines] for title, lines in parts.items()}
    is_locked = bool(planned and _is_locked(story, planned))

    def require_sound(answer: Directions) -> None:
        goals = {one.scene.goal.casefold() for one in answer.directions[:count]} - {""}
        if len(goals) < count:
            raise ValueError(f"Give {count} directions, each with a goal of its own.")

    yield Step("expand", f"{count} directions, by {models.name('planner')}")
    system = render("reflect-expand-system", settings=story.settings, poetics=poetics_of(models))
    asked = {"planned": planned, "is_locked": is_locked, "count": count, "instruction": instruction}
    prompt = render("reflect-expand", parts=parts, slot=planned or open_slot(story), **asked)
    request = Request("planner", "expand", system, prompt, take=f"{fork.changes}.{len(fork.alternatives)}")
    answer = yield from models.ask(request, Directions, require_sound)
    for number, direction in enumerate(answer.directions[:count], len(fork.alternatives) + 1):
        slot, dropped = (planned, []) if planned and is_locked else made_sound(graph, _slot(story, direction, choices))
        yield from (Notice(f"Alternative {number}: {sentence}") for sentence in dropped)
        run = Run(name=planned.scene.id if planned else UNPLANNED, changes=fork.changes, slot=slot)
        run.instruction = instruction
        fork.alternatives.append(Alternative(number=number, direction=direction, slot=slot, run=run))
    fork.instruction, fork.expected, fork.finished = instruction, answer.expected, False
    fork.save(graph.folder)


def _material(world: World) -> dict[str, list[str]]:
    """What a surprise can be made from, and what it must be a surprise to."""
    memory, latest = memory_of(world), {row["key"]: row["told"] for row in world.appearances}
    things = (
        key for key, row in world.entities.items() if row["kind"] in ("object", "motif") and key not in world.gone
    )
    near = sorted(filter(world.is_established, things), key=lambda key: -latest.get(key, 0))[:_MOST_LISTED]
    owed, reader = memory.owed[:_MOST_LISTED], memory.reader
    return {
        "Objects and motifs": [f"{world.name(key)}. {world.description(key) or ''}" for key in near],
        "Owed to the reader": [one.text for one in owed],
        "The reader now": [f"{sort}: {reader[sort].text}" for sort in ("expects", "wonders") if sort in reader],
    }


def _unwritten(story: Story) -> list[PlannedScene]:
    chapters = sorted(story.plan.chapters, key=lambda chapter: chapter.number)
    return [scene for chapter in chapters for scene in chapter.scenes if scene.id not in story.scenes]


def _is_locked(story: Story, planned: Slot) -> bool:
    chapter = story.plan.chapter(planned.chapter)
    return planned.scene.locked or bool(chapter and chapter.locked)


def _slot(story: Story, direction: Direction, choices: Choices) -> Slot:
    """In place of a planned scene it keeps that scene's id and time, on which the rest of the plan may lean."""
    own = slot_for(story, direction.scene, choices)
    if not (planned := next_planned(story)):
        return own
    kept = {"id": planned.scene.id, "words": planned.scene.words, "when": planned.scene.when or own.scene.when}
    return planned.model_copy(update={"scene": own.scene.model_copy(update=kept), "hook": None})


def _offer(graph: StoryGraph, models: Models, reader: Reader, fork: Fork, one: Alternative) -> Work[Offer]:
    draft, findings, upsets, failure = one.draft(graph.folder), [], [], ""
    try:
        if not one.run.prose:
            yield from _draft(graph, models, fork, one)
        tried = yield from try_draft(draft, one.run, reader, models)
        findings, upsets = tried.findings, _upsets(tried)
    except ModelFailed as error:
        failure = str(error)
        yield Notice(f"Alternative {one.number} is unfinished. {failure}")
    moved = {one.slot.file: draft.file, facts_file(one.slot.scene.id): draft.facts_file}
    findings = [f.moved(moved) for f in findings]
    way, language = one.direction, graph.story.settings.language
    size = length_of(draft.prose(), language), language_of(language).unit
    about = way.title, way.scene.goal, way.departure, way.cost
    return Offer(one.number, *about, draft.file, *size, findings, upsets, failure)


def _upsets(tried: Tried) -> list[Finding]:
    graph = tried.graph
    if len(planned := planned_slots(graph.story)[:_MOST_CHECKED_AHEAD]) < 2:
        return []
    ahead = {slot.scene.id for slot in planned[1:]}
    standing = {finding.id for finding in plan_findings(graph, planned)}
    errors = errors_in(plan_findings(graph.premised(tried.files), planned[1:]))
    return [error for error in errors if error.scene in ahead and error.id not in standing]


def _draft(graph: StoryGraph, models: Models, fork: Fork, one: Alternative) -> Work[None]:
    draft, run, writer = one.draft(graph.folder), one.run, models.name("writer")
    brief = make_brief(graph, one.slot, run.instruction, try_out=models.is_try_out("writer"))
    yield Step("draft", f"alternative {one.number}, by {writer}")
    is_own_goal = one.slot.scene.goal == " ".join(one.direction.scene.goal.split())
    prompt = render("reflect-expand-draft", brief=brief.prompt, direction=one.direction, is_own_goal=is_own_goal)
    request = Request("writer", "alternative", brief.system, prompt, one.slot.scene.id, run.take, brief.words)
    yield from keep_draft(graph.story, draft, run, models, models.write(request), fork)
