"""The colour of somebody's eyes or hair."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from storygraph.engine.graph.traits import value_words
from storygraph.engine.reading.rules import cues
from storygraph.engine.reading.rules.pronouns import SEX_OF, Sexes, meant
from storygraph.engine.reading.rules.sentences import NAME, Sentence
from storygraph.engine.reading.rules.words import colours, english, has_any

_PARTS = {"eyes": "eye", "eyed": "eye", "hair": "hair", "haired": "hair", "curls": "hair", "braid": "hair"}
_STOPS = ("", ".", ",", ";", ":", "!", "—", "and")
_LONGEST_LIST = 8  # words


class Look(NamedTuple):
    who: str
    part: str
    colour: str
    at: int
    changed: bool


def looks(scene: Sequence[Sentence], at: int, sexes: Sexes) -> Iterator[Look]:
    lists, sentence = english(), scene[at]
    words = sentence.words
    if _PARTS.keys().isdisjoint(words) or "?" in words:
        return
    if has_any(words, "unreal", "earlier", "records", "not_looks"):
        return
    for noun, part in ((noun, _PARTS[word]) for noun, word in enumerate(words) if word in _PARTS):
        first = noun
        while first and (words[first - 1] in colours(part) or lists["shades"].at(words, first - 1)):
            first -= 1
        while words[first] in (",", "and"):
            first += 1
        named = [word for word in words[first:noun] if word in colours(part)]
        if lists["look_hedges"].within(words[:noun] if named or sentence.word(noun + 1) == "," else words):
            continue
        stated, changed = _stated(sentence, noun, part)
        found = [word for word in named or stated if word not in ("dark", "fair")] or named or stated
        # "Blue-grey" is neither one colour nor the other.
        if len(found) == 1 and (who := _owner(scene, at, first, noun, sexes)):
            yield Look(who, part, found[0], noun, changed and not named)


def is_news(look: Look, earlier: Sequence[str]) -> bool:
    """Not `hazel` after `green`: both may be true, and the checker would take them for a conflict."""
    hues = colours(look.part)
    for value in earlier:
        words = value_words(value)
        theirs = {hue for word in words for hue in hues.get(word, ())}
        if value_words(look.colour)[0] not in words and (not theirs or theirs & hues[look.colour]):
            return False
    return True


def has_greyed(look: Look, earlier: Sequence[str]) -> bool:
    hues = colours("hair")
    greyed = any("grey" in hues.get(word, ()) for value in earlier for word in value_words(value))
    return look.part == "hair" and "grey" in hues[look.colour] and bool(earlier) and not greyed


def _stated(sentence: Sentence, noun: int, part: str) -> tuple[list[str], bool]:
    """The colours in `eyes were a pale blue`, and whether the words tell of a change."""
    lists, words = english(), sentence.words
    changed = lists["dyeings"].at(words, noun + 1) if part == "hair" else 0
    inset = sentence.word(noun + 1) == ","
    if not changed and not inset and sentence.word(noun + 1) not in ("was", "were", "is", "are"):
        return [], False
    first = noun + 1 + (changed or 1)
    stop = first + (sentence.word(first) == "as")
    while sentence.word(stop) in (*colours(part), "a") or lists["shades"].at(words, stop):
        stop += 1
    last = max((at for at in range(first, stop) if words[at] in colours(part)), default=None)
    if last is None or (inset and sentence.word(stop) != ","):
        return [], False
    # Eyes as black as thunder are only angry.
    likened = sentence.word(last + 1) == "as" and (part, words[last]) != ("eye", "black")
    if sentence.word(last + 1) not in _STOPS and not likened:
        return [], False
    return [word for word in words[first:stop] if word in colours(part)], bool(changed)


def _owner(scene: Sequence[Sentence], at: int, first: int, noun: int, sexes: Sexes) -> str | None:
    sentence = scene[at]
    before = sentence.word(first - 1)
    if sentence.words[noun] in ("eyed", "haired"):
        return sentence.people.get(noun + 1)
    if before in ("'s", "'"):
        return sentence.people.get(first - 2)
    if before in ("his", "her"):
        # In "Mara met her grey eyes" they are another's, so the owner must lead the clause or move them.
        grooming = english()["groomings"].before(sentence.words, first - 1)
        if sentence.word(first - 3) == NAME and english()["blinkings"].at(sentence.words, first - 2):
            return meant(scene, at, first - 1, sexes, 0)
        # "Mara's hair was black and her eyes were grey."
        if sentence.word(1) == "'s" and sentence.word(2) in _PARTS and sentence.word(first - 2) == "and":
            who = sentence.people.get(0)
            alone = NAME not in sentence.words[1:] and sentence.word(3) in ("was", "were", "is", "are")
            return who if who and alone and sexes.get(who) in (SEX_OF[before], None) else None
        own = cues.opens_clause(sentence, first - 1) or grooming
        alone = NAME not in sentence.words[noun:] and not english()["gazes"].within(scene[at - 1].words if at else ())
        return meant(scene, at, first - 1, sexes, 1) if own and alone else None
    for verb in range(first - 1, max(0, first - _LONGEST_LIST), -1):
        word = sentence.words[verb]
        if word in ("had", "has") and cues.is_plain_subject(sentence, verb - 1):
            if sentence.words[verb - 1] in ("he", "she"):
                return meant(scene, at, verb - 1, sexes, 1)
            return sentence.people.get(verb - 1)
        if word == "with":
            return _described(scene, at, verb, sexes)
        if word not in _PARTS and word not in colours("hair") and not english()["shades"].at(sentence.words, verb):
            return None
    return None


def _described(scene: Sequence[Sentence], at: int, stop: int, sexes: Sexes) -> str | None:
    """The subject of `Pete was a tall man with`, or of `Pete, a tall man with`."""
    sentence = scene[at]
    words = sentence.words
    stop -= sentence.word(stop - 1) == ","
    sort = "figures" if sentence.word(2) in ("a", "an") else "builds"
    is_described = sentence.word(1) in ("was", "is", ",") and english()[sort].before(words, stop)
    if not is_described or stop > _LONGEST_LIST + 2:
        return None
    if NAME in words[1:stop] or has_any(words[3:stop], "determiners", "hedges"):
        return None
    return meant(scene, at, 0, sexes, 1) if words[0] in ("he", "she") else sentence.people.get(0)
