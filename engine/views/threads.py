"""The threads view: each thread's span, deadline and silences over a stretch of the book, beside its tension."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from storygraph.engine.brief.world import World
from storygraph.engine.exchange.promises import PATIENCE, Promise, Promises
from storygraph.engine.lookup.notes import Citation
from storygraph.engine.lookup.vantage import Vantage
from storygraph.engine.plain_text import counted
from storygraph.engine.views.atlas import Atlas
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.pacing import Beat, beats_of, measured

ROWS = 12
# A book of up to so many scenes opens whole, and a longer one on its latest stretch and a little of the plan.
_WHOLE, _STRETCH, _AHEAD = 100, 50, 6
_URGENCY = ("overdue", "neglected", "open", "not begun", "resolved", "abandoned")


@dataclass(frozen=True)
class Turn:
    beat: int
    status: str
    evidence: Citation


@dataclass(frozen=True)
class Thread:
    """Its numbers count beats from the start of the book."""

    id: str
    name: str
    importance: str
    state: str  # one of _URGENCY
    says: str
    span: tuple[int, int] | None
    turns: tuple[Turn, ...]
    silences: tuple[tuple[int, int], ...]  # long enough to count as neglect
    due: int | None  # a chapter
    due_beat: int | None  # the last of that chapter, if the book or its plan reaches it


@dataclass(frozen=True)
class Appointment:
    says: str
    overdue: bool
    evidence: Citation


@dataclass(frozen=True)
class Threads:
    start: int
    length: int  # of the whole row of beats
    written: int
    beats: tuple[Beat, ...]
    tension: tuple[float | None, ...]  # measured, for each of `beats`
    sampled: int  # every so-manieth scene is measured
    row: int
    rows: int  # threads in this stretch
    threads: tuple[Thread, ...]
    states: dict[str, int]  # of all the book's threads
    appointments: tuple[Appointment, ...]


def threads_view(sight: Sight, start: int | None = None, span: int | None = None, row: int = 0) -> Threads:
    """`span` beats from `start`, and a page of the threads that run through them, the most urgent first."""
    atlas = sight.kept(Atlas)
    beats, threads, written = sight.kept(beats_of), sight.kept(_threads), len(atlas.index.scenes)
    span = max(span or (len(beats) if len(beats) <= _WHOLE else _STRETCH), 1)
    start = max(min(written + _AHEAD - span if start is None else start, len(beats) - span), 0)
    shown, end = beats[start : start + span], start + span
    found = [one for one in threads if (one.span[0] < end and one.span[1] >= start if one.span else end >= written)]
    row = max(min(row, len(found) - 1), 0) // ROWS * ROWS
    tension, step = measured(atlas, shown)
    states = {state: count for state in _URGENCY if (count := sum(one.state == state for one in threads))}
    page, due = tuple(found[row : row + ROWS]), sight.kept(_due)
    return Threads(start, len(beats), written, tuple(shown), tuple(tension), step, row, len(found), page, states, due)


def _threads(sight: Sight) -> list[Thread]:
    atlas = sight.kept(Atlas)
    places = {key: place for place, key in enumerate(atlas.index.keys)}
    chapters = [beat.chapter for beat in sight.kept(beats_of)]
    threads = [_thread(atlas, promise, places, chapters) for promise in Promises(atlas.index.book).threads]
    return sorted(threads, key=lambda one: (_URGENCY.index(one.state), one.importance != "major"))


def _thread(atlas: Atlas, promise: Promise, places: dict[str, int], chapters: list[int]) -> Thread:
    index, entity, last = atlas.index, promise.entity, len(places) - 1
    facts = [fact for fact in index.by(entity.key, "thread") if fact.scene]
    turns = tuple(Turn(places[fact.scene or ""], fact.row["term"], fact.citation) for fact in facts)
    touched, importance = [scene.index for scene in promise.scenes], entity.importance or "major"
    idle = last - touched[-1] if touched else 0
    if promise.settled:
        state = promise.settled.term
        says = f"{state} in {turns[-1].evidence.numbers}" if turns else state
    elif promise.overdue:
        state, says = "overdue", f"overdue since chapter {entity.due}"
    elif not touched:
        state = says = "not begun"
    else:
        state = "neglected" if promise.state == "at risk" else "open"
        says = f"{state}, quiet for {counted(idle, 'scene')}" if idle else state
    if entity.due is not None and not (promise.settled or promise.overdue):
        says += f"; due by chapter {entity.due}"
    span = (touched[0], touched[-1] if promise.settled else last) if touched else None
    patience = PATIENCE.get(importance)
    closings = {turn.beat for turn in turns if turn.status in ("resolved", "abandoned")}
    silences = [
        (one, min(other, last))
        for one, other in pairwise(touched if promise.settled else [*touched, last + 1])
        if patience and other - one > patience and one not in closings
    ]
    reached = entity.due is not None and chapters and chapters[0] <= entity.due <= chapters[-1]
    due_beat = bisect_right(chapters, entity.due or 0) - 1 if reached else None
    name = entity.plain_name
    return Thread(entity.key, name, importance, state, says, span, turns, tuple(silences), entity.due, due_beat)


def _due(sight: Sight) -> tuple[Appointment, ...]:
    """The appointments that stand at the end of the present line, by the calendar of its last scene."""
    index = sight.kept(Atlas).index
    vantage = Vantage(index)
    if vantage.scene is None:
        return ()
    world = World(sight.graph, vantage.world.now | {"told": index.scenes[vantage.scene]["told"]})
    facts = ((index.told[row["told"]], row["overdue"]) for row in world.appointments)
    return tuple(Appointment(index.says(fact), overdue, fact.citation) for fact, overdue in facts)
