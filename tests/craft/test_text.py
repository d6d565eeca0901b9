import unicodedata

import pytest

from storygraph.engine.craft.text import parse

pytestmark = pytest.mark.no_graph


def test_sentences_keep_their_offsets_and_lines():
    prose = '# One\r\n\r\nMr. Hale came in. "Who?" she asked.\r\n\r\n* * *\r\n\r\nNobody\r\nanswered.\r\n'
    text = parse(prose)
    assert [(one.text, one.line) for one in text.sentences] == [
        ("Mr. Hale came in.", 3),
        ('"Who?" she asked.', 3),
        ("Nobody\r\nanswered.", 7),
    ]
    assert all(prose[one.start : one.end] == one.text for one in text.sentences)
    assert text.sentences[1].narration == ["she", "asked"]


def test_a_line_is_a_paragraph_unless_the_file_is_wrapped():
    assert len(parse("She left.\nHe stayed.\nIt rained.").paragraphs) == 3
    assert (
        len(parse("She left the\nhouse early.\nHe stayed in\nbed, and it\nrained.\n\nThen it stopped.").paragraphs) == 2
    )


@pytest.mark.parametrize(
    ("prose", "language", "spoken"),
    [
        ("‘I don’t know,’ said Jo’s aunt.", "en", ["i don't know"]),
        ("“It began\n\n“and it ended.” He sat.", "en", ["it began", "and it ended"]),
        ("—No sé —dijo ella—. Vete.", "es", ["no sé", "vete"]),
        ("»Geh«, sagte er.", "de", ["geh"]),
        ("‘설마.’ 그는 “가자”라고 했다.", "ko", ["가자"]),
    ],
)
def test_speech_is_found_however_it_is_marked(prose, language, spoken):
    assert [" ".join(speech.words) for speech in parse(prose, language).dialogue] == spoken


def test_decomposed_hangul_gives_the_same_words():
    assert parse(unicodedata.normalize("NFD", "비가 왔다."), "ko").words == ["비가", "왔다"]
