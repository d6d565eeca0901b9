import unicodedata

import pytest
from stories import lay_out, put, run, scene

from storygraph.engine.craft.guard import Context, slips_in
from storygraph.engine.craft.narrator import Telling
from storygraph.engine.craft.stance import stance_of
from storygraph.schema.settings import Settings

pytestmark = pytest.mark.no_graph

PAST = (
    "Ada walked to the weir. The water was high, and she had no lamp. She pulled the gate. It was stiff with frost. "
    "Bram came after her with the rope. He looked at her hands. Neither of them had slept. She took the rope from him. "
    "The knot was his father's. She turned for home, and he followed her up the bank.\n"
)
PRESENT = (
    "Ada walks to the weir. The water is high, and she has no lamp. She pulls the gate. It is stiff with frost. "
    "Bram comes after her with the rope. He looks at her hands. Neither of them is warm. She takes the rope from him. "
    "The knot is his father's. She turns for home, and he follows her up the bank.\n"
)


def slips(prose, poetics="", language="en", target=None, earlier=(), **own):
    settings = Settings(language=language, guard=own)
    return slips_in(prose, Context(settings, stance_of(poetics, language), {}, earlier, target))


def rules(*given, **more):
    return [slip.rule for slip in slips(*given, **more)]


@pytest.mark.parametrize(
    ("rule", "language", "slip", "near_miss"),
    [
        ("stock-phrase", "en", "A shiver ran down\nher spine.", "A shiver. Down her spine ran a seam."),
        ("stock-phrase", "en", "His smile didn’t quite reach his eyes.", "He didn't reach the shelf."),
        ("cliche", "en", "Her blood ran cold.", '"My blood ran cold," she said.'),
        ("tics", "en", "Ethereal, vibrant, it shimmered, pulsed, palpable.", "The lamp flickered."),
        ("opening", "en", "She sat. She ate. She drank. She left.", '"She sat. She ate. She drank. She left."'),
        ("ending", "en", "It was dark. He hated the dark. They met after dark.", "He had it. I saw it. We lost it."),
        (
            "language",
            "en",
            "Elle était dans la cuisine avec le chat.",
            '"Elle est dans la cuisine avec le chat," he said.',
        ),
        ("language", "en", "She crossed the 黑暗 room.", "She wrote the sign for dark (黑暗) on it."),
        ("tense", "en", PAST + "\nShe opens the door.", PAST + "\n*She opens the door.* Water always runs down."),
        ("tense", "en", PAST + '\n"No," she says.', PAST + '\n"No, she says it is late," he said.'),
        ("tense", "en", PRESENT + "\nShe opened the door.", PRESENT + "\nShe opened it once, years ago."),
        ("person", "en", PAST + "\nI opened the door.", PAST + "\nI should go, she thought."),
        ("stock-phrase", "ko", "그의 입가에 옅은 미소가 번졌다.", "그의 입가에 밥풀이 붙었다."),
        ("cliche", "ko", unicodedata.normalize("NFD", "방은 쥐 죽은 듯이 조용했다."), "쥐 죽은 자리를 치웠다."),
        (
            "ending",
            "ko",
            "말했다. 일했다. 청소했다. 인사했다. 출발했다.",
            "말했다. 일했다. 비가 왔다. 인사했다. 출발했다.",
        ),
        ("language", "ko", "비가 왔다. She opened the door and left.", "비가 왔다. CCTV가 꺼져 있었다."),
    ],
)
def test_each_rule_has_a_slip_and_a_near_miss(rule, language, slip, near_miss):
    assert rules(slip, language=language) == [rule]
    assert rules(near_miss, language=language) == []
    assert rules(slip, language=language, off=[rule]) == []


def test_a_slip_has_its_line_and_its_words():
    (slip,) = slips(prose := "Ada sat.\r\n\r\nIt was a testament to Bram.\r\n")
    assert (slip.line, slip.quote, prose[slip.start : slip.end]) == (3, "a testament to", "a testament to")


def test_length_is_held_to_a_target_only():
    assert (rules(PAST, target=900), rules(PAST, target=70), rules(PAST)) == (["length"], [], [])


def test_a_whole_scene_is_held_to_the_poetics_or_else_to_the_scenes_before():
    past = [Telling("past", "third")] * 3
    assert rules(PRESENT * 2) == []
    assert rules(PRESENT * 2, earlier=past) == rules(PRESENT, "- Close third person, past tense.") == ["tense"]
    assert rules(PRESENT * 2, "- Present tense.", earlier=past) == []
    assert rules(PRESENT, "- Past tense, with dreams in the present tense.") == []
    assert rules(PAST, "- Never use the past tense.") == ["tense"]
    assert rules(PAST, "- First person.") == ["person"]


def test_korean_tense_and_person_are_held_to_korean_poetics():
    told = (
        "나는 문을 연다. 비가 온다. 나는 밥을 먹는다. 그가 간다. 나는 잠을 잔다. 개가 짖는다. 내가 말한다. 해가 진다."
    )
    assert rules(told, "- 1인칭 현재형으로 쓴다.", "ko") == []
    assert sorted(rules(told, "- 3인칭 과거형으로 쓴다.", "ko")) == ["person", "tense"]


@pytest.mark.parametrize(
    ("poetics", "refused"),
    [
        ('- Never use "suddenly" or ‘very’.', ["suddenly", "very"]),
        ("## Refusals\n- The words suddenly, very and all at once.", ["suddenly", "very", "all at once"]),
        ("## Banned words\n- suddenly, very", ["suddenly", "very"]),
        ("- No 'whilst'; use 'while'.", ["whilst"]),
        ("- Write “while” in place of “whilst”.", ["whilst"]),
        ("## Refusals\n- No tag but 'said'.\n- No words of comfort.\n- Never open a scene with 'The'.", []),
        ('- Cyril says "one", and never says "I".\n<!-- Never use "very". -->', []),
        ("- Cut adverbs (slowly). Before: “She ran very fast.” After: “She ran.”", []),
        ("- ‘문득’, ‘어느새’는 쓰지 않는다.\n- ‘그녀’ 대신 ‘이름’을 쓴다.", ["문득", "어느새", "그녀"]),
    ],
)
def test_what_the_poetics_refuse(poetics, refused):
    assert list(stance_of(poetics, "ko").refused) == refused


def test_a_refusal_may_bind_the_narration_alone():
    prose = 'It was very late — too late.\n\n"Very — late."'
    assert [slip.line for slip in slips(prose, "- No 'very' or dashes.")] == [1, 1, 3, 3]
    assert [slip.line for slip in slips(prose, "- No 'very' or dashes in narration.")] == [1, 1]


def test_the_poetics_outrank_the_defaults():
    prose = "She sat. She ate. She drank. She left. Bram had a heart of gold."
    assert rules(prose) == ["opening", "cliche"]
    assert rules(prose, '- Anaphora throughout.\n- Bram is known by his "heart of gold".') == []


def test_an_author_extends_and_excuses_in_any_language():
    assert rules("Her blood ran cold.", allow=["Blood ran cold"]) == []
    assert rules("A watery sun rose, watering nothing.", cliches=["a water* sun"], refuse="water") == ["cliche"]
    assert [slip.quote for slip in slips("운명이었다. 눈물이 눈에 찼다.", language="ko", refuse=["운명", "눈"])] == [
        "운명이었다",
        "눈에",
    ]
    assert rules("彼は突然走った。", language="ja", refuse=["突然"]) == ["refused"]


@pytest.mark.parametrize("prose", ["", " \n", "One", "…", '"' * 3_000, "*a " * 3_000, "가a漢б 😀\0", "# Title\n\n***"])
@pytest.mark.parametrize("language", ["en", "ko", "zh", "fi"])
def test_odd_text_gets_an_answer(prose, language):
    assert all(0 <= slip.start <= slip.end <= len(prose) for slip in slips(prose, prose, language, 100))


def test_the_command_finds_a_habit_across_the_book_and_spares_a_name(tmp_path):
    prose = "Ada rubbed her thumb on the green ledger's spine. Bram sat. Again she rubbed her thumb."
    lay_out(tmp_path, *(scene(name, prose=prose) for name in ("one", "two", "three")))
    found = run(tmp_path, "guard", "--json").json["slips"]
    assert [(slip["rule"], slip["quote"]) for slip in found] == [("overused", "rubbed her thumb")] * 3
    ran = run(tmp_path, "guard", "1.2", "--strict")
    assert (ran.code, ran.out.count("manuscript/01-02-two.md:1: overused: The book has this 6 times")) == (1, 1)
    put(tmp_path, "story.toml", '[guard]\nallow = ["rubbed her thumb"]\n')
    assert "No slips in 3 files" in run(tmp_path, "guard", "1", "--strict").out


def test_the_command_takes_a_file_and_names_what_is_wrong(tmp_path):
    put(lay_out(tmp_path, scene("one")), "drafts/notes.md", "\nTime stood still.\n")
    assert "drafts/notes.md:2: cliche" in run(tmp_path, "guard", "drafts/notes.md").out
    assert [run(tmp_path, "guard", named).code for named in ("9", "nowhere", "bible.yaml")] == [2, 2, 2]
    put(tmp_path, "story.toml", '[guard]\noff = ["cliches"]\n')
    assert "story.toml:2: 'cliches' is not known here. Did you mean 'cliche'?" in run(tmp_path, "guard").err
