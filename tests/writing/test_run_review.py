import pytest
import yaml
from runs import go
from scripted_book import REVIEW, planned_book, prose_of, reading_of
from stories import fact, found, put, run

from storygraph.engine.events import Notice, Step
from storygraph.engine.record.changes import commit
from storygraph.engine.writing import feedback

FIRST = "manuscript/01-01-s1-1.md"


def patching(new, old="Bram shrugged.", scene="s1-1"):
    return [REVIEW | {"revisions": [{"scene": scene, "fault": "He shrugs too often.", "old": old, "new": new}]}]


def critique(folder):
    return yaml.safe_load((folder / "critiques/chapter-01.yaml").read_text())


@pytest.fixture
def heard(monkeypatch):
    """What the planner is told, each time that it is asked to revise."""
    notes = []

    def revise_ahead(models, given):
        notes.append(given)
        commit(models.folder, "revise", {"plan.yaml": (models.folder / "plan.yaml").read_text() + "# Revised.\n"})
        yield Notice("Revised.")
        return [3]

    monkeypatch.setattr(feedback, "revise_ahead", revise_ahead)
    return notes


def test_a_revision_is_read_again_saved_and_not_made_twice(tmp_path, server):
    planned_book(tmp_path, 1, 1)
    server.special["review", 1] = patching("Bram shrugged. He took the ledger.")
    server.special["read", "s1-1"] = [
        reading_of("s1-1"),
        reading_of("s1-1", fact("gets bram ledger", quote="He took the ledger.")),
    ]
    go(tmp_path, until=lambda event: isinstance(event, Step) and event.name == "revise")
    go(tmp_path, until=lambda event: event == Notice("s1-1 is revised."), terms={"cache": "none"})
    assert go(tmp_path, terms={"cache": "none"}).chapters[0].revised == ("s1-1",)
    assert server.kinds() == ["draft", "read", "review", "read"]
    assert (tmp_path / FIRST).read_text().count("He took the ledger.") == 1
    assert "what: ledger" in (tmp_path / "facts/s1-1.yaml").read_text()
    assert run(tmp_path, "undo").code == run(tmp_path, "undo").code == 0
    assert (tmp_path / FIRST).read_text() == prose_of("s1-1")


def test_a_revision_that_brings_an_error_to_a_later_scene_is_dropped(tmp_path, server):
    planned_book(tmp_path, 1, 2)
    server.special["review", 1] = patching("Bram shrugged. Then he died.")
    deadly = reading_of("s1-1", fact("dies bram", quote="Then he died."))
    server.special["read", "s1-1"] = [reading_of("s1-1"), deadly]
    assert go(tmp_path).chapters[0].revised == ()
    assert ((tmp_path / FIRST).read_text(), found(tmp_path)) == (prose_of("s1-1"), [])
    assert "would bring an error" in critique(tmp_path)["left"][0]


@pytest.mark.parametrize(
    "review",
    [
        patching("", "Not in the scene."),
        patching("", ""),
        patching("Bram sat.", scene="elsewhere"),
        patching("Gone.", prose_of("s1-1")),
    ],
)
def test_a_patch_that_does_not_fit_is_noted_and_costs_no_call(tmp_path, server, review):
    server.special["review", 1] = review
    assert go(planned_book(tmp_path, 1, 1)).calls == 3
    assert (tmp_path / FIRST).read_text() == prose_of("s1-1")
    assert "He shrugs too often." in critique(tmp_path)["left"][0]


def test_the_authors_words_and_summary_are_left_alone(tmp_path, server):
    planned_book(tmp_path, 1, 1)
    put(tmp_path, "plan.yaml", (tmp_path / "plan.yaml").read_text() + "  summary: My own.  # keep\n")
    go(tmp_path, terms={"max_calls": 2})
    put(tmp_path, FIRST, mine := prose_of("s1-1") + "\nIt was mine.\n")
    server.special["review", 1] = patching("Bram sat.")
    go(tmp_path)
    assert (tmp_path / FIRST).read_text() == mine
    assert "summary: My own.  # keep" in (tmp_path / "plan.yaml").read_text()
    assert "edited it" in critique(tmp_path)["left"][0]


def test_summaries_reach_the_long_memory_until_their_prose_changes(tmp_path, server):
    planned_book(tmp_path, 2, 1)
    plan = yaml.safe_load((tmp_path / "plan.yaml").read_text())
    plan["chapters"][0]["goal"] = "Ada was to burn the mill."
    put(tmp_path, "plan.yaml", plan | {"arcs": [{"name": "The search", "chapters": [1, 2]}]})
    go(tmp_path, to=2)

    def write_on(chapters):
        for number in chapters:
            put(tmp_path, f"manuscript/{number:02}-01-x{number}.md", f"Day {number}.\n")
            put(tmp_path, f"facts/x{number}.yaml", {"summary": f"Day {number} passes."})
        return run(tmp_path, "brief").out

    brief = write_on(range(3, 11))
    assert "Chapter 1: The ledger stays lost through part 1." in brief
    assert "burn the mill" not in brief
    put(tmp_path, FIRST, prose_of("s1-1") + "\nShe found it.\n")
    assert "Chapter 1: Ada finds nothing" in write_on(())
    assert "Chapters 1 to 2: The search." in write_on(range(11, 23))
    put(tmp_path, FIRST, prose_of("s1-1"))
    assert "Chapters 1 to 2: Nothing is found." in write_on(())


def test_feedback_gathers_until_there_is_cause_and_is_used_once(tmp_path, server, heard):
    planned_book(tmp_path, 4, 1)
    for chapter in (1, 2):
        server.special["review", chapter] = [REVIEW | {"pacing": "too slow", "pacing_note": "They only search."}]
    go(tmp_path, one=True)
    assert heard == []
    assert "- [ ] Chapter 1, pacing: too slow. They only search." in (tmp_path / feedback.FEEDBACK).read_text()
    go(tmp_path, until=lambda event: event == Notice("Revised."))
    go(tmp_path)
    assert [[note.partition(".")[0] for note in notes] for notes in heard] == [
        ["Chapter 1, pacing: too slow", "Chapter 2, pacing: too slow"]
    ]
    assert "[ ]" not in (tmp_path / feedback.FEEDBACK).read_text()


def test_a_departure_or_a_missed_deadline_is_cause_at_once(tmp_path, server, heard):
    planned_book(tmp_path, 3, 1, entities=[{"id": "sale", "kind": "thread", "name": "The sale", "due": 2}])
    server.special["review", 1] = [REVIEW | {"departures": ["Bram has left."]}]
    go(tmp_path, to=2)
    assert heard[0] == ["Chapter 1, departure: Bram has left."]
    assert "“The sale” (sale) was due here" in heard[1][0]


def test_the_authors_notes_count_however_they_are_typed(tmp_path, server, heard):
    typed = "\ufeff# Notes\n<!-- not\n\nthis -->\n* More of\n  Dora.\n- [X] Done.\n- [ ]\n\nLess rain.\n"
    put(planned_book(tmp_path, 2, 1), feedback.FEEDBACK, typed.replace("\n", "\r\n"))
    go(tmp_path)
    assert heard == [["More of Dora.", "Less rain."]]
    assert "<!-- not\n\nthis -->" in (tmp_path / feedback.FEEDBACK).read_text()
