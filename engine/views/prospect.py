"""What the author sees before writing on: the next scene, its brief and likely cost, and what waits to be settled."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from storygraph.engine.brief.briefing import Brief, make_brief
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Work
from storygraph.engine.models.calls import Models
from storygraph.engine.models.costs import Costs, add_up, price_of
from storygraph.engine.models.providers import provider_of
from storygraph.engine.planning.next_scene import from_threads
from storygraph.engine.reading.readers import choose_reader
from storygraph.engine.record import journal
from storygraph.engine.record.changes import Undone, changes_made
from storygraph.engine.record.slots import Slot, next_planned
from storygraph.engine.revising.going_back import redo
from storygraph.engine.views.desk import Sight, stamp_of
from storygraph.engine.views.manuscript import AT_ONCE, unread_of
from storygraph.engine.views.pages import ChangedElsewhere
from storygraph.engine.views.titles import title_of
from storygraph.engine.writing.reviewing import Held, held_facts
from storygraph.engine.writing.syncing import MOST_UNASKED
from storygraph.engine.writing.undoing import undo
from storygraph.schema.settings import Reader, Role

# Until a story has calls of its own to go by: tokens to a word, and each call's prompt and reply as multiples of the
# brief and of the scene.
_TOKENS_A_WORD = 1.5
_USUAL: dict[str, tuple[Role, float, float]] = {
    "plan": ("planner", 1, 0.3),
    "draft": ("writer", 1, 1),
    "read": ("reader", 2, 1.3),
}


@dataclass(frozen=True)
class Cost:
    """Of a scene that meets no fault."""

    calls: dict[str, int]
    tokens: int
    money: float | None  # None unless every model that may charge has a price in story.toml
    is_free: bool


def prospect(sight: Sight, model: str | None, reader: Reader | None) -> dict[str, Any]:
    folder, story = sight.graph.folder, sight.graph.story
    slot, held, names = next_planned(story), sight.kept(held_of), story.cast.names
    models = Models(folder, story.settings, model)
    try:
        try_out, brief = models.is_try_out("writer"), brief_for(sight, "", model)
        writing = {"writer": models.name("writer"), "try_out": try_out, "cost": _cost(sight, models, reader, brief)}
    except BadInput as error:
        # The groundwork and undo must stay within reach.
        writing = {"trouble": str(error)}
    return {
        **writing,
        "written": len(story.scenes),
        "next": slot and _planned(slot, names),
        "drafts": sorted(f"drafts/{path.name}" for path in (folder / "drafts").glob("[!.~#]*.md"))[:AT_ONCE],
        "held": [{**vars(fact), "place": story.scenes[fact.scene].place} for fact in held[:AT_ONCE]],
        "held_count": len(held),
        **sight.kept(_turns, changes_made(folder)),
    }


def held_of(sight: Sight) -> list[Held]:
    return held_facts(sight.graph.story)


def first_brief(sight: Sight) -> Brief:
    return brief_for(sight, "", None)


def brief_for(sight: Sight, instruction: str, model: str | None) -> Brief:
    try_out = Models(sight.graph.folder, sight.graph.story.settings, model).is_try_out("writer")
    # An edit to a waiting draft may teach a rule too.
    return sight.kept(_brief, instruction.strip(), try_out, stamp_of(sight.graph.folder, ["drafts"]))


def _brief(sight: Sight, instruction: str, try_out: bool, _drafts: str) -> Brief:
    """With no scene planned, that of one on the most urgent thread."""
    slot = next_planned(sight.graph.story) or from_threads(sight.graph)
    return make_brief(sight.graph, slot, instruction, try_out=try_out, foresee=True)


def turn(folder: Path, forward: bool, number: int) -> Work[Undone]:
    """Undo, or redo, if the change that the author was shown is still the one next in turn."""
    waiting = journal.stacks(journal.entries(folder))[forward]
    if waiting and waiting[-1].number != number:
        raise ChangedElsewhere(f"The last change is now “{waiting[-1].what}”, so nothing was done. Look again.")
    return (yield from (redo if forward else undo)(folder))


def _planned(slot: Slot, names: dict[str, str]) -> dict[str, Any]:
    scene = slot.scene
    return {
        "place": slot.place,
        "chapter": slot.chapter,
        "chapter_title": slot.title,
        "title": title_of(scene.id),
        "goal": scene.goal,
        "pov": scene.pov and names.get(scene.pov, scene.pov),
        "where": scene.where and names.get(scene.where, scene.where),
        "cast": [names.get(key, key) for key in scene.cast if key != scene.pov],
    }


def _turns(sight: Sight, _changes: int) -> dict[str, Any]:
    stacks = zip(("undo", "redo"), journal.stacks(journal.entries(sight.graph.folder)), strict=True)
    return {way: {"number": stack[-1].number, "what": stack[-1].what} if stack else None for way, stack in stacks}


def costs_of(sight: Sight) -> Costs:
    return add_up(sight.graph.folder, sight.graph.story.settings.prices)


def _cost(sight: Sight, models: Models, reader: Reader | None, brief: Brief) -> Cost:
    story, unread = sight.graph.story, len(sight.kept(unread_of))
    is_planned = next_planned(story) is not None or models.is_try_out("planner")
    counts = {
        # Chapters are detailed by one call, and weighed by another.
        "plan": 0 if is_planned else 1 + bool(story.plan.arcs),
        "draft": 1,
        "read": (1 + unread * (unread <= MOST_UNASKED)) * (choose_reader(models, reader) == "model"),
    }
    calls = {purpose: count for purpose, count in counts.items() if count}
    tokens, prices = 0.0, story.settings.prices
    charges: list[float | None] = []
    for purpose, count in calls.items():
        role, of_brief, of_scene = _USUAL[purpose]
        sent, received = brief.tokens * of_brief, brief.words * _TOKENS_A_WORD * of_scene
        if purpose != "draft" and (past := sight.kept(costs_of).by_purpose.get(purpose)):
            sent, received = past.prompt_tokens / past.calls, past.reply_tokens / past.calls
        tokens, name = tokens + count * (sent + received), models.name(role)
        if price := price_of(name, prices):
            charges.append(count * price.of(sent, received))
        elif (provider := provider_of(name)) and provider.key:
            charges.append(None)
    money = sum(filter(None, charges)) if charges and None not in charges else None
    return Cost(calls, int(round(tokens, -2)), money, not charges)
