"""What a model answers while it lays a book's groundwork. Ids are only guesses, and an empty string is "none"."""

from typing import Annotated

from pydantic import Field

from storygraph.schema.entities import Importance
from storygraph.schema.fields import AnyCase
from storygraph.schema.replies import Reply

Said = Annotated[str, Field(min_length=1)]
Sayings = Annotated[list[Said], Field(min_length=1, max_length=20)]


class Poetics(Reply):
    manner: list[Said] = Field(default_factory=list)
    commitments: Sayings
    refusals: Sayings
    register_: Sayings = Field(alias="register")


class Plot(Reply):
    title: Said
    engine: Said
    story: Said
    ending: Said


class Weight(Reply):
    number: int
    strength: Said
    risk: Said
    score: Annotated[float, Field(ge=0, le=10)]


class Plots(Reply):
    plots: list[Plot]
    weighing: list[Weight]
    why: Said
    chosen: int


class Growth(Reply):
    title: Said
    premise: Said
    people: Sayings
    world: Said
    opening: Said
    turns: Sayings
    ending: Said
    question: Said


class Growths(Reply):
    growths: list[Growth]


class Crossing(Reply):
    weighing: list[Weight]
    taken: Said
    seed: Growth


class Named(Reply):
    id: str = ""
    name: Said
    description: str = ""


class Trait(Reply):
    key: str
    value: str


class Tie(Reply):
    to: str
    as_: str = Field(alias="as")


class Person(Named):
    aliases: list[str] = Field(default_factory=list)
    backstory: str = ""
    want: str = ""
    conflict: str = ""
    arc: str = ""
    voice: str = ""
    traits: list[Trait] = Field(default_factory=list)
    relations: list[Tie] = Field(default_factory=list)
    dead: bool = False


class Place(Named):
    inside: str = ""


class Way(Reply):
    from_: str = Field(alias="from")
    to: str
    hours: float


class Thing(Named):
    holder: str = ""


class Secret(Named):
    known_by: list[str]
    reveal_in: int


class Thread(Named):
    importance: Annotated[Importance, AnyCase] = "major"
    due: int | None = None


class DraftBible(Reply):
    characters: list[Person]
    groups: list[Named] = Field(default_factory=list)
    places: list[Place] = Field(default_factory=list)
    routes: list[Way] = Field(default_factory=list)
    lore: list[Named] = Field(default_factory=list)
    objects: list[Thing] = Field(default_factory=list)
    secrets: list[Secret] = Field(default_factory=list)
    threads: list[Thread] = Field(default_factory=list)
    motifs: list[Named] = Field(default_factory=list)
