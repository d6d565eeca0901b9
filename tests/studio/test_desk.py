"""The engine's side of the Manuscript and Writing views."""

from threading import Event
from unittest.mock import Mock

import pytest
from desk import mid_book, sheet_of
from stories import fact, found, lay_out, put, run, scene

from storygraph.cli.studio.warming import Warmth
from storygraph.engine.errors import BadInput, StoryBusy
from storygraph.engine.events import Prose, finish
from storygraph.engine.views import manuscript, pages, prospect
from storygraph.engine.views.atlas import Atlas
from storygraph.engine.views.desk import Desk
from storygraph.engine.views.errands import Errands
from storygraph.engine.views.margins import correct_note, notes_of
from storygraph.engine.views.typesetting import typeset

FLOOD = "manuscript/01-01-flood.md"


def seen(folder, look, *arguments):
    with Desk(folder).look() as sight:
        return look(sight, *arguments)


def test_the_desk_keeps_its_work_until_a_file_changes(tmp_path):
    desk = Desk(mid_book(tmp_path))
    with desk.look() as first:
        findings = first.kept(manuscript.findings_of)
    put(tmp_path, "manuscript/.01-01-flood.md.swp", "an editor's")
    with desk.look() as second:
        assert second.kept(manuscript.findings_of) is findings
    assert run(tmp_path, "fact", "add", "wake", "acts", "cole").code == 1
    with desk.look() as third:
        assert [finding.rule for finding in third.kept(manuscript.findings_of)] == ["dead-character"]
    assert third.graph.story.scenes["flood"] is first.graph.story.scenes["flood"]
    assert third.graph.story.scenes["wake"].facts != first.graph.story.scenes["wake"].facts


def test_the_views_are_prepared_again_once_a_change_has_lain_still_and_no_page_has_asked(tmp_path, monkeypatch):
    warmth, texts = Warmth(mid_book(tmp_path)), []
    monkeypatch.setattr(
        "storygraph.cli.studio.manuscript.WARM", [lambda sight: texts.append(sight.graph.story.scenes["flood"].prose)]
    )

    def ticks():
        for text in ("One.\n", "One. Two.\n"):
            put(tmp_path, FLOOD, text)
            yield False
        yield from (False, False, True)

    warmth.keep_warm(Mock(wait=Mock(side_effect=ticks())))
    assert texts == ["One. Two.\n"]


def test_an_imported_scene_is_called_by_its_chapter_in_every_view(tmp_path):
    scenes = scene("mr-quill-1-1"), scene("mr-quill-1-2"), scene("high-water")
    lay_out(tmp_path, *scenes, plan=[{"number": 1, "title": "Mr. Quill"}])
    with Desk(tmp_path).look() as sight:
        listed, drawn = manuscript.contents(sight)["chapters"][0]["scenes"], sight.kept(Atlas).stop
        titles = [(one["title"], drawn(one["id"]).title) for one in listed]
    assert titles == [("Scene 1", "Mr. Quill"), ("Scene 2", "Mr. Quill"), ("High water", "High water")]


def test_a_quote_is_marked_across_emphasis_and_wrapped_lines_at_its_own_place():
    prose = "No.\n\nShe said *never* and\nleft the room. 🜁\n\n* * *\n\nNo.\n"
    sets = typeset(prose, "en", {"a": ("said never and left", 3), "b": ("No.", 8)})
    assert [(one.kind, one.line) for one in sets if one.kind != "break"] == [("text", 1), ("text", 3), ("text", 8)]
    marked = [(one.line, piece.text, piece.italic) for one in sets for piece in one.pieces if piece.marks]
    assert marked == [(3, "said ", False), (3, "never", True), (3, " and left", False), (8, "No.", False)]


def test_a_save_keeps_the_line_ends_and_can_be_undone(tmp_path):
    put(mid_book(tmp_path), FLOOD, before := b"\xef\xbb\xbfOne.\r\n\r\nTwo.\r\n")
    opened = pages.open_page(tmp_path, FLOOD)
    pages.save_page(tmp_path, FLOOD, opened.text.replace("Two", "Three"), opened.version)
    assert (tmp_path / FLOOD).read_bytes() == before.replace(b"Two", b"Three")
    assert run(tmp_path, "undo").code == 0
    assert (tmp_path / FLOOD).read_bytes() == before


@pytest.mark.parametrize("theirs", ["Theirs.\n", None])
def test_a_save_is_refused_over_a_file_that_was_changed_or_deleted(tmp_path, theirs):
    opened, path = pages.open_page(mid_book(tmp_path), FLOOD), tmp_path / FLOOD
    path.write_text(theirs) if theirs else path.unlink()
    with pytest.raises(pages.ChangedElsewhere):
        pages.save_page(tmp_path, FLOOD, "Mine.\n", opened.version)
    assert (path.read_text() if path.exists() else None) == theirs


def test_yaml_that_would_break_the_story_is_not_saved(tmp_path):
    opened = pages.open_page(mid_book(tmp_path), "facts/wake.yaml")
    with pytest.raises(BadInput, match=r"facts/wake\.yaml:\d+"):
        pages.save_page(tmp_path, opened.file, opened.text.replace("bram", "nobody"), opened.version)
    assert pages.open_page(tmp_path, opened.file) == opened


def test_a_corrected_fact_keeps_its_place_and_quote_and_is_one_change(tmp_path):
    lay_out(tmp_path, scene("flood", "dies cole", "acts ada"), scene("wake", "acts cole"))
    note = seen(tmp_path, notes_of, "flood")[0]
    finish(correct_note(tmp_path, "flood", note.number, note.version, ["dies", "who=Cole", "mode=claimed"]))
    assert sheet_of(tmp_path, "flood")["facts"][0] == fact("dies cole", mode="claimed", quote="Line 1 of flood.")
    assert found(tmp_path) == []
    with pytest.raises(pages.ChangedElsewhere):
        finish(correct_note(tmp_path, "flood", note.number, note.version, []))
    run(tmp_path, "undo")
    assert found(tmp_path) == [("dead-character", "wake")]


def test_undo_is_refused_once_another_change_has_followed_the_one_shown(tmp_path):
    run(mid_book(tmp_path), "fact", "add", "wake", "acts", "dora")
    shown = seen(tmp_path, prospect.prospect, None, None)["undo"]
    run(tmp_path, "fact", "add", "flood", "acts", "dora")
    with pytest.raises(pages.ChangedElsewhere, match="flood"):
        finish(prospect.turn(tmp_path, False, shown["number"]))


def test_the_likely_cost_counts_edited_scenes_and_has_money_only_with_a_price(tmp_path):
    cost = seen(mid_book(tmp_path), prospect.prospect, None, None)["cost"]
    assert (cost.calls, cost.money, cost.is_free) == ({"draft": 1, "read": 1}, None, False)
    put(tmp_path, "manuscript/01-03-new.md", "Ada slept.\n")
    put(tmp_path, "story.toml", 'model = "openai:scripted"\n[prices.scripted]\ninput = 2\noutput = 2\n')
    cost = seen(tmp_path, prospect.prospect, None, None)["cost"]
    assert cost.calls == {"draft": 1, "read": 2}
    assert cost.money == pytest.approx(cost.tokens * 2 / 1e6, rel=0.05)


def test_search_finds_a_scene_by_its_number_and_words_across_a_line_end(tmp_path):
    lay_out(tmp_path, scene("flood"), scene("wake", prose="It rained.\n\nBram’s hat\nblew off.\n"))
    assert [hit["id"] for hit in seen(tmp_path, manuscript.search, "1.1")["hits"]] == ["flood"]
    assert [(hit["id"], hit["line"]) for hit in seen(tmp_path, manuscript.search, "bram's hat blew")["hits"]] == [
        ("wake", 3)
    ]


def test_an_errand_is_cancelled_in_the_middle_of_its_stream_and_only_one_runs(tmp_path):
    errands, begun, go_on, closed = Errands(tmp_path), Event(), Event(), Event()

    def stream():
        try:
            yield Prose("Ada ")
            begun.set()
            go_on.wait(10)
            yield Prose("laid ")
            yield Prose("two plates.")
        finally:
            closed.set()

    errands.begin("write", stream)
    assert begun.wait(10) and errands.latest.prose == "Ada "
    with pytest.raises(StoryBusy):
        errands.begin("write", stream)
    errands.cancel()
    go_on.set()
    assert closed.wait(10) and errands.latest.prose == "Ada laid "
