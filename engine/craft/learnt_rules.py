"""The marked section of POETICS.md. Rules are only ever added to it, so whatever the author does there stands."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Postfix, Prefix

from storygraph.engine.craft.habits import Habits
from storygraph.engine.craft.shifts import Shift

_OPENING = "<!-- storygraph: rules learnt from your edits. Reword or delete any, and it stays so. -->"
_OPENS = re.compile(r"<!-- storygraph: rules learnt\b")
_CLOSES = re.compile(r"<!-- storygraph: end of the learnt rules\b(?:\. Given once: ([^\r\n]*?))? ?-->")
_COMMENT_DASHES = re.compile(r"(?<=<!)--+|--+(?=>)")
_CONTEXT = 30  # characters on each side of what differs
_LONGEST_EXAMPLE = 150
_MOST_NAMED = 4


def parted(poetics: str) -> tuple[str, str]:
    """The author's own text, and the marked section."""
    opens = _OPENS.search(poetics)
    closes = opens and _CLOSES.search(poetics, opens.end())
    if not (opens and closes):
        return poetics, ""
    return poetics[: opens.start()] + poetics[closes.end() :], poetics[opens.start() : closes.end()]


def given_in(poetics: str) -> list[str]:
    return [key for closing in _CLOSES.finditer(poetics) for key in (closing[1] or "").split("; ") if key]


def with_rules(poetics: str, rules: dict[str, str], habits: Habits) -> str:
    """Every character of `poetics` stays, but for the list in the closing mark."""
    newline = "\r\n" if "\r\n" in poetics else "\n"
    closes = _CLOSES.search(poetics)
    keys = "; ".join(dict.fromkeys([*given_in(poetics), *rules]))
    lines = [
        *(f"- {rule}" for rule in rules.values()),
        f"<!-- storygraph: end of the learnt rules. Given once: {keys} -->",
    ]
    if closes:
        head, tail = poetics[: closes.start()], poetics[closes.end() :]
        return head + newline * (not head.endswith("\n")) + newline.join(lines) + tail
    head = poetics if poetics.strip("\ufeff \r\n") else f"{poetics}# Poetics{newline}"
    section = ["", _OPENING, f"## {habits.heading}", "", *lines, ""]
    return head + newline * (not head.endswith("\n")) + newline.join(section)


def rule_line(key: str, shifts: Sequence[Shift], habits: Habits) -> str:
    """With the shortest example, since it goes into every brief and should give little of the plot away."""
    rule, habit = habits.wording(key)[1], habits.habits.get(key.partition(":")[0])
    if habit and habit.named and key.endswith(":less"):
        counts = Counter(word for shift in shifts for word in shift.words)
        rule = f"{rule.removesuffix('.')} ({', '.join(word for word, _ in counts.most_common(_MOST_NAMED))})."
    shortest = min(shifts, key=lambda shift: (len(shift.before) < 15, len(shift.before) + len(shift.after)))
    return f"{rule} {example(shortest, habits)}"


def example(shift: Shift, habits: Habits) -> str:
    same_start = Prefix.similarity(shift.before, shift.after)
    same_end = Postfix.similarity(shift.before[same_start:], shift.after[same_start:])
    before, after = (_excerpt(text, same_start, same_end) or habits.nothing for text in (shift.before, shift.after))
    return f"{habits.before}: {before} {habits.after}: {after}" if shift.before else f"{habits.after}: {after}"


def _excerpt(text: str, same_start: int, same_end: int) -> str:
    start = text.rfind(" ", 0, max(same_start - _CONTEXT, 0)) + 1
    end = min(len(text) - same_end + _CONTEXT, start + _LONGEST_EXAMPLE)
    end = space if (space := text.find(" ", end, end + _CONTEXT)) > 0 else min(end + _CONTEXT, len(text))
    shown = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
    # Prose that opened a comment would hide the rest of the poetics.
    return f"“{_COMMENT_DASHES.sub('-', shown)}”" if text else ""
