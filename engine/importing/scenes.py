"""A chapter as scenes: at the author's breaks, and then wherever a scene is too long to read at once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from storygraph.engine.importing.blocks import Block, unstyled
from storygraph.engine.length import count_words

# A model's reading thins out as a scene grows.
MOST_WORDS = 3_000
_SENTENCE = re.compile(r""".{1,4000}?(?:[.!?…؟।]["'”’»)*_]*\s+|[。！？][」』”]*|\Z)|.{1,2000}\s|.{1,2000}""", re.DOTALL)


@dataclass(frozen=True)
class Passage:
    title: str
    prose: str
    words: int
    runs_on: bool = False  # from the passage before it, with no break of the author's between


def scenes_of(blocks: list[Block]) -> list[Passage]:
    sections: list[tuple[str, list[str]]] = [("", [])]
    for block in blocks:
        if block.level:
            title = unstyled(block.text)
            # An untitled heading is a section's number, which its scene's number replaces.
            sections.append((title, [f"### {block.text}"] if title else []))
        elif block.is_break:
            sections.append(("", []))
        else:
            sections[-1][1].append(block.text)
    scenes: list[Passage] = []
    waiting: list[str] = []
    for index, (title, paragraphs) in enumerate(sections, 1):
        waiting += paragraphs
        # A heading with nothing under it stays with the next scene.
        if any(not text.startswith("### ") for text in waiting) or (waiting and index == len(sections)):
            parts = enumerate(_evenly(waiting))
            scenes += [Passage(title, "\n\n".join(part) + "\n", words, count > 0) for count, (part, words) in parts]
            waiting = []
    return scenes


def _evenly(paragraphs: list[str]) -> Iterator[tuple[list[str], int]]:
    pieces = [piece for paragraph in paragraphs for piece in _pieces(paragraph)]
    left = sum(words for _, words in pieces)
    part: list[str] = []
    size = 0
    for text, words in pieces:
        share = left / (-(-left // MOST_WORDS) or 1)
        if size and words and left > MOST_WORDS and (size + words > MOST_WORDS or size + words / 2 > share):
            yield part, size
            part, left, size = [], left - size, 0
        part.append(text)
        size += words
    yield part, size


def _pieces(paragraph: str) -> Iterator[tuple[str, int]]:
    """A paragraph that is too long for a scene by itself is cut between sentences."""
    if (words := count_words(paragraph)) <= MOST_WORDS:
        yield paragraph, words
        return
    piece, size = "", 0
    for sentence in _SENTENCE.findall(paragraph):
        piece, size = piece + sentence, size + count_words(sentence)
        if size > MOST_WORDS // 4:
            yield piece.strip(), size
            piece, size = "", 0
    if piece.strip():
        yield piece.strip(), size
