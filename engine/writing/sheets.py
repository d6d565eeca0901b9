"""YAML for a whole book's facts files at once. ruamel, which keeps an author's layout, is too slow for that."""

import json
import re
from typing import Any

from storygraph.engine.record.editing import rewritten
from storygraph.schema.facts import SceneFacts
from storygraph.schema.fields import Part

_PLAIN = re.compile(r"(?!(?i:null|true|false)$)[^\W\d][\w .'’()/-]*(?<! )")
# JSON leaves these as they are, and YAML refuses them or takes them for line ends.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def sheet_text(new: SceneFacts, old: SceneFacts, file: str, text: str) -> str:
    """The text of a facts file that holds `new`, where it now holds `text`, which says `old`."""
    return fresh_text(new) if not text or text == fresh_text(old) else rewritten(new, file, text)


def fresh_text(part: Part) -> str:
    """Laid out as `rewritten` lays out a new file: an entry to a line, and a planned chapter as a block."""
    lines = []
    for key, value in part.as_written().items():
        if key == "chapters":
            entries = ("\n    ".join(f"{name}: {_flow(inner)}" for name, inner in entry.items()) for entry in value)
            lines += [f"{key}:", *(f"  - {entry}" for entry in entries)]
        elif isinstance(value, list):
            lines += [f"{key}:", *(f"  - {_flow(entry)}" for entry in value)]
        else:
            lines.append(f"{key}: {_flow(value)}")
    return "".join(f"{line}\n" for line in lines)


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    if isinstance(value, str) and '"' in value and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
