import pytest
from stories import fact, lay_out, run, scene


def listed(folder, *arguments):
    return [event["says"] for event in run(folder, "timeline", *arguments, "--json").json]


@pytest.fixture(scope="module")
def year(tmp_path_factory):
    return lay_out(
        tmp_path_factory.mktemp("year"),
        scene("sale", "acts ada", "happens auction", "gets ada ledger", where="loft", when={"day": 10}),
        scene("flood", "dies cole", fact("dies ada", mode="claimed"), where="weir", when={"day": 11}),
        scene("spring", "acts bram", "happens thaw", where="weir", when={"flashback": True, "day": 2}),
        scene("dream", "destroyed mill", mode="imagined"),
        scene("wake", fact("dies cole", past=True), fact("dies dora", past=True), "gets bram ledger", where="mill"),
        entities=[
            {"id": "loft", "kind": "place", "name": "the loft", "inside": "mill"},
            {"id": "inquest", "kind": "event", "name": "the inquest", "when": {"after": "flood"}},
        ],
    )


def test_events_are_in_story_order_once_each_and_only_the_real_ones(year):
    assert listed(year) == [
        "Dora had died",
        "the thaw",
        "the auction",
        "Ada Quill gets the green ledger",
        "Cole dies",
        "the inquest",
        "Bram gets the green ledger (last with Ada Quill)",
    ]


def test_what_has_no_sure_place_in_the_list_says_so(year):
    orders = {event["says"]: event["order"] for event in run(year, "timeline", "--json").json}
    assert orders["Dora had died"] == "at some time before it is told"
    assert orders["the inquest"] == "at some time after 1.2 flood"
    assert orders["Cole dies"] is None


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--kind", "deaths"], ["Dora had died", "Cole dies"]),
        (["--character", "Bram", "--kind", "event"], ["the thaw"]),
        (["--place", "the mill", "--kind", "event"], ["the auction"]),
        (["--place", "mill", "--kind", "death"], []),
        (["LEDGER", "bram"], ["Bram gets the green ledger (last with Ada Quill)"]),
    ],
)
def test_searching(year, arguments, expected):
    assert listed(year, *arguments) == expected


def test_the_text_cites_each_scene(year):
    out = run(year, "timeline").out
    assert "1.2 flood  the weir; day 11\n  death       Cole dies\n" in out
    assert "Dora had died (told in 1.5 wake)" in out


def test_a_place_said_to_have_burnt_did_so_after_the_scenes_set_there(tmp_path):
    lay_out(tmp_path, scene("work", "gets ada ledger", where="mill"), scene("news", fact("destroyed mill", past=True)))
    assert listed(tmp_path)[-2:] == ["Ada Quill gets the green ledger", "the mill had been destroyed"]


def test_a_long_timeline_gives_its_end(tmp_path):
    lay_out(tmp_path, scene("errands", *["moves ada mill", "moves ada weir"] * 60))
    assert "The last 100 of 120 events." in run(tmp_path, "timeline", "--kind", "journey").out
    assert run(tmp_path, "timeline", "--all").out.count("leaves for") == 120
