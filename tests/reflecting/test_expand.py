from desk import CLEAN, DRAFT, HAUNTED, SAVED, SUPPER, asked, haunted_reading, mid_book, reading, record_of, sheet_of
from stories import fact, put, run

FATAL = CLEAN + "\nThen Bram choked, and died.\n"


def directions(*goals):
    scenes = ({"goal": goal, "id": goal, "pov": "ada", "cast": ["ada", "bram", "cole"]} for goal in goals)
    about = {"departure": "No quarrel.", "manner": "All in summary.", "cost": "The peace."}
    return {"expected": "A quarrel.", "directions": [{"title": s["goal"], "scene": s, **about} for s in scenes]}


def expand(folder, provider, *replies, arguments=("-n", 2)):
    provider.replies += replies
    return run(folder, "expand", "--json", *arguments)


def test_each_is_tried_and_only_the_one_accepted_enters_the_record(tmp_path, provider):
    before = record_of(mid_book(tmp_path))
    ran = expand(tmp_path, provider, directions("Ghost", "Bread"), HAUNTED, haunted_reading(), CLEAN, reading())
    ghost, bread = ran.json["alternatives"]
    assert [finding["rule"] for finding in ghost["findings"]] == ["dead-character"] and not bread["findings"]
    assert ghost["findings"][0]["evidence"][0]["file"] == ghost["file"] == "drafts/alternatives/02-01-supper-1.md"
    assert "What happens: Bread" in asked(provider, 3) and "Ghost" not in asked(provider, 3)
    assert record_of(tmp_path) == before
    assert "which alternative" in run(tmp_path, "accept").err and "no alternative 7" in run(tmp_path, "accept", 7).err
    assert run(tmp_path, "accept", 1).code == 1 and record_of(tmp_path) == before
    assert run(tmp_path, "accept", 2).code == 0
    assert (tmp_path / SAVED).read_text() == CLEAN and len(provider.requests) == 5
    assert "drafted by openai:scripted" in (tmp_path / "ATTRIBUTION.md").read_text()
    assert "moved on" in run(tmp_path, "accept", 1).err
    run(tmp_path, "undo")
    assert record_of(tmp_path) == before


def test_with_no_plan_an_edited_alternative_is_read_again_and_a_draft_is_kept(tmp_path, provider):
    put(mid_book(tmp_path, planned=()), "drafts/01-03-bread.md", "My own start.\n")
    (offer,) = expand(tmp_path, provider, directions("Bread"), CLEAN, reading(), arguments=("-n", 1)).json[
        "alternatives"
    ]
    put(tmp_path, offer["file"], CLEAN + "\nShe waited.\n")
    provider.replies.append(reading())
    assert run(tmp_path, "accept", offer["file"]).code == 0
    assert (tmp_path / "manuscript/01-03-bread.md").read_text().endswith("She waited.\n")
    assert (tmp_path / "drafts/earlier/01-03-bread.md").read_text() == "My own start.\n"
    assert sheet_of(tmp_path, "bread")["pov"] == "ada" and "edited by" in (tmp_path / "ATTRIBUTION.md").read_text()


def test_one_failure_spares_the_rest_and_more_come_only_on_request(tmp_path, provider):
    mid_book(tmp_path, planned=(SUPPER, {"id": "dawn", "goal": "Bram leaves.", "cast": ["bram"]}))
    death = reading(fact("dies bram", quote="Then Bram choked, and died."))
    ran = expand(
        tmp_path, provider, directions("Bread", "Bone"), "I'm sorry, but I can't help with that.", FATAL, death
    )
    bread, bone = ran.json["alternatives"]
    assert bread["failure"] and [(error["rule"], error["scene"]) for error in bone["upsets"]] == [
        ("dead-character", "dawn")
    ]
    assert not expand(tmp_path, provider, CLEAN, reading()).json["alternatives"][0]["failure"]
    (tmp_path / bone["file"]).unlink()
    ran = expand(tmp_path, provider, directions("Salt"), CLEAN + "\nSalt.\n", reading(), arguments=("--again", "-n", 1))
    assert [offer["number"] for offer in ran.json["alternatives"]] == [1, 3]
    assert "not to be offered again\n- Bread\n- Bone" in asked(provider, 6)


def test_a_locked_scene_keeps_its_goal_and_a_bare_accept_still_takes_the_draft(tmp_path, provider):
    mid_book(tmp_path, planned=({**SUPPER, "locked": True},))
    expand(tmp_path, provider, directions("Bread"), FATAL, reading(), arguments=("-n", 1))
    assert f"What happens: {SUPPER['goal']}" in asked(provider, 1) and "road to that end: Bread" in asked(provider, 1)
    put(tmp_path, DRAFT, CLEAN)
    provider.replies.append(reading())
    assert run(tmp_path, "accept").code == 0 and (tmp_path / SAVED).read_text() == CLEAN


def test_an_alternative_that_was_turned_away_makes_room_for_another(tmp_path, provider):
    mid_book(tmp_path, planned=())
    expand(tmp_path, provider, directions("Ghost", "Bread"), HAUNTED, haunted_reading(), CLEAN, reading())
    assert [run(tmp_path, "accept", number).code for number in (1, 2)] == [1, 0]
    assert not list((tmp_path / "drafts").glob("*.md")) and (tmp_path / "drafts/earlier/01-03-ghost.md").exists()
