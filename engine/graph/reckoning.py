"""Ages, birth dates, deadlines and the days that pass, as numbers that a rule can compare."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

from storygraph.engine.graph.moments import told_of
from storygraph.engine.record.story import Story
from storygraph.schema.facts import Fact
from storygraph.schema.when import When, days_of

_AGE_KEYS = ("age", "aged", "years old")
_BIRTH_KEYS = ("born", "birth", "birth date", "birthdate", "date of birth", "birthday", "birth year", "year of birth")
_SMALL = re.findall(
    r"\w+",
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen""",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS = {word: n for n, word in enumerate(_SMALL, 1)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_AGE = re.compile(r"(?:aged? )?(.+?)(?: years?(?: old| of age)?)?")
_COUNT_FROM_ONE = ("ko", "zh", "ja", "vi")  # by tradition a child is one at birth, and two at the next New Year


def reckonings(story: Story, tenses: Mapping[str, str], opens_line: Collection[str]) -> dict[str, dict[str, int]]:
    """For each present scene, the `told` at which its line opens, and the days that the line has counted so far.

    At least the difference in days passes between two scenes of one line. A story that says "two days later" only now
    and then is on no calendar, so its scenes' bounds cannot tell this.
    """
    counted: dict[str, dict[str, int]] = {}
    line, days, last = 0, 0, None
    for scene in story.scenes.values():
        if tenses[scene.id] != "present":
            continue
        when = (scene.facts.mode == "real" and scene.facts.when) or When()
        if scene.id in opens_line:
            line, days = told_of(scene.chapter, scene.number), 0
        elif last and when.days is not None and when.days >= 0 and when.after in (None, last):
            days += when.days
        counted[scene.id] = {"line_from": line, "days_passed": days}
        last = scene.id
    return counted


def is_unbroken(when: When) -> bool:
    """`continues` alone allows any gap. With no word of a new day or hour, it is taken to mean none."""
    return when.continues and not (when.days or when.time or when.date or when.day is not None)


def figures(fact: Fact, language: str) -> dict[str, int | list[int] | None]:
    """What a trait or a deadline adds to its edge."""
    if fact.when:
        span = fact.when.span
        return {"due_days": fact.when.days, "due_day": fact.when.day, "due_date": span[1] if span else None}
    key = _plain(fact.key or "")
    if key in _AGE_KEYS:
        return {"years": _years(_plain(fact.value or ""))}
    if key in _BIRTH_KEYS:
        # `born` may as well hold a place, or a date in a calendar of the story's own.
        with suppress(ValueError):
            if span := days_of((fact.value or "")[:100]):
                head_start = 731 if language.partition("-")[0] in _COUNT_FROM_ONE else 0
                return {"born": [span[0] - head_start, span[1]]}
    return {}


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("-", " ").replace("_", " ").split())


def _years(value: str) -> int | None:
    """None unless it is exact: `about forty`, `forties` and `boy` bind nothing."""
    match found[1].split() if (found := _AGE.fullmatch(value)) else []:
        case [digits] if digits.isdecimal() and len(digits) <= 5:
            return int(digits)
        case [word]:
            return _NUMBERS.get(word)
        case [tens, units] | [units, "and", tens] if tens in _TENS and units in _SMALL[:9]:
            return _NUMBERS[tens] + _NUMBERS[units]
    return None
