"""The slips of real drafts, beyond each rule's own examples."""

import random

import pytest
from stories import fact, found, lay_out, run, scene

from storygraph.engine.graph.blemishes import blemishes
from storygraph.engine.graph.spelling import Spellings, capitalised, lookalikes
from storygraph.schema.entities import Entity


def findings(folder):
    return run(folder, "check", "--json").json["findings"]


def characters(*names):
    return [Entity(id=f"c{number}", kind="character", name=name) for number, name in enumerate(names)]


def words(count, seed):
    chance = random.Random(seed)
    return ["".join(chance.choices("bdfgklmnprst", k=6)) for _ in range(count)]


def prose(*parts):
    return " ".join(word for part in parts for word in part) + ".\n"


def test_repeats_give_one_finding_with_the_share_and_the_main_source(tmp_path):
    one, two = words(200, 1), words(200, 2)
    copied = prose(one[:50], words(25, 3), two[:60], words(25, 4), two[100:140])
    lay_out(tmp_path, scene("one", prose=prose(one)), scene("two", prose=prose(two)), scene("three", prose=copied))
    [finding] = findings(tmp_path)
    assert finding["message"] == "75% of this scene (150 words) repeats earlier scenes, most of it 1.2 (two)."


@pytest.mark.parametrize(("every", "rule"), [(60, "repeated-passage"), (27, "near-repeat")])
def test_a_scene_that_nearly_repeats_an_earlier_one_is_reported_once(tmp_path, every, rule):
    original = words(400, 1)
    reworded = ["other" if number % every == 0 else word for number, word in enumerate(original)]
    lay_out(tmp_path, scene("one", prose=prose(original)), scene("two", prose=prose(["Then"], reworded)))
    [finding] = findings(tmp_path)
    assert (finding["rule"], [item["scene"] for item in finding["evidence"]]) == (rule, ["two", "one"])
    assert int(finding["message"].partition("%")[0]) > 85


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It had rained all day. They were closing in, their presence", ["cut-off"]),
        ("It had rained all day. She turned to the\n\n* * *\n", ["cut-off"]),
        ("雨が降っていた。彼女は戸を開けて、", ["cut-off"]),
        ("It was over. She looked at him and I", ["cut-off"]),
        ("She stood up at last. Then she walked to the door;", ["cut-off"]),
        ("The phone buzzed.\n\nHale: on my way dont wait up", []),
        ("The promise (see Chapter 3) still held.", ["meta-text"]),
        ("The company emerged from Chapter 11 in May.", []),
        ("He was a member of Chapter 12, in Leith.", []),
        ("Pete poured the tea", []),
        ("It had rained all day. She wondered…", []),
        ("It had rained all day.\n\nTHE END", []),
        ("It had rained all day.\n\nTo be continued in the next part", []),
        ("She sang it again.\n\nThe water is wide\nI cannot get over", []),
        ("He had said as much in Chapter Three.", ["meta-text"]),
        ("The firm filed under Chapter 11 in May.", []),
        ("It was the end of chapter one of her life.", []),
        ("The director wanted rain in scene 12.", []),
    ],
)
def test_blemishes(text, expected):
    assert [found.blemish for found in blemishes(text)] == expected


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("name", "text", "language", "expected"),
    [
        ("Elinor Vane", "He bowed to Elanor.", "en", ["Elanor"]),
        ("Elinor Vane", "Elanor stood by the door.", "en", ["Elanor"]),
        ("Gregor Samsa", "Da kam Gergor herein.", "de", ["Gergor"]),
        ("Gregor Samsa", "Es war in Gregors Zimmer.", "de", []),
        ("Jane", "Jane came down. It was early in June.", "en", []),
        ("Count Rostov", "Rostov bowed. He had seen Countess Rostova.", "en", []),
        ("Mary", "Mary rose. She wished them a Merry Christmas.", "en", []),
        ("Hale", "Hale rose. He rode to the Hole.", "en", []),
    ],
)
def test_spellings(name, text, language, expected):
    drifts = Spellings(characters(name), language).drifts(text, capitalised(text))
    assert [drift.spelling for drift in drifts] == expected


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Maren Holt", "Marin Voss", True),
        ("Kaelen", "Kaelan", True),
        ("Mara", "Mark", False),
        ("Lord Aster", "Lady Astor", False),
        ("the baker", "the banker", False),
    ],
)
def test_lookalikes(one, other, alike):
    assert lookalikes(characters(one, other)) == ({"c1": ["c0"]} if alike else {})


def test_a_doubt_is_folded_into_the_warning_that_proves_it(tmp_path):
    text = "Bram came in.\n\nThey had never seen each other.\n\nThe cat was black.\n"
    doubts = [
        {"quote": "Bram came in.", "against": "fair", "note": "Bram and Ada were introduced at the fair."},
        {"quote": "The cat was black.", "against": "fair", "note": "It was white."},
    ]
    meeting = fact("meets ada bram", quote="They had never seen each other.")
    lay_out(tmp_path, scene("fair", "meets ada bram"), scene("church", meeting, prose=text, doubts=doubts))
    assert [(finding["rule"], finding["notes"]) for finding in findings(tmp_path)] == [
        ("strangers-twice", [doubts[0]["note"]]),
        ("doubt", []),
    ]


def test_like_names_prove_no_doubt(tmp_path):
    doubted = scene("two", "acts dara", doubts=[{"quote": "Line 1 of two.", "note": "She is abroad."}])
    lay_out(
        tmp_path, scene("one", "acts dora"), doubted, entities=[{"id": "dara", "kind": "character", "name": "Dara"}]
    )
    assert found(tmp_path) == [("confusable-names", "two"), ("doubt", "two")]


def test_a_stale_fact_accuses_nobody_and_still_excuses(tmp_path):
    gone = {"quote": "Cut since."}
    first = [fact("meets ada bram", **gone), fact("enters bram mill"), fact("leaves bram mill", **gone)]
    lay_out(tmp_path, scene("one", *first, "enters bram mill", prose="Rain.\n"), scene("two", "meets ada bram"))
    assert {rule for rule, _ in found(tmp_path)} == {"stale-fact"}


def test_the_dead_do_not_walk_in(tmp_path):
    lay_out(tmp_path, scene("flood", "dies cole"), scene("wake", "enters cole mill"))
    assert found(tmp_path) == [("dead-character", "wake")]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"fact": "scheduled", "what": "auction"}, "needs `when`"),
        ({"fact": "scheduled", "what": "auction", "when": {"after": "thaw"}}, "one of `days`, `day` and `date`"),
        ({"fact": "scheduled", "what": "auction", "when": {"days": -2}}, "cannot be negative"),
        ({"fact": "put", "what": "ledger"}, "needs `in`"),
        ({"fact": "put", "what": "ledger", "in": "ada"}, "`in` here takes: place, object"),
    ],
)
def test_a_malformed_fact_is_refused(tmp_path, entry, cause):
    ran = run(lay_out(tmp_path, scene("one", entry)), "check")
    assert ran.code == 2
    assert "facts/one.yaml" in ran.err
    assert cause in " ".join(ran.err.split())


def test_a_village_named_after_somebody_is_no_slip(tmp_path):
    widow = {"id": "widow", "kind": "character", "name": "Demidova"}
    prose = "They drove to Demidovka.\n\nThere Demidova met them.\n"
    assert found(lay_out(tmp_path, scene("drive", "acts widow", prose=prose), entities=[widow])) == []
