"""The stretches of prose that are not the narrator's: dialogue, italic thoughts, quoted documents, headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")
_MARK = re.compile("[\"“”„«»'‘’]")
_SET_APART = re.compile(r"^[ \t]*+(?:[>#—―]|[-–] |--)[^\n]*", re.MULTILINE)
_ITALICS = re.compile(r"(?<![\w*])([*_])(?![\s*_])[^*_]++\1(?![\w*])")
_ELISION = re.compile(r"(?:em|tis|twas|til|cause|bout|n|\d\ds?)\b")
_BEFORE_OPENING = " \t\r\n([*_—–-:,"
_STOPS = ".,!?;:…—–-*_"


@dataclass(frozen=True, order=True)
class Aside:
    start: int
    end: int
    spoken: bool


def paragraphs(prose: str) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in _BLANK_LINE.finditer(prose):
        yield start, gap.start()
        start = gap.end()
    yield start, len(prose)


def asides(paragraph: str) -> list[Aside]:
    """In order, and none inside another. Where the marks do not pair up, more is taken for speech, never less."""
    found = [Aside(start, end, True) for start, end in _quotations(paragraph)]
    found += [Aside(*line.span(), False) for line in _SET_APART.finditer(paragraph)]
    # One or two words in italics are stress or a ship's name.
    found += [Aside(*run.span(), False) for run in _ITALICS.finditer(paragraph) if len(run[0].split()) > 2]
    merged: list[Aside] = []
    for aside in sorted(found):
        if not merged or aside.start >= merged[-1].end:
            merged.append(aside)
        elif aside.end > merged[-1].end:
            merged[-1] = Aside(merged[-1].start, aside.end, False)
    return merged


def _quotations(text: str) -> Iterator[tuple[int, int]]:
    opened: int | None = None
    closed = 0
    for mark in _MARK.finditer(text):
        at, single = mark.start(), mark[0] in "'‘’"
        before, after = text[at - 1] if at else " ", text[at + 1 : at + 2] or " "
        if opened is None:
            opens = mark[0] in "“„«‘" or (mark[0] != "’" and before in _BEFORE_OPENING and not after.isspace())
            if opens and not (single and _ELISION.match(text, at + 1)):
                opened = at
            elif not single and not before.isdigit():
                # The end of a speech that began in an earlier paragraph, or a mark set off by spaces.
                if before.isspace():
                    opened = at
                else:
                    yield closed, at + 1
                    closed = at + 1
        elif single == (text[opened] in "'‘") and _closes(text, opened, at, before, after):
            yield opened, at + 1
            opened, closed = None, at + 1
    if opened is not None:
        yield opened, len(text)


def _closes(text: str, opened: int, at: int, before: str, after: str) -> bool:
    if text[opened] in "'‘":
        # After a letter it may be an apostrophe (the boys' boat), unless it ends a mere word or two.
        ends_phrase = after in _STOPS or (at - opened < 30 and text[opened + 1].islower())
        return text[at] != "‘" and not after.isalnum() and (before in _STOPS or ends_phrase)
    if text[at] == "“":
        return text[opened] == "„"
    return not (text[at] == '"' and before.isspace() and after.isalnum())
