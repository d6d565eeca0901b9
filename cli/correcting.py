"""Commands that correct the cast and the facts, and that rewrite a scene."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from storygraph.cli.findings import print_findings, tally
from storygraph.cli.options import AsJson, Model, Reader, agreed, story_folder
from storygraph.cli.screen import aside, counted, out, plain, print_json
from storygraph.cli.writing import report

if TYPE_CHECKING:
    from rich.console import Console

    from storygraph.engine.revising.correcting import Corrected
    from storygraph.engine.revising.renaming import Passage, Renaming

_Scene = Annotated[str, typer.Argument(help="A scene's id, its numbers such as 3.2, or `bible`.", show_default=False)]
_Quote = Annotated[str | None, typer.Option("--quote", metavar="TEXT", help="The passage that shows it.")]
_SHOWN = 8


def list_facts(ctx: typer.Context, scene: _Scene, as_json: AsJson = False) -> None:
    """Number the facts of a scene, and say who recorded each."""
    from storygraph.engine.record.loading import current_story
    from storygraph.engine.revising.facts import listed_facts

    facts = listed_facts(current_story(story_folder(ctx)), scene)
    if as_json:
        print_json([vars(one) for one in facts])
        return
    for one in facts:
        out.print(plain(f"{one.number:3}. {one.says}{'  (yours)' * (one.by == 'author')}"))
        if quote := one.fact.get("quote"):
            out.print(plain(f"     {' '.join(quote.split())}"), style="dim")
    if not facts:
        out.print("No facts.")


def add(
    ctx: typer.Context,
    scene: _Scene,
    words: Annotated[list[str], typer.Argument(metavar="FACT...", help="Such as: gets mara brass-key shared=true")],
    quote: _Quote = None,
    as_json: AsJson = False,
) -> None:
    """Add a fact of your own, which no reader will overwrite."""
    from storygraph.cli.progress import watch
    from storygraph.engine.revising.facts import add_fact

    _report(watch(add_fact(story_folder(ctx), scene, words, quote), as_json), as_json)


def drop(
    ctx: typer.Context,
    scene: _Scene,
    words: Annotated[list[str], typer.Argument(metavar="FACT...", help="Numbers from `fact list`, or: dies pete")],
    quote: _Quote = None,
    as_json: AsJson = False,
) -> None:
    """Strike out a fact, so that no reader brings it back."""
    from storygraph.cli.progress import watch
    from storygraph.engine.revising.facts import drop_fact

    _report(watch(drop_fact(story_folder(ctx), scene, words, quote), as_json), as_json)


def merge(
    ctx: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Those who turn out to be the last one.")],
    into: Annotated[str, typer.Argument(help="The one whose name stays.", show_default=False)],
    at: Annotated[str | None, typer.Option(metavar="SCENE", help="Where it comes out, for `rewind` to heed.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make two entries one, with every fact of both."""
    from storygraph.cli.progress import watch
    from storygraph.engine.revising.identities import merge

    _report(watch(merge(story_folder(ctx), names, into, at), as_json), as_json)


def split(
    ctx: typer.Context,
    entity: Annotated[str, typer.Argument(help="The entry that is really two, or just the alias that leaves it.")],
    name: Annotated[str | None, typer.Argument(help="The name of the one who leaves.", show_default=False)] = None,
    alias: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another of its names. May be repeated.")
    ] = None,
    scene: Annotated[
        list[str] | None, typer.Option("--scene", metavar="SCENE", help="One of its scenes. May be repeated.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make one entry two, or take a merge apart."""
    from storygraph.cli.progress import watch
    from storygraph.engine.revising.identities import split

    _report(watch(split(story_folder(ctx), entity, name, alias or (), scene or ()), as_json), as_json)


def rename(
    ctx: typer.Context,
    old: Annotated[str, typer.Argument(help="A name, a part of one, an alias or an id.", show_default=False)],
    new: Annotated[str, typer.Argument(help="What it becomes.", show_default=False)],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask. With no terminal, nothing is asked.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show every passage, and change nothing.")] = False,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="Change the doubtful places too.")] = False,
    family: Annotated[bool, typer.Option("--family", help="Rename everyone who bears this surname.")] = False,
    as_json: AsJson = False,
) -> None:
    """Change a name through the prose, the facts, the bible and the plan, after a preview."""
    from storygraph.cli.progress import watch
    from storygraph.engine.revising.renaming import plan_rename, rename

    plan = plan_rename(story_folder(ctx), old, new, everywhere, family)
    preview = {"names": plan.pairs, "passages": [vars(passage) for passage in plan.passages]}
    if dry_run and as_json:
        print_json({"what": plan.what, "files": list(plan.texts), **preview})
        return
    _preview(plan, aside if as_json else out, None if dry_run else _SHOWN)
    if dry_run or not (yes or agreed("Rename?")):
        aside.print("Nothing was changed.")
        return
    _report(watch(rename(plan), as_json), as_json, preview)


def _preview(plan: "Renaming", page: "Console", most: int | None) -> None:
    def show(heading: str, passages: "list[Passage]") -> None:
        if passages:
            page.print(f"\n{heading} ({len(passages):,}):", style="bold")
        for passage in passages[:most]:
            page.print(plain(f"  {passage.file}:{passage.line}  {passage.new or passage.old}"))
        if most and len(passages) > most:
            page.print(f"  and {len(passages) - most:,} more, which `--dry-run` shows")

    page.print(plain(", ".join(f"{old} → {new}" for old, new in plan.pairs.items())), style="bold")
    if plan.other_names:
        page.print(plain(f"These names stay: {', '.join(plan.other_names)}."))
    if plan.namesakes:
        page.print(plain(f"Others keep the name: {', '.join(plan.namesakes)}. `--family` renames all of one surname."))
    show("To change", [passage for passage in plan.passages if passage.new and passage.sure])
    show("To change, and worth a look", [passage for passage in plan.passages if passage.new and not passage.sure])
    show("To leave, as it may be another name or word", [passage for passage in plan.passages if not passage.new])
    page.print(f"\n{counted(len(plan.texts), 'file')} in all.")


def rewrite(
    ctx: typer.Context,
    scene: Annotated[str, typer.Argument(help="Its id, or its numbers such as 3.2.", show_default=False)],
    instruction: Annotated[str, typer.Argument(help="What should change, in your own words.", show_default=False)] = "",
    model: Model = None,
    reader: Reader = None,
    anyway: Annotated[bool, typer.Option("--anyway", help="Save it even if it breaks later scenes.")] = False,
    as_json: AsJson = False,
) -> None:
    """Draft a written scene again, as of its own time, heeding what later scenes rely on."""
    from storygraph.cli.progress import watch
    from storygraph.engine.revising.rewriting import rewrite

    outcome = watch(rewrite(story_folder(ctx), scene, instruction, model, reader, anyway), as_json)
    report(outcome, as_json, again=f"rewrite {outcome.scene}")


def _report(corrected: "Corrected", as_json: bool, more: dict[str, Any] | None = None) -> None:
    findings = corrected.findings
    if as_json:
        print_json(vars(corrected) | {"findings": [finding.as_json() for finding in findings]} | (more or {}))
    else:
        print_findings(findings)
        out.print(plain(f"Done: {corrected.what}."), style="bold")
        for note in corrected.notes:
            out.print(plain(note))
        new = f"It brings {tally(findings)}" if findings else "It brings no new finding."
        out.print(f"{new} `storygraph undo` takes it back.")
    raise typer.Exit(1 if any(finding.severity == "error" for finding in findings) else 0)
