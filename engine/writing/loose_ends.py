"""The threads that the manuscript has not resolved."""

from dataclasses import dataclass
from typing import Literal

from storygraph.engine.graph.moments import told_of
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.schema.fields import MAX_CHAPTER


@dataclass(frozen=True)
class LooseEnd:
    id: str
    name: str
    status: str  # not begun, introduced, developed or abandoned
    scene: str | None  # the last that touched it
    due: int | None


def loose_ends(graph: StoryGraph, down_to: Literal["major", "minor"] = "major") -> list[LooseEnd]:
    story = graph.story
    end = {"told": told_of(MAX_CHAPTER + 1, 0), "tense": "present", "at": 0, "earlier": []}
    cut = {sheet.file for sheet in story.cut.values()}
    return [
        LooseEnd(key, story.cast.names[key], turn["status"] or "not begun", turn["scene"], row["due"])
        for row in graph.rows("context/threads", now=end, keys=[])
        for key, turn in [(row["key"], row["turn"])]
        if row["importance"] in ("major", down_to) and turn["status"] != "resolved"
        # One that only a cut scene knew of is no part of the book.
        if turn["status"] or story.cast.origins[key, "id"].file not in cut
    ]
