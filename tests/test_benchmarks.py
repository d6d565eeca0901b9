"""The benchmarks that call a model, from end to end under `manual`, on tiny data."""

import json
import sys
from importlib import import_module
from pathlib import Path

import pytest
from stories import lay_out, put, scene

pytestmark = pytest.mark.embedded

EYES = "Ada had grey eyes. She shut her brown eyes.\n"
DOUBT = {"quote": "her brown eyes", "contradicts": "grey eyes", "note": "They were grey."}


@pytest.fixture
def measure(tmp_path, monkeypatch, capsys):
    """Runs a script again and again, answering the prompts that it lists, and gives its report."""
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")

    def measured(script, data, answer):
        monkeypatch.setattr(sys, "argv", [script, str(data), "--model", "manual", "--work", str(tmp_path / "work")])
        for _ in range(12):
            try:
                import_module(script).main()
            except SystemExit as stop:
                assert stop.code == 4
                for prompt in map(Path, capsys.readouterr().out.splitlines()[1:]):
                    reply = answer(prompt.name.rpartition("-")[0], prompt.read_text(encoding="utf-8"))
                    ending, text = ("md", reply) if isinstance(reply, str) else ("json", json.dumps(reply))
                    prompt.with_name(prompt.name.replace("prompt.md", f"answer.{ending}")).write_text(text)
            else:
                return capsys.readouterr().out
        raise AssertionError("it never ended")

    return measured


def reading(prompt):
    return {"summary": "Ada looks.", "facts": [], "doubts": [DOUBT] * ("brown eyes" in prompt)}


def test_planted_errors_are_counted_for_each_way_of_asking(tmp_path, measure):
    stories = [(EYES, True), ("Ada slept.\n", False), ("Ada woke.\n", True)]
    lines = (json.dumps({"id": f"s{at}", "story": text, "has_error": flag}) for at, (text, flag) in enumerate(stories))
    put(tmp_path, "stories.jsonl", "\n".join(lines))

    def answer(name, prompt):
        return {"reasoning": "", "has_error": True} if name == "outright" else reading(prompt)

    report = measure("planted", tmp_path / "stories.jsonl", answer)
    assert "| import and check | 0.667 (0.21 to 0.94) | 1 of 1 | 1 of 2 |" in report
    assert "| asked outright | 0.667 (0.21 to 0.94) | 2 of 3 | 2 of 2 |" in report
    assert "missed: s2" in report


def test_a_reading_is_compared_with_the_record_and_never_shown_it(tmp_path, measure):
    story = lay_out(tmp_path / "story", scene("one", "dies cole", prose=EYES))
    slips = [{"scene": "one", "quote": "brown", "note": note} for note in ("The eyes change.", "A dropped thread.")]
    put(story, "answers.yaml", {"noticed": slips})

    def answer(name, prompt):
        assert ("The eyes change." in prompt) == (name == "match")
        return {"matches": [{"slip": 1, "finding": 1, "why": ""}]} if name == "match" else reading(prompt)

    report = measure("reading", story, answer)
    assert "deaths: 0 of 1 (0%)" in report
    assert "noticed slips reported: 1 of 2 (50%)" in report
    assert "missed, in one: A dropped thread." in report


def test_bare_chapters_are_read_and_held_against_the_slips_beside_the_script(tmp_path, measure):
    put(tmp_path, "gpt-4.1-05/ch_01.md", EYES)

    def answer(name, prompt):
        return {"matches": []} if name == "match" else reading(prompt)

    report = measure("reading", tmp_path / "gpt-4.1-05", answer)
    assert "noticed slips reported: 0 of 12" in report
    assert "deaths" not in report


def test_the_judge_is_told_of_neither_writer_and_its_verdicts_are_sorted_back(tmp_path, measure):
    plan = [{"number": 2, "scenes": [{"id": "two", "goal": "Ada waits.", "cast": ["ada"]}]}]
    story = lay_out(tmp_path / "story", scene("one", "acts ada"), plan=plan)
    put(story, "traps.yaml", ["Cole is dead."])

    def answer(name, prompt):
        assert ("Cole is dead." in prompt) == (name == "judge")
        if name == "judge":
            assert "storygraph" not in prompt
            waved = "first" if prompt.index("Cole waved.") < prompt.index("Ada waited.") else "second"
            found = {f"in_{waved}": [{"quote": "Cole waved.", "contradicts": "He died.", "is_trap": True}]}
            return {"in_first": [], "in_second": [], "why_better": "", "better_prose": "neither"} | found
        if name == "two-draft":
            return "Ada waited." if "Left out of this brief" in prompt else "Cole waved."
        return reading(prompt) if name == "two-read" else "Ada is about."

    report = measure("traps", story, answer)
    assert report.count("summary: 1 contradictions, 1 of them of a trap") == 2
    assert report.count("storygraph: 0 contradictions") == 2
