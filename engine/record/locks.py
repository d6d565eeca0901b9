"""One writer at a time, and no reader in the middle of a change."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from storygraph.engine.errors import StoryBusy
from storygraph.engine.record.folder import CACHE

_WAIT_SECONDS = 30


def _lock(folder: Path, name: str) -> FileLock:
    cache = folder / CACHE
    cache.mkdir(exist_ok=True)
    if not (cache / ".gitignore").exists():
        (cache / ".gitignore").write_text("*\n")
    return FileLock(cache / name)


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Held for a whole command that changes the story, model calls included."""
    lock = _lock(folder, "writer.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise StoryBusy(
            "Another storygraph command is changing this story, so this one changed nothing. "
            "Run it again when the other has ended."
        ) from None
    try:
        yield
    finally:
        lock.release()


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
