"""Time the opening of each of the studio's views in Chromium, on a long story against the example.

usage: python benchmarks/studio.py STORY [--runs 3] [--edits] [--rest 15]

It works on copies whose graphs are already built, and starts a fresh server for each story in each run. It times:

  start   from running `storygraph studio` until it prints its address
  first   from asking for a view for the first time, with nothing in the browser's cache, until it is drawn
  reload  loading the page again
  switch  coming to the view by its tab, from another
  edited  with --edits, the same just after a scene's file has changed
  rested  with --edits, the same once the story has lain still for --rest seconds after a change
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

COMMAND = [sys.executable, "-c", "from storygraph.cli.main import main; main()"]
VIEWS = ["manuscript", "writing", "graph", "timeline", "secrets", "threads"]
WINDOW = {"width": 1360, "height": 860}
REPEATS = 3
# The moment after the frame in which the view is first painted, by the page's own clock.
DRAWN = """async (view) => {
  while (document.querySelector("main")?.dataset.open !== view) await new Promise(requestAnimationFrame);
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return document.querySelector(".problem")?.textContent ?? performance.now();
}"""
SWITCH = f"""async (view) => {{
  const start = performance.now();
  document.querySelector(`[data-view=${{view}}]`).click();
  const end = await ({DRAWN})(view);
  return typeof end === "string" ? end : end - start;
}}"""


@contextmanager
def served(story: Path) -> Iterator[str]:
    command = [*COMMAND, "-C", str(story), "studio", "--no-open", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip() or sys.exit(f"The studio did not start on {story}.")
        finally:
            server.terminate()


def seconds(page: Page, script: str, view: str) -> float:
    answer = page.evaluate(script, view)
    return sys.exit(f"{view}: {answer}") if isinstance(answer, str) else answer / 1000


def edit(story: Path) -> None:
    scene = max((story / "manuscript").glob("*.md"))
    scene.write_bytes(scene.read_bytes() + b"\nIt rained.\n")


def one_round(
    browser: Browser, stories: list[Path], edits: bool, rest: float
) -> Iterator[tuple[str, str, Path, float]]:
    """Each opening, its view, its story and its time. The stories take turns, so a busy spell slows them alike."""
    with ExitStack() as running:
        urls, pages = {}, {}
        for story in stories:
            start = time.perf_counter()
            urls[story] = running.enter_context(served(story))
            yield "start", "", story, time.perf_counter() - start
        for view, story in product(VIEWS, stories):
            if story in pages:
                pages[story].close()
            pages[story] = page = browser.new_page(viewport=WINDOW)
            page.goto(f"{urls[story]}#/{view}", wait_until="commit")
            yield "first", view, story, seconds(page, DRAWN, view)
            page.reload(wait_until="commit")
            yield "reload", view, story, seconds(page, DRAWN, view)
        for repeat, view, story in product(range(REPEATS + 1), VIEWS, stories):
            took = seconds(pages[story], SWITCH, view)
            # The first time round fetches each view's scripts.
            if repeat:
                yield "switch", view, story, took
        if edits:
            for story in stories:
                edit(story)
            time.sleep(rest)
            for view, story in product(VIEWS, stories):
                yield "rested", view, story, seconds(pages[story], SWITCH, view)
            # One story after the other, or the example would be timed while the long one is prepared again.
            for story, view in product(stories, VIEWS):
                edit(story)
                yield "edited", view, story, seconds(pages[story], SWITCH, view)
        for page in pages.values():
            page.close()


def report(times: dict[tuple[str, str, Path], list[float]], stories: list[Path]) -> None:
    def figures(opening: str, view: str) -> str:
        short, long = (median(times[opening, view, story]) for story in stories)
        return f"{short:8.2f} s{long:7.2f} s{long / short:6.1f} x"

    openings = list(dict.fromkeys(opening for opening, view, _ in times if view))
    print("Medians: the example, the story, and their ratio")
    print(f"{'':<12}" + "".join(f"{opening:>27}" for opening in openings))
    for view in VIEWS:
        print(f"{view:<12}" + "".join(figures(opening, view) for opening in openings))
    print(f"{'start':<12}{figures('start', '')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("story", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--edits", action="store_true")
    parser.add_argument("--rest", type=float, default=15)
    options = parser.parse_args()
    if not (options.story / "story.toml").is_file() or options.runs < 1:
        parser.error("give a story, and at least one run")
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        example, story = Path(scratch) / "example", Path(scratch) / "story"
        subprocess.run([*COMMAND, "init", "--example", str(example)], check=True, capture_output=True)
        shutil.copytree(options.story, story, ignore=shutil.ignore_patterns(".*"))
        for folder in (example, story):
            subprocess.run([*COMMAND, "-C", str(folder), "check"], capture_output=True)
        # Without a graphics card, Chromium imitates one, slowly enough to hide any difference between the stories.
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        times = defaultdict(list)
        for _ in range(options.runs):
            for opening, view, folder, took in one_round(browser, [example, story], options.edits, options.rest):
                times[opening, view, folder].append(took)
    report(times, [example, story])


if __name__ == "__main__":
    main()
