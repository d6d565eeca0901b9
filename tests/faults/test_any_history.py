"""Whatever is edited, written, moved, merged, undone and rewound, the graph equals one built from nothing.

HISTORIES=25 runs it at length, with fresh choices.
"""

import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import ClassVar

import pytest
import yaml
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from scripted_book import ScriptedBook, planned_book, prose_of, reading_of
from stories import fact, put, run

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.graph.embedded import EmbeddedStore
from storygraph.engine.graph.projection import project
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.graph.updating import update
from storygraph.engine.record.changes import changes_made
from storygraph.engine.record.folder import read_files

pytestmark = pytest.mark.embedded

AT_LENGTH = int(os.environ.get("HISTORIES", 0))
SOME = st.integers(0, 11)
PEOPLE = st.sampled_from(["ada", "bram", "cole", "dora"])
DEEDS = st.sampled_from(["acts {}", "dies {}", "revives {}", "gets {} ledger", "learns {} arson", "moves {} weir"])
WHENS = st.sampled_from([None, {"flashback": True}, {"day": 3}, {"days": 1}, {"before": "thaw"}])


def contents(graph):
    nodes = "MATCH (n) WHERE NOT n:Story RETURN labels(n) AS which, properties(n) AS stored"
    edges = "MATCH (a)-[e]->(b) RETURN [a.id + '>', type(e), b.id] AS which, properties(e) AS stored"
    return Counter(
        repr((sorted(row["which"]), sorted(p for p in row["stored"].items() if p[1] is not None and p[0] not in own)))
        for query, own in ((nodes, ("title", "type")), (edges, ("title", "type", "id")))
        for row in graph.run(query)
    )


class AnyHistory(RuleBasedStateMachine):
    done: ClassVar = Counter()

    def __init__(self):
        super().__init__()
        self.folder = planned_book(Path(tempfile.mkdtemp()).resolve(), chapters=3, scenes=3)
        self.compared = None
        self.before = None  # the files before the last step, if that was one change of storygraph's
        for key in ("s1-1", "s1-2", "s1-3"):
            put(self.folder, f"manuscript/01-0{key[-1]}-{key}.md", prose_of(key))
            put(self.folder, f"facts/{key}.yaml", reading_of(key))

    def teardown(self):
        shutil.rmtree(self.folder)

    def scene(self, which):
        paths = sorted(self.folder.glob("manuscript/*.md"))
        path = paths[which % len(paths)]
        return path, path.stem.split("-", 2)[2]

    def by_hand(self, what):
        self.before = None
        self.done[what] += 1

    def command(self, *arguments):
        files, version = read_files(self.folder), changes_made(self.folder)
        ran = run(self.folder, *arguments)
        is_changed = read_files(self.folder) != files
        self.done[arguments[0]] += is_changed
        is_one_change = is_changed and arguments[0] in ("merge", "rewind")
        self.before = files if is_one_change else self.before if changes_made(self.folder) == version else None
        return ran

    @rule(which=SOME, words=st.sampled_from(["Brem said so.", "Cole laughed.", prose_of("s9-9").split("\n")[2]]))
    def edit_prose(self, which, words):
        path, _ = self.scene(which)
        path.write_text(f"{path.read_text()}\n{words}\n")
        self.by_hand("edit")

    @rule(which=SOME, who=PEOPLE, deed=DEEDS, when=WHENS)
    def edit_facts(self, which, who, deed, when):
        path = self.folder / f"facts/{self.scene(which)[1]}.yaml"
        sheet = yaml.safe_load(path.read_text()) if path.exists() else {}
        facts = [*sheet.get("facts", ()), fact(deed.format(who), quote="Bram shrugged.")]
        put(self.folder, path, sheet | {"facts": facts, "when": when})
        self.by_hand("edit")

    @rule(which=SOME, chapter=st.integers(0, 3), number=st.integers(4, 9))
    def move(self, which, chapter, number):
        path, key = self.scene(which)
        if not list(path.parent.glob(f"{chapter:02}-{number:02}-*")):
            path.rename(path.with_name(f"{chapter:02}-{number:02}-{key}.md"))
            self.by_hand("move")

    @rule()
    def write(self):
        self.command("write", "next")

    @rule(who=PEOPLE, into=PEOPLE)
    def merge(self, who, into):
        self.command("merge", who, into)

    @rule(which=SOME)
    def rewind(self, which):
        assert self.command("rewind", self.scene(which)[1]).code == 0

    @rule()
    def undo(self):
        before = self.before
        self.command("undo")
        assert before is None or read_files(self.folder) == before

    @invariant()
    def equals_a_rebuild(self):
        if self.compared == (files := read_files(self.folder)):
            return
        self.compared = files
        kept, store = open_graph(self.folder), EmbeddedStore(self.folder / "none.kgl")
        rebuilt = StoryGraph(self.folder, files, store, store.run)
        update(store.run, rebuilt.scope, project(rebuilt.files))
        assert contents(kept) == contents(rebuilt)
        assert ConstraintChecker(kept).findings() == ConstraintChecker(rebuilt).findings()
        self.done["comparisons"] += 1


@pytest.fixture(autouse=True)
def scripted(monkeypatch):
    AnyHistory.done.clear()
    with ScriptedBook() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "test-key")
        yield


def test_the_graph_always_equals_a_rebuild():
    effort = settings(
        max_examples=AT_LENGTH or 3,
        stateful_step_count=20 if AT_LENGTH else 6,
        derandomize=not AT_LENGTH,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(AnyHistory, settings=effort)
    print(f"\nSteps that changed the story: {dict(AnyHistory.done)}")  # noqa: T201


def test_so_it_does_after_each_kind_of_step():
    """Hypothesis leaves some kinds out of each history, and a short run may miss one altogether."""
    history = AnyHistory()
    for step, *arguments in [
        (history.write,),
        (history.edit_facts, 0, "cole", "dies {}", {"day": 3}),
        (history.merge, "cole", "bram"),
        (history.move, 0, 2, 5),
        (history.edit_prose, 1, "Brem said so."),
        (history.rewind, 1),
        (history.undo,),
    ]:
        step(*arguments)
        history.equals_a_rebuild()
    history.teardown()
    assert history.done == Counter(write=1, edit=2, merge=1, move=1, rewind=1, undo=1, comparisons=7)
