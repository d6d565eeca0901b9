"""Where a provider departs from plain Chat Completions."""

import json

import pytest
from pydantic import BaseModel
from scripted_server import Reply, ScriptedServer

from storygraph.engine.errors import ModelFailed
from storygraph.engine.events import finish
from storygraph.engine.models.calls import Request

DRAFT = Request("writer", "draft", "You write novels.", "Write the wake.")
LONG = Request("writer", "draft", "Feeling shows in what people do with their hands. " * 200, "Write the wake.")


class Verdict(BaseModel):
    dead: bool


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name in ("GEMINI", "OPENROUTER", "DEEPSEEK"):
        monkeypatch.setenv(f"{name}_API_KEY", "a-key-of-its-own")


def test_openai_is_told_where_the_lasting_start_ends_unless_its_model_is_too_old(models, server):
    server.replies = [Reply("prompt_cache_breakpoint is not supported on this model", status=400), "Rain."]
    assert finish(models().write(LONG)) == "Rain."
    marked, plain = server.requests
    assert marked["messages"][0]["content"][0]["prompt_cache_breakpoint"] == {"mode": "explicit"}
    assert marked["prompt_cache_options"] == {"mode": "explicit"}
    assert "prompt_cache" not in json.dumps(plain)


def test_no_other_server_gets_a_breakpoint(models, server, monkeypatch):
    server.replies = ["Rain."]
    finish(models("gemini").write(LONG))
    with ScriptedServer(["Rain."]) as own:
        monkeypatch.setenv("OPENAI_BASE_URL", own.url)
        finish(models().write(LONG))
    assert "prompt_cache" not in json.dumps([server.requests, own.requests])


def test_deepseek_gets_a_model_that_it_still_serves_and_an_aborted_reply_is_no_scene(models, server):
    server.replies = [Reply("Half a", finish="aborted"), "Rain."]
    assert finish(models("deepseek").write(DRAFT)) == "Rain."
    assert server.requests[0]["model"] == "deepseek-flash"


def test_the_wait_that_gemini_gives_in_the_body_is_kept(models, server, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    body = [{"error": {"code": 429, "message": "Quota.", "details": [{"retryDelay": "53s"}]}}]
    server.replies = [Reply(status=429, body=json.dumps(body), headers={"Retry-After-Ms": ""}), "Rain."]
    assert finish(models("gemini").write(DRAFT)) == "Rain."
    assert 53 <= sum(waits) < 70


def test_geminis_400_for_a_wrong_key_names_the_key(models, server):
    server.replies = [Reply(status=400, body='[{"error": {"message": "Please pass a valid API key"}}]')]
    with pytest.raises(ModelFailed, match=r"did not accept the key.*Check GEMINI_API_KEY"):
        finish(models("gemini").write(DRAFT))


def test_openrouter_hides_the_cause_in_its_metadata(models, server):
    raw = json.dumps({"error": {"message": "response_format is not supported"}})
    body = {"error": {"message": "Provider returned error", "code": 400, "metadata": {"raw": raw}}}
    server.replies = [Reply(status=400, body=json.dumps(body)), {"dead": True}]
    assert finish(models("openrouter").ask(DRAFT, Verdict)).dead


@pytest.mark.parametrize(
    "passing",
    [
        Reply("In-flight budget", status=402, headers={"Retry-After": "1"}),
        Reply(body='{"error": {"code": 502, "message": "The model is down"}}'),
    ],
)
def test_openrouters_passing_trouble_is_tried_again(models, server, passing):
    server.replies = [passing, "Rain."]
    assert finish(models("openrouter").write(DRAFT)) == "Rain."


def test_a_refusal_within_openrouters_stream_is_not_paid_for_three_times(models, server):
    event = 'data: {"error": {"code": 403, "message": "Flagged"}, "choices": [{"finish_reason": "error"}]}\n\n'
    server.replies = [Reply(body=event, headers={"Content-Type": "text/event-stream"}), "Rain."]
    with pytest.raises(ModelFailed, match="does not allow this request"):
        finish(models("openrouter").write(DRAFT))
