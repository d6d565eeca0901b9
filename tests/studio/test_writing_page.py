"""The Writing view in Chromium."""

import json
import re
from threading import Event

import groundwork_replies as replies
from desk import CLEAN, DRAFT, HAUNTED, SAVED, haunted_reading, mid_book, reading, sheet_of
from keyboard import press, tab_to
from playwright.sync_api import expect
from stories import fact, put, run


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_scene_is_written_cancelled_finished_and_undone_by_mouse(visit, provider, tmp_path):
    may_read, next_reply = Event(), provider.next_reply
    provider.replies += [CLEAN, reading()]
    provider.next_reply = lambda request: (
        ("response_format" not in request or may_read.wait(20)) and next_reply(request)
    )
    page = visit(mid_book(tmp_path), "writing")
    expect(page.locator(".cost")).to_contain_text("2 model calls")
    page.get_by_label("Your instruction").fill("Keep it to a whisper.")
    page.get_by_text("The brief").click()
    expect(page.locator(".brief pre")).to_contain_text("Keep it to a whisper.")

    button(page, "Write the scene").click()
    expect(page.locator(".stream")).to_contain_text("Bram shrugged")
    expect(page.locator(".steps")).to_contain_text("read")
    assert run(tmp_path, "check").code == 0
    button(page, "Cancel").click()
    expect(page.locator(".errand button")).to_be_disabled()
    may_read.set()
    expect(page.locator(".errand > header h2")).to_have_text("Stopped")
    assert not (tmp_path / SAVED).exists() and (tmp_path / DRAFT).read_text() == CLEAN

    button(page, "Write the scene").click()
    expect(page.locator(".errand > header h2")).to_have_text("The scene is saved")
    assert ((tmp_path / SAVED).read_text(), len(provider.requests)) == (CLEAN, 2)
    button(page, "Undo").click()
    expect(page.locator("#said")).to_contain_text("Undone: write 2.1 supper")
    assert not (tmp_path / SAVED).exists()


def test_a_scene_is_written_by_keyboard_alone_through_manual_prompts(visit, tmp_path):
    page = visit(mid_book(tmp_path), "writing")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab_to(page, page.get_by_label("Who writes"))
    page.keyboard.press("ArrowDown")
    expect(page.locator(".cost")).to_contain_text("at no charge")
    tab_to(page, button(page, "Write the scene"), "Shift+Tab")
    page.keyboard.press("Enter")
    press(page, button(page, "Copy the prompt"))
    expect(page.locator("#said")).to_contain_text("copied")
    assert page.evaluate("navigator.clipboard.readText()") == next(tmp_path.glob("manual/*.prompt.md")).read_text()

    def answer(text):
        tab_to(page, page.get_by_label("The answer"))
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(text)
        press(page, button(page, "Use this answer"))

    answer(CLEAN)
    expect(page.get_by_label("The prompt")).to_have_value(re.compile("JSON Schema"))
    answer("Sorry, I cannot.")
    expect(page.locator(".errand .problem")).to_contain_text("cannot be used")
    expect(page.get_by_label("The answer")).to_have_value("Sorry, I cannot.")
    answer(json.dumps(reading()))
    press(page, page.get_by_role("link", name="Read it in the manuscript"))
    expect(page.locator(".annotated")).to_contain_text("Ada laid two plates.")
    assert (tmp_path / SAVED).read_text() == CLEAN


def test_a_draft_with_an_error_is_mended_and_a_held_fact_accepted(visit, provider, tmp_path):
    put(mid_book(tmp_path), DRAFT, HAUNTED)
    put(tmp_path, "facts/wake.yaml", sheet_of(tmp_path, "wake") | {"held": [fact("acts dora", why="She is new.")]})
    provider.replies += [haunted_reading(), reading()]
    page = visit(tmp_path, "writing")
    button(page, "Accept: Dora acts").click()
    expect(page.get_by_text("Nothing waits for your review.")).to_be_visible()
    assert fact("acts dora") in sheet_of(tmp_path, "wake")["facts"]

    button(page, "Check and accept it").click()
    expect(page.locator(".finding h2")).to_contain_text("Cole acts here")
    page.get_by_role("button", name="Mend the prose").first.click()
    page.get_by_role("textbox", name=DRAFT).fill(CLEAN)
    button(page, "Save").click()
    expect(page.locator("#said")).to_contain_text("Saved")
    button(page, "Check and accept it").click()
    expect(page.locator(".errand > header h2")).to_have_text("The scene is saved")
    assert (tmp_path / SAVED).read_text() == CLEAN


def test_a_plot_is_chosen_and_the_seed_approved(visit, provider, tmp_path):
    provider.replies += [replies.POETICS, replies.PLOTS, *replies.seed_replies(), replies.bible()]
    page = visit(replies.new_story(tmp_path), "writing")
    button(page, "Draft the poetics").click()
    button(page, "Approve the poetics, and brainstorm three plots").click()
    expect(page.locator(".plot")).to_have_count(3)
    button(page, "Choose plot 1").click()
    expect(button(page, "Choose plot 1")).to_have_text("Chosen")
    button(page, "Take the chosen plot, and grow the seed").click()
    expect(page.locator(".paper h2")).to_have_text("Slack Water")
    assert "Grown from plot 1" in replies.text(tmp_path, "SEED.md")
    button(page, "Approve the seed, and build the bible").click()
    expect(button(page, "Approve the bible, and plan the book")).to_be_visible()
