"""Checking a change before it is made, and making it."""

from collections.abc import Mapping
from pathlib import Path

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import Finding
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.exchange.markdown import export_markdown
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.record.changes import commit


def new_findings(graph: StoryGraph, files: Mapping[str, str]) -> list[Finding]:
    """What these files would add, at whatever scene it is reported. A warning that becomes an error is new."""
    standing = {(finding.id, finding.severity) for finding in ConstraintChecker(graph).findings()}
    with graph.supposing(files) as supposed:
        findings = ConstraintChecker(supposed).findings()
    return [finding for finding in findings if (finding.id, finding.severity) not in standing]


def record(graph: StoryGraph, what: str, files: Mapping[str, str | None]) -> Work[None]:
    """Commit, then bring `structural/` up to date."""
    yield Step("commit", what)
    commit(graph.folder, what, files)
    yield from refresh_notes(graph.folder)


def refresh_notes(folder: Path) -> Work[None]:
    """This follows a change that has been made, so trouble here must not pass for a failure of that change."""
    try:
        for file, aside in export_markdown(open_graph(folder)).set_aside.items():
            yield Notice(f"{file} had been edited by hand. That version is now {aside}.")
    except (BadInput, OSError) as error:
        yield Notice(f"The change is saved, but structural/ is not up to date. {error}")
