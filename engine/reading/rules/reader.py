"""One scene's prose to facts, by rules that say nothing unless they are sure."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from storygraph.engine.reading.rules import abroad, cues, tidings
from storygraph.engine.reading.rules.cast import Cast, Mentions, known_cast
from storygraph.engine.reading.rules.frames import Frame, framed, told_in_present
from storygraph.engine.reading.rules.handling import handlings
from storygraph.engine.reading.rules.looks import Look, looks
from storygraph.engine.reading.rules.sentences import MAX_QUOTE, Lines, Sentence
from storygraph.engine.reading.rules.setting import date_of, place_of
from storygraph.engine.reading.rules.speakers import speeches
from storygraph.engine.reading.rules.words import english, is_english
from storygraph.engine.record.names import Mention
from storygraph.schema.entities import Entity, Kind
from storygraph.schema.facts import Fact, Verb

_OPENING = 3  # sentences
_SENTENCE_END = re.compile(r"(?<!\b[DM]r)(?<!\bMrs)[.!?…][\"'”’»)]?(?=\s)|[。！？।؟][」』”]?|\n(?=[ \t\r]*+\n)")


class Placed(NamedTuple):
    at: int  # an offset in the prose
    fact: Fact


@dataclass
class Gleaning:
    """What one scene shows. Only `events` stand whatever the rest of the story says."""

    events: list[Placed] = field(default_factory=list)
    stirrings: dict[str, Placed] = field(default_factory=dict)  # `acts` that are too weak to accuse the dead
    tidings: list[Placed] = field(default_factory=list)  # deaths that are not shown; in a speech they are `claimed`
    claims: dict[str, Placed] = field(default_factory=dict)  # those of them that somebody says outright
    bodies: list[Placed] = field(default_factory=list)  # deaths that only a body lying there suggests
    alive: dict[str, int] = field(default_factory=dict)  # the last sign of each one's life
    looks: list[tuple[int, Look, str]] = field(default_factory=list)  # each with its offset and quote
    date: str | None = None
    where: str | None = None


def read_by_rules(prose: str, entities: Iterable[Entity], language: str = "en") -> list[Fact]:
    """Which known characters act, die or are only mentioned, in the order of the prose.

    In a language other than English, every character who is named is only `mentioned`.
    """
    cast = known_cast([prose], list(entities), language)
    events = glean(prose, cast.mentions[0], cast, language).events
    return in_order(prose, events, _of_kind(cast.mentions[0], cast, "character"), cast)


def read_objects(prose: str, entities: Iterable[Entity], language: str = "en") -> list[Fact]:
    """The known objects that plainly change hands or are destroyed."""
    cast = known_cast([prose], list(entities), language)
    objects = [mention for mention, sure in _of_kind(cast.mentions[0], cast, "object") if sure]
    if not objects or not is_english(language):
        return []
    return list(
        handlings(prose, list(Lines(prose, _of_kind(cast.mentions[0], cast, "character")).narration()), objects)
    )


def glean(prose: str, mentions: Mentions, cast: Cast, language: str) -> Gleaning:
    if not is_english(language):
        return _glean_abroad(prose, [mention for mention, sure in _of_kind(mentions, cast, "character") if sure])
    lines = Lines(prose, _of_kind(mentions, cast, "character"))
    scene = list(lines.narration())
    frames = framed(scene)
    places = [mention for mention, sure in _of_kind(mentions, cast, "place") if sure]
    found = Gleaning(date=date_of(prose), where=place_of(prose, scene, places))
    _add_events(found, prose, scene, frames)
    for at, sentence in enumerate(scene):
        if frames[at] == "dream" or sentence.is_long:
            continue
        by_pronoun = None if frames[at] or _taken_back(scene, at) else tidings.by_pronoun(scene, at, cast.sexes)
        for cue in filter(None, (*tidings.taken_for_dead(sentence), by_pronoun)):
            (found.bodies if cue.weak else found.tidings).append(_placed(prose, sentence, "dies", cue))
        for cue in tidings.passed_on(sentence):
            found.tidings.append(_claimed(_placed(prose, sentence, "dies", cue), None))
            found.claims.setdefault(cue.who, found.tidings[-1])
        for look in () if frames[at] else looks(scene, at, cast.sexes):
            found.looks.append((sentence.spans[look.at][0], look, sentence.quote(prose, look.at, look.at)))
    _add_talk(found, lines, scene, frames, cast)
    return found


def in_order(prose: str, placed: Iterable[Placed], mentions: Mentions, cast: Cast) -> list[Fact]:
    """The facts, and a `mentioned` for everything named that neither acts nor dies."""
    found = list(placed)
    seen = {fact.who for _, fact in found if fact.fact != "trait" and not fact.mode}
    ends = _sentence_ends(prose)
    for mention, _ in mentions:
        if mention.entity not in seen:
            seen.add(mention.entity)
            slot = "who" if cast.kinds[mention.entity] == "character" else "what"
            fields = {"fact": "mentioned", slot: mention.entity, "quote": _around(prose, mention, ends)}
            found.append(Placed(mention.start, Fact.model_validate(fields)))
    return [fact for _, fact in sorted(found, key=lambda placed: placed.at)]


def _glean_abroad(prose: str, people: Sequence[Mention]) -> Gleaning:
    found, ends = Gleaning(), _sentence_ends(prose)
    for name in abroad.subjects(prose, people):
        if name.entity not in found.stirrings:
            fact = Fact(fact="acts", who=name.entity, quote=_around(prose, name, ends))
            found.stirrings[name.entity] = Placed(name.start, fact)
    return found


def _sentence_ends(prose: str) -> list[int]:
    return [0, *(end.end() for end in _SENTENCE_END.finditer(prose)), len(prose)]


def _of_kind(mentions: Mentions, cast: Cast, kind: Kind) -> Mentions:
    return [pair for pair in mentions if cast.kinds[pair[0].entity] == kind]


def _placed(prose: str, sentence: Sentence, verb: Verb, cue: cues.Cue) -> Placed:
    first, last = sorted((cue.name, cue.verb))
    fact = Fact(fact=verb, who=cue.who, past=cue.past, quote=sentence.quote(prose, first, last))
    return Placed(sentence.spans[last][0], fact)


def _add_events(found: Gleaning, prose: str, scene: Sequence[Sentence], frames: Sequence[Frame | None]) -> None:
    """Each character's first deed, death, and first deed after that."""
    acted: set[str] = set()
    dead: set[str] = set()
    opening = scene[:_OPENING]
    for sentence, verb, cue in _cues(scene, frames):
        if verb == "acts":
            found.alive[cue.who] = sentence.spans[cue.name][0]
        if cue.weak and cue.who not in found.stirrings:
            found.stirrings[cue.who] = _placed(prose, sentence, verb, cue)
        if cue.weak or cue.who in (acted if verb == "acts" else dead):
            continue
        # Well into a scene in which he has done nothing, "Pete died" retells a death and is not a second one.
        retold = cue.who not in acted and sentence not in opening and sentence.words[cue.verb] in ("died", "was")
        if verb == "acts":
            acted.add(cue.who)
        else:
            dead.add(cue.who)
            acted.discard(cue.who)
        found.events.append(_placed(prose, sentence, verb, replace(cue, past=verb == "dies" and (cue.past or retold))))


def _cues(scene: Sequence[Sentence], frames: Sequence[Frame | None]) -> Iterator[tuple[Sentence, Verb, cues.Cue]]:
    """The cues of each sentence that still hold in the light of the sentences around it."""
    present = told_in_present(scene)
    recalled: set[str] = set()
    for at, (sentence, in_frame) in enumerate(zip(scene, frames, strict=True)):
        if at and sentence.paragraph != scene[at - 1].paragraph:
            recalled.clear()
        if not sentence.people or sentence.is_long:
            continue
        deaths = [] if in_frame == "dream" or _taken_back(scene, at) else list(cues.deaths(sentence))
        for cue in [] if in_frame else cues.deeds(sentence):
            backstory = cue.who in recalled or (present and not _in_present(sentence, cue))
            # In "Pete died as Pete spoke", the order of the words is not the order of events.
            if not backstory and not any(death.who == cue.who and death.verb < cue.verb for death in deaths):
                yield sentence, "acts", cue
        for cue in deaths:
            backstory = bool(in_frame) or cue.who in recalled or (present and not _in_present(sentence, cue))
            yield sentence, "dies", replace(cue, past=cue.past or backstory)
        recalled |= cues.looks_back(sentence)


def _add_talk(
    found: Gleaning, lines: Lines, scene: Sequence[Sentence], frames: Sequence[Frame | None], cast: Cast
) -> None:
    dreamt = {sentence for sentence, frame in zip(scene, frames, strict=True) if frame == "dream"}
    recalled = {sentence for sentence, frame in zip(scene, frames, strict=True) if frame}
    called: set[str] = set()
    for speech in speeches(scene, cast.sexes):
        if speech.sentence in dreamt:
            continue
        now = speech.sentence not in recalled and cues.is_now(speech.sentence)
        if now and speech.how == "pronoun" and speech.who and "had" not in speech.sentence.words:
            cue = cues.Cue(speech.who, speech.at, speech.at)
            found.stirrings.setdefault(cue.who, _placed(lines.prose, speech.sentence, "acts", cue))
        for said in lines.inside(speech.sentence, speech.at):
            if not said.people or said.is_long:
                continue
            for cue in tidings.addressed(said):
                found.alive[cue.who] = max(found.alive.get(cue.who, 0), said.spans[0][0])
                # One who is spoken to again and again is there, as a narrator often is.
                if now and cue.who in called:
                    found.stirrings.setdefault(cue.who, _placed(lines.prose, said, "acts", cue))
                called.add(cue.who)
            for cue in (*cues.deaths(said), *tidings.passed_on(said)):
                found.tidings.append(_claimed(_placed(lines.prose, said, "dies", replace(cue, past=True)), speech.who))
                found.claims.setdefault(cue.who, found.tidings[-1])
            for cue in tidings.taken_for_dead(said):
                report = _placed(lines.prose, said, "dies", cue)
                found.tidings.append(report if tidings.dates_from(said, cue) else _claimed(report, speech.who))


def _claimed(report: Placed, by: str | None) -> Placed:
    return Placed(report.at, report.fact.model_copy(update={"mode": "claimed", "by": by}))


def _taken_back(scene: Sequence[Sentence], at: int) -> bool:
    return at + 1 < len(scene) and bool(english()["retractions"].at(scene[at + 1].words, 0))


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
