"""A studio on loopback, and a real Chromium to visit it."""

import os
import shutil
from threading import Thread

import pytest

from storygraph.cli.studio.server import Studio
from storygraph.engine.views.desk import Desk


@pytest.fixture
def serve():
    """`serve(folder)` starts a studio in this process, and returns it. Its address is `.url`."""
    running = []

    def start(folder):
        studio = Studio(Desk(folder))
        running.append((studio, thread := Thread(target=studio.serve)))
        thread.start()
        return studio

    yield start
    for studio, thread in running:
        studio.stop()
        thread.join()


@pytest.fixture(scope="module")
def chromium(request):
    """One window for a module, since Playwright's event loop would be in the way of other tests' own. Each studio
    has its own port, and so its own storage in the browser."""
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        (pytest.fail if os.environ.get("STORYGRAPH_NEEDS_CHROMIUM") else pytest.skip)("there is no chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    # A Neo4j that has just started takes long to plan the rules.
    patience = 180_000 if request.config.getoption("--neo4j") else 20_000
    expect.set_options(timeout=patience)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        context = browser.new_context(viewport={"width": 1360, "height": 860}, reduced_motion="reduce")
        context.set_default_timeout(patience)
        # Without a page the window would close, and opening one is slow.
        context.new_page()
        yield context
        browser.close()


@pytest.fixture
def visit(serve, chromium):
    """`visit(folder, "graph?at=3")` is a page with that view open. A script's error, or a breach of the page's
    policy, fails the test."""
    pages, faults = [], []

    def heard(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def opened(folder, view="manuscript"):
        pages.append(page := chromium.new_page())
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", heard)
        page.goto(f"{serve(folder).url}#/{view}")
        page.wait_for_selector("main[data-open]")
        return page

    yield opened
    for page in pages:
        page.close()
    assert not faults
