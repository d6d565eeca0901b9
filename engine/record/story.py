"""A story's files, loaded and checked."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

from storygraph.engine.record.documents import Document
from storygraph.engine.record.folder import digest, facts_file
from storygraph.schema.entities import Entity
from storygraph.schema.facts import Bible, SceneFacts
from storygraph.schema.plan import Plan
from storygraph.schema.settings import Settings


def prose_digest(prose: str) -> str:
    """The same for the same words, however the lines are wrapped."""
    return digest("".join(unicodedata.normalize("NFC", prose).split()).encode())[:12]


@dataclass(frozen=True)
class Scene:
    id: str
    chapter: int
    number: int
    file: str
    prose: str
    sheet: Document[SceneFacts] | None  # its facts file; None while it is unread

    @property
    def facts(self) -> SceneFacts:
        return self.sheet.content if self.sheet else SceneFacts()

    @property
    def facts_file(self) -> str:
        """Where its facts are, or will be."""
        return self.sheet.file if self.sheet else facts_file(self.id)

    @property
    def place(self) -> str:
        return f"{self.chapter}.{self.number}"

    @property
    def edited(self) -> bool:
        """Whether the prose has changed since a reader read it."""
        return self.facts.read is not None and self.facts.read.prose != prose_digest(self.prose)


@dataclass(frozen=True)
class Origin:
    """Where something is declared."""

    scene: str | None
    file: str
    line: int


@dataclass(frozen=True)
class Cast:
    """Every entity of the story, after `same_as` has merged those that are one."""

    entities: dict[str, Entity]
    ids: dict[str, str]  # each declared id, and the entity that it stands for
    origins: dict[tuple[str, str], Origin]  # by entity and key

    @cached_property
    def names(self) -> dict[str, str]:
        return {declared: self.entities[entity].name for declared, entity in self.ids.items()}

    def __getitem__(self, declared: str) -> Entity:
        return self.entities[self.ids[declared]]


@dataclass(frozen=True)
class Story:
    settings: Settings
    bible: Document[Bible]
    plan: Plan
    scenes: dict[str, Scene]  # in telling order
    cut: dict[str, Document[SceneFacts]]  # facts files whose scene is gone
    cast: Cast
