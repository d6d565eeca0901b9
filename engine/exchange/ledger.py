"""What each scene adds to the story, sorted by how far it can be trusted."""

from collections import defaultdict
from dataclasses import dataclass, field

from storygraph.engine.exchange.book import Book, Entity, Fact, Scene, grouped
from storygraph.engine.exchange.promises import settles

_CHANGES = (
    "moves", "dies", "revives", "gets", "loses", "destroyed", "restored", "relates", "learns", "forgets", "meets",
    "put", "found", "scheduled", "cancelled",
)  # fmt: skip
_OF_THE_WORLD = (*_CHANGES, "happens", "trait", "causes", "precedes")
_STEPS = {"introduced": "opens", "developed": "advances", "resolved": "resolves", "abandoned": "abandons"}


@dataclass
class Entry:
    events: list[Fact] = field(default_factory=list)
    changes: list[Fact] = field(default_factory=list)
    established: list[Fact] = field(default_factory=list)  # true, though nothing changes here
    backstory: list[Fact] = field(default_factory=list)
    retold: list[Fact] = field(default_factory=list)
    claimed: list[Fact] = field(default_factory=list)
    imagined: list[Fact] = field(default_factory=list)
    revealed: list[Fact] = field(default_factory=list)
    threads: list[Fact] = field(default_factory=list)
    left_open: list[Entity] = field(default_factory=list)  # and not touched here; the most lately touched first
    stale: int = 0

    @property
    def steps(self) -> dict[str, list[Entity]]:
        """Each thread that the scene touches, under what the scene does with it."""
        steps = grouped(self.threads, lambda fact: _STEPS[fact.term])
        return {step: list(dict.fromkeys(fact.subject for fact in facts)) for step, facts in steps.items()}

    @property
    def shown(self) -> list[Fact]:
        """An event that is given a cause here needs no second sentence to say that it happens."""
        caused = {fact.other for fact in self.established if fact.verb == "causes"}
        events = (fact for fact in self.events if fact.subject not in caused)
        return sorted([*events, *self.changes, *self.established], key=lambda fact: fact.told)


def ledger(book: Book) -> dict[Scene | None, Entry]:
    """The bible's entry is under None."""
    entries = {scene: Entry() for scene in (None, *book.scenes)}
    seen = set()
    for fact in book.facts:
        if not fact.untold and (part := _part(entries[fact.scene], fact, fact.gist in seen)) is not None:
            part.append(fact)
        seen.add(fact.gist)
    for fact in book.unreal:
        # Who is on stage in a dream says nothing that its summary does not.
        if fact.verb != "mentioned" and (fact.verb != "acts" or fact.mode == "claimed"):
            entry = entries[fact.scene]
            (entry.claimed if fact.mode == "claimed" else entry.imagined).append(fact)
    for fact in book.stale:
        entries[fact.scene].stale += 1
    still_open: dict[Entity, None] = {}
    for entry in entries.values():
        for fact in entry.threads:
            still_open.pop(fact.subject, None)
        entry.left_open = list(reversed(still_open))
        last_steps = {fact.subject: fact for fact in entry.threads}
        still_open |= {thread: None for thread, fact in last_steps.items() if not settles(fact)}
    return entries


def _part(entry: Entry, fact: Fact, repeated: bool) -> list[Fact] | None:
    if fact.verb == "thread":
        return entry.threads
    if fact.verb == "revealed":
        return None if repeated else entry.revealed
    if fact.verb not in _OF_THE_WORLD:
        return None
    if fact.backstory:
        return entry.retold if repeated else entry.backstory
    if fact.verb == "happens":
        return entry.events
    # A relation that is first named in a scene has seldom begun there.
    if fact.change or fact.ends or (fact.verb in _CHANGES and fact.verb != "relates"):
        return entry.changes
    return None if repeated and fact.verb != "relates" else entry.established


def answers(book: Book) -> defaultdict[Fact, list[Fact]]:
    """For each claim, the real facts that say the same, or that give the same trait another value."""

    def topic(fact: Fact) -> tuple[Entity, str]:
        # A claim's edge keeps only its sentence, in which a trait's value follows the colon.
        return fact.subject, fact.record.rpartition(": ")[0] if fact.verb == "trait" else fact.record

    real = grouped(book.of(*_OF_THE_WORLD), topic)
    found: defaultdict[Fact, list[Fact]] = defaultdict(list)
    for claim in book.unreal:
        found[claim] = list({fact.record: fact for fact in reversed(real[topic(claim)])}.values())[::-1]
    return found
