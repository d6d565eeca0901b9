"""Planning a few chapters scene by scene: ask, check, mend, and then have a second model judge the result."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from storygraph.engine.continuity.findings import Finding
from storygraph.engine.continuity.planned import findings_in_turn
from storygraph.engine.errors import BadInput, ModelFailed
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.planning.outline import spans
from storygraph.engine.planning.ownership import authors_fields, is_planners
from storygraph.engine.planning.proposals import Fault, Proposal, is_fixed, one_line, propose
from storygraph.engine.planning.situation import Situation, arc_line, situation_at, with_plan
from storygraph.engine.planning.structures import Measure, last_written
from storygraph.engine.prompts.templates import render
from storygraph.schema.fields import to_id
from storygraph.schema.plan import PlannedChapter
from storygraph.schema.plan_replies import DraftChapter, DraftChapters, Newcomer, Plausibility
from storygraph.schema.settings import Role

MENDING_ROUNDS = 2
_MOST_FAULTS = 20
_MOST_OBJECTIONS = 5


class Refused(ModelFailed):
    """The planner answered, and its plan could not be made sound."""


@dataclass(frozen=True)
class _Drafts:
    """What the planner has said so far. A later answer replaces only the chapters that it gives."""

    chapters: dict[int, DraftChapter] = field(default_factory=dict)
    new: tuple[Newcomer, ...] = ()
    twice: tuple[int, ...] = ()

    def amended(self, answer: DraftChapters, numbers: Sequence[int]) -> "_Drafts":
        given: dict[int, DraftChapter] = {}
        twice = [c.number for c in answer.chapters if c.number in numbers and given.setdefault(c.number, c) != c]
        chapters = self.chapters | {number: self._whole(chapter) for number, chapter in given.items()}
        new = {to_id(one.id): one for one in (*self.new, *answer.new)}
        return _Drafts(chapters, tuple(new.values()), tuple(dict.fromkeys(twice)))

    def _whole(self, chapter: DraftChapter) -> DraftChapter:
        if not (earlier := self.chapters.get(chapter.number)):
            return chapter
        known = {to_id(scene.id): scene for scene in earlier.scenes}
        scenes = [
            known[key].model_copy(update={"number": scene.number, "facts": scene.facts or known[key].facts})
            if not scene.goal and (key := to_id(scene.id)) in known
            else scene
            for scene in chapter.scenes
        ]
        texts = {name: getattr(chapter, name) or getattr(earlier, name) for name in ("title", "goal", "hook")}
        return chapter.model_copy(update={**texts, "scenes": scenes})

    def as_shown(self) -> str:
        whole = DraftChapters(new=list(self.new), chapters=[self.chapters[n] for n in sorted(self.chapters)])
        return whole.model_dump_json(by_alias=True, exclude_defaults=True)


@dataclass(frozen=True)
class Detailing:
    """With `revising`, the chapters have their scenes, and only those that the feedback calls for change."""

    graph: StoryGraph
    models: Models
    measure: Measure
    numbers: Sequence[int]
    take: str
    feedback: Sequence[str] = ()
    revising: bool = False

    def carried_out(self) -> Work[Proposal]:
        """A plan with no fault that blocks. Raises `Refused` if the rounds end without one."""
        purpose = "revise-plan" if self.revising else "chapters"
        yield Step("plan", f"{'revising ' * self.revising}{spans(self.numbers)}, by {self.models.name('planner')}")
        answer = yield from self.models.ask(self._request(purpose), DraftChapters)
        drafts = _Drafts().amended(answer, self.numbers)
        proposal = self._checked(drafts)
        for turn in range(1, MENDING_ROUNDS + 1):
            if not proposal.is_sound:
                drafts, proposal = yield from self._mended(drafts, proposal.faults, turn, turn == MENDING_ROUNDS)
        if proposal.plan != self.graph.story.plan and self.models.preset != "fast":
            proposal = yield from self._made_plausible(drafts, proposal)
        yield from (Notice(f"In the plan: {fault.text}") for fault in proposal.faults)
        return proposal

    def _mended(
        self, drafts: _Drafts, faults: Sequence[Fault], turn: int, is_last: bool = False
    ) -> Work[tuple[_Drafts, Proposal]]:
        """The last round's answer is checked as it is taken, so that a run after a refusal does not replay it."""
        texts = [fault.text for fault in sorted(faults, key=lambda fault: not fault.blocks)][:_MOST_FAULTS]
        yield Step("mend", f"the plan. {texts[0]}" + (f" And {len(texts) - 1} more." if texts[1:] else ""))
        tried: list[tuple[_Drafts, Proposal]] = []

        def check(answer: DraftChapters) -> None:
            amended = drafts.amended(answer, self.numbers)
            tried.append((amended, self._checked(amended)))
            if is_last and (blocking := [fault.text for fault in tried[-1][1].faults if fault.blocks]):
                raise ValueError(" ".join(blocking[:_MOST_FAULTS]))

        request = self._request("mend-plan", drafts.as_shown(), texts)
        try:
            yield from self.models.ask(replace(request, take=f"{self.take} {turn}"), DraftChapters, check)
        except ModelFailed as error:
            if not tried:
                raise
            raise Refused(f"The planner's chapters could not be mended, so none is saved. {error}") from None
        return tried[-1]

    def _made_plausible(self, drafts: _Drafts, sound: Proposal) -> Work[Proposal]:
        """An objection is an opinion, so a change for it that breaks a rule is given up."""
        judge: Role = "planner" if self.models.is_try_out("critic") else "critic"
        yield Step("plausibility", f"by {self.models.name(judge)}")
        changed = [chapter for chapter in sound.plan.chapters if chapter.number in drafts.chapters]
        system = render("plausibility-system", **self._book)
        prompt = render("plausibility", **self._task, newcomers=sound.newcomers, planned=[*map(self._shown, changed)])
        verdict = yield from self.models.ask(
            Request(judge, "plausibility", system, prompt, take=self.take), Plausibility
        )
        objections = [
            Fault(one_line(f"Chapter {one.chapter}: {one.problem} {one.remedy}")[:900], blocks=False)
            for one in verdict.objections
            if one.chapter in self.numbers and one.problem
        ][:_MOST_OBJECTIONS]
        faults: Sequence[Fault] = (*objections, *sound.faults)
        if not faults:
            return sound
        for turn in range(MENDING_ROUNDS + 1, 2 * MENDING_ROUNDS + 1):
            drafts, proposal = yield from self._mended(drafts, faults, turn)
            if proposal.is_sound:
                return proposal
            faults = proposal.faults
        yield Notice("The changes made for plausibility broke a rule, so the plan is kept as it was before them.")
        return replace(sound, faults=(*objections, *sound.faults))

    def _checked(self, drafts: _Drafts) -> Proposal:
        proposal = propose(self.graph.story, self.measure, drafts.chapters, drafts.new, self.revising)
        faults = [Fault(f"Chapter {number} is given twice. Give it once.") for number in drafts.twice]
        if missing := [number for number in self.numbers if number not in drafts.chapters and not self.revising]:
            # What the rules would say of a plan with a gap may be the gap's doing.
            gap = Fault(f"The answer leaves out {spans(missing)}. Plan what is missing, to fit the rest.")
            return replace(proposal, faults=(gap, *faults, *proposal.faults))
        faults += [*proposal.faults, *self._unresolved(proposal), *self._broken_rules(proposal)]
        return replace(proposal, faults=tuple(faults))

    def _broken_rules(self, proposal: Proposal) -> Iterator[Fault]:
        try:
            supposed = with_plan(self.graph, proposal.plan, proposal.newcomers)
            findings = findings_in_turn(supposed)
        except BadInput as error:
            yield Fault(f"{error.cause.rstrip('.')}. Keep a scene that others are dated by.")
            return
        for finding in findings:
            # The deadlines are checked apart, since only some chapters are planned.
            if finding.id not in self._beyond_reach and finding.rule != "thread-overdue":
                yield Fault(worded(finding), finding.severity == "error")

    @cached_property
    def _beyond_reach(self) -> set[str]:
        """The findings that stand already, at scenes that this may not change."""
        story = self.graph.story
        open_ = {
            scene.id
            for chapter in story.plan.chapters
            for scene in chapter.scenes
            if chapter.number in self.numbers and not is_fixed(story, chapter, scene, self.revising)
        }
        return {one.id for one in findings_in_turn(self.graph) if one.scene not in open_}

    @cached_property
    def _owed(self) -> dict[str, int]:
        """The threads that these chapters must resolve, and by when. One that is overdue has until the last of them."""
        story, owed = self.graph.story, {}
        for key, due in self._situation.deadlines.items():
            if due in self.numbers or due <= last_written(story):
                owed[key] = due if due in self.numbers else self.numbers[-1]
        return owed

    def _unresolved(self, proposal: Proposal) -> Iterator[Fault]:
        story = self.graph.story

        def is_resolved(chapters: Sequence[PlannedChapter], key: str, due: int) -> bool:
            return any(
                fact.status == "resolved" and story.cast.ids.get(fact.subject) == key
                for chapter in chapters
                for scene in chapter.scenes
                if scene.id not in story.scenes and (chapter.number <= due or not is_planners(scene))
                for fact in scene.facts
            )

        for key, due in self._owed.items():
            if not is_resolved(proposal.plan.chapters, key, due):
                text = (
                    f"The thread '{key}' has no `thread` fact with the status `resolved` by the end of chapter {due}."
                )
                # A revision is not refused for what the plan lacked before it.
                yield Fault(text, not self.revising or is_resolved(story.plan.chapters, key, due))

    @cached_property
    def _situation(self) -> Situation:
        return situation_at(self.graph, self.measure, self.numbers, "\n\n".join(self.feedback))

    @cached_property
    def _book(self) -> dict[str, Any]:
        return {"settings": self.graph.story.settings, "situation": self._situation, "measure": self.measure}

    @cached_property
    def _task(self) -> dict[str, Any]:
        plan, first, last = self.graph.story.plan, self.numbers[0], self.numbers[-1]
        arcs = sorted((arc for arc in plan.arcs if arc.last >= first), key=lambda arc: arc.first)
        return {
            **self._book,
            "wanted": spans(self.numbers),
            "arcs": [arc for arc in arcs if arc.first <= last],
            "coming": [arc_line(arc) for arc in arcs if arc.first > last][:1],
            "beats": list(self.measure.beats(first, last)),
            "tensions": {n: arc.tension_at(n) for n in self.numbers if (arc := plan.arc_of(n)) and arc.tension},
            "ends": last >= self.measure.last and not self.measure.structure.open_ended and bool(plan.arcs),
            "owed": self._owed,
            "feedback": self.feedback,
        }

    def _request(self, purpose: str, drafted: str = "", faults: Sequence[str] = ()) -> Request:
        standing = [chapter for number in self.numbers if (chapter := self.graph.story.plan.chapter(number))]
        inputs = {"standing": [*map(self._shown, standing)], "drafted": drafted, "faults": faults}
        prompt = render("chapters", **self._task, **inputs, revising=self.revising)
        return Request("planner", purpose, render("chapters-system", **self._book), prompt, take=self.take)

    def _shown(self, chapter: PlannedChapter) -> str:
        story, scenes = self.graph.story, []
        before = story.plan.chapter(chapter.number) or PlannedChapter(number=chapter.number)
        for scene in chapter.scenes:
            shown = {key: value for key, value in scene.as_written().items() if key not in ("mark", "locked")}
            if scene.id in story.scenes:
                shown = {"id": scene.id, "fixed": "already written"}
            elif scene.id in (one.id for one in before.scenes) and is_fixed(story, before, scene, self.revising):
                is_open = not (scene.facts or scene.locked or before.locked)
                shown["fixed"] = "by the author" + ", but give the `facts` that its goal implies" * is_open
            elif not is_planners(scene):
                shown["note"] = "The author's own. It cannot be dropped, so change it as little as will do."
            scenes.append(shown)
        about = {key: value for key, value in chapter.as_written().items() if key not in ("mark", "locked", "scenes")}
        fixed = {"fixed": own} if (own := list(authors_fields(chapter))) else {}
        return json.dumps({**about, **fixed, "scenes": scenes}, ensure_ascii=False)


def worded(finding: Finding) -> str:
    return f"Scene {finding.evidence[0].named}, {finding.rule}: {finding.message}"
