"""How a language heads a chapter and breaks a scene, from `customs.toml`."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from storygraph.engine.languages import Language, language_of

_HAN = "零一二三四五六七八九"
_ARABIC_UNITS = ("", "الحادي", "الثاني", "الثالث", "الرابع", "الخامس", "السادس", "السابع", "الثامن", "التاسع")
_ARABIC_TENS = ("", "عشر", "العشرون", "الثلاثون", "الأربعون", "الخمسون", "الستون", "السبعون", "الثمانون", "التسعون")


@dataclass(frozen=True)
class Customs:
    language: Language
    tag: str  # BCP 47
    chapter: str
    episode: str
    joint: str
    prologue: str
    contents: str
    ornament: str
    indent: float
    length: str
    thousands: str
    font: str

    def label(self, number: int, serial: bool) -> str:
        if number == 0:
            return self.prologue
        code = self.language.code
        spelt = _arabic_ordinal(number) if code == "ar" else _han(number, chinese=code == "zh")
        return ((serial and self.episode) or self.chapter).format(n=number, spelt=spelt)

    def about(self, length: int) -> str:
        """Rounded, as a manuscript's first page gives it."""
        rounded = round(length, -3 if length > 17_500 else -2 if length > 100 else 0)
        return self.length.format(n=f"{rounded:,}".replace(",", self.thousands))


def customs_of(code: str) -> Customs:
    tables = tomllib.loads((files("storygraph.engine.compiling") / "customs.toml").read_text(encoding="utf-8"))
    language = language_of(code)
    # A reading system refuses a tag with more than a well-formed script and region.
    parts = re.match(r"[a-z]+(-[A-Za-z]{4}\b)?(-(?:[A-Za-z]{2}|\d{3})\b)?", code)
    script, region = (parts[1] or "", parts[2] or "") if parts else ("", "")
    tag = language.code + script.title() + region.upper()
    traditional = tables["zh-Hant"] if re.match(r"zh-(?:Hant|TW|HK|MO)", tag) else {}
    return Customs(language, tag, **(tables["any"] | tables.get(language.code, {}) | traditional))


def _han(number: int, chinese: bool) -> str:
    """105 is 百五 in Japanese and 一百零五 in Chinese."""
    if number > 9_999:
        return str(number)
    places = zip(map(int, f"{number:04}"), ("千", "百", "十", ""), strict=True)
    if not chinese:
        return "".join(("" if digit == 1 and place else _HAN[digit]) + place for digit, place in places if digit)
    spelt = re.sub("零+", "零", "".join(_HAN[digit] + place * bool(digit) for digit, place in places)).strip("零")
    return spelt[1:] if spelt.startswith("一十") else spelt


def _arabic_ordinal(number: int) -> str:
    if number > 99:
        return str(number)
    tens, units = divmod(number, 10)
    words = filter(None, (_ARABIC_UNITS[units], _ARABIC_TENS[tens]))
    return {1: "الأول", 10: "العاشر"}.get(number) or (" " if tens == 1 else " و").join(words)
