"""Commands that read the graph and call no model."""

from typing import Annotated

import typer

from storygraph.cli.findings import print_findings, print_unchecked, tally
from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import counted, out, plain, print_json


def check(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Report contradictions, each with its passages. Exits 1 if an error stands."""
    from storygraph.engine.continuity.checker import ConstraintChecker
    from storygraph.engine.continuity.findings import errors_in
    from storygraph.engine.graph.story_graph import open_graph

    checker = ConstraintChecker(open_graph(story_folder(ctx)))
    findings, unchecked = checker.findings(), checker.unchecked()
    if as_json:
        print_json({"findings": [finding.as_json() for finding in findings], **vars(unchecked)})
    else:
        print_findings(findings)
        out.print(tally(findings))
        print_unchecked(unchecked)
    raise typer.Exit(1 if errors_in(findings) else 0)


def query(
    ctx: typer.Context,
    text: Annotated[str, typer.Argument(help="Such as: MATCH (who)-[:DIES_IN]->(scene) RETURN who.name, scene.name")],
    sparql: Annotated[
        bool, typer.Option("--sparql", help="The text is SPARQL, such as: SELECT * { ?who sg:knows ?secret }")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run read-only Cypher or SPARQL on the story's graph."""
    from rich.table import Table
    from rich.text import Text

    from storygraph.engine.graph.story_graph import open_graph

    graph = open_graph(story_folder(ctx))
    if sparql:
        from storygraph.engine.exchange.sparql import ask_sparql

        rows = ask_sparql(graph, text)
    else:
        rows = graph.ask(text)
    if as_json:
        print_json(rows)
        return
    if rows:
        table = Table(box=None, pad_edge=False)
        for column in rows[0]:
            table.add_column(Text(plain(column)), overflow="fold")
        for row in rows:
            table.add_row(*(Text("" if value is None else plain(str(value))) for value in row.values()))
        out.print(table, soft_wrap=False)
    out.print(counted(len(rows), "row"), style="dim")
