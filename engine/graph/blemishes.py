"""Slips that show in one scene's prose, with no fact to go on: a sentence cut short, or a chapter named by number."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from storygraph.engine.length import UNSPACED

_LONGEST_QUOTE = 120
_ENDING = 1500  # characters, enough to see how the paragraphs before the last one end
_CONTEXT = 240  # characters either side in which a book in the story would be spoken of

_STOPS = ".!?…。！？।؟"
_CLOSERS = "\"'”’»«」』)]*_ "
_STOP = re.compile(rf"[{_STOPS}][\"'”’»」』)*_]*\s+|[。！？]|\n\s*\n")
_BREAK = re.compile(r"\n[ \t]*\n")
_ORNAMENT = re.compile(r"[\W_]*|<!--.*-->", re.DOTALL)
# A heading, a quotation, a list, a table, an attribution or a note.
_SET_APART = re.compile(r"\s*(?:[#>|<\[(~`]|[-*+•] |--|[—–]|\d+[.)] )|    |\t")
_UNSPACED_END = re.compile(rf"[{UNSPACED}\uac00-\ud7af][、，,]?$")
_DANGLING = re.compile(
    r"\s(?:a|an|the|and|but|or|of|their|its|my|your|our|than|because|into|whose|(?:and|but|that|when) I),?$"
)
_MESSAGE = re.compile(r"[*_]*[A-Z]\w*(?: [A-Z]\w*)?[*_]*:[*_]* ")  # a line of a chat, after its sender
_SIGN_OFF = re.compile(r"(?:to be (?:continued|concluded)|(?:here )?end(?:s|eth)? |the end|yours? |with love)", re.I)

_NUMBER_WORDS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|twenty"
)
_CHAPTER = re.compile(rf"\b[Cc]hapter\s(?:\d+|[IVXL]{{2,}}|(?i:{_NUMBER_WORDS}))\b(?![-:]\w|\s+of\b)")
_SCENE = re.compile(r"\b[Ss]cene\s\d+(?:\.\d+)?\b")
_STAGECRAFT = re.compile(
    r"\b(?:acts?|act(?:or|ress)\w*|plays?|(?:screen|tele)plays?|scripts?|rehears\w+|direct(?:or|ed|ing)|cameras?|takes?"
    r"|film\w*|movies?|shoot\w*|stage|theat(?:er|re)|opera|lines|cues?|crime|forensics?)\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(?:in|from|since|of|during|after|before|until|see)\s+$", re.IGNORECASE)
_OTHER_CHAPTERS = re.compile(
    r"\b(?:(?:text|hand|note|guide|rule)?books?|novels?|manuscripts?|memoirs?|paperback|volumes?|pages?|bookmark\w*"
    r"|(?:re-?)?read(?:s|ing)?|(?:re)?(?:writ(?:e|es|ing|ten)|wrote)|typ(?:ed|ing|escript)|edit(?:or|ed|ing|s)"
    r"|drafts?|revis\w+|thesis|dissertation|manual|primer|homework|exam|lessons?|teacher|stud(?:ied|ying)|skimm\w+"
    r"|bible|gospel|scripture|verses?|sermon|statutes?|charter|bankrupt\w*|creditors|filed|filing|union|fraternity|lodge|members?)\b",
    re.IGNORECASE,
)
# These chapters of a statute are how American English speaks of going bankrupt.
_INSOLVENT = re.compile(
    r"(?s)\b(?:firm|company|business|airline|bank|debts?|lawyers?)\b.*\bchapter\s(?:7|11|13)$", re.I
)
_SINGLE_OPENER = re.compile(r"(?:^|[\s(—])['‘]\w")
_SINGLE_CLOSER = re.compile(r"[.,!?…—]['’]")


class Blemish(NamedTuple):
    blemish: str  # `cut-off`, `meta-text`, or `runs-on` for prose that begins in mid-sentence
    line: int
    quote: str


def blemishes(prose: str) -> tuple[Blemish, ...]:
    return (*_running_on(prose), *_naming_chapters(prose), *_cut_off(prose))


def sentence_at(prose: str, start: int, end: int) -> tuple[int, str]:
    """The line and the words of the sentence around a span, or of as much of it as makes a quote."""
    reach = max(0, start - _LONGEST_QUOTE)
    stops = [stop.end() for stop in _STOP.finditer(prose, reach, start)]
    first = stops[-1] if stops else prose.find(" ", reach, start) + 1 or reach if reach else 0
    stop = _STOP.search(prose, end, end + _LONGEST_QUOTE)
    if stop or end + _LONGEST_QUOTE >= len(prose):
        last = stop.end() if stop else len(prose)
    else:
        last = max(end, prose.rfind(" ", end, end + _LONGEST_QUOTE))
    words = prose[first:last]
    return prose.count("\n", 0, last - len(words.lstrip())) + 1, " ".join(words.split())


def _running_on(prose: str) -> Iterator[Blemish]:
    start = len(prose) - len(prose.lstrip())
    if prose[start : start + 1].islower():
        yield Blemish("runs-on", *sentence_at(prose, start, start + 1))


def _cut_off(prose: str) -> Iterator[Blemish]:
    paragraphs = _BREAK.split(prose[-_ENDING:].rstrip())
    while paragraphs and _ORNAMENT.fullmatch(paragraphs[-1]):
        paragraphs.pop()
    if not paragraphs or _SET_APART.match(last := paragraphs[-1].rstrip().lstrip("\n")):
        return
    *above, line = last.split("\n")
    if not (line[-1].isalnum() or line[-1] in ",;、，") or _SIGN_OFF.match(line.strip()):
        return
    if _MESSAGE.match(line):
        return
    if _DANGLING.search(line) or _breaks_off(paragraphs[:-1], above, line):
        end = prose.rfind(line) + len(line)
        yield Blemish("cut-off", *sentence_at(prose[:end], end - 1, end))


def _breaks_off(before: list[str], above: list[str], line: str) -> bool:
    """A signature, a sign, a line of verse and a style with no full stops all end without one, and are whole."""
    if above and len(above[-1]) < 50 and not above[-1].rstrip(_CLOSERS).endswith(tuple(_STOPS)):
        return False
    words = " ".join([*above, line])
    unspaced = bool(_UNSPACED_END.search(line))
    final = line.split()[-1]
    if not unspaced and not (final[0].islower() and re.sub("[,;’']", "", final).isalpha()):
        return False
    if any(len(words[: stop.start()].split()) > 2 or unspaced for stop in _STOP.finditer(words)):
        return True
    long_enough = len(words) >= 20 if unspaced else len(words.split()) >= 4
    return long_enough and bool(before) and before[-1].rstrip().rstrip(_CLOSERS).endswith(tuple(_STOPS))


def _naming_chapters(prose: str) -> Iterator[Blemish]:
    # A search for plain text is many times faster, and clears nearly every scene.
    chapters = _CHAPTER.finditer(prose) if "hapter" in prose else ()
    scenes = list(_SCENE.finditer(prose)) if "cene" in prose else []
    for found in (*chapters, *(scenes if scenes and not _STAGECRAFT.search(prose) else ())):
        start, end = found.span()
        lead = _BREAK.split(prose[:start])[-1]
        line_so_far = lead.rpartition("\n")[2]
        points_back = bool(_POINTS_BACK.search(lead[-20:]))
        # Without a word that points to it, only a sentence that goes on tells it from a heading.
        goes_on = found[0][-1].isdecimal() and re.match(r",? [a-z]", prose[end : end + 3])
        if (
            (points_back or goes_on)
            and not re.match(r"\W*end of\s+$", line_so_far, re.IGNORECASE)
            and not _SET_APART.match(lead)
            and not _SET_APART.match(line_so_far)
            and not _is_spoken(lead)
            and not _INSOLVENT.search(lead[-_LONGEST_QUOTE:] + found[0])
            and not _OTHER_CHAPTERS.search(prose, max(0, start - _CONTEXT), end + _CONTEXT)
        ):
            yield Blemish("meta-text", *sentence_at(prose, start, end))
            return


def _is_spoken(lead: str) -> bool:
    """Whether a quotation is still open at the end of this much of a paragraph."""
    if lead.count('"') % 2 or lead.rfind("“") > lead.rfind("”") or lead.rfind("«") > lead.rfind("»"):
        return True
    openers = [opener.end() for opener in _SINGLE_OPENER.finditer(lead)]
    return bool(openers) and not _SINGLE_CLOSER.search(lead, openers[-1])
