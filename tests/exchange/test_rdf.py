"""The RDF export, and SPARQL over it."""

import re
import socket
import sys
from itertools import product
from pathlib import Path

import pytest
from rdflib import RDF, Graph, Literal
from stories import fact, lay_out, put, run, scene

from storygraph.engine.exchange import sparql
from storygraph.engine.exchange.contents import read_contents
from storygraph.engine.exchange.rdf import as_rdf
from storygraph.engine.exchange.vocabulary import SG, term
from storygraph.engine.graph.story_graph import open_graph
from storygraph.schema.graph import EDGES

# rdflib's JSON-LD parser uses a class that rdflib has itself deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:ConjunctiveGraph is deprecated")


def ask(folder, text):
    ran = run(folder, "query", "--sparql", text, "--json")
    assert ran.code == 0, ran.err
    return ran.json


def parsed(folder, file):
    assert run(folder, "export", "rdf", "-o", file).code == 0
    return Graph().parse(file, format="turtle" if file.suffix == ".ttl" else "json-ld")


@pytest.mark.parametrize("name", ["story.ttl", "story.jsonld", "story.JSON"])
def test_the_file_parses_back(tmp_path, example, awkward, awkward_names, name):
    for folder in (example, awkward):
        read = parsed(folder, tmp_path / name)
        assert set(read) == set(as_rdf(read_contents(open_graph(folder))))
    assert {Literal(name) for name in awkward_names} <= set(read.objects(None, term("name")))


def test_an_unknown_ending_is_refused(tmp_path, example):
    ran = run(example, "export", "rdf", "-o", tmp_path / "story.xml")
    assert (ran.code, ".ttl" in ran.err, (tmp_path / "story.xml").exists()) == (2, True, False)


def test_every_term_in_use_is_declared(example):
    rdf = as_rdf(read_contents(open_graph(example)))
    used = {part for triple in rdf for part in triple[1:] if str(part).startswith(str(SG))}
    assert used | set(map(term, EDGES)) <= set(rdf.subjects(RDF.type))


def test_sparql_and_cypher_agree_on_who_knows_what(example):
    cypher = "MATCH (who)-[:KNOWS]->(it) RETURN DISTINCT who.name AS who, it.name AS secret ORDER BY who, secret"
    text = "SELECT ?who ?secret { [ schema:name ?who ] sg:knows [ schema:name ?secret ] } ORDER BY ?who ?secret"
    assert ask(example, text) == run(example, "query", cypher, "--json").json != []


def test_a_fact_keeps_its_scene_clocks_quote_mode_and_recorder(tmp_path):
    lay_out(tmp_path, scene("one", "gets ada ledger", fact("dies bram", mode="claimed", by="cole")))
    text = """SELECT * { [] rdf:subject ?who ; sg:verb ?verb ; sg:scene ?scene ; sg:told ?told ; sg:quote ?quote ;
        sg:mode ?mode ; prov:wasAttributedTo/schema:name ?by } ORDER BY ?told"""
    assert [list(row.values()) for row in ask(tmp_path, text)] == [
        ["entity:ada", "gets", "scene:one", 100010001, "Line 1 of one.", "real", "author"],
        ["entity:bram", "dies", "scene:one", 100010002, "Line 2 of one.", "claimed", "author"],
    ]
    assert ask(tmp_path, "ASK { entity:bram sg:diesIn [] }") == [{"answer": False}]


@pytest.fixture
def tangled(tmp_path):
    back = {"flashback": True}
    whens = [{"date": "1888-05-01"}, back, back, {"flashforward": True}, {}, {"date": "1870", **back}, {}]
    scenes = (scene(f"s{n}", "acts ada", "uses ada ledger", when=when) for n, when in enumerate(whens))
    return lay_out(tmp_path, *scenes)


@pytest.mark.parametrize(
    "pattern",
    [
        "FILTER sg:before(?x, ?y)",
        "?x time:before+ ?y",
        "?x sg:at ?at . ?y sg:earlier [ sg:from ?from ; sg:until ?until ] FILTER (?from <= ?at && ?at < ?until)",
    ],
)
def test_certain_story_order_is_that_of_cypher(tangled, pattern):
    cypher = "MATCH (x:Scene), (y:Scene) WHERE before(x, y) RETURN x.key AS a, y.key AS b ORDER BY a, b"
    text = f"SELECT ?a ?b {{ ?x a sg:Scene ; sg:key ?a . ?y a sg:Scene ; sg:key ?b . {pattern} }} ORDER BY ?a ?b"
    rows = ask(tangled, text)
    assert rows == run(tangled, "query", cypher, "--json").json
    assert {"a": "s5", "b": "s0"} in rows
    assert not [pair for pair in product(("s1", "s2"), repeat=2) if dict(zip("ab", pair, strict=True)) in rows]


def test_facts_are_ordered_too_and_only_a_whole_date_is_an_instant(tangled):
    text = "SELECT ?v { ?a sg:scene scene:s4 ; sg:verb ?v . ?b sg:scene scene:s4 FILTER sg:before(?a, ?b) }"
    assert ask(tangled, text) == [{"v": "acts"}]
    dated = ask(tangled, "SELECT * { ?scene time:hasBeginning/time:inXSDDate ?day }")
    assert dated == [{"scene": "scene:s0", "day": "1888-05-01"}]


def test_construct_and_the_table(example):
    made = ask(example, "CONSTRUCT { ?it sg:knownTo entity:ida } { entity:ida sg:knows ?it }")
    assert made == [{"subject": "entity:letter-writer", "predicate": "sg:knownTo", "object": "entity:ida"}]
    table = run(example, "query", "--sparql", "SELECT ?hours ?unbound { [] sg:hours ?hours }").out
    assert table.split() == ["hours", "unbound", "0.25", "1", "row"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("INSERT DATA { entity:ada sg:knows entity:arson }", "would write"),
        ("DELETE WHERE { ?s ?p ?o }", "would write"),
        ("LOAD <URL>", "would write"),
        ("SELECT * FROM <FILE> { ?s ?p ?o }", "FROM is not allowed"),
        ("DESCRIBE ?s FROM NAMED <URL> { ?s ?p ?o }", "FROM is not allowed"),
        ("CONSTRUCT FROM <URL> WHERE { ?s ?p ?o }", "FROM is not allowed"),
        ("SELECT * { SERVICE SILENT <URL> { ?s ?p ?o } }", "SERVICE is not allowed"),
        ("ASK { FILTER NOT EXISTS { { SELECT * { SERVICE <URL> { ?s ?p ?o } } } } }", "SERVICE is not allowed"),
        ("SELECT ?s { ?s ?p ?o } ORDER BY (EXISTS { \\u0053ERVICE <URL> { ?s ?p ?o } })", "SERVICE is not allowed"),
        ("SELECT * { GRAPH <URL> { ?s ?p ?o } }", "failed"),
        ("SELECT * { ?s", "not SPARQL"),
        ("", "not SPARQL"),
        ("SELECT * { ?s nowhere:p ?o }", "nowhere"),
        ("SELECT * { ?s sg:at ?o FILTER sg:before(?s) }", "two things"),
        ("SELECT * { ?s schema:name ?o FILTER regex(?o, '(') }", "failed"),
    ],
)
def test_a_query_that_writes_fetches_or_is_wrong_exits_2(tmp_path, text, cause):
    put(lay_out(tmp_path), "other.ttl", "<urn:a> <urn:b> <urn:c> .")
    with socket.create_server(("127.0.0.1", 0)) as mock:
        url = f"http://127.0.0.1:{mock.getsockname()[1]}/"
        text = text.replace("URL", url).replace("FILE", (tmp_path / "other.ttl").as_uri())
        ran = run(tmp_path, "query", "--sparql", text)
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err


def test_those_words_are_allowed_as_text(example):
    assert ask(example, "SELECT ('SERVICE FROM LOAD' AS ?from) {}") == [{"from": "SERVICE FROM LOAD"}]


def test_a_query_is_stopped_at_the_time_limit(example, monkeypatch):
    monkeypatch.setattr(sparql, "QUERY_SECONDS", 0)
    ran = run(example, "query", "--sparql", "SELECT * { ?a ?b ?c . ?d ?e ?f }")
    assert (ran.code, "was stopped" in ran.err) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says how much memory is taken")
def test_a_query_is_stopped_at_the_memory_limit(example, monkeypatch):
    monkeypatch.setattr(sparql, "MOST_MEMORY", 2**20)
    ran = run(example, "query", "--sparql", "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }")
    assert (ran.code, "stopped at its limit of 1 MB of memory" in ran.err) == (2, True)


def test_the_manuals_queries_find_something_in_the_example(example):
    manual = (Path(__file__).parents[2] / "docs/exports.md").read_text(encoding="utf-8")
    queries = re.findall(r"```sparql\n(.*?)```", manual, re.DOTALL)
    assert queries
    assert all(ask(example, text) for text in queries)
