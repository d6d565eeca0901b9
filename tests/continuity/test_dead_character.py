import pytest
from stories import fact, found, lay_out, put, run, scene

BACK = {"flashback": True}
GONE = {"prose": "The wheel turned.\n"}


def dead_in(folder):
    return [name for rule, name in found(folder) if rule == "dead-character"]


@pytest.mark.parametrize("deed", ["acts ada", "moves ada weir", "uses ada ledger", "acts_on ada rumour", "dies ada"])
def test_the_dead_do_nothing(tmp_path, deed):
    lay_out(tmp_path, scene("drowning", "dies ada"), scene("supper", deed))
    assert found(tmp_path) == [("dead-character", "supper")]


@pytest.mark.parametrize(
    "deed",
    [
        "mentioned ada",
        "loses ada ledger",
        "acts bram",
        fact("relates ada bram", as_="aunt"),
        fact("learns bram rumour", from_="ada"),
        fact("acts ada", past=True),
        fact("dies ada", past=True),
        fact("acts ada", mode="claimed", by="bram"),
        fact("acts ada", mode="imagined"),
    ],
    ids=str,
)
def test_what_may_still_be_said_of_the_dead(tmp_path, deed):
    lay_out(tmp_path, scene("drowning", "dies ada"), scene("supper", deed))
    assert found(tmp_path) == []


STORIES = {
    "the order within a scene counts": (
        [scene("a", "acts ada", "dies ada", "dies bram", "acts bram", "acts bram")],
        ["a"],
    ),
    "two dead people are two findings": (
        [scene("a", "dies ada", "dies bram"), scene("b", "acts ada", "acts bram", "uses bram ledger")],
        ["b", "b"],
    ),
    "a reported death binds nobody": ([scene("a", fact("dies ada", mode="claimed")), scene("b", "acts ada")], []),
    "a real fact in a dream scene binds": (
        [scene("a", fact("dies ada", mode="real"), mode="imagined"), scene("b", "acts ada")],
        ["b"],
    ),
    "a dreamt revival excuses nothing": (
        [scene("a", "dies ada"), scene("b", "revives ada", mode="imagined"), scene("c", "acts ada")],
        ["c"],
    ),
    "a revival excuses only what follows it": (
        [scene("a", "dies ada"), scene("b", "acts ada"), scene("c", "revives ada", "acts ada")],
        ["b"],
    ),
    "the death is later shown to have been faked": (
        [scene("a", "dies ada", "acts ada"), scene("b", "acts ada"), scene("c", fact("revives ada", past=True))],
        [],
    ),
    "an undated flashback may hold the revival": (
        [scene("a", "dies ada"), scene("b", "acts ada"), scene("c", "revives ada", when=BACK)],
        [],
    ),
    "but not if she dies again in that flashback": (
        [scene("a", "dies ada"), scene("b", "acts ada"), scene("c", "revives ada", "dies ada", when=BACK)],
        ["b"],
    ),
    "nor can a flashback fall in the middle of a scene": (
        [scene("a", "dies ada", "acts ada"), scene("b", "revives ada", when=BACK)],
        ["a"],
    ),
    "a flashback shows the same death again": (
        [scene("a", "dies ada"), scene("b", "acts ada", "dies ada", when=BACK), scene("c", "mentioned ada")],
        [],
    ),
    "a death in a flashback binds from the next present scene": (
        [scene("a", "acts ada"), scene("b", "dies ada", when=BACK), scene("c", "acts ada")],
        ["c"],
    ),
    "a flash-forward is after the last present scene": (
        [scene("a", "dies ada"), scene("b", "acts ada", when={"flashforward": True})],
        ["b"],
    ),
    "and may be before the next": (
        [scene("a"), scene("b", "acts ada", when={"flashforward": True}), scene("c", "dies ada")],
        [],
    ),
    "a retold death does not undo a revival": (
        [scene("a", "dies ada", "revives ada"), scene("b", fact("dies ada", past=True), "acts ada")],
        [],
    ),
    "backstory binds the rest of its scene": ([scene("a", fact("dies ada", past=True), "acts ada")], ["a"]),
    "a flashback's backstory waits for the present": (
        [scene("a", fact("dies ada", past=True), "acts ada", when=BACK), scene("b", "acts ada")],
        ["b"],
    ),
    "a stale death accuses nobody": (
        [scene("a", fact("dies ada", quote="She sank."), **GONE), scene("b", "acts ada")],
        [],
    ),
    "a stale revival still excuses": (
        [scene("a", "dies ada"), scene("b", fact("revives ada", quote="She rose."), **GONE), scene("c", "acts ada")],
        [],
    ),
    "a held death binds nothing": (
        [scene("a", held=[fact("dies ada", why="many deaths at once")]), scene("b", "acts ada")],
        [],
    ),
}


@pytest.mark.parametrize("name", STORIES)
def test_story(tmp_path, name):
    scenes, wanted = STORIES[name]
    assert dead_in(lay_out(tmp_path, *scenes)) == wanted


def test_the_bibles_facts_have_an_order_and_are_never_the_offence(tmp_path):
    bible = ["dies ada", "acts ada", "revives ada", "revives bram", "dies bram"]
    lay_out(tmp_path, scene("a", "acts ada"), scene("b", "acts bram"), bible=bible)
    assert dead_in(tmp_path) == ["b"]


def test_the_death_that_stands_is_the_one_quoted(tmp_path):
    lay_out(
        tmp_path,
        scene("first", "dies ada"),
        scene("ghost", "revives ada"),
        scene("second", "dies ada"),
        scene("retold", fact("dies ada", past=True)),
        scene("supper", "acts ada"),
    )
    (finding,) = run(tmp_path, "check", "--json").json["findings"]
    assert finding["message"] == "Ada Quill acts here, but died in 1.3 (second)."


def test_moving_or_cutting_a_scene_is_one_file(tmp_path):
    lay_out(tmp_path, scene("drowning", "dies ada"), scene("supper", "acts ada"))
    assert dead_in(tmp_path) == ["supper"]
    moved = (tmp_path / "manuscript/01-01-drowning.md").rename(tmp_path / "manuscript/01-10-drowning.md")
    assert dead_in(tmp_path) == []
    moved = moved.rename(tmp_path / "manuscript/0-7-drowning.md")
    assert dead_in(tmp_path) == ["supper"]
    moved.unlink()
    assert found(tmp_path) == []


def test_the_one_who_died_turns_out_to_be_someone_else(tmp_path):
    lay_out(tmp_path, scene("drowning", "dies dora"), scene("supper", "acts ada"), scene("morgue"))
    assert dead_in(tmp_path) == []
    put(tmp_path, "facts/morgue.yaml", {"entities": [{"id": "dora", "same_as": "ada"}]})
    assert dead_in(tmp_path) == ["supper"]
