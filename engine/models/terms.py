"""What a run may spend, and where it finds the replies that it has paid for."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from pydantic import ValidationError

from storygraph.engine.errors import AllowanceSpent, BadInput
from storygraph.engine.models.log import Call, CallLog
from storygraph.engine.plain_text import counted
from storygraph.schema.settings import Preset

Cache = Literal["sqlite", "memory", "none"]
_DEFAULT_CACHE = ".storygraph/replies.sqlite"


@dataclass(frozen=True)
class Terms:
    preset: Preset | None = None  # in place of story.toml's
    max_calls: int | None = None
    max_tokens: int | None = None  # of prompts and replies together
    cache: Cache = "sqlite"
    cache_path: Path | None = None

    def __post_init__(self) -> None:
        if self.preset and self.preset not in get_args(Preset):
            raise BadInput(f"'{self.preset}' is not a preset. It may be: {', '.join(get_args(Preset))}.")
        if self.cache not in get_args(Cache):
            raise BadInput(f"'{self.cache}' is not a cache. It may be: {', '.join(get_args(Cache))}.")
        if self.cache_path and self.cache != "sqlite":
            raise BadInput(f"--cache-path names a database, so it cannot go with --cache {self.cache}.")


def preset_named(name: str) -> Preset:
    presets: tuple[Preset, ...] = get_args(Preset)
    for preset in presets:
        if preset == name.strip().lower():
            return preset
    raise BadInput(f"'{name}' is not a preset. It may be: {', '.join(presets)}.")


class Allowance:
    """A call under way counts already, so that calls made side by side cannot pass a limit together."""

    def __init__(self, terms: Terms) -> None:
        self.calls = self.tokens = 0
        self._terms, self._lock = terms, threading.Lock()
        self._calls_begun = self._tokens_sent = 0

    def calls_left(self) -> int | None:
        return None if self._terms.max_calls is None else max(0, self._terms.max_calls - self.calls - self._calls_begun)

    @contextmanager
    def one_call(self, prompt_tokens: int) -> Iterator[None]:
        most = self._terms.max_tokens
        with self._lock:
            if self.calls_left() == 0:
                raise self._stop(counted(self._terms.max_calls or 0, "model call"))
            if most is not None and self.tokens + self._tokens_sent + prompt_tokens > most:
                raise self._stop(f"{most:,} tokens, with {self.tokens:,} used")
            self._calls_begun, self._tokens_sent = self._calls_begun + 1, self._tokens_sent + prompt_tokens
        try:
            yield
        finally:
            with self._lock:
                self._calls_begun, self._tokens_sent = self._calls_begun - 1, self._tokens_sent - prompt_tokens

    def spend(self, call: Call) -> None:
        with self._lock:
            self.calls, self.tokens = self.calls + 1, self.tokens + call.prompt_tokens + call.reply_tokens

    def _stop(self, limit: str) -> AllowanceSpent:
        onward = "Nothing is lost, and the same command goes on from here."
        if self._terms.cache != "sqlite":
            onward = (
                f"What was saved stays. With --cache {self._terms.cache}, a seed or a plan that was under way is paid "
                "for again, so the next run's limit must allow for all of it."
            )
        return AllowanceSpent(f"The run stopped at its limit of {limit}. {onward}")


class ReplyCache:
    """`sqlite` replays from a database, which stories may share, and from the story's own call log."""

    def __init__(self, folder: Path, log: CallLog, terms: Terms) -> None:
        self._log, self._kind = log, terms.cache
        self._path, self._is_named = Path(terms.cache_path or folder / _DEFAULT_CACHE), bool(terms.cache_path)
        self._remembered: dict[str, Call] = {}

    def asked(self, key: str) -> list[Call]:
        """The calls that may stand in for this question, the latest first."""
        if self._kind != "sqlite":
            return [self._remembered[key]] if key in self._remembered else []
        logged, kept = self._log.asked(key), self._execute("SELECT call FROM replies WHERE question = ?", key)
        if any(call.outcome == "good" for call in logged):
            return logged
        try:
            return [*logged, *(Call.model_validate_json(call) for (call,) in kept)]
        except ValidationError:
            return logged

    def add(self, key: str, call: Call) -> None:
        if call.outcome == "good" and self._kind == "memory":
            self._remembered[key] = call
        elif call.outcome == "good" and self._kind == "sqlite":
            self._execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", key, call.model_dump_json())

    def _execute(self, statement: str, *values: str) -> list[tuple[str]]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS replies (question TEXT PRIMARY KEY, call TEXT NOT NULL)")
                return database.execute(statement, values).fetchall()
        except (sqlite3.Error, OSError) as error:
            if self._is_named:
                raise BadInput(f"cannot be used as a reply cache: {error}", str(self._path)) from None
            # The call log holds the same replies.
            return []
