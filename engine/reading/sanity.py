"""Plain checks on a model's reading, so that one misreading cannot snowball.

What cannot be right is dropped. What might be right and would matter is held for the author, and binds nothing.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from storygraph.engine.reading.noting import noted
from storygraph.engine.reading.quoting import true_quote
from storygraph.engine.reading.resolving import Resolver
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Story
from storygraph.schema.entities import KINDS, Route
from storygraph.schema.facts import ACTORS, FIELDS_OF, GRAMMAR, Doubt, Fact, HeldFact, Mode, SceneFacts
from storygraph.schema.replies import ReadFact, Reading, ReadWhen
from storygraph.schema.when import When

MOST_FACTS = 300
_DOORWAYS = ("enters", "leaves")
_SLIGHT = ("acts", "mentioned", "motif", "moves", "uses", *_DOORWAYS)
_TURNS = ("dies", "revives", "gets", "loses", "destroyed", "restored", "forgets", "put", "found", "scheduled")
_DAYS = re.compile(r"(?:in |\+)?(\d{1,3})(?: days?)?|(\d+) days?", re.IGNORECASE)


@dataclass
class Sifted:
    facts: list[Fact] = field(default_factory=list)
    held: list[HeldFact] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)


def hold(fact: Fact, why: str) -> HeldFact:
    return HeldFact.model_validate({**fact.as_written(), "why": why})


def released(held: HeldFact) -> Fact:
    return Fact.model_validate({key: value for key, value in held.as_written().items() if key != "why"})


def require_quotes(page: Page, reading: Reading) -> None:
    """A reading that is mostly unquoted is not a reading of this scene."""
    if len(reading.facts) > MOST_FACTS:
        raise ValueError(f"Give at most {MOST_FACTS} facts.")
    false = [fact.quote for fact in reading.facts if not true_quote(page, fact.quote)]
    if len(false) >= 3 and len(false) * 2 > len(reading.facts):
        raise ValueError(f"{len(false)} quotes are not in the scene, such as “{false[0]}”. Copy each one exactly.")


def sane(reading: Reading, story: Story, page: Page) -> tuple[SceneFacts, list[str]]:
    """The reading as a facts file would hold it, and a line for each thing that was dropped."""
    resolver = Resolver(story, page, reading.entities)
    sifted = sift(reading.facts, resolver, page, reading.mode)
    _hold_bulk(sifted, resolver, reading.mode)
    doubts = []
    for doubt in reading.doubts:
        if quote := true_quote(page, doubt.quote):
            against = doubt.against if doubt.against in story.scenes or doubt.against == "bible" else None
            there = Page(story.scenes[against].prose) if against in story.scenes else page
            other = true_quote(there, doubt.contradicts) if against != "bible" else None
            doubts.append(Doubt(quote=quote, against=against, contradicts=other, note=" ".join(doubt.note.split())))
        else:
            sifted.dropped.append(f"a doubt whose quote is not in the prose: {doubt.note}")
    where, pov = resolver.id_of(reading.where, ("place",)), resolver.id_of(reading.pov, ACTORS)
    routes = tuple(_routes(reading, story, resolver, page))
    literary = noted(reading.literary, story, resolver, page)
    sheet = SceneFacts(
        when=_when(reading.when, page),
        where=where,
        pov=pov,
        mode=reading.mode,
        summary=" ".join(reading.summary.split()) or None,
        entities=tuple(resolver.declarations()),
        routes=routes,
        facts=tuple(_without_repeats(_in_fair_order(sifted.facts, page))),
        doubts=tuple(doubts),
        literary=literary,
        held=tuple(dict.fromkeys(sifted.held)),
    )
    return sheet, sifted.dropped


def _routes(reading: Reading, story: Story, resolver: Resolver, page: Page) -> Iterator[Route]:
    """A route that the bible gives stands, since a quicker one would excuse the very slip that it is there to catch."""
    joined = [{story.cast.ids[place] for place in route.between} for route in story.bible.content.routes]
    for read in reading.routes if reading.mode == "real" else ():
        one, other = (resolver.id_of(end, ("place",)) for end in (read.from_, read.to))
        quote = true_quote(page, read.quote)
        if not (one and other and quote and 0 < read.hours < float("inf")) or {one, other} in joined:
            continue
        if one not in resolver.within(other) and other not in resolver.within(one):
            joined.append({one, other})
            yield Route(between=(one, other), hours=read.hours, quote=quote)


def sift(proposed: Iterable[ReadFact], resolver: Resolver, page: Page, scene_mode: Mode) -> Sifted:
    sifted = Sifted()
    for read in proposed:
        quote = true_quote(page, read.quote)
        label = " ".join(filter(None, [read.fact, read.who, read.what, read.to]))
        if not quote and read.fact in _SLIGHT:
            sifted.dropped.append(f"{label}: its quote is not in the prose")
            continue
        try:
            fact = fact_of(read, quote, resolver, scene_mode)
        except ValueError as error:
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
            sifted.dropped.append(f"{label}: {cause.removeprefix('Value error, ')}")
            continue
        if quote:
            sifted.facts.append(fact)
        else:
            sifted.held.append(hold(fact, "the reader's quote for it is not in the prose"))
    return sifted


def fact_of(read: ReadFact, quote: str | None, resolver: Resolver, scene_mode: Mode) -> Fact:
    rule, takes = GRAMMAR[read.fact], FIELDS_OF[read.fact]
    named = {"who": read.who, "what": read.what, "to": read.to}
    if rule.either or bool(rule.who) != bool(rule.what):
        # With one subject, it is plain what is meant whichever field holds it.
        slot = "who" if (read.who if rule.either else rule.who) else "what"
        named = {slot: named[slot] or read.who or read.what, "to": read.to}
    if rule.in_:
        named["in_"] = read.in_ or read.to
    elif read.fact in ("enters", "leaves"):
        named["what"] = read.what or read.in_ or read.to or read.from_
    elif read.fact == "meets":
        named["to"] = read.to or read.what
    fields: dict[str, Any] = {"fact": read.fact, "quote": quote}
    for slot, name in named.items():
        if name and slot in takes:
            fields[slot] = resolver.id_of(name, getattr(rule, slot))
            if not fields[slot]:
                raise ValueError(f"'{name}' is no known {' or '.join(getattr(rule, slot)[:2])}")
    words = {"as_": read.as_, "key": read.key, "value": read.value, "status": read.status}
    fields |= {slot: " ".join(text.split()) for slot, text in words.items() if text and slot in takes}
    fields |= {flag: True for flag in read.flags if flag in takes}
    if "when" in takes:
        fields["when"] = _due(read.value)
    if "from_" in takes:
        fields["from_"] = resolver.id_of(read.from_, KINDS)
    # In a dream or a tale, `real` is only the default of the answer's shape.
    if read.mode not in ("real", scene_mode) and not rule.telling:
        fields |= {"mode": read.mode, "by": resolver.id_of(read.by, KINDS)}
    return Fact.model_validate(fields)


def _due(value: str) -> When:
    """A bare number of four digits is a year."""
    return When(days=int(days[1] or days[2])) if (days := _DAYS.fullmatch(value)) else When(date=value)


def _hold_bulk(sifted: Sifted, resolver: Resolver, scene_mode: Mode) -> None:
    def of_the_known(fact: Fact) -> bool:
        return not resolver.is_new(fact.subject) and not resolver.is_new(fact.to)

    limits: list[tuple[str, int, Callable[[Fact], bool]]] = [
        ("deaths", 3, lambda fact: fact.fact == "dies" and (not fact.past or of_the_known(fact))),
        ("returns from death", 3, lambda fact: fact.fact == "revives"),
        ("things destroyed", 4, lambda fact: fact.fact == "destroyed"),
        ("relations ended", 4, lambda fact: fact.ends),
        ("relations changed", 6, lambda fact: fact.fact == "relates" and not fact.past and of_the_known(fact)),
        ("traits changed", 4, lambda fact: fact.change),
        ("threads closed", 5, lambda fact: fact.status in ("resolved", "abandoned")),
    ]
    for what, limit, counts in limits if scene_mode == "real" else ():
        bulk = [fact for fact in sifted.facts if fact.mode is None and counts(fact)]
        if (count := len({_gist(fact) for fact in bulk})) >= limit:
            sifted.facts = [fact for fact in sifted.facts if fact not in bulk]
            sifted.held += (hold(fact, f"{count} {what} in one scene") for fact in _without_repeats(bulk))


def _gist(fact: Fact) -> Fact:
    return fact.model_copy(update={"quote": None})


def _without_repeats(facts: list[Fact]) -> list[Fact]:
    """A fact is told again only if something has since changed the state of one whom it names."""
    kept: list[Fact] = []
    standing: set[Fact] = set()
    doorways: dict[str | None, Fact] = {}
    for fact in facts:
        if fact.fact in _DOORWAYS:
            # A second entrance, in other words, is the very slip to be caught.
            if doorways.get(fact.who) == fact:
                continue
            doorways[fact.who] = fact
        elif _gist(fact) in standing:
            continue
        if fact.fact == "leaves":
            # Whether the scene went with them shows in who acts next.
            standing = {other for other in standing if other.fact != "acts"}
        elif fact.fact in _TURNS:
            changed = fact.what or fact.who
            standing = {other for other in standing if changed not in (other.who, other.what)}
        standing.add(_gist(fact))
        kept.append(fact)
    return kept


def _in_fair_order(facts: list[Fact], page: Page) -> list[Fact]:
    """A model that lists facts out of order must not make someone act while dead or absent, or before being told."""
    ordered: list[Fact] = []

    def span(fact: Fact) -> tuple[int, int]:
        return page.find(fact.quote or "") or (0, 0)

    def must_precede(first: Fact, then: Fact) -> bool:
        if then.fact == "dies":
            related = first.who == then.who and first.fact not in ("dies", "revives")
        elif (first.fact, then.fact) in (("acts", "leaves"), ("enters", "acts"), ("leaves", "enters")):
            # Words that stand twice in the prose would be found at their first place both times.
            related = first.who == then.who and first not in ordered
        else:
            uses_it = (then.fact == "acts_on" and then.who == first.who) or (then.from_ and then.from_ == first.who)
            related = first.fact == "learns" and first.what == then.what and bool(uses_it)
        return related and span(first)[0] < span(then)[1]

    for fact in facts:
        ordered.insert(next((at for at, other in enumerate(ordered) if must_precede(fact, other)), len(ordered)), fact)
    return ordered


def _when(read: ReadWhen, page: Page) -> When | None:
    fields: dict[str, Any] = {} if read.tense == "present" else {read.tense: True}
    # A dated scene that continues another could not open a parallel line.
    if read.continues and read.tense == "present" and not (read.date or read.days):
        fields["continues"] = True
    if true_quote(page, read.quote):
        days = read.days if read.tense == "present" and (read.days or 0) >= 0 else None
        for key, value in (("date", read.date or None), ("time", read.time or None), ("days", days)):
            with suppress(ValidationError):
                fields |= When.model_validate({key: value}).as_written()
    return When.model_validate(fields) if fields else None
