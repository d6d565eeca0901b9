"""Which sentences of a scene tell what is happening now, and not a memory, a dream or a letter."""

from collections import deque
from collections.abc import Sequence
from typing import Literal

from storygraph.engine.reading.rules.sentences import Sentence
from storygraph.engine.reading.rules.words import english, has_any

Frame = Literal["dream", "memory"]

# How many paragraphs a dream or a letter is taken to last when nothing marks its end.
_UNENDED_DREAM = 3
_LONGEST_DREAM = 30


def framed(sentences: Sequence[Sentence]) -> list[Frame | None]:
    """For each sentence, what it may lie inside. Whatever is imagined, read or played back counts as a dream."""
    lists = english()
    wakings = deque(at for at, sentence in enumerate(sentences) if lists["wakings"].within(sentence.words))
    inside: list[Frame | None] = []
    waking = dream_to = memory_to = -1  # a sentence, and two paragraphs
    for at, sentence in enumerate(sentences):
        words, paragraph = sentence.words, sentence.paragraph
        while wakings and wakings[0] <= at:
            wakings.popleft()
        if lists["dreams"].within(words) and not lists["longings"].within(words):
            if wakings and sentences[wakings[0]].paragraph <= paragraph + _LONGEST_DREAM:
                waking = wakings[0]
            else:
                dream_to = paragraph + _UNENDED_DREAM
        # A paragraph's last sentence leads into the next.
        reach = sentences[min(at + 1, len(sentences) - 1)].paragraph
        if has_any(words, "fancies", "longings"):
            dream_to = max(dream_to, reach)
        if lists["memories"].within(words):
            memory_to = reach
        inside.append("dream" if at < waking or paragraph <= dream_to else "memory" if paragraph <= memory_to else None)
    return inside


def told_in_present(sentences: Sequence[Sentence]) -> bool:
    """Whether the narration is clearly in the present tense, so that its past tense is backstory."""
    present = sum(has_any(sentence.words, "present", "present_tense") for sentence in sentences)
    return present >= 3 and present >= 2 * sum(has_any(sentence.words, "past", "past_tense") for sentence in sentences)
