"""A rule is one `.cypher` file. Its opening comment holds its name, its messages and its remedy.

    // error VARIANT: A message, in which {column} is a column and {1} is where the second piece of evidence stands.
    // remedy: What the author can do.

Its query returns `scene`, `cause` and `evidence`. It may return `variant`, to choose among messages, and `rank`: of the
rows with one scene and cause, the lowest is reported.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import cast

from storygraph.engine.continuity.findings import Severity
from storygraph.engine.graph.queries import expand, rule_files

_MESSAGE = re.compile(r"^// (error|warning) ?([\w-]*): (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Rule:
    name: str
    messages: dict[str, tuple[Severity, str]]  # by variant
    remedy: str
    cypher: str


@cache
def built_in_rules() -> tuple[Rule, ...]:
    return tuple(_rule(file.name.removesuffix(".cypher"), file.read_text(encoding="utf-8")) for file in rule_files())


def _rule(name: str, text: str) -> Rule:
    messages = {variant: (cast("Severity", severity), words) for severity, variant, words in _MESSAGE.findall(text)}
    remedy = text.partition("// remedy: ")[2].partition("\n")[0]
    return Rule(name, messages, remedy, expand(text))
