"""plan.yaml: the arcs of the book, and the chapters and scenes still to write.

A `goal` is what is meant to happen, and is never taken for a fact. A `summary` is what did happen: later briefs use it.
A `mark` is the planner's digest of what it wrote, so an entry without a true one is the author's.
"""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from storygraph.schema.facts import Fact
from storygraph.schema.fields import ChapterNumber, Id, Ids, Part
from storygraph.schema.when import When

MIN_WORDS, MAX_WORDS = 20, 20_000
MAX_TENSION = 10
MAX_INTENDED = 200


def _span(given: Any) -> Any:
    """`4-9`, `4` and `[4, 5, 6]` are all ways to give a first and a last."""
    ends = given.replace("–", "-").split("-") if isinstance(given, str) else given
    ends = [ends] if isinstance(ends, int) else ends
    if not isinstance(ends, list | tuple) or not ends:
        return given
    start = int(ends[0]) if str(ends[0]).isdecimal() else 0
    if len(ends) > 2 and [*map(str, ends)] != [str(number) for number in range(start, start + len(ends))]:
        raise ValueError("an arc's `chapters` are its first and its last, such as [4, 9]")
    return ends[0], ends[-1]


Tension = Annotated[int, Field(ge=1, le=MAX_TENSION)]
Curve = Annotated[
    tuple[Tension, ...], BeforeValidator(lambda given: [given] if isinstance(given, str | int) else given)
]


class PlannedScene(Part):
    id: Id
    goal: str = ""
    pov: Id | None = None
    cast: Ids = ()
    where: Id | None = None
    when: When | None = None
    reveals: Ids = ()  # secrets that come out here, which the writer must therefore be told
    words: Annotated[int, Field(ge=MIN_WORDS, le=MAX_WORDS)] | None = None
    tension: Tension | None = None
    facts: Annotated[tuple[Fact, ...], Field(max_length=MAX_INTENDED)] = ()  # intended, in the order they happen
    locked: bool = False
    mark: str | None = None

    @property
    def revealed(self) -> tuple[str, ...]:
        """The secrets that the reader learns here, whichever way the plan says so."""
        stated = (fact.subject for fact in self.facts if fact.fact == "revealed")
        return tuple(dict.fromkeys((*self.reveals, *stated)))


class PlannedChapter(Part):
    number: ChapterNumber
    title: str | None = None
    goal: str | None = None
    summary: str | None = None
    arc: str | None = None  # its name
    tension: Tension | None = None
    hook: str | None = None  # what its last scene ends on
    locked: bool = False
    mark: str | None = None
    scenes: tuple[PlannedScene, ...] = ()


class Arc(Part):
    name: str
    chapters: Annotated[tuple[ChapterNumber, ChapterNumber], BeforeValidator(_span)]  # the first and the last
    goal: str | None = None
    summary: str | None = None
    tone: str | None = None
    tension: Curve = ()  # spread evenly from its first chapter to its last
    settles: Ids = ()  # threads
    locked: bool = False
    mark: str | None = None

    @model_validator(mode="after")
    def _forwards(self) -> Self:
        if self.first > self.last:
            raise ValueError("an arc's `chapters` are its first and then its last")
        return self

    @property
    def first(self) -> int:
        return self.chapters[0]

    @property
    def last(self) -> int:
        return self.chapters[1]

    def tension_at(self, chapter: int) -> int | None:
        if not self.tension or self.first == self.last:
            return max(self.tension, default=None)
        at = (
            (min(max(chapter, self.first), self.last) - self.first) / (self.last - self.first) * (len(self.tension) - 1)
        )
        low, high = self.tension[int(at)], self.tension[min(int(at) + 1, len(self.tension) - 1)]
        return round(low + (high - low) * (at % 1))


class Plan(Part):
    arcs: tuple[Arc, ...] = ()
    chapters: tuple[PlannedChapter, ...] = ()

    @property
    def scenes(self) -> list[PlannedScene]:
        """Of every chapter, as the file lists them."""
        return [scene for chapter in self.chapters for scene in chapter.scenes]

    def chapter(self, number: int) -> PlannedChapter | None:
        return next((chapter for chapter in self.chapters if chapter.number == number), None)

    def arc_of(self, number: int) -> Arc | None:
        return next((arc for arc in self.arcs if arc.first <= number <= arc.last), None)
