"""Literary notes from the reply to the facts file, and through the author's changes."""

import json

import pytest
from desk import CLEAN, SAVED, mid_book, reading, record_of, sheet_of, write
from stories import found, lay_out, put, run, scene

from storygraph.engine.models.shapes import Misshapen, read_answer
from storygraph.schema.replies import Reading

ASKS, SHRUGS = "Where is the ledger?", "Bram shrugged"
LEDGER = {"id": "lost-ledger", "kind": "question", "about": "ledger", "note": "Where Bram put it", "quote": ASKS}
NOTES = {
    "function": "Sets Ada against Bram",
    "wonders": "Why Bram is silent",
    "people": [{"who": "ada", "emotion": "wary", "quote": ASKS}, {"who": "bram", "want": "peace", "quote": SHRUGS}],
    "refusals": [{"who": "bram", "note": "Bram will not answer", "quote": SHRUGS}],
    "obligations": [LEDGER],
}


@pytest.fixture
def supper(tmp_path, provider):
    assert write(mid_book(tmp_path), provider, CLEAN, reading(literary=NOTES)).code == 0
    return tmp_path


def read_again(folder, provider, **more):
    put(folder, SAVED, CLEAN + "\nIt rained." * len(provider.requests))
    provider.replies.append(reading(**more))
    assert run(folder, "sync", "supper").code == 0
    return sheet_of(folder).get("literary")


def test_the_same_two_calls_record_it(supper, provider):
    assert len(provider.requests) == 2
    assert sheet_of(supper)["literary"] == NOTES
    assert found(supper) == []


def test_what_cannot_be_used_is_left_out_and_costs_no_call(tmp_path, provider):
    stranger = {"id": "bran", "kind": "character", "name": "Bran"}
    literary = {
        "function": {"a": 1},
        "enables": "None.",
        "wonders": ["Who", "Why"],
        "people": [
            7,
            {"who": "bran", "emotion": "sad", "quote": ASKS},
            {"who": "ada", "emotion": "sad", "quote": "No"},
        ],
        "refusals": "none",
        "obligations": [{"id": "unheard-of", "status": "paid", "quote": ASKS}, LEDGER | {"status": "maybe"}],
    }
    assert write(mid_book(tmp_path), provider, CLEAN, reading(literary=literary, entities=[stranger])).code == 0
    sheet = sheet_of(tmp_path)
    assert (len(provider.requests), len(sheet["facts"]), sheet["literary"]) == (2, 2, {"wonders": "Who; Why"})
    assert "entities" not in sheet


@pytest.mark.no_graph
@pytest.mark.parametrize("tail", ['"a note"}', "[1]}", "null}", '{"function": "He says "no', '{"people": [{]]}}'])
def test_a_broken_literary_part_leaves_the_facts(tail):
    assert len(read_answer(f'{json.dumps(reading())[:-1]}, "literary": {tail}', Reading).facts) == 2


@pytest.mark.no_graph
def test_doubts_are_never_given_up_with_it():
    with pytest.raises(Misshapen):
        read_answer(json.dumps(reading())[:-1] + ', "literary": {"people": [{]]}, "doubts": []}', Reading)


def test_a_second_reading_keeps_the_authors_word_and_an_obligations_id(supper, provider):
    sheet = sheet_of(supper)
    del sheet["literary"]["wonders"], sheet["literary"]["people"][1]
    sheet["literary"]["people"][0]["emotion"] = "furious"
    put(supper, "facts/supper.yaml", sheet)
    people = [person | {"emotion": "mild"} for person in NOTES["people"]]
    again = {"function": "A quarrel", "wonders": "Much", "people": people, "obligations": [LEDGER | {"id": "other"}]}
    expected = {"function": "A quarrel", "people": sheet["literary"]["people"], "obligations": [LEDGER]}
    assert read_again(supper, provider, literary=again) == expected
    assert read_again(supper, provider) == expected
    assert run(supper, "sync", "supper", "--reader", "rules").code == 0
    assert sheet_of(supper)["literary"] == expected


def test_the_next_reader_is_shown_what_is_owed(supper, provider):
    put(supper, "manuscript/02-02-night.md", CLEAN.replace("plates", "plates. She slept"))
    provider.replies.append(reading(literary={"obligations": [{"id": "lost-ledger", "status": "paid", "quote": ASKS}]}))
    run(supper, "sync")
    assert "lost-ledger (question): Where Bram put it" in provider.requests[-1]["messages"][-1]["content"]
    assert sheet_of(supper, "night")["literary"]["obligations"][0]["status"] == "paid"


def test_rename_merge_and_undo_follow_it(supper, provider):
    before = record_of(supper)
    assert run(supper, "rename", "Bram", "Silas", "--yes").code == 0
    renamed = sheet_of(supper)["literary"]
    assert renamed["function"] == "Sets Ada against Silas"
    assert renamed["refusals"] == [{"who": "bram", "note": "Silas will not answer", "quote": "Silas shrugged"}]
    assert run(supper, "merge", "bram", "dora").code == 0
    assert run(supper, "query", "MATCH ()-[:SHOWS_REFUSAL]->(who) RETURN who.key AS k", "--json").json == [
        {"k": "dora"}
    ]
    run(supper, "undo"), run(supper, "undo")
    assert record_of(supper) == before


def test_a_split_takes_the_notes_of_its_scenes(supper):
    assert run(supper, "split", "bram", "Abram", "--scene", "supper").code == 0
    assert [person["who"] for person in sheet_of(supper)["literary"]["people"]] == ["ada", "abram"]


def test_a_rewind_keeps_whom_a_note_names(tmp_path):
    early = scene("one", literary={"people": [{"who": "eve", "emotion": "shy"}]})
    lay_out(tmp_path, early, scene("two", entities=[{"id": "eve", "kind": "character", "name": "Eve"}]))
    assert run(tmp_path, "rewind", "one").code == 0
    assert found(tmp_path) == []


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("people:\n    - {who: adda, want: rest}", "Did you mean 'ada'?"),
        ("people:\n    - {who: ada, emotoin: sad}", "Did you mean 'emotion'?"),
        ("motifs:\n    - {what: ledger, note: guilt}", "motif"),
        ("obligations:\n    - {id: page}", "needs `kind` and `note`"),
    ],
)
def test_a_slip_of_the_hand_is_named(tmp_path, entry, cause):
    put(lay_out(tmp_path, scene("one")), "facts/one.yaml", f"literary:\n  {entry}\n")
    ran = run(tmp_path, "check")
    assert ran.code == 2
    assert "facts/one.yaml:3" in ran.err
    assert cause in " ".join(ran.err.split())
