"""Options and questions that several commands share."""

import sys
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


def at_a_terminal() -> bool:
    # A command that is started with its standard input closed has none.
    return bool(sys.stdin) and sys.stdin.isatty()


def agreed(question: str, default: bool = False) -> bool:
    """With no terminal, nothing is asked."""
    try:
        return not at_a_terminal() or typer.confirm(question, default=default, err=True)
    except typer.Abort:
        # Ctrl-C or Ctrl-D. Typer would exit 1, which means a continuity error.
        return False
