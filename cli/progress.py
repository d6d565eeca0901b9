"""Showing the engine's work as it goes. Progress goes to standard error, and prose to standard output."""

from contextlib import closing
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar
from rich.text import Text

from storygraph.cli.screen import aside, out, plain
from storygraph.engine.events import Event, Notice, Progress, Prose, Step, Work

T = TypeVar("T")


def watch(work: Work[T], as_json: bool = False) -> T:
    with closing(work), closing(_Display(aside if as_json else out)) as display:
        while True:
            try:
                display.show(next(work))
            except StopIteration as stop:
                result: T = stop.value
                return result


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
                aside.print(Text.assemble((f"{event.name:<7}", "bold cyan"), plain(event.detail)))
            elif isinstance(event, Notice):
                aside.print(plain(f"       {event.text}"))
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
