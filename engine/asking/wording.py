"""The phrase files beside this one, and an author's words made ready to match them."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import count
from typing import Any

from storygraph.engine.errors import BadInput
from storygraph.engine.plain_text import encodable

MAX_LENGTH = 2_000


def tidied(typed: str, what: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", encodable(typed)).replace("’", "'").split())
    if len(text) > MAX_LENGTH:
        raise BadInput(f"{what} has up to {MAX_LENGTH:,} characters, and this has {len(text):,}.")
    if not any(map(str.isalnum, text)):
        raise BadInput(f"{what} needs some words.")
    return text


@cache
def phrase_file(name: str) -> dict[str, Any]:
    return tomllib.loads((files("storygraph.engine.asking") / f"{name}.toml").read_text("utf-8"))


@cache
def pattern(name: str, source: str) -> re.Pattern[str]:
    """With the file's pieces put in. A group's name may stand in several branches, so each gets a number."""
    pieces, numbers = phrase_file(name)["pieces"], count()
    while (fuller := re.sub(r"\{([a-z]+)\}", lambda piece: pieces[piece[1]], source)) != source:
        source = fuller
    source = re.sub(r"\(\?P<(\w+)>", lambda group: f"(?P<{group[1]}_{next(numbers)}>", source)
    return re.compile(source.replace("\n", ""), re.IGNORECASE)


def matched(name: str, source: str, text: str) -> dict[str, str] | None:
    """The named groups, if the whole text matches."""
    found = pattern(name, source).fullmatch(text)
    return found and {group.rpartition("_")[0]: words for group, words in found.groupdict().items() if words}
