"""The commands from a premise to a plan."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli import run_options as run
from storygraph.cli.options import Model, story_folder
from storygraph.cli.screen import out, plain

if TYPE_CHECKING:
    from storygraph.engine.api import Book, Stage

_Wish = Annotated[str, typer.Argument(metavar="[INSTRUCTION]", help="What you want of it.", show_default=False)]
_Again = Annotated[bool, typer.Option("--again", help="Make it anew. `undo` brings back the old one.")]


def _command(stage: "Stage", about: str) -> Callable[..., None]:
    def command(
        ctx: typer.Context,
        instruction: _Wish = "",
        again: _Again = False,
        plot: Annotated[
            int | None, typer.Option("--plot", min=1, metavar="N", help="The plot to grow.", hidden=stage != "seed")
        ] = None,
        model: Model = None,
        provider: run.Provider = None,
        preset: run.Preset = None,
        max_calls: run.MaxCalls = None,
        max_tokens: run.MaxTokens = None,
        cache: run.Cache = "sqlite",
        cache_path: run.CachePath = None,
        events: run.Events = False,
    ) -> None:
        from storygraph.cli.progress import follow
        from storygraph.engine.api import Book

        if plot and stage != "seed":
            raise typer.BadParameter("only `storygraph seed` takes a plot", param_hint="--plot")
        terms = run.terms_of(preset, max_calls, max_tokens, cache, cache_path)
        book = Book(story_folder(ctx), run.model_named(model, provider), terms)
        files = follow(book.make(stage, instruction, again, plot), events)
        if not events:
            out.print(plain(_said(book, stage, files)))

    command.__doc__ = about
    return command


def _said(book: "Book", stage: "Stage", files: list[str]) -> str:
    from storygraph.engine.planning.master import why_no_room
    from storygraph.engine.record.loading import current_story
    from storygraph.engine.record.slots import next_planned

    story, onward = current_story(book.folder), next(iter(book.stages_left()), "write chapter")
    made = f"Wrote {', '.join(files)}." if files else "That is made already. --again makes it anew."
    if stage == "plan" and not files and (cause := why_no_room(book.folder, story)):
        made = f"Nothing was changed: {cause} in story.toml."
        onward = onward if next_planned(story) else "compile -o book.epub"
    return f"{made} Next: `storygraph {onward}`."


poetics = _command("poetics", "Draft POETICS.md from the premise: commitments, refusals and register.")
plots = _command("plots", "Brainstorm three plots, and weigh them.")
seed = _command("seed", "Grow the chosen plot three ways, and cross them into one seed.")
bible = _command("bible", "Build the cast, the world, the secrets and the threads from the seed.")
plan = _command("plan", "Outline the book and detail its next chapters, or revise those ahead.")
