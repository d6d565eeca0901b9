"""A scene's Markdown as paragraphs. Only emphasis, headings, quotations and breaks are markup: a dash opens speech."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from typing import Literal

from markdown_it import MarkdownIt

from storygraph.engine.importing.blocks import Run, is_ornament

Kind = Literal["text", "verse", "quote", "heading", "break"]

_LINE_ENDS = re.compile(r"\r\n|[\r\v\f\x85\u2028\u2029]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# What XML cannot hold, or a terminal would obey.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffe\uffff]")
_HEADING = re.compile(r"#{1,6}[ \t]+(?=\S)")
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WIDE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
# CommonMark sees no emphasis in *「this」*は, unless something like a letter stands inside the stars.
_BESIDE_STARS = re.compile(rf"(?<=[{_CJK}])\*+(?=[^\w\s*])|(?<=[^\w\s*\\])(\*+)(?=[{_CJK}])")
_FILLER = "\ufdd0"
_STOP = re.compile(r"""[.!?…。！？؟।][\s"'”’»«“」』)）\]*_]*$|[」』]$|[—–]["”’]$""")
_SPEECH = tuple("\"'“‘«»„「『—–-")
_LONGEST_VERSE = 60


@dataclass(frozen=True, slots=True)
class Paragraph:
    kind: Kind
    runs: tuple[Run, ...] = ()  # a line end in one is a line break

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


BREAK = Paragraph("break")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", _COLOUR.sub("", _LINE_ENDS.sub("\n", text)))


def one_line(text: str) -> str:
    return re.sub(r"[ \t\n]+", " ", printable(text)).strip()


def without_comments(prose: str) -> tuple[str, int]:
    """And how many there were. A `<!-- note -->` on lines of its own is the author's, not the reader's."""
    return re.subn(r"(?m)^[ \t]*<!--(?:(?!-->|<!--)[\s\S])*-->[ \t]*$", "", prose)


def paragraphs_of(prose: str, by_line: bool = False) -> list[Paragraph]:
    """`by_line` is for a language whose writers end a paragraph with one line end."""
    blocks = list(_blocks(printable(prose).split("\n")))
    texts = [lines for kind, lines in blocks if kind == "text"]
    several = [lines for lines in texts if len(lines) > 1]
    wrapped = sum(map(_is_wrapped, several)) * 2 > len(several)
    found: list[Paragraph] = []
    for kind, lines in blocks:
        if kind == "break":
            found.append(BREAK)
        elif kind in ("heading", "verse"):
            found.append(Paragraph(kind, runs_of("\n".join(line.strip() for line in lines))))
        else:
            found += _parted(kind, lines, wrapped, by_line or len(texts) == 1)
    return [paragraph for paragraph in found if paragraph is BREAK or paragraph.text.strip()]


def _blocks(lines: list[str]) -> Iterator[tuple[Kind, list[str]]]:
    held: list[str] = []
    kind: Kind = "text"
    fences, fenced = sum(line.lstrip().startswith("```") for line in lines) // 2 * 2, False
    for line in [*lines, ""]:
        bare = line.strip()
        now: Kind = "text"
        if fences and bare.startswith("```"):
            fences, fenced, bare = fences - 1, not fenced, ""
        elif fenced:
            now = "verse"
        elif is_ornament(bare):
            now = "break"
        elif heading := _HEADING.match(bare):
            now, line = "heading", bare[heading.end() :]
        elif bare.startswith("> ") or bare == ">":
            now, line, bare = "quote", line.lstrip()[2:], bare[2:]
        if held and (not bare or now != kind or kind == "heading"):
            yield kind, held
            held = []
        if bare:
            held.append(line)
            kind = now


def _is_wrapped(lines: list[str]) -> bool:
    cut = sum(
        below.lstrip()[0].islower() or (len(line.encode()) > _LONGEST_VERSE and not _STOP.search(line[-20:]))
        for line, below in pairwise(lines)
    )
    return cut * 2 >= len(lines) - 1 > 0


def _parted(kind: Kind, lines: list[str], wrapped: bool, by_line: bool) -> Iterator[Paragraph]:
    """One line end may wrap a sentence, end a line of verse, or end a paragraph."""
    is_short = all(len(line.strip()) <= _LONGEST_VERSE for line in lines)
    is_open = not all(_STOP.search(line[-20:]) for line in lines[:-1])
    is_marked = any(map(_breaks_line, lines[:-1]))
    if is_marked:
        yield Paragraph("verse" if kind == "text" and is_short else kind, runs_of(_joined(lines)))
    elif (wrapped and not (is_short and is_open and not _is_wrapped(lines))) or (_is_wrapped(lines) and not by_line):
        yield Paragraph(kind, runs_of(_joined(lines)))
    elif is_short and is_open and not (by_line and any(_STOP.search(line[-20:]) for line in lines[:-1])):
        yield Paragraph("verse" if kind == "text" else kind, runs_of("\n".join(line.strip() for line in lines)))
    elif by_line or any(line.lstrip(" *_").startswith(_SPEECH) or line[0].isspace() for line in lines[1:]):
        yield from (Paragraph(kind, runs_of(line.strip())) for line in lines)
    else:
        yield Paragraph(kind, runs_of(_joined(lines)))


def _breaks_line(line: str) -> bool:
    return line.endswith(("  ", "\\")) and not line.endswith("\\\\")


def _joined(lines: list[str]) -> str:
    pieces = []
    for line in lines[:-1]:
        bare = line.strip()
        if _breaks_line(line):
            pieces.append(bare.removesuffix("\\") + "\n")
        else:
            pieces.append(bare if _WIDE.match(bare[-1]) else f"{bare} ")
    return "".join([*pieces, lines[-1].strip()])


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("zero").enable(["emphasis", "escape", "entity"])


def runs_of(text: str) -> tuple[Run, ...]:
    text = text.replace("\t", " ")
    if not re.search(r"[*_\\&]", text):
        return (Run(text),)
    text = _BESIDE_STARS.sub(lambda stars: _FILLER + stars[0] if stars[1] else stars[0] + _FILLER, text)
    depth, runs = {"em": 0, "strong": 0}, []
    for token in _parser().parseInline(text)[0].children or ():
        if token.tag in depth:
            depth[token.tag] += token.nesting
        elif content := printable("\n" if token.type == "hardbreak" else token.content):
            # Italics within italics are set upright.
            runs.append(Run(content, depth["em"] % 2 == 1, depth["strong"] > 0))
    alike = groupby(runs, lambda run: (run.italic, run.bold))
    return tuple(Run("".join(run.text for run in group), *style) for style, group in alike)
