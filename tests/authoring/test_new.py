"""From a premise to a compiled book, through the command and through the API."""

import json
import re
import sys
import tomllib
import zipfile
from pathlib import Path

import groundwork_replies as replies
import plans
import pytest
from runs import written
from scripted_book import ScriptedBook, reading_of
from scripted_server import ScriptedServer
from stories import lay_out, put, run, scene

from storygraph.engine.api import Book, SceneWritten, StageDone, Terms, Wishes, finish, new_book

NEW = ("--idea", "A ticket was never punched.", "--chapters", "3", "--words", "900", "--model", "openai:scripted")
SCENES = ["s1-1", "s2-1", "s3-1"]


def groundwork():
    bible = {"characters": [replies.person("ada", "Ada Quill"), replies.person("bram", "Bram Tolley")]}
    bible |= {"places": [{"id": "mill", "name": "the mill"}], "threads": [{"id": "sale", "name": "Who buys the mill"}]}
    resolved = {"fact": "thread", "what": "sale", "status": "resolved"}
    detail = (plans.chapter(n, plans.draft(f"s{n}-1", *[resolved] * (n == 3))) for n in (1, 2, 3))
    plan = [plans.outline(plans.arc(1, 3, settles=["sale"])), plans.chapters(*detail), plans.SOUND]
    return [replies.POETICS, replies.PLOTS, *replies.seed_replies(), bible, *plan]


class Planner(ScriptedBook):
    def next_reply(self, request):
        return ScriptedServer.next_reply(self, request) if self.replies else super().next_reply(request)


@pytest.fixture
def server(monkeypatch):
    with Planner() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "test-key")
        server.replies = groundwork()
        ending = {"fact": "thread", "what": "sale", "status": "resolved", "quote": "Bram shrugged."}
        server.special["read", "s3-1"].append(reading_of("s3-1", ending))
        yield server


def test_one_command_goes_from_a_premise_to_an_epub_in_the_calls_that_it_foretold(tmp_path, server):
    ran = run(None, "new", tmp_path / "book", *NEW, "--auto", "-o", tmp_path / "book.epub")
    assert (ran.code, written(tmp_path / "book")) == (0, SCENES), ran.err
    # The scripted scenes fall far short of their plan, and so spare the polisher's two calls a chapter.
    assert f"About {len(server.requests) + 2 * len(SCENES)} model calls" in ran.err.splitlines()[0]
    assert "No major thread is left open" in ran.out and "Bram shrugged" not in ran.out
    with zipfile.ZipFile(tmp_path / "book.epub") as epub:
        text = "".join(epub.read(name).decode() for name in epub.namelist())
    assert "Slack Water" in text and "Ada opened door 3/1" in text

    server.requests.clear()
    assert run(None, "new", tmp_path / "book", *NEW, "--auto").code == 0
    assert server.requests == []


def test_stopped_by_a_limit_at_any_point_it_goes_on_and_pays_for_nothing_twice(tmp_path, server):
    command = ("new", tmp_path / "book", *NEW, "--auto", "-o", tmp_path / "book.md", "--max-calls", "4")
    for runs in range(1, 5):
        ran = run(None, *command)
        assert (ran.code, len(server.requests), "limit of 4" in ran.out) == (0, 4 * runs, True)
        assert not (tmp_path / "book.md").exists()
    assert run(None, *command).code == 0
    assert (written(tmp_path / "book"), len(server.requests), (tmp_path / "book.md").exists()) == (SCENES, 19, True)


def test_with_no_terminal_each_run_makes_one_stage(tmp_path, server):
    for made, unmade in (("POETICS.md", "PLOTS.md"), ("PLOTS.md", "SEED.md")):
        ran = run(None, "new", tmp_path, *NEW)
        assert (ran.code, made in ran.out, (tmp_path / unmade).exists()) == (0, True, False)
    assert "Next: `storygraph bible`" in run(tmp_path, "seed").out
    assert "made already" in run(tmp_path, "seed").out


def test_at_a_terminal_the_author_steers(tmp_path, server, monkeypatch):
    server.replies.insert(1, replies.POETICS | {"register": ["Long, rolling sentences."]})
    answers = iter(["Longer sentences, please", "", "3", "q"])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(answers))
    assert run(None, "new", tmp_path, *NEW).code == 0
    assert "Longer sentences, please" in json.dumps(server.requests[1])
    assert "Long, rolling" in (tmp_path / "POETICS.md").read_text()
    assert "An engineer comes" in json.dumps(server.requests[3])
    assert Book(tmp_path).stages_left() == ["bible", "plan"]


def test_events_are_lines_of_json_and_end_with_the_result_or_the_error(tmp_path, server):
    def lines(*arguments):
        return [json.loads(line) for line in run(*arguments, "--events").out.splitlines()]

    events = lines(None, "new", tmp_path, *NEW, "--auto", "--max-calls", "13")
    stages = [event["stage"] for event in events if event["event"] == "StageDone"]
    assert stages == ["poetics", "plots", "seed", "bible", "plan"]
    assert [event["scene"] for event in events if event["event"] == "SceneWritten"] == SCENES[:1]
    assert (events[-1]["event"], events[-1]["result"]["stopped"]) == ("Result", "allowance")
    assert lines(tmp_path, "write", "--to", "2")[-1]["result"]["stopped"] == "reached"
    waiting = lines(tmp_path, "write", "all", "--model", "manual")[-1]
    assert (waiting["event"], waiting["exit"], Path(waiting["prompt"]).exists()) == ("AnswerAwaited", 4, True)


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("flag", "value", "said"),
    [
        ("--language", "Klingon", "Korean (ko)"),
        ("--structure", "zigzag", "kishotenketsu"),
        ("--preset", "quick", "default, budget, fast"),
        ("--words", "80000", "one chapter"),
        ("--model-provider", "nobody", "anthropic"),
        ("-o", "book.pdf", ".epub"),
    ],
)
def test_a_bad_flag_lists_the_choices_and_makes_no_folder(tmp_path, flag, value, said):
    ran = run(None, "new", tmp_path / "book", flag, value)
    assert (ran.code, said in ran.err, (tmp_path / "book").exists()) == (2, True, False)


@pytest.mark.no_graph
def test_the_wishes_stay_text_and_clear_of_the_commented_tables(tmp_path):
    idea = 'She said "no".\n[rules]\ndoubt = "off"'
    new_book(tmp_path, Wishes(idea=idea, language="한국어", preset="Fast", manner="Yi Sang", model="manual"))
    typed = (tmp_path / "story.toml").read_text(encoding="utf-8")
    settings = tomllib.loads(re.sub(r"(?m)^# (?=\[)", "", typed))
    assert settings.items() >= {"premise": idea, "language": "ko", "preset": "fast", "rules": {}}.items()
    assert settings["book"] == {"manner": "Yi Sang"}


def test_the_manuals_example_runs(tmp_path, server, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("manuscript/01-01-s1-1.md ")
    assert (tmp_path / "book.epub").exists()


def test_closing_a_run_cancels_it_and_frees_the_story(tmp_path, server):
    book = new_book(tmp_path, Wishes(chapters=3, words=900, model="openai:scripted"), Terms(cache="none"))
    work = book.run()
    assert next(event for event in work if isinstance(event, StageDone)).stage == "poetics"
    assert next(event for event in work if isinstance(event, SceneWritten)).scene == "s1-1"
    work.close()
    assert finish(Book(tmp_path).run()).stopped == "finished"
    assert (written(tmp_path), len(server.requests)) == (SCENES, 19)


def test_a_longer_book_is_detailed_as_the_writing_comes_near(tmp_path, monkeypatch):
    def detail(*numbers):
        return [plans.chapters(*(plans.chapter(n, plans.draft(f"s{n}-1")) for n in numbers)), plans.SOUND]

    with ScriptedBook() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        server.replies = [plans.outline(plans.arc(1, 6)), *detail(1, 2, 3), *detail(4, 5, 6)]
        book = Book(plans.book(tmp_path, chapters=6, more="words = 900"))
        finish(book.make("plan"))
        assert (finish(book.write()).stopped, server.replies) == ("finished", [])
    assert written(tmp_path) == [f"s{n}-1" for n in range(1, 7)]
    assert server.kinds()[3:12] == [*["draft", "read", "review"] * 2, "other", "other", "draft"]


def test_plan_on_a_finished_book_advises_only_what_works(tmp_path, server):
    lay_out(tmp_path, scene("end"))
    put(tmp_path, "plan.yaml", "arcs: [{name: All, chapters: [1, 1]}]\n")
    ran = run(tmp_path, "plan")
    assert (ran.code, "--again" in ran.out, server.requests) == (0, False, [])
    assert "set `chapters` under [book] to more than 1" in ran.out and "storygraph compile" in ran.out
