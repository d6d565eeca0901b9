"""The options of every command that plans or writes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from storygraph.engine.errors import BadInput

if TYPE_CHECKING:
    from storygraph.engine.models.terms import Terms

Provider = Annotated[str | None, typer.Option("--model-provider", metavar="NAME", help="The provider of --model.")]
Preset = Annotated[str | None, typer.Option("--preset", metavar="NAME", help="default, budget or fast.")]
MaxCalls = Annotated[int | None, typer.Option("--max-calls", min=0, metavar="N", help="Stop after this many calls.")]
MaxTokens = Annotated[
    int | None, typer.Option("--max-tokens", min=0, metavar="N", help="Stop at this many tokens, in and out.")
]
Cache = Annotated[
    Literal["sqlite", "memory", "none"], typer.Option("--cache", help="Where replies are kept, to be used again.")
]
CachePath = Annotated[
    Path | None, typer.Option("--cache-path", metavar="FILE", help="The SQLite cache, which stories may share.")
]
Brainstorm = Annotated[bool, typer.Option("--brainstorm", help="Weigh ways to write each scene first. A call more.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show the prose as it is written.")]
Events = Annotated[bool, typer.Option("--events", help="Print each event as a line of JSON, and nothing else.")]


def model_named(model: str | None, provider: str | None) -> str | None:
    if not provider:
        return model
    from storygraph.engine.models.providers import PROVIDERS

    provider, (head, _, name) = provider.strip().lower(), (model or "").partition(":")
    if name and head.lower() in PROVIDERS:
        if head.lower() != provider:
            raise BadInput(f"--model names the provider {head}, and --model-provider names {provider}.")
        return model
    return f"{provider}:{model}" if model else provider


def terms_of(
    preset: str | None = None,
    max_calls: int | None = None,
    max_tokens: int | None = None,
    cache: Cache = "sqlite",
    cache_path: Path | None = None,
) -> "Terms":
    from storygraph.engine.models.terms import Terms, preset_named

    return Terms(preset_named(preset) if preset else None, max_calls, max_tokens, cache, cache_path)
