import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storygraph.engine.reading.rules.reader import read_by_rules
from storygraph.schema.entities import Entity


def character(id, name):
    return Entity(id=id, kind="character", name=name)


CAST = [
    character("pete", "Old Pete"),
    character("mara", "Mara Quinn"),
    character("hale", "Captain Hale"),
    character("al", "Al"),
    character("will", "Will"),
    character("hope", "Hope"),
    character("guard", "the guard"),
    Entity(id="petes-rest", kind="place", name="Pete's Rest"),
]


def read(prose):
    facts = read_by_rules(prose, CAST)
    assert all(fact.quote and fact.quote in prose for fact in facts)
    return facts


def of_pete(prose):
    return [fact.fact + (" past" if fact.past else "") for fact in read(prose) if fact.who == "pete"]


@pytest.mark.parametrize(
    "prose",
    [
        '"Sit down," said Pete.',
        "“Sit down,” said Old Pete, and shut the door.",
        "'Don't touch the boys' boat,' Pete said.",
        "‘Sit down!’ cried Pete.",
        'Pete said, "Sit down."',
        '"Do you remember the dream?" Pete asked.',
        '"Sit down." Pete pointed at the chair.',
        '"Wait—" Pete began.',
        '"Sit down,\r\ngirl," said\r\nPete.',
        '"Sit down." Pete said.',
        "Pete walked in",
        "Pete nods.",
        "Pete sat by the fire.",
        "When the door opened, Pete walked in.",
        "In the kitchen Pete poured the tea.",
        '"Hush," whispered Pete.',
        "**Pete** slowly shook his head.",
        "Mara and Pete climbed the stairs.",
        "Mara, Pete, and Hale climbed the stairs.",
        "The door opened and Pete came in.",
        "Behind Mara, Pete coughed.",
        "Pete, still in his boots, sat down.",
        "Pete was standing at the window.",
        "# The Wake\nPete walked in.",
        "She dreamed that it snowed. Then she woke. Pete walked in.",
        "She remembered the storm. It was over now.\n\nPete walked in.",
    ],
)
def test_acts(prose):
    assert of_pete(prose) == ["acts"]


@pytest.mark.parametrize(
    "prose",
    [
        '"Pete walked in," said Mara.',
        "'It was the boys' boat. Pete walked in,' said Mara.",
        '"It was late.\n\n"Pete walked in. Pete died."',
        '"It was late.\n\nPete walked in. That is all," she said.',
        "— It was late. Pete walked in.",
        "*Pete walked in. He must have.*",
        "> Pete walked in today.",
        '"Sit down," said Pete\'s wife.',
        '"Sit down," she told Pete.',
        '"Sit down," Pete had said.',
        '"Mind the rail," Pete always said.',
        '"Mind the rail," Pete said in her dream.',
        'As Pete said, "The sea keeps."',
        "Pete said the rail was sound.",
        "Pete did not walk in.",
        "Pete walked no more.",
        "Neither Mara nor Pete spoke.",
        "Pete would have laughed.",
        "If Pete walked in now, she would scream.",
        "It was as if Pete stood beside her.",
        "She wished Pete walked in.",
        "She remembered the night. Pete walked in, soaked.",
        'She thought back to that night.\n\n"Sit down," said Pete.',
        'That night she dreamed.\n\nIt snowed.\n\n"Sit down," said Pete.\n\nShe woke.',
        'She pressed play.\n\n"Hello, girl," said Pete.',
        "Pete had come home late that week. Pete sat down and wept.",
        "Three years ago, Pete climbed the tower.",
        "She opens the door. The room is cold. She sits. She sighs. Pete sat in this chair.",
        "In the photograph, Pete smiled.",
        "A likeness of Mara and Pete stood on the shelf.",
        "Pete lay on the slab.",
        "Pete sat slumped in his chair.",
        "Pete looked peaceful.",
        "Pete's dog walked in.",
        "The man who buried Pete walked in.",
        "Pete left her the boat.",
        "Pete ran the light for forty years.",
        "Pete watched over them now.",
        'His words echoed in her ears. "Mind the rail," Pete said.',
        "Dear Mara,\n\nPete walked in today.",
        'She whispered "goodbye," kissed Pete, and left.',
        "The talk between her and Pete died.",
        "One slip and Pete was dead.",
        "Hale killed Pete with one line.",
        "Pete was dead. Then his eyes opened.",
        "Pete nearly died.",
        "Pete died laughing.",
        "Pete died a little inside.",
        "Pete died of embarrassment.",
        "Pete's voice died away.",
        "Pete was dead tired.",
        "Pete was dead to her.",
        "Pete was dead on his feet.",
        "Pete drowned his sorrows.",
        "Pete drowned in her perfume.",
        "Pete killed the dog.",
        "Hale killed Pete's dog.",
        "Hale would have killed Pete.",
        "Hale never killed Pete.",
        "Hale shot Pete.",
        "The joke killed Pete.",
        "She thought Pete was dead.",
        "Pete was dead, they said.",
        "Pete was dead. Or so she thought.",
        "Pete was dead?",
        "If the rope broke, Pete was dead.",
        "After Pete died, she would sell the boat.",
        "She imagined the fall. Pete died on the rocks.",
        '"Pete died last night," said Hale.',
    ],
)
def test_only_mentioned(prose):
    assert of_pete(prose) == ["mentioned"]


@pytest.mark.parametrize(
    "prose",
    [
        "Pete died.",
        "Pete died at dawn.",
        "Pete dies in her arms.",
        "Old Pete fell to his death on the rocks.",
        "Pete was killed instantly.",
        "Hale killed Pete.",
        "She shot Pete dead.",
        "Hale killed Pete with one blow.",
        "The fall killed Pete outright.",
    ],
)
def test_dies(prose):
    assert of_pete(prose) == ["dies"]


@pytest.mark.parametrize(
    "prose",
    [
        "Pete had died in the night.",
        "Pete was dead.",
        "Pete was dead: there was no doubt of it.",
        "Pete lay dead on the floor.",
        "Pete died three years ago.",
        "Pete died in 1888.",
        "Pete had been dead for three days.",
        "Hale had killed Pete.",
        "It rained. The lamp was out. Nobody came. Pete died, and the world went on.",
        "The house was quiet after Pete died.",
    ],
)
def test_died_before(prose):
    assert of_pete(prose) == ["dies past"]


@pytest.mark.parametrize(
    "prose",
    [
        "She will also go. Will you come?",
        "Hope died in her chest.",
        "Her voice died away at Pete's Rest.",
        "Mrs. Hale walked in.",
        "",
    ],
)
def test_nobody(prose):
    assert read(prose) == []


@pytest.mark.parametrize(
    "prose", ["The guard nodded.", "Mr. Quinn nodded.", "Hale killed the dog.", "Mara nearly died."]
)
def test_names_without_certainty(prose):
    assert [fact.fact for fact in read(prose)] == ["mentioned"]


def test_a_scene_in_order_with_one_more_deed_after_a_death():
    prose = (
        'Mara climbed the stairs. Mara sighed. "Where is Hale?" Pete asked.\n\n'
        "Pete coughed once and died. Pete was dead.\n\n"
        '"Sit down," said Pete. Pete nodded.'
    )
    assert [(fact.fact, fact.who, fact.quote) for fact in read(prose)] == [
        ("acts", "mara", "Mara climbed the stairs."),
        ("mentioned", "hale", '"Where is Hale?"'),
        ("acts", "pete", '"Where is Hale?" Pete asked.'),
        ("dies", "pete", "Pete coughed once and died."),
        ("acts", "pete", '"Sit down," said Pete.'),
    ]


def test_a_last_deed_comes_before_the_death():
    assert of_pete("Pete screamed and fell to his death.") == ["acts", "dies"]


def test_a_long_speech_is_left_out_of_the_quote():
    (fact,) = read('"' + "On and on. " * 60 + 'So," said Pete, rising.')
    assert fact.quote == "said Pete, rising."


@pytest.mark.parametrize(
    ("language", "name", "prose", "quote"),
    [
        ("de", "Gregor", "Es regnete. Gregor starb. Gregor nods.", "Gregor starb."),
        ("ja", "太郎", "雨だった。太郎は死んだ。夜が来た。", "太郎は死んだ。"),
        ("ko", "민수", "비가 왔다. 민수는 웃었다.", "민수는 웃었다."),
    ],
)
def test_other_languages_give_mentions(language, name, prose, quote):
    facts = read_by_rules(prose, [character("one", name)], language)
    assert [(fact.fact, fact.who, fact.quote) for fact in facts] == [("mentioned", "one", quote)]


def test_a_regional_english_is_english():
    assert read_by_rules("Pete nods.", CAST, "en-GB")[0].fact == "acts"


@pytest.mark.parametrize("run", ["!", "'", '"', "*a ", "(", " ", "Pete, "])
def test_long_runs(run):
    assert of_pete("Pete nods.\n\n" + run * 10_000) == ["acts"]


PIECES = ["Pete", "Mara", "said", "died", "nods", "killed", "and", " ", " ", "\n", "\n\n", *"\"'“”’*_.,—>"]


@settings(deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30))
def test_every_quote_is_in_the_prose(pieces):
    prose = "".join(pieces)
    assert all(fact.quote and fact.quote in prose for fact in read_by_rules(prose, CAST))


def test_importing_the_reader_does_not_load_spacy():
    code = "import sys, storygraph.engine.reading.rules.reader; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
