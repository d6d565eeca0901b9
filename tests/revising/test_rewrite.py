"""A rewrite is briefed as of then, and takes the same steps as a new scene."""

import pytest
from desk import asked, patch, record_of, sheet_of
from stories import fact, found, lay_out, put, run, scene

FILE = "manuscript/01-02-gift.md"
NEW = "Bram sighed. Ada took the ledger from Zed.\n"
READ = {"summary": "Ada takes it.", "facts": [fact("gets ada ledger", quote="Ada took the ledger")]}
DEADLY = NEW + "\nAda fell down the stair for good.\n"
DEATH = READ | {"facts": [*READ["facts"], fact("dies ada", quote="Ada fell down the stair for good.")]}


@pytest.fixture
def story(tmp_path):
    later = [{"id": "ada", "aliases": ["the Widow"]}, {"id": "nemo", "kind": "character", "name": "Nemo"}]
    return lay_out(
        tmp_path,
        scene("dawn", "acts bram", summary="Bram wakes."),
        scene(
            "gift",
            "acts ada",
            "acts bram",
            "gets ada ledger",
            "acts zed",
            summary="A gift.",
            when={"day": 2},
            entities=[{"id": "zed", "kind": "character", "name": "Zed"}],
        ),
        scene(
            "dusk",
            "acts ada",
            "uses ada ledger",
            "acts zed",
            "dies bram",
            "acts nemo",
            entities=later,
            summary="Bram drowns.",
        ),
        settings='model = "openai:scripted"\n',
    )


def rewrite(story, provider, *replies, arguments=("Make it curt.",)):
    provider.replies += replies
    return run(story, "rewrite", "1.2", *arguments)


def test_a_clean_rewrite_is_two_calls_and_one_change(story, provider):
    before = record_of(story)
    assert rewrite(story, provider, NEW, READ).code == 0
    prompt = asked(provider, 0)
    for told in ("Line 1 of gift.", "Bram wakes.", "Make it curt.", "Ada Quill gets the green ledger here", "in 1.3"):
        assert told in prompt
    assert not [word for word in ("Widow", "Nemo", "drowns", "dead") if word in prompt]
    assert (len(provider.requests), (story / FILE).read_text(), found(story)) == (2, NEW, [])
    assert (sheet_of(story, "gift")["summary"], sheet_of(story, "gift")["when"]) == ("Ada takes it.", {"day": 2})
    assert "`gift`: rewritten by openai:scripted" in (story / "ATTRIBUTION.md").read_text()
    run(story, "undo")
    assert record_of(story) == before


def test_a_break_in_a_later_scene_is_repaired(story, provider):
    assert rewrite(story, provider, DEADLY, DEATH, patch("Ada fell down the stair for good.", ""), READ).code == 0
    assert "1.3 (dusk)" in asked(provider, 2) and "Line 1 of gift." not in asked(provider, 2)
    assert (story / FILE).read_text() == NEW


def test_a_break_that_stands_keeps_the_old_scene_until_the_author_accepts(story, provider):
    before, futile = record_of(story), {"verdicts": [{"finding": 1, "why": "So asked.", "verdict": "meant"}]}
    ran = rewrite(story, provider, DEADLY, DEATH, futile, futile)
    assert (ran.code, record_of(story)) == (1, before) and "rewrite gift" in ran.out
    put(story, FILE, "Mine, meanwhile.\n")
    assert run(story, "accept", "--anyway", "--reader", "rules").code == 1
    assert (story / FILE).read_text() == DEADLY
    assert (story / "drafts/earlier/01-02-gift.md").read_text() == "Mine, meanwhile.\n"


def test_anyway_saves_a_break_that_is_meant_and_reports_it(story, provider):
    ran = rewrite(story, provider, DEADLY, DEATH, arguments=["Ada dies.", "--anyway", "--json"])
    assert (ran.code, ran.json["saved"], ran.json["calls"]) == (1, True, 2)
    assert [(one["rule"], one["scene"]) for one in ran.json["findings"]] == [("dead-character", "dusk")]


def test_manual_goes_on_from_its_answer(story):
    (story / FILE).rename(story / "manuscript/1-2-gift.md")
    assert run(story, "rewrite", "gift").code == 2
    arguments = ("--model", "manual", "--reader", "rules")
    assert run(story, "rewrite", "gift", "Make it curt.", *arguments).code == 4
    (prompt,) = story.glob("manual/*.prompt.md")
    prompt.with_name(prompt.name.replace("prompt", "answer")).write_text(NEW)
    assert run(story, "rewrite", "gift", *arguments).code == 0
    assert (story / "manuscript/1-2-gift.md").read_text() == NEW and not (story / FILE).exists()


def test_a_fact_that_the_author_adds_while_a_rewrite_waits_is_not_lost_in_silence(story, provider):
    futile = {"verdicts": [{"finding": 1, "why": "So asked.", "verdict": "meant"}]}
    put(story, "facts/gift.yaml", sheet_of(story, "gift") | {"read": {"by": "rules", "prose": "older"}})
    provider.replies += [{"summary": "A gift.", "facts": []}]
    rewrite(story, provider, DEADLY, DEATH, futile, futile)
    run(story, "fact", "add", "gift", "trait", "zed", "eyes", "grey")
    ran = run(story, "accept", "--anyway")
    assert "Your own fact is not among the draft's, so it goes: Zed, eyes: grey." in ran.err
