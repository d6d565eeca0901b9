"""The book as HTML, EPUB and DOCX, from `templates/`. The book's words are only ever values there, and escaped."""

import io
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from uuid import NAMESPACE_OID, uuid5
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from jinja2 import Environment, PackageLoader, StrictUndefined

from storygraph.engine.compiling.book import Book

# Width and height, in twentieths of a point.
_LETTER, _A4 = (12_240, 15_840), (11_906, 16_838)
_WORD_PARTS = {
    "[Content_Types].xml": "types",
    "_rels/.rels": "package",
    "docProps/core.xml": "core",
    "word/document.xml": "document",
    "word/_rels/document.xml.rels": "relations",
    "word/styles.xml": "styles",
    "word/settings.xml": "settings",
    "word/header1.xml": "header",
}
_LONGEST_HEADER = 40


def as_html(book: Book) -> bytes:
    return _render("html", book).encode()


def as_epub(book: Book) -> bytes:
    # The same each time, so that an e-reader takes a new draft for the book that it already has.
    identifier = uuid5(NAMESPACE_OID, f"{book.title}\n{book.author}\n{book.customs.tag}").urn
    return _zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": _render("epub/container", book),
            "book/package.opf": _render("epub/package", book, identifier=identifier, now=_now()),
            "book/style.css": _render("style", book),
            "book/title.xhtml": _render("epub/title", book),
            "book/contents.xhtml": _render("epub/contents", book),
            **{f"book/{each.id}.xhtml": _render("epub/section", book, section=each) for each in book.sections},
        }
    )


def as_docx(book: Book) -> bytes:
    """In standard manuscript format."""
    paper = _LETTER if book.customs.tag in ("en", "en-US", "en-CA") else _A4
    title = book.title if len(book.title) <= _LONGEST_HEADER else f"{book.title[: _LONGEST_HEADER - 1].rstrip()}…"
    is_spaced = book.customs.language.unit == "words"
    names = re.sub(r",? (?:Jr|Sr|II|III)\.?$", "", book.author).split()
    running = [names[-1] if names and is_spaced else book.author, title.upper()]
    inputs = {"paper": paper, "running": " / ".join(filter(None, running)), "now": _now()}
    return _zipped({part: _render(f"docx/{name}", book, **inputs) for part, name in _WORD_PARTS.items()})


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@cache
def _environment() -> Environment:
    loader = PackageLoader("storygraph.engine.compiling")
    return Environment(loader=loader, undefined=StrictUndefined, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def _render(name: str, book: Book, **inputs: object) -> str:
    template = _environment().get_template(f"{name}.jinja")
    return template.render(inputs, book=book, customs=book.customs, language=book.customs.language).strip() + "\n"


def _zipped(parts: Mapping[str, str]) -> bytes:
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for name, text in parts.items():
            # An EPUB is known by its first file, which must be readable without unzipping.
            archive.writestr(name, text, ZIP_STORED if name == "mimetype" else ZIP_DEFLATED)
    return data.getvalue()
