"""Requests in plain words."""

import json

import pytest
from desk import CLEAN, SAVED, asked, mid_book, reading, record_of
from stories import run

from storygraph.cli.main import _COMMANDS
from storygraph.engine.asking.phrases import commands, wishes_in

WRITE = "write next"


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("keep going", (WRITE,)),
        ("OK, please keep going!", (WRITE,)),
        ("Could you write the next scene?", (WRITE,)),
        ("don't stop", (WRITE,)),
        ("carry on from here", (WRITE,)),
        ("write me another one", (WRITE,)),
        ("does this read well?", ("critique",)),
        ("is the style holding up?", ("drift",)),
        ("That's good, lock in this version", ("save",)),
        ("oops, undo that", ("undo",)),
        ("open the studio", ("studio",)),
        ("keep going, but don't kill Bram", (WRITE, "don't kill Bram")),
        ("keep going and save Ada from the flood", (WRITE, "save Ada from the flood")),
        ("continue with the storm", (WRITE, "with the storm")),
        ("Make it rain. Keep going.", (WRITE, "Make it rain")),
        ("write a scene where Ada lies, and Bram knows", (WRITE, "a scene where Ada lies, and Bram knows")),
        ("keep going but don't lock it in", (WRITE,)),
        ("keep going and finish the chapter", ("write chapter",)),
        ("keep going until chapter 5", ("write all", "5")),
        ("How does this sound?", ("critique",)),
        ("how does 2.1 read", ("critique", "2.1")),
        ("are we losing the style?", ("drift",)),
        ("Looks good, lock it in", ("save",)),
        ('save it as "First draft"', ("save", "First draft")),
        ("undo that", ("undo",)),
        ("rewrite 1.2, and make it colder", ("rewrite", "1.2", "make it colder")),
        ("don't write, just check", ("check",)),
        ("don't continue with the storm, just save it", ("save",)),
        ("wait, undo that", ("undo",)),
        ("계속 써줘", (WRITE,)),
        ("계속", (WRITE,)),
        ("좋아, 이어서 써 주세요", (WRITE,)),
        ("계속 써줘. 민서는 죽이지 마", (WRITE, "민서는 죽이지 마")),
        ("민서는 죽이지 말고 계속 써줘", (WRITE, "민서는 죽이지 말고")),
        ("계속 쓰되 비가 오게 해줘", (WRITE, "비가 오게 해줘")),
        ("둘이 싸우는 장면 써줘", (WRITE, "둘이 싸우는 장면")),
        ("저장하지 말고 계속 써", (WRITE,)),
        ("이거 어때?", ("critique",)),
        ("문체가 흔들리고 있나?", ("drift",)),
        ("이대로 확정해", ("save",)),
        ("이걸로 저장해줘", ("save",)),
        ("방금 거 취소해줘", ("undo",)),
        ("설정 오류 있어?", ("check",)),
    ],
)
def test_common_phrases(words, meant):
    (wish,) = wishes_in(words)
    assert tuple(filter(None, (wish.command, wish.subject, wish.instruction))) == meant


@pytest.mark.no_graph
@pytest.mark.parametrize(
    "words",
    [
        *("don't keep going", "Do not lock it in yet", "stop writing", "don't undo that, I like the rain"),
        *(
            "keep going... actually, don't",
            "never rewrite 1.2",
            "계속 쓰지 마",
            "저장하지 마세요",
            "저장 안 해도 돼",
            "그만",
        ),
    ],
)
def test_a_negation_runs_nothing(words):
    assert wishes_in(words) == []


@pytest.mark.no_graph
@pytest.mark.parametrize(
    "words",
    [
        *("undo the part where Cole dies", "undo that, except for the rain", "save Ada", "should I keep going?"),
        *("if it reads well, keep going", "how do I undo", "redo it", "민서를 구해줘", "wait, Ada is left-handed"),
    ],
)
def test_whatever_is_in_doubt_is_left_to_a_model(words):
    assert wishes_in(words) is None


@pytest.mark.no_graph
def test_every_command_on_the_list_exists():
    assert {name.partition(" --")[0] for name in commands()} <= set(_COMMANDS)


@pytest.fixture
def story(tmp_path):
    return mid_book(tmp_path)


def test_it_says_what_it_runs_and_the_instruction_stays_text(story, provider):
    provider.replies += [CLEAN, reading()]
    ran = run(story, "do", "keep going: --anyway $(touch x) in the rain", "--json")
    assert "Running: storygraph write next -- '--anyway $(touch x) in the rain'" in ran.err
    assert ran.json["file"] == SAVED
    assert "--anyway $(touch x) in the rain" in asked(provider, 0)


def test_lock_it_in_saves_under_a_new_label_each_time(story):
    assert "Running: storygraph save 'locked in 1'" in run(story, "do", "lock", "it", "in").out
    (story / "POETICS.md").write_text("- Past tense.\n")
    assert run(story, "do", "lock it in", "--json").json["label"] == "locked in 2"


def test_a_model_picks_in_one_call_and_only_from_the_list(story, provider):
    provider.replies += [{"command": "sh -c ls"}, {"command": "cast", "subject": "-C /", "instruction": "x"}]
    ran = run(story, "do", "remind me of everybody")
    assert "Running (chosen by openai:scripted): storygraph cast\n" in ran.out
    assert "Ada Quill" in ran.out
    assert "must be one of" in asked(provider, 1)


@pytest.mark.parametrize("pick", [{"command": "rewind", "subject": "1.1"}, {"command": "undo"}, {"command": "none"}])
def test_nothing_destructive_is_run_on_a_guess(story, provider, pick):
    provider.replies += [pick]
    before, ran = record_of(story), run(story, "do", "get rid of what came after 1.1")
    assert (ran.code, record_of(story), len(provider.requests)) == (2, before, 1)
    assert ("nothing was run" if pick["command"] == "none" else f"storygraph {pick['command']}") in ran.err


def test_by_hand_the_same_request_goes_on(story):
    waiting = run(story, "do", "remind me of everybody", "--model", "manual", "--json")
    assert waiting.code == 4
    (story / waiting.json["answer"]).write_text(json.dumps({"command": "cast"}))
    assert run(story, "do", "remind me of everybody", "--model", "manual", "--json").json[0]["id"] == "ada"


def test_requests_that_run_nothing(story):
    assert run(story, "do", "don't keep going").out == "Nothing to do, so nothing was run.\n"
    assert run(story, "do", "rewrite the last scene", "--dry-run").out == "Would run: storygraph rewrite wake\n"
    assert run(story, "do", "is Cole alive?", "--dry-run", "--json").json["command"] == ["ask"]
    for words, cause in (
        ("keep going, then save", "one at a time"),
        (" ? ", "needs some words"),
        ("a" * 2001, "2,000"),
    ):
        ran = run(story, "do", words)
        assert (ran.code, cause in ran.err) == (2, True)
