"""Whom `he` or `she` means, when only one person can be meant."""

from collections.abc import Mapping, Sequence

from storygraph.engine.reading.rules.cues import opens_clause
from storygraph.engine.reading.rules.sentences import NAME, Sentence
from storygraph.engine.reading.rules.words import english

Sexes = Mapping[str, str | None]

SEX_OF = {"he": "his", "his": "his", "she": "hers", "her": "hers"}


def meant(scene: Sequence[Sentence], at: int, place: int, sexes: Sexes, reach: int) -> str | None:
    """For the pronoun at a place in a sentence: the one subject that fits, in it or the `reach` sentences before."""
    lists, sex = english(), SEX_OF[scene[at].words[place]]
    rivals = lists["males" if sex == "his" else "females"]
    found: set[str | None] = set()
    is_subject = mixed = False
    for sentence in scene[max(0, at - reach) : at + 1][::-1]:
        words = sentence.words[:place] if sentence is scene[at] else sentence.words
        if is_subject and sentence.paragraph != scene[at].paragraph:
            break
        if rivals.within(words) or lists["somebodies"].within(words) or sentence.strangers:
            return None
        for name in (name for name, word in enumerate(words) if word == NAME):
            who = sentence.people.get(name)
            if who is None or sexes.get(who) in (sex, None):
                found.add(who)
                is_subject |= opens_clause(sentence, name) and sentence.word(name + 1) != "'s"
        mixed |= any(SEX_OF.get(word, sex) != sex for word in sentence.words)
    who = found.pop() if is_subject and len(found) == 1 else None
    # A name of unknown sex may belong to the other pronoun.
    return who if who and (sexes.get(who) or not mixed) else None
