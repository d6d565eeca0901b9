"""Commands that bring a scene into the manuscript."""

from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli.findings import print_findings
from storygraph.cli.options import AsJson, Instruction, Model, Reader, story_folder
from storygraph.cli.run_options import Cache, CachePath, Events, MaxCalls, MaxTokens, Provider, model_named, terms_of
from storygraph.cli.screen import as_data, aside, counted, out, plain, print_json
from storygraph.engine.plain_text import encodable
from storygraph.engine.record.folder import PLAN

if TYPE_CHECKING:
    from storygraph.engine.writing.admitting import Outcome


def write_next(
    ctx: typer.Context,
    instruction: Instruction = "",
    model: Model = None,
    provider: Provider = None,
    reader: Reader = None,
    max_calls: MaxCalls = None,
    max_tokens: MaxTokens = None,
    cache: Cache = "sqlite",
    cache_path: CachePath = None,
    events: Events = False,
    as_json: AsJson = False,
) -> None:
    """Write the first planned scene that has no prose, or plan one if none is left."""
    from storygraph.cli.progress import follow
    from storygraph.engine.writing.write_next import write_next

    terms = terms_of(None, max_calls, max_tokens, cache, cache_path)
    work = write_next(story_folder(ctx), instruction, model_named(model, provider), reader, terms)
    outcome = follow(work, events, True, as_json)
    if not events:
        report(outcome, as_json)
    elif not outcome.saved:
        raise typer.Exit(1)


def accept(
    ctx: typer.Context,
    draft: Annotated[
        str | None, typer.Argument(help="A file, a scene's id or an alternative's number. Without it, the one draft.")
    ] = None,
    model: Model = None,
    reader: Reader = None,
    anyway: Annotated[bool, typer.Option("--anyway", help="Save it even if an error stands.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take in a draft that you have mended: it is read, checked and saved."""
    from storygraph.cli.progress import watch
    from storygraph.engine.writing.accepting import accept

    report(watch(accept(story_folder(ctx), draft, model, reader, anyway), as_json), as_json)


def brief(
    ctx: typer.Context,
    instruction: Instruction = "",
    tokens: Annotated[int | None, typer.Option(min=300, help="The budget, in place of story.toml's.")] = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Print what the writer would be given for the next scene. Calls no model."""
    from storygraph.engine.brief.briefing import make_brief
    from storygraph.engine.graph.story_graph import open_graph
    from storygraph.engine.models.calls import Models
    from storygraph.engine.planning.next_scene import from_threads
    from storygraph.engine.record.slots import next_planned

    graph = open_graph(story_folder(ctx))
    settings = graph.story.settings
    if not (slot := next_planned(graph.story)):
        aside.print("No scene is planned, so this is the brief for one on the most urgent thread.")
        slot = from_threads(graph)
    # The short brief of a try-out is shown only to someone who has chosen one.
    is_chosen = bool(model or settings.model or "writer" in settings.models)
    try_out = is_chosen and Models(graph.folder, settings, model).is_try_out("writer")
    made = make_brief(graph, slot, encodable(instruction), tokens, try_out, foresee=True)
    if as_json:
        about = {"scene": slot.scene.id, "tokens": made.tokens, "left_out": made.left_out}
        print_json({**about, "system": made.system, "prompt": made.prompt})
    else:
        out.print(plain(made.text))


def report(outcome: "Outcome", as_json: bool = False, again: str = "write next") -> None:
    if as_json:
        print_json(as_data(outcome))
    else:
        print_outcome(outcome, again)
    if any(finding.severity == "error" for finding in outcome.findings):
        raise typer.Exit(1)


def print_outcome(outcome: "Outcome", again: str) -> None:
    print_findings(outcome.findings)
    if outcome.file == PLAN:
        out.print(f"An error stands in the plan of {outcome.scene}, so nothing was drafted.")
        out.print(f"Mend {PLAN} or waive the finding, then run `storygraph write next` again.")
        return
    if not outcome.saved:
        out.print(f"An error stands, so the manuscript is untouched. The draft is {outcome.file}.")
        out.print(f"Mend it or waive the finding, then run `storygraph accept`. `storygraph {again}` drafts afresh.")
        return
    length = counted(outcome.words, outcome.unit.removesuffix("s"))
    counts = (length, counted(outcome.facts, "fact"), counted(outcome.calls, "model call"))
    out.print(f"Saved {outcome.file}: {', '.join(counts)}.", style="bold")
    if outcome.held:
        out.print(f"{counted(outcome.held, 'fact')} held back. `storygraph review` lists them.")
