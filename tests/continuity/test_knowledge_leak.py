import pytest
from stories import fact, lay_out, run, scene

BACK = {"flashback": True}
GONE = {"prose": "The wheel turned.\n"}
USES, LEARNS, FORGETS = "acts_on ada arson", "learns ada arson", "forgets ada arson"


def leaks(folder):
    findings = run(folder, "check", "--json").json["findings"]
    return [finding for finding in findings if finding["rule"] not in ("stale-fact", "already-known")]


STORIES = {
    "an outsider acts on it": ([scene("a", USES, USES)], ["error a"]),
    "one of known_by acts on it, and tells it": (
        [scene("a", "acts_on bram arson", fact(LEARNS, from_="bram"), USES)],
        [],
    ),
    "anyone might know an open secret": ([scene("a", "acts_on ada rumour")], []),
    "told a moment too late": ([scene("a", USES, LEARNS, USES)], ["error a"]),
    "the teller never knew, and the hearer does now": (
        [scene("a", fact(LEARNS, from_="cole")), scene("b", USES)],
        ["error a"],
    ),
    "telling it and acting on it are one cause": (
        [scene("a", USES, fact("learns cole arson", from_="ada"))],
        ["error a"],
    ),
    "a ledger can tell without knowing": ([scene("a", fact(LEARNS, from_="ledger"), USES)], []),
    "told in a dream": ([scene("a", LEARNS, mode="imagined"), scene("b", USES)], ["error b"]),
    "only said to have acted on it": ([scene("a", fact(USES, mode="claimed", by="cole"))], []),
    "told in an undated flashback": ([scene("a", USES), scene("b", LEARNS, when=BACK)], []),
    "told in a flashback that comes too late": (
        [scene("a", USES), scene("b", LEARNS, when=BACK | {"after": "a"})],
        ["error a"],
    ),
    "told in a flash-forward, which may be soon": (
        [scene("a"), scene("b", LEARNS, when={"flashforward": True}), scene("c", USES)],
        [],
    ),
    "told long ago": ([scene("a", USES), scene("b", fact(LEARNS, past=True))], []),
    "backstory is never the offence": ([scene("a", fact("learns cole arson", from_="ada", past=True))], []),
    "a reworded confession still told her": (
        [scene("a", fact(LEARNS, quote="I did it."), **GONE), scene("b", USES)],
        [],
    ),
    "a stale act is no offence": ([scene("a", fact(USES, quote="You did it."), **GONE)], []),
    "even one of known_by can forget": (
        [scene("a", "forgets bram arson"), scene("b", "acts_on bram arson")],
        ["error b"],
    ),
    "an open secret can be forgotten": ([scene("a", "forgets ada rumour", "acts_on ada rumour")], ["error a"]),
    "forgotten, and told again": ([scene("a", LEARNS, FORGETS), scene("b", LEARNS), scene("c", USES)], []),
    "a flashback to before she forgot": ([scene("a", LEARNS), scene("b", FORGETS), scene("c", USES, when=BACK)], []),
    "a stale forgetting accuses nobody": (
        [scene("a", LEARNS), scene("b", fact(FORGETS, quote="It was gone."), **GONE), scene("c", USES)],
        [],
    ),
    "merely unaware": ([scene("a", "unaware ada rumour"), scene("b", "acts_on ada rumour")], ["warning b"]),
    "unaware and an outsider is one error": ([scene("a", "unaware ada arson"), scene("b", USES)], ["error b"]),
    "unaware after being told again": (
        [scene("a", FORGETS, LEARNS), scene("b", "unaware ada arson"), scene("c", USES)],
        ["warning c"],
    ),
    "feigned ignorance": ([scene("a", fact("unaware bram arson", mode="claimed"), "acts_on bram arson")], []),
}


@pytest.mark.parametrize("name", STORIES)
def test_story(tmp_path, name):
    scenes, wanted = STORIES[name]
    findings = leaks(lay_out(tmp_path, *scenes))
    assert [f"{finding['severity']} {finding['scene']}" for finding in findings] == wanted
    assert {finding["rule"] for finding in findings} <= {"knowledge-leak"}


def test_a_groups_knowledge_excuses_those_related_to_it(tmp_path):
    lay_out(
        tmp_path,
        scene("a", "acts_on ada pact"),
        scene("b", "acts_on cole pact"),
        bible=[fact("relates ada guild", as_="member"), fact("relates cole ada", as_="friend")],
        entities=[
            {"id": "guild", "kind": "group", "name": "the millers"},
            {"id": "pact", "kind": "secret", "name": "The price is fixed", "known_by": ["guild"]},
        ],
    )
    assert [finding["scene"] for finding in leaks(tmp_path)] == ["b"]


def test_an_empty_known_by_shuts_everyone_out(tmp_path):
    cellar = {"id": "cellar", "kind": "secret", "name": "There is a cellar", "known_by": []}
    lay_out(tmp_path, scene("a", "acts_on bram cellar"), entities=[cellar])
    assert [finding["scene"] for finding in leaks(tmp_path)] == ["a"]


def test_whoever_a_knower_turns_out_to_be_knew_all_along(tmp_path):
    lay_out(tmp_path, scene("a", USES), scene("b", entities=[{"id": "bram", "same_as": "ada"}]))
    assert leaks(tmp_path) == []


def test_evidence_shows_where_she_learns_it_and_who_may_know(tmp_path):
    lay_out(tmp_path, scene("a", USES), scene("b", LEARNS))
    (finding,) = leaks(tmp_path)
    act, lesson, declared = finding["evidence"]
    assert finding["message"].endswith("“Bram set the barn alight” here, but does not learn it until 1.2 (b).")
    assert (act["quote"], lesson["quote"], declared["quote"]) == ("Line 1 of a.", "Line 1 of b.", None)
    assert "known_by" in (tmp_path / declared["file"]).read_text().splitlines()[declared["line"] - 1]


def test_the_forgetting_that_stands_is_the_one_quoted(tmp_path):
    lay_out(
        tmp_path,
        scene("fever", FORGETS, when={"day": 5}),
        scene("slip", USES),
        scene("fall", FORGETS, LEARNS, when=BACK | {"day": 1}),
    )
    (finding,) = leaks(tmp_path)
    assert [item["scene"] for item in finding["evidence"]] == ["slip", "fever"]
