"""The README and the pages of docs/, as a Markdown parser sees them."""

from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def blocks(page, *languages):
    """The language and the text of each fenced block, in order."""
    fences = ((token.info, token.content) for token in tokens(page) if token.type == "fence")
    return [(language, text) for language, text in fences if not languages or language in languages]


def spans(page, kind):
    return [span for token in tokens(page) for span in token.children or () if span.type == kind]
