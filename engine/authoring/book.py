"""The steps from a premise to a finished book, one at a time or all in a row."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from storygraph.engine.compiling.compiler import Compiled, check_destination, compile_book
from storygraph.engine.errors import AllowanceSpent, BadInput
from storygraph.engine.events import Notice, StageDone, Work
from storygraph.engine.models.calls import Models
from storygraph.engine.models.terms import Terms
from storygraph.engine.plain_text import encodable
from storygraph.engine.planning import papers
from storygraph.engine.planning.groundwork import GROUNDWORK, grow_seed
from storygraph.engine.planning.master import plan_book, require_room
from storygraph.engine.planning.plots import choose_plot
from storygraph.engine.reading.readers import choose_reader
from storygraph.engine.record.folder import PLAN, PLOTS, POETICS, SEED, find_story
from storygraph.engine.record.loading import current_story, load_settings
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.story import Story
from storygraph.engine.writing.admitting import Outcome
from storygraph.engine.writing.running import RunOutcome, likely_calls, write_chapters
from storygraph.engine.writing.write_next import write_next_with
from storygraph.schema.settings import Reader

Stage = Literal["poetics", "plots", "seed", "bible", "plan"]
STAGES: tuple[Stage, ...] = get_args(Stage)


@dataclass(frozen=True)
class BookOutcome:
    stopped: Literal["reached", "finished", "blocked", "allowance"]
    why: str
    calls: int
    written: RunOutcome | None = None  # None if it stopped before the writing
    compiled: Compiled | None = None


def stages_left(folder: Path, story: Story) -> list[Stage]:
    """What the author has written counts as made. A seed needs no plots, and an outlined book nothing more."""
    if story.plan.arcs:
        return []
    has = {file: bool(papers.paper_text(folder, file)) for file in (POETICS, PLOTS, SEED)}
    is_made = {
        "poetics": has[POETICS],
        "plots": has[PLOTS] or has[SEED],
        "seed": has[SEED],
        "bible": papers.is_bible_built(folder),
    }
    return [stage for stage in STAGES if not is_made.get(stage)]


def require_planning(models: Models) -> None:
    papers.require_planner(models, PLAN)
    models.require_keys(("planner", "critic"))


class Book:
    """A story's folder, with the models that work on it. The limits in `terms` hold for all of its calls together.

    Each method is a generator of events, whose value is its result. One that was stopped goes on when it is run again.
    """

    def __init__(self, folder: str | Path, model: str | None = None, terms: Terms | None = None) -> None:
        self.folder = find_story(Path(folder), upward=False)
        self._models = Models(self.folder, load_settings(self.folder), model, terms)

    def stages_left(self) -> list[Stage]:
        return stages_left(self.folder, current_story(self.folder))

    def require_ready(self) -> None:
        """Raises, before anything is paid for, whatever would stop the stages that are left."""
        with self._at_work() as models:
            require_planning(models)
            require_room(self.folder, current_story(self.folder))

    def make(
        self, stage: Stage, instruction: str = "", again: bool = False, plot: int | None = None
    ) -> Work[list[str]]:
        """Returns the files that it wrote: none if they were made already. `plot` is the one to grow the seed from."""
        if stage not in STAGES:
            raise BadInput(f"'{stage}' is not a stage. It may be: {', '.join(STAGES)}.")
        instruction = encodable(instruction).strip()
        with self._at_work() as models:
            if stage == "seed":
                files = yield from grow_seed(models, instruction, again, plot)
            else:
                files = yield from GROUNDWORK.get(stage, plan_book)(models, instruction, again)
        yield StageDone(stage, tuple(files))
        return files

    def choose(self, plot: int) -> None:
        """Set it down in PLOTS.md, so that the choice outlasts a stop."""
        with self._at_work():
            choose_plot(self.folder, plot)

    def write_next(self, instruction: str = "", reader: Reader | None = None) -> Work[Outcome]:
        with self._at_work() as models:
            return (yield from write_next_with(models, instruction, reader))

    def write(
        self, to: int | None = None, one: bool = False, reader: Reader | None = None, brainstorm: bool = False
    ) -> Work[RunOutcome]:
        """`one` chapter, or to the end of chapter `to`, or else all."""
        with self._at_work() as models:
            return (yield from write_chapters(models, to, one, None, reader, brainstorm))

    def compile(self, output: str | Path) -> Work[Compiled]:
        compiled = yield from compile_book(self.folder, Path(output))
        yield StageDone("compile", (compiled.file,))
        return compiled

    def run(
        self, output: str | Path | None = None, reader: Reader | None = None, brainstorm: bool = False
    ) -> Work[BookOutcome]:
        """Every stage that is left, then the writing. Only a run that nothing stopped is compiled."""
        if output:
            check_destination(self.folder, Path(output))
        if stages := self.stages_left():
            self.require_ready()
            self._models.require_keys(
                ("writer", "reader") if choose_reader(self._models, reader) == "model" else ("writer",)
            )
            yield Notice(self._forecast(stages, reader, brainstorm))
        try:
            for stage in stages:
                yield from self.make(stage)
        except AllowanceSpent as limit:
            return BookOutcome("allowance", str(limit), self._models.calls_made)
        written = yield from self.write(reader=reader, brainstorm=brainstorm)
        is_whole = written.stopped in ("reached", "finished")
        compiled = (yield from self.compile(output)) if output and is_whole else None
        return BookOutcome(written.stopped, written.why, self._models.calls_made, written, compiled)

    def _forecast(self, stages: list[Stage], reader: Reader | None, brainstorm: bool) -> str:
        models = self._models
        # The seed is grown three times and then judged. The plan's detail is counted with the writing.
        ahead = len(stages) + ("seed" in stages) * (3 if models.takes_temperature("planner") else 1)
        reader = choose_reader(models, reader)
        likely = likely_calls(models, None, False, models.preset, reader, brainstorm, outlined="plan" in stages)
        return (
            f"About {ahead + likely.total:,} model calls: {ahead} for the {', '.join(stages)}, "
            f"and {likely.total:,} for some {likely.scenes:,} scenes. Repairs and revisions add to that."
        )

    @contextmanager
    def _at_work(self) -> Iterator[Models]:
        with sole_writer(self.folder):
            # The author may have edited them since the last step.
            self._models.settings = load_settings(self.folder)
            yield self._models
