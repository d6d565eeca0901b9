"""Keeping an author's query to one story, in a database that others share."""

import re

from storygraph.engine.graph.queries import masked

_NODE = re.compile(r"\(\s*\w*\s*(?:(?::|IS\s)[\w\s:|&!%]*?)?(?P<rest>\)|\{|\bWHERE\b)", re.IGNORECASE)
_OPENS_MATCH = re.compile(r"\bMATCH\b|\b(?:EXISTS|COUNT|COLLECT)\s*\{", re.IGNORECASE)
_CLAUSE = (
    r"WHERE|RETURN|WITH|UNWIND|CALL|OPTIONAL|MATCH|UNION|USING|ORDER|SET|CREATE|MERGE|DELETE|DETACH|REMOVE|FOREACH"
)
_STEP = re.compile(rf"(?<![\w.:$])(?:{_CLAUSE})\b|[()\[\]{{}}]", re.IGNORECASE)
_RELATIONSHIP = re.compile(r"\s*<?-\s*[\[-]")
_COMPREHENSION = re.compile(r"\[\s*(?:\w+\s*=\s*)?(?=\()")


def scoped(cypher: str) -> str:
    """Every node that the query looks for must have `story: $story`. This is for right answers, not for secrecy."""
    code = masked(cypher)
    starts = {start for opening in _OPENS_MATCH.finditer(code) for start in _nodes_of_pattern(code, opening.end())}
    for opening in _COMPREHENSION.finditer(code):
        if (node := _NODE.match(code, opening.end())) and _RELATIONSHIP.match(code, node.end()):
            starts.add(opening.end())
    insertions = []
    for node in filter(None, (_NODE.match(code, start) for start in starts)):
        properties = code[node.end() :].partition("}")[0]
        if node["rest"] != "{":
            insertions.append((node.start("rest"), " {story: $story} "))
        elif not re.search(r"(?<![\w.$])story\s*:", properties):
            insertions.append((node.end(), "story: $story, " if properties.strip() else "story: $story"))
    for position, text in sorted(insertions, reverse=True):
        cypher = cypher[:position] + text + cypher[position:]
    return cypher


def _nodes_of_pattern(code: str, position: int) -> list[int]:
    """Where each node begins, in the pattern that runs from `position` to the next clause."""
    starts: list[int] = []
    inside = 0  # a node's, a relationship's or a map's brackets, where a parenthesis is only arithmetic
    for step in _STEP.finditer(code, position):
        if step[0] == "(" and not inside and not _NODE.match(code, step.start()):
            continue  # around a path, as in shortestPath(...)
        if step[0] in "([{":
            starts += [step.start()] if step[0] == "(" and not inside else []
            inside += 1
        elif inside and step[0] in ")]}":
            inside -= 1
        elif not inside and step[0] != ")":
            break
    return starts
