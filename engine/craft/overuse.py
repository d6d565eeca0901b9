"""Phrases that the narration of a whole book leans on."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from storygraph.engine.craft.cliches import word_lists
from storygraph.engine.craft.phrases import tokens_of
from storygraph.engine.craft.slips import Slip, slip_at
from storygraph.engine.craft.text import UNSPACED_LETTER, Text, parse

_FEWEST_USES, _FEWEST_SCENES = 6, 3
_WORDS_TO_A_USE = 4_000  # a phrase that comes less often than this is not a habit
_MOST_TO_A_SCENE = 5
_SPACE = re.compile(r"\s*")
# A Korean word carries its particle, so two say as much as three English ones.
_LENGTHS = {"ko": (3, 2), "ja": (10,), "zh": (6,), "en": (4, 3)}
_UNLISTED_LENGTHS = (5,)


@dataclass(frozen=True)
class _Uses:
    words: int
    first: dict[str, tuple[int, int]]  # where each phrase first stands
    counts: Counter[str]


def overused_in(proses: Iterable[str], language: str, names: Iterable[str] = ()) -> dict[str, tuple[int, int]]:
    """Each habit, with its uses and the scenes that have it. A phrase that names someone or something is none."""
    uses, scenes, words = Counter[str](), Counter[str](), 0
    for prose in proses:
        found = _uses(prose, language)
        uses.update(found.counts)
        scenes.update(found.counts.keys())
        words += found.words
    fewest = max(_FEWEST_USES, words / _WORDS_TO_A_USE)
    habits = [phrase for phrase, count in uses.items() if count >= fewest and scenes[phrase] >= _FEWEST_SCENES]
    named = {word for name in names for word in tokens_of(name).words} - common_words(language) if habits else set()
    stems = tuple(word for word in named if len(word) > 1 and not word.isascii())

    def is_name(phrase: str) -> bool:
        words = phrase.split()
        is_unspaced = bool(UNSPACED_LETTER.match(phrase))
        parts = sum(word in named or word.startswith(stems) for word in words)
        return parts >= (2 if is_unspaced or phrase.isascii() else 1)

    return {phrase: (uses[phrase], scenes[phrase]) for phrase in habits if not is_name(phrase)}


def overuse_slips(text: Text, habits: dict[str, tuple[int, int]]) -> Iterator[Slip]:
    """The scene's worst habits, each where it first stands."""
    slips = sorted(_habits_in(text, habits), key=lambda pair: -pair[0])
    yield from (slip for _, slip in slips[:_MOST_TO_A_SCENE])


def _habits_in(text: Text, habits: dict[str, tuple[int, int]]) -> Iterator[tuple[int, Slip]]:
    first, end = _uses(text.prose, text.language).first if habits else {}, 0
    for start, minus_stop, phrase in sorted((first[one][0], -first[one][1], one) for one in first if one in habits):
        if start >= end:
            (uses, scenes), end = habits[phrase], -minus_stop
            yield (
                uses,
                slip_at(text, "overused", start, end, f"The book has this {uses:,} times, in {scenes:,} scenes."),
            )


@lru_cache(maxsize=16)
def common_words(language: str) -> frozenset[str]:
    return frozenset(word_lists(language).common.split())


# A run asks about the same earlier scenes again and again.
@lru_cache(maxsize=128)
def _uses(prose: str, language: str) -> _Uses:
    text = parse(prose, language)
    tokens, common = tokens_of(text.prose), common_words(language)
    words, starts, ends, spoken = tokens.words, tokens.starts, tokens.ends, text.spoken
    lengths = _LENGTHS.get(text.language, _UNLISTED_LENGTHS)
    first: dict[str, tuple[int, int]] = {}
    phrases, run = [], 0  # the words in a row, up to this one, with nothing but space between them
    for at, word in enumerate(words):
        start = starts[at]
        # A capital is most often a name's, and a name has to recur.
        if spoken[start] or (prose[start].isupper() and text.language != "de"):
            run = 0
            continue
        run = run + 1 if run and _SPACE.fullmatch(prose, ends[at - 1], start) else 1
        if word not in common:
            for length in lengths:
                if length <= run and words[opening := at - length + 1] not in common:
                    phrases.append(phrase := " ".join(words[opening : at + 1]))
                    first.setdefault(phrase, (starts[opening], ends[at]))
    return _Uses(len(words), first, Counter(phrases))
