"""A manuscript's files, read and divided. Nothing here touches a story."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from storygraph.engine.errors import BadInput
from storygraph.engine.importing.blocks import BREAK, Block
from storygraph.engine.importing.chapters import Chapter, Divided, divide
from storygraph.engine.importing.gathering import MARKDOWN, Gathered, Source, named_as
from storygraph.engine.importing.headings import COUNTER_LANGUAGES, NAMED, languages
from storygraph.engine.importing.plain import decoded, text_blocks
from storygraph.engine.plain_text import encodable
from storygraph.engine.record.folder import MAX_FILE_BYTES

MAX_ARCHIVE_BYTES = 256 * 2**20
MAX_TEXT_BYTES = 32 * 2**20
MAX_LINES = 1_000_000
_VOLUME = 80_000  # characters, above which a file among several is a book and not a chapter
_FOREIGN = (
    ".pdf",
    ".doc",
    ".rtf",
    ".odt",
    ".pages",
    ".mobi",
    ".azw",
    ".azw3",
    ".html",
    ".htm",
    ".zip",
    ".fb2",
    ".scriv",
)


@dataclass
class Manuscript:
    book: Divided = field(default_factory=Divided)
    originals: dict[str, bytes] = field(default_factory=dict)  # by their names within the import
    credits: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def read_manuscript(gathered: Gathered, encoding: str | None) -> Manuscript:
    manuscript = Manuscript(remarks=list(gathered.remarks))
    book, size, last = manuscript.book, 0, None
    for source in gathered.sources:
        data = bytes_of(source.path)
        blocks = _blocks_of(source.path, data, encoding)
        size += (length := sum(len(block.text) for block in blocks))
        if size > MAX_TEXT_BYTES:
            raise BadInput(f"an import holds at most {MAX_TEXT_BYTES >> 20} MB of text. Split it", str(source.path))
        divided = divide(
            blocks, alone=len(gathered.sources) == 1 or source.path.suffix.lower() == ".epub" or length > _VOLUME
        )
        divided.chapters = [chapter for chapter in divided.chapters if _has_words(chapter.blocks)]
        if not divided.chapters:
            cause = "this holds only headings or front matter, and no story" if _has_words(blocks) else "this is empty"
            # In a folder it is a chapter that is still to be written.
            if len(gathered.sources) == 1 or source.is_named:
                raise BadInput(cause, str(source.path))
            manuscript.remarks.append(f"{source.path}: {cause}.")
        _add(book, divided, source, goes_on=source.chapter is not None and source.chapter == last)
        last = source.chapter if divided.chapters else last
        _keep(manuscript, source, data)
    if not book.chapters:
        raise BadInput("this is empty, and no other file holds any story", str(gathered.sources[0].path))
    for note in gathered.notes:
        _keep(manuscript, note, bytes_of(note.path))
    for name, path in gathered.credits.items():
        manuscript.credits[name] = decoded(bytes_of(path), str(path), encoding)
    return manuscript


def language_of(prose: str, least: int = 20) -> str | None:
    """None unless one language's commonest words are plainly ahead, and come `least` times."""
    words, characters = Counter(prose.lower().split()), Counter(prose)
    scores = {
        code: sum((characters if code in COUNTER_LANGUAGES else words)[word] for word in table["common"].split())
        for code, table in languages().items()
    }
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return best if scores[best] >= least and scores[best] > 2 * scores[second] else None


def bytes_of(path: Path) -> bytes:
    limit = MAX_ARCHIVE_BYTES if path.suffix.lower() in (".docx", ".epub") else MAX_TEXT_BYTES
    if not path.is_file():
        raise BadInput("this is not a file that can be read", str(path))
    if (size := path.stat().st_size) > limit:
        raise BadInput(f"this is {size >> 20:,} MB, and the limit is {limit >> 20} MB", str(path))
    return path.read_bytes()


def _blocks_of(path: Path, data: bytes, encoding: str | None) -> list[Block]:
    ending = path.suffix.lower()
    if ending in _FOREIGN or data.startswith((b"{\\rtf", b"%PDF-")):
        raise BadInput("this kind of file cannot be imported. Save it as .docx, .epub, .md or .txt", str(path))
    # These readers' libraries are slow to load.
    if data and ending == ".docx":
        from storygraph.engine.importing.word import word_blocks

        return word_blocks(data, str(path))
    if data and ending == ".epub":
        from storygraph.engine.importing.epub import epub_blocks

        return epub_blocks(data, str(path))
    text = decoded(data, str(path), encoding)
    if (lines := text.count("\n")) > MAX_LINES:
        raise BadInput(f"this has {lines:,} lines, and the limit is {MAX_LINES:,}", str(path))
    return text_blocks(text, ending in MARKDOWN)


def _has_words(blocks: list[Block]) -> bool:
    return any(re.search(r"[^\W_]", block.text) for block in blocks)


def _add(book: Divided, divided: Divided, source: Source, goes_on: bool) -> None:
    (book.back if book.chapters else book.front).extend(divided.front)
    book.back += divided.back
    book.headings += divided.headings
    chapters = [replace(chapter, source=source.name) for chapter in divided.chapters]
    if goes_on and book.chapters:
        for chapter in chapters:
            book.chapters[-1].blocks += [Block(chapter.title, level=6) if chapter.title else BREAK, *chapter.blocks]
    else:
        book.chapters += [_named(chapters[0], source)] if len(chapters) == 1 else chapters


def _named(chapter: Chapter, source: Source) -> Chapter:
    """A file's only chapter takes from the file's name what its heading does not say."""
    name = Path(source.name)
    stem = name.parent.name if source.chapter == str(name.parent) else name.stem
    named = named_as(stem)
    if named and named.kind in NAMED and chapter.number is None:
        chapter = replace(chapter, kind=named.kind, heading=chapter.heading or named.kind.title())
    if chapter.heading:
        return chapter
    title = named.title if named else re.sub(r"^[\W_]*(?:\d+[a-z]?(?![a-z])[\W_]*)*", "", stem)
    title = encodable(" ".join(re.sub(r"[-_]|^\d+ ", " ", title).split()))
    return replace(chapter, title=title.title() if title.islower() else title)


def _keep(manuscript: Manuscript, source: Source, data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        manuscript.remarks.append(f"{source.path} is over {MAX_FILE_BYTES >> 20} MB, so no copy of it is kept.")
        return
    name = source.name
    while manuscript.originals.setdefault(name, data) != data:
        name = f"{source.path.parent.name}-{name}"
