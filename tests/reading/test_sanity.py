import pytest
from desk import CLEAN, SAVED, mid_book, reading, sheet_of, write
from stories import fact, found, put, run

from storygraph.engine.reading.quoting import true_quote
from storygraph.engine.record.quotes import Page

MASSACRE = CLEAN + "\nThe roof fell on Ada. It fell on Bram. It fell on Dora.\n"
DEATHS = [fact(f"dies {who}", quote=f"fell on {who.title()}") for who in ("ada", "bram", "dora")]


@pytest.fixture
def story(tmp_path):
    return mid_book(tmp_path)


def told(story):
    return [" ".join(filter(None, map(entry.get, ("fact", "who", "what")))) for entry in sheet_of(story)["facts"]]


def dead(story):
    return {row["key"] for row in run(story, "query", "MATCH (c)-[:DIES_IN]->() RETURN c.key AS key", "--json").json}


@pytest.mark.parametrize(
    ("quote", "passage"),
    [
        ("the wheel had stopped", "the wheel had stopped"),
        ("The wheel had stopped.", "the wheel had stopped"),
        ("By morning ... nobody in the valley could say why", "nobody in the valley could say why"),
        ("nobody in the valey could say why", "nobody in the valley could say why"),
        ("Cole died", None),
        ("Cole died ... nobody in the valley", None),
        ("...", None),
        ("", None),
    ],
)
def test_a_quote_is_held_to_the_prose(quote, passage):
    page = Page("By morning the wheel had stopped, and nobody in the valley could say why. Cole lied.")
    assert true_quote(page, quote) == passage


def test_a_fact_without_a_true_quote_binds_nothing(story, provider):
    invented = fact("dies bram", quote="Bram breathed his last."), fact("acts dora", quote="Dora sang.")
    assert write(story, provider, CLEAN, reading(*invented, doubts=[{"quote": "Nowhere.", "note": "Odd."}])).code == 0
    assert told(story) == ["acts ada", "acts bram"]
    assert [held["says"] for held in run(story, "review", "--json").json["held"]] == ["Bram dies"]
    assert found(story) == []


def test_a_reading_of_some_other_scene_is_asked_for_again(story, provider):
    wrong = {"summary": "Else.", "facts": [fact("acts ada", quote=f"Invented line {n}.") for n in range(4)]}
    assert write(story, provider, CLEAN, wrong, reading()).code == 0
    assert len(provider.requests) == 3


def test_a_name_resolves_before_it_makes_a_new_entity(story, provider):
    entities = [
        {"id": "miss-quill", "kind": "character", "name": "Ada Quill"},
        {"id": "mill", "kind": "object", "name": "the pepper mill"},
        {"id": "wake", "kind": "event", "name": "the wake"},
        {"id": "unused", "kind": "lore", "name": "Never named"},
    ]
    facts = [
        fact("uses miss-quill mill", quote="Ada laid two plates."),
        {"fact": "mentioned", "what": "The Green Ledger", "quote": "Where is the ledger?"},
        {"fact": "mentioned", "what": "wake", "quote": "cut the bread"},
        fact("gets nobody ledger", quote="cut the bread"),
    ]
    assert write(story, provider, CLEAN, reading(*facts, entities=entities)).code == 0
    assert [entity["id"] for entity in sheet_of(story)["entities"]] == ["mill-object", "wake-event"]
    assert told(story)[2:] == ["uses ada mill-object", "mentioned ledger", "mentioned wake-event"]


def test_facts_listed_out_of_order_or_twice_raise_no_error(story, provider):
    prose = CLEAN + "\nDora came in. Bram told her of the barn. Dora cursed him for it. Then her heart gave out.\n"
    facts = [
        fact("dies dora", quote="her heart gave out"),
        fact("dies dora", quote="Then her heart"),
        fact("acts dora", quote="Dora came in."),
        fact("acts_on dora arson", quote="Dora cursed him for it."),
        fact("learns dora arson", from_="bram", quote="Bram told her of the barn."),
    ]
    assert write(story, provider, prose, reading(*facts)).code == 0
    assert told(story)[2:] == ["acts dora", "learns dora arson", "acts_on dora arson", "dies dora"]


def test_a_models_words_stay_text_in_the_facts_file(story, provider):
    summary = "no: {a, b}? # \"x\" 'y' *z \x07 null"
    trait = fact("trait ada", key="can swim?", value="null", quote="Where is the ledger?")
    assert write(story, provider, CLEAN, reading(trait, summary=summary)).code == 0
    assert (sheet_of(story)["summary"], sheet_of(story)["facts"][-1]["value"]) == (summary, "null")


def test_many_deaths_wait_for_review(story, provider):
    ran = write(story, provider, MASSACRE, reading(*DEATHS))
    assert (ran.code, dead(story)) == (0, {"cole"})
    assert "3 facts held back" in ran.out
    held = {entry["says"]: entry["id"] for entry in run(story, "review", "--json").json["held"]}
    assert run(story, "review", "--accept", held["Dora dies"], "--reject", "all").code == 0
    assert dead(story) == {"cole", "dora"}
    assert "Nothing is held back" in run(story, "review").out
    run(story, "undo")
    assert len(run(story, "review", "--json").json["held"]) == 3


def test_review_refuses_an_unknown_id(story):
    ran = run(story, "review", "--accept", "abc123")
    assert (ran.code, "abc123" in ran.err) == (2, True)


def test_a_verdict_survives_a_new_reading(story, provider):
    write(story, provider, MASSACRE, reading(*DEATHS))
    held = {entry["says"]: entry["id"] for entry in run(story, "review", "--json").json["held"]}
    run(story, "review", "--accept", held["Dora dies"], "--reject", "supper")
    put(story, SAVED, MASSACRE + "\nDust rose.\n")
    provider.replies.append(reading(*DEATHS))
    assert run(story, "sync").code == 0
    assert dead(story) == {"cole", "dora"}
    assert "held" not in sheet_of(story)


def test_a_death_that_the_model_passed_over_is_held(story, provider):
    write(story, provider, CLEAN + "\nBram died before midnight.\n", reading())
    assert [held["says"] for held in run(story, "review", "--json").json["held"]] == ["Bram dies"]


def test_a_reader_never_overwrites_the_author(story, provider):
    facts = fact("gets bram ledger", quote="cut the bread"), fact("uses ada ledger", quote="Where is the ledger?")
    write(story, provider, CLEAN, reading(*facts))
    lines = (story / "facts/supper.yaml").read_text().splitlines()
    text = "\n".join(line for line in lines if "uses" not in line).replace("Bram will not say", "He hides")
    mine = "facts:\n  - {fact: trait, who: ada, key: can swim, value: no}  # from my notes"
    put(story, "facts/supper.yaml", "# Mine.\n" + text.replace("gets", "loses").replace("facts:", mine) + "\n")
    put(story, SAVED, CLEAN + "\nDora knocked.\n")
    provider.replies.append(reading(*facts, fact("acts dora", quote="Dora knocked.")))
    assert run(story, "sync").code == 0
    assert told(story) == ["trait ada", "acts ada", "acts bram", "loses bram ledger", "acts dora"]
    assert sheet_of(story)["summary"].startswith("He hides")
    for typed in ("# Mine.", "value: no}", "# from my notes"):
        assert typed in (story / "facts/supper.yaml").read_text()


def test_rewrapping_a_scene_is_no_edit(story, provider):
    write(story, provider, CLEAN, reading())
    put(story, SAVED, CLEAN.replace(" two ", "\r\ntwo "))
    assert run(story, "sync").code == 0
    assert len(provider.requests) == 2


def test_the_rules_do_not_throw_away_a_models_reading(story, provider):
    write(story, provider, CLEAN, reading(fact("gets bram ledger", quote="cut the bread")))
    put(story, SAVED, CLEAN + '\n"Good evening," said Dora.\n')
    assert run(story, "sync", "--reader", "rules").code == 0
    assert told(story) == ["acts ada", "acts bram", "gets bram ledger", "acts dora"]


def test_the_rules_do_not_make_the_dead_die_again(story):
    put(story, SAVED, "Cole died. That was all that anyone said.\n")
    assert run(story, "sync", "--reader", "rules").code == 0
    assert sheet_of(story)["facts"][0]["past"]
