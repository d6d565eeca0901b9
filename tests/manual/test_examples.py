"""The manual's code blocks, tried as docs/development.md describes."""

import argparse
import json
import re
import runpy
import shlex
import sys
from functools import cache
from pathlib import Path

import docx
import pytest
import yaml
from pages import PAGES, ROOT, blocks, spans
from stories import run
from typer.main import get_command

from storygraph.cli.main import application
from storygraph.engine.record.documents import read_settings, read_yaml
from storygraph.engine.writing.demo import copy_example, plant_slip
from storygraph.schema.facts import SceneFacts
from storygraph.schema.plan import Plan
from storygraph.schema.structure import Structure
from storygraph.schema.waivers import Waivers

pytestmark = pytest.mark.no_graph

# They serve until stopped, need a server or a download, or name what only an earlier answer would have made.
ONLY_PARSED = re.compile(
    r"^(studio|browse|mcp|demo|waive|accept 2|seed --plot|review --accept)\b|--watch|--model (local|openai)|NEO4J_"
)
OTHER_PROGRAMS = {"cd", "claude", "cypher-shell", "docker", "make", "pip", "pytest", "python", "source"}
SHAPES = {"arcs": Plan, "chapters": Plan, "about": Structure, "when": SceneFacts, "literary": SceneFacts}
MANUSCRIPT = (ROOT / "examples/story/manuscript/03-01-black-drove.md").read_text(encoding="utf-8").split("\n\n")


def examples(page):
    """Each command, in words, with what it is shown to print, if anything."""
    for language, text in blocks(page, "sh", "console"):
        if language == "console":
            line, _, shown = text.removeprefix("$ ").partition("\n")
            yield shlex.split(line), shown
        else:
            yield from ((shlex.split(part, comments=True), None) for part in re.split(r"\n| && ", text.strip()))


def program_of(words):
    """Without the variables, or the wrapper, that come before it."""
    words = words[2:] if words[0] == "unshare" else words
    return next(words[at:] for at, word in enumerate(words) if not re.match(r"[A-Z0-9_]+=", word))


@cache
def commands():
    return get_command(application())


def parse(words):
    """Raises what the command line would say of these arguments, and runs nothing."""
    command, name = commands(), "storygraph"
    while hasattr(command, "commands"):
        at = 2 if words[:1] == ["-C"] else 0
        if not words[at:] or words[at].startswith("-"):
            break
        name, words = words[at], words[at + 1 :]
        command = command.commands[name]
    command.make_context(name, list(words))


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """In a copy of the example story, with `manual` for every model."""
    story = tmp_path / "story"
    copy_example(story)
    with (story / "story.toml").open("a", encoding="utf-8") as settings:
        settings.write('model = "manual"\n')
    monkeypatch.chdir(story)
    return story


def supply(words):
    """The reader's own manuscript, where a command names one."""
    for file in (Path(word) for word in words if word.endswith((".docx", ".txt")) and "-o" not in words):
        file.parent.mkdir(exist_ok=True)
        if file.suffix == ".txt":
            file.write_text("\n\n".join(MANUSCRIPT), encoding="utf-8")
            continue
        document = docx.Document()
        for paragraph in MANUSCRIPT:
            document.add_paragraph(paragraph)
        document.save(file)


def is_run(words):
    return program_of(words)[0] == "storygraph" and not ONLY_PARSED.search(" ".join(words).removeprefix("storygraph "))


@pytest.mark.parametrize("page", [page for page in PAGES if any(is_run(words) for words, _ in examples(page))])
def test_the_commands_of_a_page_run_in_order_and_print_what_it_shows(page, desk, monkeypatch):
    for words, shown in examples(page):
        if words[0] == "cd":
            monkeypatch.chdir(words[1])
        elif is_run(words):
            supply(words)
            # A new book has no settings yet to name the model in.
            ran = run(None, *words[1:], *(["--model", "manual"] if words[1] == "new" else []))
            assert ran.code in (0, 4), f"{shlex.join(words)}\n{ran.err}{ran.out}"
            assert ran.code == 0 or any(desk.rglob("*.prompt.md"))
            assert shown is None or (ran.err + ran.out).split() == shown.split()


@pytest.mark.parametrize("page", PAGES)
def test_each_command_is_accepted_by_the_parser(page):
    for words in (program_of(words) for words, _ in examples(page)):
        assert words[0] in {"storygraph", *OTHER_PROGRAMS}
        if "storygraph" in words[:1] or "--" in words:
            parse(words[words.index("--") + 2 :] if words[0] != "storygraph" else words[1:])
        if words[0] == "make":
            assert f"\n{words[1]}:" in (ROOT / "Makefile").read_text(encoding="utf-8")
    for _, text in blocks(page, "json"):
        parse(json.loads(text)["mcpServers"]["storygraph"]["args"])


def test_each_command_and_option_in_running_text_exists():
    def options_of(command):
        inner = (name for one in getattr(command, "commands", {}).values() for name in options_of(one))
        return {*inner, *(name for parameter in command.params for name in parameter.opts)}

    known, wrong = options_of(commands()) | {"--help"}, []
    for page in set(PAGES) - {"docs/development.md", "docs/figures.md", "docs/installing.md"}:
        for text in (span.content for span in spans(page, "code_inline")):
            first, second, *_ = (*text.split(), "", "")
            if first == "storygraph" and second[:1].islower() and second not in commands().commands:
                wrong.append((page, text))
            if first in ("storygraph", *commands().commands) or first.startswith("--"):
                wrong += [(page, option) for option in re.findall(r"--[a-z][a-z-]+", text) if option not in known]
    assert wrong == []


def test_each_benchmark_accepts_the_arguments_that_it_is_shown_with(monkeypatch):
    class Parsed(Exception):
        pass

    def parse_and_stop(parser, real=argparse.ArgumentParser.parse_args):
        raise Parsed(real(parser))

    lines = [program_of(words) for page in PAGES for words, _ in examples(page)]
    lines += [
        shlex.split(span.content) for span in spans("docs/figures.md", "code_inline") if "python " in span.content
    ]
    scripts = [words[1:] for words in lines if words[0] == "python" and words[1].startswith("benchmarks/")]
    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", parse_and_stop)
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    assert scripts
    for script, *arguments in scripts:
        if "parse_args" in (ROOT / script).read_text(encoding="utf-8"):
            monkeypatch.setattr(sys, "argv", [script, *arguments])
            with pytest.raises(Parsed):
                runpy.run_path(str(ROOT / script), run_name="__main__")


@pytest.mark.parametrize("page", PAGES)
def test_each_block_names_its_language_and_each_file_shown_loads(page):
    for language, text in blocks(page):
        assert language in ("sh", "console", "toml", "yaml", "json", "python", "cypher", "sparql", "text", "markdown")
        if language == "toml":
            read_settings(text.encode())
        elif language == "yaml":
            typed = yaml.safe_load(text)
            read_yaml(Waivers if isinstance(typed, list) else SHAPES[next(iter(typed))], page, text.encode())


def test_no_program_or_query_stands_on_a_page_whose_blocks_no_test_runs():
    found = {
        (Path(page).stem, language) for page in PAGES for language, _ in blocks(page, "python", "cypher", "sparql")
    }
    assert found == {
        ("python", "python"),  # authoring/test_new.py
        ("neo4j", "python"),  # graph/test_server.py
        ("graph", "cypher"),  # graph/test_query.py
        ("checking", "cypher"),  # continuity/test_own_rules.py
        ("exports", "sparql"),  # exchange/test_rdf.py
    }


def test_the_readmes_finding_is_the_one_that_the_demo_plants(desk):
    plant_slip(desk)
    [(_, shown)] = blocks("README.md", "text")
    assert run(None, "check").out.startswith(shown)


def test_a_demo_that_waits_for_an_answer_prints_the_command_that_goes_on(tmp_path):
    demo = run(None, "demo", tmp_path / "my demo", "--model", "manual")
    again = run(None, *shlex.split(re.search(r"`storygraph (-C .*)`", demo.out)[1]))
    assert (demo.code, again.code) == (4, 4)
    assert len(list(tmp_path.rglob("*.prompt.md"))) == 1
