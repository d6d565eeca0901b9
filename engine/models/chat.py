"""One streamed Chat Completions request, through the `openai` SDK."""

import json
import re
from collections.abc import Iterator
from typing import Any

import httpx2
import openai
from pydantic import BaseModel, ValidationError

from storygraph.engine.errors import ModelFailed
from storygraph.engine.length import estimate_tokens
from storygraph.engine.models.endpoints import Endpoint
from storygraph.engine.models.replies import Question, Reply, stopping_place
from storygraph.engine.models.transport import RETRIES, connection, said, turned_away, unanswered, unreachable
from storygraph.engine.plain_text import encodable

_SHORTEST_CACHED = 1_024  # tokens
# What a request can do without, and how a server that lacks it complains. The prompt describes the shape too.
_DISPENSABLE = {
    "stream_options": "stream_options|include_usage",
    "response_format": "response.format|schema|structured output|requested parameters",
    "prompt_cache_options": "prompt.cache",
}


class _Words(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    delta: _Words | None = None
    message: _Words | None = None
    finish_reason: str | None = None


class _Cached(BaseModel):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    prompt_tokens_details: _Cached | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class _Chunk(BaseModel):
    """The SDK validates nothing that it receives, and compatible servers leave out what they please."""

    choices: list[_Choice] | None = None
    usage: _Usage | None = None


def stream(endpoint: Endpoint, question: Question, reply: Reply) -> Iterator[str]:
    """Fill `reply`, yielding each piece of its text. A stream that breaks leaves it without a finish."""
    with _client(endpoint) as client, _open(client, endpoint, question) as chunks:
        try:
            # Some servers answer a request for a stream with one body, and OpenRouter sends errors so.
            whole = re.search("/json|html", chunks.response.headers.get("content-type", ""))
            for chunk in [_whole_body(endpoint, chunks.response)] if whole else chunks:
                before = len(reply.text)
                _take(_Chunk.model_validate(chunk, from_attributes=True), reply)
                end = stopping_place(reply.text, endpoint.stop_after) if endpoint.stop_after else None
                if end:
                    reply.text, reply.finish = reply.text[:end], "stop"
                if piece := reply.text[before:]:
                    yield piece
                if end:
                    return
        except (openai.APITimeoutError, httpx2.TimeoutException):
            reply.broken_by = f"{endpoint.host} fell silent"
        except (openai.APIConnectionError, httpx2.RequestError):
            reply.broken_by = f"the connection to {endpoint.host} broke"
        except openai.APIError as error:
            # OpenRouter gives a status here once it has sent 200. To ask again would only pay for the same refusal.
            if (status := _status_in(error.body)) and not _may_pass(status):
                raise turned_away(endpoint, status, said(endpoint, error.body)) from None
            reply.broken_by = f"{endpoint.host} reported an error ({said(endpoint, error.body)})"
        except (json.JSONDecodeError, UnicodeDecodeError, ValidationError):
            raise _not_a_completion(endpoint) from None


def _client(endpoint: Endpoint) -> openai.OpenAI:
    http = connection(endpoint, openai.DefaultHttpxClient)
    # A processor can take longer over a prompt than the SDK's ten minutes.
    timeout = httpx2.Timeout(None, connect=5) if endpoint.on_loopback else openai.DEFAULT_TIMEOUT
    # Given no key, the SDK takes OpenAI's from the environment. The header is set for each request instead.
    return openai.OpenAI(
        base_url=endpoint.url, api_key="-", admin_api_key="", timeout=timeout, max_retries=RETRIES, http_client=http
    )


def _open(client: openai.OpenAI, endpoint: Endpoint, question: Question) -> openai.Stream[Any]:
    headers: dict[str, str | openai.Omit] = {name: value or openai.omit for name, value in endpoint.headers.items()}
    headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}
    headers["Authorization"] = f"Bearer {endpoint.key}" if endpoint.key else openai.omit
    fields, dispensable = _fields(endpoint, question), dict(_DISPENSABLE)
    if question.temperature is not None:
        fields["temperature"], dispensable["temperature"] = question.temperature, "temperature"
    while True:
        messages: Any = question.messages()
        if "prompt_cache_options" in fields:
            lasting = {"type": "text", "text": question.system, "prompt_cache_breakpoint": {"mode": "explicit"}}
            messages[0]["content"] = [lasting]
        # Raised from None: the SDK's errors carry the request, and with it the key.
        try:
            return client.chat.completions.create(
                model=endpoint.name, messages=messages, stream=True, extra_body=fields, extra_headers=headers
            )
        except openai.APIStatusError as error:
            words, status = said(endpoint, error.body), error.status_code
            lacking = [name for name, sign in dispensable.items() if name in fields and re.search(sign, words, re.I)]
            if status in (400, 404, 422) and lacking:
                del fields[lacking[0]]
                continue
            raise turned_away(endpoint, status, words) from None
        except openai.APITimeoutError:
            raise unanswered(endpoint) from None
        except openai.APIConnectionError as error:
            raise unreachable(endpoint, error) from None


def _fields(endpoint: Endpoint, question: Question) -> dict[str, Any]:
    provider, sampling = endpoint.provider, question.sampling
    fields: dict[str, Any] = {"stream_options": {"include_usage": True}, **endpoint.extra}
    if sampling.temperature is not None:
        fields["temperature"] = sampling.temperature
    if sampling.max_tokens is not None:
        fields[provider.length_field] = sampling.max_tokens
    if question.schema is not None:
        fields["response_format"] = {"type": provider.json_mode}
        if provider.json_mode == "json_schema":
            fields["response_format"]["json_schema"] = {"name": "answer", "strict": True, "schema": question.schema}
        fields |= provider.with_schema
    if provider.marks_cache and estimate_tokens(question.system) >= _SHORTEST_CACHED:
        fields["prompt_cache_options"] = {"mode": "explicit"}
    return fields


def _take(chunk: _Chunk, reply: Reply) -> None:
    reply.begun = True
    if (usage := chunk.usage) and usage.prompt_tokens:
        # Gemini bills its thinking as output, and counts it only in the total.
        beyond_prompt = (usage.total_tokens or 0) - usage.prompt_tokens
        reply.tokens = usage.prompt_tokens, max(usage.completion_tokens or 0, beyond_prompt)
        if cached := usage.prompt_tokens_details:
            reply.cached = max(cached.cached_tokens or 0, 0), max(cached.cache_write_tokens or 0, 0)
    for choice in (chunk.choices or [])[:1]:
        words = choice.delta or choice.message or _Words()
        reply.text += encodable(words.content or "")
        reply.refusal += encodable(words.refusal or "")
        reply.finish = choice.finish_reason or reply.finish or ("stop" if choice.message and not choice.delta else None)


def _whole_body(endpoint: Endpoint, response: httpx2.Response) -> object:
    body = json.loads(response.read())
    if isinstance(body, dict) and body.get("choices") is not None and not body.get("error"):
        return body
    if isinstance(body, dict) and body.keys() & {"error", "message", "detail"}:
        if _status_in(body.get("error")):
            raise openai.APIError("", response.request, body=body["error"])
        raise ModelFailed(f"{endpoint.model} failed: {endpoint.host} reported an error ({said(endpoint, body)}).")
    raise _not_a_completion(endpoint)


def _not_a_completion(endpoint: Endpoint) -> ModelFailed:
    return ModelFailed(
        f"{endpoint.model} failed: what {endpoint.host} sent is not a chat completion. "
        "Check the address, which usually ends in /v1."
    )


def _status_in(error: object) -> int | None:
    code = error.get("code") if isinstance(error, dict) else None
    return code if isinstance(code, int) and 400 <= code < 600 else None


def _may_pass(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500
