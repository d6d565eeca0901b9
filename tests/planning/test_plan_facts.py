"""A planned scene's intended facts: what is checked, what reaches a brief, and what a file may say."""

import pytest
from desk import record_of, write
from plans import book, plan_of
from stories import fact, found, put, run, scene


def planned(folder, *scenes, arcs=(), **chapter):
    book(folder, scene("flood", "acts ada", "dies cole", "destroyed ledger"))
    put(folder, "plan.yaml", {"arcs": list(arcs), "chapters": [{"number": 2, "scenes": list(scenes), **chapter}]})
    return folder


def test_an_intended_fact_is_checked_at_its_line_and_stops_the_writer(tmp_path, provider):
    before = record_of(planned(tmp_path, {"id": "supper", "cast": ["ada"], "facts": [fact("acts_on ada arson")]}))
    (finding,) = run(tmp_path, "check", "--plan", "--json").json["findings"]
    line = (tmp_path / "plan.yaml").read_text().split("\n")[finding["evidence"][0]["line"] - 1]
    assert (finding["rule"], line.strip()) == ("knowledge-leak", "- fact: acts_on")
    assert (write(tmp_path, provider).code, provider.requests, record_of(tmp_path)) == (1, [], before)
    assert found(tmp_path) == []


@pytest.mark.parametrize(
    "facts",
    [
        [fact("revives cole"), fact("learns ada arson"), fact("acts_on ada arson", quote="Not yet written.")],
        [fact("acts cole", mode="imagined"), fact("restored ledger"), fact("gets ada ledger")],
    ],
)
def test_an_intended_fact_can_excuse(tmp_path, facts):
    planned(tmp_path, {"id": "supper", "cast": ["ada", "cole"], "facts": facts})
    assert run(tmp_path, "check", "--plan").out == "Checked 1 planned scene. No findings.\n"


def test_a_brief_has_its_own_scenes_facts_and_nothing_planned_for_later(tmp_path):
    own = [fact("relates ada dora", as_="lodger"), fact("unaware ada arson")]
    later = {"id": "fall", "goal": "A beam gives.", "facts": [fact("dies dora")]}
    arcs = [{"name": "Thaw", "chapters": [2, 4], "goal": "The mill burns.", "tone": "hushed"}]
    now = {"id": "supper", "cast": ["ada", "dora"], "tension": 4, "facts": own}
    brief = run(planned(tmp_path, now, later, arcs=arcs, goal="Dora is lost.", hook="A knock."), "brief").out
    assert all(text in brief for text in ("Ada Quill is lodger to Dora", "Tone: hushed", "Tension: 4"))
    assert not any(text in brief for text in ("Dora dies", "beam", "burns", "is lost", "knock", "barn"))


def test_a_rewind_keeps_the_arcs_and_drops_a_fact_about_someone_gone(tmp_path):
    zed = {"id": "zed", "kind": "character", "name": "Zed"}
    book(tmp_path, scene("flood", "acts ada"), scene("wake", "acts zed", entities=[zed]))
    scenes = [{"id": "fall", "facts": [fact("dies zed"), fact("dies ada")]}]
    put(tmp_path, "plan.yaml", {"arcs": [{"name": "A", "chapters": 2}], "chapters": [{"number": 2, "scenes": scenes}]})
    assert run(tmp_path, "rewind", "flood").code == 0
    plan = plan_of(tmp_path)
    assert (plan["arcs"][0]["name"], plan["chapters"][-1]["scenes"][0]["facts"]) == ("A", [fact("dies ada")])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("arcs:\n- {name: A, chapters: [1, 4]}\n- {name: B, chapters: 4-6}", "3: chapter 4 is also in the arc 'A'"),
        ("arcs:\n- {name: A, chapters: [4, 1]}", "2: an arc's `chapters` are its first and then its last"),
        ("arcs:\n- {name: A, chapters: [a, b, c]}", "2: an arc's `chapters` are its first and its last"),
        ("arcs:\n- {name: A, chapters: [1, 2, 3], tension: [3, 11]}", "2: `tension`"),
        ("arcs:\n- {name: A, chapters: 1, settles: [ada]}", "2: 'ada' is of the kind character"),
        ("chapters:\n- number: 1\n  scenes:\n  - id: a\n    facts:\n    - {fact: dies, who: adda}", "6: unknown id"),
    ],
)
def test_a_fault_in_the_file_is_named_at_its_line(tmp_path, text, message):
    put(book(tmp_path), "plan.yaml", text)
    ran = run(tmp_path, "check")
    assert (ran.code, f"plan.yaml:{message}" in ran.err) == (2, True)


def test_a_thing_in_an_intended_fact_is_described_though_the_goal_does_not_name_it(tmp_path):
    ring = {"id": "ring", "kind": "object", "name": "Aunt Vi's ring", "description": "Worn flat on one side."}
    book(tmp_path, scene("flood", entities=[ring]))
    scenes = [{"id": "pawn", "goal": "Ada haggles.", "cast": ["ada"], "facts": [fact("gets ada ring")]}]
    put(tmp_path, "plan.yaml", {"chapters": [{"number": 2, "scenes": scenes}]})
    assert "Worn flat on one side." in run(tmp_path, "brief").out.partition("# The setting")[2]
