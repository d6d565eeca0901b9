"""bible.yaml and facts/*.yaml: what stands as the story opens, and what each scene establishes."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from storygraph.schema.entities import KINDS, Declaration, Kind, Route
from storygraph.schema.fields import MAX_FACTS, AnyCase, Id, Part
from storygraph.schema.literary import Literary
from storygraph.schema.when import When

Mode = Literal["real", "claimed", "imagined"]
Status = Literal["introduced", "developed", "resolved", "abandoned"]
Verb = Literal[
    "acts", "mentioned", "moves", "dies", "revives", "gets", "loses", "uses", "destroyed", "restored", "trait",
    "relates", "learns", "acts_on", "unaware", "forgets", "revealed", "happens", "precedes", "causes",
    "thread", "motif", "meets", "enters", "leaves", "put", "found", "scheduled", "cancelled",
]  # fmt: skip


@dataclass(frozen=True)
class Grammar:
    """What one verb takes: the kinds that each id may be, its other fields, and how it reads as a sentence."""

    sentence: str
    who: tuple[Kind, ...] = ()
    what: tuple[Kind, ...] = ()
    to: tuple[Kind, ...] = ()
    needs: tuple[str, ...] = ()
    may: tuple[str, ...] = ()
    either: bool = False  # one of `who` and `what`, not both
    telling: bool = False  # about the telling, so it counts in any mode
    in_: tuple[Kind, ...] = ()


ACTORS: tuple[Kind, ...] = ("character", "group")
_BODIES: tuple[Kind, ...] = (*ACTORS, "object", "place")
_THINGS: tuple[Kind, ...] = (*_BODIES, "lore", "motif")
_SPOTS: tuple[Kind, ...] = ("place", "object")

GRAMMAR: dict[Verb, Grammar] = {
    "acts": Grammar("{who} acts", ACTORS),
    "mentioned": Grammar("{subject} is mentioned", KINDS, KINDS, either=True),
    "moves": Grammar("{who} leaves for {to}", (*ACTORS, "object"), to=("place",)),
    "dies": Grammar("{who} dies", ACTORS),
    "revives": Grammar("{who} comes back", ACTORS),
    "gets": Grammar("{who} gets {what}", _BODIES, _THINGS, may=("shared",)),
    "loses": Grammar("{who} loses {what}", _BODIES, _THINGS),
    "uses": Grammar("{who} uses {what}", ACTORS, _THINGS),
    "destroyed": Grammar("{what} is destroyed", what=_THINGS),
    "restored": Grammar("{what} is restored", what=_THINGS),
    "trait": Grammar("{subject}, {key}: {value}", KINDS, KINDS, (), ("key", "value"), ("change", "many"), either=True),
    "relates": Grammar("{who} is {relation} to {to}", KINDS, to=KINDS, needs=("as_",), may=("ends", "sole")),
    "learns": Grammar("{who} learns “{what}”", ACTORS, ("secret",), may=("from_",)),
    "acts_on": Grammar("{who} acts on “{what}”", ACTORS, ("secret",)),
    "unaware": Grammar("{who} does not know “{what}”", ACTORS, ("secret",)),
    "forgets": Grammar("{who} forgets “{what}”", ACTORS, ("secret",)),
    "revealed": Grammar("the reader learns “{what}”", what=("secret",), telling=True),
    "happens": Grammar("{what} takes place", what=("event",)),
    "precedes": Grammar("{what} comes before {to}", what=("event",), to=("event",)),
    "causes": Grammar("{what} causes {to}", what=("event",), to=("event",)),
    "thread": Grammar("“{what}” is {status}", what=("thread",), needs=("status",), telling=True),
    "motif": Grammar("{what} recurs", what=("motif",), telling=True),
    "meets": Grammar("{who} meets {to} as a stranger", ("character",), to=("character",)),
    "enters": Grammar("{who} enters {what}", ACTORS, ("place",)),
    "leaves": Grammar("{who} leaves {what}", ACTORS, ("place",)),
    "put": Grammar("{what} is left in {in}", what=("object",), in_=_SPOTS),
    "found": Grammar("{what} is found in {in}", what=("object",), in_=_SPOTS, may=("change",)),
    "scheduled": Grammar("{what} is set for {due}", what=("event",), needs=("when",)),
    "cancelled": Grammar("{what} is called off or missed", what=("event",)),
}

_ALWAYS = {"fact", "mode", "by", "past", "quote", "why"}
_NEEDED = {
    verb: {slot for slot in ("who", "what", "to", "in_") if getattr(rule, slot) and not rule.either} | set(rule.needs)
    for verb, rule in GRAMMAR.items()
}
FIELDS_OF = {
    verb: _ALWAYS | _NEEDED[verb] | set(rule.may) | ({"who", "what"} if rule.either else set())
    for verb, rule in GRAMMAR.items()
}


class Fact(Part):
    fact: Annotated[Verb, AnyCase]
    who: Id | None = None
    what: Id | None = None
    to: Id | None = None
    from_: Id | None = Field(default=None, alias="from")
    in_: Id | None = Field(default=None, alias="in")
    as_: str | None = Field(default=None, alias="as")
    key: str | None = None
    value: str | None = None
    status: Annotated[Status, AnyCase] | None = None
    when: When | None = None
    shared: bool = False
    change: bool = False
    many: bool = False
    ends: bool = False
    sole: bool = False
    mode: Annotated[Mode, AnyCase] | None = None
    by: Id | None = None
    past: bool = False
    quote: str | None = None

    @model_validator(mode="after")
    def _grammatical(self) -> Self:
        given = {name for name in self.model_fields_set if getattr(self, name)}
        for name in sorted(given - FIELDS_OF[self.fact]):
            raise ValueError(f"`{self.fact}` takes no `{name.rstrip('_')}`")
        for name in sorted(_NEEDED[self.fact] - given):
            raise ValueError(f"`{self.fact}` needs `{name.rstrip('_')}`")
        if GRAMMAR[self.fact].either and bool(self.who) == bool(self.what):
            raise ValueError(f"`{self.fact}` needs one of `who` and `what`")
        if self.when and self.when.as_written().keys() - {"time"} not in ({"days"}, {"day"}, {"date"}):
            raise ValueError("this `when` takes one of `days`, `day` and `date`, and may have a `time`")
        if self.when and (self.when.days or 0) < 0:
            raise ValueError("`days` counts on from this scene, so it cannot be negative")
        return self

    @property
    def subject(self) -> str:
        return self.who or self.what or ""

    @property
    def other(self) -> str | None:
        """The second entity of a fact that joins two."""
        return self.to or self.in_ or (self.who and self.what)

    def references(self) -> list[tuple[str, str, tuple[Kind, ...]]]:
        """Each id that the fact names: its key in a file, the id, and the kinds that it may be."""
        rule = GRAMMAR[self.fact]
        slots = [
            ("who", self.who, rule.who),
            ("what", self.what, rule.what),
            ("to", self.to, rule.to),
            ("in", self.in_, rule.in_),
            ("from", self.from_, KINDS),
            ("by", self.by, KINDS),
        ]
        return [(key, named, kinds) for key, named, kinds in slots if named]

    def sentence(self, names: dict[str, str]) -> str:
        """The fact in plain words, such as `Mara gets the brass key`."""
        named = {key: names.get(entity, entity) for key, entity, _ in self.references()}
        text = GRAMMAR[self.fact].sentence.format(
            subject=names.get(self.subject, self.subject),
            relation=f"no longer {self.as_}" if self.ends else self.as_,
            due=self.when and _due(self.when),
            key=self.key,
            value=self.value,
            status=self.status,
            **named,
        )
        return f"{text} from {named['from']}" if self.from_ else text


def _due(when: When) -> str:
    near = {None: when.date or f"day {when.day}", 0: "the same day", 1: "the next day"}
    return near.get(when.days, f"{when.days} days later") + (f", {when.time}" if when.time else "")


class HeldFact(Fact):
    """A fact that binds nothing until the author accepts it."""

    why: str


class Doubt(Part):
    quote: str
    against: Id | None = None
    contradicts: str | None = None  # the other passage, in that scene or else in this one
    note: str = ""


class Stamp(Part):
    """Left by a reader, so that a later reading can tell its work from the author's."""

    by: str
    prose: str  # digest of the prose that was read
    marks: str = ""  # a short digest of each thing that the reader wrote


_Facts = Annotated[tuple[Fact, ...], Field(max_length=MAX_FACTS)]
_Declarations = Annotated[tuple[Declaration, ...], Field(max_length=MAX_FACTS)]


class SceneFacts(Part):
    when: When | None = None
    where: Id | None = None
    pov: Id | None = None
    mode: Annotated[Mode, AnyCase] = "real"
    by: Id | None = None
    summary: str | None = None
    entities: _Declarations = ()
    routes: tuple[Route, ...] = ()
    facts: _Facts = ()
    doubts: tuple[Doubt, ...] = ()
    literary: Literary | None = None
    held: tuple[HeldFact, ...] = ()
    dropped: _Facts = ()  # struck out by the author, so that no reader brings them back
    read: Stamp | None = None


class Bible(Part):
    entities: _Declarations = ()
    routes: tuple[Route, ...] = ()
    facts: _Facts = ()
