"""A trait's key and value as plain words, so that a rule can compare them whatever their case and spelling."""

import re
import unicodedata
from functools import lru_cache

from storygraph.engine.length import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\s\-–—_/,;:.!?()\"“”'’{UNSPACED}]+")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SPELLINGS = {"gray": "grey", "grayish": "greyish", "blonde": "blond", "brunette": "brunet", "mustache": "moustache"}
_SPELLINGS |= {str(number): word for number, word in enumerate(_NUMBERS)}
_ENDINGS = [(re.compile(old), new) for old, new in ((r"(?<=\w{3})our(?=(s|ed)?$)", "or"), (r"(?<=\w[tbh])re$", "er"))]
_SAME_KEY = {
    "color of eyes": "eye color",
    "eyes color": "eye color",
    "color of hair": "hair color",
    "birth place": "birthplace",
    "place of birth": "birthplace",
    "dominant hand": "handedness",
}


@lru_cache(maxsize=65_536)
def _words(text: str) -> tuple[str, ...]:
    words = []
    for word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold()):
        for old, new in _ENDINGS:
            word = old.sub(new, word)
        words.append(_SPELLINGS.get(word, word))
    return tuple(words) or (text,)


def trait_key(key: str) -> str:
    plain = " ".join(_words(key))
    return _SAME_KEY.get(plain, plain)


def value_words(value: str) -> list[str]:
    words = set(_words(value))
    return sorted(words - {"a", "an", "the"} or words)
