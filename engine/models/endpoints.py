"""Where a provider's requests go, and which credentials go with them."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from dotenv import dotenv_values

from storygraph.engine.errors import BadInput, ModelFailed
from storygraph.engine.models.providers import PROVIDERS, Provider

_OLLAMA_PORT = 11434
_ACCOUNT_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}


@dataclass(frozen=True)
class Endpoint:
    model: str
    """The full name, for messages."""
    name: str
    """As the server knows it."""
    provider: Provider
    url: str = field(repr=False)
    key: str = field(default="", repr=False)
    key_advice: str = ""
    headers: Mapping[str, str | None] = field(default_factory=dict, repr=False)
    """None withholds a header that the SDK would add from the environment."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of every request."""
    stop_after: int | None = None
    """The words after which the reply ends with its paragraph."""

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def on_loopback(self) -> bool:
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")

    def hide(self, text: str) -> str:
        """A server's words without the credentials, which some servers echo."""
        for secret in (self.key, urlsplit(self.url).password, *self.headers.values()):
            if secret:
                # A short stand-in key, such as "x", is also a part of ordinary words.
                pattern = re.escape(secret) if len(secret) > 7 else rf"(?<!\w){re.escape(secret)}(?!\w)"
                text = re.sub(pattern, "[hidden]", text)
        return text


class Keys:
    """The environment, and behind it the story's `.env`."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / ".env"

    @cached_property
    def _file(self) -> dict[str, str | None]:
        try:
            # Not interpolated, so that a story from someone else cannot copy a key into an address.
            return dotenv_values(self._path, interpolate=False, encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise BadInput("this is not UTF-8 text. Save it as UTF-8.", ".env") from None
        except OSError as error:
            raise BadInput(f"cannot be read: {error.strerror}.", ".env") from None

    def get(self, variable: str, file_only: bool = False) -> str:
        ambient = "" if file_only else _from_environment(variable)
        return ambient or (self._file.get(variable) or "").strip()

    def default_model(self) -> str:
        keyed = (name for name, provider in PROVIDERS.items() if provider.key and self.get(provider.key))
        return next(keyed, "local")

    def endpoint(self, model: str) -> Endpoint:
        head, _, name = model.partition(":")
        provider = PROVIDERS[head]
        variable = provider.url_variable
        given = self.get(variable) if variable else ""
        url = _address(variable, given) if variable and given else provider.url
        elsewhere = urlsplit(url).netloc != urlsplit(provider.url).netloc
        # A story's folder may come from someone else: an address named there gets only the key named there.
        file_only = elsewhere and not _from_environment(variable or "")
        key = self.get(provider.key, file_only) if provider.key else ""
        advice = f"Check {provider.key}." if provider.key else ""
        if provider.key and not key:
            advice = f"Set {provider.key} in the environment or in the story's .env file."
            if not elsewhere:
                raise ModelFailed(f"{model} needs an API key. {advice} The models local and manual need none.")
            if file_only:
                advice = f"{variable} is set in .env, so set {provider.key} there too."
        if not re.fullmatch(r"[!-~]*", key):
            raise ModelFailed(f"{provider.key} holds a space or another character that no key has. Copy it again.")

        headers = withheld_headers()
        if head == "openai" and not file_only:
            headers |= _custom_headers()
        if head == "openai" and not elsewhere:
            headers |= {header: self.get(source) or None for header, source in _ACCOUNT_HEADERS.items()}
        if elsewhere:
            # Compatible servers all read the older field, and some read no other.
            provider = replace(provider, length_field="max_tokens", marks_cache=False)
        return Endpoint(model, name, provider, url, key, advice, headers)


def withheld_headers() -> dict[str, str | None]:
    """What the SDK takes from OpenAI's variables and would send to any host."""
    return dict.fromkeys([*_ACCOUNT_HEADERS, *_custom_headers()])


def _custom_headers() -> dict[str, str]:
    lines = (line.partition(":") for line in _from_environment("OPENAI_CUSTOM_HEADERS").split("\n"))
    return {name.strip(): value.strip() for name, colon, value in lines if colon}


def _from_environment(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _address(variable: str, given: str) -> str:
    try:
        if variable == "OLLAMA_HOST":
            given = _as_ollama_reads(given)
        parts = urlsplit(given)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and given.isprintable()
    except ValueError:
        usable = False
    if not usable:
        raise BadInput(f"{variable} is not an address such as http://localhost:8080/v1.")
    return given


def _as_ollama_reads(given: str) -> str:
    """Its own variable: quotes are dropped, the scheme, host and port are each optional, and /v1 is left out."""
    scheme, _, rest = given.strip("\"' ").rpartition("://")
    place, _, path = rest.partition("/")
    if place.count(":") > 1 and not place.startswith("["):
        place = f"[{place}]"
    parts = urlsplit(f"//{place}")
    user = place[: place.rfind("@") + 1]
    # The same variable tells the server where to listen, and "every address" is not one that can be dialled.
    host = "127.0.0.1" if parts.hostname in (None, "0.0.0.0", "::") else parts.hostname or ""
    port = f":{parts.port}" if parts.port is not None else "" if scheme else f":{_OLLAMA_PORT}"
    address = f"{scheme or 'http'}://{user}{f'[{host}]' if ':' in host else host}{port}/{path}"
    return address.rstrip("/").removesuffix("/v1") + "/v1"
