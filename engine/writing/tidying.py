"""What a model leaves around and in a scene that is no part of the story: removed where that is safe, or flagged."""

import re
from collections.abc import Iterator

from storygraph.engine.length import count_words
from storygraph.engine.record.story import Story
from storygraph.schema.facts import Doubt

_TAGS = "think|thinking|reasoning|scratchpad"
_REASONING = re.compile(rf"<({_TAGS})>.*?</\1>|</?(?:{_TAGS}|scene|prose)>", re.DOTALL | re.IGNORECASE)
_RULE = r"(?:[-*_] ?){3,}|```\w*"
_OPENING = re.compile(
    rf"{_RULE}|#{{1,6}} .*|\*\*[^*]{{1,80}}(?<![.!?])\*\*|(?:title|scene):.{{0,80}}"
    r"|[*_\[(]*(?:chapter|scene) (?:\d[\d.]*|[a-z]+)(?: ?[:,—–-].{0,80})?[*_\])]*"
    r"|(?:sure|certainly|of course|okay|absolutely)! .{0,120}\b(?:scene|draft)\b.{0,80}",
    re.IGNORECASE,
)
_HANDING_OVER = re.compile(
    r"(?:(?:sure|certainly|of course|okay)[!,.] )?(?:here(?: is|['’]s)|below is) "
    r"(?:the|your|a|my)\b[^.!?:\n]{0,40}\b(?:scene|draft|chapter|continuation)\b(?:[^.!?:\n]{0,120}:|\.(?=\n))\s*",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    rf"{_RULE}|[*_\[(]*(?:word count\b.*|(?:about |approx\S* |~)?[\d,]+ words|end of (?:the )?(?:scene|chapter)[\d. ]*)"
    r"[.*_\])]*|(?:let me know if|would you like me to|i hope this (?:scene|draft|meets|captures))\b"
    r".*\b(?:scene|draft|changes?|revis\w+|adjust\w*|continue)\b.*",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"""[^"“]{0,120}\bI(?: can(?:['’]t|not)| won['’]t| must decline to|(?: am|['’]m) (?:unable|not able) to) """
    r"(?:help with|help you with|assist|comply|fulfil+"
    r"|(?:write|continue|create|generate|provide|produce) (?:th|such|any))",
    re.IGNORECASE,
)
_SCAFFOLDING = re.compile(r"\bscene \d+(?:\.\d+)?\b|\b(?:as|back) in (?:chapter \d+|\d+\.\d+)\b", re.IGNORECASE)
_HYPHENATED = re.compile(r"(?<![\w-])[^\W\d_]\w*(?:-\w+)+(?![\w-])")
_LONGEST_REFUSAL = 120


def is_refusal(reply: str) -> bool:
    return count_words(reply) < _LONGEST_REFUSAL and bool(_REFUSAL.match(reply))


def tidy(reply: str, story: Story) -> str:
    """Empty if nothing but remarks was there."""
    text = _REASONING.sub("", reply.replace("\r\n", "\n")).strip() + "\n"
    if handing_over := _HANDING_OVER.match(text):
        text = text[handing_over.end() :]
    lines = text.split("\n")
    while lines and (not lines[0].strip() or _OPENING.fullmatch(lines[0].strip())):
        del lines[0]
    while lines and (not lines[-1].strip() or _CLOSING.fullmatch(lines[-1].strip())):
        del lines[-1]

    def in_words(found: re.Match[str]) -> str:
        """`old-pete` becomes Old Pete, where the id is only the name with hyphens."""
        name, words = story.cast.names.get(found[0], ""), found[0].replace("-", " ")
        start = name.lower().find(words)
        return found[0] if start < 0 else name[start : start + len(words)]

    return _HYPHENATED.sub(in_words, "\n".join(lines)) + "\n" if lines else ""


def flagged(prose: str, story: Story) -> Iterator[Doubt]:
    """What may be the story's scaffolding showing through, though only its writer can say."""
    for found in _SCAFFOLDING.finditer(prose):
        yield Doubt(quote=found[0], note=f"“{found[0]}” speaks of the book's numbering, not of the story.")
    for word in dict.fromkeys(_HYPHENATED.findall(prose)):
        is_id = word in story.scenes or word in story.cast.ids
        if is_id and word not in story.cast.names.get(word, "").lower():
            yield Doubt(quote=word, note=f"“{word}” is an id from the story's files, and may not be meant as prose.")
