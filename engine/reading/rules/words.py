"""The word lists of english.toml and naming.toml, in a shape that is quick to match."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any


class Phrases:
    """Phrases of one or more lower-case words, where `a|b` stands for either word."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._phrases = {
            phrase for entry in entries for phrase in product(*(word.split("|") for word in entry.split())) if phrase
        }
        self._firsts = {phrase[0] for phrase in self._phrases}
        # A phrase's longest word is its rarest, and most sentences have none of them.
        self._rarest = {max(phrase, key=len) for phrase in self._phrases}
        self._lengths = sorted({len(phrase) for phrase in self._phrases}, reverse=True)

    def at(self, words: Sequence[str], start: int) -> int:
        """The length of the longest phrase that starts there, or 0."""
        if not 0 <= start < len(words) or words[start] not in self._firsts:
            return 0
        for length in self._lengths:
            if start + length <= len(words) and tuple(words[start : start + length]) in self._phrases:
                return length
        return 0

    def before(self, words: Sequence[str], stop: int) -> int:
        """The length of the longest phrase that ends just before there, or 0."""
        fitting = (length for length in self._lengths if length <= stop)
        return next((length for length in fitting if tuple(words[stop - length : stop]) in self._phrases), 0)

    def within(self, words: Sequence[str]) -> bool:
        if self._rarest.isdisjoint(words):
            return False
        return any(self.at(words, start) for start, word in enumerate(words) if word in self._firsts)


@cache
def english() -> dict[str, Phrases]:
    """Each list by its name. The verbs also give `doing` (-ing forms), `present` and `past`."""
    data = _load("english.toml")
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
    lists["tags"] = lists["speech"] + lists["voicings"]
    lists["mortal"] = [entry for name in ("deaths", "past_deaths", "killings", "fatally") for entry in lists[name]]
    return {name: Phrases(entries) for name, entries in lists.items()}


def has_any(words: Sequence[str], *names: str) -> bool:
    """Whether the words hold a phrase from one of these lists of `english`."""
    return any(english()[name].within(words) for name in names)


@cache
def naming() -> dict[str, frozenset[str]]:
    """Each list by its name. `titles` is all of them, and `men` and `women` are given names with their short forms."""
    data = _load("naming.toml")
    lists = {name: frozenset(entries.split()) for name, entries in (data["titles"] | data["words"]).items()}
    lists["hers"] |= lists["wifes"] | lists["maidens"]
    lists["titles"] = lists["his"] | lists["hers"] | lists["ranks"] | lists["epithets"]
    for name, key in (("men", "his"), ("women", "hers")):
        given = frozenset(data["given"][key].split())
        lists[name] = given | {short for short, full in full_names().items() if full & given}
    lists["given"] = lists["men"] | lists["women"]
    return lists


@cache
def full_names() -> dict[str, frozenset[str]]:
    """The given names that each nickname may stand for."""
    found: dict[str, frozenset[str]] = {}
    for full, shorts in _load("naming.toml")["nicknames"].items():
        for short in shorts.split():
            found[short] = found.get(short, frozenset()) | {full}
    return found


@cache
def colours(part: str) -> dict[str, frozenset[str]]:
    """For `eye` or `hair`, each colour word with the hues that it may mean. Words that share a hue can both be true."""
    found: dict[str, frozenset[str]] = {}
    for hue, words in _load("english.toml")[part].items():
        for word in words.split():
            found[word] = found.get(word, frozenset()) | {hue}
    return found


def is_english(language: str) -> bool:
    return language.lower().replace("_", "-").partition("-")[0] == "en"


@cache
def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))
