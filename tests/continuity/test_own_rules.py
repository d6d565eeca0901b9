"""Rules in the story's rules/, and the `rules` command."""

import re
import sys
from pathlib import Path

import pytest
from desk import CLEAN, SAVED, SUPPER, mid_book, reading, record_of, write
from stories import fact, found, lay_out, put, run, scene

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.errors import BadInput
from storygraph.engine.graph import isolation
from storygraph.engine.graph.story_graph import open_graph

MANUAL = (Path(__file__).parents[2] / "docs/checking.md").read_text(encoding="utf-8")
NO_MAGIC = re.search(r"```cypher\n(// no-magic-after-dark\n.*?)```", MANUAL, re.DOTALL)[1]
MAGIC = {"id": "magic", "kind": "lore", "name": "magic"}
USES = "MATCH (who)-[act:USES]->() "
RETURNS = "RETURN act.scene AS scene, [cite(act)] AS evidence"


def magical(folder, rule=NO_MAGIC, name="no-magic-after-dark", **more):
    noon, late = (scene(key, "uses ada magic", when={"time": time}) for key, time in (("a", "noon"), ("b", "night")))
    put(lay_out(folder, noon, late, entities=[MAGIC], **more), f"rules/{name}.cypher", rule)
    return folder


def test_the_manuals_rule_finds_magic_after_dark_in_its_own_story_only(tmp_path):
    run(lay_out(tmp_path / "other", scene("c", "uses bram magic", when={"time": "night"}), entities=[MAGIC]), "check")
    ran = run(magical(tmp_path / "one"), "check", "--json")
    (finding,) = ran.json["findings"]
    assert (ran.code, finding["rule"], finding["scene"]) == (1, "no-magic-after-dark", "b")
    assert finding["message"] == "Ada Quill uses magic here, but the time is night."
    assert run(tmp_path / "one", "waive", finding["id"], "--why", "An eclipse.").code == 0
    assert found(tmp_path / "one") == []


def test_a_rule_needs_no_header_and_no_cause(tmp_path):
    magical(tmp_path, f"{USES} RETURN act.scene AS scene, cite(act) AS evidence;", "no-tools")
    assert run(tmp_path, "check", "--format", "line").out.splitlines() == [
        f"manuscript/01-0{n}-{key}.md:3: warning: This breaks the rule “no tools”. [no-tools]"
        for n, key in ((1, "a"), (2, "b"))
    ]


def test_a_header_may_have_a_capital_and_a_rule_any_edge_of_the_schema(tmp_path):
    magical(tmp_path, f"// Error: No tools.\nMATCH (who)-[act:USES|RECURS_IN]->() {RETURNS}")
    ran = run(tmp_path, "check", "--json")
    assert (ran.code, ran.json["findings"][0]["message"]) == (1, "No tools.")


def test_a_message_only_substitutes_columns(tmp_path):
    magical(tmp_path, f"// warning: {{scene}} {{scene.__class__}} {{scene!r}} {{\n{USES}{RETURNS}")
    assert run(tmp_path, "check", "--json").json["findings"][0]["message"] == "A {scene.__class__} {scene!r} {"


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("MATCH (who RETURN", "failed"),
        ("", ""),
        (f"MATCH (who:Charcter)-[act:USES]->() {RETURNS}", "`Character`"),
        (f"MATCH (who)-[act:ACTS_IN|uses]->() {RETURNS}", "`USES`"),
        (f"{USES} SET who.name = 'X' {RETURNS}", "would write"),
        (f"LOAD CSV FROM 'file:///rows.csv' AS row {USES}{RETURNS}", "LOAD CSV"),
        ("MATCH ()-[act:DIES_IN]->() RETURN act.scene AS scene", "`evidence`"),
        ("MATCH ()-[act:DIES_IN]->() RETURN [cite(act)] AS evidence", "`scene`"),
        (f"// error: {{whom}} did it.\n{USES}{RETURNS}", "`whom`"),
        (f"// error: See {{1}}.\n{USES}{RETURNS}", "{1}"),
        (f"{USES} RETURN act.scene AS scene, [act.quote] AS evidence", "passages"),
        (f"{USES} RETURN who AS scene, [cite(act)] AS evidence", "a scene's id"),
        (f"{USES}{RETURNS}, 'odd' AS variant", "variant"),
        (f"{USES}{RETURNS}, 'first' AS rank", "`rank`"),
    ],
)
def test_a_bad_rule_is_refused_by_its_file(tmp_path, rule, said):
    before = record_of(magical(tmp_path, rule, "mine"))
    ran = run(tmp_path, "check")
    assert (ran.code, ran.err.partition(" ")[0], record_of(tmp_path)) == (2, "rules/mine.cypher:", before)
    assert said in ran.err
    assert run(tmp_path, "query", "MATCH (who:Entity {name: 'X'}) RETURN who.key", "--json").json == []


def test_a_rule_that_runs_past_the_limit_is_stopped(tmp_path):
    nodes = ", ".join(f"({name}:Entity)" for name in "abcdefg")
    slow = f"MATCH {nodes} WHERE {' + '.join(f'{name}.key' for name in 'abcdefg')} = '' {USES}{RETURNS}"
    ran = run(magical(tmp_path, slow, "slow", settings="rule_seconds = 0.1\n"), "check")
    assert ran.code == 2
    assert ran.err.startswith("rules/slow.cypher: this rule ran past its limit of 0.1 s.")


@pytest.mark.embedded
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
def test_a_rule_that_eats_memory_is_stopped_even_if_only_a_draft_feeds_it(tmp_path, monkeypatch):
    monkeypatch.setattr(isolation, "MOST_MEMORY", 8 * 2**20)
    doubling = "size(reduce(text = who.key, turn IN range(1, 26) | text + text))"
    put(lay_out(tmp_path, scene("a")), "rules/greedy.cypher", f"{USES} WHERE {doubling} = 0 {RETURNS}")
    checker, facts = ConstraintChecker(open_graph(tmp_path)), "facts: [{fact: uses, who: ada, what: ledger}]"
    assert checker.findings() == []
    with pytest.raises(BadInput, match=r"^rules/greedy\.cypher: .* 8 MB of memory"):
        checker.added_by({"facts/a.yaml": facts})
    put(tmp_path, "facts/a.yaml", facts)
    ran = run(tmp_path, "check")
    assert ran.code == 2 and "8 MB of memory" in ran.err


def test_a_rule_cannot_take_a_built_in_name(tmp_path):
    ran = run(magical(tmp_path, name="doubt"), "check")
    assert (ran.code, ran.err.partition(" ")[0]) == (2, "rules/doubt.cypher:")


def test_a_draft_is_tried_by_the_storys_rules(tmp_path, provider):
    mid_book(tmp_path, [SUPPER | {"when": {"time": "night"}}])
    put(tmp_path, "facts/cut.yaml", {"entities": [MAGIC]})
    put(tmp_path, "rules/no-magic-after-dark.cypher", NO_MAGIC)
    spell = reading(fact("uses ada magic", quote="Ada laid two plates."))
    meant = {"verdicts": [{"finding": 1, "why": "So it is.", "verdict": "meant"}]}
    ran = write(tmp_path, provider, CLEAN, spell, meant, meant, arguments=["--json"])
    assert (ran.code, [finding["rule"] for finding in ran.json["findings"]]) == (1, ["no-magic-after-dark"])
    assert not (tmp_path / SAVED).exists()


def test_a_bad_rule_stops_write_next_before_any_call(tmp_path, provider):
    put(mid_book(tmp_path), "rules/mine.cypher", "RETURN 1 AS one")
    assert (write(tmp_path, provider).code, provider.requests) == (2, [])


def test_rules_lists_them_all_as_the_story_sets_them(tmp_path):
    magical(tmp_path, settings='[rules]\ndoubt = "off"\nno-magic-after-dark = "warning"\n')
    listed = {rule["name"]: (rule["severities"], rule["file"]) for rule in run(tmp_path, "rules", "--json").json}
    assert listed["knowledge-leak"] == (["error", "warning"], None)
    assert listed["doubt"] == (["off"], None)
    assert listed["no-magic-after-dark"] == (["warning"], "rules/no-magic-after-dark.cypher")
    assert "Magic works only by daylight." in run(tmp_path, "rules").out
    assert "Did you mean 'doubt'?" in run(tmp_path, "rules", "doubts").err


@pytest.mark.parametrize(("name", "scenes"), [("no-magic-after-dark", ["b"]), ("dead-character", ["a", "b"])])
def test_a_printed_rule_is_plain_cypher_that_runs(tmp_path, name, scenes):
    cypher = run(magical(tmp_path, bible=["dies ada"]), "rules", name).out
    assert not re.search(r"\$story|\b(?:cite|shown|before)\(|/\* examples", cypher)
    assert sorted(row["scene"] for row in run(tmp_path, "query", cypher, "--json").json) == scenes
