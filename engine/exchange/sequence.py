"""One reading of story time as a line. It breaks no order that the graph knows, and says where it had to choose."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import or_

from storygraph.engine.exchange.book import Book, Entity, Fact, Scene
from storygraph.engine.graph.moments import is_among


def is_before(one: Fact | Scene | Entity, other: Fact | Scene | Entity) -> bool:
    """In every order of events that the facts allow."""
    return is_among(one.at, other.earlier)


def bits_among(starts: list[int], earlier: list[int]) -> int:
    """A bit for each of the sorted moments `starts`, set if it lies in a span of `earlier`."""
    cuts = [1 << bisect_left(starts, bound) for bound in earlier]
    return sum(cuts[1::2]) - sum(cuts[::2])


class Sequence:
    """Where order is unknown, present scenes go as told, a flashback as early as it can and a flash-forward last."""

    def __init__(self, book: Book) -> None:
        # A set of scenes is the bits of an integer, so that no step compares every scene with every other.
        self._numbered = sorted(book.scenes, key=lambda scene: scene.at)
        self._starts = [scene.at for scene in self._numbered]
        self._bit = {scene: 1 << place for place, scene in enumerate(self._numbered)}
        self._before = {scene: bits_among(self._starts, scene.earlier) for scene in book.scenes}

        line = self._present_line([scene for scene in book.scenes if scene.tense == "present"])
        self.now = line[-1] if line else None
        self.ahead = self._not_reached(line)
        self.scenes = self._around(line, book.scenes)
        self._rank = {scene: rank for rank, scene in enumerate(self.scenes)}
        self._opening = min((self._rank[scene] for scene in line), default=len(self.scenes)) - 0.5
        # Backstory binds from the furthest point that the present had reached when it was told.
        reached = (self._rank[scene] if scene.tense == "present" else self._opening for scene in book.scenes)
        self._reached = dict(zip(book.scenes, accumulate(reached, max), strict=True))

    def ordered(self, facts: Iterable[Fact]) -> list[Fact]:
        """In story order, and without retellings of what is recorded elsewhere."""
        given = list(facts)
        known = {fact.gist for fact in given if not fact.backstory}
        kept = []
        for fact in given:
            if not (fact.backstory and fact.gist in known):
                kept.append(fact)
                known.add(fact.gist)
        return sorted(kept, key=lambda fact: (self._position(fact), fact.told))

    def so_far(self, facts: Iterable[Fact]) -> list[Fact]:
        """As `ordered`, less what the present has not reached."""
        return self.ordered(fact for fact in facts if fact.untold or fact.scene not in self.ahead)

    def limits(self) -> dict[Scene, Scene]:
        """For each scene, the first in this order that is certainly later. One with none is left out."""
        limits: dict[Scene, Scene] = {}
        settled = 0
        for scene in self.scenes:
            limits |= dict.fromkeys(self._members(self._before[scene] & ~settled), scene)
            settled |= self._before[scene]
        return limits

    def last_before(self, events: Iterable[Entity]) -> dict[Entity, Scene]:
        """For each event, the last scene in this order that is certainly earlier. One with none is left out."""
        passed = self._running(self.scenes)
        counts = {event: _needed(bits_among(self._starts, event.earlier), passed) for event in events}
        return {event: self.scenes[count - 1] for event, count in counts.items() if count}

    def _position(self, fact: Fact) -> float:
        if fact.scene is None or fact.untold:
            return self._opening
        if not fact.past:
            return self._rank[fact.scene]
        # How something began is seldom news of how it stands, so such backstory gives way to whatever is shown.
        if fact.verb in ("gets", "relates", "trait", "unaware") and not (fact.ends or fact.change):
            return -1
        return max(self._rank[fact.scene], self._reached[fact.scene])

    def _present_line(self, present: list[Scene]) -> list[Scene]:
        line, waiting = [], sum(self._bit[scene] for scene in present)
        for scene in present:
            due = (self._before[scene] | self._bit[scene]) & waiting
            line += sorted(self._members(due), key=self._depth)
            waiting &= ~due
        return line

    def _not_reached(self, line: list[Scene]) -> set[Scene]:
        passed = ahead = 0
        for scene in line:
            passed |= self._before[scene]
        for scene in sorted(self._numbered, key=self._depth):
            if not self._bit[scene] & passed and (scene.tense == "flashforward" or self._before[scene] & ahead):
                ahead |= self._bit[scene]
        return set(self._members(ahead))

    def _around(self, line: list[Scene], scenes: list[Scene]) -> list[Scene]:
        passed, on_line = self._running(line), {scene: place for place, scene in enumerate(line)}

        def place(scene: Scene) -> tuple[int, bool, tuple[int, int]]:
            follows = on_line[scene] if scene in on_line else _needed(self._before[scene] & passed[-1], passed)
            return len(line) + 1 if scene in self.ahead else follows, scene in on_line, self._depth(scene)

        return sorted(scenes, key=place)

    def _depth(self, scene: Scene) -> tuple[int, int]:
        """A scene has more predecessors than any of its predecessors has, so this sorts it after them."""
        return self._before[scene].bit_count(), scene.index

    def _running(self, scenes: list[Scene]) -> list[int]:
        return list(accumulate((self._bit[scene] for scene in scenes), or_, initial=0))

    def _members(self, bits: int) -> Iterator[Scene]:
        while bits:
            place = bits.bit_length() - 1
            bits ^= 1 << place
            yield self._numbered[place]


def _needed(scenes: int, running: list[int]) -> int:
    """How far along a line one must go to have passed all these scenes."""
    return bisect_left(running, True, key=lambda passed: not scenes & ~passed)
