import json

import pytest
from desk import DRAFT, SAVED, SUPPER, asked, mid_book, reading, sheet_of, write
from runs import go
from scripted_server import Reply
from stories import fact, put, run

from storygraph.engine.craft.edits import in_manuscript
from storygraph.engine.record.changes import current_files, current_history
from storygraph.engine.record.loading import load_story
from storygraph.engine.record.reviews import chapter_summary

SCENE = """Ada laid two plates. The kitchen smelled of wet wool and onions, and the stove ticked as it cooled, because
nobody had thought to feed it since the burial.

"Where is the ledger?" Ada asked.

Bram shrugged and cut the bread. He cut it thick, against his chest, the way their mother had forbidden. A shiver ran
down her spine. Her blood ran cold.

"You had it on Friday. I saw you carry it across the yard under your coat."

"Then you know more than I do," he said, and pushed the salt towards her.

Outside, the wheel groaned on its axle. She listened to it go round, counting the broken paddle each time it slapped the
race, and waited for him to look up. The butter was rancid. He ate it anyway.

"The bank will want to see it. What am I to tell them?"

"Tell them we had 12 sacks and sold the lot."

She took his plate before he had finished, scraped it into the pail, and stood with her back against the door.

"Turn out your pockets," she said.
"""
WORN = {"why": "stock", "old": "A shiver ran down her spine. Her blood ran cold.", "new": "Crumbs fell on his boots."}
GHOST = WORN | {"new": "Crumbs fell on Cole's boots."}
LOOP = {"old": "The butter was rancid.", "new": "He ate it anyway. " * 5}
VERDICT = {"verdict": "The quarrel is alive, but Ada's fear is borrowed."}
BANDS = {"passes": (0, 0), "borderline": (1, 0), "weak": (1, 1)}
REVIEW = {"summary": "The ledger stays lost.", "tension": 5, "pacing": "on plan"}
SAME = {"comparisons": [{"pair": 1, "same_facts": True}]}
DOWN = Reply("No such model.", status=400)


def book(folder, band="borderline", more="", model="openai:scripted"):
    mid_book(folder, [SUPPER | {"words": 200}])
    marks = "[craft]\npass_above = {}\nweak_below = {}\n".format(*BANDS[band])
    put(folder, "story.toml", f'model = "{model}"\n{more}\n{marks}')
    return folder


def critic(*patches):
    return VERDICT | {"patches": list(patches)}


def touches(*patches):
    return {"touches": [patch | {"scene": "supper"} for patch in patches]}


def prose_of(folder):
    return (folder / SAVED).read_text()


def edits_of(folder):
    return list(in_manuscript(folder, *current_history(folder), 0))


@pytest.mark.parametrize(
    ("band", "more"),
    [
        ("passes", ""),
        ("weak", "[writing]\ncritic = false"),
        ("weak", 'preset = "fast"'),
        ("borderline", 'preset = "budget"'),
    ],
)
def test_without_a_critic_a_scene_costs_two_calls_and_is_still_appraised(tmp_path, provider, band, more):
    ran = write(book(tmp_path, band, more), provider, SCENE, reading(), arguments=["--json"])
    assert len(provider.requests) == ran.json["calls"] == 2
    assert f"It scores {ran.json['appraisal']['score']['total']:.2f}" in ran.err
    assert "cliche: A cliché. «blood ran cold»" in ran.err


@pytest.mark.parametrize("band", ["borderline", "weak"])
def test_only_a_weak_scene_has_its_dimensions_told(tmp_path, provider, band):
    put(book(tmp_path, band), "POETICS.md", "- Nobody weeps.")
    ran = write(tmp_path, provider, SCENE, reading(), critic())
    assert (len(provider.requests), prose_of(tmp_path)) == (3, SCENE)
    assert ("# The weak dimensions" in asked(provider, 2)) == (band == "weak")
    assert "Nobody weeps." in asked(provider, 2)
    assert VERDICT["verdict"] in ran.err
    assert VERDICT["verdict"] in (tmp_path / "critiques/critic-supper.md").read_text()


def test_a_good_patch_is_made_and_one_that_makes_the_passage_worse_is_dropped(tmp_path, provider):
    ran = write(book(tmp_path), provider, SCENE, reading(), critic(LOOP, WORN, WORN | {"old": "Not there."}), reading())
    assert len(provider.requests) == 4
    assert WORN["new"] in prose_of(tmp_path)
    assert LOOP["old"] in prose_of(tmp_path)
    assert (ran.err.count("Dropped, as"), ran.err.count("Made:")) == (2, 1)
    credit = (tmp_path / "ATTRIBUTION.md").read_text()
    assert "as critic" in credit
    assert "edited by the author" not in credit
    assert edits_of(tmp_path) == []


def test_a_patch_that_only_lowers_the_score_costs_no_reading(tmp_path, provider):
    gush = {"old": "The butter was rancid.", "new": "Sad, angry, afraid, she felt grief, joy, terror and despair."}
    ran = write(book(tmp_path), provider, SCENE, reading(), critic(gush))
    assert (len(provider.requests), prose_of(tmp_path)) == (3, SCENE)
    assert "it lowers the score" in ran.err


def test_a_patch_that_breaks_continuity_is_dropped(tmp_path, provider):
    haunted = reading(fact("acts cole", quote=WORN["new"]))
    ran = write(book(tmp_path), provider, SCENE, reading(), critic(WORN), haunted)
    assert (ran.code, prose_of(tmp_path)) == (0, SCENE)
    assert "the patched scene has a new error" in ran.err
    assert "cole" not in [told["who"] for told in sheet_of(tmp_path)["facts"]]


@pytest.mark.parametrize(
    ("replies", "limit", "note"),
    [
        ([DOWN], 9, "the critic failed"),
        ([], 2, "no room for the critic"),
        ([critic(WORN)], 3, "no room for the new reading"),
    ],
)
def test_a_critic_that_fails_or_meets_the_limit_leaves_the_scene_saved(tmp_path, provider, replies, limit, note):
    ran = write(book(tmp_path), provider, SCENE, reading(), *replies, arguments=["--max-calls", limit])
    assert (ran.code, prose_of(tmp_path)) == (0, SCENE)
    assert note in ran.err
    assert note in (tmp_path / "critiques/critic-supper.md").read_text()


def answer(folder, reply):
    ran = run(folder, "write", "chapter", "--json")
    assert ran.code == 4, ran.err
    put(folder, ran.json["answer"], reply if isinstance(reply, str) else json.dumps(reply))


def test_all_of_it_resumes_under_manual_and_none_of_it_is_the_authors_edit(tmp_path):
    book(tmp_path, model="manual")
    plainer = {"old": "before he had finished", "new": "before he was done"}
    for reply in (SCENE, reading(), critic(WORN), reading(), REVIEW, touches(plainer), SAME):
        answer(tmp_path, reply)
    assert run(tmp_path, "write", "chapter").code == 0
    polished = prose_of(tmp_path)
    assert WORN["new"] in polished
    assert plainer["new"] in polished
    assert edits_of(tmp_path) == []
    put(tmp_path, SAVED, polished.replace("rancid", "sour"))
    assert [edit.before.decode() for edit in edits_of(tmp_path)] == [polished]


def test_a_draft_that_the_author_has_edited_meets_neither_critic_nor_polisher(tmp_path, provider):
    write(book(tmp_path, "weak"), provider, SCENE, DOWN)
    put(tmp_path, DRAFT, edited := SCENE.replace("rancid", "sour"))
    provider.replies += [reading(), REVIEW]
    assert go(tmp_path, one=True).calls == 2
    assert (len(provider.requests), prose_of(tmp_path)) == (4, edited)


def test_a_run_costs_what_was_forecast_and_its_polish_leaves_the_record_current(tmp_path, provider):
    provider.replies += [SCENE, reading(), REVIEW, touches(WORN), SAME]
    events = []
    assert go(book(tmp_path, "passes"), events, one=True).calls == 5
    assert "about 5 model calls" in events[0].text
    assert WORN["new"] in prose_of(tmp_path)
    assert "Edited since" not in run(tmp_path, "check").out
    assert chapter_summary(tmp_path, load_story(current_files(tmp_path)), 2) == REVIEW["summary"]
    run(tmp_path, "undo")
    assert prose_of(tmp_path) == SCENE


def test_a_polisher_that_fails_leaves_the_chapter_saved(tmp_path, provider):
    provider.replies += [SCENE, reading(), REVIEW, touches(WORN), DOWN]
    outcome = go(book(tmp_path, "passes"), one=True)
    assert (len(outcome.chapters), prose_of(tmp_path)) == (1, SCENE)
    assert "saved unpolished" in (tmp_path / "critiques/polish-02.md").read_text()


def test_the_polisher_may_not_change_a_fact(tmp_path, provider):
    write(book(tmp_path, "passes"), provider, SCENE, reading())
    facts = sheet_of(tmp_path)["facts"]
    quoted, counted = {"old": "Bram shrugged", "new": "Bram sighed"}, {"old": "12 sacks", "new": "13 sacks"}
    moved = {"old": "I saw you carry", "new": "I heard you carry"}
    differs = {"pair": 2, "same_facts": False, "difference": "she was no witness"}
    provider.replies += [touches(quoted, counted, GHOST, WORN, moved), {"comparisons": [*SAME["comparisons"], differs]}]
    fates = [change["dropped"] for change in run(tmp_path, "polish", "supper", "--json").json["changes"]]
    assert fates == [
        "a fact rests on «Bram shrugged»",
        "it changes a fact (“12”)",
        "it changes a fact (“Cole”)",
        "",
        "it changes a fact (she was no witness)",
    ]
    assert sheet_of(tmp_path)["facts"] == facts
    assert "I saw you carry" in prose_of(tmp_path)


def test_a_polish_keeps_the_indent_of_the_opening_and_the_notes_on_its_last_report(tmp_path, provider):
    put(book(tmp_path, "passes"), SAVED, f"\u3000{SCENE}")
    put(tmp_path, "critiques/polish-02.md", "My notes.\n")
    provider.replies += [touches(), touches(WORN), SAME]
    run(tmp_path, "polish", "supper")
    assert (tmp_path / "critiques/earlier/polish-02.md").read_text() == "My notes.\n"
    run(tmp_path, "polish", "supper", "--cache", "none")
    assert prose_of(tmp_path).startswith("\u3000Ada laid") and WORN["new"] in prose_of(tmp_path)
