import json
import os
import sys

import anyio
import pytest
from desk import CLEAN, DRAFT, HAUNTED, SAVED, haunted_reading, mid_book, reading, record_of, sheet_of
from mcp import Client, StdioServerParameters
from stories import fact, found, put, run

from storygraph.cli.agents import answers, looking, writing
from storygraph.cli.agents.server import StoryServer
from storygraph.engine.events import Step
from storygraph.engine.record.locks import sole_writer

CUT = [{"old": '"Ask me," said Cole.', "new": ""}]


@pytest.fixture
def story(tmp_path):
    mid_book(tmp_path)
    put(tmp_path, "story.toml", 'format = 1\ntitle = "The Mill"\n')
    return tmp_path


class Agent:
    def __init__(self, folder, model=None):
        self.server = StoryServer(folder, model)

    def result(self, tool, progress=None, **arguments):
        async def call():
            async with Client(self.server) as client:
                return await client.call_tool(tool, arguments, progress_callback=progress)

        return anyio.run(call)

    def text(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def json(self, tool, **arguments):
        return json.loads(self.text(tool, **arguments))

    def error(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error
        return result.content[0].text

    def submit(self, prose, read, **more):
        return self.json("submit_draft", **{"scene": "supper", "prose": prose, "reading": read, **more})


@pytest.fixture
def agent(story):
    return Agent(story)


def test_a_client_on_standard_input_and_output_is_stopped_by_a_dead_man_and_commits_the_mended_draft(story):
    program = ["-c", "from storygraph.cli.main import main; main()", "-C", str(story), "mcp"]
    server = StdioServerParameters(command=sys.executable, args=program, env=dict(os.environ))
    not_protocol = []

    async def overhear(message):
        if isinstance(message, Exception):
            not_protocol.append(message)

    async def session():
        async with Client(server, mode="legacy", message_handler=overhear) as client:

            async def call(tool, **arguments):
                return (await client.call_tool(tool, arguments)).content[0].text

            assert "submit_draft" in client.instructions
            brief = await call("brief")
            assert '"supper"' in brief and "Ada asks Bram about the ledger." in brief

            refused = json.loads(await call("submit_draft", scene="supper", prose=HAUNTED, reading=haunted_reading()))
            [finding] = refused["findings"]
            assert (refused["saved"], finding["rule"], finding["severity"]) == (False, "dead-character", "error")
            slip, death = finding["evidence"]
            assert (slip["file"], slip["line"], death["scene"]) == (DRAFT, 7, "flood")
            assert not (story / SAVED).exists()

            assert (await client.call_tool("query", {"cypher": "MATCH ("})).is_error
            assert run(story, "waive", finding["id"], "--why", "From the command line, meanwhile.").code == 0
            assert run(story, "undo").code == 0

            patches = [{"old": slip["quote"], "new": ""}]
            assert json.loads(await call("submit_draft", scene="supper", patches=patches, reading=reading()))["saved"]

    anyio.run(session)
    assert (story / SAVED).read_text() == CLEAN
    assert found(story) == not_protocol == []
    assert "drafted by agent:" in (story / "ATTRIBUTION.md").read_text()
    assert not (story / "calls").exists()


@pytest.mark.parametrize(
    "told",
    [
        (),
        (fact("mentioned cole", quote="said Cole"), fact("acts cole", quote="Words that are not there.")),
        (fact("dies cole", flags=["past"], quote="Ask me"),),
    ],
)
def test_leaving_the_dead_man_out_of_the_facts_does_not_get_him_past(agent, told):
    answer = agent.submit(HAUNTED, reading(*told), save="despite_warnings")
    assert not answer["saved"]
    assert "dead-character" in [finding["rule"] for finding in answer["findings"]]


def test_the_dead_who_do_not_speak_must_be_accounted_for_too(agent):
    prose = CLEAN + "\nThe third chair had been Cole's.\n"
    answer = agent.submit(prose, reading(), save="despite_warnings")
    assert not answer["saved"]
    assert [(omission["who"], omission["line"]) for omission in answer["omissions"]] == [("cole", 7)]
    assert agent.submit("", reading(fact("mentioned cole", quote="had been Cole's")))["saved"]


@pytest.mark.parametrize(
    "read", [reading(fact("acts cole", mode="imagined", quote="said Cole")), haunted_reading() | {"mode": "imagined"}]
)
def test_a_dead_mans_speech_that_is_called_a_dream_is_queried_once(agent, read):
    assert "seems to speak" in agent.submit(HAUNTED, read)["omissions"][0]["message"]
    assert agent.submit("", read, save="despite_warnings")["saved"]


def test_dropped_and_held_facts_come_back_before_anything_is_saved(agent, story):
    gets = fact("gets ada ledger", quote="She pocketed it.")
    answer = agent.submit(CLEAN, reading(fact("uses bram knife", quote="cut the bread"), gets))
    assert not answer["saved"] and "despite_warnings" in answer["next"]
    assert answer["dropped"][0].startswith("uses bram knife: 'knife' is no known")
    assert [(held["fact"], "quote" in held["why"]) for held in answer["held"]] == [("gets", True)]
    knife = {"id": "knife", "kind": "object", "name": "the bread knife"}
    assert agent.submit("", reading(fact("uses bram knife", quote="cut the bread"), entities=[knife]))["saved"]
    assert "held" not in sheet_of(story)


def test_a_repeated_request_does_not_write_the_scene_after_and_undo_takes_it_back(agent, story):
    before = record_of(story)
    assert not agent.submit(CLEAN, reading(), save="no")["saved"]
    assert agent.submit(CLEAN, reading())["saved"]
    assert "already in the manuscript" in agent.error("submit_draft", scene="supper", prose=CLEAN, reading=reading())
    assert agent.json("undo")["undone"]["what"] == "write 2.1 supper"
    assert record_of(story) == before


def test_with_no_plan_the_agent_names_the_scene_and_may_open_a_chapter(tmp_path):
    agent = Agent(mid_book(tmp_path, planned=()))
    assert "scene 2.1" in agent.text("brief", instruction="They eat.", new_chapter=True)
    assert agent.submit(CLEAN, reading(), scene="bread", new_chapter=True)["file"] == "manuscript/02-01-bread.md"


def test_the_authors_edit_of_a_waiting_draft_is_kept_and_can_be_accepted(agent, story):
    agent.submit(HAUNTED, haunted_reading())
    put(story, DRAFT, CLEAN + "\nThe author's own line.\n")
    agent.submit(HAUNTED, haunted_reading())
    assert any("author's own" in path.read_text() for path in story.glob("drafts/earlier/*.md"))
    put(story, DRAFT, CLEAN)
    assert run(story, "accept").code == 0


def test_bad_requests_are_tool_errors_that_change_nothing(agent, story):
    before = record_of(story)
    good = {"scene": "supper", "prose": CLEAN, "reading": reading()}
    for change, said in [
        ({"prose": " "}, "There is no prose"),
        ({"prose": "word " * 300_000}, "at most"),
        ({"scene": "breakfast"}, "next planned scene is 'supper'"),
        ({"patches": CUT}, "is not in the scene"),
        ({"reading": reading(fact("dies cole", past=True, quote="Ada"))}, "facts.2.past"),
        ({"reading": reading(fact("eats ada", quote="Ada"))}, "facts.2.fact"),
        ({"reading": reading(*(fact("acts ada", quote=f"Nowhere {n}") for n in range(5)))}, "quotes are not in"),
        ({"facts": []}, "no argument `facts`"),
    ]:
        assert said in agent.error("submit_draft", **good | change)
    assert "would write" in agent.error("query", cypher="MATCH (n) DETACH DELETE n")
    assert "no model and no API key" in agent.error("write_next")
    assert len(agent.error("show", entity="nobody " * 20_000)) < answers.MOST_BYTES
    with sole_writer(story):
        assert "Another storygraph command" in agent.error("submit_draft", **good)
    assert record_of(story) == before and not (story / "drafts").exists()
    put(story, "facts/wake.yaml", "facts:\n  - {fact: flies}\n")
    assert "facts/wake.yaml:2" in agent.error("status")


def test_a_panic_in_a_library_is_a_tool_error(agent, monkeypatch):
    class Panic(BaseException):
        pass

    def panic(_):
        raise Panic

    monkeypatch.setattr(looking, "open_graph", panic)
    assert "failed with Panic" in agent.error("status")


def test_a_planned_scene_is_checked_by_its_id_or_its_numbers(tmp_path):
    agent = Agent(mid_book(tmp_path, planned=[{"id": "supper", "cast": ["cole"]}]))
    assert [agent.json("check", plan=True, scene=scene)["errors"] for scene in ("supper", "2.1", "1.2")] == [1, 1, 0]
    assert "suppr" in agent.error("check", plan=True, scene="suppr")


def test_look_ups_answer_as_of_a_scene(agent, story):
    assert agent.json("status")["planned"] == ["supper"]
    assert agent.json("check") == {"total": 0, "next_offset": None, "errors": 0, "findings": []}
    assert agent.json("show", entity="Cole", at="1.1")["profile"]["as_of"]["scene"]["id"] == "flood"
    assert "bram" in agent.text("knows", secret="barn")
    answer = agent.json("ask", question="Is Cole alive?")["answer"]
    assert (answer["by"], answer["notes"][0]["evidence"][0]["scene"]) == ("graph", "flood")
    assert agent.json("ask", question="why did Cole die?", at="1.1")["answer"]["by"] == "search"
    assert [event["kind"] for event in agent.json("timeline", character="cole")["events"]] == ["death"]
    assert [one["id"] for one in agent.json("cast")["characters"] if "death" in one] == ["cole"]
    assert "Line 3 of flood." in agent.text("read_scene", scene="1.1")
    assert "(Character|Group)-[DIES_IN]->(Source)*" in agent.text("graph_schema")
    assert "- sale: Who will buy the mill" in agent.text("reading_guide")
    put(story, "manuscript/01-03-walk.md", "Ada walked.\n")
    assert agent.json("show", entity="ada")["unchecked"]["unread"] == ["walk"]


def test_a_long_answer_comes_in_pages_that_leave_nothing_out(agent):
    cypher, rows, offset = f"UNWIND range(1, 300) AS n RETURN n, '{'밀' * 100}' AS text ORDER BY n", [], 0
    while offset is not None:
        text = agent.text("query", cypher=cypher, offset=offset)
        assert answers.fits(text)
        rows, offset = rows + json.loads(text)["rows"], json.loads(text)["next_offset"]
    assert [row["n"] for row in rows] == list(range(1, 301))
    assert "Narrow the query" in agent.json("query", cypher="UNWIND range(1, 5000) AS n RETURN n")["note"]
    [row] = agent.json("query", cypher="RETURN range(1, 5000) AS numbers")["rows"]
    assert row["numbers"][-1] == "[4,800 more are left out]"


@pytest.mark.embedded
def test_a_runaway_query_is_stopped_before_it_takes_the_memory(agent):
    assert "budget" in agent.error("query", cypher="UNWIND range(1, 900) AS a UNWIND range(1, 900) AS b RETURN a, b")


@pytest.mark.no_graph
def test_the_schema_teaches_every_verb_and_has_no_references(agent):
    tools = {tool.name: tool for tool in anyio.run(agent.server.list_tools)}
    facts = tools["submit_draft"].input_schema["properties"]["reading"]["properties"]["facts"]
    assert all(verb in facts["description"] for verb in facts["items"]["properties"]["fact"]["enum"])
    for tool in tools.values():
        assert "$ref" not in json.dumps(tool.input_schema)
        # Claude Code cuts a description at 2 KB.
        assert 40 < len(tool.description) < 2048


def test_write_next_uses_the_storys_model_and_reports_progress(story, provider):
    provider.replies += [CLEAN, reading()]
    steps = []

    async def progress(done, total, message):
        steps.append(message)

    assert Agent(story, "openai:scripted").json("write_next", progress=progress)["outcome"]["saved"]
    assert "draft: by openai:scripted" in steps


def test_a_cancelled_call_stops_and_frees_the_story(agent, story, monkeypatch):
    def endless(folder):
        with sole_writer(folder):
            while True:
                yield Step("wait")

    async def session():
        async with Client(agent.server) as client:
            with anyio.CancelScope() as scope:

                async def cancel(*_):
                    scope.cancel()

                await client.call_tool("undo", {}, progress_callback=cancel)
            return await client.call_tool("submit_draft", {"scene": "supper", "prose": CLEAN, "reading": reading()})

    monkeypatch.setattr(writing, "undo", endless)
    assert json.loads(anyio.run(session).content[0].text)["saved"]


@pytest.mark.no_graph
def test_init_adds_an_agents_file_and_spares_the_authors_own(tmp_path):
    assert run(None, "init", tmp_path, "--agents").code == 0
    ours = (tmp_path / "AGENTS.md").read_text()
    assert "submit_draft" in ours
    put(tmp_path, "AGENTS.md", "Be brief.\n")
    assert [run(tmp_path, "init", "--agents").code for _ in range(2)] == [0, 0]
    assert (tmp_path / "AGENTS.md").read_text() == f"Be brief.\n\n{ours}"
