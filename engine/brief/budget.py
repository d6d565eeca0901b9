"""Fitting lines to a token budget, and counting what does not fit."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from storygraph.engine.length import estimate_tokens

# A heading, with the blank lines around it, that the first line of a section or a group brings.
_HEADING_TOKENS = 10


@dataclass(frozen=True)
class Line:
    section: str
    text: str
    group: str = ""  # whom it is about, within the section
    order: int = 0  # its place on the page; lines that tie stay as they came


@dataclass
class Budget:
    """Lines are offered in their order of right to it."""

    tokens: int
    lines: list[Line] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    _headings: set[tuple[str, str]] = field(default_factory=set)

    def require(self, lines: Iterable[Line]) -> None:
        for line in lines:
            self._take(line, self._cost(line))

    def offer(self, noun: str, lines: Iterable[Line], share: float = 1, most: int = 10**9, run: bool = False) -> int:
        """Take `most` lines, within `share` of what is left. In a `run`, one that does not fit ends it.

        Returns how many were taken.
        """
        allowed, had = self.tokens * share, len(self.lines)
        for line in lines:
            if most and (cost := self._cost(line)) <= allowed:
                self._take(line, cost)
                allowed, most = allowed - cost, most - 1
            else:
                self.left_out[noun] += 1
                most = 0 if run else most
        return len(self.lines) - had

    def section(self, name: str) -> dict[str, list[str]]:
        """By group."""
        groups: dict[str, list[str]] = {}
        for line in sorted((line for line in self.lines if line.section == name), key=lambda line: line.order):
            groups.setdefault(line.group, []).append(line.text)
        return groups

    def _cost(self, line: Line) -> int:
        heading = 0 if (line.section, line.group) in self._headings else _HEADING_TOKENS + estimate_tokens(line.group)
        return estimate_tokens(f"- {line.text}\n") + heading

    def _take(self, line: Line, cost: int) -> None:
        self.lines.append(line)
        self._headings.add((line.section, line.group))
        self.tokens -= cost
