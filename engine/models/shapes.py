"""A pydantic shape as a JSON schema that every provider takes, and a reply read back into that shape."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import json_repair
from pydantic import BaseModel, ValidationError

from storygraph.engine.models.replies import without_reasoning

M = TypeVar("M", bound=BaseModel)

_MAX_COMPLAINTS = 8
_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r"""(?:\[\s*)?\{\s*(?:["'“}]|//|\w+\s*:|\Z)""")
_SEPARATORS = re.compile(r"[\s,:]*")


class Misshapen(ValueError):
    """A reply that cannot be used. The message is for whoever wrote it, and `line` is in the reply."""

    def __init__(self, cause: str, line: int) -> None:
        self.line = line
        super().__init__(cause)


def schema_of(shape: type[BaseModel], strict: bool = True) -> dict[str, Any]:
    """With no references, bounds or defaults. When strict, every field is required."""
    source = shape.model_json_schema()

    def plain(node: dict[str, Any], within: tuple[str, ...]) -> dict[str, Any]:
        if reference := node.get("$ref"):
            if reference in within:
                raise TypeError(f"{shape.__name__} is recursive, which not every provider takes")
            beside = {key: value for key, value in node.items() if key != "$ref"}
            return plain(source["$defs"][reference.rpartition("/")[2]] | beside, (*within, reference))
        if "prefixItems" in node or (node.get("type") == "object" and "properties" not in node):
            raise TypeError(f"{shape.__name__} holds a dict or a fixed tuple, which not every provider takes")
        kept: dict[str, Any] = {key: node[key] for key in ("description", "type", "enum") if key in node}
        if "const" in node:
            kept["enum"] = [node["const"]]
        if choices := node.get("anyOf") or node.get("oneOf"):
            kept["anyOf"] = [plain(choice, within) for choice in choices]
        if "items" in node:
            kept["items"] = plain(node["items"], within)
        if "properties" in node:
            kept["properties"] = {name: plain(field, within) for name, field in node["properties"].items()}
            kept["required"] = list(node["properties"]) if strict else node.get("required", [])
            kept["additionalProperties"] = False
        return kept

    return plain(source, ())


def read_answer(text: str, shape: type[M], check: Callable[[M], None] | None = None) -> M:
    """The one JSON object in `text`, whatever fence, wrapper or talk surrounds it."""
    opening = _OPENING.search(text, len(text) - len(without_reasoning(text)))
    if not opening:
        raise Misshapen("There is no JSON object in the answer.", 1)
    start = opening.start()
    path, value = _unwrapped(_salvaged(text, start, shape), shape)
    try:
        answer = shape.model_validate_json(json.dumps(value))
    except ValidationError as error:
        problems = error.errors(include_url=False)
        complaints = [
            f"{'.'.join(map(str, problem['loc'])) or 'The answer'}: {problem['msg'].removeprefix('Value error, ')}"
            for problem in problems[:_MAX_COMPLAINTS]
        ]
        if len(problems) > _MAX_COMPLAINTS:
            complaints.append(f"and {len(problems) - _MAX_COMPLAINTS} more")
        place = _place_of(text, start, [*path, *problems[0]["loc"]])
        raise Misshapen("; ".join(complaints).rstrip(".") + ".", _line(text, place)) from None
    # A shape whose fields all have defaults would take any object for an answer with nothing to report.
    if value and not answer.model_fields_set and not value.keys() & _keys(shape):
        raise Misshapen(
            f"The answer has none of the keys {', '.join(schema_of(shape)['required'])}.", _line(text, start)
        )
    if check:
        try:
            check(answer)
        except ValueError as error:
            named = (text.find(phrase, start) for phrase in re.findall(r"(?<!\w)['\"“](.+?)['\"”](?!\w)", str(error)))
            raise Misshapen(str(error), _line(text, next((at for at in named if at >= 0), start))) from None
    return answer


def _salvaged(text: str, start: int, shape: type[BaseModel]) -> Any:
    """A shape may call its last key `spare`. JSON that breaks only under that key is read without it."""
    try:
        return _decoded(text, start)
    except Misshapen as flaw:
        spare = getattr(shape, "spare", None)
        cut = re.compile(rf',\s*"{spare}"\s*:').search(text, start) if spare else None
        if not cut or any(re.search(rf'"{key}"\s*:', text[cut.end() :]) for key in _keys(shape)):
            raise
        try:
            return _decoded(text[: cut.start()] + "}", start)
        except Misshapen:
            raise flaw from None


def _decoded(text: str, start: int) -> Any:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise Misshapen("The JSON is nested too deeply.", _line(text, start)) from None
    except json.JSONDecodeError as error:
        end = max(text.rfind("}"), text.rfind("]")) + 1
        value = _repunctuated(text[start:end])
        if value is None:
            cut = error.msg.startswith("Unterminated") or not text[error.pos :].strip("` \r\n")
            cause = "is cut off before its end" if cut else f"is not valid at column {error.colno}: {error.msg}"
            raise Misshapen(f"The JSON {cause}.", error.lineno) from None
    if re.match(r"""\s*(?:[\]}]|,\s*["{])""", text[end:]) or _OPENING.search(text, end):
        raise Misshapen("More JSON follows the end of the object. Give exactly one object.", _line(text, end))
    return value


def _repunctuated(broken: str) -> Any:
    """Mend commas and quotation marks only. A repair that closed a bracket would pass half an answer as whole."""
    if not broken or len(re.findall(r'(?<!\\)"', broken)) % 2:
        return None
    try:
        mended = json_repair.repair_json(broken, ensure_ascii=False)
    except ValueError:
        return None
    before, after = (re.sub(r"""[\s,"'“”\\]""", "", version) for version in (broken, mended))
    return json.loads(mended) if before == after else None


def _keys(shape: type[BaseModel]) -> set[str]:
    return {key for name, field in shape.model_fields.items() for key in (name, field.alias or name)}


def _unwrapped(value: Any, shape: type[BaseModel]) -> tuple[list[str | int], Any]:
    """Models like to put the object in a list, or under a name of their own."""
    if isinstance(value, list) and len(value) == 1:
        return [0], value[0]
    if isinstance(value, dict) and len(value) == 1:
        [(name, inner)] = value.items()
        if name not in _keys(shape) and isinstance(inner, dict) and inner.keys() & _keys(shape):
            return [name], inner
    return [], value


def _place_of(text: str, at: int, path: Sequence[str | int]) -> int:
    """Where the value at `path` begins, or the nearest value around it."""

    def skip(position: int) -> int:
        separators = _SEPARATORS.match(text, position)
        return separators.end() if separators else position

    for step in path:
        if text[at] not in "[{":
            break
        position, index = skip(at + 1), 0
        try:
            while text[position] not in "]}":
                name = index
                if text[at] == "{":
                    name, end = _DECODER.raw_decode(text, position)
                    position = skip(end)
                if name == step:
                    at = position
                    break
                position, index = skip(_DECODER.raw_decode(text, position)[1]), index + 1
        except (json.JSONDecodeError, IndexError):
            # Text whose punctuation was mended can be followed only as far as the flaw.
            break
    return at


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
