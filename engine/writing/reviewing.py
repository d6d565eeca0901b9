"""The facts that sanity held back, for the author to accept or reject."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from storygraph.engine.continuity.findings import Finding
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Work
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.reading.merging import woven
from storygraph.engine.reading.sanity import released
from storygraph.engine.record.changes import commit
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import text_of
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.marks import mark
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Story
from storygraph.engine.writing.trial import new_findings, refresh_notes

ALL = "all"


@dataclass(frozen=True)
class Held:
    id: str
    scene: str
    file: str
    line: int
    says: str
    quote: str | None
    why: str


def held_facts(story: Story) -> list[Held]:
    return [
        Held(
            mark(fact, scene.id),
            scene.id,
            scene.sheet.file,
            scene.sheet.line("held", index),
            fact.sentence(story.cast.names),
            fact.quote,
            fact.why,
        )
        for scene in story.scenes.values()
        if scene.sheet
        for index, fact in enumerate(scene.facts.held)
    ]


def settle(folder: Path, accept: Collection[str], reject: Collection[str]) -> Work[list[Finding]]:
    """Each choice is a held fact's id, a scene's id or `all`. Returns the findings that the accepted facts bring."""
    with sole_writer(folder):
        graph = open_graph(folder)
        held = held_facts(graph.story)
        for choice in sorted({*accept, *reject} - {ALL, *(fact.id for fact in held), *(fact.scene for fact in held)}):
            raise BadInput(f"No held fact or scene with one is named '{choice}'. `storygraph review` lists them.")
        for choice in sorted({*accept} & {*reject}):
            raise BadInput(f"'{choice}' cannot be both accepted and rejected.")
        # The narrowest choice wins, so that one can accept a fact and reject the rest.
        verdicts = {choice: choice in accept for choice in (*accept, *reject)}
        files = {}
        for scene in graph.story.scenes.values():
            chosen = {
                fact: next((verdicts[name] for name in (mark(fact, scene.id), scene.id, ALL) if name in verdicts), None)
                for fact in scene.facts.held
            }
            if scene.sheet and any(verdict is not None for verdict in chosen.values()):
                accepted = (released(fact) for fact, verdict in chosen.items() if verdict)
                facts = tuple(woven(scene.facts.facts, accepted, Page(scene.prose)))
                waiting = tuple(fact for fact, verdict in chosen.items() if verdict is None)
                sheet, file = scene.facts.model_copy(update={"facts": facts, "held": waiting}), scene.sheet.file
                files[file] = rewritten(sheet, file, text_of(graph.files[file], file))
        if not files:
            return []
        findings = new_findings(graph, files)
        commit(folder, "review held facts", files)
        yield from refresh_notes(folder)
        return findings
