"""The terminal. Whatever is printed is text: a story's brackets are not markup, nor its escape codes commands."""

import json
import re
import sys
from dataclasses import is_dataclass
from typing import Any

from rich.console import Console

from storygraph.engine.plain_text import counted as counted

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
aside = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    return _CONTROL.sub("�", text)


def print_json(document: Any) -> None:
    sys.stdout.write(json.dumps(document, ensure_ascii=False, indent=1, default=str) + "\n")


def print_line(event: str, **fields: Any) -> None:
    """One line of `--events`."""
    sys.stdout.write(json.dumps({"event": event, **fields}, ensure_ascii=False, default=str) + "\n")
    sys.stdout.flush()


def as_data(value: Any) -> Any:
    if hasattr(value, "as_json"):
        return value.as_json()
    if is_dataclass(value):
        return {name: as_data(inner) for name, inner in vars(value).items()}
    return [as_data(inner) for inner in value] if isinstance(value, list | tuple) else value
