"""Who knows each secret now, who is kept from it, and what the reader has been told."""

from dataclasses import dataclass

from storygraph.engine.exchange.book import Book, Entity, Fact, Scene, grouped
from storygraph.engine.exchange.sequence import Sequence, is_before
from storygraph.engine.exchange.standing import Standing

_KNOWING = ("learns", "acts_on", "tells")


@dataclass(frozen=True)
class Secret:
    entity: Entity
    knowers: dict[Entity, Fact]  # each with the fact that first shows it
    lapses: dict[Entity, Fact]  # shown not to know, or to forget
    outsiders: list[Entity]  # the living who lack it and whom that concerns, the most concerned first
    revealed: Fact | None
    aired: Fact | None  # someone learns it on the page, so the reader may have too
    close_call: Scene | None  # the first scene that is seen by someone who knows it

    def __str__(self) -> str:
        return self.entity.name

    @property
    def later_than_reader(self) -> list[Entity]:
        if not (self.revealed and self.revealed.scene):
            return []
        learnt = (fact for fact in self.knowers.values() if fact.verb == "learns" and not fact.past)
        return [fact.subject for fact in learnt if fact.scene and fact.scene.index > self.revealed.scene.index]


@dataclass(frozen=True)
class Mind:
    who: Entity
    knows: list[Secret]
    hides: list[tuple[Secret, list[Entity]]]
    lapses: list[Secret]
    untold: list[Secret]
    claims: list[Fact]


class Knowledge:
    def __init__(self, book: Book, sequence: Sequence, standing: Standing) -> None:
        self._book, self._gone = book, standing.gone
        self._met = {who: {other for scene in who.scenes for other in scene.cast} for who in book.cast}
        self._seen_by = grouped(book.scenes, lambda scene: scene.pov)
        # As in the knowledge-leak rule, a group and those tied to it may share what they know.
        self._tied: dict[Entity, set[Entity]] = {who: set() for who in book.cast}
        for relation in standing.relations:
            if "group" in (relation.who.kind, relation.to.kind):
                self._tied.setdefault(relation.who, set()).add(relation.to)
                self._tied.setdefault(relation.to, set()).add(relation.who)
        turns = grouped(sequence.so_far(book.of(*_KNOWING, "unaware", "forgets")), lambda fact: fact.other)
        reveals = {fact.subject: fact for fact in reversed(book.of("revealed"))}
        aired = {fact.other: fact for fact in reversed(book.of("learns")) if not fact.past}
        self.secrets = [
            self._secret(entity, turns[entity], reveals.get(entity), aired.get(entity))
            for entity in book.kinds["secret"]
        ]

    def minds(self) -> list[Mind]:
        """Of everyone who knows or lacks a secret, or has made a claim."""
        minds = {who: Mind(who, [], [], [], [], []) for who in self._book.cast}
        for secret in self.secrets:
            for who in secret.knowers:
                minds[who].knows.append(secret)
                kept_from = [other for other in secret.outsiders if other in self._met[who]]
                if kept_from and secret.entity.closed and who not in self._gone:
                    minds[who].hides.append((secret, kept_from))
            for who in secret.lapses:
                minds[who].lapses.append(secret)
            for who in secret.outsiders:
                if who not in secret.lapses:
                    minds[who].untold.append(secret)
        claims = grouped((fact for fact in self._book.unreal if fact.mode == "claimed"), lambda fact: fact.source)
        for mind in minds.values():
            mind.claims.extend(claims[mind.who.name])
        return [mind for mind in minds.values() if mind.knows or mind.lapses or mind.untold or mind.claims]

    def bystanders(self, minds: list[Mind]) -> list[Entity]:
        concerned = {mind.who for mind in minds}
        return [who for who in self._book.kinds["character"] if who not in concerned]

    def _secret(self, entity: Entity, turns: list[Fact], revealed: Fact | None, aired: Fact | None) -> Secret:
        knowers: dict[Entity, Fact] = {}
        lapses: dict[Entity, Fact] = {}
        for fact in turns:
            who = fact.subject
            if fact.verb in _KNOWING:
                knowers.setdefault(who, fact)
                lapses.pop(who, None)
            # Only forgetting undoes knowledge. A knower shown unaware is a slip, which is the checker's to report.
            elif fact.verb == "forgets" or who not in knowers:
                knowers.pop(who, None)
                lapses[who] = fact
        outsiders = list(lapses)
        # Without `known_by` anyone might know, so only those shown not to are outside it.
        if entity.closed:
            near = set[Entity]().union(*(self._met[who] for who in knowers)) - knowers.keys() - lapses.keys()
            near = {who for who in near if self._tied[who].isdisjoint(knowers)}
            outsiders += sorted(near, key=lambda who: (who.scenes[0].index, who.key))
        living = [who for who in outsiders if who not in self._gone]
        return Secret(entity, knowers, lapses, living, revealed, aired, self._close_call(knowers))

    def _close_call(self, knowers: dict[Entity, Fact]) -> Scene | None:
        firsts = (
            next((scene for scene in self._seen_by[who] if is_before(fact, scene)), None)
            for who, fact in knowers.items()
        )
        return min(filter(None, firsts), key=lambda scene: scene.index, default=None)
