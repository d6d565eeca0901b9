import json
import re
import shutil
from importlib.resources import files

import pytest
from stories import fact, lay_out, put, scene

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


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(files("storygraph.examples") / "story", tmp_path / "example")


@pytest.fixture
def awkward_names():
    return [
        'O\'Hara "Red" `tick` ; \\',
        "\\u0027}) DETACH DELETE node; // \\U0027 \\\\u005c",
        "x';\nMATCH (n) DETACH DELETE n;\n:exit\r\n/* $rows $story <type>",
        '<b>&amp;]]> """ \x01\x0b\x85\u2028\ufffe 灯台 🜂',
    ]


@pytest.fixture
def awkward(tmp_path, awkward_names):
    """A story in which those are the names of characters, a trait's values and the title."""
    people = [{"id": f"odd-{n}", "kind": "character", "name": name} for n, name in enumerate(awkward_names)]
    facts = [fact("trait ada", key="motto", value=name, many=True) for name in awkward_names]
    scenes = scene("one", "acts ada", "acts ada", *facts), scene("灯台-ª²", "acts odd-0", "gets odd-1 ledger")
    folder = lay_out(tmp_path / "awkward", *scenes, entities=people)
    put(folder, "story.toml", f"format = 1\ntitle = {json.dumps(awkward_names[2])}\n")
    return folder
