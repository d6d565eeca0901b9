"""What a model is asked to answer. Ids here are only guesses, which sanity resolves, and an empty string is "none"."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from storygraph.schema.entities import Kind
from storygraph.schema.facts import Mode, Verb


class Reply(BaseModel):
    """Takes a null as a field left out."""

    model_config = ConfigDict(
        str_strip_whitespace=True, coerce_numbers_to_str=True, validate_by_name=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class ReadEntity(Reply):
    id: str
    kind: Kind
    name: str
    aliases: list[str] = []
    description: str = ""
    inside: str = ""
    known_by: list[str] = []


class ReadRoute(Reply):
    from_: str = Field(alias="from")
    to: str
    hours: float
    quote: str


class ReadFact(Reply):
    fact: Verb
    who: str = ""
    what: str = ""
    to: str = ""
    from_: str = Field(default="", alias="from")
    in_: str = Field(default="", alias="in")
    as_: str = Field(default="", alias="as")
    key: str = ""
    value: str = ""
    status: str = ""
    mode: Mode = "real"
    by: str = ""
    flags: list[Literal["past", "change", "many", "ends", "shared", "sole"]] = []
    quote: str


class ReadDoubt(Reply):
    quote: str
    against: str = ""
    note: str


class ReadWhen(Reply):
    tense: Literal["present", "flashback", "flashforward"] = "present"
    date: str = ""
    time: str = ""
    days: int | None = None
    continues: bool = False
    quote: str = ""


class Reading(Reply):
    summary: str
    where: str = ""
    pov: str = ""
    when: ReadWhen = ReadWhen()
    mode: Mode = "real"
    entities: list[ReadEntity] = []
    routes: list[ReadRoute] = []
    facts: list[ReadFact]
    doubts: list[ReadDoubt] = []


class Verdict(Reply):
    finding: int
    why: str
    verdict: Literal["patch", "misread", "meant"]


class Patch(Reply):
    old: str
    new: str


class Repair(Reply):
    verdicts: list[Verdict]
    patches: list[Patch] = []
    withdraw: list[int] = []
    add: list[ReadFact] = []


class NextScene(Reply):
    goal: str
    id: str
    pov: str = ""
    cast: list[str]
    where: str = ""
    days: int | None = None
    reveals: list[str] = []
    new_chapter: bool = False
    chapter_title: str = ""
