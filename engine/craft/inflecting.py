"""The forms in which a word of a lexicon may stand in a sentence. By rule, as an analyser is too slow."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import partial

_letters = partial(unicodedata.normalize, "NFD")

# Hangul's letters, as decomposition gives them.
_A, _AE, _EO, _YEO, _O, _WA, _WAE, _OE, _U, _WEO, _EU, _I = (
    "\u1161\u1162\u1165\u1167\u1169\u116a\u116b\u116c\u116e\u116f\u1173\u1175"
)
_FINAL_D, _FINAL_L, _FINAL_B, _FINAL_H, _NO_SOUND, _R = "\u11ae\u11af\u11b8\u11c2\u110b\u1105"
_CONTRACTED = {_I: _YEO, _O: _WA, _U: _WEO, _OE: _WAE}

_PARTICLE = re.compile(
    r"(?:들)?(?:[은는이가을를의에도만과와로엔]|으로|에서|에는|에도|에게|에선|까지|부터|처럼|같이|마다|이다|이었다|였다|이나|이야)?"
)
# What may follow a verb's stem of one syllable, which would otherwise match every noun that begins so.
_ENDING = re.compile(
    _letters(
        "\u11bb.*|[\u11ab\u11af\u11b7](?:다|다고|까|지)?|(?:었|았|겠|는|으|면서|다가|지만|니까|어서|아서|도록|습니).*"
        "|다|고|며|면|자|게|지|기|던|니|어|아|은|을|듯|서|도|요|어요|아요|기도|고는"
    )
)


def english_forms(word: str) -> set[str]:
    if len(word) < 3:
        return {word}
    root = word[:-1] if word.endswith("e") else word
    bent = word[:-1] + "i" if re.search("[^aeiou]y$", word) else word
    doubled = word + word[-1] if re.fullmatch("[^aeiou]*[aeiou][bdgmnpt]|regret", word) else root
    plural = bent + "es" if bent != word or word.endswith(("s", "x", "ch", "sh")) else word + "s"
    past = bent + "ed" if bent != word else doubled + "ed"
    derived = {bent + ending for ending in ("ly", "ness", "ful", "fully")}
    return {word, plural, f"{word}'s", past, doubled + "ing", doubled + "ingly", past + "ly", *derived}


def korean_stems(entry: str) -> set[str]:
    """In letters, so that 슬프 is the beginning of 슬픈, and 슬퍼 of 슬펐다."""
    if not _is_verb(entry):
        return {_letters(entry)}
    stem = _letters(entry[:-1])
    head, last = stem[:-1], stem[-1]
    stems = {stem}
    if entry.endswith("하다"):
        stems.add(head + _AE)
    elif entry.endswith("르다") and len(entry) > 2:
        stems |= {stem[:-2] + _FINAL_L + _R + vowel for vowel in (_A, _EO)} | {head + _EO}
    elif last == _EU:
        stems |= {head + _A, head + _EO}
    elif last in _CONTRACTED:
        stems.add(head + _CONTRACTED[last])
    elif last == _FINAL_B and entry not in ("씹다", "잡다", "집다", "입다"):
        stems |= {head + _NO_SOUND + vowel for vowel in (_U, _WEO)}
    elif last == _FINAL_H and len(entry) > 2:
        stems |= {head + "\u11ab", head[:-1] + _AE}
    elif last == _FINAL_L and len(entry) > 2:
        stems |= {head + "\u11ab", head + _letters("는")}
    elif last == _FINAL_D and entry in ("걷다", "깨닫다", "묻다"):
        stems.add(head + _FINAL_L + _NO_SOUND + _EO)
    return stems


def korean_entries(word: str, stems: Mapping[str, set[str]]) -> Iterator[str]:
    """The entries of which this word is a form."""
    letters = _letters(word[:12])
    for cut in range(2, len(letters) + 1):
        for entry in stems.get(letters[:cut], ()):
            if _is_verb(entry):
                fits = len(entry) > 2 or cut == len(letters) or bool(_ENDING.fullmatch(letters, cut))
            else:
                fits = word.startswith(entry) and (len(entry) > 1 or bool(_PARTICLE.fullmatch(word, 1)))
            if fits:
                yield entry


def _is_verb(entry: str) -> bool:
    return len(entry) > 1 and entry.endswith("다") and entry != "바다"
