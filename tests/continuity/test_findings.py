"""What a finding holds, how it is printed and waived, and the two rules about the prose itself."""

import re

from stories import fact, found, lay_out, put, run, scene

from storygraph.engine.continuity.rules import built_in_rules

SUPPER = "The lamp smoked.\n\nNobody ate. “Pass the\n*salt*,” said Ada.\n"


def haunted(folder, *more):
    return lay_out(
        folder,
        scene("drowning", fact("dies ada", quote="The race took her."), prose="Rain.\nThe race took her.\n"),
        scene("supper", fact("acts ada", quote='"Pass the salt," said Ada.'), prose=SUPPER),
        *more,
    )


def findings(folder):
    return run(folder, "check", "--json").json["findings"]


def test_evidence_gives_both_passages_at_the_line_where_each_begins(tmp_path):
    ran = run(haunted(tmp_path), "check", "--json")
    (finding,) = ran.json["findings"]
    assert (ran.code, finding["rule"], finding["severity"], finding["scene"]) == (
        1,
        "dead-character",
        "error",
        "supper",
    )
    assert [(item["scene"], item["file"], item["line"], item["quote"]) for item in finding["evidence"]] == [
        ("supper", "manuscript/01-02-supper.md", 3, '"Pass the salt," said Ada.'),
        ("drowning", "manuscript/01-01-drowning.md", 2, "The race took her."),
    ]


def test_a_fact_without_a_quote_is_cited_in_its_yaml(tmp_path):
    lay_out(tmp_path, scene("supper"), bible=["dies ada"])
    put(tmp_path, "facts/supper.yaml", "# mine\nfacts:\n  - {fact: acts, who: bram}\n  - {fact: acts, who: ada}\n")
    act, death = findings(tmp_path)[0]["evidence"]
    assert (act["file"], act["line"], act["quote"]) == ("facts/supper.yaml", 4, None)
    assert (death["scene"], death["file"], death["quote"]) == (None, "bible.yaml", None)
    assert (tmp_path / "bible.yaml").read_text().splitlines()[death["line"] - 1] == "- fact: dies"


def test_a_printed_finding_has_its_passages_and_a_remedy(tmp_path):
    ran = run(haunted(tmp_path), "check")
    assert ran.code == 1
    for part in (
        "error  dead-character  manuscript/01-02-supper.md:3",
        "Ada Quill acts here, but died in 1.1 (drowning).",
        "manuscript/01-01-drowning.md:2",
        "The race took her.",
        "record a `revives` fact",
        "1 error, 0 warnings.",
    ):
        assert part in ran.out


def test_a_paradox_prints_every_step_of_its_chain(tmp_path):
    lay_out(
        tmp_path,
        scene("a", "precedes thaw auction"),
        scene("b", "precedes auction inquest"),
        scene("c", "causes inquest thaw"),
    )
    steps = re.findall(r"(?m)^    \d\. (.+)\n +manuscript/\S+  (.+)$", run(tmp_path, "check").out)
    assert sorted(steps) == [
        ("the auction comes before the inquest", "Line 1 of b."),
        ("the inquest causes the thaw", "Line 1 of c."),
        ("the thaw comes before the auction", "Line 1 of a."),
    ]


def test_the_line_format_is_one_line_for_each_finding(tmp_path):
    ran = run(haunted(tmp_path), "check", "--format", "line")
    said = "error: Ada Quill acts here, but died in 1.1 (drowning). [dead-character]"
    assert (ran.code, ran.out) == (1, f"manuscript/01-02-supper.md:3: {said}\n")


def test_an_id_survives_edits_moves_and_a_rebuild(tmp_path):
    before = [finding["id"] for finding in findings(haunted(tmp_path / "one", scene("wake", "acts ada")))]
    other = haunted(tmp_path / "two", scene("pause"), scene("wake", "acts bram", "uses ada ledger", chapter=4))
    put(other, "manuscript/01-02-supper.md", f"A new opening.\n\n{SUPPER}")
    assert [finding["id"] for finding in findings(other)] == before
    assert len(set(before)) == 2


def test_a_waiver_covers_one_rule_in_one_scene(tmp_path):
    haunted(tmp_path, scene("wake", "acts ada", "acts_on cole arson"))
    put(tmp_path, "waivers.yaml", [{"rule": "dead-character", "scene": "wake", "why": "a ghost"}])
    assert found(tmp_path) == [("dead-character", "supper"), ("knowledge-leak", "wake")]


def test_with_every_error_waived_the_check_passes(tmp_path):
    put(haunted(tmp_path), "waivers.yaml", "- {rule: dead-character, scene: supper, why: a ghost}\n")
    ran = run(tmp_path, "check")
    assert (ran.code, ran.out) == (0, "No findings.\n")


def test_a_finding_in_the_bible_is_waived_without_a_scene(tmp_path):
    lay_out(tmp_path, bible=["precedes thaw thaw"])
    assert found(tmp_path) == [("timeline-paradox", None)]
    put(tmp_path, "waivers.yaml", [{"rule": "timeline-paradox", "why": "a myth"}])
    assert found(tmp_path) == []


def test_check_leaves_the_record_as_it_is(tmp_path):
    def record():
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*") if ".storygraph" not in path.parts}

    haunted(tmp_path)
    before = record()
    run(tmp_path, "check")
    assert record() == before


def test_an_unread_scene_is_named_so_that_silence_is_not_taken_for_health(tmp_path):
    put(lay_out(tmp_path), "manuscript/01-01-new.md", "Ada spoke.\n")
    assert run(tmp_path, "check", "--json").json["unread"] == ["new"]


def test_cutting_the_sentence_turns_the_error_into_a_stale_fact(tmp_path):
    put(haunted(tmp_path), "manuscript/01-02-supper.md", "Nobody ate.\n")
    ran = run(tmp_path, "check", "--json")
    (finding,) = ran.json["findings"]
    (item,) = finding["evidence"]
    assert (ran.code, finding["rule"], finding["severity"]) == (0, "stale-fact", "warning")
    assert "Pass the salt" in (tmp_path / item["file"]).read_text().splitlines()[item["line"] - 1]


def test_a_scenes_stale_facts_are_one_finding_in_any_mode(tmp_path):
    facts = [
        fact("learns ada arson", from_="bram", quote="He told her."),
        fact("acts cole", mode="imagined", quote="Cole flew."),
        fact("acts dora", quote="Rain fell."),
        fact("acts bram"),
    ]
    (finding,) = findings(lay_out(tmp_path, scene("a", *facts, prose="Rain fell.\n")))
    assert [item["quote"] for item in finding["evidence"]] == ["He told her.", "Cole flew."]
    assert "2 facts" in finding["message"]


def test_a_doubt_stands_while_its_quote_does(tmp_path):
    doubts = [{"quote": "She had never seen it.", "against": "a", "note": "she read {it} in 1.1."}]
    lay_out(tmp_path, scene("a"), scene("b", prose="Rain.\nShe had never\nseen it.\n", doubts=doubts))
    (finding,) = findings(tmp_path)
    assert (finding["rule"], finding["severity"], finding["evidence"][0]["line"]) == ("doubt", "warning", 2)
    assert finding["message"] == "She read {it} in 1.1. (See 1.1 a.)"
    put(tmp_path, "manuscript/01-02-b.md", "Rain.\nShe knew it well.\n")
    assert findings(tmp_path) == []


def test_each_doubt_is_its_own_finding_whatever_it_is_against(tmp_path):
    doubts = [{"quote": "One."}, {"quote": "Two.", "against": "bible"}, {"quote": "Three.", "against": "ada"}]
    lay_out(tmp_path, scene("a", prose="One. Two. Three.\n", doubts=doubts))
    assert [finding["evidence"][0]["quote"] for finding in findings(tmp_path)] == ["Two.", "One.", "Three."]


def test_every_rule_has_a_message_and_a_remedy():
    assert len(built_in_rules()) >= 5
    assert all(rule.messages and rule.remedy for rule in built_in_rules())


def test_an_event_whose_name_is_a_sentence_is_quoted(tmp_path):
    event = {"id": "mill-sale", "kind": "event", "name": "Ada sells the mill"}
    notice = scene("notice", {"fact": "scheduled", "what": "mill-sale", "when": {"days": 1}})
    (finding,) = findings(lay_out(tmp_path, notice, scene("rain", when={"days": 4}), entities=[event]))
    assert finding["message"].startswith("The day set for “Ada sells the mill” in ")
