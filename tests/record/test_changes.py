"""A change is whole or not at all, can be taken back, and has one writer."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Barrier
from unittest.mock import patch

import pytest
from stories import found, lay_out, put, run, scene

from storygraph.engine.authoring.score_sheet import Asked, sheet_for
from storygraph.engine.errors import BadInput, StoryBusy, StorygraphError
from storygraph.engine.record.changes import changes_made, commit, current_files, redo, undo
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.saving import write_bytes

PROSE = "manuscript/01-02-supper.md"
CHANGE = {
    PROSE: "Ada spoke.\n",
    "facts/supper.yaml": "pov: ada\n",
    "facts/dawn.yaml": None,
    "story.toml": "format = 1\n",
}


class Killed(BaseException):
    pass


@pytest.fixture
def story(tmp_path):
    return lay_out(tmp_path / "story", scene("dawn", "acts ada"))


@contextmanager
def killed_at(step):
    """From this step on, nothing more reaches the disk, as when the process has died."""
    steps = itertools.count()

    def mortal(action):
        def act(*arguments, **keywords):
            if next(steps) >= step:
                raise Killed
            return action(*arguments, **keywords)

        return act

    with (
        patch.object(Path, "replace", mortal(Path.replace)),
        patch.object(Path, "unlink", mortal(Path.unlink)),
        patch.object(os, "fsync", mortal(lambda descriptor: None)),
    ):
        yield


def interrupted(story, action):
    """A copy of the story for each step at which the action can die."""
    for step in itertools.count():
        copy = shutil.copytree(story, story.with_name(f"killed-{step}"))
        try:
            with killed_at(step):
                action(copy)
        except Killed:
            yield copy
        else:
            return


def test_a_change_is_made_and_taken_back(story):
    before = current_files(story)
    commit(story, "write supper", CHANGE)
    assert {file: current_files(story).get(file) for file in CHANGE} == {
        file: text and text.encode() for file, text in CHANGE.items()
    }
    undone = undo(story)
    assert (undone.what, set(undone.files)) == ("write supper", set(CHANGE))
    assert current_files(story) == before
    assert redo(story).what == "write supper"
    assert (story / PROSE).read_text() == "Ada spoke.\n"


def test_undo_goes_back_one_change_at_a_time(story):
    for word in ("one", "two", "two", "three"):
        commit(story, word, {PROSE: word})
    assert [undo(story).what, undo(story).what] == ["three", "two"]
    commit(story, "four", {PROSE: "four"})
    assert [undo(story).what, undo(story).what] == ["four", "one"]
    assert changes_made(story) == 9
    with pytest.raises(StorygraphError, match="nothing to undo"):
        undo(story)


def test_pitfall_3_a_commit_that_dies_at_any_write_is_whole_or_absent(story):
    before, outcomes = current_files(story), []
    after = {file: text.encode() for file, text in CHANGE.items() if text} | {
        file: data for file, data in before.items() if file not in CHANGE
    }
    for copy in interrupted(story, lambda folder: commit(folder, "write supper", CHANGE)):
        outcomes.append([before, after].index(current_files(copy)))
        if outcomes[-1]:
            undo(copy)
            assert current_files(copy) == before
    assert outcomes == sorted(outcomes) and set(outcomes) == {0, 1}


def test_pitfall_3_an_undo_that_dies_at_any_write_is_whole_or_absent(story):
    before = current_files(story)
    commit(story, "write supper", CHANGE)
    put(story, PROSE, "Ada sang.\n")
    after, outcomes = current_files(story), []
    for copy in interrupted(story, undo):
        outcomes.append([after, before].index(current_files(copy)))
        assert "Ada sang.\n" in [path.read_text() for path in copy.rglob("*supper*.md")]
    assert outcomes == sorted(outcomes) and set(outcomes) == {0, 1}


def test_running_an_interrupted_undo_again_takes_back_no_more(story):
    commit(story, "first", {"POETICS.md": "No adverbs.\n"})
    commit(story, "second", {PROSE: "Ada spoke.\n"})
    for copy in interrupted(story, undo):
        assert undo(copy).what == "second"
        assert (copy / "POETICS.md").exists() and not (copy / PROSE).exists()


def test_undo_sets_aside_what_the_author_edited_since(story):
    before = current_files(story)
    commit(story, "write supper", CHANGE)
    edits = {"facts/supper.yaml": "pov: bram\n", "facts/dawn.yaml": "pov: cole\n", "story.toml": 'title = "Mine"\n'}
    for file, text in edits.items():
        put(story, file, text)
    (story / PROSE).unlink()
    set_aside = undo(story).set_aside
    assert {file: (story / place).read_text() for file, place in set_aside.items()} == edits
    assert current_files(story) == before


def test_pitfall_7_a_lost_snapshot_stops_only_undo_and_names_the_way_out(story):
    commit(story, "write supper", CHANGE)
    after = current_files(story)
    shutil.rmtree(story / "versions/objects")
    shutil.rmtree(story / ".storygraph")
    with pytest.raises(BadInput, match=r"missing or damaged.*delete versions/changes/000002\.json"):
        undo(story)
    assert current_files(story) == after
    assert found(story) == []
    commit(story, "more", {PROSE: "Ada sang.\n"})
    assert undo(story).what == "more"
    assert current_files(story) == after


@pytest.mark.parametrize("file", ["../outside.md", ".git/config"])
def test_a_history_that_names_a_file_outside_the_record_is_refused(story, file):
    put(story, file, "mine")
    put(
        story, "versions/pending.json", json.dumps({"number": 1, "what": "", "time": "", "files": {file: [None, None]}})
    )
    ran = run(story, "check")
    assert ran.code == 2 and "versions/pending.json" in ran.err and "Delete it" in ran.err
    assert (story / file).read_text() == "mine"


def test_a_second_writer_is_turned_away_until_the_first_has_gone(story):
    program = (
        "import pathlib, sys; from storygraph.engine.record.locks import sole_writer\n"
        "with sole_writer(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, story], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as first:
        first.stdout.readline()
        with pytest.raises(StoryBusy, match="Another storygraph command is changing this story"), sole_writer(story):
            pass
        assert run(story, "check").code == 0
        first.kill()
    with sole_writer(story):
        commit(story, "write supper", CHANGE)
    assert changes_made(story) == 2


def test_deleting_the_cache_lets_no_second_writer_in(story):
    with sole_writer(story):
        shutil.rmtree(story / ".storygraph")
        with pytest.raises(StoryBusy), sole_writer(story):
            pass
        commit(story, "write supper", CHANGE)
    assert run(story, "undo").code == 0


def test_two_threads_that_save_in_one_folder_do_not_swap_their_files(tmp_path):
    together, flush = Barrier(2), os.fsync
    with patch("os.fsync", lambda descriptor: (together.wait(10), flush(descriptor))), ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda name: write_bytes(tmp_path / name, name.encode()), "ab"))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "a", "b": "b"}


def test_a_score_is_of_the_story_with_its_interrupted_change_finished(story):
    with patch("storygraph.engine.record.changes.write_all", side_effect=Killed), pytest.raises(Killed):
        commit(story, "write supper", CHANGE)
    assert sheet_for("supper", Asked(story)).name == "1.2 supper"
