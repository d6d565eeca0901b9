"""What a model answers when it critiques a scene, reads for drift, proposes other ways on, or studies a source."""

from typing import Literal

from pydantic import Field

from storygraph.schema.replies import NextScene, Reply

Heading = Literal["continuity", "obligations", "motifs", "scene function", "voice", "reader state"]
Course = Literal["new ground", "holding", "sinking"]
Aspect = Literal[
    "temporal posture", "focal scale", "syntactic strain", "rhythm", "diction", "figuration", "speech", "reticence",
]  # fmt: skip


class PoeticsNote(Reply):
    rule: int | None = None
    quote: str
    note: str
    verdict: Literal["broken", "strained", "kept"]
    remedy: str = ""


class Critique(Reply):
    attempt: str
    notes: list[PoeticsNote]
    first: str
    question: str = ""


class CheckNote(Reply):
    heading: Heading
    quote: str = ""
    note: str
    concern: bool = False


class SceneCheck(Reply):
    notes: list[CheckNote]


class Sign(Reply):
    quote: str
    note: str
    toward: Literal["genre", "own"]


class DriftReading(Reply):
    expected: str
    signs: list[Sign]
    reading: str
    course: Course
    moves: list[str] = Field(default_factory=list)


class Direction(Reply):
    title: str
    departure: str
    scene: NextScene
    manner: str
    cost: str


class Directions(Reply):
    expected: str
    directions: list[Direction]


class Observation(Reply):
    aspect: Aspect
    quote: str
    note: str


class Study(Reply):
    observations: list[Observation]
    portrait: str
    practices: list[str]
    pastiche: str = ""
