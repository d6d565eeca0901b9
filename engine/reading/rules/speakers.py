"""Who speaks each quotation."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from storygraph.engine.reading.rules import cues
from storygraph.engine.reading.rules.pronouns import Sexes, meant
from storygraph.engine.reading.rules.sentences import NAME, SPEECH, Sentence
from storygraph.engine.reading.rules.words import english

_REACH = 2  # sentences
_BRIEF_TAG = 14  # words


class Speech(NamedTuple):
    sentence: Sentence
    at: int
    who: str | None
    how: Literal["tag", "pronoun", "paragraph"]


def speeches(scene: Sequence[Sentence], sexes: Sexes) -> Iterator[Speech]:
    """Every quotation, in order. Turns in an untagged exchange are not guessed."""
    for _, group in groupby(range(len(scene)), key=lambda at: scene[at].paragraph):
        paragraph = list(group)
        spoken = [at for at in paragraph if SPEECH in scene[at].words and not scene[at].is_long]
        tags = {at: {tag.at: tag for tag in _tags(scene, at, sexes)} for at in spoken}
        voices = {tag.who for found in tags.values() for tag in found.values()}
        voice = next(iter(voices)) if len(voices) == 1 else None
        for at in spoken:
            sentence = scene[at]
            for place in (place for place, word in enumerate(sentence.words) if word == SPEECH):
                if place in tags[at]:
                    yield tags[at][place]
                elif not voices:
                    yield Speech(sentence, place, _beat(scene, paragraph, at), "paragraph")
                else:
                    resumes = any(tag < place for tag in tags[at]) and sentence.word(place - 1) in (",", ";", ":", "—")
                    runs_on = bool(tags.get(at - 1)) and sentence.words in ((SPEECH,), (SPEECH, "."))
                    yield Speech(sentence, place, voice if resumes or runs_on else None, "paragraph")


def _tags(scene: Sequence[Sentence], at: int, sexes: Sexes) -> Iterator[Speech]:
    """The quotations of a sentence that have a tag, whether or not it tells who speaks."""
    lists, sentence = english(), scene[at]
    words = sentence.words
    for verb in range(len(words)):
        if inverted := cues.inverted_tag(sentence, verb):
            quotation, subject = inverted
            if sentence.word(subject + 1) in ("'s", "'", "-"):
                subject += 1
        elif lists["tags"].at(words, verb):
            subject = verb - 1
            while cues.is_adverb(sentence.word(subject)) or sentence.word(subject) == "had":
                subject -= 1
            if (found := _quotation_of(sentence, subject, verb)) is None:
                continue
            quotation = found
        else:
            continue
        if sentence.word(subject + 1) == "and" or sentence.word(subject - 1) == "and" != sentence.word(subject - 2):
            alone = sentence.word(subject + 2) != NAME and sentence.word(subject - 2) != NAME
            subject = subject if alone else -1
        if sentence.word(subject) in ("he", "she"):
            yield Speech(sentence, quotation, meant(scene, at, subject, sexes, _REACH), "pronoun")
        else:
            yield Speech(sentence, quotation, sentence.people.get(subject), "tag")


def _quotation_of(sentence: Sentence, subject: int, verb: int) -> int | None:
    """The quotation just before `Pete said`, or the one that it leads into."""
    if (before := cues.speech_before(sentence, subject)) is not None:
        return before
    following = sentence.words[verb : verb + _BRIEF_TAG]
    if SPEECH not in following or not cues.opens_clause(sentence, subject):
        return None
    after = verb + following.index(SPEECH)
    return after if sentence.words[after - 1] in (",", ":", "—") and "who" not in following else None


def _beat(scene: Sequence[Sentence], paragraph: Sequence[int], at: int) -> str | None:
    """`"Sit down." Pete pointed at the chair. "Now."`, where nobody else is in the paragraph."""
    if len(paragraph) != 3 or at == paragraph[1]:
        return None
    first, beat, last = (scene[other] for other in paragraph)
    if not {*first.words, *last.words} <= {SPEECH, "."} or beat.words.count(NAME) != 1:
        return None
    return next((cue.who for cue in cues.deeds(beat) if cue.name == 0), None)
