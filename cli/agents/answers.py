"""A tool's result, cut to a size that leaves an agent room to work, and saying what was cut."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass
from typing import Any

from storygraph.engine.length import estimate_tokens

# Clients cut or refuse a result from about 10,000 tokens up.
MOST_TOKENS = 10_000
MOST_BYTES = 50_000
_LONGEST_TEXT = 2_000
_LONGEST_LIST = 200


def fits(text: str) -> bool:
    return len(text.encode(errors="replace")) <= MOST_BYTES and estimate_tokens(text) <= MOST_TOKENS


def as_text(text: str) -> str:
    kept = text
    while not fits(kept + " " * 100):
        kept = kept[: min(MOST_BYTES, len(kept) * 9 // 10)]
    return text if kept == text else f"{kept}\n[{len(text) - len(kept):,} more characters are left out]"


def as_json(value: Any) -> str:
    """The longest list gives way first, and ends with a count of what it has lost."""
    data = _plain(value)
    wholes = {id(entries): len(entries) for entries in _lists(data)}
    for entries in _lists(data):
        del entries[_LONGEST_LIST:]
    while not fits(text := _dumped(_marked(data, wholes))):
        if not (lists := [entries for entries in _lists(data) if len(entries) > 1]):
            return as_text(text)
        longest = max(lists, key=lambda entries: len(_dumped(entries)))
        del longest[len(longest) * 2 // 3 :]
    return text


def paged(name: str, entries: Sequence[Any], offset: int, **more: Any) -> str:
    """As many entries from `offset` as fit, and where the next page begins."""
    shown = _plain(entries[offset : offset + _LONGEST_LIST])
    while True:
        end = offset + len(shown)
        page = {"total": len(entries), "next_offset": end if end < len(entries) else None, **more, name: shown}
        if len(shown) <= 1 or fits(_dumped(_plain(page))):
            return as_json(page)
        shown = shown[: len(shown) * 2 // 3]


def _plain(value: Any) -> Any:
    """Without the fields of our own that say nothing. A query's rows keep their nulls."""
    if hasattr(value, "as_json") or is_dataclass(value):
        fields = value.as_json() if hasattr(value, "as_json") else vars(value)
        return {key: _plain(inner) for key, inner in fields.items() if inner not in (None, "", (), [], {})}
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        return value[: _LONGEST_TEXT - 1] + "…"
    return value


def _lists(data: Any) -> Iterator[list[Any]]:
    if isinstance(data, list):
        yield data
    for inner in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _lists(inner)


def _marked(data: Any, wholes: dict[int, int]) -> Any:
    if isinstance(data, dict):
        return {key: _marked(inner, wholes) for key, inner in data.items()}
    if not isinstance(data, list):
        return data
    lost = wholes[id(data)] - len(data)
    return [_marked(inner, wholes) for inner in data] + [f"[{lost:,} more are left out]"] * bool(lost)


def _dumped(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str)
