"""The graph's labels, edge types and properties, as neomodel classes. Import it late: neomodel is slow to load."""

from typing import Any

from neomodel import (
    ArrayProperty,
    BooleanProperty,
    FloatProperty,
    IntegerProperty,
    RelationshipTo,
    StringProperty,
    StructuredNode,
    StructuredRel,
)

from storygraph.schema.literary import INWARD


class Edge(StructuredRel):
    """Every edge names the node whose file states it, and is written again when that node is."""

    owner = StringProperty(required=True)


class CitedEdge(Edge):
    """An edge that points at a passage, or at a line of YAML. One from the bible has no scene."""

    scene = StringProperty()
    file = StringProperty(required=True)
    line = IntegerProperty(required=True)
    quote = StringProperty()
    says = StringProperty(required=True)
    told = IntegerProperty(required=True)


class DoubtEdge(CitedEdge):
    """A doubt. `contradicts` is the other passage, if its reader quoted one."""

    contradicts = StringProperty()


class FactEdge(CitedEdge):
    """A fact, with its place in the telling and in story time, and who recorded it."""

    verb = StringProperty(required=True)
    at = IntegerProperty(required=True)
    earlier = ArrayProperty(IntegerProperty(), required=True)
    past = BooleanProperty(required=True)
    stale = BooleanProperty(required=True)
    recorded_by = StringProperty(required=True)


class UnrealEdge(FactEdge):
    """A fact that changes nothing in the world. `about` lists every entity that it names."""

    speaker = StringProperty()
    about = ArrayProperty(StringProperty(), required=True)


EDGES: dict[str, type[Edge]] = {}


def _edge(name: str, end: str, meaning: str, sort: type[Edge] = FactEdge, **properties: Any) -> RelationshipTo:
    # neomodel wants a class of its own for each edge type.
    namespace = {"__doc__": meaning, "__module__": __name__, **properties}
    metaclass: Any = type(sort)
    EDGES[name] = metaclass(name.title().replace("_", ""), (sort,), namespace)
    return RelationshipTo(f"{__name__}.{end}", name, model=EDGES[name])


def _flag() -> BooleanProperty:
    return BooleanProperty(required=True)


def _text() -> StringProperty:
    return StringProperty(required=True)


class _Scoped(StructuredNode):
    __abstract_node__ = True

    # neomodel keeps the name `id` for itself.
    uid = StringProperty(db_property="id", unique_index=True, required=True)
    story = StringProperty(index=True, required=True)
    name = StringProperty(required=True)


class _Projected(_Scoped):
    __abstract_node__ = True

    key = StringProperty(required=True)
    digest = StringProperty(required=True)


class Story(_Scoped):
    """The story as a whole, and which files and program its graph was made from. `browse` adds its findings."""

    files = StringProperty(required=True)
    program = StringProperty(required=True)
    findings = ArrayProperty(StringProperty())
    cited = ArrayProperty(StringProperty())
    findings_of = StringProperty()


class Chapter(_Projected):
    """A chapter that has at least one written scene."""

    number = IntegerProperty(required=True)
    summary = StringProperty()
    arc = StringProperty()


class Source(_Projected):
    """Where a fact is stated: a scene or the bible."""

    file = StringProperty(required=True)
    told = IntegerProperty(required=True)
    at = IntegerProperty(required=True)
    day_bounds = ArrayProperty(IntegerProperty())
    date_bounds = ArrayProperty(IntegerProperty())
    count_bounds = ArrayProperty(IntegerProperty())
    counted_from = StringProperty()
    line_from = IntegerProperty()
    days_passed = IntegerProperty()


class Bible(Source):
    """What stands as the story opens. It has the bounds of the first present scene."""

    finished = BooleanProperty(required=True)


class Scene(Source):
    """One file of the manuscript."""

    chapter = IntegerProperty(required=True)
    number = IntegerProperty(required=True)
    words = IntegerProperty(required=True)
    summary = StringProperty()
    mode = StringProperty(required=True)
    earlier = ArrayProperty(IntegerProperty(), required=True)
    tense = StringProperty(required=True)
    opens_line = BooleanProperty(required=True)
    timing = StringProperty()
    day = IntegerProperty()
    date = StringProperty()
    time = StringProperty()
    facts_file = StringProperty()
    when_line = IntegerProperty()
    edited = BooleanProperty(required=True)
    held = IntegerProperty(required=True)
    unbroken_from = IntegerProperty(required=True)
    instant = StringProperty()
    function = StringProperty()
    enables = StringProperty()
    understands = StringProperty()
    expects = StringProperty()
    wonders = StringProperty()
    surprise = StringProperty()

    in_chapter = _edge("IN_CHAPTER", "Chapter", "The scene belongs to the chapter.", Edge)
    next = _edge("NEXT", "Scene", "The second scene is told straight after the first.", Edge)
    set_in = _edge("SET_IN", "Place", "The scene takes place there.", Edge)
    seen_by = _edge("SEEN_BY", "Entity", "The scene is told from their point of view.", Edge)
    doubts = _edge("DOUBTS", "Source", "A reader doubted a passage, against another scene or its own.", DoubtEdge)
    repeats = _edge(
        "REPEATS",
        "Scene",
        "The scene repeats long runs of words, most of them from that one.",
        CitedEdge,
        words=IntegerProperty(required=True),
        percent=IntegerProperty(required=True),
        source_line=IntegerProperty(required=True),
        source_quote=_text(),
        reworded=_flag(),
    )
    marred = _edge("MARRED", "Scene", "Its own prose breaks off, or names a chapter.", CitedEdge, blemish=_text())
    misspells = _edge(
        "MISSPELLS",
        "Character",
        "The scene has a word that is one slip from their name.",
        CitedEdge,
        spelling=_text(),
        usual=_text(),
        both=_flag(),
    )
    shows_within = _edge(
        "SHOWS_WITHIN",
        "Entity",
        "The scene leaves them in this inner state.",
        CitedEdge,
        **{name: StringProperty() for name in INWARD},
    )
    shows_refusal = _edge("SHOWS_REFUSAL", "Entity", "They will not say, do or accept something there.", CitedEdge)
    transforms = _edge("TRANSFORMS", "Motif", "The scene changes what the motif means.", CitedEdge)
    owes = _edge(
        "OWES",
        "Scene",
        "The scene itself opens, touches, pays or drops an obligation.",
        CitedEdge,
        obligation=_text(),
        status=_text(),
        kind=StringProperty(),
        about=ArrayProperty(StringProperty()),
    )


class Paradox(_Projected):
    """Statements about time or about kinship that cannot all be true."""

    scene = StringProperty()
    cause = StringProperty(required=True)
    about = StringProperty(required=True)

    rests_on = _edge(
        "RESTS_ON", "Source", "One of the statements stands there.", CitedEdge, step=IntegerProperty(required=True)
    )


class Entity(_Projected):
    """Anyone or anything that the story names. `file` and `line` say where it is declared."""

    kind = StringProperty(required=True)
    aliases = ArrayProperty(StringProperty(), required=True)
    description = StringProperty()
    scene = StringProperty()
    file = StringProperty(required=True)
    line = IntegerProperty(required=True)
    told = IntegerProperty(required=True)

    mentioned_in = _edge("MENTIONED_IN", "Source", "It is spoken of or remembered there.")
    described_in = _edge(
        "DESCRIBED_IN",
        "Source",
        "It is given a trait there.",
        trait=_text(),
        value=_text(),
        trait_key=_text(),
        value_words=ArrayProperty(StringProperty(), required=True),
        change=_flag(),
        many=_flag(),
        years=IntegerProperty(),
        born=ArrayProperty(IntegerProperty()),
    )
    relates_to = _edge(
        "RELATES_TO",
        "Entity",
        "A relation begins, holds or ends.",
        relation=_text(),
        role=_text(),
        ends=_flag(),
        sole=_flag(),
    )
    moves_to = _edge("MOVES_TO", "Place", "It leaves for that place.")
    holds = _edge("HOLDS", "Entity", "The first gets the second.", shared=_flag())
    loses = _edge("LOSES", "Entity", "The first loses the second.")
    destroyed_in = _edge("DESTROYED_IN", "Source", "It is destroyed there.")
    restored_in = _edge("RESTORED_IN", "Source", "It is made whole there.")
    claimed_in = _edge("CLAIMED_IN", "Source", "Somebody says or believes a fact about it.", UnrealEdge)
    imagined_in = _edge("IMAGINED_IN", "Source", "A fact about it is dreamt, planned or feared.", UnrealEdge)


class _Actor:
    acts_in = _edge("ACTS_IN", "Source", "They are on stage, alive, and do or say something.")
    dies_in = _edge("DIES_IN", "Source", "They die there.")
    revives_in = _edge("REVIVES_IN", "Source", "They come back, or their death is shown to be faked.")
    enters = _edge("ENTERS", "Place", "They come into that room, on the page.")
    leaves = _edge("LEAVES", "Place", "They go out of that room, on the page.")
    uses = _edge("USES", "Entity", "They use it.")
    knows = _edge(
        "KNOWS", "Secret", "They learn the secret, or know it untold.", untold=_flag(), teller=StringProperty()
    )
    tells = _edge("TELLS", "Secret", "They pass the secret on.", hearer=_text())
    acts_on = _edge("ACTS_ON", "Secret", "They say or do what only a knower could.")
    unaware_of = _edge("UNAWARE_OF", "Secret", "They are shown not to know the secret.")
    forgets = _edge("FORGETS", "Secret", "They stop knowing the secret.")


class Character(Entity, _Actor):
    """A person, or any creature that acts. `want` and `conflict` are as the story opens, and `arc` is a plan."""

    backstory = StringProperty()
    want = StringProperty()
    conflict = StringProperty()
    arc = StringProperty()
    voice = StringProperty()

    meets = _edge("MEETS", "Character", "The two meet as strangers.", pair=_text())
    named_like = _edge("NAMED_LIKE", "Character", "The two go by names that are one letter apart.", Edge)


class Group(Entity, _Actor):
    """People who act as one: a family, a crew, a guild."""


class Place(Entity):
    """Somewhere that a scene can be set. `within` lists it and every place around it."""

    within = ArrayProperty(StringProperty(), required=True)

    inside = _edge("INSIDE", "Place", "The first place lies within the second.", Edge)
    route = _edge(
        "ROUTE",
        "Place",
        "The least travel time between the two, either way.",
        Edge,
        hours=FloatProperty(required=True),
        scene=StringProperty(),
        file=_text(),
        line=IntegerProperty(required=True),
    )


class Object(Entity):
    """A thing that can be held, used, lost or destroyed."""

    put_in = _edge("PUT_IN", "Entity", "It is left in that place or container.")
    found_in = _edge("FOUND_IN", "Entity", "It turns up in that place or container.", change=_flag())


class Event(Entity):
    """Something that happens, in a scene or off the page."""

    at = IntegerProperty(required=True)
    earlier = ArrayProperty(IntegerProperty(), required=True)
    timing = StringProperty()

    happens_in = _edge("HAPPENS_IN", "Source", "The event takes place there.")
    precedes = _edge("PRECEDES", "Event", "The first event is earlier than the second.")
    causes = _edge("CAUSES", "Event", "The first event brings about the second.")
    scheduled_in = _edge(
        "SCHEDULED_IN",
        "Source",
        "An appointment or a deadline is set there.",
        due_days=IntegerProperty(),
        due_day=IntegerProperty(),
        due_date=IntegerProperty(),
    )
    cancelled_in = _edge("CANCELLED_IN", "Source", "It is called off there, or the story shows that it was missed.")


class Thread(Entity):
    """A question or a promise that the story owes its reader."""

    importance = StringProperty(required=True)
    due = IntegerProperty()

    advances_in = _edge("ADVANCES_IN", "Source", "The thread opens, grows or closes there.", status=_text())


class Secret(Entity):
    """Something that not everyone knows. It is `closed` if it has a `known_by`."""

    closed = BooleanProperty(required=True)
    reveal_in = IntegerProperty()

    revealed_in = _edge("REVEALED_IN", "Source", "The reader learns the secret there.")


class Motif(Entity):
    """An image or a phrase that recurs."""

    recurs_in = _edge("RECURS_IN", "Source", "The motif appears there.")


class Lore(Entity):
    """A rule, a custom or a piece of history of the story's world."""


# The classes that a node is made as. `Entity` and `Source` are second labels.
NODES: tuple[type[StructuredNode], ...] = (
    Character, Place, Object, Group, Event, Thread, Secret, Motif, Lore, Scene, Chapter, Bible, Paradox, Story,
)  # fmt: skip


def unique_properties() -> list[tuple[str, str]]:
    """Each label, with a property that no two of its nodes share."""
    return [
        (node.__label__, declared.get_db_property_name(name))
        for node in NODES
        for name, declared in node.__all_properties__
        if declared.unique_index
    ]


def indexed_properties() -> list[tuple[str, str]]:
    """Each label, with a property by which its nodes are looked up."""
    labelled: tuple[type[StructuredNode], ...] = (*NODES, Entity, Source)
    return [(node.__label__, name) for node in labelled for name, declared in node.__all_properties__ if declared.index]


def property_names() -> list[str]:
    """Of nodes and edges alike."""
    sorts: tuple[Any, ...] = (*NODES, *EDGES.values())
    declared = (sort.defined_properties(aliases=False, rels=False) for sort in sorts)
    return sorted({kind.get_db_property_name(name) for properties in declared for name, kind in properties.items()})
