"""Judging a critic's or a polisher's patches one by one, so that a bad one takes no good one with it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from storygraph.engine.craft.cliches import word_lists
from storygraph.engine.craft.guard import Context, slips_in
from storygraph.engine.craft.scoring import score_scene
from storygraph.engine.craft.text import words_of
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Story
from storygraph.engine.writing.patching import patched
from storygraph.engine.writing.tidying import flagged
from storygraph.schema.critic import Change
from storygraph.schema.replies import Patch

MOST_PATCHES = 8  # to a scene
_MOST_REPLACED = 0.5
# Any change of a word moves the score by about this much.
_NOISE = 0.003
# A cut shifts the stretches that the scorer compares, so mending a slip may spend this much of other patches' gain.
_PRICE_OF_A_SLIP = 0.04
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


@dataclass(frozen=True)
class Sieve:
    """One scene, and what its patches are held to."""

    story: Story
    scene: str
    prose: str
    context: Context
    fixed: Sequence[str] = ()  # passages that must stay

    def applied(self, changes: Iterable[Change]) -> str:
        made = [Patch(old=change.old, new=change.new) for change in changes if not change.dropped]
        return patched(Page(self.prose), made) if made else self.prose

    def sift(self, changes: Sequence[Change]) -> list[Change]:
        """Each is tried on top of those before it that were kept."""
        first = best = self._standing(self.prose)
        judged: list[Change] = []
        for at, change in enumerate(changes):
            if change.dropped or at >= MOST_PATCHES:
                judged.append(change.refused(f"a scene takes {MOST_PATCHES} patches at most"))
                continue
            try:
                prose = self.applied([*judged, change]) if change.old else ""
            except ValueError:
                prose = ""
            if not prose:
                reason = "its passage is not in the scene exactly once, or overlaps another"
            elif not (reason := self._overreach([*judged, change]) or self._tampering(change, prose)):
                standing = self._standing(prose)
                if not (reason := _decline(first, best, standing)):
                    best = standing
            judged.append(change.refused(reason))
        return judged

    def _standing(self, prose: str) -> "_Standing":
        slips = Counter[str](slip.rule for slip in slips_in(prose, self.context))
        slips["meta-text"] = len(list(flagged(prose, self.story)))
        return _Standing(score_scene(self.story, self.scene, prose).total, slips)

    def _overreach(self, changes: Sequence[Change]) -> str:
        if changes[-1].old.split() == changes[-1].new.split():
            return "it changes nothing"
        size = sum(max(len(change.old), len(change.new)) for change in changes if not change.dropped)
        return "the patches would replace most of the scene" * (size > _MOST_REPLACED * len(self.prose))

    def _tampering(self, change: Change, prose: str) -> str:
        before, after = Page(self.prose), Page(prose)
        if lost := next((quote for quote in self.fixed if before.find(quote) and not after.find(quote)), None):
            return f"a fact rests on «{lost}»"
        details = set(word_lists(self.story.settings.language).details.split())
        old, new = ({*_NUMBER.findall(text), *(details & {*words_of(text)})} for text in (change.old, change.new))
        gone = set(_NUMBER.findall(change.old)) - set(_NUMBER.findall(prose))
        names = (
            name for one in self.story.cast.entities.values() if one.kind == "character" for name in one.name.split()
        )
        touched = (name for name in names if not name.islower() and (name in change.old or name in change.new))
        people = {name for name in touched if name != "The" and bool(before.find(name)) != bool(after.find(name))}
        differing = sorted((new - old) | gone | people)
        return f"it changes a fact (“{differing[0]}”)" if differing else ""


@dataclass(frozen=True)
class _Standing:
    score: float
    slips: Counter[str]


def _decline(first: _Standing, best: _Standing, now: _Standing) -> str:
    if more := now.slips - best.slips:
        return f"it brings a slip ({min(more)})"
    leeway = _PRICE_OF_A_SLIP if best.slips - now.slips else _NOISE
    if now.score < best.score - leeway or round(now.score, 2) < round(first.score, 2):
        return f"it lowers the score from {best.score:.3f} to {now.score:.3f}"
    return ""
