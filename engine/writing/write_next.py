"""Writing the next scene: sync, plan, brief, draft, read, trial, repair, commit.

Every step leaves its result under `drafts/`, so a run that is stopped, or waits for a `manual` answer, goes on from
where it was when the command is given again.
"""

from dataclasses import replace
from pathlib import Path

from storygraph.engine.brief.briefing import Brief, make_brief
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import errors_in
from storygraph.engine.continuity.planned import made_sound, plan_findings
from storygraph.engine.events import Notice, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.models.calls import Models
from storygraph.engine.models.terms import Terms
from storygraph.engine.plain_text import encodable
from storygraph.engine.planning.master import plan_ahead
from storygraph.engine.planning.next_scene import plan_next_scene
from storygraph.engine.reading.readers import choose_reader
from storygraph.engine.record.changes import changes_made
from storygraph.engine.record.folder import PLAN
from storygraph.engine.record.loading import load_settings
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.slots import Slot, next_planned
from storygraph.engine.record.story import Story
from storygraph.engine.writing.admitting import Outcome
from storygraph.engine.writing.drafting import Desk, carry_on, over_rounds
from storygraph.engine.writing.drafts import UNPLANNED, Draft, Run, load_run
from storygraph.engine.writing.syncing import catch_up
from storygraph.schema.settings import Reader


def write_next(
    folder: Path,
    instruction: str = "",
    model: str | None = None,
    reader: Reader | None = None,
    terms: Terms | None = None,
) -> Work[Outcome]:
    """An error that repair cannot mend leaves the draft under `drafts/`, and the outcome not `saved`.

    An error in the plan stops the run before there is a draft, and the outcome's `file` is then the plan.
    """
    with sole_writer(folder):
        return (yield from write_next_with(Models(folder, load_settings(folder), model, terms), instruction, reader))


def write_next_with(models: Models, instruction: str = "", reader: Reader | None = None) -> Work[Outcome]:
    """The caller is the `sole_writer`."""
    graph, reader, before = open_graph(models.folder), choose_reader(models, reader), models.calls_made
    yield from warn_of_try_out(models, reader)
    graph = yield from catch_up(graph, models, reader)
    if graph.story.plan.arcs:
        yield from plan_ahead(models, ready=1)
        graph = open_graph(models.folder)
    outcome = yield from write_scene(graph, Desk(models, reader, plain_brief), instruction)
    return replace(outcome, calls=outcome.calls - before)


def write_scene(graph: StoryGraph, desk: Desk, instruction: str = "") -> Work[Outcome]:
    """The next scene, for a caller that is the `sole_writer` and has had the story's edits read."""
    run = run_for(graph, next_planned(graph.story), encodable(instruction).strip())
    if run.instruction and not instruction.strip():
        yield Notice(f"Going on with the earlier instruction: {run.instruction}")
    return (yield from over_rounds(run, desk.models, _plan_and_write(graph, run, desk)))


def _plan_and_write(graph: StoryGraph, run: Run, desk: Desk) -> Work[Outcome]:
    folder, models = graph.folder, desk.models
    # A broken rule of the story's own would otherwise be met only in the trial, with the draft paid for.
    ConstraintChecker(graph).require_sound_rules()
    if run.slot and run.name != UNPLANNED and not (run.prose and Draft(folder, run.slot).prose().strip()):
        findings = plan_findings(graph, [run.slot])
        if errors_in(findings):
            return Outcome(run.slot.scene.id, PLAN, False, 0, 0, 0, "", models.calls_made, findings)
        for finding in findings:
            yield Notice(f"In the plan, {finding.severity} {finding.rule}: {finding.message}")
    if run.slot is None:
        run.save(folder)
        made_up = yield from plan_next_scene(graph, models, run.instruction, run.take)
        run.slot, dropped = made_sound(graph, made_up)
        yield from (Notice(sentence) for sentence in dropped)
        yield Notice(f"Planned {run.slot.place} {run.slot.scene.id}. {run.slot.scene.goal}".strip())
    return (yield from carry_on(graph, Draft(folder, run.slot), run, desk))


def warn_of_try_out(models: Models, reader: Reader) -> Work[None]:
    if models.is_try_out("writer"):
        reading = ", and the rules reader finds only the plainest facts" if reader == "rules" else ""
        yield Notice(f"{models.name('writer')} is a try-out: it drafts a short, rough scene{reading}.")


def plain_brief(graph: StoryGraph, slot: Slot, instruction: str, try_out: bool) -> Brief:
    return make_brief(graph, slot, instruction, try_out=try_out)


def run_for(graph: StoryGraph, planned: Slot | None, instruction: str = "") -> Run:
    """The run that was under way, if it is for this plan and this instruction; or else a new one."""
    name = planned.scene.id if planned else UNPLANNED
    last = load_run(graph.folder, name)
    if last and not last.saved and instruction in ("", last.instruction):
        if planned and last.slot and (last.slot.file, last.slot.scene) == (planned.file, planned.scene):
            return last.model_copy(update={"slot": planned})
        if not planned and (last.slot is None or _is_still_last(graph.story, last.slot)):
            return last
    return Run(name=name, changes=changes_made(graph.folder), instruction=instruction, slot=planned)


def _is_still_last(story: Story, slot: Slot) -> bool:
    return all((scene.chapter, scene.number) < (slot.chapter, slot.number) for scene in story.scenes.values())
