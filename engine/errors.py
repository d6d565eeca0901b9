"""What the engine raises. A front end shows the message and exits with `exit_code`."""

from pathlib import Path


class StorygraphError(Exception):
    exit_code = 2


class BadInput(StorygraphError):
    """A file or an argument cannot be used. `file` is relative to the story's folder."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        self.cause, self.file, self.line = cause, file, line
        place = f"{file}:{line}" if line else file
        super().__init__(f"{place}: {cause}" if file else cause)


class StoryBusy(StorygraphError):
    """Another process is changing the story."""


class AllowanceSpent(StorygraphError):
    """The next call would pass the run's limit. That is what the author asked for, and so no failure."""

    exit_code = 0


class ModelFailed(StorygraphError):
    exit_code = 3


class GraphFailed(StorygraphError):
    exit_code = 3


class AnswerAwaited(StorygraphError):
    """A `manual` prompt has been written, and its answer has not."""

    exit_code = 4

    def __init__(self, message: str, prompt: Path, answer: Path) -> None:
        self.prompt, self.answer = prompt, answer
        super().__init__(message)
