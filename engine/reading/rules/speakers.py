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
        places = list(group)
        spoken = [at for at in places if SPEECH in scene[at].words]
        tags = {at: set(_tags(scene, at, sexes)) for at in spoken}
        voices = {who for found in tags.values() for who, _ in found}
        for at in spoken:
            sentence, own = scene[at], {who for who, _ in tags[at]}
            if own:
                who = own.pop() if len(own) == 1 else None
                how: Literal["tag", "pronoun", "paragraph"] = "tag" if (who, True) in tags[at] else "pronoun"
            else:
                runs_on = len(voices) == 1 and _is_bare(sentence) and bool(tags.get(at - 1) or tags.get(at + 1))
                who = next(iter(voices)) if runs_on else None if voices else _beat(scene, places, at)
                how = "paragraph"
            yield from (
                Speech(sentence, place, who, how) for place, word in enumerate(sentence.words) if word == SPEECH
            )


def _tags(scene: Sequence[Sentence], at: int, sexes: Sexes) -> Iterator[tuple[str | None, bool]]:
    """For each tag in a sentence, the speaker if known, and whether by name."""
    lists, sentence = english(), scene[at]
    words = sentence.words
    for verb in range(len(words)):
        if not lists["tags"].at(words, verb):
            continue
        subject = verb - 1 - cues.is_adverb(sentence.word(verb - 1))
        if _follows_speech(sentence, verb):
            subject = verb + 1
            if sentence.word(subject + 1) in ("'s", "'", "-"):
                yield None, False
                continue
        elif not _follows_speech(sentence, subject):
            following = words[verb + 1 : verb + _BRIEF_TAG]
            if SPEECH not in following and SPEECH not in words[max(0, verb - 4) : verb]:
                continue
            leads = SPEECH in following and following[following.index(SPEECH) - 1] in (",", ":", "—")
            if not leads or not cues.opens_clause(sentence, subject):
                yield None, False
                continue
        if sentence.word(subject) in ("he", "she"):
            yield meant(scene, at, subject, sexes, _REACH), False
        else:
            yield sentence.people.get(subject), True


def _follows_speech(sentence: Sentence, at: int) -> bool:
    return sentence.word(at - 1 - (sentence.word(at - 1) in (",", "—"))) == SPEECH


def _is_bare(sentence: Sentence) -> bool:
    return all(word == SPEECH or not word.isalnum() for word in sentence.words)


def _beat(scene: Sequence[Sentence], paragraph: Sequence[int], at: int) -> str | None:
    """`"Sit down." Pete pointed at the chair. "Now."`, where nobody else is in the paragraph."""
    told = [scene[other] for other in paragraph if not _is_bare(scene[other])]
    if len(told) != 1 or not _is_bare(scene[at]) or len(paragraph) < 3 or told[0].words.count(NAME) != 1:
        return None
    between = scene[paragraph[0]] is not told[0] is not scene[paragraph[-1]]
    return next((cue.who for cue in cues.deeds(told[0]) if cue.name == 0 and between), None)
