"""Writes every `.cypher` file of the project as JSON, by path, in the form in which a server gets it."""

import json
import re
import sys
from pathlib import Path

from storygraph.engine.continuity.rules import built_in_rules
from storygraph.engine.exchange.favourites import saved_queries
from storygraph.engine.graph.queries import expand

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("cypher", "docs", "engine", "examples")


def queries() -> dict[str, str]:
    files = sorted(file for folder in FOLDERS for file in (ROOT / folder).rglob("*.cypher"))
    texts = {
        file.relative_to(ROOT).as_posix(): re.sub(r"<\w+>", "Sample", expand(file.read_text(encoding="utf-8")))
        for file in files
        # These are no queries by themselves. The saved queries hold them.
        if not file.is_relative_to(ROOT / "cypher/browser/parts")
    }
    # The parser is slow, and reads each rule by itself. One with several messages tries all that is put around a rule.
    rule = min(built_in_rules(), key=lambda rule: (len(rule.messages) == 1, len(rule.cypher)))
    return texts | {f"cypher/browser/{saved.name}.cypher": saved.cypher for saved in saved_queries("sample", [rule])}


if __name__ == "__main__":
    json.dump(queries(), sys.stdout)
