"""Which findings the author has waived, and which waivers no longer do anything."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from storygraph.engine.continuity.findings import Finding
from storygraph.engine.continuity.rulebook import Rulebook
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.length import UNSPACED
from storygraph.engine.record.folder import PLAN, WAIVERS, Files

if TYPE_CHECKING:
    from storygraph.schema.waivers import Waiver

_SCENE_FILE = re.compile(r"(?:manuscript/)?\d+-\d+-(.+)\.md", re.IGNORECASE)
_ENTRY = re.compile(rb"^[ \t]*[^#\s]", re.MULTILINE)
_ALIKE = 0.6


@dataclass(frozen=True)
class IdleWaiver:
    """A waiver that silences nothing."""

    rule: str
    scene: str | None
    file: str
    line: int
    message: str


def scene_ids(files: Iterable[str]) -> set[str]:
    return {unicodedata.normalize("NFC", name[1]) for name in map(_SCENE_FILE.fullmatch, files) if name}


def waiver_for(finding: Finding, why: str) -> "Waiver":
    """The narrowest waiver of this finding."""
    from storygraph.schema.waivers import Waiver

    doubted = finding.doubted
    return Waiver(
        rule=finding.rule,
        scene=finding.scene,
        cause=_spaced(finding.cause) or None,
        against=doubted.against if doubted else None,
        note=(doubted.note or None) if doubted else None,
        why=why,
    )


def covered(files: Files, findings: list[Finding]) -> list[tuple["Waiver", set[str]]]:
    """Each waiver, with the ids of the findings that it silences."""
    if not _ENTRY.search(files.get(WAIVERS, b"")):
        return []
    from storygraph.engine.record.loading import load_waivers

    by_place: dict[tuple[str, str | None], list[Finding]] = defaultdict(list)
    for finding in findings:
        by_place[finding.rule, finding.scene].append(finding)
    matches = [
        (waiver, {found.id for found in by_place[waiver.rule, waiver.scene] if _names_cause(waiver, found)})
        for waiver in load_waivers(files)
    ]
    taken = {identity for _, ids in matches for identity in ids}
    for waiver, ids in matches:
        free = [found for found in by_place[waiver.rule, waiver.scene] if found.id not in taken] if not ids else []
        if free and _likeness(waiver, nearest := max(free, key=lambda found: _likeness(waiver, found))) >= _ALIKE:
            ids.add(nearest.id)
            taken.add(nearest.id)
    return matches


def idle_waivers(graph: StoryGraph, book: Rulebook, findings: list[Finding]) -> list[IdleWaiver]:
    """Left alone are those of a rule that is off, and of a scene that is only planned or drafted."""
    unused = [(index, waiver) for index, (waiver, ids) in enumerate(covered(graph.files, findings)) if not ids]
    if not unused:
        return []
    from storygraph.engine.record.documents import read_yaml, suggestion
    from storygraph.schema.plan import Plan
    from storygraph.schema.waivers import Waivers

    document = read_yaml(Waivers, WAIVERS, graph.files[WAIVERS])
    plan = read_yaml(Plan, PLAN, graph.files.get(PLAN, b"")).content
    rules, written = {rule.name: rule for rule in book.rules}, scene_ids(graph.files)
    coming = {scene.id for scene in plan.scenes}
    coming |= scene_ids(path.name for path in (graph.folder / "drafts").glob("*.md"))
    idle = []
    for index, waiver in unused:
        if waiver.rule not in rules:
            message = f"This waiver names no rule: '{waiver.rule}'.{suggestion(waiver.rule, rules)}"
        elif waiver.scene and waiver.scene not in written | coming:
            message = f"This waiver names no scene: '{waiver.scene}'.{suggestion(waiver.scene, written | coming)}"
        elif rules[waiver.rule].setting == "off" or waiver.scene in coming - written:
            continue
        else:
            message = f"This waiver of {waiver.rule} in {waiver.scene or 'the bible'} matches no finding. Delete it."
        idle.append(IdleWaiver(waiver.rule, waiver.scene, WAIVERS, document.line(index), message))
    return idle


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _names_cause(waiver: "Waiver", finding: Finding) -> bool:
    return waiver.cause is None or _spaced(waiver.cause) == _spaced(finding.cause)


def _likeness(waiver: "Waiver", finding: Finding) -> float:
    """A reworded passage is doubted afresh, with a new quote and perhaps a new note."""
    if not finding.doubted or waiver.against != finding.doubted.against:
        return 0
    pairs = ((waiver.cause, finding.cause), (waiver.note, finding.doubted.note))
    return max((SequenceMatcher(None, _units(old), _units(new)).ratio() for old, new in pairs if old), default=0)


def _units(text: str) -> list[str]:
    """Words, or the characters of a script without spaces."""
    return re.findall(rf"[{UNSPACED}]|[^\W{UNSPACED}]+", text.casefold())
