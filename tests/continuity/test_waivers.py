"""The author's last word: `waive`, waivers.yaml and `[rules]`."""

import pytest
import yaml
from desk import HAUNTED, SAVED, haunted_reading, mid_book, record_of, write
from stories import fact, found, lay_out, put, run, scene

MEANT = {"verdicts": [{"finding": 1, "why": "A ghost.", "verdict": "meant"}]}


@pytest.fixture
def ghosts(tmp_path):
    return lay_out(tmp_path, scene("flood", "dies ada", "dies cole"), scene("wake", "acts ada", "acts cole"))


def checked(folder):
    return run(folder, "check", "--json").json


def causes(folder):
    return sorted(finding["cause"] for finding in checked(folder)["findings"])


def waive(folder, cause, why="She is a ghost."):
    identity = next(finding["id"] for finding in checked(folder)["findings"] if finding["cause"] == cause)
    return run(folder, "waive", identity[:5], "--why", why)


def test_waiving_one_ghost_leaves_the_other_and_survives_rewording(ghosts):
    assert waive(ghosts, "ada").code == 0
    assert causes(ghosts) == ["cole"]
    lay_out(ghosts, scene("flood", "dies ada", "dies cole"), scene("wake", fact("acts ada", quote="She hummed.")))
    assert (checked(ghosts)["findings"], checked(ghosts)["idle_waivers"]) == ([], [])


def test_a_finding_prints_the_command_that_waives_it(ghosts):
    assert f"storygraph waive {checked(ghosts)['findings'][0]['id']} --why" in run(ghosts, "check").out


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\n",
        "# Mine\n- {rule: doubt, scene: wake}  # Mine too",
        "# Mine\n  - rule: doubt\n    why: |\n      Long.\n",
        "# Mine\n[{rule: doubt, why: 'no # comment'}]  # Mine too\n",
        "# Mine\r\n[]\r\n",
    ],
)
def test_waive_keeps_the_comments_and_can_be_undone(ghosts, text):
    put(ghosts, "waivers.yaml", text)
    before, why = record_of(ghosts), 'No: she\'s "here", {really} #1'
    assert waive(ghosts, "ada", why).code == 0
    after = (ghosts / "waivers.yaml").read_text()
    assert after.count("# Mine") == text.count("# Mine")
    assert yaml.safe_load(after)[-1] == {"rule": "dead-character", "scene": "wake", "cause": "ada", "why": why}
    assert len(yaml.safe_load(after)) == len(yaml.safe_load(text) or []) + 1
    run(ghosts, "undo")
    assert record_of(ghosts) == before


def test_an_unknown_or_ambiguous_id_or_no_reason_changes_nothing(tmp_path):
    lay_out(tmp_path, scene("flood", "dies ada"), *(scene(f"s{n}", "acts ada") for n in range(17)))
    ids, before = [finding["id"] for finding in checked(tmp_path)["findings"]], record_of(tmp_path)
    shared = max((one[0] for one in ids), key=[one[0] for one in ids].count)
    for identity, why, said in (("zz", "x", "No finding"), (shared, "x", "Give more"), (ids[0], " ", "reason")):
        ran = run(tmp_path, "waive", identity, "--why", why)
        assert (ran.code, said in ran.err, record_of(tmp_path)) == (2, True, before)


def test_a_blocked_draft_is_let_in_once_its_finding_is_waived(tmp_path, provider):
    blocked = write(mid_book(tmp_path), provider, HAUNTED, haunted_reading(), MEANT, MEANT, arguments=["--json"])
    assert blocked.code == 1
    assert run(tmp_path, "waive", blocked.json["findings"][0]["id"][:6], "--why", "A ghost.").code == 0
    assert checked(tmp_path)["idle_waivers"] == []
    assert run(tmp_path, "accept").code == 0
    assert (tmp_path / SAVED).exists()


def test_a_waived_doubt_stays_waived_when_reworded_and_hides_no_other(tmp_path):
    def doubting(*doubts):
        entries = [{"quote": quote, "against": "a", "note": note} for quote, note in doubts]
        lay_out(tmp_path, scene("a"), scene("b", prose=" ".join(quote for quote, _ in doubts), doubts=entries))

    other = ("The door was red.", "It was painted green.")
    doubting(("She had never seen the loft.", "Ada slept there."), other)
    waive(tmp_path, "She had never seen the loft.")
    for reworded in (("She had never once seen that loft.", "Untrue."), ("It was all new.", "Ada slept there once.")):
        doubting(reworded, other)
        assert causes(tmp_path) == ["The door was red."]
    doubting(other)
    assert (causes(tmp_path), len(checked(tmp_path)["idle_waivers"])) == (["The door was red."], 1)


def test_a_waiver_that_silences_nothing_is_pointed_out(ghosts):
    waivers = ("dead-character, scene: wake", "dead-charcter", "doubt, scene: waek", "dead-character, scene: flood")
    put(ghosts, "waivers.yaml", "".join(f"- {{rule: {waiver}}}\n" for waiver in waivers))
    ran = run(ghosts, "check")
    assert ran.code == 0
    assert "waivers.yaml:2: note: This waiver names no rule: 'dead-charcter'. Did you mean 'dead-character'?" in ran.out
    assert "waivers.yaml:3: note: This waiver names no scene: 'waek'. Did you mean 'wake'?" in ran.out
    assert "waivers.yaml:4: note: This waiver of dead-character in flood matches no finding." in ran.out
    assert [waiver["line"] for waiver in checked(ghosts)["idle_waivers"]] == [2, 3, 4]


@pytest.mark.parametrize(("setting", "code", "severities"), [("warning", 0, {"warning"}), ("off", 0, set())])
def test_story_toml_sets_a_severity(ghosts, setting, code, severities):
    put(ghosts, "story.toml", f'format = 1\n[rules]\ndead-character = "{setting}"\n')
    ran = run(ghosts, "check", "--json")
    assert (ran.code, {finding["severity"] for finding in ran.json["findings"]}) == (code, severities)


def test_a_warning_can_be_made_an_error(tmp_path):
    doubted = scene("a", prose="Rain.", doubts=[{"quote": "Rain."}])
    assert run(lay_out(tmp_path, doubted, settings='[rules]\ndoubt = "error"\n'), "check").code == 1


@pytest.mark.parametrize("line", ['dead = "off"', 'doubt = "never"'])
def test_an_unknown_rule_or_severity_is_refused_at_its_line(ghosts, line):
    put(ghosts, "story.toml", f'format = 1\n[rules]\n# dead = "off"\ndead-character = "off"\n{line}\n')
    ran = run(ghosts, "check")
    assert (ran.code, ran.err.partition(" ")[0]) == (2, "story.toml:5:")


def test_a_rule_that_is_off_neither_blocks_a_draft_nor_costs_a_repair(tmp_path, provider):
    put(mid_book(tmp_path), "story.toml", 'model = "openai:scripted"\n[rules]\ndead-character = "off"\n')
    assert write(tmp_path, provider, HAUNTED, haunted_reading()).code == 0
    assert (len(provider.requests), found(tmp_path)) == (2, [])
