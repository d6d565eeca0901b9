"""The ids by which one part of a story names entities and scenes."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from storygraph.schema.entities import Declaration
from storygraph.schema.facts import Fact
from storygraph.schema.fields import Part
from storygraph.schema.literary import Literary, entity_of
from storygraph.schema.plan import PlannedScene

P = TypeVar("P", bound=Part)

# A fact or a route means nothing without its ids; any other part can do without these.
_LINKS = (
    "where",
    "pov",
    "by",
    "cast",
    "reveals",
    "settles",
    "same_as",
    "inside",
    "known_by",
    "after",
    "before",
    "against",
)
_UNLINKED = ("read", "dropped")


def field_of(key: str) -> str:
    """A fact's field, from its key in a file: `from` gives `from_`."""
    return next((name for name, field in Fact.model_fields.items() if field.alias == key), key)


def ids_in(part: Part) -> Iterator[str]:
    if isinstance(part, Fact):
        yield from (named for _, named, _ in part.references())
        return
    if isinstance(part, Literary):
        yield from filter(None, (entity_of(sort, note) for sort, _, note in part.notes()))
        return
    for name, value in part:
        for inner in () if name in _UNLINKED else value if isinstance(value, tuple) else (value,):
            if isinstance(inner, Part):
                yield from ids_in(inner)
            elif inner and name in (*_LINKS, "between"):
                yield inner


def unlinked(part: P, is_gone: Callable[[str, str], bool]) -> P:
    """Without the links that it can spare. `is_gone` is given each one's field and id."""

    def kept(name: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(inner for inner in (kept(name, entry) for entry in value) if inner is not None)
        if isinstance(part, PlannedScene) and isinstance(value, Fact):
            return None if [key for key in ids_in(value) if is_gone(name, key)] else value
        if isinstance(value, Part):
            inner = value if isinstance(value, Fact) or name in _UNLINKED else unlinked(value, is_gone)
            return inner if inner.as_written() else None
        return None if name in _LINKS and value and is_gone(name, value) else value

    changes = {name: new for name, value in part if (new := kept(name, value)) != value}
    if isinstance(part, Declaration) and changes.get("known_by") == ():
        changes["known_by"] = None
    return part.model_copy(update=changes) if changes else part


def relinked(fact: Fact, ids: dict[str, str]) -> Fact:
    """The same fact, of the entities that `ids` gives in the place of its own."""
    changes = {field_of(key): ids[named] for key, named, _ in fact.references() if ids.get(named, named) != named}
    return fact.model_copy(update=changes) if changes else fact
