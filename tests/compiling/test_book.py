"""From a story's files to the book's sections and paragraphs, and back through `import`."""

import re

import pytest
from stories import lay_out, put, scene

from storygraph.engine.compiling.binding import as_docx, as_epub
from storygraph.engine.compiling.book import book_of
from storygraph.engine.compiling.customs import customs_of
from storygraph.engine.compiling.markdown import as_markdown
from storygraph.engine.compiling.prose import paragraphs_of, runs_of
from storygraph.engine.importing.bringing import propose
from storygraph.engine.importing.headings import heading_in
from storygraph.engine.languages import LANGUAGES
from storygraph.engine.record.changes import current_files
from storygraph.engine.record.loading import load_story
from storygraph.engine.record.starting import start_story

pytestmark = pytest.mark.no_graph

LONG = "\n\n".join(f"Sack {count} went up the hoist, and Bram chalked it on the beam." for count in range(300))
NOVEL = f"""# The Mill

For my mother.

Copyright 1999. All rights reserved.

## Preface

I wrote this in a cold year.

## Prologue

It rained for a *month* and a day.

# Part One

## Chapter 1: Water

{LONG}

* * *

The weir gave way.

# Part Two

## Chapter 1: Flour

They ground what was left.

## Epilogue

The mill stands yet.

## Acknowledgments

My thanks to the miller.

*** END OF THE PROJECT GUTENBERG EBOOK ***

Its licence follows here.
"""


def book_in(folder):
    return book_of(folder, load_story(current_files(folder)))


def imported(folder, name, content):
    """The files of an import, without its reading."""
    put(folder.parent, name, content)
    start_story(folder)
    for file, data in propose(folder, [folder.parent / name], reader="rules").files.items():
        put(folder, file, data)
    return folder


def words_by_chapter(folder):
    scenes = load_story(current_files(folder)).scenes.values()
    return [(each.chapter, word) for each in scenes for word in re.findall(r"[\w*]+", each.prose)]


def test_an_imported_book_keeps_its_headings_and_gains_no_break(tmp_path):
    book = book_in(imported(tmp_path / "story", "novel.md", NOVEL))
    assert [section.name for section in book.sections] == [
        *("", "Preface", "Prologue", "Part One", "Chapter 1: Water", "Part Two", "Chapter 1: Flour"),
        *("Epilogue", "Acknowledgments"),
    ]
    assert (book.scenes, [each.kind for each in book.sections[4].paragraphs].count("break")) == (6, 1)
    text = as_markdown(book).decode()
    assert "For my mother." in text
    assert not re.search("Copyright|GUTENBERG|licence", text)


@pytest.mark.parametrize(("name", "bound"), [("b.md", as_markdown), ("b.epub", as_epub), ("b.docx", as_docx)])
def test_a_compiled_book_imports_as_the_same_book(tmp_path, name, bound):
    first = imported(tmp_path / "first", "novel.md", NOVEL)
    again = imported(tmp_path / "again", name, bound(book_in(first)))
    assert words_by_chapter(again) == words_by_chapter(first)
    assert book_in(again).sections == book_in(first).sections


def test_chapters_that_the_author_renumbers_lose_their_printed_numbers(tmp_path):
    folder = imported(tmp_path / "story", "novel.md", "# Chapter 1\n\nIt rained.\n\n# Chapter 2\n\nIt stopped.\n")
    (folder / "manuscript/02-01-chapter-2.md").rename(folder / "manuscript/03-01-chapter-2.md")
    put(folder, "manuscript/02-01-new.md", "# Chapter 2: Hail\n\nIt hailed.\n\n<!-- too short -->\n")
    book = book_in(folder)
    assert [section.name for section in book.sections] == ["Chapter 1", "Chapter 2: Hail", "Chapter 3"]
    assert [paragraph.text for paragraph in book.sections[1].paragraphs] == ["It hailed."]
    assert "02-01-new.md" in book.remarks[0]


def test_the_authors_own_matter_replaces_the_imported(tmp_path):
    folder = imported(tmp_path / "story", "novel.md", NOVEL)
    put(folder, "front-matter.md", "")
    put(folder, "back-matter.md", "# A Recipe\n\nTake flour.\n")
    names = [section.name for section in book_in(folder).sections]
    assert (names[0], names[-2:]) == ("Prologue", ["Epilogue", "A Recipe"])


def test_a_korean_serial_has_episodes_and_the_planners_arcs_are_not_printed(tmp_path):
    settings = 'language = "ko"\n[book]\nstructure = "serial"\n'
    plan = [{"number": 1, "title": "1화. 회귀", "arc": "각성"}]
    book = book_in(lay_out(tmp_path, scene("one", prose="비가 왔다.\n“왜?”\n"), plan=plan, settings=settings))
    assert [(section.name, len(section.paragraphs)) for section in book.sections] == [("1화. 회귀", 2)]


def test_every_languages_headings_are_known_again_by_import():
    for language in LANGUAGES:
        customs = customs_of(language.code)
        assert heading_in(customs.label(0, False)).kind == "prologue"
        assert heading_in(customs.contents).kind == "contents"
        for number in (1, 2, 10, 11, 12, 20, 21, 99, 100, 105, 110, 1005):
            for serial in (False, True):
                assert heading_in(customs.label(number, serial)).number == number, (language.code, number)
    assert [customs_of(code).label(115, False) for code in ("ja", "zh")] == ["第百十五章", "第一百一十五章"]
    assert (customs_of("zh-tw").tag, customs_of("zh-tw").contents, customs_of("he").language.direction) == (
        ("zh-TW", "目錄", "rtl")
    )


@pytest.mark.parametrize(
    ("prose", "texts"),
    [
        ("Ada laid\ntwo plates.\n\nBram ate.", ["Ada laid two plates.", "Bram ate."]),
        ("Ada sat.\nBram stood.\n\nIt rained.", ["Ada sat. Bram stood.", "It rained."]),
        ('Ada sat.\n"Well?" said Bram.\n\nIt rained.', ["Ada sat.", '"Well?" said Bram.', "It rained."]),
        ("Ada sat.\nBram stood.", ["Ada sat.", "Bram stood."]),
        ("Grind, wheel,\nGrind on.\n\nShe sang.", ["Grind, wheel,\nGrind on.", "She sang."]),
        ("1984. A year.\n\n    2 * 3 is snake_case.", ["1984. A year.", "2 * 3 is snake_case."]),
        (f"{'비가 왔다 ' * 9}~\n그쳤다.\n“왜?”\n몰랐다.", [f"{'비가 왔다 ' * 9}~", "그쳤다.", "“왜?”", "몰랐다."]),
    ],
)
def test_a_line_end_is_read_as_its_writer_meant_it(prose, texts):
    assert [paragraph.text for paragraph in paragraphs_of(prose)] == texts


def test_emphasis_holds_beside_japanese_brackets():
    runs = runs_of("彼は*「いや」*と言った")
    assert [(run.text, run.italic) for run in runs] == [("彼は", False), ("「いや」", True), ("と言った", False)]
