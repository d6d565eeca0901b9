"""`storygraph query`, and the `.cypher` files."""

import re
import shutil
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from stories import fact, lay_out, put, run, scene

from storygraph.engine.errors import BadInput
from storygraph.engine.graph import isolation
from storygraph.engine.graph.queries import expand, masked
from storygraph.engine.graph.story_graph import open_graph

ROOT = Path(__file__).parents[2]
COUNT = "MATCH (n) RETURN count(n) AS nodes"


@pytest.fixture
def story(tmp_path):
    return lay_out(tmp_path, scene("drowning", "acts bram", "dies ada"))


def test_rows_come_as_json_or_as_a_table(story):
    cypher = "MATCH (who)-[death:DIES_IN]->(scene) RETURN who.name AS who, death.quote AS quote"
    assert run(story, "query", cypher, "--json").json == [{"who": "Ada Quill", "quote": "Line 2 of drowning."}]
    assert re.search(r"Ada Quill +Line 2 of drowning\.\s+1 row", run(story, "query", cypher).out)


def test_too_many_rows_are_refused_unless_the_limit_is_lifted(story, monkeypatch):
    monkeypatch.setattr("storygraph.cli.checking._MOST_ROWS", 3)
    assert len(run(story, "query", "UNWIND range(1, 3) AS n RETURN n", "--json").json) == 3
    ran = run(story, "query", cypher := "UNWIND range(1, 4) AS n RETURN n")
    assert ran.code == 2 and "more than 3 rows" in ran.err
    assert len(run(story, "query", cypher, "--unlimited", "--json").json) == 4


@pytest.mark.embedded
def test_a_runaway_query_is_stopped_before_it_takes_the_memory(story):
    ran = run(story, "query", "UNWIND range(1, 900) AS a UNWIND range(1, 900) AS b RETURN a, b")
    assert ran.code == 2 and "budget of 500,000 rows" in ran.err


@pytest.mark.embedded
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
@pytest.mark.parametrize(
    "cypher",
    [
        "RETURN size(reduce(text = 'a', turn IN range(1, 28) | text + text))",
        # It fits in the engine, and not once it is Python's.
        "WITH range(1, 200) AS r UNWIND r AS a RETURN [b IN r | {b: [b]}]",
    ],
)
def test_a_query_that_eats_memory_within_its_budget_of_work_is_stopped(story, monkeypatch, cypher):
    monkeypatch.setattr(isolation, "MOST_MEMORY", 8 * 2**20)
    ran = run(story, "query", cypher, "--json")
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.startswith("The query was stopped at its limit of 8 MB of memory.")


@pytest.mark.embedded
def test_a_query_is_stopped_in_the_middle_of_an_expression(story):
    sums = "reduce(t = 0, a IN r | t + reduce(u = 0, b IN r | u + reduce(v = 0, c IN r | v + c)))"
    with pytest.raises(BadInput, match=r"stopped after 0\.1 seconds"):
        open_graph(story).ask(f"WITH range(1, 400) AS r RETURN {sums}", seconds=0.1)


@pytest.mark.embedded
def test_too_large_a_result_is_refused_unless_the_limit_is_lifted(story, monkeypatch):
    monkeypatch.setattr(isolation, "MOST_RESULT", 2**20)
    cypher = "RETURN reduce(text = 'a', turn IN range(1, 20) | text + text) AS text"
    assert "more than 1 MB" in run(story, "query", cypher, "--json").err
    assert run(story, "query", cypher, "--json", "--unlimited").json == [{"text": "a" * 2**20}]


@pytest.mark.embedded
def test_a_file_in_the_story_cannot_stand_in_for_a_module(story, monkeypatch):
    put(story, "kglite.py", "raise SystemExit(1)")
    monkeypatch.chdir(story)
    assert open_graph(story).ask("RETURN 1 AS one") == [{"one": 1}]


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("code", "seconds", "said"),
    [
        ("ClientError.Statement.SyntaxError", 60, "The query failed: So."),
        ("ClientError.Transaction.TransactionTimedOut", 0, "stopped after 0 seconds"),
        ("TransientError.General.MemoryPoolOutOfMemoryError", 60, "more memory than Neo4j allows"),
    ],
)
def test_what_neo4j_says_of_a_rule_on_a_draft_is_bad_input(code, seconds, said):
    from storygraph.engine.graph import server

    sort = getattr(server.exceptions, code.partition(".")[0])
    trial = Mock(side_effect=type("Said", (sort,), {"code": f"Neo.{code}", "message": "So."}))
    with pytest.raises(BadInput, match=said):
        server.Neo4jStore.run_rule(Mock(), "RETURN 1", {}, seconds, trial)


def test_an_edge_type_that_the_story_lacks_gives_no_rows_and_no_noise(story, capfd):
    ran = run(story, "query", "MATCH (a)-[:FORGETS]->() RETURN a.name AS name", "--json")
    assert (ran.json, ran.err, capfd.readouterr().err) == ([], "", "")


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Character {id: 'eve'})",
        "MERGE (:Character {id: 'eve'})",
        "MATCH (n) SET n.name = 'x'",
        "MATCH (n:Character) REMOVE n.name",
        "MATCH (n) DETACH DELETE n",
        "FOREACH (x IN [1] | CREATE (:Lore))",
        "CREATE INDEX FOR (n:Character) ON (n.name)",
        "DROP CONSTRAINT Character_id",
    ],
)
def test_a_write_is_refused(story, cypher):
    before = run(story, "query", COUNT, "--json").json
    ran = run(story, "query", cypher)
    assert ran.code == 2 and "would write" in ran.err
    assert run(story, "query", COUNT, "--json").json == before


@pytest.mark.parametrize("words", ["LOAD CSV", "load\n  csv", "LOAD /* a table */ CSV"])
def test_load_csv_is_refused(story, words):
    put(story, "table.csv", "flour,3\n")
    ran = run(story, "query", f"{words} FROM '{(story / 'table.csv').as_uri()}' AS row RETURN row")
    assert (ran.code, ran.out) == (2, "")
    assert "LOAD CSV is not allowed" in ran.err


def test_the_same_words_in_a_string_are_only_words(story):
    words = "LOAD CSV, DELETE before(a, b)"
    assert run(story, "query", f"RETURN '{words}' AS words", "--json").json == [{"words": words}]


@pytest.mark.parametrize("cypher", ["", "MATCH (n RETURN n", "RETURN $nothing", "RETURN 1 / 0", "RETURN before(a, b)"])
def test_bad_cypher_is_bad_input(story, cypher):
    ran = run(story, "query", cypher, "--json")
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.startswith("The query failed: ")


@pytest.mark.parametrize("name", ['O\'Hara "Red" \\', "X'}) DETACH DELETE n //", "$story {who} {0} <label> [bold]"])
def test_a_name_is_text_whatever_it_holds(tmp_path, name):
    eve = {"id": "eve", "kind": "character", "name": name}
    lay_out(tmp_path, scene("a", fact("dies eve", quote=name), "acts eve"), entities=[eve])
    rows = run(
        tmp_path, "query", "MATCH (who)-[d:DIES_IN]->() RETURN who.name AS name, d.quote AS quote", "--json"
    ).json
    assert rows == [{"name": name, "quote": name}]
    assert f"{name} acts here" in run(tmp_path, "check").out


def test_every_cypher_file_keeps_to_one_story():
    # These are given ids, each of which begins with its story's scope, or else touch no node.
    by_id = {"delete-nodes", "write-edges", "write-nodes", "constrain", "index", "names"}
    by_id |= {"stored-edges", "delete-stored-nodes", "delete-stored-edges"}
    by_id |= {
        file.stem for file in (ROOT / "cypher/export").rglob("*.cypher") if "StorygraphExport" in file.read_text()
    }
    files = [file for file in (ROOT / "cypher").rglob("*.cypher") if file.stem not in by_id]
    assert files
    for file in files:
        for branch in re.split(r"\bUNION\b", masked(expand(file.read_text(encoding="utf-8")))):
            assert "$story" in branch, file.name


def test_pitfall_18_one_merge_keeps_every_edge(tmp_path):
    captain = {"id": "captain", "kind": "character", "name": "the Captain", "aliases": ["Skipper"]}
    deeds = ["acts captain", "gets captain ledger", fact("relates bram captain", as_="mate"), "moves dora weir"]
    lay_out(tmp_path, scene("a", *deeds, entities=[captain], pov="captain"), scene("b"))
    edges = "MATCH (who:Character {key: 'dora'})-[e]-() RETURN type(e) AS edge ORDER BY edge"
    assert run(tmp_path, "query", edges, "--json").json == [{"edge": "MOVES_TO"}]

    put(tmp_path, "facts/b.yaml", {"entities": [{"id": "captain", "same_as": "dora"}]})
    kept = [row["edge"] for row in run(tmp_path, "query", edges, "--json").json]
    assert kept == ["ACTS_IN", "HOLDS", "MOVES_TO", "RELATES_TO", "SEEN_BY"]
    names = "MATCH (who:Character) WHERE who.key IN ['dora', 'captain'] RETURN who.aliases AS aliases"
    assert run(tmp_path, "query", names, "--json").json == [{"aliases": ["the Captain", "Skipper"]}]


def test_the_manuals_queries_find_something_in_the_example_story(tmp_path):
    story = shutil.copytree(ROOT / "examples/story", tmp_path / "story")
    examples = re.findall(r"```cypher\n(.*?)```", (ROOT / "docs/graph.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(examples) >= 3
    for cypher in examples:
        assert run(story, "query", cypher, "--json").json, cypher


@pytest.mark.no_graph
@pytest.mark.parametrize(("scheme", "seconds"), [("bolt", 2), ("neo4j+s", 30)])
def test_only_a_cluster_is_given_time_to_elect_a_leader(monkeypatch, scheme, seconds):
    from storygraph.engine.graph import address, server

    monkeypatch.setattr(server.neo4j.GraphDatabase, "driver", make := Mock())
    server.driver_for.__wrapped__(address.Address(scheme, "127.0.0.1", 7687, 7474, "neo4j", None, None))
    assert make.call_args.kwargs["max_transaction_retry_time"] == seconds
