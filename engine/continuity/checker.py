"""The ConstraintChecker runs every rule on a story's graph."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from storygraph.engine.continuity.doubts import Doubts
from storygraph.engine.continuity.findings import DOUBT, Evidence, Finding
from storygraph.engine.continuity.own_rules import run_own_rule, try_own_rule
from storygraph.engine.continuity.rulebook import load_rulebook
from storygraph.engine.continuity.rules import SLOT, Rule
from storygraph.engine.continuity.waivers import IdleWaiver, covered, idle_waivers, scene_ids
from storygraph.engine.graph.store import Row
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.record.folder import digest


@dataclass(frozen=True)
class Unchecked:
    """What a check could not see, so that silence is not taken for health."""

    unread: list[str]
    edited: list[str]
    held: int


class ConstraintChecker:
    def __init__(self, graph: StoryGraph, only: Collection[str] | None = None) -> None:
        self._graph, self._only = graph, only
        self._book = load_rulebook(graph.folder, graph.files)

    def findings(self) -> list[Finding]:
        """Without those that the author has waived. In the order of telling, and then the doubts by rank."""
        return _standing(self._graph, self._found)

    def added_by(self, files: Mapping[str, str]) -> list[Finding]:
        """What these files would add, at whatever scene it is reported. A warning that becomes an error is new."""
        standing = {(finding.id, finding.severity) for finding in self._found}
        return [finding for finding in self.findings_with(files) if (finding.id, finding.severity) not in standing]

    def findings_with(self, files: Mapping[str, str | None]) -> list[Finding]:
        """As `findings`, were the story to have these files, and lack those that are None."""
        with self._graph.supposing(files) as supposed:
            return _standing(supposed, self._find(supposed, try_own_rule))

    def require_sound_rules(self) -> None:
        """Raises `BadInput` as a check would, for a rule of the story's own."""
        for rule in self._book.rules:
            if rule.file and rule.setting != "off":
                run_own_rule(rule, self._graph, self._book.seconds, scene_ids(self._graph.files))

    def idle_waivers(self) -> list[IdleWaiver]:
        return idle_waivers(self._graph, self._book, self._found)

    def unchecked(self) -> Unchecked:
        rows = self._graph.rows("context/unchecked")
        return Unchecked(
            [row["scene"] for row in rows if row["unread"]],
            [row["scene"] for row in rows if row["edited"]],
            sum(row["held"] for row in rows),
        )

    @cached_property
    def _found(self) -> list[Finding]:
        return self._find(self._graph, run_own_rule)

    def _find(
        self, graph: StoryGraph, run_own: Callable[[Rule, StoryGraph, float, set[str]], list[Row]]
    ) -> list[Finding]:
        rules = [r for r in self._book.rules if r.setting != "off" and (self._only is None or r.name in self._only)]
        scenes = scene_ids(graph.files) if any(rule.file for rule in rules) else set()
        doubts, found = Doubts(graph), []
        # Neo4j takes a second or so to plan a rule, and many concern facts that a story does not have.
        present = {row["type"] for row in graph.rows("context/edge-types")}
        for rule in (rule for rule in rules if rule.file or rule.can_match(present)):
            rows = run_own(rule, graph, self._book.seconds, scenes) if rule.file else graph.run(rule.cypher)
            for finding, row in _findings_of(rule, rows):
                found.append(doubts.weighed(finding, row) if rule.name == DOUBT else finding)
        return found


def _standing(graph: StoryGraph, found: list[Finding]) -> list[Finding]:
    """Doubts are folded first, so that waiving a finding does not bring out the doubts that it proved."""

    def order(finding: Finding) -> tuple[int, int, str, str]:
        return finding.doubted.rank if finding.doubted else 0, finding.evidence[0].told, finding.rule, finding.id

    waived = {identity for _, ids in covered(graph.files, found) for identity in ids}
    unwaived = [finding for finding in found if not (finding.doubted and finding.id in waived)]
    folded = Doubts(graph).folded(sorted(unwaived, key=order))
    return [finding for finding in folded if finding.id not in waived]


def _findings_of(rule: Rule, rows: list[Row]) -> Iterator[tuple[Finding, Row]]:
    def precedence(row: Row) -> tuple[str, list[int], str, int]:
        variant = row.get("variant", "")
        return rule.messages[variant][0], row.get("rank", []), variant, row["evidence"][0]["told"]

    firsts: dict[tuple[str | None, str], Row] = {}
    for row in sorted(rows, key=precedence):
        firsts.setdefault((row["scene"], _as_text(row.get("cause"))), row)
    for (scene, cause), row in firsts.items():
        evidence = tuple(Evidence(**item) for item in row["evidence"])
        severity, message = rule.messages[row.get("variant", "")]
        severity = rule.setting if rule.setting and rule.setting != "off" else severity
        identity = digest(f"{rule.name}\0{scene}\0{cause}".encode())[:8]
        worded = _worded(message, row, evidence)
        yield Finding(identity, rule.name, severity, scene, worded, rule.remedy, evidence, cause), row


def _worded(message: str, row: Row, evidence: tuple[Evidence, ...]) -> str:
    def filled(slot: re.Match[str]) -> str:
        return evidence[int(slot[1])].named if slot[1].isdecimal() else _as_text(row[slot[1]])

    worded = SLOT.sub(filled, message)
    return worded[:1].upper() + worded[1:]


def _as_text(value: Any) -> str:
    return "" if value is None else ", ".join(map(_as_text, value)) if isinstance(value, list) else str(value)
