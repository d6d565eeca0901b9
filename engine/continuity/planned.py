"""Checking scenes that are only planned, before their prose is paid for."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import Evidence, Finding, errors_in
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.record.documents import read_yaml
from storygraph.engine.record.folder import PLAN, facts_file
from storygraph.engine.record.slots import Slot, next_planned
from storygraph.engine.record.story import Scene, Story
from storygraph.schema.plan import Plan

# Any other rule could be answered by prose or facts that a plan does not have yet.
CERTAIN = ("dead-character", "early-reveal", "impossible-travel", "timeline-paradox", "two-places")
# These judge a plan that states its facts. On one that does not, they would only say how little it states.
WITH_FACTS = (
    *("age-mismatch", "already-held", "already-known", "kinship-paradox", "knowledge-leak", "object-destroyed"),
    *("object-misplaced", "object-not-held", "revealed-twice", "strangers-twice", "thread-closed", "thread-overdue"),
    *("title-shared", "trait-conflict"),
)

_Path = tuple[str | int, ...]


def planned_slots(story: Story) -> list[Slot]:
    """Where each scene without prose will go, if they are written in order."""
    slots = []
    while slot := next_planned(story):
        slots.append(slot)
        written = [*story.scenes.values(), Scene(slot.scene.id, slot.chapter, slot.number, slot.file, "", None)]
        story = replace(
            story, scenes={scene.id: scene for scene in sorted(written, key=lambda s: (s.chapter, s.number))}
        )
    return slots


def supposed_files(story: Story, slots: Sequence[Slot]) -> dict[str, str]:
    """The files that these scenes would have, with no prose, were they written just as planned."""
    sheets = {facts_file(slot.scene.id): _supposed_sheet(slot, story) for slot in slots}
    texts = {file: "\n".join(text for text, _ in sheet) for file, sheet in sheets.items()}
    return {slot.file: "" for slot in slots} | texts


def plan_findings(graph: StoryGraph, slots: Sequence[Slot]) -> list[Finding]:
    """What writing these scenes as planned would add, cited at the lines of the plan."""
    if not slots:
        return []
    plan = read_yaml(Plan, PLAN, graph.files.get(PLAN, b""))
    entries: dict[str, _Path] = {
        scene.id: ("chapters", index, "scenes", place)
        for index, chapter in enumerate(plan.content.chapters)
        for place, scene in enumerate(chapter.scenes)
    }
    lines: dict[str, list[int]] = {}  # for each line of a supposed file, the line of the plan that it comes from
    for slot in slots:
        entry, sheet = entries.get(slot.scene.id, ()), _supposed_sheet(slot, graph.story)
        lines[slot.file] = [plan.line(*entry)]
        lines[facts_file(slot.scene.id)] = [plan.line(*entry, *path) for _, path in sheet]

    def in_plan(item: Evidence) -> Evidence:
        if not (sources := lines.get(item.file)):
            return item
        return replace(item, file=PLAN, line=sources[min(item.line, len(sources)) - 1])

    remedy = f"Change the scene in {PLAN}, or the passage that it contradicts."
    rules = (*CERTAIN, *WITH_FACTS) if any(slot.scene.facts for slot in slots) else CERTAIN
    findings = ConstraintChecker(graph, rules).added_by(supposed_files(graph.story, slots))
    return [replace(finding.citing(in_plan), remedy=remedy) for finding in findings]


def findings_in_turn(graph: StoryGraph) -> list[Finding]:
    """Those of the whole plan, and errors that only a scene told later would excuse, since they stop the writer."""
    slots = planned_slots(graph.story)
    found = {finding.id: finding for finding in plan_findings(graph, slots)}
    for count, (slot, following) in enumerate(pairwise(slots), 1):
        leaps = slot.scene.when and slot.scene.when.flashforward
        looks_back = following.scene.when and following.scene.when.flashback
        if leaps or looks_back or any(fact.past for fact in following.scene.facts):
            found = {error.id: error for error in errors_in(plan_findings(graph, slots[:count]))} | found
    return list(found.values())


def made_sound(graph: StoryGraph, slot: Slot) -> tuple[Slot, list[str]]:
    """A scene that a planner made up, without whatever in it is an error, and a sentence for each thing dropped."""
    dropped, ids = [], graph.story.cast.ids
    while errors := errors_in(plan_findings(graph, [slot])):
        scene, error = slot.scene, errors[0]
        named = set(error.cause.split())
        reveals = tuple(secret for secret in scene.reveals if ids[secret] not in named)
        cast = tuple(who for who in scene.cast if ids[who] not in named)
        change: dict[str, Any]
        if error.rule == "early-reveal" and reveals != scene.reveals:
            what, change = "reveal", {"reveals": reveals}
        elif scene.when and error.rule != "dead-character":
            what, change = "date", {"when": None}
        elif cast != scene.cast:
            what, change = "member of the cast", {"cast": cast, "pov": scene.pov if scene.pov in cast else None}
        else:
            break
        slot = slot.model_copy(update={"scene": scene.model_copy(update=change)})
        dropped.append(f"The planner's {what} is dropped. {error.message}")
    return slot, dropped


def _supposed_sheet(slot: Slot, story: Story) -> list[tuple[str, _Path]]:
    """The lines of a facts file, each with the key of the planned scene that it comes from. JSON is YAML."""
    scene = slot.scene
    actors: dict[str, _Path] = {who: ("cast", index) for index, who in enumerate(scene.cast)}
    if scene.pov:
        actors.setdefault(scene.pov, ("pov",))
    # The plan may say in what mode someone acts, or that they must first come back from the dead.
    stated = {fact.who for fact in scene.facts if fact.fact in ("acts", "revives")}
    facts: list[tuple[dict[str, Any], _Path]]
    facts = [({"fact": "acts", "who": who}, path) for who, path in actors.items() if who not in stated]
    # With no prose, a quote would make its fact stale.
    for index, fact in enumerate(scene.facts):
        facts.append(({key: value for key, value in fact.as_written().items() if key != "quote"}, ("facts", index)))
    facts += [({"fact": "revealed", "what": secret}, ("reveals", index)) for index, secret in enumerate(scene.reveals)]
    about = slot.blank_sheet(story).as_written()
    return [
        *((f"{key}: {json.dumps(value, ensure_ascii=False)}", (key,)) for key, value in about.items()),
        ("facts:", ()),
        *((f"- {json.dumps(fact, ensure_ascii=False)}", path) for fact, path in facts),
    ]
