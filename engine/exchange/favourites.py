"""The saved queries of `cypher/browser/`, as plain Cypher for one story."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from string import Formatter

from storygraph.engine.continuity.rules import Rule
from storygraph.engine.exchange.script import cypher_value
from storygraph.engine.graph.queries import masked, query
from storygraph.schema.waivers import Waiver


@dataclass(frozen=True)
class SavedQuery:
    """Browser shows the query's first line, a comment, as its title. The second line is the one to edit."""

    name: str
    cypher: str


def saved_queries(scope: str, rules: Iterable[Rule], waivers: Iterable[Waiver] = ()) -> list[SavedQuery]:
    found = (file.name for file in (files("storygraph.cypher") / "browser").iterdir())
    names = sorted(name.removesuffix(".cypher") for name in found if name.endswith(".cypher"))
    every_rule = "\nUNION ALL\n".join(map(_rule_as_findings, rules))
    slots = {"place": _part("place", cited="cited"), "findings": _part("findings", rules=every_rule)}
    values: dict[str, object] = {
        "story": scope,
        "waived": [f"{waiver.rule} {waiver.scene or ''}" for waiver in waivers],
    }
    return [SavedQuery(name, _filled(query(f"browser/{name}", **slots), values)) for name in names]


def _rule_as_findings(rule: Rule) -> str:
    """Rules return different columns, and a UNION needs the same ones, so each row becomes one map."""
    columns = re.findall(r"\bAS\s+(\w+)", masked(rule.cypher), re.IGNORECASE)
    variant = "variant" if set(rule.messages) != {""} else "''"

    def by_variant(choices: dict[str, str]) -> str:
        if len(set(choices.values())) == 1:
            return next(iter(choices.values()))
        cases = "".join(f"\n    WHEN {cypher_value(name)} THEN {choice}" for name, choice in choices.items())
        return f"CASE variant{cases} END"

    return _part(
        "rule",
        name=cypher_value(rule.name),
        variant=variant,
        rank="rank" if "rank" in columns else "[]",
        severity=by_variant({name: cypher_value(severity) for name, (severity, _) in rule.messages.items()}),
        message=by_variant({name: _worded(message) for name, (_, message) in rule.messages.items()}),
        query=rule.cypher.strip(),
    )


def _worded(message: str) -> str:
    """A rule's message as a Cypher expression."""
    pieces = []
    for words, field, _, _ in Formatter().parse(message):
        if words:
            pieces.append(cypher_value(words))
        if field:
            pieces.append(
                _part("place", cited=f"evidence[{field}]") if field.isdecimal() else f"coalesce(toString({field}), '')"
            )
    return " + ".join(pieces)


def _part(file: str, /, **slots: str) -> str:
    text = query(f"browser/parts/{file}").strip()
    return re.sub(r"<(\w+)>", lambda slot: slots[slot[1]], text)


def _filled(cypher: str, values: dict[str, object]) -> str:
    """A favourite cannot bring parameters with it."""
    for parameter in reversed(list(re.finditer(r"\$(\w+)", masked(cypher)))):
        cypher = cypher[: parameter.start()] + cypher_value(values[parameter[1]]) + cypher[parameter.end() :]
    return cypher
