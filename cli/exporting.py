"""Commands that write the story out in another form."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import counted, out, plain, print_json

if TYPE_CHECKING:
    from storygraph.engine.graph.story_graph import StoryGraph

Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="FILE", help="Where to write. Without it, standard output.")
]


def markdown(
    ctx: typer.Context,
    wiki: Annotated[
        bool, typer.Option("--wiki", help="Add a linked page per entity, for Obsidian. Later exports keep it current.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write an editor's notes on the story to structural/."""
    from storygraph.engine.exchange.markdown import STRUCTURAL, WIKI, export_markdown
    from storygraph.engine.exchange.wiki import INDEX
    from storygraph.engine.graph.story_graph import open_graph

    exported = export_markdown(open_graph(story_folder(ctx)), wiki)
    if as_json:
        print_json(vars(exported))
        return
    for file, aside in exported.set_aside.items():
        out.print(plain(f"{file} was edited by hand. That version is now {aside}."), style="yellow")
    pages = {file for file in exported.written if file.startswith(f"{WIKI}/")}
    for file in exported.written:
        if file not in pages:
            out.print(f"Wrote {file}")
    if pages:
        out.print(f"Wrote {counted(len(pages), 'page')} in {WIKI}/")
    for file in exported.removed:
        out.print(plain(f"Removed {file}"))
    if not exported.written and not exported.removed:
        out.print(f"The notes in {STRUCTURAL}/ are up to date.")
    if wiki:
        out.print(f"Open the story's folder as a vault in Obsidian, and start at {WIKI}/{INDEX}.", style="dim")


def rdf(ctx: typer.Context, output: Output = None) -> None:
    """Write the graph as RDF: Turtle, or JSON-LD if FILE ends in .jsonld or .json."""
    from storygraph.engine.exchange.contents import read_contents
    from storygraph.engine.exchange.rdf import as_rdf, serialised, syntax_of

    syntax = syntax_of(output)
    _export(ctx, output, lambda graph: serialised(as_rdf(read_contents(graph)), syntax))


def graphml(ctx: typer.Context, output: Output = None) -> None:
    """Write the graph as GraphML, for Gephi."""
    from storygraph.engine.exchange.contents import read_contents
    from storygraph.engine.exchange.graphml import as_graphml

    _export(ctx, output, lambda graph: as_graphml(read_contents(graph)))


def cypher(ctx: typer.Context, output: Output = None) -> None:
    """Write a Cypher script that builds the graph in any Neo4j 5 or later."""
    from storygraph.engine.exchange.contents import read_contents
    from storygraph.engine.exchange.script import as_script

    _export(ctx, output, lambda graph: as_script(read_contents(graph), graph.scope))


def _export(ctx: typer.Context, output: Path | None, written: Callable[["StoryGraph"], str]) -> None:
    from storygraph.engine.exchange.destination import check_destination, save_export
    from storygraph.engine.graph.story_graph import open_graph

    folder = story_folder(ctx)
    if output is None:
        sys.stdout.write(written(open_graph(folder)))
        return
    # Before the work too, which takes a while on a long story.
    check_destination(folder, output)
    save_export(folder, output, written(open_graph(folder)))
    out.print(plain(f"Wrote {output}"))
