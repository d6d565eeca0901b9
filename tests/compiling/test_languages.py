"""Twelve languages: their names, their lengths, their prompts and what a model says around a scene in them."""

import unicodedata

import pytest
from desk import asked, mid_book, write
from stories import lay_out, put, run, scene

from storygraph.engine.errors import BadInput
from storygraph.engine.languages import LANGUAGES, language_code
from storygraph.engine.length import length_of
from storygraph.engine.record.changes import current_files
from storygraph.engine.record.loading import load_story
from storygraph.engine.writing.tidying import is_refusal, tidy
from storygraph.schema.languages import language_of
from storygraph.schema.settings import Settings

PROSE = "Ada laid two plates.\n"


@pytest.mark.no_graph
def test_a_named_script_decides_the_direction():
    directions = {"pa": "ltr", "pa-Arab-PK": "rtl", "sd": "rtl", "sd-Deva": "ltr", "ur-PK": "rtl", "arz": "rtl"}
    assert {code: language_of(code).direction for code in directions} == directions


@pytest.mark.no_graph
def test_a_language_goes_by_its_name_or_its_code():
    for language in LANGUAGES:
        for given in (language.code.upper(), language.name.lower(), language.own_name):
            assert language_code(given) == Settings(language=given).language == language.code
    assert [language_code(given) for given in ("pt_BR", " Espanol", "kor")] == ["pt-BR", "es", "ko"]
    with pytest.raises(BadInput, match=r"English \(en\).*Hindi \(hi\)"):
        language_code("nl")


@pytest.mark.no_graph
def test_init_takes_a_name_or_any_code_and_lists_the_choices(tmp_path):
    for given, code in (("Korean", "ko"), ("nl", "nl")):
        assert run(None, "init", tmp_path / code, "--language", given).code == 0
        assert f'language = "{code}"' in (tmp_path / code / "story.toml").read_text(encoding="utf-8")
    refused = run(None, "init", tmp_path / "no", "--language", "Elvish")
    assert (refused.code, "Korean (ko)" in refused.err) == (2, True)


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("language", "text", "length"),
    [
        ("ko", "비가 왔다.\n\n* * *\n\n“*정말*?”\n", 11),
        ("ko", unicodedata.normalize("NFD", "비가 왔다."), 6),
        ("ja", "　雨だ。\n「本当？」\n", 8),
        ("zh-TW", "下雨了。 真的？", 7),
        ("hi", "बारिश हो रही थी।", 4),
        ("fr", "« Il pleut ! » dit-elle.", 3),
    ],
)
def test_length_is_counted_as_the_writers_of_a_language_count_it(language, text, length):
    assert length_of(text, language) == length


@pytest.mark.no_graph
def test_the_usual_scene_is_as_long_in_characters_and_a_given_length_stands():
    assert [Settings(language=code).writing.words for code in ("de", "ko", "ja", "zh")] == [900, 2500, 2000, 1500]
    assert Settings(language="ko", writing={"brief_tokens": 500}).writing.words == 2500
    assert Settings(language="ko", writing={"words": 900}).writing.words == 900


def test_a_korean_scene_is_asked_for_read_and_reported_in_korean_terms(tmp_path, provider):
    folder = mid_book(tmp_path)
    put(folder, "story.toml", 'language = "Korean"\nmodel = "openai:scripted"\n')
    ran = write(folder, provider, "1화. 저녁\n\n접시 두 개를 놓았다.\n", {"summary": "저녁을 차린다.", "facts": []})
    assert "Write in Korean" in asked(provider, 0)
    assert "about 2500 characters, counting spaces" in asked(provider, 0)
    assert "The book is in Korean" in asked(provider, 1)
    assert "12 characters" in ran.out
    assert "characters in 3 scenes" in run(folder, "status").out


@pytest.fixture
def story(tmp_path):
    return load_story(current_files(lay_out(tmp_path, scene("wake"))))


@pytest.mark.no_graph
def test_remarks_and_headings_go_in_every_language(story):
    for before, after in [
        ("¡Claro! Aquí tienes la escena.\nCapítulo 3: La carta", "¿Quieres que ajuste el tono de la escena?"),
        ("Voici la scène demandée :\nChapitre premier", "(Environ 900 mots)"),
        ("Hier ist die Szene:\n3. Kapitel", "Soll ich die nächste Szene schreiben?"),
        ("Ecco la scena:\nCapitolo IV", "[Fine della scena]"),
        ("Aqui está a cena:\nTítulo: A carta", "Contagem de palavras: 912"),
        ("Конечно! Вот сцена:\nГлава 2. Письмо", "Если хотите, я могу доработать сцену."),
        ("承知しました。以下がシーンです。\n第三章　手紙", "（約2,000字）"),
        ("好的，以下是这一场景的正文：\n第十二章 来信", "（本章完）"),
        ("다음은 요청하신 장면입니다.\n[제1화] 회귀", "(글자 수: 약 2,500자)\n장면 수정이 필요하시면 말씀해 주세요."),
        ("بالطبع! إليك المشهد:\nالفصل الأول: الرسالة", "هل تريد أن أكمل المشهد التالي؟"),
        ("यह रहा दृश्य:\nअध्याय 3: चिट्ठी", "(शब्द संख्या: 900)"),
    ]:
        assert tidy(f"{before}\n\n{PROSE}\n{after}", story) == PROSE


@pytest.mark.no_graph
def test_prose_that_only_looks_like_a_remark_stays(story):
    for line in [
        "Voici la scène du crime, pensa-t-elle.",
        "Ecco la cena.",
        "Aquí está el escenario:",
        "—Si quieres, continúo la escena —dijo él.",
        "Вот и глава семьи пришёл.",
        "第三章を読み終えたとき、雨が止んだ。",
        "这是她第一次见到那样的场景。",
        "3화까지 읽고 나는 죽었다.",
        "**[퀘스트가 시작됩니다.]**",
        "**もう戻れない。**",
        "“장면 수정이 필요하시면 말씀해 주세요.”",
        "3 palabras.",
        "الفصل الأخير من حياته بدأ في الشتاء.",
    ]:
        assert tidy(line, story) == f"{line}\n"


@pytest.mark.no_graph
def test_a_refusal_is_known_in_arabic_and_hindi():
    assert is_refusal("عذرًا، لا يمكنني المساعدة في هذا الطلب.")
    assert is_refusal("क्षमा करें, मैं इस अनुरोध में मदद नहीं कर सकता।")
    assert not is_refusal("لا أستطيع النوم منذ رحل.")


@pytest.mark.parametrize(
    "sentence", ["비가 그치지 않았다.\n", "雨はやまなかった。", "बारिश नहीं रुकी। ", "Дождь не стихал. "]
)
def test_the_brief_shows_the_end_of_a_scene_with_no_blank_line(tmp_path, sentence):
    folder = lay_out(tmp_path, scene("rain", prose=sentence * 200))
    assert 0 < run(folder, "brief").out.count(sentence.strip()) < 200
