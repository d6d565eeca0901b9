"""What the checker reports."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from storygraph.engine.graph.moments import place_of

Severity = Literal["error", "warning"]

DOUBT = "doubt"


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
class Doubted:
    """What a doubt holds beside its passage."""

    note: str
    against: str | None  # a scene's id, or `bible`
    rank: int  # 1 is the most worth a look


@dataclass(frozen=True)
class Finding:
    id: str
    rule: str
    severity: Severity
    scene: str | None
    message: str
    remedy: str
    evidence: tuple[Evidence, ...]  # the offending passage first
    cause: str = ""
    doubted: Doubted | None = None
    notes: tuple[str, ...] = ()  # of the doubts that this finding proves

    def as_json(self) -> dict[str, Any]:
        keys = ("scene", "file", "line", "quote", "says")
        return {
            **{key: getattr(self, key) for key in ("id", "rule", "severity", "scene", "cause", "message", "remedy")},
            "evidence": [{key: getattr(item, key) for key in keys} for item in self.evidence],
            "notes": list(self.notes),
            "rank": self.doubted.rank if self.doubted else None,
        }

    def citing(self, moved: Callable[[Evidence], Evidence]) -> "Finding":
        return replace(self, evidence=tuple(map(moved, self.evidence)))

    def moved(self, files: Mapping[str, str]) -> "Finding":
        """Citing each of these files under its other name, such as a scene's under its draft's."""
        return self.citing(lambda item: replace(item, file=files.get(item.file, item.file)))


def errors_in(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]
