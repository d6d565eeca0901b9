"""Commands that show the story's history, and go back in it."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import counted, out, plain, print_json

if TYPE_CHECKING:
    from storygraph.engine.record.changes import Undone

_VERSION = "A version's number or label."
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_NAMED = 3


def save(
    ctx: typer.Context,
    label: Annotated[str, typer.Argument(help="Such as “first draft”.", show_default=False)],
    as_json: AsJson = False,
) -> None:
    """Give the story as it is now a name, to come back to."""
    from storygraph.cli.progress import watch
    from storygraph.engine.revising.going_back import learn_and_save

    version, file = watch(learn_and_save(story_folder(ctx), label), as_json)
    if as_json:
        print_json({"version": version, "label": label, "file": file})
    else:
        out.print(plain(f"Saved version {version} as “{label}”, in {file}."))


def history(
    ctx: typer.Context,
    last: Annotated[int, typer.Option("-n", "--last", min=0, help="How many. 0 is all. Labels always show.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the story's versions, the latest first."""
    from storygraph.engine.record.versions import History

    known = History(story_folder(ctx))
    recent = {entry.number for entry in known.entries[-last:]}
    shown = [entry for entry in reversed(known.entries) if entry.number in recent or known.labels_of(entry)]
    if as_json:
        fields = {"number", "time", "kind", "what"}
        rows = [e.model_dump(include=fields) | {"labels": known.labels_of(e), "files": list(e.files)} for e in shown]
        print_json({"versions": rows, "edited": list(known.edits())})
        return
    if not shown:
        out.print('No version yet. Every change makes one, and so does `storygraph save "a label"`.')
    if edits := known.edits():
        out.print(plain(f"  now  {'':16}  edited since: {_some(list(edits))}"))
    for entry in shown:
        what = f"{entry.kind}: {entry.what}" if entry.kind in ("undo", "redo") else entry.what
        about = _some(list(entry.files)) if entry.kind == "edits" else counted(len(entry.files), "file")
        labels = "".join(f"  “{label}”" for label in known.labels_of(entry))
        line = f"{entry.number:5}  {_local(entry.time):16}  {what} ({about}){labels}"
        out.print(plain(line), style="bold" if labels else None)
    if hidden := len(known.entries) - len(shown):
        out.print(f"{counted(hidden, 'earlier version')} not shown. `--last 0` lists all.")


def _local(time: str) -> str:
    try:
        return datetime.fromisoformat(time).astimezone().strftime("%Y-%m-%d %H:%M")
    except ValueError:
        return ""


def _some(files: list[str]) -> str:
    return ", ".join(files) if 0 < len(files) <= _NAMED else counted(len(files), "file")


def diff(
    ctx: typer.Context,
    old: Annotated[str | None, typer.Argument(help=f"{_VERSION} Without it, your edits or the last change.")] = None,
    new: Annotated[str | None, typer.Argument(help=f"{_VERSION} Without it, the story as it is now.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="PART", help="A scene, a file or a folder.")] = None,
    words: Annotated[bool, typer.Option("--words", help="Show the changed words, not whole lines.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what differs between two versions."""
    from storygraph.engine.record.versions import History
    from storygraph.engine.revising.comparing import by_lines, by_words, state_of

    known, revisions = History(story_folder(ctx)), []
    if old is not None:
        revisions = known.between(known.find(old), None if new is None else known.find(new), only or ())
    elif known.edits():
        revisions = known.between(known.entries[-1], None, only or ())
    elif len(known.entries) > 1:
        revisions = known.between(known.entries[-2], known.entries[-1], only or ())
    if as_json:
        print_json([{"file": one.file, "state": state_of(one), "diff": "\n".join(by_lines(one))} for one in revisions])
        return
    for revision in revisions:
        for line in by_words(revision) if words else by_lines(revision):
            out.print(plain(line), style=None if words else _COLOURS.get(line[:1]))
    if not revisions:
        out.print("Nothing differs." if known.entries else "No version yet, so there is nothing to compare.")


def undo(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Take back the last change that storygraph made to the story."""
    from storygraph.cli.progress import watch
    from storygraph.engine.writing.undoing import undo

    _report("Took back", watch(undo(story_folder(ctx)), as_json), as_json)


def redo(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Make again the change that `undo` took back."""
    from storygraph.cli.progress import watch
    from storygraph.engine.revising.going_back import redo

    _report("Made again", watch(redo(story_folder(ctx)), as_json), as_json)


def _report(done: str, undone: "Undone", as_json: bool) -> None:
    if as_json:
        print_json(vars(undone))
        return
    out.print(plain(f"{done}: {undone.what}."))
    for file in undone.blended:
        out.print(plain(f"Your edit to {file} stays in it."))
    for file, copy in undone.set_aside.items():
        out.print(plain(f"Your edit to {file} could not stay in it, and is kept in {copy}."))


def restore(
    ctx: typer.Context,
    version: Annotated[str, typer.Argument(help=_VERSION, show_default=False)],
    only: Annotated[
        list[str] | None, typer.Argument(metavar="[PART]...", help="Scenes, files or folders. Without any, all.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Bring back an earlier version of the story, or of a part of it."""
    from storygraph.cli.progress import watch
    from storygraph.engine.revising.going_back import restore

    restored = watch(restore(story_folder(ctx), version, only or ()), as_json)
    if as_json:
        print_json(vars(restored))
    elif restored.files:
        out.print(plain(f"Restored from version {restored.version}: {_some(list(restored.files))}."))
        out.print(_way_back(restored.kept_as))
    else:
        out.print(f"Nothing differs from version {restored.version}.")


def rewind(
    ctx: typer.Context,
    scene: Annotated[str, typer.Argument(help="The last scene to keep: its id, or numbers such as 3.2.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would go, and change nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take out every scene after this one, and all that those scenes established."""
    from storygraph.cli.progress import watch
    from storygraph.engine.revising.going_back import rewind

    back = watch(rewind(story_folder(ctx), scene, dry_run), as_json)
    if as_json:
        print_json(vars(back))
        return
    if not back.files:
        out.print(f"{back.scene} is the last scene already.")
        return
    span = f" ({' to '.join(dict.fromkeys([back.removed[0], back.removed[-1]]))})" if back.removed else ""
    out.print(f"{'Would take' if dry_run else 'Took'} out {counted(len(back.removed), 'scene')}{span}.")
    for note in back.notes:
        out.print(plain(note))
    if back.kept_as:
        out.print(_way_back(back.kept_as))


def _way_back(version: int) -> str:
    return f"The story as it was, with your edits, is version {version}. `storygraph undo` returns to it."
