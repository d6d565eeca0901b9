"""Which of a file's possible headings really begin chapters, and what is left over as front and back matter."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from storygraph.engine.importing.blocks import Block, ends_sentence, in_capitals, unstyled
from storygraph.engine.importing.headings import MATTER, NAMED, heading_in
from storygraph.engine.importing.outline import Mark, is_sentence, is_title, outline, words_in

_BEGINS = re.compile(r"\W*(?:START OF (?:THE|THIS) PROJECT GUTENBERG|END\W+THE SMALL PRINT)", re.IGNORECASE)
_ENDS = re.compile(r"\W*(?:END OF (?:THE |THIS )?PROJECT GUTENBERG|THE FULL PROJECT GUTENBERG|底本：)", re.IGNORECASE)
_PAGED = re.compile(r"(?:\s\s|\t|\.\.)\s?\d+$", re.MULTILINE)
_IMPRINT = re.compile(
    r"©|\bISBN\b|https?://|www\.|^\W*(?:copyright|produced by|e-?text|transcriber|illustration)\b"
    r"|all rights reserved|work of fiction|first published|project gutenberg",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"(?i:(?:written |a (?:short )?story )?by):? (\S+(?: \S+){0,4})")
# As in By the Sea, By Any Means and By Way of Dover, which are titles.
_NO_NAME = re.compile(r"(?i)(?:^| )(?:the|an?|any|all|no|my|his|her|our|your|their|its|of|or|to|in|on)(?: |$)")


@dataclass
class Chapter:
    heading: str  # as it was printed; empty if it had none
    title: str
    blocks: list[Block]  # a heading among them begins a scene
    number: int | None = None  # as it was printed
    kind: str = "chapter"
    part: str = ""
    source: str = ""


@dataclass
class Divided:
    chapters: list[Chapter] = field(default_factory=list)
    front: list[Block] = field(default_factory=list)
    back: list[Block] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)  # every one that was taken out of the prose


def divide(blocks: list[Block], alone: bool = True) -> Divided:
    """A file that is not `alone` is one of a folder's, and so more likely a chapter than a book."""
    book = Divided()
    start = max((index + 1 for index, block in enumerate(blocks[:200]) if _BEGINS.match(block.text)), default=0)
    end = next((index for index in range(start, len(blocks)) if _ENDS.match(blocks[index].text)), len(blocks))
    body = [block for block in blocks[start:end] if not block.matter]
    first = next((index for index in range(start, end) if not blocks[index].matter), end)
    book.front += blocks[:first]
    marks = outline(body, alone)
    is_only_signed = len(marks) == 1 and marks[0].index < 3 and _is_byline(body[marks[0].index])
    if any(mark.role == "chapter" for mark in marks) and not is_only_signed:
        _by_marks(book, body, marks)
    elif body:
        _as_one(book, body, alone)
    book.back += [block for block in blocks[first:end] if block.matter] + blocks[end:]
    return book


def _by_marks(book: Divided, body: list[Block], marks: list[Mark]) -> None:
    _open(book, body[: marks[0].index], is_first=True)
    part, waiting = "", list[Block]()
    for mark, end in zip(marks, [*(mark.index for mark in marks[1:]), len(body)], strict=True):
        below = body[mark.index + mark.size : end]
        if mark.role == "matter":
            if mark.kind == "contents" and not book.chapters:
                _open(book, body[mark.index : end], is_first=False)
            else:
                (book.back if book.chapters else book.front).extend(body[mark.index : end])
            continue
        book.headings.append(mark.printed)
        if mark.role == "scene" and book.chapters:
            book.chapters[-1].blocks += [Block(mark.title, level=6), *below]
        elif not any(character.isalnum() for block in below for character in block.text):
            part = mark.printed if mark.role == "part" or mark.kind in NAMED else part
        elif mark.role == "part" and words_in(below) < 300 and end < len(body):
            # A part's epigraph opens its first chapter.
            part, waiting = mark.printed, waiting + below
        else:
            part = mark.printed if mark.role == "part" else "" if mark.kind == "epilogue" else part
            book.chapters.append(Chapter(mark.printed, mark.title, waiting + below, mark.number, mark.kind, part))
            waiting = []
    if book.chapters:
        book.chapters[-1].blocks += waiting
        _close(book)
    else:
        book.front += waiting


def _open(book: Divided, blocks: list[Block], is_first: bool) -> None:
    """What stands before the first chapter is a title page, unless it reads as a prologue with no heading."""
    last_imprint = max((index for index, block in enumerate(blocks) if _IMPRINT.search(block.text[:400])), default=-1)
    last_imprint = -1 if words_in(blocks[:last_imprint]) > 1000 else last_imprint
    start = next(
        (i for i in range(last_imprint + 1, len(blocks)) if _is_narrative(blocks[i], i, is_first)), len(blocks)
    )
    told = [block for block in blocks[start:] if not block.is_break]
    # An epigraph ends with its author's name.
    is_signed = bool(told) and (not is_sentence(told[-1].text) or told[-1].text.rpartition("\n")[2][0] in "—–―->")
    # A notice has a heading of its own, under the title page.
    is_notice = start > 2 and (in_capitals(blocks[start - 1].text) or blocks[start - 1].text[-1:] == ":")
    if words_in(told) < (300 if is_signed or is_notice else 8 if is_first and not start else 30):
        book.front += blocks
        return
    book.front += blocks[:start]
    title = unstyled(blocks[start - 1].text) if start and blocks[start - 1].level and is_first else ""
    book.chapters.append(Chapter("", title, blocks[start:], kind="prologue"))


def _is_narrative(block: Block, index: int, is_first: bool) -> bool:
    if _PAGED.search(block.text):
        return False
    if block.level or not is_sentence(block.text) or re.match(r"\W*(?:For|To) [^.]*\.?\W*$", block.text):
        return False
    return (is_first and not index) or (words_in([block]) >= (6 if is_first else 20) and not heading_in(block.text))


def _as_one(book: Divided, body: list[Block], alone: bool) -> None:
    """No chapters, so all is kept but a title and the lines under it."""
    if body[0].level and (named := heading_in(body[0].text)) and named.kind in MATTER and not alone:
        book.front += body
        return
    start = 0
    for block in body[: min(12 if alone else 1, len(body) - 1)]:
        if not (is_title(block) or _IMPRINT.search(block.text[:400]) or (start and block.is_break)):
            break
        start += 1
    titles = (block for block in body[:start] if not _IMPRINT.search(block.text) and not _is_byline(block))
    title = next((unstyled(block.text) for block in titles), "")
    if start == 1 and title:
        book.headings.append(title)
    else:
        book.front += body[:start]
    book.chapters.append(Chapter(title, title, body[start:]))
    _close(book)


def _is_byline(block: Block) -> bool:
    """An initial shows a name. So do two words or more, unless they are the file's top heading."""
    found = _BYLINE.fullmatch(text := unstyled(block.text))
    if not found or _NO_NAME.search(name := found[1]):
        return False
    return text[0].islower() or bool(re.search(r"\b\w\.", name)) or (" " in name and block.level != 1)


def _close(book: Divided) -> None:
    """What follows `THE END`, or a heading such as `Acknowledgments`, in the last chapter."""
    blocks = book.chapters[-1].blocks
    for index, (above, block) in enumerate(pairwise(blocks), 1):
        found = heading_in(block.text)
        if not found or found.kind not in ("end", "back", "contents") or above.text[-1:] in (":", "：", ","):
            continue
        cut = index + (found.kind == "end")
        if not block.level:
            # A story may hold such a line, and go on.
            words = sum(words_in(chapter.blocks) for chapter in book.chapters)
            most = 300 if found.kind == "end" and not block.prominent else max(300, words // 4)
            if (ends_sentence(block.text) and not in_capitals(block.text)) or words_in(blocks[cut:]) > most:
                continue
        book.back[:0], blocks[cut:] = blocks[cut:], []
        return
