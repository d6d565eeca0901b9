"""A draft's way into the record: it is read, tried against the story, and committed with all that belongs to it."""

from dataclasses import dataclass, replace
from pathlib import Path

from storygraph.engine.brief.world import world_at
from storygraph.engine.continuity.findings import Finding, errors_in
from storygraph.engine.craft.guard import Context
from storygraph.engine.craft.learning import learn
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.languages import language_of
from storygraph.engine.length import length_of
from storygraph.engine.models.calls import Models
from storygraph.engine.plain_text import counted
from storygraph.engine.reading.merging import amended, stamped
from storygraph.engine.reading.readers import RULES, read_scene
from storygraph.engine.record.changes import commit
from storygraph.engine.record.editing import rewritten, with_chapter
from storygraph.engine.record.folder import ATTRIBUTION, PLAN, facts_file, free_name, read_text, text_in, text_of
from storygraph.engine.record.marks import mark
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.slots import Slot
from storygraph.engine.record.story import Story, prose_digest
from storygraph.engine.writing.appraisal import Appraisal, appraise, context_for, critique_file, critique_text, tell_of
from storygraph.engine.writing.drafts import Draft, Run
from storygraph.engine.writing.reading_ahead import early_reading
from storygraph.engine.writing.replacing import carried_over, displaced, with_setting
from storygraph.engine.writing.tidying import flagged
from storygraph.engine.writing.trial import new_findings, refresh_notes
from storygraph.schema.facts import SceneFacts
from storygraph.schema.plan import PlannedChapter
from storygraph.schema.settings import Reader

_SCENES_HEADING = "## Scenes written with storygraph"


@dataclass(frozen=True)
class Outcome:
    scene: str
    file: str  # in the manuscript if `saved`, and otherwise under drafts/
    saved: bool
    words: int
    facts: int
    held: int
    read_by: str
    calls: int
    findings: list[Finding]  # those that this scene brought
    unit: str = "words"  # of `words`
    appraisal: Appraisal | None = None  # of a scene that is saved


@dataclass(frozen=True)
class Tried:
    """A draft as it was checked. This, and not whatever its files hold later, is what gets committed."""

    graph: StoryGraph
    prose: str
    sheet: SceneFacts
    files: dict[str, str]
    findings: list[Finding]

    @property
    def errors(self) -> list[Finding]:
        return errors_in(self.findings)


def try_draft(draft: Draft, run: Run, reader: Reader, models: Models) -> Work[Tried]:
    slot, scene = draft.slot, draft.slot.scene.id
    draft.finish_revising(run)
    while True:
        # A call takes minutes, in which the author may have edited the story or the draft.
        graph, prose = open_graph(draft.folder), draft.prose()
        _require_room(graph, draft, prose)
        if prose_digest(prose) != run.prose:
            run.edited, run.sound = True, None
        if draft.is_read() and (sheet := draft.sheet()):
            break
        old = draft.sheet() or (carried_over if slot.written else _first_sheet)(slot, graph.story, prose)
        early = yield from early_reading(run, prose, graph.story)
        sheet = yield from read_scene(world_at(graph, slot, old.entities), scene, prose, old, reader, models, early)
        if draft.sheet() in (None, old):
            sheet = sheet if run.edited else with_flags(sheet, prose, graph)
            sheet = with_setting(sheet, slot) if slot.written else sheet
            draft.save_sheet(sheet, read_text(draft.folder, facts_file(scene)))
    yield Step("trial", "checking the story with this scene in it")
    files = {slot.file: prose, facts_file(scene): read_text(draft.folder, draft.facts_file)}
    try:
        findings = new_findings(graph, files)
    except BadInput as error:
        raise (BadInput(error.cause, draft.facts_file, error.line) if error.file in files else error) from None
    return Tried(graph, prose, sheet, files, findings)


def admit(draft: Draft, run: Run, tried: Tried, models: Models, export: bool = True) -> Work[Outcome]:
    slot, graph = draft.slot, tried.graph
    if run.edited:
        # The edit may have come during a call, and the draft is about to go.
        yield from learn(graph.folder)
    files: dict[str, str | None] = {**tried.files, draft.file: None, draft.facts_file: None}
    files[ATTRIBUTION] = _attribution(draft, run, tried.sheet)
    plan = graph.story.plan
    planned = {scene.id for scene in plan.scenes}
    if slot.scene.goal and slot.scene.id not in planned and not slot.written:
        chapter = plan.chapter(slot.chapter) or PlannedChapter(number=slot.chapter)
        chapter = chapter.model_copy(update={"title": slot.title, "scenes": (*chapter.scenes, slot.scene)})
        files[PLAN] = rewritten(with_chapter(plan, chapter), PLAN, text_in(graph.files, PLAN))
    if (cut := graph.story.cut.get(slot.scene.id)) and not set(cut.content.facts) <= set(tried.sheet.facts):
        copy = free_name(draft.folder, f"drafts/earlier/{slot.scene.id}.yaml")
        files[copy] = text_of(graph.files[cut.file], cut.file)
        yield Notice(f"{cut.file} held facts that this prose does not show. That version is now {copy}.")
    if slot.written:
        files |= yield from displaced(graph, slot, run, tried.sheet)
    appraisal = appraise(graph.story, slot.scene.id, tried.prose, context_of_draft(draft, run, tried), run.critique)
    if run.critique:
        files[critique_file(slot.scene.id)] = critique_text(appraisal, graph.story, slot.scene.id)
    yield from tell_of(appraisal, graph.story, slot.scene.id)
    yield Step("commit", slot.file)
    commit(graph.folder, f"{'rewrite' if slot.written else 'write'} {slot.place} {slot.scene.id}", files)
    run.saved, run.early = True, None
    run.save(draft.folder)
    if export:
        yield from refresh_notes(graph.folder)
    return replace(_outcome(draft, tried, models, saved=True), appraisal=appraisal)


def is_models_first(draft: Draft, run: Run) -> bool:
    """Neither a rewrite, nor anything that the author handed in or edited."""
    return bool(run.writer) and not run.edited and not draft.slot.written


def context_of_draft(draft: Draft, run: Run, tried: Tried) -> Context:
    """Only a model's first draft was asked for at a length."""
    story, planned = tried.graph.story, draft.slot.scene
    usual = story.settings.writing.words if is_models_first(draft, run) else None
    return context_for(draft.folder, story, planned.id, tried.prose, planned.words or usual)


def turn_away(draft: Draft, run: Run, tried: Tried, models: Models) -> Outcome:
    run.blocked, run.prose = True, prose_digest(tried.prose)
    run.save(draft.folder)
    moved = {draft.slot.file: draft.file, facts_file(draft.slot.scene.id): draft.facts_file}
    findings = [finding.moved(moved) for finding in tried.findings]
    return _outcome(draft, replace(tried, findings=findings), models, saved=False)


def _outcome(draft: Draft, tried: Tried, models: Models, saved: bool) -> Outcome:
    sheet, language = tried.sheet, tried.graph.story.settings.language
    return Outcome(
        scene=draft.slot.scene.id,
        file=draft.slot.file if saved else draft.file,
        saved=saved,
        words=length_of(tried.prose, language),
        facts=len(sheet.facts),
        held=len(sheet.held),
        read_by=sheet.read.by if sheet.read else "",
        calls=models.calls_made,
        findings=tried.findings,
        unit=language_of(language).unit,
    )


def _first_sheet(slot: Slot, story: Story, prose: str) -> SceneFacts:
    """A scene that was cut and comes back keeps what its old facts file says of the words that are still there."""
    planned, page = slot.blank_sheet(story), Page(prose)
    if not (cut := story.cut.get(slot.scene.id)):
        return planned
    old = cut.content
    if not any(page.find(fact.quote or "") for fact in old.facts):
        old = SceneFacts(when=old.when, where=old.where, pov=old.pov, entities=old.entities)
    kept = tuple(fact for fact in old.facts if not fact.quote or page.find(fact.quote))
    settled = {key: value for key in ("when", "where", "pov") if (value := getattr(planned, key))}
    return old.model_copy(update={"facts": kept, **settled})


def _require_room(graph: StoryGraph, draft: Draft, prose: str) -> None:
    slot = draft.slot
    if not prose.strip():
        raise BadInput("this draft is empty", draft.file)
    if slot.written and slot.written not in graph.files:
        raise BadInput(f"this rewrites {slot.written}, which has since been moved or cut", draft.file)
    for scene in graph.story.scenes.values():
        if scene.file != slot.written and (scene.id == slot.scene.id or scene.place == slot.place):
            raise BadInput(f"{scene.file} already has this draft's id or its numbers. Rename one of them", draft.file)


def with_flags(sheet: SceneFacts, prose: str, graph: StoryGraph) -> SceneFacts:
    flags = (doubt for doubt in flagged(prose, graph.story) if mark(doubt) not in stamped(sheet))
    return amended(sheet, doubts=tuple(dict.fromkeys((*sheet.doubts, *flags))))


def _attribution(draft: Draft, run: Run, sheet: SceneFacts) -> str:
    reader = "the rules reader" if not sheet.read or sheet.read.by == RULES else sheet.read.by
    parts = [
        f"{'rewritten' if draft.slot.written else 'drafted'} by {run.writer}"
        if run.writer
        else "handed in by the author",
        run.writer and run.edited and "edited by the author",
        run.rounds and f"repaired in {counted(run.rounds, 'round')}",
        run.critique and run.critique.made and f"patched by {run.critique.by} as critic",
        f"facts read by {reader}",
    ]
    return attributed(draft.folder, draft.slot.place, draft.slot.scene.id, "; ".join(part for part in parts if part))


def attributed(folder: Path, place: str, scene: str, work: str, so_far: str | None = None) -> str:
    """ATTRIBUTION.md with one more line about a scene."""
    text = (so_far or read_text(folder, ATTRIBUTION)).rstrip() or "# Attribution"
    heading = "" if _SCENES_HEADING in text else f"\n\n{_SCENES_HEADING}\n"
    return f"{text}{heading}\n- {place} `{scene}`: {work}.\n"
