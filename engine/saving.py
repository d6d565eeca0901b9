"""Writing files so that a crash leaves the old one or the new."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

# A disk takes about as long to flush many files that wait together as to flush one.
_FLUSHED_TOGETHER = 64
_UNFINISHED = ".saving"
# Of the whole process, since two of its threads may save in one folder.
_COPIES = count()


def write_bytes(path: Path, data: bytes) -> None:
    write_all({path: data})


def write_all(files: Mapping[Path, bytes]) -> None:
    """Each file is whole, though a crash may leave some old and some new."""
    unfinished: dict[Path, Path] = {}
    try:
        for given, data in files.items():
            path = given.resolve()
            unfinished[copy := path.with_name(f".{os.getpid()}-{next(_COPIES)}{_UNFINISHED}")] = path
            with _naming(given):
                path.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(data)
        if len(unfinished) > 1:
            with ThreadPoolExecutor(_FLUSHED_TOGETHER) as threads:
                list(threads.map(_flush, unfinished))
        elif unfinished:
            _flush(next(iter(unfinished)))
        for copy, path in list(unfinished.items()):
            if path.exists():
                copy.chmod(path.stat().st_mode)
            copy.replace(path)
            del unfinished[copy]
    finally:
        for copy in unfinished:
            with suppress(OSError):
                copy.unlink()


def sweep(folder: Path) -> None:
    """Delete the unfinished copies that a crash has left."""
    for inner, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "."]
        for name in names:
            if re.fullmatch(rf"\.\d+-\d+\{_UNFINISHED}", name):
                Path(inner, name).unlink(missing_ok=True)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """A full disk's error names no file, and any other would name the copy."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


def flush_folders(folders: Iterable[Path]) -> None:
    """Make the names in these folders outlast a power cut, before a later step counts on them."""
    for folder in set(folders):
        # Windows cannot open a folder, and some network drives cannot flush one.
        with suppress(OSError):
            _flush(folder, os.O_RDONLY)


def _flush(path: Path, access: int = os.O_RDWR) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
