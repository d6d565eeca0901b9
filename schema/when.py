"""`when`: where a scene or an event stands in story time."""

import calendar
import re
import unicodedata
from datetime import date, datetime
from functools import lru_cache
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from storygraph.schema.fields import Id, Part

_CLOCK = re.compile(r"(\d{1,2})(?:[:.h](\d\d)(?::\d\d)?)?\s*(?:([ap])\.?\s?m\.?)?", re.IGNORECASE)
_ISO_DATE = re.compile(r"(\d{3,4})(?:\s*[-/.年년]\s*(?:(\d\d?)(?:\s*[-/.月월]\s*(?:(\d\d?)\s*[日일.]?)?)?)?)?")
_ALL_DIGITS = re.compile(r"(?<![\d:./-])(\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(\d+)(?![\d:])")
_PART_OF = re.compile(r"^(?:in )?(?:(?:early|mid|late)[- ]|(?:the )?(?:start|beginning|middle|end) of )?", re.I)
_SEASON = re.compile(r"(?:the )?(?:early |late |mid-?)?(spring|summer|autumn|fall|winter)(?: of|,)? (\d{3,4})", re.I)
_DayCount = Annotated[int, Field(ge=-(10**9), le=10**9)]


def minute_of(text: str) -> int | None:
    """Minutes past midnight, or None for words such as `dusk` and for a bare `9`, which may be either nine."""
    clock = _CLOCK.fullmatch(unicodedata.normalize("NFKC", text))
    if not clock or not (clock[2] or clock[3]):
        return None
    hour, minute = int(clock[1]), int(clock[2] or 0)
    if minute > 59 or hour > (12 if clock[3] else 24) or (hour == 24 and minute):
        raise ValueError(f"'{text}' is not a time of day")
    if clock[3]:
        hour = hour % 12 + (12 if clock[3].lower() == "p" else 0)
    return min(hour * 60 + minute, 24 * 60 - 1)


@lru_cache(maxsize=65_536)
def days_of(text: str) -> tuple[int, int] | None:
    """The first and last day that a date may mean, as ordinals. None without a year, since the year may have turned."""
    plain = " ".join(unicodedata.normalize("NFKC", text).split())
    if season := _SEASON.fullmatch(plain):
        # A season's months depend on the hemisphere, and winter and summer may straddle New Year.
        first, last = _span(int(season[2]), None, None)
        slack = 92 if season[1].lower() in ("winter", "summer") else 0
        return first - slack, last + slack
    plain = _PART_OF.sub("", plain)
    if digits := _ALL_DIGITS.search(plain):
        one, other = int(digits[1]), int(digits[2])
        if len(digits[3]) < 3 or (one != other and max(one, other) <= 12):
            raise ValueError(f"'{text}' is ambiguous. Write it as year-month-day, or spell out the month")
    try:
        if iso := _ISO_DATE.fullmatch(plain):
            return _span(int(iso[1]), int(iso[2]) if iso[2] else None, int(iso[3]) if iso[3] else None)
        year, month, day = _spelt_out(plain)
    except (ValueError, ArithmeticError):
        raise ValueError(
            f"'{text}' is not a date. Write one such as 1888-10-03 or 3 October 1888, or count days with `day`"
        ) from None
    if year is not None and str(year) not in plain:
        raise ValueError(f"the year of '{text}' is ambiguous. Write it in full")
    return None if year is None else _span(year, month, day)


def _spelt_out(text: str) -> tuple[int | None, int | None, int | None]:
    from dateutil.parser import parse

    # A part that follows the default was not in the text.
    bare = re.sub(r"\bthe ", "", text, flags=re.IGNORECASE)
    one, other = (parse(bare, default=day, ignoretz=True) for day in (datetime(4, 1, 1), datetime(8, 3, 9)))
    return (
        one.year if one.year == other.year else None,
        one.month if one.month == other.month else None,
        one.day if one.day == other.day else None,
    )


def _span(year: int, month: int | None, day: int | None) -> tuple[int, int]:
    if month is None:
        return date(year, 1, 1).toordinal(), date(year, 12, 31).toordinal()
    first, last = (1, calendar.monthrange(year, month)[1]) if day is None else (day, day)
    return date(year, month, first).toordinal(), date(year, month, last).toordinal()


class When(Part):
    day: _DayCount | None = None
    date: Annotated[str, Field(max_length=100)] | None = None
    time: str | None = None
    after: Id | None = None
    before: Id | None = None
    days: _DayCount | None = None
    flashback: bool = False
    flashforward: bool = False
    continues: bool = False

    @field_validator("date")
    @classmethod
    def _readable_date(cls, text: str) -> str:
        days_of(text)
        return text

    @field_validator("time")
    @classmethod
    def _readable_time(cls, text: str) -> str:
        minute_of(text)
        return text

    @model_validator(mode="after")
    def _one_direction(self) -> Self:
        if self.flashback and self.flashforward:
            raise ValueError("a scene cannot be both a flashback and a flash-forward")
        return self

    @property
    def minute(self) -> int | None:
        return minute_of(self.time) if self.time else None

    @property
    def span(self) -> tuple[int, int] | None:
        return days_of(self.date) if self.date else None
