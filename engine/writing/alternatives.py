"""Other ways for the next scene to go, which wait under `drafts/alternatives/` until the author takes one."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from storygraph.engine.errors import BadInput
from storygraph.engine.events import Work
from storygraph.engine.record.folder import read_bytes
from storygraph.engine.record.slots import Slot, next_planned
from storygraph.engine.record.story import Story
from storygraph.engine.saving import write_bytes
from storygraph.engine.writing.drafts import RUNS, Draft, Run, load_run
from storygraph.schema.reflections import Direction

_FILE = f"{RUNS}/_alternatives.json"


@dataclass(frozen=True)
class AlternativeDraft(Draft):
    number: int

    @property
    def file(self) -> str:
        return f"drafts/alternatives/{Path(self.slot.file).stem}-{self.number}.md"


class Alternative(BaseModel, defer_build=True):
    number: int
    direction: Direction
    slot: Slot
    run: Run

    def draft(self, folder: Path) -> AlternativeDraft:
        return AlternativeDraft(folder, self.slot, self.number)


class Fork(BaseModel, defer_build=True):
    """The alternatives at one point of the story."""

    point: str
    changes: int  # made to the record when the first were asked for
    instruction: str = ""  # for the latest of them
    expected: str = ""  # the obvious way on, which they all leave
    alternatives: list[Alternative] = []
    finished: bool = False  # the latest have all been drafted and tried

    def save(self, folder: Path) -> None:
        write_bytes(folder / _FILE, self.model_dump_json(exclude_defaults=True, indent=1).encode())


def point_of(story: Story) -> str:
    """Where the story has come to: it changes when a scene is added or cut, or another is planned next."""
    last, planned = next(reversed(story.scenes.values()), None), next_planned(story)
    return f"{last.file if last else ''} {planned.file if planned else ''}"


def load_fork(folder: Path) -> Fork | None:
    try:
        return Fork.model_validate_json(read_bytes(folder, _FILE) or b"")
    except ValidationError:
        return None


def numbers_on_offer(folder: Path, story: Story) -> list[int]:
    fork = load_fork(folder)
    current = fork.alternatives if fork and fork.point == point_of(story) else []
    return [one.number for one in current if (folder / one.draft(folder).file).is_file()]


def take_up(folder: Path, story: Story, named: str | None) -> Work[str | None]:
    """An alternative, named by its number or its file, becomes the draft, whose path is returned.

    Any other name is returned as it came.
    """
    if not (fork := load_fork(folder)):
        return named
    drafts = [path.stem for path in (folder / "drafts").glob("[!.]*.md")]
    if not named:
        if not drafts and (numbers := numbers_on_offer(folder, story)):
            raise BadInput(f"Say which alternative to take, as in `storygraph accept {numbers[0]}`.")
        return named
    is_number = named.isdecimal() and not Path(named).is_file() and named not in (d.split("-", 2)[-1] for d in drafts)
    paths = {(start / named).resolve() for start in (Path(), folder, folder / "drafts", folder / "drafts/alternatives")}

    def is_meant(one: Alternative) -> bool:
        files = (one.draft(folder).file, one.draft(folder).facts_file)
        return (is_number and named == str(one.number)) or any((folder / file).resolve() in paths for file in files)

    if not (chosen := next(filter(is_meant, fork.alternatives), None)):
        if is_number:
            raise BadInput(f"There is no alternative {named}. `storygraph expand` lists them.")
        return named
    source, draft = chosen.draft(folder), Draft(folder, chosen.slot)
    if fork.point != point_of(story):
        cause = f"this was offered for {chosen.slot.place}, and the story or its plan has moved on since"
        raise BadInput(f"{cause}. Go back with `storygraph undo`, or run `storygraph expand` again", source.file)
    if not (prose := source.prose()).strip():
        raise BadInput("this alternative has no prose. `storygraph expand` drafts it", source.file)
    sheet = read_bytes(folder, source.facts_file)
    # Where nothing is planned, a draft for the same place may have another id.
    under_way = load_run(folder, chosen.run.name)
    rival = under_way.slot if under_way and not under_way.saved else None
    if rival and rival.place == draft.slot.place and rival.file != draft.slot.file:
        yield from Draft(folder, rival).make_room()
    # With the same prose in both, this is an acceptance that was interrupted, and the draft's reading is the newer.
    if draft.prose() != prose:
        yield from draft.make_room()
        draft.save_prose(prose)
        if sheet:
            write_bytes(folder / draft.facts_file, sheet)
    chosen.run.save(folder)
    return str(folder / draft.file)
