"""The command that opens the studio."""

import webbrowser
from contextlib import suppress
from threading import Event, Thread
from typing import Annotated

import typer

from storygraph.cli.options import Model, Reader, story_folder
from storygraph.cli.screen import aside, out


def studio(
    ctx: typer.Context,
    port: Annotated[
        int | None, typer.Option("--port", min=0, max=65535, help="Without it, 8737, or any that is free.")
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Print the address, and open no web browser.")] = False,
    model: Model = None,
    reader: Reader = None,
) -> None:
    """Read, mend and write the story in a web page on this machine, until Ctrl-C."""
    from storygraph.cli.studio.server import Studio
    from storygraph.cli.studio.warming import Warmth
    from storygraph.cli.studio.writing import Choices
    from storygraph.engine.errors import BadInput

    warmth, choices = Warmth(story_folder(ctx)), Choices(model, reader)
    aside.print("Opening the story.", style="dim")
    warmth.warm()
    try:
        # A browser keeps unsaved typing by address, so the same port is best.
        served = Studio(warmth.desk, 8737 if port is None else port, choices)
    except BadInput:
        if port is not None:
            raise
        served = Studio(warmth.desk, 0, choices)
    out.print(served.url)
    aside.print("The studio is open, to this machine only. Ctrl-C closes it.", style="dim")
    if not no_open:
        # A browser in the terminal would not return until it was closed.
        Thread(target=webbrowser.open, args=[served.url], daemon=True).start()
    closed = Event()
    Thread(target=warmth.keep_warm, args=[closed], daemon=True).start()
    with suppress(KeyboardInterrupt):
        served.serve()
    closed.set()
