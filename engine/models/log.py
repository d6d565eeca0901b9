"""The story's `calls/` folder: a folder for each question, and in it a file for each time it was asked."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt, ValidationError

from storygraph.engine.errors import BadInput
from storygraph.engine.models.replies import Outcome
from storygraph.engine.saving import write_bytes

FOLDER = "calls"


class Call(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    at: datetime
    model: str
    role: str
    purpose: str
    scene: str | None
    take: str
    outcome: Outcome
    cause: str = ""
    """What was wrong, when the outcome is not good."""
    attempt: int = 1
    """Above 1, the model was asked to correct an answer."""
    seconds: NonNegativeFloat
    prompt_tokens: NonNegativeInt
    reply_tokens: NonNegativeInt
    estimated: bool
    """The tokens were not counted by a server."""
    prompt_cut: bool = False
    system: str
    prompt: str
    correction: str = ""
    reply: str


def question_key(model: str, system: str, prompt: str, schema: dict[str, Any] | None, take: str) -> str:
    return hashlib.sha256(json.dumps([model, system, prompt, schema, take]).encode()).hexdigest()[:20]


class CallLog:
    def __init__(self, story: Path) -> None:
        self._story = story
        self.unreadable: list[str] = []
        """Files passed over so far. A damaged record costs one replay, and must not stop the writing."""

    def prepare(self) -> None:
        """Fail before a reply is paid for, if there would be nowhere to keep it."""
        with _writing(FOLDER):
            (self._story / FOLDER).mkdir(exist_ok=True)
        if not os.access(self._story / FOLDER, os.W_OK):
            raise BadInput("cannot be written: permission denied.", FOLDER)

    def add(self, key: str, call: Call) -> None:
        name = f"{FOLDER}/{key}/{call.at:%Y%m%dT%H%M%S.%f}-{call.outcome}.json"
        write_whole(self._story, name, call.model_dump_json(indent=1) + "\n")

    def asked(self, key: str) -> list[Call]:
        """Every call with this question, the latest first."""
        return list(self._read(sorted((self._story / FOLDER / key).glob("*.json"), reverse=True)))

    def everything(self) -> Iterator[Call]:
        return self._read(sorted((self._story / FOLDER).glob("*/*.json"), key=lambda path: path.name))

    def _read(self, paths: Iterable[Path]) -> Iterator[Call]:
        for path in paths:
            try:
                yield Call.model_validate_json(path.read_bytes())
            except (OSError, ValidationError):
                self.unreadable.append(path.relative_to(self._story).as_posix())


def write_whole(story: Path, name: str, text: str) -> None:
    with _writing(name):
        write_bytes(story / name, text.encode())


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}.", name) from None
