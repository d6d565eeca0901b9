"""Checking a change before it is made, and following it afterwards."""

from collections.abc import Mapping
from pathlib import Path

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import Finding
from storygraph.engine.errors import BadInput, GraphFailed
from storygraph.engine.events import Notice, Work
from storygraph.engine.exchange.markdown import export_markdown
from storygraph.engine.graph.story_graph import StoryGraph, open_graph


def new_findings(graph: StoryGraph, files: Mapping[str, str]) -> list[Finding]:
    """What these files would add, at whatever scene it is reported. A warning that becomes an error is new."""
    return ConstraintChecker(graph).added_by(files)


def refresh_notes(folder: Path, graph: StoryGraph | None = None) -> Work[None]:
    """This follows a change that has been made, so trouble here must not pass for a failure of that change."""
    try:
        for file, aside in export_markdown(graph or open_graph(folder)).set_aside.items():
            yield Notice(f"{file} had been edited by hand. That version is now {aside}.")
    except OSError as error:
        yield Notice(f"The change is saved, but structural/ is not up to date. {error.filename}: {error.strerror}")
    except BadInput as error:
        yield Notice(f"The change is saved, but structural/ is not up to date. {error}")
    except GraphFailed as error:
        raise GraphFailed(f"The change is saved, but structural/ is not up to date. {error}") from None
