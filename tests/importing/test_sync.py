"""Editing what was imported."""

import pytest
from desk import sheet_of
from hypothesis import given, settings
from hypothesis import strategies as st
from stories import fact, found, lay_out, put, run, scene

from storygraph.engine.record.documents import read_yaml
from storygraph.engine.writing.sheets import fresh_text
from storygraph.schema.facts import Fact, SceneFacts

PROSES = {
    "01-01-dawn": '"Morning," said Cole.\n',
    "01-02-noon": '"Mind the weir," said Ada.\n',
    "01-03-dusk": '"Good night," said Cole.\n',
}


@pytest.fixture
def mill(tmp_path):
    story = lay_out(tmp_path / "story")
    for name, prose in PROSES.items():
        put(story, f"manuscript/{name}.md", prose)
    return story


def sync(story, *arguments):
    return run(story, "sync", "--reader", "rules", *arguments)


def test_many_scenes_are_read_by_rules_as_one_change(mill):
    assert "Not read yet: dawn, noon, dusk" in run(mill, "check").out
    assert "Read 3 scenes" in sync(mill).err
    assert run(mill, "check").out == "No findings.\n"
    assert "Read 0 scenes" in sync(mill).err
    run(mill, "undo")
    assert not list(mill.glob("facts/*.yaml"))


def test_an_edit_is_named_then_read_alone_and_the_later_scene_that_it_breaks_is_shown(mill):
    sync(mill)
    others = [(mill / f"facts/{name}.yaml").read_bytes() for name in ("dawn", "dusk")]
    put(mill, "manuscript/01-02-noon.md", PROSES["01-02-noon"] + "\nCole died at noon.\n")
    assert "Edited since they were read: noon" in run(mill, "check").out
    ran = sync(mill)
    assert (ran.code, "Read 1 scene" in ran.err) == (1, True)
    assert "New with this reading: 1 error, 0 warnings. See dusk." in ran.out
    assert [(mill / f"facts/{name}.yaml").read_bytes() for name in ("dawn", "dusk")] == others
    assert "New with" not in sync(mill).out


def test_a_death_in_an_untouched_scene_between_two_edits_is_known(mill):
    put(mill, "manuscript/01-02-noon.md", "Cole died at noon.\n")
    sync(mill)
    put(mill, "manuscript/01-01-dawn.md", '"Good morning," said Cole.\n')
    put(mill, "manuscript/01-03-dusk.md", "Cole died at noon, and Ada wept.\n")
    assert (sync(mill).code, found(mill)) == (0, [])


def test_the_authors_facts_corrections_and_comments_outlast_a_reading(mill):
    sync(mill)
    path = mill / "facts/noon.yaml"
    own = "facts:\n  # Mine.\n  - {fact: trait, who: ada, key: trade, value: miller}\n"
    path.write_text(path.read_text().replace("who: ada", "who: bram").replace("facts:\n", own))
    put(mill, "manuscript/01-02-noon.md", PROSES["01-02-noon"] + '\n"I will," said Cole.\n')
    sync(mill)
    told = [(told["fact"], told["who"]) for told in sheet_of(mill, "noon")["facts"] if "who" in told]
    assert (told, "# Mine." in path.read_text()) == ([("trait", "ada"), ("acts", "bram"), ("acts", "cole")], True)


def test_after_an_edit_the_old_fact_accuses_nobody_and_later_scenes_are_checked_again(tmp_path, provider):
    """Pitfall 2: Ada now keeps the ledger, so her later use of it is sound and Bram's is not."""
    gives, keeps = "Ada gave Bram the ledger.", "Ada kept the ledger."
    story = lay_out(
        tmp_path,
        scene("find", "gets ada ledger"),
        scene("give", prose="Ada sat.\n"),
        scene("lock", "uses ada ledger"),
        scene("unlock", "uses bram ledger"),
        settings='model = "openai:scripted"\n',
    )
    put(story, "manuscript/01-02-give.md", gives)
    provider.replies += [{"summary": "A gift.", "facts": [fact("gets bram ledger", quote=gives)]}]
    run(story, "sync", "give")
    assert found(story) == [("object-not-held", "lock")]
    put(story, "manuscript/01-02-give.md", keeps)
    assert found(story) == [("stale-fact", "give")]
    provider.replies += [{"summary": "No gift.", "facts": [fact("acts ada", quote=keeps)]}]
    ran = run(story, "sync", "--json").json
    assert (len(provider.requests), ran["read"], found(story)) == (2, ["give"], [("object-not-held", "unlock")])
    assert ran["new"] == [finding["id"] for finding in ran["findings"]]


@pytest.mark.no_graph
@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(
    st.text(min_size=1).filter(str.strip) | st.sampled_from(["null", "no", "21:30", "a: b", "a #b", "'", "~", "a - b"])
)
def test_any_quote_reads_back_from_a_fresh_facts_file(quote):
    sheet = SceneFacts(summary=quote, facts=(Fact(fact="acts", who="ada", quote=quote, past=True),))
    assert read_yaml(SceneFacts, "facts/a.yaml", fresh_text(sheet).encode()).content == sheet
