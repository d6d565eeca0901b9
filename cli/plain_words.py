"""Commands that take the author's own words."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli.looking_up import At, print_blind_spots
from storygraph.cli.notes import Whole, line, noted
from storygraph.cli.options import AsJson, Model, Reader, story_folder
from storygraph.cli.screen import aside, out, plain, print_json
from storygraph.engine.errors import BadInput

if TYPE_CHECKING:
    from storygraph.engine.asking.doing import Choice
    from storygraph.engine.asking.questions import Answer

_MOST_NOTES, _MOST_NEAR, _MOST_QUOTED = 20, 8, 6


def do(
    ctx: typer.Context,
    request: Annotated[list[str], typer.Argument(help="Such as “keep going” or “lock it in”.", show_default=False)],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say which command it would run.")] = False,
    model: Model = None,
    reader: Reader = None,
    as_json: AsJson = False,
) -> None:
    """Run the command that a request in plain words means, and say which it is."""
    from storygraph.cli.progress import watch
    from storygraph.engine.asking.doing import PHRASE, choose

    folder = story_folder(ctx)
    choice = watch(choose(folder, " ".join(request), model), as_json)
    guessed = "" if choice.by == PHRASE else f" (chosen by {choice.by})"
    if as_json and (dry_run or not choice.runs):
        print_json(asdict(choice))
    screen = aside if as_json else out
    if not choice.command:
        screen.print("Nothing to do, so nothing was run.")
    elif not choice.runs:
        held = f"That may mean{guessed}:\n  {choice}\nIt changes too much to run on a guess. If you mean it, run that."
        if not dry_run:
            raise BadInput(held)
        screen.print(plain(held))
    else:
        screen.print(plain(f"{'Would run' if dry_run else 'Running'}{guessed}: {choice}"), style="bold")
        if not dry_run:
            _run(str(folder), choice, {"--model": model, "--reader": reader, "--json": as_json})


def _run(folder: str, choice: "Choice", options: dict[str, str | bool | None]) -> None:
    """In this process and through no shell, with those of the options that the command has."""
    from storygraph.cli.main import application

    root = command = typer.main.get_command(application(choice.command))
    for word in choice.command:
        command = getattr(command, "commands", {}).get(word, command)
    known = {name for parameter in command.params for name in parameter.opts}
    given = [name if value is True else f"{name}={value}" for name, value in options.items() if value and name in known]
    root.main(["-C", folder, *choice.command, *given, "--", *choice.arguments], prog_name="storygraph")


def ask(
    ctx: typer.Context,
    question: Annotated[list[str], typer.Argument(help="Such as “who has the key?”.", show_default=False)],
    at: At = None,
    whole: Whole = False,
    model: Model = None,
    no_model: Annotated[bool, typer.Option("--no-model", help="At most, list the nearest records.")] = False,
    as_json: AsJson = False,
) -> None:
    """Answer a question from the graph, and cite the scenes."""
    from storygraph.cli.progress import watch
    from storygraph.engine.asking.answering import ask
    from storygraph.engine.graph.story_graph import open_graph
    from storygraph.engine.models.calls import Models

    graph = open_graph(story_folder(ctx))
    models = None if no_model else Models(graph.folder, graph.story.settings, model)
    answer = watch(ask(graph, " ".join(question), at, models), as_json)
    if as_json:
        print_json(asdict(answer))
    else:
        _print_answer(answer, whole)
        print_blind_spots(graph)


def _print_answer(answer: "Answer", whole: bool) -> None:
    from storygraph.engine.asking.answering import SEARCH
    from storygraph.engine.asking.questions import GRAPH

    if answer.as_of.chosen:
        out.print(line(f"As {answer.as_of.scene} ends:"))
    if answer.by == SEARCH and answer.notes:
        out.print("Only a model could answer that (--model names one). The nearest records are:")
    shown = answer.notes if whole else answer.notes[: _MOST_NEAR if answer.by == SEARCH else _MOST_NOTES]
    for note in shown:
        out.print(noted(note.says, note.evidence, whole))
        quoted = next((item for item in note.evidence if item.quote and item.quote != note.says), None)
        if quoted and len(shown) <= _MOST_QUOTED:
            out.print(f"  {line(f'{quoted.file}:{quoted.line}')}  {line(quoted.quote or '')}", style="dim")
    if hidden := len(answer.notes) - len(shown):
        out.print(f"... {hidden:,} more, which --all lists.")
    if answer.unknown:
        out.print(line(answer.unknown))
    if answer.by not in (GRAPH, SEARCH):
        aside.print(line(f"Worded by {answer.by}, from the graph and the prose."))
