"""Saving a generated file without losing anyone's words.

Each file ends with a checksum of the rest of it. It travels with the file, so no cache is needed to know a hand edit.
"""

import codecs
import os
import re
from dataclasses import dataclass
from pathlib import Path

from storygraph.engine.record.folder import digest, free_name
from storygraph.engine.saving import write_bytes

_SEALED = re.compile(rb"(?P<text>.*)\n<!-- storygraph checksum (?P<checksum>[0-9a-f]+) -->\s*", re.DOTALL)


@dataclass(frozen=True)
class Saved:
    written: bool
    set_aside: str | None = None


def save(folder: Path, file: str, text: str) -> Saved:
    path, data, aside = folder / file, text.encode(errors="replace"), None
    if os.path.lexists(path):
        generated = _generated(path)
        if generated == data:
            return Saved(written=False)
        if generated is None:
            # It stays in the same folder, so that its links still work.
            aside = free_name(folder, Path(file).with_suffix(".edited.md").as_posix())
            path.rename(folder / aside)
    write_bytes(path, data + f"\n<!-- storygraph checksum {_checksum(data)} -->\n".encode())
    return Saved(written=True, set_aside=aside)


def discard(folder: Path, file: str) -> bool:
    """Delete the file if it holds nothing but what storygraph wrote."""
    generated = _generated(folder / file) is not None
    if generated:
        (folder / file).unlink()
    return generated


def _checksum(data: bytes) -> str:
    return digest(data)[:16]


def _generated(path: Path) -> bytes | None:
    """The text that storygraph wrote, or None if anyone else has had a hand in it."""
    if not path.is_file():
        return None
    # git and editors change line ends and byte order marks without being asked.
    found = _SEALED.fullmatch(path.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))
    return found["text"] if found and found["checksum"].decode() == _checksum(found["text"]) else None
