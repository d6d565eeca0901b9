"""Commands that take stock: of the cast, of the whole story, or of what rests on one scene. They call no model."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from rich.cells import cell_len
from rich.text import Text

from storygraph.cli.looking_up import print_blind_spots
from storygraph.cli.notes import Whole, cited, line, noted, print_heading, print_topics
from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import counted, out, print_json
from storygraph.engine.plain_text import first_few

if TYPE_CHECKING:
    from storygraph.engine.lookup.overview import Member, OpenThread

_TOPICS = {
    "introduces": "Brings in",
    "anchors": "Fixes in time",
    "enables": "Makes possible",
    "opens": "Opens",
    "closes": "Closes",
    "reveals": "Reveals",
    "deaths": "Ends",
}
_MOST_LISTED = 6
_MOST_CAST = 60


def cast(ctx: typer.Context, whole: Whole = False, as_json: AsJson = False) -> None:
    """List the characters, those with the most scenes first."""
    from storygraph.engine.graph.story_graph import open_graph
    from storygraph.engine.lookup.overview import cast

    graph = open_graph(story_folder(ctx))
    members = cast(graph)
    if as_json:
        print_json([asdict(member) for member in members])
        return
    listed = members if whole else members[:_MOST_CAST]
    rows = [("Name", "Id", "Scenes", "On stage", "")] if members else []
    rows += [(line(one.name), one.id, f"{one.scenes:,}", _span(one), line(_remarks(one))) for one in listed]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for count, row in enumerate(rows):
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        out.print("  ".join(cells).rstrip(), style=None if count else "bold")
    tally = f"{counted(len(members), 'character')}."
    out.print(tally if len(listed) == len(members) else f"The first {len(listed)} of {tally} --all lists the rest.")
    print_blind_spots(graph)


def _span(member: "Member") -> str:
    return " to ".join(dict.fromkeys(act.numbers or "" for act in (member.first, member.last) if act))


def _remarks(member: "Member") -> str:
    remarks = [f"also {', '.join(member.aliases)}"] if member.aliases else []
    if death := member.death:
        # Or else they would seem to be on stage after dying.
        remarks[:0] = [counted(member.flashbacks, "flashback")] if member.flashbacks else []
        says = f"dead ({death})" if death.backstory else f"dies in {death}"
        remarks.insert(0, says if death.scene else "dead as the story opens")
    return "; ".join(remarks)


def impact(
    ctx: typer.Context,
    scene: Annotated[str, typer.Argument(help="An id, or numbers such as 3.2.")],
    whole: Whole = False,
    as_json: AsJson = False,
) -> None:
    """List what depends on a scene, before you cut or move it."""
    from storygraph.engine.graph.story_graph import open_graph
    from storygraph.engine.lookup.impact import impact

    graph = open_graph(story_folder(ctx))
    found = impact(graph, scene)
    changes = {"brings": found.brings, "clears": found.clears}
    if as_json:
        about = {"scene": asdict(found.scene), "unread": found.unread, "notes": list(map(asdict, found.notes))}
        print_json(about | {verb: [finding.as_json() for finding in changes[verb]] for verb in changes})
        return
    print_heading(str(found.scene), found.scene.file, graph.story.scenes[found.scene.id].facts.summary)
    out.print()
    topics: dict[str, list[Text]] = {heading: [] for heading in _TOPICS.values()}
    for note in found.notes:
        scenes = cited(note.evidence, whole)
        parts = (scenes, note.says) if note.topic == "anchors" else (note.says, scenes)
        topics[_TOPICS[note.topic]].append(Text(line(" ".join(parts))))
    print_topics(topics, whole)
    if not found.notes:
        out.print("It is unread, so what it establishes is unknown." if found.unread else "No other scene rests on it.")
    for verb, findings in changes.items():
        if findings:
            out.print(f"\nCutting it {verb} {counted(len(findings), 'finding')}:", style="bold")
        listed = findings if whole else findings[:_MOST_LISTED]
        for finding in listed:
            out.print(f"  {finding.severity}  {line(finding.rule)}  {finding.evidence[0].named}")
            out.print(f"    {line(finding.message)}")
        if len(listed) < len(findings):
            out.print(f"  and {len(findings) - len(listed):,} more, which --all lists", style="dim")
    if not (found.brings or found.clears):
        out.print("\nCutting it brings no finding and clears none.")
    print_blind_spots(graph)


def status(ctx: typer.Context, whole: Whole = False, as_json: AsJson = False) -> None:
    """Say how far the story has come, what is open, and what to do next."""
    from storygraph.engine.graph.story_graph import open_graph
    from storygraph.engine.lookup.overview import status

    found = status(open_graph(story_folder(ctx)))
    if as_json:
        print_json(asdict(found))
        return
    length = counted(found.words, found.unit.removesuffix("s"))
    size = f"{length} in {counted(found.scenes, 'scene')}, {counted(found.chapters, 'chapter')}"
    tally = f"{counted(found.errors, 'error')}, {counted(found.warnings, 'warning')}"
    most = None if whole else _MOST_LISTED
    threads = [_thread(thread) for thread in found.open_threads[:most]]
    if more := len(found.open_threads) - len(threads):
        threads.append(Text(f"and {more:,} more, which --all lists", "dim"))
    out.print(line(found.title), style="bold")
    print_topics(
        {
            "Written": [Text(size if found.scenes else "nothing yet")],
            "Planned": _scenes(found.planned, most),
            "Open threads": threads or [Text("none")],
            "Findings": [Text(tally if found.errors or found.warnings else "none")],
            "Not read yet": _scenes(found.unread, most),
            "Edited since read": _scenes(found.edited, most),
            "Held back": [Text(counted(found.held, "fact"))] if found.held else [],
            "Draft under way": [Text(line(draft)) for draft in found.drafts],
        }
    )
    out.print("\n" + line(f"Next: `{found.next.command}` {found.next.why}."))


def _scenes(keys: tuple[str, ...], most: int | None) -> list[Text]:
    return [Text(f"{counted(len(keys), 'scene')}: {first_few(keys, most or len(keys))}")] if keys else []


def _thread(thread: "OpenThread") -> Text:
    due = "" if thread.due is None else f", {'was due' if thread.overdue else 'due'} in chapter {thread.due}"
    last = Text(f" (last in {thread.last})" if thread.last else "", "dim")
    return noted(f"“{thread.name}”: {thread.importance}{due}", ()).append(last)
