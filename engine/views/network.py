"""The graph view: who and what is in play at one moment, and how they are tied."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from storygraph.engine.brief.secrecy import Secrecy
from storygraph.engine.errors import BadInput
from storygraph.engine.lookup.index import Fact
from storygraph.engine.lookup.notes import Citation
from storygraph.engine.lookup.secrets import KNOWING, Secrets
from storygraph.engine.lookup.vantage import Vantage
from storygraph.engine.lookup.whereabouts import Custody, last_sighting, place_in, resting_place
from storygraph.engine.plain_text import counted
from storygraph.engine.views.atlas import Atlas, Moment, Named, Order
from storygraph.engine.views.casting import seating_plan
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.witness import as_witnessed, scenes_witnessed
from storygraph.schema.facts import ACTORS

EXTRAS = ("object", "secret", "place")
# So many lines can be told apart. Those at the scene in hand are kept first.
_MOST_LINKS = 40


@dataclass(frozen=True)
class Node:
    id: str
    name: str
    kind: str
    x: float
    y: float
    description: str | None
    scenes: int  # in which it has come up so far
    here: bool  # it is in this scene
    gone: str | None  # `dead` or `destroyed`
    end: Citation | None


@dataclass(frozen=True)
class Link:
    kind: str  # relation, ended, holds, knows, place or company
    source: str
    target: str
    label: str
    says: str
    evidence: Citation | None = None
    fresh: bool = False  # it comes from this scene


@dataclass(frozen=True)
class Network:
    moment: Moment
    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    unseated: tuple[Named, ...]  # in this scene, and not drawn
    resting: int  # others that have come up, and are not drawn now
    links_left_out: int
    characters: tuple[Named, ...]
    unread: int  # scenes with no facts yet


def network(
    sight: Sight,
    order: Order = "told",
    position: int | None = None,
    scene: str | None = None,
    knower: str | None = None,
    extras: tuple[str, ...] = ("object", "secret"),
) -> Network:
    """`extras` are the kinds to draw beside people. With `knower`, only what that character has seen or been told."""
    atlas = sight.kept(Atlas)
    if strange := set(extras) - set(EXTRAS):
        raise BadInput(f"The graph draws people and {', '.join(EXTRAS)}, and not '{min(strange)}'.")
    index, knower, moment = atlas.index, atlas.chosen(knower, *ACTORS), atlas.moment(order, position, scene)
    plan = seating_plan(sight, order, frozenset(extras), knower)
    step = plan.steps[moment.position]
    truth = atlas.vantage(moment)
    vantage = as_witnessed(atlas, truth, knower) if knower else truth
    passed = atlas.scenes(order)[: moment.position + 1]
    begun = [key for key, comings in plan.comings.items() if comings[0] <= step]
    if knower:
        seen = scenes_witnessed(atlas, knower)
        passed = [key for key in passed if key in seen]
        known = _known_to(atlas, truth, vantage, knower, passed)
        begun = [key for key in begun if key in known]
    here = _in_scene(atlas, passed[-1]) if passed and passed[-1] == vantage.scene else set()
    drawn = [key for key in begun if key in plan.seats and plan.seats[key].scenes >> step & 1]

    ties = [*_relations(truth, vantage, drawn, knower), *_belongings(vantage, drawn)]
    ties += _knowledge(truth, vantage, drawn, knower)
    links = [link for link in ties if link.source in drawn and link.target in drawn and link.source != link.target]
    links += _company(atlas, passed, drawn, links)
    links.sort(
        key=lambda link: (not link.fresh, link.kind == "company", (link.source not in here) + (link.target not in here))
    )

    def node(key: str) -> Node:
        row, end = index.entities[key], vantage.world.gone.get(key)
        scenes = sum(coming <= step for coming in plan.comings[key])
        gone = None if end is None else "dead" if end["verb"] == "dies" else "destroyed"
        # A description is the author's, and may tell what a character does not know.
        about = None if knower else row["description"]
        cited = index.told[end["told"]].citation if end else None
        return Node(key, row["name"], row["kind"], *plan.seats[key].point, about, scenes, key in here, gone, cited)

    unseated = tuple(Named(key, index.name(key)) for key in begun if key in here and key not in drawn)
    return Network(
        moment,
        tuple(map(node, drawn)),
        tuple(links[:_MOST_LINKS]),
        unseated,
        len(begun) - len(drawn) - len(unseated),
        len(links[_MOST_LINKS:]),
        atlas.named("character"),
        sum(row["unread"] for row in index.scenes.values()),
    )


def _in_scene(atlas: Atlas, scene: str) -> set[str]:
    """Whoever is on stage, the setting, and the things and secrets that come up."""
    index = atlas.index
    touched = (key for fact in index.in_scene[scene] for key in (fact.subject, fact.other) if key)
    things = {key for key in touched if index.entities[key]["kind"] in ("object", "secret")}
    return {*atlas.on_stage[scene], *things, *filter(None, [index.scenes[scene]["place"]])}


def _known_to(atlas: Atlas, truth: Vantage, vantage: Vantage, who: str, scenes: list[str]) -> set[str]:
    index = atlas.index
    facts = [fact for scene in scenes for fact in index.in_scene[scene]] + vantage.so_far(index.touching[who])
    met = {who, *(index.scenes[scene]["place"] for scene in scenes)}
    met |= {key for fact in facts for key in (fact.subject, fact.other)}
    secrets = {secret for secret, one in Secrets(truth).of(who) if one.state in ("knows", "may_know")}
    return {key for key in met if key and index.entities[key]["kind"] != "secret"} | secrets


def _relations(truth: Vantage, vantage: Vantage, drawn: list[str], knower: str | None) -> Iterator[Link]:
    index = vantage.index
    rows = [row for row in vantage.world.ask("relations", drawn) if row["who"] in drawn and row["other"] in drawn]
    if knower and rows:
        secrecy = Secrecy(truth.world, [knower], [])
        rows = [row for row in rows if vantage.has_passed(index.told[row["told"]].at) and not secrecy.gives_away(row)]
    # Of the tellings of one tie, the first since it last began or ended.
    ties: dict[tuple[frozenset[str | None], str], Fact] = {}
    for fact in index.in_order(index.told[row["told"]] for row in rows):
        tie = frozenset((fact.subject, fact.other)), fact.row["term"].casefold()
        if tie not in ties or ties[tie].row["ends"] != fact.row["ends"]:
            ties[tie] = fact
    for fact in ties.values():
        kind, label = ("ended", f"was {fact.row['term']}") if fact.row["ends"] else ("relation", fact.row["term"])
        says, fresh = index.says(fact), fact.scene == vantage.scene
        yield Link(kind, fact.subject, fact.other or "", label, says, fact.citation, fresh)


def _belongings(vantage: Vantage, drawn: list[str]) -> Iterator[Link]:
    """Who has each thing, or where it lies; and where each person was last seen."""
    index, custody = vantage.index, Custody(vantage)
    with_places = any(index.entities[key]["kind"] == "place" for key in drawn)
    for key in drawn:
        name, row = index.name(key), index.entities[key]
        if row["kind"] == "object" and key not in vantage.world.gone:
            holders, rivals = custody.holders(key)
            for hold in holders + rivals:
                has = "may have" if rivals else "has"
                says = f"{index.name(hold.subject)} {has} {name}"
                yield Link("holds", hold.subject, key, has, says, hold.citation, hold.scene == vantage.scene)
            if (lies := resting_place(vantage, key)) and lies.entity:
                yield Link("place", key, lies.entity, "in", f"{name}: {lies.says}", lies.evidence[0])
        elif row["kind"] == "place" and row["inside"]:
            yield Link("place", key, row["inside"], "inside", f"{name} is inside {index.name(row['inside'])}")
        elif with_places and row["kind"] in ACTORS and key not in vantage.world.gone:
            last = last_sighting(vantage, key)
            if last and (place := place_in(vantage, last)):
                label = "left for" if last.verb == "moves" else "last seen at"
                says = f"{name} {'' if last.verb == 'moves' else 'was '}{label} {index.name(place)}"
                yield Link("place", key, place, label, says, last.citation)


def _knowledge(truth: Vantage, vantage: Vantage, drawn: list[str], knower: str | None) -> Iterator[Link]:
    index, secrets = truth.index, Secrets(truth)
    for key in (key for key in drawn if index.entities[key]["kind"] == "secret"):
        # Nobody can tell who else knows, unless they have seen it shown.
        seen = (fact for fact in vantage.so_far(index.upon(key, *KNOWING)) if fact.scene and not fact.untold)
        shown = {knower, *(fact.subject for fact in seen)}
        for one in secrets.people(key):
            if one.state == "knows" and (not knower or one.id in shown):
                says = f"{one.name} knows “{index.name(key)}”"
                yield Link("knows", one.id, key, "knows", says, one.since, one.since.scene == vantage.scene)


def _company(atlas: Atlas, scenes: list[str], drawn: list[str], links: list[Link]) -> list[Link]:
    """Each person's closest companions, so that a book with no relations recorded still has a shape."""
    among, name = set(drawn), atlas.index.name
    shared: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for scene in scenes:
        for one, other in permutations([who for who in atlas.on_stage[scene] if who in among], 2):
            shared[one][other] += 1
    tied, company = {frozenset((link.source, link.target)) for link in links}, []
    for one, companions in shared.items():
        for other, count in companions.most_common(1 if links else 2):
            if (pair := frozenset((one, other))) not in tied:
                tied.add(pair)
                label = counted(count, "scene")
                company.append(Link("company", one, other, label, f"{name(one)} and {name(other)} share {label}"))
    return company
