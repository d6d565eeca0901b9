"""The guard's word lists, one file to a language, and the worn phrases that a text has from them."""

from dataclasses import dataclass, field
from functools import cache, lru_cache

from storygraph.engine.craft.phrases import Hit, Phrases, apart, as_typed
from storygraph.engine.craft.tables import table
from storygraph.engine.craft.text import covered
from storygraph.schema.guard import Guard

LISTED = ("en", "ko")


@dataclass(frozen=True)
class WordLists:
    own: str = ""
    stock: str = ""
    cliches: str = ""
    tics: str = ""
    common: str = ""
    details: str = ""
    tense: dict[str, str] = field(default_factory=dict)
    person: dict[str, str] = field(default_factory=dict)
    poetics: dict[str, str] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)


@cache
def word_lists(language: str) -> WordLists:
    """Empty for a language that has none."""
    if (code := language.partition("-")[0]) not in LISTED:
        return WordLists()
    return WordLists(**table("guard_words", code))


def cliches_in(prose: str, language: str = "en", own: Guard | None = None) -> list[Hit]:
    """Clichés and the stock phrases of model prose, in order. `own` is the story's [guard]."""
    own = own or Guard()
    return apart(hit for hit in listed_in(prose, language, own.cliches, (), own.allow) if hit.kind != "tics")


def listed_in(
    prose: str, language: str, cliches: tuple[str, ...], refused: tuple[str, ...], allowed: tuple[str, ...]
) -> list[Hit]:
    """Of the kinds `refused`, `stock-phrase`, `cliche`, `own-cliche` and `tics`. They may overlap."""
    hits = _phrases(language, cliches, refused, allowed).find(prose)
    excused = covered(((hit.start, hit.end) for hit in hits if hit.kind == "allowed"), len(prose))
    return [hit for hit in hits if excused.find(1, hit.start, hit.end) < 0]


@lru_cache(maxsize=16)
def _phrases(language: str, cliches: tuple[str, ...], refused: tuple[str, ...], allowed: tuple[str, ...]) -> Phrases:
    lists = word_lists(language)
    kinds = {
        "allowed": map(as_typed, allowed),
        "refused": map(as_typed, refused),
        "own-cliche": map(as_typed, cliches),
        "stock-phrase": lists.stock.splitlines(),
        "cliche": lists.cliches.splitlines(),
        "tics": lists.tics.splitlines(),
    }
    return Phrases(((kind, phrase) for kind, phrases in kinds.items() for phrase in phrases), lists.own)
