"""Work that calls a model, run on a thread of its own so that a page can follow it, leave it and come back."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock, Thread
from typing import Literal, TypeAlias

from storygraph.engine.errors import AnswerAwaited, BadInput, StoryBusy, StorygraphError
from storygraph.engine.events import Event, Notice, Progress, Prose, Step, Work
from storygraph.engine.record.folder import read_text
from storygraph.engine.saving import write_bytes
from storygraph.engine.views.desk import require_within

State: TypeAlias = Literal["running", "stopping", "stopped", "waiting", "failed", "done"]
_MOST_STEPS = 200


@dataclass(frozen=True)
class Question:
    """A `manual` prompt. Its files are relative to the story."""

    prompt: str
    answer_file: str
    answer: str = ""  # as it was given, if it could not be used


@dataclass
class Errand:
    number: int
    kind: str
    state: State = "running"
    steps: list[Step | Notice] = field(default_factory=list)
    progress: Progress | None = None
    prose: str = ""
    question: Question | None = None
    error: Exception | None = None
    result: object = None


class Errands:
    """One at a time. The story is locked only while one runs, and not while it waits for an answer."""

    def __init__(self, folder: Path) -> None:
        self.latest: Errand | None = None
        self._folder, self._turn, self._begun = folder, Lock(), 0
        self._work: Callable[[], Work[object]] | None = None

    def begin(self, kind: str, work: Callable[[], Work[object]]) -> None:
        with self._turn:
            self._begin(kind, work)

    def answer(self, number: int, text: str) -> None:
        """Save the answer to the prompt that waits, and run the same work again. A blank one leaves the file be."""
        with self._turn:
            errand = self.latest
            if not (errand and errand.number == number and errand.question and self._work):
                raise BadInput("That prompt no longer waits for an answer.")
            if text.strip():
                require_within(self._folder, errand.question.answer_file)
                write_bytes(self._folder / errand.question.answer_file, text.encode())
            self._begin(errand.kind, self._work)

    def cancel(self) -> None:
        """Work stops at its next event, so a reply that is not streamed is awaited, and kept."""
        with self._turn:
            if self.latest and self.latest.state in ("running", "stopping"):
                self.latest.state = "stopping"

    def put_away(self) -> None:
        with self._turn:
            if self.latest and self.latest.state not in ("running", "stopping"):
                self.latest = None

    def _begin(self, kind: str, work: Callable[[], Work[object]]) -> None:
        if self.latest and self.latest.state in ("running", "stopping"):
            raise StoryBusy("The studio is at work already. Let it finish, or cancel it.")
        require_within(self._folder)
        self._begun += 1
        asked = self.latest.question if self.latest and work is self._work else None
        self.latest, self._work = Errand(self._begun, kind), work
        Thread(target=self._run, args=[self.latest, work, asked], daemon=True).start()

    def _run(self, errand: Errand, work: Callable[[], Work[object]], asked: Question | None) -> None:
        state: State = "failed"
        try:
            try:
                state = _follow(errand, work())
            except AnswerAwaited as awaited:
                prompt, answer = (
                    path.relative_to(self._folder).as_posix() for path in (awaited.prompt, awaited.answer)
                )
                errand.question, state = Question(read_text(self._folder, prompt), answer), "waiting"
        except (StorygraphError, OSError) as error:
            errand.error = error
            if asked and isinstance(error, BadInput) and error.file == asked.answer_file:
                given = (self._folder / asked.answer_file).read_text(encoding="utf-8-sig", errors="replace")
                errand.question, state = Question(asked.prompt, asked.answer_file, given), "waiting"
        finally:
            with self._turn:
                errand.state = state


def _follow(errand: Errand, work: Work[object]) -> State:
    is_saving = False
    with closing(work):
        while errand.state != "stopping" or is_saving:
            try:
                event = next(work)
            except StopIteration as stop:
                errand.result = stop.value
                return "done"
            # A scene that has been saved must not be reported as stopped.
            is_saving = errand.state != "stopping" if _is_commit(event) else is_saving
            _take(errand, event)
    return "stopped"


def _is_commit(event: Event) -> bool:
    return isinstance(event, Step) and event.name == "commit"


def _take(errand: Errand, event: Event) -> None:
    errand.progress = event if isinstance(event, Progress) else None
    if isinstance(event, Prose):
        errand.prose = "" if event.restart else errand.prose + event.text
    elif isinstance(event, Step | Notice):
        errand.steps = [*errand.steps[-_MOST_STEPS:], event]
        if isinstance(event, Step) and event.name == "draft":
            errand.prose = ""
