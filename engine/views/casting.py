"""Who and what the graph view may draw, when each comes up, and who belongs near whom."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate, permutations

from storygraph.engine.views.atlas import Atlas, Order
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.seating import SEATS, Seat, seat
from storygraph.engine.views.witness import scenes_witnessed
from storygraph.schema.facts import ACTORS

_TIE_WEIGHT = 3


@dataclass(frozen=True)
class SeatingPlan:
    steps: list[int]  # for each position of the slider, the count on which the others go
    comings: dict[str, list[int]]
    seats: dict[str, Seat]


def seating_plan(sight: Sight, order: Order, extras: frozenset[str], knower: str | None) -> SeatingPlan:
    """In a large cast, a character's own circle is seated afresh, by the scenes that they are in."""
    plan = sight.kept(_plan, order, extras, None)
    return sight.kept(_plan, order, extras, knower) if knower and len(plan.comings) > SEATS else plan


def _plan(sight: Sight, order: Order, extras: frozenset[str], knower: str | None) -> SeatingPlan:
    atlas = sight.kept(Atlas)
    index, scenes = atlas.index, atlas.scenes(order)
    kinds = {key: row["kind"] for key, row in index.entities.items() if row["kind"] in {*ACTORS, *extras}}
    counted = scenes_witnessed(atlas, knower) if knower else set(scenes)
    steps = [max(count - 1, 0) for count in accumulate(int(scene in counted) for scene in scenes)]
    step_of = dict(zip(scenes, steps, strict=True))
    comings: defaultdict[str, set[int]] = defaultdict(set, {key: {0} for key in (() if scenes else kinds)})
    bonds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    billing: Counter[str] = Counter()
    for scene in counted:
        billing.update(atlas.on_stage[scene])
        for key in filter(None, (*atlas.on_stage[scene], index.scenes[scene]["place"], knower)):
            comings[key].add(step_of[scene])
        for one, other in permutations(atlas.on_stage[scene], 2):
            bonds[one][other] += 1
    for fact in index.facts:
        if fact.verb == "acts" or (knower and fact.scene not in counted and knower not in (fact.subject, fact.other)):
            continue
        # Being spoken of brings in a place or a thing, but would keep half of a large cast in view for ever.
        if not (fact.verb == "mentioned" and kinds.get(fact.subject) in ACTORS):
            for key in filter(None, (fact.subject, fact.other)):
                comings[key].add(step_of[fact.scene] if fact.scene else 0)
        if fact.other and fact.other != fact.subject:
            bonds[fact.subject][fact.other] += _TIE_WEIGHT
            bonds[fact.other][fact.subject] += _TIE_WEIGHT

    def weight(key: str) -> tuple[bool, int, bool, int]:
        return key != knower, -billing[key], kinds[key] not in ACTORS, -len(comings[key])

    ranked = {key: sorted(comings[key]) for key in sorted(kinds, key=weight) if comings[key]}
    return SeatingPlan(steps or [0], ranked, seat(ranked, bonds, {key for key in ranked if kinds[key] in ACTORS}))
