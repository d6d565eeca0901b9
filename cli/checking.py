"""Commands that read the graph and call no model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from storygraph.cli.findings import print_findings, print_idle, print_lines, print_unchecked, tally
from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import counted, out, plain, print_json
from storygraph.engine.errors import BadInput

if TYPE_CHECKING:
    from storygraph.engine.continuity.checker import ConstraintChecker

_MOST_ROWS = 10_000


def check(
    ctx: typer.Context,
    as_json: AsJson = False,
    plan: Annotated[bool, typer.Option("--plan", help="Report what the planned scenes would add.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again on every save, until Ctrl-C.")] = False,
    form: Annotated[
        Literal["text", "line"], typer.Option("--format", help="`line` is file:line: severity: message [rule].")
    ] = "text",
) -> None:
    """Report contradictions, each with its passages. Exits 1 if an error stands."""
    if as_json and (watch or form == "line"):
        raise BadInput(f"--json prints one document, so it cannot go with {'--watch' if watch else '--format line'}.")
    folder, check_once = story_folder(ctx), _check_plan if plan else _check_story
    if watch:
        from storygraph.cli.watching import on_every_save

        on_every_save(folder, lambda: check_once(folder, form), clear=form == "text")
    elif check_once(folder, "json" if as_json else form):
        raise typer.Exit(1)


def _check_story(folder: Path, form: str) -> bool:
    """Whether an error stands."""
    from storygraph.engine.continuity.checker import ConstraintChecker
    from storygraph.engine.graph.story_graph import open_graph

    return print_check(ConstraintChecker(open_graph(folder)), form)


def print_check(checker: "ConstraintChecker", form: str, **more: object) -> bool:
    """Whether an error stands. `more` joins the JSON document."""
    from storygraph.engine.continuity.findings import errors_in

    findings, idle = checker.findings(), checker.idle_waivers()
    if form == "json":
        about = {"idle_waivers": [vars(waiver) for waiver in idle], **vars(checker.unchecked()), **more}
        print_json({"findings": [finding.as_json() for finding in findings], **about})
    elif form == "line":
        print_lines(findings, idle)
    else:
        print_findings(findings)
        out.print(tally(findings))
        print_idle(idle)
        print_unchecked(checker.unchecked())
    return bool(errors_in(findings))


def _check_plan(folder: Path, form: str) -> bool:
    from storygraph.engine.continuity.checker import ConstraintChecker
    from storygraph.engine.continuity.findings import errors_in
    from storygraph.engine.continuity.planned import plan_findings, planned_slots
    from storygraph.engine.graph.story_graph import open_graph

    graph = open_graph(folder)
    slots, unchecked = planned_slots(graph.story), ConstraintChecker(graph).unchecked()
    findings = plan_findings(graph, slots)
    if form == "json":
        about = {"planned": [slot.scene.id for slot in slots], **vars(unchecked)}
        print_json({"findings": [finding.as_json() for finding in findings], **about})
    elif form == "line":
        print_lines(findings, [])
    else:
        print_findings(findings)
        out.print(f"Checked {counted(len(slots), 'planned scene')}. {tally(findings)}")
        print_unchecked(unchecked)
    return bool(errors_in(findings))


def query(
    ctx: typer.Context,
    text: Annotated[str, typer.Argument(help="Such as: MATCH (who)-[:DIES_IN]->(scene) RETURN who.name, scene.name")],
    sparql: Annotated[
        bool, typer.Option("--sparql", help="The text is SPARQL, such as: SELECT * { ?who sg:knows ?secret }")
    ] = False,
    unlimited: Annotated[
        bool, typer.Option("--unlimited", help="Lift Cypher's limits on rows and work. It may take all the memory.")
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
        rows = graph.ask(text, most_rows=None if unlimited else _MOST_ROWS + 1)
        if rows[_MOST_ROWS:] and not unlimited:
            raise BadInput(f"The query gives more than {_MOST_ROWS:,} rows. Add a LIMIT, or --unlimited.")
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
