import re
from importlib.resources import files

import pytest
from stories import fact, lay_out, put, scene

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.exchange.favourites import post_findings, saved_queries
from storygraph.engine.graph.queries import expand, masked
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.writing.demo import copy_example, plant_slip
from storygraph.schema.graph import EDGES, NODES

SAVED = saved_queries("sample")
ENGAGED = ("Nance Garrod", "Cyril Peck")


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """Beside a second copy, which shares its database on Neo4j."""
    folders = [tmp_path_factory.mktemp("example") for _ in range(2)]
    for folder in folders:
        copy_example(folder)
        plant_slip(folder)
    open_graph(folders[1])
    post_findings(graph := open_graph(folders[0]))
    return graph


def answer(graph, name, choice=None):
    """The rows of a saved query as Browser would run it, with `choice` typed into its line to edit."""
    saved = saved_queries(graph.scope)
    cypher = next(one.cypher for one in saved if one.name == name)
    if choice is not None:
        cypher = re.sub(r"\nWITH (?:''|null) AS", f"\nWITH {choice!r} AS", cypher, count=1)
    return graph.run(cypher)


def drawn(graph, name, *columns, choice=None):
    """For each row that has all of these columns, a node's name or an edge's verb."""
    rows = ([row[column] for column in columns] for row in answer(graph, name, choice))
    found = ([one["properties"] if isinstance(one, dict) else one for one in row] for row in rows if None not in row)
    return sorted(tuple(one.get("name") or one.get("verb") for one in row) for row in found)


@pytest.mark.parametrize("name", [saved.name for saved in SAVED])
def test_each_returns_something_from_the_example_unchanged(example, name):
    assert answer(example, name)


@pytest.mark.no_graph
@pytest.mark.parametrize("saved", SAVED, ids=lambda saved: saved.name)
def test_each_is_plain_cypher_with_a_title_and_a_line_to_edit(saved):
    title, to_edit = saved.cypher.splitlines()[:2]
    assert re.fullmatch(r"// .{1,28}", title), "Browser's list cuts a longer title short"
    assert re.match(r"WITH (''|null) AS \w+ // Put ", to_edit)
    assert "$" not in masked(saved.cypher)
    assert expand(saved.cypher) == saved.cypher


def test_the_cast_is_as_of_the_chapter(example):
    assert ENGAGED in drawn(example, "cast", "who", "other", choice=2)
    assert ENGAGED not in drawn(example, "cast", "who", "other")
    assert drawn(example, "cast", "who", "scene") == [("Wilf Garrod", "1.2 two-tons")]
    assert drawn(example, "cast", "who", "scene", choice=0) == []


def test_the_story_so_far_takes_in_the_highest_chapter(tmp_path):
    graph = open_graph(lay_out(tmp_path, scene("last", "gets ada ledger", chapter=99_999)))
    assert drawn(graph, "holdings", "who") == [("Ada Quill",)]


def test_a_secret_shows_its_knowers_its_teller_and_who_is_in_the_dark(example):
    assert drawn(example, "secret", "who", "fact") == [
        ("Ida Setchell", "unaware"),
        ("Lubek", "learns"),
        ("Lubek", "learns"),
        ("Nance Garrod", "learns"),
        ("Wilf Garrod", "learns"),
    ]
    assert drawn(example, "secret", "who", choice="LETTER") == [("Ida Setchell",)]


def test_a_thing_goes_from_hand_to_hand(example):
    gets = [row["what"] for row in answer(example, "custody") if " gets " in row["what"]]
    assert gets == [f"{who} gets the red notebook" for who in ("Wilf Garrod", "Lubek", "Nance Garrod")]
    for chapter, holder in ((1, "Lubek"), (3, "Nance Garrod")):
        held = drawn(example, "holdings", "thing", "who", choice=chapter)
        assert [who for thing, who in held if thing == "the red notebook"] == [holder]


def test_causes_are_followed_back(example):
    assert drawn(example, "causes", "cause", "effect", choice="death") == [
        ("the closing of the weighbridge", "the test of the weighbridge"),
        ("the test of the weighbridge", "Wilf's death"),
    ]


def test_a_thread_is_open_until_it_is_resolved(example):
    assert len(answer(example, "open-threads", 2)) == 3
    assert [row["last_touched"] for row in answer(example, "open-threads")] == ["2.1 ham-tea", "3.2 the-stamp"]


def test_a_motif_a_scene_and_a_character_are_chosen_by_name(example):
    assert drawn(example, "motif", "scene", choice="sweep")[:2] == [("1.1 the-inspector",), ("1.2 two-tons",)]
    for choice in ("1.2", "two-tons"):
        assert set(drawn(example, "scene", "scene", choice=choice)) == {("1.2 two-tons",)}
    assert "claimed by Cyril Peck" in [row["standing"] for row in answer(example, "character", "wilf")]


def test_the_dead_are_not_missed_from_the_stage(example):
    absent = [row["who"] for row in answer(example, "off-stage")]
    assert (absent[0], "Wilf Garrod" in absent) == ("Ida Setchell", False)


def test_a_finding_is_drawn_between_its_two_scenes(example):
    assert drawn(example, "findings-drawn", "subject", "fact", "source") == [
        ("Wilf Garrod", "acts", "3.2 the-stamp"),
        ("Wilf Garrod", "dies", "1.2 two-tons"),
    ]


def test_the_findings_are_those_of_check(tmp_path):
    lay_out(
        tmp_path,
        scene("one", "dies cole", "acts_on ada arson", "unaware dora arson", "learns dora arson", "forgets dora arson"),
        scene("two", "acts cole", "uses cole ledger", "acts_on dora arson", "causes thaw auction"),
        scene("three", "acts cole", "causes auction thaw"),
        scene("four", fact("acts ada", quote="Cut long ago."), prose="Rain.\n"),
    )
    odd = {"rule": "x'] RETURN 1 // $story \\u0027 <place>", "scene": "two"}
    put(tmp_path, "waivers.yaml", [{"rule": "dead-character", "scene": "three"}, odd])
    graph = open_graph(tmp_path)
    post_findings(graph)
    findings = ConstraintChecker(graph).findings()
    assert len({finding.rule for finding in findings}) >= 4

    def as_row(finding):
        passages = (f"    {cited.named}:  {cited.quote or cited.says}" for cited in finding.evidence)
        return {"rule": f"{finding.severity}\n{finding.rule}", "finding": "\n".join([finding.message, *passages])}

    assert sorted(answer(graph, "findings"), key=str) == sorted(map(as_row, findings), key=str)
    assert [row["rule"] for row in answer(graph, "findings", "dead")] == ["error\ndead-character"]


def test_findings_from_before_an_edit_are_not_shown(tmp_path):
    post_findings(open_graph(lay_out(tmp_path, scene("one", "dies cole"), scene("two", "acts cole"))))
    put(tmp_path, "facts/two.yaml", "")
    (row,) = answer(graph := open_graph(tmp_path), "findings")
    assert (row["rule"].strip(), answer(graph, "findings-drawn")) == ("out of date", [])


@pytest.mark.no_graph
def test_the_style_sheet_captions_every_edge_and_each_node_by_one_label():
    sheet = (files("storygraph.cypher") / "browser/style.grass").read_text(encoding="utf-8")
    captions = dict(re.findall(r'^(\w+\.\w+) \{.*caption: "([^"]+)"', sheet, re.MULTILINE))
    classes = {f"node.{node.__label__}": node for node in NODES} | {f"relationship.{n}": EDGES[n] for n in EDGES}
    assert captions.keys() == classes.keys()
    for selector, caption in captions.items():
        assert set(re.findall(r"\{(\w+)\}", caption)) <= classes[selector].defined_properties(rels=False).keys()
