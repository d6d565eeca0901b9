import random

import pytest
from desk import asked
from stories import lay_out, run, scene

from storygraph.engine.length import estimate_tokens
from storygraph.engine.record.folder import read_files
from storygraph.engine.record.loading import load_story
from storygraph.engine.reflecting.measures import trends_of


def book(folder, vocabularies):
    dice = random.Random(7)

    def prose(size):
        return " ".join(
            " ".join(f"W{dice.randrange(size)}" for _ in range(dice.randint(4, 16))) + "." for _ in range(30)
        )

    scenes = (scene(f"s{n}", prose=f"Scene {n} opens. {prose(size)}\n") for n, size in enumerate(vocabularies))
    return lay_out(folder, *scenes, settings='model = "openai:scripted"\n')


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("vocabularies", "direction"),
    [(range(130, 10, -10), "falling"), ([80] * 12, "no trend"), ([130, 70, 10], "too few scenes")],
)
def test_a_trend_is_named_only_when_there_is_one(tmp_path, vocabularies, direction):
    trends = {trend.measure: trend for trend in trends_of(load_story(read_files(book(tmp_path, vocabularies)))).trends}
    assert trends["different words in 100"].direction == direction
    assert any(trend.narrowing for trend in trends.values()) == (direction == "falling")


def test_a_reading_is_of_a_bounded_sample_and_its_signs_are_cited(tmp_path, provider):
    signs = [{"quote": quote, "note": "Stock.", "toward": "genre"} for quote in ("Scene 39 opens.", "A dark night.")]
    provider.replies.append({"expected": "Mud.", "signs": signs, "reading": "It sags.", "course": "sinking"})
    result = run(book(tmp_path, [80] * 40), "drift", "--json").json
    assert [(sign["file"], sign["line"]) for sign in result["signs"]] == [("manuscript/01-40-s39.md", 1)]
    assert asked(provider, 0).count("## Scene") == 9 and estimate_tokens(asked(provider, 0)) < 10_000
    assert (tmp_path / "critiques/drift.md").read_text().startswith("# Drift: sinking")


def test_no_prose_and_one_line_each_get_an_answer(tmp_path):
    assert "Nothing is written" in run(lay_out(tmp_path), "drift").err
    ran = run(lay_out(tmp_path, scene("one", prose="雨 rain 비.\n")), "drift", "--measure-only")
    assert ran.code == 0 and "nan" not in ran.out
