"""Holding a model's quote to the prose."""

import re

from rapidfuzz.fuzz import partial_ratio_alignment

from storygraph.engine.record.quotes import Page

# In a short quote one letter can turn the sense: "Pete lied", "Pete died".
_SHORTEST_NEAR_MATCH = 30
_NEAR = 92


def true_quote(page: Page, quote: str) -> str | None:
    """The passage that a quote means, in the prose's own words. None if there is none."""
    pieces = sorted(re.split(r"\s*\[?(?:\.\.\.|…)\]?\s*", quote), key=len, reverse=True)
    for wording in (quote, pieces[0]) if all(page.find(piece.strip(" .,")) for piece in pieces if piece) else (quote,):
        trimmed = wording.strip(" .,;:!?\"'“”‘’")
        for variant in (wording, trimmed, trimmed[:1].swapcase() + trimmed[1:]):
            if any(map(str.isalnum, variant)) and page.find(variant):
                return " ".join(variant.split())
    if not _SHORTEST_NEAR_MATCH <= len(quote) <= len(page.text):
        return None
    if not (near := partial_ratio_alignment(quote, page.text, score_cutoff=_NEAR)):
        return None
    start, end = near.dest_start, near.dest_end
    while start and page.text[start - 1].isalnum() and start > near.dest_start - 20:
        start -= 1
    while page.text[end : end + 1].isalnum() and end < near.dest_end + 20:
        end += 1
    passage = " ".join(page.text[start:end].split())
    return passage if page.find(passage) else None
