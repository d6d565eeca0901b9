"""The two clocks, as numbers.

`told` is a place in the telling: chapter, scene and fact, four decimal places each for the last two.
`at` names a moment of story time, and its size means nothing. `earlier` lists the moments that certainly come before
one, as sorted half-open ranges of `at`. So story time, a partial order, is compared without walking a path.
"""

from bisect import bisect_right
from collections.abc import Sequence
from enum import IntEnum

SCENE_SPAN = 10_000
BIBLE_TOLD = -SCENE_SPAN
LANE_SPAN = 10**14


class Lane(IntEnum):
    """Moments of one sort are numbered together, which keeps `earlier` short and lets a new scene change few edges."""

    PRESENT = 0
    FLASHFORWARD = 1
    FLASHBACK = 2
    AFTERWORD = 3
    DATED_FLASHBACK = 4
    OFF_PAGE = 5


def told_of(chapter: int, number: int) -> int:
    return (chapter * SCENE_SPAN + number) * SCENE_SPAN


def chapter_of(told: int) -> int:
    return told // SCENE_SPAN**2


def place_of(told: int) -> str:
    """Such as `3.2`."""
    return "the bible" if told < 0 else f"{chapter_of(told)}.{told // SCENE_SPAN % SCENE_SPAN}"


def is_among(at: int, earlier: Sequence[int]) -> bool:
    return bisect_right(earlier, at) % 2 == 1


def within_scene(earlier: Sequence[int], start: int, at: int) -> list[int]:
    """`earlier` for the moment `at` of a scene: the scene's own, and its moments from `start` up to this one."""
    cut = bisect_right(earlier, start)
    return [*earlier[:cut], start, at, *earlier[cut:]]
