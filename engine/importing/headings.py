"""Telling from its words alone whether a line could head something, in any of the languages of `headings.toml`."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import TypeAlias

from storygraph.engine.importing.blocks import ends_sentence, in_capitals, unstyled

LONGEST = 240
NUMBERED = ("chapter", "letter", "part", "scene")
NAMED = ("prologue", "epilogue", "interlude")
MATTER = ("contents", "front", "back")
COUNTER_LANGUAGES = ("zh", "ja", "ko")

# The kind of heading, its pattern, and the values of its number words.
_Form: TypeAlias = tuple[str, re.Pattern[str], dict[str, int]]

_LONGEST_LABEL = 60
_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_LETTERS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_HANGUL = str.maketrans("일이삼사오육칠팔구십백两", "一二三四五六七八九十百二")
_HAN = "〇零一二三四五六七八九十百千两壱弐参"
_PARTING = " .:：、,，-–—―·・|)]】〉》」』"
_WHOLE = r"(?![\w'\u0900-\u0963])"


@dataclass(frozen=True)
class Heading:
    kind: str  # one of NUMBERED, NAMED or MATTER; `end`; or `numeral`, for a number with no word to say of what
    number: int | None
    title: str  # what follows the word and the number

    @property
    def is_labelled(self) -> bool:
        return self.kind in NUMBERED or self.kind in NAMED


@cache
def languages() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("storygraph.engine.importing") / "headings.toml").read_text(encoding="utf-8"))


def heading_in(text: str) -> Heading | None:
    # A dash opens speech in many languages.
    is_spoken = text[:1] in '“‘"«»„「『' or (text[:1] in "-–—" and text[-1:] not in "-–—")
    return None if is_spoken or len(text) > LONGEST else _heading_in(text)


@lru_cache(maxsize=4096)
def _heading_in(text: str) -> Heading | None:
    line = unicodedata.normalize("NFC", unstyled(text)).lstrip("-–—=~【〈《[(（ \u200b\u200e\u200f")
    folded, places = _folded(line[:_LONGEST_LABEL])
    for kind, pattern, values in _forms(folded):
        if not (found := pattern.match(folded)):
            continue
        rest = line[places[found.end()] :]
        title = rest.lstrip(_PARTING).rstrip("-–—=~ ")
        is_parted = bool(rest[: len(rest) - len(rest.lstrip(_PARTING))].strip(" ,，"))
        if _may_follow(kind, title, is_parted, found):
            number = _number(found["number"], values) if "number" in pattern.groupindex else None
            return Heading(kind, number, title)
    return None


def _may_follow(kind: str, title: str, is_parted: bool, found: re.Match[str]) -> bool:
    """`Chapter 3 was the hardest` is a sentence."""
    if not title:
        return True
    if kind == "end" or (kind == "numeral" and found.re.groupindex.get("spelt") and not is_parted):
        return False
    if kind in MATTER:
        return bool(re.fullmatch(r"(?i)(?:to|by|of) .{1,50}[^.]|[A-Z\d]{1,3}\b(?:[.:].*)?", title)) or (
            found[0] == "also by"
        )
    if is_parted:
        return not (kind in NAMED and title[0].islower() and ends_sentence(title))
    if kind in NAMED:
        return title.isdecimal() or in_capitals(title) or (not found[0].isascii() and _reads_as_title(title))
    return _reads_as_title(title) or (kind == "chapter" and len(title) < 40 and not ends_sentence(title))


def _reads_as_title(text: str) -> bool:
    return not text[0].islower() and (in_capitals(text) or text.istitle() or text[-1] not in ".。।,，:：")


def _folded(text: str) -> tuple[str, list[int]]:
    """Without case, accents, vowel marks or width; and where in `text` each character of that came from."""
    if text.isascii():
        return text.lower(), list(range(len(text) + 1))
    pieces = list(map(_folded_character, text))
    return "".join(pieces), [index for index, piece in enumerate(pieces) for _ in piece] + [len(text)]


@cache
def _folded_character(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character.replace("’", "'").replace("‑", "-")).casefold()
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\u0640\u064b-\u0655\u200b-\u200f]", "", parts))


def _any_of(words: str) -> str:
    return "|".join(sorted(map(re.escape, _folded(words)[0].split("|")), key=len, reverse=True))


def _forms(folded: str) -> Iterator[_Form]:
    """The surest first. Most lines hold none of the words, so few patterns are ever compiled or tried."""
    words = re.findall(r"[^\s\d.,:;_#()—–-]+", folded)[:6]
    for code, kind in sorted({form for word in words for form in _keywords().get(word, ())}):
        yield from _labelled(code, kind)
    if not folded.isascii() and (folded[0] in "第제" or folded[0].isdecimal()):
        yield from (_counted(code, kind) for code in COUNTER_LANGUAGES for kind in ("chapter", "part", "scene"))
    yield from _unlabelled()
    if re.match(r"[^ .:—]+(?: [^ .:—]+){0,3}(?:$| ?[.:—–-])", folded):
        yield from (_spelt_alone(code) for code in languages() if folded.startswith(_openings(code)))


@cache
def _keywords() -> dict[str, list[tuple[str, str]]]:
    """The languages and kinds of heading in which each word goes with a number."""
    found = defaultdict(list)
    for code, words in languages().items():
        for kind in () if code in COUNTER_LANGUAGES else (*NUMBERED, "epilogue"):
            for word in _folded(words[kind])[0].split("|"):
                found[word].append((code, kind))
    return dict(found)


@cache
def _openings(code: str) -> tuple[str, ...]:
    return () if code in COUNTER_LANGUAGES else tuple(_values(code))


def _spelt(code: str) -> str:
    words = languages()[code]
    stem, join, ending = _any_of("|".join(_values(code))), _any_of(words.get("joins", "-")), _any_of(words["endings"])
    return rf"(?:(?:{join}) ?)?(?:{stem})(?:(?:[ -]|{join}){{0,4}}(?:{stem})){{0,4}}(?:{ending})?"


@cache
def _labelled(code: str, kind: str) -> list[_Form]:
    """`Chapter 3` and `Third Chapter`. A numbered epilogue is a part."""
    word, spelt = _any_of(languages()[code][kind]), _spelt(code)
    after = rf"(?:{word})[ ._#-]*(?P<number>\d{{1,5}}[a-z]?|(?<=\W)(?:{spelt}|{_ROMAN})){_WHOLE}"
    before = rf"(?P<number>\d{{1,4}}(?:\.|st|nd|rd|th|e|er)|{_ROMAN}\.|{spelt}) (?:{word}){_WHOLE}"
    if kind == "epilogue":
        return [("part", re.compile(rf"(?P<number>{spelt}) (?:{word}){_WHOLE}"), _values(code))]
    return [(kind, re.compile(pattern), _values(code)) for pattern in (after, before)]


@cache
def _counted(code: str, kind: str) -> _Form:
    number = rf"(?P<number>\d{{1,5}}|[{_HAN}]{{1,8}}|(?<=[제 ])[일이삼사오육칠팔구십백]{{1,5}})"
    lead = "(?:제 ?)?" if code == "ko" else "第 ?"
    # Chinese may run the title on, but 第三回合 is the third round of a fight.
    after = r"(?!\w)" if code == "ko" else r"(?:(?!\w)|(?<=章)(?=\w{1,12}$))"
    return kind, re.compile(rf"{lead}{number} ?(?:{_any_of(languages()[code][kind])}){after}"), {}


@cache
def _unlabelled() -> list[_Form]:
    patterns = {
        kind: rf"(?:{_any_of('|'.join(words[kind] for words in languages().values()))}){_WHOLE}"
        for kind in (*NAMED, *MATTER, "end")
    }
    patterns["numeral"] = rf"(?P<number>\d{{1,4}}|{_ROMAN}|[{_HAN}]{{1,5}})(?=$|[ )、】〉》\]]|[.:](?!\d)|--|—)"
    return [(kind, re.compile(pattern), {}) for kind, pattern in patterns.items()]


@cache
def _spelt_alone(code: str) -> _Form:
    return "numeral", re.compile(rf"(?P<spelt>)(?P<number>{_spelt(code)}){_WHOLE}"), _values(code)


@cache
def _values(code: str) -> dict[str, int]:
    words = languages()[code]
    units = enumerate(_folded(words["numbers"])[0].split("|"), 1)
    tens = zip(range(20, 101, 10), _folded(words["tens"])[0].split("|"), strict=True)
    return {stem: value for value, stems in (*units, *tens) for stem in stems.split()}


def _number(typed: str, values: dict[str, int]) -> int:
    if digits := re.match(r"\d+", typed):
        return int(digits[0])
    if re.fullmatch(rf"{_ROMAN}\.?", typed):
        letters = [_LETTERS[letter] for letter in typed.rstrip(".")]
        return sum(-value if value < after else value for value, after in zip(letters, [*letters[1:], 0], strict=True))
    if values:
        parts = [values[stem] for stem in re.findall(_any_of("|".join(values)), typed)]
    else:
        parts = [int(unicodedata.numeric(character)) for character in typed.translate(_HANGUL)]
        if max(parts) < 10:
            return int("".join(map(str, parts)))
    total = last = 0
    for part in parts:
        # Two hundred and 二十 multiply; dreizehn adds.
        multiplies = 0 < last < 10 and part >= (100 if values else 10)
        total, last = total + (last * (part - 1) if multiplies else part), part
    return total
