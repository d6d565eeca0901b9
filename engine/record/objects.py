"""Saved copies of files, under `versions/objects/`. Each is named by its digest, so equal bytes are stored once."""

import os
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

from storygraph.engine.errors import BadInput
from storygraph.engine.record.folder import digest
from storygraph.engine.saving import flush_folders, write_all

OBJECTS = "versions/objects"
_PIECES = ".pieces"
_PIECE_BYTES = 2048


def read_whole(folder: Path, file: str) -> bytes | None:
    """With no limit of size, since a change may hold an upload. None if there is no such file."""
    try:
        return (folder / file).read_bytes()
    except FileNotFoundError:
        return None


def kept_names(folder: Path) -> set[str]:
    if not (folder / OBJECTS).is_dir():
        return set()
    with os.scandir(folder / OBJECTS) as entries:
        return {entry.name.removesuffix(_PIECES) for entry in entries}


def keep(folder: Path, whole: Collection[bytes], revised: Collection[bytes] = ()) -> None:
    """A long file that is `revised` is stored in pieces, so its next revision costs only the pieces that differ."""
    files: dict[str, bytes] = {}
    long = {data for data in revised if len(data) > 4 * _PIECE_BYTES} - set(whole)
    for data in {*whole, *revised}:
        if fetch(folder, name := digest(data)) is not None:
            continue
        if data in long and len(pieces := list(_pieces(data))) > 1:
            files |= {digest(piece): piece for piece in pieces if fetch(folder, digest(piece)) is None}
            files[name + _PIECES] = "\n".join(map(digest, pieces)).encode()
        else:
            files[name] = data
    if files:
        write_all({folder / OBJECTS / name: data for name, data in files.items()})
        flush_folders([folder / OBJECTS])


def fetch(folder: Path, name: str) -> bytes | None:
    """None if the copy is missing or damaged."""
    if (data := read_whole(folder, f"{OBJECTS}/{name}")) is not None and digest(data) == name:
        return data
    if not (listed := read_whole(folder, f"{OBJECTS}/{name}{_PIECES}")):
        return None
    pieces = (piece.decode() for piece in listed.split() if piece.isalnum())
    data = b"".join(read_whole(folder, f"{OBJECTS}/{piece}") or b"" for piece in pieces)
    return data if digest(data) == name else None


def stored(folder: Path, name: str | None, file: str, way_out: str) -> bytes | None:
    """None for no name, which stands for no file."""
    if name is None:
        return None
    if (data := fetch(folder, name)) is None:
        cause = f"this saved copy of {file} is missing or damaged. Bring it back from git or a backup, or {way_out}"
        raise BadInput(cause, f"{OBJECTS}/{name}")
    return data


def _pieces(data: bytes) -> Iterator[bytes]:
    """A line's own bytes decide whether a piece ends there, so an insertion leaves the later pieces as they were."""
    piece = bytearray()
    for line in data.splitlines(keepends=True):
        piece += line
        ends = len(piece) >= _PIECE_BYTES // 2 and zlib.crc32(line) % _PIECE_BYTES < len(line)
        if ends or len(piece) > 8 * _PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    if piece:
        yield bytes(piece)
