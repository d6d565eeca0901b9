"""Try each stated limit, at it and just past it, in a process with a cap on its memory.

usage: python benchmarks/limits.py [--gigabytes 2] [--minutes 5] [--whole] [WORD...]

At the limit a command must work, or get as far as its `manual` prompt. Past it, it must exit 2 with a message that
gives the limit, and change nothing. Time and memory are those of the command and the processes that it starts.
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
from limit_requests import REQUESTS

from storygraph.engine.record.journal import tracked_files

_MAIN = "from storygraph.cli.main import main; main()"
_AWAITS_AN_ANSWER = 4


def tried(limit: Limit, is_past: bool, options: argparse.Namespace) -> tuple[bool, str]:
    def capped() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (int(options.gigabytes * 2**30),) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (int(options.minutes * 60),) * 2)

    with tempfile.TemporaryDirectory() as work, tempfile.TemporaryFile() as said:
        (story := Path(work, "story")).mkdir()
        (story / "story.toml").write_text('format = 1\ntitle = "Limits"\n')
        arguments = limit.lay_out(story, (limit.most or 0) + is_past)
        if arguments[0] == "import":
            arguments += ["--reader", "rules", "--yes" if options.whole else "--dry-run"]
        is_program = arguments[0] == "-c" or arguments[0].endswith(".py")
        before = hash(frozenset(tracked_files(story).items()))
        child = subprocess.Popen(
            [sys.executable, *([] if is_program else ["-c", _MAIN]), *arguments],
            cwd=story,
            env={name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=said,
            preexec_fn=capped,
        )
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = code = os.waitstatus_to_exitcode(status)
        said.seek(0)
        message = " ".join(said.read().decode(errors="replace").split())
        if not is_past:
            is_right = code in (0, _AWAITS_AN_ANSWER)
        else:
            is_untouched = before == hash(frozenset(tracked_files(story).items()))
            is_right = code == 2 and limit.named in message.replace(",", "") and is_untouched
    figures = f"{used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss >> 10:,} MB"
    return is_right, figures if is_right else f"FAILED with exit {code} after {figures}: {message[-300:]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD", help="only the limits with one of these in their name")
    parser.add_argument("--gigabytes", type=float, default=2)
    parser.add_argument("--minutes", type=float, default=5, help="of processor time, after which a command is killed")
    parser.add_argument("--whole", action="store_true")
    options = parser.parse_args()
    print("| Limit | At it | Past it |\n|---|---|---|")
    failures = 0
    for limit in (*LIMITS, *REQUESTS):
        if not options.words or any(word in limit.what for word in options.words):
            both = [
                tried(limit, False, options) if limit.most else (True, ""),
                tried(limit, True, options) if limit.named else (True, ""),
            ]
            failures += sum(not is_right for is_right, _ in both)
            print(f"| {limit.what} | {both[0][1]} | {both[1][1]} |", flush=True)
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
