"""The common ways of asking for a command, which need no model. In any doubt, these say nothing."""

from dataclasses import dataclass, replace
from functools import cache

from storygraph.engine.asking.wording import matched, pattern, phrase_file

_FILE = "commands"
# More clauses than this are an instruction, whatever the later ones say.
_MOST_JOINTS = 6


@dataclass(frozen=True)
class Command:
    about: str
    phrases: tuple[str, ...] = ()
    subject: str = ""
    option: str = ""
    needs: bool = False
    rides: bool = False
    weighty: bool = False


@dataclass(frozen=True)
class Wish:
    command: str  # empty for "stop"
    subject: str = ""
    instruction: str = ""
    negated: bool = False


@cache
def commands() -> dict[str, Command]:
    return {name: Command(**fields) for name, fields in phrase_file(_FILE)["commands"].items()}


def wishes_in(request: str) -> list[Wish] | None:
    """The commands that it asks for: none if it only says what not to do. None if it is not understood."""
    wishes = _clauses(request, 0)
    if wishes is None:
        return None
    wanted: list[Wish] = []
    for wish in wishes:
        if wish.negated:
            wanted = [earlier for earlier in wanted if wish.command not in ("", earlier.command)]
        elif wanted and wanted[-1] == Wish("write next") and wish.command.startswith("write "):
            wanted[-1] = wish
        elif wish not in wanted:
            wanted.append(wish)
    return wanted


def is_question(request: str) -> bool:
    return matched(_FILE, _grammar("question"), _bare(request)) is not None


def _grammar(name: str) -> str:
    return str(phrase_file(_FILE)["grammar"][name])


def _bare(clause: str) -> str:
    """Without "please" and the like."""
    found = matched(_FILE, f"{_grammar('lead')}(?P<clause>.+?){_grammar('tail')}", clause.strip('"“” '))
    return found["clause"] if found else clause


def _clauses(text: str, depth: int) -> list[Wish] | None:
    whole = _wish(text)
    # "Don't continue with the storm, just save" goes on after what it negates.
    if whole and not (whole.negated and whole.instruction):
        return [whole]
    joints = list(pattern(_FILE, _grammar("joint")).finditer(text)) if depth < _MOST_JOINTS else []
    for joint in joints[:_MOST_JOINTS]:
        if not (first := _wish(text[: joint.start()])):
            continue
        rest = text[joint.end() :]
        if (others := _clauses(rest, depth + 1)) is not None:
            return [first, *others]
        if first.negated:
            return [first] if first.command else None
        return [_with(first, rest)] if commands()[first.command].rides else None
    for joint in reversed(joints[-_MOST_JOINTS:] if not depth else []):
        last, before = _wish(text[joint.end() :]), text[: joint.start()]
        is_order = last and not last.negated and not pattern(_FILE, _grammar("doubt")).search(text[: joint.end()])
        if last and is_order and commands()[last.command].rides:
            return [_with(last, before)]
    return [whole] if whole else None


def _with(wish: Wish, instruction: str) -> Wish:
    return replace(wish, instruction=", ".join(filter(None, (wish.instruction, instruction.strip()))))


def _wish(clause: str) -> Wish | None:
    clause = _bare(clause)
    if matched(_FILE, _grammar("stop"), clause) is not None:
        return Wish("", negated=True)
    if wish := _order(clause):
        return wish
    for negation in phrase_file(_FILE)["grammar"]["negation"]:
        if (found := matched(_FILE, negation, clause)) and (wish := _order(found["clause"])):
            return replace(wish, negated=True)
    return None


def _order(clause: str) -> Wish | None:
    for name, command in commands().items():
        for phrase in command.phrases:
            if (found := matched(_FILE, phrase, clause)) is not None:
                return Wish(name, found.get("subject", "").strip("\"“”'"), found.get("instruction", ""))
    return None
