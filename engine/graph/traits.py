"""A trait's key and value as plain words, so that a rule can compare them whatever their case and spelling."""

import re
import unicodedata
from functools import lru_cache

from storygraph.engine.length import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\s\-–—_/,;:.!?()\"“”'’{UNSPACED}]+")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SPELLINGS = {"gray": "grey", "grayish": "greyish", "blonde": "blond", "brunette": "brunet", "mustache": "moustache"}
_SPELLINGS |= {str(number): word for number, word in enumerate(_NUMBERS)}
_SPELLINGS |= {"graying": "greying", "grayed": "greyed", "mustached": "moustached", "plow": "plough", "jail": "gaol"}
# British and American forms come to one spelling, which need not be either's.
_ENDINGS = [
    (re.compile(old), new)
    for old, new in (
        (r"(?<=\w{3})our(?=(s|ed|ers?|ing|less|ful|ite|able|y)?$)", "or"),
        (r"(?<=\w[tbh])re(?=s?$)", "er"),
        (r"(?<=\w{2}[aeo])ll(?=(ers?|ors?|ed|ing|ous|en)$)", "l"),
        (r"(?<=\w{3}[iy])s(?=(e|ed|ers?|ing|ation)$)", "z"),
        (r"(?<=\w{3}en)ce$", "se"),
        (r"(?<=\w)ae(?=\w{3})", "e"),
    )
]
# In other scripts a mark makes another letter.
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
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
    unaccented = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    for word in _WORD.findall(unicodedata.normalize("NFC", unaccented)):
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
