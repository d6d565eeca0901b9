"""The `storygraph` command. Each command imports the engine when it runs, so that `--help` loads nothing heavy."""

import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from storygraph.cli import (
    browsing,
    checking,
    correcting,
    cost,
    exporting,
    history,
    importing,
    looking_up,
    revising,
    ruling,
    sharing,
    starting,
    surveying,
    writing,
)
from storygraph.cli.screen import aside, plain, print_json
from storygraph.engine.errors import AnswerAwaited, StorygraphError

app = typer.Typer(
    help="Keep a story in a knowledge graph, write from it, and prove its contradictions.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _choose_story(
    ctx: typer.Context,
    folder: Annotated[
        Path | None,
        typer.Option(
            "-C", metavar="FOLDER", help="The story. Without it, the nearest folder upward with a story.toml."
        ),
    ] = None,
) -> None:
    ctx.obj = folder


write = typer.Typer(help="Write scenes.", no_args_is_help=True, rich_markup_mode=None)
write.command("next")(writing.write_next)
export = typer.Typer(help="Write the graph out in other forms.", no_args_is_help=True, rich_markup_mode=None)
for form in (exporting.markdown, exporting.rdf, exporting.graphml, exporting.cypher):
    export.command()(form)
neo4j = typer.Typer(help="The stories in a Neo4j database.", no_args_is_help=True, rich_markup_mode=None)
neo4j.command()(sharing.stories)
neo4j.command()(sharing.forget)
app.add_typer(neo4j, name="neo4j")
app.add_typer(write, name="write")
app.add_typer(correcting.fact, name="fact")
app.add_typer(export, name="export")
for command in (
    starting.init,
    starting.demo,
    writing.brief,
    writing.accept,
    checking.check,
    checking.query,
    surveying.status,
    surveying.cast,
    looking_up.show,
    looking_up.knows,
    looking_up.timeline,
    surveying.impact,
    ruling.waive,
    ruling.rules,
    browsing.browse,
    browsing.compose,
    revising.sync,
    revising.review,
    correcting.merge,
    correcting.split,
    correcting.rename,
    correcting.rewrite,
    history.save,
    history.history,
    history.diff,
    history.undo,
    history.redo,
    history.restore,
    history.rewind,
    cost.cost,
):
    app.command()(command)
app.command("import")(importing.import_)


def main() -> None:
    # A pipe on Windows defaults to a code page that cannot hold most stories.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="storygraph")
    except StorygraphError as error:
        aside.print(plain(str(error)))
        if isinstance(error, AnswerAwaited) and "--json" in sys.argv:
            print_json({"prompt": error.prompt, "answer": error.answer})
        sys.exit(error.exit_code)
    except OSError as error:
        aside.print(plain(f"{error.filename}: {error.strerror}" if error.filename else str(error)))
        sys.exit(StorygraphError.exit_code)
