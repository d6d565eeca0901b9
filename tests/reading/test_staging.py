"""A model's reading of entrances, hiding places and appointments."""

import pytest
from stories import fact, lay_out, scene

from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.reading.sanity import sane
from storygraph.engine.record.quotes import Page
from storygraph.schema.replies import Reading

PROSE = "Bram came in. He swore. Ada laughed. Bram went out. He swore again. Bram stepped inside. On Friday, then."


@pytest.fixture
def read(tmp_path):
    story = open_graph(lay_out(tmp_path, scene("one", prose=PROSE))).story

    def reading(*facts, **more):
        return sane(Reading.model_validate({"summary": "", "facts": facts, **more}), story, Page(PROSE))

    return reading


def test_a_second_entrance_and_an_act_after_leaving_are_kept(read):
    told = [
        fact("enters bram mill", quote="Bram came in."),
        fact("acts bram", quote="He swore."),
        fact("leaves bram mill", quote="Bram went out."),
        fact("acts bram", quote="He swore again."),
        fact("enters bram mill", quote="Bram stepped inside."),
    ]
    sheet, _ = read(*told, told[-1])
    assert [entry.as_written() for entry in sheet.facts] == told


def test_facts_listed_out_of_order_put_nobody_in_the_wrong_room(read):
    sheet, _ = read(
        fact("leaves bram mill", quote="Bram went out."),
        fact("acts bram", quote="He swore."),
        fact("enters bram mill", quote="Bram came in."),
    )
    assert [entry.fact for entry in sheet.facts] == ["enters", "acts", "leaves"]


@pytest.mark.parametrize(
    ("value", "when"),
    [("3", {"days": 3}), ("0 days", {"days": 0}), ("1 May 1901", {"date": "1 May 1901"}), ("soon", None), ("", None)],
)
def test_an_appointment_needs_a_day(read, value, when):
    sheet, dropped = read({"fact": "scheduled", "what": "auction", "value": value, "quote": "On Friday, then."})
    assert [entry.when.as_written() for entry in sheet.facts] == ([when] if when else [])
    assert len(dropped) == (not when)


def test_a_place_is_taken_from_whichever_field_holds_it(read):
    sheet, _ = read(
        {"fact": "enters", "who": "bram", "to": "mill", "quote": "Bram came in."},
        {"fact": "put", "who": "bram", "what": "ledger", "to": "weir", "quote": "He swore."},
    )
    assert [(entry.subject, entry.other) for entry in sheet.facts] == [("bram", "mill"), ("ledger", "weir")]


def test_only_an_undated_present_scene_continues(read):
    assert read(when={"continues": True})[0].when.continues
    assert not read(when={"continues": True, "tense": "flashback"})[0].when.continues
    assert not read(when={"continues": True, "date": "1901", "quote": "On Friday"})[0].when.continues
