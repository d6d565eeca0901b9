"""schema/graph.py and the projection say the same thing."""

from pathlib import Path
from typing import get_args

import pytest
from stories import fact, lay_out, put, scene

from storygraph.engine.errors import GraphFailed
from storygraph.engine.exchange.favourites import post_findings
from storygraph.engine.graph.story_graph import open_graph
from storygraph.schema.facts import Verb
from storygraph.schema.graph import EDGES, NODES
from storygraph.schema.literary import INWARD, TEXTS

CLASSES = {node.__label__: node for node in NODES}
ENTITIES = [
    {"id": "guild", "kind": "group", "name": "the millers"},
    {"id": "loft", "kind": "place", "name": "the loft", "inside": "mill"},
    {"id": "debt", "kind": "thread", "name": "Who pays", "due": 3},
    {"id": "heron", "kind": "motif", "name": "the heron"},
    {"id": "toll", "kind": "lore", "name": "the toll", "description": "One sack in ten.", "aliases": ["multure"]},
    {"id": "dara", "kind": "character", "name": "Dara"},
    {"id": "arson", "reveal_in": 1},
    {"id": "inquest", "when": {"day": 9}},
]
FACTS = [
    *map(fact, ["acts guild", "mentioned toll", "moves ada weir", "dies ada", "revives ada", "gets ada ledger"]),
    *map(fact, ["uses ada ledger", "loses ada ledger", "destroyed ledger", "restored ledger", "motif heron"]),
    *map(fact, ["unaware ada arson", "acts_on bram arson", "forgets bram arson", "revealed arson", "happens thaw"]),
    *map(fact, ["precedes thaw auction", "causes auction thaw"]),
    fact("trait ada", key="eyes", value="brown"),
    *map(fact, ["meets ada bram", "enters ada loft", "leaves ada loft", "cancelled auction"]),
    *(fact(f"{verb} ledger", in_="loft") for verb in ("put", "found")),
    *({"fact": "scheduled", "what": "auction", "when": {key: 1901}} for key in ("days", "day", "date")),
    *(fact("trait ada", key=key, value=value) for key, value in (("age", 30), ("born", 1870))),
    fact("relates ada guild", as_="member"),
    fact("learns ada arson", from_="bram"),
    fact("thread debt", status="introduced"),
    fact("dies bram", mode="claimed", by="cole"),
    fact("dies cole", mode="imagined", by="cole"),
]
# kglite answers for these on every node or edge, whether or not they were written.
INVENTED = {"title", "type"}


@pytest.fixture
def graph(tmp_path):
    first = scene("a", where="loft", pov="ada", summary="It rains.", when={"day": 1, "date": "1901", "time": "dusk"})
    second = scene("b", *FACTS, doubts=[{"quote": "The wheel turned.", "against": "a", "contradicts": "It stood."}])
    second["literary"] = dict.fromkeys(TEXTS, "Some.") | {
        "people": [{"who": "ada", "quote": "The wheel turned.", **dict.fromkeys(INWARD, "Some.")}],
        "refusals": [{"who": "ada", "note": "To sell."}],
        "obligations": [{"id": "sums", "kind": "object", "about": "ledger", "note": "A torn page."}],
        "motifs": [{"what": "heron", "note": "Patience."}],
    }
    echoes = scene("c", entities=ENTITIES, prose="Rain. " * 50), scene("d", prose="Rain. " * 50, when={"time": "9:00"})
    plan = [{"number": 1, "title": "Water", "summary": "Floods.", "arc": "Spring"}]
    marred = scene("e", prose="Miss Quill sat down. They told Miss Quil that the\n")
    marred["routes"] = [{"between": ["mill", "weir"], "hours": 1}]
    marred["entities"] = [{"id": "ada", **dict.fromkeys(("backstory", "want", "conflict", "arc", "voice"), "Some.")}]
    lay_out(tmp_path, first, second, *echoes, marred, bible=["acts ada"], plan=plan)
    put(tmp_path, "bible.yaml", (tmp_path / "bible.yaml").read_text() + "routes: [{between: [mill, weir], hours: 2}]\n")
    return open_graph(tmp_path)


def declared(model):
    properties = model.defined_properties(aliases=False, rels=False)
    return {kind.get_db_property_name(name): kind for name, kind in properties.items()}


def conforming(model, stored, invented):
    """The names of the stored properties, once each has been checked against the class."""
    stored = {name: value for name, value in stored.items() if value is not None and name not in invented}
    kinds = declared(model)
    assert {name for name, kind in kinds.items() if kind.required} <= stored.keys() <= kinds.keys(), model
    for name, value in stored.items():
        typed = kinds[name].inflate(value, rethrow=True)
        assert (typed, type(typed)) == (value, type(value)), (model, name)
    return stored.keys()


def class_of(labels):
    (model,) = (CLASSES[label] for label in labels if label in CLASSES)
    assert set(model.inherited_labels()) == set(labels)
    return model


def owners(model, names):
    """Each property with the class that declares it, so that an inherited one counts once."""
    attributes = {"uid" if name == "id" else name for name in names}
    return {(next(cls for cls in model.__mro__ if name in vars(cls)), name) for name in attributes}


def test_the_story_uses_every_verb():
    assert {told["fact"] for told in FACTS} == set(get_args(Verb))


def test_nodes_conform_and_nothing_is_declared_in_vain(graph):
    post_findings(graph)
    seen, written = set(), set()
    for row in graph.run("MATCH (n {story: $story}) RETURN labels(n) AS labels, properties(n) AS stored"):
        seen.add(model := class_of(row["labels"]))
        written |= owners(model, conforming(model, row["stored"], INVENTED))
    assert seen == set(NODES)
    assert written == {pair for model in NODES for pair in owners(model, declared(model))}


def test_edges_conform_and_nothing_is_declared_in_vain(graph):
    seen, written = set(), set()
    for row in graph.run(
        "MATCH (a {story: $story})-[e]->(b) "
        "RETURN type(e) AS edge, labels(a) AS tail, labels(b) AS head, properties(e) AS stored"
    ):
        allowed = {edge.definition["relation_type"]: edge for _, edge in class_of(row["tail"]).__all_relationships__}
        allowed[row["edge"]].lookup_node_class()
        assert issubclass(class_of(row["head"]), allowed[row["edge"]].definition["node_class"])
        seen.add(row["edge"])
        written |= owners(EDGES[row["edge"]], conforming(EDGES[row["edge"]], row["stored"], {"id", *INVENTED}))
    assert seen == EDGES.keys()
    assert written == {pair for model in EDGES.values() for pair in owners(model, declared(model))}


@pytest.mark.embedded
def test_ids_are_unique_by_constraint_in_a_new_and_in_a_reopened_graph(graph):
    for opened in (graph, open_graph(graph.folder)):
        constraints = {(*row["labelsOrTypes"], *row["properties"]) for row in opened.run("SHOW CONSTRAINTS")}
        assert constraints == {(label, "id") for label in CLASSES}
        with pytest.raises(GraphFailed, match="UNIQUE"):
            opened.run("CREATE (:Character {id: $story + ':character:ada'})")


def test_the_manual_names_every_label_and_edge_type():
    page = (Path(__file__).parents[2] / "docs/graph.md").read_text(encoding="utf-8")
    assert [name for name in (*CLASSES, *EDGES) if f"`{name}`" not in page] == []
    assert all(model.__doc__ for model in (*NODES, *EDGES.values()))
