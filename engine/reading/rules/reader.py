"""Prose to facts, by rules that say nothing unless they are sure."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from storygraph.engine.reading.rules import cues
from storygraph.engine.reading.rules.frames import framed, told_in_present
from storygraph.engine.reading.rules.sentences import MAX_QUOTE, Lines, Sentence
from storygraph.engine.reading.rules.words import english
from storygraph.engine.record.names import Mention, Names
from storygraph.schema.entities import Entity
from storygraph.schema.facts import Fact, Verb

# The cues look back over a sentence from each name in it, and nothing so long is plain.
_LONGEST_SENTENCE = 200
_OPENING = 3  # sentences
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)]?(?=\s)|[。！？।؟][」』”]?|\n(?=[ \t\r]*+\n)")
_DESCRIPTION = re.compile(r"(?:[Tt]he|[Aa]n?)\s+[a-z]")


def read_by_rules(prose: str, entities: Iterable[Entity], language: str = "en") -> list[Fact]:
    """Which known characters act, die or are only mentioned, in the order of the prose.

    In a language other than English, every character who is named is only `mentioned`.
    """
    known = list(entities)
    characters = {entity.id for entity in known if entity.kind == "character"}
    # "The guard" of this scene need not be the guard of the last.
    mentions = [
        (mention, sure and not _DESCRIPTION.match(prose, mention.start, mention.end))
        for mention, sure in Names(known).weigh(prose)
        if mention.entity in characters
    ]
    in_english = re.split("[-_]", language.lower())[0] == "en"
    found = list(_events(prose, list(Lines(prose, mentions).narration()))) if in_english and mentions else []
    seen = {fact.who for _, fact in found}
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(prose)), len(prose)]
    for mention, _ in mentions:
        if mention.entity not in seen:
            seen.add(mention.entity)
            found.append(
                (mention.start, Fact(fact="mentioned", who=mention.entity, quote=_around(prose, mention, ends)))
            )
    return [fact for _, fact in sorted(found, key=lambda placed: placed[0])]


def _events(prose: str, scene: Sequence[Sentence]) -> Iterator[tuple[int, Fact]]:
    """Each character's first deed, death, and first deed after that, with their offsets."""
    acted: set[str] = set()
    dead: set[str] = set()
    opening = scene[:_OPENING]
    for sentence, verb, cue in _cues(scene):
        if cue.who in (acted if verb == "acts" else dead):
            continue
        # Well into a scene in which he has done nothing, "Pete died" retells a death and is not a second one.
        retold = cue.who not in acted and sentence not in opening and sentence.words[cue.verb] in ("died", "was")
        past = verb == "dies" and (cue.past or retold)
        if verb == "acts":
            acted.add(cue.who)
        else:
            dead.add(cue.who)
            acted.discard(cue.who)
        first, last = sorted((cue.name, cue.verb))
        quote = sentence.quote(prose, first, last)
        yield sentence.spans[last][0], Fact(fact=verb, who=cue.who, past=past, quote=quote)


def _cues(scene: Sequence[Sentence]) -> Iterator[tuple[Sentence, Verb, cues.Cue]]:
    """The cues of each sentence that still hold in the light of the sentences around it."""
    lists = english()
    present = told_in_present(scene)
    recalled: set[str] = set()
    for at, (sentence, in_frame) in enumerate(zip(scene, framed(scene), strict=True)):
        if at and sentence.paragraph != scene[at - 1].paragraph:
            recalled.clear()
        if not sentence.people or len(sentence.words) > _LONGEST_SENTENCE:
            continue
        taken_back = at + 1 < len(scene) and lists["retractions"].at(scene[at + 1].words, 0)
        deaths = [] if taken_back or in_frame == "dream" else list(cues.deaths(sentence))
        for cue in [] if in_frame else cues.deeds(sentence):
            backstory = cue.who in recalled or (present and not _in_present(sentence, cue))
            # In "Pete died as Pete spoke", the order of the words is not the order of events.
            if not backstory and not any(death.who == cue.who and death.verb < cue.verb for death in deaths):
                yield sentence, "acts", cue
        for cue in deaths:
            backstory = bool(in_frame) or cue.who in recalled or (present and not _in_present(sentence, cue))
            yield sentence, "dies", replace(cue, past=cue.past or backstory)
        recalled |= cues.looks_back(sentence)


def _in_present(sentence: Sentence, cue: cues.Cue) -> bool:
    verb = sentence.words[cue.verb]
    return verb == "are" or (verb.endswith("s") and verb != "was")


def _around(prose: str, mention: Mention, ends: Sequence[int]) -> str:
    """The sentence that holds a name, or the name and what follows it if the sentence is long."""
    start = ends[bisect_right(ends, mention.start) - 1]
    end = ends[bisect_right(ends, mention.end - 1)]
    if end - start > MAX_QUOTE:
        start = mention.start
    if end - start > MAX_QUOTE:
        space = prose.rfind(" ", mention.end, start + MAX_QUOTE)
        end = space if space > 0 else max(mention.end, start + MAX_QUOTE)
    return prose[start:end].strip()
