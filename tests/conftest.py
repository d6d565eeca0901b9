import os

import pytest
from scripted_server import ScriptedServer


@pytest.fixture(autouse=True)
def no_real_providers(monkeypatch):
    """No test may reach a provider or a database that the developer's own environment names."""
    for name in list(os.environ):
        if name.endswith("_API_KEY") or name.startswith(("OPENAI_", "OLLAMA_", "NEO4J_")):
            monkeypatch.delenv(name)


@pytest.fixture
def provider(monkeypatch, no_real_providers):
    """A real HTTP server on loopback that plays `openai:`. Tests append to its `replies`."""
    with ScriptedServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "test-key")
        yield server
