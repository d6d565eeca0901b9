"""The word lists of english.toml, in a shape that is quick to match."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import product


class Phrases:
    """Phrases of one or more lower-case words, where `a|b` stands for either word."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._phrases = {
            phrase for entry in entries for phrase in product(*(word.split("|") for word in entry.split())) if phrase
        }
        self._firsts = {phrase[0] for phrase in self._phrases}
        self._lengths = sorted({len(phrase) for phrase in self._phrases}, reverse=True)

    def at(self, words: Sequence[str], start: int) -> int:
        """The length of the longest phrase that starts there, or 0."""
        if not 0 <= start < len(words) or words[start] not in self._firsts:
            return 0
        fitting = (length for length in self._lengths if start + length <= len(words))
        return next((length for length in fitting if tuple(words[start : start + length]) in self._phrases), 0)

    def before(self, words: Sequence[str], stop: int) -> int:
        """The length of the longest phrase that ends just before there, or 0."""
        fitting = (length for length in self._lengths if length <= stop)
        return next((length for length in fitting if tuple(words[stop - length : stop]) in self._phrases), 0)

    def within(self, words: Sequence[str]) -> bool:
        return any(self.at(words, start) for start, word in enumerate(words) if word in self._firsts)


@cache
def english() -> dict[str, Phrases]:
    """Each list by its name. The verbs also give `doing` (-ing forms), `present` and `past`."""
    data = tomllib.loads(files(__package__).joinpath("english.toml").read_text(encoding="utf-8"))
    lists = {name: entries.split(",") for name, entries in data["phrases"].items()}
    for name, entries in data["verbs"].items():
        for entry in entries.split(","):
            forms, _, rest = entry.strip().partition(" ")
            present, past, *doing = forms.split("/")
            lists.setdefault(name, []).append(f"{present}|{past} {rest}")
            lists.setdefault("present", []).append(present)
            lists.setdefault("past", []).append(past)
            lists.setdefault("doing", []).extend(doing)
    lists["deeds"] += lists["voicings"]
    return {name: Phrases(entries) for name, entries in lists.items()}
