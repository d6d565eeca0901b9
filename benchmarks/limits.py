"""Try each stated limit, at it and just past it, in a process with a cap on its memory.

usage: python benchmarks/limits.py [--gigabytes 2] [--whole] [WORD...]

At the limit a command must work. Past it, it must exit 2 with a message that gives the limit, and change nothing.
An import is a `--dry-run`, which reads, divides and places the text, unless `--whole` has its facts read too.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from limit_cases import LIMITS, Limit

from storygraph.engine.record.journal import tracked_files

_MAIN = "from storygraph.cli.main import main; main()"


def tried(limit: Limit, size: int, cap: int, whole: bool) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as work, tempfile.TemporaryFile() as said:
        (story := Path(work, "story")).mkdir()
        (story / "story.toml").write_text('format = 1\ntitle = "Limits"\n')
        arguments = limit.lay_out(story, size)
        if arguments[0] == "import":
            arguments += ["--reader", "rules", "--yes" if whole else "--dry-run"]
        before = hash(frozenset(tracked_files(story).items()))
        child = subprocess.Popen(
            [sys.executable, *(arguments if arguments[0] == "-c" else ["-c", _MAIN, *arguments])],
            cwd=story,
            env={name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=said,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
        )
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = code = os.waitstatus_to_exitcode(status)
        said.seek(0)
        message = " ".join(said.read().decode(errors="replace").split())
        if size <= limit.most:
            is_right = code == 0
        else:
            is_untouched = before == hash(frozenset(tracked_files(story).items()))
            is_right = code == 2 and limit.named in message.replace(",", "") and is_untouched
    figures = f"{used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss >> 10:,} MB"
    return is_right, figures if is_right else f"FAILED with exit {code} after {figures}: {message[-300:]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD", help="only the limits with one of these in their name")
    parser.add_argument("--gigabytes", type=float, default=2)
    parser.add_argument("--whole", action="store_true")
    options = parser.parse_args()
    print("| Limit | At it | Past it |\n|---|---|---|")
    failures = 0
    for limit in LIMITS:
        if not options.words or any(word in limit.what for word in options.words):
            cap = int(options.gigabytes * 2**30)
            both = [tried(limit, size, cap, options.whole) for size in (limit.most, limit.most + 1)]
            failures += sum(not is_right for is_right, _ in both)
            print(f"| {limit.what} | {both[0][1]} | {both[1][1]} |", flush=True)
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
