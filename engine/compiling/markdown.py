"""The book as Markdown, in which no word of the story can be taken for markup."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from storygraph.engine.compiling.book import Book, Section
from storygraph.engine.compiling.prose import Paragraph
from storygraph.engine.importing.blocks import Run, emphasised

# Only what Markdown would act on, since a serial's author pastes this text as it is.
_INLINE = re.compile(r"[\\`*]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<=\])[(\[:]|(?<=~)~")
_TAG = re.compile(r"<(?=[A-Za-z/!?]|[^\s<>@]{1,64}@)")
_OPENS_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+](?: |$)|[#>]|[-=]+$))", re.MULTILINE)


def as_markdown(book: Book) -> bytes:
    return ("\n\n".join(_blocks(book)) + "\n").encode()


def _blocks(book: Book) -> Iterator[str]:
    customs = book.customs
    yield f'---\nlang: "{customs.tag}"\ndir: {customs.language.direction}\n---'
    yield f"# {_unclosed(_escaped(book.title))}"
    if book.author:
        yield _set([Run(book.author)])
    unheaded = [section for section in book.sections[:1] if not section.name]
    for section in unheaded:
        yield from (_paragraph(paragraph, book) for paragraph in section.paragraphs)
    if customs.contents:
        yield f"## {customs.contents}"
    taken = Counter([_anchor(book.title), _anchor(customs.contents)])
    for section in (section for section in book.sections if section.name):
        anchor = _anchor(section.name)
        label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", _set([Run(section.name)]))
        yield f"{'  ' * section.in_part}- [{label}](#{anchor}{f'-{taken[anchor]}' if taken[anchor] else ''})"
        taken[anchor] += 1
    for section in book.sections[len(unheaded) :]:
        yield _heading(section, book) if section.name else "* * *"
        yield from (_paragraph(paragraph, book) for paragraph in section.paragraphs)


def _heading(section: Section, book: Book) -> str:
    words = book.customs.joint.join(filter(None, (_escaped(section.label), _styled(section.title))))
    return f"{'#' if section.role == 'part' else '##'} {_unclosed(words)}"


def _unclosed(heading: str) -> str:
    return re.sub(r"#$", r"\\#", heading)


def _anchor(heading: str) -> str:
    """As GitHub and most editors make one, with the vowel signs of Arabic and Hindi."""
    return re.sub(r"[^\w \u0300-\u036f\u064b-\u065f\u0900-\u0963-]", "", heading.lower()).replace(" ", "-")


def _paragraph(paragraph: Paragraph, book: Book) -> str:
    if paragraph.kind == "break":
        return book.customs.ornament
    if paragraph.kind == "heading":
        return f"### {_unclosed(_styled(paragraph.runs))}"
    lead = "> " if paragraph.kind == "quote" else ""
    return "  \n".join(lead + line for line in _set(paragraph.runs).split("\n"))


def _set(runs: Iterable[Run]) -> str:
    return _OPENS_BLOCK.sub(r"\g<0>\\", "\n".join(line.strip() for line in _styled(runs).split("\n")))


def _styled(runs: Iterable[Run]) -> str:
    pieces = (emphasised(_INLINE.sub(r"\\\g<0>", run.text), run.italic, run.bold) for run in runs)
    return _TAG.sub("&lt;", "".join(pieces))


def _escaped(text: str) -> str:
    return _styled([Run(text)])
