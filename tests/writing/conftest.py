import pytest
from scripted_book import ScriptedBook


@pytest.fixture
def server(monkeypatch):
    with ScriptedBook() as book:
        monkeypatch.setenv("OPENAI_BASE_URL", book.url)
        monkeypatch.setenv("OPENAI_API_KEY", "test-key")
        yield book
