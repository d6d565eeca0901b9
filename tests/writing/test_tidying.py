import pytest
from stories import lay_out, scene

from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.writing.tidying import flagged, is_refusal, tidy

PROSE = "Ada laid two plates.\n\n***\n\nBram cut the bread.\n"


@pytest.fixture
def story(tmp_path):
    entities = [{"id": "old-tam", "kind": "character", "name": "Old Tam"}]
    return open_graph(lay_out(tmp_path, scene("the-long-wake"), entities=entities)).story


@pytest.mark.parametrize(
    "reply",
    [
        "Here is the scene:\n\n{}",
        "Here is the scene: {}",
        "Sure! Here's the next scene, as requested:\n\n---\n\n{}\n---\n\n*(Word count: 912)*",
        "<think>She should\nlay plates.</think>\n{}",
        "```markdown\n# Chapter 2\n\n**Supper**\n\n{}```",
        "Scene 2.1: Supper\r\n\r\n{}\r\n[End of scene]",
        "Here's a draft of the scene, about 900 words.\n\n{}\nThat is the scene. Want me to go on to the next scene?",
        "Voici la scène :\n\n{}",
        "{}\nLet me know if you would like any changes!",
    ],
)
def test_remarks_around_the_scene_are_removed(story, reply):
    assert tidy(reply.format(PROSE), story) == PROSE


@pytest.mark.parametrize(
    "prose",
    [
        '"Here is the scene of the crime," said Bram.\n',
        "Here is the house where I was born: two rooms and a loft.\n",
        "Of course, the scene at the weir was forgotten.\n",
        "Chapter and verse were what he wanted.\n\nLet me know if he comes, she wrote.\n",
        "Chapter closed, Ada thought, and reached for the poker.\n",
        '"Want me to make a scene?" said Bram.\n',
        "**Never again.**\n\nShe was a well-known, self-made woman.\n",
    ],
)
def test_prose_that_only_looks_like_a_remark_stays(story, prose):
    assert tidy(prose, story) == prose
    assert not list(flagged(prose, story))


def test_an_id_that_is_only_a_name_becomes_the_name(story):
    assert tidy("Then old-tam came.", story) == "Then Old Tam came.\n"


def test_scene_numbers_and_other_ids_are_flagged(story):
    doubts = flagged("It rained, as in scene 33, and as at the-long-wake.", story)
    assert [doubt.quote for doubt in doubts] == ["scene 33", "the-long-wake"]


def test_a_refusal_is_told_from_a_narrator():
    assert is_refusal("I apologize, but I cannot write that scene.")
    assert is_refusal("I'm sorry, but I can't continue with this request.")
    assert is_refusal("Désolé, je ne peux pas répondre à cette demande.")
    assert not is_refusal("I can't help it. I have always loved the weir.")
    assert not is_refusal('"I can\'t help with that," said Bram.')


def test_an_id_that_the_book_uses_as_a_word_is_left_alone(tmp_path):
    story = open_graph(lay_out(tmp_path, scene("rendez-vous", prose="Elle avait rendez-vous."))).story
    assert not list(flagged("Un autre rendez-vous.", story))
