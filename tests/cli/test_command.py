import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from stories import found, lay_out, run, scene

ROOT = Path(__file__).parents[2]
SOURCES = ("cli", "cypher", "engine", "examples", "schema")
STOVE = 'Nance opened the stove.\n\n"Not the book," said Lubek.\n'


def python(*arguments, **more):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=True, **more)


def test_help_loads_no_heavy_library():
    shown = python("-X", "importtime", "-c", "from storygraph.cli.main import main; main()", "--help")
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in shown.stderr.splitlines()}
    assert "write" in shown.stdout
    assert not loaded & {"kglite", "neomodel", "networkx", "numpy", "openai", "pydantic", "spacy", "xllamacpp", "yaml"}


def test_the_story_is_the_nearest_folder_upward(tmp_path, monkeypatch):
    monkeypatch.chdir(lay_out(tmp_path, scene("one", "dies cole", "acts cole")) / "manuscript")
    assert run(None, "check").code == 1


def test_output_is_utf8_whatever_the_locale(tmp_path):
    lay_out(tmp_path, entities=[{"id": "kim", "kind": "character", "name": "김 첨지"}])
    command = ("-c", "from storygraph.cli.main import main; main()", "query", "MATCH (c:Character) RETURN c.name")
    shown = python(*command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, encoding="utf-8")
    assert "김 첨지" in shown.stdout


def test_a_folder_that_is_no_story_is_refused(tmp_path):
    ran = run(tmp_path, "check")
    assert (ran.code, "storygraph init" in ran.err) == (2, True)


def test_the_demo_catches_the_slip_and_writes_the_next_scene(tmp_path, provider):
    provider.replies.append(STOVE)
    ran = run(None, "demo", tmp_path / "copy", "--model", "openai:scripted", "--reader", "rules")
    assert ran.code == 0, ran.err
    assert ran.out.index("dead-character") < ran.out.index("No findings.") < ran.out.index("Not the book")
    assert (tmp_path / "copy/manuscript/04-01-the-stove.md").read_text() == STOVE
    assert len(list((tmp_path / "copy/structural").glob("*.md"))) == 8
    assert found(tmp_path / "copy") == []
    assert run(None, "demo", tmp_path / "copy").code == 2


def test_an_edit_to_the_example_is_read_and_caught(tmp_path):
    run(None, "init", tmp_path, "--example")
    assert run(tmp_path, "check", "--json").json["edited"] == []
    with (tmp_path / "manuscript/03-02-the-stamp.md").open("a") as prose:
        prose.write('\n"Burn it," Wilf said.\n')
    assert run(tmp_path, "sync", "--reader", "rules").code == 1


@pytest.fixture
def wheel(tmp_path):
    """Built from a copy, so that no build folder is left in the checkout."""
    source = tmp_path / "source"
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source)
    return next(tmp_path.glob("*.whl"))


def test_the_wheel_holds_everything_and_works_outside_the_checkout(wheel, tmp_path, provider):
    files = (path for folder in SOURCES for path in (tmp_path / "source" / folder).rglob("*") if path.is_file())
    wanted = {f"storygraph/{path.relative_to(tmp_path / 'source').as_posix()}" for path in files}
    assert wanted == {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name}

    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    # -S leaves out the editable install's import hook; the libraries still come from this environment.
    libraries = [entry for entry in sys.path if entry.endswith("site-packages")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), *libraries])}
    provider.replies += [STOVE, {"summary": "Lubek saves the book.", "facts": []}]
    ran = python("-S", site / "bin/storygraph", "demo", "--model", "openai:scripted", cwd=tmp_path, env=environment)
    assert "Saved manuscript/04-01-the-stove.md" in ran.stdout
    assert python("-S", site / "bin/storygraph", "init", "new", cwd=tmp_path, env=environment).stdout
