"""Runs of words that a scene repeats from an earlier one.

Each scene is cut into blocks of half a run. Any shared run holds a whole block of either scene, so it is enough to
look for one scene's every stretch of that length among the other's blocks. A scene that was lightly reworded still
has a block or two of its source, which is how that is found.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import sub
from zlib import crc32

from storygraph.engine.length import UNSPACED

SHORTEST_RUN = 40
_BLOCK = SHORTEST_RUN // 2
_PHRASE = 5  # words that a reworded scene has in a row with its source
_LEAST_REWORDED = 100
_TOKEN = re.compile(f"[{UNSPACED}]|[^\\s—–{UNSPACED}]+")
_PUNCTUATION = re.compile(r"[^\w\s]+|_")
_ASCII_PUNCTUATION = bytes(code for code in range(128) if _PUNCTUATION.match(chr(code)))


@dataclass(frozen=True)
class Repeat:
    """All that one scene repeats. The quotes begin the longest run from `source`, which gives the most."""

    source: str
    words: int
    percent: int
    line: int
    quote: str
    source_line: int
    source_quote: str
    reworded: bool = False


def _words(prose: str) -> list[bytes]:
    if prose.isascii():
        return prose.encode().lower().translate(None, _ASCII_PUNCTUATION).split()
    return _PUNCTUATION.sub("", " ".join(_TOKEN.findall(prose.lower()))).encode(errors="replace").split()


def stretches(prose: str) -> "array[int]":
    """A hash of the block that begins at each word. A sum, since that needs no loop in Python; matches are verified."""
    sums = list(accumulate(map(crc32, _words(prose)), initial=0))
    return array("q", list(map(sub, sums[_BLOCK:], sums)))


def blocks(hashes: Sequence[int]) -> Sequence[int]:
    return hashes[::_BLOCK]


def repeat_in(
    prose: str, hashes: Sequence[int], firsts: Mapping[int, str], earlier: Mapping[str, str]
) -> Repeat | None:
    """`firsts` gives the earlier scene that first has each block, and `earlier` its prose."""
    if firsts.keys().isdisjoint(hashes):
        return None
    words = _words(prose)
    runs = list(_runs(words, hashes, firsts, earlier))
    if not runs:
        return _rewording(prose, words, Counter(filter(None, map(firsts.get, hashes))), earlier)
    given: Counter[str] = Counter()
    for length, _, source, _ in runs:
        given[source] += length
    [(source, _)] = given.most_common(1)
    _, start, _, source_start = max((run for run in runs if run[2] == source), key=lambda run: run[0])
    repeated = len({word for length, start, _, _ in runs for word in range(start, start + length)})
    percent = max(1, repeated * 100 // len(words))
    return Repeat(source, repeated, percent, *_opening(prose, start), *_opening(earlier[source], source_start))


def _rewording(prose: str, words: list[bytes], shared: Counter[str], earlier: Mapping[str, str]) -> Repeat | None:
    """With no run long enough, half of the scene may still be phrases of the one with which it shares most blocks."""
    [(source, _)] = shared.most_common(1)
    theirs = {phrase: start for start, phrase in enumerate(_phrases(_words(earlier[source])))}
    matches = [(start, theirs[phrase]) for start, phrase in enumerate(_phrases(words)) if phrase in theirs]
    repeated = len({word for start, _ in matches for word in range(start, start + _PHRASE)})
    if repeated < max(_LEAST_REWORDED, len(words) / 2):
        return None
    openings = *_opening(prose, matches[0][0]), *_opening(earlier[source], matches[0][1])
    return Repeat(source, repeated, repeated * 100 // len(words), *openings, reworded=True)


def _phrases(words: list[bytes]) -> Iterator[tuple[bytes, ...]]:
    return zip(*(words[shift:] for shift in range(_PHRASE)), strict=False)


def _runs(
    words: list[bytes], hashes: Sequence[int], firsts: Mapping[int, str], earlier: Mapping[str, str]
) -> Iterator[tuple[int, int, str, int]]:
    """Each run's length and first word, its source, and its first word there."""
    sources: dict[str, tuple[list[bytes], dict[int, list[int]]]] = {}
    covered = 0
    for position, block in enumerate(hashes):
        if position + _BLOCK <= covered or not (source := firsts.get(block)):
            continue
        if source not in sources:
            sources[source] = _words(earlier[source]), {}
            for index, hashed in enumerate(blocks(stretches(earlier[source]))):
                sources[source][1].setdefault(hashed, []).append(index * _BLOCK)
        theirs, starts = sources[source]
        for start in starts[block][:4]:
            back = ahead = 0
            while back < min(position, start) and words[position - back - 1] == theirs[start - back - 1]:
                back += 1
            room = min(len(words) - position, len(theirs) - start)
            while ahead < room and words[position + ahead] == theirs[start + ahead]:
                ahead += 1
            if back + ahead >= SHORTEST_RUN:
                covered = position + ahead
                yield back + ahead, position - back, source, start - back
                break


def _opening(prose: str, word: int) -> tuple[int, str]:
    """The line of a run's first word, and its first words as they are written."""
    tokens = [token for token in _TOKEN.finditer(prose) if _PUNCTUATION.sub("", token[0])]
    start, end = tokens[word].start(), tokens[min(word + _BLOCK, len(tokens)) - 1].end()
    return prose.count("\n", 0, start) + 1, " ".join(prose[start:end].split())


def find_repeats(proses: Mapping[str, str], stretched: Iterable[Sequence[int]]) -> dict[str, Repeat]:
    """`proses` are by scene, in the order of telling, and `stretched` has the `stretches` of each."""
    firsts: dict[int, str] = {}
    repeats = {}
    for (scene, prose), hashes in zip(proses.items(), stretched, strict=True):
        if repeat := repeat_in(prose, hashes, firsts, proses):
            repeats[scene] = repeat
        for block in blocks(hashes):
            firsts.setdefault(block, scene)
    return repeats
