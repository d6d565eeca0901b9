"""Planning a book: its arcs, its first chapters, and what is done with an answer that will not do."""

import json

import pytest
import yaml
from desk import asked, record_of
from plans import SALE, SOUND, arc, book, chapter, chapters, draft, ids_of, outline, plan_of, step
from stories import fact, put, run, scene

from storygraph.engine.errors import AnswerAwaited, BadInput, ModelFailed
from storygraph.engine.planning.master import plan_book

WHOLE = outline(arc(1, 3))


def test_a_short_book_is_planned_whole_in_three_calls_and_can_be_undone(tmp_path, provider):
    before = record_of(book(tmp_path, more="words = 2505"))
    first = chapter(1, draft("dawn", fact("gets ada ledger"), weight=1, days=3), draft("noon", weight=3, days=0))
    assert step(plan_book, tmp_path, provider, WHOLE, chapters(first, 2, 3), SOUND) == ["plan.yaml"]
    plan = plan_of(tmp_path)
    assert (plan["arcs"][0]["chapters"], plan["arcs"][0]["tone"]) == ([1, 3], "dry")
    assert [(one["arc"], one["tension"]) for one in plan["chapters"]] == [("From 1", 2), ("From 1", 5), ("From 1", 8)]
    dawn, noon = plan["chapters"][0]["scenes"]
    assert (dawn["words"], noon["words"], dawn["facts"]) == (630, 1875, [fact("gets ada ledger")])
    assert ("when" in dawn, noon["when"]) == (False, {"days": 0})
    assert "summary" not in plan["chapters"][0]
    assert "planned by openai:scripted" in (tmp_path / "ATTRIBUTION.md").read_text()
    assert run(tmp_path, "check", "--plan").out == "Checked 6 planned scenes. No findings.\n"
    assert step(plan_book, tmp_path, provider) == []
    assert run(tmp_path, "undo").code == 0
    assert record_of(tmp_path) == before


def test_a_gap_in_the_chapters_is_noticed_and_filled(tmp_path, provider):
    book(tmp_path, chapters=4)
    step(plan_book, tmp_path, provider, outline(arc(1, 4)), chapters(1, 4), chapters(2, 3), SOUND)
    assert "leaves out chapters 2 to 3" in asked(provider, 2)
    assert list(ids_of(tmp_path)) == [1, 2, 3, 4]


def test_fifty_scenes_that_come_back_as_the_first_and_last_ten_are_filled(tmp_path, provider):
    def numbered(numbers):
        return [draft(f"s{n}", number=n) for n in numbers]

    book(tmp_path, chapters=1, more="words = 45000")
    ends = numbered(range(1, 11)), numbered(range(41, 51))
    kept = [[{"number": one["number"], "id": one["id"]} for one in part] for part in ends]
    filled = chapter(1, *kept[0], *numbered(range(11, 41)), *kept[1])
    gappy = chapter(1, *ends[0], *ends[1])
    step(plan_book, tmp_path, provider, outline(arc(1, 1)), chapters(gappy), chapters(filled), SOUND)
    assert "jump from number 10 to 41" in asked(provider, 2)
    scenes = plan_of(tmp_path)["chapters"][0]["scenes"]
    assert [(one["goal"], one["words"]) for one in scenes] == [(f"Ada wants s{n}.", 900) for n in range(1, 51)]


@pytest.mark.parametrize(
    ("arcs", "complaint"),
    [
        ([arc(1, 10), arc(41, 50, settles=["sale"])], "No arc covers chapters 11 to 40"),
        ([arc(1, 30, settles=["sale"]), arc(30, 50)], "Two arcs share chapter 30"),
        ([arc(1, 10**12, settles=["sale"])], "cover only chapters 1 to 50"),
        ([arc(1, 20), arc(21, 50, settles=["sale"])], "'sale' must be resolved by chapter 12"),
        ([arc(1, 50, settles=["sale", "heir"])], "'heir' is no known thread"),
    ],
)
def test_a_faulty_outline_is_asked_for_again_and_only_three_chapters_are_detailed(tmp_path, provider, arcs, complaint):
    book(tmp_path, chapters=50, entities=[SALE | {"due": 12}])
    good = outline(arc(1, 25, settles=["Who will buy the mill"]), arc(26, 50))
    step(plan_book, tmp_path, provider, outline(*arcs), good, chapters(1, 2, 3), SOUND)
    assert complaint in asked(provider, 1)
    assert ([one["chapters"] for one in plan_of(tmp_path)["arcs"]], list(ids_of(tmp_path))) == (
        [[1, 25], [26, 50]],
        [1, 2, 3],
    )


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        ([chapter(2, draft("x", cast=["zed"]))], "'zed' is no known character"),
        ([chapter(2, draft("x", where="ada"))], "'ada' is no known place"),
        ([chapter(2, draft("x", fact("gets ada crown")))], "'crown' is no listed id"),
        ([chapter(2), chapter(2, draft("x"))], "Chapter 2 is given twice"),
        ([chapter(2, draft("x"), draft("x"))], "it repeats the scene 'x'"),
        ([chapter(2) | {"scenes": []}], "it has 0 scenes"),
        ([chapter(2, draft("x", time="25:61"))], "not a time of day"),
        ([chapter(2, draft("x", fact("dies ada")))], "dead-character"),
        ([chapter(2, draft("x", fact("acts_on ada arson")))], "knowledge-leak"),
        ([chapter(2, draft("x", fact("destroyed ledger")), draft("y", fact("uses ada ledger")))], "object-destroyed"),
        (
            [
                chapter(
                    2, draft("x", where="mill", days=1, time="09:00"), draft("y", where="weir", days=0, time="10:00")
                )
            ],
            "impossible-travel",
        ),
    ],
)
def test_a_fault_is_put_to_the_planner_and_mended(tmp_path, provider, bad, complaint):
    book(tmp_path, routes=[{"between": ["mill", "weir"], "hours": 6}])
    step(plan_book, tmp_path, provider, WHOLE, chapters(1, *bad, 3), chapters(2), SOUND)
    assert complaint in asked(provider, 2).partition("# What to mend now")[2]
    assert ids_of(tmp_path)[2] == ["s2-1", "s2-2"]


def test_a_plan_that_is_never_mended_is_refused_and_a_second_run_asks_anew(tmp_path, provider):
    before, bad = record_of(book(tmp_path)), chapters(1, chapter(2, draft("x", cast=["zed"])), 3)
    with pytest.raises(ModelFailed, match=r"could not be mended.*'zed'"):
        step(plan_book, tmp_path, provider, WHOLE, *[bad] * 5)
    assert (len(provider.requests), record_of(tmp_path)) == (6, before)
    assert step(plan_book, tmp_path, provider, chapters(2), SOUND) == ["plan.yaml"]


def test_a_major_thread_gets_its_resolution_by_its_deadline(tmp_path, provider):
    book(tmp_path, entities=[SALE | {"due": 2}, {"id": "cat", "kind": "thread", "name": "Cat", "importance": "minor"}])
    sold = draft("sold", fact("thread sale", status="resolved"))
    late, in_time = chapters(1, 2, chapter(3, sold)), chapters(chapter(2, sold), 3)
    step(plan_book, tmp_path, provider, outline(arc(1, 3, settles=["sale"])), late, in_time, SOUND)
    assert "'sale' has no `thread` fact with the status `resolved` by the end of chapter 2" in asked(provider, 2)
    assert ids_of(tmp_path)[2] == ["sold"]


def test_names_resolve_a_newcomer_joins_the_bible_and_a_taken_id_is_changed(tmp_path, provider):
    book(tmp_path, scene("flood", "acts ada", summary="The weir bursts."), chapters=2)
    new = [{"id": "Zed", "kind": "character", "name": "Zed\x7f Orr"}, {"id": "no", "kind": "place", "name": "Unused"}]
    second = chapter(2, draft("flood", cast=["Ada Quill", "zed"]), draft("thaw"))
    files = step(plan_book, tmp_path, provider, outline(arc(2, 2)), chapters(second, new=new), SOUND)
    assert files == ["plan.yaml", "bible.yaml"]
    assert "The weir bursts." in asked(provider, 0)
    assert ids_of(tmp_path) == {2: ["flood-2", "thaw-2"]}
    assert plan_of(tmp_path)["chapters"][0]["scenes"][0]["cast"] == ["ada", "zed"]
    entities = yaml.safe_load((tmp_path / "bible.yaml").read_text())["entities"]
    assert entities[-1] == {"id": "zed", "kind": "character", "name": "Zed Orr"}


def test_an_objection_is_answered_but_not_at_the_cost_of_a_rule(tmp_path, provider):
    objection = {"objections": [{"chapter": 2, "problem": "Ada has no reason to go."}]}
    better, broken = chapters(chapter(2, draft("summons"))), chapters(chapter(2, draft("x", fact("dies ada"))))
    step(plan_book, book(tmp_path), provider, WHOLE, chapters(1, 2, 3), objection, better)
    assert ("Ada has no reason to go." in asked(provider, 3), ids_of(tmp_path)[2]) == (True, ["summons"])
    notices = []
    replies = (WHOLE, chapters(1, 2, 3), objection, broken, broken)
    step(plan_book, tmp_path, provider, *replies, again=True, notices=notices)
    assert ids_of(tmp_path)[2] == ["s2-1", "s2-2"]
    assert "In the plan: Chapter 2: Ada has no reason to go." in notices


def test_the_authors_comments_scenes_and_edits_outlast_planning_again(tmp_path, provider):
    own = "# Keep it cold.\nchapters:\n  - number: 2\n    title: Mine  # not theirs\n    scenes:\n"
    own += "      - {id: my-wake, goal: Nobody weeps., words: 500}\n"
    put(book(tmp_path, more="words = 2000"), "plan.yaml", own)
    second = chapter(2, draft("before"), draft("my-wake", goal="Everyone weeps."))
    step(plan_book, tmp_path, provider, WHOLE, chapters(1, second, 3), SOUND)
    assert [one["words"] for one in plan_of(tmp_path)["chapters"][1]["scenes"]] == [1500, 500]
    text = (tmp_path / "plan.yaml").read_text().replace("Ada wants s3-2.", "Ada leaves.").replace("Part 1", "Ice")
    put(tmp_path, "plan.yaml", text)
    fresh = [chapter(n, draft(f"new-{n}"), title="Other", goal="Another aim.") for n in (1, 2, 3)]
    step(plan_book, tmp_path, provider, WHOLE, chapters(*fresh), SOUND, again=True)
    assert ids_of(tmp_path) == {1: ["new-1"], 2: ["my-wake", "new-2"], 3: ["s3-2", "new-3"]}
    assert [(one["title"], one["goal"]) for one in plan_of(tmp_path)["chapters"]] == [
        (title, "Another aim.") for title in ("Ice", "Mine", "Other")
    ]
    text = (tmp_path / "plan.yaml").read_text()
    assert all(part in text for part in ("# Keep it cold.", "# not theirs", own.splitlines()[-1], "Ada leaves."))


def test_the_authors_scene_is_given_the_facts_that_later_scenes_lean_on(tmp_path, provider):
    own = {"id": "told", "goal": "Bram confesses, and sells.", "cast": ["ada", "bram"]}
    book(tmp_path, chapters=2, plan=[{"number": 1, "scenes": [own]}], entities=[SALE | {"due": 1}])
    facts = [fact("learns ada arson", from_="bram"), fact("thread sale", status="resolved")]
    answer = chapters(chapter(1, {"id": "told", "facts": facts}), chapter(2, draft("x", fact("acts_on ada arson"))))
    step(plan_book, tmp_path, provider, outline(arc(1, 2, settles=["sale"])), answer, SOUND)
    assert plan_of(tmp_path)["chapters"][0]["scenes"] == [own | {"facts": facts}]


def test_a_scene_that_only_a_later_one_excuses_is_mended_as_it_would_stop_the_writer(tmp_path, provider):
    knowing, told = draft("x", fact("acts_on ada arson")), draft("y", fact("learns ada arson"), tense="flashback")
    step(plan_book, book(tmp_path), provider, WHOLE, chapters(chapter(1, knowing, told), 2, 3), chapters(1), SOUND)
    assert "knowledge-leak" in asked(provider, 2)


def test_an_error_in_the_authors_own_scene_is_reported_and_blocks_nothing(tmp_path, provider):
    plan = [{"number": 2, "locked": True, "scenes": [{"id": "ghost", "cast": ["cole"]}]}]
    book(tmp_path, scene("flood", "dies cole"), plan=plan)
    notices = []
    step(plan_book, tmp_path, provider, outline(arc(2, 3)), chapters(2, 3), SOUND, notices=notices)
    assert plan_of(tmp_path)["chapters"][0] == plan[0]
    assert "dead-character" in notices[-1]


def test_a_korean_serial_has_episodes_in_characters_that_close_on_a_hook(tmp_path, provider):
    book(tmp_path, chapters=1, language="ko", more='structure = "웹소설"', entities=[SALE])
    episode = chapter(1, draft("첫 출근", goal="아다가 방앗간 문을 연다."), draft("빈 금고", goal="금고가 비어 있다."))
    hooked = chapter(1, {"id": "첫 출근"}, {"id": "빈 금고"}, hook="금고 안에서 전화가 울린다.")
    step(plan_book, tmp_path, provider, outline(arc(1, 1)), chapters(episode), chapters(hooked), SOUND)
    assert "5000 characters, counting spaces" in asked(provider, 1)
    assert "needs a closing `hook`" in asked(provider, 2)
    assert ids_of(tmp_path) == {1: ["첫-출근", "빈-금고"]}
    assert "전화가 울린다" not in run(tmp_path, "brief").out
    put(tmp_path, "manuscript/01-01-첫-출근.md", "문이 열렸다.\n")
    brief = run(tmp_path, "brief").out
    assert "전화가 울린다" in brief
    assert "about 2500 characters" in brief


def test_by_hand_each_run_goes_on_from_the_last_answer(tmp_path, provider):
    put(book(tmp_path), "story.toml", 'model = "manual"\n[book]\nchapters = 3\n')
    for again in (False, True):
        for answer in (WHOLE, chapters(1, 3), chapters(2), SOUND):
            with pytest.raises(AnswerAwaited) as waiting:
                step(plan_book, tmp_path, provider, instruction="No storms.", again=again)
            assert "No storms." in waiting.value.prompt.read_text()
            waiting.value.answer.write_text(json.dumps(answer))
        step(plan_book, tmp_path, provider, instruction="No storms.", again=again)
        assert list(ids_of(tmp_path)) == [1, 2, 3]


def test_a_book_written_to_its_end_has_nothing_to_plan(tmp_path, provider):
    book(tmp_path, scene("last", "acts ada", chapter=3))
    with pytest.raises(BadInput, match=r"`chapters` under \[book\] to more than 3"):
        step(plan_book, tmp_path, provider)
