"""The graph, timeline, secrets and threads views in Chromium."""

import pytest
from playwright.sync_api import expect
from stories import fact, lay_out, put, scene

MARKUP = "<b>Eve</b> <img src=x>"
# What Cytoscape itself has drawn.
DRAWN = """() => Object.fromEntries(document.querySelector(".stage")._cyreg.cy.nodes().map(
    (node) => [node.id(), {label: node.data("label"), ...node.renderedPosition()}]))"""


@pytest.fixture
def mill(tmp_path):
    return lay_out(
        tmp_path,
        scene(
            "supper",
            "acts ada",
            "acts cole",
            "gets ada ledger",
            fact("thread sale", status="introduced"),
            when={"day": 5},
        ),
        scene("theft", "acts bram", "acts cole", "gets bram ledger", "dies cole", where="weir"),
        scene(
            "confession", "acts ada", "acts eve", fact("learns ada arson", from_="bram"), "revealed arson", chapter=2
        ),
        scene("youth", "acts cole", "acts dora", when={"day": 1, "flashback": True}),
        entities=[
            {"id": "eve", "kind": "character", "name": MARKUP},
            {"id": "sale", "kind": "thread", "name": f"Who buys from {MARKUP}", "due": 1},
        ],
        plan=[{"number": 2, "tension": 8}],
    )


def drawn_at(page, title):
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    expect(page.locator(".view")).to_have_attribute("aria-busy", "false")
    return page.evaluate(DRAWN)


def test_the_slider_is_dragged_and_the_nodes_hold_still(visit, mill):
    page = visit(mill, "graph")
    last = drawn_at(page, "2.4 youth")
    assert (last["cole"]["label"], last["eve"]["label"]) == ("Cole †", MARKUP)

    box = page.get_by_role("slider", name="Scene").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    first = drawn_at(page, "1.1 supper")
    assert first["cole"]["label"] == "Cole"
    assert "dora" not in first
    assert all((node["x"], node["y"]) == (last[key]["x"], last[key]["y"]) for key, node in first.items())

    stage = page.locator(".stage").bounding_box()
    page.mouse.click(stage["x"] + first["ledger"]["x"], stage["y"] + first["ledger"]["y"])
    expect(page.locator(".detail")).to_contain_text("Ada Quill has the green ledger")


def test_the_graph_is_worked_by_keyboard(visit, mill):
    page = visit(mill, "graph")
    slider = page.get_by_role("slider", name="Scene")
    for key in ("Home", "ArrowRight"):
        slider.press(key)
    assert drawn_at(page, "1.2 theft")["cole"]["label"] == "Cole †"
    expect(slider).to_be_focused()

    # The order changes, and the slider stays with its scene.
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(slider).to_have_attribute("aria-valuetext", "1.2 Theft, 3 of 4")

    page.get_by_label("As known to").press("A")
    expect(page.get_by_text("Only what Ada Quill was there for")).to_be_visible()
    assert {node["label"] for node in page.evaluate(DRAWN).values()} == {"Ada Quill", "Cole", "the green ledger"}
    page.get_by_role("button", name="the green ledger").press("Enter")
    expect(page.locator(".detail")).to_contain_text("Ada Quill has the green ledger")


def test_the_timeline_is_searched_and_follows_the_files(visit, mill):
    page = visit(mill, "timeline?character=nobody")
    expect(page.get_by_role("status")).to_contain_text("has the id 'nobody'")
    expect(page.locator("thead button", has_text=".")).to_have_text(["2.4", "1.1", "1.2", "2.3"])
    expect(page.get_by_role("rowheader", name=MARKUP)).to_be_visible()
    page.get_by_label("Event", exact=True).select_option("death")
    expect(page.locator(".entry li")).to_have_text(["Cole dies 1.2"])
    put(mill, "facts/theft.yaml", {"facts": []})
    expect(page.get_by_role("heading", name="Nothing is found")).to_be_visible()


def test_the_grid_of_secrets_is_walked_with_the_arrows(visit, mill):
    page = visit(mill, "secrets")
    reader = page.get_by_role("row", name="The reader").get_by_role("button").first
    expect(reader).to_have_text("knows since 2.3")
    reader.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("complementary")).to_contain_text("Ada QuillKnows: learnt it from Bram")
    page.get_by_role("slider").press("Home")
    expect(reader).to_have_text("learns later in 2.3")


def test_a_thread_unfolds_to_its_passages(visit, mill):
    page = visit(mill, "threads")
    thread = page.locator("summary", has_text=f"Who buys from {MARKUP}")
    expect(thread).to_contain_text("overdue since chapter 1")
    thread.press("Enter")
    expect(page.get_by_role("blockquote")).to_have_text("Line 4 of supper.")
    page.get_by_text("Tension in figures").press("Enter")
    expect(page.get_by_role("row", name="2.3 8")).to_be_visible()
