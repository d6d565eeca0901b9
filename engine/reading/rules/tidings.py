"""Deaths that are spoken of or taken for granted, and not shown. One such word alone may be a rumour."""

from collections.abc import Iterator, Sequence

from storygraph.engine.reading.rules import cues
from storygraph.engine.reading.rules.pronouns import Sexes, meant
from storygraph.engine.reading.rules.sentences import Sentence
from storygraph.engine.reading.rules.words import english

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
        # The living have bodies too.
        if "body" in words[first : last + 1] and not lists["undertakings"].within(words):
            continue
        if not any(lists[name].within(words) for name in ("unreal", "forebodings")) and "?" not in words:
            yield cues.Cue(who, first, last, past=True)


def by_pronoun(scene: Sequence[Sentence], at: int, sexes: Sexes) -> cues.Cue | None:
    """`Pete sank to the floor. He was dead.` It takes a sign of harm, since he may only have found the body."""
    lists, sentence = english(), scene[at]
    words = sentence.words
    if not at or not lists["plain_ends"].within(words) or "?" in words:
        return None
    if any(lists[name].within(words) for name in ("unreal", "not_deaths", "records")):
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


def addressed(sentence: Sentence) -> Iterator[str]:
    """Those whom a sentence of speech calls by name, and so takes for living."""
    for at, who in sentence.people.items():
        called = sentence.word(at - 1) == "," and sentence.word(at + 1) in (*_STOPS, "?")
        if called and sentence.word(at - 2) not in ("friend", "oh", "alas") and not cues.in_list(sentence, at):
            yield who
