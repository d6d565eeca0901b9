import re

from stories import found, put, run


def test_a_new_story_is_sound_and_empty(tmp_path):
    assert run(None, "init", tmp_path / "low-water").code == 0
    assert found(tmp_path / "low-water") == []
    assert 'title = "Low Water"' in (tmp_path / "low-water/story.toml").read_text()
    assert run(tmp_path / "low-water", "brief").code == 0


def test_every_commented_example_is_valid_once_the_marks_are_removed(tmp_path):
    run(None, "init", tmp_path)
    for file, start in (("bible.yaml", "entities:"), ("plan.yaml", "chapters:"), ("waivers.yaml", "- {")):
        text = (tmp_path / file).read_text()
        put(tmp_path, file, re.sub(r"(?m)^# ?", "", text[text.index(f"# {start}") :]))
    put(tmp_path, "story.toml", re.sub(r"(?m)^# (?=\[|\w+ = )", "", (tmp_path / "story.toml").read_text()))
    assert "Oda finds the ticket" in run(tmp_path, "brief").out
    put(tmp_path, "facts/low-water.yaml", (tmp_path / "facts/README.md").read_text().split("```")[1][4:])
    put(tmp_path, "manuscript/01-01-low-water.md", "Oda went down to the slip. She took it out of his hand.")
    assert found(tmp_path) == []


def test_init_overwrites_nothing(tmp_path):
    put(tmp_path, "POETICS.md", "Mine.")
    assert run(None, "init", tmp_path, "--title", 'The "Weir"').code == 0
    assert (tmp_path / "POETICS.md").read_text() == "Mine."
    assert 'The "Weir"' in run(tmp_path, "brief").out
    assert run(None, "init", tmp_path).code == 2


def test_a_bad_language_makes_no_story(tmp_path):
    assert run(None, "init", tmp_path / "new", "--language", "elvish").code == 2
    assert not (tmp_path / "new").exists()


def test_an_authors_gitignore_gains_the_file_of_keys(tmp_path):
    (tmp_path / ".gitignore").write_text("*.bak")
    assert run(None, "init", tmp_path).code == 0
    assert (tmp_path / ".gitignore").read_text() == "*.bak\n.env\n"
