import pytest
import yaml
from runs import answer_prompts, go, written
from scripted_book import planned_book, prose_of, reading_of
from scripted_server import Reply
from stories import fact, lay_out, put, run, scene

from storygraph.engine.errors import AnswerAwaited, ModelFailed
from storygraph.engine.events import ChapterWritten, Notice, SceneWritten, Step
from storygraph.engine.writing import running

SCENE = ["draft", "read"]
SALE = {"id": "sale", "kind": "thread", "name": "Who will buy the mill"}


def test_a_chapter_costs_two_calls_a_scene_and_one_review_as_was_said(tmp_path, server):
    events = []
    outcome = go(planned_book(tmp_path, 2, 2, "[writing]\npolisher = false\n"), events, one=True)
    assert server.kinds() == [*SCENE, *SCENE, "review"]
    assert "about 5 model calls" in events[0].text
    assert (outcome.stopped, outcome.calls, written(tmp_path)) == ("reached", 5, ["s1-1", "s1-2"])
    first, second, chapter = (event for event in events if isinstance(event, SceneWritten | ChapterWritten))
    assert [(scene.scene, scene.calls) for scene in (first, second)] == [("s1-1", 2), ("s1-2", 2)]
    assert (chapter.scenes, chapter.tension, chapter.length) == (("s1-1", "s1-2"), 5, first.length + second.length)
    assert "behind door 1-2" in (tmp_path / "structural/scene-ledger.md").read_text()


def test_to_a_chapter_and_then_to_the_end_which_names_the_open_major_threads(tmp_path, server):
    others = [SALE | {"id": "debt", "name": "The debt"}, SALE | {"id": "cat", "name": "The cat", "importance": "minor"}]
    planned_book(tmp_path, 3, 1, entities=[SALE, *others])
    server.special["read", "s3-1"] = [reading_of("s3-1", fact("thread debt", status="resolved", quote="Bram shrugged"))]
    assert [chapter.chapter for chapter in go(tmp_path, to=2).chapters] == [1, 2]
    assert go(tmp_path, to=2).calls == 0
    outcome = go(tmp_path)
    assert (outcome.stopped, [thread.id for thread in outcome.open_threads]) == ("finished", ["sale"])
    assert "Who will buy the mill" in outcome.why


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_a_batch_of_five_stops_at_an_error_that_repair_leaves_and_resumes_there(tmp_path, server, preset):
    planned_book(tmp_path, 1, 5, bible=["dies cole"])
    server.special["draft", "s1-2"] = [prose_of("s1-2") + '\n"Ask me," said Cole.\n']
    server.special["read", "s1-2"] = [reading_of("s1-2", fact("acts cole", quote='"Ask me," said Cole.'))]
    server.replies += [{"verdicts": [{"finding": 1, "why": "It is a good line.", "verdict": "meant"}]}] * 2
    outcome = go(tmp_path, preset=preset)
    assert (outcome.stopped, outcome.blocked.scene, written(tmp_path)) == ("blocked", "s1-2", ["s1-1"])
    assert [finding.rule for finding in outcome.blocked.findings] == ["dead-character"]
    assert "review" not in server.kinds()
    assert go(tmp_path, preset=preset).stopped == "finished"
    assert written(tmp_path) == ["s1-1", "s1-2", "s1-3", "s1-4", "s1-5"]
    assert [len(server.prompts("draft", scene)) for scene in written(tmp_path)] == [1, 2, 1, 1, 1]
    assert server.kinds().count("review") == (preset == "default")


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_an_error_in_the_plan_stops_the_run_before_that_prose_is_paid_for(tmp_path, server, preset):
    planned_book(tmp_path, 1, 3, bible=["dies cole"])
    plan = yaml.safe_load((tmp_path / "plan.yaml").read_text())
    plan["chapters"][0]["scenes"][1]["cast"] = ["cole"]
    put(tmp_path, "plan.yaml", plan)
    outcome = go(tmp_path, preset=preset)
    assert (outcome.stopped, outcome.blocked.file, server.kinds()) == ("blocked", "plan.yaml", SCENE)


@pytest.mark.parametrize(("preset", "calls"), [("default", 7), ("fast", 7)])
def test_one_call_at_a_time_pays_for_nothing_twice_even_with_no_cache(tmp_path, server, preset, calls):
    planned_book(tmp_path, 2, 2)
    options = {"terms": {"max_calls": 1, "cache": "none"}, "one": True, "preset": preset, "brainstorm": True}
    stops = [go(tmp_path, **options).stopped for _ in range(calls)]
    assert stops == ["allowance"] * (calls - 1) + ["reached"]
    assert len({(kind, subject) for kind, subject, _ in server.asked}) == len(server.asked) == calls
    assert written(tmp_path) == ["s1-1", "s1-2"]
    assert "Begin in the dark." in server.prompts("draft", "s1-2")[0]


@pytest.mark.parametrize("step", ["commit", "review"])
def test_ctrl_c_skips_no_review_and_the_same_command_writes_no_further(tmp_path, server, step):
    planned_book(tmp_path, 2, 1)
    assert go(tmp_path, until=lambda event: isinstance(event, Step) and event.name == step, one=True) is None
    assert [chapter.chapter for chapter in go(tmp_path, one=True).chapters] == [1]
    assert server.kinds() == [*SCENE, "review"]


def test_a_failed_review_is_owed_even_after_the_author_writes_on(tmp_path, server):
    planned_book(tmp_path, 2, 1)
    server.special["review", 1] = [Reply("The server is down.", status=400)]
    with pytest.raises(ModelFailed):
        go(tmp_path)
    assert (tmp_path / "structural/scene-ledger.md").exists()
    assert run(tmp_path, "write", "next").code == 0
    assert [chapter.chapter for chapter in go(tmp_path).chapters] == [1]


@pytest.mark.parametrize(
    ("preset", "rounds"),
    [
        ("default", [["draft"], ["read"], ["draft"], ["read"], ["review"]]),
        ("fast", [["draft", "draft"], ["bridge"], ["read", "read"]]),
    ],
)
def test_manual_asks_each_question_once(tmp_path, preset, rounds):
    planned_book(tmp_path, 2, 2)
    for kinds in rounds:
        with pytest.raises(AnswerAwaited) as awaited:
            go(tmp_path, model="manual", one=True, preset=preset)
        assert answer_prompts(tmp_path) == kinds
        assert str(awaited.value).count("prompt: ") == len(kinds)
    assert go(tmp_path, model="manual", one=True, preset=preset).stopped == "reached"
    assert written(tmp_path) == ["s1-1", "s1-2"]


def test_all_of_a_serial_that_never_runs_out_of_plan_still_stops(tmp_path, server, monkeypatch):
    def endless(models, through):
        plan = yaml.safe_load((tmp_path / "plan.yaml").read_text())
        number = len(plan["chapters"]) + 1
        plan["chapters"].append({"number": number, "scenes": [{"id": f"s{number}-1"}]})
        plan["arcs"][0]["chapters"][1] += 1
        put(tmp_path, "plan.yaml", plan)
        yield Notice("Planned.")

    planned_book(tmp_path, 1, 1, settings='[book]\nstructure = "serial"\n')
    put(tmp_path, "plan.yaml", (tmp_path / "plan.yaml").read_text() + "arcs: [{name: One, chapters: [1, 2]}]\n")
    monkeypatch.setattr(running, "plan_ahead", endless)
    assert (go(tmp_path).stopped, written(tmp_path)) == ("reached", ["s1-1", "s2-1"])


def test_a_deadline_presses_harder_as_it_nears(tmp_path, server):
    planned_book(tmp_path, 3, 2, entities=[SALE | {"due": 3}])
    go(tmp_path, preset="fast")
    lines = [
        next(line for line in server.prompts("draft", scene)[0].splitlines() if "Who will buy" in line)
        for scene in ("s1-1", "s2-1", "s3-1", "s3-2")
    ]
    assert lines[0].endswith("chapter 3).")
    for line, words in zip(lines[1:], ("time is short", "after this one: 1", "settle it on the page"), strict=True):
        assert words in line


def test_the_last_chapter_is_the_deadline_of_a_major_thread_that_has_none(tmp_path):
    planned_book(tmp_path, 1, 1, settings="[book]\nchapters = 1\n", entities=[SALE])
    assert "settle it on the page" in run(tmp_path, "brief").out


def test_a_hoard_does_not_swell_the_brief_or_crowd_out_what_is_in_play(tmp_path):
    things = [{"id": f"coin-{n}", "kind": "object", "name": f"the coin of year {n}"} for n in range(30)]
    scenes = [*(scene(f"c{n}", f"gets ada coin-{n}") for n in range(30)), scene("toss", "uses ada coin-1")]
    plan = [{"number": 2, "scenes": [{"id": "sale", "goal": "She sells the coin of year 2.", "cast": ["ada"]}]}]
    brief = run(lay_out(tmp_path, *scenes, entities=things, plan=plan), "brief").out
    assert [n for n in range(30) if f"Has the coin of year {n}." in brief] == [1, 2, *range(20, 30)]
    assert "other things besides (18)" in brief
