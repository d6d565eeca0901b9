"""The saved queries of `cypher/browser/`, as plain Cypher for one story."""

from dataclasses import dataclass
from importlib.resources import files

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.exchange.script import cypher_value
from storygraph.engine.graph.queries import query
from storygraph.engine.graph.story_graph import StoryGraph


@dataclass(frozen=True)
class SavedQuery:
    """Browser shows the query's first line, a comment, as its title. The second line is the one to edit."""

    name: str
    cypher: str


def saved_queries(scope: str) -> list[SavedQuery]:
    found = (file.name for file in (files("storygraph.cypher") / "browser").iterdir())
    names = sorted(name.removesuffix(".cypher") for name in found if name.endswith(".cypher"))
    # A favourite cannot bring parameters with it.
    return [SavedQuery(name, query(f"browser/{name}").replace("$story", cypher_value(scope))) for name in names]


def post_findings(graph: StoryGraph) -> None:
    """Leave what `check` reports on the story's node, where the two saved queries for findings read it."""
    findings: list[str] = []
    cited: list[str] = []
    for finding in ConstraintChecker(graph).findings():
        passages = (f"    {item.named}:  {item.quote or item.says}" for item in finding.evidence)
        findings.append("\n".join([finding.severity, finding.rule, finding.message, *passages]))
        cited += (f"{finding.rule}\n{item.scene or 'bible'}\n{item.told}\n{item.says}" for item in finding.evidence)
    graph.annotate("projection/post-findings", findings=findings, cited=cited)
