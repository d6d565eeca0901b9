"""The people, places and things of a story."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from storygraph.schema.fields import AnyCase, ChapterNumber, Id, Ids, Part, Texts
from storygraph.schema.when import When

Kind = Literal["character", "place", "object", "group", "event", "thread", "secret", "motif", "lore"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Importance = Literal["major", "minor", "background"]

INNER_LIFE = ("backstory", "want", "conflict", "arc", "voice")

# The keys that only one kind may have.
KIND_OF_KEY: dict[str, Kind] = {
    **dict.fromkeys(INNER_LIFE, "character"),
    "inside": "place",
    "when": "event",
    "known_by": "secret",
    "reveal_in": "secret",
    "importance": "thread",
    "due": "thread",
}


class Declaration(Part):
    """An entry under `entities`. One that only adds to another of the same id needs no kind or name."""

    id: Id
    kind: Annotated[Kind, AnyCase] | None = None
    name: str | None = None
    aliases: Texts = ()
    description: str | None = None
    backstory: str | None = None
    want: str | None = None
    conflict: str | None = None
    arc: str | None = None
    voice: str | None = None
    same_as: Id | None = None
    inside: Id | None = None
    when: When | None = None
    known_by: Ids | None = None
    reveal_in: ChapterNumber | None = None
    importance: Annotated[Importance, AnyCase] | None = None
    due: ChapterNumber | None = None


class Entity(Declaration):
    """All that the declarations of one id say."""

    kind: Kind
    name: str


class Route(Part):
    between: tuple[Id, Id]
    hours: Annotated[float, Field(ge=0)]
    quote: str | None = None
