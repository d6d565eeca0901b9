"""Commands that make a story folder."""

import shlex
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from storygraph.cli.findings import print_findings, tally
from storygraph.cli.options import Model, Reader
from storygraph.cli.screen import out, plain
from storygraph.cli.writing import report


def init(
    ctx: typer.Context,
    folder: Annotated[Path, typer.Argument(help="Made if it is not there. No file in it is overwritten.")] = Path(),
    title: Annotated[str | None, typer.Option(help="Without it, the folder's name.")] = None,
    language: Annotated[str, typer.Option(help="A name, such as Korean, or any ISO code.")] = "en",
    example: Annotated[bool, typer.Option("--example", help="Start from a copy of the example story.")] = False,
    agents: Annotated[
        bool, typer.Option("--agents", help="Add an AGENTS.md for coding agents, even to a story that is begun.")
    ] = False,
) -> None:
    """Start a story, with commented files that teach the format. Calls no model."""
    from storygraph.engine.record.folder import SETTINGS

    folder = (ctx.obj or Path()) / folder
    if example or not (agents and (folder / SETTINGS).exists()):
        _start(folder, title, language, example)
    if agents:
        from storygraph.engine.prompts.templates import render
        from storygraph.engine.record.starting import AGENTS, add_agents_file

        added = add_agents_file(folder, render("agents-file"))
        out.print(f"{AGENTS} {'now' if added else 'already'} tells a coding agent how to work on this story.")


def _start(folder: Path, title: str | None, language: str, example: bool) -> None:
    if example:
        from storygraph.engine.writing.demo import copy_example

        copy_example(folder)
        out.print(plain(f"Copied the example story to {folder}. Try `storygraph check` and `storygraph brief` there."))
        return
    from storygraph.engine.record.starting import start_story

    out.print(plain(f"Started a story in {folder}: {', '.join(start_story(folder, title, language))}."))
    out.print("Put your cast in bible.yaml and a scene in plan.yaml, then run `storygraph write next` there.")


def demo(
    ctx: typer.Context,
    folder: Annotated[Path | None, typer.Argument(help="Where the copy goes. Without it, a new one in demo/.")] = None,
    model: Model = None,
    reader: Reader = None,
) -> None:
    """On a copy of the example story, catch a planted contradiction and write the next scene."""
    from storygraph.cli.progress import watch
    from storygraph.engine.continuity.checker import ConstraintChecker
    from storygraph.engine.events import finish
    from storygraph.engine.graph.story_graph import open_graph
    from storygraph.engine.writing.demo import copy_example, plant_slip
    from storygraph.engine.writing.undoing import undo
    from storygraph.engine.writing.write_next import write_next

    started, base = monotonic(), ctx.obj or Path()
    copy = base / folder if folder else next(path for n in count(1) if not (path := base / "demo" / str(n)).exists())
    copy_example(copy)
    story = open_graph(copy).story
    out.print(plain(f"Copied “{story.settings.title}”, {len(story.scenes)} scenes so far, to {copy}."))

    out.print("\n1. A slip is planted, and `storygraph check` catches it\n", style="bold")
    slip = plant_slip(copy)
    out.print(f"Added to {story.scenes[slip.scene].file}:\n  {slip.paragraph}\n")
    print_findings(ConstraintChecker(open_graph(copy)).findings())
    finish(undo(copy))
    out.print(f"`storygraph undo` takes the slip out again. {tally(ConstraintChecker(open_graph(copy)).findings())}")

    out.print("\n2. `storygraph write next` writes the next scene\n", style="bold")
    options = [word for flag, given in (("--model", model), ("--reader", reader)) if given for word in (flag, given)]
    again = shlex.join(["storygraph", "-C", str(copy), "write", "next", *options])
    out.print(plain(f"If it stops or waits, `{again}` goes on from there."), style="dim")
    report(watch(write_next(copy.resolve(), model=model, reader=reader)))
    out.print(plain(f"The editor's notes are in {copy / 'structural'}. The demo took {monotonic() - started:.0f} s."))
