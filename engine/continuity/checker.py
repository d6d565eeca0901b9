"""The ConstraintChecker runs every rule on a story's graph."""

from collections.abc import Iterator
from dataclasses import dataclass

from storygraph.engine.continuity.findings import Evidence, Finding
from storygraph.engine.continuity.rules import Rule, built_in_rules
from storygraph.engine.graph.store import Row
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.record.folder import digest
from storygraph.engine.record.loading import load_waivers


@dataclass(frozen=True)
class Unchecked:
    """What a check could not see, so that silence is not taken for health."""

    unread: list[str]
    edited: list[str]
    held: int


class ConstraintChecker:
    def __init__(self, graph: StoryGraph) -> None:
        self._graph = graph

    def findings(self) -> list[Finding]:
        """In the order of telling, without those that the author has waived."""
        waived = {(waiver.rule, waiver.scene) for waiver in load_waivers(self._graph.files)}
        found = (finding for rule in built_in_rules() for finding in self._apply(rule))
        standing = (finding for finding in found if (finding.rule, finding.scene) not in waived)
        return sorted(standing, key=lambda finding: (finding.evidence[0].told, finding.rule, finding.id))

    def unchecked(self) -> Unchecked:
        rows = self._graph.rows("context/unchecked")
        return Unchecked(
            [row["scene"] for row in rows if row["unread"]],
            [row["scene"] for row in rows if row["edited"]],
            sum(row["held"] for row in rows),
        )

    def _apply(self, rule: Rule) -> Iterator[Finding]:
        def precedence(row: Row) -> tuple[str, list[int], str]:
            return rule.messages[row.get("variant", "")][0], row.get("rank", []), row.get("variant", "")

        firsts: dict[tuple[str | None, str], Row] = {}
        for row in sorted(self._graph.run(rule.cypher), key=precedence):
            firsts.setdefault((row["scene"], row["cause"]), row)
        for (scene, cause), row in firsts.items():
            evidence = tuple(Evidence(**item) for item in row["evidence"])
            severity, message = rule.messages[row.get("variant", "")]
            worded = message.format(*(item.named for item in evidence), **row)
            identity = digest(f"{rule.name}\0{scene}\0{cause}".encode())[:8]
            yield Finding(identity, rule.name, severity, scene, worded[:1].upper() + worded[1:], rule.remedy, evidence)
