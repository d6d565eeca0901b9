"""What differs between two versions of a file, by lines for a tool or by words for a writer."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher, unified_diff

from storygraph.engine.length import UNSPACED
from storygraph.engine.record.versions import Revision

_WORD = re.compile(rf"\s+|[{UNSPACED}]|[^\W{UNSPACED}]+|.")
_AROUND = 40


def _lines(data: bytes | None) -> list[str]:
    return (data or b"").decode("utf-8-sig", errors="replace").splitlines()


def state_of(revision: Revision) -> str:
    return "added" if revision.before is None else "removed" if revision.after is None else "changed"


def by_lines(revision: Revision) -> list[str]:
    """A unified diff."""
    old = "/dev/null" if revision.before is None else f"a/{revision.file}"
    new = "/dev/null" if revision.after is None else f"b/{revision.file}"
    lines = list(unified_diff(_lines(revision.before), _lines(revision.after), old, new, n=2, lineterm=""))
    return lines or [f"--- {old}", f"+++ {new}"]


def by_words(revision: Revision) -> Iterator[str]:
    """Each changed passage after its line's number, as `a [-old-]{+new+} word`."""
    old, new = _lines(revision.before), _lines(revision.after)
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            words = [_WORD.findall(" ".join(" ".join(lines).split())) for lines in (old[start:end], new[first:last])]
            if words[0] != words[1]:
                yield f"{revision.file}:{first + 1}: {''.join(_marked(*words))}"


def _marked(old: list[str], new: list[str]) -> Iterator[str]:
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        gone, come = "".join(old[start:end]), "".join(new[first:last])
        if tag != "equal":
            yield (gone and f"[-{gone}-]") + (come and f"{{+{come}+}}")
        elif len(come) <= 2 * _AROUND:
            yield come
        else:
            yield f"{come[:_AROUND] if start else ''}…{come[-_AROUND:] if end < len(old) else ''}"
