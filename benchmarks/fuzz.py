"""Give each parser of ours damaged input for a while. It must take it or refuse it, within two seconds.

usage: python benchmarks/fuzz.py [--seconds 10] [PARSER...]

A fall is printed with its seed, from which `PARSERS[name].given(seed, LONGEST)` makes the input again.
"""

import argparse
import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from fuzzing import PARSERS

LONGEST = 5_000  # repetitions, which show a pattern that backtracks and a walk that recurses
_PATIENCE = 2  # CPU seconds


class TooSlow(BaseException):
    pass


def _give_up(*_: object) -> None:
    raise TooSlow


def fuzz(name: str, seconds: float, first: int) -> Counter[str]:
    parser, tally, places = PARSERS[name], Counter[str](), set()
    end = time.process_time() + seconds
    while time.process_time() < end:
        given = parser.given(seed := first + tally["inputs"], LONGEST)
        tally["inputs"] += 1
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, _PATIENCE)
            tally["taken"] += parser.takes(given)
        except (Exception, TooSlow) as error:
            tally["falls"] += 1
            frames = traceback.extract_tb(error.__traceback__)
            ours = next(f for f in reversed(frames) if _is_ours(f.filename))
            if (place := f"{Path(ours.filename).name}:{ours.lineno} {type(error).__name__}") not in places:
                places.add(place)
                print(f"{name}, seed {seed}: {place} {str(error)[:120]!r}", file=sys.stderr, flush=True)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return tally


def _is_ours(file: str) -> bool:
    return any(part in file for part in ("/engine/", "/schema/", "fuzzing.py"))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("parsers", nargs="*", metavar="PARSER", help=", ".join(PARSERS))
    options.add_argument("--seconds", type=float, default=10, help="of CPU time, for each parser")
    options.add_argument("--seed", type=int, default=0)
    chosen = options.parse_args()
    signal.signal(signal.SIGVTALRM, _give_up)
    print("| Parser | Inputs | Taken | Falls |\n|---|---|---|---|")
    total = Counter[str]()
    for name in chosen.parsers or PARSERS:
        total += (tally := fuzz(name, chosen.seconds, chosen.seed))
        print(f"| {name} | {tally['inputs']:,} | {tally['taken']:,} | {tally['falls']} |", flush=True)
    print(f"| all | {total['inputs']:,} | {total['taken']:,} | {total['falls']} |")
    sys.exit(total["falls"] > 0)


if __name__ == "__main__":
    main()
