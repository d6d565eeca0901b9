"""Edits to a YAML file's own text: new values typed over the old, and comments put back where an edit lost them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import yaml

_PLAIN = re.compile(r"(?!(?i:null)$)\w[\w .'’()/-]*(?<! )")
_PLAIN_IN_A_BLOCK = re.compile(r"(?!(?i:null)$)\w(?:[^:#\s]|:(?=\S)| (?=[^\s#]))*")
_QUOTED_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*"|(?<!\w)'[^'\n]*'|(?<!\S)(#.*)""")
_LINE_END = re.compile("[\n\x85\u2028\u2029]")


class _OtherShape(Exception):
    pass


def retyped(text: str, old: Any, new: Any) -> str | None:
    """Every other character stays as it is. None if more than text differs between `old` and `new`, as plain data."""
    try:
        changed = list(_changed(yaml.compose(text, Loader=yaml.CSafeLoader), old, new, False))
    except _OtherShape:
        return None
    starts = [0, *(end.end() for end in _LINE_END.finditer(text)), len(text)]
    edits = {
        tuple(starts[mark.line] + mark.column for mark in (node.start_mark, node.end_mark)): typed
        for node, typed in changed
    }
    for (start, end), typed in sorted(edits.items(), reverse=True):
        # A block of text takes in the line ends after it.
        text = text[:start] + typed + text[start + len(text[start:end].rstrip()) :]
    return text


def _changed(node: Any, old: Any, new: Any, in_brackets: bool) -> Iterator[tuple[Any, str]]:
    if old == new:
        return
    if isinstance(node, yaml.MappingNode) and isinstance(new, dict) and old.keys() == new.keys():
        values = {key.value: value for key, value in node.value}
        for key in new:
            yield from _changed(values.get(key), old[key], new[key], bool(node.flow_style))
    elif isinstance(node, yaml.SequenceNode) and isinstance(new, list) and len(node.value) == len(old) == len(new):
        for inner in zip(node.value, old, new, strict=True):
            yield from _changed(*inner, in_brackets=bool(node.flow_style))
    elif isinstance(node, yaml.ScalarNode) and isinstance(new, str):
        if not node.style and (_PLAIN if in_brackets else _PLAIN_IN_A_BLOCK).fullmatch(new):
            yield node, new
        elif (node.style == "'" or '"' in new) and new.isprintable():
            yield node, "'" + new.replace("'", "''") + "'"
        else:
            yield node, json.dumps(new, ensure_ascii=False)
    else:
        raise _OtherShape


def comments_in(text: str) -> list[str]:
    return [comment.rstrip() for comment in _QUOTED_OR_COMMENT.findall(text) if comment]


def with_comments(edited: str, original: str) -> str:
    """Each comment that is gone comes back above the next line that is still there, or else at the end."""
    missing = Counter(comments_in(original)) - Counter(comments_in(edited))
    if not missing:
        return edited
    lines = edited.rstrip("\n").split("\n")
    places = {line.strip(): at for at, line in reversed(list(enumerate(lines))) if line.strip()}
    old = original.split("\n")
    unique = {line for line, count in Counter(map(str.strip, old)).items() if count == 1 and line in places}
    below = len(lines)
    above: dict[int, list[str]] = {}
    for line in reversed(old):
        below = places[line.strip()] if line.strip() in unique else below
        for comment in comments_in(line):
            if missing[comment] > 0:
                missing[comment] -= 1
                above.setdefault(below, []).insert(0, comment)
    for at, comments in sorted(above.items(), reverse=True):
        indent = " " * (len(lines[at]) - len(lines[at].lstrip()) if at < len(lines) else 0)
        lines[at:at] = [indent + comment for comment in comments]
    return "\n".join(lines) + "\n"
