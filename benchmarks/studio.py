"""Time the opening of each of the studio's views in Chromium, on a long story against the example.

usage: python benchmarks/studio.py STORY [--runs 3] [--edits]

It works on copies whose graphs are already built, and starts a fresh server for each story in each run. It times:

  start   from running `storygraph studio` until it prints its address
  first   from asking for a view for the first time, with nothing in the browser's cache, until it is drawn
  reload  loading the page again
  switch  coming to the view by its tab, from another
  edited  with --edits, the same just after a scene's file has changed
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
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

Times = dict[tuple[str, str], float]  # by opening and view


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


def reloaded(page: Page, view: str) -> float:
    page.reload(wait_until="commit")
    return seconds(page, DRAWN, view)


def one_round(browser: Browser, story: Path, edits: bool) -> Times:
    start, times = time.perf_counter(), {}
    with served(story) as url:
        times["start", ""] = time.perf_counter() - start
        for view in VIEWS:
            with browser.new_page(viewport=WINDOW) as page:
                page.goto(f"{url}#/{view}", wait_until="commit")
                times["first", view] = seconds(page, DRAWN, view)
                times["reload", view] = median(reloaded(page, view) for _ in range(REPEATS))
                if view == VIEWS[-1]:
                    times |= switches(page) | (after_edits(page, story) if edits else {})
    return times


def switches(page: Page) -> Times:
    # The first round fetches each view's scripts.
    _, *rounds = ({view: seconds(page, SWITCH, view) for view in VIEWS} for _ in range(REPEATS + 1))
    return {("switch", view): median(times[view] for times in rounds) for view in VIEWS}


def after_edits(page: Page, story: Path) -> Times:
    times, scene = {}, max((story / "manuscript").glob("*.md"))
    for view in VIEWS:
        scene.write_bytes(scene.read_bytes() + b"\nIt rained.\n")
        times["edited", view] = seconds(page, SWITCH, view)
    return times


def report(rounds: list[tuple[Times, Times]]) -> None:
    def figures(*key: str) -> str:
        short, long = (median(pair[side][key] for pair in rounds) for side in (0, 1))
        return f"{short:8.2f} s{long:7.2f} s{long / short:6.1f} x"

    openings = list(dict.fromkeys(opening for opening, view in rounds[0][0] if view))
    print(f"Median of {len(rounds)} runs: the example, the story, and their ratio")
    print(f"{'':<12}" + "".join(f"{opening:>27}" for opening in openings))
    for view in VIEWS:
        print(f"{view:<12}" + "".join(figures(opening, view) for opening in openings))
    print(f"{'start':<12}{figures('start', '')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("story", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--edits", action="store_true")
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
        browser = playwright.chromium.launch(executable_path=program)
        rounds = [
            (one_round(browser, example, options.edits), one_round(browser, story, options.edits))
            for _ in range(options.runs)
        ]
    report(rounds)


if __name__ == "__main__":
    main()
