"""What the brief takes from `annotations/`: the lines under one heading, which describe a manner and quote nothing."""

import re
from itertools import zip_longest
from pathlib import Path

from storygraph.engine.brief.budget import Budget, Line
from storygraph.engine.craft.text import without_comments
from storygraph.engine.record.folder import read_text

ANNOTATIONS = "annotations"
VOICE_HEADING = "For the voice"

_SHARE = 0.12
_GROUP = "A manner learnt from other books. Use it where it serves the scene. The author's own rules outrank it"
_SECTION = re.compile(rf"(?ims)^#+[ \t]*{VOICE_HEADING}[ \t:#]*$(.*?)(?=^#|\Z)")
_ITEM = re.compile(r"(?m)^[ \t]*(?:[-*+•]|\d+[.)])[ \t]+|\n[ \t]*\n")


def offer_voice(budget: Budget, folder: Path) -> None:
    """It follows the poetics, in the part of the prompt that a provider caches."""
    lines = (Line("poetics", f"- {practice}", _GROUP, order=1) for practice in practices(folder))
    budget.offer("notes on the voice", lines, share=_SHARE)


def practices(folder: Path) -> list[str]:
    """The first of each source, then the second of each, so that a tight budget favours none."""
    turns = zip_longest(*studied(folder).values())
    return list(dict.fromkeys(practice for turn in turns for practice in turn if practice))


def studied(folder: Path) -> dict[str, list[str]]:
    """By the name of each annotation that has any."""
    paths = sorted(path for path in (folder / ANNOTATIONS).glob("*.md") if path.name[0] not in ".~#" and path.is_file())
    found = {path.stem: _practices_in(read_text(folder, f"{ANNOTATIONS}/{path.name}")) for path in paths}
    return {name: lines for name, lines in found.items() if lines}


def _practices_in(text: str) -> list[str]:
    section = _SECTION.search(without_comments(text))
    unquoted = re.sub(r"(?m)^[ \t]*>.*", "", section[1]) if section else ""
    return [" ".join(item.split()) for item in _ITEM.split(unquoted) if item.strip()]
