"""Run `check` and `brief` on both stores, count what a new scene costs on Neo4j, and profile the slowest query.

usage: python benchmarks/stores.py STORY...

NEO4J_URI and NEO4J_PASSWORD name the server. It works on copies, and removes their graphs afterwards.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

from storygraph.engine.brief.briefing import make_brief
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.graph import server
from storygraph.engine.graph.address import neo4j_address
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.record.slots import next_planned

COMMAND = [sys.executable, "-c", "from storygraph.cli.main import main; main()"]


def timed(story: Path, *arguments: str, **environment: str) -> tuple[float, str]:
    start = time.perf_counter()
    ran = subprocess.run(
        [*COMMAND, "-C", story, *arguments], capture_output=True, text=True, env=os.environ | environment
    )
    if ran.returncode > 1:
        sys.exit(ran.stderr)
    return time.perf_counter() - start, ran.stdout


def compare(story: Path) -> None:
    edited = sorted(story.glob("manuscript/*.md"))[-1]
    for name in ("first check", "check", "check after an edit", "brief"):
        if "edit" in name:
            edited.write_bytes(b"It rained.\n\n" + edited.read_bytes())
        command = "brief" if name == "brief" else "check"
        (embedded, said), (served, also) = timed(story, command, NEO4J_URI=""), timed(story, command)
        verdict = "identical" if said == also else "DIFFERENT"
        print(f"  {name:<20} embedded {embedded:5.1f} s   Neo4j {served:5.1f} s   {verdict}")


def count_and_profile(story: Path) -> None:
    sent: list[tuple[float, str, dict[str, Any]]] = []
    send = server._rows

    def watched(transaction: Any, cypher: str, parameters: dict[str, Any]) -> Any:
        start = time.perf_counter()
        rows = send(transaction, cypher, parameters)
        sent.append((time.perf_counter() - start, cypher, parameters))
        return rows

    graph = open_graph(story)
    with patch.object(server, "_rows", watched):
        ConstraintChecker(graph).findings()
        if slot := next_planned(graph.story):
            make_brief(graph, slot)
        seconds, cypher, parameters = max(sent, key=lambda statement: statement[0])
        sent.clear()
        who = next(key for key, entity in graph.story.cast.entities.items() if entity.kind == "character")
        (story / "manuscript/9999-1-one-more.md").write_text("It rained.\n")
        (story / "facts/one-more.yaml").write_text(f"facts: [{{fact: mentioned, who: {who}}}]\n")
        open_graph(story)
    print(f"  a new scene takes {len(sent)} statements\n  slowest, {seconds:.2f} s: {cypher.splitlines()[0]}")
    if address := neo4j_address(story):
        steps = [server.driver_for(address).execute_query(f"PROFILE\n{cypher}", parameters).summary.profile or {}]
        for step in steps:
            steps += step.get("children", ())
        print(f"    {sum(step['dbHits'] for step in steps):,} hits in all")
        for step in sorted(steps, key=lambda step: -step["dbHits"])[:3]:
            print(f"    {step['dbHits']:>9,} hits  {step['operatorType']}  {step['args'].get('Details', '')[:70]}")


def main() -> None:
    if len(sys.argv) < 2 or not os.environ.get("NEO4J_URI"):
        sys.exit(__doc__)
    for given in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            story = Path(shutil.copytree(given, Path(scratch) / "story", ignore=shutil.ignore_patterns(".*")))
            print(f"{len(list(story.glob('manuscript/*.md'))):,} scenes")
            compare(story)
            count_and_profile(story)
            timed(story, "neo4j", "forget")


if __name__ == "__main__":
    main()
