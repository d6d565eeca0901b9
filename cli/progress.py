"""Showing the engine's work as it goes. Progress goes to standard error, and prose to standard output."""

from contextlib import closing
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar
from rich.text import Text

from storygraph.cli.screen import as_data, aside, counted, out, plain, print_line
from storygraph.engine.errors import BadInput
from storygraph.engine.events import ChapterWritten, Event, Notice, Progress, Prose, SceneWritten, Step, Work, finish

T = TypeVar("T")

_INTERRUPTED = "Stopped by Ctrl-C. Finished work is saved, and the same command goes on from here."


def watch(work: Work[T], as_json: bool = False, with_prose: bool = True) -> T:
    with closing(_Display(aside if as_json else out)) as display:
        return finish(work, lambda event: display.show(event) if with_prose or not isinstance(event, Prose) else None)


def follow(work: Work[T], events: bool, verbose: bool = False, as_json: bool = False) -> T:
    """A long run, whose prose is shown only on request; or its events as lines of JSON, and last its result."""
    if as_json and events:
        raise BadInput("--json prints one document, so it cannot go with --events.")
    try:
        if not events:
            return watch(work, as_json, verbose)
        result = finish(work, lambda event: print_line(type(event).__name__, **as_data(event)))
    except KeyboardInterrupt:
        aside.print(_INTERRUPTED)
        if events:
            print_line("Interrupted", message=_INTERRUPTED, exit=130)
        raise
    print_line("Result", result=as_data(result))
    return result


def _sentence(event: Event) -> str:
    if isinstance(event, SceneWritten | ChapterWritten):
        length = counted(event.length, event.unit.removesuffix("s"))
        if isinstance(event, SceneWritten):
            warnings = f", {counted(event.warnings, 'warning')}" if event.warnings else ""
            return f"Saved {event.chapter}.{event.number} {event.scene}: {length}{warnings}."
        title, pacing = f", “{event.title}”" if event.title else "", f", {event.pacing}" if event.pacing else ""
        return f"Finished chapter {event.chapter}{title}: {length}{pacing}."
    return event.text if isinstance(event, Notice) else ""


class _Display:
    def __init__(self, page: Console) -> None:
        self._page = page
        self._bar: Bar | None = None
        self._task = ""
        self._tenths = -1
        self._in_prose = False

    def show(self, event: Event) -> None:
        if isinstance(event, Progress):
            self._progress(event)
        elif isinstance(event, Prose) and not event.restart:
            self._stop_bar()
            self._page.print(("" if self._in_prose else "\n") + plain(event.text), end="")
            self._in_prose = True
        else:
            self.close()
            if isinstance(event, Step):
                aside.print(Text.assemble((f"{event.name:<6} ", "bold cyan"), plain(event.detail)))
            elif sentence := _sentence(event):
                aside.print(plain(f"       {sentence}"), style=None if isinstance(event, Notice) else "bold")
            self._start_bar("", None)

    def close(self) -> None:
        self._stop_bar()
        if self._in_prose:
            self._page.print("\n")
            self._in_prose = False

    def _progress(self, event: Progress) -> None:
        if event.task != self._task:
            self.close()
            self._start_bar(event.task, event.total)
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=event.done, total=event.total)
        elif (tenths := event.done * 10 // max(event.total, 1)) > self._tenths:
            self._tenths = tenths
            aside.print(plain(f"       {event.task}: {tenths * 10}%"))

    def _start_bar(self, task: str, total: int | None) -> None:
        self._task, self._tenths = task, -1
        if aside.is_terminal:
            measure = (
                [TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()] if task else []
            )
            columns = (SpinnerColumn(), *measure, TimeElapsedColumn())
            self._bar = Bar(*columns, console=aside, transient=not task, redirect_stdout=False, redirect_stderr=False)
            self._bar.add_task(plain(task), total=total)
            self._bar.start()

    def _stop_bar(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._task = None, ""
