"""The master plan: the whole book in arcs, and its next few chapters scene by scene. The caller is the `sole_writer`.

Each step saves once, at its end, so one that is stopped builds the same prompts again and pays for none twice.
"""

from collections.abc import Sequence
from pathlib import Path

from storygraph.engine.continuity.findings import Finding, errors_in
from storygraph.engine.continuity.planned import findings_in_turn, planned_slots
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.models.calls import Models
from storygraph.engine.planning import papers
from storygraph.engine.planning.detailing import Detailing, Refused, worded
from storygraph.engine.planning.outline import outlined, spans, without_arc
from storygraph.engine.planning.ownership import cleared, is_planners, lacks_detail
from storygraph.engine.planning.proposals import Proposal, one_line
from storygraph.engine.planning.situation import with_plan
from storygraph.engine.planning.structures import Measure, last_written, measure_of
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import BIBLE, PLAN, SETTINGS, read_bytes, text_in
from storygraph.engine.record.slots import next_planned
from storygraph.engine.record.story import Story

READY = 2  # with fewer chapters than this ready to write, more are detailed
_MOST_FEEDBACK = 12
_LONGEST_FEEDBACK = 700


def plan_book(models: Models, instruction: str = "", again: bool = False) -> Work[list[str]]:
    """Returns the files written. On a book that has its plan, an instruction revises the chapters ahead."""
    graph, instruction = open_graph(models.folder), one_line(instruction)
    story = graph.story
    measure = measure_of(models.folder, story, through=last_written(story) + 1)
    if last_written(story) >= measure.last and story.plan.arcs and not (again or instruction):
        return []
    require_room(models.folder, story)
    start = with_plan(graph, cleared(story)) if again else graph
    if again or not story.plan.arcs or _to_detail(story, measure, READY):
        return (yield from _plan_on(graph, start, models, measure, instruction))
    if not instruction:
        return []
    papers.require_planner(models, PLAN)
    if not (numbers := _revisable(graph, measure)):
        yield Notice("Every planned chapter is begun or locked, so the instruction was not used.")
        return []
    proposal = yield from _revision(graph, models, measure, numbers, [instruction], _errors(graph))
    return _save(graph, models, proposal, "revised")


def why_no_room(folder: Path, story: Story) -> str | None:
    """None while a chapter is left to plan."""
    written = last_written(story)
    if written < (last := measure_of(folder, story, through=written + 1).last):
        return None
    cause = f"the book is written up to its last chapter, {last}, so none is left to plan"
    return f"{cause}. For more, set `chapters` under [book] to more than {written}"


def require_room(folder: Path, story: Story) -> None:
    if cause := why_no_room(folder, story):
        raise BadInput(cause, SETTINGS)


def plan_ahead(models: Models, through: int | None = None, ready: int = READY) -> Work[bool]:
    """Whether a planned scene is left to write, once the next chapters are detailed if fewer than `ready` are.

    An open-ended book of no set length is outlined further if the author wants it written `through` a later chapter.
    """
    graph = open_graph(models.folder)
    if models.is_try_out("planner"):
        return next_planned(graph.story) is not None
    measure = measure_of(models.folder, graph.story, through or 0)
    if (yield from mend_overtaken(graph, models)):
        graph = open_graph(models.folder)
    story = graph.story
    is_left = next_planned(story) is not None
    if not story.plan.arcs:
        # A plan by hand is the whole plan, unless the author has asked for more chapters than it has.
        is_asked = story.settings.book.chapters or through or not (story.scenes or story.plan.chapters)
        if is_left or not is_asked:
            return is_left
    if _to_detail(story, measure, ready):
        yield from _plan_on(graph, graph, models, measure, "")
        return True
    return is_left


def revise_ahead(models: Models, feedback: Sequence[str]) -> Work[list[int]]:
    """Returns the chapters changed. A revision that cannot be made sound is given up, since a plan still stands."""
    graph = open_graph(models.folder)
    notes = [text[:_LONGEST_FEEDBACK] for text in dict.fromkeys(map(one_line, feedback)) if text][-_MOST_FEEDBACK:]
    measure = measure_of(models.folder, graph.story)
    if not notes or models.is_try_out("planner") or not (numbers := _revisable(graph, measure)):
        return []
    return (yield from _revise(graph, models, measure, numbers, notes, _errors(graph)))


def _to_detail(story: Story, measure: Measure, ready: int) -> list[int]:
    """The next chapters that lack detail, unless enough before them have it."""
    ahead = range(last_written(story) + 1, measure.last + 1)
    chapters = {chapter.number: chapter for chapter in story.plan.chapters}
    lacking = [number for number in ahead if lacks_detail(chapters.get(number))]
    if not lacking:
        return []
    before = (chapter for number, chapter in chapters.items() if number < lacking[0])
    if sum(any(scene.id not in story.scenes for scene in chapter.scenes) for chapter in before) >= ready:
        return []
    # A last chapter is not left to be planned alone.
    return lacking if len(lacking) - 1 == measure.at_once > 1 else lacking[: measure.at_once]


def _plan_on(
    graph: StoryGraph, start: StoryGraph, models: Models, measure: Measure, instruction: str
) -> Work[list[str]]:
    """`start` is the story with the part of its plan that stays."""
    papers.require_planner(models, PLAN)
    take, is_new = papers.take_of(models.folder, PLAN), start is not graph or not graph.story.plan.arcs
    numbers = _to_detail(start.story, measure, READY + measure.at_once * is_new)
    if without_arc(start.story, measure) and (is_new or not all(map(start.story.plan.arc_of, numbers))):
        start = with_plan(graph, (yield from outlined(start, models, measure, instruction, take)))
    proposal = Proposal(start.story.plan, (), ())
    if numbers:
        asked = [f"The author asks: {instruction}"] if instruction else []
        proposal = yield from Detailing(start, models, measure, numbers, take, asked).carried_out()
    files = _save(graph, models, proposal, "planned")
    if is_new:
        for error in _errors(open_graph(models.folder)):
            yield Notice(f"In a part of the plan that is yours to mend: {worded(error)}")
    return files


def _errors(graph: StoryGraph) -> list[Finding]:
    return errors_in(findings_in_turn(graph))


def _revisable(graph: StoryGraph, measure: Measure) -> list[int]:
    """The next chapters of which nothing is written or drafted, and something is not locked."""
    story = graph.story
    drafted = {slot.chapter for slot in planned_slots(story) if _is_drafted(graph, slot.file)}
    return sorted(
        chapter.number
        for chapter in story.plan.chapters
        if chapter.number > last_written(story) and not chapter.locked and chapter.number not in drafted
        if any(not scene.locked and scene.id not in story.scenes for scene in chapter.scenes)
    )[: measure.at_once + 1]


def _is_drafted(graph: StoryGraph, file: str) -> bool:
    return (graph.folder / file.replace("manuscript/", "drafts/", 1)).exists()


def mend_overtaken(graph: StoryGraph, models: Models) -> Work[list[int]]:
    """Plan anew those of the planner's own scenes that the prose has made impossible. Returns the chapters changed."""
    story, measure = graph.story, measure_of(models.folder, graph.story)
    own = {
        scene.id: chapter.number
        for chapter in story.plan.chapters
        for scene in chapter.scenes
        if scene.id not in story.scenes and not (chapter.locked or scene.locked) and is_planners(scene)
    }
    if not own or models.is_try_out("planner") or any(_is_drafted(graph, slot.file) for slot in planned_slots(story)):
        return []
    errors = [error for error in _errors(graph) if error.scene in own]
    numbers = sorted({own[error.scene] for error in errors if error.scene})[: measure.at_once + 1]
    return (yield from _revise(graph, models, measure, numbers, [], errors)) if numbers else []


def _revision(
    graph: StoryGraph, models: Models, measure: Measure, numbers: list[int], notes: list[str], errors: list[Finding]
) -> Work[Proposal]:
    within = {scene.id for one in graph.story.plan.chapters if one.number in numbers for scene in one.scenes}
    overtaken = [worded(error) for error in errors if error.scene in within][:_MOST_FEEDBACK]
    take = papers.take_of(models.folder, PLAN)
    return Detailing(graph, models, measure, numbers, take, [*notes, *overtaken], revising=True).carried_out()


def _revise(
    graph: StoryGraph, models: Models, measure: Measure, numbers: list[int], notes: list[str], errors: list[Finding]
) -> Work[list[int]]:
    try:
        proposal = yield from _revision(graph, models, measure, numbers, notes, errors)
    except Refused as error:
        yield Notice(f"{PLAN} stays as it was. {error}")
        return []
    _save(graph, models, proposal, "revised")
    return _changed(graph.story, proposal)


def _changed(story: Story, proposal: Proposal) -> list[int]:
    before = {chapter.number: chapter for chapter in story.plan.chapters}
    return sorted(chapter.number for chapter in proposal.plan.chapters if chapter != before.get(chapter.number))


def _save(graph: StoryGraph, models: Models, proposal: Proposal, done: str) -> list[str]:
    story, planner = graph.story, models.name("planner")
    if proposal.plan == story.plan:
        return []
    for file in (PLAN, BIBLE) if proposal.newcomers else (PLAN,):
        if read_bytes(models.folder, file) != graph.files.get(file):
            raise BadInput("this was edited while the planner worked, so nothing is saved. Run the command again", file)
    arcs = [n for arc in proposal.plan.arcs if arc not in story.plan.arcs for n in range(arc.first, arc.last + 1)]
    changed = _changed(story, proposal)
    parts = [arcs and f"{spans(arcs)} outlined", changed and (done if arcs == changed else f"{spans(changed)} {done}")]
    credits = {PLAN: f"{' and '.join(part for part in parts if part) or done} by {planner}"}
    files = {PLAN: rewritten(proposal.plan, PLAN, text_in(graph.files, PLAN))}
    if proposal.newcomers:
        bible = story.bible.content.model_copy(
            update={"entities": (*story.bible.content.entities, *proposal.newcomers)}
        )
        files[BIBLE] = rewritten(bible, BIBLE, text_in(graph.files, BIBLE))
        credits[BIBLE] = f"{', '.join(entity.id for entity in proposal.newcomers)} added by {planner}"
    what = (
        f"{'revise the plan of' if done == 'revised' else 'plan'} {spans(changed)}" if changed else "outline the book"
    )
    return papers.save(models.folder, PLAN, files, credits, what)
