"""Narration that is not in the book's language. People may speak what they like."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from storygraph.engine.craft.slips import Slip, slip_at
from storygraph.engine.craft.tables import table
from storygraph.engine.craft.text import Sentence, Text
from storygraph.engine.languages import language_of

_FEWEST_SMALL_WORDS, _FEWEST_LATIN_WORDS = 3, 5
_MARKED = re.compile(r"[*_(]")


@dataclass(frozen=True)
class _Signs:
    foreign: re.Pattern[str]  # letters of a script that is neither the language's own nor Latin
    own: re.Pattern[str]
    small_words: dict[str, frozenset[str]]


@cache
def _signs(language: str) -> _Signs | None:
    data = table("guard_words", "languages")
    if not (own := data["scripts"].get(language, ["Latin"] * (language in data["small_words"]))):
        return None
    foreign = "".join(letters for name, letters in data["letters"].items() if name not in (*own, "Latin"))
    small = {code: frozenset(words.split()) for code, words in data["small_words"].items()}
    return _Signs(re.compile(f"[{foreign}]+"), re.compile(f"[{''.join(data['letters'][name] for name in own)}]"), small)


def language_slips(text: Text) -> Iterator[Slip]:
    """One for each stretch of such sentences."""
    if not (signs := _signs(text.language)):
        return
    name, in_stretch = language_of(text.language).name, False
    for sentence in text.sentences:
        told = " ".join(sentence.narration)
        if _is_foreign(sentence, told, text.language, signs):
            if not in_stretch:
                yield slip_at(text, "language", sentence.start, sentence.end, f"This is not in {name}.")
            in_stretch = True
        elif signs.foreign.search(told) and (stray := signs.foreign.search(sentence.text)):
            # In brackets or italics it is a gloss.
            if not in_stretch and not _MARKED.search(sentence.text, max(stray.start() - 1, 0), stray.start()):
                start, end = sentence.start + stray.start(), sentence.start + stray.end()
                yield slip_at(text, "language", start, end, f"These letters are not {name}.")
        elif in_stretch and _is_own(sentence, told, text.language, signs):
            in_stretch = False


def _is_foreign(sentence: Sentence, told: str, language: str, signs: _Signs) -> bool:
    if _MARKED.match(sentence.text):
        return False
    if not signs.own.search(told):
        return bool(signs.foreign.search(told)) or sum(map(str.isalpha, sentence.narration)) >= _FEWEST_LATIN_WORDS
    if language not in signs.small_words:
        return False
    words = set(sentence.narration)
    own = len(words & signs.small_words[language])
    return any(len(words & small) >= _FEWEST_SMALL_WORDS + 2 * own for small in signs.small_words.values())


def _is_own(sentence: Sentence, told: str, language: str, signs: _Signs) -> bool:
    if language in signs.small_words:
        words = set(sentence.narration)
        own = len(words & signs.small_words[language])
        return own > 1 and all(len(words & small) <= own for small in signs.small_words.values())
    return bool(signs.own.search(told))
