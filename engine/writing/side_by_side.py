"""Several model calls at once. Only the calls run in threads: each answer is taken in by the caller's own."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, Generic, TypeVar

from storygraph.engine.errors import AllowanceSpent, AnswerAwaited, StorygraphError
from storygraph.engine.events import Notice, Work

T = TypeVar("T")


@dataclass(frozen=True)
class Errand(Generic[T]):
    ask: Work[T]  # touches neither the graph nor a draft
    keep: Callable[[Work[T]], Work[None]]  # is given `ask`, or work that ends as `ask` did


def side_by_side(errands: Sequence[Errand[Any]], at_once: bool) -> Work[None]:
    """One failure loses no other answer: it is raised when all have been kept. `manual` posts every prompt."""
    failures: list[StorygraphError] = []
    if at_once and len(errands) > 1:
        yield from _in_threads(errands, failures)
    else:
        for errand in errands:
            try:
                yield from errand.keep(errand.ask)
            except AnswerAwaited as awaited:
                failures.append(awaited)
    waiting = [failure for failure in failures if isinstance(failure, AnswerAwaited)]
    if len(waiting) == len(failures) > 1:
        others = "".join(f"\n  prompt: {one.prompt}\n  answer: {one.answer}" for one in waiting[1:])
        message = f"{waiting[0]}\nThese can be answered in the same round:{others}"
        raise AnswerAwaited(message, waiting[0].prompt, waiting[0].answer)
    if failures:
        # A limit that was reached is a clean stop, and must not hide a failure.
        raise min(failures, key=lambda failure: isinstance(failure, AllowanceSpent))


def _in_threads(errands: Sequence[Errand[Any]], failures: list[StorygraphError]) -> Work[None]:
    arrivals: SimpleQueue[Notice | Work[None]] = SimpleQueue()
    given_up = Event()

    def run(errand: Errand[Any]) -> None:
        try:
            with closing(errand.ask) as ask:
                while not given_up.is_set():
                    # Several streams of prose at once could not be read.
                    if isinstance(event := next(ask), Notice):
                        arrivals.put(event)
        except Exception as ending:
            arrivals.put(errand.keep(_ending_in(ending)))

    try:
        for errand in errands:
            # After Ctrl-C, the process does not wait for a model.
            Thread(target=run, args=(errand,), daemon=True).start()
        for _ in errands:
            while isinstance(arrival := arrivals.get(), Notice):
                yield arrival
            try:
                yield from arrival
            except StorygraphError as failure:
                failures.append(failure)
    finally:
        given_up.set()


def _ending_in(ending: Exception) -> Work[Any]:
    yield from ()
    if isinstance(ending, StopIteration):
        return ending.value
    raise ending
