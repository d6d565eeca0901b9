"""A model's bible joined to what stands. A slip with one plain remedy is mended, and any other is refused."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from storygraph.engine.planning.papers import plain
from storygraph.engine.planning.structures import Measure, last_written
from storygraph.engine.record.story import Story
from storygraph.schema.entities import INNER_LIFE, KINDS, Declaration, Kind, Route
from storygraph.schema.facts import ACTORS, Bible, Fact
from storygraph.schema.fields import MAX_ID_LENGTH, to_id
from storygraph.schema.groundwork import DraftBible, Named, Person, Place, Secret, Thing, Thread

MAX_ENTRIES = 400
_MOST_FAULTS = 8
_SHOWN = ("description", "want", "conflict", "voice")
# A shorter name is a label, such as "the will", and not the secret itself.
_TELLING = 16


class Enrolment:
    """`bible` is the story's with the draft added, and `mended` says how. Raises a ValueError meant for the model."""

    def __init__(self, story: Story, draft: DraftBible, measure: Measure) -> None:
        self._story, self._chapters, self._closed = story, measure.last, not measure.structure.open_ended
        self.mended: list[str] = []
        self._faults: list[str] = []
        self._entries: dict[str, dict[str, Any]] = {key: one.as_written() for key, one in story.cast.entities.items()}
        self._meant: dict[tuple[str, Kind], str] = {
            (key, story.cast[key].kind): to for key, to in story.cast.ids.items()
        }
        listed = list(_listed(draft))
        if len(listed) > MAX_ENTRIES:
            raise ValueError(f"Give at most {MAX_ENTRIES} entries in all.")
        drafted = [(self._enrol(kind, entry), entry) for kind, entry in listed]
        for key, entry in drafted:
            self._entries[key] = self._entries[key] | {
                field: value for field, value in self._fields(key, entry).items() if field not in self._entries[key]
            }
        self._require_substance(drafted)
        self._require_discretion(drafted)
        if self._faults:
            raise ValueError(" ".join(list(dict.fromkeys(self._faults))[:_MOST_FAULTS]))
        standing = story.bible.content
        self.bible = Bible(
            entities=self._declarations(),
            routes=(*standing.routes, *self._routes(draft)),
            facts=(*standing.facts, *self._facts(drafted)),
        )

    def _enrol(self, kind: Kind, entry: Named) -> str:
        name = plain(entry.name)
        guess = to_id(entry.id) or to_id(name) or kind
        key = self._meant.get((guess, kind))
        if key and not self._stands(key) and to_id(self._entries[key]["name"]) != to_id(name):
            self._faults.append(f"Two entries have the id '{entry.id}'. Give each its own, and use it throughout.")
        elif not key:
            namesakes = self._called(name, (kind,), aliases=False) or list(
                filter(self._stands, self._called(name, (kind,)))
            )
            key = namesakes[0] if len(namesakes) == 1 else None
        if key is None:
            key = self._free_id(guess, kind)
            self._entries[key] = {"id": key, "kind": kind, "name": name}
            if key != guess:
                self.mended.append(f"the id '{guess}' was taken, so {name} has '{key}'")
        elif not self._stands(key):
            self.mended.append(f"{name} was listed twice, and is one entry")
        self._meant[guess, kind] = key
        return key

    def _stands(self, key: str) -> bool:
        return key in self._story.cast.ids

    def _free_id(self, guess: str, kind: Kind) -> str:
        stem = guess[: MAX_ID_LENGTH - 16].rstrip("-")
        choices = (guess if n == 0 else f"{stem}-{kind}" if n == 1 else f"{stem}-{kind}-{n}" for n in count())
        return next(key for key in choices if key not in self._entries and not self._stands(key))

    def _called(self, name: str, kinds: Sequence[Kind], aliases: bool = True) -> list[str]:
        def names(entry: dict[str, Any]) -> list[str]:
            return [entry["name"], *(entry.get("aliases", ()) if aliases else ())]

        entries = (entry for entry in self._entries.values() if entry["kind"] in kinds)
        return [entry["id"] for entry in entries if to_id(name) and to_id(name) in map(to_id, names(entry))]

    def _find(self, named: str, kinds: Sequence[Kind]) -> str | None:
        by_id = [key for kind in kinds if (key := self._meant.get((to_id(named), kind)))]
        called = self._called(named, kinds)
        return by_id[0] if by_id else called[0] if len(called) == 1 else None

    def _link(self, named: str, kinds: Sequence[Kind], what: str) -> str | None:
        """For a link that the bible can do without."""
        if not (key := self._find(named, kinds)) and named:
            self.mended.append(f"{what} was left out, as '{plain(named)}' is no known {kinds[0]}")
        return key

    def _fields(self, key: str, entry: Named) -> dict[str, Any]:
        texts = ("description", *INNER_LIFE) if isinstance(entry, Person) else ("description",)
        fields: dict[str, Any] = {field: plain(getattr(entry, field)) or None for field in texts}
        if isinstance(entry, Person):
            # One letter or syllable would be found all through the prose.
            free = (plain(alias) for alias in entry.aliases if len(to_id(alias)) > 1 and not self._called(alias, KINDS))
            fields["aliases"] = tuple(dict.fromkeys(free)) or None
        elif isinstance(entry, Place):
            around = self._link(entry.inside, ("place",), f"the place around '{key}'")
            if around and key in self._within(around):
                self.mended.append(f"'{key}' was not put inside '{around}', as that runs in a circle")
            else:
                fields["inside"] = around
        elif isinstance(entry, Secret):
            knowers = {who: self._find(who, ACTORS) for who in entry.known_by}
            # To leave a knower out would accuse them later.
            self._faults += (
                f"The secret '{key}' is known by '{who}', which is not the id of a character or a group."
                for who, found in knowers.items()
                if not found
            )
            fields["known_by"] = tuple(dict.fromkeys(filter(None, knowers.values())))
            fields["reveal_in"] = self._fitted(key, "reveal_in", entry.reveal_in)
        elif isinstance(entry, Thread):
            importance = self._entries[key].get("importance", entry.importance)
            due = self._chapters if entry.due is None and importance == "major" and self._closed else entry.due
            # A deadline in a chapter that is already written could never be met.
            if due is not None and min(due, self._chapters) <= (written := last_written(self._story)) > 0:
                due = self._chapters if self._chapters > written else None
            fields |= {"importance": importance, "due": None if due is None else self._fitted(key, "due", due)}
        return {field: value for field, value in fields.items() if value is not None}

    def _fitted(self, key: str, field: str, chapter: int) -> int:
        fitted = min(max(chapter, 1), self._chapters)
        if fitted != chapter and field not in self._entries[key]:
            self.mended.append(f"`{field}` of '{key}' was moved from chapter {chapter} to {fitted}")
        return fitted

    def _within(self, place: str) -> list[str]:
        around = self._entries[place].get("inside")
        return [place, *(self._within(self._story.cast.ids.get(around, around)) if around else ())]

    def _require_substance(self, drafted: list[tuple[str, Named]]) -> None:
        kinds = {entry["kind"] for entry in self._entries.values()}
        wanted = ("character", "place") if self._story.settings.finished else ("character", "place", "thread")
        self._faults += (f"The bible needs at least one {kind}." for kind in wanted if kind not in kinds)
        for key, entry in drafted:
            is_living = isinstance(entry, Person) and not entry.dead
            if is_living and (lacking := [field for field in INNER_LIFE if field not in self._entries[key]]):
                self._faults.append(f"The character '{key}' needs: {', '.join(lacking)}.")

    def _require_discretion(self, drafted: list[tuple[str, Named]]) -> None:
        """A brief leaves out a line that quotes a secret, and with it all else that the line says."""
        secrets = [entry for entry in self._entries.values() if entry["kind"] == "secret"]
        telling = {
            words: one["id"]
            for one in secrets
            if len((words := one["name"].casefold().rstrip(".。")).encode()) >= _TELLING
        }
        for key, entry in drafted:
            for field in () if isinstance(entry, Secret) else ("name", *_SHOWN):
                text = plain(getattr(entry, field, ""))
                if text == self._entries[key].get(field):
                    self._faults += (
                        f"The {field} of '{key}' gives away the secret '{secret}'. Say only what anyone could see."
                        for words, secret in telling.items()
                        if words in text.casefold()
                    )

    def _declarations(self) -> tuple[Declaration, ...]:
        """What stands keeps its place, and gains only the fields that it lacked."""
        known = {key: entity.as_written() for key, entity in self._story.cast.entities.items()}
        added = {
            key: {field: value for field, value in entry.items() if field not in known.get(key, ())}
            for key, entry in self._entries.items()
        }
        standing = [
            Declaration.model_validate(entry.as_written() | added.pop(entry.id, {}))
            for entry in self._story.bible.content.entities
        ]
        # What a scene brought in stays the scene's, or briefs before it would know of it.
        gained = {
            key: {f: v for f, v in fields.items() if f in INNER_LIFE} for key, fields in added.items() if key in known
        }
        new = (Declaration.model_validate({"id": key, **fields}) for key, fields in (added | gained).items() if fields)
        return (*standing, *new)

    def _routes(self, draft: DraftBible) -> Iterator[Route]:
        ids = self._story.cast.ids
        joined = {frozenset(ids[place] for place in route.between) for route in self._story.bible.content.routes}
        for way in draft.routes:
            one, other = (self._link(end, ("place",), "a route") for end in (way.from_, way.to))
            if not one or not other or frozenset((one, other)) in joined:
                continue
            # A route holds for every place inside its ends.
            if one in self._within(other) or other in self._within(one):
                self.mended.append(f"the route from '{one}' to '{other}' was left out, as one lies in the other")
            elif not 0 <= way.hours < float("inf"):
                self.mended.append(f"the route from '{one}' to '{other}' was left out, as it takes {way.hours} hours")
            else:
                joined.add(frozenset((one, other)))
                yield Route(between=(one, other), hours=way.hours)

    def _facts(self, drafted: list[tuple[str, Named]]) -> Iterator[Fact]:
        """The author's word on a matter, or a scene's, outranks the model's."""
        story = self._story

        def matter(fact: Fact) -> tuple[str | None, ...]:
            one, other = (story.cast.ids.get(key or "", key) for key in (fact.subject, fact.other))
            if fact.fact == "relates":
                return fact.fact, one, other, (fact.as_ or "").casefold()
            return (fact.fact, other) if fact.fact == "gets" else (fact.fact, one, (fact.key or "").casefold())

        told = (fact for scene in story.scenes.values() for fact in scene.facts.facts)
        settled = set(map(matter, (*story.bible.content.facts, *told)))
        for key, entry in drafted:
            for fact in self._facts_of(key, entry):
                if matter(fact) not in settled:
                    settled.add(matter(fact))
                    yield fact

    def _facts_of(self, key: str, entry: Named) -> Iterator[Fact]:
        if isinstance(entry, Thing) and (holder := self._link(entry.holder, (*ACTORS, "place"), f"who has '{key}'")):
            yield Fact(fact="gets", who=holder, what=key)
        if not isinstance(entry, Person):
            return
        for trait in entry.traits:
            if trait.key and trait.value:
                yield Fact(fact="trait", who=key, key=plain(trait.key), value=plain(trait.value))
        for tie in entry.relations:
            other = self._link(tie.to, (*ACTORS, "place", "object"), f"a relation of '{key}'")
            if other and other != key and tie.as_:
                yield Fact.model_validate({"fact": "relates", "who": key, "to": other, "as": plain(tie.as_)})
        if entry.dead and not self._stands(key):
            yield Fact(fact="dies", who=key)


def _listed(draft: DraftBible) -> Iterator[tuple[Kind, Named]]:
    lists: dict[Kind, Sequence[Named]] = {
        "character": draft.characters,
        "group": draft.groups,
        "place": draft.places,
        "lore": draft.lore,
        "object": draft.objects,
        "secret": draft.secrets,
        "thread": draft.threads,
        "motif": draft.motifs,
    }
    return ((kind, entry) for kind, entries in lists.items() for entry in entries)
