import json
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from scripted_server import Reply

from storygraph.engine.errors import BadInput, ModelFailed
from storygraph.engine.events import Notice, Prose, finish
from storygraph.engine.models import chat
from storygraph.engine.models.calls import Request
from storygraph.engine.models.failures import CutOff
from storygraph.engine.models.log import CallLog
from storygraph.engine.models.replies import prompt_was_cut

DRAFT = Request("writer", "draft", "You write novels.", "Write the wake.", scene="the-wake")
SCENE = "Mara set out six cups, and then put one back. Nobody had told the kettle that Pete was gone."


def shown(events):
    text = ""
    for event in events:
        if isinstance(event, Prose):
            text = event.text if event.restart else text + event.text
    return text


def outcomes(story):
    return [call.outcome for call in CallLog(story).everything()]


def test_prose_is_streamed_and_logged(models, server, story, watch):
    server.replies = [Reply(SCENE, usage=(12, 25))]
    text, events = watch(models().write(DRAFT))
    assert text == shown(events) == SCENE
    assert len(events) > 1
    [call] = CallLog(story).everything()
    assert (call.model, call.role, call.purpose, call.scene) == ("openai:test", "writer", "draft", "the-wake")
    assert (call.system, call.prompt, call.reply) == (DRAFT.system, DRAFT.prompt, SCENE)
    assert (call.prompt_tokens, call.reply_tokens, call.estimated) == (12, 25, False)


def test_a_later_process_gets_the_reply_free_and_needs_no_key(models, server, watch, monkeypatch):
    server.replies = [SCENE]
    first, second = models(), models()
    finish(first.write(DRAFT))
    monkeypatch.delenv("OPENAI_API_KEY")
    text, events = watch(second.write(DRAFT))
    assert text == shown(events) == SCENE
    assert (first.calls_made, second.calls_made, len(server.requests)) == (1, 0, 1)


def test_another_take_prompt_or_model_is_asked_anew(models, server):
    server.replies = ["One.", "Two.", "Three.", "Four.", "Five."]
    requests = [DRAFT, replace(DRAFT, take="2"), replace(DRAFT, prompt="Again."), replace(DRAFT, system="")]
    assert [finish(models().write(request)) for request in requests] == ["One.", "Two.", "Three.", "Four."]
    assert finish(models("openai:other").write(DRAFT)) == "Five."


@pytest.mark.parametrize(
    ("reply", "cause", "outcome"),
    [
        (Reply(""), "empty reply", "empty"),
        (Reply("<think>Hm.</think>\n"), "empty reply", "empty"),
        (Reply(refusal="I will not."), "refused: I will not.", "refused"),
        (Reply("Mara", finish="content_filter"), "content filter", "filtered"),
        (Reply("Mara set out", finish="length"), "cut off .* after 3 words", "cut-off"),
        (Reply(finish="length"), "reasoning counts too", "cut-off"),
        (Reply("Bad key.", status=401), "did not accept the key.*Check OPENAI_API_KEY", "failed"),
        (Reply("Pay up.", status=402), "no credit", "failed"),
        (Reply("No such model.", status=404), "No such model", "failed"),
        (Reply(body='{"error": {"message": "Route is down"}}'), "Route is down", "failed"),
        (Reply(body='[{"error": {"message": "Unknown field"}}]', status=400), "400: Unknown field", "failed"),
        (Reply(body="<html>Sign in</html>"), "not a chat completion", "failed"),
        (Reply(body='{"choices": "none"}'), "not a chat completion", "failed"),
        (Reply(body="data: {oops\n\n", headers={"Content-Type": "text/event-stream"}), "not a chat", "failed"),
    ],
)
def test_a_failure_gives_its_cause_and_is_not_replayed(models, server, story, reply, cause, outcome):
    server.replies = [reply, SCENE]
    with pytest.raises(ModelFailed, match=cause):
        finish(models().write(DRAFT))
    assert finish(models().write(DRAFT)) == SCENE
    assert outcomes(story) == [outcome, "good"]


def test_a_cut_off_reply_keeps_its_text(models, server):
    server.replies = [Reply("Mara set out", finish="length")]
    with pytest.raises(CutOff) as raised:
        finish(models().write(DRAFT))
    assert raised.value.partial == "Mara set out"


@pytest.mark.parametrize(
    "broken",
    [
        Reply("Half a", broken=True),
        Reply("Half a", finish=None),
        Reply(body='data: {"error": {"message": "Overloaded"}}\n\n', headers={"Content-Type": "text/event-stream"}),
    ],
)
def test_a_broken_stream_starts_again(models, server, story, watch, broken):
    server.replies = [broken, SCENE]
    text, events = watch(models().write(DRAFT))
    assert text == shown(events) == SCENE
    assert Prose("", restart=True) in events
    assert outcomes(story) == ["broken", "good"]


def test_restarts_are_bounded(models, server):
    server.replies = [Reply("Half a", broken=True)] * 5
    with pytest.raises(CutOff, match=r"connection .* broke") as raised:
        finish(models().write(DRAFT))
    assert (raised.value.partial, len(server.requests)) == ("Half a", 3)


def test_a_busy_server_is_tried_three_times(models, server):
    server.replies = [Reply(status=429), Reply(status=503), SCENE, *[Reply(status=500)] * 5]
    asker = models()
    assert finish(asker.write(DRAFT)) == SCENE
    with pytest.raises(ModelFailed, match="HTTP 500"):
        finish(asker.write(replace(DRAFT, take="2")))
    assert (len(server.requests), asker.calls_made) == (6, 1)


def test_an_unreachable_server_is_named(models, monkeypatch):
    monkeypatch.setattr(chat, "RETRIES", 0)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://mara:hunter2@{host}/v1")
        with pytest.raises(ModelFailed, match=f"cannot reach {host}") as raised:
            finish(models().write(DRAFT))
    assert "hunter2" not in str(raised.value)


def test_a_server_that_neither_streams_nor_counts(models, server, story):
    server.replies = [Reply(SCENE, streams=False, counted=False)]
    assert finish(models().write(DRAFT)) == SCENE
    [call] = CallLog(story).everything()
    assert call.estimated and call.reply_tokens > 0


def test_reasoning_is_taken_out_of_the_prose(models, server, watch):
    server.replies = [f"<think>Open on the cups.</think>\n\n{SCENE}"]
    text, events = watch(models().write(DRAFT))
    assert text == shown(events) == SCENE


def test_half_a_surrogate_pair_does_not_lose_the_reply(models, server):
    server.replies = [Reply(body=json.dumps({"choices": [{"message": {"content": "Rain \ud83d."}}]}))]
    assert finish(models().write(replace(DRAFT, prompt="Caf\udce9"))) == "Rain ?."


def test_an_interrupted_reply_is_kept_but_not_replayed(models, server, story):
    server.replies = [SCENE, "Afresh."]
    work = models().write(DRAFT)
    first = next(work)
    work.close()
    [call] = CallLog(story).everything()
    assert (call.outcome, call.reply) == ("interrupted", first.text)
    assert finish(models().write(DRAFT)) == "Afresh."


def test_a_damaged_record_is_asked_again(models, server, story):
    server.replies = ["One.", "Two."]
    finish(models().write(DRAFT))
    [record] = story.glob("calls/*/*.json")
    record.write_text("<<<<<<< HEAD")
    assert finish(models().write(DRAFT)) == "One."
    (story / ".storygraph/replies.sqlite").write_text("not a database")
    assert finish(models().write(DRAFT)) == "Two."


def test_nothing_is_paid_for_that_could_not_be_kept(models, server, story):
    (story / "calls").write_text("A file in the way.")
    with pytest.raises(BadInput, match="calls: cannot be written"):
        finish(models().write(DRAFT))
    assert server.requests == []


def test_the_author_is_told_when_a_server_cuts_the_prompt(models, server, watch):
    server.replies = [Reply(SCENE, usage=(4096, 25)), SCENE]
    long = replace(DRAFT, prompt=SCENE * 260)
    for _ in ("asked", "replayed"):
        _, events = watch(models("ollama:small").write(long))
        assert "OLLAMA_CONTEXT_LENGTH" in [event.text for event in events if isinstance(event, Notice)][-1]
    _, events = watch(models("ollama:large").write(long))
    assert not any(isinstance(event, Notice) for event in events)


def test_a_thrifty_tokeniser_is_not_taken_for_a_cut():
    russian = "Мара поставила шесть чашек и одну убрала. " * 300
    assert not prompt_was_cut(russian, len(russian) // 4)
    assert prompt_was_cut(russian, 900)


def test_naming_a_model_loads_nothing_heavy(story):
    code = (
        "import sys, pathlib; from storygraph.engine.models.calls import Models, Settings;"
        "assert Models(pathlib.Path(), Settings(), 'local').is_try_out('writer');"
        "print(sorted({'openai', 'xllamacpp', 'huggingface_hub', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=story, text=True).strip() == "[]"
