"""One file's bytes as a checked model, with errors that name the file, the line and the cause."""

import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from storygraph.engine.errors import BadInput
from storygraph.engine.record.folder import SETTINGS, text_of
from storygraph.engine.record.yaml_text import line_of, parse
from storygraph.schema.fields import Part
from storygraph.schema.settings import Settings

M = TypeVar("M", bound=BaseModel, covariant=True)

_EXPECTED = {
    "model": "keys and values, such as {key: value}",
    "dict": "keys and values, such as {key: value}",
    "tuple": "a list",
    "string": "text. Put it in quotes if it begins with a bracket or holds a colon",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
}


@dataclass(frozen=True)
class Document(Generic[M]):
    file: str
    content: M
    typed: Any

    def line(self, *path: str | int) -> int:
        return line_of(self.typed, path)

    def fault(self, cause: str, *path: str | int) -> BadInput:
        return BadInput(cause, self.file, self.line(*path))


def read_yaml(shape: type[M], file: str, data: bytes) -> Document[M]:
    return cast("Document[M]", _read_yaml(shape, file, data))


# A command loads the story several times over, with a file or two changed.
@lru_cache(maxsize=65_536)
def _read_yaml(shape: type[BaseModel], file: str, data: bytes) -> Document[BaseModel]:
    typed = parse(text_of(data, file), file)
    empty: Any = {} if issubclass(shape, Part) else []
    return Document(file, _checked(shape, typed or empty, file, lambda path: line_of(typed, path)), typed)


def read_settings(data: bytes) -> Settings:
    text = text_of(data, SETTINGS)
    try:
        typed = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.rstrip().count("\n") + 1
        hint = _toml_hint("".join(text.split("\n")[line - 1 : line]))
        raise BadInput(f"this is not valid TOML: {cause.lower()}{hint}", SETTINGS, line) from None
    except ValueError:
        longest = max(re.finditer(r"[\d_]*", text), key=lambda digits: len(digits[0]))
        raise BadInput("this number is too long", SETTINGS, text.count("\n", 0, longest.start()) + 1) from None
    except RecursionError:
        raise BadInput("this is nested too deeply", SETTINGS, 1) from None
    return _checked(Settings, typed, SETTINGS, lambda path: _toml_line(text, path))


def suggestion(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean '{near}'?" for near in get_close_matches(word.lower(), list(known), 1, 0.7))


def _checked(shape: type[M], typed: Any, file: str, locate: Callable[[Sequence[str | int]], int]) -> M:
    try:
        return shape.model_validate(typed)
    except ValidationError as failure:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        error = min(failure.errors(), key=lambda error: (error["type"] == "missing", locate(error["loc"])))
        raise BadInput(_cause(error), file, locate(error["loc"])) from None


def _cause(error: ErrorDetails) -> str:
    key = next((step for step in reversed(error["loc"]) if isinstance(step, str) and step != "[key]"), None)
    named, kind, given = f"`{key}`" if key else "this file", error["type"], error["input"]
    shown = f"'{given[:80]}'" if isinstance(given, str) else "this"
    if kind == "extra_forbidden":
        keys = (field.alias or name for part in Part.__subclasses__() for name, field in part.model_fields.items())
        hint = suggestion(str(key), set(keys) - {key})
        if given is None and not hint:
            hint = " Inside { }, put text that holds a comma in quotes, and a space after each colon."
        return f"unknown key '{key}'.{hint}"
    if kind == "missing":
        return f"{named} is missing" if isinstance(error["loc"][-1], str) else f"{named} has too few entries"
    if kind == "value_error":
        return str(error["ctx"]["error"])
    if kind == "literal_error":
        choices = re.findall(r"'(\w+)'", error["ctx"]["expected"])
        return f"{shown} is not known here.{suggestion(str(given), choices)} It may be: {', '.join(choices)}"
    if kind.endswith(("_type", "_parsing")) and (expected := _EXPECTED.get(kind.partition("_")[0])):
        entry = "each entry of " if error["loc"] and isinstance(error["loc"][-1], int) else ""
        return f"{shown} does not fit: {entry}{named} is {expected}"
    return f"{named}: {error['msg'].lower()}"


def _toml_hint(typed: str) -> str:
    if typed.startswith("```"):
        return ". Remove the lines of backticks around the text"
    if "\u00a0" in typed.partition('"')[0]:
        return ". This line has a no-break space where a plain space belongs"
    return '. Text goes in straight double quotes: title = "The Lamp"'


def _toml_line(text: str, path: Sequence[str | int]) -> int:
    position = 0
    for step in path:
        key = re.compile(rf"^(?:[^#=\n]*|[^#\n]*[{{,] *)(?<!\w){re.escape(str(step))}(?!\w)", re.MULTILINE)
        if found := key.search(text, position):
            position = found.start()
    return text.count("\n", 0, position) + 1
