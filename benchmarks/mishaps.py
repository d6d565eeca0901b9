"""A command in a forked process, with a fault that strikes at its Nth write. The product knows nothing of it.

Python's audit events announce each write before it is made. The kernel's limit on a file's size cuts one short, and so
also reaches the writes of kglite and SQLite, which Python does not see.
"""

import errno
import json
import os
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from stories import run

_EVENTS = ("open", "os.mkdir", "os.rename", "os.remove", "os.truncate", "sqlite3.connect")
_PATIENCE = 300  # seconds, after which a command is taken to hang
_TORN_AT = 40  # bytes


class Write(NamedTuple):
    kind: str
    file: str  # within the story; for a rename, the new name


@dataclass(frozen=True)
class Ended:
    code: int  # below zero for a signal
    said: str = ""
    writes: Sequence[Write] = ()


# Called before each write, with the story, the write, and how many writes ago the fault struck.
Fault = Callable[[Path, Write, int], None]


def kill(story: Path, write: Write, since: int) -> None:
    os.kill(os.getpid(), signal.SIGKILL)


def tear(story: Path, write: Write, since: int) -> None:
    """The kernel ends the process in the middle of the next file."""
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (_TORN_AT, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


def interrupt(story: Path, write: Write, since: int) -> None:
    if not since:
        raise KeyboardInterrupt


def no_room(story: Path, write: Write, since: int) -> None:
    """As on a full disk, a file can be made or emptied, but gets no bytes."""
    if write.kind == "create":
        (story / write.file).write_bytes(b"")
    if write.kind in ("create", "mkdir"):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def fill_disk(story: Path, write: Write, since: int) -> None:
    """Only for a story on a small disk of its own."""
    if not since:
        with suppress(OSError), ballast(story).open("wb", buffering=0) as stream:
            while stream.write(bytes(2**16)):
                pass


def ballast(story: Path) -> Path:
    return story.with_name("ballast")


def delete_cache(story: Path, write: Write, since: int) -> None:
    if not since:
        shutil.rmtree(story / ".storygraph", ignore_errors=True)


def pause(story: Path, write: Write, since: int) -> None:
    if not since:
        os.kill(os.getpid(), signal.SIGSTOP)


class Command:
    """It starts at once."""

    def __init__(self, story: Path, arguments: Sequence[str], fault: Fault | None = None, at: int = 0) -> None:
        self._report = tempfile.TemporaryFile()  # noqa: SIM115
        self.pid = os.fork()
        if not self.pid:
            try:
                self._run(story, arguments, fault, at)
            finally:
                os._exit(0)

    def _run(self, story: Path, arguments: Sequence[str], fault: Fault | None, at: int) -> None:
        signal.alarm(_PATIENCE)
        writes: list[Write] = []
        is_striking = False

        def watch(event: str, about: tuple[Any, ...]) -> None:
            nonlocal is_striking
            if event in _EVENTS and not is_striking and (write := _write_in(story, event, about)):
                writes.append(write)
                if fault and len(writes) > at:
                    is_striking = True
                    try:
                        fault(story, write, len(writes) - 1 - at)
                    finally:
                        is_striking = False

        sys.addaudithook(watch)
        try:
            ran = run(story, *arguments)
            code, said = ran.code, ran.out + ran.err
        except BaseException:
            code, said = 1, traceback.format_exc()
        resource.setrlimit(resource.RLIMIT_FSIZE, (resource.getrlimit(resource.RLIMIT_FSIZE)[1],) * 2)
        self._report.write(json.dumps([code, said, writes]).encode())
        self._report.flush()

    def comes_to_rest(self, seconds: float = _PATIENCE) -> None:
        """Wait until it has paused or ended, or the time is up."""
        deadline, flags = time.monotonic() + seconds, os.WEXITED | os.WSTOPPED | os.WNOHANG | os.WNOWAIT
        while not os.waitid(os.P_PID, self.pid, flags) and time.monotonic() < deadline:
            time.sleep(0.01)

    def end(self) -> Ended:
        os.kill(self.pid, signal.SIGCONT)
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        with self._report as report:
            if status:
                return Ended(status)
            report.seek(0)
            code, said, writes = json.load(report)
        return Ended(code, said, [Write(*write) for write in writes])


def _write_in(story: Path, event: str, about: tuple[Any, ...]) -> Write | None:
    path, kind = about[event == "os.rename"], event.rpartition(".")[2]
    if isinstance(path, int) or not (path := Path(os.fsdecode(path))).is_relative_to(story):
        return None
    if kind == "open":
        if path.suffix == ".lock":
            kind = "lock"
        elif about[2] & (os.O_TRUNC | os.O_CREAT):
            kind = "create"
        elif about[2] & (os.O_WRONLY | os.O_RDWR):
            # A bare descriptor is opened only to be flushed.
            kind = "overwrite" if about[1] else "flush"
    is_idle = (kind == "mkdir" and (path.exists() or not path.parent.exists())) or kind in ("open", "flush")
    return None if is_idle or (kind == "remove" and not path.exists()) else Write(kind, str(path.relative_to(story)))
