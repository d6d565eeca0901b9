"""Commands about the wording of prose."""

from collections import Counter
from typing import Annotated

import typer

from storygraph.cli.options import AsJson, Model, story_folder
from storygraph.cli.run_options import Cache, MaxCalls, Provider, model_named, terms_of
from storygraph.cli.screen import as_data, counted, out, plain, print_json


def guard(
    ctx: typer.Context,
    named: Annotated[
        str, typer.Argument(metavar="[WHAT]", help="A chapter, a scene or a file. Without it, the whole manuscript.")
    ] = "",
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if there is a slip.")] = False,
    as_json: AsJson = False,
) -> None:
    """List slips of style: clichés, repetition, tense, person, refused words. Calls no model."""
    from storygraph.engine.writing.guarding import guard_story

    found = guard_story(story_folder(ctx), named)
    slips = [(file, slip) for file in found for slip in found[file]]
    if as_json:
        print_json({"files": len(found), "slips": [{"file": file, **as_data(slip)} for file, slip in slips]})
    else:
        for file, slip in slips:
            quote = f" «{slip.quote}»" if slip.quote else ""
            out.print(plain(f"{file}:{slip.line}: {slip.rule}: {slip.message}{quote}"))
        rules = ", ".join(f"{count:,} {rule}" for rule, count in Counter(slip.rule for _, slip in slips).most_common())
        looked_at = counted(len(found), "file")
        out.print(f"{counted(len(slips), 'slip')} in {looked_at}: {rules}." if slips else f"No slips in {looked_at}.")
        if slips:
            out.print(
                "If one is meant, add it to `allow`, or its rule to `off`, under [guard] in story.toml.", style="dim"
            )
    if strict and slips:
        raise typer.Exit(1)


def polish(
    ctx: typer.Context,
    named: Annotated[
        str, typer.Argument(metavar="[WHAT]", help="A chapter or a scene. Without it, the last chapter.")
    ] = "",
    model: Model = None,
    provider: Provider = None,
    max_calls: MaxCalls = None,
    cache: Cache = "sqlite",
    as_json: AsJson = False,
) -> None:
    """Have a model touch up the wording of a chapter or a scene, and no fact."""
    from storygraph.cli.progress import watch
    from storygraph.engine.writing.polishing import polish

    terms = terms_of(max_calls=max_calls, cache=cache)
    polished = watch(polish(story_folder(ctx), named, model_named(model, provider), terms), as_json)
    if as_json:
        print_json(as_data(polished))
        return
    for scene, changes in polished.changes.items():
        for change in changes:
            out.print(plain(f"{scene}: {change.sentence}"), style="dim" if change.dropped else None)
    out.print(polished.sentence + " `storygraph undo` takes that back." * bool(polished.files), style="bold")
