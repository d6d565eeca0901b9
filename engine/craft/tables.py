"""The word lists and patterns that ship beside this code."""

import tomllib
from importlib.resources import files
from typing import Any


def table(folder: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / folder / f"{name}.toml").read_text("utf-8"))
