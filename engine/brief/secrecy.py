"""What a brief must not give away: every secret that nobody in the scene knows, and the passages that touch one."""

from collections import defaultdict
from collections.abc import Iterable

from storygraph.engine.brief.world import World
from storygraph.engine.record.quotes import Page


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
        self._quotes: dict[str, list[str | None]] = defaultdict(list)
        for row in world.ask("secret-passages"):
            if row["secret"] in self.withheld:
                self._quotes[row["scene"]].append(row["quote"])

    def allows(self, text: str) -> bool:
        folded = " ".join(text.casefold().split())
        return not any(wording in folded for wording in self._wordings)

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
