"""Time `storygraph check` as a whole process, against a bare libyaml parse of the same facts files.

usage: python benchmarks/check.py STORY [--runs 5]

It works on a copy. The parse is timed in every round, so the ratios hold on a busy or a slower machine.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import yaml

from storygraph.engine.record.folder import CACHE

COMMAND = [sys.executable, "-c", "from storygraph.cli.main import main; main()"]


def time_parse(story: Path) -> float:
    start = time.perf_counter()
    for file in (story / "facts").glob("*.yaml"):
        yaml.load(file.read_bytes(), Loader=yaml.CSafeLoader)
    return time.perf_counter() - start


def time_check(story: Path) -> float:
    start = time.perf_counter()
    ran = subprocess.run([*COMMAND, "-C", str(story), "check", "--json"], capture_output=True, text=True)
    if ran.returncode not in (0, 1) or not ran.stdout:
        sys.exit(f"check failed: {ran.stderr}")
    return time.perf_counter() - start


def one_round(story: Path, scene: Path) -> dict[str, float]:
    shutil.rmtree(story / CACHE, ignore_errors=True)
    seconds = {"libyaml parse": time_parse(story), "cold": time_check(story), "unchanged": time_check(story)}
    # A paragraph at the top moves every quote of the scene to another line.
    scene.write_bytes(b"It rained.\n\n" + scene.read_bytes())
    seconds["after a prose edit"] = time_check(story)
    # Without its facts, the scene takes its date and its part in the order of events with it.
    facts = story / "facts" / f"{scene.stem.split('-', 2)[2]}.yaml"
    typed = facts.read_bytes()
    entities = yaml.safe_load(typed).get("entities", [])
    facts.write_text(yaml.safe_dump({"entities": entities}))
    seconds["after a facts edit"] = time_check(story)
    facts.write_bytes(typed)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("story", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    names = sorted(file.name for file in options.story.glob("manuscript/*.md"))
    if not names or options.runs < 1:
        parser.error("give a story that has scenes, and at least one run")
    with tempfile.TemporaryDirectory() as scratch:
        story = Path(shutil.copytree(options.story, Path(scratch) / "story", ignore=shutil.ignore_patterns(".*")))
        rounds = [one_round(story, story / "manuscript" / names[len(names) // 2]) for _ in range(options.runs)]
    print(f"{len(names):,} scenes, median of {options.runs} runs")
    for name in rounds[0]:
        ratio = median(seconds[name] / seconds["libyaml parse"] for seconds in rounds)
        print(f"{name:<20}{median(seconds[name] for seconds in rounds):7.2f} s {ratio:7.2f} x")
    kilobytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // (1024 if sys.platform == "darwin" else 1)
    print(f"{'peak memory':<20}{kilobytes // 1024:7,} MB")


if __name__ == "__main__":
    main()
