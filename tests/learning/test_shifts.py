"""What one edit shows."""

import pytest

from storygraph.engine.craft.habits import habits_of
from storygraph.engine.craft.learnt_rules import example
from storygraph.engine.craft.shifts import Shift, shifts_between

pytestmark = pytest.mark.no_graph

FRAMES = {
    "en": "The mill stood by the weir. Rain ran off its roof.\n\n{}\n\nThe wheel went round. A dog barked outside.\n",
    "ko": "방앗간은 보 옆에 있었다. 지붕에서 빗물이 흘렀다.\n\n{}\n\n물레가 돌았다. 마당에서 개가 짖었다.\n",
    "fr": "Le moulin dormait près du barrage. Il pleuvait.\n\n{}\n\nLa roue tournait. Un chien aboya dans la cour.\n",
    "ja": "水車小屋は堰のそばにあった。雨が降っていた。\n\n{}\n\n水車が回った。庭で犬が吠えた。\n",
}


def keys(before, after, language="en", names=()):
    old, new = (FRAMES[language].format(text) for text in (before, after))
    return {shift.key for shift in shifts_between(old, new, language, names)}


ENGLISH = [
    ("adverbs:less", "She slowly closed the door.", "She closed the door."),
    ("adverbs:less", "Quietly, she closed the door.", "She closed the door."),
    ("adverbs:less", "She walked quickly to the door.", "She hurried to the door."),
    ("adverbs:less", '"Come in," she said softly.', '"Come in," she said.'),
    ("adverbs:more", "She closed the door.", "She closed the door gently."),
    ("intensifiers:less", "The room was very cold.", "The room was cold."),
    ("hedges:less", "The door seemed to be locked.", "The door was locked."),
    ("filter-words:less", "She heard the door slam below.", "The door slammed below."),
    ("named-emotions:less", "Ada was furious at the news.", "Ada threw the cup at the news."),
    ("named-emotions:less", "She put down the cup. She was so sad.", "She put down the cup."),
    ("similes:less", "The fog lay on the water like a wet grey blanket.", "The fog lay on the water."),
    ("coloured-tags:less", '"Get out of here," she hissed.', '"Get out of here," she said.'),
    ("tags:less", '"Get out of here," she said.', '"Get out of here."'),
    ("contractions:more", '"I do not know where it is."', '"I don’t know where it is."'),
    ("contractions:more", '"It is late, Bram."', '"It\'s late, Bram."'),
    ("contractions:more", '"I am late."', '"I\'m late."'),
    ("contractions:less", '"I can\'t go back."', '"I cannot go back."'),
    ("formal-words:less", "He purchased a loaf.", "He bought a loaf."),
    ("passives:less", "The door was opened by the old miller.", "The old miller opened the door."),
    ("progressives:less", "She began to climb the stairs.", "She climbed the stairs."),
    ("stacked-adjectives:less", "She opened the heavy, blackened door.", "She opened the heavy door."),
    ("dashes:less", "She waited — he did not come.", "She waited, and he did not come."),
    ("semicolons:more", "She waited, but he did not come.", "She waited; he did not come."),
    ("exclamations:less", '"Come here at once!"', '"Come here at once."'),
    ("ellipses:less", '"I was going to..."', '"I was going to."'),
    ("questions:less", "She sat. Why had he gone?", "She sat."),
    ("sentence-length:less", "She lit the lamp, and he drew the bolt.", "She lit the lamp. He drew the bolt."),
    ("sentence-length:more", "She lit the lamp. He drew the bolt.", "She lit the lamp while he drew the bolt."),
    ("paragraph-length:less", "She lit the lamp. He drew the bolt.", "She lit the lamp.\n\nHe drew the bolt."),
    ("paragraph-length:more", "She lit the lamp.\n\nHe drew the bolt.", "She lit the lamp. He drew the bolt."),
    ("narration:less", "She sat. The chair had been her aunt's. It came on a cart.", "She sat."),
    ("dialogue:more", "She sat.", 'She sat.\n\n"Is that all of it?"\n\n"That is all."'),
    ("word:gaze>look", "His gaze fell on the book.", "His look fell on the book."),
    ("word:just>", "He just stood there.", "He stood there."),
]
KOREAN = [
    ("adverbs:less", "민서는 천천히 문을 닫았다.", "민서는 문을 닫았다."),
    ("adverbs:less", "민서는 조심스럽게 문을 닫았다.", "민서는 문을 닫았다."),
    ("hedges:less", "밖에 비가 오는 것 같았다.", "밖에 비가 왔다."),
    ("filter-words:less", "멀리서 종이 울리는 소리가 들렸다.", "멀리서 종이 울렸다."),
    ("named-emotions:less", "민서는 편지를 읽고 화가 났다.", "민서는 편지를 읽고 구겼다."),
    ("similes:less", "안개가 젖은 이불처럼 강을 덮었다.", "안개가 강을 덮었다."),
    ("coloured-tags:less", "“나가.” 민서가 쏘아붙였다.", "“나가.” 민서가 말했다."),
    ("contractions:more", "민서는 청소를 시작하였다.", "민서는 청소를 시작했다."),
    ("formal-endings:less", "“내일 다시 오겠습니다.”", "“내일 다시 올게요.”"),
    ("pronouns:less", "그녀는 낡은 문을 닫았다.", "낡은 문을 닫았다."),
    ("passives:less", "문이 바람에 의해 닫혔다.", "바람이 문을 닫았다."),
    ("explaining-endings:less", "민서가 문을 닫은 것이었다.", "민서가 문을 닫았다."),
    ("opening-conjunctions:less", "그리고 민서는 문을 닫았다.", "민서는 문을 닫았다."),
    ("sentence-length:less", "민서는 불을 켰고 준은 빗장을 질렀다.", "민서는 불을 켰다. 준은 빗장을 질렀다."),
    ("word:시선>눈길", "준의 시선이 장부에 닿았다.", "준의 눈길이 장부에 닿았다."),
]
ELSEWHERE = [
    ("fr", "semicolons:less", "Elle attendait ; il ne vint pas.", "Elle attendait, mais il ne vint pas."),
    ("fr", "word:soudain>", "Elle ferma soudain la porte.", "Elle ferma la porte."),
    ("ja", "sentence-length:less", "彼女は灯をつけて、彼は戸を閉めた。", "彼女は灯をつけた。彼は戸を閉めた。"),
]


@pytest.mark.parametrize(
    ("language", "key", "before", "after"),
    [*(("en", *case) for case in ENGLISH), *(("ko", *case) for case in KOREAN), *ELSEWHERE],
)
def test_an_edit_shows_its_habit_and_no_other(language, key, before, after):
    assert keys(before, after, language) == {key}


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        ("en", "She closed teh door quickyl.", "She closed the door quickly."),
        ("en", "She recieved the the letter.", "She received the letter."),
        ("en", "She was very very cold.", "She was very very cold ."),
        ("en", '"I dont know if its there."', "\"I don't know if it's there.\""),
        ("en", '"Their late, and your to blame."', "\"They're late, and you're to blame.\""),
        ("en", "She lit the lamp He drew the bolt.", "She lit the lamp. He drew the bolt."),
        ("en", '"Come in out of the rain." She said.', '"Come in out of the rain," she said.'),
        ("en", "She waited -- he did not come...", "She waited—he did not come…"),
        ("en", "She lit the lamp and drew the bolt.", "She lit the lamp\nand drew the bolt."),
        ("en", '"Slowly," she said.', "“Slowly,” she said."),
        ("en", "She slowly sat. He stood by the door.", "He stood by the door. She slowly sat."),
        ("en", "Her eyes were blue at two.", "Her eyes were green at three."),
        ("en", "Tom met Emily at the gate.", "Bram met Ada at the gate."),
        ("en", "She sat. He had gone quietly down to the boats that night.", "She sat."),
        ("ko", "민서는 천천이 문을 닫앗다.", "민서는 천천히 문을 닫았다."),
        ("ko", "“그러면 안되요. 할수 없어요.”", "“그러면 안 돼요. 할 수 없어요.”"),
        ("ko", "지호는 문을 닫았다.", "민서는 문을 닫았다."),
    ],
)
def test_typos_facts_names_and_layout_teach_nothing(language, before, after):
    assert keys(before, after, language, {"bram", "ada", "민서"}) == set()


def test_a_cut_moral_and_a_cut_opening():
    scene = FRAMES["en"].format("She sat.")
    moral = f"{scene}\nIn the end, she knew, nothing is ever lost.\n"
    assert [shift.key for shift in shifts_between(moral, scene)] == ["closing:less"]
    assert [shift.key for shift in shifts_between(f"It was a wet day. {scene}", scene)] == ["opening:less"]


def test_an_edit_that_goes_both_ways_shows_no_leaning():
    assert keys("She slowly sat. He stood up.", "She sat. He stood up stiffly.") == set()


@pytest.mark.parametrize("after", ["", "* * *", "Nothing here is as it was, really.", "漢字 mixed 한글"])
def test_a_scene_that_is_replaced_teaches_nothing(after):
    assert shifts_between(FRAMES["en"].format("She slowly sat."), after) == []
    assert shifts_between(after, FRAMES["en"].format("She slowly sat.")) == []


def test_a_word_keeps_its_vowel_signs():
    before = "चक्की नदी के पास थी। उसने मेज़ पर पुस्तक रखी और बाहर चली गई। कुत्ता भौंका।"
    shifts = shifts_between(before, before.replace("पुस्तक", "पत्रिका"), "hi")
    assert [shift.key for shift in shifts] == ["word:पुस्तक>पत्रिका"]


def test_a_swap_across_a_semicolon_makes_no_key_that_the_poetics_would_read_as_two():
    assert not [key for key in keys("She lit the lamp; smoke rose.", "She lit the fire rose.") if "; " in key]


def test_an_example_opens_no_comment():
    shift = Shift(key="adverbs:less", before="She <!--- slowly left.", after="She <!--- left.")
    assert "<!--" not in example(shift, habits_of("en"))
