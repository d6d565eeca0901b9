"""What the checker reports."""

from dataclasses import dataclass
from typing import Any, Literal

from storygraph.engine.graph.moments import place_of

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Evidence:
    """A passage. One in the bible has no scene, and a fact with no quote is cited at its line of YAML."""

    scene: str | None
    file: str
    line: int
    quote: str | None
    told: int
    says: str

    @property
    def place(self) -> str:
        return place_of(self.told)

    @property
    def named(self) -> str:
        """Such as `3.2 (lamp-room)`."""
        return f"{self.place} ({self.scene})" if self.scene else self.place


@dataclass(frozen=True)
class Finding:
    id: str
    rule: str
    severity: Severity
    scene: str | None
    message: str
    remedy: str
    evidence: tuple[Evidence, ...]  # the offending passage first

    def as_json(self) -> dict[str, Any]:
        keys = ("scene", "file", "line", "quote", "says")
        return vars(self) | {"evidence": [{key: getattr(item, key) for key in keys} for item in self.evidence]}


def errors_in(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]
