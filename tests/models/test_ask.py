import json
from typing import Literal

import pytest
from pydantic import BaseModel, Field
from scripted_server import Reply

from storygraph.engine.errors import BadInput, ModelFailed
from storygraph.engine.events import Prose, finish
from storygraph.engine.models.calls import Request
from storygraph.engine.models.failures import CutOff
from storygraph.engine.models.shapes import Misshapen, read_answer, schema_of


class Deed(BaseModel):
    who: str = Field(min_length=1, description="An id.")
    verb: Literal["acts", "dies"] = "acts"
    title: str | None = None


class Reading(BaseModel):
    summary: str
    deeds: list[Deed] = []


class Lenient(BaseModel):
    deeds: list[Deed] = []
    who: str = ""


READ = Request("reader", "read", "You read closely.", "Pete fell.", scene="lamp-room")
GOOD = {"summary": "Pete falls.", "deeds": [{"who": "pete", "verb": "dies"}]}
TEXT = json.dumps(GOOD)
READING = Reading.model_validate(GOOD)


def only_mara(reading):
    for deed in reading.deeds:
        if deed.who != "mara":
            raise ValueError(f"'{deed.who}' is not in the story.")


def test_the_schema_is_strict_and_plain():
    deed = {
        "type": "object",
        "properties": {
            "who": {"description": "An id.", "type": "string"},
            "verb": {"type": "string", "enum": ["acts", "dies"]},
            "title": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        },
        "required": ["who", "verb", "title"],
        "additionalProperties": False,
    }
    assert schema_of(Reading) == {
        "type": "object",
        "properties": {"summary": {"type": "string"}, "deeds": {"type": "array", "items": deed}},
        "required": ["summary", "deeds"],
        "additionalProperties": False,
    }


def test_a_shape_that_some_provider_would_refuse_is_refused_here():
    class Tree(BaseModel):
        branches: list["Tree"]

    class Table(BaseModel):
        rows: dict[str, str]

    for shape in (Tree, Table):
        with pytest.raises(TypeError, match="not every provider"):
            schema_of(shape)


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        f"```json\n{TEXT}\n```",
        f"Here is the {{reading}} [1]:\n{TEXT}\nI hope that helps.",
        f'<think>Perhaps {{"summary": "no"}}</think>{TEXT}',
        f'Perhaps {{"summary": "no"}}\n</think>\n{TEXT}',
        f'{{"reading": {TEXT}}}',
        f"[{TEXT}]",
        TEXT.replace("}]", "},]"),
        TEXT.replace('"', "'"),
    ],
)
def test_json_is_found_in_its_wrapping(text):
    assert read_answer(text, Reading) == READING


@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```"])
def test_no_part_of_an_answer_passes_for_the_whole(wrapping):
    whole = json.dumps({"deeds": [{"who": "pete"}, {"who": "a {b} [c]"}], "who": "x}"})
    for length in range(len(whole)):
        with pytest.raises(Misshapen):
            read_answer(wrapping.format(whole[:length]), Lenient)


@pytest.mark.parametrize(
    "text",
    [
        '{"error": "I cannot read this."}',
        '{"deeds": [...]}',
        '{"deeds": []}, "who": "pete"}',
        '{"deeds": []}\n{"deeds": [{"who": "pete"}]}',
        '[{"who": "pete"}, {"who": "mara"}]',
        '{"deeds": ' + "[" * 5_000,
    ],
    ids=lambda text: text[:30],
)
def test_something_else_is_not_an_answer_with_nothing_to_report(text):
    with pytest.raises(Misshapen):
        read_answer(text, Lenient)


def test_the_shape_is_enforced_and_described(models, server, watch):
    server.replies = [GOOD]
    answer, events = watch(models().ask(READ, Reading))
    assert answer == READING
    assert not any(isinstance(event, Prose) for event in events)
    [sent] = server.requests
    assert sent["response_format"]["json_schema"] == {"name": "answer", "strict": True, "schema": schema_of(Reading)}
    assert sent["messages"][0]["content"].startswith(READ.system)
    assert '"required":["summary","deeds"]' in sent["messages"][0]["content"]


def test_the_model_is_told_what_was_wrong_and_only_the_good_answer_is_replayed(models, server):
    mended = {"summary": "Mara acts.", "deeds": [{"who": "mara"}]}
    server.replies = [{"deeds": []}, GOOD, mended]
    asker = models()
    assert finish(asker.ask(READ, Reading, only_mara)).summary == "Mara acts."
    _, second, third = (request["messages"] for request in server.requests)
    assert "summary: Field required" in second[-1]["content"]
    assert third[-2] == {"role": "assistant", "content": TEXT}
    assert "'pete' is not in the story." in third[-1]["content"]
    assert finish(models().ask(READ, Reading, only_mara)).summary == "Mara acts."
    assert asker.calls_made == len(server.requests) == 3


def test_asking_again_is_bounded_and_the_next_run_starts_afresh(models, server):
    server.replies = [TEXT[:-3]] * 3 + [GOOD]
    with pytest.raises(ModelFailed, match=r"no usable answer in 3 tries.*cut off"):
        finish(models().ask(READ, Reading))
    assert finish(models().ask(READ, Reading)) == READING
    assert server.requests[3] == server.requests[0]


def test_a_run_stopped_before_its_correction_goes_on_from_there(models, server):
    server.replies = [{"deeds": []}, Reply("No credit.", status=402), GOOD]
    with pytest.raises(ModelFailed, match="no credit"):
        finish(models().ask(READ, Reading))
    assert finish(models().ask(READ, Reading)) == READING
    assert server.requests[2] == server.requests[1]


def test_an_answer_that_hit_the_limit_is_never_taken(models, server):
    server.replies = [Reply(GOOD, finish="length")] * 3
    with pytest.raises(CutOff):
        finish(models().ask(READ, Reading))
    assert "be briefer" in server.requests[2]["messages"][-1]["content"]


def test_a_refusal_is_not_argued_with(models, server):
    server.replies = [Reply(refusal="No."), GOOD]
    with pytest.raises(ModelFailed, match="refused"):
        finish(models().ask(READ, Reading))
    assert len(server.requests) == 1


def test_a_kept_answer_is_checked_again_and_belongs_to_its_shape(models, server):
    server.replies = [GOOD, {"summary": "Nothing."}, {"who": "hale"}]
    finish(models().ask(READ, Reading))
    assert finish(models().ask(READ, Reading, only_mara)).summary == "Nothing."
    assert finish(models().ask(READ, Lenient)).who == "hale"


def test_a_server_without_schemas_or_usage_is_asked_without_them(models, server):
    server.replies = [Reply("Unknown: stream_options", status=422), Reply("No response_format here", status=400), GOOD]
    assert finish(models().ask(READ, Reading)) == READING
    assert set(server.requests[2]) == {"model", "messages", "stream"}


def test_deepseek_gets_json_mode_and_a_second_chance_when_blank(models, server, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-deepseek")
    server.replies = ["", GOOD]
    assert finish(models("deepseek:chat").ask(READ, Reading)) == READING
    assert server.requests[0]["response_format"] == {"type": "json_object"}


def test_openrouter_is_held_to_routes_that_take_the_schema(models, server, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "sk-or")
    server.replies = [GOOD]
    finish(models("openrouter:maker/model:free").ask(READ, Reading))
    assert server.requests[0]["model"] == "maker/model:free"
    assert server.requests[0]["provider"] == {"require_parameters": True}


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), BadInput("this is not valid YAML", "bible.yaml", 3)])
def test_an_answer_whose_check_was_stopped_is_not_paid_for_again(models, server, stop):
    def check(_):
        raise stop

    server.replies = [GOOD]
    with pytest.raises(type(stop)):
        finish(models().ask(READ, Reading, check))
    assert finish(models().ask(READ, Reading)) == READING
    assert len(server.requests) == 1
