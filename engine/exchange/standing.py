"""How people and things stand now, in story time: who lives, holds what, is what to whom, and is like what."""

from dataclasses import dataclass

from storygraph.engine.exchange.book import Book, Entity, Fact, grouped
from storygraph.engine.exchange.sequence import Sequence, is_before
from storygraph.engine.graph.traits import trait_key


@dataclass(frozen=True)
class Custody:
    holders: list[Fact]
    lost: Fact | None  # if that left it with nobody
    former: list[Fact]
    rivals: list[Fact]  # former holders whose turn may in fact have come last


@dataclass(frozen=True)
class Relation:
    who: Entity
    to: Entity
    term: str
    turns: list[Fact]  # each beginning and ending, in story order

    @property
    def ended(self) -> bool:
        return self.turns[-1].ends


@dataclass(frozen=True)
class Trait:
    key: str
    current: list[Fact]
    former: list[Fact]


class Standing:
    def __init__(self, book: Book, sequence: Sequence) -> None:
        fates = sequence.so_far(book.of("dies", "revives", "destroyed", "restored"))
        self.fates = grouped(fates, lambda fact: fact.subject)
        self.gone = {who for who, turns in self.fates.items() if turns[-1].verb in ("dies", "destroyed")}

        handled = grouped(sequence.so_far(book.of("gets", "loses")), lambda fact: fact.other)
        self.custody = {thing: _custody(turns) for thing, turns in handled.items() if thing}
        held = (fact for thing, kept in self.custody.items() if thing not in self.gone for fact in kept.holders)
        self.holdings = grouped(held, lambda fact: fact.subject)

        self.relations = _relations(sequence.so_far(book.of("relates")))
        described = grouped(sequence.so_far(book.of("trait")), lambda fact: fact.subject)
        self.traits = {who: _traits(facts) for who, facts in described.items()}


def _custody(turns: list[Fact]) -> Custody:
    holders: dict[Entity, Fact] = {}
    for fact in turns:
        if fact.verb == "loses":
            holders.pop(fact.subject, None)
        elif fact.shared:
            holders.setdefault(fact.subject, fact)
        else:
            holders = {fact.subject: holders.get(fact.subject, fact)}
    former = {fact.subject: fact for fact in turns if fact.verb == "gets" and fact.subject not in holders}
    endings = [fact for fact in reversed(turns) if not fact.shared]
    rivals = [
        got
        for got in former.values()
        if not any(_ends(end, got) for end in endings)
        # The bible says how things stand at the opening, so nothing older can unseat it.
        and got.scene is not None
    ]
    return Custody(list(holders.values()), None if holders else turns[-1], list(former.values()), rivals)


def _ends(fact: Fact, got: Fact) -> bool:
    if fact.verb == "gets":
        return is_before(got, fact)
    # A loss told as backstory has no place in time, but it follows the getting.
    return fact.subject is got.subject and (is_before(got, fact) or (fact.past and fact.told > got.told))


def _relations(facts: list[Fact]) -> list[Relation]:
    found: dict[tuple[Entity, Entity, str], Relation] = {}
    for fact in facts:
        if fact.other is None:
            continue
        key, mirrored = (
            (fact.subject, fact.other, fact.term.casefold()),
            (fact.other, fact.subject, fact.term.casefold()),
        )
        # Either of the two may end a relation.
        for named in [named for named in (key, mirrored) if fact.ends and named in found] or [key]:
            turns = found.setdefault(named, Relation(fact.subject, fact.other, fact.term, [])).turns
            if not turns or turns[-1].ends != fact.ends:
                turns.append(fact)
    return sorted(found.values(), key=lambda relation: min(fact.told for fact in relation.turns))


def _traits(facts: list[Fact]) -> list[Trait]:
    traits = []
    for key, told in grouped(facts, lambda fact: trait_key(fact.plain_term)).items():
        values: dict[str, Fact] = {}
        former: list[Fact] = []
        for fact in told:
            value = fact.value.casefold()
            # Without a change, two values that disagree are both shown: the checker says which is the slip.
            if value not in values and not fact.many and (fact.change or key == "age"):
                former += values.values()
                values = {}
            values.setdefault(value, fact)
        traits.append(Trait(told[0].term, list(values.values()), former))
    return traits
