"""Putting a model's patches into a scene."""

from collections.abc import Iterable
from itertools import pairwise

from storygraph.engine.record.quotes import Page, Span
from storygraph.schema.replies import Patch


def patched(page: Page, patches: Iterable[Patch]) -> str:
    """A ValueError says, in words for the model, why they do not fit."""
    text, spans = page.text, sorted((_span(page, patch), patch.new) for patch in patches)
    if any(one.end > other.start for (one, _), (other, _) in pairwise(spans)):
        raise ValueError("Two patches overlap. Join them into one.")
    for (start, end), new in reversed(spans):
        before, after = text[:start], text[end:]
        if not new:
            # Of the white space on the two sides of a cut, the larger break stays.
            gaps = before[len(before.rstrip()) :], after[: len(after) - len(after.lstrip())]
            before, new, after = before.rstrip(), max(gaps, key=lambda gap: (gap.count("\n"), len(gap))), after.lstrip()
        text = before + new + after
    if not text.strip():
        raise ValueError("The patches leave nothing of the scene.")
    # An indent that opens the scene, as Japanese has, is the author's.
    indent = page.text[: -len(page.text.lstrip())].rpartition("\n")[2]
    return indent + text.strip() + "\n"


def _span(page: Page, patch: Patch) -> Span:
    if not (span := page.find(patch.old)):
        raise ValueError(f"“{patch.old}” is not in the scene. Copy `old` exactly.")
    if page.find(patch.old, span.start + 1) != span:
        raise ValueError(f"“{patch.old}” is in the scene more than once. Give more of the passage.")
    return _with_marks(page.text, span, patch.old)


def _with_marks(text: str, span: Span, old: str) -> Span:
    """A match that ignored the style of a quotation mark must still replace the mark."""
    start, end = span
    marks = "\"'“”‘’«»「」*_"
    if old[0] in marks and text[start] not in marks and start and text[start - 1] in marks:
        start -= 1
    if old[-1] in marks and text[end - 1] not in marks and text[end : end + 1] in tuple(marks):
        end += 1
    return Span(start, end)
