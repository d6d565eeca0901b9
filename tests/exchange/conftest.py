import re

import pytest
from stories import lay_out

from storygraph.engine.exchange.markdown import export_markdown
from storygraph.engine.graph.story_graph import open_graph


@pytest.fixture
def export(tmp_path):
    """Export the story in `tmp_path` as it stands."""
    return lambda: export_markdown(open_graph(tmp_path))


@pytest.fixture
def notes(tmp_path, export):
    """Lay a story out, and return the text of each page by its name."""

    def written(*scenes, **more):
        lay_out(tmp_path, *scenes, **more)
        export()
        return {file.stem: file.read_text(encoding="utf-8") for file in (tmp_path / "structural").iterdir()}

    return written


@pytest.fixture
def read(notes):
    """As `notes`, but each link is cut down to its label and each page is a dictionary of its sections."""

    def sections(text):
        parts = re.sub(r"\]\([^)]*\)", "]", text).split("\n## ")
        return {"": parts[0], **dict(part.split("\n", 1) for part in parts[1:])}

    return lambda *scenes, **more: {name: sections(text) for name, text in notes(*scenes, **more).items()}
