"""Whether someone lives, where they are, and who has a thing, as far as the facts say."""

from collections.abc import Iterator
from functools import cached_property

from storygraph.engine.brief.people import listed
from storygraph.engine.exchange.book import grouped
from storygraph.engine.lookup.index import Fact
from storygraph.engine.lookup.notes import Note
from storygraph.engine.lookup.vantage import Vantage

_ENDS, _MENDS = ("dies", "destroyed"), ("revives", "restored")
_STEPS = ("moves", "enters", "leaves")
_SETTLED = {"moves": "taken to", "put": "left in", "found": "found in"}


def fate(vantage: Vantage, key: str) -> tuple[bool | None, Note]:
    """Whether they live, or it is whole. None if that turns on an order of events that the facts leave open."""
    index = vantage.index
    person = index.entities[key]["kind"] in ("character", "group")
    whole, gone, ended, mended = (
        ("alive", "dead", "died", "came back") if person else ("whole", "destroyed", "was destroyed", "was restored")
    )
    ends = index.by(key, *_ENDS)
    if row := vantage.world.gone.get(key):
        end = index.told[row["told"]]
        if back := [mend for mend in vantage.unsure(index.by(key, *_MENDS)) if not mend.is_before(end)]:
            says = f"unknown: {ended} and {mended}, perhaps only later than this"
            return None, Note("state", says, (end.citation, back[0].citation), certain=False)
        return False, Note("state", gone, (end.citation,))
    signs = [fact for fact in index.by(key, "acts") + index.upon(key, "uses") if not fact.past]
    is_seen = any(fact.scene == vantage.scene for fact in signs)
    mends = vantage.so_far(index.by(key, *_MENDS))
    doubtful = [end for end in vantage.unsure(ends) if not (end.past and mends)]
    seen_later = not index.by(key, *_MENDS) and any(map(vantage.is_ahead, signs))
    # Backstory that retells a death which is shown later adds no doubt.
    retold = all(end.past for end in doubtful) and any(map(vantage.is_ahead, ends))
    if doubtful and not (is_seen or seen_later or retold):
        says = f"unknown: {ended} at a time that may be before or after this"
        return None, Note("state", says, (doubtful[0].citation,), certain=False)
    if mends and (passed := vantage.so_far(ends)):
        end = next((end for end in reversed(passed) if not end.past), passed[0])
        evidence = end.citation, mends[-1].citation
        if is_seen or end.past or mends[-1].overtakes(end):
            return True, Note("state", f"{ended}, and {mended}", evidence)
        return None, Note("state", f"unknown: {ended} and {mended}, in no known order", evidence, certain=False)
    if later := [end for end in ends if vantage.is_ahead(end)]:
        return True, Note("state", f"{whole}; {'dies' if person else 'is destroyed'} later", (later[0].citation,))
    return True, Note("state", whole if signs or not person else "no death is recorded")


def last_sighting(vantage: Vantage, key: str) -> Fact | None:
    """A flashback that was told last is not where anyone was last; nor is the place that they have left."""
    index = vantage.index
    signs = index.by(key, "acts", "dies", *_STEPS)
    seen = vantage.so_far(fact for fact in signs if not fact.backstory)
    steps = [fact for fact in seen if fact.verb in _STEPS and fact.scene == seen[-1].scene]
    # Going out of the door adds nothing to having set out for somewhere else.
    while len(steps) > 1 and (steps[-2].verb, steps[-1].verb) == ("moves", "leaves"):
        if steps[-1].other in index.around(steps[-2].other):
            break
        steps.pop()
    return next(reversed(steps or seen), None)


def place_in(vantage: Vantage, sighting: Fact | None) -> str | None:
    if sighting is None or sighting.verb == "leaves":
        return None
    return sighting.other or vantage.index.setting(sighting)


def location(vantage: Vantage, key: str) -> Note:
    index, last = vantage.index, last_sighting(vantage, key)
    if not last or not (last.scene or last.other):
        return Note("where", "unknown: not on stage in any scene known to be this early", certain=False)
    place, here = place_in(vantage, last), last.scene == vantage.scene
    if last.verb == "leaves":
        return Note("where", f"left {index.name(last.other)}; for where is unknown", (last.citation,), certain=False)
    if not place:
        placed = vantage.so_far(fact for fact in index.by(key, "acts") if index.setting(fact))
        says = f"unknown: {'this' if here else 'their last'} scene names no place"
        if not placed:
            return Note("where", says, (last.citation,), certain=False)
        says += f"; before that, {index.name(index.setting(placed[-1]))}"
        return Note("where", says, (last.citation, placed[-1].citation), certain=False)
    name, *outer = map(index.name, index.around(place))
    lead = "left for" if last.verb == "moves" else "at" if here else "last seen at"
    return Note("where", f"{lead} {name}{f', in {outer[0]}' if outer else ''}", (last.citation,), place)


def last_handled(vantage: Vantage, thing: str) -> Fact | None:
    """The last fact that shows where an object is. Backstory has no sure place among those, so it is left out."""
    index = vantage.index
    facts = (fact for fact in index.touching[thing] if not fact.backstory)
    handled = (
        fact
        for fact in facts
        if (fact.verb in _SETTLED and fact.subject == thing)
        or (fact.verb in ("gets", "loses", "uses") and fact.other == thing)
    )
    return next(reversed(vantage.so_far(handled)), None)


def resting_place(vantage: Vantage, thing: str) -> Note | None:
    """The place or the container in which an object lies, if nobody has touched it since it came there."""
    index, last = vantage.index, last_handled(vantage, thing)
    if last and last.verb in _SETTLED:
        return Note("where", f"{_SETTLED[last.verb]} {index.name(last.other)}", (last.citation,), last.other)
    if last and last.verb == "gets" and index.entities[last.subject]["kind"] == "place":
        return Note("where", f"at {index.name(last.subject)}", (last.citation,), last.subject)
    return None


def object_location(vantage: Vantage, thing: str) -> Iterator[Note]:
    index, known = vantage.index, resting_place(vantage, thing)
    touches = vantage.so_far(fact for fact in index.upon(thing, "gets", "loses", "uses") if index.setting(fact))
    if not known and touches:
        place = index.setting(touches[-1])
        known = Note("where", f"last seen at {index.name(place)}", (touches[-1].citation,), place)
    yield from filter(None, [known])
    last, stowed = last_handled(vantage, thing), vantage.so_far(f for f in index.by(thing, "put") if f.backstory)
    if stowed and not (last and stowed[-1].is_before(last)) and not (known and known.entity == stowed[-1].other):
        says = f"had been left in {index.name(stowed[-1].other)}" + (", perhaps before that" if last else "")
        yield Note("where", says, (stowed[-1].citation,), stowed[-1].other, certain=not last)


class Custody:
    def __init__(self, vantage: Vantage) -> None:
        self._vantage, self._index = vantage, vantage.index

    @cached_property
    def _holds(self) -> dict[str, list[Fact]]:
        """By thing, each getting that nothing has certainly ended, in story order."""
        holds = (self._index.told[row["told"]] for row in self._vantage.world.holdings if row["held"])
        return grouped(self._index.in_order(holds), lambda fact: fact.other or "")

    def holders(self, thing: str) -> tuple[list[Fact], list[Fact]]:
        """Those who have it, and those whose turn may in fact have come last."""
        if thing in self._vantage.world.gone:
            return [], []
        # How something was first come by is seldom news of who has it, so backstory gives way to what is shown.
        holds = sorted(self._holds.get(thing, ()), key=lambda fact: not fact.backstory)
        holders: dict[str, Fact] = {}
        for hold in holds:
            kept = holders if hold.row["shared"] else {}
            holders = kept | {hold.subject: holders.get(hold.subject, hold)}
        rivals = {hold.subject: hold for hold in holds if hold.subject not in holders}
        return list(holders.values()), list(rivals.values())

    def of_thing(self, thing: str) -> Iterator[Note]:
        index, (holders, rivals) = self._index, self.holders(thing)
        for hold in holders:
            says = index.name(hold.subject) + (", who is dead" if self._is_dead(hold.subject) else "")
            yield Note("held_by", says, (hold.citation,), hold.subject, certain=not rivals)
        for hold in rivals:
            says = f"or {index.name(hold.subject)}: which of them had it last is unknown"
            yield Note("held_by", says, (hold.citation,), hold.subject, certain=False)
        turns = self._vantage.so_far(index.upon(thing, "gets", "loses"))
        if not holders and thing not in self._vantage.world.gone:
            if turns and turns[-1].verb == "loses":
                says = f"nobody known: {index.name(turns[-1].subject)} lost it"
                yield Note("held_by", says, (turns[-1].citation,), certain=False)
            elif index.entities[thing]["kind"] == "object":
                yield Note("held_by", "unknown: nobody is recorded as having it by then", certain=False)
        still = {hold.subject for hold in holders + rivals}
        for who, got in {fact.subject: fact for fact in turns if fact.verb == "gets"}.items():
            if who not in still:
                yield Note("once_held_by", index.name(who), (got.citation,), who)

    def of_holder(self, who: str) -> Iterator[Note]:
        index = self._index
        for thing, got in {fact.other or "": fact for fact in self._vantage.so_far(index.by(who, "gets"))}.items():
            name, (holders, rivals) = index.name(thing), self.holders(thing)
            others = [hold for hold in holders + rivals if hold.subject != who]
            names = listed(index.name(hold.subject) for hold in others) if others else ""
            if own := next((hold for hold in holders if hold.subject == who), None):
                doubt = f", unless {names} had it later" if rivals else f", shared with {names}" if others else ""
                lies = resting_place(self._vantage, thing)
                says, evidence = (f"{name}, {lies.says}", lies.evidence) if lies else (name, ())
                yield Note("holds", says + doubt, (own.citation, *evidence), thing, certain=not rivals)
            elif end := self._vantage.world.gone.get(thing):
                says = f"{name}: {'dead' if end['verb'] == 'dies' else 'destroyed'}"
                yield Note("once_held", says, (index.told[end["told"]].citation,), thing)
            elif others:
                sure = all(hold.subject != who for hold in rivals)
                says = f"{name}: with {names}" + ("" if sure else ", though which of them had it last is unknown")
                yield Note("once_held", says, (others[0].citation,), thing, sure)
            else:
                lost = self._vantage.so_far(index.upon(thing, "loses")) or [got]
                yield Note("once_held", f"{name}: lost", (lost[-1].citation,), thing)

    def _is_dead(self, key: str) -> bool:
        return bool(self._vantage.world.gone.get(key, {}).get("verb") == "dies")
