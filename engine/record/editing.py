"""New text for a YAML file that an author may also edit. What did not change keeps its comments and its layout."""

import io
import re
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString

from storygraph.engine.errors import BadInput
from storygraph.engine.record.documents import read_yaml
from storygraph.engine.record.folder import WAIVERS
from storygraph.engine.record.retyping import comments_in, retyped, with_comments
from storygraph.schema.entities import Declaration
from storygraph.schema.facts import Fact
from storygraph.schema.fields import Part
from storygraph.schema.literary import InnerState, Literary
from storygraph.schema.plan import Arc, Plan, PlannedChapter, PlannedScene
from storygraph.schema.waivers import Waiver, Waivers

_PLAIN = re.compile(r"\w[\w .'’()/-]*(?<! )")


def rewritten(new: Part, file: str, text: str = "") -> str:
    """The text of a file that holds `new`, where it now holds `text`."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 2**30
    yaml.indent(mapping=2, sequence=4, offset=2)

    def dumped(document: Any) -> str:
        stream = io.StringIO()
        yaml.dump(document, stream)
        return stream.getvalue()

    old = read_yaml(type(new), file, text.encode()).content

    def edited() -> str:
        if (document := yaml.load(text)) is None:
            return (text.rstrip() + "\n\n").lstrip() + dumped(_node(new, flow=False))
        _edit(document, old, new)
        # ruamel ties a comment to the entry above it, and would drop it with that entry.
        return with_comments(dumped(document), text)

    def typed_over() -> str | None:
        return retyped(text, old.as_written(), new.as_written()) if text.strip() else None

    # Anchors, merge keys and blank entries can make an edit in place mean something else, so each is read back.
    for attempt in (typed_over, edited, lambda: with_comments(dumped(_node(new, flow=False)), text)):
        with suppress(YAMLError, BadInput, ValueError, IndexError, TypeError):
            if (result := attempt()) and read_yaml(type(new), file, result.encode()).content == new:
                return result
    return dumped(_node(new, flow=False))


def with_chapter(plan: Plan, chapter: PlannedChapter) -> Plan:
    """The plan with this chapter in the place of the one of its number, or else at the end."""
    chapters = {planned.number: planned for planned in plan.chapters} | {chapter.number: chapter}
    return plan.model_copy(update={"chapters": tuple(chapters.values())})


def with_waiver(text: str, waiver: Waiver) -> str:
    """The text of waivers.yaml with one more line."""
    yaml = YAML()
    yaml.width = 2**30

    def line(entry: Waiver) -> str:
        stream = io.StringIO()
        yaml.dump([_node(entry)], stream)
        return stream.getvalue()

    wanted = (*read_yaml(Waivers, WAIVERS, text.encode()).content.root, waiver)
    first = re.search(r"^( *)-\s", text, re.MULTILINE)
    edited = (f"{text.rstrip()}\n" if text.strip() else "") + (first[1] if first else "") + line(waiver)
    with suppress(BadInput):
        if read_yaml(Waivers, WAIVERS, edited.encode()).content.root == wanted:
            return edited
    # A list in brackets cannot be added to by a line, so it is written out under its comments.
    return "".join(f"{comment}\n" for comment in comments_in(text)) + "".join(map(line, wanted))


def _fields(part: Part) -> dict[str, Any]:
    fields = type(part).model_fields.items()
    return {field.alias or name: getattr(part, name) for name, field in fields if getattr(part, name) != field.default}


def _node(value: Any, flow: bool = True) -> Any:
    if isinstance(value, Part):
        mapping = CommentedMap({key: _node(inner) for key, inner in _fields(value).items()})
        long = isinstance(value, Arc | PlannedChapter | Literary | InnerState) or (
            isinstance(value, PlannedScene) and (value.facts or value.mark)
        )
        if flow and not long and not (isinstance(value, Declaration) and value.want):
            mapping.fa.set_flow_style()
        return mapping
    if isinstance(value, tuple):
        sequence = CommentedSeq(map(_node, value))
        if not any(isinstance(entry, Part) for entry in value):
            sequence.fa.set_flow_style()
        return sequence
    if isinstance(value, str) and not _PLAIN.fullmatch(value):
        return (
            SingleQuotedScalarString(value) if '"' in value and value.isprintable() else DoubleQuotedScalarString(value)
        )
    return value


def _edit(mapping: Any, old: Part, new: Part) -> None:
    before, after = _fields(old), _fields(new)
    for key in before.keys() - after.keys():
        mapping.pop(key, None)
    for key, value in after.items():
        if value == before.get(key):
            continue
        if isinstance(value, tuple) and before.get(key) and isinstance(mapping.get(key), list):
            _edit_list(mapping[key], before[key], value)
        elif isinstance(value, Literary) and before.get(key) and isinstance(mapping.get(key), dict):
            _edit(mapping[key], before[key], value)
        elif key not in mapping and (body := next((name for name in ("scenes", "chapters") if name in mapping), None)):
            # Below a long list, nobody would see it.
            mapping.insert(list(mapping).index(body), key, _node(value))
        else:
            mapping[key] = _node(value)


def _identity(entry: Any) -> Any:
    """What shows that two entries are versions of one, which is then edited where it stands."""
    if isinstance(entry, Fact) and entry.quote:
        return entry.fact, entry.quote
    if isinstance(entry, InnerState):
        return entry.who
    if isinstance(entry, Arc):
        return entry.first
    return entry.number if isinstance(entry, PlannedChapter) else getattr(entry, "id", entry)


def _edit_list(sequence: Any, old: tuple[Any, ...], new: tuple[Any, ...]) -> None:
    steps = SequenceMatcher(None, [*map(_identity, old)], [*map(_identity, new)], autojunk=False).get_opcodes()
    for tag, start, end, new_start, new_end in reversed(steps):
        if tag == "equal":
            for index, entry in enumerate(new[new_start:new_end], start):
                if entry != old[index]:
                    _edit(sequence[index], old[index], entry)
            continue
        for index in reversed(range(start, end)):
            del sequence[index]
        for entry in reversed(new[new_start:new_end]):
            sequence.insert(start, _node(entry))
