"""Doubts are ranked, shown with the other passage, and folded into a finding that proves them."""

import pytest
from stories import fact, found, lay_out, put, run, scene

NIGHT = "Rain fell on the roof.\nAda slept in the loft, under\nthe skylight. Bram kept watch.\n"
SUPPER = 'The door was red. "Pass the salt," said Ada, smiling. Miss Quill looked well.\n'


def findings(folder):
    return run(folder, "check", "--json").json["findings"]


def haunted(folder, doubt, **more):
    supper = scene("supper", fact("acts ada", quote='"Pass the salt," said Ada'), prose=SUPPER, doubts=[doubt])
    return lay_out(folder, scene("dawn"), scene("flood", "dies ada"), supper, **more)


def test_doubts_are_ranked_after_the_other_findings(tmp_path):
    doubts = [
        {"quote": "One."},
        {"quote": "Two.", "note": "Odd."},
        {"quote": "Three.", "against": "night", "note": "Nobody said so."},
        {"quote": "The loft was new to her.", "against": "night", "note": "She slept there."},
    ]
    morning = scene("morning", prose=" ".join(doubt["quote"] for doubt in doubts), doubts=doubts)
    lay_out(tmp_path, scene("night", prose=NIGHT), morning, scene("noon", "dies cole", "acts cole"))
    error, *ranked = findings(tmp_path)
    assert error["rule"] == "dead-character"
    assert [(doubt["rank"], doubt["cause"]) for doubt in ranked] == [
        (rank, doubt["quote"]) for rank, doubt in enumerate(reversed(doubts), 1)
    ]
    assert [len(doubt["evidence"]) for doubt in ranked] == [2, 1, 1, 1]
    other = ranked[0]["evidence"][1]
    assert (other["scene"], other["line"], other["quote"]) == (
        "night",
        2,
        "Ada slept in the loft, under\nthe skylight.",
    )


@pytest.mark.parametrize(
    "doubt", [{"quote": "said Ada, smiling."}, {"quote": "Miss Quill looked well.", "against": "flood"}]
)
def test_a_doubt_that_a_rule_proves_becomes_its_note(tmp_path, doubt):
    (finding,) = findings(haunted(tmp_path, doubt | {"note": "She drowned."}))
    assert (finding["rule"], finding["notes"]) == ("dead-character", ["She drowned."])
    assert "Its reader doubted this too: She drowned." in run(tmp_path, "check").out
    put(tmp_path, "waivers.yaml", [{"rule": "dead-character", "scene": "supper"}])
    assert found(tmp_path) == []


@pytest.mark.parametrize(
    "doubt",
    [
        {"quote": "The door was red.", "against": "flood", "note": "It was green."},
        {"quote": "Miss Quill looked well.", "against": "dawn", "note": "Ada was ill."},
    ],
)
def test_a_doubt_about_something_else_stands_alone(tmp_path, doubt):
    assert found(haunted(tmp_path, doubt)) == [("dead-character", "supper"), ("doubt", "supper")]


def test_a_doubt_stands_when_the_rule_that_would_prove_it_is_off(tmp_path):
    haunted(tmp_path, {"quote": "said Ada"}, settings='[rules]\ndead-character = "off"\n')
    assert found(tmp_path) == [("doubt", "supper")]


@pytest.mark.parametrize(
    ("doubt", "other"),
    [
        ({"against": "night", "contradicts": "Bram kept watch"}, ("night", 3, "Bram kept watch")),
        ({"contradicts": "The door was red."}, ("supper", 1, "The door was red.")),
        ({"against": "night", "contradicts": "Words that were cut since."}, None),
    ],
)
def test_a_doubt_shows_the_passage_that_its_reader_quoted(tmp_path, doubt, other):
    supper = scene("supper", prose=SUPPER, doubts=[{"quote": "Miss Quill looked well.", **doubt}])
    (finding,) = findings(lay_out(tmp_path, scene("night", prose=NIGHT), supper))
    assert [(item["scene"], item["line"], item["quote"]) for item in finding["evidence"][1:]] == [other] * bool(other)
