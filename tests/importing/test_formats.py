"""DOCX, EPUB, folders and encodings, whole and damaged."""

import io
import zipfile

import docx
import pytest
from desk import record_of
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from stories import run

from storygraph.engine.importing import archive, manuscript
from storygraph.engine.importing.scenes import scenes_of

pytestmark = pytest.mark.no_graph

CONTAINER = '<container><rootfiles><rootfile full-path="book/content.opf"/></rootfiles></container>'


def told(book):
    return [(chapter.title, *(s.prose.strip() for s in scenes_of(chapter.blocks))) for chapter in book.chapters]


def zipped(entries):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in entries.items():
            packed.writestr(name, content)
    return stream.getvalue()


def epub(*bodies, contents=(), more=None):
    page = '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"><body>{}</body></html>'
    numbers = range(len(bodies))
    items = "".join(f'<item id="p{n}" href="page%20{n}.xhtml"/>' for n in numbers) + '<item id="t" href="toc.ncx"/>'
    spine = "".join(f'<itemref idref="p{n}"/>' for n in numbers)
    points = "".join(
        f'<navPoint><navLabel><text>{label}</text></navLabel><content src="{link}"/></navPoint>'
        for label, link in contents
    )
    return zipped(
        {f"book/page {n}.xhtml": page.format(bodies[n]) for n in reversed(numbers)}
        | {"META-INF/container.xml": CONTAINER, "book/toc.ncx": f"<ncx><navMap>{points}</navMap></ncx>"}
        | {"book/content.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"}
        | (more or {})
    )


def encrypted(name):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'}


def bytes_of(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def test_a_word_document_keeps_italics_tables_and_accepted_changes(saved, divided):
    document = docx.Document()
    document.add_heading("The Mill", 0)
    document.add_heading("Sluice", 1)
    paragraph = document.add_paragraph("Ada was ")
    paragraph.add_run("very ").italic = True
    paragraph.add_run("late ", "Emphasis")
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>again</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>today.</w:t></w:r></w:ins>"))
    document.add_paragraph("#")
    document.add_table(1, 1).cell(0, 0).text = "Ten sacks."
    document.add_heading("Sacks", 1)
    document.add_paragraph("Bram said d*mn.")
    book = divided(saved("mill.docx", bytes_of(document)))
    assert told(book) == [("Sluice", "Ada was *very late* today.", "Ten sacks."), ("Sacks", r"Bram said d\*mn.")]
    assert [block.text for block in book.front] == ["The Mill"]


def test_what_word_stores_twice_is_read_once(saved, divided):
    def run(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    box = f"<w:txbxContent><w:p>{run('No flour today.')}</w:p></w:txbxContent>"
    space = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    boxed = f"<mc:AlternateContent {space}><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    document = docx.Document()
    for inner in (
        f"<w:moveFrom>{run('Bram left.')}</w:moveFrom>{run('Ada read it.')}<w:r>{boxed}</mc:AlternateContent></w:r>",
        f"<w:moveTo>{run('Bram left.')}</w:moveTo>",
    ):
        document.element.body.append(parse_xml(f"<w:p {nsdecls('w')}>{inner}</w:p>"))
    [(_, prose)] = told(divided(saved("mill.docx", bytes_of(document))))
    assert prose == "Ada read it.\n\nNo flour today.\n\nBram left."


@pytest.mark.parametrize("headings", [("Chapter 1\nSluice", "Chapter 2\nSacks"), ("Sluice", "Sacks")])
def test_a_word_document_without_heading_styles(saved, divided, headings):
    document = docx.Document()
    for heading in headings:
        document.add_paragraph().add_run(heading).bold = True
        document.add_paragraph("The wheel turned all night. " * 12)
    assert [chapter.title for chapter in divided(saved("mill.docx", bytes_of(document))).chapters] == [
        "Sluice",
        "Sacks",
    ]


def test_an_epub_is_read_in_the_order_of_its_spine(saved, divided):
    pages = [
        '<section epub:type="dedication"><p>For Eli, who kept the mill and never once asked why.</p></section>',
        '<h2>I<br/>Sluice</h2><p>Ada was\n <em>late</em>&nbsp;again.</p><hr/><p>So <span class="s">late</span>.</p>',
        '<p>She ran.<a epub:type="noteref">1</a></p><aside epub:type="footnote"><p>Not far.</p></aside>',
        "<h2>II<br/>Sacks</h2><p><ruby>水車<rt>すいしゃ</rt></ruby>。</p><script>run()</script>",
    ]
    more = {"book/style.css": "span.s { font-style: italic }"} | encrypted("book/font.otf")
    book = divided(saved("mill.epub", epub(*pages, more=more)))
    assert told(book) == [("Sluice", "Ada was *late*\u00a0again.", "So *late*.\n\nShe ran."), ("Sacks", "水車。")]
    assert [block.text for block in book.back] == ["Not far."]


def test_an_epub_may_use_fallbacks_escaped_anchors_and_any_names_for_its_contents_and_fonts(saved, divided):
    package = """<package><manifest><item id="p0" href="page%200.xhtml"/><item id="t" href="contents.xml"/>
        <item id="plate" href="plate.tiff" media-type="image/tiff" fallback="p1"/>
        <item id="p1" href="page%201.xhtml" media-type="application/xhtml+xml"/>
        </manifest><spine toc="t"><itemref idref="p0"/><itemref idref="plate"/></spine></package>"""
    point = '<navPoint><navLabel><text>{}</text></navLabel><content src="page%200.xhtml{}"/></navPoint>'
    font = """<encryption><EncryptedData><EncryptionMethod Algorithm="http://www.idpf.org/2008/embedding"/>
        <CipherData><CipherReference URI="book/font.dat"/></CipherData></EncryptedData></encryption>"""
    more = {
        "book/content.opf": package,
        "book/contents.xml": f"<ncx>{point.format('Sluice', '')}{point.format('Sacks', '#%C3%A9')}</ncx>",
        "book/plate.tiff": "II*\0",
        "META-INF/encryption.xml": font,
    }
    book = epub('<p>Ada ran.</p><p id="é">Bram sat.</p>', "<p>He slept.</p>", more=more)
    assert told(divided(saved("mill.epub", book))) == [("Sluice", "Ada ran."), ("Sacks", "Bram sat.\n\nHe slept.")]


def test_an_epub_whose_chapters_only_its_contents_list_knows(saved, divided):
    pages = ['<p>SLUICE</p><p>Ada ran.</p><p id="b"><img src="title.png"/></p><p>Bram sat.</p>', "<p>I thank Eli.</p>"]
    contents = [("Sluice", "page%200.xhtml"), ("Sacks", "page%200.xhtml#b"), ("Acknowledgments", "page%201.xhtml")]
    assert told(divided(saved("mill.epub", epub(*pages, contents=contents)))) == [
        ("SLUICE", "Ada ran."),
        ("Sacks", "Bram sat."),
    ]


@pytest.mark.parametrize(
    "names",
    [
        ["1.md", "2.md", "3.md", "3a.md", "10.md"],
        ["Prologue.txt", "Chapter One.md", "Chapter Two.txt", "Chapter Ten.md", "Epilogue.md"],
        ["Part 1/9.md", "Part 1/10.md", "Part 2/1.md"],
    ],
)
def test_files_come_in_natural_order(saved, divided, tmp_path, names):
    """Pitfall 9."""
    paths = [saved(name, f"This is {name}.") for name in names]
    wanted = [f"This is {name}." for name in names]
    assert [scene for _, scene in told(divided(*sorted(paths)))] == wanted
    for other in ("plan.md", "README.md", ".hidden.md", "~$lock.docx", "cover.png"):
        saved(other, "Not a chapter.")
    assert [scene for _, scene in told(divided(tmp_path / "desk"))] == wanted


def test_files_named_in_an_order_of_the_authors_own_keep_it(saved, divided):
    paths = [saved(name, f"This is {name}.") for name in ("2.md", "the-weir.md", "1.md")]
    assert told(divided(*paths)) == [("", "This is 2.md."), ("The Weir", "This is the-weir.md."), ("", "This is 1.md.")]


def test_a_chapters_folder_holds_its_scenes(saved, divided, tmp_path):
    for name in ("Chapter 1 - Sluice/1.md", "Chapter 1 - Sluice/2.md", "Chapter 2/1.md"):
        saved(name, f"This is {name[8]}.{name[-4]}.")
    assert told(divided(tmp_path / "desk")) == [("Sluice", "This is 1.1.", "This is 1.2."), ("", "This is 2.1.")]


@pytest.mark.parametrize(
    ("encoding", "prose"),
    [("cp1252", "“Grüß Gott,” said Ada."), ("shift_jis", "水車が回った。"), ("utf-16", "Ada ran.")],
)
def test_a_legacy_encoding_is_named_and_never_guessed(saved, divided, story, encoding, prose):
    path = saved("mill.txt", prose.encode(encoding))
    ran = run(story, "import", path)
    assert (ran.code, "mill.txt:1:" in ran.err, "--encoding" in ran.err) == (2, True, True)
    assert told(divided(path, encoding=encoding)) == [("Mill", prose)]


WHOLE = epub("<h1>Sluice</h1><p>Ada ran.</p>")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "", "empty"),
        ("a.md", "\ufeff \r\n\r\n", "empty"),
        ("a.docx", "", "empty"),
        ("a.epub", epub("<p> </p>"), "empty"),
        ("a.txt", "Chapter 1\n\nChapter 2\n", "only headings"),
        ("a.txt", bytes(range(128)), "binary"),
        ("a.txt", b"\x89PNG\r\n", "binary"),
        ("a.pdf", "%PDF-1.4", "Save it as"),
        ("a.txt", r"{\rtf1\ansi Ada ran.}", "Save it as"),
        ("a.docx", "Ada ran.", "corrupt"),
        ("a.docx", WHOLE, "corrupt"),
        ("a.docx", b"\xd0\xcf\x11\xe0 and so on", "password"),
        ("a.epub", WHOLE[:-40], "corrupt"),
        ("a.epub", WHOLE[:60] + bytes(20) + WHOLE[80:], "corrupt"),
        ("a.epub", epub("<p>x</p>", more=encrypted("book/page%200.xhtml")), "DRM"),
        ("a.epub", epub("<div>" * 3000 + "Ada ran." + "</div>" * 3000), "depth"),
        ("a.epub", epub("<p>x</p>", more={"zeros": bytes(2 * 2**20)}), "unpacks to 2 MB"),
        ("a.txt", "Ada ran." + "\n" * 1_000_001, "lines, and the limit"),
        ("a.txt", "Ada ran. " * 2**18, "the limit is 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_bad_input_is_refused_by_name_and_changes_nothing(saved, story, monkeypatch, name, content, cause):
    monkeypatch.setattr(archive, "MAX_UNPACKED", 2**20)
    monkeypatch.setattr(manuscript, "MAX_TEXT_BYTES", 2**20)
    before, path = record_of(story), saved(name, content)
    for paths in ([path], [saved("good.md", "Ada ran."), path]):
        ran = run(story, "import", *paths, "--reader", "rules")
        assert (ran.code, f"{name}:" in ran.err, cause in ran.err) == (2, True, True), ran.err
    assert record_of(story) == before
    assert not (story / "uploads").exists()


def test_a_missing_file_an_empty_folder_and_an_unknown_encoding(saved, story, tmp_path):
    (tmp_path / "bare").mkdir()
    for arguments, cause in (
        ([tmp_path / "gone.md"], "no such file"),
        ([tmp_path / "bare"], "no manuscript"),
        ([saved("a.md", "Ada ran."), "--encoding", "klingon"], "not an encoding"),
    ):
        ran = run(story, "import", *arguments)
        assert (ran.code, cause in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("story.toml", '```toml\ntitle = "The Mill"\n```\n', "backticks"),
        ("story.toml", 'title =\u00a0"The Mill"\n', "no-break space"),
        ("bible.yaml", "entities:\n  - id:\u00a0ada\n    kind: character\n", "The line above has a no-break space"),
    ],
)
def test_settings_and_facts_pasted_from_a_page_are_refused_with_the_cause(saved, story, file, text, cause):
    (story / file).write_text(text, encoding="utf-8")
    ran = run(story, "import", saved("a.md", "Ada ran."))
    assert (ran.code, f"{file}:" in ran.err, cause in ran.err) == (2, True, True)


@pytest.mark.parametrize("stop", [".", ""])
def test_an_epub_with_no_headings_is_divided_at_its_pages(saved, divided, stop):
    """Verse may have no full stops, and then its first page passes for a title page."""
    lines = [f"the wheel turned on night {night}{stop}" for night in range(3)]
    book = divided(saved("mill.epub", epub(*(f"<p>{line}</p>" for line in lines))))
    assert [block.text for block in book.front if block.text] == ([] if stop else lines[:1])
    assert [scene for _, *scenes in told(book) for scene in scenes] == (lines if stop else lines[1:])
