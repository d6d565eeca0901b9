"""Writes every `.cypher` file of the project as JSON, by path, in the form in which a server gets it."""

import json
import re
import sys
from pathlib import Path

from storygraph.engine.graph.queries import expand

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("cypher", "docs", "engine", "examples")


def queries() -> dict[str, str]:
    files = sorted(file for folder in FOLDERS for file in (ROOT / folder).rglob("*.cypher"))
    return {
        file.relative_to(ROOT).as_posix(): re.sub(r"<\w+>", "Sample", expand(file.read_text(encoding="utf-8")))
        for file in files
    }


if __name__ == "__main__":
    json.dump(queries(), sys.stdout)
