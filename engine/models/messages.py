"""One streamed request to Anthropic's Messages API, through its own SDK: its compatible layer caches no prompt."""

import json
import re
from collections.abc import Iterator
from typing import Any

import anthropic
import httpx2
from pydantic import BaseModel, ValidationError

from storygraph.engine.errors import ModelFailed
from storygraph.engine.models.endpoints import Endpoint
from storygraph.engine.models.replies import Question, Reply
from storygraph.engine.models.transport import RETRIES, connection, said, turned_away, unanswered, unreachable
from storygraph.engine.plain_text import encodable

# The API requires a limit, and thinking counts against it. Only what is used is paid for.
_MAX_TOKENS = 32_000
# A model may lack structured output, or find a schema too large. The prompt describes the shape too.
_NO_SCHEMA = re.compile("output.config|output format|schema|grammar|structured output", re.IGNORECASE)


class _Usage(BaseModel):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None


class _Details(BaseModel):
    explanation: str | None = None


class _Delta(BaseModel):
    text: str | None = None
    stop_reason: str | None = None
    stop_details: _Details | None = None


class _Message(BaseModel):
    usage: _Usage | None = None


class _Event(BaseModel):
    """The SDK validates nothing that it receives, and the API may add kinds of event."""

    message: _Message | None = None
    delta: _Delta | None = None
    usage: _Usage | None = None


def stream(endpoint: Endpoint, question: Question, reply: Reply) -> Iterator[str]:
    """Fill `reply`, yielding each piece of its text. A stream that breaks leaves it without a finish."""
    http = connection(endpoint, anthropic.DefaultHttpxClient)
    # Given an address and a key, the SDK looks for neither in the environment or in a profile on disk.
    client = anthropic.Anthropic(base_url=endpoint.url, api_key=endpoint.key, max_retries=RETRIES, http_client=http)
    counts: dict[str, int] = {}
    with client, _open(client, endpoint, question) as events:
        try:
            for event in events:
                if piece := _take(_Event.model_validate(event, from_attributes=True), reply, counts):
                    yield piece
        except (anthropic.APITimeoutError, httpx2.TimeoutException):
            reply.broken_by = f"{endpoint.host} fell silent"
        except (anthropic.APIConnectionError, httpx2.RequestError):
            reply.broken_by = f"the connection to {endpoint.host} broke"
        except anthropic.APIError as error:
            reply.broken_by = f"{endpoint.host} reported an error ({said(endpoint, error.body)})"
        except (json.JSONDecodeError, UnicodeDecodeError, ValidationError):
            raise ModelFailed(f"{endpoint.model} failed: what {endpoint.host} sent is not a message.") from None


def _open(client: anthropic.Anthropic, endpoint: Endpoint, question: Question) -> anthropic.Stream[Any]:
    turns: Any = [turn for turn in question.messages() if turn["role"] != "system"]
    fields: dict[str, Any] = {}
    if question.system.strip():
        # The system text is the same from scene to scene. One that is too short to cache is simply not cached.
        fields["system"] = [{"type": "text", "text": question.system, "cache_control": {"type": "ephemeral"}}]
    if question.schema is not None:
        fields["output_config"] = {"format": {"type": "json_schema", "schema": question.schema}}
    most = question.sampling.max_tokens or _MAX_TOKENS
    while True:
        # Raised from None: the SDK's errors carry the request, and with it the key.
        try:
            events: anthropic.Stream[Any] = client.messages.create(
                model=endpoint.name, messages=turns, max_tokens=most, stream=True, **fields
            )
            return events
        except anthropic.APIStatusError as error:
            words = said(endpoint, error.body)
            if error.status_code == 400 and _NO_SCHEMA.search(words) and fields.pop("output_config", None):
                continue
            raise turned_away(endpoint, error.status_code, words) from None
        except anthropic.APITimeoutError:
            raise unanswered(endpoint) from None
        except anthropic.APIConnectionError as error:
            raise unreachable(endpoint, error) from None


def _take(event: _Event, reply: Reply, counts: dict[str, int]) -> str:
    reply.begun = True
    if usage := event.usage or (event.message and event.message.usage):
        counts |= usage.model_dump(exclude_none=True)
    # The output is counted only at the end, and `input_tokens` leaves out what the cache took or gave.
    if event.usage:
        output = counts.get("output_tokens", 0)
        reply.tokens = sum(counts.values()) - output, output
        reply.cached = counts.get("cache_read_input_tokens", 0), counts.get("cache_creation_input_tokens", 0)
    delta = event.delta or _Delta()
    reply.finish = delta.stop_reason or reply.finish
    if delta.stop_reason == "refusal" and delta.stop_details:
        reply.refusal = encodable(delta.stop_details.explanation or "")
    piece = encodable(delta.text or "")
    reply.text += piece
    return piece
