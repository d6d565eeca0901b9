"""The timeline view: a stretch of the book in story order, against the order of telling, with a lane per character."""

from dataclasses import dataclass
from itertools import groupby

from storygraph.engine.lookup.timeline import KIND_OF_VERB, Event, placed_events, sieve
from storygraph.engine.views.atlas import Atlas, Named, Order, Stop
from storygraph.engine.views.desk import Sight
from storygraph.schema.facts import ACTORS

COLUMNS = 20
_MOST_LANES, _MOST_EVENTS, _MOST_DOTS = 10, 24, 300
_LEAD_IN = 4
_BETWEEN = {
    "opening": ("start", "As the story opens"),
    "backstory": ("past", "Backstory"),
    "off-page": ("off", "Off the page"),
}


@dataclass(frozen=True)
class Column:
    """A scene, or what happens between two."""

    scene: Stop | None
    heading: str  # a few characters
    title: str
    cast: tuple[str, ...]  # names
    told: int | None  # its place in the telling, from 0
    story: int  # the place of this column in story order
    events: tuple[Event, ...]
    more: int  # events left out


@dataclass(frozen=True)
class Mark:
    column: int
    on_stage: bool
    kinds: tuple[str, ...]  # of the events that involve them


@dataclass(frozen=True)
class Lane:
    id: str
    name: str
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class Dot:
    told: int
    story: int
    tense: str


@dataclass(frozen=True)
class Timeline:
    order: Order
    start: int
    total: int  # columns that answer the search
    columns: tuple[Column, ...]
    lanes: tuple[Lane, ...]
    lanes_left_out: int
    scenes: int
    shape: tuple[Dot, ...]  # of the whole book; in a long one, a sample
    out_of_order: int  # flashbacks and flash-forwards
    characters: tuple[Named, ...]
    places: tuple[Named, ...]
    kinds: tuple[str, ...]


@dataclass(frozen=True)
class _Entry:
    scene: str | None
    told: int | None
    story: int
    events: list[Event]


def timeline_view(
    sight: Sight,
    order: Order = "story",
    start: int | None = None,
    character: str | None = None,
    place: str | None = None,
    kind: str | None = None,
    text: str = "",
) -> Timeline:
    atlas = sight.kept(Atlas)
    who, where = atlas.chosen(character, *ACTORS), atlas.chosen(place, "place")
    entries, index, words = sight.kept(_entries), atlas.index, text.casefold().split()
    is_wanted = sieve(index, who, where, kind or None, text)

    def answers(scene: str) -> bool:
        """A scene may answer a search though none of its events does."""
        row = index.scenes[scene]
        about = f"{scene.replace('-', ' ')} {row['summary'] or ''}".casefold()
        placed = not where or where in index.around(row["place"])
        return not kind and placed and (not who or who in atlas.on_stage[scene]) and all(w in about for w in words)

    found = [
        _Entry(entry.scene, entry.told, entry.story, events)
        for entry in entries
        if (events := list(filter(is_wanted, entry.events))) or (entry.scene and answers(entry.scene))
    ]
    if order == "told":
        found.sort(key=lambda entry: -1 if entry.told is None else entry.told)
    if start is None:
        # Undated flashbacks all come first in story order, and a long book may have pages of them.
        present = (at for at, one in enumerate(found) if one.scene and index.scenes[one.scene]["tense"] == "present")
        start = 0 if len(found) < len(entries) or order == "told" else next(present, 0) - _LEAD_IN
    start = max(min(start, len(found) - COLUMNS), 0)
    shown = found[start : start + COLUMNS]
    lanes = _lanes(atlas, shown, who)
    recorded = {event.kind for entry in entries for event in entry.events}
    return Timeline(
        order,
        start,
        len(found),
        tuple(_column(atlas, entry) for entry in shown),
        tuple(lanes[:_MOST_LANES]),
        len(lanes[_MOST_LANES:]),
        len(index.scenes),
        sight.kept(_shape),
        sum(row["tense"] != "present" for row in index.scenes.values()),
        atlas.named(*ACTORS),
        atlas.named("place"),
        tuple(kind for kind in dict.fromkeys(KIND_OF_VERB.values()) if kind in recorded),
    )


def _entries(sight: Sight) -> list[_Entry]:
    """Every scene in story order, and between them the events that no scene shows."""
    atlas = sight.kept(Atlas)
    scenes, told = atlas.scenes("story"), {key: place for place, key in enumerate(atlas.scenes("told"))}
    placed: list[tuple[tuple[float, int], str | None, list[Event]]] = []
    shown: dict[str, list[Event]] = {key: [] for key in scenes}
    for (rank, step), run in groupby(placed_events(atlas.index), key=lambda one: one[0][:2]):
        events = [event for _, event in run]
        if events[0].scene:
            shown[events[0].scene.id] = events
        else:
            placed.append(((rank, step), None, events))
    placed += [((rank, 0), key, shown[key]) for rank, key in enumerate(scenes)]
    placed.sort(key=lambda one: one[0])
    return [_Entry(key, told[key] if key else None, place, events) for place, (_, key, events) in enumerate(placed)]


def _column(atlas: Atlas, entry: _Entry) -> Column:
    scene = atlas.stop(entry.scene) if entry.scene else None
    cast = tuple(map(atlas.index.name, atlas.on_stage[scene.id])) if scene else ()
    heading, title = (scene.numbers, scene.id.replace("-", " ")) if scene else _BETWEEN[entry.events[0].when]
    events, more = entry.events[:_MOST_EVENTS], entry.events[_MOST_EVENTS:]
    return Column(scene, heading, title, cast, entry.told, entry.story, tuple(events), len(more))


def _lanes(atlas: Atlas, shown: list[_Entry], sought: str | None) -> list[Lane]:
    marks: dict[str, list[Mark]] = {}
    for column, entry in enumerate(shown):
        cast = atlas.on_stage[entry.scene] if entry.scene else []
        involved = (key for event in entry.events for key in event.entities)
        for who in dict.fromkeys([*cast, *(key for key in involved if atlas.index.entities[key]["kind"] in ACTORS)]):
            kinds = dict.fromkeys(event.kind for event in entry.events if who in event.entities)
            marks.setdefault(who, []).append(Mark(column, who in cast, tuple(kinds)))
    ranked = sorted(marks, key=lambda who: (who != sought, -len(marks[who]), -atlas.billing[who]))
    # Chosen by this stretch and listed by the whole book, so that lanes keep their order from one stretch to the next.
    ranked[:_MOST_LANES] = sorted(ranked[:_MOST_LANES], key=lambda who: (who != sought, -atlas.billing[who], who))
    return [Lane(who, atlas.index.name(who), tuple(marks[who])) for who in ranked]


def _shape(sight: Sight) -> tuple[Dot, ...]:
    index = sight.kept(Atlas).index
    dots = [Dot(told, int(index.ranks[key]), row["tense"]) for told, (key, row) in enumerate(index.scenes.items())]
    present, others = [dot for dot in dots if dot.tense == "present"], [dot for dot in dots if dot.tense != "present"]
    return tuple(dot for sort in (present, others) for dot in sort[:: len(sort) // _MOST_DOTS + 1])
