"""The story as of one scene, from the queries in `cypher/context/`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from storygraph.engine.graph.moments import BIBLE_TOLD, chapter_of, is_among
from storygraph.engine.graph.store import Row
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import BIBLE, facts_file
from storygraph.engine.record.names import Names
from storygraph.engine.record.slots import Slot
from storygraph.engine.record.story import Story
from storygraph.schema.entities import Declaration

_WEIGHT = {"major": 3, "minor": 2, "background": 1}


class World:
    def __init__(self, graph: StoryGraph, now: str | Row) -> None:
        """`now` is a scene, for the moment at which it begins, or any other moment in the shape of `context/now`."""
        self._graph = graph
        self.now = graph.rows("context/now", scene=now)[0] if isinstance(now, str) else now

    @property
    def story(self) -> Story:
        return self._graph.story

    @property
    def folder(self) -> Path:
        return self._graph.folder

    def ask(self, name: str, keys: Iterable[str] = ()) -> list[Row]:
        return self._graph.rows(f"context/{name}", now=self.now, keys=list(keys))

    def name(self, key: str) -> str:
        return self.story.cast.names[key]

    @cached_property
    def names(self) -> Names:
        return Names(self.story.cast.entities.values())

    def named_in(self, text: str) -> list[str]:
        return list(dict.fromkeys(mention.entity for mention in self.names.find(text)))

    @cached_property
    def told(self) -> list[Row]:
        """The scenes told before this one."""
        return self.ask("scenes")

    @cached_property
    def happened(self) -> dict[str, Row]:
        """Those of them that are also certainly earlier in story time."""
        return {row["key"]: row for row in self.told if row["happened"]}

    @cached_property
    def entities(self) -> dict[str, Row]:
        return {row["key"]: row for row in self.ask("entities")}

    def description(self, key: str) -> str | None:
        """None if it comes from a scene that has not happened yet."""
        origin = self.story.cast.origins.get((key, "description"))
        return (
            self.entities[key]["description"]
            if origin and (origin.scene is None or origin.scene in self.happened)
            else None
        )

    def is_established(self, key: str) -> bool:
        entity = self.entities[key]
        return entity["file"] == BIBLE or entity["scene"] in self.happened

    @cached_property
    def gone(self) -> dict[str, Row]:
        """The dead and the destroyed, the latest last. An end shown on the page outranks its retelling."""
        ends: dict[str, Row] = {}
        for row in self.ask("gone"):
            if not row["past"] or row["key"] not in ends:
                ends[row["key"]] = row
        return ends

    @cached_property
    def holdings(self) -> list[Row]:
        return self.ask("holdings")

    @cached_property
    def appointments(self) -> list[Row]:
        return self.ask("appointments")

    @cached_property
    def stowed(self) -> dict[str, Row]:
        """By object, where it was left, if nobody has touched it since."""
        return {row["thing"]: row for row in self.ask("stowed")}

    @cached_property
    def knowers(self) -> dict[str, dict[str, Row]]:
        """By secret and knower, how each first came to know."""
        knowers: dict[str, dict[str, Row]] = defaultdict(dict)
        for row in self.ask("knowers"):
            # A secret that a later scene brings in may not exist yet.
            if not row["untold"] or row["scene"] is None or row["scene"] in self.happened:
                knowers[row["secret"]].setdefault(row["who"], row)
        return dict(knowers)

    @cached_property
    def secrets(self) -> dict[str, Row]:
        return {row["key"]: row for row in self.ask("secrets")}

    @cached_property
    def appearances(self) -> list[Row]:
        return sorted(self.ask("appearances"), key=lambda row: (row["told"], row["key"], row["how"]))

    def actors_in(self, scene: str | None) -> list[str]:
        acting = (row["key"] for row in self.appearances if row["scene"] == scene and row["how"] == "ACTS_IN")
        return [key for key in dict.fromkeys(acting) if key not in self.gone]

    @cached_property
    def open_threads(self) -> list[Row]:
        """The most urgent first: those that are due, then by importance and by how long they have lain."""
        chapter, opened = self.now["chapter"], is_among(BIBLE_TOLD, self.now["earlier"])

        def is_open(thread: Row) -> bool:
            if status := thread["turn"]["status"]:
                return status in ("introduced", "developed")
            return opened and self.is_established(thread["key"])

        def urgency(thread: Row) -> tuple[bool, int]:
            idle = chapter - chapter_of(max(thread["turn"]["told"] or 0, 0))
            return thread["due"] is not None and thread["due"] <= chapter + 1, _WEIGHT[thread["importance"]] * (
                3 + idle
            )

        return sorted(filter(is_open, self.ask("threads")), key=urgency, reverse=True)


@contextmanager
def world_at(graph: StoryGraph, slot: Slot, entities: tuple[Declaration, ...] = ()) -> Iterator[World]:
    """The world as a scene that is still to be written will find it. `entities` are those that its draft brought in."""
    sheet, file = slot.blank_sheet(graph.story), facts_file(slot.scene.id)
    sheet = sheet.model_copy(update={"entities": entities or sheet.entities})
    with graph.supposing({slot.file: "", file: rewritten(sheet, file)}) as supposed:
        yield World(supposed, slot.scene.id)
