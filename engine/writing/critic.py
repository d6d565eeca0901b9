"""The quality loop: one reading by the critic, and those of its patches that leave the scene no worse.

It begins only when the draft is fit to be saved, so nothing that goes wrong here can keep the scene out.
"""

from collections import Counter
from dataclasses import replace

from storygraph.engine.brief.briefing import poetics_for
from storygraph.engine.brief.world import world_at
from storygraph.engine.craft.scoring import Score
from storygraph.engine.errors import AllowanceSpent, BadInput, ModelFailed
from storygraph.engine.events import Step, Work
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.prompts.templates import render
from storygraph.engine.reading.readers import read_scene
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import facts_file
from storygraph.engine.record.quotes import Page
from storygraph.engine.writing.admitting import Tried, context_of_draft, is_models_first, with_flags
from storygraph.engine.writing.appraisal import Appraisal, appraise
from storygraph.engine.writing.drafts import Draft, Run
from storygraph.engine.writing.sifting import MOST_PATCHES, Sieve
from storygraph.engine.writing.trial import new_findings
from storygraph.schema.critic import Change, Criticism, Critique
from storygraph.schema.facts import Fact, SceneFacts
from storygraph.schema.settings import Preset, Reader

MOST_SLIPS_TOLD = 20
_MOST_FAULTS = 3
# One reader lists these and another does not, of the very same words.
_PASSING = ("mentioned", "motif")


def has_critic(models: Models, preset: Preset) -> bool:
    is_try_out = models.is_try_out("writer") or models.is_try_out("critic")
    return models.settings.writing.critic and preset != "fast" and not is_try_out


def why_no_answer(who: str, failure: ModelFailed | AllowanceSpent) -> str:
    if isinstance(failure, AllowanceSpent):
        return f"the run's limit left no room for {who}"
    return f"{who} failed: {' '.join(str(failure).split()).rstrip('.')}"


def criticise(draft: Draft, run: Run, tried: Tried, models: Models, reader: Reader, preset: Preset) -> Work[bool]:
    """Returns whether the critic was asked, after which the draft is to be tried again."""
    if run.critique or not is_models_first(draft, run) or not has_critic(models, preset):
        return False
    story, scene = tried.graph.story, draft.slot.scene.id
    context = context_of_draft(draft, run, tried)
    appraisal = appraise(story, scene, tried.prose, context)
    score = appraisal.score
    if not score or score.band == "passes" or (preset == "budget" and score.band != "weak"):
        return False
    critique = Critique(by=models.name("critic"), score=score.total)
    yield Step("critic", f"{scene} scores {score.total:.2f}, so it is read by {critique.by}")
    try:
        answer = yield from models.ask(_request(draft, run, tried, appraisal, score), Criticism)
    except (ModelFailed, AllowanceSpent) as failure:
        note = f"The scene stays as drafted, as {why_no_answer('the critic', failure)}."
        run.critique = critique.model_copy(update={"note": note})
        run.save(draft.folder)
        return True
    sieve = Sieve(story, scene, tried.prose, context)
    changes = sieve.sift([Change(old=one.old, new=one.new, why=one.why) for one in answer.patches])
    # Saved with the patch, so that the critic is not paid again after a crash.
    prose, run.critique = sieve.applied(changes), critique
    if prose != tried.prose and (why_not := (yield from _revise(draft, run, tried, prose, models, reader))):
        changes = [change.refused(why_not) for change in changes]
    faults = tuple(" ".join(fault.split()) for fault in answer.faults[:_MOST_FAULTS] if fault)
    said = {"verdict": " ".join(answer.verdict.split()), "faults": faults, "changes": tuple(changes)}
    run.critique = critique.model_copy(update=said)
    run.save(draft.folder)
    return True


def _request(draft: Draft, run: Run, tried: Tried, appraisal: Appraisal, score: Score) -> Request:
    settings, planned = tried.graph.story.settings, draft.slot.scene
    poetics = poetics_for(draft.folder, settings)
    prompt = render(
        "critic",
        goal=planned.goal,
        instruction=run.instruction,
        prose=tried.prose,
        slips=appraisal.slips[:MOST_SLIPS_TOLD],
        weak=score.weak if score.band == "weak" else {},
        dimensions=score.dimensions,
    )
    system = render("critic-system", settings=settings, poetics=poetics, most=MOST_PATCHES)
    return Request("critic", "critic", system, prompt, planned.id, run.take)


def _revise(draft: Draft, run: Run, tried: Tried, prose: str, models: Models, reader: Reader) -> Work[str]:
    """Returns why the draft was left as it is, or nothing if `prose` has taken its place."""
    slot, scene, old = draft.slot, draft.slot.scene.id, tried.sheet
    try:
        sheet = yield from read_scene(world_at(tried.graph, slot, old.entities), scene, prose, old, reader, models)
    except (ModelFailed, AllowanceSpent) as failure:
        return why_no_answer("the new reading", failure)
    # A call takes minutes, in which the author may have edited the story or the draft.
    tried = replace(tried, graph=open_graph(draft.folder))
    if (draft.prose(), draft.sheet()) != (tried.prose, old):
        return "you edited the draft meanwhile"
    sheet = with_flags(sheet, prose, tried.graph)
    if why_not := _harm(draft, tried, prose, sheet):
        return why_not
    run.sound = None
    draft.revise(run, prose, sheet)
    return ""


def _harm(draft: Draft, tried: Tried, prose: str, sheet: SceneFacts) -> str:
    file, story = facts_file(draft.slot.scene.id), tried.graph.story
    try:
        findings = new_findings(tried.graph, {draft.slot.file: prose, file: rewritten(sheet, file, tried.files[file])})
    except BadInput as misfit:
        return f"the new reading does not fit the story ({misfit.cause})"
    # Not by id, which changes with a quote.
    standing = Counter((finding.severity, finding.rule, finding.scene) for finding in tried.findings)
    for finding in findings:
        standing[key := (finding.severity, finding.rule, finding.scene)] -= 1
        if standing[key] < 0:
            return f"the patched scene has a new {finding.severity} ({finding.message.rstrip('.')})"
    page, told = Page(prose), {_matter(fact) for fact in (*sheet.facts, *sheet.held)}
    for fact in tried.sheet.facts:
        if fact.fact not in _PASSING and fact.quote and not page.find(fact.quote) and _matter(fact) not in told:
            names = story.cast.names | {entity.id: entity.name for entity in tried.sheet.entities if entity.name}
            return f"the patched scene loses a fact ({fact.sentence(names)})"
    return ""


def _matter(fact: Fact) -> tuple[str | None, ...]:
    return fact.fact, fact.subject, fact.other or None
