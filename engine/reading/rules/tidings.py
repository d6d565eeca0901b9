"""Deaths that are spoken of or taken for granted, and not shown. One such word alone may be a rumour."""

from collections.abc import Iterator, Sequence

from storygraph.engine.reading.rules import cues
from storygraph.engine.reading.rules.pronouns import Sexes, meant
from storygraph.engine.reading.rules.sentences import Sentence
from storygraph.engine.reading.rules.words import english, has_any

_BREAKS = (";", "—", ":")
_STOPS = ("", ".", "!", ",", ";", ":", "—")


def taken_for_dead(sentence: Sentence) -> Iterator[cues.Cue]:
    """`After Pete's funeral`, `the murder of Pete`, `the late Pete`."""
    lists, words = english(), sentence.words
    for at, who in sentence.people.items():
        owner = at + 1 + (sentence.word(at + 1) in ("'s", "'"))
        if length := lists["remains"].at(words, owner) if owner > at + 1 else 0:
            first, last = at, owner + length - 1
            if lists["not_remains"].at(words, last + 1):
                continue
        elif (length := lists["remains_of"].before(words, at)) and owner == at + 1:
            first, last = at - length, at
        else:
            continue
        weak = "body" in words[first : last + 1] and not lists["undertakings"].within(words)
        if weak and (not lists["layings"].within(words) or lists["warmths"].within(words)):
            continue
        if not _is_foreboding(sentence, first, last):
            yield cues.Cue(who, first, last, past=True, weak=weak)


def passed_on(sentence: Sentence) -> Iterator[cues.Cue]:
    """`A wire came with word that Pete was dead.`"""
    lists, words = english(), sentence.words
    if not sentence.people or not lists["tidings"].within(words) or "?" in words or lists["doubts"].within(words):
        return
    for at, who in sentence.people.items():
        length = lists["deaths"].at(words, at + 1) or lists["past_deaths"].at(words, at + 1)
        if length and lists["tidings"].before(words, at) and cues.is_literal(sentence, at + 1 + length):
            yield cues.Cue(who, at, at + length, past=True)


def _is_foreboding(sentence: Sentence, first: int, last: int) -> bool:
    lists, words = english(), sentence.words
    start = max((at + 1 for at in range(first) if words[at] in _BREAKS), default=0)
    stop = next((at for at in range(last, len(words)) if words[at] in _BREAKS), len(words))
    # Once the death has a verb in the past, what follows no longer bears on it.
    stop = last + 3 if sentence.word(last + 1) in ("was", "had") else stop
    # Beyond the nearest commas, only a condition or a future reaches it.
    near = max((at for at in range(start, first) if words[at] == ","), default=start)
    clause = words[near : next((at for at in range(last, min(stop, len(words))) if words[at] == ","), stop)]
    distant = has_any(words[start:stop], "unreal", "conditions")
    return "?" in words or distant or lists["forebodings"].within(clause)


def dates_from(sentence: Sentence, cue: cues.Cue) -> bool:
    """Whether a speaker counts time from the death, which takes it for common knowledge: `since Pete's funeral`."""
    return sentence.word(cue.name - 1) == "since" or (
        sentence.word(cue.name - 1) == "after" and any(word.endswith("ed") for word in sentence.words[cue.verb + 1 :])
    )


def by_pronoun(scene: Sequence[Sentence], at: int, sexes: Sexes) -> cues.Cue | None:
    """`Pete sank to the floor. He was dead.` It takes a sign of harm, since he may only have found the body."""
    lists, sentence = english(), scene[at]
    words = sentence.words
    if not at or not lists["plain_ends"].within(words) or "?" in words:
        return None
    if has_any(words, "unreal", "not_deaths", "records"):
        return None
    for place in (place for place, word in enumerate(words) if word in ("he", "she")):
        length = lists["plain_ends"].at(words, place + 1)
        if (
            not length
            or not cues.is_plain_subject(sentence, place)
            or not cues.is_literal(sentence, place + 1 + length)
        ):
            continue
        harmed = any(lists["harms"].within(other.words) for other in scene[max(0, at - 2) : at + 1])
        if harmed and (who := meant(scene, at, place, sexes, 2)):
            return cues.Cue(who, place, place + length, past=True)
    return None


def addressed(sentence: Sentence) -> Iterator[cues.Cue]:
    """Those whom a sentence of speech calls by name, and so takes for living."""
    for at, who in sentence.people.items():
        called = sentence.word(at - 1) == "," and sentence.word(at + 1) in (*_STOPS, "?")
        if called and sentence.word(at - 2) not in ("friend", "oh", "alas") and not cues.in_list(sentence, at):
            yield cues.Cue(who, at, at)
