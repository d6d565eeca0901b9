from threading import Barrier

import pytest
import yaml
from runs import go, written
from scripted_book import planned_book, prose_of, reading_of
from scripted_server import Reply
from stories import fact, found, put

from storygraph.engine.errors import ModelFailed
from storygraph.engine.events import Step


def test_each_kind_of_call_is_made_at_once_and_the_scenes_are_saved_in_order(tmp_path, server):
    # No request is answered until all of its kind have come.
    server.meeting = {"draft": Barrier(4), "bridge": Barrier(3), "read": Barrier(4)}
    server.special["bridge", "s1-3"] = [{"passage": ""}]
    events = []
    outcome = go(planned_book(tmp_path, 1, 4), events, preset="fast")
    assert server.kinds() == ["draft"] * 4 + ["bridge"] * 3 + ["read"] * 4
    assert "about 11 model calls" in events[0].text
    assert [scene.scene for scene in outcome.scenes] == list(outcome.chapters[0].scenes) == written(tmp_path)
    assert [path.read_text() for path in sorted(tmp_path.glob("manuscript/*"))] == [
        "An hour went by.\n\n" * (number in (2, 4)) + prose_of(f"s1-{number}") for number in (1, 2, 3, 4)
    ]
    assert found(tmp_path) == []
    assert not any(path.is_file() for path in (tmp_path / "drafts").rglob("*"))


def test_a_draft_is_told_what_is_planned_before_it_and_nothing_later_or_secret(tmp_path, server):
    planned_book(tmp_path, 1, 4)
    plan = yaml.safe_load((tmp_path / "plan.yaml").read_text())
    first, second, third, _ = plan["chapters"][0]["scenes"]
    first["facts"] = [fact("dies cole")]
    second |= {"goal": "Bram owns up to the fire.", "reveals": ["arson"], "pov": "bram", "cast": ["bram"]}
    third |= {"cast": ["ada"], "when": {"after": "s1-1", "days": 1}}
    put(tmp_path, "plan.yaml", plan)
    go(tmp_path, preset="fast")
    [brief] = server.prompts("draft", "s1-3")
    assert "[s1-1]" in brief
    assert "Cole" in brief.partition("# The dead")[2]
    assert not any(words in brief for words in ("[s1-4]", "the fire", "barn"))
    assert "dies" not in (tmp_path / "facts/s1-1.yaml").read_text()


def test_a_scene_is_checked_against_what_the_one_before_did_and_not_its_plan(tmp_path, server):
    planned_book(tmp_path, 1, 2)
    server.special["draft", "s1-1"] = [prose_of("s1-1") + "\nThen he drowned.\n"]
    server.special["read", "s1-1"] = [reading_of("s1-1", fact("dies bram", quote="Then he drowned."))]
    server.replies += [{"verdicts": []}] * 2
    outcome = go(tmp_path, preset="fast")
    assert (written(tmp_path), outcome.blocked.findings[0].rule) == (["s1-1"], "dead-character")
    assert "Then he drowned." in server.prompts("read", "s1-2")[0]


def test_a_newcomer_is_one_entity_and_a_thread_worded_twice_is_read_again(tmp_path, server):
    def thread(scene, key):
        entities = [{"id": key, "kind": "thread", "name": f"Where the {key} went"}]
        return reading_of(scene, fact(f"thread {key}", status="developed", quote="Bram shrugged."), entities=entities)

    def ferryman(key):
        return {"entities": [{"id": key, "kind": "character", "name": "Osk Varn"}], "pov": key}

    server.special["read", "s1-1"] = [thread("s1-1", "money")]
    server.special["read", "s1-2"] = [thread("s1-2", "coin"), thread("s1-2", "money") | {"entities": []}]
    server.special["read", "s1-3"] = [reading_of("s1-3", **ferryman("osk"))]
    server.special["read", "s1-4"] = [reading_of("s1-4", **ferryman("ferryman"))]
    go(planned_book(tmp_path, 1, 4), preset="fast")
    assert [len(server.prompts("read", scene)) for scene in written(tmp_path)] == [1, 2, 1, 1]
    assert "money: Where the money went" in server.prompts("read", "s1-2")[1]
    sheets = [yaml.safe_load(path.read_text()) for path in sorted(tmp_path.glob("facts/*"))]
    assert [entity["id"] for sheet in sheets for entity in sheet.get("entities", [])] == ["money", "osk"]


def test_one_refusal_loses_no_other_draft(tmp_path, server):
    server.special["draft", "s1-2"] = [Reply("I'm sorry, but I can't help with that request.")]
    with pytest.raises(ModelFailed, match="refused"):
        go(planned_book(tmp_path, 1, 3), preset="fast", terms={"cache": "none"})
    events = []
    assert go(tmp_path, events, preset="fast", terms={"cache": "none"}).calls == 6
    assert "about 6 model calls" in events[0].text
    assert [len(server.prompts("draft", scene)) for scene in written(tmp_path)] == [1, 2, 1]


def test_a_draft_that_the_author_edits_meanwhile_gets_no_bridge(tmp_path, server):
    planned_book(tmp_path, 1, 2)
    go(tmp_path, until=lambda event: isinstance(event, Step) and event.name == "bridge", preset="fast")
    put(tmp_path, "drafts/01-02-s1-2.md", mine := prose_of("s1-2") + "\nIt was mine.\n")
    go(tmp_path, preset="fast")
    assert (tmp_path / "manuscript/01-02-s1-2.md").read_text() == mine
    assert "bridge" not in server.kinds()
