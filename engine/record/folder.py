"""Where a story's files are, and their bytes."""

import hashlib
import io
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

from storygraph.engine.errors import BadInput

SETTINGS = "story.toml"
BIBLE = "bible.yaml"
PLAN = "plan.yaml"
WAIVERS = "waivers.yaml"
POETICS = "POETICS.md"
PLOTS = "PLOTS.md"
SEED = "SEED.md"
ATTRIBUTION = "ATTRIBUTION.md"
CACHE = ".storygraph"
MAX_FILE_BYTES = 16 * 2**20

# The files that the graph is built from, by their path within the story.
Files: TypeAlias = Mapping[str, bytes]

_NUMBERED = re.compile(r"\d+-\d+-")


def find_story(start: Path, upward: bool = True) -> Path:
    start = start.resolve()
    for folder in (start, *start.parents) if upward else (start,):
        if (folder / SETTINGS).is_file():
            return folder
    where = f"{start} or above it" if upward else str(start)
    raise BadInput(f"There is no {SETTINGS} in {where}. Start a story with `storygraph init FOLDER`.")


def scene_file(chapter: int, number: int, scene: str) -> str:
    return f"manuscript/{chapter:02}-{number:02}-{scene}.md"


def facts_file(scene: str) -> str:
    return f"facts/{scene}.yaml"


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def text_of(data: bytes, file: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise BadInput("this is not UTF-8 text. Save the file as UTF-8", file, line) from None


def text_in(files: Files, file: str) -> str:
    """Empty if there is no such file."""
    return text_of(files.get(file, b""), file)


def with_texts(files: Files, changed: Mapping[str, str | None]) -> dict[str, bytes]:
    """With the changed files, and without those that are None."""
    kept = {file: data for file, data in files.items() if changed.get(file, "") is not None}
    return kept | {file: text.encode() for file, text in changed.items() if text is not None}


def read_bytes(folder: Path, file: str) -> bytes | None:
    """None if there is no such file."""
    try:
        # On thousands of small files, a `Path` and a buffer for each cost more than the reading.
        with open(os.path.join(folder, file), "rb", buffering=0) as stream:  # noqa: PTH118, PTH123
            if os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES:
                raise BadInput(f"a story's file holds at most {MAX_FILE_BYTES >> 20} MB. Split this one", file)
            return stream.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}", file) from None


def read_text(folder: Path, file: str) -> str:
    """Empty if there is no such file."""
    return text_of(read_bytes(folder, file) or b"", file)


def free_name(folder: Path, file: str) -> str:
    """`file`, or the first of `name-2.md`, `name-3.md` and so on that is not taken."""
    path, count = Path(file), 1
    while (folder / file).exists():
        count += 1
        file = path.with_stem(f"{path.stem}-{count}").as_posix()
    return file


def read_files(folder: Path) -> dict[str, bytes]:
    for name in (BIBLE, PLAN, WAIVERS):
        if (folder / (short := name.replace(".yaml", ".yml"))).exists():
            raise BadInput(f"this would not be read. Rename it to {name}", short)
    names = [SETTINGS, BIBLE, PLAN, WAIVERS, *_listed(folder, "manuscript", ".md"), *_listed(folder, "facts", ".yaml")]
    return {name: data for name in names if (data := read_bytes(folder, name)) is not None}


def _listed(folder: Path, part: str, ending: str) -> Iterator[str]:
    if not (folder / part).exists():
        return
    with os.scandir(folder / part) as entries:
        found = sorted((entry.name, entry.is_dir()) for entry in entries if entry.name[0] not in ".~#")
    for name, is_folder in found:
        file, lowered = f"{part}/{name}", unicodedata.normalize("NFKC", name).lower()
        if is_folder:
            if any(_NUMBERED.match(inner.name) for inner in (folder / file).rglob(f"*{ending}")):
                raise BadInput(f"the scenes in this folder would not be read. Move them up into {part}/", file)
        elif lowered.endswith(ending):
            yield file
        elif lowered.endswith(".yml") or (_NUMBERED.match(lowered) and lowered.endswith((".txt", ".markdown"))):
            raise BadInput(f"this would not be read. Give its name the ending {ending}", file)
