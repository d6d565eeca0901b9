"""A model's chapters as plan.yaml would hold them, with whatever is wrong with their form."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise

from pydantic import ValidationError

from storygraph.engine.plain_text import encodable
from storygraph.engine.planning.next_scene import free_id
from storygraph.engine.planning.ownership import filled_in, is_planners, signed
from storygraph.engine.planning.structures import Measure
from storygraph.engine.reading.resolving import Resolver
from storygraph.engine.reading.sanity import fact_of
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Story
from storygraph.schema.entities import KINDS, Declaration, Kind
from storygraph.schema.facts import ACTORS, Fact
from storygraph.schema.fields import to_id
from storygraph.schema.plan import MAX_INTENDED, MAX_TENSION, MAX_WORDS, MIN_WORDS, Plan, PlannedChapter, PlannedScene
from storygraph.schema.plan_replies import DraftChapter, DraftScene, IntendedFact, Newcomer
from storygraph.schema.replies import ReadEntity, ReadFact
from storygraph.schema.when import When, minute_of

_MOST_DAYS = 10**6
_USUAL_WEIGHT = 2
_RECENT_GOALS = 30


@dataclass(frozen=True)
class Fault:
    text: str
    blocks: bool = True


@dataclass(frozen=True)
class Proposal:
    plan: Plan
    newcomers: tuple[Declaration, ...]
    faults: tuple[Fault, ...]

    @property
    def is_sound(self) -> bool:
        return not any(fault.blocks for fault in self.faults)


def one_line(text: str) -> str:
    """Without the control characters that YAML refuses. Joiners stay, as some scripts need them."""
    words = encodable(text).split()
    return "".join(c for c in " ".join(words) if c.isprintable() or c in "\u200c\u200d")


def is_fixed(story: Story, chapter: PlannedChapter, scene: PlannedScene, revising: bool) -> bool:
    """A revision may reword the author's own scene, though never drop it. Planning leaves it as it is."""
    return scene.id in story.scenes or scene.locked or chapter.locked or not revising


def propose(
    story: Story, measure: Measure, drafts: Mapping[int, DraftChapter], new: Iterable[Newcomer], revising: bool
) -> Proposal:
    fitting = _Fitting(story, measure, drafts, new, revising)
    made = {number: fitting.chapter(drafts[number]) for number in sorted(drafts)}
    chapters = [made.pop(chapter.number, chapter) for chapter in story.plan.chapters]
    for chapter in made.values():
        later = (at for at, other in enumerate(chapters) if other.number > chapter.number)
        chapters.insert(next(later, len(chapters)), chapter)
    plan = story.plan.model_copy(update={"chapters": tuple(chapters)})
    return Proposal(plan, tuple(fitting.resolver.declarations()), tuple(dict.fromkeys(fitting.faults)))


class _Fitting:
    def __init__(
        self,
        story: Story,
        measure: Measure,
        drafts: Mapping[int, DraftChapter],
        new: Iterable[Newcomer],
        revising: bool,
    ) -> None:
        self.story, self.measure, self.revising = story, measure, revising
        entities = (
            ReadEntity(id=one.id, kind=one.kind, name=one_line(one.name), description=one_line(one.description))
            for one in new
        )
        self.resolver = Resolver(story, Page(""), entities)
        self.faults: list[Fault] = []
        staying = [
            scene
            for chapter in story.plan.chapters
            for scene in chapter.scenes
            if chapter.number not in drafts or self._stays(chapter, scene)
        ]
        self.taken = {scene.id for scene in staying}
        self.goals = {scene.goal.casefold(): scene.id for scene in staying[-_RECENT_GOALS:] if scene.goal}
        self.has_begun = bool(story.scenes) or any(
            chapter.scenes and chapter.number < min(drafts, default=0) for chapter in story.plan.chapters
        )

    def _stays(self, chapter: PlannedChapter, scene: PlannedScene) -> bool:
        return is_fixed(self.story, chapter, scene, self.revising) or not is_planners(scene)

    def _fault(self, where: str, text: str) -> None:
        self.faults.append(Fault(f"{where}: {text}"))

    def chapter(self, draft: DraftChapter) -> PlannedChapter:
        plan, measure, where = self.story.plan, self.measure, f"Chapter {draft.number}"
        old = plan.chapter(draft.number) or PlannedChapter(number=draft.number)
        scenes, weights = self._scenes(old, draft)
        numbers = Counter(scene.number for scene in draft.scenes if scene.number is not None)
        if numbers and (gaps := [(a, b) for a, b in pairwise(sorted(numbers)) if b > a + 1]):
            self._fault(where, f"its scenes jump from number {gaps[0][0]} to {gaps[0][1]}. Give those between.")
        if not measure.fewest_scenes <= len(scenes) <= max(measure.most_scenes, len(old.scenes)):
            self._fault(where, f"it has {len(scenes)} scenes, and needs about {measure.scenes}.")
        arc = plan.arc_of(draft.number)
        fields: dict[str, object] = {
            **{field: one_line(getattr(draft, field)) or getattr(old, field) for field in ("title", "goal", "hook")},
            "arc": arc and arc.name,
            "tension": arc and arc.tension_at(draft.number),
        }
        chapter = filled_in(old, fields)
        if measure.structure.hooks and not chapter.hook:
            self._fault(where, "it needs a closing `hook`.")
        divided = self._divided(scenes, weights)
        return chapter.model_copy(update={"scenes": tuple(signed(s) if s.id in weights else s for s in divided)})

    def _scenes(self, old: PlannedChapter, draft: DraftChapter) -> tuple[list[PlannedScene], dict[str, float]]:
        """And the weight of each that is the planner's own."""
        known = {scene.id: scene for scene in old.scenes}
        scenes: list[PlannedScene] = []
        weights: dict[str, float] = {}
        for given in draft.scenes:
            where, key = f"Chapter {draft.number}, scene '{one_line(given.id)}'", to_id(given.id)
            before = known.get(key) if key not in (scene.id for scene in scenes) else None
            if before and (not given.goal or is_fixed(self.story, old, before, self.revising)):
                scene = self._with_facts(old, before, given, where)
                weight = _USUAL_WEIGHT * len(known) * (before.words or 0) / sum(s.words or 1 for s in old.scenes)
            elif before and not is_planners(before):
                scene, weight = self._reworded(before, self._scene(given, key, where)), 0
            else:
                scene = self._scene(given, free_id(self.story, given.id, self.taken), where)
                weight = min(max(given.weight, 1), 3)
            if not (before and self._stays(old, before)):
                weights[scene.id] = weight or _USUAL_WEIGHT
                if scene.goal and (twin := self.goals.setdefault(scene.goal.casefold(), scene.id)) != scene.id:
                    self._fault(where, f"it repeats the scene '{twin}'. Give each scene once.")
            self.taken.add(scene.id)
            self.has_begun |= not (scene.when and (scene.when.flashback or scene.when.flashforward))
            scenes.append(scene)
        return self._with_those_that_stay(old, scenes), weights

    def _with_those_that_stay(self, old: PlannedChapter, scenes: list[PlannedScene]) -> list[PlannedScene]:
        """Each comes back if it was left out, and they keep their order. The written ones lead."""
        staying = {scene.id: at for at, scene in enumerate(old.scenes) if self._stays(old, scene)}
        for key, at in staying.items():
            if key not in (scene.id for scene in scenes):
                scenes.insert(at, old.scenes[at])
        in_order = iter(sorted((scene for scene in scenes if scene.id in staying), key=lambda s: staying[s.id]))
        ordered = [next(in_order) if scene.id in staying else scene for scene in scenes]
        return sorted(ordered, key=lambda scene: scene.id not in self.story.scenes)

    def _with_facts(self, old: PlannedChapter, kept: PlannedScene, given: DraftScene, where: str) -> PlannedScene:
        """The author's scene may be given the facts that it lacks, since later scenes must be able to lean on it."""
        is_shut = kept.id in self.story.scenes or kept.locked or old.locked or (kept.facts and self._stays(old, kept))
        if is_shut or not given.facts or one_line(given.goal) not in ("", kept.goal):
            return kept
        return kept.model_copy(update={"facts": self._facts(given, where)})

    def _reworded(self, own: PlannedScene, new: PlannedScene) -> PlannedScene:
        """The answer's shape has no room for a length, a date or an anchor, so the author's stay."""
        is_placed = own.when and own.when.as_written().keys() & {"day", "date", "after", "before", "continues"}
        return new.model_copy(update={"words": own.words, "when": own.when if is_placed else new.when})

    def _scene(self, given: DraftScene, key: str, where: str) -> PlannedScene:
        def known(names: Iterable[str], kinds: tuple[Kind, ...]) -> tuple[str, ...]:
            found = {name: self.resolver.id_of(name, kinds) for name in names if name}
            for name in (name for name, entity in found.items() if not entity):
                self._fault(where, f"'{name}' is no known {kinds[0]}. Use a listed id, or declare it under `new`.")
            return tuple(dict.fromkeys(filter(None, found.values())))

        if not one_line(given.goal):
            self._fault(where, "it has no goal. An id alone only keeps a scene that this chapter already has.")
        elif not given.cast and not given.pov:
            self._fault(where, "it has no cast.")
        return PlannedScene(
            id=key,
            goal=one_line(given.goal),
            pov=next(iter(known([given.pov], ACTORS)), None),
            cast=known([given.pov, *given.cast], ACTORS),
            where=next(iter(known([given.where], ("place",))), None),
            when=self._when(given, where),
            tension=min(max(given.tension, 1), MAX_TENSION) if given.tension is not None else None,
            facts=self._facts(given, where),
        )

    def _when(self, given: DraftScene, where: str) -> When | None:
        time = one_line(given.time) or None
        try:
            minute_of(time or "")
        except ValueError as error:
            self._fault(where, f"{error}.")
            time = None
        days = given.days if given.tense == "present" and self.has_begun else None
        if days is not None and not 0 <= days < _MOST_DAYS:
            self._fault(where, "`days` counts on from the last present scene. For an earlier time, use `tense`.")
            days = None
        when = When(
            days=days, time=time, flashback=given.tense == "flashback", flashforward=given.tense == "flashforward"
        )
        return when if when.as_written() else None

    def _facts(self, given: DraftScene, where: str) -> tuple[Fact, ...]:
        return tuple(filter(None, (self._fact(fact, where) for fact in given.facts[:MAX_INTENDED])))

    def _fact(self, given: IntendedFact, where: str) -> Fact | None:
        fields = {key: one_line(value) if isinstance(value, str) else value for key, value in given}
        try:
            if given.from_ and not self.resolver.id_of(given.from_, KINDS):
                raise ValueError(f"'{given.from_}' is no known character")
            return fact_of(ReadFact.model_validate({**fields, "quote": ""}), None, self.resolver, "real")
        except ValueError as error:
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
            named, is_unknown, _ = cause.partition(" is no known ")
            unknown = f"{named} is no listed id of a kind that fits there. Use one, or declare it under `new`"
            cause = unknown if is_unknown else cause.removeprefix("Value error, ")
            self._fault(where, f"in its `{given.fact}` fact, {cause}.")
            return None

    def _divided(self, scenes: list[PlannedScene], weights: dict[str, float]) -> list[PlannedScene]:
        """The planner's scenes share, by weight, whatever of the chapter's length the others leave."""
        words, usual = self.measure.words, self.measure.scene_words
        if not words or not weights:
            return scenes
        left = words - sum(scene.words or usual for scene in scenes if scene.id not in weights)
        if len(weights) < len(scenes):
            left = max(left, len(weights) * min(usual, words) // 3)
        whole = sum(weights.values())
        ends = [*(int(round(left * part / whole, -1)) for part in accumulate(weights.values()))][:-1]
        shares = dict(zip(weights, (end - start for start, end in pairwise([0, *ends, left])), strict=True))
        return [
            scene.model_copy(update={"words": min(max(shares[scene.id], MIN_WORDS), MAX_WORDS)})
            if scene.id in shares
            else scene
            for scene in scenes
        ]
