"""What a model answers in a run, and `critiques/chapter-NN.yaml`, which keeps a chapter's review."""

from typing import Literal

from pydantic import Field

from storygraph.schema.fields import Part, Texts
from storygraph.schema.replies import Reply

Pacing = Literal["on plan", "too fast", "too slow"]


class Approach(Reply):
    idea: str
    risk: str


class Brainstorm(Reply):
    approaches: list[Approach]
    best: int


class Bridge(Reply):
    passage: str


class Revision(Reply):
    scene: str
    fault: str
    old: str
    new: str


class Review(Reply):
    revisions: list[Revision] = Field(default_factory=list)
    summary: str
    arc_summary: str = ""
    tension: int
    pacing_note: str = ""
    pacing: Pacing
    departures: list[str] = Field(default_factory=list)
    advice: list[str] = Field(default_factory=list)


class Reviewed(Part):
    prose: str = ""  # digest of the chapter as the review left it
    by: str | None = None
    summary: str | None = None
    arc_summary: str | None = None
    tension: int | None = None
    planned_tension: int | None = None
    pacing: Pacing = "on plan"
    pacing_note: str | None = None
    length: int | None = None
    planned_length: int | None = None
    mended: Texts = ()
    left: Texts = ()  # faults whose patch was not made, each with the reason
