"""`storygraph import`, from the command to the story."""

import io

import pytest
import yaml
from desk import asked, record_of, sheet_of
from stories import fact, found, lay_out, run, scene

from storygraph.engine.record.changes import changes_made

MILL = """The Mill

Chapter 1: The Sluice

"Open it," said Ada Reed. "Now," said Ada.

* * *

"It is _stuck_," said Bram. "Quite stuck," said Bram.

Chapter 2

"Then pull," said Ada, and the water came through the gate and over the wheel at last.

Bram pulled.

Acknowledgments

I thank the millers of Dunmere.
"""
SCENES = ["01-01-the-sluice-1.md", "01-02-the-sluice-2.md", "02-01-chapter-2.md"]


def bring(story, *arguments):
    ran = run(story, "import", *arguments, "--reader", "rules")
    assert ran.code == 0, ran.err
    return ran


def scenes(story):
    return sorted(path.name for path in (story / "manuscript").iterdir())


def read(story, file):
    return (story / file).read_text(encoding="utf-8")


def test_a_book_becomes_read_scenes_and_one_undo_takes_it_back(story, saved):
    before = record_of(story)
    bring(story, saved("mill.txt", MILL))
    assert scenes(story) == SCENES
    assert read(story, f"manuscript/{SCENES[1]}") == '"It is _stuck_," said Bram. "Quite stuck," said Bram.\n'
    assert yaml.safe_load(read(story, "plan.yaml")) == {"chapters": [{"number": 1, "title": "The Sluice"}]}
    assert "Dunmere" in read(story, "uploads/mill/back-matter.md")
    assert read(story, "uploads/mill/original/mill.txt") == MILL
    assert run(story, "check", "--json").json["unread"] == []
    assert "Bram" in read(story, "structural/graph.md")
    assert run(story, "undo").code == 0
    assert record_of(story) == before


def test_a_dry_run_shows_chapters_and_tokens_and_spends_none(story, saved, provider):
    before, path = record_of(story), saved("mill.txt", MILL)
    ran = run(story, "import", path, "--model", "openai:scripted", "--dry-run")
    assert all(words in ran.out for words in ("Chapter 1: The Sluice", "2 chapters, 3 scenes", "3 calls", "tokens in"))
    shown = run(story, "import", path, "--model", "openai:scripted", "--dry-run", "--json").json
    assert (shown["imported"], shown["estimate"]["calls"], len(shown["chapters"])) == (False, 3, 2)
    assert (record_of(story), provider.requests, (story / "uploads").exists()) == (before, [], False)


@pytest.mark.parametrize(("typed", "flags", "count"), [("n\n", [], 0), ("y\n", [], 3), ("n\n", ["--yes"], 3)])
def test_a_terminal_is_asked_first(story, saved, monkeypatch, typed, flags, count):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda _: True})
    monkeypatch.setattr("sys.stdin", terminal(typed))
    bring(story, saved("mill.txt", MILL), *flags)
    assert len(scenes(story)) == count


def test_an_interrupted_reading_resumes_and_pays_for_no_scene_twice(story, saved, provider):
    command = ("import", saved("mill.txt", MILL), "--model", "openai:scripted")
    ada = {"id": "ada", "kind": "character", "name": "Ada"}
    provider.replies += [{"summary": "Ada gives an order.", "entities": [ada], "facts": []}, ""]
    stopped = run(story, *command)
    assert (stopped.code, scenes(story), "goes on from here" in stopped.err) == (3, SCENES, True)
    paid = len(provider.requests)
    provider.replies += [{"summary": "It sticks.", "facts": []}, {"summary": "It opens.", "facts": []}]
    resumed = run(story, *command)
    assert (resumed.code, scenes(story), len(provider.requests) - paid) == (0, SCENES, 2)
    assert "2 calls" in resumed.out
    assert "Ada gives an order." in asked(provider, paid)
    assert sheet_of(story, "chapter-2")["summary"] == "It opens."


def test_the_same_book_again_adds_nothing_even_after_edits(story, saved):
    bring(story, saved("mill.txt", MILL))
    (story / "manuscript" / SCENES[2]).write_text("All of it is new.\n")
    before, changes = record_of(story), changes_made(story)
    assert "Nothing was changed" in bring(story, saved("copy.md", MILL)).out
    assert (record_of(story), changes_made(story)) == (before, changes)


def test_a_later_version_adds_its_new_chapter_and_overwrites_nothing(story, saved):
    bring(story, saved("mill.txt", MILL))
    later = MILL.replace("Bram pulled.", "Bram heaved.").replace(
        "Acknowledgments", "Chapter 3\n\nIt rained.\n\nGlossary"
    )
    shown = bring(story, saved("mill.txt", later), "--json").json
    assert [chapter["state"] for chapter in shown["chapters"]] == ["present", "revised", "new"]
    assert scenes(story) == [*SCENES, "03-01-chapter-3.md"]
    assert "Bram pulled." in read(story, f"manuscript/{SCENES[2]}")
    assert "Bram heaved." in read(story, shown["set_aside"]["revised chapters"])


def test_chapters_follow_the_storys_own_and_take_no_id_or_title_of_the_authors(tmp_path, saved):
    plan = [{"number": 2, "title": "Mine", "scenes": [{"id": "rain"}]}]
    story = lay_out(tmp_path / "story", scene("flood", "acts ada"), plan=plan)
    bring(
        story,
        saved(
            "more.md", "# Prologue\n\nIt was dry.\n\n# Flood\n\nIt rose.\n\n# Rain\n\nIt fell.\n\n# Ada\n\nShe sat.\n"
        ),
    )
    assert scenes(story) == [
        "01-01-flood.md",
        "02-01-prologue.md",
        "03-01-flood-3.md",
        "04-01-rain-4.md",
        "05-01-ada-5.md",
    ]
    assert [chapter["title"] for chapter in yaml.safe_load(read(story, "plan.yaml"))["chapters"]][:2] == [
        "Mine",
        "Flood",
    ]


def test_the_authors_bible_survives_and_clashes_are_listed(tmp_path, saved):
    """Pitfall 8."""
    story = lay_out(tmp_path / "story", bible=["dies cole", fact("trait ada", key="eye colour", value="green")])
    bible = read(story, "bible.yaml")
    ran = bring(story, saved("1.md", 'Ada had brown eyes.\n\n"Open the sluice," said Cole.\n'))
    assert read(story, "bible.yaml") == bible
    assert sorted(found(story)) == [("dead-character", "chapter-1"), ("trait-conflict", "chapter-1")]
    assert all(words in ran.out for words in ("dead-character", "trait-conflict", "bible.yaml"))


def test_a_prologue_is_chapter_0_and_a_new_story_takes_the_books_language(story, saved):
    prose = "Der Müller und die Frau gingen nicht mit, und sie sah sich das Rad an.\n\n" * 5
    bring(story, saved("mühle.txt", f"Prolog\n\nEs regnete.\n\nErstes Kapitel: Die Mühle\n\n{prose}"))
    assert scenes(story) == ["00-01-prologue.md", "01-01-die-mühle.md"]
    assert 'language = "de"  # an ISO code' in read(story, "story.toml")


@pytest.mark.parametrize("in_place", [False, True])
def test_a_narracode_project(story, saved, tmp_path, in_place):
    files = {
        "POETICS.md": "# Poetics\n\nNo weather.\n",
        "ATTRIBUTION.md": "# Attribution\n\nEli Reed, with a model.\n",
        "structural/graph.md": "Ada is dead, says this note.\n",
        "drafts/1-the-sluice.md": "Ada opened the sluice.\n",
        "drafts/3-the-weir.md": "A first try.\n",
        "drafts/3a-the-weir.md": "A second try.\n",
        "drafts/10-the-sale.md": "# The Sale\n\nBram sold the mill.\n",
        "versions/v1/drafts/1-the-sluice.md": "An old snapshot.\n",
    }
    for name, text in files.items():
        project = saved(f"../story/{name}" if in_place else name, text)
    project = story if in_place else tmp_path / "desk"
    assert "gives way to its later variant, 3a" in bring(story, project).out
    assert scenes(story) == ["01-01-the-sluice.md", "02-01-the-weir.md", "03-01-the-sale.md"]
    assert read(story, "manuscript/02-01-the-weir.md") == "A second try.\n"
    assert read(story, "POETICS.md") == files["POETICS.md"]
    assert read(story, "ATTRIBUTION.md").count("Eli Reed") == 1
    for name in ("structural/graph.md", "drafts/3-the-weir.md"):
        assert read(story, f"uploads/{project.name}/original/{name}") == files[name]
    assert "says this note" not in read(story, "structural/graph.md")
    assert "Nothing was changed" in bring(story, project).out


@pytest.mark.parametrize(
    ("opening", "named"),
    [
        ("By Ella B. Argo", "lost-ledger"),
        ("*by Ella Argo*", "lost-ledger"),
        ("BY ELLA ARGO\n\nThe Weir", "the-weir"),
        ("# The Weir\n\n## By Ella Argo", "the-weir"),
        ("By the Weir", "by-the-weir"),
        ("# By Still Waters", "by-still-waters"),
    ],
)
def test_a_byline_names_no_scene(story, saved, opening, named):
    bring(story, saved("lost-ledger.md", f"{opening}\n\nThe wheel turned all night, and nobody came to see why.\n"))
    assert scenes(story) == [f"01-01-{named}.md"]
    assert "argo" not in read(story, "plan.yaml").lower()
    assert "argo" not in opening.lower() or "argo" in next(story.rglob("front-matter.md")).read_text().lower()


@pytest.mark.parametrize("heading", ["Chapter 1", "Chapter 1: The Sluice"])
def test_the_plans_arcs_outlast_an_import(story, saved, heading):
    arcs = [{"name": "Rise", "chapters": [1, 3]}]
    (story / "plan.yaml").write_text(yaml.safe_dump({"arcs": arcs}))
    bring(story, saved("mill.md", f"# {heading}\n\nAda ran home.\n"))
    assert yaml.safe_load(read(story, "plan.yaml"))["arcs"] == arcs
