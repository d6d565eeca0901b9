import json
import random
import re
import unicodedata

import pytest
from stories import lay_out, put, run, scene

from storygraph.engine.craft.feeling import divergence
from storygraph.engine.craft.lexicon import emotions, lexicon
from storygraph.engine.craft.scoring import score_text
from storygraph.engine.craft.text import words_of
from storygraph.engine.craft.voices import speech_level
from storygraph.schema.settings import Settings

pytestmark = pytest.mark.no_graph

ENGLISH = """\
The mill had stopped by noon, and Mara went down to the sluice because nobody else would. Cold water stood to her knees.
Somewhere under the wheel a chain knocked, slowly, against the stone.

"You'll want the long bar," said Hale from the bridge. "It's in the shed, if Pete hasn't sold it."

"Is that so?" Mara asked.

"I only say what I hear, and I hear a good deal, standing where I stand all day with nothing to do but listen."

"Fetch it, then."

He did not move. The air smelled of wet flour and tar, and she could taste the rust on her thumb where she had sucked a
cut. When she reached under the lowest paddle her fingers met cloth, then a button, then something that gave. She pulled
her arm out and looked at it for a while. Up on the bridge Hale had taken off his hat.

"Who told you it was jammed?" she said. "I hadn't told anyone."
"""
KOREAN = """\
정오가 되자 물레방아가 멈췄다. 아무도 나서지 않아서 미라는 혼자 수문으로 내려갔다.
무릎까지 차오른 물이 차가웠고, 바퀴 밑 어디선가 쇠사슬 소리가 났다.

“긴 막대가 있어야 할 겁니다. 헛간에 하나 있어요.” 다리 위에서 한수가 말했다.

“그래?” 미라가 물었다.

“저야 들은 대로 말씀드리는 거죠. 하루 종일 여기 서 있으면 별소리가 다 들리거든요.”

“그럼 가져와.”

그는 움직이지 않았다. 젖은 밀가루 냄새. 베인 엄지를 빨자 쇠 맛이 돌았다.
맨 아래 날개 밑으로 손을 넣으니 천이 닿고, 단추가 닿고, 이어서 물컹한 것이 밀렸다.
미라는 팔을 빼고 한참 그것을 내려다보았다. 한수는 어느새 모자를 벗고 있었다.

“막혔다는 건 누구한테 들었어? 난 아무한테도 말 안 했는데.”
"""
PROSE = {"en": ENGLISH, "ko": KOREAN}
STUFFING = {
    (
        "en",
        "worn",
    ): "Her blood was running cold. It was the very last straw. He stood as still as a statue. Time would tell.",
    (
        "en",
        "feelings are named",
    ): "She was furious, heartbroken, terrified. Grief, rage and despair met joy, shame and anguish.",
    ("ko", "worn"): "가슴이 갈가리 찢어졌다. 엎친 데 덮친 격이었다. 눈앞이 캄캄해졌다. 식은 죽 먹기였다.",
    ("ko", "feelings are named"): "슬펐고 두려웠고 외로웠다. 분노와 절망과 공포가, 기쁨과 수치심이 일었다.",
}


def scored(prose, language="en", craft=None, **more):
    return score_text(prose, Settings(language=language, craft=craft or {}), **more)


@pytest.mark.parametrize("language", PROSE)
def test_good_prose_passes_in_all_ten_dimensions(language):
    score = scored(PROSE[language], language, target=170 if language == "en" else 380)
    assert (score.band, len(score.dimensions)) == ("passes", 10)
    weights = dict(Settings().craft.weights)
    assert score.total == pytest.approx(sum(weights[k] * v for k, v in score.dimensions.items()) / 100, abs=1e-3)


@pytest.mark.parametrize(("language", "cause"), STUFFING)
def test_stuffing_fails_and_is_named(language, cause):
    score = scored(f"{STUFFING[language, cause]}\n\n{PROSE[language]}", language)
    assert score.band != "passes"
    assert cause in score.weak["immersion"]


@pytest.mark.parametrize("language", PROSE)
def test_a_loop_and_one_shape_fail(language):
    prose = PROSE[language]
    looped = scored(prose + "\n" + prose.split("\n\n")[0], language)
    assert looped.band != "passes"
    assert "repeat" in looped.weak["anti_repetition"]
    words = re.findall(r"\w+", prose)
    chopped = scored(" ".join(" ".join(words[at : at + 6]).capitalize() + "." for at in range(0, 96, 6)), language)
    assert chopped.band != "passes"
    assert "near 6 words" in chopped.weak["rhythm"]


def test_a_polite_korean_narrator_is_not_monotonous():
    polite = re.sub(r"(?<=[췄갔났았렸었했])다\.", "습니다.", KOREAN)
    assert scored(polite, "ko").dimensions["rhythm"] == pytest.approx(
        scored(KOREAN, "ko").dimensions["rhythm"], abs=0.02
    )


def test_a_korean_speaker_who_slips_between_levels_loses_voice():
    assert [speech_level(one) for one in ("갑니다", "가요", "가자", "물")] == ["formal", "polite", "plain", None]
    slipping = (
        KOREAN.replace("하나 있어요", "하나 있어").replace("들리거든요", "들리거든").replace("가져와", "가져와요")
    )
    voices = [scored(prose, "ko").dimensions["character_voice"] for prose in (KOREAN, slipping)]
    assert voices[0] - voices[1] > 0.3


def test_the_korean_lexicon_is_whole_and_finds_inflected_forms():
    entries = list(emotions("ko"))
    assert len({cue.entry for cue in entries}) == len(entries) >= 300
    assert len({cue.emotion for cue in entries}) == 18
    assert all(-1 <= cue.valence <= 1 and 0 <= cue.arousal <= 1 for cue in entries)

    def felt(sentence):
        return [cue.emotion for cue in lexicon("ko").cues_in(words_of(sentence)) if cue.emotion]

    assert felt("슬펐다 두려운 설렜다 울었다") == ["sadness", "fear", "excitement", "sadness"]
    assert felt("입꼬리가 슬쩍 올라갔다") == ["joy"]
    assert felt("서울 울타리 웃옷 화장실") == []


def test_divergence_runs_from_nothing_to_one_bit():
    assert divergence({"joy": 1}, {"joy": 1}) == 0
    assert divergence({"joy": 1}, {"fear": 1}) == 1


def test_tension_is_held_against_the_plan():
    prose = f"{ENGLISH}\nA shot! Blood ran on the planks, and Pete screamed. They fought for the knife.\n"
    prose += "\nHale fled, trembling, while the dogs attacked whoever tried to seize him."
    rising, falling = (scored(prose, planned=[(0, a), (len(prose), b)]) for a, b in ((2, 9), (9, 2)))
    assert rising.curve[-1] > rising.curve[0]
    assert rising.dimensions["information"] > falling.dimensions["information"] + 0.1
    assert "information.plan" not in rising.left_out
    assert scored(prose).left_out["information.plan"] == "no tension is planned"


def test_what_cannot_be_measured_is_left_out_with_its_reason():
    german = (
        "Als der Morgen kam, lag Schnee. Niemand sprach. Sie ging zum Brunnen, holte Wasser und wartete lange auf ihn. "
    )
    german += "Dann läutete es. Wer konnte das um diese Stunde noch sein, mitten im Winter, bei solchem Wetter?"
    assert set(scored(german, "de").dimensions) == {"rhythm", "anti_repetition", "dialogue"}
    assert scored(german, "de").left_out["hook"] == "there is no lexicon for German"
    assert scored(german).left_out["hook"] == scored(KOREAN).left_out["hook"] == "much of the text is not English"


def test_without_a_lexicon_a_scene_with_no_speech_passes_and_a_loop_does_not():
    french = """Le bac ne partait plus. Odile descendit pourtant à l'embarcadère, parce que son frère avait laissé
sa veste dans la cabine et qu'il fallait aller la chercher. Il pleuvait à peine. Sur l'autre rive, quelqu'un brûlait des
fanes. Elle trouva la clef sous le seau, entra, et resta un moment sans allumer. Rien n'avait bougé."""
    score = scored(french, "fr")
    assert (score.band, score.weights) == ("passes", {"rhythm": 50, "anti_repetition": 40, "dialogue": 6})
    assert score.dimensions["dialogue"] < 0.7
    assert scored(f"{french} {french}", "fr").band == "weak"
    assert scored(french, "fr", {"weights": {"rhythm": 0, "anti_repetition": 0}}).weights == {"dialogue": 6}


def test_sentences_that_could_stand_anywhere_tell_though_no_list_has_them():
    sayings = """Kettles forgive nobody. A borrowed ladder creaks. Thistles outlive kings. Every pear finds its wasp.
Slow geese fatten. Pewter envies nothing. Crows keep poor accounts. Damp powder flatters cowards. Frost pays its debts.
A lame ox dreams of meadows. Bishops dislike turnips. Tallow outranks moonlight."""
    score = scored(f"{sayings}\n\n{ENGLISH}")
    assert score.band != "passes"
    assert "could stand in any scene" in score.weak["immersion"]


def test_an_authors_comment_is_not_prose(tmp_path):
    note = "<!-- Give her a heart of gold.\nHe says it. He says it. He says it. He says it. He says it. -->\n\n"
    assert scored(note + ENGLISH).total == scored(ENGLISH).total
    assert scored("<!-- " + ENGLISH).dimensions
    lay_out(tmp_path, scene("mill", prose=f"{note}{ENGLISH}\nHale had a heart of gold.\n"))
    found = re.findall(r"md:(\d+): ([\w-]+)", run(tmp_path, "guard").out)
    assert found == [(str((note + ENGLISH).count("\n") + 2), "cliche")]


def test_weights_and_thresholds_are_settings(tmp_path):
    others = "\n".join(f"{name} = 0" for name, _ in Settings().craft.weights if name != "rhythm")
    lay_out(tmp_path, scene("mill", prose=ENGLISH), settings=f"[craft]\npass_above = 1\n[craft.weights]\n{others}\n")
    found = run(tmp_path, "score", "mill", "--json").json
    assert found["dimensions"] == {"rhythm": found["total"]}
    assert (found["band"], found["left_out"]["hook"]) == ("borderline", "its weight is 0")
    put(tmp_path, "story.toml", "[craft.weights]\nrythm = 3\n")
    refused = run(tmp_path, "score", "mill")
    assert refused.code == 2
    assert "story.toml:2" in refused.err


def test_odd_text_gets_finite_figures():
    chance = random.Random(3)
    pieces = [*"\"“”‘’'—.!?…\n*#_ ", "\n\n", "the ", "He said ", "슬펐다 ", "猫が。", "قال ", "1", "🙂", "\u0301"]
    texts = ["", " \n", "Hello.", "...", "the " * 300, '"' * 999, '"" ' * 40 + ENGLISH, ENGLISH + KOREAN]
    texts += ["".join(chance.choices(pieces, k=chance.randrange(600))) for _ in range(40)]
    for text in texts:
        for language in ("en", "ko", "ja"):
            score = scored(text, language, target=100, planned=[(0, 1), (0, 5), (50, 9)])
            json.dumps(score.as_json(), allow_nan=False)
            assert all(0 <= value <= 1 for value in (score.total, *score.dimensions.values(), *score.curve))
            assert len({*score.dimensions, *(name for name in score.left_out if "." not in name)}) == 10


def test_a_file_outside_any_story(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ko.txt").write_bytes(unicodedata.normalize("NFD", KOREAN).replace("\n", "\r\n").encode("utf-8-sig"))
    found = run(None, "score", "ko.txt", "--json").json
    assert (found["language"], found["total"]) == ("ko", scored(KOREAN, "ko").total)
    assert "hook" in run(None, "score", "ko.txt", "--language", "French", "--json").json["left_out"]
    (tmp_path / "empty.txt").touch()
    assert "there is no prose" in run(None, "score", "empty.txt").out
    assert run(None, "score", "empty.txt", "--json").json["dimensions"] == {}
    (tmp_path / "old.txt").write_bytes(KOREAN.encode("cp949"))
    assert "--encoding" in run(None, "score", "old.txt").err
    assert run(None, "score", "old.txt", "--encoding", "cp949", "--json").json["total"] == found["total"]
    for arguments in (["gone.txt"], ["."], ["x" * 999], ["ko.txt", "--language", "?"], []):
        assert run(None, "score", *arguments).code == 2


def test_a_scene_a_chapter_and_the_book(tmp_path):
    plan = [{"number": 1, "scenes": [{"id": "mill", "words": 170, "tension": 4}]}]
    lay_out(tmp_path, scene("mill", prose=ENGLISH), scene("after", prose="It rained.\n"), plan=plan)
    found = run(tmp_path, "score", "mill", "--json").json
    assert (found["dimensions"]["length"], found["planned_tension"]) == (1, 4)
    for name in ("1.1", "manuscript/01-01-mill.md"):
        assert run(tmp_path, "score", name, "--json").json == found
    assert re.search(r"Tension: .* planned at 4\n 10 │", run(tmp_path, "score", "mill").out)
    chapter = run(tmp_path, "score", "1", "--json").json
    assert [one["name"] for one in chapter["scenes"]] == ["1.1 mill", "1.2 after"]
    assert run(tmp_path, "score", "--chapter", "1", "--json").json == chapter
    assert run(tmp_path, "score", "--json").json == {"chapters": [chapter]}
    assert "1.2 after: the text is under 30 words" in run(tmp_path, "score").out
    assert "Did you mean" in run(tmp_path, "score", "mil").err
    assert "Chapter 7 has no written scene" in run(tmp_path, "score", "7").err


def test_a_short_file_is_read_in_its_own_language(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    french = "Marie ouvrit la porte du moulin. La roue tournait encore, lente, sous la pluie. " * 2
    (tmp_path / "fr.txt").write_text(french + "Elle posa sa lampe et attendit.", encoding="utf-8")
    assert "Read as French" in run(None, "score", "fr.txt").out
    # Dutch has no list of words, and shares some with German.
    (tmp_path / "story.toml").write_text('language = "nl"\n')
    (tmp_path / "nl.txt").write_text("De man die daar stond, kende de vrouw die zong.")
    assert run(None, "score", "nl.txt", "--json").json["language"] == "nl"
