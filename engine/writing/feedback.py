"""`critiques/feedback.md`: notes for the planner, from reviews and from the author, which revise the plan ahead."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from storygraph.engine.events import Notice, Work
from storygraph.engine.models.calls import Models
from storygraph.engine.planning.master import revise_ahead
from storygraph.engine.record.changes import changes_made, commit
from storygraph.engine.record.folder import read_text
from storygraph.engine.record.slots import next_planned
from storygraph.engine.record.story import Story

FEEDBACK = "critiques/feedback.md"
Kind = Literal["departure", "thread", "pacing", "tension", "advice"]

# How many notes of a kind are cause to revise the plan. One slow chapter is not a slow book. The weightiest first.
_ENOUGH = {"author": 1, "departure": 1, "thread": 1, "pacing": 2, "tension": 2, "advice": 6}
_MOST_AT_ONCE = 12  # the planner takes no more
_HEADING = """# Feedback for the plan

<!-- Unticked notes revise the chapters still to write. Add your own, or reword or delete any. -->
"""
# A note is an item of a list, or a paragraph. A comment or a heading is matched only to be passed over.
_ENTRY = re.compile(
    r"<!--(?s:.*?)(?:-->|\Z)|^#.*"
    r"|^[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(?:\[(?P<tick>[ xX]?)\][ \t]*)?"
    r"(?P<text>(?!<!--)\S.*(?:\n(?![ \t]*(?:$|[-*+] |\d+[.)] |#|<!--|\[[ xX]?\])).*)*)",
    re.MULTILINE,
)
_LABEL = re.compile(r"Chapter (\d{1,5}), (departure|thread|pacing|tension|advice): ")


@dataclass(frozen=True)
class _Note:
    text: str
    kind: str
    chapter: int | None


def with_notes(folder: Path, chapter: int, notes: Iterable[tuple[Kind, str]]) -> str:
    """The file's text with these notes, in place of those still waiting from an earlier review of the chapter."""

    def kept(entry: re.Match[str]) -> str:
        return "" if (note := _waiting(entry)) and note.chapter == chapter else entry[0]

    text = _ENTRY.sub(kept, read_text(folder, FEEDBACK)).rstrip() or _HEADING
    lines = (f"\n- [ ] Chapter {chapter}, {kind}: {' '.join(note.split())}" for kind, note in notes if note.strip())
    return (text + "".join(lines)).rstrip() + "\n"


def heed_feedback(story: Story, models: Models) -> Work[list[int]]:
    """Returns the chapters that were planned anew. Without cause, there is no call."""
    folder, written = models.folder, {scene.chapter for scene in story.scenes.values()}
    waiting = filter(None, map(_waiting, _ENTRY.finditer(read_text(folder, FEEDBACK))))
    # A note on a chapter that has been taken back is about nothing.
    notes = [note for note in waiting if note.chapter is None or note.chapter in written]
    is_cause = any(count >= _ENOUGH[kind] for kind, count in Counter(note.kind for note in notes).items())
    if not is_cause or not next_planned(story):
        return []
    notes.sort(key=lambda note: list(_ENOUGH).index(note.kind))
    notes, before, changed = notes[:_MOST_AT_ONCE], changes_made(folder), None
    try:
        changed = yield from revise_ahead(models, [note.text for note in notes])
    finally:
        # Even on Ctrl-C, a plan that has been revised must not be revised for the same notes again.
        if changed is not None or changes_made(folder) > before:
            commit(folder, "tick off the feedback", {FEEDBACK: _ticked(read_text(folder, FEEDBACK), notes)})
    what = f"changed the plan of chapter {', '.join(map(str, changed))}" if changed else "left the plan as it is"
    yield Notice(f"The notes in {FEEDBACK} {what}.")
    return changed


def _waiting(entry: re.Match[str]) -> _Note | None:
    text = " ".join((entry["text"] or "").split())
    if not re.search(r"\w", text) or (entry["tick"] or "").strip():
        return None
    label = _LABEL.match(text)
    return _Note(text, label[2], int(label[1])) if label else _Note(text, "author", None)


def _ticked(text: str, notes: list[_Note]) -> str:
    return _ENTRY.sub(lambda entry: f"- [x] {entry['text']}" if _waiting(entry) in notes else entry[0], text)
