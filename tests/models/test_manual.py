import shutil
from dataclasses import replace

import pytest
from pydantic import BaseModel

from storygraph.engine.errors import AnswerAwaited, BadInput
from storygraph.engine.events import Prose, finish
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.log import CallLog
from storygraph.schema.settings import Settings

DRAFT = Request("writer", "draft", "You write novels.", "Write {{ the wake }}.", scene="the-wake")


class Deed(BaseModel):
    who: str
    day: int = 0


class Reading(BaseModel):
    deeds: list[Deed]


def no_ghosts(reading):
    if any(deed.who == "pete" for deed in reading.deeds):
        raise ValueError("'pete' is dead.")


@pytest.fixture
def manual(story):
    return Models(story, Settings(), "manual")


def awaited(work):
    with pytest.raises(AnswerAwaited) as raised:
        finish(work)
    return raised.value


def test_the_prompt_stands_alone_and_the_answer_is_taken_up(manual, story, watch):
    waiting = awaited(manual.write(DRAFT))
    prompt = waiting.prompt.read_text()
    assert waiting.prompt.parent == story / "manual"
    assert DRAFT.system in prompt and DRAFT.prompt in prompt and f"manual/{waiting.answer.name}" in prompt
    assert str(waiting.prompt) in str(waiting) and str(waiting.answer) in str(waiting)

    waiting.answer.write_text(" \n")
    assert "empty so far" in str(awaited(manual.write(DRAFT)))
    waiting.answer.write_bytes("\ufeffRain.\r\n\r\nCafé.\r\n".encode())
    assert watch(manual.write(DRAFT)) == ("Rain.\n\nCafé.", [Prose("Rain.\n\nCafé.")])


def test_an_answer_is_logged_once_can_be_changed_and_outlives_its_file(manual, story):
    answer = awaited(manual.write(DRAFT)).answer
    for text in ("Rain.", "Rain.", "Snow."):
        answer.write_text(text)
        assert finish(manual.write(DRAFT)) == text
    shutil.rmtree(story / "manual")
    assert finish(manual.write(DRAFT)) == "Snow."
    assert [call.reply for call in CallLog(story).everything()] == ["Rain.", "Snow."]


@pytest.mark.parametrize(
    ("written", "line", "cause"),
    [
        (b"No thank you.", 1, "no JSON object"),
        (b'```json\n{"deeds": [\n{"who": "mara"},\n{"who": ?}\n]}\n```', 4, "not valid at column 9"),
        (b'{"deeds": [\n{"who": "mara"},\n{"who": "ha', 3, "cut off"),
        (b'{"deeds": [\n{"who": "mara", "day": 1},\n{"who": "hale",\n\t"day": "noon"}]}', 4, "deeds.1.day"),
        (b'{"deeds": [\n{"who": "mara"},\n{"day": 1}]}', 3, "deeds.1.who: Field required"),
        (b'{"deeds": [\n{"who": "mara"},\n{"who": "pete"}]}', 3, "'pete' is dead"),
        (b'{"deeds": [\n{"who": "Ren\xe9"}]}', 2, "not UTF-8"),
    ],
)
def test_a_bad_answer_is_located_left_alone_and_can_be_mended(manual, written, line, cause):
    waiting = awaited(manual.ask(DRAFT, Reading, no_ghosts))
    assert '"required": ["who"]' in waiting.prompt.read_text()
    waiting.answer.write_bytes(written)
    with pytest.raises(BadInput, match=cause) as raised:
        finish(manual.ask(DRAFT, Reading, no_ghosts))
    assert (raised.value.file, raised.value.line) == (f"manual/{waiting.answer.name}", line)
    assert waiting.answer.read_bytes() == written

    waiting.answer.write_text('{"deeds": [{"who": "mara"}]}')
    assert finish(manual.ask(DRAFT, Reading, no_ghosts)) == Reading(deeds=[Deed(who="mara")])


def test_an_answer_belongs_to_one_prompt(manual):
    first = awaited(manual.write(DRAFT))
    first.answer.write_text("Rain.")
    assert awaited(manual.write(replace(DRAFT, prompt="Write the storm."))).answer != first.answer


@pytest.mark.parametrize("scene", ["../../elsewhere", "𠮷" * 80])
def test_a_scenes_name_stays_a_name(manual, story, scene):
    assert awaited(manual.write(replace(DRAFT, scene=scene))).prompt.parent == story / "manual"


def test_an_answer_whose_prompt_has_changed_is_pointed_out_unless_it_was_taken_up(manual):
    first = awaited(manual.write(DRAFT))
    first.answer.write_text("The kettle boiled.")
    changed = replace(DRAFT, prompt="Write the wake, in the rain.")
    assert str(first.answer) in str(awaited(manual.write(changed)))
    finish(manual.write(DRAFT))
    assert str(first.answer) not in str(awaited(manual.write(changed)))
