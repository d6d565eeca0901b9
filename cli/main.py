"""The `storygraph` command. Each command imports the engine when it runs, so that `--help` loads nothing heavy."""

import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from storygraph.cli.screen import aside, plain, print_json, print_line
from storygraph.engine.errors import AllowanceSpent, AnswerAwaited, StorygraphError

# Each command, with its module and function, in the order of `--help`. A group without a name is the group alone.
_COMMANDS = {
    "init": "starting.init",
    "demo": "starting.demo",
    "import": "importing.import_",
    "new": "new_book.new",
    "poetics": "planning.poetics",
    "plots": "planning.plots",
    "seed": "planning.seed",
    "bible": "planning.bible",
    "plan": "planning.plan",
    "write ": "running.write_to",
    "write next": "writing.write_next",
    "write chapter": "running.write_chapter",
    "write all": "running.write_all",
    "brief": "writing.brief",
    "accept": "writing.accept",
    "expand": "reflecting.expand",
    "critique": "reflecting.critique",
    "drift": "reflecting.drift",
    "study": "reflecting.study",
    "check": "checking.check",
    "score": "scoring.score",
    "guard": "polishing.guard",
    "polish": "polishing.polish",
    "waive": "ruling.waive",
    "rules": "ruling.rules",
    "studio": "studio.opening.studio",
    "do": "plain_words.do",
    "ask": "plain_words.ask",
    "status": "surveying.status",
    "cast": "surveying.cast",
    "show": "looking_up.show",
    "knows": "looking_up.knows",
    "timeline": "looking_up.timeline",
    "impact": "surveying.impact",
    "query": "checking.query",
    "sync": "revising.sync",
    "review": "revising.review",
    "merge": "correcting.merge",
    "split": "correcting.split",
    "fact list": "correcting.list_facts",
    "fact add": "correcting.add",
    "fact drop": "correcting.drop",
    "rename": "correcting.rename",
    "rewrite": "correcting.rewrite",
    "save": "history.save",
    "history": "history.history",
    "diff": "history.diff",
    "undo": "history.undo",
    "redo": "history.redo",
    "restore": "history.restore",
    "rewind": "history.rewind",
    "compile": "compiling.compile_",
    "export markdown": "exporting.markdown",
    "export rdf": "exporting.rdf",
    "export graphml": "exporting.graphml",
    "export cypher": "exporting.cypher",
    "browse": "browsing.browse",
    "compose": "browsing.compose",
    "neo4j stories": "sharing.stories",
    "neo4j forget": "sharing.forget",
    "cost": "cost.cost",
    "mcp": "agents.command.mcp",
}
_GROUPS = {
    "write": "Write the next scene, a chapter, or the whole book.",
    "fact": "List, add and drop a scene's facts.",
    "export": "Write the graph out in other forms.",
    "neo4j": "The stories in a Neo4j database.",
}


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


def application(arguments: Sequence[str] = ()) -> typer.Typer:
    """With only the command that the arguments name, if they name one: making them all takes longer than a check."""
    app = typer.Typer(
        help="Keep a story in a knowledge graph, write from it, and prove its contradictions.\n\n"
        "Begin with `init`, `import` or `new`. Then `write next` writes a scene, `check` checks the book, "
        "and `status` says what to do next.",
        callback=_choose_story,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    named = list(arguments[2:3] if arguments and arguments[0] == "-C" else arguments[:1])
    groups = {"": app}
    for command in [command for command in _COMMANDS if command.split()[:1] == named] or _COMMANDS:
        (group, _, name), (module, function) = command.rpartition(" "), _COMMANDS[command].rsplit(".", 1)
        if group not in groups:
            groups[group] = typer.Typer(help=_GROUPS[group], no_args_is_help=True, rich_markup_mode=None)
            app.add_typer(groups[group], name=group)
        add = groups[group].command(name) if name else groups[group].callback(invoke_without_command=True)
        add(getattr(import_module(f"storygraph.cli.{module}"), function))
    return app


def main() -> None:
    # Otherwise Python would search all of a long story's objects for cycles on its way out.
    atexit.register(gc.freeze)
    # A pipe on Windows defaults to a code page that cannot hold most stories.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        application(sys.argv[1:])(prog_name="storygraph")
    except StorygraphError as error:
        aside.print(plain(str(error)))
        if "--events" in sys.argv:
            files = {"prompt": error.prompt, "answer": error.answer} if isinstance(error, AnswerAwaited) else {}
            print_line(type(error).__name__, message=str(error), exit=error.exit_code, **files)
        elif isinstance(error, AllowanceSpent) and "--json" in sys.argv:
            print_json({"stopped": "allowance", "why": str(error)})
        elif isinstance(error, AnswerAwaited) and "--json" in sys.argv:
            print_json({"prompt": error.prompt, "answer": error.answer})
        sys.exit(error.exit_code)
    except OSError as error:
        aside.print(plain(f"{error.filename}: {error.strerror}" if error.filename else str(error)))
        sys.exit(StorygraphError.exit_code)
