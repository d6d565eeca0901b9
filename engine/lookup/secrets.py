"""Who knows a secret, since when and from whom, and whether the reader does."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from storygraph.engine.exchange.book import grouped
from storygraph.engine.exchange.knowledge import KNOWING as KNOWING
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.lookup.index import Fact, Index
from storygraph.engine.lookup.naming import find_entity
from storygraph.engine.lookup.notes import Citation, Note
from storygraph.engine.lookup.vantage import AsOf, Vantage

State = Literal["knows", "may_know", "forgot", "unaware", "later"]
_TURNS = (*KNOWING, "forgets", "unaware")


@dataclass(frozen=True)
class Knower:
    id: str
    name: str
    state: State
    how: str
    since: Citation
    source: str | None = None  # the name of who or what it came from
    source_id: str | None = None  # if that is a person or a group
    dead: bool = False


@dataclass(frozen=True)
class Knowledge:
    id: str
    name: str
    description: str | None
    as_of: AsOf
    closed: bool  # it has a `known_by`, so nobody else knows it untold
    knowers: tuple[Knower, ...]
    others: tuple[Knower, ...]  # who may know, forgot, are shown not to know, or learn it later
    reader_knows: bool
    reader: Note


def who_knows(graph: StoryGraph, secret: str, at: str | None = None) -> Knowledge:
    key = find_entity(graph.story, secret, ("secret",))
    vantage = Vantage(Index(graph), at)
    secrets, entity = Secrets(vantage), vantage.index.entities[key]
    people = secrets.people(key)
    return Knowledge(
        key,
        entity["name"],
        entity["description"],
        vantage.as_of,
        bool(entity["closed"]),
        tuple(one for one in people if one.state == "knows"),
        tuple(one for one in people if one.state != "knows"),
        any(reveal.told < vantage.told for reveal in vantage.index.by(key, "revealed")),
        secrets.reader(key),
    )


class Secrets:
    def __init__(self, vantage: Vantage) -> None:
        self._vantage, self._index = vantage, vantage.index

    def people(self, secret: str) -> list[Knower]:
        """Everyone of whom the facts say anything, in the order in which they came to it."""
        turns = grouped(self._index.in_order(self._index.upon(secret, *_TURNS)), lambda fact: fact.subject)
        return [one for facts in turns.values() if (one := self._standing(facts))]

    def of(self, who: str) -> Iterator[tuple[str, Knower]]:
        turns = grouped(self._index.in_order(self._index.by(who, *_TURNS)), lambda fact: fact.other)
        return ((secret, one) for secret, facts in turns.items() if secret and (one := self._standing(facts)))

    def reader(self, secret: str) -> Note:
        """This goes by the telling, whatever the story time."""
        index, told = self._index, self._vantage.told
        reveal = next(iter(index.by(secret, "revealed")), None)
        if reveal and reveal.told < told:
            return Note("reader", "knows", (reveal.citation,))
        learnt = (fact for fact in index.upon(secret, "learns") if not fact.past and fact.told < told)
        if aired := next(learnt, None):
            says = f"may know: no reveal is recorded by now, but {index.name(aired.subject)} learns it on the page"
            return Note("reader", says, (aired.citation,), aired.subject, certain=False)
        if reveal:
            return Note("reader", "has not been told yet, and learns it later", (reveal.citation,))
        chapter = index.entities[secret]["reveal_in"]
        return Note("reader", "has not been told" + (f"; it is kept for chapter {chapter}" if chapter else ""))

    @cached_property
    def _standing_knowledge(self) -> set[tuple[str, str, int]]:
        return {(row["secret"], row["who"], row["told"]) for row in self._vantage.world.ask("knowers")}

    def _standing(self, turns: list[Fact]) -> Knower | None:
        """`turns` are one person's, with one secret, in story order."""
        vantage = self._vantage
        knowing = [fact for fact in turns if fact.verb in KNOWING]
        sure = [f for f in knowing if (f.other, f.subject, f.told) in self._standing_knowledge and self._exists(f)]
        if sure:
            return self._knower("knows", sure[0])
        maybe = [fact for fact in knowing if not self._exists(fact)] + vantage.unsure(knowing)
        if passed := vantage.so_far(fact for fact in turns if not fact.untold):
            last = passed[-1]
            if last.verb in KNOWING and (last.verb == "learns" or any(fact.untold for fact in maybe)):
                return self._knower("knows", last)
            if last.verb in KNOWING:
                return self._knower("may_know", last, f"{self._how(last)}, though nothing shows them learning it")
            if forgot := [fact for fact in passed if fact.verb == "forgets"]:
                return self._knower("forgot", forgot[-1], "forgot it")
            return self._knower("unaware", last, "shown not to know it")
        if maybe:
            return self._knower("may_know", maybe[0], f"{self._how(maybe[0])}, but perhaps only later than this")
        return self._knower("later", knowing[0], self._how(knowing[0], "learns")) if knowing else None

    def _exists(self, fact: Fact) -> bool:
        """A secret that a later scene declares may well be about that scene."""
        return not (fact.untold and fact.scene) or self._vantage.has_passed(self._index.scenes[fact.scene]["at"])

    def _how(self, fact: Fact, learnt: str = "learnt") -> str:
        if fact.verb != "learns":
            return "passes it on" if fact.verb == "tells" else "acts on it"
        if fact.untold:
            return "without being told"
        source = f" from {fact.row['teller']}" if fact.row["teller"] else ""
        if fact.scene is None:
            return f"as the story opens{source and ',' + source}"
        return f"{'had learnt' if fact.past else learnt} it{source}"

    def _knower(self, state: State, fact: Fact, how: str = "") -> Knower:
        who, source = fact.subject, fact.row["teller"]
        source_id = self._index.tellers.get(fact.told) if source else None
        dead = who in self._vantage.world.gone
        return Knower(who, self._index.name(who), state, how or self._how(fact), fact.citation, source, source_id, dead)
