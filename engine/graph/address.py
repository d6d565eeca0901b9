"""Where Neo4j is, from the environment or a `.env` file."""

import io
import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from storygraph.engine.errors import BadInput
from storygraph.engine.record.folder import read_text

DEFAULT_URI = "bolt://127.0.0.1:7687"
_SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
_BOLT_PORT, _HTTP_PORT = 7687, 7474


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    http_port: int
    username: str
    password: str | None = field(repr=False)
    database: str | None  # None for the user's home database

    @property
    def uri(self) -> str:
        return f"{self.scheme}://{self.host}:{self.port}"


def neo4j_address(folder: Path, default_uri: str | None = None) -> Address | None:
    """None if no `NEO4J_URI` is set, or the environment sets it to nothing."""
    environment = {name: value for name, value in os.environ.items() if name.startswith("NEO4J_")}
    in_file = _dotenv(folder)
    settings = in_file | environment
    if not (uri := settings.get("NEO4J_URI") or default_uri):
        return None
    source = ".env" if "NEO4J_URI" in in_file.keys() - environment.keys() else None
    try:
        parts = urlsplit(uri.strip())
        port = parts.port or _BOLT_PORT
    except ValueError:
        raise BadInput(f"NEO4J_URI has no valid host and port. It looks like {DEFAULT_URI}", source) from None
    if "@" in uri:
        raise BadInput("NEO4J_URI holds a user or a password. Give those as NEO4J_USERNAME and NEO4J_PASSWORD", source)
    if parts.scheme not in _SCHEMES or not parts.hostname:
        raise BadInput(f"NEO4J_URI begins with bolt:// or neo4j+s://, as in {DEFAULT_URI}", source)
    http_port = settings.get("NEO4J_HTTP_PORT") or str(port - _BOLT_PORT + _HTTP_PORT)
    if settings.get("NEO4J_HTTP_PORT") and not (http_port.isdecimal() and len(http_port) <= 5):
        raise BadInput("NEO4J_HTTP_PORT is a number, such as 7474")
    # A story's .env may have come from anyone, so the environment's password follows it no further than this machine.
    is_far = parts.hostname not in ("localhost", "127.0.0.1", "::1")
    password = (in_file if source and is_far else settings).get("NEO4J_PASSWORD") or None
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    username, database = settings.get("NEO4J_USERNAME") or "neo4j", settings.get("NEO4J_DATABASE") or None
    return Address(parts.scheme, host, port, int(http_port), username, password, database)


def _dotenv(folder: Path) -> dict[str, str]:
    if "NEO4J_" not in (text := read_text(folder, ".env")):
        return {}
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(text), interpolate=False)
    return {name: value for name, value in values.items() if name.startswith("NEO4J_") and value}
