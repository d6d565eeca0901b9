"""How long a text is, for a writer and for a model."""

import re
import unicodedata

from storygraph.engine.languages import language_of

# Thai, Lao, kana and Han: scripts that put no space between words.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# Looking behind keeps a long row of dashes from being searched again at each of them.
_WORD = re.compile(f"[{UNSPACED}]|(?<![^\\s{UNSPACED}])[^\\s{UNSPACED}]*[^\\W{UNSPACED}][^\\s{UNSPACED}]*")
# Markdown's scene breaks, heading marks, stars and escapes, none of which a reader sees as a character.
_MARKUP = re.compile(r"^[ \t]*(?:[-*_][ \t]*){3,}$|^#{1,6} |^> ?|\\(?=[!-/:-@\[-`{-~])|(?<!\\)\*", re.MULTILINE)


def count_words(text: str) -> int:
    """Words, or characters in a script without spaces."""
    return len(text.split()) if text.isascii() else len(_WORD.findall(text))


def length_of(text: str, language: str) -> int:
    """In the unit of the language with this code. Punctuation is a character, and a line break is none."""
    counting = language_of(language)
    if counting.unit == "words":
        return count_words(text)
    lines = _MARKUP.sub("", unicodedata.normalize("NFC", text)).splitlines()
    space = " " if counting.counts_spaces else ""
    return sum(len(space.join(line.split())) for line in lines)


def as_words(length: int, language: str) -> int:
    """A length that `length_of` gave, as a generous limit for `count_words`."""
    counting = language_of(language)
    return round(length / counting.per_word) if counting.counts_spaces else length


def estimate_tokens(text: str) -> int:
    """A little over what common tokenisers count. Bytes track tokens across scripts better than characters do."""
    return -(-len(text.encode(errors="replace")) * 2 // 7)
