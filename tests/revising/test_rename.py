"""A name changes wherever it is that name, and nowhere else."""

import io

import pytest
from desk import CLEAN, SAVED, mid_book, reading, record_of, write
from stories import fact, found, lay_out, put, run, scene

from storygraph.engine.errors import StoryBusy
from storygraph.engine.events import finish
from storygraph.engine.planning.ownership import authors_fields, filled_in, is_planners, signed
from storygraph.engine.record.loading import current_story
from storygraph.engine.record.reviews import chapter_digest, chapter_summary, review_file
from storygraph.engine.revising.renaming import plan_rename, rename
from storygraph.engine.revising.respelling import Respelling, name_pairs
from storygraph.schema.entities import Entity
from storygraph.schema.plan import PlannedChapter, PlannedScene

# The language, the entity's names, its new name, a text, and what that becomes.
CASES = [
    (
        "en",
        "Tom Hale",
        "Ned Ash",
        "Tom Hale, Tom's hat, TOM! Mr. Hale, _Tom_, Tom\nHale.",
        "Ned Ash, Ned's hat, NED! Mr. Ash, _Ned_, Ned\nAsh.",
    ),
    ("en", "Tom Hale", "Ned Ash", "Tomorrow a tom, an atom, Tom Sawyer, Mrs Hale, Halesworth.", None),
    ("en", "Tom Hale", "Ned Ash", "He was a Hale. Thank Tom.", "He was an Ash. Thank Ned."),
    ("en", "Al", "Bo", "Al also ran. Alas, Al.", "Bo also ran. Alas, Bo."),
    (
        "en",
        "Will",
        "Sam",
        "Will said he will. Will you, Will? Will laughed?",
        "Sam said he will. Will you, Sam? Sam laughed?",
    ),
    ("en", "Will", "Sam", "Will nobody help? Will do. His last Will. Will Ada come?", None),
    ("en", "May", "Sue", "May I? In May, May left.", "May I? In May, Sue left."),
    ("en", "Don", "Ed", "Don't, Don.", "Don't, Ed."),
    ("en", "James", "Tom", "James' hat. ‘Call James’ she said.", "Tom's hat. ‘Call Tom’ she said."),
    ("en", "Captain Hale", "Captain Ilse Marr", "Captain Hale met Hale.", "Captain Ilse Marr met Marr."),
    ("en", "the Captain", "Ilse", "The Captain saw the Captain's cat.", "Ilse saw Ilse's cat."),
    ("en", "Ilse", "the Captain", "Ilse ran. We saw Ilse.", "The Captain ran. We saw the Captain."),
    ("en", "the old sailor", "the cook", "The old sailor, the old sailor.", "The cook, the cook."),
    ("fr", "Zoé", "Léa", "Zoé, Zoéline, Zoe\u0301.", "Léa, Zoéline, Léa."),
    ("de", "Anna", "Hans", "Annas Buch, sagte Anna.", "Hans’ Buch, sagte Hans."),
    ("ru", "Анна", "Ольга", "Анна, у Анны, с Анной, Анне, Аннушка.", "Ольга, у Ольги, с Ольгой, Ольге, Аннушка."),
    ("ja", "アン", "メイ", "アンはアンテナを見た。", "メイはアンテナを見た。"),
    ("ja", "田中太郎/田中/太郎", "佐藤次郎", "田中太郎だ。田中さんと太郎。", "佐藤次郎だ。佐藤さんと次郎。"),
    ("zh", "王明", "李华", "他看见王明的书。", "他看见李华的书。"),
    ("zh", "林", "陈", "森林里，林，来。", "森林里，陈，来。"),
    (
        "ko",
        "김민준",
        "박지수",
        "김민준은 민준을 민준이 민준과 민준아 민준이가 민준에게",
        "박지수는 지수를 지수가 지수와 지수야 지수가 지수에게",
    ),
    ("ko", "지수", "하늘", "지수는 지수로 지수였다 지수함수 물가지수", "하늘은 하늘로 하늘이었다 지수함수 물가지수"),
    ("hi", "राम", "मोहन", "राम ने रामायण पढ़ी।", "मोहन ने रामायण पढ़ी।"),
    ("ar", "سلمى", "ليلى", "جاءت سلمى وسلمى", "جاءت ليلى وليلى"),
]


@pytest.mark.no_graph
@pytest.mark.parametrize(("language", "names", "new", "text", "wanted"), CASES)
def test_a_name_is_respelt(language, names, new, text, wanted):
    name, *aliases = names.split("/")
    entity = Entity(id="one", kind="character", name=name, aliases=aliases)
    spelling = Respelling(name_pairs(entity, name, new, language), ["one"], [entity], language)
    assert spelling.respelt(text) == (wanted or text)


def test_a_rename_leaves_facts_fresh_and_the_readers(tmp_path, provider):
    story = mid_book(tmp_path)
    write(story, provider, CLEAN, reading())
    put(story, SAVED, ("\ufeff" + CLEAN).replace("\n", "\r\n"))
    put(story, "plan.yaml", "# Bram's arc\n" + (story / "plan.yaml").read_text())
    before = record_of(story)
    assert "Otto shrugged" in run(story, "rename", "Bram", "Otto", "--dry-run").out
    assert record_of(story) == before
    assert run(story, "rename", "Bram", "Otto", "--yes").code == 0
    assert record_of(story) == {
        file: data if file == "facts/supper.yaml" else data.replace(b"Bram", b"Otto").replace(b"# Otto", b"# Bram")
        for file, data in (before | {"facts/supper.yaml": record_of(story)["facts/supper.yaml"]}).items()
    }
    assert "Bram" not in (story / "facts/supper.yaml").read_text()
    assert run(story, "check").out.strip() == "No findings."
    assert {one["by"] for one in run(story, "fact", "list", "supper", "--json").json} == {"openai:scripted"}
    run(story, "undo")
    assert record_of(story) == before


@pytest.fixture
def family(tmp_path):
    people = [{"id": name.lower(), "kind": "character", "name": f"{name} Hale"} for name in ("Will", "Ann")]
    people[1]["aliases"] = ["Annie", "Miss Hale"]
    prose = "Will Hale met Miss Hale. Will the rain stop? Hale was a name. Annie sat by Will's boat.\n"
    facts = fact("acts will", quote="Hale met"), fact("mentioned ann", quote="Will the rain")
    boat = {"id": "boat", "kind": "object", "name": "Will's boat"}
    return lay_out(tmp_path, scene("quay", *facts, prose=prose), entities=[*people, boat])


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        (["will", "Sam"], "Sam Hale met Miss Hale. Will the rain stop? Hale was a name. Annie sat by Sam's boat."),
        (["Will", "Sam Orr"], "Sam Orr met Miss Hale. Will the rain stop? Hale was a name. Annie sat by Sam's boat."),
        (["Annie", "Nan"], "Will Hale met Miss Hale. Will the rain stop? Hale was a name. Nan sat by Will's boat."),
        (["Hale", "Orr"], "Will Orr met Miss Orr. Will the rain stop? Orr was a name. Annie sat by Will's boat."),
    ],
)
def test_a_part_an_alias_or_a_family_is_renamed(family, arguments, wanted):
    assert run(family, "rename", *arguments, "--yes").code == 0
    assert (family / "manuscript/01-01-quay.md").read_text().strip() == wanted
    assert found(family) == []


def test_the_preview_lists_what_is_left_and_everywhere_changes_it(family):
    passages = run(family, "rename", "Will Hale", "Will Orr", "--dry-run", "--json").json["passages"]
    assert [passage["new"] is None for passage in passages] == [False, True]
    run(family, "rename", "Will Hale", "Will Orr", "--everywhere", "--yes")
    assert "Miss Hale. Will the rain stop? Orr was" in (family / "manuscript/01-01-quay.md").read_text()


def test_a_surname_that_is_one_persons_alias_takes_family_to_change_for_all(family):
    put(family, "facts/cut.yaml", {"entities": [{"id": "will", "aliases": ["Hale"]}]})
    assert "Others keep the name: Ann Hale." in run(family, "rename", "Hale", "Orr", "--dry-run").out
    run(family, "rename", "Hale", "Orr", "--family", "--yes")
    assert "Hale" not in (family / "manuscript/01-01-quay.md").read_text()


@pytest.mark.parametrize("file", ["manuscript/01-01-quay.md", "POETICS.md"])
def test_an_edit_made_during_the_preview_is_not_overwritten(family, file):
    put(family, "POETICS.md", "Annie never explains.\n")
    plan = plan_rename(family, "Annie", "Nan")
    put(family, file, "Mine.\n")
    with pytest.raises(StoryBusy, match="edited meanwhile"):
        finish(rename(plan))
    assert (family / file).read_text() == "Mine.\n"


def test_what_the_planner_wrote_is_still_the_planners(tmp_path):
    planners = signed(PlannedScene(id="hunt", goal="Ada follows Bram."))
    own = PlannedScene(id="rest", goal="Bram sleeps.")
    chapter = PlannedChapter(number=2, title="Bram alone", scenes=(planners, own))
    lay_out(tmp_path, plan=[filled_in(chapter, {"goal": "Bram is found."}).as_written()])
    finish(rename(plan_rename(tmp_path, "Bram", "Otto")))
    [chapter] = current_story(tmp_path).plan.chapters
    assert [(one.goal, is_planners(one)) for one in chapter.scenes] == [
        ("Ada follows Otto.", True),
        ("Otto sleeps.", False),
    ]
    assert (chapter.goal, authors_fields(chapter)) == ("Otto is found.", {"title": "Otto alone"})


@pytest.mark.parametrize("summary", ["Bram waits.", "Nothing happens."])
def test_a_reviews_summary_stands_until_the_prose_is_edited(tmp_path, summary):
    lay_out(tmp_path, scene("dawn", prose="Bram waited.\n"), plan=[{"number": 1, "summary": summary}])
    put(tmp_path, review_file(1), {"prose": chapter_digest(current_story(tmp_path), 1), "summary": summary})
    finish(rename(plan_rename(tmp_path, "Bram", "Otto")))
    assert chapter_summary(tmp_path, current_story(tmp_path), 1) == summary.replace("Bram", "Otto")
    put(tmp_path, "manuscript/01-01-dawn.md", "Otto left.\n")
    assert chapter_summary(tmp_path, current_story(tmp_path), 1) is None


def test_ctrl_d_at_the_question_is_a_no_and_closed_input_is_no_terminal(family, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    ran = run(family, "rename", "Annie", "Nan")
    assert (ran.code, "Nothing was changed." in ran.err) == (0, True)
    monkeypatch.setattr("sys.stdin", None)
    assert "Done: rename Annie to Nan." in run(family, "rename", "Annie", "Nan").out
