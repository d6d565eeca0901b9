"""Running a rule from the story's `rules/`. It is input like any other file, so nothing about it is taken on trust."""

import re
from collections.abc import Container
from difflib import get_close_matches
from typing import Any

from storygraph.engine.continuity.rules import SLOT, Rule, built_in_rules
from storygraph.engine.errors import BadInput
from storygraph.engine.graph.queries import masked
from storygraph.engine.graph.store import OutOfTime, Row
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.graph.updating import LABELS
from storygraph.engine.record.folder import SETTINGS

_SHAPE = "A rule ends as in: RETURN fact.scene AS scene, [cite(fact)] AS evidence"
_LABELLED = re.compile(r"(?:\(|-\s*\[)\s*\w*\s*:([\w\s:|]+?)(?=[)\]{*]|\sWHERE\b)")
_PASSAGE: dict[str, Any] = {
    "scene": str | None,
    "file": str,
    "line": int,
    "quote": str | None,
    "told": int,
    "says": str,
}


def run_own_rule(rule: Rule, graph: StoryGraph, seconds: float, scenes: Container[str]) -> list[Row]:
    rows = _rows(rule, graph, seconds)
    _require_columns(rule)
    _refuse_misspelt_labels(rule)
    return [_checked(rule, row, scenes) for row in rows]


def try_own_rule(rule: Rule, supposed: StoryGraph, seconds: float, scenes: Container[str]) -> list[Row]:
    """Without the look at its text, which `run_own_rule` has had."""
    return [_checked(rule, row, scenes) for row in _rows(rule, supposed, seconds)]


def _rows(rule: Rule, graph: StoryGraph, seconds: float) -> list[Row]:
    try:
        return graph.ask_rule(rule.cypher, seconds)
    except OutOfTime:
        cause = f"this rule ran past its limit of {seconds:g} s. Narrow it, or raise `rule_seconds` in {SETTINGS}"
        raise BadInput(cause, rule.file) from None
    except BadInput as error:
        raise BadInput(error.cause, rule.file) from None


def _columns(rule: Rule) -> list[str]:
    slots = (slot for _, message in rule.messages.values() for slot in SLOT.findall(message) if not slot.isdecimal())
    return ["scene", "evidence", *slots, *([] if "" in rule.messages or len(rule.messages) == 1 else ["variant"])]


def _lacks(rule: Rule, column: str) -> BadInput:
    needs = _SHAPE if column in ("scene", "evidence") else "Its messages need one"
    return BadInput(f"this rule returns no column `{column}`. {needs}", rule.file)


def _require_columns(rule: Rule) -> None:
    """From the text, since a rule that finds nothing today has no row to show it by."""
    code, depth, returned = masked(rule.cypher), 0, ""
    for step in re.finditer(r"[{}]|(?<![\w.])RETURN\b", code, re.IGNORECASE):
        depth += {"{": 1, "}": -1}.get(step[0], 0)
        if not depth and step[0] != "}":
            returned = rule.cypher[step.start() :]
    if re.match(r"RETURN\s+(?:DISTINCT\s+)?\*", returned, re.IGNORECASE):
        return
    returned = masked(returned.replace("`", ""))
    for column in _columns(rule):
        if not re.search(rf"(?:\b(?i:AS|RETURN|DISTINCT)\s|,)\s*{column}\b(?!\s*[.(:])", returned):
            raise _lacks(rule, column)


def _labels(cypher: str) -> set[str]:
    return {name for names in _LABELLED.findall(masked(cypher)) for name in re.findall(r"\w+", names)}


def _refuse_misspelt_labels(rule: Rule) -> None:
    """Such a rule runs and never finds anything, which its author would take for a sound book."""
    # The schema is slow to import, and most rules use no name that the built-in ones do not.
    if unusual := _labels(rule.cypher).difference(LABELS, *(_labels(other.cypher) for other in built_in_rules())):
        from storygraph.schema.graph import EDGES

        known = {name.lower(): name for name in (*LABELS, "Entity", "Source", "Story", *EDGES)}
        for name in sorted(unusual.difference(known.values())):
            for near in get_close_matches(name.lower(), known, 1, 0.8):
                raise BadInput(f"the graph has no `{name}`. Did you mean `{known[near]}`?", rule.file)


def _checked(rule: Rule, row: Row, scenes: Container[str]) -> Row:
    for column in _columns(rule):
        if column not in row:
            raise _lacks(rule, column)
    scene, rank = row["scene"], row.get("rank")
    if scene is not None and not (isinstance(scene, str) and scene in scenes):
        raise BadInput(f"`scene` must be a scene's id, not {str(scene)[:60]!r}. {_SHAPE}", rule.file)
    variant = row.get("variant", next(iter(rule.messages)) if len(rule.messages) == 1 else "") or ""
    if not isinstance(variant, str) or variant not in rule.messages:
        raise BadInput(f"this rule has no message for the variant {str(variant)[:60]!r}", rule.file)
    ranks = rank if isinstance(rank, list) else [] if rank is None else [rank]
    if not all(isinstance(number, int | float) for number in ranks):
        raise BadInput("`rank` must be a number or a list of numbers", rule.file)
    evidence = _evidence(rule, row["evidence"])
    for slot in SLOT.findall(rule.messages[variant][1]):
        if slot.isdecimal() and (len(slot) > 6 or int(slot) >= len(evidence)):
            raise BadInput(f"its message has {{{slot}}}, but `evidence` ends at {{{len(evidence) - 1}}}", rule.file)
    return row | {"variant": variant, "rank": ranks, "evidence": evidence}


def _evidence(rule: Rule, given: Any) -> list[Row]:
    """A scene has no line and says nothing, and `cite` of an OPTIONAL MATCH that found nothing is all nulls."""
    blank: Row = {"scene": None, "file": None, "line": 1, "quote": None, "told": 0, "says": "the scene as a whole"}
    passages = [
        blank | {key: value for key, value in item.items() if value is not None} if isinstance(item, dict) else {}
        for item in (given if isinstance(given, list) else [given])
    ]
    passages = [item for item in passages if item != blank]
    if passages and all(
        item.keys() == _PASSAGE.keys() and all(isinstance(item[key], kind) for key, kind in _PASSAGE.items())
        for item in passages
    ):
        return passages
    raise BadInput(f"`evidence` must be a list of one or more passages. {_SHAPE}", rule.file)
