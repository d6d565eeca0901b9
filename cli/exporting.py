"""Commands that write the story out in another form."""

import typer

from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import out, plain, print_json


def markdown(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Write an editor's notes on the story to structural/."""
    from storygraph.engine.exchange.markdown import STRUCTURAL, export_markdown
    from storygraph.engine.graph.story_graph import open_graph

    exported = export_markdown(open_graph(story_folder(ctx)))
    if as_json:
        print_json(vars(exported))
        return
    for file, aside in exported.set_aside.items():
        out.print(plain(f"{file} was edited by hand. That version is now {aside}."), style="yellow")
    for file in exported.written:
        out.print(f"Wrote {file}")
    if not exported.written:
        out.print(f"The notes in {STRUCTURAL}/ are up to date.")
