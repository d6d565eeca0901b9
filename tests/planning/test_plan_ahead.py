"""Keeping the plan a few chapters ahead of the prose, and revising it."""

import pytest
from desk import CLEAN, asked, reading, record_of, write
from plans import SALE, SOUND, arc, book, chapter, chapters, draft, ids_of, outline, plan_of, step
from stories import fact, put, run, scene

from storygraph.engine.planning.master import plan_ahead, plan_book, revise_ahead
from storygraph.engine.record.loading import current_story
from storygraph.engine.record.reviews import chapter_digest, review_file

SLOW = ["Chapter 1 was too slow."]


def written(folder, number, *keys, facts=()):
    for place, key in enumerate(keys or (f"s{number}-1", f"s{number}-2"), 1):
        put(folder, f"manuscript/{number:02}-{place:02}-{key}.md", "The wheel turned.\n")
        put(folder, f"facts/{key}.yaml", {"summary": f"Ada had {key}.", "facts": list(facts)})


@pytest.fixture
def planned(tmp_path, provider):
    step(plan_book, book(tmp_path, chapters=6), provider, outline(arc(1, 6)), chapters(1, 2, 3), SOUND)
    provider.requests.clear()
    return tmp_path


def test_more_is_detailed_only_when_too_little_is_ready_and_not_past_the_end(planned, provider):
    written(planned, 1)
    assert step(plan_ahead, planned, provider) is True
    written(planned, 2)
    assert step(plan_ahead, planned, provider, chapters(4, 5, 6, 7), SOUND) is True
    assert all(text in asked(provider, 0) for text in ("Ada had s2-2.", "Ada wants s3-2.", "ends with chapter 6"))
    assert list(ids_of(planned)) == [1, 2, 3, 4, 5, 6]
    for number in (3, 4, 5, 6):
        written(planned, number)
    assert step(plan_ahead, planned, provider) is False


@pytest.mark.parametrize("is_current", [True, False])
def test_the_planner_is_told_no_summary_of_prose_that_has_changed(tmp_path, provider, is_current):
    book(tmp_path, chapters=4)
    written(tmp_path, 1)
    told = {"summary": "The mill burned.", "arc_summary": "All was ash."}
    arcs = [{"name": "One", "chapters": [1, 1], "summary": told["arc_summary"]}, {"name": "Two", "chapters": [2, 4]}]
    put(tmp_path, "plan.yaml", {"arcs": arcs, "chapters": [{"number": 1, "summary": told["summary"]}]})
    put(tmp_path, review_file(1), told | {"prose": chapter_digest(current_story(tmp_path), 1)})
    if not is_current:
        put(tmp_path, "manuscript/01-02-s1-2.md", "The mill was saved.\n")
    step(plan_ahead, tmp_path, provider, chapters(2, 3, 4), SOUND)
    assert [summary in asked(provider, 0) for summary in told.values()] == [is_current] * 2


def test_a_plan_by_hand_is_the_whole_plan(tmp_path, provider):
    book(tmp_path, chapters=None, plan=[{"number": 1, "scenes": [{"id": "only"}]}])
    assert step(plan_ahead, tmp_path, provider) is True
    written(tmp_path, 1, "only")
    assert step(plan_ahead, tmp_path, provider) is False


def test_a_serial_is_outlined_a_season_further_only_when_asked(tmp_path, provider):
    book(tmp_path, scene("last", "acts ada", chapter=25), chapters=None, more='structure = "serial"')
    put(tmp_path, "plan.yaml", {"arcs": [{"name": "One", "chapters": "1-25"}]})
    assert step(plan_ahead, tmp_path, provider) is False
    episodes = chapters(*(chapter(n, hook="A knock.") for n in (26, 27, 28)))
    assert step(plan_ahead, tmp_path, provider, outline(arc(26, 50)), episodes, SOUND, through=26) is True
    assert list(ids_of(tmp_path)) == [26, 27, 28]


def test_a_scene_that_the_prose_has_overtaken_is_planned_anew(planned, provider):
    written(planned, 1, "s1-1", facts=[fact("dies ada")])

    def recast(key):
        return draft(key, pov="bram", cast=["bram"])

    mended = chapters(chapter(1, recast("b1")), chapter(2, recast("b2")), chapter(3, recast("b3")))
    assert step(plan_ahead, planned, provider, mended, SOUND) is True
    assert "dead-character" in asked(provider, 0)
    assert ids_of(planned) == {1: ["s1-1", "b1"], 2: ["b2"], 3: ["b3"]}


def test_a_run_mends_a_scene_that_was_overtaken_in_mid_chapter_and_goes_on(planned, provider):
    written(planned, 1, "s1-1", facts=[fact("dies ada")])
    plan = plan_of(planned)
    put(planned, "plan.yaml", plan | {"arcs": [], "chapters": plan["chapters"][:1]})
    provider.replies += [chapters(chapter(1, draft("alone", pov="bram", cast=["bram"]))), "Bram shrugged.\n"]
    assert run(planned, "write", "chapter", "--preset", "fast", "--reader", "rules").code == 0
    assert (planned / "manuscript/01-02-alone.md").exists()


def test_write_next_details_the_next_chapter_of_an_outlined_book(tmp_path, provider):
    later = [{"number": 4, "scenes": [{"id": "far-off"}]}]
    put(book(tmp_path, chapters=9), "plan.yaml", {"arcs": [{"name": "A", "chapters": [1, 9]}], "chapters": later})
    assert write(tmp_path, provider, chapters(1, 2, 3), SOUND, CLEAN, reading()).code == 0
    assert (tmp_path / "manuscript/01-01-s1-1.md").exists()


def test_the_prompt_is_no_larger_at_scene_300_than_at_scene_90(tmp_path, provider):
    def size(count):
        told = [
            scene(
                f"told-{n}",
                f"acts guest-{n}",
                chapter=n // 3 + 1,
                summary=f"Guest {n} brings news of the mill. " * 3,
                entities=[
                    {"id": f"{name}-{n}", "kind": kind, "name": f"{name} {n}", "description": "Met on the road. " * 4}
                    | ({"importance": "minor"} if kind == "thread" else {})
                    for name, kind in (("guest", "character"), ("inn", "place"), ("tale", "secret"), ("debt", "thread"))
                ],
            )
            for n in range(count)
        ]
        folder, last = book(tmp_path / str(count), *told, chapters=200), count // 3
        arcs = [{"name": f"Arc {n}", "chapters": [n, n + 4], "goal": "It goes on. " * 20} for n in range(1, 200, 5)]
        done = [{"number": n, "summary": "Guests come and go. " * 5} for n in range(1, last + 1)]
        put(folder, "plan.yaml", {"arcs": arcs, "chapters": done})
        step(plan_ahead, folder, provider, chapters(last + 1, last + 2, last + 3), SOUND)
        return len(asked(provider, -2))

    assert size(300) < size(90) * 1.03


def test_a_revision_changes_neither_the_written_nor_the_locked(planned, provider):
    written(planned, 1, "s1-1")
    plan = plan_of(planned)
    plan["chapters"][1]["locked"] = True
    plan["chapters"][2]["scenes"][0]["locked"] = True
    put(planned, "plan.yaml", plan)
    answer = chapters(*(chapter(n, draft(f"s{n}-1", goal="Changed."), draft(f"quick-{n}")) for n in (1, 2, 3)))
    assert step(revise_ahead, planned, provider, answer, SOUND, feedback=SLOW) == [3]
    assert SLOW[0] in asked(provider, 0)
    after = plan_of(planned)["chapters"]
    assert after[:2] == plan["chapters"][:2]
    assert after[2]["scenes"][0] == plan["chapters"][2]["scenes"][0]
    assert ids_of(planned)[3] == ["s3-1", "quick-3"]


def test_a_revision_may_reword_the_authors_scene_and_never_drops_one(tmp_path, provider):
    own = [{"id": "one", "goal": "Slow.", "when": {"day": 4}, "words": 300}, {"id": "two", "goal": "Mine."}]
    book(tmp_path, plan=[{"number": 1, "scenes": own}], entities=[SALE | {"importance": "minor"}])
    step(revise_ahead, tmp_path, provider, chapters(chapter(1, draft("one", goal="Quick."))), SOUND, feedback=SLOW)
    one, two = plan_of(tmp_path)["chapters"][0]["scenes"]
    assert ((one["goal"], one["when"], one["words"]), two) == (("Quick.", {"day": 4}, 300), own[1])


def test_a_revision_that_changes_nothing_or_stays_unsound_saves_nothing(planned, provider):
    before, notices = record_of(planned), []
    assert step(revise_ahead, planned, provider, feedback=[" "]) == []
    assert step(revise_ahead, planned, provider, chapters(), feedback=SLOW) == []
    fatal = chapters(chapter(1, draft("fall", fact("dies ada"))))
    assert step(revise_ahead, planned, provider, *[fatal] * 5, feedback=["Raise the stakes."], notices=notices) == []
    assert ("plan.yaml stays as it was" in notices[-1], record_of(planned)) == (True, before)


def test_an_instruction_revises_a_plan_that_is_made(planned, provider):
    answer = chapters(chapter(2, {"id": "s2-1"}, draft("storm")))
    assert step(plan_book, planned, provider, answer, SOUND, instruction="Add a storm.") == ["plan.yaml"]
    assert ids_of(planned)[2] == ["s2-1", "storm"]


def test_planning_again_in_mid_arc_keeps_what_is_written(planned, provider):
    written(planned, 1)
    step(plan_book, planned, provider, outline(arc(2, 6)), chapters(2, 3, 4), SOUND, again=True)
    assert [one["chapters"] for one in plan_of(planned)["arcs"]] == [[1, 1], [2, 6]]
    assert ids_of(planned)[1] == ["s1-1", "s1-2"]
