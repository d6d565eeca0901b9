"""The Manuscript view in Chromium."""

import pytest
from desk import sheet_of
from keyboard import press, tab_to
from playwright.sync_api import expect
from stories import fact, found, lay_out, put, scene

WAKE = "manuscript/01-02-wake.md"
PROSE = 'They buried him on Friday.\n\n"Sit down," said Cole.\n\nNobody ate.\n'


@pytest.fixture
def folder(tmp_path):
    flood = scene("flood", fact("dies cole", quote="Cole drowned at the weir."), prose="Cole drowned at the weir.\n")
    return lay_out(tmp_path, flood, scene("wake", fact("acts cole", quote='"Sit down," said Cole.'), prose=PROSE))


def button(page, name):
    return page.get_by_role("button", name=name)


def test_a_finding_is_mended_by_mouse(visit, folder):
    page = visit(folder, "manuscript?scene=wake")
    sentence, note = page.locator(".annotated mark"), page.locator("a.note")
    expect(button(page, "Cole acts")).to_be_visible()
    assert abs(button(page, "Cole acts").bounding_box()["y"] - sentence.bounding_box()["y"]) < 5
    note.click()
    expect(page.locator(".side mark")).to_have_text(['"Sit down," said Cole.', "Cole drowned at the weir."])
    left, right = (side.bounding_box() for side in page.locator(".side").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]
    button(page, "Mend the prose of 1.2").click()
    page.get_by_role("textbox", name=WAKE).fill(PROSE.replace("Cole", "Bram"))
    button(page, "Save").click()
    expect(page.locator(".annotated")).to_contain_text("said Bram")
    expect(button(page, "Read it again")).to_be_visible()
    assert (folder / WAKE).read_text() == PROSE.replace("Cole", "Bram")
    assert ("dead-character", "wake") not in found(folder)


def test_a_finding_is_mended_by_keyboard_alone(visit, folder):
    page = visit(folder)
    press(page, button(page, "Findings"))
    press(page, page.locator("a.found"))
    press(page, button(page, "Mend the prose of 1.2"))
    expect(page.get_by_role("textbox", name=WAKE)).to_be_focused()
    # The passage is selected, so typing replaces it.
    page.keyboard.type("Bram sat.")
    page.keyboard.press("Control+s")
    expect(page.locator("#said")).to_contain_text("the finding is gone")
    assert (folder / WAKE).read_text() == "They buried him on Friday.\n\nBram sat.\n\nNobody ate.\n"


def test_a_misreading_is_corrected_and_a_finding_waived(visit, folder):
    put(folder, "manuscript/01-03-ghost.md", "Cole waved.\n")
    put(folder, "facts/ghost.yaml", {"facts": [fact("acts cole", quote="Cole waved.")]})
    page = visit(folder, "manuscript?scene=wake")
    page.locator("a.note").click()
    button(page, "Correct the fact in 1.2").click()
    page.get_by_label("Who").fill("Ada")
    page.keyboard.press("Enter")
    expect(button(page, "Ada Quill acts")).to_be_visible()
    assert sheet_of(folder, "wake")["facts"][0]["who"] == "ada"
    page.locator("a.found").click()
    tab_to(page, page.get_by_label("Why it is meant"))
    page.keyboard.type("A ghost.\n")
    expect(page.locator("#said")).to_contain_text("waived")
    assert found(folder) == []


def test_typing_outlasts_a_reload_and_another_editor(visit, folder):
    page = visit(folder, "manuscript?scene=wake")
    button(page, "Edit").click()
    box = page.get_by_role("textbox", name=WAKE)
    box.fill(mine := PROSE.replace("Friday", "Monday"))
    put(folder, WAKE, theirs := PROSE.replace("Nobody", "Everybody"))
    button(page, "Save").click()
    expect(page.locator(".clash")).to_contain_text("changed in another editor")
    page.reload()
    expect(box).to_have_value(mine)
    assert (folder / WAKE).read_text() == theirs
    button(page, "Combine the two").click()
    expect(box).to_have_value(both := theirs.replace("Friday", "Monday"))

    put(folder, WAKE, theirs := theirs.replace("Friday", "Sunday"))
    button(page, "keep mine as a copy").click()
    expect(box).to_have_value(theirs)
    assert (folder / "versions/set-aside" / WAKE).read_text() == both


def test_a_broken_file_shows_its_line_and_html_stays_text(visit, folder):
    markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
    put(folder, "facts/wake.yaml", "facts:\n  - {fact: acts, who: nobody}\n")
    put(folder, WAKE, f"{markup}\n")
    page = visit(folder, "manuscript?scene=wake")
    expect(page.locator(".problem h2")).to_have_text("facts/wake.yaml, line 2")
    expect(page.locator(".excerpt mark")).to_contain_text("who: nobody")
    entities = [{"id": "eve", "kind": "character", "name": markup}]
    put(folder, "facts/wake.yaml", {"entities": entities, "facts": [fact("acts eve", quote=markup)]})
    expect(page.locator(".annotated p")).to_have_text(markup)
    expect(page.locator("button.note")).to_have_text(f"{markup} acts")
    assert page.locator("main img, main script").count() == 0
