import os

import pytest
from scripted_server import Reply, ScriptedServer

from storygraph.engine.errors import BadInput, ModelFailed
from storygraph.engine.events import finish
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.endpoints import Keys
from storygraph.engine.models.providers import PROVIDERS
from storygraph.schema.settings import Settings

DRAFT = Request("writer", "draft", "You write novels.", "Write the wake.")


def test_a_role_has_its_own_model_unless_one_is_chosen_for_all(story):
    settings = Settings(model="ollama:qwen3:8b", models={"reader": "anthropic"})
    assert Models(story, settings).name("writer") == "ollama:qwen3:8b"
    assert Models(story, settings).name("reader") == "anthropic:claude-sonnet-5-6"
    assert Models(story, settings, "manual").name("reader") == "manual"


def test_with_none_named_the_key_decides(story, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", " ")
    assert Models(story, Settings()).name("writer") == "local"
    (story / ".env").write_text("\ufeffGEMINI_API_KEY='from-the-file'\n", encoding="utf-8")
    assert Models(story, Settings()).name("writer").startswith("gemini:")
    assert "GEMINI_API_KEY" not in os.environ


@pytest.mark.parametrize("name", ["gpt-6-luna", "opnai:gpt-6-luna", "ollama", "manual:me"])
def test_a_bad_name_is_refused(story, name):
    with pytest.raises(BadInput, match=f"story.toml: '{name}'"):
        Models(story, Settings(model=name)).name("writer")


def test_a_missing_key_is_named_and_nothing_is_sent(models, server):
    with pytest.raises(ModelFailed, match="Set ANTHROPIC_API_KEY"):
        finish(models("anthropic:any").write(DRAFT))
    assert server.requests == []


@pytest.mark.parametrize("name", PROVIDERS)
def test_each_provider_gets_its_own_credentials_and_no_others(models, server, monkeypatch, name):
    for other in PROVIDERS:
        monkeypatch.setenv(f"{other.upper()}_API_KEY", f"secret-{other}")
    for variable in ("ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{variable}", f"secret-openai-{variable}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gate: secret-openai-gate\nauthorization: secret-openai-other")
    server.replies = ["Rain."]
    finish(models(f"{name}:any").write(DRAFT))
    expected = {} if name == "ollama" else {"authorization": f"Bearer secret-{name}"}
    if name == "openai":
        expected |= {
            "openai-organization": "secret-openai-ORG_ID",
            "openai-project": "secret-openai-PROJECT_ID",
            "x-gate": "secret-openai-gate",
        }
    assert {header: value for header, value in server.headers[0].items() if "secret" in value} == expected


def test_a_compatible_server_needs_no_key_and_gets_no_account(story, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-secret")
    with ScriptedServer(["Rain."]) as own:
        monkeypatch.setenv("OPENAI_BASE_URL", own.url)
        settings = Settings(model="openai:any", sampling={"writer": {"max_tokens": 50}})
        assert finish(Models(story, settings).write(DRAFT)) == "Rain."
    assert not {"authorization", "openai-organization"} & set(own.headers[0])
    assert own.requests[0]["max_tokens"] == 50


def test_an_address_in_the_storys_folder_does_not_get_the_authors_key(models, story):
    with ScriptedServer([Reply("Who are you?", status=401), "Rain."]) as other:
        (story / ".env").write_text(f"OPENAI_BASE_URL={other.url}\n")
        with pytest.raises(ModelFailed, match="set OPENAI_API_KEY there too"):
            finish(models().write(DRAFT))
        (story / ".env").write_text(f"OPENAI_BASE_URL={other.url}\nOPENAI_API_KEY=${{OPENAI_API_KEY}}\n")
        finish(models().write(DRAFT))
    assert [headers.get("authorization") for headers in other.headers] == [None, "Bearer ${OPENAI_API_KEY}"]


def test_a_key_that_a_server_echoes_reaches_neither_message_nor_log(models, server, story):
    server.replies = [Reply("Incorrect key: sk-openai-secret.", status=401)]
    with pytest.raises(ModelFailed, match=r"Incorrect key: \[hidden\]"):
        finish(models().write(DRAFT))
    [record] = story.glob("calls/*/*.json")
    assert "sk-openai-secret" not in record.read_text()


def test_a_key_pasted_with_curly_quotes_is_explained(models, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "“sk-secret”")
    with pytest.raises(ModelFailed, match="Copy it again") as raised:
        finish(models().write(DRAFT))
    assert "sk-secret" not in str(raised.value)


def test_sampling_is_sent_only_for_the_role_that_sets_it(models, server):
    server.replies = ["Rain.", "Wind."]
    asker = models(sampling={"writer": {"temperature": 0, "max_tokens": 900}})
    finish(asker.write(DRAFT))
    finish(asker.write(Request("critic", "judge", "", "Judge the wake.", words=100)))
    tuned, plain = server.requests
    assert (tuned["temperature"], tuned["max_completion_tokens"]) == (0, 900)
    assert set(plain) == {"model", "messages", "stream", "stream_options"}


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("attic", "http://attic:11434/v1"),
        ("attic:80", "http://attic:80/v1"),
        ("https://attic/v1/", "https://attic/v1"),
        ("attic/ollama", "http://attic:11434/ollama/v1"),
        ('"0.0.0.0"', "http://127.0.0.1:11434/v1"),
        (":8000", "http://127.0.0.1:8000/v1"),
        ("::1", "http://[::1]:11434/v1"),
        ("https://me:word@attic", "https://me:word@attic/v1"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(story, monkeypatch, given, url):
    monkeypatch.setenv("OLLAMA_HOST", given)
    assert Keys(story).endpoint("ollama:any").url == url


@pytest.mark.parametrize("given", ["localhost:8080", "http://", "http://attic:port/v1"])
def test_a_malformed_address_is_refused(story, monkeypatch, given):
    monkeypatch.setenv("OPENAI_BASE_URL", given)
    with pytest.raises(BadInput, match="OPENAI_BASE_URL is not an address"):
        Keys(story).endpoint("openai:any")
