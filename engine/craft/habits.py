"""The habits that edits can show in a language, from the files in `habit_files/`."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from storygraph.engine.craft.tables import table

Way = Literal["less", "more"]
KINDS = ("register", "pacing", "syntax")
# Not in the files, since it stands for as many habits as there are words.
WORD = "word"


@dataclass(frozen=True)
class Habit:
    name: str
    kind: str
    less: list[str]  # what the log calls the shift, and then the rule, if it makes one
    more: list[str]
    marks: str = ""
    unless: str = ""
    traded: str = ""
    kept_by: str = ""  # a habit which, where it shows, accounts for this one's marks
    reach: int = 6
    whole: bool = False
    where: str = ""
    named: bool = False
    neutral: bool = False

    def marks_in(self, sentence: str) -> list[re.Match[str]]:
        found = _pattern(self.marks).finditer(sentence)
        return [mark for mark in found if not (self.unless and _pattern(self.unless).fullmatch(sentence, *mark.span()))]

    def trades_in(self, sentence: str) -> int:
        return len(_pattern(self.traded).findall(sentence))


@dataclass(frozen=True)
class Habits:
    habits: dict[str, Habit]
    plain_words: frozenset[str]
    heading: str
    before: str
    after: str
    nothing: str
    swap: list[str]
    drop: list[str]

    def wording(self, key: str) -> list[str]:
        """What the log calls a shift, and then its rule, if it has one. Empty for another language's habit."""
        name, _, rest = key.partition(":")
        if name == WORD:
            old, _, new = rest.partition(">")
            return [line.format(old=old, new=new) for line in (self.swap if new else self.drop)]
        habit = self.habits.get(name)
        return [] if habit is None else habit.less if rest == "less" else habit.more

    def kind_of(self, key: str) -> str:
        habit = self.habits.get(key.partition(":")[0])
        return habit.kind if habit else "register"


def opposite(key: str) -> str:
    name, _, rest = key.partition(":")
    if name == WORD:
        return f"{WORD}:{'>'.join(reversed(rest.split('>')))}"
    return f"{name}:{'more' if rest == 'less' else 'less'}"


@cache
def habits_of(language: str) -> Habits:
    """A language without a file has the neutral habits, worded in English."""
    code, english = language.partition("-")[0], table("habit_files", "en")
    own: dict[str, Any] = table("habit_files", code) if code in ("en", "ko") else {"habits": {}, "plain_words": ""}
    neutral = {name: fields for name, fields in english["habits"].items() if fields.get("neutral")}
    merged = {name: neutral.get(name, {}) | own["habits"].get(name, {}) for name in (*own["habits"], *neutral)}
    habits = {name: Habit(name, **fields) for name, fields in merged.items()}
    fields: dict[str, Any] = {**english, **own, "habits": habits, "plain_words": frozenset(own["plain_words"].split())}
    return Habits(**fields)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source.replace("\n", ""), re.IGNORECASE)
