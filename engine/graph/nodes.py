"""What a projection hands to a store."""

import marshal
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from storygraph.engine.record.folder import digest


class Address(NamedTuple):
    label: str
    key: str


class Edge(NamedTuple):
    type: str
    start: Address
    end: Address
    properties: dict[str, Any]


@dataclass
class WholeNode:
    """A node and the edges that it owns. They are written together, whenever their digest changes."""

    address: Address
    properties: dict[str, Any]
    edges: list[Edge] = field(default_factory=list)

    def digest(self) -> str:
        return _digest_of((self.properties, [(e.type, *e.start, *e.end, e.properties) for e in self.edges]))


@dataclass
class DeferredNode:
    """A node that is made only if the store lacks it. So its digest is that of `makings`: all that it is made from."""

    address: Address
    makings: Any
    make: Callable[[], WholeNode]

    def digest(self) -> str:
        return _digest_of(self.makings)

    @cached_property
    def _whole(self) -> WholeNode:
        return self.make()

    @property
    def properties(self) -> dict[str, Any]:
        return self._whole.properties

    @property
    def edges(self) -> list[Edge]:
        return self._whole.edges


Node: TypeAlias = WholeNode | DeferredNode

BIBLE = Address("Bible", "bible")


def source(scene: str | None) -> Address:
    return BIBLE if scene is None else Address("Scene", scene)


def _digest_of(plain: Any) -> str:
    # Faster than repr. Unlike later versions, version 2 gives equal values equal bytes.
    return digest(marshal.dumps(plain, 2))
