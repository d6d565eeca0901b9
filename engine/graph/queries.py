"""The `.cypher` files, and the macros of `cypher/macros.toml` that they may use."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from string import Template

_CYPHER = files("storygraph.cypher")
_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|//[^\n]*|/\*.*?\*/"""


@cache
def _macros() -> dict[str, dict[str, str]]:
    return tomllib.loads((_CYPHER / "macros.toml").read_text(encoding="utf-8"))


def expand(cypher: str) -> str:
    """Plain Cypher, as any store runs it. Strings are left alone."""

    def expansion(found: re.Match[str]) -> str:
        if not found["macro"]:
            # kglite has no block comments.
            return " " + "\n" * found[0].count("\n") if found[0].startswith("/*") else found[0]
        macro = _macros()[found["macro"]]
        names, given = macro["takes"].split(), found["given"].replace(",", " ").split()
        if len(names) != len(given):
            return found[0]
        return expand(Template(macro["means"].strip()).safe_substitute(dict(zip(names, given, strict=True))))

    call = rf"(?<![\w.])(?P<macro>{'|'.join(_macros())})\((?P<given>[\w\s,]*)\)"
    return re.sub(f"{_TEXT}|{call}", expansion, cypher, flags=re.DOTALL)


def masked(cypher: str) -> str:
    """The query with its strings, quoted names and comments blanked out, and all else in its place."""

    def blank(found: re.Match[str]) -> str:
        return ("_" if found[0][0] == "`" else " ") * len(found[0])

    return re.sub(_TEXT, blank, cypher, flags=re.DOTALL)


@cache
def query(name: str, **labels: str) -> str:
    """`cypher/NAME.cypher`. A label or an edge type cannot be a parameter, so `<name>` stands for one."""
    text = _CYPHER.joinpath(*f"{name}.cypher".split("/")).read_text(encoding="utf-8")
    for slot, label in labels.items():
        text = text.replace(f"<{slot}>", label)
    return expand(text)


def rule_files() -> list[Traversable]:
    found = (file for file in (_CYPHER / "rules").iterdir() if file.name.endswith(".cypher"))
    return sorted(found, key=lambda file: file.name)
