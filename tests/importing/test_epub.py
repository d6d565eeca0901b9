"""What EPUB 3.3 and the NCX of EPUB 2 allow a book to do."""

import io
import zipfile

import pytest

from storygraph.engine.errors import BadInput
from storygraph.engine.importing.epub import epub_blocks

pytestmark = pytest.mark.no_graph

XHTML = 'media-type="application/xhtml+xml"'
TWO = '<p id="a">Ada ran.</p><p id="b">Bram sat.</p>'
HEADED = ["# Sluice", "Ada ran.", "# Sacks", "Bram sat."]


def page(body, head="", doctype=""):
    spaces = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"'
    return f"{doctype}<html {spaces}><head>{head}</head><body>{body}</body></html>"


def nav(*links):
    return f'<nav epub:type="toc"><ol>{"".join(f"<li>{link}</li>" for link in links)}</ol></nav>'


def book(
    body=TWO,
    *,
    files=(),
    items="",
    spine="",
    guide="",
    href="one.xhtml",
    root="book/a.opf",
    links=(),
    ncx="",
    metadata="",
):
    items += f'<item id="one" href="{href}" {XHTML}/>'
    items += f'<item id="nav" href="nav.xhtml" properties="nav" {XHTML}/>' if links else ""
    items += '<item id="ncx" href="toc.ncx"/>' if ncx else ""
    entries = {
        "META-INF/container.xml": f'<container><rootfiles><rootfile full-path="{root}"/></rootfiles></container>',
        "book/a.opf": f"<package><metadata>{metadata}</metadata><manifest>{items}</manifest>"
        f'<spine><itemref idref="one"/>{spine}</spine><guide>{guide}</guide></package>',
        "book/one.xhtml": page(body),
        "book/nav.xhtml": page(nav(*links)),
        "book/toc.ncx": ncx,
    }
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in (entries | dict(files)).items():
            archive.writestr(name, content)
    return stream.getvalue()


def story(data):
    told = (block for block in epub_blocks(data, "a.epub") if block.text and not block.matter)
    return [f"{'#' * block.level} {block.text}".lstrip() for block in told]


def encrypted(name):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'}


@pytest.mark.parametrize("href", ["/book/one.xhtml", "../../../book/one.xhtml", "one.xhtml?v=2", " one.xhtml "])
def test_a_link_is_a_url_that_cannot_leave_the_container(href):
    assert story(book(href=href)) == ["Ada ran.", "Bram sat."]


def test_a_link_that_is_no_url_spoils_nothing_else():
    assert story(book(items='<item id="song" href="http://[song"/>')) == ["Ada ran.", "Bram sat."]


def test_the_path_of_the_package_is_a_url_too():
    assert story(book(root="b%6Fok/a.opf")) == ["Ada ran.", "Bram sat."]


def test_names_are_utf8_though_the_archive_does_not_say_so():
    data = book(href="%C3%A9.xhtml", files={"book/EE.xhtml": page("<p>Cole slept.</p>"), "book/FF.png": ""})
    data = data.replace(b"book/EE.", "book/é.".encode()).replace(b"book/FF.", b"book/\xff\xff.")
    assert story(data) == ["Cole slept."]


def test_only_an_encrypted_page_locks_the_book():
    assert story(book(files=encrypted("book/cover.jpeg"))) == ["Ada ran.", "Bram sat."]
    with pytest.raises(BadInput, match="DRM"):
        story(book(files=encrypted("./book/one.xhtml")))


def test_a_spine_that_names_nothing_says_so():
    with pytest.raises(BadInput, match="its spine lists 'two', and its manifest does not"):
        story(book(spine='<itemref idref="two"/>'))


def test_a_plate_that_falls_back_on_a_chapter_does_not_make_it_an_extra():
    plate = '<item id="plate" href="plate.tiff" media-type="image/tiff" fallback="one"/>'
    assert story(book(items=plate, spine='<itemref idref="plate" linear="no"/>')) == ["Ada ran.", "Bram sat."]


def drawing(inner):
    return f'<svg xmlns="http://www.w3.org/2000/svg">{inner}</svg>'


@pytest.mark.parametrize(
    "inner",
    [
        "<text>Cole woke.</text>",
        "<svg><text>Cole woke.</text></svg>",
        '<text><tspan x="0" y="9">Cole</tspan><tspan x="0" dy="9">wo</tspan><tspan dx="1">ke.</tspan></text>',
        "<metadata>image/svg+xml</metadata><text>Cole woke.</text>",
        "<switch><desc>A bed</desc><g/><foreignObject>Cole woke.</foreignObject><text>Cole woke.</text></switch>",
    ],
)
def test_a_page_that_is_only_a_drawing_gives_its_words_once(inner):
    for markup in (drawing(inner), page(drawing(inner), head="<title>Plate</title>")):
        assert story(book(files={"book/one.xhtml": markup})) == ["Cole woke."]


def test_the_labels_of_a_drawing_among_text_are_no_prose():
    assert story(book(TWO + drawing("<text>North</text>"))) == ["Ada ran.", "Bram sat."]


@pytest.mark.parametrize(("layout", "chapters"), [("reflowable", 2), ("pre-paginated", 0)])
def test_the_pages_of_a_fixed_layout_are_no_chapters(layout, chapters):
    items = f'<item id="two" href="two.xhtml" {XHTML}/>'
    metadata = f'<meta property="rendition:layout">{layout}</meta>'
    data = book(items=items, spine='<itemref idref="two"/>', files={"book/two.xhtml": page(TWO)}, metadata=metadata)
    assert sum(bool(block.level) for block in epub_blocks(data, "a.epub")) == chapters


def test_a_huge_embedded_picture_is_refused_by_its_limit():
    with pytest.raises(BadInput, match="embedded picture of over 10 MB"):
        story(book(files={"book/one.xhtml": drawing(f'<image href="data:,{"A" * 11_000_000}"/>')}))


def test_a_drawn_page_gives_its_words_apart_and_a_picture_none():
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><title>Plate</title><text>Cole woke.</text><text>Rain.</text></svg>'
    items = '<item id="s" href="s.svg" media-type="image/svg+xml"/><item id="t" href="t" media-type="image/png"/>'
    files = {"book/s.svg": svg, "book/t": b"\x89PNG"}
    data = book("<h1>Sluice</h1>", items=items, spine='<itemref idref="s"/><itemref idref="t"/>', files=files)
    assert story(data) == ["# Sluice", "Cole woke.", "Rain."]


def test_the_guide_sets_notes_aside():
    guide, items = '<reference type="notes" href="n.xhtml"/>', f'<item id="n" href="n.xhtml" {XHTML}/>'
    data = book(
        "<h1>Sluice</h1>", guide=guide, items=items, spine='<itemref idref="n"/>', files={"book/n.xhtml": page(TWO)}
    )
    assert story(data) == ["# Sluice"]


@pytest.mark.parametrize(
    "mark", ['<span id="b" epub:type="pagebreak">12</span>', '<svg id="b"/>', '<a id="other" name="b"/>']
)
def test_the_contents_may_point_at_what_is_not_read(mark):
    links = ['<a href="one.xhtml">Sluice</a>', '<a href="one.xhtml#b">Sacks</a>']
    assert story(book(f"<p>Ada ran.</p><p>{mark}Bram sat.</p>", links=links)) == HEADED


@pytest.mark.parametrize(
    "link",
    [
        '<a href="one.xhtml#b"><img src="b.png" alt="Sacks"/></a>',
        '<a href="one.xhtml#b" title="Sacks"><svg/></a>',
        '<a href="one.xhtml#b"><ruby>Sacks<rt>saks</rt></ruby></a>',
    ],
)
def test_a_label_in_the_contents_may_be_a_picture_or_have_ruby(link):
    assert story(book(links=['<a href="one.xhtml#a">Sluice</a>', link])) == HEADED


def test_the_contents_may_have_a_base():
    contents = page(
        nav('<a href="../one.xhtml#a">Sluice</a>', '<a href="../one.xhtml#b">Sacks</a>'), '<base href="x/"/>'
    )
    assert story(book(links=[""], files={"book/nav.xhtml": contents})) == HEADED


def test_the_story_may_share_a_file_with_its_contents():
    one = page(nav('<a href="#a">Sluice</a>', '<a href="#b">Sacks</a>') + TWO)
    assert story(book(href="nav.xhtml", links=[""], files={"book/nav.xhtml": one})) == HEADED


def test_an_entry_of_the_contents_is_not_the_chapter_that_it_names():
    listed = '<nav epub:type="toc"><ol><li epub:type="chapter">Sluice</li></ol></nav>'
    assert story(book(f"{listed}{TWO}")) == ["Ada ran.", "Bram sat."]


@pytest.mark.parametrize("doctype", ["", '<!DOCTYPE ncx SYSTEM "ncx-2005-1.dtd">'])
def test_an_ncx_may_use_the_entities_of_html(doctype):
    point = '<navPoint><navLabel><text>{}</text></navLabel><content src="one.xhtml#{}"/></navPoint>'
    ncx = f"{doctype}<ncx><navMap>{point.format('Caf&eacute;', 'a')}{point.format('Sacks', 'b')}</navMap></ncx>"
    assert story(book(ncx=ncx)) == ["# Café", *HEADED[1:]]


def test_a_page_may_declare_entities():
    one = page("<p>&who; ran.</p>", doctype='<!DOCTYPE html [<!ENTITY who "Ad&#233;">]>')
    assert story(book(files={"book/one.xhtml": one})) == ["Adé ran."]


def test_an_entity_cannot_swell_a_page():
    one = page(f"<p>{'&a;' * 10_000}</p>", doctype=f'<!DOCTYPE html [<!ENTITY a "{"x" * 10_000}">]>')
    assert sum(map(len, story(book(files={"book/one.xhtml": one})))) < 100_000


@pytest.mark.parametrize(
    "unseen",
    [
        '<div epub:type="pagebreak">12</div>',
        '<hr role="separator doc-pagebreak"/>',
        '<p hidden="">A note to the printer.</p>',
        '<audio src="a.mp3">Your reader cannot play this.</audio>',
        "<template><p>Name</p></template>",
        '<epub:switch><epub:case required-namespace="x">Twice.</epub:case><epub:default/></epub:switch>',
    ],
)
def test_what_a_reader_does_not_see_as_prose_is_not_the_story(unseen):
    assert story(book(f"<p>Ada ran.</p>{unseen}<p>Bram sat.</p>")) == ["Ada ran.", "Bram sat."]


def test_a_page_break_that_holds_the_page_loses_none_of_it():
    prose = "Ada ran down to the weir and back again."
    assert story(book(f'<div epub:type="pagebreak"><p>{prose}</p></div>')) == [prose]


def test_italics_come_from_any_style_sheet():
    sheets = {
        "book/a.style": '@charset "utf-8"; .a { font-style: italic } /* stress */ .b { font-style: italic }',
        "book/one.xhtml": page(
            "".join(f'<p class="{name}">Late.</p>' for name in "abc"), "<style>.c { font-style: italic }</style>"
        ),
    }
    assert story(book(items='<item id="s" href="a.style" media-type="text/css"/>', files=sheets)) == ["*Late.*"] * 3
