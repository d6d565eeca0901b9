"""Commands by which the author has the last word over the checker."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import out, plain, print_json
from storygraph.engine.record.folder import SETTINGS, WAIVERS, read_bytes

if TYPE_CHECKING:
    from storygraph.engine.continuity.rules import Rule


def waive(
    ctx: typer.Context,
    finding: Annotated[str, typer.Argument(metavar="ID", help="A finding's id, or enough of its beginning.")],
    why: Annotated[str, typer.Option("--why", metavar="REASON", help="Why it is meant.")],
    as_json: AsJson = False,
) -> None:
    """Say that a finding is meant, in the story, in a draft or in the plan."""
    from storygraph.engine.writing.waiving import waive

    waived = waive(story_folder(ctx), finding, why)
    if as_json:
        print_json({"waived": waived.as_json(), "file": WAIVERS})
    else:
        out.print(plain(f"Waived {waived.rule} in {waived.scene or 'the bible'}: {waived.message}"))
        out.print(f"The waiver is in {WAIVERS}. `storygraph undo` takes it back.", style="dim")


def rules(
    ctx: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Print this rule as Cypher to paste into Neo4j Browser.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the rules, the story's own among them, or print one as plain Cypher."""
    from rich.table import Table
    from rich.text import Text

    from storygraph.engine.continuity.rulebook import as_plain_cypher, load_rulebook
    from storygraph.engine.graph.story_graph import scope_of

    folder = story_folder(ctx)
    book = load_rulebook(folder, {SETTINGS: read_bytes(folder, SETTINGS) or b""})
    if name:
        rule = book.named(name)
        cypher = as_plain_cypher(rule, scope_of(folder))
        if as_json:
            print_json(_as_json(rule) | {"cypher": cypher})
        else:
            out.print(plain(cypher), end="")
    elif as_json:
        print_json([_as_json(rule) for rule in book.rules])
    else:
        table = Table(box=None, pad_edge=False, show_header=False)
        table.add_column(style="bold", no_wrap=True)
        table.add_column()
        table.add_column(overflow="fold")
        for rule in book.rules:
            about = f"{rule.description} ({rule.file})".strip() if rule.file else rule.description
            table.add_row(*(Text(plain(cell)) for cell in (rule.name, ", ".join(rule.severities), about)))
        out.print(table, soft_wrap=False)


def _as_json(rule: "Rule") -> dict[str, Any]:
    return {key: getattr(rule, key) for key in ("name", "severities", "description", "remedy", "file")}
