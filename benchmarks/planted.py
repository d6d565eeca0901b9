"""Find planted continuity errors with `import` and `check`, and by asking the same model outright.

DATA has a JSON object on each line, with `id`, `story` and `has_error`. The stories to report on are drawn by a fixed
seed. `--tuning` draws from the rest, leaving out every story that opens as one of those does.
"""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import BaseModel
from trials import all_of, bare_model, calls_in, interval, options, prompt, tokens_of

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import DOUBT, Finding
from storygraph.engine.events import finish
from storygraph.engine.importing.bringing import bring_in, propose
from storygraph.engine.models.calls import Request
from storygraph.engine.record.starting import start_story

SEED, REPORTED, OPENING = 9, 40, 50


@dataclass(frozen=True)
class Case:
    id: str
    story: str
    has_error: bool


class Verdict(BaseModel):
    reasoning: str
    has_error: bool


def drawn(data: Path, tuning: int) -> list[Case]:
    cases = [Case(**json.loads(line)) for line in data.read_text(encoding="utf-8").splitlines()]
    random.Random(SEED).shuffle(cases)
    openings = {case.story[:OPENING] for case in cases[:REPORTED]}
    return [case for case in cases if case.story[:OPENING] not in openings][:tuning] if tuning else cases[:REPORTED]


def checked(case: Case, folder: Path, model: str) -> list[Finding]:
    text = folder.with_suffix(".txt")
    if not folder.exists():
        start_story(folder, "A story")
        text.write_text(case.story, encoding="utf-8")
    return ConstraintChecker(finish(bring_in(folder, propose(folder, [text], model, "model")))).findings()


def asked(case: Case, folder: Path, model: str) -> Verdict:
    request = Request("reader", "outright", "", prompt("outright", story=case.story))
    return finish(bare_model(folder, model).ask(request, Verdict))


def row(name: str, cases: list[Case], said: list[bool]) -> str:
    right = sum(case.has_error == flag for case, flag in zip(cases, said, strict=True))
    caught = sum(case.has_error and flag for case, flag in zip(cases, said, strict=True))
    planted, flagged = sum(case.has_error for case in cases), sum(said)
    accuracy = f"{right / len(cases):.3f} ({interval(right, len(cases))})"
    return f"| {name} | {accuracy} | {caught} of {flagged} | {caught} of {planted} |"


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", type=int, default=0, metavar="N", help="take N of the other stories instead")
    parser.add_argument("--alone", action="store_true", help="do not ask outright")
    given = parser.parse_args()
    cases, work = drawn(given.data, given.tuning), given.work.resolve()
    arms = {"imported": checked} if given.alone else {"imported": checked, "outright": asked}
    folders = {arm: [work / arm / f"story-{number}" for number in range(1, len(cases) + 1)] for arm in arms}
    results = all_of(
        partial(job, case, folder, given.model)
        for arm, job in arms.items()
        for case, folder in zip(cases, folders[arm], strict=True)
    )
    found, verdicts = results[: len(cases)], results[len(cases) :]
    kinds: dict[str, Callable[[Finding], bool]] = {
        "import and check": lambda finding: True,
        "its errors alone": lambda finding: finding.severity == "error",
        "its rules alone": lambda finding: finding.rule != DOUBT,
        "its doubts alone": lambda finding: bool(finding.doubted or finding.notes),
    }
    print("| | Accuracy (95% interval) | Precision | Recall |\n|---|---|---|---|")
    for name, counts in kinds.items():
        print(row(name, cases, [any(map(counts, findings)) for findings in found]))
    if verdicts:
        print(row("asked outright", cases, [verdict.has_error for verdict in verdicts]))
    for arm in arms:
        calls = [call for folder in folders[arm] for call in calls_in(folder)]
        print(f"{arm}: {len(calls) / len(cases):.2f} calls and {tokens_of(calls) // len(cases):,} tokens a story")
    for case, findings, folder in zip(cases, found, folders["imported"], strict=True):
        if case.has_error != bool(findings):
            notes = "; ".join(f"{finding.rule}: {finding.message}" for finding in findings)
            print(f"{'missed' if case.has_error else 'false alarm'}: {case.id} ({folder.name}) {notes}")


if __name__ == "__main__":
    main()
