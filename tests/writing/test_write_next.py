import pytest
import yaml
from desk import CLEAN, DRAFT, SAVED, SUPPER, asked, mid_book, reading, record_of, sheet_of, write
from scripted_server import Reply
from stories import fact, found, put, run

from storygraph.engine.api import Book, finish
from storygraph.engine.record import changes
from storygraph.engine.record.locks import sole_writer


@pytest.fixture
def story(tmp_path):
    return mid_book(tmp_path)


def test_a_clean_planned_scene_costs_exactly_two_calls(story, provider):
    ran = write(story, provider, CLEAN, reading())
    assert ran.code == 0, ran.err
    assert len(provider.requests) == 2
    assert (story / SAVED).read_text() == CLEAN
    assert [told["who"] for told in sheet_of(story)["facts"]] == ["ada", "bram"]
    assert "drafted by openai:scripted" in (story / "ATTRIBUTION.md").read_text()
    assert "Bram will not say" in (story / "structural/scene-ledger.md").read_text()
    assert not list((story / "drafts").glob("*.*"))
    assert "2 model calls" in ran.out


def test_the_graph_says_who_recorded_each_fact(story, provider):
    write(story, provider, CLEAN, reading())
    cypher = "MATCH (:Character {key: 'bram'})-[act:ACTS_IN]->(s) RETURN s.key AS scene, act.recorded_by AS by"
    rows = run(story, "query", cypher, "--json").json
    assert {row["scene"]: row["by"] for row in rows} == {"wake": "author", "supper": "openai:scripted"}


def test_the_writer_is_given_the_brief_and_the_instruction(story, provider):
    brief = run(story, "brief", "Let it rain {{ 1 + 1 }}.").out.strip()
    write(story, provider, CLEAN, reading(), arguments=["Let it rain {{ 1 + 1 }}."])
    assert "The author asks: Let it rain {{ 1 + 1 }}." in brief
    assert brief.split() == asked(provider, 0).split()


def test_the_reader_sees_ids_earlier_quotes_and_the_last_ending(story, provider):
    write(story, provider, CLEAN + "\nShe thought of Cole.\n", reading())
    for expected in ("ledger: the green ledger", "flood: Cole dies. «Line 3 of flood.»", "Line 3 of wake.", "arson:"):
        assert expected in asked(provider, 1)


def test_json_is_one_document(story, provider):
    outcome = write(story, provider, CLEAN, reading(), arguments=["--json"]).json
    assert (outcome["file"], outcome["saved"], outcome["calls"], outcome["findings"]) == (SAVED, True, 2, [])


def test_the_rules_reader_costs_no_call(story, provider):
    assert write(story, provider, CLEAN, arguments=["--reader", "rules"]).code == 0
    assert len(provider.requests) == 1
    assert {(told["fact"], told["who"]) for told in sheet_of(story)["facts"]} == {("acts", "ada"), ("acts", "bram")}


def test_what_the_plan_settles_outranks_the_reading(tmp_path, provider):
    story = mid_book(tmp_path, [SUPPER | {"where": "mill", "when": {"day": 4}}])
    write(story, provider, CLEAN, reading(where="weir", when={"days": 9, "quote": "Ada laid two plates."}))
    assert (sheet_of(story)["where"], sheet_of(story)["when"]) == ("mill", {"day": 4})


def test_undo_takes_the_scene_back_and_the_next_try_is_a_new_question(story, provider):
    before = record_of(story)
    write(story, provider, CLEAN, reading())
    assert run(story, "undo").code == 0
    assert record_of(story) == before
    assert "Bram will not say" not in (story / "structural/scene-ledger.md").read_text()
    assert write(story, provider, CLEAN + "\nIt was late.\n", reading()).code == 0
    assert (story / SAVED).read_text().endswith("It was late.\n")


def test_with_no_plan_left_it_plans_from_the_open_threads(tmp_path, provider):
    story = mid_book(tmp_path, planned=())
    put(story, "plan.yaml", "# My notes.\n")
    before = record_of(story)
    planned = {"id": "The Offer", "goal": "Bram makes an offer.", "pov": "Ada Quill", "cast": ["bram", "cole", "x"]}
    assert write(story, provider, planned, CLEAN, reading()).code == 0
    assert "Who will buy the mill" in asked(provider, 0)
    assert "Bram makes an offer." in asked(provider, 1)
    assert (story / "manuscript/01-03-the-offer.md").exists()
    plan = (story / "plan.yaml").read_text()
    assert plan.startswith("# My notes.")
    assert yaml.safe_load(plan)["chapters"][0]["scenes"][0]["cast"] == ["ada", "bram"]
    run(story, "undo")
    assert record_of(story) == before


def test_a_new_story_can_be_written_in_at_once(tmp_path, provider):
    run(None, "init", tmp_path)
    people = [{"id": key, "kind": "character", "name": key.title()} for key in ("ada", "bram")]
    replies = {"id": "supper", "goal": "Two people eat.", "cast": []}, CLEAN, reading(entities=people)
    assert write(tmp_path, provider, *replies, arguments=["--model", "openai:scripted"]).code == 0
    assert [entity["id"] for entity in sheet_of(tmp_path)["entities"]] == ["ada", "bram"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(""), "empty"),
        (Reply(None, refusal="Not this."), "Not this."),
        (Reply("I'm sorry, but I can't help with that request."), "refused"),
        (Reply("Here is the scene:\n\n# Supper"), "no scene"),
        (Reply("Ada laid two", finish="length"), "drafts/unfinished/02-01-supper.md"),
    ],
)
def test_nothing_a_refusal_or_half_a_scene_leaves_no_fragment(story, provider, reply, cause):
    before = record_of(story)
    ran = write(story, provider, reply)
    assert ran.code == 3
    assert cause in ran.err
    assert record_of(story) == before
    assert write(story, provider, CLEAN, reading()).code == 0
    assert [path.read_text() for path in (story / "manuscript").glob("02-*")] == [CLEAN]


@pytest.mark.parametrize("bad", [Reply('{"summary": "So", "facts": [', finish="length"), {"summary": "No facts."}])
def test_an_unusable_reading_keeps_the_draft_and_is_never_clean(story, provider, bad):
    before = record_of(story)
    assert write(story, provider, CLEAN, bad, bad, bad).code == 3
    assert len(provider.requests) == 4
    assert record_of(story) == before
    assert (story / DRAFT).read_text() == CLEAN
    assert write(story, provider, reading()).code == 0
    assert len(provider.requests) == 5


def test_a_fenced_reading_needs_no_second_call(story, provider):
    assert write(story, provider, CLEAN, '```json\n{"summary": "They eat.", "facts": []}\n```').code == 0
    assert len(provider.requests) == 2


def test_a_missing_key_exits_3(story):
    before = record_of(story)
    ran = run(story, "write", "next", "--model", "anthropic:some-model")
    assert (ran.code, record_of(story)) == (3, before)
    assert "ANTHROPIC_API_KEY" in ran.err


def test_a_second_writer_is_told(story, provider):
    with sole_writer(story):
        ran = write(story, provider, CLEAN)
    assert (ran.code, provider.requests) == (2, [])
    assert "Another storygraph command" in ran.err


def test_dying_between_prose_and_facts_saves_both(story, provider, monkeypatch):
    def failing(files):
        for path, data in files.items():
            if path.name == "supper.yaml":
                raise OSError(28, "No space left on device", str(path))
            changes.write_bytes(path, data)

    with monkeypatch.context() as broken:
        broken.setattr(changes, "write_all", failing)
        assert write(story, provider, CLEAN, reading()).code == 2
    assert found(story) == []
    assert (story / SAVED).exists()
    assert len(sheet_of(story)["facts"]) == 2


def test_manual_goes_on_from_each_answer(story):
    command = ("write", "next", "Keep it short.", "--model", "manual")
    for purpose, answer in (("draft", CLEAN), ("read", '{"summary": "They eat.", "facts": []}')):
        assert run(story, *command).code == 4
        [prompt] = (story / "manual").glob(f"*{purpose}*.prompt.md")
        [line] = [line for line in run(story, *command).err.splitlines() if "answer:" in line]
        put(story, line.split("answer:")[1].strip(), answer)
        assert prompt.read_text()
    ran = run(story, *command)
    assert (ran.code, "2 model calls" in ran.out) == (0, True)
    assert (story / SAVED).read_text() == CLEAN


def test_a_books_second_scene_reports_only_its_own_calls(tmp_path, provider):
    book = Book(mid_book(tmp_path, [SUPPER, {"id": "night", "cast": ["ada"]}]))
    provider.replies += [CLEAN, reading(), "Ada slept.", {"summary": "She sleeps.", "facts": []}]
    assert [finish(book.write_next()).calls for _ in range(2)] == [2, 2]


def test_a_limit_given_before_next_is_refused_and_not_ignored(story, provider):
    ran = run(story, "write", "--max-calls", "0", "next")
    assert (ran.code, "Put the options after" in ran.err, provider.requests) == (2, True, [])


def test_an_edited_scene_is_read_again_first(tmp_path, provider):
    story = mid_book(tmp_path, [SUPPER, {"id": "night", "cast": ["ada"]}])
    write(story, provider, CLEAN + "\nBram took the ledger.\n", reading(fact("gets bram ledger", quote="Bram took")))
    put(story, SAVED, CLEAN)
    assert found(story) == [("stale-fact", "supper")]
    assert write(story, provider, reading(), "Ada slept.", {"summary": "She sleeps.", "facts": []}).code == 0
    assert [told["fact"] for told in sheet_of(story)["facts"]] == ["acts", "acts"]
    assert found(story) == []


def test_a_cut_scene_is_written_again_in_its_place_and_keeps_its_entities(tmp_path, provider):
    story = mid_book(tmp_path, [SUPPER, {"id": "night"}])
    put(story, "facts/supper.yaml", {"entities": [{"id": "loaf", "kind": "object", "name": "the loaf"}]})
    put(story, "manuscript/02-02-night.md", "Ada ate it.\n")
    put(story, "facts/night.yaml", {"facts": [fact("uses ada loaf")]})
    assert write(story, provider, CLEAN, reading()).code == 0
    assert sheet_of(story)["entities"][0]["id"] == "loaf"
    assert (story / SAVED).exists()
