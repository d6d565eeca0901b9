"""One round of repair: the writer sees each pair of passages, and mends the prose or corrects the reading."""

from dataclasses import dataclass
from functools import partial

from storygraph.engine.brief.briefing import Brief
from storygraph.engine.continuity.findings import Finding
from storygraph.engine.events import Notice, Work
from storygraph.engine.graph.projection import timing
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.prompts.templates import render
from storygraph.engine.reading.merging import amended, authors_part, woven
from storygraph.engine.reading.readers import RULES, sure_facts
from storygraph.engine.reading.resolving import Resolver
from storygraph.engine.reading.sanity import hold, sift
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Scene, Story
from storygraph.engine.writing.patching import patched
from storygraph.schema.facts import Doubt, Fact, SceneFacts
from storygraph.schema.replies import Repair
from storygraph.schema.when import When

_Entry = Fact | Doubt | When


@dataclass(frozen=True)
class Mended:
    prose: str
    sheet: SceneFacts


def repair(
    story: Story, scene: Scene, findings: list[Finding], brief: Brief, models: Models, take: str
) -> Work[Mended]:
    """`story` holds the draft, as `scene`."""
    page, sheet, own = Page(scene.prose), scene.facts, authors_part(scene.facts)
    read: list[_Entry] = [*sheet.facts, *sheet.doubts, *filter(None, [sheet.when])]
    # What the author wrote or planned is not the writer's to withdraw.
    entries = dict(enumerate((entry for entry in read if entry not in (*own.facts, *own.doubts, own.when)), 1))
    lines = {number: _worded(entry, story) for number, entry in entries.items()}
    prompt = render("repair", brief=brief.prompt, prose=scene.prose, entries=lines, findings=findings, scene=scene.id)
    system = render("repair-system", settings=story.settings, poetics=brief.poetics)
    request = Request("writer", "repair", system, prompt, scene.id, take)
    answer = yield from models.ask(request, Repair, partial(_require_fit, page, entries))
    for verdict in answer.verdicts:
        if 0 < verdict.finding <= len(findings):
            yield Notice(f"{findings[verdict.finding - 1].rule}, answered “{verdict.verdict}”: {verdict.why}")
    if any(verdict.verdict == "misread" for verdict in answer.verdicts):
        sheet = _corrected(story, scene, [entries[number] for number in answer.withdraw], answer)
    return Mended(patched(page, answer.patches) if answer.patches else scene.prose, sheet)


def _worded(entry: _Entry, story: Story) -> str:
    if isinstance(entry, When):
        return f"when: {timing(entry, story)}"
    if isinstance(entry, Doubt):
        return f"doubt: {entry.note} «{entry.quote}»"
    fields = ", ".join(f"{key}: {value}" for key, value in entry.as_written().items() if key not in ("fact", "quote"))
    return f"{entry.fact} ({fields}) «{entry.quote}»"


def _require_fit(page: Page, entries: dict[int, _Entry], answer: Repair) -> None:
    if unknown := set(answer.withdraw) - entries.keys():
        raise ValueError(f"There is no fact numbered {min(unknown)} to withdraw.")
    if any(verdict.verdict == "patch" for verdict in answer.verdicts) and not answer.patches:
        raise ValueError("A verdict is `patch`, but `patches` is empty.")
    patched(page, answer.patches)


def _corrected(story: Story, scene: Scene, withdrawn: list[_Entry], answer: Repair) -> SceneFacts:
    page, sheet = Page(scene.prose), scene.facts
    added = sift(answer.add, Resolver(story, page), page, sheet.mode).facts
    # When both readers saw someone act, it takes a better reading of that act, not a bare denial, to undo it.
    two_readers = sheet.read is not None and sheet.read.by != RULES
    seen = {cue.who for cue in sure_facts(story, scene.prose, set()) if cue.fact == "acts" and two_readers}
    seen -= {fact.who for fact in added if fact.fact == "acts"}
    wrong = [
        entry for entry in withdrawn if isinstance(entry, Fact) and not (entry.fact == "acts" and entry.who in seen)
    ]
    why = "withdrawn in repair, as a misreading"
    return amended(
        sheet,
        when=None if sheet.when in withdrawn else sheet.when,
        facts=tuple(woven(added, (fact for fact in sheet.facts if fact not in (*wrong, *added)), page)),
        doubts=tuple(doubt for doubt in sheet.doubts if doubt not in withdrawn),
        held=(*sheet.held, *(hold(fact, why) for fact in dict.fromkeys(wrong))),
    )
