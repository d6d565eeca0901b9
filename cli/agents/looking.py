"""The tools that only read. Each docstring is what an agent is told of the tool."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from storygraph.cli.agents.answers import as_json, fits, paged
from storygraph.engine.asking.answering import look_up
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import errors_in
from storygraph.engine.continuity.planned import plan_findings, planned_slots
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.lookup import overview
from storygraph.engine.lookup.naming import find_scene
from storygraph.engine.lookup.profiles import profile
from storygraph.engine.lookup.secrets import who_knows
from storygraph.engine.lookup.timeline import timeline
from storygraph.engine.prompts.templates import render

# Less than the minute that some clients wait for any tool.
_QUERY_SECONDS = 30
_MOST_ROWS = 2_000
_SCENE = "An id, or numbers such as 3.2."

At = Annotated[str, Field(description=f"As this scene ends, in story time. {_SCENE} Without it, as things now stand.")]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the page before.")]


@dataclass(frozen=True)
class Looking:
    folder: Path

    def status(self) -> str:
        """Start here. The story's title and length, the scenes planned and still to write, its open threads, how many
        errors and warnings stand, and any draft that waits. `next` is the author's next step on the command line."""
        return as_json(overview.status(open_graph(self.folder)))

    def check(
        self,
        scene: Annotated[str, Field(description=f"Only the findings that cite this scene. {_SCENE}")] = "",
        plan: Annotated[bool, Field(description="What the planned scenes would add, instead.")] = False,
        offset: Offset = 0,
    ) -> str:
        """The contradictions in the manuscript, errors first. Each has a `message`, a `remedy` and its `evidence`: the
        offending passage, then what it contradicts, with file, line and quote. `unchecked` is what it could not see."""
        graph = open_graph(self.folder)
        slots = planned_slots(graph.story) if plan else []
        findings = plan_findings(graph, slots) if plan else ConstraintChecker(graph).findings()
        if scene:
            planned = (slot.scene.id for slot in slots if scene in (slot.scene.id, slot.place))
            key = next(planned, None) or find_scene(graph.story, scene)
            findings = [finding for finding in findings if any(item.scene == key for item in finding.evidence)]
        findings.sort(key=lambda finding: finding.severity != "error")
        return paged("findings", findings, offset, errors=len(errors_in(findings)), **_unchecked(graph))

    def read_scene(
        self,
        scene: Annotated[str, Field(description=_SCENE)],
        offset: Annotated[int, Field(ge=0, description="The character to begin at, in a very long scene.")] = 0,
    ) -> str:
        """The prose of a scene in the manuscript, such as one that a finding cites or that yours follows on."""
        story = open_graph(self.folder).story
        found = story.scenes[find_scene(story, scene)]
        rest = shown = found.prose[offset:]
        while not fits(shown + " " * 2_000):
            shown = shown[: len(shown) * 2 // 3]
        more = f"\n[It goes on at offset {offset + len(shown)}]" if shown != rest else ""
        return f"[{found.place} {found.id}, {found.file}]\n{shown}{more}"

    def cast(self, offset: Offset = 0) -> str:
        """The characters with their ids and aliases, those with the most scenes first. The dead have a `death`."""
        return paged("characters", overview.cast(open_graph(self.folder)), offset)

    def show(self, entity: Annotated[str, Field(description="An id, a name or an alias.")], at: At = "") -> str:
        """How a person, place, object, thread or event stands, now or as of any scene: alive or dead, where, its
        traits, what it holds and knows, and its relations, each with the passage that shows it."""
        graph = open_graph(self.folder)
        return as_json({"profile": profile(graph, entity, at or None), **_unchecked(graph)})

    def knows(self, secret: Annotated[str, Field(description="Its id, or some words of it.")], at: At = "") -> str:
        """Who knows a secret, since when and from whom, and whether the reader does; now or as of any scene."""
        graph = open_graph(self.folder)
        return as_json({"secret": who_knows(graph, secret, at or None), **_unchecked(graph)})

    def ask(self, question: Annotated[str, Field(description="In plain words.")], at: At = "") -> str:
        """A question about the story, such as "who has the key?" or "why did she leave?". Calls no model. If `by` is
        `graph`, the `notes` are the answer. If it is `search`, they are only the nearest facts and passages, for you to
        answer from. Each cites its scene, and `unknown` says what the story does not have."""
        graph = open_graph(self.folder)
        return as_json({"answer": look_up(graph, question, at or None), **_unchecked(graph)})

    def timeline(
        self,
        character: Annotated[str, Field(description="Only what involves them.")] = "",
        place: Annotated[str, Field(description="Only there, or in a place inside it.")] = "",
        kind: Annotated[str, Field(description="Such as event, death, possession, secret or journey.")] = "",
        text: Annotated[str, Field(description="Only events with these words.")] = "",
        offset: Offset = 0,
    ) -> str:
        """Events, deaths, journeys and other changes, in the order in which they happen in the story."""
        events = timeline(open_graph(self.folder), character or None, place or None, kind or None, text)
        return paged("events", events, offset)

    def graph_schema(self) -> str:
        """The labels, edge types and properties of the story's graph. Read it before you write a `query`."""
        from storygraph.schema import graph

        def properties(sort: Any) -> list[str]:
            declared = sort.defined_properties(aliases=False, rels=False)
            return [one.get_db_property_name(name) for name, one in declared.items()]

        ends: dict[str, tuple[list[str], str]] = {}
        for node in graph.NODES:
            for edge in node.defined_properties(aliases=False, properties=False).values():
                edge.lookup_node_class()
                end = edge.definition["node_class"].__name__
                ends.setdefault(edge.definition["relation_type"], ([], end))[0].append(node.__name__)
        return render("agents-schema", graph=graph, ends=ends, properties=properties)

    def query(
        self,
        cypher: Annotated[str, Field(max_length=100_000, description="A query that only reads.")],
        offset: Offset = 0,
    ) -> str:
        """Run read-only Cypher on the story's graph, for what the other tools do not answer. For example:
        MATCH (who:Character)-[death:DIES_IN]->(scene) RETURN who.name, scene.key, death.quote
        Return properties rather than whole nodes, bound the length of a path, and use ORDER BY if you page.
        It is stopped after 30 seconds. A misspelt label or property is no error: it matches nothing."""
        rows = open_graph(self.folder).ask(cypher, _QUERY_SECONDS, _MOST_ROWS + 1)
        cut = {"note": f"There are more rows than these {_MOST_ROWS:,}. Narrow the query."} if rows[_MOST_ROWS:] else {}
        return paged("rows", rows[:_MOST_ROWS], offset, **cut)


def _unchecked(graph: StoryGraph) -> dict[str, Any]:
    """An answer from facts that lag behind the prose should say so."""
    unchecked = ConstraintChecker(graph).unchecked()
    return {"unchecked": unchecked} if any(vars(unchecked).values()) else {}
