"""Names that are one slip of the pen apart: two of the cast, or one of the cast and a word in the prose."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, zip_longest
from typing import NamedTuple

from storygraph.engine.graph.blemishes import sentence_at
from storygraph.schema.entities import Entity

# The look-behind follows the capital so that the search can skip from one capital to the next.
_CAPITALISED = re.compile(r"[A-ZÀ-ÞĀ-ŽΑ-ΩЁ-Я](?<!\w.)[^\W\d_]{3,}")
_WORD = re.compile(r"[^\W\d_]+")
_TITLES = frozenset(
    re.findall(
        r"\w+",
        """mr mrs ms miss dr doctor sir dame lord lady madam madame monsieur herr frau don dona señor señora master
        mistress captain major colonel general sergeant lieutenant inspector detective officer professor father mother
        brother sister aunt uncle king queen prince princess duke duchess count countess baron baroness saint old young
        little big""",
    )
)
_CALENDAR = re.findall(
    r"\w+",
    """january february march april june july august september october november december monday tuesday wednesday
    thursday friday saturday sunday easter christmas""",
)
_SAME_SOUND = str.maketrans("ckqzyw", "kkksiu")
_SAYS = "said|says|asked|asks|replied|answered|whispered|shouted|nodded|smiled|laughed|sighed|shrugged|frowned"
_DID = "stood|sat|went|came|took|saw|knew|thought|felt|held|put|shook|ran|rose|spoke|told|gave|woke|wore|heard|drew"
_SHORTEST = 4
_ANY_SLIP_FROM = 8  # letters; in a shorter name, another consonant makes another name


class Drift(NamedTuple):
    entity: str
    spelling: str
    usual: str
    both: bool  # the scene has the usual spelling too
    line: int
    quote: str


def capitalised(prose: str) -> tuple[str, ...]:
    """Each word of a scene that might be a name, once."""
    return tuple(word for word in dict.fromkeys(_CAPITALISED.findall(prose)) if word.istitle())


def lookalikes(entities: Iterable[Entity]) -> dict[str, list[str]]:
    """For a character, those declared earlier who go by nearly the same name."""
    near: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for entity in entities:
        if entity.kind == "character" and (called := _called(entity.name)):
            for stub in _stubs(called[1]):
                near[stub].append((entity.id, *called))
    crowded = (group for group in near.values() if len({name for *_, name in group}) > 1)
    alike: dict[str, list[str]] = defaultdict(list)
    for (one, title, name), (other, other_title, other_name) in sorted(
        {pair for group in crowded for pair in combinations(group, 2)}
    ):
        # A title tells two people apart.
        if title == other_title and _one_slip(name, other_name) and not _ends_apart(name, other_name):
            alike[other].append(one)
    return dict(alike)


class Spellings:
    """The cast's names. What it finds in a scene depends on them, the language and that scene's prose alone."""

    def __init__(self, entities: Iterable[Entity], language: str) -> None:
        self._declines = not language.startswith("en")
        self._known = {*_TITLES, *_CALENDAR}
        self._bearers: dict[str, list[str]] = defaultdict(list)
        for entity in entities:
            parts = dict.fromkeys(_WORD.findall(" ".join((entity.name, *entity.aliases))))
            self._known.update(map(str.lower, parts))
            if entity.kind == "character" and _called(entity.name):
                for part in parts:
                    if part.istitle() and part.lower() not in _TITLES:
                        self._bearers[part].append(entity.id)
        self._near: dict[str, list[str]] = defaultdict(list)
        for name in self._bearers:
            for stub in _stubs(name):
                self._near[stub].append(name)
        self._cleared: set[str] = set()

    def drifts(self, prose: str, words: tuple[str, ...]) -> Iterator[Drift]:
        """`words` are the scene's `capitalised`. The prose is read again only for one that is close to a name."""
        for word in sorted(set(words) - self._cleared):
            if not (names := self._names_like(word)):
                self._cleared.add(word)
            for name in names:
                if sighting := self._sighting(prose, word, name):
                    yield from (Drift(entity, word, name, name in words, *sighting) for entity in self._bearers[name])

    def _names_like(self, word: str) -> list[str]:
        if word.lower() in self._known:
            return []
        near = {name for stub in _stubs(word) for name in self._near.get(stub, ())}
        return sorted(name for name in near if _is_misspelling(word, name, self._declines))

    def _sighting(self, prose: str, word: str, name: str) -> tuple[int, str] | None:
        """Where the word stands as a name, unless the scene shows it to be a plain word or somebody else."""
        if re.search(rf"\b{word.lower()}\b|\b(?:[Tt]he|[Aa]n?|[Ss]t\.?|Saint|named|called)\s{word}\b", prose):
            return None
        as_a_name = rf"[^\W\d_][,;]? {word}\b|\b{word}(?:['’]s\b| (?:{_SAYS})\b)"
        # At the head of a sentence any word has a capital, so there it must stand in for a name that is missing.
        if name not in prose:
            as_a_name += rf"|\b{word} (?:[a-z]+ed|{_DID})\b"
        sighting = None
        for found in re.finditer(rf"\b{word}\b", prose):
            line, quote = sentence_at(prose, *found.span())
            if re.search(rf"\b{name}\b", quote) or self._is_part_of_another(quote, word):
                return None
            if sighting is None and re.search(as_a_name, quote):
                sighting = line, quote
        return sighting

    def _is_part_of_another(self, quote: str, word: str) -> bool:
        beside = re.findall(rf"(?<=[a-z,] )([A-Z][a-z]+) {word}\b|\b{word} ([A-Z][a-z]+)", quote)
        return any((before or after).lower() not in self._known for before, after in beside)


def _called(name: str) -> tuple[str, str] | None:
    """The title and the first name after it. None for a description, such as `the clerk` or `Ada's father`."""
    words = name.replace(".", " ").split()
    proper = [word for word in words if word.lower() not in _TITLES]
    if not proper or not (proper[0].isalpha() and proper[0].istitle()) or proper[0] == "The":
        return None
    if not proper[-1][0].isupper() and "the" not in proper:
        return None
    # Before a full name a title is seldom used, so it tells nobody apart.
    return " ".join(words[: words.index(proper[0])]).lower() if len(proper) == 1 else "", proper[0]


def _stubs(name: str) -> set[str]:
    """Two names that begin with one sound and are a slip apart share one of these, so few pairs need comparing."""
    if len(name) < _SHORTEST:
        return set()
    sounded = name[0].lower().translate(_SAME_SOUND) + name[1:]
    return {sounded[:cut] + sounded[cut + 1 :] for cut in range(1, len(name) + 1)}


def _one_slip(one: str, other: str) -> bool:
    """One letter is changed, added or dropped, or two change places."""
    same = next((at for at, pair in enumerate(zip_longest(one, other)) if pair[0] != pair[1]), 0)
    one, other = one[same:], other[same:]
    swapped = one[:2] == other[1::-1] and one[2:] == other[2:]
    return one != other and (swapped or one[1:] in (other, other[1:]) or one == other[1:])


def _ends_apart(one: str, other: str) -> bool:
    """The last letter is most of a short name."""
    return one[-1] != other[-1] and max(len(one), len(other)) <= _SHORTEST


def _is_misspelling(word: str, name: str, declines: bool) -> bool:
    # Many languages decline a name, and English makes a plural, an adjective or a woman's name of it.
    derived = word in (f"{name}s", f"{name}n", f"{name}a") or name == f"{word}a"
    # A Slavic name gives a pet name, or a village's, in -ka.
    if word == f"{name.removesuffix('a')}ka":
        return False
    if _ends_apart(word, name) or (word[-1] != name[-1] and (declines or derived)):
        return False
    alike = _consonants(word) == _consonants(name) or sorted(word) == sorted(name)
    return (alike or (len(name) >= _ANY_SLIP_FROM and word[-1] == name[-1])) and _one_slip(word, name)


def _consonants(word: str) -> str:
    plain = unicodedata.normalize("NFD", word.lower()).translate(_SAME_SOUND)
    return re.sub(r"(.)\1+", r"\1", re.sub(r"[aeiouhаеиоуыэюяё\u0300-\u036f]", "", plain))
