"""Commands that follow or take back a change."""

from typing import Annotated

import typer

from storygraph.cli.checking import print_check
from storygraph.cli.findings import print_findings, tally
from storygraph.cli.options import AsJson, Model, Reader, story_folder
from storygraph.cli.screen import aside, counted, out, plain, print_json
from storygraph.engine.plain_text import first_few

_MOST_NAMED = 12
_CHOICE = "a held fact by its id, those of a scene by the scene's id, or all. May be repeated."


def sync(
    ctx: typer.Context,
    named: Annotated[list[str] | None, typer.Argument(metavar="[SCENE]...", help="Read these, edited or not.")] = None,
    model: Model = None,
    reader: Reader = None,
    as_json: AsJson = False,
) -> None:
    """Read the scenes that are new or edited, then check the story."""
    from storygraph.cli.progress import watch
    from storygraph.engine.writing.syncing import sync

    synced = watch(sync(story_folder(ctx), model, reader, named or ()), as_json)
    aside.print(f"Read {counted(len(synced.scenes), 'scene')}.")
    new = [finding.id for finding in synced.new]
    has_errors = print_check(synced.checker, "json" if as_json else "text", read=synced.scenes, new=new)
    if new and not as_json:
        broken = list(dict.fromkeys(finding.scene or finding.evidence[0].file for finding in synced.new))
        out.print(plain(f"New with this reading: {tally(synced.new)} See {first_few(broken, _MOST_NAMED)}."))
    raise typer.Exit(1 if has_errors else 0)


def review(
    ctx: typer.Context,
    accept: Annotated[list[str] | None, typer.Option(metavar="ID", help=f"Accept {_CHOICE}")] = None,
    reject: Annotated[list[str] | None, typer.Option(metavar="ID", help=f"Reject {_CHOICE}")] = None,
    as_json: AsJson = False,
) -> None:
    """List the facts that were held back, and accept or reject them."""
    from storygraph.cli.progress import watch
    from storygraph.engine.continuity.findings import errors_in
    from storygraph.engine.graph.story_graph import open_graph
    from storygraph.engine.writing.reviewing import held_facts, settle

    folder = story_folder(ctx)
    findings = watch(settle(folder, accept or (), reject or ()), as_json) if accept or reject else []
    held = held_facts(open_graph(folder).story)
    if as_json:
        print_json({"held": [vars(fact) for fact in held], "findings": [finding.as_json() for finding in findings]})
    else:
        print_findings(findings)
        for fact in held:
            out.print(plain(f"{fact.id}  {fact.says}"), style="bold")
            out.print(plain(f"  {fact.file}:{fact.line}, held because: {fact.why}"))
            out.print(plain(f"    {fact.quote}\n" if fact.quote else ""))
        advice = "They bind nothing until you run `storygraph review --accept ID`; `--reject ID` drops one."
        out.print(f"{counted(len(held), 'fact')} held back. {advice}" if held else "Nothing is held back.")
    raise typer.Exit(1 if errors_in(findings) else 0)
