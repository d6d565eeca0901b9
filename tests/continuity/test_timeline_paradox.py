import pytest
from stories import fact, found, lay_out, run, scene

BACK = {"flashback": True}
THAW, AUCTION = "happens thaw", "happens auction"


def at(name, *facts, **when):
    return scene(name, *facts, when=when)


def event(name, **when):
    return {"id": name, "when": when}


STORIES = {
    "an effect before its cause": ([scene("a", THAW), scene("b", AUCTION, "causes auction thaw")], ["b"]),
    "a cause before its effect": ([scene("a", THAW), scene("b", AUCTION, "causes thaw auction")], []),
    "the wrong way round within a scene": ([scene("a", THAW, AUCTION, "precedes auction thaw")], ["a"]),
    "the right way round within a scene": ([scene("a", THAW, AUCTION, "precedes thaw auction")], []),
    "something off the page between two moments of a scene": (
        [scene("a", THAW, AUCTION, "precedes thaw inquest", "precedes inquest auction")],
        [],
    ),
    "an event before itself": ([scene("a", "precedes thaw thaw")], ["a"]),
    "a scene after itself": ([at("a", after="a")], ["a"]),
    "the cause is shown in a flashback": ([scene("a", THAW), at("b", AUCTION, "causes auction thaw", **BACK)], []),
    "said first, and shown otherwise later": (
        [scene("a", "precedes auction thaw"), scene("b", THAW), scene("c", AUCTION)],
        ["a"],
    ),
    "one order said two ways is one finding": (
        [scene("a", THAW), scene("b", AUCTION, "causes auction thaw", "precedes auction thaw")],
        ["b"],
    ),
    "backstory is never the offence": (
        [scene("a", "precedes thaw auction", fact("precedes auction thaw", past=True))],
        [],
    ),
    "but binds what follows": ([scene("a", fact(THAW, past=True)), at("b", before="thaw")], ["b"]),
    "an imagined order": (
        [scene("a", "precedes thaw auction"), scene("b", "precedes auction thaw", mode="imagined")],
        [],
    ),
    "a present scene before an earlier one": ([scene("a"), scene("b"), at("c", before="a")], ["c"]),
    "a present scene after a later one": ([at("a", after="b"), scene("b")], ["a"]),
    "two flashbacks, each after the other": ([at("a", after="b", **BACK), at("b", after="a", **BACK)], ["b"]),
    "a date against an anchor told before it": ([at("a", day=1, after="b"), at("b", day=5, **BACK)], ["b"]),
    "an anchor against the dates": ([at("a", day=2), at("b", day=1, after="a", **BACK)], ["b"]),
    "a flashback dated after the next present scene": ([at("a", day=9, **BACK), at("b", day=4)], ["b"]),
    "a flashback dated after the last present scene": ([at("a", day=4), at("b", day=9, **BACK)], []),
    "a flash-forward dated before the last present scene": ([at("a", day=9), at("b", day=4, flashforward=True)], ["b"]),
    "a scene continues one dated later": ([at("a", day=9), at("b", day=4, continues=True)], ["b"]),
    "days add up along a chain": ([at("a", day=1), at("b", days=2), at("c", days=2), at("d", days=0, day=6)], ["d"]),
    "and may add up rightly": ([at("a", day=1), at("b", days=2), at("c", days=2), at("d", days=0, day=5)], []),
    "days count from the present, past a flashback": (
        [at("a", day=5), at("b", day=1, **BACK), at("c", days=1, day=6)],
        [],
    ),
    "forty days do not fit in a month": ([at("a", date="March 1901"), at("b", days=40, date="March 1901")], ["b"]),
    "thirty days do": ([at("a", date="March 1901"), at("b", days=30, date="March 1901")], []),
    "1900 had no leap day": ([at("a", date="1900-02-28"), at("b", days=1, date="1900-03-01")], []),
    "a day count and a date are two calendars": ([at("a", "acts ada", date="1901"), at("b", "acts ada", day=-3)], []),
    "until a scene gives both": (
        [at("a", day=1, date="1901-03-01"), at("b", day=3, date="1901-03-04")],
        ["b"],
    ),
    "the morning of the same day cannot continue the evening": (
        [at("a", time="9 pm"), at("b", continues=True, days=0, time="09:00")],
        ["b"],
    ),
    "the next morning can": ([at("a", time="9 pm"), at("b", continues=True, time="09:00")], []),
    "dusk and dawn bind nothing": (
        [at("a", "acts ada", day=1, time="dusk"), at("b", "acts ada", day=1, time="dawn")],
        [],
    ),
    "the same minute twice": ([at("a", "acts ada", day=1, time="9:00"), at("b", "acts ada", day=1, time="9 am")], []),
    "a parallel line with the same person": (
        [at("a", "acts ada", day=9), scene("b"), at("c", "acts ada", day=4)],
        ["c"],
    ),
    "with two of them, for one finding": (
        [at("a", "acts ada", "acts bram", day=9), at("b", "acts ada", "acts bram", day=4)],
        ["b"],
    ),
    "by the clock": ([at("a", "acts ada", day=1, time="21:00"), at("b", "acts ada", days=0, time="20:00")], ["b"]),
    "with other people": ([at("a", "acts ada", day=9), at("b", "acts bram", "mentioned ada", day=4)], []),
    "with someone who acted only earlier": (
        [at("a", "acts ada", day=1), at("b", day=9), at("c", "acts ada", day=4)],
        [],
    ),
    "with someone who acted later in a flash-forward": (
        [at("a", "acts ada", day=30, flashforward=True), at("b", day=9), at("c", "acts ada", day=4)],
        [],
    ),
    "a dream's date binds nothing": ([at("a", day=9), scene("b", when={"day": 1, "after": "a"}, mode="imagined")], []),
    "an event off the page has its date": (
        [scene("a", entities=[event("thaw", day=9), event("auction", day=4)]), scene("b", "causes thaw auction")],
        ["b"],
    ),
    "it may happen while a scene is under way": (
        [
            scene("a", entities=[event("thaw", day=1, time="22:00")]),
            at("b", AUCTION, "causes thaw auction", day=1, time="21:00"),
        ],
        [],
    ),
    "but not a week on": (
        [scene("a", entities=[event("thaw", day=8)]), at("b", AUCTION, "causes thaw auction", day=1, time="21:00")],
        ["b"],
    ),
}


@pytest.mark.parametrize("name", STORIES)
def test_story(tmp_path, name):
    scenes, wanted = STORIES[name]
    assert found(lay_out(tmp_path, *scenes)) == [("timeline-paradox", where) for where in wanted]


def test_a_circle_in_the_bible_has_no_scene(tmp_path):
    lay_out(tmp_path, bible=["precedes thaw auction", "causes auction thaw"])
    (finding,) = run(tmp_path, "check", "--json").json["findings"]
    assert finding["scene"] is None
    assert [(item["file"], item["quote"]) for item in finding["evidence"]] == [("bible.yaml", None)] * 2


def test_a_long_contradiction_is_shown_in_its_fewest_statements(tmp_path):
    events = [{"id": f"e{n}", "kind": "event", "name": f"event {n}"} for n in range(15)]
    scenes = [scene("s0", "happens e0")]
    for n in range(1, 15):
        scenes += [scene(f"pause{n}"), scene(f"s{n}", f"happens e{n}", f"causes e{n - 1} e{n}")]
    lay_out(tmp_path, *scenes, scene("last", "causes e14 e0"), entities=events)
    (finding,) = run(tmp_path, "check", "--json").json["findings"]
    assert [item["scene"] for item in finding["evidence"]] == ["last", "s14", "s0"]
    assert finding["message"].endswith("1.1 comes before 1.29.")


def test_the_rest_is_still_checked_after_a_paradox(tmp_path):
    lay_out(tmp_path, scene("a", "dies ada"), at("b", before="a"), scene("c", "acts ada", "acts bram"))
    assert found(tmp_path) == [("timeline-paradox", "b"), ("dead-character", "c")]


def test_rewording_an_events_first_showing_causes_no_error(tmp_path):
    lay_out(tmp_path, scene("a", THAW), scene("b", AUCTION, "precedes thaw auction"), scene("c", THAW))
    assert found(tmp_path) == []
    (tmp_path / "manuscript/01-01-a.md").write_text("The ice went out.\n")
    assert found(tmp_path) == [("stale-fact", "a")]
