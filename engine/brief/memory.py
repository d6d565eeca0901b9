"""Literary memory as of one scene: inner states, obligations, motifs, and where the reader stands."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from storygraph.engine.brief.world import World, world_at
from storygraph.engine.graph.moments import place_of, told_of
from storygraph.engine.graph.store import Row
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.record.slots import Slot
from storygraph.schema.fields import MAX_CHAPTER
from storygraph.schema.literary import INWARD, TEXTS

# The scenes of silence in which an obligation's salience halves.
HALF_LIFE = {"question": 6, "object": 8, "promise": 12, "debt": 12}
FADING, FORGOTTEN = 0.5, 0.1
# A motif is overused if it is in so many of the last scenes.
RECENT_SCENES, TOO_MANY_SCENES = 8, 5

_SETTLED_BY = {"resolved": "paid", "abandoned": "dropped"}
_THE_END = {"told": told_of(MAX_CHAPTER + 1, 0), "at": 0, "earlier": []}


@dataclass(frozen=True, slots=True)
class Note:
    sort: str  # its key in a facts file, or `refusal`, `meaning`, or an obligation's status
    text: str
    scene: str
    told: int
    quote: str | None = None

    @property
    def place(self) -> str:
        return place_of(self.told)


@dataclass(frozen=True)
class Mind:
    name: str
    notes: list[Note]  # the oldest first, which puts flashbacks before the rest

    @property
    def now(self) -> dict[str, Note]:
        """The last of each sort. A want outlasts the scene that shows it, and an emotion only until the next."""
        last = self.notes[-1].scene
        return {note.sort: note for note in self.notes if note.sort != "emotion" or note.scene == last}


@dataclass(frozen=True)
class Owed:
    id: str
    kind: str
    about: str | None
    status: str  # open, paid or dropped
    notes: list[Note]  # the first says what is owed
    last: Note  # the last touch, which has no text if it was only a fact about the thing
    idle: int  # scenes told since then

    @property
    def text(self) -> str:
        return self.notes[0].text

    @property
    def salience(self) -> float:
        """1 straight after a scene touches it, and 0 once it is settled."""
        return float(0.5 ** (self.idle / HALF_LIFE[self.kind])) if self.status == "open" else 0.0


@dataclass(frozen=True)
class Recurring:
    name: str
    scenes: list[str]
    meanings: list[Note]
    idle: int
    worn: bool


@dataclass(frozen=True)
class Memory:
    people: dict[str, Mind]
    obligations: list[Owed]  # the most salient first, and so the settled last
    motifs: dict[str, Recurring]
    scenes: dict[str, dict[str, Note]]  # in telling order: each one's function, and where it leaves the reader

    @property
    def owed(self) -> list[Owed]:
        return [obligation for obligation in self.obligations if obligation.status == "open"]

    @property
    def reader(self) -> dict[str, Note]:
        """`understands`, `expects`, `wonders` and `surprise`, from the last scene that has any."""
        states = (
            {sort: notes[sort] for sort in TEXTS[2:] if sort in notes} for notes in reversed(self.scenes.values())
        )
        return next(filter(None, states), {})


def literary_memory(graph: StoryGraph, slot: Slot | None = None) -> Memory:
    """As the scene in `slot` begins, or else after the last scene. It is the author's view, and hides no secret."""
    if slot:
        with world_at(graph, slot) as world:
            return memory_of(world)
    world = World(graph, _THE_END)
    told = [scene["key"] for scene in world.told]
    return _memory(world, told, told, ())


def memory_of(world: World, people: Iterable[str] = ()) -> Memory:
    """With no `people`, everyone's. Inner states go by story time, and the rest by the telling."""
    return _memory(world, world.happened, _counted(world), people)


def still_owed(world: World) -> list[Owed]:
    return [owed for owed in _obligations(world, _ages(world, _counted(world))) if owed.status == "open"]


def _counted(world: World) -> Collection[str]:
    """As with threads, a flashback has only what had begun by then."""
    return world.happened if world.now["tense"] == "flashback" else [scene["key"] for scene in world.told]


def _ages(world: World, counted: Collection[str]) -> dict[str, int]:
    """For each scene that counts, how many have been told since."""
    wanted = set(counted)
    return {scene["key"]: age for age, scene in enumerate(reversed(world.told)) if scene["key"] in wanted}


def _memory(world: World, lived: Collection[str], counted: Collection[str], people: Iterable[str]) -> Memory:
    ages = _ages(world, counted)
    scenes = {
        row["scene"]: {note.sort: note for note in _notes(row, TEXTS)}
        for row in world.ask("literary-scenes")
        if row["scene"] in ages
    }
    return Memory(_minds(world, set(lived), people), _obligations(world, ages), _motifs(world, ages), scenes)


def _notes(row: Row, sorts: Iterable[str]) -> Iterator[Note]:
    return (Note(sort, row[sort], row["scene"], row["told"], row.get("quote")) for sort in sorts if row[sort])


def _minds(world: World, lived: set[str], people: Iterable[str]) -> dict[str, Mind]:
    tenses = {row["key"]: row["tense"] for row in world.told if row["key"] in lived and row["mode"] == "real"}
    rows = (row for row in world.ask("inner-states", people) if row["scene"] in tenses)
    minds: dict[str, Mind] = {}
    for row in sorted(rows, key=lambda row: tenses[row["scene"]] != "flashback"):
        minds.setdefault(row["who"], Mind(row["name"], [])).notes.extend(_notes(row, (*INWARD, "refusal")))
    return {who: mind for who, mind in minds.items() if mind.notes}


def _obligations(world: World, ages: dict[str, int]) -> list[Owed]:
    entries: dict[str, list[Row]] = defaultdict(list)
    for row in world.ask("obligations"):
        # A word on one whose opening scene was cut says too little to stand alone.
        if row["scene"] in ages and (row["key"] in entries or (row["kind"] and row["says"])):
            entries[row["key"]].append(row)
    about = {key: next((row["about"][0] for row in rows if row["about"]), None) for key, rows in entries.items()}
    things = sorted({thing for thing in about.values() if thing})
    touches: dict[str | None, list[Row]] = defaultdict(list)
    for row in world.ask("touches", things) if things else ():
        if row["scene"] in ages:
            touches[row["key"]].append(row)
    owed = (_owed(rows, about[key], touches[about[key]], ages) for key, rows in entries.items())
    return sorted(owed, key=lambda one: (-one.salience, -one.last.told))


def _owed(rows: list[Row], about: str | None, facts: list[Row], ages: dict[str, int]) -> Owed:
    notes = [Note(row["status"], row["says"], row["scene"], row["told"], row["quote"]) for row in rows]
    # A paid debt that is only recalled stays paid. It takes `open` to owe it again.
    last = next((note for note in reversed(notes) if note.sort != "touched"), notes[-1])
    if last.sort in ("open", "touched"):
        since = [fact for fact in facts if ages[fact["scene"]] < ages[last.scene]]
        turn = next((fact for fact in reversed(since) if fact["status"]), None)
        last = notes[-1]
        if turn and turn["status"] in _SETTLED_BY:
            last = Note(_SETTLED_BY[turn["status"]], "", turn["scene"], turn["told"])
        elif since and ages[since[-1]["scene"]] < ages[last.scene]:
            last = Note("touched", "", since[-1]["scene"], since[-1]["told"])
    status = "open" if last.sort == "touched" else last.sort
    return Owed(rows[0]["key"], rows[0]["kind"], about, status, notes, last, ages[last.scene])


def _motifs(world: World, ages: dict[str, int]) -> dict[str, Recurring]:
    turns: dict[str, list[Row]] = defaultdict(list)
    for row in world.ask("motifs"):
        if row["scene"] in ages:
            turns[row["key"]].append(row)
    motifs = {}
    for key, rows in turns.items():
        scenes = list(dict.fromkeys(row["scene"] for row in rows))
        meanings = [note for row in rows for note in _notes(row, ("meaning",))]
        worn = sum(ages[scene] < RECENT_SCENES for scene in scenes) >= TOO_MANY_SCENES
        motifs[key] = Recurring(rows[0]["name"], scenes, meanings, ages[scenes[-1]], worn)
    return motifs
