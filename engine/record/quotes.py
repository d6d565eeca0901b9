"""Finding a quote in prose, whatever the line breaks, the style of quotation mark and the Markdown emphasis."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from storygraph.engine.length import UNSPACED

# What an editor, a typesetter or a model changes without changing the words.
_LOOSE = r"""\s"'`´‘’‚‛“”„‟«»‹›「」『』〝〞＂*_~>\\\-‐‑‒–—―…\u00ad\u200b-\u200f\u2060\ufeff"""
_DRESSING = re.compile(rf"[{_LOOSE}]+|\.(?: ?\.){{2,}}")
# Korean joins particles to a word, so a quote may end inside one.
_SPACED_LETTERS = re.compile(rf"[^\W_{UNSPACED}\uac00-\ud7af]{{2}}")


class Span(NamedTuple):
    start: int
    end: int


def bare(text: str) -> str:
    return _DRESSING.sub("", unicodedata.normalize("NFC", text))


class Page:
    """A scene's prose. Spans count characters of `text`."""

    def __init__(self, prose: str) -> None:
        self.text = unicodedata.normalize("NFC", prose)

    def find(self, quote: str, after: int = 0) -> Span | None:
        """Facts come in order, so of several matches, the first from `after` on is preferred."""
        for matches in (self._exact, self._loose):
            first = None
            for span in matches(quote):
                if not self._splits_word(span.start) and not self._splits_word(span.end):
                    if span.start >= after:
                        return span
                    first = first or span
            if first:
                return first
        return None

    def line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def _exact(self, quote: str) -> Iterator[Span]:
        for start in _occurrences(self.text, quote):
            yield Span(start, start + len(quote))

    def _loose(self, quote: str) -> Iterator[Span]:
        wanted = bare(quote)
        text, positions = self._bare
        for start in _occurrences(text, wanted):
            yield Span(positions[start], positions[start + len(wanted) - 1] + 1)

    @cached_property
    def _bare(self) -> tuple[str, list[int]]:
        positions: list[int] = []
        kept_from = 0
        for dressing in _DRESSING.finditer(self.text):
            positions += range(kept_from, dressing.start())
            kept_from = dressing.end()
        positions += range(kept_from, len(self.text))
        return _DRESSING.sub("", self.text), positions

    def _splits_word(self, position: int) -> bool:
        return position > 0 and bool(_SPACED_LETTERS.match(self.text, position - 1))


def _occurrences(text: str, part: str) -> Iterator[int]:
    start = text.find(part) if part else -1
    while start >= 0:
        yield start
        start = text.find(part, start + 1)
