"""Placing every scene and event in story time.

Statements about time are taken in the order of telling. One that contradicts those before it is a paradox, and is left
out, so that the rest of the story is still checked against an order that can be.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal

from storygraph.engine.graph.moments import BIBLE_TOLD, LANE_SPAN, SCENE_SPAN, Lane, place_of, told_of, within_scene
from storygraph.engine.graph.network import DAY, Link, Network, Statement
from storygraph.engine.graph.order import Order
from storygraph.engine.graph.passages import Passage
from storygraph.engine.record.story import Origin, Scene, Story
from storygraph.schema.entities import Entity
from storygraph.schema.when import When

Tense = Literal["present", "flashback", "flashforward"]
UNBOUNDED = 10**15
Moment = tuple[int, list[int]]  # `at` and `earlier`


@dataclass(frozen=True)
class Paradox:
    scene: str | None
    cause: str
    says: str
    grounds: tuple[Statement, ...]
    about: str = "time"


@dataclass(frozen=True)
class _Point:
    """A unit, or for an event that takes place in a scene, one fact of it."""

    unit: int
    name: str
    fact: int | None = None
    grounds: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class _Claim:
    """A link, and where to report it if it fails. Backstory has no `cause`, since it is never the offence."""

    link: Link
    scene: str | None
    cause: str | None


class Chronology:
    def __init__(self, story: Story, passages: dict[str | None, list[Passage]]) -> None:
        self.tense: dict[str, Tense] = {}
        self.opens_line: set[str] = set()
        self.paradoxes: list[Paradox] = []
        self._story = story
        self._network = Network()
        self._calendars = [self._network.unit(calendar=True) for _ in ("day", "date")]
        self._starts: dict[int, int] = {}
        self._bible = _Point(self._unit(Lane.PRESENT, BIBLE_TOLD), "the opening")
        self._scenes: dict[str, _Point] = {}
        self._afterwords: dict[str, int] = {}
        self._events: dict[str, _Point] = {}
        self._number_scenes(passages)
        dated_events = self._number_events(passages)

        self._untold = {point.unit for point in self._scenes.values()}
        self._deferred: dict[int, list[_Claim]] = defaultdict(list)
        self._before_next_present: list[_Claim] = []
        self._roots = list(self._calendars)
        self._counted: dict[int, tuple[int, int]] = {}  # a unit that `days` places: the first of its chain, and its day
        self._last_told = self._last_present = self._bible
        for scene, told in passages.items():
            if scene is not None:
                self._place_scene(story.scenes[scene])
            for event in dated_events[scene]:
                self._place_event(event, scene)
            for passage in told:
                self._take_fact(passage, scene)
        self._order = Order(self._network, self._starts, self._roots)

    def of_scene(self, scene: str | None) -> Moment:
        unit = (self._bible if scene is None else self._scenes[scene]).unit
        return self._starts[unit], self._order.earlier(unit)

    def clocks(self, scene: str) -> dict[str, Any]:
        """The earliest and the latest minute at which a scene can begin: on each calendar, and along its `days`."""
        unit, minute = self._scenes[scene].unit, _binding(self._story.scenes[scene]).minute
        clocks = {
            name: [earliest.get(unit, -UNBOUNDED), latest.get(unit, UNBOUNDED)]
            for name, (earliest, latest) in zip(("day", "date"), self._order.bounds.values(), strict=True)
        }
        first, day = self._counted.get(unit, (unit, 0))
        clocks["count"] = [day * DAY + (minute or 0), day * DAY + (DAY - 1 if minute is None else minute)]
        counted_from = str(self._starts[first])
        exact = (
            f"{counted_from if name == 'count' else name} {low}" for name, (low, high) in clocks.items() if low == high
        )
        bounds = {f"{name}_bounds": pair for name, pair in clocks.items()}
        return bounds | {"counted_from": counted_from, "instant": next(exact, None)}

    def of_backstory(self, scene: str) -> int:
        """The first `at` for a scene's past facts. A flashback's narrator may know what came after it."""
        return self._starts[self._afterwords.get(scene, self._scenes[scene].unit)]

    def of_event(self, event: str) -> Moment:
        point = self._events[event]
        start, earlier = self._starts[point.unit], self._order.earlier(point.unit, with_events=True)
        if point.fact is None:
            return start, earlier
        return start + point.fact, within_scene(earlier, start, start + point.fact)

    def _unit(self, lane: Lane, told: int, minute: int | None = None) -> int:
        unit = self._network.unit(minute)
        self._starts[unit] = lane * LANE_SPAN + told
        return unit

    def _number_scenes(self, passages: dict[str | None, list[Passage]]) -> None:
        tense: Tense = "present"
        lane = Lane.PRESENT
        for scene in self._story.scenes.values():
            when, told = _binding(scene), told_of(scene.chapter, scene.number)
            if when.flashback:
                tense, lane = "flashback", Lane.DATED_FLASHBACK if _is_dated(when) else Lane.FLASHBACK
            elif when.flashforward:
                tense, lane = "flashforward", Lane.FLASHFORWARD
            elif not when.continues:
                tense, lane = "present", Lane.PRESENT
            self.tense[scene.id] = tense
            self._scenes[scene.id] = _Point(self._unit(lane, told, when.minute), scene.place)
            if tense == "flashback" and any(passage.fact.past for passage in passages[scene.id]):
                self._afterwords[scene.id] = self._unit(Lane.AFTERWORD, told)

    def _number_events(self, passages: dict[str | None, list[Passage]]) -> dict[str | None, list[Entity]]:
        """An event is where it is first shown to happen, or off the page. Returns those with a `when`, by scene."""
        cast = self._story.cast
        seen: set[str] = set()
        for scene, point in self._scenes.items():
            for passage in passages[scene]:
                if passage.fact.fact == "happens" and passage.mode == "real" and not passage.fact.past:
                    event = cast[passage.fact.subject]
                    # A stale showing places nothing, but rewording it must not move the event to a later one.
                    if event.id not in seen and not passage.stale:
                        shown = self._statement(passage, f" in {point.name}")
                        self._events[event.id] = _Point(point.unit, event.name, passage.told % SCENE_SPAN, (shown,))
                    seen.add(event.id)
        dated: dict[str | None, list[Entity]] = defaultdict(list)
        off_page = 0
        for event in (entity for entity in cast.entities.values() if entity.kind == "event"):
            if event.id not in self._events:
                unit = self._unit(Lane.OFF_PAGE, off_page * SCENE_SPAN, event.when.minute if event.when else None)
                self._events[event.id] = _Point(unit, event.name)
                off_page += 1
            if event.when:
                dated[cast.origins[event.id, "when"].scene].append(event)
        return dated

    def _place_scene(self, scene: Scene) -> None:
        here, when, tense = self._scenes[scene.id], _binding(scene), self.tense[scene.id]
        origin = Origin(scene.id, scene.sheet.file, scene.sheet.line("when")) if scene.sheet else None
        said = Statement("", origin or Origin(scene.id, scene.file, 1), told_of(scene.chapter, scene.number))
        self._untold.remove(here.unit)
        self._date(here, when, said, self._last_told if when.continues else self._last_present)
        if when.continues:
            self._claim(_link(self._last_told, here, said, f"{here.name} continues {self._last_told.name}"), scene.id)
        elif tense == "present" and self._network.add(Link(self._last_present.unit, here.unit)):
            self.opens_line.add(scene.id)
            self._roots.append(here.unit)
        if tense == "present":
            self._network.add(Link(self._bible.unit, here.unit))
            for claim in self._before_next_present:
                self._claim(replace(claim.link, then=here.unit), scene.id, claim.cause)
            self._before_next_present.clear()
            self._last_present = here
        elif scene.id in self._afterwords:
            self._before_next_present.append(_Claim(Link(self._afterwords[scene.id], here.unit), None, None))
        self._anchor(here, when, said, tense)
        for claim in self._deferred.pop(here.unit, ()):
            self._claim(claim.link, claim.scene or scene.id, claim.cause, said.origin)
        self._last_told = here

    def _place_event(self, event: Entity, scene: str | None) -> None:
        here, when = self._events[event.id], event.when or When()
        told = self._starts[self._scenes[scene].unit] % LANE_SPAN if scene else BIBLE_TOLD
        said = Statement("", self._story.cast.origins[event.id, "when"], told)
        self._date(here, when, said, self._last_present)
        tense: Tense = "flashback" if when.flashback else "flashforward" if when.flashforward else "present"
        self._anchor(here, when, said, tense)

    def _date(self, here: _Point, when: When, said: Statement, counted_from: _Point) -> None:
        scene, hour = said.origin.scene, f" at {when.time}" if when.minute is not None else ""
        days = None if when.day is None else (when.day, when.day)
        for calendar, span, words in zip(
            self._calendars, (days, when.span), (f"day {when.day}", when.date), strict=True
        ):
            if span:
                link = _link(_Point(calendar, ""), here, said, f"{here.name} is dated {words}{hour}")
                self._claim(replace(link, days=span), scene)
        start = self._point(when.after) if when.after else counted_from
        if when.days is not None and start and start is not self._bible:
            link = _link(start, here, said, f"{here.name}{hour} is {in_days(when.days)} {start.name}")
            self._claim(replace(link, days=(when.days, when.days)), scene)
            # Days that only space out the present line order nothing that the line does not.
            on_line = self.tense.get(scene or "") == "present" and here is self._scenes.get(scene or "")
            if not on_line or start is not self._last_present:
                self._roots.append(here.unit)

    def _anchor(self, here: _Point, when: When, said: Statement, tense: Tense) -> None:
        scene = said.origin.scene
        if tense == "flashback":
            link = _link(here, self._bible, said, f"{here.name} is a flashback, so it is earlier than what follows it")
            self._before_next_present.append(_Claim(link, scene, "when"))
        elif tense == "flashforward":
            last = self._last_present
            self._claim(_link(last, here, said, f"{here.name} is a flash-forward, so it is after {last.name}"), scene)
        if other := self._point(when.after):
            self._claim(_link(other, here, said, f"{here.name} is after {other.name}"), scene)
        if other := self._point(when.before):
            self._claim(_link(here, other, said, f"{here.name} is before {other.name}"), scene)

    def _take_fact(self, passage: Passage, scene: str | None) -> None:
        fact = passage.fact
        if fact.fact not in ("happens", "precedes", "causes") or not passage.binds:
            return
        if fact.fact == "happens" and scene and not fact.past:
            return  # it has placed its event already
        ids, said = self._story.cast.ids, self._statement(passage)
        event = self._events[ids[fact.subject]]
        if fact.to:
            cause = None if fact.past else " ".join(sorted([ids[fact.subject], ids[fact.to]]))
            link = _link(event, self._events[ids[fact.to]], said, said.says)
            self._claim(replace(link, meanwhile=event.fact is None and link.enters > 0), scene, cause)
        elif scene is None or (fact.past and scene in self._afterwords):
            link = _link(event, self._bible, said, f"{event.name} is in the past")
            self._before_next_present.append(_Claim(link, scene, None))
        elif fact.past:
            here = replace(self._scenes[scene], fact=passage.told % SCENE_SPAN)
            self._claim(_link(event, here, said, f"{event.name} is in the past by {here.name}"), scene, None)

    def _point(self, named: str | None) -> _Point | None:
        """None for a scene that is cut or only planned."""
        return self._scenes.get(named) or self._events.get(self._story.cast.ids.get(named, "")) if named else None

    def _statement(self, passage: Passage, more: str = "") -> Statement:
        says = passage.fact.sentence(self._story.cast.names) + more
        return Statement(says, passage.origin, passage.told, passage.quote)

    def _claim(self, link: Link, scene: str | None, cause: str | None = "when", since: Origin | None = None) -> None:
        """`since` is a `when` told after the link. If the contradiction runs through it, that is what closes it."""
        if untold := self._untold & {link.first, link.then}:
            self._deferred[max(untold)].append(_Claim(link, scene, cause))
        elif (circle := self._network.add(link)) and cause:
            grounds = tuple(dict.fromkeys(ground for step in circle for ground in step.grounds))
            says = [ground.says for ground in grounds]
            for stated, run in groupby(circle, key=lambda step: bool(step.grounds)):
                if not stated:
                    steps = list(run)
                    first, last = (self._starts[unit] for unit in (steps[0].first, steps[-1].then))
                    says.append(f"{place_of(first)} comes before {place_of(last % LANE_SPAN)}")
            if since and any(ground.origin == since for ground in grounds):
                scene, cause = since.scene, "when"
                grounds = tuple(sorted(grounds, key=lambda ground: ground.origin != since))
            self.paradoxes.append(Paradox(scene, cause, "; ".join(says), grounds))
        elif not circle and link.days and link.first not in self._calendars:
            first, day = self._counted.get(link.first, (link.first, 0))
            self._counted[link.then] = first, day + link.days[0]


def in_days(days: int) -> str:
    if days == 0:
        return "the same day as"
    return f"{abs(days)} day{'' if abs(days) == 1 else 's'} {'after' if days > 0 else 'before'}"


def _binding(scene: Scene) -> When:
    """A dream or a tale keeps its place in the telling, but its date is no more real than the rest of it."""
    when = scene.facts.when or When()
    if scene.facts.mode == "real":
        return when
    return When(flashback=when.flashback, flashforward=when.flashforward, continues=when.continues)


def _is_dated(when: When) -> bool:
    return when.day is not None or when.span is not None


def _link(first: _Point, then: _Point, said: Statement, says: str) -> Link:
    grounds = (Statement(says, said.origin, said.told, said.quote), *first.grounds, *then.grounds)
    return Link(first.unit, then.unit, grounds, leaves=first.fact or SCENE_SPAN, enters=then.fact or 0)
