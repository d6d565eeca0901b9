"""Two readings of one scene: against the author's poetics, and against the story so far. Neither changes a word."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from storygraph.engine.brief.briefing import Brief, make_brief, offer_poetics
from storygraph.engine.brief.budget import Budget
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import Finding
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.length import estimate_tokens
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.terms import Terms
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import POETICS, facts_file, read_text
from storygraph.engine.record.loading import current_story
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.rewinding import rewound
from storygraph.engine.record.story import Story
from storygraph.engine.reflecting.filing import file_away, page, require_capable, tell_of_misquotes
from storygraph.engine.reflecting.passages import Shown, both_ends, ending
from storygraph.engine.reflecting.subject import Subject, find_subject
from storygraph.engine.revising.rewriting import slot_as_written
from storygraph.engine.writing.drafts import load_run
from storygraph.schema.reflections import Critique, Heading, SceneCheck

PROSE_TOKENS = 16_000
_EARLIER_TOKENS = 600
_MOST_NOTES = 10
_MOST_TO_A_HEADING = 3
_MOST_FINDINGS = 8
_HEADINGS: tuple[Heading, ...] = get_args(Heading)


@dataclass(frozen=True)
class Note:
    kind: str  # a critique's verdict, or a check's heading
    note: str
    quote: str = ""
    line: int | None = None
    rule: str = ""  # the line of the poetics
    remedy: str = ""
    concern: bool = False


@dataclass(frozen=True)
class Critiqued:
    scene: str
    of: str  # the file that was read
    file: str
    text: str
    notes: list[Note]
    findings: list[Finding] = field(default_factory=list)


def critique(
    folder: Path, named: str | None = None, model: str | None = None, terms: Terms | None = None
) -> Work[Critiqued]:
    """Of the scene or file that is `named`; or else of the draft under way; or else of the latest scene."""
    with sole_writer(folder):
        story = current_story(folder)
        subject, models = find_subject(folder, story, named), Models(folder, story.settings, model, terms)
        require_capable(models, "critic", "critique a scene")
        budget = Budget(max(story.settings.writing.brief_tokens, PROSE_TOKENS))
        rules = _rules(offer_poetics(budget, folder))
        if left_out := budget.left_out.total():
            yield Notice(f"{POETICS} is too long to be read whole, so its last {left_out:,} lines are left out.")
        elif not rules:
            yield Notice(
                f"{POETICS} has no rules yet, so the scene is held to the manner that the book has set itself."
            )
        shown, prose = Shown({subject.file: subject.prose}), (yield from _bounded(subject))

        def require_sound(answer: Critique) -> None:
            if not answer.notes:
                raise ValueError("There are no notes. If nothing is broken, show where a rule is kept.")
            if wrong := [note.rule for note in answer.notes if note.rule and note.rule not in rules]:
                raise ValueError(f"There is no rule {wrong[0]}. Use a listed number, or null.")
            shown.require(note.quote for note in answer.notes)

        yield Step("critique", f"{subject.file}, by {models.name('critic')}")
        system = render("reflect-critique-system", settings=story.settings, rules=rules)
        prompt = render("reflect-critique", slot=subject.slot, prose=prose, earlier=_before(story, subject))
        request = Request("critic", "critique", system, prompt, subject.slot.scene.id)
        answer = yield from models.ask(request, Critique, require_sound)
        notes = [
            Note(
                n.verdict, n.note, at.quote, at.line, rules[n.rule][1] if n.rule else "", n.remedy, n.verdict != "kept"
            )
            for n in answer.notes
            if (at := shown.cite(n.quote))
        ]
        yield from tell_of_misquotes(len(answer.notes) - len(notes))
        notes, by, is_cut = notes[:_MOST_NOTES], models.name("critic"), prose != subject.prose.strip()
        text = page("reflect-critique-file", subject=subject, answer=answer, notes=notes, by=by, is_cut=is_cut)
        yield from file_away(folder, file := f"critiques/critique-{subject.name}.md", text)
        return Critiqued(subject.slot.scene.id, subject.file, file, text, notes)


def check_scene(
    folder: Path, named: str | None = None, model: str | None = None, terms: Terms | None = None
) -> Work[Critiqued]:
    """What the rules prove, and what a model sees with the scene's brief beside it. No score, and no rewriting."""
    with sole_writer(folder):
        graph = open_graph(folder)
        subject, models = find_subject(folder, graph.story, named), Models(folder, graph.story.settings, model, terms)
        require_capable(models, "critic", "check a scene")
        findings, is_read = _proved(graph, subject)
        brief, shown = _brief_of(graph, subject), Shown({subject.file: subject.prose})
        prose = yield from _bounded(subject)

        def require_sound(answer: SceneCheck) -> None:
            if missing := [heading for heading in _HEADINGS if all(note.heading != heading for note in answer.notes)]:
                raise ValueError(f"Every heading needs a note, and these have none: {', '.join(missing)}.")
            shown.require(note.quote for note in answer.notes if note.quote)

        yield Step("check", f"{subject.file}, by {models.name('critic')}")
        system = render("reflect-check-system", settings=models.settings, poetics=brief.poetics)
        listed = sorted(findings, key=lambda finding: finding.severity)[:_MOST_FINDINGS]
        prompt = render("reflect-check", brief=brief.prompt, findings=listed, prose=prose)
        request = Request("critic", "check", system, prompt, subject.slot.scene.id)
        answer = yield from models.ask(request, SceneCheck, require_sound)
        notes = [
            Note(n.heading, n.note, at.quote if at else "", at.line if at else None, concern=n.concern)
            for n in answer.notes
            if (at := shown.cite(n.quote)) or not n.quote
        ]
        yield from tell_of_misquotes(len(answer.notes) - len(notes))
        parts = {name: [note for note in notes if note.kind == name][:_MOST_TO_A_HEADING] for name in _HEADINGS}
        proved = {"findings": listed, "more": len(findings) - len(listed), "is_read": is_read}
        about = {"subject": subject, "by": models.name("critic"), "is_cut": prose != subject.prose.strip()}
        text = page("reflect-check-file", parts=parts, **proved, **about)
        yield from file_away(folder, file := f"critiques/check-{subject.name}.md", text)
        kept = [note for part in parts.values() for note in part]
        return Critiqued(subject.slot.scene.id, subject.file, file, text, kept, findings)


def _rules(poetics: str) -> dict[int, tuple[str, str]]:
    """Numbered, each with its heading, without which a refusal would read as a commitment."""
    heading, rules = "", list[tuple[str, str]]()
    for line in poetics.splitlines()[1:]:
        if line.startswith("#"):
            heading = line.lstrip("# ")
        elif rules and rules[-1][0] == heading and line[:1].isspace():
            rules[-1] = heading, f"{rules[-1][1]} {line.strip()}"
        elif line.strip():
            rules.append((heading, re.sub(r"^\s*(?:[-*+]|\d+[.)])\s+", "", line)))
    return dict(enumerate(rules, 1))


def _bounded(subject: Subject) -> Work[str]:
    if estimate_tokens(subject.prose) > PROSE_TOKENS:
        yield Notice(f"{subject.file} is too long to be read whole, so its middle is left out.")
    return both_ends(subject.prose, PROSE_TOKENS)


def _before(story: Story, subject: Subject) -> str:
    here = subject.slot.chapter, subject.slot.number
    earlier = (scene.prose for scene in reversed(story.scenes.values()) if (scene.chapter, scene.number) < here)
    return ending(next(earlier, ""), _EARLIER_TOKENS)


def _brief_of(graph: StoryGraph, subject: Subject) -> Brief:
    """As of the scene, so that nothing which is told later is held against it."""
    slot = subject.slot
    if slot.written:
        graph = graph.premised(rewound(graph.story, graph.files, slot.scene.id).files)
        slot = slot_as_written(graph.story, graph.story.scenes[slot.scene.id])
        planned = (one for one in graph.story.plan.scenes if one.id == slot.scene.id)
        # An alternative was written to a goal of its own.
        run = load_run(graph.folder, slot.scene.id)
        aimed = [run.slot.scene] if run and run.saved and run.slot else planned
        goal = next((one.goal for one in aimed), "") or "no goal was set down"
        slot = slot.model_copy(update={"scene": slot.scene.model_copy(update={"goal": goal})})
    return make_brief(graph, slot)


def _proved(graph: StoryGraph, subject: Subject) -> tuple[list[Finding], bool]:
    """The rules' findings, and whether they rest on a reading of this very prose."""
    slot, checker, draft = subject.slot, ConstraintChecker(graph), subject.draft
    if subject.is_written:
        scene = graph.story.scenes[slot.scene.id]
        return [one for one in checker.findings() if one.scene == scene.id], bool(scene.sheet) and not scene.edited
    file = facts_file(slot.scene.id)
    if draft and draft.sheet():
        sheet, moved = read_text(graph.folder, draft.facts_file), {slot.file: subject.file, file: draft.facts_file}
    else:
        sheet, moved = rewritten(slot.blank_sheet(graph.story), file), {slot.file: subject.file}
    findings = checker.added_by({slot.file: subject.prose, file: sheet})
    cited = [one.moved(moved) for one in findings]
    return cited, bool(draft and draft.is_read())
