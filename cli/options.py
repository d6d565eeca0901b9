"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from storygraph.engine.record.folder import find_story

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document; progress goes to standard error.")]
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="MODEL", help="PROVIDER:NAME, local, local:GGUF or manual, for every role."),
]
Reader = Annotated[
    Literal["model", "rules"] | None,
    typer.Option("--reader", help="Who reads prose into facts. The rules cost nothing, and find much less."),
]
Instruction = Annotated[str, typer.Argument(help="What the scene should do, in your own words.", show_default=False)]


def story_folder(ctx: typer.Context) -> Path:
    named: Path | None = ctx.find_root().obj
    return find_story(named or Path.cwd(), upward=named is None)
