import json

import pytest
import typer
from scripted_server import Reply
from typer.testing import CliRunner

from storygraph.cli.cost import cost
from storygraph.engine.errors import ModelFailed
from storygraph.engine.events import finish
from storygraph.engine.models.calls import Request


@pytest.fixture
def run(story, monkeypatch):
    (story / "story.toml").write_text('format = 1\ntitle = "T"\n[prices."openai:test"]\ninput = 2\noutput = 10\n')
    monkeypatch.chdir(story)
    app = typer.Typer()
    app.command()(cost)
    return lambda *flags: CliRunner().invoke(app, flags, catch_exceptions=False).stdout


@pytest.fixture
def spent(models, server, story):
    server.replies = [Reply(status=401), Reply("Half", finish="length", usage=(1000, 100))]
    server.replies += [
        Reply("Rain.", usage=(1000, 500)),
        Reply("Fine.", usage=(300, 20)),
        Reply("Plan.", counted=False),
    ]
    draft = Request("writer", "draft", "", "Write.", scene="the-wake")
    for _ in range(2):
        with pytest.raises(ModelFailed):
            finish(models().write(draft))
    for _ in ("paid", "replayed"):
        finish(models().write(draft))
    finish(models("openai:other").write(Request("reader", "read", "", "Read.", scene="lamp-room")))
    finish(models("ollama:free").write(Request("planner", "plan", "", "Plan.")))
    (story / "calls" / "odd").mkdir()
    (story / "calls" / "odd" / "torn.json").write_text("{")


def test_a_story_with_no_calls(run):
    assert "No model has answered" in run()
    assert json.loads(run("--json"))["total"]["calls"] == 0


def test_everything_paid_for_is_counted_once(run, spent):
    costs = json.loads(run("--json"))
    priced = costs["by_model"]["openai:test"]
    assert (priced["calls"], priced["unusable"], priced["prompt_tokens"], priced["reply_tokens"]) == (2, 1, 2000, 600)
    assert priced["money"] == costs["total"]["money"] == 0.01
    assert costs["by_role"]["reader"]["money"] is None
    assert {purpose: tally["calls"] for purpose, tally in costs["by_purpose"].items()} == {
        "draft": 2,
        "read": 1,
        "plan": 1,
    }
    assert (costs["calls_per_scene"], costs["turned_away"], costs["total"]["estimated"]) == (1.5, 1, 1)
    assert (costs["unpriced"], costs["unreadable"]) == (["openai:other"], ["calls/odd/torn.json"])


def test_the_table_says_what_it_leaves_out(run, spent):
    text = " ".join(run().split())
    assert "openai:test 2 2,000 600" in text and "0.0100" in text
    assert "Calls per scene: 1.5. Most: the-wake (2), lamp-room (1)." in text
    assert '[prices."openai:other"]' in text and "torn.json cannot be read" in text


@pytest.mark.parametrize(("prices", "money"), [("", 0.002), ("cache_read = 0\ncache_write = 3\n", 0.0009)])
def test_cached_tokens_have_prices_of_their_own(run, models, server, story, prices, money):
    with (story / "story.toml").open("a") as settings:
        settings.write(prices)
    usage = {"prompt_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 100}}
    server.replies = [Reply(body=json.dumps({"choices": [{"message": {"content": "Rain."}}], "usage": usage}))]
    finish(models().write(Request("writer", "draft", "", "Write.")))
    total = json.loads(run("--json"))["total"]
    assert (total["prompt_tokens"], total["cache_read_tokens"], total["money"]) == (1000, 600, money)
    assert "Tokens in that came from a provider's cache: 600." in run()
