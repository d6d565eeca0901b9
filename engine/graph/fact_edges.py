"""The edges that one fact comes to."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from storygraph.engine.graph.moments import SCENE_SPAN, within_scene
from storygraph.engine.graph.nodes import Address, Edge, source
from storygraph.engine.graph.passages import Passage
from storygraph.engine.graph.reckoning import figures
from storygraph.engine.graph.traits import compared_words, trait_key, value_words
from storygraph.engine.record.story import Origin
from storygraph.schema.facts import ACTORS, Verb

# Each verb's edge, and the edge's own properties with the fact's fields that fill them.
_EDGES: dict[Verb, tuple[str, dict[str, str]]] = {
    "acts": ("ACTS_IN", {}),
    "mentioned": ("MENTIONED_IN", {}),
    "moves": ("MOVES_TO", {}),
    "dies": ("DIES_IN", {}),
    "revives": ("REVIVES_IN", {}),
    "gets": ("HOLDS", {"shared": "shared"}),
    "loses": ("LOSES", {}),
    "uses": ("USES", {}),
    "destroyed": ("DESTROYED_IN", {}),
    "restored": ("RESTORED_IN", {}),
    "trait": ("DESCRIBED_IN", {"trait": "key", "value": "value", "change": "change", "many": "many"}),
    "relates": ("RELATES_TO", {"relation": "as_", "ends": "ends", "sole": "sole"}),
    "learns": ("KNOWS", {}),
    "acts_on": ("ACTS_ON", {}),
    "unaware": ("UNAWARE_OF", {}),
    "forgets": ("FORGETS", {}),
    "revealed": ("REVEALED_IN", {}),
    "happens": ("HAPPENS_IN", {}),
    "precedes": ("PRECEDES", {}),
    "causes": ("CAUSES", {}),
    "thread": ("ADVANCES_IN", {"status": "status"}),
    "motif": ("RECURS_IN", {}),
    "meets": ("MEETS", {}),
    "enters": ("ENTERS", {}),
    "leaves": ("LEAVES", {}),
    "put": ("PUT_IN", {}),
    "found": ("FOUND_IN", {"change": "change"}),
    "scheduled": ("SCHEDULED_IN", {}),
    "cancelled": ("CANCELLED_IN", {}),
}


class Roll(NamedTuple):
    """The entities that some facts name, by their ids as written."""

    addresses: Mapping[str, Address]
    names: dict[str, str]
    language: str


class SceneTime(NamedTuple):
    at: int
    earlier: list[int]
    backstory: int  # the first `at` for its past facts


def cited(origin: Origin) -> dict[str, Any]:
    return {"scene": origin.scene, "file": origin.file, "line": origin.line}


def fact_edges(passage: Passage, when: SceneTime, roll: Roll) -> Iterator[Edge]:
    fact, scene, names = passage.fact, passage.origin.scene, roll.names
    start, earlier, backstory = when
    if fact.past and scene:
        at, earlier = backstory + passage.told % SCENE_SPAN, []
    else:
        at = start + passage.told % SCENE_SPAN
        earlier = within_scene(earlier, start, at)
    common = {
        "verb": fact.fact,
        "says": fact.sentence(names),
        "told": passage.told,
        "at": at,
        "earlier": earlier,
        "past": fact.past or scene is None,
        "quote": passage.quote,
        "stale": passage.stale,
        "recorded_by": passage.recorded_by,
        **cited(passage.origin),
    }
    subject = roll.addresses[fact.subject]
    if passage.mode != "real":
        speaker = {"speaker": names[passage.by] if passage.by else None}
        about = [roll.addresses[named].key for _, named, _ in fact.references()]
        yield Edge(f"{passage.mode.upper()}_IN", subject, source(scene), common | speaker | {"about": about})
        return
    edge_type, fields = _EDGES[fact.fact]
    end = roll.addresses[other] if (other := fact.other) else source(scene)
    own = {name: getattr(fact, field) for name, field in fields.items()}
    if fact.key and fact.value:
        own |= {"trait_key": trait_key(fact.key), "value_words": compared_words(fact.key, fact.value)}
    if fact.key or fact.when:
        own |= figures(fact, roll.language)
    if fact.as_:
        own["role"] = " ".join(value_words(fact.as_))
    if fact.fact == "meets":
        # By the ids as written, since someone in disguise is met afresh under their own name.
        own["pair"] = " ".join(sorted([fact.subject, fact.to or ""]))
    if fact.fact == "learns":
        own = {"untold": False, "teller": names[fact.from_] if fact.from_ else None}
        if fact.from_ and roll.addresses[fact.from_].label.lower() in ACTORS:
            tells = {"says": f"{names[fact.from_]} tells {names[fact.subject]} “{names[fact.what or '']}”"}
            yield Edge("TELLS", roll.addresses[fact.from_], end, common | tells | {"hearer": names[fact.subject]})
    yield Edge(edge_type, subject, end, common | own)
