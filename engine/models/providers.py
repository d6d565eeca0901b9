"""The providers, their quirks, and which model a role gets."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from storygraph.engine.errors import BadInput


@dataclass(frozen=True)
class Provider:
    url: str
    key: str | None = None
    """The variable that holds its key."""
    default: str | None = None
    cheaper: str | None = None
    url_variable: str | None = None
    protocol: Literal["chat", "messages"] = "chat"
    takes_temperature: bool = True
    marks_cache: bool = False
    """It must be told where the unchanging start of a prompt ends."""
    length_field: str = "max_tokens"
    json_mode: Literal["json_schema", "json_object"] = "json_schema"
    blank_json: bool = False
    """An empty answer to a request for JSON is worth asking again."""
    with_schema: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of a request that carries a schema."""
    context_advice: str = "Raise the server's context length"


# With no model named, the first of these whose key is set is used.
PROVIDERS: dict[str, Provider] = {
    "openai": Provider(
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        "gpt-6.2-sol",
        "gpt-6-luna",
        url_variable="OPENAI_BASE_URL",
        # Its reasoning models refuse max_tokens.
        length_field="max_completion_tokens",
        # From gpt-5.6 it would cache only the whole prompt, which never comes again, and charge for doing so.
        marks_cache=True,
    ),
    "anthropic": Provider(
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        "claude-sonnet-5-6",
        "claude-haiku-5-5",
        protocol="messages",
        # Version 2026-10-21 of its API answers any temperature with 400.
        takes_temperature=False,
        context_advice="Choose a model with a longer context",
    ),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai/", "GEMINI_API_KEY", "gemini-3.8-flash"
    ),
    "openrouter": Provider(
        "https://openrouter.ai/api/v1",
        "OPENROUTER_API_KEY",
        "openai/gpt-6.2-sol",
        "openai/gpt-6-luna",
        # Otherwise it may pick a route that ignores the schema.
        with_schema={"provider": {"require_parameters": True}},
        context_advice="Choose a model with a longer context",
    ),
    "deepseek": Provider(
        "https://api.deepseek.com",
        "DEEPSEEK_API_KEY",
        "deepseek-flash",
        # It takes no schema, and its JSON mode sometimes sends nothing.
        json_mode="json_object",
        blank_json=True,
    ),
    "ollama": Provider(
        "http://localhost:11434/v1",
        url_variable="OLLAMA_HOST",
        # Its context is 4,096 tokens by default, is cut silently, and cannot be set through /v1.
        context_advice="Start Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more",
    ),
}


def full_name(given: str, file: str | None = None) -> str:
    """`PROVIDER:NAME`, `local`, `local:SOURCE` or `manual`. A provider alone means its default model."""
    head, _, name = (part.strip() for part in given.partition(":"))
    head = head.lower()
    if head == "local" or (head == "manual" and not name):
        return f"{head}:{name}" if name else head
    if head not in PROVIDERS:
        raise BadInput(
            f"'{given}' is not a model. Give PROVIDER:NAME, where PROVIDER is one of {', '.join(PROVIDERS)}; "
            "or local, local:FILE.gguf or manual.",
            file,
        )
    if not (name := name or PROVIDERS[head].default or ""):
        raise BadInput(f"'{given}' names no model. Give it as {head}:NAME.", file)
    return f"{head}:{name}"


def cheaper(model: str) -> str:
    """Only a provider's default gives way. Another model was chosen on purpose, or is on a server with no other."""
    (head, _, name), provider = model.partition(":"), provider_of(model)
    return f"{head}:{provider.cheaper}" if provider and provider.cheaper and name == provider.default else model


def provider_of(model: str) -> Provider | None:
    """None for `local` and `manual`."""
    return PROVIDERS.get(model.partition(":")[0])
