"""Time the opening of each of the studio's views in Chromium, on a long story against the example.

usage: python benchmarks/studio.py STORY [--runs 3] [--views graph timeline ...]

It works on copies whose graphs are already built, and starts a server for each view in each run. It times:

  start   from running `storygraph studio` until it prints its address
  first   from asking for the view at that very moment until it is drawn
  reload  loading the page again, once the server has nothing left to do
  switch  coming to the view by its tab, from another
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

COMMAND = [sys.executable, "-c", "from storygraph.cli.main import main; main()"]
VIEWS = ["manuscript", "writing", "graph", "timeline", "secrets", "threads"]
PATIENCE_MS = 300_000
REPEATS = 3
# The moment after the frame in which the view is first painted, by the page's own clock.
DRAWN = """async (view) => {
  const main = document.querySelector("main");
  while (main.dataset.open !== view) await new Promise(requestAnimationFrame);
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return main.querySelector(".problem")?.textContent ?? performance.now();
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


def loaded(page: Page, view: str, load: Callable[[], object]) -> float:
    load()
    return seconds(page, DRAWN, view)


def one_opening(browser: Browser, story: Path, view: str, later: bool) -> dict[str, float]:
    with browser.new_context(viewport={"width": 1360, "height": 860}) as context:
        context.set_default_timeout(PATIENCE_MS)
        page, start = context.new_page(), time.perf_counter()
        with served(story) as url:
            times = {"start": time.perf_counter() - start}
            times["first"] = loaded(page, view, lambda: page.goto(f"{url}#/{view}", wait_until="domcontentloaded"))
            return times | (later_openings(page) if later else {})


def later_openings(page: Page) -> dict[str, float]:
    """Of every view, after a visit to each has left the server nothing to work out."""
    for view in VIEWS * 2:
        seconds(page, SWITCH, view)
    switches = [(view, seconds(page, SWITCH, view)) for view in VIEWS * REPEATS]
    times = {f"switch {view}": median(time for name, time in switches if name == view) for view in VIEWS}
    for view in VIEWS:
        seconds(page, SWITCH, view)
        again = (loaded(page, view, lambda: page.reload(wait_until="domcontentloaded")) for _ in range(REPEATS))
        times[f"reload {view}"] = median(again)
    return times


def one_round(browser: Browser, story: Path, views: list[str]) -> dict[str, float]:
    times = {}
    for view in views:
        opening = one_opening(browser, story, view, later=view == views[-1])
        times |= {f"first {view}": opening.pop("first")} | opening
    return times


def report(rounds: list[tuple[dict[str, float], dict[str, float]]], views: list[str]) -> None:
    def figures(name: str) -> str:
        short, long = (median(pair[side][name] for pair in rounds) for side in (0, 1))
        return f"{short:7.2f} s{long:7.2f} s{long / short:6.1f} x"

    print(f"Median of {len(rounds)} runs: the example, the story, and their ratio")
    print(f"{'':<12}" + "".join(f"{name:>26}" for name in ("first", "reload", "switch")))
    for view in views:
        print(f"{view:<12}" + "".join(figures(f"{name} {view}") for name in ("first", "reload", "switch")))
    print(f"{'start':<12}{figures('start')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("story", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--views", nargs="+", choices=VIEWS, default=VIEWS)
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
            (one_round(browser, example, options.views), one_round(browser, story, options.views))
            for _ in range(options.runs)
        ]
    report(rounds, options.views)


if __name__ == "__main__":
    main()
