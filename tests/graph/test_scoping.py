import socket

import pytest
from stories import lay_out, put, run, scene

from storygraph.engine.errors import BadInput
from storygraph.engine.graph.address import neo4j_address
from storygraph.engine.graph.scoping import scoped


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("cypher", "expected"),
    [
        ("MATCH (n) RETURN count(n), (n.told)", "MATCH (n@) RETURN count(n), (n.told)"),
        ("match (a:A|B)-[:R {x: (y)}]->(), (:C)", "match (a:A|B@)-[:R {x: (y)}]->(@), (:C@)"),
        ("MATCH p = shortestPath((a)-[*]-(b)) WHERE (a) = b", "MATCH p = shortestPath((a@)-[*]-(b@)) WHERE (a) = b"),
        ("MATCH (n WHERE (n.x) > 1) RETURN 'MATCH (m)'", "MATCH (n @WHERE (n.x) > 1) RETURN 'MATCH (m)'"),
        ("RETURN COUNT { (:Scene) }, [(a)-->(b) | b], [(x)]", "RETURN COUNT { (:Scene@) }, [(a@)-->(b) | b], [(x)]"),
        ("MATCH (`a b`:`c)`) /* (d) */ RETURN 1", "MATCH (`a b`:`c)`@) /* (d) */ RETURN 1"),
        ("MATCH (n {story: 'other'}) RETURN n", "MATCH (n {story: 'other'}) RETURN n"),
        ("MATCH (n {key: 'a'}), (m {})", "MATCH (n {story: $story, key: 'a'}), (m {story: $story})"),
    ],
)
def test_every_node_of_a_pattern_is_kept_to_the_story(cypher, expected):
    assert scoped(cypher) == expected.replace("@", " {story: $story} ")


@pytest.mark.parametrize(
    ("cypher", "rows"),
    [
        ("MATCH (s:Scene) RETURN s.key AS x", [{"x": "mine"}]),
        ("MATCH ()-[d:DIES_IN]->() RETURN count(d) AS x", [{"x": 1}]),
        ("MATCH (c:Character {key: 'ada'}) RETURN COUNT { MATCH (s:Scene) } AS x", [{"x": 1}]),
        ("OPTIONAL MATCH (s:Scene {key: 'theirs'}) RETURN s.key AS x", [{"x": None}]),
    ],
)
def test_a_query_sees_only_its_own_story(tmp_path, cypher, rows):
    run(lay_out(tmp_path / "other", scene("theirs", "dies bram")), "check")
    assert run(lay_out(tmp_path / "own", scene("mine", "dies ada")), "query", cypher, "--json").json == rows


@pytest.mark.embedded
@pytest.mark.parametrize(
    "uri", ["http://127.0.0.1:7474", "127.0.0.1", "bolt://127.0.0.1:x", "bolt://me:hunter22@127.0.0.1"]
)
def test_a_bad_uri_is_refused_without_being_shown(tmp_path, uri):
    put(tmp_path, ".env", f"NEO4J_URI={uri}\n")
    with pytest.raises(BadInput, match=r"^\.env: NEO4J_URI") as refusal:
        neo4j_address(tmp_path)
    assert "hunter22" not in str(refusal.value)


@pytest.mark.embedded
def test_the_environments_password_does_not_follow_a_storys_env_file_off_this_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "the-authors-own")
    put(tmp_path, ".env", "NEO4J_URI=neo4j+s://graph.invalid\nNEO4J_DATABASE=books\n")
    address = neo4j_address(tmp_path)
    assert (address.uri, address.database, address.password) == ("neo4j+s://graph.invalid:7687", "books", None)
    put(tmp_path, ".env", "NEO4J_URI=bolt://localhost\n")
    assert neo4j_address(tmp_path).password == "the-authors-own"
    monkeypatch.setenv("NEO4J_URI", "")
    assert neo4j_address(tmp_path) is None


@pytest.mark.embedded
def test_a_server_that_is_down_exits_3(tmp_path, monkeypatch):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{taken.getsockname()[1]}")
        ran = run(lay_out(tmp_path), "check")
    assert (ran.code, "cannot be reached" in ran.err) == (3, True)
