"""Where each node of the graph view sits, settled once for the whole book so that none moves with the slider.

There are only as many seats as can be read. A large cast shares them: each has a seat for some scenes after they come
up, and always the same one.
"""

from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from math import cos, dist, sin, tau
from operator import or_

# Each ring's radius, its seats, and the turn of the first: so offset that few lines between seats cross a third.
_RINGS = ((0.0, 1, 0.0), (0.52, 7, 0.2), (1.0, 16, 0.0))
SEATS = sum(seats for _, seats, _ in _RINGS)
_ONE_RING = 13
_PRINCIPALS = 8
_SHORT_STAY, _LONG_STAY = 2, 20  # in scenes
_SWEEPS = 4

Point = tuple[float, float]


@dataclass(frozen=True)
class Seat:
    point: Point  # each from -1 to 1
    scenes: int  # a bit for each position of the slider at which it is theirs


def seat(
    comings: Mapping[str, list[int]], bonds: Mapping[str, Counter[str]], people: Container[str]
) -> dict[str, Seat]:
    """`comings` gives the positions at which each comes up, the weightiest first. Some may find no seat."""
    points = _points(len(comings))
    crowded = len(comings) > len(points)
    apart = [[dist(one, other) ** 2 for other in points] for one in points]
    taken = [0] * len(points)
    places: dict[str, int] = {}
    stays: dict[str, int] = {}

    def strain(key: str, place: int) -> float:
        return sum(weight * apart[place][places[other]] for other, weight in bonds[key].items() if other in places)

    for rank, (key, positions) in enumerate(comings.items()):
        # A negative number has every higher bit set, so it stands for the rest of the book.
        stay = _bits(positions, _LONG_STAY if rank < _PRINCIPALS else _SHORT_STAY) if crowded else -1 << positions[0]
        if free := [place for place, bits in enumerate(taken) if not bits & stay]:
            places[key] = min(free, key=lambda place: strain(key, place))
            stays[key] = stay
            taken[places[key]] |= stay
    if crowded:
        # People stay on for a while, if nobody needs their seat.
        for key in (key for key in places if key in people):
            for _ in range(_LONG_STAY):
                stays[key] |= stays[key] << 1 & ~taken[places[key]]
            taken[places[key]] |= stays[key]
    for _ in range(0 if crowded else _SWEEPS):
        for one, other in combinations(places, 2):
            before = strain(one, places[one]) + strain(other, places[other])
            places[one], places[other] = places[other], places[one]
            if strain(one, places[one]) + strain(other, places[other]) >= before:
                places[one], places[other] = places[other], places[one]
    return {key: Seat(points[place], stays[key]) for key, place in places.items()}


def _bits(positions: list[int], stay: int) -> int:
    return reduce(or_, (((1 << stay) - 1) << position for position in positions))


def _points(wanted: int) -> list[Point]:
    if wanted <= _ONE_RING:
        rings = [_RINGS[0], (1.0, wanted - 1, 0.3)]
    else:
        inner = min(wanted // 3, _RINGS[1][1])
        rings = [_RINGS[0], (_RINGS[1][0], inner, _RINGS[1][2]), (1.0, min(wanted, SEATS) - 1 - inner, 0.0)]
    turns = ((radius, tau * (place + turn) / seats) for radius, seats, turn in rings for place in range(seats))
    return [(round(radius * cos(angle), 3), round(radius * sin(angle), 3)) for radius, angle in turns]
