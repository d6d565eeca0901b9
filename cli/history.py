"""Commands that show the story's history, and go back in it."""

import typer

from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import out, plain, print_json


def undo(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Take back the last change that storygraph made to the story."""
    from storygraph.cli.progress import watch
    from storygraph.engine.writing.undoing import undo

    undone = watch(undo(story_folder(ctx)), as_json)
    if as_json:
        print_json(vars(undone))
        return
    out.print(plain(f"Took back: {undone.what}."))
    for file, copy in undone.set_aside.items():
        out.print(plain(f"The words of {file} are kept in {copy}."))
