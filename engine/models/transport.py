"""What the two SDKs share: the connection, when a request is tried again, and a server's refusal in plain words."""

import json
import os
import re
import ssl
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import httpx2

from storygraph.engine.errors import ModelFailed
from storygraph.engine.models.endpoints import Endpoint

C = TypeVar("C", bound=httpx2.Client)

# The SDKs' own, for a refused connection, 408, 409, 429 and 5xx. They honour Retry-After.
RETRIES = 2
_LONGEST_WAIT = 120
_STATUS = {
    401: "did not accept the key",
    402: "says that the account has no credit",
    403: "does not allow this request",
    404: "knows no such model or address",
    413: "found the prompt too long",
    429: "is over its rate limit or out of credit",
    529: "is overloaded",
}


@cache
def _certificates(trust_env: bool, *_named_there: str | None) -> ssl.SSLContext:
    """Loading them takes longer than the rest of a request's making."""
    return httpx2.create_ssl_context(trust_env=trust_env)


def connection(endpoint: Endpoint, client: Callable[..., C]) -> C:
    try:
        # A proxy named in the environment cannot reach this machine's loopback, and should not see the story.
        trusting = not endpoint.on_loopback
        certificates = _certificates(trusting, os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
        return client(trust_env=trusting, verify=certificates, event_hooks={"response": [_advise_on_retry]})
    except (ImportError, OSError, ValueError):
        raise ModelFailed(
            f"{endpoint.model} failed: the environment's proxy or certificate settings cannot be used. "
            "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE. A SOCKS proxy needs the socksio package."
        ) from None


def _advise_on_retry(response: httpx2.Response) -> None:
    """Puts what a provider means into the two headers that the SDKs go by."""
    headers, status = response.headers, response.status_code
    # Gemini gives its wait only in the body.
    if status == 429 and (delay := re.search(rb'"retryDelay":\s*"(\d+)[.\d]*s"', response.read())):
        headers.setdefault("retry-after", str(int(delay[1]) + 1))
    # From OpenRouter, this is credit that other requests hold for now.
    if status == 402 and "retry-after" in headers:
        headers.setdefault("x-should-retry", "true")
    # Anthropic's SDK would sleep in silence for as long as it is told, even for days.
    with suppress(ValueError):
        if float(headers.get("retry-after", 0)) > _LONGEST_WAIT:
            headers["x-should-retry"] = "false"


def turned_away(endpoint: Endpoint, status: int, words: str) -> ModelFailed:
    # Gemini answers a wrong key with 400.
    meant = 401 if status == 400 and "valid API key" in words else status
    cause = _STATUS.get(meant, "had an error of its own" if status >= 500 else "rejected the request")
    advice = endpoint.key_advice if meant == 401 else ""
    return ModelFailed(f"{endpoint.model} failed: {endpoint.host} {cause} (HTTP {status}: {words}). {advice}".strip())


def unanswered(endpoint: Endpoint) -> ModelFailed:
    return ModelFailed(f"{endpoint.model} failed: {endpoint.host} did not answer in time.")


def unreachable(endpoint: Endpoint, error: Exception) -> ModelFailed:
    advice = "Is the server running?" if endpoint.on_loopback else "Check the network and the address."
    cause = endpoint.hide(str(error.__cause__ or error)).rstrip(".")
    return ModelFailed(f"{endpoint.model} failed: cannot reach {endpoint.host} ({cause}). {advice}")


def said(endpoint: Endpoint, body: object) -> str:
    """The sentence in an error body."""
    text = "".join(c if c.isprintable() else " " for c in endpoint.hide(_sentence(body)))
    return " ".join(text.split())[:400].rstrip(".")


def _sentence(body: Any) -> str:
    # Gemini wraps its error in a list.
    if isinstance(body, list) and body:
        return _sentence(body[0])
    if not isinstance(body, dict) or not (inner := body.get("error") or body.get("message") or body.get("detail")):
        return str(body or "no reason given")
    # OpenRouter says only "Provider returned error", and keeps that provider's own words here.
    if isinstance(about := body.get("metadata"), dict) and (raw := about.get("raw")):
        with suppress(ValueError, TypeError):
            raw = json.loads(raw)
        return f"{_sentence(inner)}: {_sentence(raw)}"
    return _sentence(inner)
