"""`structural/wiki/`: a linked page for each entity, gathering what the other notes say of it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib import parse

import yaml

from storygraph.engine.exchange import promises
from storygraph.engine.exchange.book import Book, Entity, Fact, Scene, grouped
from storygraph.engine.exchange.knowledge import Knowledge
from storygraph.engine.exchange.markup import one_line
from storygraph.engine.exchange.sequence import Sequence
from storygraph.engine.exchange.standing import Relation, Standing
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.record.folder import digest

# No id holds an underscore, so no entity's page can have this name.
INDEX = "_index.md"

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)[0-9¹²³]")
# A file's name has at most 255 bytes, and one that is set aside needs some more.
_LONGEST_STEM = 200


@dataclass
class Appearance:
    """An entity's part in one scene."""

    roles: list[str] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)


def wiki_pages(graph: StoryGraph) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each page's file name, its template, and what fills that."""
    book = Book(graph, depth=2)
    entities = [entity for alike in book.kinds.values() for entity in alike]
    files = file_names(entity.key for entity in entities)
    for entity in entities:
        entity.page = parse.quote(files[entity.key])
    sequence = Sequence(book)
    standing = Standing(book, sequence)
    knowledge, owed = Knowledge(book, sequence, standing), promises.Promises(book)
    minds = {mind.who: mind for mind in knowledge.minds()}
    secrets = {secret.entity: secret for secret in knowledge.secrets}
    threads = {promise.entity: promise for promise in owed.threads}
    within = grouped(book.kinds["place"], lambda place: place.inside)
    relations: defaultdict[Entity, list[Relation]] = defaultdict(list)
    for relation in standing.relations:
        for end in {relation.who, relation.to}:
            relations[end].append(relation)
    appearances = _appearances(book)

    common = {"book": book, "sequence": sequence, "standing": standing, "linked": linked}
    for entity in entities:
        particulars = {
            "entity": entity,
            "front_matter": _front_matter(entity.kind, [entity.plain_name, *entity.plain_aliases]),
            "mind": minds.get(entity),
            "secret": secrets.get(entity),
            "promise": threads.get(entity),
            "relations": relations[entity],
            "within": within[entity],
            "appearances": sorted(appearances[entity].items(), key=lambda pair: pair[0].index if pair[0] else -1),
        }
        yield files[entity.key], "wiki-page", common | particulars
    yield INDEX, "wiki-index", common | {"front_matter": _front_matter("index", [book.plain_title])}


def file_names(keys: Iterable[str]) -> dict[str, str]:
    """An id is already free of what Windows forbids in a name. What is left is devices, length and letter case."""
    names = {}
    for alike in grouped(keys, folded).values():
        for key in alike:
            stem = key.encode()[:_LONGEST_STEM].decode(errors="ignore")
            if stem != key or len(alike) > 1:
                stem += f"_{digest(key.encode())[:8]}"
            names[key] = f"{stem}_.md" if _WINDOWS_DEVICE.fullmatch(stem) else f"{stem}.md"
    return names


def folded(name: str) -> str:
    """The same for two names that Windows or macOS takes for one, such as `straße` and `strasse`."""
    return unicodedata.normalize("NFC", name.upper().casefold())


def linked(fact: Fact, here: Entity) -> str:
    """The fact's sentence, with the others whom it names as links."""
    if fact.verb == "thread":
        return fact.term
    # A secret's name is a whole sentence, and its own page has that as a heading.
    says = fact.says.replace(f"“{here.name}”", "it") if here.kind == "secret" else fact.says
    # `here` is matched too, so that no shorter name is found inside its own.
    names = {entity.name: str(entity) for entity in (fact.other, fact.subject) if entity} | {here.name: here.name}
    if len(names) == 1:
        return says
    any_name = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))
    return re.sub(rf"(?<![\w!\\])(?:{any_name})(?!\w)", lambda found: names.pop(found[0], found[0]), says)


def _front_matter(tag: str, names: list[str]) -> str:
    aliases = [name for name in dict.fromkeys(map(one_line, names)) if name]
    return f"---\n{yaml.safe_dump({'aliases': aliases, 'tags': [tag]}, allow_unicode=True, width=2**20)}---"


def _appearances(book: Book) -> defaultdict[Entity, defaultdict[Scene | None, Appearance]]:
    """What the bible says is under None."""
    found: defaultdict[Entity, defaultdict[Scene | None, Appearance]] = defaultdict(lambda: defaultdict(Appearance))
    for scene in book.scenes:
        if scene.pov:
            found[scene.pov][scene].roles.append("point of view")
        if scene.place:
            found[scene.place][scene].roles.append("the setting")
        for who in scene.cast:
            found[who][scene].roles.append("on stage")
    for fact in sorted([*book.facts, *book.unreal], key=lambda fact: fact.told):
        # A secret's page has the hearer's side of a telling, and lists who knows it untold.
        if fact.untold or (fact.verb == "acts" and fact.mode == "real" and not fact.quote):
            continue
        for entity in {fact.subject} if fact.verb == "tells" else {fact.subject, fact.other or fact.subject}:
            found[entity][fact.scene].facts.append(fact)
    return found
