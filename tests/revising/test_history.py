"""Going back loses nothing, and costs only what changed."""

import random
import shutil

import pytest
import yaml
from desk import asked, record_of, write
from stories import fact, found, lay_out, put, run, scene

from storygraph.engine.record import changes
from storygraph.engine.record.folder import MAX_FILE_BYTES
from storygraph.engine.record.versions import History

DAWN, NOON = "manuscript/01-01-dawn.md", "manuscript/01-02-noon.md"


@pytest.fixture
def story(tmp_path):
    return lay_out(tmp_path, scene("dawn", prose="One.\n\nTwo.\n\nThree.\n"), scene("noon", prose="Noon.\n"))


def stored_bytes(folder):
    return sum(path.stat().st_size for path in (folder / "versions").rglob("*") if path.is_file())


def test_restore_brings_back_a_saved_version_and_keeps_the_edits_that_it_covers(story):
    saved = record_of(story)
    assert run(story, "save", "First Draft").code == 0
    assert (story / "versions/saved/first-draft.json").exists()
    put(story, DAWN, b"\xef\xbb\xbfMine.\r\n")
    put(story, "manuscript/01-03-dusk.md", "Dusk.\n")
    put(story, "bible.yaml", "entities: [broken")
    (story / NOON).unlink()
    edited = record_of(story)
    assert run(story, "restore", "first draft", "--json").json["kept_as"] == 2
    assert record_of(story) == saved
    run(story, "undo")
    assert record_of(story) == edited
    run(story, "redo")
    run(story, "restore", "2", "1.1", "dusk")
    assert record_of(story) == saved | {file: edited[file] for file in (DAWN, "manuscript/01-03-dusk.md")}


@pytest.mark.no_graph
def test_history_and_diff_show_edits_changes_and_labels(story):
    run(story, "save", "start")
    put(story, DAWN, "One.\n\nTwo more.\n\nThree.\n")
    assert "-Two.\n+Two more." in run(story, "diff").out
    assert run(story, "diff", "--words").out == f"{DAWN}:3: Two{{+ more+}}.\n"
    assert run(story, "history", "--json").json["edited"] == [DAWN]
    changes.commit(story, "cut noon", {NOON: None})
    versions = run(story, "history", "--json").json["versions"]
    assert [(one["what"], one["labels"]) for one in versions] == [
        ("cut noon", []),
        ("edits by hand", []),
        ("the story as first found", ["start"]),
    ]
    for arguments, files in [((), [NOON]), (("start",), [DAWN, NOON]), (("1", "2"), [DAWN])]:
        assert [one["file"] for one in run(story, "diff", *arguments, "--json").json] == files
    assert "“start”" in run(story, "history", "-n", 1).out


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("save", "12"), "more than a number"),
        (("save", " "), "more than a number"),
        (("save", "START"), "already names version 1"),
        (("restore", "strat"), "Did you mean “start”?"),
        (("restore", "9"), "no version '9'"),
        (("restore", "1", "dusk"), "a file or a scene 'dusk'"),
        (("rewind", "dwan"), "Did you mean 'dawn'?"),
        (("redo",), "nothing to redo"),
        (("undo",), "nothing to undo"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(story, arguments, cause):
    run(story, "save", "start")
    put(story, DAWN, "Mine.\n")
    before, ran = record_of(story), run(story, *arguments)
    assert (ran.code, record_of(story)) == (2, before)
    assert cause in ran.err


@pytest.mark.no_graph
def test_undo_and_redo_leave_a_later_edit_to_other_lines_in_place(story):
    changes.commit(story, "change", {DAWN: "Uno.\n\nTwo.\n\nThree.\n"})
    put(story, DAWN, "Uno.\n\nTwo.\n\nThree, mine.\n")
    put(story, NOON, "Mine too.\n")
    assert changes.undo(story).blended == (DAWN,)
    assert (story / DAWN).read_text() == "One.\n\nTwo.\n\nThree, mine.\n"
    put(story, DAWN, "One.\n\nTwo, mine.\n\nThree, mine.\n")
    changes.redo(story)
    assert (story / DAWN).read_text() == "Uno.\n\nTwo, mine.\n\nThree, mine.\n"
    assert (story / NOON).read_text() == "Mine too.\n"


@pytest.mark.no_graph
def test_whatever_the_author_once_had_is_in_some_version(story):
    chance, had = random.Random(5), []
    for step in range(30):
        action = chance.choice(["edit", "commit", "undo", "undo", "redo"])
        file = chance.choice([DAWN, NOON])
        standing, undone = changes.journal.stacks(changes.journal.entries(story))
        if action == "edit":
            put(story, file, f"By hand, {step}.\n")
            continue
        before = record_of(story)
        if action == "commit":
            changes.commit(story, "change", {file: f"By storygraph, {step}.\n"})
        elif standing if action == "undo" else undone:
            getattr(changes, action)(story)
        else:
            continue
        had.append(before)
    history, now = History(story), record_of(story)
    versions = [now | {one.file: one.after for one in history.between(None, entry)} for entry in history.entries]
    assert len(had) > 10 and all(state in versions for state in had)


@pytest.mark.no_graph
def test_storage_grows_with_what_changed(tmp_path):
    chance = random.Random(1)
    for number in range(1, 201):
        put(tmp_path, f"manuscript/01-{number:03}-s{number}.md", chance.randbytes(2500).hex())
    credits = "".join(f"- scene {number}: drafted by {chance.randbytes(30).hex()}\n" for number in range(1500))
    put(tmp_path, "story.toml", "format = 1\n")
    put(tmp_path, "ATTRIBUTION.md", credits)
    book = sum(map(len, record_of(tmp_path).values()))
    changes.snapshot(tmp_path)
    first = stored_bytes(tmp_path)
    assert first < 1.05 * book
    for number in range(1, 21):
        credits += f"- rewritten, {number}\n"
        changed = {f"manuscript/01-{number:03}-s{number}.md": chance.randbytes(2500).hex(), "ATTRIBUTION.md": credits}
        changes.commit(tmp_path, "rewrite", changed)
        assert run(tmp_path, "save", f"take {number}").code == 0
    # The long file is stored once more, in pieces. After that a version costs its scene and a piece.
    assert stored_bytes(tmp_path) - first < len(credits) + 20 * (5000 + 8000)
    assert changes.undo(tmp_path) and (tmp_path / "ATTRIBUTION.md").read_text().endswith("rewritten, 19\n")


@pytest.mark.no_graph
def test_a_change_may_hold_an_upload_larger_than_a_storys_file(story):
    changes.commit(story, "import", {"uploads/book.epub": bytes(MAX_FILE_BYTES + 1)})
    assert changes.undo(story).files == ("uploads/book.epub",)


@pytest.mark.parametrize("loss", ["versions/changes/000001.json", "versions/objects", "damage"])
def test_pitfall_7_after_a_loss_old_versions_are_refused_and_new_ones_are_whole(story, loss):
    run(story, "save", "one")
    changes.commit(story, "change", {DAWN: "Changed.\n"})
    changes.commit(story, "change", {DAWN: "Again.\n"})
    if loss == "damage":
        put(story, "versions/changes/000001.json", "<<<<<<< HEAD")
    else:
        (shutil.rmtree if loss.endswith("objects") else type(story).unlink)(story / loss)
    before, ran = record_of(story), run(story, "restore", "2")
    assert (ran.code, record_of(story)) == (2, before) and "from git or a backup" in ran.err
    run(story, "save", "two")
    shutil.rmtree(story / "manuscript")
    assert run(story, "restore", "two").code == 0 and record_of(story) == before


def storm(folder, plan):
    later = [
        {"id": "zed", "kind": "character", "name": "Zedekiah"},
        {"id": "ada", "aliases": ["the Widow"]},
        {"id": "dora", "same_as": "bram"},
        {"id": "poison", "kind": "secret", "name": "The tea was poisoned", "known_by": ["bram"]},
        {"id": "inquiry", "kind": "thread", "name": "Who poisoned the tea"},
    ]
    return lay_out(
        folder,
        scene("dawn", "acts ada", "acts bram", summary="Ada and Bram wake."),
        scene("noon", "acts zed", "learns ada poison", entities=later, summary="A stranger calls."),
        scene("dusk", "dies ada", fact("thread inquiry", status="introduced"), summary="Ada is killed."),
        plan=plan,
        settings='model = "openai:scripted"\n',
    )


@pytest.mark.parametrize(
    "plan",
    [
        None,
        [{"number": 1, "scenes": [{"id": "dawn"}, {"id": "noon", "cast": ["ada", "zed"], "reveals": ["poison"]}]}],
        [{"number": 1, "summary": "Ada is killed."}, {"number": 2, "scenes": [{"id": "wake", "pov": "zed"}]}],
    ],
)
def test_pitfall_1_after_a_rewind_she_is_alive_and_the_next_scene_is_the_second(tmp_path, provider, plan):
    story = storm(tmp_path, plan)
    before = record_of(story)
    assert run(story, "rewind", "1.1", "--dry-run", "--json").json["removed"] == ["noon", "dusk"]
    assert record_of(story) == before
    assert run(story, "rewind", "dawn").code == 0
    replies = [] if plan else [{"id": "walk", "goal": "Ada walks.", "cast": ["ada"]}]
    assert write(story, provider, *replies, '"Good day," said Ada.\n', arguments=["--reader", "rules"]).code == 0
    told = "\n".join(asked(provider, number) for number in range(len(provider.requests)))
    assert "Ada Quill" in told
    assert not [
        word
        for word in ("Zedekiah", "Widow", "oison", "killed", "stranger", "dead", "Dora")
        if word in told.split("# The story so far")[-1]
    ]
    assert len(list(story.glob("manuscript/01-02-*"))) == 1 and found(story) == []
    run(story, "undo")
    run(story, "undo")
    assert record_of(story) == before


def test_a_rewind_keeps_only_the_name_of_what_an_earlier_scene_needs(tmp_path):
    zed = {"id": "zed", "kind": "character", "name": "Zed", "aliases": ["the Killer"], "description": "He did it."}
    story = lay_out(
        tmp_path,
        scene("dawn", "mentioned zed", when={"before": "noon", "day": 1}),
        scene("noon", "acts zed", entities=[zed]),
    )
    put(story, "facts/cut.yaml", {"entities": [{"id": "ada", "aliases": ["the Widow"]}]})
    assert run(story, "rewind", "dawn").code == 0
    sheet = yaml.safe_load((story / "facts/dawn.yaml").read_text())
    assert (sheet["entities"], sheet["when"]) == ([{"id": "zed", "kind": "character", "name": "Zed"}], {"day": 1})
    assert [path.name for path in story.glob("facts/*")] == ["dawn.yaml"]
    assert "last scene already" in run(story, "rewind", "dawn").out
