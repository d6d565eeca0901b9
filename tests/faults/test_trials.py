"""A seeded few of the trials of benchmarks/faults.py, and one test for each fault that the rest have shown."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest
from desk import HAUNTED, SAVED, haunted_reading, mid_book, patch, reading, write
from stories import put, run

from storygraph.engine.writing import drafts

pytestmark = pytest.mark.embedded

FAULTS = Path(__file__).parents[2] / "benchmarks/faults.py"


def test_a_sample_of_each_fault_breaks_no_promise():
    cases = ["--case=write next, repaired", "--case=undo"]
    # In a process of its own, since it forks, and this one has other tests' threads.
    ran = subprocess.run([sys.executable, FAULTS, "--sample=1", *cases], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "| all | 10 |" in ran.stdout


def full_at(monkeypatch, is_refused):
    write_bytes = Path.write_bytes

    def refusing(path, data):
        if is_refused(path):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", refusing)


def test_a_disk_that_fills_during_a_call_costs_no_reply(tmp_path, provider, monkeypatch):
    with monkeypatch.context() as disk:
        full_at(disk, lambda path: provider.requests)
        ran = write(mid_book(tmp_path), provider, HAUNTED.partition('\n"Ask')[0], arguments=["--json"])
    assert (ran.code, "02-01-supper.md: No space left" in ran.err) == (2, True)
    (tmp_path / ".storygraph/replies.sqlite").unlink()
    assert write(tmp_path, provider, reading()).code == 0
    assert len(provider.requests) == 2


def test_a_change_that_a_full_disk_holds_up_says_that_it_is_recorded(tmp_path, monkeypatch):
    run(mid_book(tmp_path), "rewind", "flood")
    with monkeypatch.context() as disk:
        full_at(disk, lambda path: path.parent.name == "manuscript")
        assert "01-02-wake.md: No space left on device. Nothing is lost" in run(tmp_path, "undo").err
    assert run(tmp_path, "check").code == 0
    assert (tmp_path / "manuscript/01-02-wake.md").exists()


def test_a_repair_that_is_cut_short_is_not_taken_for_the_authors_edit(tmp_path, provider, monkeypatch):
    save_prose = drafts.Draft.save_prose

    def save_and_stop(draft, prose):
        save_prose(draft, prose)
        if "Nobody" in prose:
            raise KeyboardInterrupt

    with monkeypatch.context() as stopping:
        stopping.setattr(drafts.Draft, "save_prose", save_and_stop)
        mended = patch('"Ask me," said Cole.', "Nobody spoke.")
        assert write(mid_book(tmp_path), provider, HAUNTED, haunted_reading(), mended).code == 130
    assert write(tmp_path, provider, reading()).code == 0
    assert "Nobody spoke." in (tmp_path / SAVED).read_text()
    assert "openai:scripted; repaired in 1 round" in (tmp_path / "ATTRIBUTION.md").read_text()


def test_the_next_writer_sweeps_up_after_one_that_was_killed(tmp_path):
    for file in (".storygraph/writing", ".storygraph/.gitignore", "manuscript/.71-0.saving", "manuscript/.my.saving"):
        put(mid_book(tmp_path), file, "")
    assert run(tmp_path, "save", "after").code == 0
    assert [path.name for path in tmp_path.rglob("*.saving")] == [".my.saving"]
    assert (tmp_path / ".storygraph/.gitignore").read_text() == "*\n"
