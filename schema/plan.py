"""plan.yaml: the chapters and scenes still to write."""

from typing import Annotated

from pydantic import Field

from storygraph.schema.fields import ChapterNumber, Id, Ids, Part
from storygraph.schema.when import When


class PlannedScene(Part):
    id: Id
    goal: str = ""
    pov: Id | None = None
    cast: Ids = ()
    where: Id | None = None
    when: When | None = None
    reveals: Ids = ()  # secrets that come out here, which the writer must therefore be told
    words: Annotated[int, Field(ge=20, le=20_000)] | None = None


class PlannedChapter(Part):
    number: ChapterNumber
    title: str | None = None
    summary: str | None = None
    arc: str | None = None
    scenes: tuple[PlannedScene, ...] = ()


class Plan(Part):
    chapters: tuple[PlannedChapter, ...] = ()
