"""From a brief to a scene that is saved or turned away: draft, read, trial, repair, critic, commit."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from storygraph.engine.brief.briefing import Brief
from storygraph.engine.errors import AnswerAwaited, ModelFailed
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.failures import CutOff
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.slots import Slot
from storygraph.engine.record.story import Story, prose_digest
from storygraph.engine.writing.admitting import Outcome, Tried, admit, try_draft, turn_away
from storygraph.engine.writing.alternatives import Fork
from storygraph.engine.writing.brainstorming import brainstorm, keep_approach
from storygraph.engine.writing.critic import criticise
from storygraph.engine.writing.drafts import Draft, Run, load_run
from storygraph.engine.writing.repair import repair
from storygraph.engine.writing.tidying import is_refusal, tidy
from storygraph.schema.settings import Preset, Reader

ROUNDS_FOR_AN_ERROR = 2


Briefer = Callable[[StoryGraph, Slot, str, bool], Brief]  # with the instruction, and whether it is for a try-out


@dataclass(frozen=True)
class Desk:
    """Who writes and reads, and what the writer is given."""

    models: Models
    reader: Reader
    brief: Briefer
    repair_brief: Briefer | None = None
    spares_others: bool = False  # a finding at another scene is reported, but is not repaired and does not block
    brainstorms: bool = False
    mends_warnings: bool = True
    drafted_ahead: bool = False  # by `fast`, so a draft that is there is no news
    exports: bool = True  # structural/, after each scene
    preset: Preset | None = None  # in place of the models'


def carry_on(graph: StoryGraph, draft: Draft, run: Run, desk: Desk) -> Work[Outcome]:
    """From wherever the run has come to."""
    if run.prose and draft.prose().strip():
        if not desk.drafted_ahead:
            yield Notice(f"Going on with {draft.file}.")
    else:
        if run.prose:
            # The author deleted the draft, and does not want it replayed.
            run.attempt, run.rounds = run.attempt + 1, 0
        yield from _draft(graph, draft, run, desk)
    return (yield from _see_through(draft, run, desk))


def over_rounds(run: Run, models: Models, work: Work[Outcome]) -> Work[Outcome]:
    """Under `manual` a scene takes several commands, and the last of them reports the calls of all."""
    earlier, before, run.calls = run.calls, models.calls_made, 0
    try:
        outcome = yield from work
    except AnswerAwaited:
        # As it was last saved, since `run` may be in the middle of a step.
        if kept := load_run(models.folder, run.name):
            kept.calls = earlier + models.calls_made - before
            kept.save(models.folder)
        raise
    return replace(outcome, calls=earlier + outcome.calls)


def _draft(graph: StoryGraph, draft: Draft, run: Run, desk: Desk) -> Work[None]:
    models = desk.models
    try_out = models.is_try_out("writer")
    begin_draft(draft, run)
    brief = desk.brief(graph, draft.slot, run.instruction, try_out)
    yield Step("brief", f"{draft.slot.place} {draft.slot.scene.id}, about {brief.tokens:,} tokens")
    if desk.brainstorms and not try_out and run.approach is None:
        yield from keep_approach(draft, run, brainstorm(graph.story, brief, draft, run, models))
    yield Step("draft", f"by {models.name('writer')}")
    yield from keep_draft(graph.story, draft, run, models, ask_for_draft(brief, draft, run, models))


def begin_draft(draft: Draft, run: Run) -> None:
    run.prose, run.edited, run.blocked, run.sound = None, False, False, None
    run.coming = None
    run.blind, run.bridge, run.early, run.critique = False, None, None, None
    run.save(draft.folder)


def ask_for_draft(brief: Brief, draft: Draft, run: Run, models: Models) -> Work[str]:
    prompt = render("write-approach", brief=brief.prompt, approach=run.approach) if run.approach else brief.prompt
    return models.write(Request("writer", "draft", brief.system, prompt, draft.slot.scene.id, run.take, brief.words))


def keep_draft(
    story: Story, draft: Draft, run: Run, models: Models, answer: Work[str], keeper: Run | Fork | None = None
) -> Work[None]:
    """The guard: only a whole scene, without the remarks around it, becomes the draft. `keeper` holds `run`."""
    writer = models.name("writer")
    try:
        reply = yield from answer
    except CutOff as failure:
        if failure.partial.strip():
            raise ModelFailed(f"{failure} What came is in {draft.save_unfinished(failure.partial)}.") from None
        raise
    prose = tidy(reply, story)
    if not prose or is_refusal(reply):
        # The reply is logged as good, so the same take would only replay it.
        run.attempt += 1
        (keeper or run).save(draft.folder)
        raise ModelFailed(f"{writer} {'refused' if prose else 'wrote no scene'}: {' '.join(reply.split())[:300]}")
    yield from draft.make_room()
    draft.save_prose(prose)
    run.writer, run.prose = writer, prose_digest(prose)
    (keeper or run).save(draft.folder)


def _see_through(draft: Draft, run: Run, desk: Desk) -> Work[Outcome]:
    models, reader = desk.models, desk.reader
    try_out = models.is_try_out("writer")
    if run.blocked and prose_digest(draft.prose()) != run.prose:
        run.blocked, run.rounds, run.edited = False, 0, True
    while True:
        tried = yield from try_draft(draft, run, reader, models)
        found = tried.findings
        if desk.spares_others:
            tried = replace(tried, findings=[finding for finding in found if finding.scene == draft.slot.scene.id])
        if not tried.errors and (run.rounds or run.blocked or try_out or not (tried.findings and desk.mends_warnings)):
            tried = replace(tried, findings=found)
            if (yield from criticise(draft, run, tried, models, reader, desk.preset or models.preset)):
                continue
            return (yield from admit(draft, run, tried, models, desk.exports))
        if run.blocked:
            yield Notice("That draft still has its error, so the scene is drafted afresh.")
            run.attempt, run.rounds = run.attempt + 1, 0
            yield from _draft(tried.graph, draft, run, desk)
        elif run.rounds < ROUNDS_FOR_AN_ERROR and not try_out:
            try:
                yield from _repair(draft, run, tried, desk)
            except ModelFailed as failure:
                if tried.errors:
                    raise
                yield Notice(f"The warnings stay, as their repair failed. {failure}")
                run.rounds += 1
        elif run.rounds < ROUNDS_FOR_AN_ERROR and not run.edited:
            yield Notice(f"{tried.errors[0].message} A try-out model cannot patch, so it drafts again.")
            run.attempt, run.rounds = run.attempt + 1, run.rounds + 1
            yield from _draft(tried.graph, draft, run, desk)
        elif run.sound:
            yield Notice("Mending a warning brought in an error, so the patches are dropped.")
            (prose, sheet), run.sound = run.sound, None
            draft.revise(run, prose, sheet)
        else:
            return turn_away(draft, run, tried, models)


def _repair(draft: Draft, run: Run, tried: Tried, desk: Desk) -> Work[None]:
    models = desk.models
    for finding in tried.findings:
        yield Notice(f"{finding.severity} {finding.rule}: {finding.message}")
    yield Step("repair", f"round {run.rounds + 1}, by {models.name('writer')}")
    story = tried.graph.premised(tried.files).story
    brief = (desk.repair_brief or desk.brief)(tried.graph, draft.slot, run.instruction, False)
    findings = tried.errors if run.rounds else tried.findings
    scene, take = story.scenes[draft.slot.scene.id], f"{run.take}.{run.rounds}"
    mended = yield from repair(story, scene, findings, brief, models, take)
    if (draft.prose(), draft.sheet()) != (tried.prose, tried.sheet):
        yield Notice(f"{draft.file} was edited meanwhile, so the repair is not applied.")
        return
    if not tried.errors:
        run.sound = tried.prose, tried.sheet
    run.rounds += 1
    draft.revise(run, mended.prose, mended.sheet)
