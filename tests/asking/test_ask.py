"""Questions about the story."""

import re

import pytest
from desk import asked, record_of
from stories import fact, lay_out, run, scene

from storygraph.engine.asking.answering import look_up
from storygraph.engine.errors import BadInput
from storygraph.engine.graph.story_graph import open_graph

WHY = "Why did Bram want the barn gone?"


@pytest.fixture
def story(tmp_path):
    log = {"id": "forged", "kind": "secret", "name": "The green ledger is forged", "known_by": ["bram"]}
    korean = [{"id": "민서", "kind": "character", "name": "민서"}, {"id": "열쇠", "kind": "object", "name": "열쇠"}]
    debt = "Bram owed more on the barn than it could ever earn.\n"
    return lay_out(
        tmp_path,
        scene("yard", "acts ada", "acts cole", "gets cole ledger", where="mill", summary="Cole takes the ledger."),
        scene("flood", "gets ada ledger", "dies cole", "gets 민서 열쇠", where="weir", chapter=2),
        scene("loft", "acts ada", fact("learns ada forged", from_="bram"), where="mill"),
        scene("debt", prose=debt),
        bible=[fact("trait ada", key="eye colour", value="grey"), fact("relates dora ada", as_="parent")],
        entities=[log, *korean],
        settings='model = "openai:scripted"\n',
    )


def test_common_questions_need_no_model_and_cite_their_scenes(story):
    graph = open_graph(story)
    for question, says, cited in [
        ("What does Ada know about the ledger?", "knows “The green ledger is forged”: learnt it from Bram", "loft"),
        ("what does Ada know about the ledger before 2.3", "does not yet know", "loft"),
        ("Does Dora know that the ledger is forged?", "Dora does not know", None),
        ("who knows about the barn?", "Bram knows “Bram set the barn alight”", None),
        ("Who has the ledger?", "held by Ada Quill", "flood"),
        ("who had the ledger in chapter 1?", "held by Cole", "yard"),
        ("Where’s Ada", "the mill", "loft"),
        ("is Cole still alive?", "dead", "flood"),
        ("where did Cole die?", "at the weir", "flood"),
        ("What colour are Ada's eyes?", "grey", None),
        ("who is Ada's mother?", "Dora", None),
        ("what happens in 1.1?", "Cole takes the ledger", "yard"),
        ("where was Ada in the last scene?", "the mill", "loft"),
        ("when does Ada last appear?", "2.3", "loft"),
        ("열쇠는 누가 가지고 있어?", "held by 민서", "flood"),
        ("민서는 뭘 가지고 있나요?", "holds 열쇠", "flood"),
        ("누가 죽었어?", "Cole is dead", "flood"),
    ]:
        answer = look_up(graph, question)
        assert (answer.by, says in answer.notes[0].says) == ("graph", True), (question, answer)
        assert answer.notes[0].evidence[0].scene == cited, question


def test_a_shape_that_does_not_fit_is_not_forced(story):
    graph = open_graph(story)
    for question in ("who is Dora's mother?", "does Ada know Bram?", "where was Ada when Cole died?", WHY):
        assert look_up(graph, question).by == "search"
    assert "owed more" in " ".join(note.says for note in look_up(graph, WHY).notes)
    assert "owed more" not in " ".join(note.says for note in look_up(graph, WHY, at="loft").notes)
    with pytest.raises(BadInput, match="no scene"):
        look_up(graph, "who has the ledger as of 9.9?")


def test_a_name_that_the_story_lacks_is_said_so_and_costs_no_call(story, provider):
    assert run(story, "ask", "what does Mara know about the log?").out.startswith("No entity is called 'Mara'.")
    assert "Did you mean 'bram'" in look_up(open_graph(story), "where is Bramm as of 2.2?").unknown
    assert provider.requests == []


def test_the_command_prints_the_passage_and_changes_nothing(story, provider):
    before, ran = record_of(story), run(story, "ask", "who has the ledger?")
    assert "(2.2 flood)\n  manuscript/02-02-flood.md:3  Line 1 of flood." in ran.out
    assert "Nothing in the story" in run(story, "ask", "any zeppelins?").out
    assert (record_of(story), provider.requests) == (before, [])


@pytest.mark.parametrize(
    ("says", "is_listed", "complaint"),
    [
        ("He was in debt.", False, "`sources` from 1 to"),
        ("He said “burn it all”.", True, "in none of its sources"),
        ("Cole put him up to it.", True, "names Cole"),
        ("He was in debt by 1.1.", True, "names scene 1.1"),
    ],
)
def test_a_models_citations_are_checked(story, provider, says, is_listed, complaint):
    waiting = run(story, "ask", WHY, "--model", "manual", "--json")
    number = int(re.search(r"(?m)^(\d+)\..*owed more", (story / waiting.json["prompt"]).read_text())[1])
    provider.replies += [
        {"claims": [{"says": says, "sources": [number if is_listed else 99]}]},
        {"claims": [{"says": "He “owed more” on it than it earned.", "sources": [number]}]},
    ]
    (note,) = run(story, "ask", WHY, "--json").json["notes"]
    assert complaint in asked(provider, 1)
    assert (note["evidence"][0]["file"], note["evidence"][0]["line"]) == ("manuscript/02-04-debt.md", 1)
