"""What the engine yields while it works."""

from collections.abc import Generator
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


Event: TypeAlias = Step | Notice | Prose | Progress
Work: TypeAlias = Generator[Event, None, T]


def finish(work: Work[T]) -> T:
    """Run work to its end, for a caller with no use for the events."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
