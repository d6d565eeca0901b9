"""The moment from which a look-up sees the story: the end of a scene, or of the present line."""

from collections.abc import Iterable
from dataclasses import dataclass

from storygraph.engine.brief.world import World
from storygraph.engine.graph.moments import BIBLE_TOLD, LANE_SPAN, SCENE_SPAN, Lane, is_among, within_scene
from storygraph.engine.graph.store import Row
from storygraph.engine.lookup.index import Fact, Index
from storygraph.engine.lookup.naming import find_scene
from storygraph.engine.lookup.notes import SceneName

_END_OF_TIME = Lane.OFF_PAGE * LANE_SPAN


@dataclass(frozen=True)
class AsOf:
    scene: SceneName | None  # None before any present scene is written
    chosen: bool  # or else it is where the present line ends


class Vantage:
    def __init__(self, index: Index, at: str | None = None, seen: list[int] | None = None) -> None:
        """`seen` are the moments to take as past, in the shape of `earlier`, if not those that story time gives."""
        self.index = index
        self.scene: str | None
        now: Row
        if at is not None:
            self.scene = at if at in index.scenes else find_scene(index.graph.story, at)
            row = index.scenes[self.scene]
            end = row["at"] + SCENE_SPAN
            earlier = within_scene(row["earlier"], row["at"], end)
            now = {**row, "at": end, "earlier": earlier, "told": row["told"] + SCENE_SPAN}
        else:
            sequence = index.sequence
            self.scene = index.keys[sequence.now.index] if sequence.now else None
            now = _after_all(index, (scene.at for scene in sequence.ahead))
        self.world = World(index.graph, now if seen is None else now | {"earlier": seen})
        self.told: int = now["told"]
        self.as_of = AsOf(index.scene_name(self.scene) if self.scene else None, at is not None)

    def has_passed(self, at: int) -> bool:
        """In every order of events that the facts allow."""
        return is_among(at, self.world.now["earlier"])

    def so_far(self, facts: Iterable[Fact]) -> list[Fact]:
        """Those that have certainly happened, in story order."""
        return self.index.in_order(fact for fact in facts if self.has_passed(fact.at))

    def is_ahead(self, fact: Fact) -> bool:
        if self.has_passed(fact.at):
            return False
        # Only flash-forwards lie beyond the present line.
        if not (self.as_of.chosen and self.scene):
            return True
        return is_among(self.index.scenes[self.scene]["at"], fact.earlier)

    def unsure(self, facts: Iterable[Fact]) -> list[Fact]:
        """Those that may or may not have happened yet."""
        return [fact for fact in facts if not self.has_passed(fact.at) and not self.is_ahead(fact)]


def world_at_last(index: Index) -> World:
    """When all that is written has happened, flash-forwards too."""
    return World(index.graph, _after_all(index, ()))


def _after_all(index: Index, but: Iterable[int]) -> Row:
    gaps = [bound for at in sorted(but) for bound in (at, at + SCENE_SPAN)]
    last = next(reversed(index.scenes.values()), {"told": BIBLE_TOLD, "chapter": 0})
    return {
        "at": _END_OF_TIME,
        "earlier": [BIBLE_TOLD, *gaps, _END_OF_TIME],
        "told": last["told"] + SCENE_SPAN,
        "chapter": last["chapter"],
        "tense": "present",
    }
