"""`literary` in a facts file: what a scene does beyond its facts. No rule reads any of it."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from storygraph.schema.entities import Kind
from storygraph.schema.fields import AnyCase, Id, Part

MAX_NOTES = 200  # of each sort, in one scene

Owed = Literal["object", "question", "debt", "promise"]
Payment = Literal["open", "touched", "paid", "dropped"]

TEXTS = ("function", "enables", "understands", "expects", "wonders", "surprise")
LISTS = ("people", "refusals", "obligations", "motifs")
INWARD = ("emotion", "want", "contradiction", "arc", "turn")

# By list, the key of an entry that names an entity, and the kinds that it may be.
NAMING: dict[str, tuple[str, tuple[Kind, ...]]] = {
    "people": ("who", ("character", "group")),
    "refusals": ("who", ("character", "group")),
    "obligations": ("about", ("character", "group", "object", "place", "thread", "event", "motif", "lore")),
    "motifs": ("what", ("motif",)),
}


class InnerState(Part):
    """Someone as the scene leaves them."""

    who: Id
    emotion: str | None = None
    want: str | None = None
    contradiction: str | None = None
    arc: str | None = None  # where the prose so far could take them, which is no plan
    turn: str | None = None
    quote: str | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not any(getattr(self, key) for key in INWARD):
            raise ValueError(f"an entry of `people` needs one of {', '.join(f'`{key}`' for key in INWARD)}")
        return self


class Refusal(Part):
    who: Id
    note: str
    quote: str | None = None


class Obligation(Part):
    """One scene's word on something owed. Its id ties it to other scenes' entries, and is no entity's."""

    id: Id
    kind: Annotated[Owed, AnyCase] | None = None
    status: Annotated[Payment, AnyCase] = "open"
    about: Id | None = None
    note: str | None = None
    quote: str | None = None

    @model_validator(mode="after")
    def _says_what_is_owed(self) -> Self:
        if self.status == "open" and not (self.kind and self.note):
            raise ValueError("a new obligation needs `kind` and `note`. For an earlier one, give its `status`")
        return self


class MotifTurn(Part):
    what: Id
    note: str
    quote: str | None = None


Note: TypeAlias = InnerState | Refusal | Obligation | MotifTurn


class Literary(Part):
    function: str | None = None
    enables: str | None = None
    understands: str | None = None  # this and the next three are of a first-time reader
    expects: str | None = None
    wonders: str | None = None
    surprise: str | None = None
    people: Annotated[tuple[InnerState, ...], Field(max_length=MAX_NOTES)] = ()
    refusals: Annotated[tuple[Refusal, ...], Field(max_length=MAX_NOTES)] = ()
    obligations: Annotated[tuple[Obligation, ...], Field(max_length=MAX_NOTES)] = ()
    motifs: Annotated[tuple[MotifTurn, ...], Field(max_length=MAX_NOTES)] = ()

    def notes(self) -> Iterator[tuple[str, int, Note]]:
        """Each entry, with its list and its place there."""
        return ((sort, index, note) for sort in LISTS for index, note in enumerate(getattr(self, sort)))


def entity_of(sort: str, note: Note) -> str | None:
    named: str | None = getattr(note, NAMING[sort][0])
    return named
