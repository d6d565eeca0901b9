"""The stories that faults are tried on, and a server that keeps a bill."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from scripted_book import prose_of, reading_of, subject_of
from scripted_server import Reply, ScriptedServer
from stories import fact, lay_out, put, run, scene

_GHOST = '"Ask me," said Cole.'
_MENDED = {
    "verdicts": [{"finding": 1, "why": "He is dead.", "verdict": "patch"}],
    "patches": [{"old": _GHOST, "new": "Nobody answered."}],
}


class BillingServer(ScriptedServer):
    """The same question always gets the same reply. `trouble` spoils the replies to some requests, by their count."""

    def __init__(self) -> None:
        super().__init__()
        self.bill: Counter[str] = Counter()  # finished replies, by what was asked
        self.trouble: dict[int, dict[str, Any]] = {}

    def start_over(self) -> None:
        for kept in (self.bill, self.trouble, self.requests, self.headers):
            kept.clear()

    def next_reply(self, request: dict[str, Any]) -> Reply:
        question, reply = _answer(request)
        if not (trouble := self.trouble.get(len(self.requests) - 1)):
            self.bill[question] += 1
            return reply
        return replace(reply, content=(reply.text or "")[: len(reply.text or "") // 2], **trouble)


def _answer(request: dict[str, Any]) -> tuple[str, Reply]:
    prompt = "\n".join(message["content"] for message in request["messages"][:2])
    shape = request.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties")
    if not shape:
        subject = subject_of("draft", prompt)
        return f"draft {subject}", Reply(prose_of(subject) + f"\n{_GHOST}\n" * (subject == "s3-1"))
    if "verdicts" in shape:
        return "repair", Reply(_MENDED)
    if "facts" not in shape:
        return " ".join(shape), Reply("This script has no such answer.", status=400)
    subject = subject_of("read", prompt)
    ghost = [fact("acts cole", quote=_GHOST)] if _GHOST in re.split("Ada opened door", prompt)[-1] else []
    return f"read {subject}{' with its ghost' * len(ghost)}", Reply(reading_of(subject, *ghost))


def _book(story: Path, chapter: int = 2) -> None:
    """Three scenes are written, Cole is dead, and the next draft of chapter 3 will forget it."""
    keys = ("s1-1", "s1-2", "s1-3")
    written = [scene(key, *reading_of(key)["facts"], prose=prose_of(key)) for key in keys]
    planned = [{"id": f"s{chapter}-{n}", "goal": "Ada searches.", "pov": "ada", "cast": ["ada"]} for n in (1, 2, 3)]
    plan = [{"number": chapter, "locked": True, "scenes": planned}]
    lay_out(story, *written, bible=["dies cole"], plan=plan, settings='model = "openai:scripted"\n')
    _must(story, "save", "begun")


def _must(story: Path, *arguments: str) -> None:
    if (ran := run(story, *arguments)).code:
        raise RuntimeError(ran.out + ran.err)


def _type_into(path: Path, sentence: str) -> None:
    path.write_text(f"{path.read_text()}\n{sentence}\n")


def _writing(story: Path) -> list[str]:
    _book(story)
    _must(story, "write", "next")
    _type_into(story / "manuscript/02-01-s2-1.md", "The author added a heron.")
    return ["write", "next"]


def _repairing(story: Path) -> list[str]:
    _book(story, chapter=3)
    _must(story, "check")
    return ["write", "next"]


def _importing(story: Path, reader: str = "model") -> list[str]:
    lay_out(story, settings='model = "openai:scripted"\n')
    chapters = (f"# Chapter {number}\n\n{prose_of(f's{number}-1')}" for number in (1, 2))
    put(story, "old/mill.md", "\n".join(chapters))
    _must(story, "check")
    return ["import", str(story / "old/mill.md"), "--yes", "--reader", reader]


def _undoing(story: Path) -> list[str]:
    _book(story)
    _must(story, "write", "next")
    _must(story, "write", "next")
    _type_into(story / "manuscript/02-02-s2-2.md", "The author added an otter.")
    _type_into(story / "manuscript/01-01-s1-1.md", "The author added a vole.")
    return ["undo"]


def _rewinding(story: Path) -> list[str]:
    _undoing(story)
    return ["rewind", "1.2"]


# Each lays out a story, and returns the command to try on it.
CASES: dict[str, Callable[[Path], list[str]]] = {
    "write next": _writing,
    "write next, repaired": _repairing,
    "import by model": _importing,
    "import by rules": lambda story: _importing(story, "rules"),
    "undo": _undoing,
    "rewind": _rewinding,
}
