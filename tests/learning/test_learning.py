"""From edits to a rule, through the command line."""

import json
import shutil

import pytest
from desk import record_of
from stories import lay_out, put, run

from storygraph.engine.record.changes import commit
from storygraph.engine.views.desk import Desk
from storygraph.engine.views.prospect import brief_for

RULE = "Cut adverbs"
OWN = "\ufeff# Poetics\r\n\r\n- Past tense.  \r\n<!-- mine -->\r\n- Weather first."
SCENES = {
    "one": ("Ada lifted the sluice{}. Water ran under the wheel.\n\nBram counted sacks by the door.\n", " slowly"),
    "two": ("Bram swept the loft{}. Dust hung over the bins.\n\nAda brought up a lantern.\n", " carefully"),
    "three": ("Dora knocked{} at the gate. Nobody came down.\n\nShe left the basket on the step.\n", " softly"),
    "four": ("Ada mended the belt{}. It took until noon.\n\nThe stones began again at one.\n", " patiently"),
}


def drafted(name):
    return SCENES[name][0].format(SCENES[name][1])


def edited(name):
    return SCENES[name][0].format("")


def path_of(story, name, part="manuscript"):
    return story / part / f"01-{list(SCENES).index(name) + 1:02}-{name}.md"


def answer(ran, text):
    assert ran.code == 4, ran.err
    with open(ran.json["answer"], "w", encoding="utf-8") as file:  # noqa: PTH123
        file.write(text)


def read_by_hand(story, *command):
    while (ran := run(story, *command, "--json")).code == 4:
        answer(ran, json.dumps({"summary": "Work at the mill.", "facts": []}))
    assert ran.code == 0, ran.err
    return ran


def draft(story, name):
    """As far as the reading, which waits for its answer."""
    answer(run(story, "write", "next", "--json"), drafted(name))
    assert run(story, "write", "next", "--json").code == 4


def poetics(story):
    return (story / "POETICS.md").read_bytes().decode()


def logs(story):
    return "".join(path.read_text("utf-8") for path in sorted(story.glob("versions/**/edit-observations.md")))


def cut_adverbs(story, *names):
    for name in names:
        path_of(story, name).write_text(edited(name))


def begun(folder):
    plan = [{"number": 1, "scenes": [{"id": name, "goal": "Work."} for name in (*SCENES, "five")]}]
    lay_out(folder, plan=plan, settings='model = "manual"\n')
    put(folder, "POETICS.md", OWN)
    return folder


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    story = begun(tmp_path_factory.mktemp("written"))
    for name in SCENES:
        draft(story, name)
        read_by_hand(story, "write", "next")
    return story


@pytest.fixture
def story(written, tmp_path):
    return shutil.copytree(written, tmp_path / "story", ignore=shutil.ignore_patterns(".storygraph"))


def test_three_edits_of_drafts_that_cut_adverbs_yield_that_rule_whichever_command_sees_them(tmp_path):
    story = begun(tmp_path)
    commands = [("sync",), ("write", "next"), ("accept",), ("save", "trimmed")]
    for count, (name, command) in enumerate(zip(SCENES, commands, strict=True), 1):
        draft(story, name)
        path_of(story, name, "drafts").write_text(edited(name))
        read_by_hand(story, *command)
        assert (logs(story).count("cut adverbs"), poetics(story).count(RULE)) == (count, count >= 3)
        if name == "one":
            read_by_hand(story, "accept")
    assert RULE in next(story.glob("manual/four-draft-*.prompt.md")).read_text("utf-8")


@pytest.mark.parametrize("command", [("sync",), ("save", "trimmed"), ("write", "next"), ("accept",)])
def test_three_edits_of_the_manuscript_yield_it_and_the_next_brief_carries_it(story, command):
    cut_adverbs(story, "one", "two", "three")
    if command == ("accept",):
        put(story, "drafts/01-05-five.md", "Cole came home.\n")
    assert RULE in run(story, *command).err
    assert poetics(story).startswith(OWN)
    assert "Before: “Ada lifted the sluice slowly.” After: “Ada lifted the sluice.”" in logs(story)
    assert "Before: “Bram swept the loft carefully.” After: “Bram swept the loft.”" in poetics(story)
    assert run(story, "brief").out.count(RULE) == 1


def test_check_and_brief_leave_the_record_though_the_brief_foresees_the_rule(story):
    cut_adverbs(story, "one", "two", "three")
    before = record_of(story), sorted(story.glob("versions/**/*"))
    run(story, "check")
    assert RULE in run(story, "brief").out
    with Desk(story).look() as sight:
        assert RULE in brief_for(sight, "", None).text
    assert (record_of(story), sorted(story.glob("versions/**/*"))) == before


def test_long_poetics_do_not_crowd_the_rule_out(story):
    put(story, "POETICS.md", "".join(f"- Commitment number {n} of very many.\n" for n in range(900)))
    cut_adverbs(story, "one", "two", "three")
    assert RULE in run(story, "brief").out


def test_one_edit_never_counts_twice(story):
    cut_adverbs(story, "one", "two")
    for step in (("save", "a"), ("save", "b"), ("restore", "1", "POETICS.md")):
        run(story, *step)
    for label in "cd":
        path_of(story, "one").write_text(drafted("one") + "\n" * (label == "d"))
        run(story, "save", f"back {label}")
        path_of(story, "one").write_text(edited("one") + "\n" * (2 + (label == "d")))
        shutil.rmtree(story / ".storygraph")
        run(story, "save", label)
    assert logs(story).count("adverbs") == 2
    assert RULE not in poetics(story)


def test_an_edit_that_was_taken_back_does_not_count(story):
    run(story, "save", "as drafted")
    cut_adverbs(story, "one", "two")
    run(story, "save", "trimmed")
    run(story, "restore", "as drafted", "one")
    cut_adverbs(story, "three")
    run(story, "save", "again")
    assert RULE not in poetics(story)


def test_three_sittings_at_one_scene_are_three_edits(story):
    file = "manuscript/01-01-one.md"
    text = "Ada slowly rose. Bram sadly sat. Dora quickly left. The wheel went round.\n"
    commit(story, "revise 1.1 one", {file: text})
    for adverb in ("slowly ", "sadly ", "quickly "):
        assert RULE not in poetics(story)
        put(story, file, text := text.replace(adverb, ""))
        run(story, "save", adverb)
    assert RULE in poetics(story)


@pytest.mark.parametrize("how", ["line", "section", "reworded", "undo"])
def test_what_the_author_does_to_a_rule_stands(story, how):
    cut_adverbs(story, "one", "two", "three")
    run(story, "save", "trimmed")
    if how == "undo":
        assert "learn from your edits" in run(story, "undo").out
        assert poetics(story) == OWN
    else:
        lines = poetics(story).splitlines(keepends=True)
        kept = "".join("- Go easy on -ly.\r\n" * (how == "reworded") if RULE in line else line for line in lines)
        put(story, "POETICS.md", OWN if how == "section" else kept)
    left = poetics(story)
    shutil.rmtree(story / ".storygraph")
    shutil.rmtree(story / "versions/edits")
    cut_adverbs(story, "four")
    run(story, "save", "more")
    assert logs(story).count("cut adverbs") == 4
    assert poetics(story) == left


def test_a_second_rule_joins_the_first(story):
    cut_adverbs(story, "one", "two", "three")
    run(story, "save", "trimmed")
    put(story, "POETICS.md", poetics(story).replace(RULE, "Shun adverbs") + "\r\n## Later\r\n- Mine too.\r\n")
    for name in ("one", "two", "three"):
        path_of(story, name).write_text(edited(name).replace(". ", ".\n\n"))
    run(story, "save", "opened out")
    text = poetics(story)
    assert text.index("Shun adverbs") < text.index("shorter paragraphs") < text.index("## Later")
    assert "\n" not in text.replace("\r\n", "")


def test_undo_takes_back_the_scene_and_leaves_the_rule(story):
    cut_adverbs(story, "one", "two", "three")
    put(story, "drafts/01-05-five.md", "Cole came home.\n")
    read_by_hand(story, "accept")
    assert "write 1.5 five" in run(story, "undo").out
    assert RULE in poetics(story)


def test_an_observation_is_no_change_to_undo(story):
    cut_adverbs(story, "one")
    run(story, "save", "trimmed")
    assert "write 1.4 four" in run(story, "undo").out


def test_storygraphs_own_changes_and_typos_are_not_edits(story):
    for name in ("one", "two", "three"):
        commit(story, f"polish {name}", {f"manuscript/{path_of(story, name).name}": edited(name)})
    assert run(story, "rename", "Bram", "Osk", "--yes").code == 0
    path_of(story, "four").write_text(drafted("four").replace("belt", "beltt"))
    run(story, "save", "a slip")
    path_of(story, "four").write_text(drafted("four"))
    run(story, "save", "mended")
    assert (logs(story), poetics(story)) == ("", OWN)


def test_the_authors_own_prose_is_compared_with_no_models(tmp_path):
    story = begun(tmp_path / "story")
    put(tmp_path, "book.md", "".join(f"# Chapter {n}\n\n{drafted(name)}\n" for n, name in enumerate(SCENES, 1)))
    (story / "plan.yaml").unlink()
    assert run(story, "import", tmp_path / "book.md").code in (0, 4)
    for path, name in zip(sorted(story.glob("manuscript/*")), SCENES, strict=True):
        path.write_text(path.read_text().replace(SCENES[name][1], ""))
    run(story, "save", "trimmed")
    assert logs(story) == ""


def test_a_repair_of_a_draft_is_not_an_edit(tmp_path, provider):
    from desk import CLEAN, HAUNTED, haunted_reading, mid_book, patch, reading, write

    story, mend = mid_book(tmp_path), patch('"Ask me," said Cole.', "The fire spat.")
    mend["patches"].append({"old": "Bram slowly shrugged", "new": "Bram shrugged"})
    provider.replies += [HAUNTED.replace("Bram shr", "Bram slowly shr"), haunted_reading(), mend]
    assert write(story, provider, reading()).code == 0
    assert (story / "manuscript/02-01-supper.md").read_text().startswith(CLEAN)
    run(story, "undo")
    run(story, "save", "after")
    assert logs(story) == ""


def test_a_story_that_does_not_load_is_still_saved_and_learns_later(story):
    cut_adverbs(story, "one", "two", "three")
    bible = (story / "bible.yaml").read_bytes()
    put(story, "bible.yaml", "entities: [")
    assert run(story, "save", "broken").code == 0
    put(story, "bible.yaml", bible)
    put(story, "versions/edits/ledger.json", "{")
    run(story, "save", "mended")
    assert RULE in poetics(story)


def test_a_korean_book_gets_its_rule_in_korean(story):
    put(story, "story.toml", 'language = "ko"\nmodel = "manual"\n')
    for name, adverb in (("one", "천천히"), ("two", "조심스럽게"), ("three", "꼬박꼬박")):
        file = f"manuscript/{path_of(story, name).name}"
        commit(story, f"polish {name}", {file: f"민서는 {adverb} 문을 닫았다. 비가 왔다.\n"})
        put(story, file, "민서는 문을 닫았다. 비가 왔다.\n")
    run(story, "save", "다듬음")
    assert "부사를 덜어 내고" in poetics(story)
    assert "고치기 전: “민서는 천천히 문을 닫았다.”" in run(story, "brief").out
