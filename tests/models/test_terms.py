"""Limits, the reply cache and the cheaper model."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from scripted_server import Reply

from storygraph.engine.errors import AllowanceSpent, BadInput, ModelFailed
from storygraph.engine.events import finish
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.terms import Terms
from storygraph.schema.settings import Settings


@pytest.fixture
def on_terms(story, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    return lambda folder=story, **terms: Models(folder, Settings(), "openai:test", Terms(**terms))


def write(models, prompt="Write.", **more):
    return finish(models.write(Request("writer", "draft", "", prompt, **more)))


def test_the_call_past_the_limit_is_not_sent_and_a_replay_is_free(on_terms, server):
    server.replies = ["One.", "Two."]
    models = on_terms(max_calls=1)
    assert [write(models), write(models)] == ["One.", "One."]
    with pytest.raises(AllowanceSpent, match=r"limit of 1 model call\."):
        write(models, "Another.")
    assert len(server.requests) == 1


def test_calls_side_by_side_keep_to_the_limit(on_terms, server):
    server.replies = ["Prose."] * 8
    models = on_terms(max_calls=3)
    with ThreadPoolExecutor(8) as threads:
        asked = [threads.submit(write, models, f"Scene {n}.") for n in range(8)]
    assert sum(isinstance(one.exception(), AllowanceSpent) for one in asked) == 5
    assert len(server.requests) == models.calls_made == 3


def test_a_prompt_that_would_pass_the_token_limit_is_not_sent(on_terms, server):
    server.replies = [Reply("One.", usage=(500, 400))]
    models = on_terms(max_tokens=1_000)
    write(models)
    with pytest.raises(AllowanceSpent, match="with 900 used"):
        write(models, "word " * 200)


@pytest.mark.parametrize(("cache", "replies"), [("sqlite", "AAA"), ("memory", "AAB"), ("none", "ABC")])
def test_how_long_each_cache_remembers(on_terms, server, cache, replies):
    server.replies = list("ABC")
    first, later = on_terms(cache=cache), on_terms(cache=cache)
    assert write(first) + write(first) + write(later) == replies


def test_stories_may_share_a_cache_and_another_take_is_never_replayed(on_terms, server, tmp_path):
    server.replies, shared = ["One.", "Two."], tmp_path / "caches/replies.db"
    write(on_terms(cache_path=shared))
    (tmp_path / "other").mkdir()
    other = on_terms(tmp_path / "other", cache_path=shared)
    assert [write(other), write(other, take="2")] == ["One.", "Two."]


def test_a_named_cache_that_is_no_database_is_refused_before_any_call(on_terms, server, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("My notes, which are no database.")
    with pytest.raises(BadInput, match=r"notes\.txt: cannot be used as a reply cache"):
        write(on_terms(cache_path=notes))
    assert (server.requests, notes.read_text()) == ([], "My notes, which are no database.")


def test_a_refused_temperature_is_dropped_unless_the_author_set_it(on_terms, models, server):
    refusal = Reply("Unsupported value: 'temperature' does not support 1.2", status=400)
    server.replies = [refusal, "One.", refusal]
    assert write(on_terms(), temperature=1.2) == "One."
    assert [request.get("temperature") for request in server.requests] == [1.2, None]
    with pytest.raises(ModelFailed, match="temperature"):
        write(models(sampling={"writer": {"temperature": 1.2}}))


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"model": "anthropic"}, "anthropic:claude-haiku-5-5"),
        ({"model": "ollama:mine"}, "ollama:mine"),
        ({"model": "anthropic", "budget_model": "ollama:mine"}, "ollama:mine"),
    ],
)
def test_the_budget_preset_takes_a_cheaper_model(models, settings, name):
    assert models(None, preset="budget", **settings).name("writer") == name


def test_a_reply_that_came_whole_is_kept_though_the_run_stops_as_it_is_shown(on_terms, server):
    server.replies = [Reply("One.", streams=False)]
    with closing(on_terms().write(Request("writer", "draft", "", "Write."))) as work:
        assert next(work).text == "One."
    assert (write(on_terms()), len(server.requests)) == ("One.", 1)


def test_a_failure_in_the_log_does_not_hide_the_reply_in_a_shared_cache(on_terms, server, tmp_path):
    server.replies = [Reply(status=401), "One."]
    shared = tmp_path / "shared.sqlite"
    with pytest.raises(ModelFailed):
        write(on_terms(cache_path=shared))
    write(on_terms(tmp_path / "other", cache_path=shared))
    assert (write(on_terms(cache_path=shared)), len(server.requests)) == ("One.", 2)
