import pytest
from pydantic import BaseModel
from scripted_server import Reply

from storygraph.engine.errors import ModelFailed
from storygraph.engine.events import Notice, Prose, finish
from storygraph.engine.models.calls import Request
from storygraph.engine.models.failures import CutOff
from storygraph.engine.models.log import CallLog

POETICS = "Feeling shows in what people do with their hands. " * 200
DRAFT = Request("writer", "draft", POETICS, "Write the wake.")


class Verdict(BaseModel):
    dead: bool


@pytest.fixture
def claude(models, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-secret")
    return lambda **settings: models("anthropic", **settings)


def test_the_unchanging_start_is_cached_and_still_counted(claude, server, story, watch):
    server.replies = ["Rain fell on the weir all night, and on the mill.", "Wind."]
    text, events = watch(claude().write(DRAFT))
    assert text == "".join(event.text for event in events if isinstance(event, Prose)) and text.startswith("Rain")
    finish(claude().write(Request("writer", "draft", POETICS, "Write the sale.")))
    first, second = server.requests
    marked = [{"type": "text", "text": POETICS, "cache_control": {"type": "ephemeral"}}]
    assert first["system"] == second["system"] == marked
    assert (first["messages"], first["max_tokens"]) == ([{"role": "user", "content": "Write the wake."}], 32_000)
    for call in CallLog(story).everything():
        assert call.prompt_tokens > len(POETICS) // 4 and not call.estimated and not call.prompt_cut
    cached = [(call.cache_write_tokens, call.cache_read_tokens) for call in CallLog(story).everything()]
    assert cached == [(len(POETICS) // 4, 0), (0, len(POETICS) // 4)]


def test_no_temperature_is_sent_and_the_author_is_told(claude, server, watch):
    server.replies = ["Rain."]
    asker = claude(sampling={"writer": {"temperature": 0.9, "max_tokens": 900}})
    _, events = watch(asker.write(Request("writer", "draft", "", "Write.", temperature=1.2)))
    assert server.requests[0].keys() == {"model", "messages", "max_tokens", "stream"}
    assert server.requests[0]["max_tokens"] == 900
    assert any(isinstance(event, Notice) and "no temperature" in event.text for event in events)
    assert not asker.takes_temperature("writer")


def test_a_schema_is_enforced_unless_it_is_refused_and_an_answer_can_be_corrected(claude, server):
    server.replies = [{"dead": "perhaps"}, Reply("The compiled grammar is too large.", status=400), {"dead": True}]
    assert finish(claude().ask(DRAFT, Verdict)).dead
    first, _, last = server.requests
    assert first["output_config"]["format"]["schema"]["required"] == ["dead"]
    assert "output_config" not in last
    assert [turn["role"] for turn in last["messages"]] == ["user", "assistant", "user"]


@pytest.mark.parametrize(
    "trouble",
    [
        Reply("Overloaded", status=529),
        Reply("Half a", broken=True),
        Reply("Half a", finish=None),
        Reply("Half a", finish="schema_enforcement_failed"),
    ],
)
def test_passing_trouble_is_tried_again(claude, server, trouble):
    server.replies = [trouble, "Rain."]
    assert finish(claude().write(DRAFT)) == "Rain."


@pytest.mark.parametrize(
    ("reply", "error", "said"),
    [
        (Reply("Half a", finish="max_tokens"), CutOff, "length limit"),
        (Reply("Half a", finish="model_context_window_exceeded"), CutOff, "length limit"),
        (Reply("Half a", refusal="Not this."), ModelFailed, "refused: Not this."),
        (Reply(""), ModelFailed, "empty reply"),
        (Reply("No key sk-ant-secret", status=401), ModelFailed, r"\[hidden\]\). Check ANTHROPIC_API_KEY"),
        (Reply("Spend cap", status=429, headers={"Retry-After": "86400"}), ModelFailed, "rate limit"),
    ],
)
def test_a_failure_that_would_stand_stops_at_once(claude, server, reply, error, said):
    server.replies = [reply, "Rain."]
    with pytest.raises(error, match=said):
        finish(claude().write(DRAFT))
    assert len(server.requests) == 1
