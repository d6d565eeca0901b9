"""Slips of tense and of person. Only narration counts: speech, italic thought and quoted letters go as they please."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from storygraph.engine.craft.cliches import word_lists
from storygraph.engine.craft.slips import Slip, slip_at
from storygraph.engine.craft.text import Sentence, Text, parse

_ASIDE = re.compile(r"(?<![\w*])[*_][^*_]{2,}[*_]|^ *>.*|(?<!\w)[‘'][^‘’']*[’'](?!\w)|\([^()]*\)", re.MULTILINE)
_FEWEST = 8  # sentences, before a scene can be said to have a tense or a person
_FEWEST_WITHOUT_I = 25
_EARLIER_SCENES = 3
_MOST_TOLD = 3


@dataclass(frozen=True)
class Telling:
    """None where a scene is too short to say, or mixed."""

    tense: str | None
    person: str | None


@cache
def _cue(language: str, name: str) -> re.Pattern[str]:
    lists = word_lists(language)
    return re.compile((lists.tense | lists.person).get(name, "(?!)"))


def narration_of(text: Text) -> list[Sentence]:
    plain: list[Sentence] = []
    for paragraph in text.paragraphs:
        # The rest of a speech or a letter, whose opening mark is in an earlier paragraph.
        if not paragraph.dialogue and paragraph.text.endswith(("”", "’")):
            continue
        bare = _ASIDE.sub(lambda found: "\0" * len(found[0]), paragraph.text)
        plain += (
            one
            for one in paragraph.sentences
            if not one.spoken and bare.find("\0", one.start - paragraph.start, one.end - paragraph.start) < 0
        )
    return plain


@lru_cache(maxsize=64)
def telling_of(prose: str, language: str) -> Telling:
    text = parse(prose, language)
    sentences = [one.text for one in narration_of(text)]

    def count(name: str) -> int:
        return sum(map(bool, map(_cue(text.language, name).search, sentences)))

    past, present, first = count("past"), count("present"), count("first")
    tense = person = None
    if past >= _FEWEST and past >= 3 * present:
        tense = "past"
    # Present narration is full of participles and memories, which look like the past.
    elif present >= _FEWEST and present > past and count("acts_present") >= 3 * count("acts_past"):
        tense = "present"
    if first >= _FEWEST // 2 and first * 6 >= len(sentences):
        person = "first"
    elif count("third") >= max(_FEWEST // 2 + 1, 4 * first):
        person = "third"
    return Telling(tense, person)


def tense_slips(text: Text, stated: frozenset[str], earlier: Sequence[Telling]) -> Iterator[Slip]:
    own = telling_of(text.prose, text.language).tense
    wanted, source = _wanted(stated, [one.tense for one in earlier])
    if len(stated) > 1 or not (sentences := narration_of(text)):
        return
    acts = _acts(text, sentences)
    if wanted and own and own != wanted and (stated or sum(tense == own for _, tense, _ in acts) >= _FEWEST):
        message = f"This scene is in the {own} tense, and {source} the {wanted}."
        yield slip_at(text, "tense", sentences[0].start, sentences[0].end, message)
        return
    opening = {tense for _, tense, _ in acts[:4]}
    usual = own or (wanted if stated else None) or (opening.pop() if len(opening) == 1 and len(acts) > 4 else None)
    tenses = [usual, *(tense for _, tense, _ in acts), usual]
    # A diarist or a reminiscing narrator has a present of their own.
    has_own_now = not stated and usual == "past" and telling_of(text.prose, text.language).person != "third"
    for at, (sentence, tense, is_tag) in enumerate(acts):
        if not usual or tense == usual or tenses[at] != usual:
            continue
        # Several past sentences in a present story are a memory.
        is_memory = tense == "past" and not is_tag and tenses[at + 2] != usual
        if not is_memory and (is_tag or not has_own_now or _is_amid_past(text, sentence)):
            message = f"The narration slips from the {usual} tense into the {tense}."
            yield slip_at(text, "tense", sentence.start, sentence.end, message)


def person_slips(text: Text, stated: frozenset[str], earlier: Sequence[Telling]) -> Iterator[Slip]:
    own = telling_of(text.prose, text.language).person
    wanted, source = _wanted(stated, [one.person for one in earlier])
    if len(stated) > 1 or not (sentences := narration_of(text)):
        return
    acts = [one for one in sentences if _cue(text.language, "acts_first").search(one.text)]
    firsts = sum(bool(_cue(text.language, "first").search(one.text)) for one in sentences)
    # A first-person narrator may watch for pages without an "I".
    has_an_i = any(one.person == "first" for one in earlier)
    is_clear = len(acts) >= 3 if own == "first" else not firsts and len(sentences) >= _FEWEST_WITHOUT_I
    if wanted and own and own != wanted and (is_clear or (stated and (own == "first" or not firsts))):
        at = acts[0] if acts else sentences[0]
        message = f"This scene is in the {own} person, and {source} the {wanted}."
        yield slip_at(text, "person", at.start, at.end, message)
    elif wanted == "third" or (own == "third" and not wanted and not has_an_i and firsts <= len(acts) + 1):
        for one in acts[:_MOST_TOLD]:
            yield slip_at(
                text, "person", one.start, one.end, "The narration slips from the third person into the first."
            )


def _wanted(stated: frozenset[str], earlier: Sequence[str | None]) -> tuple[str | None, str]:
    if stated:
        return min(stated), "the book is to be in"
    is_settled = len(earlier) >= _EARLIER_SCENES and len(set(earlier)) == 1
    return earlier[0] if is_settled else None, "the scenes before it are in"


def _acts(text: Text, narration: Sequence[Sentence]) -> list[tuple[Sentence, str, bool]]:
    """The sentences in which someone plainly does something, each with its tense and whether it tags a speech."""
    language, told, acts = text.language, {one.start for one in narration}, []
    for one in text.sentences:
        for tense, other in (("past", "present"), ("present", "past")):
            if one.spoken and (tag := _cue(language, f"tag_{tense}").search(one.text)):
                if " ".join(tag[0].lower().split()[1:]) in " ".join(one.narration):
                    acts.append((one, tense, True))
            elif one.start in told and _cue(language, f"acts_{tense}").match(one.text):
                is_in_doubt = _cue(language, other).search(one.text) or _cue(language, "timeless").search(one.text)
                if not is_in_doubt:
                    acts.append((one, tense, False))
    return acts


def _is_amid_past(text: Text, sentence: Sentence) -> bool:
    sentences, present = text.paragraphs[sentence.paragraph].sentences, _cue(text.language, "present")
    others = [one for one in sentences[:_FEWEST_WITHOUT_I] if not one.spoken and one is not sentence]
    return bool(others) and not any(
        present.search(one.text) and not _cue(text.language, "acts_present").match(one.text) for one in others
    )
