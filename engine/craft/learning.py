"""Learning from edits: each is logged, and a habit that recurs becomes a rule in POETICS.md."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from storygraph.engine.craft import edits
from storygraph.engine.craft.aligning import lines_of
from storygraph.engine.craft.habits import KINDS, WORD, Habits, habits_of, opposite
from storygraph.engine.craft.learnt_rules import example, given_in, rule_line, with_rules
from storygraph.engine.craft.shifts import Shift, shifts_between
from storygraph.engine.craft.text import words_of
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Work
from storygraph.engine.record.changes import commit, current_history, snapshot
from storygraph.engine.record.folder import POETICS, read_bytes, read_text, text_of
from storygraph.engine.record.journal import Entry, entry_file, read_entry
from storygraph.engine.record.loading import current_story
from storygraph.engine.record.objects import read_whole
from storygraph.engine.record.story import Story
from storygraph.engine.saving import write_all

EDITS_FOR_A_RULE = 3
_LEDGER = f"{edits.FOLDER}/ledger.json"
_CHANGE = "learn from your edits: "
_MOST_SHOWN = 5


class Observed(BaseModel, defer_build=True):
    """One edit: what the author did to one scene before storygraph next looked."""

    version: int
    scene: str
    file: str
    shifts: list[Shift]


class Ledger(BaseModel, defer_build=True):
    seen: int = 0  # the last version that was looked through
    state: str = ""  # its seal, since the numbers start again if the history is deleted
    observed: list[Observed] = []


@dataclass(frozen=True)
class _Lesson:
    habits: Habits
    ledger: Ledger
    edits: list[edits.Edit]
    fresh: list[Observed]
    rules: dict[str, str]  # by habit
    poetics: str


def learn(folder: Path) -> Work[list[str]]:
    """Returns the new rules. Only a rule is a change for `undo` to take back. The caller is the `sole_writer`."""
    try:
        lesson = _lesson(folder)
    except BadInput as fault:
        yield Notice(f"Nothing is learnt from your edits until this is mended. {fault}")
        return []
    if lesson:
        _keep(folder, lesson)
    edits.settle_drafts(folder, lesson.edits if lesson else [])
    if not lesson:
        return []
    if lesson.rules:
        commit(folder, _CHANGE + "; ".join(lesson.rules), {POETICS: lesson.poetics})
    habits = lesson.habits
    for one in lesson.fresh:
        names = dict.fromkeys(habits.wording(shift.key)[0] for shift in one.shifts if not shift.key.startswith(WORD))
        if names:
            yield Notice(f"Your edit of {one.scene}: {', '.join(names)}. See {log_file(one.version)}.")
    for rule in lesson.rules.values():
        yield Notice(f"A habit of your edits is now a rule in {POETICS}, yours to reword or delete: {rule}")
    return list(lesson.rules.values())


def coming_poetics(folder: Path) -> str:
    """POETICS.md as it will be once the edits so far are learnt from. Nothing is written."""
    with suppress(BadInput):
        if lesson := _lesson(folder):
            return text_of(lesson.poetics.encode(), POETICS)
    return read_text(folder, POETICS)


def log_file(version: int) -> str:
    return f"{edits.FOLDER}/{version:06}/edit-observations.md"


def _lesson(folder: Path) -> _Lesson | None:
    entries, files = current_history(folder)
    ledger = _ledger(folder, entries)
    found = list(edits.in_manuscript(folder, entries, files, ledger.seen))
    latest = max([1, *(entry.number for entry in entries[-1:]), *(edit.version for edit in found)])
    found += edits.in_drafts(folder, latest)
    if not found:
        return None
    story = current_story(folder)
    language, entities = story.settings.language, story.cast.entities.values()
    habits = habits_of(language)
    fresh: list[Observed] = []
    named = (name for e in entities if e.kind not in ("secret", "thread") for name in (e.name, *e.aliases))
    names = {word for name in named for word in words_of(name)} - habits.plain_words
    for edit in found:
        before, after = text_of(edit.before, edit.file), text_of(edit.after, edit.file)
        earlier = [one for one in (*ledger.observed, *fresh) if one.scene == edit.scene]
        shifts = _news(shifts_between(before, after, language, names), earlier)
        if shifts:
            fresh.append(Observed(version=edit.version, scene=edit.scene, file=edit.file, shifts=shifts))
    ledger.observed += fresh
    data = read_bytes(folder, POETICS) or b""
    text_of(data, POETICS)
    # Decoded as it is, so that its line endings and its byte order mark are written back.
    poetics = data.decode()
    given = {*given_in(poetics), *(key for entry in entries for key in _keys_of(entry))}
    rules = dict(_rules(ledger, habits, given, poetics, story))
    return _Lesson(habits, ledger, found, fresh, rules, with_rules(poetics, rules, habits) if rules else poetics)


def _ledger(folder: Path, entries: list[Entry]) -> Ledger:
    """One that is lost or damaged is made again from the history."""
    try:
        ledger = Ledger.model_validate_json(read_whole(folder, _LEDGER) or b"")
    except ValidationError:
        return Ledger()
    if not any((entry.number, entry.state) == (ledger.seen, ledger.state) for entry in entries):
        ledger.seen = 0
    return ledger


def _keys_of(entry: Entry) -> list[str]:
    return entry.what.removeprefix(_CHANGE).split("; ") if entry.what.startswith(_CHANGE) else []


def _news(shifts: list[Shift], earlier: list[Observed]) -> list[Shift]:
    """Not what was counted before, as when an edit is made again after an undo, and not the taking back of it."""
    known = {(shift.key, shift.before or shift.after) for one in earlier for shift in one.shifts}
    return [
        shift
        for shift in shifts
        if not known & {(shift.key, shift.before or shift.after), (opposite(shift.key), shift.after or shift.before)}
    ]


def _stands(shift: Shift, prose: str) -> bool:
    """Not once the old words are back, whether by hand or by `restore`."""
    return not (shift.before and shift.before in prose and (shift.after in shift.before or shift.after not in prose))


def _rules(ledger: Ledger, habits: Habits, given: set[str], poetics: str, story: Story) -> Iterator[tuple[str, str]]:
    @cache
    def prose_of(scene: str) -> str:
        lines = lines_of(story.scenes[scene].prose, story.settings.language) if scene in story.scenes else []
        return " ".join("¶ " * line.opens + line.text for line in lines)

    showing: defaultdict[str, list[Observed]] = defaultdict(list)
    for one in ledger.observed:
        for key in dict.fromkeys(shift.key for shift in one.shifts):
            showing[key].append(one)
    for key, observed in showing.items():
        if key in given or len(observed) < EDITS_FOR_A_RULE or len(habits.wording(key)) < 2:
            continue
        against, contrary = showing.get(opposite(key), ()), habits.wording(opposite(key))[1:]
        standing = ([s for s in one.shifts if s.key == key and _stands(s, prose_of(one.scene))] for one in observed)
        times = list(filter(None, standing))
        is_habit = len(times) >= EDITS_FOR_A_RULE and len(times) > 2 * len(against)
        if is_habit and not any(rule.rstrip(".") in poetics for rule in contrary):
            yield key, rule_line(key, [shift for shifts in times for shift in shifts], habits)


def _keep(folder: Path, lesson: _Lesson) -> None:
    ledger, habits = lesson.ledger, lesson.habits
    # The snapshot keeps the edits that were just read, so no later look finds them new.
    ledger.seen = snapshot(folder)
    ledger.state = read_entry(folder, entry_file(ledger.seen)).state
    logs = {
        log_file(version): _log(version, [one for one in ledger.observed if one.version == version], habits)
        for version in {one.version for one in lesson.fresh}
    }
    texts = {**logs, _LEDGER: ledger.model_dump_json(exclude_defaults=True)}
    write_all({folder / file: text.encode() for file, text in texts.items()})


def _log(version: int, observed: list[Observed], habits: Habits) -> str:
    lines = [f"# Edit observations, version {version}"]
    for one in (one for one in observed if one.shifts):
        lines += ["", f"## {one.file}"]
        for kind in KINDS:
            keys = dict.fromkeys(s.key for s in one.shifts if habits.kind_of(s.key) == kind and habits.wording(s.key))
            lines += ["", f"### {kind.capitalize()}", ""] if keys else []
            for key in keys:
                shifts = [shift for shift in one.shifts if shift.key == key]
                lines.append(f"- {habits.wording(key)[0]} ({sum(shift.count for shift in shifts)})")
                lines += [f"  - {example(shift, habits)}" for shift in shifts[:_MOST_SHOWN]]
    return "\n".join(lines) + "\n"
