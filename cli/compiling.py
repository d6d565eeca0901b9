"""The command that makes the book."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.run_options import Events
from storygraph.cli.screen import counted, out, plain, print_json

if TYPE_CHECKING:
    from storygraph.engine.compiling.compiler import Compiled


def compile_(
    ctx: typer.Context,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="Its ending is the format: .md, .html, .epub, .docx.")
    ],
    events: Events = False,
    as_json: AsJson = False,
) -> None:
    """Make the manuscript into one book: Markdown, HTML, EPUB or DOCX. Calls no model."""
    from storygraph.cli.progress import follow
    from storygraph.engine.compiling.compiler import compile_book

    compiled = follow(compile_book(story_folder(ctx), output), events, as_json=as_json)
    if as_json:
        print_json(asdict(compiled))
    elif not events:
        print_compiled(compiled)


def print_compiled(compiled: "Compiled") -> None:
    length = counted(compiled.length, compiled.unit.removesuffix("s"))
    counts = f"{counted(compiled.chapters, 'chapter')}, {counted(compiled.scenes, 'scene')}, {length}"
    out.print(plain(f"Wrote {compiled.file}: {counts}."), style="bold")
