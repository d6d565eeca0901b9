"""Each parser of ours, with samples to damage. A parser may refuse its input in its own way, and in no other."""

import io
import json
import random
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import docx

from storygraph.engine.asking.phrases import wishes_in
from storygraph.engine.compiling.prose import paragraphs_of
from storygraph.engine.continuity.rules import parse_rule
from storygraph.engine.craft import text as craft_text
from storygraph.engine.errors import BadInput
from storygraph.engine.graph.projection import project
from storygraph.engine.graph.queries import masked
from storygraph.engine.graph.scoping import scoped
from storygraph.engine.importing.chapters import divide
from storygraph.engine.importing.epub import epub_blocks
from storygraph.engine.importing.headings import heading_in
from storygraph.engine.importing.plain import decoded, text_blocks
from storygraph.engine.importing.scenes import scenes_of
from storygraph.engine.importing.word import word_blocks
from storygraph.engine.models.shapes import Misshapen, read_answer
from storygraph.engine.reading.sanity import sane
from storygraph.engine.record.documents import read_settings, read_yaml
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import read_files
from storygraph.engine.record.loading import load_story
from storygraph.engine.record.quotes import Page
from storygraph.engine.writing.tidying import flagged, is_refusal, tidy
from storygraph.schema.facts import SceneFacts
from storygraph.schema.replies import Reading
from storygraph.schema.when import days_of, minute_of

ROOT = Path(__file__).parents[1]
FILES = read_files(ROOT / "examples/story")
PROSES = [data.decode()[:1200] for name, data in FILES.items() if name.endswith(".md")]
PROSES += [
    "“가자.” 민수가 말했다.\n\n* * *\n\n「行こう」と*彼*は言った。<!-- note -->\n\n> A **verse**  \n> of _two_ lines"
]
HEADINGS = [
    "Chapter 12: The Weir",
    "CHAPTER THE TWENTY-FIRST.",
    "XIV.",
    "제3화 귀환",
    "第一百二十回 雨",
    "Глава вторая",
    "Part II",
]
DATES = [
    "1888-10-03",
    "3 October 1888",
    "late winter of 1901",
    "1920년 3월 1일",
    "13/10/1888",
    "9:30 p.m.",
    "Tue, 4 May",
]
_ODD = [
    *"\0\t\r\n \"'`*_#-:,.;[]{}()<>&|!?%$@\\/=~²½٣①Ⅷßİ\u00a0\u0301\u200b\u2028\u202e\ufeff\x85\x1f😀“”—…第章〇万",
    *("", "0", "-1", "99999", "9" * 30, "1e999", "NaN", "null", "true", "[]", "{}", "&a ", "*a", "<<: ", "\n\n", "---"),
    *("\\ud800", "\\u0000", "```", "<think>", "<!--", "/*", "//", "&#0;", "&x;", "../", "%00", "bible", "0000", "1"),
]
_PAGE = (
    '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"><body epub:type="chapter">'
    '<h1 id="a">Chapter 1</h1><p class="it">Ada <i>ran</i>.<br/>Far&#160;off.</p><hr/><pre>a\nb</pre></body></html>'
)
EPUB = {
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/c.opf"/></rootfiles></container>',
    "b/c.opf": '<package><manifest><item id="p" href="p.xhtml" media-type="application/xhtml+xml" fallback="p"/>'
    '<item id="t" href="t.ncx"/></manifest><spine toc="t"><itemref idref="p" linear="yes"/></spine>'
    '<guide><reference type="toc" href="p.xhtml#a"/></guide></package>',
    "b/t.ncx": '<ncx><navMap><navPoint><navLabel><text>One</text></navLabel><content src="p.xhtml#a"/></navPoint>'
    "</navMap></ncx>",
    "b/p.xhtml": _PAGE,
    "b/s.css": "p.it, .b { font-style: italic }",
}


def damaged(text, dice, longest=8):
    """A few cuts, swaps, odd insertions and repetitions. A repetition runs to `longest` times."""
    for _ in range(dice.choice([1, 1, 2, 4])):
        parts = re.findall(r"\w+|\W", text) or [""]
        at, other, odd = dice.randrange(len(parts)), dice.choice(parts), dice.choice(_ODD)
        span = parts[at : at + dice.choice([1, 1, 2, 3, 12])]
        piece = "".join(span)
        again = dice.choice([odd, piece[:12]]) * (dice.choice([2, 8, longest]) if len(text) < 10_000 else 2)
        word = dice.choice([part for part in parts if part.isalnum()] or [""])
        parts[at : at + len(span)] = [dice.choice(["", odd, odd + piece, other, again, again + piece, word])]
        text = "".join(parts[: at + 1] if dice.random() < 0.05 else parts)
    return text


def zipped(entries):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in entries.items():
            packed.writestr(name, content)
    return stream.getvalue()


@cache
def word_parts():
    document = docx.Document()
    document.add_heading("Chapter 1", 1)
    document.add_paragraph("Ada was ").add_run("late.", "Emphasis").bold = True
    document.add_page_break()
    document.add_table(1, 1).cell(0, 0).text = "Ten sacks."
    document.save(stream := io.BytesIO())
    with zipfile.ZipFile(stream) as packed:
        parts = {name: packed.read(name).decode() for name in ("[Content_Types].xml", "word/document.xml")}
        parts["word/document.xml"] = re.sub(r' xmlns:(?!w=)\w+="[^"]*"| mc:\w+="[^"]*"', "", parts["word/document.xml"])
        for name in ("_rels/.rels", "word/_rels/document.xml.rels"):
            parts[name] = re.sub(
                r'<Relationship (?![^>]*/(?:document|styles)\.xml"|[^>]*"styles.xml")[^>]*>',
                "",
                packed.read(name).decode(),
            )
    style = '<w:style w:styleId="Heading1"><w:name w:val="heading 1"/><w:basedOn w:val="Heading1"/></w:style>'
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    note = "<w:del><w:del/></w:del><w:p><w:r><w:t>A note.</w:t></w:r></w:p>"
    return parts | {
        "word/styles.xml": f"<w:styles {space}>{style}</w:styles>",
        "word/footnotes.xml": f"<w:footnotes {space}>{note}</w:footnotes>",
    }


@dataclass(frozen=True)
class Parser:
    make: Callable  # from dice, and a function that damages text
    read: Callable
    refusal: tuple = ()

    def given(self, seed, longest=8):
        dice = random.Random(seed)
        return self.make(dice, lambda text: damaged(text, dice, longest))

    def takes(self, given):
        try:
            self.read(given)
        except self.refusal:
            return False
        return True


def _one_of(samples):
    return lambda dice, spoil: spoil(dice.choice(samples))


def _story_file(dice, spoil):
    name = dice.choice([name for name in FILES if name.endswith(".yaml")])
    return name, spoil(FILES[name].decode())


def _archive(parts):
    def make(dice, spoil):
        name = dice.choice(list(parts()))
        if dice.random() < 0.7:
            return zipped(parts() | {name: spoil(parts()[name])})
        data = bytearray(zipped(parts()))
        for _ in range(dice.randint(1, 3)):
            data[dice.randrange(len(data))] = dice.choice([0, 1, 12, 14, 64, 255, dice.randrange(256)])
        return bytes(data)

    return make


def _book(dice, spoil):
    text = "\n\n".join(
        f"{dice.choice(['', '# '])}{dice.choice(HEADINGS)}\n\n{dice.choice(PROSES)[:300]}" for _ in "abc"
    )
    return spoil(text).encode(dice.choice(["utf-8"] * 9 + ["utf-16"])), dice.random() < 0.5


def _scenes(blocks):
    return [scenes_of(chapter.blocks) for chapter in divide(blocks, alone=True).chapters]


@cache
def _story():
    return load_story(FILES)


def _reading(dice, spoil):
    scene = dice.choice(list(_story().scenes.values()))
    sheet = scene.facts.as_written()
    reply = {key: sheet[key] for key in ("summary", "when", "where", "pov", "entities") if key in sheet}
    text = json.dumps(reply | {"facts": dice.sample(sheet["facts"], 3)}, ensure_ascii=False)
    return scene.prose, spoil(dice.choice(["{}", "```json\n{}\n```", "<think>So.</think> Here: {}"]).format(text))


def _read_reply(given):
    sheet, _ = sane(read_answer(given[1], Reading), _story(), Page(given[0]))
    rewritten(sheet, "facts/a.yaml").encode()


def _edit_sheet(text):
    try:
        new = read_yaml(SceneFacts, "a.yaml", text.encode()).content.model_copy(update={"summary": "It rains: hard."})
    except BadInput:
        return
    assert read_yaml(SceneFacts, "a.yaml", rewritten(new, "a.yaml", text).encode()).content == new


def _scope(cypher):
    def bare(text):
        return re.sub(r"story: \$story|[\s{},]", "", text)

    assert len(masked(cypher)) == len(cypher)
    assert bare(scoped(cypher)) == bare(cypher)


def _draft(reply):
    is_refusal(reply)
    list(flagged(tidy(reply, _story()), _story()))


def _find(given):
    Page(given).find(given[len(given) // 3 :][:60])


_SHEETS = [data.decode()[:900].rpartition("\n")[0] for name, data in FILES.items() if name.startswith("facts/")]
_RULES = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "cypher/rules").glob("[a-d]*.cypher"))]
_QUERIES = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "cypher/browser").glob("*.cypher"))]
_SETTINGS = (
    FILES["story.toml"].decode() + '\n[sampling.writer]\ntemperature = 0.8\n[prices."a:b"]\ninput = 1.5\noutput = 2\n'
)
_DRAFTS = [f"Here is the scene:\n\n## Rain\n\n{prose}\n\n---\nLet me know if you want more!" for prose in PROSES]
_REQUESTS = ["write the next scene, but darker", "rename Ada to Eve and then check", "who knows the secret in 3.2?"]

PARSERS = {
    "story files": Parser(_story_file, lambda file: project(FILES | {file[0]: file[1].encode()}), (BadInput,)),
    "story.toml": Parser(_one_of([_SETTINGS]), lambda text: read_settings(text.encode()), (BadInput,)),
    "editing YAML in place": Parser(_one_of(_SHEETS), _edit_sheet),
    "dates and times": Parser(_one_of(DATES), lambda text: (minute_of(text), days_of(text[:100])), (ValueError,)),
    "a model's reading": Parser(_reading, _read_reply, (Misshapen,)),
    "a model's draft": Parser(_one_of(_DRAFTS), _draft),
    "quotes": Parser(_one_of(PROSES), _find),
    "headings": Parser(_one_of(HEADINGS), heading_in),
    "plain text and Markdown": Parser(
        _book, lambda book: _scenes(text_blocks(decoded(book[0], "a", None), book[1])), (BadInput,)
    ),
    "EPUB": Parser(_archive(lambda: EPUB), lambda data: _scenes(epub_blocks(data, "a.epub")), (BadInput,)),
    "DOCX": Parser(_archive(word_parts), lambda data: _scenes(word_blocks(data, "a.docx")), (BadInput,)),
    "Cypher scoping": Parser(_one_of(_QUERIES), _scope),
    "rule files": Parser(_one_of(_RULES), lambda text: parse_rule("a", text), (BadInput,)),
    "prose, to compile": Parser(_one_of(PROSES), paragraphs_of),
    "prose, to score": Parser(_one_of(PROSES), craft_text.parse),
    "requests in plain words": Parser(_one_of(_REQUESTS), wishes_in, (BadInput,)),
}
