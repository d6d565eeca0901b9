"""Tiny stories on disk, and the command line run in process."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

import pytest
import yaml

from storygraph.cli.main import main

CAST = [
    {"id": "ada", "kind": "character", "name": "Ada Quill"},
    {"id": "bram", "kind": "character", "name": "Bram"},
    {"id": "cole", "kind": "character", "name": "Cole"},
    {"id": "dora", "kind": "character", "name": "Dora"},
    {"id": "mill", "kind": "place", "name": "the mill"},
    {"id": "weir", "kind": "place", "name": "the weir"},
    {"id": "ledger", "kind": "object", "name": "the green ledger"},
    {"id": "arson", "kind": "secret", "name": "Bram set the barn alight", "known_by": ["bram"]},
    {"id": "rumour", "kind": "secret", "name": "The mill is for sale"},
    {"id": "thaw", "kind": "event", "name": "the thaw"},
    {"id": "auction", "kind": "event", "name": "the auction"},
    {"id": "inquest", "kind": "event", "name": "the inquest"},
]


def put(folder, file, content):
    """Write text, bytes, or anything else as YAML."""
    path = folder / file
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def fact(words, **more):
    """`fact("gets ada ledger")`: the verb, then its ids in the order who, what or to."""
    verb, *ids = words.split()
    if verb in ("precedes", "causes"):
        slots = ["what", "to"]
    elif verb in ("destroyed", "restored", "revealed", "happens", "thread", "motif", "put", "found", "cancelled"):
        slots = ["what"]
    else:
        slots = ["who", "to" if verb in ("moves", "relates", "meets") else "what"]
    return {"fact": verb, **dict(zip(slots, ids, strict=False)), **{key.rstrip("_"): more[key] for key in more}}


def _facts(given):
    return [fact(entry) if isinstance(entry, str) else entry for entry in given]


def scene(name, *facts, **keys):
    """Other keys are those of a facts file, and `chapter` and `prose`. Without `prose`, each fact gets a sentence."""
    return {"id": name, "facts": _facts(facts), **keys}


def lay_out(folder, *scenes, bible=(), entities=(), plan=None, settings="", routes=()):
    put(folder, "story.toml", f'format = 1\ntitle = "The Mill"\n{settings}')
    put(
        folder,
        "bible.yaml",
        {"entities": [*CAST, *entities], "facts": _facts(bible)} | ({"routes": routes} if routes else {}),
    )
    if plan:
        put(folder, "plan.yaml", {"chapters": plan})
    chapter = 1
    for number, given in enumerate(scenes, 1):
        sheet = dict(given)
        name, chapter, prose = sheet.pop("id"), sheet.pop("chapter", chapter), sheet.pop("prose", None)
        if prose is None:
            sheet["facts"] = [{"quote": f"Line {n} of {name}.", **told} for n, told in enumerate(sheet["facts"], 1)]
            prose = "\n\n".join(["The wheel turned.", *(told["quote"] for told in sheet["facts"])]) + "\n"
        put(folder, f"manuscript/{chapter:02}-{number:02}-{name}.md", prose)
        put(folder, f"facts/{name}.yaml", sheet)
    return folder


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(folder, *arguments):
    """`storygraph -C folder ...`"""
    out, err = io.StringIO(), io.StringIO()
    command = ["storygraph", *(["-C", str(folder)] if folder else []), *map(str, arguments)]
    with (
        patch.object(sys, "argv", command),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as end,
    ):
        main()
    return Ran(end.value.code or 0, out.getvalue(), err.getvalue())


def found(folder):
    """The (rule, scene) of each finding."""
    return [(finding["rule"], finding["scene"]) for finding in run(folder, "check", "--json").json["findings"]]
