import os
from dataclasses import replace

import pytest
from scripted_server import ScriptedServer

from storygraph.engine.models import providers, weights
from storygraph.engine.models.calls import Models
from storygraph.schema.settings import Settings


@pytest.fixture(autouse=True)
def bare_environment(monkeypatch, tmp_path):
    for variable in list(os.environ):
        if variable.startswith(("OPENAI_", "OLLAMA_")) or variable.endswith("_API_KEY"):
            monkeypatch.delenv(variable)
    monkeypatch.setattr(weights, "user_cache_path", lambda *_, **__: tmp_path / "cache")


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story").mkdir()
    return tmp_path / "story"


@pytest.fixture
def server(monkeypatch):
    """Stands in for every provider."""
    with ScriptedServer() as server:
        for name, provider in providers.PROVIDERS.items():
            monkeypatch.setitem(providers.PROVIDERS, name, replace(provider, url=server.url))
        yield server


@pytest.fixture
def models(story, server, monkeypatch):
    """Makes the models of a new process."""
    monkeypatch.setenv("OPENAI_API_KEY", "sk-openai-secret")
    return lambda chosen="openai:test", **settings: Models(story, Settings(**settings), chosen)


@pytest.fixture
def watch():
    """Runs work to its end, and gives its result and its events."""

    def run(work):
        events = []
        while True:
            try:
                events.append(next(work))
            except StopIteration as stop:
                return stop.value, events

    return run
