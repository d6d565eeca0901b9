"""The `fast` preset's three waves of calls for a chapter: drafts, bridges, readings.

They only fill `drafts/`. Each scene then goes through sanity, the trial and the commit in order, as any draft does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from storygraph.engine.brief.background import closing_paragraphs
from storygraph.engine.brief.briefing import Brief, make_brief, poetics_for
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import errors_in
from storygraph.engine.continuity.planned import plan_findings
from storygraph.engine.events import Step, Work
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.length import count_words
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.providers import provider_of
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.folder import facts_file
from storygraph.engine.record.reviews import scenes_of
from storygraph.engine.record.slots import Slot
from storygraph.engine.record.story import Story, prose_digest
from storygraph.engine.writing.brainstorming import brainstorm, keep_approach
from storygraph.engine.writing.drafting import Desk, ask_for_draft, begin_draft, keep_draft
from storygraph.engine.writing.drafts import Draft, EarlyReading, Run
from storygraph.engine.writing.reading_ahead import read_ahead
from storygraph.engine.writing.sheets import fresh_text
from storygraph.engine.writing.side_by_side import Errand, side_by_side
from storygraph.engine.writing.tidying import is_refusal, tidy
from storygraph.engine.writing.write_next import run_for
from storygraph.schema.facts import Fact
from storygraph.schema.reviews import Bridge
from storygraph.schema.settings import Role

# Providers limit how many requests may be open.
MOST_AT_ONCE = 8
_LONGEST_BRIDGE = 200
_JOIN_PARAGRAPHS, _JOIN_CHARACTERS = 4, 1_500


@dataclass(frozen=True)
class _Scene:
    slot: Slot
    draft: Draft
    run: Run

    @property
    def is_untouched(self) -> bool:
        """By the author, and by a reader."""
        return self.run.prose == prose_digest(self.draft.prose()) and not self.run.edited and not self.draft.sheet()


def draft_together(graph: StoryGraph, slots: Sequence[Slot], desk: Desk) -> Work[int]:
    """`slots` are the chapter's scenes that have no prose. Returns how many of the first of them were taken on."""
    ConstraintChecker(graph).require_sound_rules()
    slots = _before_any_error(graph, slots[:MOST_AT_ONCE])
    scenes = [_Scene(slot, Draft(graph.folder, slot), run_for(graph, slot)) for slot in slots]
    # The drafts after one that was turned away are to be read against whatever takes its place.
    if not scenes or scenes[0].run.blocked:
        return 1
    models = desk.models
    briefs = [(scene, _brief(graph, slots[:at], scene)) for at, scene in enumerate(scenes) if _begin(scene, at)]
    if desk.brainstorms:
        ideas = [
            Errand(brainstorm(graph.story, brief, s.draft, s.run, models), partial(keep_approach, s.draft, s.run))
            for s, brief in briefs
            if s.run.approach is None
        ]
        yield from _wave("ideas", ideas, models, "planner")
    drafts = [
        Errand(ask_for_draft(brief, s.draft, s.run, models), partial(keep_draft, graph.story, s.draft, s.run, models))
        for s, brief in briefs
    ]
    yield from _wave("draft", drafts, models, "writer")
    yield from _wave("bridge", list(_bridges(graph, scenes, models)), models, "writer")
    if desk.reader == "model":
        yield from _wave("read", list(_readings(graph, scenes, models)), models, "reader")
    return len(scenes)


def _wave(step: str, errands: Sequence[Errand[Any]], models: Models, role: Role) -> Work[None]:
    if errands:
        # A model in this process can take only one call at a time.
        at_once = provider_of(models.name(role)) is not None
        many = f"{len(errands)} {'at once' if at_once else 'in turn'}, " if len(errands) > 1 else ""
        yield Step(step, f"{many}by {models.name(role)}")
        yield from side_by_side(errands, at_once)


def _before_any_error(graph: StoryGraph, slots: Sequence[Slot]) -> Sequence[Slot]:
    """No prose is paid for from the first scene whose plan has an error. The run comes to that scene, and stops."""
    faulty = {error.scene for error in errors_in(plan_findings(graph, slots))}
    return slots[: next((at for at, slot in enumerate(slots) if slot.scene.id in faulty), 0)] if faulty else slots


def _begin(scene: _Scene, position: int) -> bool:
    """Whether it is to be drafted."""
    if scene.run.prose and scene.draft.prose().strip():
        return False
    if scene.run.prose:
        # The author deleted the draft, and does not want it replayed.
        scene.run.attempt, scene.run.rounds = scene.run.attempt + 1, 0
    begin_draft(scene.draft, scene.run)
    scene.run.blind = position > 0
    return True


def _brief(graph: StoryGraph, earlier: Sequence[Slot], scene: _Scene) -> Brief:
    """As if the earlier scenes had gone as planned, so that their deaths and secrets bind this one."""
    files: dict[str, str] = {}
    for slot in earlier:
        planned = slot.scene
        actors = dict.fromkeys(filter(None, (planned.pov, *planned.cast)))
        facts = (
            *(Fact(fact="acts", who=who) for who in actors),
            *(fact.model_copy(update={"quote": None}) for fact in planned.facts),
            *(Fact(fact="revealed", what=secret) for secret in planned.reveals),
        )
        sheet = slot.blank_sheet(graph.story).model_copy(update={"summary": planned.goal or None, "facts": facts})
        files |= {slot.file: "", facts_file(planned.id): fresh_text(sheet)}
    brief = make_brief(graph.premised(files) if files else graph, scene.slot, scene.run.instruction)
    unwritten = [slot.place for slot in earlier]
    return replace(brief, prompt=render("write-blind", brief=brief.prompt, unwritten=unwritten))


def _bridges(graph: StoryGraph, scenes: Sequence[_Scene], models: Models) -> Iterator[Errand[Bridge]]:
    story, first = graph.story, scenes[0].slot
    poetics = poetics_for(graph.folder, story.settings)
    system = render("bridge-system", settings=story.settings, poetics=poetics)
    before = [scene.prose for scene in scenes_of(story, first.chapter) if scene.number < first.number]
    last = before[-1] if before else ""
    for scene in scenes:
        prose, run = scene.draft.prose(), scene.run
        if last and run.blind and run.bridge is None and scene.is_untouched:
            ending = list(islice(closing_paragraphs(last), _JOIN_PARAGRAPHS))[::-1]
            planned, names = scene.slot.scene, story.cast.names
            setting = {"Where": names.get(planned.where or ""), "Point of view": names.get(planned.pov or "")}
            opening = prose[:_JOIN_CHARACTERS] + "…" * (len(prose) > _JOIN_CHARACTERS)
            prompt = render("bridge", ending=ending, opening=opening, setting=setting)
            request = Request("writer", "bridge", system, prompt, planned.id, run.take)
            yield Errand(models.ask(request, Bridge, _require_short), partial(_keep_bridge, story, scene))
        # Without its own bridge, so that the next question is the same whichever answer came first.
        last = prose.removeprefix(run.bridge or "")


def _require_short(answer: Bridge) -> None:
    if count_words(answer.passage) > _LONGEST_BRIDGE:
        raise ValueError("A bridge is three sentences at most.")


def _keep_bridge(story: Story, scene: _Scene, answer: Work[Bridge]) -> Work[None]:
    passage, run = (yield from answer).passage, scene.run
    run.bridge = tidy(passage, story) if scene.is_untouched and not is_refusal(passage) else ""
    if run.bridge:
        prose = f"{run.bridge}\n{scene.draft.prose()}"
        scene.draft.save_prose(prose, keep_earlier=False)
        run.prose = prose_digest(prose)
    run.save(scene.draft.folder)


def _readings(graph: StoryGraph, scenes: Sequence[_Scene], models: Models) -> Iterator[Errand[EarlyReading]]:
    files: dict[str, str] = {}
    unrecorded: dict[str, str] = {}
    for scene in scenes:
        slot, prose = scene.slot, scene.draft.prose()
        if scene.is_untouched and not scene.run.early:
            ask = read_ahead(graph.premised(files) if files else graph, slot, prose, dict(unrecorded), models)
            yield Errand(ask, partial(_keep_reading, scene))
        files |= {slot.file: prose, facts_file(slot.scene.id): fresh_text(slot.blank_sheet(graph.story))}
        unrecorded[slot.scene.id] = prose


def _keep_reading(scene: _Scene, answer: Work[EarlyReading]) -> Work[None]:
    scene.run.early = yield from answer
    scene.run.save(scene.draft.folder)
