import pytest
from stories import fact, lay_out, run, scene


def notes(folder, topic, command, *arguments):
    return [note["says"] for note in run(folder, command, *arguments, "--json").json["notes"] if note["topic"] == topic]


def stow(verb, spot, **more):
    return {"fact": verb, "what": "ledger", "in": spot, **more}


@pytest.fixture(scope="module")
def hunt(tmp_path_factory):
    return lay_out(
        tmp_path_factory.mktemp("hunt"),
        scene(
            "hiding",
            *("gets ada ledger", stow("put", "desk"), "leaves ada mill", "acts bram", "moves bram weir"),
            *("leaves bram mill", "leaves cole mill", "enters cole mill", "enters dora loft"),
            {"fact": "scheduled", "what": "auction", "when": {"days": 2}},
            where="mill",
        ),
        scene(
            "search", stow("found", "desk"), "gets bram ledger", {"fact": "cancelled", "what": "auction"}, where="loft"
        ),
        scene("tale", stow("put", "weir", past=True), fact("meets ada", to="dora")),
        entities=[
            {"id": "loft", "kind": "place", "name": "the loft", "inside": "mill"},
            {"id": "desk", "kind": "object", "name": "the desk"},
        ],
    )


@pytest.mark.parametrize(
    ("who", "where"),
    [
        ("ada", "left the mill; for where is unknown"),
        ("bram", "left for the weir"),
        ("cole", "at the mill"),
        ("dora", "at the loft, in the mill"),
        ("ledger", "left in the desk"),
    ],
)
def test_entering_leaving_and_putting_say_where(hunt, who, where):
    assert notes(hunt, "where", "show", who, "--at", "hiding") == [where]


def test_a_place_lists_those_who_are_still_in_it(hunt):
    assert notes(hunt, "here", "show", "mill", "--at", "hiding") == ["Cole", "Dora, at the loft"]


def test_what_is_put_away_lies_there_until_it_is_taken(hunt):
    assert notes(hunt, "holds", "show", "ada", "--at", "hiding") == ["the green ledger, left in the desk"]
    assert notes(hunt, "contains", "show", "desk", "--at", "hiding") == ["the green ledger"]
    assert notes(hunt, "contains", "show", "desk", "--at", "search") == []


def test_backstory_about_a_hiding_place_may_be_older_than_the_last_sighting(hunt):
    expected = ["last seen at the loft", "had been left in the weir, perhaps before that"]
    assert notes(hunt, "where", "show", "ledger") == expected


def test_an_appointment_is_made_and_called_off(hunt):
    assert notes(hunt, "when", "show", "auction", "--at", "hiding") == ["the auction is set for 2 days later"]
    assert notes(hunt, "state", "show", "auction") == ["called off or missed"]
    assert [event["verb"] for event in run(hunt, "timeline", "--kind", "appointment", "--json").json] == [
        "scheduled",
        "cancelled",
    ]


def test_a_finding_rests_on_the_hiding(hunt):
    assert "the green ledger is left in the desk here, and is found there in" in notes(hunt, "enables", "impact", "1.1")
