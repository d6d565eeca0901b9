"""The rules of one story: the built-in ones and those in its `rules/`, as its `story.toml` sets them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from storygraph.engine.continuity.rules import Rule, built_in_rules, parse_rule
from storygraph.engine.errors import BadInput
from storygraph.engine.graph.queries import masked
from storygraph.engine.graph.scoping import scoped
from storygraph.engine.record.folder import SETTINGS, Files, read_text, text_of

RULES = "rules"

_SETS_RULES = re.compile(rb"^[^#\n]*rules", re.MULTILINE)


@dataclass(frozen=True)
class Rulebook:
    rules: tuple[Rule, ...]  # those that are off too
    seconds: float = 0  # the time limit of each of the story's own

    def named(self, name: str) -> Rule:
        from storygraph.engine.record.documents import suggestion

        rules = {rule.name: rule for rule in self.rules}
        if name not in rules:
            raise BadInput(f"there is no rule named '{name}'.{suggestion(name, rules)} `storygraph rules` lists them")
        return rules[name]


def load_rulebook(folder: Path, files: Files) -> Rulebook:
    own, typed = tuple(_own_rules(folder)), files.get(SETTINGS, b"")
    book = Rulebook((*built_in_rules(), *own))
    if not own and not _SETS_RULES.search(typed):
        return book
    # Most stories set nothing, and so a check of them need not load the schema.
    from storygraph.engine.record.documents import read_settings

    settings = read_settings(typed)
    for name in settings.rules:
        try:
            book.named(name)
        except BadInput as error:
            raise BadInput(error.cause, SETTINGS, _line_of(name, text_of(typed, SETTINGS))) from None
    rules = (replace(rule, setting=settings.rules.get(rule.name)) for rule in book.rules)
    return Rulebook(tuple(rules), settings.rule_seconds)


def _own_rules(folder: Path) -> Iterator[Rule]:
    if not (folder / RULES).is_dir():
        return
    taken = {rule.name for rule in built_in_rules()}
    for path in sorted((folder / RULES).iterdir()):
        file, name = f"{RULES}/{path.name}", unicodedata.normalize("NFC", path.stem)
        if path.name[0] in ".~#" or path.suffix.lower() not in (".cypher", ".cql", ".cyp"):
            continue
        if path.suffix.lower() != ".cypher":
            raise BadInput("this would not be read. Give its name the ending .cypher", file)
        if name in taken:
            cause = f"another rule is named '{name}'. Rename this file; [rules] in {SETTINGS} can turn the other off"
            raise BadInput(cause, file)
        taken.add(name)
        yield parse_rule(name, read_text(folder, file), file)


def _line_of(name: str, text: str) -> int:
    table = re.search(r"^[\s\[\"']*rules\b", text, re.MULTILINE)
    key = re.compile(rf"(?<![\w-]){re.escape(name)}[\"']?\s*=")
    found = (
        match.start()
        for match in key.finditer(text, table.start() if table else 0)
        if "#" not in text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
    )
    return text.count("\n", 0, next(found, table.end() if table else 0)) + 1


def as_plain_cypher(rule: Rule, scope: str) -> str:
    """For Browser, where a pasted query has no parameters and the database may hold other stories."""
    cypher = scoped(rule.cypher) if rule.file else rule.cypher
    for found in reversed(list(re.finditer(r"\$story\b", masked(cypher)))):
        cypher = f"{cypher[: found.start()]}'{scope}'{cypher[found.end() :]}"
    return cypher
