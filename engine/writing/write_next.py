"""Writing the next scene: sync, plan, brief, draft, read, trial, repair, commit.

Every step leaves its result under `drafts/`, so a run that is stopped, or waits for a `manual` answer, goes on from
where it was when the command is given again.
"""

from pathlib import Path

from storygraph.engine.brief.briefing import make_brief
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import errors_in
from storygraph.engine.continuity.planned import made_sound, plan_findings
from storygraph.engine.errors import ModelFailed
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.failures import CutOff
from storygraph.engine.planning.next_scene import plan_next_scene
from storygraph.engine.reading.readers import choose_reader
from storygraph.engine.record.changes import changes_made
from storygraph.engine.record.folder import PLAN
from storygraph.engine.record.loading import load_story
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.slots import Slot, next_planned
from storygraph.engine.record.story import Story, prose_digest
from storygraph.engine.writing.admitting import Outcome, Tried, admit, try_draft, turn_away
from storygraph.engine.writing.drafts import UNPLANNED, Draft, Run, load_run
from storygraph.engine.writing.repair import repair
from storygraph.engine.writing.syncing import catch_up
from storygraph.engine.writing.tidying import is_refusal, tidy
from storygraph.schema.settings import Reader

ROUNDS_FOR_AN_ERROR = 2


def write_next(
    folder: Path, instruction: str = "", model: str | None = None, reader: Reader | None = None
) -> Work[Outcome]:
    """An error that repair cannot mend leaves the draft under `drafts/`, and the outcome not `saved`.

    An error in the plan stops the run before there is a draft, and the outcome's `file` is then the plan.
    """
    with sole_writer(folder):
        graph = open_graph(folder)
        models = Models(folder, graph.story.settings, model)
        reader = choose_reader(models, reader)
        if models.is_try_out("writer"):
            reading = ", and the rules reader finds only who acts and plain deaths" if reader == "rules" else ""
            yield Notice(f"{models.name('writer')} is a try-out: it drafts a short, rough scene{reading}.")
        graph = yield from catch_up(graph, models, reader)
        run = _run_for(graph, instruction.encode(errors="replace").decode().strip())
        if run.instruction and not instruction.strip():
            yield Notice(f"Going on with the earlier instruction: {run.instruction}")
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
        draft = Draft(folder, run.slot)
        if run.prose and draft.prose().strip():
            yield Notice(f"Going on with {draft.file}.")
        else:
            if run.prose:
                # The author deleted the draft, and does not want it replayed.
                run.attempt, run.rounds = run.attempt + 1, 0
            yield from _draft(graph, draft, run, models)
        return (yield from _see_through(draft, run, reader, models))


def _run_for(graph: StoryGraph, instruction: str) -> Run:
    """The run that was under way, if it is for this plan and this instruction; or else a new one."""
    planned = next_planned(graph.story)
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


def _draft(graph: StoryGraph, draft: Draft, run: Run, models: Models) -> Work[None]:
    slot, writer = draft.slot, models.name("writer")
    run.prose, run.edited, run.blocked, run.sound = None, False, False, None
    run.save(draft.folder)
    brief = make_brief(graph, slot, run.instruction, try_out=models.is_try_out("writer"))
    yield Step("brief", f"{slot.place} {slot.scene.id}, about {brief.tokens:,} tokens")
    yield Step("draft", f"by {writer}")
    request = Request("writer", "draft", brief.system, brief.prompt, slot.scene.id, run.take, brief.words)
    try:
        reply = yield from models.write(request)
    except CutOff as failure:
        if failure.partial.strip():
            raise ModelFailed(f"{failure} What came is in {draft.save_unfinished(failure.partial)}.") from None
        raise
    prose = tidy(reply, graph.story)
    if not prose or is_refusal(reply):
        # The reply is logged as good, so the same take would only replay it.
        run.attempt += 1
        run.save(draft.folder)
        raise ModelFailed(f"{writer} {'refused' if prose else 'wrote no scene'}: {' '.join(reply.split())[:300]}")
    if kept := draft.put_away():
        yield Notice(f"The earlier draft is now {kept}.")
    draft.save_prose(prose)
    run.writer, run.prose = writer, prose_digest(prose)
    run.save(draft.folder)


def _see_through(draft: Draft, run: Run, reader: Reader, models: Models) -> Work[Outcome]:
    try_out = models.is_try_out("writer")
    if run.blocked and prose_digest(draft.prose()) != run.prose:
        run.blocked, run.rounds, run.edited = False, 0, True
    while True:
        tried = yield from try_draft(draft, run, reader, models)
        if not tried.errors and (run.rounds or run.blocked or try_out or not tried.findings):
            return (yield from admit(draft, run, tried, models))
        if run.blocked:
            yield Notice("That draft still has its error, so the scene is drafted afresh.")
            run.attempt, run.rounds = run.attempt + 1, 0
            yield from _draft(tried.graph, draft, run, models)
        elif run.rounds < ROUNDS_FOR_AN_ERROR and not try_out:
            try:
                yield from _repair(draft, run, tried, models)
            except ModelFailed as failure:
                if tried.errors:
                    raise
                yield Notice(f"The warnings stay, as their repair failed. {failure}")
                run.rounds += 1
        elif run.rounds < ROUNDS_FOR_AN_ERROR and not run.edited:
            yield Notice(f"{tried.errors[0].message} A try-out model cannot patch, so it drafts again.")
            run.attempt, run.rounds = run.attempt + 1, run.rounds + 1
            yield from _draft(tried.graph, draft, run, models)
        elif run.sound:
            yield Notice("Mending a warning brought in an error, so the patches are dropped.")
            (prose, sheet), run.sound = run.sound, None
            draft.save_prose(prose)
            draft.save_sheet(sheet)
            run.prose = prose_digest(prose)
        else:
            return turn_away(draft, run, tried, models)


def _repair(draft: Draft, run: Run, tried: Tried, models: Models) -> Work[None]:
    for finding in tried.findings:
        yield Notice(f"{finding.severity} {finding.rule}: {finding.message}")
    yield Step("repair", f"round {run.rounds + 1}, by {models.name('writer')}")
    story = load_story({**tried.graph.files, **{file: text.encode() for file, text in tried.files.items()}})
    brief = make_brief(tried.graph, draft.slot, run.instruction)
    findings = tried.errors if run.rounds else tried.findings
    scene, take = story.scenes[draft.slot.scene.id], f"{run.take}.{run.rounds}"
    mended = yield from repair(story, scene, findings, brief, models, take)
    if (draft.prose(), draft.sheet()) != (tried.prose, tried.sheet):
        yield Notice(f"{draft.file} was edited meanwhile, so the repair is not applied.")
        return
    if not tried.errors:
        run.sound = tried.prose, tried.sheet
    draft.save_sheet(mended.sheet)
    if mended.prose != tried.prose:
        draft.save_prose(mended.prose)
    run.rounds, run.prose = run.rounds + 1, prose_digest(mended.prose)
    run.save(draft.folder)
