"""`storygraph compile`, as an author runs it."""

import zipfile

import docx
import pytest
from desk import record_of
from docx.shared import Inches, Pt
from lxml import etree, html
from markdown_it import MarkdownIt
from stories import fact, lay_out, put, run, scene

from storygraph.engine.compiling.compiler import check_destination
from storygraph.engine.errors import BadInput

AWKWARD = '<script>go()</script> & "so" ]]> {{ 7 }} [a](javascript:go()) ![b](c.png)'


def book(folder, settings='author = "Ada Quill"\n'):
    scenes = (
        scene("before", chapter=0, prose="It rained.\n"),
        scene("flood", chapter=1, prose="The weir was *very* high.\n"),
        scene("wake", prose="They ate.\n\n- Sit, said Bram.\n"),
    )
    return lay_out(folder, *scenes, plan=[{"number": 1, "title": "Water"}], settings=settings)


def compiled(folder, name):
    ran = run(folder, "compile", "-o", folder / name)
    assert ran.code == 0, ran.err
    return folder / name


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_page_has_contents_headings_breaks_and_italics(tmp_path):
    before = record_of(book(tmp_path / "story"))
    ran = run(tmp_path / "story", "compile", "-o", tmp_path / "Book.HTML")
    page = html.parse(tmp_path / "Book.HTML").getroot()
    assert "2 chapters, 3 scenes, 13 words" in ran.out
    assert (page.get("lang"), page.get("dir")) == ("en", "ltr")
    assert page.xpath("//nav//a/text()") == ["Prologue", "Chapter 1: Water"]
    assert page.xpath("//nav//a/@href") == [f"#{key}" for key in page.xpath("//section/@id")]
    assert [child.tag for child in page.xpath("//section")[1]] == ["h2", "p", "hr", "p", "p"]
    assert (page.xpath("//em/text()"), page.xpath("//main//li")) == (["very"], [])
    assert record_of(tmp_path / "story") == before


def test_the_manuscript_is_in_standard_format(tmp_path):
    document = docx.Document(compiled(book(tmp_path), "book.docx"))
    normal, section = document.styles["Normal"], document.sections[0]
    assert (normal.font.name, normal.font.size, normal.paragraph_format.line_spacing) == ("Times New Roman", Pt(12), 2)
    assert (normal.paragraph_format.first_line_indent, section.left_margin) == (Inches(0.5), Inches(1))
    assert section.header.paragraphs[0].text.startswith("Quill / THE MILL / ")
    assert document.styles["Heading 1"].paragraph_format.page_break_before
    texts = [paragraph.text for paragraph in document.paragraphs]
    assert texts[:3] == ["Ada Quill\tabout 13 words", "The Mill", "by Ada Quill"]
    assert texts[-5:-2] == ["Chapter 1\nWater", "The weir was very high.", "#"]
    assert [piece.text for piece in document.paragraphs[-4].runs if piece.italic] == ["very"]


def test_an_arabic_book_runs_from_the_right(tmp_path):
    folder = book(tmp_path, 'language = "Arabic"\n')
    parts = parts_of(compiled(folder, "book.epub"))
    package, chapter = etree.fromstring(parts["book/package.opf"]), etree.fromstring(parts["book/chapter-1.xhtml"])
    assert next(iter(parts)) == "mimetype"
    assert {f"book/{item.get('href')}" for item in package.iter("{*}item")} < set(parts)
    assert package.findtext(".//{*}language") == "ar"
    assert package.find("{*}spine").get("page-progression-direction") == chapter.get("dir") == "rtl"
    assert chapter.findtext(".//{*}span") == "الفصل الأول"
    assert b"<w:bidi/>" in parts_of(compiled(folder, "book.docx"))["word/document.xml"]


def test_markup_and_control_characters_stay_text(tmp_path):
    prose = f"{AWKWARD}\x00\x1b\ufffe &#1;\n"
    folder = lay_out(tmp_path, scene("odd", prose=prose), plan=[{"number": 1, "title": f"{AWKWARD}\x07"}])
    put(folder, "story.toml", 'title = "</title><script>go()</script>\\u0001"\nauthor = "<img src=x>"\n')
    rendered = MarkdownIt().render(compiled(folder, "book.md").read_text(encoding="utf-8"))
    for text in (rendered, compiled(folder, "book.html").read_text(encoding="utf-8")):
        page = html.document_fromstring(text)
        assert not page.xpath("//script | //img | //a[not(starts-with(@href, '#'))]")
        assert page.text_content().count(AWKWARD) == 3
    for name in ("book.epub", "book.docx"):
        parts = parts_of(compiled(folder, name))
        trees = [etree.fromstring(data) for data in parts.values() if data.startswith(b"<")]
        assert not any(tree.findall(".//{*}script") for tree in trees)
        assert any(AWKWARD in "".join(tree.itertext()) for tree in trees)


def test_errors_and_open_major_threads_are_warned_of_and_the_book_is_made(tmp_path):
    threads = [
        {"id": "sale", "kind": "thread", "name": "Who will buy the mill"},
        {"id": "cat", "kind": "thread", "name": "Where the cat went", "importance": "minor"},
    ]
    opened = [fact(f"thread {key}", status="introduced") for key in ("sale", "cat")]
    folder = lay_out(tmp_path, scene("flood", "dies cole", *opened), scene("wake", "acts cole"), entities=threads)
    ran = run(folder, "compile", "-o", tmp_path / "book.md", "--json")
    assert (ran.code, ran.json["errors"], ran.json["open_threads"]) == (0, 1, ["Who will buy the mill"])
    assert "dead-character at manuscript/01-02-wake.md:3" in ran.err
    assert "Who will buy the mill" in ran.err
    assert "Line 1 of wake." in (tmp_path / "book.md").read_text(encoding="utf-8")


def test_a_broken_rule_does_not_keep_the_book_back(tmp_path):
    put(book(tmp_path), "rules/mine.cypher", "MATCH (")
    ran = run(tmp_path, "compile", "-o", tmp_path / "book.md", "--json")
    assert (ran.code, ran.json["errors"], "could not be checked" in ran.err) == (0, None, True)


@pytest.mark.no_graph
@pytest.mark.parametrize(
    "name", ["book.pdf", "book", "POETICS.md", "manuscript/01-02-flood.md", "front-matter.md", "story.toml/book.md"]
)
def test_a_bad_destination_is_refused_and_nothing_changes(tmp_path, name):
    before = record_of(book(tmp_path))
    ran = run(tmp_path, "compile", "-o", tmp_path / name)
    assert (ran.code, name in ran.err, record_of(tmp_path)) == (2, True, before)


@pytest.mark.no_graph
def test_a_destination_is_checked_before_the_story_exists(tmp_path):
    check_destination(tmp_path / "new", tmp_path / "new" / "book.epub")
    with pytest.raises(BadInput, match="record"):
        check_destination(tmp_path / "new", tmp_path / "new" / "POETICS.md")


@pytest.mark.no_graph
def test_a_story_with_no_prose_is_refused(tmp_path):
    ran = run(lay_out(tmp_path, scene("blank", prose="\n* * *\n")), "compile", "-o", tmp_path / "book.md")
    assert (ran.code, "nothing to compile" in ran.err, (tmp_path / "book.md").exists()) == (2, True, False)


def test_status_sends_a_finished_book_to_compile(tmp_path):
    assert "storygraph compile" in run(book(tmp_path, "finished = true\n"), "status").out
