import pytest
from hypothesis import given
from hypothesis import strategies as st

from storygraph.engine.record.names import Mention, Names
from storygraph.schema.entities import Entity


def entity(id, name, kind="character", *aliases):
    return Entity(id=id, kind=kind, name=name, aliases=aliases)


NAMES = Names(
    [
        entity("al", "Al"),
        entity("will", "Will"),
        entity("may", "May"),
        entity("don", "Don"),
        entity("hope", "Hope"),
        entity("pete", "Old Pete"),
        entity("mara", "Mara Quinn", "character", "the Gull"),
        entity("hale", "Captain Tom Hale"),
        entity("bennet", "Mr. Bennet"),
        entity("lord", "Lord Edmund Blackwood"),
        entity("lady", "Lady Arabella Blackwood"),
        entity("father", "Clara's father"),
        entity("zoe", "Zoë O'Brien"),
        entity("geralt", "Gerold of Ravna"),
        entity("brass-key", "the brass key", "object"),
        entity("hale-point", "Hale Point", "place"),
    ]
)


def found(text, names=NAMES):
    return [(mention.entity, text[mention.start : mention.end]) for mention in names.find(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Al and Will came.", [("al", "Al"), ("will", "Will")]),
        ("Will walked in.", [("will", "Will")]),
        ("Will Mara come?", [("mara", "Mara")]),
        ("Hope nodded.", [("hope", "Hope")]),
        ("She saw Hope there.", [("hope", "Hope")]),
        ("It was Pete’s, said old Pete.", [("pete", "Pete"), ("pete", "old Pete")]),
        ("Mara\nQuinn, or Quinn, the Gull", [("mara", "Mara\nQuinn"), ("mara", "Quinn"), ("mara", "the Gull")]),
        ("“MARA!”", [("mara", "MARA")]),
        ("Captain Hale left Hale Point.", [("hale", "Captain Hale"), ("hale-point", "Hale Point")]),
        ("Then Hale met Mr Bennet.", [("hale", "Hale"), ("bennet", "Mr Bennet")]),
        ("Lady Blackwood and Edmund", [("lady", "Lady Blackwood"), ("lord", "Edmund")]),
        ("The brass key, her brass key", [("brass-key", "The brass key"), ("brass-key", "brass key")]),
        ("Zoe\u0308, or O’Brien", [("zoe", "Zoe\u0308"), ("zoe", "O’Brien")]),
        ("*Gerold* rode on.", [("geralt", "Gerold")]),
    ],
)
def test_finds(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "She will also come. Also, Alan will.",
        '"Will you come?" May I? I WILL NOT.',
        "It was in May.",
        "Don't go.",
        "Hope flared in her chest.",
        "The Captain and the Lady were old.",
        "Mrs. Bennet sighed.",
        "Mrs. Hale sighed.",
        "Young Pete sighed.",
        "Blackwood sighed.",
        "Jane Bennet met Tom Sawyer and Mara-Louise.",
        "Clara saw her father in Ravna.",
        "",
    ],
)
def test_finds_nobody(text):
    assert found(text) == []


def test_a_name_given_in_full_beats_the_short_form_of_another():
    names = Names([entity("butler", "Barrow"), entity("wife", "Mrs. Barrow")])
    assert found("Barrow and Mrs. Barrow", names) == [("butler", "Barrow"), ("wife", "Mrs. Barrow")]


def test_a_likely_name_is_found_but_not_sure():
    assert NAMES.weigh("Mr. Quinn and Mara") == [(Mention("mara", 0, 9), False), (Mention("mara", 14, 18), True)]


def test_a_stranger_with_the_same_given_name_brings_doubt():
    assert NAMES.weigh("Tom Sawyer came. Tom sat.") == [(Mention("hale", 17, 20), False)]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("阿Q", "于是阿Q走了。", ["阿Q"]),
        ("下人", "一人の下人が待っていた。", ["下人"]),
        ("アル・グレイ", "アルはアルバムを見た。", ["アル"]),
        ("김민수", "김민수는 웃었다. 민수에게도 민수기를 주었다.", ["김민수", "민수"]),
        ("김 첨지", "김 첨지에게는 좋은 날이었다.", ["김 첨지"]),
        ("Pete", "Pete는 왔다. Peteは来た。", ["Pete", "Pete"]),
        ("राम", "राम ने रामायण पढ़ी।", ["राम"]),
    ],
)
def test_other_scripts(name, text, expected):
    assert [written for _, written in found(text, Names([entity("one", name)]))] == expected


@pytest.mark.parametrize(
    ("guess", "expected"),
    [
        ("pete", "pete"),
        ("old-pete", "pete"),
        ("MARA QUINN", "mara"),
        ("quinn", "mara"),
        ("Gull", "mara"),
        ("Dr. Quinn", "mara"),
        ("The Brass_Key", "brass-key"),
        ("claras-father", "father"),
        ("obrien", "zoe"),
        ("lady-blackwood", "lady"),
        ("Blackwood", None),
        ("Mrs. Bennet", None),
        ("young-pete", None),
        ("Captain", None),
        ("Clara", None),
        ("key", None),
        ("?", None),
    ],
)
def test_resolves(guess, expected):
    assert NAMES.resolve(guess) == expected


def test_only_a_kind_or_an_exact_id_chooses_between_two():
    names = Names([entity("skerry", "Skerry", "place"), entity("dog", "Skerry")])
    assert names.resolve("Skerry") is None
    assert names.resolve("skerry") == "skerry"
    assert names.resolve("skerry", "character") == "dog"
    assert names.resolve("Skerry", "object") is None
    assert names.find("Skerry") == []


def test_thousands_of_entities():
    names = Names(entity(f"guard-{n}", f"Guard{n} Smith") for n in range(3000))
    assert found("Smith met Guard2999.", names) == [("guard-2999", "Guard2999")]


@given(st.lists(st.text(min_size=1, max_size=12).filter(str.strip), max_size=4), st.text(max_size=20))
def test_any_names_give_ordered_spans_inside_the_text(given_names, filler):
    names = Names(entity(f"e{n}", name) for n, name in enumerate(given_names))
    text = filler.join(given_names)
    edges = [edge for mention in names.find(text) for edge in (mention.start, mention.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)
    assert names.resolve(filler) in {None, *(f"e{n}" for n in range(4))}
