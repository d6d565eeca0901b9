"""What keeps a book from beginning, and what is said and kept when it stops."""

import json
import shlex
import sys

import groundwork_replies as replies
import pytest
import typer
from runs import written
from scripted_book import ScriptedBook, planned_book
from stories import lay_out, put, run, scene

from storygraph.engine.api import BadInput, Terms
from storygraph.engine.models.providers import PROVIDERS

NEW = ("--idea", "A ticket was never punched.", "--chapters", "3", "--model", "openai:scripted")


@pytest.fixture
def server(monkeypatch):
    for provider in PROVIDERS.values():
        if provider.key:
            monkeypatch.delenv(provider.key, raising=False)
    with ScriptedBook() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


def typing(monkeypatch, *answers):
    left = list(answers)

    def prompt(*_, **__):
        if not left:
            raise typer.Abort
        return left.pop(0)

    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("typer.prompt", prompt)


@pytest.mark.no_graph
def test_with_no_model_or_no_key_it_says_what_to_set_and_foretells_nothing(tmp_path, server):
    ran = run(None, "new", tmp_path / "book", "--auto")
    assert (ran.code, "OPENAI_API_KEY" in ran.err, "model calls" in ran.err) == (2, True, False)
    ran = run(None, "new", tmp_path / "book", "--auto", "--model", "gemini")
    assert (ran.code, "GEMINI_API_KEY" in ran.err, "model calls" in ran.err) == (3, True, False)
    assert not (tmp_path / "book").exists()


def test_a_critic_with_no_key_is_met_before_a_chapter_is_paid_for(tmp_path, server):
    ran = run(planned_book(tmp_path, 1, 1, '[models]\ncritic = "gemini"\n'), "write", "all")
    assert (ran.code, "GEMINI_API_KEY" in ran.err, server.requests) == (3, True, [])


@pytest.mark.parametrize("auto", [(), ("--auto",)])
def test_a_manuscript_that_leaves_no_chapter_to_plan_costs_nothing(tmp_path, server, auto):
    ran = run(None, "new", lay_out(tmp_path, scene("end", "acts ada", chapter=4)), *NEW, *auto)
    assert (ran.code, "more than 4" in ran.err, server.requests) == (2, True, [])


@pytest.mark.parametrize(("chapters", "due"), [(6, True), (3, False)])
def test_a_bible_for_a_manuscript_sets_no_deadline_that_has_passed(tmp_path, server, chapters, due):
    replies.edit(replies.new_story(tmp_path), "story.toml", "chapters = 3", f"chapters = {chapters}")
    put(tmp_path, "manuscript/03-01-slip.md", "The tide went out.\n")
    put(tmp_path, "facts/slip.yaml", {"summary": "The tide goes out."})
    server.replies = [replies.bible()]
    server.next_reply = super(ScriptedBook, server).next_reply
    assert run(tmp_path, "bible").code == 0
    assert ("due:" in replies.text(tmp_path, "bible.yaml"), "due: 6" in replies.text(tmp_path, "bible.yaml")) == (
        due,
        due,
    )


def test_write_all_stops_at_the_chapters_that_were_asked_for(tmp_path, server):
    assert run(planned_book(tmp_path, 2, 1, "[book]\nchapters = 1\n"), "write", "all").code == 0
    assert written(tmp_path) == ["s1-1"]


def test_ctrl_c_says_so_and_ends_the_events(tmp_path, server, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("storygraph.engine.models.chat.stream", interrupted)
    planned_book(tmp_path, 1, 1)
    for command in (("write", "next"), ("write", "all", "--json"), ("poetics", "--events")):
        ran = run(tmp_path, *command)
        assert (ran.code, "the same command goes on" in ran.err) == (130, True)
    assert json.loads(ran.out.splitlines()[-1]).items() >= {"event": "Interrupted", "exit": 130}.items()


def test_a_plot_chosen_at_the_terminal_outlasts_a_stop(tmp_path, server, monkeypatch):
    server.replies = [replies.POETICS, replies.PLOTS, *replies.seed_replies()]
    typing(monkeypatch, "", "3")
    assert "limit of 3" in run(None, "new", tmp_path, *NEW, "--max-calls", "3").err
    # With no answer left, the prompt is broken off.
    assert (run(None, "new", tmp_path, *NEW).code, len(server.requests)) == (0, 6)
    assert "Grown from plot 3" in replies.text(tmp_path, "SEED.md")


@pytest.mark.no_graph
def test_an_instruction_that_a_stop_cut_short_comes_back_as_a_command(tmp_path, server, monkeypatch):
    server.replies = [replies.POETICS, replies.POETICS | {"register": ["Long, rolling sentences."]}]
    typing(monkeypatch, "-- it's too curt")
    said = run(None, "new", tmp_path, *NEW, "--max-calls", "1").err
    assert run(None, *shlex.split(said.partition("is: storygraph")[2].splitlines()[0])).code == 0
    assert "it's too curt" in json.dumps(server.requests[1]) and "Long, rolling" in replies.text(tmp_path, "POETICS.md")


@pytest.mark.no_graph
def test_with_no_cache_a_limit_does_not_promise_that_nothing_is_lost(tmp_path, server):
    ran = run(None, "new", tmp_path, *NEW, "--auto", "--cache", "none", "--max-calls", "0")
    assert "paid for again" in ran.out and "Nothing is lost" not in ran.out


@pytest.mark.no_graph
def test_bad_terms_and_a_folder_in_another_manuscript_make_nothing(tmp_path):
    for terms in ({"preset": "quick"}, {"cache": "disk"}):
        with pytest.raises(BadInput, match="It may be"):
            Terms(**terms)
    assert run(None, "new", tmp_path / "book", "--cache", "none", "--cache-path", tmp_path / "replies").code == 2
    assert run(None, "new", lay_out(tmp_path) / "manuscript/book").code == 2
    assert list(tmp_path.rglob("book")) == []


def test_budget_says_when_it_saves_nothing(tmp_path, server):
    command = ("write", "all", "--preset", "budget", "--max-calls", "0")
    assert "no cheaper model" in run(planned_book(tmp_path, 1, 1), *command).err
    assert "no cheaper model" not in run(tmp_path, *command, "--model", "openai").err


def test_fast_does_not_speak_of_going_on_and_compile_gives_events(tmp_path, server):
    ran = run(planned_book(tmp_path, 1, 2), "write", "all", "--preset", "fast")
    assert (ran.code, "Going on" in ran.err) == (0, False)
    lines = run(tmp_path, "compile", "-o", tmp_path / "book.md", "--events").out.splitlines()
    assert [*map(json.loads, lines)][-1]["result"]["scenes"] == 2
