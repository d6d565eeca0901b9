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
    "aged": "age",
    "years old": "age",
    "dominant hand": "handedness",
}
_FILLERS = frozenset("of on in at across along upon with and his her their its s is was very quite rather".split())  # noqa: SIM905
# Each plain word, with those that may mean it. The macro `agree` knows only the plain ones.
_PLAIN = {
    "black": "raven jet ebony",
    "blond": "golden fair flaxen yellow sandy",
    "blue": "bluish sapphire azure violet",
    "brown": "brownish brunet chestnut auburn mousy sandy hazel amber",
    "green": "greenish emerald jade hazel",
    "grey": "greyish silver silvery slate",
    "red": "reddish auburn ginger copper chestnut sandy crimson scarlet",
    "white": "silver silvery",
    "light": "pale",
    "dark": "deep",
    "arm": "forearm elbow wrist",
    "cheek": "cheekbone jaw face",
    "chin": "jaw face",
    "forehead": "brow eyebrow temple face",
    "hand": "handed palm thumb finger knuckle wrist",
    "leg": "thigh knee shin calf ankle",
    "lip": "mouth face",
    "neck": "throat",
}
# By a key's last word, what its values describe, whether or not they say so.
_DESCRIBES = {"color": "color", "eye": "color", "hair": "color", "scar": "scar", "birthmark": "birthmark"}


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


def compared_words(key: str, value: str) -> list[str]:
    """A value's words without their grammar, and with the plainer words that they may mean."""
    given = value_words(value)
    words = {_singular(word) for word in given if word not in _FILLERS} or set(given)
    words |= {plain for plain, fancier in _PLAIN.items() if not words.isdisjoint(fancier.split())}
    if described := _DESCRIBES.get(_singular(trait_key(key).rpartition(" ")[2])):
        words.add(described)
    return sorted(words)


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 and not word.endswith("ss") else word
