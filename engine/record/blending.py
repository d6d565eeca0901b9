"""Two revisions of one text as one, where they touch different lines."""

from difflib import SequenceMatcher
from itertools import pairwise

from storygraph.engine.errors import BadInput
from storygraph.engine.record.documents import read_settings
from storygraph.engine.record.folder import SETTINGS, text_of
from storygraph.engine.record.yaml_text import parse


def blended(file: str, common: bytes, one: bytes, other: bytes) -> bytes | None:
    """None if the two revise the same line, both add at the same place, or together they break the file."""
    lines = common.splitlines(keepends=True)
    edits = sorted({*_edits(lines, one), *_edits(lines, other)})
    if any(first[1] > second[0] or first[0] == second[0] for first, second in pairwise(edits)):
        return None
    for start, end, new in reversed(edits):
        lines[start:end] = new
    if not all(line.endswith((b"\n", b"\r")) for line in lines[:-1]):
        return None
    both = b"".join(lines)
    try:
        if file == SETTINGS:
            read_settings(both)
        elif file.endswith(".yaml"):
            parse(text_of(both, file), file)
    except BadInput:
        return None
    return both


def _edits(lines: list[bytes], revised: bytes) -> list[tuple[int, int, tuple[bytes, ...]]]:
    new = revised.splitlines(keepends=True)
    steps = SequenceMatcher(lambda line: not line.strip(), lines, new, autojunk=False).get_opcodes()
    edits: list[tuple[int, int, tuple[bytes, ...]]] = []
    for tag, start, end, first, last in steps:
        if tag == "replace" and end - start == last - first:
            pairs = zip(range(start, end), new[first:last], strict=True)
            edits += [(at, at + 1, (line,)) for at, line in pairs if line != lines[at]]
        elif tag != "equal":
            edits.append((start, end, tuple(new[first:last])))
    return edits
