"""How long a text is, for a writer and for a model."""

import re

# Thai, Lao, kana and Han: scripts that put no space between words.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(f"[{UNSPACED}]|[^\\s{UNSPACED}]*[^\\W{UNSPACED}][^\\s{UNSPACED}]*")


def count_words(text: str) -> int:
    """Words, or characters in a script without spaces."""
    return len(text.split()) if text.isascii() else len(_WORD.findall(text))


def estimate_tokens(text: str) -> int:
    """A little over what common tokenisers count. Bytes track tokens across scripts better than characters do."""
    return -(-len(text.encode(errors="replace")) * 2 // 7)
