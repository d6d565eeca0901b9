"""story.toml"""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from storygraph.schema.craft import Craft
from storygraph.schema.fields import AnyCase, Part
from storygraph.schema.guard import Guard
from storygraph.schema.languages import CHOICES, iso_code, language_of

FORMAT = 1

Role = Literal["planner", "writer", "reader", "critic"]
Reader = Literal["model", "rules"]
Preset = Literal["default", "budget", "fast"]


class Writing(Part):
    words: Annotated[int, Field(ge=20, le=20_000)] = 900  # of a scene, in the language's unit
    brief_tokens: Annotated[int, Field(ge=300, le=1_000_000)] = 4_000
    reader: Reader | None = None
    critic: bool = True  # reads a scene that scores under the pass mark
    polisher: bool = True  # goes over each chapter of a run


class Book(Part):
    """What the planner aims at."""

    manner: str | None = None  # an author whose manner the poetics describe
    chapters: Annotated[int, Field(ge=1, le=5_000)] | None = None
    words: Annotated[int, Field(ge=100, le=50_000)] | None = None  # of a chapter; characters in ja, zh and ko
    structure: str | None = None


class Sampling(Part):
    """Sent to a provider only when set, since reasoning models refuse both."""

    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(gt=0)] | None = None


class Price(Part):
    """For a million tokens, in the author's currency."""

    input: Annotated[float, Field(ge=0)]
    output: Annotated[float, Field(ge=0)]
    cache_read: Annotated[float, Field(ge=0)] | None = None  # without it, as `input`
    cache_write: Annotated[float, Field(ge=0)] | None = None  # likewise

    def of(self, prompt_tokens: float, reply_tokens: float, cache_read: int = 0, cache_write: int = 0) -> float:
        """`prompt_tokens` takes in those that were read from a cache or written to one."""
        uncached = max(prompt_tokens - cache_read - cache_write, 0)
        rates = ((uncached, self.input), (cache_read, self.cache_read), (cache_write, self.cache_write))
        prompt = sum(tokens * (self.input if rate is None else rate) for tokens, rate in rates)
        return (prompt + reply_tokens * self.output) / 1_000_000


class Settings(Part):
    format: int = FORMAT
    title: str = "Untitled"
    language: str = "en"
    author: str | None = None
    genre: str | None = None
    tone: str | None = None
    premise: str | None = None
    finished: bool = False  # the book is complete, so no major thread should be open
    model: str | None = None
    budget_model: str | None = None  # for every role, under the preset `budget`
    models: dict[Role, str] = Field(default_factory=dict)
    preset: Annotated[Preset, AnyCase] = "default"
    book: Book = Field(default_factory=Book)
    writing: Writing = Field(default_factory=Writing, validate_default=True)
    craft: Craft = Field(default_factory=Craft)
    guard: Guard = Field(default_factory=Guard)
    sampling: dict[Role, Sampling] = Field(default_factory=dict)
    prices: dict[str, Price] = Field(default_factory=dict)
    rules: dict[str, Literal["error", "warning", "off"]] = Field(default_factory=dict)
    rule_seconds: Annotated[float, Field(ge=0.1, le=3_600)] = 10  # for each rule in the story's rules/

    @field_validator("format")
    @classmethod
    def _known_format(cls, number: int) -> int:
        if number != FORMAT:
            raise ValueError(f"this storygraph reads format {FORMAT}, not {number}. A later format needs an upgrade")
        return number

    @field_validator("language")
    @classmethod
    def _iso_code(cls, given: str) -> str:
        if (code := iso_code(given)) is None:
            raise ValueError(f"'{given}' is not a language. It may be any ISO code, or one of these: {CHOICES}")
        return code

    @field_validator("writing")
    @classmethod
    def _usual_length(cls, writing: Writing, earlier: ValidationInfo) -> Writing:
        """900 characters would be a third of a scene."""
        words = language_of(earlier.data.get("language", "en")).length_for(writing.words)
        is_given = "words" in writing.model_fields_set or words == writing.words
        return writing if is_given else writing.model_copy(update={"words": words})
