"""The names that a written word may be a form of, in languages that join endings or particles to a name."""

import re
from functools import lru_cache

_PARTICLES = re.compile(
    "(?:씨|님)?이?(?:은|는|가|을|를|의|에게서?|한테서?|께서?|에서?|와|과|랑|하고|으?로|도|만|부터|까지|보다|처럼|마저|조차"
    "|아|야|여|나|다|라고|라는|었다|였다|입니다){0,2}"
)
# "And", "so", "with", "to" and "like" are written as part of the next word.
_CLITICS = re.compile("[وف]?[بلك]?")
_VOWEL_SIGNS = re.compile("[\u064b-\u065f]")
# Each Russian case ending, with the endings that the name may have in the nominative.
_CASES = {
    "а": ("",), "у": ("", "а"), "ом": ("", "ий", "ой"), "е": ("", "а", "я", "й", "ь"), "ым": ("", "ый", "ой"),
    "ы": ("а",), "и": ("а", "я", "ь", "й"), "ой": ("а", "ая"), "ей": ("а", "я"), "ю": ("я", "й", "ь"),
    "я": ("й", "ь"), "ем": ("й", "ь", ""), "ём": ("ь",), "ью": ("ь",), "ого": ("ий", "ый", "ой"),
    "ому": ("ий", "ый", "ой"), "им": ("ий",), "ую": ("ая",),
}  # fmt: skip
_SHORTEST_STEM = 2


@lru_cache(maxsize=65_536)
def stems(word: str, german: bool = False) -> tuple[tuple[str, int], ...]:
    """Each name, with how much of the word is its mention. The likeliest comes last: the word itself."""
    found: list[tuple[str, int]] = []
    if "\uac00" <= word[0] <= "\ud7a3":
        cuts = range(max(1, len(word) - 8), len(word))
        found = [(word[:cut], cut) for cut in cuts if _PARTICLES.fullmatch(word, cut)]
    elif "\u0621" <= word[0] <= "\u064a":
        plain = _VOWEL_SIGNS.sub("", word)
        # A short name would be found at the end of everyday words.
        cuts = range(min(2, len(plain) - 3), -1, -1)
        found = [(plain[cut:], len(word)) for cut in cuts if _CLITICS.fullmatch(plain, 0, cut)]
    elif "А" <= word[0] <= "Я":
        for ending, nominatives in _CASES.items():
            if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= _SHORTEST_STEM:
                found += [(stem + nominative, len(word)) for nominative in nominatives]
    elif german and word.istitle() and word.endswith("s"):
        found = [(word[:-1], len(word))]
    return (*found, (word, len(word)))
