"""Strike real commands with faults, give each command again, and count the promises that are broken.

    python benchmarks/faults.py [--sample N] [--only WORD] [--tmpfs]

The model is a scripted server on loopback. It needs a system that can fork. A full disk is simulated, unless `--tmpfs`
has it fill a real one of 4 MB. That is mounted in the run's own temporary folder, so put `unshare -rm` in front.
"""

import argparse
import gc
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import mishaps
from fault_cases import CASES, BillingServer
from fault_verdicts import Calm, faults_in, tree_of
from mishaps import Command, Ended

PROMISES = ("lost word", "half commit", "paid twice", "traceback", "stuck", "untidy")
# No program can keep a reply if it is stopped before the one write that keeps it has ended.
UNAVOIDABLE = "stopped while keeping a reply"
_DEATHS = (-signal.SIGKILL, -signal.SIGXFSZ)
_SPOILT: dict[str, dict[str, Any]] = {
    "dropped stream": {"broken": True},
    "429": {"status": 429},
    "500": {"status": 500},
}
_DAMAGE: dict[str, Callable[[bytes, random.Random], bytes]] = {
    "emptied": lambda data, dice: b"",
    "halved": lambda data, dice: data[: len(data) // 2],
    "noise": lambda data, dice: dice.randbytes(len(data) or 99),
    "bits flipped": lambda data, dice: bytes(byte ^ (dice.random() < 4 / len(data)) for byte in data),
}


@dataclass(frozen=True)
class Trial:
    fault: str
    case: str
    where: str
    calm: Calm
    strike: Callable[[], list[Ended]]
    keeps_reply: bool = False


def trials_of(case: str, calm: Calm, server: BillingServer, on_small_disk: bool) -> Iterator[Trial]:
    story, arguments = calm.story, calm.arguments

    def at_write(fault: mishaps.Fault, at: int) -> list[Ended]:
        ended = Command(story, arguments, fault, at).end()
        mishaps.ballast(story).unlink(missing_ok=True)
        return [ended]

    def together(at: int) -> list[Ended]:
        (first := Command(story, arguments, mishaps.pause, at)).comes_to_rest()
        # The second may rightly wait for the first to finish saving.
        (second := Command(story, arguments)).comes_to_rest(1)
        return [first.end(), second.end()]

    def spoilt(trouble: dict[str, Any], at: int, times: int) -> list[Ended]:
        server.trouble = dict.fromkeys(range(at, at + times), trouble)
        return [Command(story, arguments).end()]

    def damaged(file: str, damage: str) -> list[Ended]:
        (story / file).write_bytes(_DAMAGE[damage]((story / file).read_bytes(), random.Random(f"{case} {file}")))
        return [Command(story, arguments).end()]

    def deleted() -> list[Ended]:
        shutil.rmtree(story / ".storygraph")
        return [Command(story, arguments).end()]

    for at, write in enumerate(calm.writes):
        where, needs_room = f"write {at}, {write.kind} {write.file}", write.kind not in ("rename", "remove")
        faults = {"killed": mishaps.kill}
        if needs_room and write.kind != "mkdir":
            faults["killed in mid-write"] = mishaps.tear
        if write.kind in ("create", "mkdir", "overwrite"):
            faults["full disk"] = mishaps.fill_disk if on_small_disk else mishaps.no_room
        # These take turns, since neighbouring writes are much alike to them.
        if at % 4 == 0:
            yield Trial("two at once", case, where, calm, partial(together, at))
        elif at % 4 == 1:
            faults["Ctrl-C"] = mishaps.interrupt
        elif at % 4 == 2:
            faults["cache deleted in mid-run"] = mishaps.delete_cache
        for name, fault in faults.items():
            is_stopped = fault in (mishaps.kill, mishaps.tear, mishaps.interrupt)
            keeps_reply = is_stopped and write.kind == "overwrite" and write.file.startswith("calls/")
            yield Trial(name, case, where, calm, partial(at_write, fault, at), keeps_reply)
    for name, trouble in _SPOILT.items():
        for at in range(calm.requests):
            # Three in a row are more than a command will retry.
            for times in (1, 3):
                yield Trial(name, case, f"request {at}, {times} times", calm, partial(spoilt, trouble, at, times))
    yield Trial("cache damaged", case, "deleted", calm, deleted)
    for file, data in sorted(tree_of(calm.kept, ".storygraph").items()):
        for damage in _DAMAGE if len(data) > 9 else ():
            yield Trial("cache damaged", case, f"{file} {damage}", calm, partial(damaged, file, damage))


def judged(trial: Trial, server: BillingServer) -> dict[str, str]:
    trial.calm.lay_out()
    server.start_over()
    struck = trial.strike()
    server.trouble.clear()
    broken = dict(faults_in(trial.calm, struck, server))
    if crashed := [ended.code for ended in struck if ended.code < 0 and ended.code not in _DEATHS]:
        broken["traceback"] = f"ended by {signal.Signals(-crashed[0]).name}"
    if trial.fault == "cache damaged" and struck[0].code:
        broken["stuck"] = struck[0].said
    if trial.keeps_reply and "," not in broken.get("paid twice", ","):
        broken[UNAVOIDABLE] = broken.pop("paid twice")
    return broken | ({"stopped": ""} if any(ended.code for ended in struck) else {})


def report(counts: dict[str, Counter[str]]) -> None:
    columns = ("trials", "stopped", *PROMISES, UNAVOIDABLE)
    print(f"\n| Fault | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for fault, count in (*counts.items(), ("all", sum(counts.values(), Counter[str]()))):
        print(f"| {fault} | {' | '.join(f'{count[column]:,}' for column in columns)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sample", type=int, help="only so many trials of each fault")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--case", action="append", choices=CASES)
    parser.add_argument("--only", default="", help="only the trials that have this in their fault or their place")
    parser.add_argument("--tmpfs", action="store_true")
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        del os.environ[name]
    with ExitStack() as held:
        work = Path(held.enter_context(tempfile.TemporaryDirectory())).resolve()
        (disk := work / "disk").mkdir()
        if options.tmpfs:
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "faults", disk], check=True)
            held.callback(subprocess.run, ["umount", disk], check=True)
        server = held.enter_context(BillingServer())
        os.environ.update(OPENAI_BASE_URL=server.url, OPENAI_API_KEY="scripted", STORYGRAPH_SPACY="off")
        by_fault: dict[str, list[Trial]] = defaultdict(list)
        for case in options.case or CASES:
            calm = Calm.of(case, disk / "story", work / case, server)
            print(f"{case}: {len(calm.writes)} writes, {calm.requests} requests", flush=True)
            for trial in trials_of(case, calm, server, options.tmpfs):
                if options.only in f"{trial.fault} {trial.where}":
                    by_fault[trial.fault].append(trial)
        gc.freeze()
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for fault, trials in by_fault.items():
            for trial in random.Random(options.seed).sample(trials, min(options.sample or len(trials), len(trials))):
                broken = judged(trial, server)
                counts[fault].update(["trials", *broken])
                for promise in broken.keys() & PROMISES:
                    print(f"{promise}: {fault}, {trial.case}, {trial.where}: {broken[promise]}", flush=True)
    report(counts)
    sys.exit(any(count[promise] for count in counts.values() for promise in PROMISES))


if __name__ == "__main__":
    main()
