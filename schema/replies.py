"""What a model is asked to answer. Ids here are only guesses, which sanity resolves, and an empty string is "none"."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from storygraph.schema.entities import Kind
from storygraph.schema.facts import Mode, Verb
from storygraph.schema.literary import LISTS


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
    contradicts: str = ""
    note: str


class ReadWhen(Reply):
    tense: Literal["present", "flashback", "flashforward"] = "present"
    date: str = ""
    time: str = ""
    days: int | None = None
    continues: bool = False
    quote: str = ""


def _as_text(given: Any) -> str:
    parts = given if isinstance(given, list) else [given]
    return "; ".join(" ".join(part.split()) for part in parts if isinstance(part, str) and part.strip())


# Nothing in the literary part is worth a second call, so whatever has the wrong shape there is taken as left out.
_Text = Annotated[str, BeforeValidator(_as_text)]


class ReadPerson(Reply):
    who: _Text = ""
    emotion: _Text = ""
    want: _Text = ""
    contradiction: _Text = ""
    arc: _Text = ""
    turn: _Text = ""
    quote: _Text = ""


class ReadRefusal(Reply):
    who: _Text = ""
    note: _Text = ""
    quote: _Text = ""


class ReadObligation(Reply):
    id: _Text = ""
    kind: _Text = ""
    status: _Text = ""
    about: _Text = ""
    note: _Text = ""
    quote: _Text = ""


class ReadMotif(Reply):
    what: _Text = ""
    note: _Text = ""
    quote: _Text = ""


class ReadLiterary(Reply):
    function: _Text = ""
    enables: _Text = ""
    people: list[ReadPerson] = []
    refusals: list[ReadRefusal] = []
    obligations: list[ReadObligation] = []
    motifs: list[ReadMotif] = []
    understands: _Text = ""
    expects: _Text = ""
    wonders: _Text = ""
    surprise: _Text = ""

    @field_validator(*LISTS, mode="before")
    @classmethod
    def _only_entries(cls, given: Any) -> list[Any]:
        return [entry for entry in (given if isinstance(given, list) else [given]) if isinstance(entry, dict | Reply)]


class Reading(Reply):
    spare: ClassVar[str] = "literary"  # the last key, which the answer can do without

    summary: str
    where: str = ""
    pov: str = ""
    when: ReadWhen = ReadWhen()
    mode: Mode = "real"
    entities: list[ReadEntity] = []
    routes: list[ReadRoute] = []
    facts: list[ReadFact]
    doubts: list[ReadDoubt] = []
    literary: ReadLiterary = ReadLiterary()

    @field_validator("literary", mode="before")
    @classmethod
    def _an_object(cls, given: Any) -> Any:
        return given if isinstance(given, dict | ReadLiterary) else {}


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
