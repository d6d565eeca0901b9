"""Writes the pages of docs/ that are made from the code: `python docs/generate.py`. A test holds them current."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml
from neomodel import ArrayProperty, RelationshipDefinition
from typer.main import get_command
from typer.testing import CliRunner

from storygraph.cli.main import application
from storygraph.engine.continuity.rules import Rule, built_in_rules
from storygraph.schema import graph

DOCS = Path(__file__).resolve().parent
FAMILIES: tuple[type, ...] = (graph.Entity, graph.Source)
LABELS: tuple[type, ...] = (*FAMILIES, *graph.NODES)


def schema_page() -> str:
    sorts = (graph.Edge, graph.CitedEdge, graph.FactEdge, graph.UnrealEdge)
    labels = (
        (f"`{node.__name__}`", _names(set(node.__bases__) & set(FAMILIES)), _meaning(node), _own(node, *FAMILIES))
        for node in LABELS
    )
    inherited = (
        (f"`{sort.__name__}`", _names(set(sort.__bases__) & set(sorts)), _meaning(sort), _own(sort, *sorts))
        for sort in sorts
    )
    shared = _listed(_common())
    unique = ", ".join(sorted({f"`{name}`" for _, name in graph.unique_properties()}))
    indexed = ", ".join(sorted({f"`{name}`" for _, name in graph.indexed_properties()}))
    return f"""# The graph's schema

Generated from the neomodel classes in `schema/graph.py` by `.venv/bin/python docs/generate.py`.
[The graph](graph.md) explains the two clocks, `told` and `at`, and how to query.

A property is a string unless it says otherwise. One marked `?` may be absent.

## Nodes

Every node has {shared}. On each label, {unique} is unique and {indexed} is indexed.
A node with a second label has that label's properties and edges too.

{_table(("Label", "Second label", "What it is", "Properties"), labels)}

## Edges

{_table(("Type", "From", "To", "What it says", "Sort", "Own properties"), _edges())}

An edge also has the properties of its sort, and of each sort that this one builds on.

{_table(("Sort", "Builds on", "What it is", "Properties"), inherited)}
"""


def _edges() -> Iterator[Sequence[str]]:
    ends: dict[str, tuple[list[type], str]] = {}
    for node in LABELS:
        for _, edge in inspect.getmembers(node, lambda member: isinstance(member, RelationshipDefinition)):
            edge.lookup_node_class()
            starts, _ = ends.setdefault(edge.definition["relation_type"], ([], edge.definition["node_class"].__name__))
            if not issubclass(node, tuple(starts)):
                starts.append(node)
    for name, (starts, end) in sorted(ends.items()):
        edge_class = graph.EDGES[name]
        sort = edge_class.__bases__[0]
        yield f"`{name}`", _names(starts), f"`{end}`", _meaning(edge_class), _names([sort]), _own(edge_class, sort)


def _properties(owner: Any) -> dict[str, Any]:
    declared = owner.defined_properties(aliases=False, rels=False)
    return {one.get_db_property_name(name): one for name, one in declared.items()}


def _common() -> dict[str, Any]:
    each = [_properties(node) for node in graph.NODES]
    return {name: one for name, one in each[0].items() if all(name in other for other in each)}


def _own(owner: type, *listed_elsewhere: type) -> str:
    parents = [parent for parent in listed_elsewhere if parent is not owner and issubclass(owner, parent)]
    known = {name for parent in parents for name in _properties(parent)}
    known |= set() if issubclass(owner, graph.Edge) else set(_common())
    return _listed({name: one for name, one in _properties(owner).items() if name not in known})


def _listed(properties: dict[str, Any]) -> str:
    def described(name: str, one: Any) -> str:
        kind = f"list of {_kind(one.base_property)}s" if isinstance(one, ArrayProperty) else _kind(one)
        return f"`{name}`{'' if one.required else '?'}{'' if kind == 'string' else f' ({kind})'}"

    return ", ".join(described(name, one) for name, one in properties.items())


def _kind(one: object) -> str:
    return type(one).__name__.removesuffix("Property").lower()


def _names(classes: Iterable[type]) -> str:
    return ", ".join(sorted(f"`{one.__name__}`" for one in classes))


def _meaning(owner: type) -> str:
    return " ".join((owner.__doc__ or "").split())


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (heading, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(heading), *lines[1:]])


def rules_page() -> str:
    rules = built_in_rules()
    index = ((f"[`{rule.name}`](#{rule.name})", ", ".join(rule.severities)) for rule in rules)
    sections = "\n\n".join(map(_rule_section, rules))
    return f"""# The rules

Generated from the files in `cypher/rules/` by `.venv/bin/python docs/generate.py`. The tests run every example.
[Checking](checking.md) explains how to waive a finding, change a severity and add a rule.

In a message, `{{name}}` is filled in from the story, and `{{1}}` is the scene of the second passage.

{_table(("Rule", "Severity"), index)}

{sections}
"""


def _rule_section(rule: Rule) -> str:
    messages = ((severity, words.replace("|", r"\|")) for severity, words in rule.messages.values())
    examples = [
        f"- **{'Reported' if example['reports'] else 'Silent'}:** {' '.join(example['story'].split())}"
        for example in yaml.safe_load(rule.examples) or ()
    ]
    parts = (f"## {rule.name}", rule.description, _table(("Severity", "Message"), messages), f"Remedy: {rule.remedy}")
    return "\n\n".join(filter(None, (*parts, "\n".join(examples))))


def cli_page() -> str:
    commands = list(_commands(get_command(application())))
    index = ((f"[`{' '.join(words)}`](#{'-'.join(words)})", " ".join(one.help.split())) for words, one in commands)
    sections = "\n\n".join(f"## {' '.join(words)}\n\n```text\n{_help(words)}\n```" for words, _ in commands)
    return f"""# Commands

Generated from each command's `--help` by `.venv/bin/python docs/generate.py`.

`storygraph -C FOLDER COMMAND` works on that story. Without `-C`, it is the nearest folder upward with a `story.toml`.
[The story folder](format.md#exit-codes) lists the exit codes.

{_table(("Command", "Does"), index)}

{sections}
"""


def _commands(group: Any, words: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for name, command in getattr(group, "commands", {}).items():
        yield (*words, name), command
        yield from _commands(command, (*words, name))


def _help(words: Sequence[str]) -> str:
    shown = CliRunner().invoke(application(words), [*words, "--help"], prog_name="storygraph", terminal_width=120)
    return shown.output.strip()


PAGES: dict[str, Callable[[], str]] = {"cli.md": cli_page, "rules.md": rules_page, "schema.md": schema_page}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (DOCS / page).write_text(write(), encoding="utf-8")
