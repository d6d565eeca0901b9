import pytest
from stories import fact, found, lay_out, put, run, scene

SALE = {"id": "sale", "kind": "thread", "name": "Who will buy the mill", "due": 1}
PLAN = [{"number": 3, "scenes": [{"id": "supper", "goal": "They eat."}]}]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return lay_out(
        tmp_path_factory.mktemp("book"),
        scene("flood", "acts ada", "acts cole", "dies cole", fact("thread sale", status="introduced")),
        scene("confession", "acts ada", "acts bram", fact("learns ada arson", from_="bram"), "gets ada ledger"),
        scene("threat", "acts ada", "acts_on ada arson", "uses ada ledger", when={"continues": True}),
        scene("dream", "acts bram", "dies bram", mode="imagined"),
        scene("wake", "acts cole", "mentioned cole", "mentioned dora", chapter=2),
        entities=[SALE],
        plan=PLAN,
    )


def test_cast_counts_real_scenes_and_real_deaths(book):
    cast = [
        [one[key] for key in ("id", "name", "aliases", "scenes", "dies_in")] for one in run(book, "cast", "--json").json
    ]
    assert cast == [
        ["ada", "Ada Quill", [], 3, None],
        ["cole", "Cole", [], 2, "flood"],
        ["bram", "Bram", [], 1, None],
        ["dora", "Dora", [], 0, None],
    ]
    assert "dies in 1.1 flood" in run(book, "cast").out


def test_cast_has_one_entry_for_two_who_are_one_and_no_death_that_was_undone(tmp_path):
    stranger = {"id": "stranger", "kind": "character", "name": "the stranger", "same_as": "bram"}
    scenes = scene("fall", "acts bram", "dies bram"), scene("road", "revives stranger", "acts stranger")
    cast = run(lay_out(tmp_path, *scenes, entities=[stranger]), "cast", "--json").json
    assert len(cast) == 4
    assert [cast[0][key] for key in ("id", "aliases", "scenes", "dies_in")] == ["bram", ["the stranger"], 2, None]


def test_impact_lists_the_scenes_that_rest_on_one(book):
    notes = run(book, "impact", "1.2", "--json").json["notes"]
    rests = {(note["topic"], note["entity"]): [cited["scene"] for cited in note["evidence"]] for note in notes}
    assert rests["enables", "arson"] == rests["enables", "ledger"] == rests["anchors", None] == ["threat"]
    assert ("introduces", "ada") not in rests


def test_impact_gives_the_findings_that_a_cut_brings_and_clears_and_cuts_nothing(book):
    before = found(book)
    brought = run(book, "impact", "confession", "--json").json["brings"]
    assert [(finding["rule"], finding["scene"]) for finding in brought] == [("knowledge-leak", "threat")]
    assert "dead-character" in [one["rule"] for one in run(book, "impact", "flood", "--json").json["clears"]]
    assert found(book) == before


def test_what_is_also_learnt_earlier_does_not_rest_on_the_scene(tmp_path):
    told = "learns ada arson"
    lay_out(tmp_path, scene("first", told), scene("again", told), scene("threat", "acts_on ada arson"))
    out = run(tmp_path, "impact", "again").out
    assert "No other scene rests on it." in out and "brings no finding" in out


def test_impact_of_an_unread_scene_is_unknown_and_a_planned_one_is_refused(tmp_path):
    put(lay_out(tmp_path, plan=PLAN), "manuscript/01-01-new.md", "Words.\n")
    assert "unknown" in run(tmp_path, "impact", "new").out
    assert "planned, and not written yet" in run(tmp_path, "impact", "supper").err


def test_status_takes_stock(book):
    ran = run(book, "status", "--json")
    status = ran.json
    assert (ran.code, status["scenes"], status["chapters"], status["planned"]) == (0, 5, 2, ["supper"])
    assert status["words"] == sum(len(path.read_text().split()) for path in book.glob("manuscript/*"))
    assert [(thread["id"], thread["overdue"]) for thread in status["open_threads"]] == [("sale", True)]
    assert (status["errors"], status["next"]["command"]) == (1, "storygraph check")
    assert "was due in chapter 1 (last in 1.1 flood)" in run(book, "status").out


def test_the_next_step_is_whatever_holds_up_the_rest(tmp_path):
    def step():
        return run(tmp_path, "status", "--json").json["next"]["command"]

    lay_out(tmp_path, scene("one", "acts ada"), plan=PLAN)
    assert step() == "storygraph write next"
    put(tmp_path, "drafts/03-01-supper.md", "They ate.\n")
    assert step() == "storygraph accept drafts/03-01-supper.md"
    put(tmp_path, "manuscript/01-02-new.md", "Words.\n")
    assert step() == "storygraph sync"


@pytest.mark.parametrize("command", [["status"], ["cast"], ["timeline"], ["show", "ada"], ["knows", "arson"]])
def test_a_story_with_no_scenes_has_an_answer(tmp_path, command):
    ran = run(lay_out(tmp_path), *command)
    assert (ran.code, ran.err) == (0, "") and ran.out
