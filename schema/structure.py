"""structures/NAME.yaml: a pattern that a book can be planned on."""

from typing import Annotated

from pydantic import Field

from storygraph.schema.fields import Part, Texts
from storygraph.schema.plan import Tension

_Text = Annotated[str, Field(max_length=4_000)]


class Beat(Part):
    name: _Text
    purpose: _Text = ""
    share: Annotated[float, Field(gt=0, le=1_000_000)] = 1  # of the book, against the other beats' shares
    tension: Tension | None = None


class Structure(Part):
    title: _Text = ""
    aliases: Texts = ()
    about: _Text = ""
    beats: Annotated[tuple[Beat, ...], Field(max_length=100)] = ()
    open_ended: bool = False  # it is outlined `chapters` at a time, and threads may outlast its last chapter
    hooks: bool = False  # every chapter must close on one
    chapters: Annotated[int, Field(ge=1, le=5_000)] = 12  # unless story.toml says
    words: dict[str, Annotated[int, Field(ge=100, le=50_000)]] = Field(default_factory=dict)  # likewise, by language
