from hypothesis import given, settings
from hypothesis import strategies as st

from storygraph.engine.record.documents import read_yaml
from storygraph.engine.record.editing import rewritten, with_chapter
from storygraph.schema.facts import Fact, SceneFacts
from storygraph.schema.plan import Plan, PlannedScene

TEXT = st.text(st.sampled_from("ab1 :,?#{}[]'\"*&!|>%@`-~\\\n\té“雨\x85\u2028"), min_size=1).filter(str.strip)


def content(shape, text):
    return read_yaml(shape, "file.yaml", text.encode()).content


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(TEXT | st.sampled_from(["null", "no", "007", "1e3", "21:30", "1888-10-03"]))
def test_any_text_reads_back_as_it_was_written(text):
    sheet = SceneFacts(summary=text, facts=(Fact(fact="trait", who="ada", key=text, value=text, quote=text),))
    assert content(SceneFacts, rewritten(sheet, "file.yaml")) == sheet


def test_a_plan_keeps_its_comments_when_a_scene_is_added():
    text = (
        "# The shape.\nchapters:\n  - number: 1  # short\n    scenes:\n      - id: one  # done\n        goal: Begin.\n"
    )
    plan = content(Plan, text)
    chapter = plan.chapters[0].model_copy(update={"scenes": (*plan.chapters[0].scenes, PlannedScene(id="two"))})
    assert rewritten(with_chapter(plan, chapter), "plan.yaml", text) == text + "      - {id: two}\n"


def test_a_shared_anchor_does_not_spread_an_edit():
    text = "facts:\n  - &first {fact: acts, who: ada}\n  -\n  - {<<: *first, who: bram}\n"
    sheet = content(SceneFacts, text)
    shorter = sheet.model_copy(update={"facts": sheet.facts[:1]})
    assert content(SceneFacts, rewritten(shorter, "file.yaml", text)) == shorter
