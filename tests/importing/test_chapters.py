"""Finding chapters and scenes in text, as people really lay it out."""

import re
import textwrap
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from storygraph.engine.importing.chapters import divide
from storygraph.engine.importing.headings import heading_in
from storygraph.engine.importing.plain import text_blocks
from storygraph.engine.importing.scenes import MOST_WORDS, scenes_of

pytestmark = pytest.mark.no_graph

ONE, TWO, THREE = "Ada opened the sluice.", "Bram counted the sacks.", "Cole watched the weir."
LONG = "The wheel turned all night, and nobody came down to the mill to see why. " * 14


def book(*paragraphs, markdown=False, between="\n\n"):
    return divide(text_blocks(between.join(paragraphs) + "\n", markdown))


def told(divided):
    return [(chapter.title, *(s.prose.strip() for s in scenes_of(chapter.blocks))) for chapter in divided.chapters]


def titles(divided):
    return [chapter.title for chapter in divided.chapters]


def text(blocks):
    return " ".join(block.text for block in blocks)


@pytest.mark.parametrize(
    ("line", "number", "title"),
    [
        ("CHAPTER XLIV.", 44, ""),
        ("Chapter Twenty-One: The Weir", 21, "The Weir"),
        ("Chapter One Hundred and Two", 102, ""),
        ("CHAPTER THE THIRD", 3, ""),
        ("**Ch. 7 – Low Water**", 7, "Low Water"),
        ("Chapter\u00a0１２", 12, ""),
        ("Capítulo decimotercero", 13, ""),
        ("CAPITULO VEINTIDOS. El río", 22, "El río"),
        ("Chapitre premier", 1, ""),
        ("Chapitre vingt et unième", 21, ""),
        ("Chapitre quatre-vingt-dix-sept", 97, ""),
        ("Einundzwanzigstes Kapitel", 21, ""),
        ("3. Kapitel: Die Mühle", 3, "Die Mühle"),
        ("Capitolo ventitreesimo", 23, ""),
        ("Capítulo vinte e três", 23, ""),
        ("Глава двадцать первая", 21, ""),
        ("ГЛАВА IV. Мельница", 4, "Мельница"),
        ("第１２章　水車", 12, "水車"),
        ("第三話「雨」", 3, "「雨」"),
        ("第一百二十回 甄士隐详说太虚情", 120, "甄士隐详说太虚情"),
        ("제 3 장 물레방아", 3, "물레방아"),
        ("제이십일장", 21, ""),
        ("2화", 2, ""),
        ("الفصل الحادي والعشرون", 21, ""),
        ("الفصل ٣: الطاحونة", 3, "الطاحونة"),
        ("अध्याय १२", 12, ""),
        ("पाँचवाँ अध्याय: नदी", 5, "नदी"),
    ],
)
def test_a_chapter_heading_in_each_language(line, number, title):
    found = heading_in(line)
    assert (found.kind, found.number, found.title) == ("chapter", number, title)


@pytest.mark.parametrize(
    "line",
    [
        "Chapter 3 was the hardest to write.",
        "Part of her wanted to go.",
        "Conclusion: he lied.",
        "“Chapter one,” he read.",
        "第三回合开始了。",
    ],
)
def test_a_sentence_is_no_heading(line):
    assert told(book("Chapter 1", ONE, line, TWO, "Chapter 2", THREE))[0] == ("", f"{ONE}\n\n{line}\n\n{TWO}")


def test_a_prologue_a_contents_list_full_width_digits_and_a_bom(saved, divided):
    """Pitfall 10."""
    lines = ["\ufeffThe Mill", "Contents", "Prologue\nChapter １\nChapter ２\nEpilogue"]
    lines += ["Prologue", ONE, "Chapter １", TWO, "Chapter ２", THREE, "Epilogue", "It rained."]
    found = divided(saved("mill.txt", "\r\n\r\n".join(lines)))
    assert [chapter.heading for chapter in found.chapters] == ["Prologue", "Chapter １", "Chapter ２", "Epilogue"]
    assert [scene for _, scene in told(found)] == [ONE, TWO, THREE, "It rained."]
    assert text(found.front) == "The Mill Contents Prologue Chapter １ Chapter ２ Epilogue"


@pytest.mark.parametrize(
    "contents",
    [
        ["Chapter 1", "Chapter 2", "Chapter 3", "For my mother, who kept the mill."],
        ["CONTENTS", "Chapter 1. Sluice ..... 1\nChapter 2. Sacks ..... 9\nChapter 3. Weir ..... 20"],
        ["Contents", "I. Sluice", "II. Sacks", "III. Weir"],
        ["Chapter 1", "Ada goes down.", "Chapter 2", "Bram counts.", "Chapter 3", "Cole watches."],
        ["Contents", "- [Chapter 1](#one)\n- [Chapter 2](#two)\n- [Chapter 3](#three)"],
    ],
)
def test_a_contents_list_makes_no_chapters(contents):
    found = book(*contents, "Chapter 1", LONG, "Chapter 2", LONG, "Chapter 3", LONG)
    assert told(found) == [("", LONG.strip())] * 3


def test_a_contents_list_at_the_end():
    found = book("Chapitre 1", ONE, "Chapitre 2", TWO, "Table des matières", "Chapitre 1", "Chapitre 2")
    assert told(found) == [("", ONE), ("", TWO)]


def test_a_short_first_chapter_is_not_taken_for_a_contents_entry():
    found = book("Part One", "Chapter 1", ONE, "Chapter 2", LONG, "Part Two", "Chapter 1", LONG, "Chapter 2", TWO)
    assert [(chapter.part, chapter.number) for chapter in found.chapters] == [
        ("Part One", 1), ("Part One", 2), ("Part Two", 1), ("Part Two", 2),
    ]  # fmt: skip


def test_an_opening_without_a_heading_is_story_and_an_epigraph_is_not():
    assert told(book("THE MILL", LONG, "Chapter 1", ONE, "Chapter 2", TWO))[0] == ("", LONG.strip())
    assert len(book("THE MILL", LONG, "— Old song", "Chapter 1", ONE, "Chapter 2", TWO).chapters) == 2


def test_front_and_back_matter_are_set_aside():
    front = ["The Mill", "Copyright © 2020. All rights reserved.", "Preface", LONG]
    found = book(
        *front, "Chapter 1", ONE, "Notes", TWO, "Chapter 2", THREE, "THE END", "Acknowledgments", "I thank Eli."
    )
    assert told(found) == [("", f"{ONE}\n\nNotes\n\n{TWO}"), ("", f"{THREE}\n\nTHE END")]
    assert (len(found.front), text(found.back)) == (4, "Acknowledgments I thank Eli.")


@pytest.mark.parametrize("line", ["Notes", "The End", "Fine", "Index"])
def test_a_word_in_the_last_chapter_does_not_end_the_story(line):
    assert not book("Chapter 1", ONE, "Chapter 2", "She wrote on the lid:", line, LONG, LONG).back


@pytest.mark.parametrize(
    "headings",
    [("I", "II", "III"), ("1.", "2.", "3."), ("One", "Two", "Three"), ("一", "二", "三"), ("- 1 -", "- 2 -", "- 3 -")],
)
def test_bare_numbers_that_count_up(headings):
    found = book(*(line for pair in zip(headings, (ONE, TWO, THREE), strict=True) for line in pair))
    assert told(found) == [("", ONE), ("", TWO), ("", THREE)]


def test_a_list_in_the_prose_is_prose():
    shopping = ["1. Flour", "2. Salt", "3. Rope"]
    assert told(book(ONE, *shopping, LONG)) == [("", "\n\n".join([ONE, *shopping, LONG.strip()]))]


def test_numbered_sections_are_scenes_and_a_quoted_letter_is_neither():
    found = book("Chapter 1", "1", ONE, "2", TWO, "Chapter 2", "Letter 1", THREE)
    assert told(found) == [("", ONE, TWO), ("", f"Letter 1\n\n{THREE}")]


def test_titles_under_numbers_but_not_datelines():
    assert titles(book("CHAPTER I", "The Sluice", ONE, "CHAPTER II", "WHO COUNTS?", TWO)) == [
        "The Sluice",
        "WHO COUNTS?",
    ]
    assert titles(book("Chapter 1", "York, 3 May 1811", ONE, "Chapter 2", "Hull, 9 May 1811", TWO)) == ["", ""]


def test_a_chapter_may_have_a_title_that_elsewhere_heads_something_else():
    headed = [line for title in ("Sluice", "Notes", "Sacks", "The End") for line in (f"# {title}", LONG)]
    assert titles(book(*headed, markdown=True)) == ["Sluice", "Notes", "Sacks", "The End"]
    assert titles(book("I.", "INTRODUCTION", ONE, "II.", "CONCLUSION", TWO)) == ["INTRODUCTION", "CONCLUSION"]


@pytest.mark.parametrize(
    "headings",
    [("Day 1", "Day 2", "Day 3"), ("5", "6", "7"), ("1. She goes.", "2. He counts.", "3. It rains."),
     ("Chapter 1 the start", "Chapter 2 the middle", "Chapter 3 the end"), ("The Sluice", "Ten Sacks", "Rain")],
)  # fmt: skip
def test_less_usual_headings_over_chapters_of_some_length(headings):
    found = book(*(line for heading in headings for line in (heading, LONG, LONG, LONG)))
    assert tuple(chapter.heading for chapter in found.chapters) == headings


def test_titles_without_numbers():
    assert titles(book("THE SLUICE", LONG, "ADA REED.", "THE SACKS", LONG)) == ["THE SLUICE", "THE SACKS"]
    listed = book("Contents", "The sluice", "The sacks", "The sluice", LONG, "The sacks", LONG)
    assert titles(listed) == ["The sluice", "The sacks"]


@pytest.mark.parametrize("between", ["\n", "\n\n", "\n\n\n\n"])
@pytest.mark.parametrize("width", [60, 2000])
def test_any_spacing_and_wrapping(between, width):
    prose = textwrap.fill(LONG, width, initial_indent="    ")
    found = book("Chapter 1", prose, prose, "* * *", prose, "Chapter 2", prose, between=between)
    assert [[scene.count("\n\n") + 1 for scene in scenes] for _, *scenes in told(found)] == [[2, 1], [1]]


@pytest.mark.parametrize(
    "mark", ["***", "*   *   *", "#", "---", "⁂", "~~~", "◇◇◇", "＊　＊　＊", r"\* \* \*", "-oOo-"]
)
def test_scene_breaks(mark):
    assert told(book("# Sluice", ONE, mark, TWO, markdown=True)) == [("Sluice", ONE, TWO)]


def test_dashes_right_under_a_paragraph_are_a_break():
    assert told(book("# Sluice", f"{ONE}\n---\n{TWO}", markdown=True)) == [("Sluice", ONE, TWO)]


@pytest.mark.parametrize(
    "lines",
    [
        ["# The Mill", "by Eli Reed", "## Sluice", ONE, "## Sacks", TWO],
        ["---\ntitle: The Mill\n---", "Sluice\n======", ONE, "Sacks\n=====", TWO, "# About the Author", THREE],
        ["# The Mill", "## Spring", "### Sluice", ONE, "## Autumn", "### Sacks", TWO],
        ["# The Mill", "by Eli Reed", "# Sluice", ONE, "# Sacks", TWO],
        ["# Chapter 1", "## Sluice", ONE, "# Chapter 2", "## Sacks", "<!-- cut this? -->", TWO],
        ["## Sluice", ONE, "## Chapter 2: Sacks", TWO],
        ["##\u00a0Sluice", ONE, "##Chapter 2: Sacks", TWO],
    ],
)
def test_markdown_headings(lines):
    assert told(book(*lines, markdown=True)) == [("Sluice", ONE), ("Sacks", TWO)]


def test_markdown_is_kept_as_it_was_typed():
    prose = "Ada read *slowly*:\n\n> Come home,\n> come soon.\n\n```\n# not a heading\n\nEND\n```"
    assert told(book("# Sluice", prose, markdown=True)) == [("Sluice", prose)]


@pytest.mark.parametrize("paragraphs", [[LONG.strip()] * 40, [(LONG * 40).strip()], ["水車が回った。" * 1500]])
def test_an_overlong_chapter_is_split_evenly(paragraphs):
    scenes = scenes_of(book("Chapter 1", *paragraphs).chapters[0].blocks)
    assert len(scenes) > 2
    assert all(MOST_WORDS / 3 < scene.words <= MOST_WORDS and scene.prose[-2] in ".。" for scene in scenes)
    assert "".join("".join(scene.prose for scene in scenes).split()) == "".join("".join(paragraphs).split())


PIECES = [
    *(
        ONE,
        TWO,
        LONG,
        "Chapter 1",
        "Chapter 2: Sacks",
        "CHAPTER III",
        "Part One",
        "Part Two",
        "1",
        "2",
        "II",
        "Prologue",
    ),
    *("Epilogue", "Contents", "Preface", "Notes", "THE END", "* * *", "# Mill", "## Weir", "### Scene 2", "A TITLE"),
    *("Letter 1", "Scene 1: Dawn", "Copyright 2020", "<!-- a note -->", "## 1", "**Bold**", "## Glossary"),
]


@settings(max_examples=300, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=14), st.booleans())
def test_no_word_is_lost_whatever_the_layout(pieces, alone):
    found = divide(text_blocks("\n\n".join(pieces), True), alone)
    prose = [scene.prose for chapter in found.chapters for scene in scenes_of(chapter.blocks)]
    kept = " ".join([*prose, text(found.front), text(found.back), *found.headings])
    assert not Counter(re.findall(r"\w+", " ".join(pieces))) - Counter(re.findall(r"\w+", kept))


def test_chapters_may_count_down():
    assert told(book("10", ONE, "9", TWO, "8", THREE)) == [("", ONE), ("", TWO), ("", THREE)]


def test_a_line_that_runs_on_from_a_number_out_of_sequence_is_prose():
    line = "Chapter 11 was the only way out"
    assert told(book("Chapter 1", ONE, line, TWO, "Chapter 2", THREE, "Chapter 3 the weir", ONE)) == [
        ("", f"{ONE}\n\n{line}\n\n{TWO}"),
        ("", THREE),
        ("the weir", ONE),
    ]
