"""The bible: built, joined to the author's, shown in briefs, and added to by scenes."""

import pytest
import yaml
from desk import CLEAN, asked, mid_book, reading, sheet_of, write
from groundwork_replies import bible, edit, new_story, person, secret, step, text
from stories import fact, found, lay_out, put, run, scene

from storygraph.engine.errors import BadInput, ModelFailed
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.record.changes import undo

OWN = """# My people.
entities:
  - {id: girl, kind: character, name: Oda Brandt, voice: Never asks twice.}  # after my aunt
facts:
  # Not negotiable.
  - {fact: trait, who: girl, key: Eye colour, value: brown}
"""


@pytest.fixture
def story(tmp_path):
    return new_story(tmp_path)


def build(folder, provider, *replies, **options):
    provider.replies += replies
    return step(folder, "bible", **options)


def cast(folder):
    return open_graph(folder).story.cast.entities


def plan(folder, *who, **more):
    put(folder, "plan.yaml", {"chapters": [{"number": 1, "scenes": [{"id": "one", "cast": list(who), **more}]}]})


def test_it_is_built_once_on_the_seed_and_enters_the_graph(story, provider):
    put(story, "SEED.md", "A seed of my own. <!-- not this -->")
    assert build(story, provider, bible()) == (["bible.yaml"], "")
    assert "A seed of my own." in asked(provider, 0) and "not this" not in asked(provider, 0)
    query = "MATCH (c:Character {key: 'oda'}) WHERE c.story = $story RETURN c.want AS want, c.arc AS arc"
    assert open_graph(story).ask(query) == [{"want": "The want of oda.", "arc": "The arc of oda."}]
    assert "\n    voice: The voice of oda.\n" in text(story, "bible.yaml")
    assert "{fact: dies, who: stranger}" in text(story, "bible.yaml")
    assert found(story) == [] and build(story, provider)[0] == []
    assert "`bible.yaml`: built by openai:scripted" in text(story, "ATTRIBUTION.md")


def test_it_needs_something_to_build_on(tmp_path, provider):
    with pytest.raises(BadInput, match="storygraph seed"):
        step(new_story(tmp_path, premise=None), "bible")


def test_the_authors_entries_and_comments_stand(story, provider):
    put(story, "bible.yaml", OWN)
    build(story, provider, bible())
    written, oda = text(story, "bible.yaml"), cast(story)["girl"]
    assert "Never asks twice." in asked(provider, 0)
    assert all(comment in written for comment in ("# My people.", "# after my aunt", "# Not negotiable."))
    assert (oda.voice, oda.want, "oda" in cast(story)) == ("Never asks twice.", "The want of oda.", False)
    assert "grey" not in written and "{fact: relates, who: jost, to: girl, as: parent}" in written


def test_again_replaces_only_what_nobody_has_touched_or_used(story, provider):
    put(story, "bible.yaml", OWN)
    build(story, provider, bible())
    edit(story, "bible.yaml", "Jost crossed that night", "Jost rowed over at midnight")
    plan(story, "girl", where="slip")
    before = text(story, "bible.yaml")
    people = [person("girl", "Oda Brandt", want="To leave."), person("pilot", "Marten Voss")]
    build(story, provider, {"characters": people, "threads": [{"name": "Who pays"}]}, again=True)
    assert set(cast(story)) == {"girl", "crossing", "jost", "slip", "island", "pilot", "who-pays"}
    assert (cast(story)["girl"].want, cast(story)["girl"].voice) == ("To leave.", "Never asks twice.")
    assert "# after my aunt" in text(story, "bible.yaml") and "brown" in text(story, "bible.yaml")
    undo(story)
    assert text(story, "bible.yaml") == before


def test_plain_slips_are_mended_and_reported(story, provider):
    draft = bible(
        secrets=[secret(known_by=["Jost Brandt"], reveal_in=14)],
        threads=[{"id": "Who Drowned?", "name": "Who drowned", "due": -1}, {"id": "빚", "name": "누가 갚는가"}],
        motifs=[{"id": "punch", "name": "the punched hole"}],
        routes=[{"from": a, "to": b, "hours": 1} for a, b in [("slip", "island"), ("town", "oda"), ("town", "moon")]],
    )
    draft["characters"].append(person("oda-2", "Oda Brandt", relations=[{"to": "nobody", "as": "friend"}]))
    draft["places"][0]["inside"] = "slip"
    notices, entities = build(story, provider, draft)[1], cast(story)
    assert (entities["crossing"].known_by, entities["crossing"].reveal_in) == (("jost",), 3)
    assert (entities["who-drowned"].due, entities["빚"].due, entities["punch-motif"].kind) == (1, 3, "motif")
    assert "oda-2" not in entities and "routes" not in yaml.safe_load(text(story, "bible.yaml"))
    assert all(word in notices for word in ("listed twice", "'moon'", "'nobody'", "circle", "chapter 14 to 3"))


def with_person(one):
    return bible(characters=[*bible()["characters"], one])


@pytest.mark.parametrize(
    ("draft", "complaint"),
    [
        (with_person(person("oda", "Another Woman")), "Two entries have the id 'oda'"),
        (bible(secrets=[secret(known_by=["nobody"])]), "known by 'nobody'"),
        (bible(secrets=[secret(known_by=["town"])]), "known by 'town'"),
        (with_person(person("pilot", "Marten Voss", voice="")), "needs: voice"),
        (with_person(person("pilot", "Marten Voss", want="To prove Jost crossed that night.")), "gives away"),
        (bible(threads=[]), "at least one thread"),
        (
            with_person(
                person("gran", "Gesa", relations=[{"to": "jost", "as": "parent"}, {"to": "oda", "as": "child"}])
            ),
            "kinship-paradox",
        ),
    ],
)
def test_any_other_fault_is_put_to_the_model_and_never_saved(story, provider, draft, complaint):
    before = text(story, "bible.yaml")
    with pytest.raises(ModelFailed, match=complaint):
        build(story, provider, draft, draft, draft)
    assert complaint in asked(provider, 1) and text(story, "bible.yaml") == before


def test_a_brief_has_voice_want_and_conflict_and_nothing_hidden(story, provider):
    build(story, provider, bible())
    put(story, "SEED.md", "She keeps the ferry.")
    plan(story, "oda", where="slip", goal="Oda waits for Jost Brandt.")
    brief = run(story, "brief").out
    assert all(f"The {field} of oda." in brief for field in ("voice", "want", "conflict"))
    assert "No boat may cross after dark." in brief and "2 hours" in brief
    assert not any(hidden in brief for hidden in ("The arc", "The backstory", "want of jost", "crossed", "keeps the"))
    plan(story, "oda", when={"flashback": True})
    brief = run(story, "brief").out
    assert "The voice of oda." in brief and "The want" not in brief


def test_a_rename_reaches_the_seed_and_a_want(story, provider):
    put(story, "SEED.md", "Marten Voss comes home.")
    build(story, provider, with_person(person("pilot", "Marten Voss", want="To clear the name of Marten Voss.")))
    assert run(story, "rename", "pilot", "Piet Lund", "--yes").code == 0
    assert (text(story, "SEED.md"), cast(story)["pilot"].want) == (
        "Piet Lund comes home.",
        "To clear the name of Piet Lund.",
    )


def test_a_scene_adds_places_lore_and_routes(tmp_path, provider):
    mid_book(tmp_path)
    way, law = "Harn was three hours from the mill.", "Nobody might grind on a Friday."
    new = [
        {"id": "inn", "kind": "place", "name": "the Eel", "inside": "harn"},
        {"id": "harn", "kind": "place", "name": "Harn", "inside": "inn"},
        {"id": "friday", "kind": "lore", "name": "the Friday rule", "description": law},
    ]
    routes = [
        {"from": "mill", "to": "harn", "hours": 3, "quote": way},
        {"from": "mill", "to": "weir", "hours": 9, "quote": "It was a long day's ride."},
    ]
    read = reading(fact("mentioned friday", quote=law), entities=new, routes=routes)
    assert write(tmp_path, provider, f"{CLEAN}\n{way} They drank at the Eel. {law}\n", read).code == 0
    assert sheet_of(tmp_path)["routes"] == [{"between": ["mill", "harn"], "hours": 3, "quote": way}]
    put(tmp_path, "plan.yaml", {"chapters": [{"number": 3, "scenes": [{"id": "next", "where": "inn"}]}]})
    brief = run(tmp_path, "brief").out
    assert "From the mill to Harn takes 3 hours" in brief and f"the Friday rule (lore). {law}" in brief
    edit(tmp_path, "manuscript/02-01-supper.md", way, "")
    assert "3 hours" not in run(tmp_path, "brief").out


def test_a_journey_too_quick_for_a_scenes_route_is_a_warning(tmp_path):
    way = [{"between": ["mill", "weir"], "hours": 3}]
    lay_out(
        tmp_path,
        scene("one", "acts ada", when={"day": 1, "time": "10:00"}, where="mill", routes=way),
        scene("two", "acts ada", when={"day": 1, "time": "11:00"}, where="weir"),
    )
    [finding] = run(tmp_path, "check", "--json").json["findings"]
    assert (finding["rule"], finding["severity"]) == ("impossible-travel", "warning")
    assert finding["evidence"][-1]["file"] == "facts/one.yaml"


def test_a_serials_major_thread_may_have_no_deadline(tmp_path, provider):
    build(new_story(tmp_path, 'structure = "serial"'), provider, bible(threads=[{"name": "Who pays"}]))
    assert cast(tmp_path)["who-pays"].due is None


def test_an_instruction_revises_the_whole_of_the_last_bible(story, provider):
    build(story, provider, bible())
    build(story, provider, bible(motifs=[]), instruction="no motifs", again=True)
    assert "The backstory of jost." in asked(provider, 1) and "no motifs" in asked(provider, 1)
    assert "bell" not in cast(story) and "jost" in cast(story)
