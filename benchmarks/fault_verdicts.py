"""What must hold after a fault, judged against the same command when nothing goes wrong."""

import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from fault_cases import CASES, BillingServer
from mishaps import Command, Ended, Write
from stories import run

from storygraph.engine.record import changes, journal
from storygraph.engine.record.folder import digest
from storygraph.engine.record.objects import fetch

Tree = dict[str, bytes]


def tree_of(story: Path, *parts: str) -> Tree:
    paths = (path for part in parts or ("",) for path in (story / part).rglob("*") if path.is_file())
    return {path.relative_to(story).as_posix(): path.read_bytes() for path in paths}


def _state(story: Path) -> journal.State:
    return {file: digest(data) for file, data in journal.tracked_files(story).items()}


@dataclass(frozen=True)
class Calm:
    """A case with no fault: the story before the command, after it, and after giving it a second time."""

    story: Path
    kept: Path
    arguments: list[str]
    writes: list[Write]
    requests: int
    steps: list[journal.State]  # every whole version on the way through the first run
    ends: list[journal.State]
    notes: list[Tree]
    bills: list[Counter[str]]

    @classmethod
    def of(cls, case: str, story: Path, kept: Path, server: BillingServer) -> Self:
        shutil.rmtree(story, ignore_errors=True)
        server.start_over()
        arguments = CASES[case](story)
        shutil.copytree(story, kept)
        # Run here once, so that no fork has to import anything.
        run(story, *arguments)
        shutil.rmtree(story)
        shutil.copytree(kept, story)
        steps, since = [_state(story)], changes.changes_made(story)
        ends, notes, bills, writes, requests = [], [], [], list[Write](), 0
        server.start_over()
        for is_first in (True, False):
            if (ended := Command(story, arguments).end()).code:
                raise RuntimeError(f"{case} fails with no fault: {ended.said}")
            if is_first:
                writes, requests, entries = list(ended.writes), len(server.requests), journal.entries(story)
                steps += [journal.replayed(entries[: count + 1]) for count in range(since, len(entries))]
            ends.append(_state(story))
            notes.append(tree_of(story, "structural"))
            bills.append(server.bill.copy())
        return cls(story, kept, arguments, writes, requests, steps, ends, notes, bills)

    def lay_out(self) -> None:
        """Always at one path, since a cached graph belongs to its folder."""
        shutil.rmtree(self.story, ignore_errors=True)
        shutil.copytree(self.kept, self.story)

    def seen_next(self) -> journal.State:
        """The story as the next command would read it. The story itself is left for the rerun to recover."""
        if not (self.story / "versions/pending.json").exists():
            return _state(self.story)
        copy = shutil.copytree(self.story, self.kept.with_name("looked-at"))
        try:
            changes.current_files(copy)
            return _state(copy)
        finally:
            shutil.rmtree(copy)


def faults_in(calm: Calm, struck: list[Ended], server: BillingServer) -> Iterator[tuple[str, str]]:
    """Gives the command again, and yields each promise that is broken, with the particulars."""
    story, seen = calm.story, calm.seen_next()
    if seen not in (*calm.steps, *calm.ends):
        yield "half commit", f"after the fault: {list(journal.differences(calm.steps[0], seen))}"
    if any(ended.code == 0 for ended in struck) and seen not in calm.ends:
        yield "half commit", "exit 0, with the work not done"
    is_done = seen in calm.ends
    rerun = [] if len(struck) > 1 and is_done else [Command(story, calm.arguments).end()]
    for ended in (*struck, *rerun):
        if "Traceback" in ended.said or "[Errno" in ended.said:
            yield "traceback", ended.said[-700:]
    if rerun and rerun[0].code:
        yield "stuck", f"exit {rerun[0].code}: {rerun[0].said[-400:]}"
        return
    # Once its change is made, the same command rightly makes the next.
    state, allowed = _state(story), calm.ends[: 1 + is_done]
    if state not in allowed:
        yield "half commit", f"after the rerun: {list(journal.differences(calm.ends[0], state))}"
    runs = allowed.index(state) if state in allowed else 0
    if twice := server.bill - calm.bills[runs]:
        yield "paid twice", ", ".join(twice)
    yield from _lost(calm, state)
    if state in allowed and rerun and tree_of(story, "structural") != calm.notes[runs]:
        yield "untidy", "structural/ differs"
    if litter := list(story.rglob("*.saving")):
        yield "untidy", str(litter[0].relative_to(story))
    if (story / ".storygraph").exists() and not tree_of(story, ".storygraph").get(".storygraph/.gitignore"):
        yield "untidy", "git would not ignore .storygraph/"


def _lost(calm: Calm, state: journal.State) -> Iterator[tuple[str, str]]:
    """Every file that the author began with is in a version that can be restored, and so is every later one."""
    entries = journal.entries(calm.story)
    named = {name for entry in entries for pair in entry.files.values() for name in pair if name}
    for file, name in calm.steps[0].items():
        if name not in named:
            yield "lost word", f"no version holds {file}"
    if gone := [name for name in named if fetch(calm.story, name) is None]:
        yield "lost word", f"{len(gone)} saved copies are damaged"
    if journal.replayed(entries) != state:
        yield "half commit", "the history does not add up to the files"
