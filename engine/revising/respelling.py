"""Where a text bears an entity's name, whole or in part, and what it should say there instead."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from storygraph.engine.length import UNSPACED
from storygraph.engine.record.inflections import stems
from storygraph.engine.record.names import Names
from storygraph.engine.revising.grammar import Edit, case_forms, fitted, opens_sentence
from storygraph.schema.entities import Entity

_JOINED = f"{UNSPACED}\uac00-\ud7a3"
# \w leaves out combining accents and the vowel signs of Hebrew, Arabic and Indic scripts.
_LETTER = f"(?:[^\\W_{_JOINED}]|[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff])"
_HAN = re.compile("[\u3400-\u9fff]")
_GAP = re.compile(r"[\s・·]+")
_ARTICLE = re.compile(r"(?:the|an?)\s+(?=\S)", re.IGNORECASE)
_DETERMINER = re.compile(r"\b(?:the|an?|my|his|her|your|our|their|last|free|own|good|ill|God['’]s) \Z", re.IGNORECASE)
_ASKING = re.compile(r"\s+(?:do\b|(?!\w+(?:ed|s)\b)\w[^.!,;:\"”—]*\?)")
_MODALS = ("will", "may", "can")
_SENTENCES = ("secret", "thread", "event", "motif")


@dataclass(frozen=True)
class Place:
    """One place where the name stands."""

    start: int
    end: int
    edit: Edit | None  # None if it is left as it is
    sure: bool


def name_pairs(entity: Entity, old: str, new: str, language: str) -> dict[str, str]:
    """What each way of writing the name becomes: the whole of it, and the parts that stand alone."""
    pairs = {old: new}
    if article := _ARTICLE.match(old):
        rest = old[article.end() :]
        pairs |= {rest: _ARTICLE.sub("", new, 1) if _ARTICLE.match(new) else new} if " " in rest else {}
    elif entity.kind == "character":
        olds, news = _parts(entity, old), _parts(entity, new) or [new]
        if len(olds) == 1:
            pairs.setdefault(olds[0], news[-1])
        elif olds and len(news) > 1:
            pairs |= {olds[0]: news[0], olds[-1]: news[-1]}
        elif olds and news[0] not in olds:
            pairs[olds[0]] = news[0]
        if len(olds) > 1 and len(news) > 1 and (title := old.partition(olds[0])[0]):
            pairs[old.removeprefix(title)] = new[new.find(news[0]) :]
        pairs |= dict(_unspaced_parts(entity, old, new))
    for part, other in list(pairs.items()):
        pairs |= {form: to for form, to in case_forms(part, other, language).items() if form not in pairs}
    return {part: other for part, other in pairs.items() if part != other}


def _parts(entity: Entity, name: str) -> list[str]:
    """The words that would be taken for the name on their own, which a title would not."""
    names = Names([Entity(id="0", kind=entity.kind, name=name)])
    return [word for word in _GAP.split(name) if names.resolve(word)]


def _unspaced_parts(entity: Entity, old: str, new: str) -> Iterator[tuple[str, str]]:
    """No space shows where such a name divides, but an alias does, or the family name of a Korean."""
    if not re.fullmatch(f"[{_JOINED}]+", old):
        return
    if Names([entity.model_copy(update={"name": old, "aliases": ()})]).resolve(old[1:]) and len(new) > 1:
        yield old[1:], new[1:] if re.fullmatch("[가-힣]{3}", new) else new
    for alias in entity.aliases:
        rest, same_length = len(old) - len(alias), len(new) == len(old)
        if rest and old.startswith(alias) and (same_length or new.endswith(old[-rest:])):
            yield alias, new[:-rest] or new
        elif rest and old.endswith(alias) and (same_length or new.startswith(old[:rest])):
            yield alias, new[rest:] or new


class Respelling:
    def __init__(
        self,
        pairs: dict[str, str],
        bearers: Collection[str],
        cast: Iterable[Entity],
        language: str,
        everyday: Collection[str] = (),
        everywhere: bool = False,
    ) -> None:
        """`everyday` holds those of the names that the book also uses as words. `everywhere` spares no doubtful one."""
        self._pairs = sorted(pairs.items(), key=lambda pair: -len(pair[0]))
        self._bearers, self._language, self._everywhere = set(bearers), language.lower(), everywhere
        self._everyday = {*everyday, *_MODALS}
        self._pattern = re.compile("|".join(f"({_pattern(old)})" for old, _ in self._pairs))
        # Forms that cannot be changed by rule are still worth the author's look.
        near = [
            rf"{re.escape(old[:-1])}[а-яё]{{1,4}}" if "А" <= old[0] <= "Я" else rf"{re.escape(old)}e?s"
            for old in pairs
            if old.isalpha() and old[0].isupper() and len(old) > 2
        ]
        self._near = re.compile(rf"(?<!{_LETTER})(?:{'|'.join(near) or '(?!)'})(?!{_LETTER})")
        entities = list(cast)
        self._person = any(entity.kind == "character" for entity in entities if entity.id in self._bearers)
        self._names = Names(filter(None, map(self._as_rival, entities)), language)

    def _as_rival(self, entity: Entity) -> Entity | None:
        """Without the names that only speak of the bearer, as `Wilf's pipe` does, and so change with it."""

        def speaks_of_it(name: str) -> bool:
            found = self._pattern.search(name)
            if not found or entity.id in self._bearers:
                return False
            possessive = re.match("['’]|の|的|의", name[found.end() :])
            return bool(possessive) or entity.kind in _SENTENCES or (not self._person and entity.kind != "character")

        names = [name for name in (entity.name, *entity.aliases) if not speaks_of_it(name)]
        return entity.model_copy(update={"name": names[0], "aliases": tuple(names[1:])}) if names else None

    def places(self, text: str) -> list[Place]:
        """In order. A name that is plainly someone else's is not among them. `text` is in NFC."""
        found, near = list(self._pattern.finditer(text)), list(self._near.finditer(text))
        if not found and not near:
            return []
        mentions = self._names.weigh(text)
        starts = [mention.start for mention, _ in mentions]
        places, taken = [], {at for match in found for at in range(*match.span())}
        for match in (*found, *(match for match in near if match.start() not in taken)):
            at = bisect_right(starts, match.start()) - 1
            mention, sure = mentions[at] if at >= 0 and mentions[at][0].end > match.start() else (None, False)
            if (mention and mention.entity not in self._bearers) or (not mention and _is_inside_a_word(text, match)):
                continue
            if match.re is self._near:
                places.append(Place(*match.span(), None, False))
                continue
            # A family's name is theirs whichever of them is meant.
            doubtful = (not mention and len(self._bearers) == 1) or self._is_a_word(text, match)
            edit = None if doubtful and not self._everywhere else self._edit(text, match)
            places.append(Place(*match.span(), edit, sure and not doubtful))
        return sorted(places, key=lambda place: place.start)

    def respelt(self, text: str, outright: bool = False) -> str:
        """`outright` is for a text that is known to be the bearer's name."""
        normal = unicodedata.normalize("NFC", text)
        if outright:
            edits = [self._edit(normal, match, alone=True) for match in self._pattern.finditer(normal)]
        else:
            edits = [place.edit for place in self.places(normal) if place.edit]
        return edited(normal, edits) if edits else text

    def _edit(self, text: str, match: re.Match[str], alone: bool = False) -> Edit:
        old, new = self._pairs[(match.lastindex or 1) - 1]
        gaps, words = re.findall(r"\s+", match[0]), new.split(" ")
        if len(gaps) == len(words) - 1:
            # A name that a line break divides stays divided.
            new = "".join(word + gap for word, gap in zip(words, [*gaps, ""], strict=True))
        return Edit(*match.span(), new) if alone else fitted(text, Edit(*match.span(), new), old, self._language)

    def _is_a_word(self, text: str, match: re.Match[str]) -> bool:
        """As in `Will nobody help?`, `his last Will`, or the 林 of 森林."""
        start, end = match.span()
        if _HAN.fullmatch(match[0]):
            return bool(_HAN.search(text[max(start - 1, 0) : start] + text[end : end + 1]))
        if (word := match[0].lower()) not in self._everyday or match[0].islower():
            return False
        if opens_sentence(text, start):
            return word in _MODALS and bool(_ASKING.match(text, end))
        return bool(_DETERMINER.search(text[max(start - 12, 0) : start]))


def _pattern(name: str) -> str:
    """A capital stays a capital, except in an article. The whole may be in capitals."""

    def word(text: str, first: bool) -> str:
        spelt = re.sub("['’]", "['’]", re.escape(text))
        if text.islower() or (first and _ARTICLE.match(name)):
            return f"(?i:{spelt})"
        spelt = spelt.replace(r"\.", r"\.?") if text != name and not name.endswith(text) else spelt
        return f"(?:{spelt}|{spelt.upper()})" if text.upper() != text else spelt

    body = r"(?:[^\S\n]+|[^\S\n]*\n[^\S\n]*)".join(word(text, not at) for at, text in enumerate(name.split()))
    # In Arabic, "and", "with" and "to" are written as part of the name.
    before = "" if re.match(f"[{_JOINED}\u0621-\u064a]", name) else f"(?<!{_LETTER})"
    return before + body + ("" if re.match(f"[{_JOINED}]", name[-1]) else f"(?!{_LETTER})")


def _is_inside_a_word(text: str, match: re.Match[str]) -> bool:
    start, end = match.span()
    for script in ("[가-힣]", "[\u30a1-\u30fa\u30fc]", "[\u0621-\u064a]"):
        if start and re.match(script * 2, text[start - 1 : start + 1]):
            return True
    if re.match("[\u30a1-\u30fa\u30fc]{2}", text[end - 1 : end + 1]) or re.match(r"['’]t\b", text[end : end + 3]):
        return True
    rest = re.match("[가-힣]+", text[end : end + 12]) if re.match("[가-힣]", match[0][-1]) else None
    return bool(rest) and all(length != len(match[0]) for _, length in stems(match[0] + rest[0] if rest else ""))


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts, done = [], 0
    for edit in sorted(edits):
        if edit.start >= done:
            parts += [text[done : edit.start], edit.new]
            done = edit.end
    return "".join(parts) + text[done:]
