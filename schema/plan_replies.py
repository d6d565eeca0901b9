"""What a model is asked for when it plans. Ids here are only guesses, and an empty string is "none"."""

from typing import Literal

from pydantic import Field

from storygraph.schema.facts import Mode
from storygraph.schema.replies import Reply

IntendedVerb = Literal[
    "dies", "revives", "gets", "loses", "uses", "destroyed", "restored", "trait", "relates", "meets",
    "learns", "acts_on", "unaware", "forgets", "revealed", "happens", "thread", "motif",
]  # fmt: skip


class DraftArc(Reply):
    name: str
    first: int
    last: int
    goal: str
    tone: str
    tension: list[int]
    settles: list[str] = Field(default_factory=list)


class Outline(Reply):
    arcs: list[DraftArc]


class Newcomer(Reply):
    id: str
    kind: Literal["character", "place", "object", "group"]
    name: str
    description: str = ""


# It shares no base with `ReadFact`, as that would reorder the fields of one of them, and so change its prompts.
class IntendedFact(Reply):
    fact: IntendedVerb
    who: str = ""
    what: str = ""
    to: str = ""
    from_: str = Field(default="", alias="from")
    as_: str = Field(default="", alias="as")
    key: str = ""
    value: str = ""
    status: str = ""
    mode: Mode = "real"
    flags: list[Literal["past", "change", "ends", "shared"]] = Field(default_factory=list)


class DraftScene(Reply):
    number: int | None = None
    id: str
    goal: str = ""
    pov: str = ""
    cast: list[str] = Field(default_factory=list)
    where: str = ""
    tense: Literal["present", "flashback", "flashforward"] = "present"
    days: int | None = None
    time: str = ""
    tension: int | None = None
    weight: int = 2
    facts: list[IntendedFact] = Field(default_factory=list)


class DraftChapter(Reply):
    number: int
    title: str = ""
    goal: str = ""
    scenes: list[DraftScene]
    hook: str = ""


class DraftChapters(Reply):
    new: list[Newcomer] = Field(default_factory=list)
    chapters: list[DraftChapter]


class Objection(Reply):
    chapter: int
    problem: str
    remedy: str = ""


class Plausibility(Reply):
    objections: list[Objection]
