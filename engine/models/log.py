"""The story's `calls/` folder: a folder for each question, and in it a file for each time it was asked."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt, ValidationError

from storygraph.engine.errors import BadInput
from storygraph.engine.models.replies import Outcome
from storygraph.engine.saving import write_bytes

FOLDER = "calls"
_TIME = "%Y%m%dT%H%M%S.%f"
_AWAITED = "-awaited.json"
_REPLY_BYTES = 256 * 2**10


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
    cache_read_tokens: NonNegativeInt = 0
    """Of the prompt's tokens, those that the provider's cache gave."""
    cache_write_tokens: NonNegativeInt = 0
    """And those that it took."""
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

    def reserve(self, key: str, question: str) -> Path:
        """A file of spaces for the record to overwrite, so that no reply is paid for with nowhere to keep it."""
        room = self._story / FOLDER / key / f"{datetime.now(UTC):{_TIME}}{_AWAITED}"
        with _writing(FOLDER):
            room.parent.mkdir(parents=True, exist_ok=True)
            for left in room.parent.glob(f"*{_AWAITED}"):
                if not left.read_bytes().strip():
                    left.unlink()
            room.write_bytes(b" " * (len(json.dumps(question)) + _REPLY_BYTES))
        return room

    def add(self, key: str, call: Call, room: Path | None = None) -> None:
        name = f"{FOLDER}/{key}/{call.at:{_TIME}}-{call.outcome}.json"
        text = call.model_dump_json(indent=1) + "\n"
        if not room or not room.exists():
            write_whole(self._story, name, text)
            return
        with _writing(name):
            # JSON may end in spaces, so the reply can be replayed from the first write on.
            with room.open("r+b") as stream:
                stream.write(text.encode())
                stream.truncate()
                os.fsync(stream.fileno())
            room.replace(self._story / name)

    def asked(self, key: str) -> list[Call]:
        """Every call with this question, the latest first."""
        return list(self._read(sorted((self._story / FOLDER / key).glob("*.json"), reverse=True)))

    def everything(self) -> Iterator[Call]:
        return self._read(sorted((self._story / FOLDER).glob("*/*.json"), key=lambda path: path.name))

    def _read(self, paths: Iterable[Path]) -> Iterator[Call]:
        for path in paths:
            try:
                if (data := path.read_bytes()).strip() or not path.name.endswith(_AWAITED):
                    yield Call.model_validate_json(data)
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
