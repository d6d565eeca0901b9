"""What plainly happens to a known object. Too little is seen to follow one, so this only audits a model's reading."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from storygraph.engine.reading.rules import cues
from storygraph.engine.reading.rules.frames import framed
from storygraph.engine.reading.rules.sentences import Sentence
from storygraph.engine.reading.rules.words import english, has_any
from storygraph.engine.record.names import Mention
from storygraph.schema.facts import Fact

_DETERMINERS = ("the", "his", "her", "their")
_ENDS = ("", ".", ",", ";", "!", "and")


def handlings(prose: str, scene: Sequence[Sentence], objects: Sequence[Mention]) -> Iterator[Fact]:
    starts = [sentence.spans[0][0] for sentence in scene]
    frames = framed(scene) if objects else []
    for thing in objects:
        at = bisect_right(starts, thing.start) - 1
        if at < 0 or frames[at] or "?" in scene[at].words:
            continue
        sentence = scene[at]
        first, after = sentence.place_of(thing.start), sentence.place_of(thing.end)
        doubtful = has_any(sentence.words, "unreal", "habits", "earlier", "records")
        # An object that is named in a speech has no words of its own.
        if doubtful or first == after:
            continue
        first -= sentence.word(first - 1) in _DETERMINERS
        if told := _handling(sentence, first, after):
            yield Fact.model_validate(told | {"what": thing.entity, "quote": sentence.quote(prose, first, after - 1)})


def _handling(sentence: Sentence, first: int, after: int) -> dict[str, str] | None:
    lists, words, people = english(), sentence.words, sentence.people

    def doer(name: str, stop: int) -> str | None:
        length = lists[name].before(words, stop)
        subject = stop - length - 1
        return people.get(subject) if length and cues.is_plain_subject(sentence, subject) else None

    if lists["breakings"].at(words, after) and cues.is_plain_subject(sentence, first):
        return {"fact": "destroyed"}
    if sentence.word(after) == "to" and after + 1 in people and doer("givings", first):
        return {"fact": "gets", "who": people[after + 1]} if sentence.word(after + 2) != "'s" else None
    if sentence.word(after) not in _ENDS and not lists["whithers"].at(words, after):
        return None
    if first - 1 in people and doer("givings", first - 1):
        return {"fact": "gets", "who": people[first - 1]}
    if who := doer("takings", first):
        return {"fact": "gets", "who": who}
    if who := doer("droppings", first):
        return None if lists["keepings"].within(words[after:]) else {"fact": "loses", "who": who}
    return {"fact": "destroyed"} if doer("wreckings", first) else None
