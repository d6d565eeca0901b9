"""The earlier prose that a new scene is most likely to get wrong. No fact holds a door's colour, or who said what."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import takewhile
from math import log

from storygraph.engine.brief.background import closing_paragraphs
from storygraph.engine.length import UNSPACED, estimate_tokens

ENDING_TOKENS = 1_500
RECALLED_TOKENS = 1_500
# A word's first letters stand for all its forms. Korean's are two syllables, and a script without spaces goes by pairs.
_STEM = re.compile(rf"(?=([{UNSPACED}]{{2}}))|\b([\uac00-\ud7af]{{2}}|[^\W_{UNSPACED}]{{4,6}}|\d+)")
_SENTENCE = re.compile(r"[^.!?。！？\n]+")


@dataclass(frozen=True)
class Recalled:
    scene: str
    text: str


def stems(text: str) -> set[str]:
    return {pair or stem for pair, stem in _STEM.findall(text.casefold())}


def ending_of(prose: str) -> list[str]:
    """All of an ordinary scene."""
    spent = 0

    def fits(piece: str) -> bool:
        nonlocal spent
        return (spent := spent + estimate_tokens(piece)) <= ENDING_TOKENS

    return list(takewhile(fits, closing_paragraphs(prose)))[::-1]


def recall(prose: str, earlier: Mapping[str, str], shown: Iterable[str] = ()) -> list[Recalled]:
    """Passages of the `earlier` scenes, in their order, that share the rarest words with some sentence of `prose`.

    A word counts for less each time that a passage is chosen for it, so that one subject cannot take all the room.
    """
    seen, passages = set(shown), []
    for scene, text in earlier.items():
        for piece in list(closing_paragraphs(text))[::-1]:
            # What the scene repeats word for word cannot be what it contradicts.
            if piece not in seen and piece not in prose:
                seen.add(piece)
                passages.append(Recalled(scene, piece))
    wanted = stems(prose)
    shared = [stems(passage.text) & wanted for passage in passages]
    counts = Counter(stem for own in shared for stem in own)
    weight = {stem: log(1 + len(passages) / count) ** 2 for stem, count in counts.items()}
    sentences: dict[str, list[int]] = {stem: [] for stem in counts}
    for number, sentence in enumerate(_SENTENCE.findall(prose)):
        for stem in stems(sentence) & counts.keys():
            sentences[stem].append(number)

    def likeness(index: int) -> float:
        sums: dict[int, float] = {}
        for stem in sorted(shared[index]):
            for number in sentences[stem]:
                sums[number] = sums.get(number, 0.0) + weight[stem]
        return max(sums.values(), default=0.0)

    waiting = [(-likeness(index), index) for index, own in enumerate(shared) if len(own) > 1]
    heapify(waiting)
    chosen, room = [], RECALLED_TOKENS
    while waiting:
        was, index = heappop(waiting)
        if (tokens := estimate_tokens(passages[index].text)) > room:
            continue
        if (now := -likeness(index)) > was:
            heappush(waiting, (now, index))
            continue
        chosen.append(index)
        room -= tokens
        weight |= {stem: weight[stem] / 2 for stem in shared[index]}
    return [passages[index] for index in sorted(chosen)]
