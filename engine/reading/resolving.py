"""A name resolves to a known entity before it makes a new one."""

from collections.abc import Iterable
from itertools import count

from storygraph.engine.record.names import Names
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Story
from storygraph.schema.entities import Declaration, Kind
from storygraph.schema.facts import ACTORS
from storygraph.schema.fields import MAX_ID_LENGTH, to_id
from storygraph.schema.replies import ReadEntity


class Resolver:
    """`story` already holds the scene that is being read."""

    def __init__(self, story: Story, page: Page, proposed: Iterable[ReadEntity] = ()) -> None:
        self._cast, self._page = story.cast, page
        self._names = Names(story.cast.entities.values())
        self._scenes = {*story.scenes, *story.cut, *(s.id for s in story.plan.scenes)}
        self._meant: dict[str, str] = {}  # a model's id or name for an entity, and the id that it gets
        self._new: dict[str, Declaration] = {}
        self._aliases: list[Declaration] = []
        self._used: set[str] = set()
        taken = [(entity, self._take(entity)) for entity in proposed]
        for entity, key in taken:
            around = self.id_of(entity.inside, ("place",)) if entity.kind == "place" else None
            if key in self._new and around and key not in self.within(around):
                self._new[key] = self._new[key].model_copy(update={"inside": around})
            knowers = [self.id_of(who, ACTORS) for who in entity.known_by]
            # A list with a knower missing would accuse that knower later.
            if key in self._new and entity.kind == "secret" and knowers and all(knowers):
                self._new[key] = self._new[key].model_copy(update={"known_by": tuple(dict.fromkeys(knowers))})

    def id_of(self, name: str, kinds: tuple[Kind, ...]) -> str | None:
        for key in (self._meant.get(to_id(name)), self._known(name, kinds)):
            if key and self._kind(key) in kinds:
                self._used.add(key)
                return key
        return None

    def declared_id(self, name: str, kinds: tuple[Kind, ...]) -> str | None:
        """Like `id_of`, but it brings no entity into the story that would not be there anyway."""
        used = set(self._used)
        key, self._used = self.id_of(name, kinds), used
        return None if self.is_new(key) and all(entry.id != key for entry in self.declarations()) else key

    def within(self, place: str) -> list[str]:
        """It, and every place around it."""
        entry = self._new.get(place) or self._cast[place]
        return [entry.id, *(self.within(entry.inside) if entry.inside else ())]

    def is_new(self, key: str | None) -> bool:
        return key in self._new

    def declarations(self) -> list[Declaration]:
        return [entry for key, entry in self._new.items() if key in self._used or self._page.find(entry.name or "")] + (
            self._aliases
        )

    def _kind(self, key: str) -> Kind | None:
        return self._new[key].kind if key in self._new else self._cast[key].kind

    def _known(self, name: str, kinds: tuple[Kind, ...]) -> str | None:
        if not name:
            return None
        if (key := self._cast.ids.get(to_id(name))) and self._cast[key].kind in kinds:
            return key
        found = {self._names.resolve(name, kind) for kind in kinds} - {None}
        return found.pop() if len(found) == 1 else None

    def _take(self, entity: ReadEntity) -> str | None:
        name, guess = " ".join(entity.name.split()), to_id(entity.id) or to_id(entity.name)
        if not guess or guess in self._meant:
            return None
        same_id = self._cast.ids.get(guess)
        key = same_id if same_id and self._cast[same_id].kind == entity.kind else self._known(name, (entity.kind,))
        # An alias must be in the prose, and must not already mean someone.
        given = (alias for alias in entity.aliases if self._page.find(alias) and not self._names.resolve(alias))
        aliases = tuple(dict.fromkeys(alias for alias in given if alias != name and not alias.islower()))
        if key is None:
            key = self._meant.get(to_id(name))
        if key is None or self._kind(key) != entity.kind:
            key = self._free_id(guess, entity.kind)
            about = " ".join(entity.description.split()) or None
            self._new[key] = Declaration(
                id=key, kind=entity.kind, name=name or guess, aliases=aliases, description=about
            )
        elif aliases and key not in self._new:
            self._aliases.append(Declaration(id=key, aliases=aliases))
        self._meant[guess] = key
        self._meant.setdefault(to_id(name) or guess, key)
        return key

    def _free_id(self, guess: str, kind: Kind) -> str:
        stem = guess[: MAX_ID_LENGTH - 16].rstrip("-")
        choices = (guess if n == 0 else f"{stem}-{kind}" if n == 1 else f"{stem}-{kind}-{n}" for n in count())
        taken = (self._cast.ids, self._new, self._scenes if kind == "event" else ())
        return next(key for key in choices if not any(key in ids for ids in taken))
