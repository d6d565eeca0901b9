import pytest
from desk import (
    CLEAN,
    DRAFT,
    HAUNTED,
    SAVED,
    SUPPER,
    asked,
    haunted_reading,
    mid_book,
    patch,
    reading,
    record_of,
    sheet_of,
    write,
)
from stories import fact, found, put, run

EXCUSE = {"verdicts": [{"finding": 1, "why": "It is a ghost.", "verdict": "meant"}]}
DOUBT = {"quote": "Ada laid two plates.", "against": "wake", "note": "She has only one plate."}


@pytest.fixture
def story(tmp_path):
    return mid_book(tmp_path)


@pytest.fixture
def blocked(story, provider):
    before = record_of(story)
    ran = write(story, provider, HAUNTED, haunted_reading(), EXCUSE, EXCUSE)
    assert (ran.code, len(provider.requests), record_of(story)) == (1, 4, before)
    assert f"{DRAFT}:7" in ran.out
    return story


def test_a_patch_mends_the_prose_and_it_is_read_again(story, provider):
    ran = write(story, provider, HAUNTED, haunted_reading(), patch("“Ask me,” said Cole.", ""), reading())
    assert (ran.code, len(provider.requests)) == (0, 4)
    assert (story / SAVED).read_text() == CLEAN
    assert '«"Ask me," said Cole.»' in asked(provider, 2)
    assert "«Line 3 of flood.»" in asked(provider, 2)
    assert (story / "drafts/earlier/02-01-supper.md").read_text() == HAUNTED
    assert found(story) == []


def test_a_patch_that_is_not_in_the_scene_is_asked_for_again(story, provider):
    patches = patch("Cole spoke up.", ""), patch('Ask me," said Cole', 'Ask him," said Bram')
    assert write(story, provider, HAUNTED, haunted_reading(), *patches, reading()).code == 0
    assert (story / SAVED).read_text().endswith('"Ask him," said Bram.\n')


def test_a_misread_fact_is_corrected_without_another_reading(story, provider):
    prose, quote = CLEAN + "\nIn her dream he had mended the wheel.\n", "he had mended the wheel"
    verdict = {"verdicts": [{"finding": 1, "why": "A dream.", "verdict": "misread"}]}
    answer = verdict | {"withdraw": [3], "add": [fact("acts cole", mode="imagined", quote=quote)]}
    assert write(story, provider, prose, reading(fact("acts cole", quote=quote)), answer).code == 0
    assert len(provider.requests) == 3
    assert sheet_of(story)["facts"][-1]["mode"] == "imagined"
    assert [held["who"] for held in sheet_of(story)["held"]] == ["cole"]


def test_a_bare_denial_does_not_undo_what_both_readers_saw(story, provider):
    denial = {"verdicts": [{"finding": 1, "why": "No.", "verdict": "misread"}], "withdraw": [3]}
    assert write(story, provider, HAUNTED, haunted_reading(), denial, denial).code == 1


def test_a_speaker_whom_the_model_passed_over_is_still_caught(story, provider):
    assert write(story, provider, HAUNTED, reading(), EXCUSE, EXCUSE).code == 1


def test_a_new_error_at_an_older_scene_counts(tmp_path, provider):
    story = mid_book(tmp_path, [SUPPER | {"when": {"flashback": True, "before": "flood"}}])
    dying = reading(fact("dies bram", quote="Bram fell and was still."))
    ran = write(story, provider, CLEAN + "\nBram fell and was still.\n", dying, EXCUSE, EXCUSE, arguments=["--json"])
    assert [(finding["rule"], finding["scene"]) for finding in ran.json["findings"]] == [("dead-character", "wake")]
    assert not ran.json["saved"]


def test_an_old_error_does_not_block(story, provider):
    put(story, "facts/wake.yaml", {"facts": [fact("acts cole")]})
    assert write(story, provider, CLEAN, reading()).code == 0


def test_a_doubt_gets_one_round_and_never_blocks(story, provider):
    assert write(story, provider, CLEAN, reading(doubts=[DOUBT]), EXCUSE).code == 0
    assert len(provider.requests) == 3
    assert found(story) == [("doubt", "supper")]


def test_a_patch_for_a_doubt_that_brings_an_error_is_dropped(story, provider):
    worse = patch("cut the bread.", 'cut the bread.\n\n"Ask me," said Cole.')
    assert write(story, provider, CLEAN, reading(doubts=[DOUBT]), worse, haunted_reading(), EXCUSE).code == 0
    assert (story / SAVED).read_text() == CLEAN
    assert found(story) == [("doubt", "supper")]


def test_a_mended_draft_is_accepted_word_for_word(blocked, provider):
    mended = "# Supper\n\n" + CLEAN
    put(blocked, DRAFT, mended)
    provider.replies.append(reading())
    assert run(blocked, "accept").code == 0
    assert (blocked / SAVED).read_text() == mended
    assert "edited by the author" in (blocked / "ATTRIBUTION.md").read_text()
    run(blocked, "undo")
    assert (blocked / DRAFT).read_text() == mended


def test_an_unmended_draft_is_accepted_only_when_the_author_insists(blocked, provider):
    assert run(blocked, "accept").code == 1
    assert not (blocked / SAVED).exists()
    assert run(blocked, "accept", "supper", "--anyway").code == 1
    assert (blocked / SAVED).read_text() == HAUNTED
    assert len(provider.requests) == 4


@pytest.mark.parametrize("command", [["accept"], ["write", "next"]])
def test_a_waiver_lets_the_draft_in_at_no_cost(blocked, provider, command):
    put(blocked, "waivers.yaml", [{"rule": "dead-character", "scene": "supper", "why": "A ghost."}])
    assert run(blocked, *command).code == 0
    assert ((blocked / SAVED).read_text(), len(provider.requests)) == (HAUNTED, 4)


def test_writing_again_drafts_afresh_and_keeps_the_old_draft(blocked, provider):
    assert write(blocked, provider, CLEAN, reading()).code == 0
    assert (blocked / "drafts/earlier/02-01-supper.md").read_text() == HAUNTED


def test_a_new_instruction_never_overwrites_the_authors_draft(blocked, provider):
    put(blocked, DRAFT, "My own words.\n")
    assert write(blocked, provider, CLEAN, reading(), arguments=["Start over."]).code == 0
    assert (blocked / "drafts/earlier/02-01-supper.md").read_text() == "My own words.\n"


def test_any_file_can_be_accepted_as_the_next_planned_scene(story, tmp_path_factory):
    file = tmp_path_factory.mktemp("elsewhere") / "mine.txt"
    file.write_text(CLEAN)
    assert run(story, "accept", file, "--reader", "rules").code == 0
    assert (story / SAVED).read_text() == file.read_text()


def test_a_broken_draft_facts_file_is_named(blocked):
    file = "drafts/02-01-supper.yaml"
    put(blocked, file, (blocked / file).read_text().replace("who: cole", "who: coal"))
    ran = run(blocked, "accept")
    assert ran.code == 2
    assert ran.err.splitlines()[-1].startswith(f"{file}:")


def test_with_no_draft_accept_says_so(story):
    ran = run(story, "accept")
    assert (ran.code, "no draft" in ran.err) == (2, True)


def test_the_authors_revision_is_never_swapped_for_an_earlier_draft(story, provider):
    assert write(story, provider, CLEAN, reading(doubts=[DOUBT]), patch("two plates", "one plate")).code == 3
    put(story, DRAFT, HAUNTED)
    assert write(story, provider, haunted_reading(), EXCUSE).code == 1
    assert (story / DRAFT).read_text() == HAUNTED


def test_a_failed_repair_of_a_warning_does_not_block(story, provider):
    assert write(story, provider, CLEAN, reading(doubts=[DOUBT])).code == 0


def test_a_drafts_facts_file_is_not_taken_for_its_prose(blocked):
    run(blocked, "accept", "drafts/02-01-supper.yaml", "--anyway")
    assert (blocked / SAVED).read_text() == HAUNTED


def test_a_date_in_a_files_name_is_not_a_chapter(story):
    put(story, "2025-03-14-notes.md", CLEAN)
    assert run(story, "accept", "2025-03-14-notes.md", "--reader", "rules").code == 0
    assert (story / SAVED).exists()


def test_a_scene_that_is_taken_out_and_accepted_back_keeps_its_facts(story):
    before = sheet_of(story, "flood")
    (story / "manuscript/01-01-flood.md").rename(story / "01-01-flood.md")
    assert run(story, "accept", "01-01-flood.md", "--reader", "rules").code == 0
    assert {key: sheet_of(story, "flood")[key] for key in before} == before


def test_facts_that_a_new_scene_displaces_are_kept(story, provider):
    put(story, "facts/supper.yaml", {"facts": [fact("dies ada")]})
    ran = write(story, provider, CLEAN, reading())
    assert "drafts/earlier/supper.yaml" in ran.err
    assert "dies" in (story / "drafts/earlier/supper.yaml").read_text()
    assert "dies" not in (story / "facts/supper.yaml").read_text()


def test_accepting_another_scene_leaves_a_draft_under_way(story, provider):
    assert write(story, provider, CLEAN, arguments=["Be brief."]).code == 3
    put(story, "01-03-walk.md", "Dora walked home.\n")
    assert run(story, "accept", "01-03-walk.md", "--reader", "rules").code == 0
    assert write(story, provider, reading()).code == 0
    run(story, "undo")
    run(story, "accept")
    assert "`supper`: drafted by openai:scripted" in (story / "ATTRIBUTION.md").read_text()


@pytest.mark.parametrize("change", ["plan", "delete"])
def test_a_changed_plan_or_a_deleted_draft_is_drafted_again(story, provider, change):
    assert write(story, provider, HAUNTED).code == 3
    if change == "plan":
        mid_book(story, [SUPPER | {"goal": "They eat in silence."}])
    else:
        (story / DRAFT).unlink()
    assert write(story, provider, CLEAN, reading()).code == 0
    assert (story / SAVED).read_text() == CLEAN


def test_an_error_that_an_edit_brought_is_told_before_drafting(story, provider):
    put(story, "manuscript/01-03-mine.md", '"Ask me," said Cole.\n')
    ran = write(story, provider, CLEAN, arguments=["--reader", "rules"])
    assert ran.err.index("An edit has brought an error to 1.3") < ran.err.index("draft")
