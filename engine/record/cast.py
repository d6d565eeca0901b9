"""Declarations from every file, joined into one entity for each id."""

from collections.abc import Callable, Iterable
from typing import Any

from storygraph.engine.errors import BadInput
from storygraph.engine.record.documents import Document, suggestion
from storygraph.engine.record.story import Cast, Origin
from storygraph.schema.entities import KIND_OF_KEY, Entity
from storygraph.schema.facts import Bible, SceneFacts

_Fields = dict[str, dict[str, Any]]
_Origins = dict[tuple[str, str], Origin]


def gather_cast(sheets: Iterable[tuple[str | None, Document[Bible | SceneFacts]]]) -> Cast:
    """`sheets` come in telling order, each with its scene, since on a clash the first told wins."""
    fields: _Fields = {}
    origins: _Origins = {}
    for scene, sheet in sheets:
        for index, declared in enumerate(sheet.content.entities):
            known = fields.setdefault(declared.id, {"aliases": ()})
            if declared.kind and known.get("kind", declared.kind) != declared.kind:
                first = origins[declared.id, "kind"]
                cause = f"'{declared.id}' is of the kind {known['kind']} in {first.file}:{first.line}"
                raise sheet.fault(f"{cause}, so it cannot be of the kind {declared.kind}", "entities", index, "kind")
            known["aliases"] += declared.aliases
            for key in declared.model_fields_set - known.keys():
                if (value := getattr(declared, key)) not in (None, ""):
                    known[key] = value
                    origins[declared.id, key] = Origin(scene, sheet.file, sheet.line("entities", index, key))
    _check_fields(fields, origins)
    ids = _chain_ends(fields, "same_as", origins, lambda key: key)
    for key, same in ids.items():
        if same != key:
            _merge(fields.pop(key), fields[same], origins)
    _chain_ends(fields, "inside", origins, ids.__getitem__)
    for known in fields.values():
        known["aliases"] = tuple(alias for alias in dict.fromkeys(known["aliases"]) if alias and alias != known["name"])
    # Copying is several times as fast as constructing, which works out every default anew.
    blank = Entity.model_construct(id="", kind="lore", name="")
    return Cast({key: blank.model_copy(update=known) for key, known in fields.items()}, ids, origins)


def _fault(cause: str, origin: Origin) -> BadInput:
    return BadInput(cause, origin.file, origin.line)


def _check_fields(fields: _Fields, origins: _Origins) -> None:
    for key, known in fields.items():
        for needed in ("kind", "name"):
            if needed not in known:
                others = (other for other in fields if other != key)
                raise _fault(f"'{key}' needs a `{needed}`.{suggestion(key, others)}", origins[key, "id"])
    for key, known in fields.items():
        for field, kind in KIND_OF_KEY.items():
            if field in known and known["kind"] != kind:
                raise _fault(f"`{field}` is for the kind {kind}, which '{key}' is not", origins[key, field])
        links: list[tuple[str, str | None, tuple[str, ...]]]
        links = [("same_as", known.get("same_as"), (known["kind"],)), ("inside", known.get("inside"), ("place",))]
        links += [("known_by", knower, ("character", "group")) for knower in known.get("known_by", ())]
        for field, other, kinds in links:
            if other and (cause := misfit(field, other, kinds, fields.get(other, {}).get("kind"), fields)):
                raise _fault(cause, origins[key, field])


def misfit(field: str, named: str, kinds: tuple[str, ...], kind: str | None, known: Iterable[str]) -> str | None:
    """What is wrong with naming, in `field`, an entity of this `kind` (None if there is no such entity)."""
    if kind is None:
        return f"unknown id '{named}'.{suggestion(named, known) or ' Declare it under `entities`.'}"
    if kind not in kinds:
        return f"'{named}' is of the kind {kind}, but `{field}` here takes: {', '.join(kinds)}"
    return None


def _chain_ends(fields: _Fields, field: str, origins: _Origins, entity_of: Callable[[str], str]) -> dict[str, str]:
    """Where following `field` from each entity ends. A loop is refused."""
    ends: dict[str, str] = {}
    for key in fields:
        walked: dict[str, None] = {}
        while key not in ends and field in fields[key]:
            if key in walked:
                raise _fault(f"`{field}` runs in a circle: {' → '.join([*walked, key])}", origins[key, field])
            walked[key] = None
            key = entity_of(fields[key][field])
        ends |= dict.fromkeys([*walked, key], ends.get(key, key))
    return ends


def _merge(other: dict[str, Any], known: dict[str, Any], origins: _Origins) -> None:
    known["aliases"] += (other["name"], *other["aliases"])
    if "known_by" in known and "known_by" in other:
        known["known_by"] += other["known_by"]
    for field in other.keys() - known.keys() - {"same_as"}:
        known[field] = other[field]
        origins[known["id"], field] = origins[other["id"], field]
