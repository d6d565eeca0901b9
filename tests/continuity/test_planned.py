"""Checking the plan before prose is paid for."""

import pytest
import yaml
from desk import CLEAN, HAUNTED, SAVED, SUPPER, haunted_reading, mid_book, reading, record_of, write
from stories import lay_out, put, run, scene

LATE = {"id": "heir", "kind": "secret", "name": "Dora is the heir", "reveal_in": 9}
PLAN = """chapters:
  - number: 2
    scenes:
      - id: first
        when: {day: 5, time: "09:00"}
        where: mill
        cast: [ada]
      - id: second
"""


def planned(folder, *lines):
    lay_out(folder, scene("flood", "dies cole", when={"day": 2}), scene("wake", "acts cole"), entities=[LATE])
    put(folder, "plan.yaml", PLAN + "".join(f"        {line}\n" for line in lines))
    return folder


@pytest.mark.parametrize(
    ("lines", "rule", "line"),
    [
        (["cast:", "  - bram", "  - cole"], "dead-character", 11),
        (["goal: Talk.", "pov: cole"], "dead-character", 10),
        (["goal: Talk.", "when: {before: flood}"], "timeline-paradox", 10),
        (["goal: Talk.", "reveals: [heir]"], "early-reveal", 10),
        (['when: {day: 5, time: "09:00"}', "where: weir", "cast: [ada]"], "two-places", 11),
    ],
)
def test_only_what_the_plan_adds_is_reported_at_its_line(tmp_path, lines, rule, line):
    before = record_of(planned(tmp_path, *lines))
    ran = run(tmp_path, "check", "--plan", "--json")
    (finding,) = ran.json["findings"]
    assert (ran.code, finding["rule"], finding["scene"], ran.json["planned"]) == (
        1,
        rule,
        "second",
        ["first", "second"],
    )
    assert ("plan.yaml", line) in [(item["file"], item["line"]) for item in finding["evidence"]]
    assert all((tmp_path / item["file"]).exists() for item in finding["evidence"])
    assert record_of(tmp_path) == before


def test_a_journey_too_short_is_found_between_two_planned_scenes(tmp_path):
    planned(tmp_path, 'when: {day: 5, time: "10:00"}', "where: weir", "cast: [ada]")
    bible = yaml.safe_load((tmp_path / "bible.yaml").read_text())
    put(tmp_path, "bible.yaml", bible | {"routes": [{"between": ["mill", "weir"], "hours": 6}]})
    assert run(tmp_path, "check", "--plan", "--format", "line").out.endswith("[impossible-travel]\n")


def test_the_dead_may_be_planned_into_a_flashback(tmp_path):
    ran = run(planned(tmp_path, "when: {flashback: true}", "cast: [cole]"), "check", "--plan")
    assert (ran.code, ran.out) == (0, "Checked 2 planned scenes. No findings.\n")


def test_write_next_stops_at_no_call_until_the_finding_is_waived(tmp_path, provider):
    before = record_of(mid_book(tmp_path, [SUPPER | {"cast": ["ada", "bram", "cole"]}]))
    ran = write(tmp_path, provider)
    assert (ran.code, provider.requests, record_of(tmp_path)) == (1, [], before)
    assert "error  dead-character  plan.yaml:" in ran.out
    identity = ran.out.partition("storygraph waive ")[2].split()[0]
    assert run(tmp_path, "waive", identity, "--why", "His ghost.").code == 0
    assert run(tmp_path, "check", "--json").json["idle_waivers"] == []
    assert write(tmp_path, provider, HAUNTED, haunted_reading()).code == 0
    assert (tmp_path / SAVED).exists()


def test_a_later_scenes_error_does_not_stop_this_one(tmp_path, provider):
    mid_book(tmp_path, [SUPPER, {"id": "dawn", "cast": ["cole"]}])
    assert write(tmp_path, provider, CLEAN, reading()).code == 0


def test_the_planners_impossible_date_is_dropped(tmp_path, provider):
    dawn = scene("dawn", "acts ada", when={"day": 1})
    vision = scene("vision", when={"day": 9, "flashback": True})
    lay_out(tmp_path, dawn, vision, settings='model = "openai:scripted"\n')
    ran = write(tmp_path, provider, SUPPER | {"days": 1}, CLEAN, reading())
    assert ran.code == 0
    assert "The planner's date is dropped." in ran.err
    assert "when" not in yaml.safe_load((tmp_path / "plan.yaml").read_text())["chapters"][0]["scenes"][0]
