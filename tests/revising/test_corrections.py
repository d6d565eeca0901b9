"""A correction is the author's own, is one change, and says what it breaks."""

import pytest
from desk import CLEAN, SAVED, mid_book, reading, record_of, sheet_of, write
from stories import fact, found, lay_out, put, run, scene

from storygraph.engine.record.folder import read_files
from storygraph.engine.record.loading import load_story
from storygraph.engine.revising.facts import typed_fact, usage
from storygraph.schema.facts import GRAMMAR

CAPTAIN = {"id": "captain", "kind": "character", "name": "the Captain"}


def cast(story):
    return {entry["id"]: entry for entry in run(story, "cast", "--json").json}


def said(story, name="supper"):
    return [entry["says"] for entry in run(story, "fact", "list", name, "--json").json]


def reread(story, provider, *facts):
    with (story / SAVED).open("a") as prose:
        prose.write("\nThe clock struck.\n")
    provider.replies.append(reading(*facts))
    assert run(story, "sync").code in (0, 1)


@pytest.fixture
def supper(tmp_path, provider):
    story = mid_book(tmp_path)
    write(story, provider, CLEAN, reading(fact("loses bram ledger", quote="Where is the ledger?")))
    return story


@pytest.fixture
def voyage(tmp_path):
    return lay_out(
        tmp_path,
        scene(
            "deck",
            "acts captain",
            "gets captain ledger",
            fact("relates captain bram", as_="friend"),
            entities=[CAPTAIN],
            pov="captain",
        ),
        scene("hold", "learns captain rumour", "acts cole", "dies captain"),
        scene("port", "acts dora", fact("trait dora", key="eye colour", value="grey")),
    )


def test_pitfall_18_one_merge_keeps_every_edge(voyage):
    def edges(*keys):
        query = f"MATCH (a:Entity)-[r]-(b) WHERE a.story = $story AND a.key IN {list(keys)} "
        query += "RETURN type(r) AS edge, b.key AS other"
        return sorted((row["edge"], row["other"]) for row in run(voyage, "query", query, "--json").json)

    before, both = record_of(voyage), edges("captain", "dora")
    ran = run(voyage, "merge", "The Captain", "Dora", "--json")
    assert (ran.code, [finding["rule"] for finding in ran.json["findings"]]) == (1, ["dead-character"])
    assert edges("dora") == both and len(both) > 6 and edges("captain") == []
    assert cast(voyage)["dora"]["aliases"] == ["the Captain"]
    run(voyage, "undo")
    assert record_of(voyage) == before


def test_split_takes_a_merge_apart_and_rewind_heeds_where_it_came_out(voyage):
    before = cast(voyage)
    run(voyage, "merge", "captain", "dora")
    assert run(voyage, "split", "the Captain").code == 0
    assert cast(voyage) == before
    run(voyage, "merge", "captain", "dora", "--at", "port")
    run(voyage, "rewind", "hold")
    assert cast(voyage)["captain"]["name"] == "the Captain"


def test_a_merge_reports_no_old_finding_and_waivers_follow_it(tmp_path):
    ghost = [scene("hold", "dies captain", entities=[CAPTAIN]), scene("a", "acts captain"), scene("b", "acts captain")]
    story = lay_out(tmp_path, *ghost)
    put(story, "waivers.yaml", "- {rule: dead-character, scene: a, cause: captain}  # a ghost\n")
    assert run(story, "merge", "captain", "dora", "--json").json["findings"] == []
    assert found(story) == [("dead-character", "b")]
    assert (story / "waivers.yaml").read_text().endswith("cause: dora}  # a ghost\n")


def test_split_moves_the_facts_whose_passages_name_the_one_who_leaves(tmp_path):
    facts = fact("acts mr", quote="Mr Bennet read."), fact("dies mr", quote="Mrs Bennet died.")
    story = lay_out(
        tmp_path,
        scene("one", *facts, prose="Mr Bennet read. Mrs Bennet died.\n"),
        scene("two", fact("acts mr", quote="He spoke."), prose="Mr Bennet woke. He spoke.\n"),
    )
    entry = (
        "# People\nentities:\n  - id: mr  # the father\n    kind: character\n    name: Mr Bennet\n    aliases: [{}]\n"
    )
    put(story, "bible.yaml", entry.format("Papa, Mrs Bennet"))
    assert run(story, "split", "Mr Bennet", "Mrs Bennet").code == 0
    assert (said(story, "one"), found(story)) == (["Mr Bennet acts", "Mrs Bennet dies"], [])
    assert (story / "bible.yaml").read_text().startswith(entry.format("Papa"))


def test_a_split_by_scene_outlasts_a_reading(supper, provider):
    assert run(supper, "split", "bram", "Young Bram", "--scene", "supper").code == 0
    reread(supper, provider, fact("loses bram ledger", quote="cut the bread"))
    assert set(said(supper)) == {"Ada Quill acts", "Young Bram loses the green ledger", "Young Bram acts"}


def test_a_dropped_fact_never_comes_back(supper, provider):
    assert run(supper, "fact", "drop", "2.1", "loses", "Bram").code == 0
    run(supper, "merge", "bram", "dora")
    reread(
        supper, provider, fact("loses dora ledger", quote="cut the bread"), fact("uses ada ledger", quote="Ada asked")
    )
    assert sorted(said(supper)) == ["Ada Quill acts", "Ada Quill uses the green ledger", "Dora acts"]
    run(supper, "fact", "add", "2.1", "loses", "dora", "ledger", "--quote", "cut the bread")
    assert "dropped" not in sheet_of(supper)


def test_an_added_fact_stays_and_stays_last(supper, provider):
    assert run(supper, "fact", "add", "supper", "dies", "Bram").code == 0
    reread(supper, provider, fact("acts bram", quote="The clock struck."))
    assert said(supper)[-1] == "Bram dies" and found(supper) == []


def test_a_correction_reports_what_it_breaks_and_keeps_the_comments(voyage):
    text = "# Mine\r\nentities:\r\n  - {id: captain, kind: character, name: the Captain}\r\nfacts:\r\n  # first\r\n"
    put(
        voyage,
        "facts/deck.yaml",
        text + "  - {fact: acts, who: bram}  # odd\r\n  # second\r\n  - {fact: acts, who: ada}\r\n",
    )
    ran = run(voyage, "fact", "add", "deck", "dies", "cole")
    assert ran.code == 1 and "Cole acts here, but died in 1.1" in ran.out
    assert run(voyage, "fact", "drop", "deck", "1", "3").code == 0
    after = (voyage / "facts/deck.yaml").read_bytes().decode()
    assert after.startswith(text) and "# odd\r\n" in after and "# second\r\n  - {fact: acts, who: ada}" in after


def test_a_fact_does_not_make_an_unread_scene_pass_for_read(voyage):
    put(voyage, "manuscript/02-01-new.md", '"Hello," said Ada.\n')
    run(voyage, "fact", "add", "new", "trait", "ada", "hair colour", "red", "change=true")
    assert "new" in run(voyage, "check").out
    run(voyage, "sync", "--reader", "rules")
    assert set(said(voyage, "new")) == {"Ada Quill acts", "Ada Quill, hair colour: red"}


@pytest.mark.parametrize("verb", GRAMMAR)
@pytest.mark.no_graph
def test_every_verb_can_be_typed(verb, tmp_path):
    more = [{"id": kind, "kind": kind, "name": kind} for kind in ("thread", "motif")]
    story, rule = load_story(read_files(lay_out(tmp_path, entities=more))), GRAMMAR[verb]
    of_kind = {entity.kind: entity.name for entity in story.cast.entities.values()}
    values = {"subject": "Ada", "status": "resolved", "when": "3 May 1888"}
    kinds = {key: getattr(rule, key, None) or getattr(rule, f"{key}_", None) for key in usage(verb)}
    words = [of_kind[kinds[key][0]] if kinds[key] else values.get(key, "word") for key in kinds]
    assert typed_fact(story, [verb, *words, "past=true"]).past


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("fact add deck dise ada", "Did you mean 'dies'?"),
        ("fact add deck gets ada", "`gets` needs `what`. The form is `gets WHO WHAT`"),
        ("fact add deck dies mill", "of the kind place"),
        ("fact add deck dies Ada Quill", "one word too many"),
        ("fact add deck dies ada shared=true", "takes no `shared`"),
        ("fact add deck dies ada mode=dream", "It may be: real, claimed, imagined"),
        ("fact add deck dies ada --quote Nowhere", "not in this scene"),
        ("fact add deck acts captain", "already has"),
        ("fact drop deck 9", "no fact 9"),
        ("fact drop hold acts ada", "No fact here"),
        ("merge ada mill", "of the kind place"),
        ("merge ada Quill", "already mean one"),
        ("split ada Zed", "no other name"),
        ("rename Bram Cole", "storygraph merge bram cole"),
        ("rename Bram ...", "a letter or a digit"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(voyage, words, cause):
    before, ran = record_of(voyage), run(voyage, *words.split())
    assert (ran.code, record_of(voyage)) == (2, before)
    assert cause in ran.err
