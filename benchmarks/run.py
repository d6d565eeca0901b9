"""Measure runs against a scripted server on loopback: a long one for flatness, and `fast` for speed.

usage: python benchmarks/run.py [long|fast] [--scenes 300] [--delay 3] [--runs 3]

The book is planned in full beforehand, so no planner is called. Its scenes are 900 words drawn from the trap story,
with a dozen facts, and every other one brings in a new thing. The times are the engine's own, plus the delay.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import scripted_book
from runs import go
from scripted_book import ScriptedBook, planned_book, prose_of, reading_of

from storygraph.engine.events import Event, SceneWritten
from storygraph.engine.length import estimate_tokens
from storygraph.engine.writing import fast
from storygraph.engine.writing.side_by_side import side_by_side

WORDS, TO_A_CHAPTER, TO_AN_ARC = 900, 4, 5


def script_readings(server: ScriptedBook, chapters: int) -> None:
    scenes = [f"s{chapter}-{number}" for chapter in range(1, chapters + 1) for number in range(1, TO_A_CHAPTER + 1)]
    for count, scene in enumerate(scenes):
        quotes = [line[:60].rpartition(" ")[0] for line in prose_of(scene, WORDS).split("\n\n")[1:-1]]
        thing = f"token-{count // 2}"
        told = [
            {"fact": "gets", "who": ("ada", "bram")[count % 2], "what": thing},
            {"fact": "uses", "who": ("ada", "bram")[count % 2], "what": thing},
            {"fact": "acts", "who": ("cole", "dora")[count % 2]},
            {"fact": "moves", "who": "ada", "to": ("mill", "weir")[count % 2]},
            {"fact": "thread", "what": "sale", "status": "developed"},
            *({"fact": "mentioned", "what": what} for what in ("ledger", "mill", "weir", "thaw", "auction")),
        ]
        facts = (fact | {"quote": quote} for fact, quote in zip(told, quotes, strict=False))
        entities = [] if count % 2 else [{"id": thing, "kind": "object", "name": f"token {count // 2}"}]
        server.special["read", scene] = [reading_of(scene, *facts, entities=entities, where="mill", pov="ada")]


@contextmanager
def book(chapters: int, delay: float) -> Iterator[tuple[Path, ScriptedBook]]:
    with tempfile.TemporaryDirectory() as scratch, ScriptedBook(delay, WORDS) as server:
        thread = {"id": "sale", "kind": "thread", "name": "Who will buy the mill"}
        # Made-up words would send every scene to the critic.
        settings = "[writing]\ncritic = false\npolisher = false\n"
        folder = planned_book(Path(scratch), chapters, TO_A_CHAPTER, settings, entities=[thread])
        spans = ((first, min(first + TO_AN_ARC - 1, chapters)) for first in range(1, chapters + 1, TO_AN_ARC))
        with (folder / "plan.yaml").open("a") as plan:
            plan.writelines(["arcs:\n", *(f"- name: Part {one}\n  chapters: [{one}, {end}]\n" for one, end in spans)])
        script_readings(server, chapters)
        with patch.dict(os.environ, OPENAI_BASE_URL=server.url, OPENAI_API_KEY="scripted"):
            yield folder, server


def long_run(scenes: int) -> None:
    chapters, clock = scenes // TO_A_CHAPTER, [(time.perf_counter(), time.process_time())]

    def note(event: Event) -> None:
        if isinstance(event, SceneWritten):
            clock.append((time.perf_counter(), time.process_time()))

    with book(chapters, 0) as (folder, server):
        outcome = go(folder, until=note)
    if outcome.stopped != "finished":
        sys.exit(outcome.why)
    tokens = defaultdict(list)
    for kind, subject, prompt in server.asked:
        chapter = subject if kind == "review" else int(subject[1:].partition("-")[0])
        tokens[kind, chapter].append(estimate_tokens(prompt))
    print(f"{len(outcome.scenes)} scenes in {outcome.calls} calls. Prompts are in tokens, and the rest is per scene.")
    print(f"{'scenes':<10}{'draft':>7}{'read':>7}{'review':>7}{'calls':>7}{'wall s':>8}{'CPU s':>7}")
    step = max(chapters // 5, 1)
    for first in range(0, chapters - step + 1, step):
        span, start, end = range(first + 1, first + step + 1), first * TO_A_CHAPTER, (first + step) * TO_A_CHAPTER
        sizes = [[size for n in span for size in tokens[kind, n]] for kind in ("draft", "read", "review")]
        calls = sum(len(each) for (_, chapter), each in tokens.items() if chapter in span) / (end - start)
        wall, cpu = ((then - now) / (end - start) for now, then in zip(clock[start], clock[end], strict=True))
        prompts = "".join(f"{mean(each):7,.0f}" for each in sizes)
        print(f"{f'{start + 1}-{end}':<10}{prompts}{calls:7.2f}{wall:8.2f}{cpu:7.2f}")


def time_chapter(delay: float, preset: str, in_sequence: bool = False) -> tuple[float, int]:
    one_by_one = patch.object(fast, "side_by_side", lambda errands, _: side_by_side(errands, at_once=False))
    with book(1, delay) as (folder, _), one_by_one if in_sequence else nullcontext():
        start = time.perf_counter()
        outcome = go(folder, one=True, preset=preset)
        seconds = time.perf_counter() - start
    if len(outcome.scenes) != TO_A_CHAPTER:
        sys.exit(outcome.why)
    return seconds, outcome.calls


def fast_chapter(delay: float, runs: int) -> None:
    time_chapter(0, "fast")  # so that no timing includes the imports
    ways = {"fast": ("fast", False), "its steps in sequence": ("fast", True), "default": ("default", False)}
    rounds = [{name: time_chapter(delay, *way) for name, way in ways.items()} for _ in range(runs)]
    print(f"A chapter of {TO_A_CHAPTER} scenes, at {delay:g} s a call, median of {runs} runs")
    for name in ways:
        seconds, ratio = median(one[name][0] for one in rounds), median(one[name][0] / one["fast"][0] for one in rounds)
        print(f"{name:<22}{rounds[0][name][1]:3} calls{seconds:7.1f} s{ratio:6.2f} x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("only", nargs="?", choices=["long", "fast"])
    parser.add_argument("--scenes", type=int, default=300)
    parser.add_argument("--delay", type=float, default=3)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if options.scenes < TO_A_CHAPTER or options.runs < 1 or options.delay < 0:
        parser.error(f"give at least {TO_A_CHAPTER} scenes and one run, and no negative delay")
    # With the tests' few words, every scene would echo every other, which real books do not make the engine weigh.
    prose = (
        scene.read_text(encoding="utf-8") for scene in sorted(Path(__file__).parent.glob("trap-story/manuscript/*"))
    )
    scripted_book.WORDS = re.findall(r"(?<= )[a-z]+\b", " ".join(prose))
    if options.only != "long":
        fast_chapter(options.delay, options.runs)
    if options.only != "fast":
        long_run(options.scenes)


if __name__ == "__main__":
    main()
