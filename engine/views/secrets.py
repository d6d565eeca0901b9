"""The secrets view: who knows what since when, with the reader as one more row."""

from dataclasses import dataclass

from storygraph.engine.lookup.index import Index
from storygraph.engine.lookup.notes import Citation, Note
from storygraph.engine.lookup.secrets import Knower, Secrets
from storygraph.engine.lookup.vantage import Vantage
from storygraph.engine.views.atlas import Atlas, Moment, Named, Order
from storygraph.engine.views.desk import Sight
from storygraph.schema.facts import ACTORS

COLUMNS = 6
# In a cast this small, it is worth seeing who knows nothing.
_SMALL_CAST = 10


@dataclass(frozen=True)
class Cell:
    state: str  # as a `Knower` has it, or for the reader also `kept`
    how: str
    since: Citation | None


@dataclass(frozen=True)
class Secret:
    id: str
    name: str
    description: str | None
    closed: bool  # so an empty cell means that they do not know
    reader: Cell


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    dead: bool
    cells: tuple[Cell | None, ...]


@dataclass(frozen=True)
class Grid:
    moment: Moment
    start: int
    total: int  # secrets that answer the search
    declared: int
    secrets: tuple[Secret, ...]
    people: tuple[Person, ...]
    characters: tuple[Named, ...]  # who have to do with any secret


def secrets_grid(
    sight: Sight,
    order: Order = "told",
    position: int | None = None,
    scene: str | None = None,
    start: int = 0,
    character: str | None = None,
    text: str = "",
) -> Grid:
    """When the secrets outrun one page, those that the telling touched last come first."""
    atlas = sight.kept(Atlas)
    index, who, moment = atlas.index, atlas.chosen(character, *ACTORS), atlas.moment(order, position, scene)
    vantage, words = atlas.vantage(moment), text.casefold().split()
    knowledge = Secrets(vantage)
    rows = [row for row in index.entities.values() if row["kind"] == "secret"]
    concerned = {row["key"]: {fact.subject for fact in index.touching[row["key"]]} for row in rows}
    found = [
        row["key"]
        for row in rows
        if all(word in f"{row['name']} {row['description'] or ''}".casefold() for word in words)
        if not who or who in concerned[row["key"]]
    ]
    if len(found) > COLUMNS:
        found.sort(key=lambda key: _lateness(vantage, key), reverse=True)
    start = max(min(start, len(found) - 1), 0) // COLUMNS * COLUMNS
    shown = found[start : start + COLUMNS]
    knowers = [{one.id: one for one in knowledge.people(key)} for key in shown]
    cast = atlas.named("character")
    people = {key for column in knowers for key in column}
    people |= {one.id for one in cast if shown and len(cast) <= _SMALL_CAST}

    def person(key: str) -> Person:
        cells = tuple(_cell(column.get(key)) for column in knowers)
        return Person(key, index.name(key), key in vantage.world.gone, cells)

    def rank(key: str) -> tuple[bool, int, int, str]:
        """In a large cast, those who have to do with one secret are best kept together."""
        first = next(at for at, column in enumerate(knowers) if key in column) if len(cast) > _SMALL_CAST else 0
        return key != who, first, -atlas.billing[key], index.name(key)

    anyone = set().union(*concerned.values())
    return Grid(
        moment,
        start,
        len(found),
        len(rows),
        tuple(_secret(index, key, knowledge.reader(key)) for key in shown),
        tuple(map(person, sorted(people, key=rank))),
        tuple(one for one in atlas.named(*ACTORS) if one.id in anyone),
    )


def _lateness(vantage: Vantage, secret: str) -> tuple[bool, int]:
    """Those still to come go last, the nearest first."""
    told = [vantage.index.entities[secret]["told"], *(fact.told for fact in vantage.index.touching[secret])]
    passed = [one for one in told if one < vantage.told]
    return (True, max(passed)) if passed else (False, -min(told))


def _cell(one: Knower | None) -> Cell | None:
    return Cell(one.state, one.how, one.since) if one else None


def _secret(index: Index, key: str, reader: Note) -> Secret:
    row, since = index.entities[key], next(iter(reader.evidence), None)
    state = "may_know" if not reader.certain else "knows" if reader.says == "knows" else "later" if since else "kept"
    return Secret(key, row["name"], row["description"], bool(row["closed"]), Cell(state, reader.says, since))
