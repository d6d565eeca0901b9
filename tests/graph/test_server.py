"""What only a shared server needs: other people's nodes, edits behind our back, and failures."""

import re
import shutil
import socket
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from desk import CLEAN, SAVED, mid_book, reading, record_of, write
from neo4j_server import connect
from stories import found, lay_out, put, run, scene

from storygraph.engine.graph import server
from storygraph.engine.graph.story_graph import open_graph, scope_of
from storygraph.schema.graph import indexed_properties, unique_properties

pytestmark = pytest.mark.neo4j
ROOT = Path(__file__).parents[2]
HAUNTED = [("dead-character", "b")]


@pytest.fixture
def story(tmp_path):
    folder = lay_out(tmp_path / "story", scene("a", "dies ada", "gets bram ledger"), scene("b", "acts ada"))
    assert found(folder) == HAUNTED
    return folder


@pytest.fixture
def cypher(neo4j_settings, story):
    """Another program, with its own connection."""
    with connect(neo4j_settings) as driver:
        yield lambda text: [record.data() for record in driver.execute_query(text, story=scope_of(story)).records]


def contents(folder):
    nodes = run(folder, "query", "MATCH (n) WHERE NOT n:Story RETURN n", "--json").json
    edges = run(folder, "query", "MATCH (a)-[e]->(b) RETURN a.id, e, b.id", "--json").json
    return sorted(map(repr, nodes + edges))


@pytest.fixture
def statements(monkeypatch):
    sent, rows = [], server._rows
    monkeypatch.setattr(server, "_rows", lambda tx, text, given: sent.append(text) or rows(tx, text, given))
    return sent


def test_both_stores_give_the_same_answers(tmp_path, monkeypatch):
    story = shutil.copytree(ROOT / "examples/story", tmp_path / "story")

    def answers():
        shutil.rmtree(story / "structural", ignore_errors=True)
        run(story, "export", "markdown", "--wiki")
        notes = {path.name: path.read_text() for path in (story / "structural").rglob("*.md")}
        commands = (["check"], ["brief"], ["export", "rdf"], ["export", "graphml"])
        return notes, contents(story), [run(story, *command).out for command in commands]

    on_neo4j = answers()
    assert not (story / ".storygraph/graph.kgl").exists()
    monkeypatch.delenv("NEO4J_URI")
    assert answers() == on_neo4j


def test_constraints_and_indexes_come_from_the_classes(cypher):
    def listed(what):
        return {
            (*row["a"], *row["b"])
            for row in cypher(f"SHOW {what} YIELD labelsOrTypes AS a, properties AS b WHERE a IS NOT NULL")
        }

    assert listed("CONSTRAINTS") >= set(unique_properties())
    assert listed("INDEXES") >= set(indexed_properties())


@pytest.mark.parametrize(
    "meddling",
    [
        "MATCH (n {story: $story}) DETACH DELETE n",
        "MATCH (n:Character {story: $story, key: 'ada'}) DETACH DELETE n",
        "MATCH (n:Scene {story: $story, key: 'a'}) DETACH DELETE n",
        "MATCH (n:Character {story: $story}) SET n.name = 'Nobody', n.mood = 'new'",
        "MATCH (n:Character {story: $story, key: 'ada'}) REMOVE n.story",
        "MATCH (n:Character {story: $story, key: 'ada'}) REMOVE n:Entity",
        "MATCH (n:Character {story: $story, key: 'ada'}) SET n.id = [1]",
        "MATCH ({story: $story})-[e:DIES_IN]->() DELETE e",
        "MATCH ({story: $story})-[e:DIES_IN]->() SET e.stale = true",
        "MATCH (a {story: $story})-[e:ACTS_IN]->(b) CREATE (a)-[copy:ACTS_IN]->(b) SET copy = properties(e)",
        "MATCH (a {story: $story, key: 'ada'}), (b {story: $story, key: 'a'}) CREATE (a)-[:REVIVES_IN]->(b)",
        "CREATE (:Character:Entity {story: $story, id: $story + ':character:eve', name: 'Eve'})",
    ],
)
def test_a_wipe_or_an_edit_behind_our_back_is_noticed(story, cypher, meddling):
    before = contents(story)
    cypher(meddling)
    assert found(story) == HAUNTED
    assert contents(story) == before


def test_other_peoples_nodes_and_their_edges_are_left_alone(story, cypher):
    cypher(
        "MATCH (ada:Character {story: $story, key: 'ada'}) "
        "CREATE (:Character {name: 'Eve', mine: $story})-[:ADMIRES]->(ada)-[:SEE]->(:Scene {mine: $story})"
    )
    theirs = "MATCH (n {mine: $story}) RETURN properties(n) AS n, COUNT { (n)--() } AS edges ORDER BY n.name"
    before = cypher(theirs)
    put(story, "facts/b.yaml", "")
    assert found(story) == []
    assert cypher(theirs) == before
    assert run(story, "neo4j", "forget").code == 0
    assert [row["n"] for row in cypher(theirs)] == [row["n"] for row in before]
    assert cypher("MATCH (n {story: $story}) RETURN n") == []


def test_two_copies_of_a_story_do_not_touch(story, tmp_path):
    copy = shutil.copytree(story, tmp_path / "copy")
    before = contents(story)
    put(copy, "facts/a.yaml", "")
    assert found(copy) == []
    assert contents(story) == before
    listed = {row["scope"]: row for row in run(story, "neo4j", "stories", "--json").json}
    assert (listed[scope_of(story)]["this_one"], listed[scope_of(copy)]["scenes"]) == (True, 2)
    assert run(story, "neo4j", "forget", scope_of(copy)).code == 0
    assert contents(story) == before


def test_an_untouched_database_is_not_read_back(story, tmp_path, statements):
    other = lay_out(tmp_path / "other")
    for folder in (other, story, other):
        found(folder)
    statements.clear()
    for folder in (story, other):
        found(folder)
    assert not any("elementId" in text for text in statements)


def test_a_new_scene_costs_as_many_statements_in_a_long_book_as_in_a_short(tmp_path, statements):
    def cost(count):
        scenes = [scene(f"s{n}", "acts ada", "gets bram ledger", when={"flashback": n % 9 == 4}) for n in range(count)]
        open_graph(lay_out(tmp_path / str(count), *scenes))
        statements.clear()
        open_graph(lay_out(tmp_path / str(count), *scenes, scene("last", "dies ada")))
        return len(statements)

    assert cost(20) == cost(200)


def test_settings_may_come_from_the_storys_env_file(story, neo4j_settings, monkeypatch):
    put(
        story, ".env", "".join(f"{name}='{neo4j_settings[name]}'\n" for name in neo4j_settings) + "NEO4J_DATABASE=neo4j"
    )
    for name in neo4j_settings:
        monkeypatch.delenv(name)
    assert found(story) == HAUNTED
    assert not (story / ".storygraph/graph.kgl").exists()


def test_the_routing_scheme_works(story, neo4j_settings, monkeypatch, request):
    if request.config.getoption("--neo4j") != "docker":  # a container advertises its inner port
        monkeypatch.setenv("NEO4J_URI", neo4j_settings["NEO4J_URI"].replace("bolt:", "neo4j:"))
    put(story, "facts/b.yaml", "")
    assert found(story) == []


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("NEO4J_PASSWORD", "not-the-password", "refused the password"),
        ("NEO4J_DATABASE", "nowhere", "no database named"),
    ],
)
def test_a_wrong_setting_exits_3_and_says_which(story, monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    ran = run(story, "check")
    assert (ran.code, cause in ran.err) == (3, True)
    assert "not-the-password" not in ran.out + ran.err


@pytest.mark.parametrize("command", ["CREATE USER eve SET PASSWORD 'long-enough'", "CALL db.createLabel('Eve')"])
def test_query_cannot_manage_the_server(story, command):
    ran = run(story, "query", command)
    assert (ran.code, "would write" in ran.err) == (2, True)


@contextmanager
def relay(uri, cut_at):
    """Passes bytes to the tests' server until the client sends `cut_at`, and then drops every connection."""
    target, sockets = urlsplit(uri), [socket.create_server(("127.0.0.1", 0))]

    def cut():
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def carry(source, sink):
        with suppress(OSError):
            while (data := source.recv(65536)) and cut_at not in data:
                sink.sendall(data)
            if data:
                cut()

    def serve():
        with suppress(OSError):
            while True:
                sockets.extend([sockets[0].accept()[0], socket.create_connection((target.hostname, target.port))])
                for ends in (sockets[-2:], sockets[:-3:-1]):
                    threading.Thread(target=carry, args=ends, daemon=True).start()

    threading.Thread(target=serve, daemon=True).start()
    try:
        yield f"bolt://127.0.0.1:{sockets[0].getsockname()[1]}"
    finally:
        cut()


def test_a_lost_connection_exits_3_and_the_next_command_goes_on(tmp_path, provider, neo4j_settings, monkeypatch):
    story = mid_book(tmp_path)
    before = record_of(story)
    with relay(neo4j_settings["NEO4J_URI"], b"Bram will not say") as uri, monkeypatch.context() as through:
        through.setenv("NEO4J_URI", uri)
        ran = write(story, provider, CLEAN, reading())
    assert (ran.code, "connection was lost" in ran.err, record_of(story)) == (3, True, before)
    assert write(story, provider).code == 0
    assert ((story / SAVED).read_text(), len(provider.requests)) == (CLEAN, 2)


def test_the_manuals_walk_through_neomodel(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples/story", tmp_path / "my-book")
    monkeypatch.chdir(tmp_path)
    [program] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/neo4j.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(program, {})
    assert "black-drove" in capsys.readouterr().out
