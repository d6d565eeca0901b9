"""Commands that look up one entity, one secret or the order of events. They call no model."""

from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from storygraph.cli.findings import print_unchecked
from storygraph.cli.notes import Whole, by_topic, capital, line, noted, print_as_of, print_heading, print_topics
from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import aside, counted, out, print_json

if TYPE_CHECKING:
    from storygraph.engine.graph.story_graph import StoryGraph
    from storygraph.engine.lookup.timeline import Event

At = Annotated[
    str | None,
    typer.Option(metavar="SCENE", help="As this scene ends, in story time: an id, or numbers such as 3.2."),
]

_STANDINGS = {
    "knows": "Knows",
    "may_know": "May know",
    "forgot": "Forgot",
    "unaware": "Does not know",
    "later": "Not yet",
}
_TOPICS = {
    "state": "State",
    "when": "When",
    "where": "Where",
    "inside": "Inside",
    "contains": "Contains",
    "routes": "Routes",
    "here": "Here",
    "bound_here": "Set out",
    "last_seen_here": "Last seen here",
    "held_by": "Held by",
    "once_held_by": "Once held by",
    "last_used": "Last used",
    "traits": "Traits",
    "holds": "Holds",
    "once_held": "Once held",
    "known_to": "Known to",
    **_STANDINGS,
    "reader": "The reader",
    "relations": "Relations",
    "order": "Order",
    "turns": "Turns",
    "claimed": "Only claimed",
    "imagined": "Only imagined",
    "stale": "No longer counts",
    "scenes": "Scenes",
}
_KINDS = (
    "event, death, revival, possession, destruction, restoration, secret, relation, meeting, journey, appointment "
    "or change"
)
_MOST_EVENTS = 100
_PERIODS = {"opening": "As the story opens", "backstory": "Backstory", "off-page": "Off the page"}


def show(
    ctx: typer.Context,
    entity: Annotated[str, typer.Argument(help="An id, a name or an alias.")],
    at: At = None,
    whole: Whole = False,
    as_json: AsJson = False,
) -> None:
    """Show how a person, a place or a thing stands, now or as any scene ends."""
    from storygraph.engine.graph.story_graph import open_graph
    from storygraph.engine.lookup.profiles import profile

    graph = open_graph(story_folder(ctx))
    found = profile(graph, entity, at)
    if as_json:
        print_json(asdict(found))
        return
    aliases = f"Also called {', '.join(found.aliases)}." if found.aliases else None
    print_heading(found.name, f"{found.kind}, {found.id}", found.description, aliases)
    print_topics({capital(field): [Text(line(text))] for field, text in found.inner_life.items()})
    print_as_of(found.as_of)
    print_topics(by_topic(found.notes, _TOPICS, whole), whole)
    print_blind_spots(graph)


def knows(
    ctx: typer.Context,
    secret: Annotated[str, typer.Argument(help="Its id, or some words of its name.")],
    at: At = None,
    whole: Whole = False,
    as_json: AsJson = False,
) -> None:
    """List who knows a secret, since when and from whom."""
    from storygraph.engine.graph.story_graph import open_graph
    from storygraph.engine.lookup.secrets import who_knows

    graph = open_graph(story_folder(ctx))
    found = who_knows(graph, secret, at)
    if as_json:
        print_json(asdict(found))
        return
    print_heading(found.name, f"secret, {found.id}", found.description)
    print_as_of(found.as_of)
    topics: dict[str, list[Text]] = {heading: [] for heading in _STANDINGS.values()}
    for one in (*found.knowers, *found.others):
        topics[_STANDINGS[one.state]].append(noted(f"{one.name}{', now dead' * one.dead}: {one.how}", [one.since]))
    topics["Knows"] = topics["Knows"] or [Text("nobody, as far as is recorded")]
    topics["Anyone else"] = [Text("does not know it" if found.closed else "might know: it has no `known_by`")]
    print_topics(topics | {"The reader": [noted(found.reader.says, found.reader.evidence)]}, whole)
    print_blind_spots(graph)


def timeline(
    ctx: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="Only events with these words.")] = None,
    character: Annotated[str | None, typer.Option(metavar="NAME", help="Only what involves them.")] = None,
    place: Annotated[str | None, typer.Option(metavar="NAME", help="Only there, or in a place inside it.")] = None,
    kind: Annotated[str | None, typer.Option("--kind", metavar="KIND", help=f"Only one of: {_KINDS}.")] = None,
    whole: Whole = False,
    as_json: AsJson = False,
) -> None:
    """List events, deaths, journeys and other changes in story order."""
    from storygraph.engine.graph.story_graph import open_graph
    from storygraph.engine.lookup.timeline import timeline

    graph = open_graph(story_folder(ctx))
    events = timeline(graph, character, place, kind, " ".join(words or ()))
    if as_json:
        print_json([asdict(event) for event in events])
        return
    names, text = graph.story.cast.names, Text()
    listed = events if whole else events[-_MOST_EVENTS:]
    width = max((len(event.kind) for event in listed), default=0)
    for (heading, about), together in groupby(listed, key=lambda event: _period(event, names)):
        text.append(line(heading), "bold").append(f"  {line(about)}\n" if about else "\n", "dim")
        for event in together:
            text.append(f"  {event.kind:<{width}}  ", "dim")
            text.append(noted(capital(event.says), () if event.when in ("scene", "opening") else event.evidence))
            text.append("\n")
    tally = f"{counted(len(events), 'event')}." if events else "No event is recorded that matches."
    if len(listed) < len(events):
        tally = f"The last {len(listed)} of {tally} Narrow them with --character, --place or --kind, or give --all."
    # One call, since rich is slow to print a long book line by line.
    out.print(text.append(tally))
    print_blind_spots(graph)


def _period(event: "Event", names: dict[str, str]) -> tuple[str, str]:
    about = (names[event.place] if event.place else None, event.timing, event.order)
    return str(event.scene or _PERIODS[event.when]), "; ".join(filter(None, about))


def print_blind_spots(graph: "StoryGraph") -> None:
    """An answer from facts that lag behind the prose should say so."""
    from storygraph.engine.continuity.checker import ConstraintChecker

    print_unchecked(ConstraintChecker(graph).unchecked(), aside)
