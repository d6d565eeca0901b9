"""Running a rule from the story's `rules/`. It is input like any other file, so nothing about it is taken on trust."""

import re
import time
from collections.abc import Callable, Container
from difflib import get_close_matches
from typing import Any

from storygraph.engine.continuity.rules import SLOT, Rule, built_in_rules
from storygraph.engine.errors import BadInput, GraphFailed
from storygraph.engine.graph.queries import masked
from storygraph.engine.graph.scoping import scoped
from storygraph.engine.graph.store import Row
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
    rows = _timed(rule, seconds, lambda: graph.ask(rule.cypher, seconds))
    _require_columns(rule)
    _refuse_misspelt_labels(rule)
    return [_checked(rule, row, scenes) for row in rows]


def try_own_rule(rule: Rule, supposed: StoryGraph, seconds: float, scenes: Container[str]) -> list[Row]:
    """Only a trial's own transaction sees what it supposes. By then `run_own_rule` has shown that it only reads."""

    def run() -> list[Row]:
        try:
            return supposed.run(scoped(rule.cypher))
        except GraphFailed as error:
            if not (said := re.search(r" failed: (.*?)\. (?:Deleting|The story's files)", str(error), re.DOTALL)):
                raise
            raise BadInput(f"The query failed: {said[1]}") from None

    return [_checked(rule, row, scenes) for row in _timed(rule, seconds, run)]


def _timed(rule: Rule, seconds: float, run: Callable[[], list[Row]]) -> list[Row]:
    """The stores word a timeout differently, and Neo4j looks at its clock only now and then."""
    deadline = time.monotonic() + seconds
    try:
        rows = run()
        if time.monotonic() < deadline:
            return rows
    except BadInput as error:
        if time.monotonic() < deadline:
            raise BadInput(error.cause, rule.file) from None
    cause = f"this rule ran past its limit of {seconds:g} s. Narrow it, or raise `rule_seconds` in {SETTINGS}"
    raise BadInput(cause, rule.file)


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
