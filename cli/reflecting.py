"""Second opinions: on a scene, on the book's course, on what comes next, and on another book."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli.options import AsJson, Model, Reader, story_folder
from storygraph.cli.run_options import Cache, CachePath, MaxCalls, MaxTokens, Provider, model_named, terms_of
from storygraph.cli.screen import as_data, out, plain, print_json

if TYPE_CHECKING:
    from storygraph.engine.reflecting.critiquing import Critiqued
    from storygraph.engine.reflecting.drifting import Drifted
    from storygraph.engine.reflecting.expanding import Expanded
    from storygraph.engine.reflecting.studying import Studied


def critique(
    ctx: typer.Context,
    scene: Annotated[
        str | None,
        typer.Argument(help="A scene, a file or an alternative's number. Without it, the draft or the latest scene."),
    ] = None,
    check: Annotated[
        bool,
        typer.Option("--check", help="Notes on continuity, obligations, motifs, function, voice and the reader."),
    ] = False,
    model: Model = None,
    provider: Provider = None,
    cache: Cache = "sqlite",
    as_json: AsJson = False,
) -> None:
    """Hold a draft or a scene against the poetics. Changes no word of it."""
    from storygraph.cli.progress import watch
    from storygraph.engine.reflecting.critiquing import check_scene, critique

    read, terms = check_scene if check else critique, terms_of(cache=cache)
    _report(watch(read(story_folder(ctx), scene, model_named(model, provider), terms), as_json), as_json)


def drift(
    ctx: typer.Context,
    measure_only: Annotated[bool, typer.Option("--measure-only", help="The trends alone. Calls no model.")] = False,
    model: Model = None,
    provider: Provider = None,
    cache: Cache = "sqlite",
    as_json: AsJson = False,
) -> None:
    """Ask whether the book is finding new ground or sinking into its genre."""
    from storygraph.cli.progress import watch
    from storygraph.engine.reflecting.drifting import drift

    terms = terms_of(cache=cache)
    _report(watch(drift(story_folder(ctx), model_named(model, provider), terms, measure_only), as_json), as_json)


def expand(
    ctx: typer.Context,
    instruction: Annotated[str, typer.Argument(help="Where to push, in your own words.", show_default=False)] = "",
    count: Annotated[int, typer.Option("--count", "-n", help="How many. Each costs two model calls.")] = 3,
    again: Annotated[bool, typer.Option("--again", help="Offer more, unlike those on offer.")] = False,
    model: Model = None,
    provider: Provider = None,
    reader: Reader = None,
    max_calls: MaxCalls = None,
    max_tokens: MaxTokens = None,
    cache: Cache = "sqlite",
    cache_path: CachePath = None,
    as_json: AsJson = False,
) -> None:
    """Draft and check other ways for the next scene to go. `accept NUMBER` takes one."""
    from storygraph.cli.progress import watch
    from storygraph.engine.reflecting.expanding import expand

    terms = terms_of(None, max_calls, max_tokens, cache, cache_path)
    work = expand(story_folder(ctx), instruction, count, again, model_named(model, provider), reader, terms)
    _report(watch(work, as_json, with_prose=False), as_json)


def study(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(help="A .txt, .md, .docx or .epub file, or a folder of them.")],
    focus: Annotated[str, typer.Argument(help="What you want to learn from it.", show_default=False)] = "",
    encoding: Annotated[str | None, typer.Option(help="Of a text file, if it is read wrongly.")] = None,
    model: Model = None,
    provider: Provider = None,
    cache: Cache = "sqlite",
    as_json: AsJson = False,
) -> None:
    """Read another book for its manner, into annotations/, which then inform the voice."""
    from storygraph.cli.progress import watch
    from storygraph.engine.reflecting.studying import study

    terms = terms_of(cache=cache)
    work = study(story_folder(ctx), file, focus, model_named(model, provider), encoding, terms)
    _report(watch(work, as_json), as_json)


def _report(result: "Critiqued | Drifted | Expanded | Studied", as_json: bool) -> None:
    if as_json:
        print_json(as_data(result))
        return
    out.print(plain(result.text))
    if result.file:
        out.print(plain(f"Saved {result.file}."), style="bold")
