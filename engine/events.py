"""What the engine yields while it works."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    """A step begins, such as `draft` or `trial`."""

    name: str
    detail: str = ""


@dataclass(frozen=True)
class Notice:
    """Something that the author should know."""

    text: str


@dataclass(frozen=True)
class Prose:
    """The next piece of a streamed reply. With `restart`, the pieces before it are void."""

    text: str
    restart: bool = False


@dataclass(frozen=True)
class Progress:
    """How far a long task, such as a download, has come."""

    task: str
    done: int
    total: int


@dataclass(frozen=True)
class SceneWritten:
    """A run has saved a scene in the manuscript."""

    scene: str
    chapter: int
    number: int
    file: str
    length: int
    unit: str  # of `length`: words or characters
    calls: int  # made since the run's last scene or chapter was finished
    warnings: int


@dataclass(frozen=True)
class ChapterWritten:
    """A run has finished a chapter. What follows `unit` comes from its review, if it had one."""

    chapter: int
    title: str | None
    scenes: tuple[str, ...]
    length: int
    unit: str
    summary: str | None = None
    tension: int | None = None  # from 1 to 10
    pacing: str | None = None  # on plan, too fast or too slow
    revised: tuple[str, ...] = ()  # scenes


@dataclass(frozen=True)
class StageDone:
    """One of poetics, plots, seed, bible, plan and compile has ended. It wrote no `files` if they were made already."""

    stage: str
    files: tuple[str, ...]


Event: TypeAlias = Step | Notice | Prose | Progress | SceneWritten | ChapterWritten | StageDone
Work: TypeAlias = Generator[Event, None, T]


def finish(work: Work[T], take: Callable[[Event], object] = lambda _: None) -> T:
    """Run work to its end, and give each event to `take`."""
    with closing(work):
        while True:
            try:
                take(next(work))
            except StopIteration as stop:
                result: T = stop.value
                return result
