"""YAML as a person types it: every scalar is text, and every value knows its line.

YAML's own typing would read `21:30` as 1290 and `no` as false. The schema knows which fields are numbers.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import yaml

from storygraph.engine.errors import BadInput

MAX_DEPTH = 32
MAX_VALUES = 1_000_000
_BLANK = {"", "~", "null", "Null", "NULL"}


class _Mapping(dict[str, Any]):
    lines: dict[str, int]


class _Sequence(list[Any]):
    lines: list[int]


@dataclass
class _Open:
    """A mapping or a list whose end has not come yet."""

    node: _Mapping | _Sequence
    line: int
    anchor: str | None
    values_before: int
    key: str | None = None


def parse(text: str, file: str) -> Any:
    try:
        return _build(yaml.parse(text, Loader=yaml.CSafeLoader), file)
    except yaml.MarkedYAMLError as error:
        # An unclosed bracket or quotation mark is noticed far from where it opened.
        unclosed = error.context_mark and ("flow" in (error.context or "") or "scanning" in (error.context or ""))
        mark = error.context_mark if unclosed else error.problem_mark
        line = mark.line + 1 if mark else 1
        raise BadInput(f"this is not valid YAML: {error.problem}{_hint(text, line)}", file, line) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise BadInput("a control character stands here. Remove it, or save the file as UTF-8", file, line) from None


def line_of(document: Any, path: Iterable[str | int]) -> int:
    """The line of the value at `path`, or of the nearest value around it that is there."""
    line, node = 1, document
    for step in path:
        if isinstance(node, _Mapping) and isinstance(step, str) and step in node:
            line, node = node.lines.get(step, line), node[step]
        elif isinstance(node, _Sequence) and isinstance(step, int) and step < len(node):
            line, node = node.lines[step], node[step]
        else:
            break
    return line


def _hint(text: str, line: int) -> str:
    typed = "".join(text.split("\n")[line - 1 : line])
    if "\t" in typed[: len(typed) - len(typed.lstrip())]:
        return ". Indent with spaces, not tabs"
    if typed.startswith("```"):
        return ". Remove the lines of backticks around the text"
    # YAML reads on past a key with no plain space after it, and fails on the next line.
    for number, near in list(enumerate(text.split("\n")[:line], 1))[:-3:-1]:
        if ":\u00a0" in near or near.lstrip(" -").startswith("\u00a0"):
            which = "This line" if number == line else "The line above"
            return f". {which} has a no-break space where a plain space belongs"
    return ". Check the brackets and the indent, and put text that holds : , ? or a quotation mark in single quotes"


def _build(events: Iterable[Any], file: str) -> Any:
    document: Any = None
    stack: list[_Open] = []
    anchors: dict[str, tuple[Any, int]] = {}
    values = 0
    for event in events:
        kind, line = type(event), event.start_mark.line + 1
        value: Any
        if kind is yaml.ScalarEvent:
            value = None if event.implicit[0] and event.value in _BLANK else event.value
            values += 1
            if event.anchor:
                anchors[event.anchor] = value, 1
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            if len(stack) == MAX_DEPTH:
                raise BadInput(f"this is nested more than {MAX_DEPTH} deep", file, line)
            value = _Mapping() if kind is yaml.MappingStartEvent else _Sequence()
            value.lines = {} if kind is yaml.MappingStartEvent else []
            stack.append(_Open(value, line, event.anchor, values))
            values += 1
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            closed = stack.pop()
            value, line = closed.node, closed.line
            if closed.anchor:
                anchors[closed.anchor] = value, values - closed.values_before
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise BadInput(f"*{event.anchor} names no anchor. Put text that begins with * in quotes", file, line)
            value, size = anchors[event.anchor]
            values += size
        else:
            continue
        if values > MAX_VALUES:
            raise BadInput(f"a file holds at most {MAX_VALUES:,} values, counting each use of an alias", file, line)
        if stack:
            _place(stack[-1], value, line, file)
        elif document is None:
            document = value
        elif value is not None:
            raise BadInput("a second document begins here. Remove the `---` above it", file, line)
    return document


def _place(around: _Open, value: Any, line: int, file: str) -> None:
    node = around.node
    if isinstance(node, _Sequence):
        # A dash with nothing after it is a line that the author has yet to fill in.
        if value is not None:
            node.append(value)
            node.lines.append(line)
    elif around.key is None:
        if not isinstance(value, str):
            raise BadInput("a key is missing here, or is not plain text", file, line)
        if value in node.lines:
            raise BadInput(f"`{value}` is given twice, here and on line {node.lines[value]}", file, line)
        around.key, node.lines[value] = value, line
    else:
        if around.key == "<<" and isinstance(value, dict):
            node.update({**value, **node})
        else:
            node[around.key] = value
        around.key = None
