import docx
import pytest
from desk import asked, mid_book
from stories import put, run

from storygraph.engine.brief.voice import practices
from storygraph.engine.length import estimate_tokens

LINE = "The ferry would be late again, as Orla knew it had always been going to be."
PRACTICE = "Tell an event's outcome first, then linger on the wait."


def studied(*given):
    observation = {"aspect": "temporal posture", "quote": LINE, "note": "It foreknows."}
    return {"observations": [observation], "portrait": "Fated.", "practices": list(given)}


def test_only_the_practices_reach_the_brief_and_none_may_carry_the_source(tmp_path, provider):
    paragraphs = [f"{LINE} Gull number {n} stood about." for n in range(4_000)]
    paragraphs[1_111] = "Nobody who has drowned is ever quite on time."
    put(mid_book(tmp_path), "uploads/Ferry.txt", "\n\n".join(paragraphs))
    provider.replies += [
        studied("Say that nobody who has drowned is ever punctual.", "Be like Orla."),
        studied(PRACTICE),
    ]
    assert run(tmp_path, "study", "Ferry.txt").code == 0
    assert estimate_tokens(asked(provider, 0)) < 10_000 and "drowned" not in asked(provider, 0)
    assert "Practice 1 repeats" in asked(provider, 1) and "Practice 2 names Orla" in asked(provider, 1)
    assert LINE in (tmp_path / "annotations/ferry.md").read_text()
    brief = run(tmp_path, "brief").out
    assert PRACTICE in brief and "ferry" not in brief.lower()
    run(tmp_path, "undo")
    assert PRACTICE not in run(tmp_path, "brief").out


def test_a_word_file_studied_again_has_one_annotation_and_loses_no_edit(tmp_path, provider):
    document = docx.Document()
    for _ in range(8):
        document.add_paragraph(LINE)
    document.save(mid_book(tmp_path) / "ferry.docx")
    provider.replies.append(studied(PRACTICE))
    text = run(tmp_path, "study", "ferry.docx", "--json").json["text"]
    put(tmp_path, "annotations/ferry.md", text + "\nMy note.\n")
    assert run(tmp_path, "study", "ferry.docx").code == 0
    assert [path.name for path in (tmp_path / "annotations").glob("*.md")] == ["ferry.md"]
    assert (tmp_path / "annotations/earlier/ferry.md").read_text().endswith("My note.\n")


def test_many_sources_share_the_budget(tmp_path):
    mid_book(tmp_path)
    for name in "abc":
        lines = "".join(f"- Practice {name}{n}, which is said at some length.\n" for n in range(100))
        put(tmp_path, f"annotations/{name}.md", f"## For the voice\n\n{lines}")
    brief = run(tmp_path, "brief", "--json", "--tokens", 1500).json
    assert brief["tokens"] <= 1500 and "Practice c0," in brief["system"] and "Practice a9," not in brief["system"]


@pytest.mark.no_graph
def test_an_annotation_is_read_as_an_author_types_it(tmp_path):
    text = "- Not.\r\n### for the Voice:\r\n* Wrapped\r\n  line.\r\n> A quote.\r\n\r\n2. Next.\r\n## Else\r\n- No."
    put(tmp_path, "annotations/mine.md", "\ufeff" + text)
    assert practices(tmp_path) == ["Wrapped line.", "Next."]


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [("a.txt", "", "empty"), ("a.txt", "It rained.", "too short"), ("a.pdf", "%PDF-1.4", "Save it as")],
)
def test_what_cannot_be_studied_is_refused(tmp_path, file, content, cause):
    put(mid_book(tmp_path), file, content)
    ran = run(tmp_path, "study", file)
    assert ran.code == 2 and cause in ran.err and file in ran.err
