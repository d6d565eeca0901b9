"""When and where a scene is set, if its opening says so."""

import re
from collections.abc import Sequence

from storygraph.engine.reading.rules import cues
from storygraph.engine.reading.rules.sentences import SPEECH, Sentence
from storygraph.engine.reading.rules.words import english, has_any
from storygraph.engine.record.names import Mention
from storygraph.schema.when import days_of

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()  # noqa: SIM905
_DAYS = {word: day for day, word in enumerate(_ORDINALS, 1)} | {"thirtieth": 30, "thirty-first": 31}
_DAYS |= {f"twenty-{word}": day for day, word in enumerate(_ORDINALS[:9], 21)}

_MONTH = "|".join(rf"{month[:3]}(?:{month[3:]}|t?\.)?" for month in _MONTHS)
_DAY = rf"\d\d?(?:st|nd|rd|th)?|{'|'.join(_DAYS)}"
_DATE = (
    rf"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,? )?(?:the )?(?:(?P<day>{_DAY}) (?:of )?)?"
    rf"(?P<month>{_MONTH})(?: (?:the )?(?P<later>{_DAY})\b)?(?:(?:,| of)? (?P<year>\d{{4}}))?(?!\w)"
)
_DATELINE = re.compile(rf"(?:[^,.]{{1,30}}[,.] ){{0,2}}?{_DATE}(?:\Z|[.:,]? ?[—–-]|[.,:] .{{0,30}}\Z|\.\Z)", re.I)
_TOLD = re.compile(rf"(?:It was (?:on |in )?|On |In |Early in |Late in )(?:the \w+ of )??{_DATE}", re.I)
_YEAR = re.compile(r"(?:In|It was) (?:the year |the (?:spring|summer|autumn|fall|winter) of )?(\d{4})\b(?! ?s)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?=\Z|[ ,.:])")
_DRESSING = re.compile(r"[*_#\[\]]")
_BLANK_LINE = re.compile(r"\n\s*\n")
_HEAD = 600  # characters
_SHORT_LINE = 70
_OPENING = 3  # sentences


def date_of(prose: str) -> str | None:
    """From a dateline, or from first words such as `On the third of May, 1888`."""
    for paragraph in _BLANK_LINE.split(prose[:_HEAD].strip())[:3]:
        line = " ".join(_DRESSING.sub("", paragraph).split())
        if date := _dated(line):
            try:
                days_of(date)
            except ValueError:
                return None
            return date
        if len(line) > _SHORT_LINE or line.endswith((".", '"', "”")):
            break
    return None


def _dated(line: str) -> str | None:
    if iso := _ISO.match(line):
        return iso[0]
    found = _DATELINE.match(line)
    if not found:
        sentence = re.findall(r"[a-z]+", line.lower().partition(". ")[0])
        if english()["backstories"].within(sentence):
            return None
        if year := _YEAR.match(line):
            return year[1]
        found = _TOLD.match(line)
    if not found or not found["month"][0].isupper():
        return None
    day = (found["day"] or found["later"] or "").lower()
    if not day and not found["year"]:
        return None
    month = next(month for month in _MONTHS if month[:3] == found["month"][:3].title())
    return " ".join(str(part) for part in (_DAYS.get(day) or day.rstrip("stndrh"), month, found["year"]) if part)


def place_of(prose: str, scene: Sequence[Sentence], places: Sequence[Mention]) -> str | None:
    """The place that heads a scene, or in which its first sentences put somebody."""
    opening = scene[:_OPENING]
    found = {
        place.entity
        for sentence in opening
        for place in places
        if sentence.spans[0][0] <= place.start < sentence.spans[-1][1] and _sets_scene(prose, sentence, place)
    }
    return found.pop() if len(found) == 1 else None


def _sets_scene(prose: str, sentence: Sentence, place: Mention) -> bool:
    lists, words = english(), sentence.words
    at, after = sentence.place_of(place.start), sentence.place_of(place.end)
    if SPEECH in words or sentence.word(after) in ("'s", "-"):
        return False
    if at == 0 and sentence.paragraph == 0 and sentence.word(after) in ("", ","):
        return after == len(words) or bool(_DATELINE.match(_DRESSING.sub("", prose[: sentence.spans[-1][1]]).strip()))
    at -= sentence.word(at - 1) == "the"
    if not lists["stayings"].before(words, at) or has_any(words, "backstories", "unreal", "habits", "hedges"):
        return False
    return any(cues.is_plain_subject(sentence, name) for name in sentence.people if name < at)
