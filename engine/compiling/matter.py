"""The pages before and after the story: the author's own files, or else the worthwhile part of what `import` kept."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from natsort import natsorted

from storygraph.engine.compiling.prose import BREAK, Paragraph, one_line, paragraphs_of, without_comments
from storygraph.engine.importing.headings import heading_in
from storygraph.engine.importing.outline import is_sentence
from storygraph.engine.record.folder import read_text

FRONT, BACK = "front-matter.md", "back-matter.md"

Page: TypeAlias = tuple[str, list[Paragraph]]  # under its heading, which may be empty

# These belong to another edition: its title page, rights, pictures and page numbers.
_OF_AN_EDITION = re.compile(
    r"(?i)title ?page|half title|cover|copyright|imprint|illustrations|colophon|index|transcriber|(?:front|back) matter"
    r"|portada|créditos|impressum|版权|奥付"
)
_LICENCE = re.compile(r"(?i)project gutenberg|^\W*底本：")
_DEDICATION = re.compile(r"(?:For|To|FOR|TO|Para|Pour|Für|Per|À|Посвящается|إلى|献给|獻給)\s|.{1,30}(?:捧ぐ|바칩니다)")
_LONGEST_DEDICATION = 200


def matter_of(folder: Path, by_line: bool) -> tuple[list[Page], list[Page], list[str]]:
    """The front, the back, and remarks on what was taken from an import."""
    found: dict[str, list[Page]] = {}
    remarks = []
    for name in (FRONT, BACK):
        if (folder / name).exists():
            found[name] = list(_own_pages(_read(folder, name, by_line)))
            continue
        files = natsorted(path.relative_to(folder).as_posix() for path in folder.glob(f"uploads/*/{name}"))
        pages = (page for file in files for page in _kept_pages(_read(folder, file, by_line), name == FRONT))
        # A book that was imported twice has one preface, the later.
        found[name] = list(dict(pages).items())
        if files:
            taken = ", ".join(heading or "the dedication" for heading, _ in found[name])
            source = files[0] if len(files) == 1 else f"uploads/*/{name}"
            said = f"Of {source}, the book has only: {taken}" if taken else f"{source} is left out"
            remarks.append(f"{said}. To choose for yourself, put a {name} beside story.toml.")
    return found[FRONT], found[BACK], remarks


def _read(folder: Path, file: str, by_line: bool) -> list[Paragraph]:
    return paragraphs_of(without_comments(read_text(folder, file))[0], by_line)


def _own_pages(paragraphs: list[Paragraph]) -> Iterator[Page]:
    pages: list[Page] = [("", [])]
    for paragraph in paragraphs:
        if paragraph.kind == "heading":
            pages.append((one_line(paragraph.text), []))
        else:
            pages[-1][1].append(paragraph)
    return (page for page in pages if page[0] or _has_text(page))


def _kept_pages(paragraphs: list[Paragraph], is_front: bool) -> Iterator[Page]:
    """Only what a heading names as a preface, thanks or the like, and a dedication."""
    pages: list[Page] = []
    wanted = in_contents = False
    for paragraph in paragraphs:
        text = paragraph.text
        is_headed = paragraph.kind == "heading"
        named = heading_in(text) if is_headed or not (in_contents or is_sentence(text)) else None
        if is_headed:
            in_contents = named is not None and named.kind == "contents"
        if named and named.kind in ("front", "back", "contents"):
            if wanted := named.kind != "contents" and not _OF_AN_EDITION.search(text):
                pages.append((one_line(text), []))
        elif is_headed or _LICENCE.search(text):
            wanted = False
        elif wanted:
            pages[-1][1].append(paragraph)
        elif is_front and not pages and len(text) < _LONGEST_DEDICATION and _is_dedication(paragraph):
            pages.append(("", [paragraph]))
    # A contents list names the preface too, with other names under it and no sentence.
    return (page for page in pages if _has_text(page) and not _is_a_list(page))


def _is_dedication(paragraph: Paragraph) -> bool:
    """`To the Lighthouse` is a title."""
    text = paragraph.text
    return bool(_DEDICATION.match(text)) and not re.match(r"(?i)(?:to|for) (?:the|a|whom) [^,]*[^.]$", text)


def _has_text(page: Page) -> bool:
    return any(paragraph is not BREAK for paragraph in page[1])


def _is_a_list(page: Page) -> bool:
    lines = [line for paragraph in page[1] for line in paragraph.text.split("\n") if line]
    return sum(bool((named := heading_in(line)) and named.is_labelled) for line in lines) * 2 > len(lines)
