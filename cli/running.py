"""The commands that write chapter after chapter."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli import run_options as run
from storygraph.cli.options import AsJson, Model, Reader, story_folder
from storygraph.cli.screen import as_data, counted, out, plain, print_json
from storygraph.cli.writing import print_outcome
from storygraph.engine.errors import BadInput

if TYPE_CHECKING:
    from storygraph.engine.writing.running import RunOutcome


def _command(name: str, about: str) -> Callable[..., None]:
    def command(
        ctx: typer.Context,
        to: Annotated[
            int | None,
            typer.Option("--to", metavar="N", help="Write to the end of chapter N.", hidden=name == "chapter"),
        ] = None,
        model: Model = None,
        provider: run.Provider = None,
        reader: Reader = None,
        preset: run.Preset = None,
        brainstorm: run.Brainstorm = False,
        max_calls: run.MaxCalls = None,
        max_tokens: run.MaxTokens = None,
        cache: run.Cache = "sqlite",
        cache_path: run.CachePath = None,
        verbose: run.Verbose = False,
        events: run.Events = False,
        as_json: AsJson = False,
    ) -> None:
        if ctx.invoked_subcommand:
            # By identity, since a limit of 0 equals False.
            if any(value is not False and value not in (None, "sqlite") for value in ctx.params.values()):
                raise BadInput(f"Put the options after `write {ctx.invoked_subcommand}`.")
            return
        if (to is None and not name) or (to is not None and name == "chapter"):
            raise BadInput("Say how far to write: `write next`, `write chapter`, `write --to N` or `write all`.")
        from storygraph.cli.progress import follow
        from storygraph.engine.api import Book

        terms = run.terms_of(preset, max_calls, max_tokens, cache, cache_path)
        book = Book(story_folder(ctx), run.model_named(model, provider), terms)
        work = book.write(to, name == "chapter", reader, brainstorm)
        outcome = follow(work, events, verbose, as_json)
        if as_json:
            print_json(as_data(outcome))
        elif not events:
            print_run(outcome)
        if outcome.blocked:
            raise typer.Exit(1)

    command.__doc__ = about
    return command


def print_run(outcome: "RunOutcome") -> None:
    if outcome.blocked:
        print_outcome(outcome.blocked, "write next")
    counts = (counted(len(outcome.scenes), "scene"), counted(outcome.calls, "model call"))
    out.print(plain(f"Saved {counts[0]}, with {counts[1]}. {outcome.why}"), style="bold")


write_to = _command("", "Write the next scene, a chapter, or the whole book.")
write_chapter = _command("chapter", "Write to the end of the next chapter, and review it.")
write_all = _command("all", "Write to the end of the book.")
