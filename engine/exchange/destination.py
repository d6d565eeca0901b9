"""The file that an export goes to. A slip of the hand on the command line must not cost the author a scene."""

import os
from pathlib import Path

from storygraph.engine.errors import BadInput
from storygraph.engine.record.folder import ATTRIBUTION, BIBLE, CACHE, PLAN, PLOTS, POETICS, SEED, SETTINGS, WAIVERS
from storygraph.engine.saving import write_bytes

_RECORD = (
    *(SETTINGS, BIBLE, PLAN, WAIVERS, POETICS, PLOTS, SEED, ATTRIBUTION, CACHE, ".env"),
    *("front-matter.md", "back-matter.md"),
    *("manuscript", "facts", "drafts", "critiques", "versions", "uploads", "annotations", "rules"),
)


def check_destination(folder: Path, file: Path) -> None:
    target = _real(file)
    parts = [_real(folder / name) for name in _RECORD]
    # A scene may be a link to a file that is kept elsewhere.
    linked = [
        _real(path) for name in ("manuscript", "facts") for path in (folder / name).glob("*") if path.is_symlink()
    ]
    if any(target.is_relative_to(part) for part in (*parts, *linked)):
        raise BadInput("this belongs to the story's record, so no export goes there. Name another file", str(file))
    if file.exists() and not file.is_file():
        raise BadInput("this is not a file. Name one, or leave out -o to write to standard output", str(file))


def save_export(folder: Path, file: Path, content: str | bytes) -> None:
    check_destination(folder, file)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        write_bytes(Path(os.path.realpath(file)), data)
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", str(file)) from None
    except RuntimeError:
        raise BadInput("cannot be written: its links go round in a circle", str(file)) from None


def _real(path: Path) -> Path:
    # On macOS and Windows, Bible.yaml is bible.yaml.
    return Path(os.path.realpath(path).casefold())
