"""The way of every correction into the record: tried against the story, then saved as one change."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import Finding
from storygraph.engine.errors import BadInput, StoryBusy
from storygraph.engine.events import Work
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.record.changes import commit, current_files
from storygraph.engine.record.documents import read_yaml
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import BIBLE, WAIVERS, read_bytes, text_of
from storygraph.engine.record.retyping import retyped
from storygraph.engine.record.story import Story
from storygraph.engine.writing.trial import refresh_notes
from storygraph.schema.facts import Bible, SceneFacts
from storygraph.schema.fields import Part
from storygraph.schema.waivers import Waiver, Waivers

EDITED_MEANWHILE = "The story was edited meanwhile, so nothing was changed. Run the command again."


@dataclass(frozen=True)
class Corrected:
    what: str
    files: tuple[str, ...]
    notes: tuple[str, ...]
    findings: list[Finding]  # those that it newly causes


def sheets_of(story: Story) -> dict[str, Bible | SceneFacts]:
    """Every file that can declare an entity, in the order of telling."""
    documents = (*(scene.sheet for scene in story.scenes.values()), *story.cut.values())
    return {BIBLE: story.bible.content, **{document.file: document.content for document in documents if document}}


def texts_of(graph: StoryGraph, parts: Mapping[str, Part]) -> dict[str, str]:
    """The new text of each file whose content differs."""
    old = {file: graph.files.get(file, b"") for file in parts}
    return {
        file: rewritten(part, file, text_of(old[file], file))
        for file, part in parts.items()
        if part != read_yaml(type(part), file, old[file]).content
    }


def waivers_text(graph: StoryGraph, old: tuple[Waiver, ...], new: tuple[Waiver, ...]) -> dict[str, str]:
    """Waivers that are too oddly written to be typed over stay as they are, and `check` points them out."""
    if old == new:
        return {}
    text = retyped(text_of(graph.files[WAIVERS], WAIVERS), *([one.as_written() for one in side] for side in (old, new)))
    return {WAIVERS: text} if text and read_yaml(Waivers, WAIVERS, text.encode()).content.root == new else {}


def correct(
    graph: StoryGraph, what: str, texts: Mapping[str, str], notes: tuple[str, ...] = (), renames: bool = False
) -> Work[Corrected]:
    """The caller is the `sole_writer`. Where it `renames`, an old finding may come back under a new id."""

    def identity(finding: Finding) -> tuple[object, ...]:
        passages = finding.rule, finding.scene, *(item.told for item in finding.evidence)
        return finding.severity, passages if renames else finding.id

    checker = ConstraintChecker(graph)
    standing = checker.findings()
    ids, known = {(finding.id, finding.severity) for finding in standing}, set(map(identity, standing))
    try:
        found = checker.findings_with(texts)
    except BadInput as error:
        raise BadInput(f"Nothing was changed, since this would break the story. {error}") from None
    if current_files(graph.folder) != graph.files:
        raise StoryBusy(EDITED_MEANWHILE)
    commit(graph.folder, what, {file: as_saved(text, read_bytes(graph.folder, file)) for file, text in texts.items()})
    yield from refresh_notes(graph.folder)
    new = [finding for finding in found if (finding.id, finding.severity) not in ids and identity(finding) not in known]
    return Corrected(what, tuple(texts), notes, new)


def as_saved(text: str, old: bytes | None) -> bytes:
    """With the line ends and the byte order mark that the author's editor gave the file."""
    old = old or b""
    data = (text.replace("\n", "\r\n") if b"\r\n" in old else text).encode()
    return codecs.BOM_UTF8 + data if old.startswith(codecs.BOM_UTF8) else data
