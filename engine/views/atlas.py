"""What the drawn views share: one index of the graph, and the book as a row of scenes in either order."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from storygraph.engine.errors import BadInput
from storygraph.engine.graph.moments import BIBLE_TOLD, LANE_SPAN, SCENE_SPAN, Lane, place_of
from storygraph.engine.lookup.index import Index
from storygraph.engine.lookup.vantage import Vantage
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.titles import titles_of

Order = Literal["told", "story"]


@dataclass(frozen=True)
class Named:
    id: str
    name: str


@dataclass(frozen=True)
class Stop:
    """A scene, as a slider or an axis shows it."""

    id: str
    numbers: str
    title: str
    tense: str
    timing: str | None
    summary: str | None
    place: str | None  # its name


@dataclass(frozen=True)
class Moment:
    """Where a slider stands: at the end of one scene."""

    order: Order
    position: int  # from 0
    scenes: int
    scene: Stop | None  # None while the manuscript is empty


class Atlas:
    """Got as `sight.kept(Atlas)`, so that what has been read from the graph serves every later request."""

    def __init__(self, sight: Sight) -> None:
        self.graph, self.index = sight.graph, Index(sight.graph)
        self._titles = sight.kept(titles_of, False)

    @cached_property
    def _in_story_order(self) -> list[str]:
        return sorted(self.index.keys, key=self.index.ranks.__getitem__)

    def scenes(self, order: Order) -> list[str]:
        return self.index.keys if order == "told" else self._in_story_order

    @cached_property
    def on_stage(self) -> dict[str, list[str]]:
        """By scene, who really acts in it."""
        cast: dict[str, list[str]] = {key: [] for key in self.index.scenes}
        for row in self.graph.rows("export/presence"):
            cast[row["scene"]].append(row["who"])
        return cast

    @cached_property
    def billing(self) -> Counter[str]:
        """In how many scenes each is on stage."""
        return Counter(who for cast in self.on_stage.values() for who in cast)

    def named(self, *kinds: str) -> tuple[Named, ...]:
        """To choose from, so in the order of the alphabet."""
        rows = (row for row in self.index.entities.values() if row["kind"] in kinds)
        return tuple(sorted((Named(row["key"], row["name"]) for row in rows), key=lambda one: one.name.casefold()))

    def chosen(self, key: str | None, *kinds: str) -> str | None:
        if key and self.index.entities.get(key, {}).get("kind") not in kinds:
            raise BadInput(f"No {' or '.join(kinds)} has the id '{key}'.")
        return key or None

    def stop(self, key: str) -> Stop:
        row = self.index.scenes[key]
        numbers, place = place_of(row["told"]), self.index.name(row["place"]) or None
        return Stop(key, numbers, self._titles[key], row["tense"], row["timing"], row["summary"], place)

    def moment(self, order: Order, position: int | None = None, scene: str | None = None) -> Moment:
        """At `position`, or else at `scene`, or else at the end. The book may have shrunk since either was chosen."""
        scenes = self.scenes(order)
        if position is None:
            position = scenes.index(scene) if scene and scene in self.index.scenes else len(scenes)
        position = max(min(position, len(scenes) - 1), 0)
        return Moment(order, position, len(scenes), self.stop(scenes[position]) if scenes else None)

    def vantage(self, moment: Moment) -> Vantage:
        """In story order, what has happened by then. In telling order, all that has been told, whenever it happened."""
        if moment.scene is None:
            return Vantage(self.index)
        if moment.order == "story":
            return Vantage(self.index, moment.scene.id)
        end = self.index.scenes[moment.scene.id]["told"] + SCENE_SPAN
        told = [lane * LANE_SPAN + bound for lane in Lane if lane != Lane.OFF_PAGE for bound in (BIBLE_TOLD, end)]
        return Vantage(self.index, moment.scene.id, told)
