"""Scenes and events in story order, with the time that passes between them."""

from dataclasses import dataclass

from storygraph.engine.exchange.book import Book, Entity, Fact, Scene, grouped
from storygraph.engine.exchange.sequence import Sequence, is_before
from storygraph.engine.graph.moments import LANE_SPAN, Lane
from storygraph.schema.when import days_of


@dataclass(frozen=True)
class Gap:
    first: Scene
    last: Scene
    days: int


@dataclass(frozen=True)
class Slot:
    scene: Scene
    gap: Gap | None  # since the last dated scene
    loose: bool  # it may be later than the scene listed next
    limit: Scene | None  # but not later than this


@dataclass(frozen=True)
class OffPage:
    event: Entity
    after: Scene | None
    recalled: Fact | None


@dataclass(frozen=True)
class Timetable:
    slots: list[Slot]
    spans: list[Gap]  # of the present, on each calendar
    off_page: list[OffPage]


def timetable(book: Book, sequence: Sequence) -> Timetable:
    slots, limits = [], sequence.limits()
    last_dated: dict[str, tuple[Scene, int]] = {}
    for place, scene in enumerate(sequence.scenes, 1):
        gap = None
        for calendar, day in _days(scene).items():
            if (last := last_dated.get(calendar)) and last[1] <= day:
                gap = Gap(last[0], scene, day - last[1])
            last_dated[calendar] = scene, day
        loose = place < len(sequence.scenes) and not is_before(scene, sequence.scenes[place])
        slots.append(Slot(scene, gap, loose, limits.get(scene)))
    return Timetable(slots, _spans(sequence), _off_page(book, sequence))


def _days(scene: Scene) -> dict[str, int]:
    """Its exact day on each calendar. A month alone names none, nor does a dream's date."""
    if scene.mode != "real":
        return {}
    days = {} if scene.day is None else {"day": scene.day}
    span = days_of(scene.date) if scene.date else None
    return days | {"date": span[0]} if span and span[0] == span[1] else days


def _spans(sequence: Sequence) -> list[Gap]:
    present = (scene for scene in sequence.scenes if scene.tense == "present")
    dated = ((calendar, day, scene) for scene in present for calendar, day in _days(scene).items())
    spans = []
    for entries in grouped(dated, lambda entry: entry[0]).values():
        entries.sort(key=lambda entry: entry[1])
        (_, start, first), (_, end, last) = entries[0], entries[-1]
        if first is not last:
            spans.append(Gap(first, last, end - start))
    return list(dict.fromkeys(spans))


def _off_page(book: Book, sequence: Sequence) -> list[OffPage]:
    events = [event for event in book.kinds["event"] if event.at >= Lane.OFF_PAGE * LANE_SPAN]
    after = sequence.last_before(events)
    recalled = {fact.subject: fact for fact in reversed(book.of("happens")) if fact.past}
    # The more that is known to come before an event, the later it is.
    events.sort(key=lambda event: sum(event.earlier[1::2]) - sum(event.earlier[::2]))
    return [OffPage(event, after.get(event), recalled.get(event)) for event in events]
