import os

import pytest


@pytest.fixture(autouse=True)
def no_real_providers(monkeypatch):
    """No test may reach a provider or a database that the developer's own environment names."""
    for name in list(os.environ):
        if name.endswith("_API_KEY") or name.startswith(("OPENAI_", "OLLAMA_", "NEO4J_")):
            monkeypatch.delenv(name)
