"""Bringing in a manuscript."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console

from storygraph.cli.findings import print_findings, print_unchecked, tally
from storygraph.cli.options import AsJson, Model, Reader, agreed, story_folder
from storygraph.cli.screen import aside, counted, out, plain, print_json
from storygraph.engine.errors import ModelFailed

if TYPE_CHECKING:
    from storygraph.engine.importing.bringing import Proposal

_STATES = {"new": "", "present": "  (already in the story)", "revised": "  (the story's version of it stays)"}
_MOST_FINDINGS = 10


def import_(
    ctx: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Text, Markdown, DOCX or EPUB files, a folder, or a Narracode project."),
    ],
    model: Model = None,
    reader: Reader = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the chapters and the likely tokens only.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")] = False,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of text that is not UTF-8, such as cp1252 or shift_jis.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add a manuscript to the story, and read it into facts. Run it again to resume."""
    from storygraph.cli.progress import watch
    from storygraph.engine.continuity.checker import ConstraintChecker
    from storygraph.engine.continuity.findings import errors_in
    from storygraph.engine.importing.bringing import bring_in, propose, tidy_up

    folder, page = story_folder(ctx), aside if as_json else out
    proposal = propose(folder, paths, model, reader, encoding)
    _show(proposal, page)
    has_work = bool(proposal.files or proposal.unread)
    if not has_work and not dry_run:
        watch(tidy_up(folder), as_json)
    if dry_run or not has_work or not (yes or agreed("Import?", default=True)):
        page.print("Nothing was changed.")
        if as_json:
            print_json(_as_json(proposal) | {"imported": False, "findings": []})
        return
    try:
        graph = watch(bring_in(folder, proposal), as_json)
    except (ModelFailed, KeyboardInterrupt):
        if proposal.estimate:
            aside.print("The same command goes on from here, and pays for no scene twice.")
        raise
    checker = ConstraintChecker(graph)
    findings = checker.findings()
    if as_json:
        print_json(_as_json(proposal) | {"imported": True, "findings": [finding.as_json() for finding in findings]})
        return
    out.print()
    print_findings((errors_in(findings) or findings)[:_MOST_FINDINGS])
    cast = sum(entity.kind == "character" for entity in graph.story.cast.entities.values())
    out.print(f"The story has {counted(len(graph.story.scenes), 'scene')} and {counted(cast, 'character')}.")
    out.print(tally(findings) + (" `storygraph check` lists them all." if findings else ""))
    print_unchecked(checker.unchecked())


def _show(proposal: "Proposal", page: Console) -> None:
    from storygraph.engine.languages import language_of

    language = proposal.language
    unit = language_of(language).unit
    lines, part = [f"Chapter  Scenes    {'Words' if unit == 'words' else 'Chars'}  Heading"], ""
    for placed in proposal.chapters:
        chapter = placed.chapter
        if chapter.part and chapter.part != part:
            lines.append(f"{'':26}{(part := chapter.part)}")
        heading = f"{'  ' * bool(chapter.part)}{chapter.heading or chapter.title or '(none)'}"
        size = f"{len(placed.passages):8}{placed.length(language):9,}"
        lines.append(f"{placed.number:7}{size}  {heading}{_STATES[placed.state]}")
    new = [placed for placed in proposal.chapters if placed.state == "new"]
    scenes, words = sum(len(placed.scenes) for placed in new), sum(placed.length(language) for placed in new)
    length = counted(words, unit.removesuffix("s"))
    lines.append(f"\nTo add: {counted(len(new), 'chapter')}, {counted(scenes, 'scene')}, {length}.")
    lines += [f"Set aside: {what}, in {where}" for what, where in proposal.kept.items()] + proposal.remarks
    if proposal.unread and (cost := proposal.estimate):
        money = "" if cost.money is None else f", or about {cost.money:,.2f} at your prices"
        tokens = f"about {round(cost.prompt_tokens, -2):,} tokens in and {round(cost.reply_tokens, -2):,} out"
        lines.append(f"Reading by {cost.model}: {counted(cost.calls, 'call')}, {tokens}{money}.")
    elif proposal.unread:
        lines.append("Reading by the rules reader: no model, no tokens.")
    page.print(plain("\n".join(lines)))


def _as_json(proposal: "Proposal") -> dict[str, Any]:
    chapters = [
        {
            "number": placed.number,
            "heading": placed.chapter.heading,
            "title": placed.chapter.title,
            "part": placed.chapter.part,
            "scenes": placed.scenes,
            "words": placed.length(proposal.language),
            "state": placed.state,
        }
        for placed in proposal.chapters
    ]
    reading = {"reader": proposal.reader, "estimate": proposal.estimate and vars(proposal.estimate)}
    return {"chapters": chapters, "set_aside": proposal.kept, "remarks": proposal.remarks, **reading}
