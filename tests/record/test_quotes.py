import unicodedata

import pytest

from storygraph.engine.record.quotes import Page


@pytest.mark.parametrize(
    ("prose", "quote"),
    [
        ("She shut\n   the sluice.", "She shut the sluice."),
        ("She shut the sluice.", "She shut\nthe sluice.\n"),
        ("She shut\u00a0the slu\u00adice.", "She shut the sluice."),
        ("> She shut\n> the sluice.", "She shut the sluice."),
        ("“Don’t,” she said.", '"Don\'t," she said.'),
        ("'Don't,' she said.", "“Don’t,” she said."),
        ("« Non », dit-elle.", '"Non", dit-elle.'),
        ("„Nein“, sagte sie.", '"Nein," sagte sie.'),
        ("She **shut** the _sluice_.", "She shut the sluice."),
        ("She shut the sluice.", "She *shut* the sluice."),
        ("It was un*believ*able.", "It was unbelievable."),
        ("Wait—no… go.", "Wait -- no... go."),
        (unicodedata.normalize("NFD", "The café shut."), "The café shut."),
        ("The café shut.", unicodedata.normalize("NFD", "The café shut.")),
        ("彼女は「水門を\n閉めた」と言った。", "“水門を閉めた”と"),
        ("她关上了\n水闸。", "关上了水闸"),
        ("아다가 수문을\n닫았다.", "아다가 수문"),
    ],
)
def test_a_quote_is_found_however_it_is_dressed(prose, quote):
    page = Page(f"Rain.\n\n{prose}\n")
    assert page.line(page.find(quote).start) == 3


@pytest.mark.parametrize(
    ("prose", "quote"),
    [
        ("She opened the sluice.", "She shut the sluice."),
        ("She never shut the sluice.", "She shut the sluice."),
        ("She shut the sluice?", "She shut the sluice."),
        ("Nevada wept.", "ada wept."),
        ("Ada studied.", "died"),
        ("Bram diedn't.", "Bram *died*"),
        ("Rain.", ""),
        ("Rain.", "“ ”"),
    ],
)
def test_other_words_are_not_the_quote(prose, quote):
    assert Page(prose).find(quote) is None


def test_of_several_matches_the_next_one_is_preferred():
    page = Page("Ada nodded.\nBram fell.\nAda nodded.\n")
    lines = [page.line(page.find("Ada nodded.", after).start) for after in (0, 5, 500)]
    assert lines == [1, 3, 1]


def test_a_span_covers_the_words_as_the_prose_has_them():
    page = Page("Rain. She *shut*\nthe sluice. Night.")
    span = page.find("She shut the sluice.")
    assert page.text[span.start : span.end] == "She *shut*\nthe sluice."
