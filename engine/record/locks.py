"""One writer at a time, and no reader in the middle of a change."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from storygraph.engine.errors import StoryBusy
from storygraph.engine.record.folder import CACHE
from storygraph.engine.saving import sweep

_WAIT_SECONDS = 30


def _lock(folder: Path, name: str) -> FileLock:
    cache = folder / CACHE
    cache.mkdir(exist_ok=True)
    # A full disk must not keep anyone from the lock, and may have left this file empty.
    with suppress(OSError):
        if not (ignore := cache / ".gitignore").exists() or not ignore.stat().st_size:
            ignore.write_text("*\n")
    return FileLock(cache / name)


def _lock_the_folder(folder: Path, held: ExitStack) -> None:
    """A lock file goes if the cache is deleted in mid-run, and a lock on the folder itself stays."""
    # Windows deletes no file that is open.
    if sys.platform != "win32":
        import fcntl

        try:
            held.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Timeout(str(folder)) from None
        except OSError:
            # Some network drives lock only a file that is open for writing.
            pass


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Held for a whole command that changes the story, model calls included."""
    with ExitStack() as held:
        try:
            _lock_the_folder(folder, held)
            held.enter_context(_lock(folder, "writer.lock").acquire(timeout=0))
        except Timeout:
            raise StoryBusy(
                "Another storygraph command is changing this story, so this one changed nothing. "
                "Run it again when the other has ended."
            ) from None
        sign = folder / CACHE / "writing"
        try:
            with suppress(OSError):
                # Only a writer that was killed leaves its sign up.
                if sign.exists():
                    with held_still(folder):
                        sweep(folder)
                sign.touch()
            yield
        finally:
            with suppress(OSError):
                sign.unlink()


@contextmanager
def held_still(folder: Path) -> Iterator[None]:
    """Held for the moment that it takes to read every file, or to put a change in place."""
    with ExitStack() as held:
        # Where no lock can be made, nothing else can be written either, and reading is safe without one.
        with suppress(OSError):
            try:
                held.enter_context(_lock(folder, "files.lock").acquire(timeout=_WAIT_SECONDS))
            except Timeout:
                raise StoryBusy("Another storygraph command is stuck while saving this story.") from None
        yield
