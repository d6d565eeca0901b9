"""Recording that the author means a finding."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import Finding
from storygraph.engine.continuity.planned import plan_findings, planned_slots
from storygraph.engine.continuity.waivers import scene_ids, waiver_for
from storygraph.engine.errors import BadInput
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.plain_text import encodable
from storygraph.engine.record.changes import commit
from storygraph.engine.record.editing import with_waiver
from storygraph.engine.record.folder import WAIVERS, facts_file, read_text
from storygraph.engine.record.locks import sole_writer

_LISTED = 5


def waive(folder: Path, prefix: str, why: str) -> Finding:
    """`prefix` begins the id of a finding in the story, in a draft or in the plan."""
    prefix, why = prefix.strip().lower(), " ".join(encodable(why).split())
    if not why:
        raise BadInput('A waiver needs its reason, as in --why "She only imagines him."')
    with sole_writer(folder):
        finding = _named(open_graph(folder), prefix)
        text = with_waiver(read_text(folder, WAIVERS), waiver_for(finding, why))
        commit(folder, f"waive {finding.rule} in {finding.scene or 'the bible'}", {WAIVERS: text})
    return finding


def _named(graph: StoryGraph, prefix: str) -> Finding:
    matching: dict[str, Finding] = {}
    for finding in _every_finding(graph) if prefix else ():
        if finding.id == prefix:
            return finding
        if finding.id.startswith(prefix):
            matching.setdefault(finding.id, finding)
    if not matching:
        raise BadInput(f"No finding that stands has an id beginning '{prefix}'. `storygraph check` prints the ids.")
    if len(matching) > 1:
        listed = [f"{found.id} ({found.rule} in {found.scene or 'the bible'})" for found in matching.values()]
        raise BadInput(f"'{prefix}' begins {len(listed)} ids, such as {', '.join(listed[:_LISTED])}. Give more of it.")
    return next(iter(matching.values()))


def _every_finding(graph: StoryGraph) -> Iterator[Finding]:
    checker = ConstraintChecker(graph)
    yield from checker.findings()
    # A draft or a plan that cannot be tried has no findings, and must not stand in the way of waiving another's.
    for path in sorted((graph.folder / "drafts").glob("*.md")):
        for scene in scene_ids([path.name]):
            with suppress(BadInput):
                prose, sheet = (read_text(graph.folder, f"drafts/{path.stem}{end}") for end in (".md", ".yaml"))
                yield from checker.added_by({f"manuscript/{path.name}": prose, facts_file(scene): sheet})
    with suppress(BadInput):
        yield from plan_findings(graph, planned_slots(graph.story))
