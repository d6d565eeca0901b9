"""A rule is one `.cypher` file. Its opening comment holds its name, its description, its messages and its remedy.

    // error VARIANT: A message, in which {column} is a column and {1} is where the second piece of evidence stands.
    // remedy: What the author can do.

Its query returns `scene` and `evidence`. It may return `cause`, since one cause gives one finding per scene; `variant`,
to choose among messages; and `rank`: of the rows with one scene and cause, the lowest is reported.
"""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Literal, cast

from storygraph.engine.continuity.findings import Severity
from storygraph.engine.graph.queries import expand, masked, rule_files

SLOT = re.compile(r"\{(\w+)\}")

_MESSAGE = re.compile(r"^// ?(error|warning) ?([\w-]*): (.+)$", re.MULTILINE | re.IGNORECASE)
_REMEDY = re.compile(r"^// ?remedy: (.+)$", re.MULTILINE | re.IGNORECASE)
_MATCH = re.compile(r"(?<!OPTIONAL )\bMATCH\b(.*?)(?=\b(?:WHERE|WITH|OPTIONAL|MATCH|UNWIND|RETURN)\b)", re.DOTALL)
_EDGE = re.compile(r"-\[\w*:([A-Z_|]+) ?\]")
_EXAMPLES = re.compile(r"^/\* examples\n(.*?)\*/\s*\Z", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Rule:
    name: str
    messages: dict[str, tuple[Severity, str]]  # by variant
    remedy: str
    cypher: str
    description: str = ""
    examples: str = ""  # YAML
    file: str | None = None  # within the story, for a rule of its own
    setting: Literal["error", "warning", "off"] | None = None  # from story.toml

    @property
    def severities(self) -> list[str]:
        return [self.setting] if self.setting else sorted({severity for severity, _ in self.messages.values()})

    def can_match(self, edge_types: Set[str]) -> bool:
        """Whether a graph with only these types of edge could give it a row."""
        return any(all(types & edge_types for types in branch) for branch in _edges_needed(self.cypher))


@cache
def _edges_needed(cypher: str) -> list[list[set[str]]]:
    """For each branch of a UNION, the types of each edge in its own MATCH clauses."""
    outer, nested = masked(cypher), 1
    while nested:
        outer, nested = re.subn(r"\{[^{}]*\}", "", outer)
    return [
        [set(types.split("|")) for pattern in _MATCH.findall(branch) for types in _EDGE.findall(pattern)]
        for branch in re.split(r"\bUNION\b", outer)
    ]


@cache
def built_in_rules() -> tuple[Rule, ...]:
    return tuple(
        parse_rule(file.name.removesuffix(".cypher"), file.read_text(encoding="utf-8")) for file in rule_files()
    )


def parse_rule(name: str, text: str, file: str | None = None) -> Rule:
    """With no header, a rule is a warning whose message is its description, or else its name."""
    examples = _EXAMPLES.search(text)
    text = text[: examples.start()] if examples else text
    opening = takewhile(lambda line: line.startswith("//"), text.lstrip().splitlines())
    said = (line[2:].strip() for line in opening if not _MESSAGE.match(line) and not _REMEDY.match(line))
    description = " ".join(line for line in said if line and line != name)
    messages = {
        variant: (cast("Severity", level.lower()), words.strip()) for level, variant, words in _MESSAGE.findall(text)
    }
    remedy = _REMEDY.search(text)
    return Rule(
        name,
        messages or {"": ("warning", description or f"This breaks the rule “{name.replace('-', ' ')}”.")},
        remedy[1].strip() if remedy else "Change the passage, or correct its facts.",
        expand(text).strip().removesuffix(";") + "\n",
        description,
        examples[1] if examples else "",
        file,
    )
