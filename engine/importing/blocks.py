"""What every format is read into: paragraphs, headings and scene breaks, as Markdown."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

_ORNAMENT = re.compile(r"(?:[*#~⁂§❦❧•·◆◇●○■□★☆※＊✦✧❖♦†＃]\s*)+|(?:[-_=—–―─━+<>－＝]\s*){3,}|[-~=]*[oO0x]{3}[-~=]+")
_SENTENCE_END = re.compile(r"""(?:[.!?…。！？؟।॥,，;:：]|[—–]|--)[\s"'”’»«“」』)）\]*_]*$|[」』]$""")


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    level: int = 0  # of a heading that its format marks as one
    prominent: bool = False  # set off by space, weight or a new page, as a title might be
    matter: bool = False  # its format says that it is not the story

    @property
    def is_break(self) -> bool:
        return is_ornament(self.text)


@dataclass(frozen=True, slots=True)
class Run:
    """A stretch of text in one style."""

    text: str
    italic: bool = False
    bold: bool = False


BREAK = Block("* * *")


def is_ornament(line: str) -> bool:
    return len(line) < 200 and bool(_ORNAMENT.fullmatch(line.replace("\\", "").strip()))


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-12:]))


def in_capitals(text: str) -> bool:
    """`str.isupper` would say so of a Chinese paragraph with one Latin letter in it."""
    return text.isupper() and all(character.isupper() for character in text if character.isalpha())


def unstyled(text: str) -> str:
    """On one line, without the marks of emphasis."""
    return " ".join(re.sub(r"(?<!\\)\*+|(?<![^\W_])_+|_+(?![^\W_])", "", text).replace("\\", "").split())


def emphasised(text: str, italic: bool, bold: bool) -> str:
    """Emphasis cannot begin or end with a space, nor cross from one line of verse to the next."""
    mark = "*" * (italic + 2 * bold)
    return re.sub(r"\S(?:[^\n]*\S)?", rf"{mark}\g<0>{mark}", text) if mark else text


def markdown(runs: Iterable[Run]) -> str:
    """A line end in a run is a line break."""
    pieces = []
    for (italic, bold), alike in groupby(runs, lambda run: (run.italic, run.bold)):
        pieces.append(emphasised("".join(run.text for run in alike).replace("*", "\\*"), italic, bold))
    lines = (re.sub(r"[ \t]+", " ", line).strip() for line in "".join(pieces).split("\n"))
    return "  \n".join(f"\\{line}" if line[0] in "#>" else line for line in lines if line)
