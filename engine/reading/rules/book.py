"""A book to facts, or the next scenes of one: the cast first, then each scene in the light of the others."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from storygraph.engine.events import Progress, Work
from storygraph.engine.graph.traits import trait_key
from storygraph.engine.reading.rules.cast import find_cast
from storygraph.engine.reading.rules.fates import borne_out
from storygraph.engine.reading.rules.looks import has_greyed, is_news
from storygraph.engine.reading.rules.reader import Gleaning, Placed, glean, in_order
from storygraph.schema.entities import Entity
from storygraph.schema.facts import Bible, Fact, SceneFacts
from storygraph.schema.when import When

_LISTED = ("character", "place", "group", "object")


def read_book(
    proses: Mapping[str, str],
    known: Iterable[Entity],
    language: str = "en",
    taken: Collection[str] = (),
    earlier: Iterable[Bible | SceneFacts] = (),
) -> Work[dict[str, SceneFacts]]:
    """The facts of each scene. `proses` is in telling order; a new id is none of `known` or `taken`.

    `earlier` is what the story has established before the first of them.
    """
    texts = list(proses.values())
    cast = find_cast(texts, list(known), language, taken)
    scenes = []
    for prose, mentions in zip(texts, cast.mentions, strict=True):
        scenes.append(glean(prose, mentions, cast, language))
        yield Progress("read", len(scenes), len(texts))
    so_far = _SoFar()
    for sheet in earlier:
        so_far.take_in(sheet)
    deaths = borne_out(scenes, so_far.dead)
    sheets = {}
    for number, (key, scene) in enumerate(zip(proses, scenes, strict=True)):
        placed = [*so_far.events(scene, deaths.get(number, [])), *so_far.traits(scene)]
        mentions = [pair for pair in cast.mentions[number] if cast.kinds[pair[0].entity] in _LISTED]
        sheets[key] = SceneFacts(
            when=so_far.when(scene),
            where=scene.where,
            entities=tuple(cast.declared[number]),
            facts=tuple(in_order(texts[number], placed, mentions, cast)),
        )
        so_far.take_in(sheets[key])
    return sheets


class _SoFar:
    """What the scenes before have established, as far as it bears on reading the next."""

    def __init__(self) -> None:
        self.dead: set[str] = set()
        self._colours: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._latest = 0  # the latest day that the story has surely reached
        self._looking_back = False  # since a date earlier than that

    def take_in(self, sheet: Bible | SceneFacts) -> None:
        if isinstance(sheet, SceneFacts):
            when = sheet.when or When()
            self._looking_back = bool(when.flashback and when.span) or (when.continues and self._looking_back)
            if when.span and not (when.flashback or when.flashforward or self._looking_back):
                self._latest = max(self._latest, when.span[0])
            if sheet.mode != "real":
                return
        for fact in (fact for fact in sheet.facts if fact.mode in (None, "real")):
            if fact.fact == "dies":
                self.dead.add(fact.subject)
            elif fact.fact == "revives":
                self.dead.discard(fact.subject)
            elif fact.key and fact.value:
                values = self._colours[fact.subject, trait_key(fact.key)]
                values[:] = [fact.value] if fact.change else dict.fromkeys([*values, fact.value])

    def when(self, scene: Gleaning) -> When | None:
        """A date that goes back opens a flashback, which runs on until a date catches up."""
        when = When(date=scene.date) if scene.date else None
        if when and when.span:
            return When(date=scene.date, flashback=True) if when.span[1] < self._latest else when
        return When(date=scene.date, continues=True) if self._looking_back else when

    def events(self, scene: Gleaning, reported: list[Placed]) -> Iterator[Placed]:
        told = [*scene.events, *reported]
        for at, fact in told:
            # The rules cannot tell a death from its retelling, so the dead do not die again.
            again = fact.fact == "dies" and fact.who in self.dead
            yield Placed(at, fact.model_copy(update={"past": True}) if again else fact)
        acting = {fact.who for _, fact in told if fact.fact == "acts"}
        dying = {fact.subject: at for at, fact in told if fact.fact == "dies"}
        for who, stirring in scene.stirrings.items():
            if who not in acting and who not in self.dead and stirring.at < dying.get(who, stirring.at + 1):
                yield stirring
        yield from (claim for who, claim in scene.claims.items() if who not in self.dead and who not in dying)

    def traits(self, scene: Gleaning) -> Iterator[Placed]:
        here: dict[str, list[str]] = defaultdict(list)
        for at, look, quote in scene.looks:
            key = f"{look.part} colour"
            own = here[f"{look.who} {key}"]
            earlier = [*self._colours[look.who, trait_key(key)], *own]
            if look.colour not in own and is_news(look, earlier):
                own.append(look.colour)
                change = look.changed or has_greyed(look, earlier)
                yield Placed(
                    at, Fact(fact="trait", who=look.who, key=key, value=look.colour, change=change, quote=quote)
                )
