"""The order of scenes and events, as `before(a, b)` gives it, and dates and times as people write them."""

from datetime import date

import pytest
from stories import lay_out, scene

from storygraph.engine.graph.story_graph import open_graph
from storygraph.schema.when import days_of, minute_of

BACK, FORWARD = {"flashback": True}, {"flashforward": True}


def order(folder, label="Scene"):
    rows = open_graph(folder).ask(f"MATCH (a:{label}), (b:{label}) WHERE before(a, b) RETURN a.key AS a, b.key AS b")
    return {f"{row['a']}<{row['b']}" for row in rows}


# The `when` of scenes a, b, c and so on, and every pair whose order is certain.
ORDERS = {
    "present scenes follow one another": ([{}, {}, {}], "a<b a<c b<c"),
    "a flashback is only before the next present scene": ([{}, BACK, {}], "a<c b<c"),
    "two flashbacks have no order": ([BACK, BACK, {}], "a<c b<c"),
    "a last flashback is anywhere": ([{}, BACK], ""),
    "a flash-forward is only after the last present scene": ([{}, FORWARD, {}], "a<b a<c"),
    "a flashback continues": ([{}, BACK, {"continues": True}, {}], "a<d b<c b<d c<d"),
    "a flash-forward continues": ([{}, FORWARD, {"continues": True}, {}], "a<b a<c b<c a<d"),
    "anchors": ([{}, {}, BACK | {"after": "a", "before": "b"}], "a<b a<c c<b"),
    "an anchor to a later scene": ([FORWARD | {"after": "c"}, {}, {}], "b<c b<a c<a"),
    "dates order flashbacks": ([{"day": 0}, BACK | {"day": -2}, BACK | {"day": -7}], "c<b c<a b<a"),
    "one day gives no order": ([{"day": 1}, BACK | {"day": 1}], ""),
    "times do": ([{"day": 1, "time": "9:30 pm"}, BACK | {"day": 1, "time": "21:29"}], "b<a"),
    "times without days do not": ([{"time": "21:30"}, BACK | {"time": "08:00"}], ""),
    "a month is some day in it": (
        [{"date": "3 May 1901"}, BACK | {"date": "May 1901"}, BACK | {"date": "1900"}],
        "c<a c<b",
    ),
    "an undated scene lies between its neighbours": (
        [{"day": 3}, {}, BACK | {"day": 1}, BACK | {"day": 5}],
        "a<b c<a c<b a<d c<d",
    ),
    "days back from the present": ([{}, BACK | {"days": -3}, BACK | {"days": -1}], "b<c b<a c<a"),
    "days after an anchor": ([{}, {"days": 5}, BACK | {"after": "a", "days": 2}], "a<b a<c c<b"),
    "days after the scene continued": ([{"day": 9}, BACK | {"day": 1}, {"continues": True, "days": 2}], "b<c b<a c<a"),
    "a parallel line, and those that follow it": ([{"day": 9}, {"day": 4}, {}], "b<a b<c"),
    "the lines meet again": ([{"day": 9}, {"day": 4}, {}, {"day": 10}], "b<a b<c a<d b<d c<d"),
}


@pytest.mark.parametrize("name", ORDERS)
def test_order(tmp_path, name):
    whens, wanted = ORDERS[name]
    lay_out(tmp_path, *(scene(key, when=when) for key, when in zip("abcd", whens, strict=False)))
    assert order(tmp_path) == set(wanted.split())


def test_scenes_are_told_in_numeric_order(tmp_path):
    lay_out(tmp_path, scene("a", chapter=0), scene("c", chapter=100), scene("b", chapter=99))
    assert order(tmp_path) == {"a<b", "a<c", "b<c"}


def test_the_bible_is_before_present_scenes_and_flash_forwards(tmp_path):
    lay_out(tmp_path, scene("a", when=FORWARD), scene("b", when=BACK), scene("c"))
    rows = open_graph(tmp_path).ask("MATCH (b:Bible), (s:Scene) WHERE before(b, s) RETURN s.key AS key ORDER BY key")
    assert [row["key"] for row in rows] == ["a", "c"]


def test_an_anchor_to_a_cut_or_planned_scene_is_ignored(tmp_path):
    plan = [{"number": 2, "scenes": [{"id": "later"}]}]
    lay_out(
        tmp_path, scene("cut"), scene("a"), scene("b", when={"before": "cut", "after": "later", "days": -1}), plan=plan
    )
    (tmp_path / "manuscript/01-01-cut.md").unlink()
    assert order(tmp_path) == {"a<b"}


def test_events_are_ordered_on_and_off_the_page(tmp_path):
    lay_out(tmp_path, scene("a", "happens auction", "happens thaw", "precedes inquest auction"))
    assert order(tmp_path, "Event") == {"inquest<auction", "auction<thaw", "inquest<thaw"}


def test_days_counted_to_an_event_order_the_scenes_around_it(tmp_path):
    thaw = {"id": "thaw", "when": {"days": 5}}
    lay_out(
        tmp_path, scene("a", entities=[thaw]), scene("b", when={"days": 1}), scene("c", when=BACK | {"after": "thaw"})
    )
    assert order(tmp_path) == {"a<b", "a<c", "b<c"}


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        *(
            (typed, "1888-10-03", "1888-10-03")
            for typed in (
                "1888-10-03",
                "1888/10/3",
                "Oct 3, 1888",
                "Wednesday, the 3rd of October 1888",
                "1888年10月3日",
            )
        ),
        ("1888-10-03 21:30", "1888-10-03", "1888-10-03"),
        ("13/10/1888", "1888-10-13", "1888-10-13"),
        ("10/10/1888", "1888-10-10", "1888-10-10"),
        ("February 1888", "1888-02-01", "1888-02-29"),
        ("mid-October 1888", "1888-10-01", "1888-10-31"),
        ("late 1888", "1888-01-01", "1888-12-31"),
        ("spring of 1888", "1888-01-01", "1888-12-31"),
    ],
)
def test_dates(typed, first, last):
    assert days_of(typed) == (date.fromisoformat(first).toordinal(), date.fromisoformat(last).toordinal())


def test_a_date_without_a_year_binds_nothing():
    assert days_of("3 October") is None


@pytest.mark.parametrize(
    "typed", ["03/10/1888", "3.10.1888", "03 10 1888", "Tuesday 03/10/1888", "03/10/1888 21:30", "13/10/88", "3 May 88"]
)
def test_a_date_that_reads_two_ways_is_refused(typed):
    with pytest.raises(ValueError, match="ambiguous"):
        days_of(typed)


def test_times():
    typed = ["21:30", "9:30 pm", "9.30 P.M.", "12 am", "12:05pm", "21:30:15", "dusk", "9"]
    assert [minute_of(text) for text in typed] == [1290, 1290, 1290, 0, 725, 1290, None, None]
