"""The manuscript a scene at a time: its contents, a scene with its facts, and a finding with its passages."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import Evidence, Finding, errors_in
from storygraph.engine.errors import BadInput
from storygraph.engine.languages import language_of
from storygraph.engine.length import length_of
from storygraph.engine.lookup.naming import find_scene
from storygraph.engine.record.folder import BIBLE
from storygraph.engine.record.reviews import scenes_of
from storygraph.engine.record.story import Scene
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.margins import Note, notes_of
from storygraph.engine.views.titles import title_of, titles_of
from storygraph.engine.views.typesetting import Set, typeset
from storygraph.engine.writing.syncing import to_read

AT_ONCE = 40
_ALL_LISTED = 24  # scenes; a longer book lists only those of the open chapter
_SNIPPET = 45


@dataclass(frozen=True)
class Side:
    """One passage of a finding, among the paragraphs around it, with the fact that was read from it."""

    place: str
    title: str | None
    scene: str | None
    file: str
    line: int
    quote: str | None
    says: str
    paragraphs: list[Set]
    note: Note | None


def findings_of(sight: Sight) -> list[Finding]:
    return ConstraintChecker(sight.graph).findings()


def unread_of(sight: Sight) -> list[str]:
    return to_read(sight.graph)


def chapters_of(sight: Sight) -> list[dict[str, Any]]:
    story, marked = sight.graph.story, _severities(sight)
    titles, chapters = {chapter.number: chapter.title for chapter in story.plan.chapters}, []
    for number, group in groupby(story.scenes.values(), lambda scene: scene.chapter):
        scenes = [{**_heading(sight, scene), "severity": marked.get(scene.id)} for scene in group]
        worst = min(filter(None, (scene["severity"] for scene in scenes)), default=None)
        about = {"number": number, "title": titles.get(number), "first": scenes[0]["id"], "severity": worst}
        chapters.append(about | ({"scenes": scenes} if len(story.scenes) <= _ALL_LISTED else {}))
    return chapters


def contents(sight: Sight) -> dict[str, Any]:
    findings = sight.kept(findings_of)
    return {
        "chapters": sight.kept(chapters_of),
        "findings": len(findings),
        "errors": len(errors_in(findings)),
        "unread": len(sight.kept(unread_of)),
    }


def scene_page(sight: Sight, typed: str | None) -> dict[str, Any] | None:
    """The first scene, if none is named. None if there is none."""
    story = sight.graph.story
    if not story.scenes and not typed:
        return None
    keys = list(story.scenes)
    scene = story.scenes[find_scene(story, typed) if typed else keys[0]]
    at, notes, marked = keys.index(scene.id), notes_of(sight, scene.id), _severities(sight)
    findings = [one for one in sight.kept(findings_of) if any(item.scene == scene.id for item in one.evidence)]
    # A death may be cited by hundreds of later findings.
    findings = sorted(findings, key=lambda finding: finding.scene != scene.id)[:AT_ONCE]
    quotes = {f"fact-{note.number}": (note.quote, note.line) for note in notes if note.quote and not note.stale}
    for finding in findings:
        item = next(item for item in finding.evidence if item.scene == scene.id)
        if item.quote and item.file == scene.file:
            quotes[f"finding-{finding.id}"] = item.quote, item.line
    chapter, names, facts = story.plan.chapter(scene.chapter), story.cast.names, scene.facts
    return {
        **_heading(sight, scene),
        "file": scene.file,
        "facts_file": scene.facts_file,
        "chapter": scene.chapter,
        "chapter_title": chapter and chapter.title,
        "pov": facts.pov and names[facts.pov],
        "where": facts.where and names[facts.where],
        "length": length_of(scene.prose, story.settings.language),
        "unit": language_of(story.settings.language).unit,
        "unread": scene.id in sight.kept(unread_of) and ("edited" if scene.sheet else "new"),
        "held": len(facts.held),
        "paragraphs": typeset(scene.prose, story.settings.language, quotes),
        "notes": notes,
        "findings": list(map(_listed, findings)),
        "before": _heading(sight, story.scenes[keys[at - 1]]) if at else None,
        "after": _heading(sight, story.scenes[keys[at + 1]]) if at + 1 < len(keys) else None,
        "siblings": [
            {**_heading(sight, other), "severity": marked.get(other.id)} for other in scenes_of(story, scene.chapter)
        ],
    }


def finding_list(sight: Sight, start: int) -> dict[str, Any]:
    """Errors first."""
    findings = sorted(sight.kept(findings_of), key=lambda finding: finding.severity)
    return {"findings": list(map(_listed, findings[start : start + AT_ONCE])), "total": len(findings)}


def finding_page(sight: Sight, identity: str) -> dict[str, Any] | None:
    """None if it no longer stands."""
    finding = next((finding for finding in sight.kept(findings_of) if finding.id == identity), None)
    if not finding:
        return None
    sides = [_side(sight, item) for item in finding.evidence]
    return {**_listed(finding), "remedy": finding.remedy, "notes": finding.notes, "sides": sides}


def search(sight: Sight, typed: str) -> dict[str, Any]:
    """The scenes whose number or title is `typed`, then those whose prose holds it."""
    if not (words := unicodedata.normalize("NFC", typed).split()):
        raise BadInput("Give some words to look for.")
    pattern = r"\s+".join(re.sub("['’‘]", "['’‘]", re.escape(word)) for word in words)
    wanted, scenes = re.compile(pattern, re.IGNORECASE), sight.graph.story.scenes.values()
    named = {scene.id: scene for scene in scenes if scene.place == words[0] or wanted.search(title_of(scene.id))}
    hits = [_heading(sight, scene) for scene in islice(named.values(), AT_ONCE + 1)]
    for scene in scenes:
        if len(hits) > AT_ONCE:
            break
        if scene.id not in named and (found := wanted.search(prose := unicodedata.normalize("NFC", scene.prose))):
            start, end = found.span()
            snippet = prose[max(start - _SNIPPET, 0) : start], found[0], prose[end : end + _SNIPPET]
            hits.append({**_heading(sight, scene), "line": prose.count("\n", 0, start) + 1, "snippet": snippet})
    return {"hits": hits[:AT_ONCE], "more": len(hits) > AT_ONCE}


def _heading(sight: Sight, scene: Scene) -> dict[str, Any]:
    return {"id": scene.id, "place": scene.place, "title": sight.kept(titles_of, True)[scene.id]}


def _listed(finding: Finding) -> dict[str, Any]:
    keys = ("id", "rule", "severity", "scene", "message")
    return {**{key: getattr(finding, key) for key in keys}, "place": finding.evidence[0].place}


def _severities(sight: Sight) -> dict[str | None, str]:
    worst_last = sorted(sight.kept(findings_of), key=lambda finding: finding.severity == "error")
    return {finding.scene: finding.severity for finding in worst_last}


def _side(sight: Sight, item: Evidence) -> Side:
    story = sight.graph.story
    scene, paragraphs = story.scenes.get(item.scene or ""), []
    if scene and item.quote and item.file == scene.file:
        whole = typeset(scene.prose, story.settings.language, {"passage": (item.quote, item.line)})
        if holding := [at for at, one in enumerate(whole) if any(piece.marks for piece in one.pieces)]:
            paragraphs = whole[max(holding[0] - 1, 0) : holding[-1] + 2]
    notes = notes_of(sight, scene.id if scene else None) if scene or item.file == BIBLE else []
    note = next((note for note in notes if (note.told, note.quote) == (item.told, item.quote or None)), None)
    title = sight.kept(titles_of, True)[scene.id] if scene else None
    return Side(item.place, title, item.scene, item.file, item.line, item.quote, item.says, paragraphs, note)
