"""Taking a bounded part of a long text, and holding a model's quotes to what it was shown."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from storygraph.engine.length import estimate_tokens
from storygraph.engine.reading.quoting import true_quote
from storygraph.engine.record.quotes import Page

T = TypeVar("T")

GAP = "[…]"
_SENTENCE_END = re.compile(r"""[.!?…؟।]["'”’»)*_]*\s|[。！？][」』”]*|\n\s*\n""")


@dataclass(frozen=True)
class Citation:
    quote: str  # in the prose's own words
    source: str
    line: int


def spread(items: Sequence[T], most: int) -> list[T]:
    """Evenly, with the first and the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(at * (len(items) - 1) / max(most - 1, 1))] for at in range(most)]


def opening(text: str, tokens: int) -> str:
    """As much as fits, up to the end of a sentence."""
    text = text.strip()
    if len(part := text.encode(errors="replace")[: _bytes_in(tokens)].decode(errors="ignore")) == len(text):
        return text
    ends = [found.end() for found in _SENTENCE_END.finditer(part, len(part) // 2)]
    return part[: ends[-1] if ends else None].strip()


def ending(text: str, tokens: int) -> str:
    text = text.strip()
    if len(part := text.encode(errors="replace")[-_bytes_in(tokens) :].decode(errors="ignore")) == len(text):
        return text
    start = _SENTENCE_END.search(part, 0, len(part) // 2)
    return part[start.end() if start else 0 :].strip()


def both_ends(text: str, tokens: int) -> str:
    """The whole, or else without its middle."""
    if estimate_tokens(text) <= tokens:
        return text.strip()
    return f"{opening(text, tokens // 2)}\n\n{GAP}\n\n{ending(text, tokens // 2)}"


def _bytes_in(tokens: int) -> int:
    return max(tokens * 7 // 2, 1)


class Shown:
    """The prose that a model may quote, by the name of each source."""

    def __init__(self, proses: Mapping[str, str]) -> None:
        self._pages = {source: Page(prose) for source, prose in proses.items()}

    def cite(self, quote: str) -> Citation | None:
        pages = sorted(self._pages.items(), key=lambda pair: not pair[1].find(quote))
        for source, page in pages:
            if (true := true_quote(page, quote)) and (span := page.find(true)):
                return Citation(" ".join(page.text[span.start : span.end].split()), source, page.line(span.start))
        return None

    def require(self, quotes: Iterable[str]) -> None:
        """A slip or two only costs those notes. An answer that is mostly misquoted is asked for again."""
        quotes = list(quotes)
        false = [quote for quote in quotes if not self.cite(quote)]
        if len(false) * 2 > len(quotes):
            listed = "; ".join(f"“{quote[:120]}”" for quote in false[:5])
            raise ValueError(f"These quotes are not in the prose: {listed}. Copy each exactly, from one place.")
