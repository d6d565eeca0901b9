"""The earlier prose that a new scene is most likely to get wrong. No fact holds a door's colour, or who said what."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from heapq import heapify, heappop, heappush, nlargest
from itertools import takewhile
from math import log

from storygraph.engine.brief.background import closing_paragraphs
from storygraph.engine.brief.budget import Line
from storygraph.engine.brief.secrecy import COMMON, Secrecy
from storygraph.engine.brief.world import World
from storygraph.engine.graph.moments import place_of
from storygraph.engine.graph.store import Row
from storygraph.engine.length import UNSPACED, estimate_tokens
from storygraph.engine.record.quotes import bare

ENDING_TOKENS = 1_500
RECALLED_TOKENS = 1_500
_MOST_LATEST, _MOST_ALIKE = 10, 30  # scenes that are searched
# A brief gives these as they stand now, which an old passage might belie.
_CHANGING = ("trait", "relates", "gets", "uses", "put", "found", "scheduled", "unaware")
# A word's first letters stand for all its forms. Korean's are two syllables, and a script without spaces goes by pairs.
_STEM = re.compile(rf"(?=([{UNSPACED}]{{2}}))|\b([\uac00-\ud7af]{{2}}|[^\W_{UNSPACED}]{{4,6}}|\d+)")
_SLIGHT = f"{COMMON} back come does down find give goes make more must take tell time want".split()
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


def worth_searching(scenes: list[Row], text: str) -> set[str]:
    """The latest scenes, and those whose summaries share the rarest words with the text."""
    wanted = stems(text)
    shared = {scene["key"]: own for scene in scenes if (own := wanted & stems(scene["summary"] or ""))}
    counts = Counter(stem for own in shared.values() for stem in own)
    alike = nlargest(_MOST_ALIKE, reversed(shared), key=lambda key: sum(1 / counts[s] for s in sorted(shared[key])))
    return {*alike, *(scene["key"] for scene in scenes[-_MOST_LATEST:])}


def passages_for(world: World, secrecy: Secrecy, goal: str, shown: Iterable[str], tokens: int) -> Iterator[Line]:
    """For a writer: the book's own words about what the goal speaks of."""
    if not (telling := _telling(world, goal)):
        return
    safe = [row for key, row in world.happened.items() if row["mode"] == "real" and not secrecy.touches(key)]
    searched = worth_searching(safe, goal)
    scenes = {row["key"]: world.story.scenes[row["key"]] for row in safe if row["key"] in searched}
    dated = {
        key: [bare(fact.quote) for fact in scene.facts.facts if fact.quote and fact.fact in _CHANGING]
        for key, scene in scenes.items()
    }

    def is_fit(passage: Recalled) -> bool:
        if not telling & stems(passage.text):
            return False
        text = bare(passage.text)
        return not any(quote in text for quote in dated[passage.scene]) and not secrecy.hints(passage.text)

    proses = {key: scene.prose for key, scene in scenes.items() if not scene.edited}
    for passage in recall(goal, proses, shown, tokens, is_fit):
        yield Line("passages", f"{place_of(world.happened[passage.scene]['told'])}: {passage.text}")


def _telling(world: World, goal: str) -> set[str]:
    """A goal is too short for rarity to tell its subjects from its small words. A few summaries name a subject."""
    wanted = stems(goal)
    counts = Counter(stem for scene in world.told for stem in wanted & stems(scene["summary"] or ""))
    people = (world.story.cast[key] for key in world.named_in(goal) if world.entities[key]["kind"] == "character")
    names = stems(" ".join(name for person in people for name in (person.name, *person.aliases)))
    rare = (stem for stem, count in counts.items() if count <= max(3, len(world.told) // 10))
    return {stem for stem in rare if stem not in names and stem[:4] not in _SLIGHT}


def recall(
    prose: str,
    earlier: Mapping[str, str],
    shown: Iterable[str] = (),
    tokens: int = RECALLED_TOKENS,
    is_fit: Callable[[Recalled], bool] = bool,
) -> list[Recalled]:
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
    chosen, room = [], tokens
    while waiting:
        was, index = heappop(waiting)
        if (cost := estimate_tokens(passages[index].text)) > room or not is_fit(passages[index]):
            continue
        if (now := -likeness(index)) > was:
            heappush(waiting, (now, index))
            continue
        chosen.append(index)
        room -= cost
        weight |= {stem: weight[stem] / 2 for stem in shared[index]}
    return [passages[index] for index in sorted(chosen)]
