"""GraphML, the Cypher script, and what every export to a file has in common."""

import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import kglite
import networkx as nx
import pytest
from stories import lay_out, run, scene

from storygraph.engine.exchange import script
from storygraph.engine.graph.story_graph import open_graph

KNOWING = """MATCH (who:Character)-[knows:KNOWS]->(secret:Entity) WHERE who.story = $story
RETURN who.name AS who, secret.name AS secret, knows.quote AS quote, knows.earlier AS earlier ORDER BY who, secret"""
NODES = "MATCH (node) WHERE node.story = $story RETURN node.name AS name ORDER BY name"
EDGES = "MATCH (node)-[edge]->() WHERE node.story = $story RETURN type(edge) AS sort, count(*) AS edges ORDER BY sort"


@pytest.fixture(params=[pytest.param("kglite"), pytest.param("neo4j", marks=pytest.mark.neo4j)])
def database(request):
    """Runs one statement: on a fresh kglite graph, or in the Neo4j that also holds the live projection."""
    if request.param == "kglite":
        fresh = kglite.KnowledgeGraph()
        yield lambda cypher, **given: fresh.cypher(cypher, params=given).to_list()
        return
    from neo4j_server import connect

    with connect(request.getfixturevalue("neo4j_settings")) as driver:
        yield lambda cypher, **given: [row.data() for row in driver.execute_query(cypher, given).records]


def load(folder, database):
    """Run the story's script, and check that the copy answers as the story's own graph does."""
    for statement in run(folder, "export", "cypher").out.split(";\n")[:-1]:
        database(statement)
    graph = open_graph(folder)
    for cypher in (KNOWING, NODES, EDGES):
        assert database(cypher, story=f"export-{graph.scope}") == graph.run(cypher)
    return f"export-{graph.scope}"


def test_the_script_can_run_twice_and_in_small_batches(example, database, monkeypatch):
    monkeypatch.setattr(script, "BATCH_ROWS", 9)
    assert load(example, database) == load(example, database)


def test_names_stay_text_in_the_script(awkward, awkward_names, database):
    scope = load(awkward, database)
    mottos = "MATCH (who)-[trait:DESCRIBED_IN]->() WHERE who.story = $story RETURN trait.value AS v ORDER BY trait.told"
    assert [row["v"] for row in database(mottos, story=scope)] == awkward_names


def test_a_newer_script_replaces_the_older_and_nothing_else(tmp_path, database):
    lay_out(tmp_path, scene("one", "acts ada", summary="Ada waits."), scene("two", "dies ada"))
    scope = load(tmp_path, database)
    mine = "MATCH (ada:StorygraphExport {id: $ada}) CREATE (ada)-[:PLAYED_BY]->(:Actor {id: $story, name: 'Mine'})"
    database(mine, ada=f"{scope}:character:ada", story=scope)
    (tmp_path / "manuscript/01-02-two.md").unlink()
    lay_out(tmp_path, scene("one", "acts bram"))
    for statement in run(tmp_path, "export", "cypher").out.split(";\n")[:-1]:
        database(statement)
    scenes = "MATCH (who)-[:ACTS_IN|DIES_IN]->(s:Scene) WHERE s.story = $story RETURN who.key AS who, s.summary AS says"
    assert database(scenes, story=scope) == [{"who": "bram", "says": None}]
    assert database("MATCH (s:Scene) WHERE s.story = $story RETURN s.key AS key", story=scope) == [{"key": "one"}]
    played = "MATCH (who)-[:PLAYED_BY]->(actor) WHERE who.story = $story RETURN actor.name AS name"
    assert database(played, story=scope) == [{"name": "Mine"}]


def test_graphml_has_labels_kinds_and_parallel_edges(awkward, awkward_names):
    text = run(awkward, "export", "graphml").out
    network = nx.parse_graphml(text)
    assert network.nodes["character:ada"].items() >= {"label": "Ada Quill", "kind": "character"}.items()
    assert network.nodes["character:odd-0"]["label"] == awkward_names[0]
    assert network.nodes["character:odd-3"]["label"] == '<b>&amp;]]> """ ��\x85\u2028� 灯台 🜂'
    acts = [edge for edge in network["character:ada"]["scene:one"].values() if edge["kind"] == "ACTS_IN"]
    assert [(edge["label"], edge["quote"], edge["past"]) for edge in acts] == [
        ("acts in", "Line 1 of one.", False),
        ("acts in", "Line 2 of one.", False),
    ]
    ids = [element.get("id") for element in ElementTree.fromstring(text).iter() if element.get("id")]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize(("form", "name"), [("rdf", "a.ttl"), ("rdf", "a.jsonld"), ("graphml", "a.graphml")])
def test_a_copy_of_the_story_in_another_process_gives_the_same_bytes(tmp_path, example, form, name):
    run(example, "export", form, "-o", tmp_path / name)
    copy = shutil.copytree(example, tmp_path / "elsewhere")
    command = [sys.executable, "-c", "from storygraph.cli.main import main; main()", "export", form, "-o", name]
    subprocess.run(command, cwd=copy, env=os.environ | {"PYTHONHASHSEED": "1"}, check=True, capture_output=True)
    assert (copy / name).read_bytes() == (tmp_path / name).read_bytes()


@pytest.mark.parametrize("form", ["rdf", "graphml", "cypher"])
def test_standard_output_gets_what_the_file_would(tmp_path, form):
    file = lay_out(tmp_path) / "out/story.ttl"
    assert run(tmp_path, "export", form, "-o", file).out == f"Wrote {file}\n"
    assert run(tmp_path, "export", form).out == file.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "file", ["bible.yaml", "Story.toml", "plan.yaml", "out/../facts/one.yaml", "manuscript/new.md", "link", "out"]
)
def test_no_export_goes_into_the_record(tmp_path, file):
    lay_out(tmp_path, scene("one", "acts ada"))
    (tmp_path / "link").symlink_to("manuscript/01-01-one.md")
    (tmp_path / "out").mkdir()
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    ran = run(tmp_path, "export", "graphml", "-o", tmp_path / file)
    assert (ran.code, file in ran.err) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
