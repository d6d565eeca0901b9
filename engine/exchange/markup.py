"""Story text as Markdown that shows it unchanged, and the small grammar that the templates need."""

import re
from collections.abc import Iterable
from urllib import parse

from storygraph.engine.plain_text import counted as counted

_UNSEEN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
# Only what Markdown would act on, so that the raw file still reads as prose.
# Obsidian also acts on %%comments%%, ==highlights== and #tags.
_INLINE = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|#$|(?<=%)%|(?<==)=|(?<= )#(?=[^\W\d])")
_OPENS_BLOCK = re.compile(r"\d+(?=[.)](?: |$))|(?=[-+=>]|#.)")
_ENDED = re.compile(r"[.?!…。？！][\"'”’)」]*$")


def one_line(text: str) -> str:
    return _UNSEEN.sub(" ", text).strip()


def literal(text: str | None) -> str:
    """Safe at the start of a line, in a heading, in a table's cell and in a link's label."""
    if not text:
        return ""
    text = _INLINE.sub(r"\\\g<0>", one_line(text)).replace("<", "&lt;")
    if opening := _OPENS_BLOCK.match(text):
        return f"{opening[0]}\\{text[opening.end() :]}"
    return text


def link(label: str, file: str, depth: int) -> str:
    """To a file of the story, from a page that is `depth` folders down."""
    return f"[{label}]({'../' * depth}{parse.quote(file, errors='surrogateescape')})"


def upper_first(words: object) -> str:
    text = str(words)
    # Story text has its brackets escaped, so this one opens a link.
    first = 2 if text.startswith("[") else 1
    return text[:first].upper() + text[first:]


def sentence(words: object) -> str:
    text = upper_first(words)
    return text if not text or _ENDED.search(text) else f"{text}."


def quoted(words: object) -> str:
    """Quotation marks within turn single, as a printer would set them."""
    text = re.sub(r'(?:^|(?<=[ (]))"|“', "‘", str(words))
    return "“" + re.sub('["”]', "’", text) + "”"


def listed(things: Iterable[object], most: int | None = None, quote: bool = False) -> str:
    """`a, b and c`; past `most` things, `a, b and 5 more`."""
    every = list(things)
    # Naming one more is as short as counting it.
    named = every[:most] if most is not None and len(every) > most + 1 else every
    words = [quoted(thing) if quote else str(thing) for thing in named]
    if len(named) < len(every):
        words.append(f"{len(every) - len(named):,} more")
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def duration(hours: float) -> str:
    """Such as `2 days and 3 hours`."""
    if hours == float("inf"):
        return "for ever"
    days, minutes = divmod(round(hours * 60), 24 * 60)
    parts = zip((days, *divmod(minutes, 60)), ("day", "hour", "minute"), strict=True)
    return listed(counted(count, unit) for count, unit in parts if count) or "under a minute"
