"""`storygraph new`: from a premise to a book, straight through or with the author steering."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli import run_options as run
from storygraph.cli.compiling import print_compiled
from storygraph.cli.options import Model, Reader, at_a_terminal
from storygraph.cli.running import print_run
from storygraph.cli.screen import aside, out, plain
from storygraph.engine.errors import AllowanceSpent, AnswerAwaited, ModelFailed

if TYPE_CHECKING:
    from storygraph.engine.api import Book, BookOutcome


def new(
    ctx: typer.Context,
    folder: Annotated[Path, typer.Argument(help="Made if it is not there. A book that is begun goes on.")],
    idea: Annotated[str | None, typer.Option(help="The premise. Without it, the planner invents one.")] = None,
    genre: Annotated[str | None, typer.Option(help="In your own words, such as mystery.")] = None,
    tone: Annotated[str | None, typer.Option(help="Such as dry and close.")] = None,
    author: Annotated[str | None, typer.Option(help="An author whose manner to learn from.")] = None,
    language: Annotated[str | None, typer.Option(help="One of twelve, by name or code.")] = None,
    title: Annotated[str | None, typer.Option(help="Without it, the seed gives one.")] = None,
    chapters: Annotated[int | None, typer.Option(metavar="N", help="Without it, the structure's usual number.")] = None,
    words: Annotated[
        int | None, typer.Option(metavar="N", help="The length of one chapter; characters in ja, zh and ko.")
    ] = None,
    structure: Annotated[str | None, typer.Option(metavar="NAME", help="Such as three-acts or serial.")] = None,
    auto: Annotated[bool, typer.Option("--auto", help="Do not stop between the steps.")] = False,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Compile to .md, .html, .epub or .docx.")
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
) -> None:
    """Plan, write, check and compile a book from a premise."""
    from storygraph.cli.progress import follow
    from storygraph.engine.api import Book, Wishes
    from storygraph.engine.authoring.wishes import set_down
    from storygraph.engine.compiling.compiler import check_destination

    folder, terms = (ctx.obj or Path()) / folder, run.terms_of(None, max_calls, max_tokens, cache, cache_path)
    if output:
        check_destination(folder, output)
    named = run.model_named(model, provider)
    wishes = Wishes(idea, genre, tone, author, language, title, chapters, words, structure, preset, named)
    if changed := set_down(folder, wishes, to_plan=True):
        aside.print(f"story.toml has a new {', '.join(changed)}. What is already made stays as it is.")
    book = Book(folder, named, terms)
    if not auto and not _steered(book, folder, events):
        return
    outcome = follow(book.run(output, reader, brainstorm), events, verbose)
    if not events:
        _print_book(outcome, folder)
    if outcome.stopped == "blocked":
        raise typer.Exit(1)


def _steered(book: "Book", folder: Path, events: bool) -> bool:
    """Whether the author wants the book written now. With nobody at a terminal, one stage is made at a time."""
    from storygraph.cli.progress import follow

    while stages := book.stages_left():
        book.require_ready()
        stage, wish = stages[0], ""
        while True:
            try:
                files = follow(book.make(stage, wish, bool(wish)), events)
            except (AllowanceSpent, AnswerAwaited, ModelFailed):
                # The stage counts as made, so `new` would pass on to the next and forget the instruction.
                if wish:
                    command = shlex.join(["storygraph", "-C", str(folder), stage, "--again", "--", wish])
                    aside.print(plain(f"For this instruction, the command that goes on is: {command}"))
                raise
            if events:
                return False
            out.print(plain(f"Wrote {', '.join(str(folder / file) for file in files)}. Read and edit as you like."))
            wish = _asked(stage) if at_a_terminal() else "q"
            if wish.lower() == "q":
                out.print("The same command goes on from here.")
                return False
            if stage == "plots" and wish in ("1", "2", "3"):
                book.choose(int(wish))
                break
            if not wish:
                break
    return True


def _asked(stage: str) -> str:
    onward = {"plots": "Enter takes the plot that is chosen there, or give its number", "plan": "Enter writes the book"}
    question = f"{onward.get(stage, 'Enter goes on')}. Say what to change to have it made again, or q to stop"
    try:
        return str(typer.prompt(question, default="", show_default=False)).strip()
    except typer.Abort:
        # Ctrl-C or Ctrl-D. Typer would exit 1, which means a continuity error.
        out.print()
        return "q"


def _print_book(outcome: "BookOutcome", folder: Path) -> None:
    if outcome.written:
        print_run(outcome.written)
    else:
        out.print(plain(outcome.why))
    if outcome.compiled:
        print_compiled(outcome.compiled)
    elif outcome.stopped in ("reached", "finished"):
        out.print(plain(f"`storygraph -C {shlex.quote(str(folder))} compile -o book.epub` makes the book."))
