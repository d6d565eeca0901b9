"""All that stands about one entity at one moment."""

from collections.abc import Iterator
from dataclasses import dataclass

from storygraph.engine.exchange.book import grouped
from storygraph.engine.exchange.wording import related, worded
from storygraph.engine.graph.moments import LANE_SPAN, Lane, is_among
from storygraph.engine.graph.store import Row
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.graph.traits import trait_key
from storygraph.engine.lookup.index import Fact, Index, cite
from storygraph.engine.lookup.naming import find_entity
from storygraph.engine.lookup.notes import Citation, Note
from storygraph.engine.lookup.secrets import Secrets
from storygraph.engine.lookup.vantage import AsOf, Vantage
from storygraph.engine.lookup.whereabouts import (
    Custody,
    fate,
    last_sighting,
    location,
    object_location,
    place_in,
    resting_place,
)
from storygraph.schema.entities import INNER_LIFE
from storygraph.schema.facts import ACTORS
from storygraph.schema.when import When

_OFF_PAGE = Lane.OFF_PAGE * LANE_SPAN
_PASSING = ("acts", "mentioned", "uses", "tells", "motif", "enters", "leaves")


@dataclass(frozen=True)
class Profile:
    id: str
    kind: str
    name: str
    aliases: tuple[str, ...]
    description: str | None
    inner_life: dict[str, str]  # of a character: want, voice and the like, as declared
    declared: Citation
    as_of: AsOf
    alive: bool | None  # None if it is unknown, and for what has no life
    where: str | None  # the id of the place where they, or it, last were
    notes: tuple[Note, ...]


def profile(graph: StoryGraph, named: str, at: str | None = None) -> Profile:
    key = find_entity(graph.story, named)
    vantage = Vantage(Index(graph), at)
    entity, custody = vantage.index.entities[key], Custody(vantage)
    kind = entity["kind"]
    alive, state = fate(vantage, key)
    notes = [state] if kind in ("character", "object") or state.evidence else []
    if kind in ACTORS:
        notes += [location(vantage, key), *_mind(vantage, key)]
    else:
        notes += [*custody.of_thing(key), *_OF_KIND[kind](vantage, key)]
    notes += [*custody.of_holder(key), *_traits(vantage, key), *_relations(vantage, key)]
    notes += [*_hearsay(vantage, key), *_lapsed(vantage, key), *_scenes(vantage, key)]
    return Profile(
        key,
        kind,
        entity["name"],
        tuple(entity["aliases"] or ()),
        entity["description"],
        {field: entity[field] for field in INNER_LIFE if entity[field]},
        cite(entity),
        vantage.as_of,
        alive if kind in ACTORS else None,
        next((note.entity for note in notes if note.topic == "where"), None),
        tuple(notes),
    )


def _mind(vantage: Vantage, key: str) -> Iterator[Note]:
    for secret, one in Secrets(vantage).of(key):
        name = f"“{vantage.index.name(secret)}”"
        says = name if one.state in ("forgot", "unaware") else f"{name}: {one.how}"
        yield Note(one.state, says, (one.since,), secret, one.state != "may_know")


def _traits(vantage: Vantage, key: str) -> Iterator[Note]:
    index = vantage.index
    told = index.in_order(index.told[row["told"]] for row in vantage.world.ask("traits", [key]))
    for same_trait, facts in grouped(told, lambda fact: trait_key(fact.row["term"])).items():
        trait = facts[0].row["term"].lower()
        if same_trait == "age":
            # An age holds only for its own time, so one from a flashback or from backstory says nothing of this one.
            facts = [fact for fact in facts if not fact.backstory and _is_current(vantage, fact)][-1:]
        firsts = [same[0] for same in grouped(facts, lambda fact: fact.row["value"].casefold()).values()]
        # Values that disagree are all given: the checker says which is the slip.
        joint = ", " if any(fact.row["many"] for fact in facts) else " / "
        values = joint.join(fact.row["value"] for fact in firsts)
        if firsts:
            yield Note("traits", f"{trait}: {values}", tuple(dict.fromkeys(fact.citation for fact in firsts)))


def _is_current(vantage: Vantage, fact: Fact) -> bool:
    return fact.scene in (None, vantage.scene) or vantage.index.scenes[fact.scene or ""]["tense"] != "flashback"


def _relations(vantage: Vantage, key: str) -> Iterator[Note]:
    index = vantage.index

    def tie(fact: Fact) -> tuple[frozenset[str | None], str]:
        return frozenset((fact.subject, fact.other)), fact.row["term"].casefold()

    told = index.in_order(index.told[row["told"]] for row in vantage.world.ask("relations", [key]))
    for turns in grouped(told, tie).values():
        fact = next(turn for turn in turns if turn.row["ends"] == turns[-1].row["ends"])
        other = fact.other if fact.subject == key else fact.subject
        says = related(index.name(fact.subject), fact.row["term"], index.name(fact.other), fact.row["ends"])
        evidence = [fact.citation]
        if end := vantage.world.gone.get(other or ""):
            evidence.append(index.told[end["told"]].citation)
            says += f"; {index.name(other)} is {'dead' if end['verb'] == 'dies' else 'destroyed'}"
        sure = len({turn.row["ends"] for turn in turns}) == 1
        says += "" if sure else "; whether it began or ended last is unknown"
        yield Note("relations", says, tuple(evidence), other, sure)


def _hearsay(vantage: Vantage, key: str) -> Iterator[Note]:
    index = vantage.index

    def gist(row: Row) -> tuple[str, str]:
        # Such an edge keeps only its sentence, and none of its fact's own fields.
        bare = row | dict.fromkeys(("term", "value", "change", "many"))
        says = worded(bare, index.name(row["subject"]), None)
        if row["edge"] == "IMAGINED_IN":
            return "imagined", says
        return "claimed", says + (f", according to {row['speaker']}" if row["speaker"] else "")

    rows = index.graph.rows("lookup/hearsay", key=key, now=vantage.world.now)
    for (topic, says), same in grouped(rows, gist).items():
        yield Note(topic, says, tuple(map(cite, same)), certain=False)


def _lapsed(vantage: Vantage, key: str) -> Iterator[Note]:
    """A death whose sentence was reworded no longer counts, and that must not pass for a recovery."""
    index = vantage.index
    stale = (fact for fact in index.recorded if not fact.counts and key in (fact.subject, fact.other))
    for fact in vantage.so_far(fact for fact in stale if fact.verb not in _PASSING):
        yield Note("stale", index.says(fact), (fact.citation,), certain=False)


def _scenes(vantage: Vantage, key: str) -> Iterator[Note]:
    index, kind = vantage.index, vantage.index.entities[key]["kind"]
    if kind == "place":
        real = (row for row in index.scenes.values() if row["mode"] == "real" and vantage.has_passed(row["at"]))
        verb, cited = "the setting of", [index.cite_scene(r["key"]) for r in real if key in index.around(r["place"])]
    elif kind in ACTORS:
        verb, cited = "on stage in", [f.citation for f in index.on_stage(key).values() if vantage.has_passed(f.at)]
    else:
        facts = [fact for fact in index.touching[key] if fact.scene and not fact.untold]
        # A motif, a thread and a secret belong to the telling.
        by_telling = kind in ("motif", "thread", "secret")
        facts = [fact for fact in facts if (fact.told < vantage.told if by_telling else vantage.has_passed(fact.at))]
        verb, cited = "comes up in", [same[0].citation for same in grouped(facts, lambda fact: fact.scene).values()]
    yield Note("scenes", f"{verb} {len(cited) or 'no'} scene{'s' * (len(cited) > 1)} so far", tuple(cited))


def _object(vantage: Vantage, key: str) -> Iterator[Note]:
    index = vantage.index
    yield from object_location(vantage, key)
    yield from _contents(vantage, key)
    if used := vantage.so_far(fact for fact in index.upon(key, "uses") if not fact.backstory):
        yield Note("last_used", f"by {index.name(used[-1].subject)}", (used[-1].citation,), used[-1].subject)


def _contents(vantage: Vantage, key: str) -> Iterator[Note]:
    index = vantage.index
    for thing in dict.fromkeys(fact.subject for fact in index.upon(key, "put", "found", "moves")):
        is_whole = index.entities[thing]["kind"] == "object" and thing not in vantage.world.gone
        if is_whole and (lies := resting_place(vantage, thing)) and lies.entity == key:
            yield Note("contains", index.name(thing), lies.evidence, thing)


def _place(vantage: Vantage, key: str) -> Iterator[Note]:
    index = vantage.index
    if outer := index.around(key)[1:]:
        yield Note("inside", ", in ".join(map(index.name, outer)), entity=outer[0])
    for inner in (row for row in index.entities.values() if row["inside"] == key):
        yield Note("contains", inner["name"], entity=inner["key"])
    yield from _contents(vantage, key)
    for route in vantage.world.ask("routes"):
        for here, there in ((route["one"], route["other"]), (route["other"], route["one"])):
            if here in index.around(key) and there not in index.around(key):
                hours = route["hours"]
                time = f"{hours * 60:g} minutes" if hours < 1 else f"{hours:g} hour{'s' * (hours != 1)}"
                yield Note("routes", f"at least {time} to {index.name(there)}", entity=there)
    for who, entity in index.entities.items():
        last = last_sighting(vantage, who) if entity["kind"] in ACTORS and who not in vantage.world.gone else None
        if last and key in index.around(place := place_in(vantage, last)):
            bound = last.verb == "moves"
            topic = "bound_here" if bound else "here" if last.scene == vantage.scene else "last_seen_here"
            says = entity["name"] + (f", {'for' if bound else 'at'} {index.name(place)}" if place != key else "")
            yield Note(topic, says, (last.citation,), who, certain=topic == "here")


def _event(vantage: Vantage, key: str) -> Iterator[Note]:
    index, event = vantage.index, vantage.index.entities[key]
    tellings, arranged = index.by(key, "happens"), vantage.so_far(index.by(key, "scheduled", "cancelled"))
    if event["at"] < _OFF_PAGE:
        shown = next(fact for fact in tellings if not fact.past)
        passed, ahead = vantage.has_passed(shown.at), vantage.is_ahead(shown)
        says = "has happened" if passed else "happens later" if ahead else "may be before or after this"
        yield Note("state", says, (shown.citation,), certain=passed or ahead)
        if place := index.setting(shown):
            yield Note("where", f"at {index.name(place)}", (shown.citation,), place)
    elif recalled := vantage.so_far(tellings):
        yield Note("state", "has happened, off the page", (recalled[0].citation,))
    elif arranged and arranged[-1].verb == "cancelled":
        yield Note("state", "called off or missed", (arranged[-1].citation,))
    elif _is_behind(vantage, key):
        yield Note("state", "has happened, off the page", (cite(event),))
    elif vantage.scene and is_among(index.scenes[vantage.scene]["at"], event["earlier"]):
        yield Note("state", "happens later, off the page", (cite(event),))
    else:
        yield Note("state", "off the page; whether it has happened yet is unknown", certain=False)
    if event["timing"]:
        yield Note("when", event["timing"], (cite(event),))
    yield from (Note("when", index.says(fact), (fact.citation,)) for fact in arranged if fact.verb == "scheduled")
    for link in (fact for fact in index.touching[key] if fact.verb in ("precedes", "causes")):
        yield Note("order", index.says(link), (link.citation,), link.other if link.subject == key else link.subject)


def _is_behind(vantage: Vantage, key: str) -> bool:
    """No scene's `earlier` lists an event off the page, so this goes by later events, by anchors and by dates."""
    index, story = vantage.index, vantage.index.graph.story
    at, when = index.entities[key]["at"], story.cast[key].when or When()
    shown = (row for row in index.entities.values() if row["kind"] == "event" and row["at"] < _OFF_PAGE)
    if any(vantage.has_passed(row["at"]) and is_among(at, row["earlier"]) for row in shown):
        return True
    for scene in story.scenes.values():
        then = scene.facts.when or When()
        by_day = when.day is not None and then.day is not None and when.day < then.day
        by_date = when.span and then.span and when.span[1] < then.span[0]
        anchored = when.before == scene.id or story.cast.ids.get(then.after or "") == key
        real = scene.facts.mode == "real"
        if (by_day or by_date or anchored) and real and vantage.has_passed(index.scenes[scene.id]["at"]):
            return True
    return False


def _secret(vantage: Vantage, key: str) -> Iterator[Note]:
    secrets = Secrets(vantage)
    people = secrets.people(key)
    if all(one.state != "knows" for one in people):
        yield Note("known_to", "nobody, as far as is recorded", certain=False)
    for one in people:
        topic = "known_to" if one.state == "knows" else one.state
        says = f"{one.name}{', now dead' * one.dead}: {one.how}"
        yield Note(topic, says, (one.since,), one.id, one.state != "may_know")
    yield secrets.reader(key)


def _thread(vantage: Vantage, key: str) -> Iterator[Note]:
    thread = vantage.index.entities[key]
    turns = [fact for fact in vantage.index.by(key, "thread") if fact.told < vantage.told]
    if turns and turns[-1].row["term"] in ("resolved", "abandoned"):
        state = turns[-1].row["term"]
    else:
        state = "open" if turns or thread["told"] < vantage.told else "not begun"
    due = f", due by the end of chapter {thread['due']}" if thread["due"] is not None else ""
    yield Note("state", f"{state}; {thread['importance']}{due}")
    yield from (Note("turns", turn.row["term"], (turn.citation,)) for turn in turns)


def _motif(vantage: Vantage, key: str) -> Iterator[Note]:
    if told := [fact for fact in vantage.index.by(key, "motif") if fact.told < vantage.told]:
        yield Note("last_used", f"“{told[-1].row['quote']}”" if told[-1].row["quote"] else "here", (told[-1].citation,))


_OF_KIND = {
    "object": _object,
    "lore": _object,
    "place": _place,
    "event": _event,
    "secret": _secret,
    "thread": _thread,
    "motif": _motif,
}
