"""Who knows each secret now, who is kept from it, and what the reader has been told."""

from dataclasses import dataclass

from storygraph.engine.exchange.book import Book, Entity, Fact, Scene, grouped
from storygraph.engine.exchange.sequence import Sequence, is_before
from storygraph.engine.exchange.standing import Standing

KNOWING = ("learns", "acts_on", "tells")
# In a larger cast, nobody wants to read what each walk-on part has not been told.
_SMALL_CAST, _RECURRING_SCENES = 12, 2
_MOST_UNTOLD = 8


@dataclass(frozen=True)
class Secret:
    entity: Entity
    knowers: dict[Entity, Fact]  # each with the fact that first shows it
    lapses: dict[Entity, Fact]  # shown not to know, or to forget
    outsiders: list[Entity]  # the living who lack it: those shown to, and then the principal characters
    revealed: Fact | None
    aired: Fact | None  # someone learns it on the page, so the reader may have too
    close_call: Scene | None  # while it is withheld, the first scene that is seen by someone who knows it

    def __str__(self) -> str:
        return str(self.entity)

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
    kept_from_them: set[Entity]

    @property
    def worth_naming(self) -> list[Secret]:
        """Of many secrets that they have not been told, only those that someone hides from them."""
        if len(self.untold) <= _MOST_UNTOLD:
            return self.untold
        return [secret for secret in self.untold if secret.entity in self.kept_from_them][:_MOST_UNTOLD]


class Knowledge:
    def __init__(self, book: Book, sequence: Sequence, standing: Standing) -> None:
        self._book, self._gone = book, standing.gone
        characters = [who for who in book.kinds["character"] if who not in self._gone]
        small = len(book.kinds["character"]) <= _SMALL_CAST
        self._principals = [who for who in characters if small or len(who.scenes) >= _RECURRING_SCENES]
        self._last_met: dict[Entity, dict[Entity, Scene]] = {who: {} for who in book.cast}
        for scene in sequence.scenes:
            for who in () if scene in sequence.ahead else scene.cast:
                self._last_met[who] |= dict.fromkeys(scene.cast, scene)
        self._seen_by = grouped(book.scenes, lambda scene: scene.pov)
        # As in the knowledge-leak rule, a group and those tied to it may share what they know.
        self._tied: dict[Entity, set[Entity]] = {who: set() for who in book.cast}
        for relation in standing.relations:
            if "group" in (relation.who.kind, relation.to.kind):
                self._tied.setdefault(relation.who, set()).add(relation.to)
                self._tied.setdefault(relation.to, set()).add(relation.who)
        turns = grouped(sequence.so_far(book.of(*KNOWING, "unaware", "forgets")), lambda fact: fact.other)
        reveals = {fact.subject: fact for fact in reversed(book.of("revealed"))}
        aired = {fact.other: fact for fact in reversed(book.of("learns")) if not fact.past}
        self.secrets = [
            self._secret(entity, turns[entity], reveals.get(entity), aired.get(entity))
            for entity in book.kinds["secret"]
        ]

    def minds(self) -> list[Mind]:
        """Of everyone who knows or lacks a secret, or has made a claim."""
        minds = {who: Mind(who, [], [], [], [], [], set()) for who in self._book.cast}
        for secret in self.secrets:
            for who, fact in secret.knowers.items():
                minds[who].knows.append(secret)
                met = self._last_met[who] if who not in self._gone else {}
                if others := [one for one in secret.outsiders if one in met and _known_in(fact, met[one])]:
                    minds[who].hides.append((secret, others))
                for other in others:
                    minds[other].kept_from_them.add(secret.entity)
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
            if fact.verb in KNOWING:
                # A flashback may show them acting on what the bible says they have always known.
                if who not in knowers or fact.untold or fact.scene is None:
                    knowers[who] = fact
                lapses.pop(who, None)
            # Only forgetting undoes knowledge. A knower shown unaware is a slip, which is the checker's to report.
            elif fact.verb == "forgets" or who not in knowers:
                knowers.pop(who, None)
                lapses[who] = fact
        outsiders = [who for who in lapses if who not in self._gone]
        # Without `known_by` anyone might know, so only those shown not to are outside it.
        if entity.closed:
            untouched = (who for who in self._principals if who not in knowers and who not in lapses)
            outsiders += (who for who in untouched if not any(other in knowers for other in self._tied[who]))
        close_call = None if revealed or aired else self._close_call(knowers)
        return Secret(entity, knowers, lapses, outsiders, revealed, aired, close_call)

    def _close_call(self, knowers: dict[Entity, Fact]) -> Scene | None:
        firsts = (
            next((scene for scene in self._seen_by[who] if _known_in(fact, scene)), None)
            for who, fact in knowers.items()
        )
        return min(filter(None, firsts), key=lambda scene: scene.index, default=None)


def _known_in(fact: Fact, scene: Scene) -> bool:
    """Whether what the fact gives someone is theirs by the end of the scene."""
    # A secret that a scene declares may well be about that scene, so it reaches no further back.
    if fact.untold and fact.scene:
        return scene is fact.scene or is_before(fact.scene, scene)
    return scene is fact.scene or is_before(fact, scene)
