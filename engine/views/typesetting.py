"""Prose as the paragraphs of a page, cut where a quoted passage begins or ends."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from storygraph.engine.compiling.prose import Paragraph, paragraphs_of, runs_of
from storygraph.engine.craft.text import without_comments
from storygraph.engine.languages import language_of
from storygraph.engine.record.quotes import Page, Span

_OPENING = re.compile(r".{1,30}\w*")
_BLOCK = re.compile(r"\n\s*\n|\n(?=[-*] |#)")
_LEAD = re.compile(r"(#+|[-*]) +")


@dataclass(frozen=True)
class Piece:
    text: str
    italic: bool = False
    bold: bool = False
    marks: tuple[str, ...] = ()  # the passages that it is part of


@dataclass(frozen=True)
class Set:
    """A paragraph, and the line of its file at which it begins."""

    kind: str
    line: int
    pieces: list[Piece]


def typeset(prose: str, language: str, quotes: Mapping[str, tuple[str, int]]) -> list[Set]:
    """`quotes` holds each passage's mark, with its words and the line at which they begin."""
    source = Page(prose)
    paragraphs = paragraphs_of(source.text, language_of(language).unit == "characters")
    # Composed already, unless markup parted a letter from its accent.
    texts = [unicodedata.normalize("NFC", paragraph.text) for paragraph in paragraphs]
    page, lines, starts = Page("\n".join(texts)), list(_lines(source, paragraphs)), [0]
    for text in texts:
        starts.append(starts[-1] + len(text) + 1)
    spans = {}
    for mark, (quote, line) in quotes.items():
        after = max((start for start, begins in zip(starts, lines, strict=False) if begins <= line), default=0)
        if span := page.find(quote, after):
            spans[mark] = span
    return [
        Set(paragraph.kind, line, list(_pieces(paragraph, start, spans)))
        for paragraph, line, start in zip(paragraphs, lines, starts, strict=False)
    ]


def typeset_paper(text: str) -> list[Set]:
    """A file such as SEED.md, where a dash begins an item and not a speech."""
    paragraphs = []
    for block in filter(None, map(str.strip, _BLOCK.split(without_comments(text)))):
        lead = _LEAD.match(block)
        kind = "text" if not lead else {"#": "title", "-": "item", "*": "item"}.get(lead[1], "heading")
        first, _, rest = block[lead.end() if lead else 0 :].partition("\n")
        parts = [(kind, first), ("text", rest)] if kind in ("title", "heading") else [(kind, f"{first} {rest}")]
        for kind, words in parts:
            if runs := runs_of(" ".join(words.split())) if words.strip() else ():
                paragraphs.append(Set(kind, 0, [Piece(run.text, run.italic, run.bold) for run in runs]))
    return paragraphs


def _lines(source: Page, paragraphs: list[Paragraph]) -> Iterator[int]:
    position, line, after = 0, 1, 0
    for paragraph in paragraphs:
        opening = _OPENING.match(paragraph.text)
        if (span := opening and source.find(opening[0], after)) and span.start >= after:
            line, position = line + source.text.count("\n", position, span.start), span.start
            # Its own length on, so that words which recur within it are not taken for the next one's.
            after = max(span.end, span.start + len(paragraph.text) * 9 // 10)
        yield line


def _pieces(paragraph: Paragraph, start: int, spans: dict[str, Span]) -> Iterator[Piece]:
    for run in paragraph.runs:
        end = start + len(run.text)
        within = {mark: span for mark, span in spans.items() if span.start < end and span.end > start}
        cuts = sorted({start, end, *(at for span in within.values() for at in span if start < at < end)})
        for left, right in pairwise(cuts):
            marks = tuple(mark for mark, span in within.items() if span.start <= left < span.end)
            yield Piece(run.text[left - start : right - start], run.italic, run.bold, marks)
        start = end
