"""What a brief must not give away: every secret that nobody in the scene knows, and the passages that touch one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from storygraph.engine.brief.world import World
from storygraph.engine.graph.store import Row
from storygraph.engine.length import UNSPACED
from storygraph.engine.record.names import Names
from storygraph.engine.record.quotes import Page
from storygraph.schema.facts import ACTORS

_KIN = {"parent", "mother", "father", "child", "son", "daughter", "sibling", "sister", "brother", "twin", "heir"}
# The start of a word, which its endings leave alone; in a script without spaces, any two characters in a row.
_STEM = re.compile(f"(?=([{UNSPACED}]{{2}}))|(?<!\\w)([가-힣]{{2}}|[^\\W가-힣{UNSPACED}]{{4}})")
COMMON = "abou afte agai been befo from have into only over than that thei them then ther they this were what when with"
_SHARED_WITH_NAME, _SHARED_WITH_DESCRIPTION = 2, 4


def stems(text: str) -> set[str]:
    return {unspaced or word for unspaced, word in _STEM.findall(text.casefold())}


class Secrecy:
    def __init__(self, world: World, present: Iterable[str], reveals: Iterable[str]) -> None:
        here = set(present)
        allowed = {secret for secret, knowers in world.knowers.items() if here & knowers.keys()} | set(reveals)
        self.withheld = world.secrets.keys() - allowed
        self._wordings = [
            wording.casefold().rstrip(".")
            for secret in self.withheld
            for wording in (world.name(secret), *world.entities[secret]["aliases"])
        ]
        self._world = world
        self._quotes: dict[str, list[str | None]] = defaultdict(list)
        for row in world.ask("secret-passages"):
            if row["secret"] in self.withheld:
                self._quotes[row["scene"]].append(row["quote"])

    def allows(self, text: str) -> bool:
        folded = " ".join(text.casefold().split())
        return not any(wording in folded for wording in self._wordings)

    def hints(self, text: str) -> bool:
        """Whether a note may put a withheld secret in other words: it shares too many with one, names aside."""
        own = stems(text)
        return not self.allows(text) or any(len(own & telling) >= least for telling, least in self._telling)

    def shares_a_name(self, text: str) -> bool:
        """Whether it names someone whom a withheld secret names, or who knows one."""
        world = self._world
        people = Names(entity for entity in world.story.cast.entities.values() if entity.kind in ACTORS)
        secrets = "\n\n".join(map(world.name, sorted(self.withheld)))
        involved = {mention.entity for mention in people.find(secrets)}
        involved.update(who for secret in self.withheld for who in world.knowers.get(secret, ()))
        return any(mention.entity in involved for mention in people.find(text))

    @cached_property
    def _telling(self) -> list[tuple[set[str], int]]:
        entities = self._world.entities
        people = (entity for entity in entities.values() if entity["kind"] == "character")
        names = " ".join(name for entity in people for name in (entity["name"], *entity["aliases"]))
        # A Korean is mostly called by the given name, which follows the family's one syllable.
        idle = stems(f"{names} {COMMON}") | stems(re.sub(r"(?<!\w)[가-힣](?=[가-힣]{2}\b)", "", names))
        telling = []
        for secret in self.withheld:
            if own := stems(entities[secret]["name"]) - idle:
                telling.append((own, _SHARED_WITH_NAME if len(own) > _SHARED_WITH_NAME else 1))
            telling.append((stems(entities[secret]["description"] or "") - idle, _SHARED_WITH_DESCRIPTION))
        return telling

    def gives_away(self, fact: Row) -> bool:
        """A trait or a relation may be the secret itself: one told in its paragraph, or one that it names."""
        if fact["scene"] in self._quotes and fact["quote"]:
            page = Page(self._world.story.scenes[fact["scene"]].prose)
            spans = [page.find(quote or "") for quote in (fact["quote"], *self._quotes[fact["scene"]])]
            own, *others = (span and page.text.count("\n\n", 0, span.start) for span in spans)
            if own is not None and own in others:
                return True
        if "relation" not in fact:
            return False
        relation = fact["relation"].lower()
        words = _KIN if relation in _KIN else {relation}
        telling = (
            name for name in map(self._world.name, self.withheld) if words & set(re.findall(r"\w+", name.lower()))
        )
        pair = Names(self._world.story.cast[fact[side]] for side in ("who", "other"))
        return any(len({mention.entity for mention in pair.find(secret)}) == 2 for secret in telling)

    def touches(self, scene: str) -> bool:
        """A summary may put a secret in any words, so that of a scene which turns on one is not safe."""
        return scene in self._quotes

    def safe_ending(self, scene: str, prose: str) -> str:
        """What follows the last paragraph that touches a withheld secret."""
        page, start = Page(prose), 0
        for quote in self._quotes.get(scene, ()):
            span = page.find(quote) if quote else None
            paragraph_end = page.text.find("\n\n", span.end) if span else -1
            if paragraph_end < 0:
                return ""
            start = max(start, paragraph_end)
        return page.text[start:]
