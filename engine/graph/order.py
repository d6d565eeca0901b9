"""From a network of constraints to `earlier`: the units that come before each unit in every timetable that fits."""

from bisect import bisect_left
from collections.abc import Iterable
from graphlib import TopologicalSorter
from itertools import accumulate
from operator import or_

from storygraph.engine.graph.moments import LANE_SPAN, SCENE_SPAN, Lane
from storygraph.engine.graph.network import DAY, Network


class Order:
    """`starts` gives the first moment of every unit but the calendars. `roots` are the units that days count from."""

    def __init__(self, network: Network, starts: dict[int, int], roots: Iterable[int]) -> None:
        numbered = sorted(starts, key=starts.__getitem__)
        self._starts = [starts[unit] for unit in numbered]
        self._on_page = bisect_left(self._starts, Lane.OFF_PAGE * LANE_SPAN)
        # Sets of units are the bits of an integer.
        self._place = {unit: place for place, unit in enumerate(numbered)}
        self._before = dict.fromkeys(starts, 0)
        self._follow_links(network)
        self.bounds: dict[int, tuple[dict[int, int], dict[int, int]]] = {}  # on each calendar
        pinned: set[int] = set()
        for root in roots:
            if root not in pinned or root not in starts:
                earliest, latest = network.bounds(root)
                if root not in starts:
                    self.bounds[root] = earliest, latest
                self._compare_times(earliest, latest)
                pinned |= {unit for unit, time in latest.items() if time - earliest.get(unit, time - DAY) < DAY}

    def earlier(self, unit: int, with_events: bool = False) -> list[int]:
        """Off-page events carry no facts, so a fact's list does without them."""
        units = self._before[unit] if with_events else self._before[unit] & ((1 << self._on_page) - 1)
        edges = units ^ (units << 1)
        bounds: list[int] = []
        while edges:
            place = edges.bit_length() - 1
            edges ^= 1 << place
            bounds.append(self._starts[place] if len(bounds) % 2 else self._end(place - 1))
        return bounds[::-1]

    def _end(self, place: int) -> int:
        # A dated flashback told later is often earlier than everything. An open end takes it in, and no edge changes.
        if place == self._on_page - 1 and self._starts[place] >= Lane.DATED_FLASHBACK * LANE_SPAN:
            return Lane.OFF_PAGE * LANE_SPAN
        return self._starts[place] + SCENE_SPAN

    def _follow_links(self, network: Network) -> None:
        successors = {unit: [link.then for link in network.later[unit]] for unit in self._before}
        for unit in reversed(list(TopologicalSorter(successors).static_order())):
            with_itself = self._before[unit] | 1 << self._place[unit]
            for later in successors[unit]:
                self._before[later] |= with_itself

    def _compare_times(self, earliest: dict[int, int], latest: dict[int, int]) -> None:
        # Bounds already run along every link, so what this adds needs no second closure.
        ending = sorted((time, self._place[unit]) for unit, time in latest.items() if unit in self._place)
        ended = list(accumulate((1 << place for _, place in ending), or_, initial=0))
        for unit, time in earliest.items():
            if unit in self._place:
                self._before[unit] |= ended[bisect_left(ending, (time, 0))]
