import runpy
from pathlib import Path

import pytest

from storygraph.schema.graph import EDGES, NODES

pytestmark = pytest.mark.no_graph
DOCS = Path(__file__).parents[2] / "docs"


def test_every_generated_page_is_current():
    for page, write in runpy.run_path(str(DOCS / "generate.py"))["PAGES"].items():
        assert (DOCS / page).read_text(encoding="utf-8") == write(), "Run .venv/bin/python docs/generate.py"


def test_the_schema_page_has_a_row_for_every_label_and_edge_type():
    page = (DOCS / "schema.md").read_text(encoding="utf-8")
    assert [name for name in (*EDGES, *(node.__label__ for node in NODES)) if f"\n| `{name}` |" not in page] == []
