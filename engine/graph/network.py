"""What is known of story time, as constraints between units: scenes, off-page events and calendars.

The network always holds one timetable that fits every link, in minutes. A new link pushes units later until it fits
too. If the push comes round to where it began, a day or more late, it would go round for ever: that is a contradiction,
and the path of the push is its proof.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from storygraph.engine.graph.moments import SCENE_SPAN
from storygraph.engine.record.story import Origin

DAY = 24 * 60
# A new unit starts long before any calendar, so that placing it pushes nothing else.
_LONG_AGO = -(10**13) * DAY


@dataclass(frozen=True, slots=True)
class Statement:
    """Something that a file says about time."""

    says: str
    origin: Origin
    told: int
    quote: str | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """`first` comes before `then`; or, with `days`, `then` falls from days[0] to days[1] days after `first`."""

    first: int
    then: int
    grounds: tuple[Statement, ...] = ()  # none where only the order of telling says so
    days: tuple[int, int] | None = None
    # A link between events leaves one scene at a fact and enters another at a fact.
    leaves: int = SCENE_SPAN
    enters: int = 0
    meanwhile: bool = False  # `first` is off the page, so it may fall after the scene has begun


_Arc: TypeAlias = tuple[int, int | None, Link]  # to a unit, at least so many days later, or just later
_Trail: TypeAlias = "tuple[Link, _Trail] | None"


class Network:
    def __init__(self) -> None:
        self.later: list[list[Link]] = []  # the order between whole units; it has no cycle
        self._within: list[list[Link]] = []  # orders that hold only between parts of scenes
        self._forward: list[list[_Arc]] = []
        self._backward: list[list[_Arc]] = []
        self._minutes: list[int | None] = []
        self._times: dict[int, int] = {}

    def unit(self, minute: int | None = None, calendar: bool = False) -> int:
        for lists in (self.later, self._within, self._forward, self._backward):
            lists.append([])
        number = len(self._minutes)
        self._minutes.append(0 if calendar else minute)
        self._times[number] = 0 if calendar else _LONG_AGO + (minute or 0)
        return number

    def add(self, link: Link) -> list[Link]:
        """Take the link in, or leave it out and return the contradiction that it would close."""
        if link.days:
            return self._fit(link, [(link.first, link.then, link.days[0]), (link.then, link.first, -link.days[1])])
        # Nothing follows the scene that has just been told, so most links can close no circle.
        may_close = link.first == link.then or self.later[link.then] or self._within[link.then]
        if may_close and (circle := self._circle(link, by_fact=True)):
            return circle
        if may_close and self._circle(link, by_fact=False):
            self._within[link.first].append(link)
            return []
        if not (circle := self._fit(link, [(link.first, link.then, None)])):
            self.later[link.first].append(link)
        elif link.meanwhile and not (circle := self._fit(link, [(link.first, link.then, 0)])):
            self._within[link.first].append(link)
        return circle

    def bounds(self, root: int) -> tuple[dict[int, int], dict[int, int]]:
        """The earliest and the latest minute of each unit that has one, counted from the start of `root`'s day."""
        # The latest times are the earliest times of the same network with the clock run backwards.
        mirrored = [None if minute is None else DAY - 1 - minute for minute in self._minutes]
        found = []
        for arcs, minutes in ((self._forward, self._minutes), (self._backward, mirrored)):
            times = {root: minutes[root] or 0}
            deque(_push(times, arcs, minutes, root, arcs[root]), maxlen=0)
            found.append(times)
        return found[0], {unit: DAY - 1 - time for unit, time in found[1].items()}

    def _fit(self, link: Link, arcs: list[tuple[int, int, int | None]]) -> list[Link]:
        for source, target, days in arcs:
            self._forward[source].append((target, days, link))
        before: dict[int, int] = {}
        for source, target, days in arcs:
            start = self._times[source]
            for unit, old, trail in _push(self._times, self._forward, self._minutes, source, [(target, days, link)]):
                before.setdefault(unit, old or 0)
                if unit == source and self._times[source] >= start + DAY:
                    self._times.update(before)
                    for origin, _, _ in arcs:
                        self._forward[origin].pop()
                    return _unwound(trail)
        for source, target, days in arcs:
            self._backward[target].append((source, days, link))
        return []

    def _circle(self, link: Link, by_fact: bool) -> list[Link]:
        """Of the ways round, the one with the fewest statements, since the author has to read each."""
        entered: dict[int, int] = {}
        queue: deque[tuple[Link, _Trail]] = deque([(link, None)])
        while queue:
            trail = queue.popleft()
            unit, fact = trail[0].then, trail[0].enters if by_fact else 0
            if unit == link.first and fact <= link.leaves:
                return _unwound(trail)
            if fact < entered.get(unit, SCENE_SPAN):
                entered[unit] = fact
                onward = self.later[unit] + self._within[unit] if by_fact else self.later[unit]
                for step in onward:
                    if fact <= step.leaves:
                        (queue.append if step.grounds else queue.appendleft)((step, trail))
        return []


def _push(
    times: dict[int, int], arcs: list[list[_Arc]], minutes: list[int | None], source: int, first_arcs: list[_Arc]
) -> Iterator[tuple[int, int | None, _Trail]]:
    """Move units later until the arcs hold. Yields each move: the unit, its old time, and the links behind it."""
    queue: deque[tuple[int, int, list[_Arc], _Trail]] = deque([(source, times[source], first_arcs, None)])
    while queue:
        unit, time, onward, trail = queue.popleft()
        if time < times[unit]:
            continue
        for target, days, link in onward:
            needed = time if days is None else (time // DAY + days) * DAY
            if (minute := minutes[target]) is not None:
                needed += (minute - needed) % DAY
            if (old := times.get(target)) is None or old < needed:
                times[target] = needed
                queue.append((target, needed, arcs[target], (link, trail)))
                yield target, old, (link, trail)


def _unwound(trail: _Trail) -> list[Link]:
    links = []
    while trail:
        link, trail = trail
        links.append(link)
    return links[::-1]
