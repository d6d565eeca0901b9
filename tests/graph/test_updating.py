"""The graph follows the files, whatever has happened to them or to its cache."""

import random
import shutil
import subprocess
import sys

import pytest
import yaml
from stories import fact, found, lay_out, put, scene

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.errors import BadInput
from storygraph.engine.graph import outlines
from storygraph.engine.graph.embedded import EmbeddedStore
from storygraph.engine.graph.projection import project
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.graph.updating import constrain, update
from storygraph.engine.record.folder import read_files

PEOPLE = ["ada", "bram", "cole", "dora"]
REFRAIN = " ".join(f"word{n}" for n in range(50))
HAUNTED = [("dead-character", "b")]


def contents(graph):
    nodes = graph.run("MATCH (n) WHERE n.story = $story AND NOT n:Story RETURN labels(n) AS a, properties(n) AS stored")
    edges = graph.run(
        "MATCH (a)-[e]->(b) WHERE a.story = $story RETURN [a.id, type(e), b.id] AS a, properties(e) AS stored"
    )

    def stored(row):
        invented = ("title", "type", "id") if row in edges else ("title", "type")
        return sorted(
            (name, value) for name, value in row["stored"].items() if value is not None and name not in invented
        )

    return sorted(repr((sorted(row["a"]) if row in nodes else row["a"], stored(row))) for row in nodes + edges)


def projected(folder, store):
    graph = StoryGraph(folder, read_files(folder), store, store.run)
    update(store.run, graph.scope, project(graph.files))
    return graph


def haunted(folder):
    return lay_out(folder, scene("a", "dies ada", where="mill"), scene("b", "acts ada", "acts bram"))


def random_sheet(dice):
    who, other = dice.sample(PEOPLE, 2)
    facts = [
        *map(fact, [f"acts {who}", f"dies {who}", f"revives {who}", f"gets {who} ledger", f"acts_on {who} arson"]),
        *map(fact, ["happens thaw", "happens auction", "causes thaw auction", "precedes auction inquest"]),
        fact(f"learns {who} arson", from_=other),
        fact(f"relates {who} {other}", as_="rival"),
    ]
    extras = [{}, {"quote": "Rain."}, {"quote": "Snow."}, {"past": True}, {"mode": "claimed"}]
    return {
        "when": dice.choice([None, {"flashback": True}, {"day": dice.randint(1, 9)}, {"days": 1}, {"before": "thaw"}]),
        "where": dice.choice([None, "mill", "weir"]),
        "summary": dice.choice([None, "Wet."]),
        "facts": [told | dice.choice(extras) for told in dice.sample(facts, dice.randint(0, 5))],
        "doubts": [{"quote": "Rain.", "against": dice.choice([None, "bible"])}] * dice.randint(0, 1),
        "entities": [{"id": who, "aliases": [dice.choice(["Brem", "Cully"])]}] * dice.randint(0, 1),
    }


def change(folder, dice, step, edit):
    path = dice.choice(sorted((folder / "manuscript").iterdir()))
    name, numbers = path.stem.split("-")[2], f"{dice.randint(0, 3)}-{step + 10}"
    if edit == "add":
        put(folder, f"manuscript/{numbers}-s{step}.md", "Rain.\n")
        put(folder, f"facts/s{step}.yaml", random_sheet(dice))
    elif edit == "facts":
        put(folder, f"facts/{name}.yaml", random_sheet(dice))
    elif edit == "prose":
        path.write_text(
            dice.choice(["Snow.\n", "\n\nRain. Snow.\n", f"Rain. {REFRAIN}", f"Then Brem said so.\n{REFRAIN}"])
        )
    elif edit == "move":
        path.rename(path.with_name(f"{numbers}-{name}.md"))
    elif edit == "cut":
        path.unlink()
    elif edit == "rename":
        path.rename(path.with_name(f"{numbers}-s{step}.md"))
        (folder / f"facts/{name}.yaml").rename(folder / f"facts/s{step}.yaml")
    elif edit == "waive":
        put(folder, "waivers.yaml", [{"rule": "dead-character", "scene": name}])
    else:
        bible = yaml.safe_load((folder / "bible.yaml").read_text())
        bible["entities"][0]["name"] = f"Ada {step}"
        bible["entities"][3]["same_as"] = dice.choice([None, "ada", "bram"])
        put(folder, "bible.yaml", bible)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_the_graph_equals_a_rebuild(tmp_path, seed):
    dice, folder = random.Random(seed), lay_out(tmp_path / "story", *(scene(name) for name in "abcd"))
    edits = ["add", "add", "facts", "facts", "prose", "prose", "move", "cut", "rename", "waive", "same_as"] * 3
    dice.shuffle(edits)
    for step, edit in enumerate(edits):
        change(folder, dice, step, edit)
        updated, rebuilt = open_graph(folder), projected(folder, EmbeddedStore(tmp_path / "none.kgl"))
        assert contents(updated) == contents(rebuilt), (step, edit)
        assert ConstraintChecker(updated).findings() == ConstraintChecker(rebuilt).findings(), (step, edit)


def test_a_new_last_scene_rewrites_few_nodes(tmp_path):
    whens = [{}, {"flashback": True}, {"days": 1}, {"flashforward": True}, {}]
    scenes = [scene(f"s{n}", "acts ada", "gets bram ledger", when=whens[n % 5]) for n in range(40)]
    store, written = EmbeddedStore(tmp_path / "none.kgl"), []
    scope = projected(lay_out(tmp_path, *scenes), store).scope

    def watched(cypher, parameters):
        if "MERGE" in cypher:
            written.extend(row["id"].removeprefix(scope) for row in parameters["rows"])
        return store.run(cypher, parameters)

    lay_out(tmp_path, *scenes, scene("last", "dies ada", chapter=2))
    update(watched, scope, project(read_files(tmp_path)))
    assert sorted(written) == [":chapter:2", ":scene:last"]


def test_an_edit_has_only_its_own_scene_read_again(tmp_path, monkeypatch):
    open_graph(lay_out(tmp_path, *(scene(name, "acts ada", "happens thaw") for name in "abcd")))
    read, load = [], outlines.load_scene
    monkeypatch.setattr(outlines, "load_scene", lambda files, named: read.append(named.id) or load(files, named))
    put(tmp_path, "facts/c.yaml", "facts: [{fact: dies, who: ada}]")
    assert found(tmp_path) == [("dead-character", "d")]
    assert read == ["c"]


def test_an_edit_that_breaks_an_unchanged_file_is_reported_at_that_files_line(tmp_path):
    lay_out(tmp_path, scene("a"), scene("b"))
    put(tmp_path, "facts/a.yaml", "entities: [{id: eve, kind: character, name: Eve}]")
    put(tmp_path, "facts/b.yaml", "summary: Eve waits.\nfacts:\n- {fact: acts, who: ada}\n- {fact: acts, who: eve}\n")
    open_graph(tmp_path)
    put(tmp_path, "facts/a.yaml", "")
    with pytest.raises(BadInput, match=r"facts/b.yaml:4: unknown id 'eve'"):
        open_graph(tmp_path)


def test_supposing_leaves_nothing_behind(tmp_path):
    graph = open_graph(haunted(tmp_path))
    before, cache = contents(graph), [path.read_bytes() for path in sorted((tmp_path / ".storygraph").iterdir())]
    changed = {"manuscript/02-01-c.md": "Rain.", "facts/c.yaml": "facts: [{fact: acts, who: ada}]", "facts/b.yaml": ""}
    with graph.supposing(changed) as supposed:
        assert [finding.scene for finding in ConstraintChecker(supposed).findings()] == ["c"]
    with pytest.raises(BadInput), graph.supposing({"facts/b.yaml": "where: nowhere"}):
        pass
    with pytest.raises(KeyboardInterrupt), graph.supposing(changed):
        raise KeyboardInterrupt
    assert contents(graph) == contents(open_graph(tmp_path)) == before
    assert [path.read_bytes() for path in sorted((tmp_path / ".storygraph").iterdir())] == cache
    assert read_files(tmp_path) == graph.files


def test_two_stories_in_one_store_do_not_touch(tmp_path):
    store = EmbeddedStore(tmp_path / "none.kgl")
    constrain(store.run)
    doubts = [{"quote": "The wheel turned."}]
    troubled = lay_out(
        tmp_path / "troubled",
        scene("a", "dies ada", "acts bram", "forgets bram arson", "precedes thaw thaw", when={"day": 9}, doubts=doubts),
        scene("b", "acts bram", "acts_on cole arson", when={"day": 1}),
        scene("c", "acts ada", "acts_on bram arson", fact("acts dora", quote="Gone."), when={"day": 10}, prose="Rain."),
    )
    calm = projected(lay_out(tmp_path / "calm", scene("a", "revives ada"), scene("b", "learns cole arson")), store)
    before = contents(calm)
    findings = ConstraintChecker(projected(troubled, store)).findings()
    assert findings == ConstraintChecker(open_graph(troubled)).findings()
    assert len({finding.rule for finding in findings}) == 5
    assert ConstraintChecker(calm).findings() == []

    shutil.rmtree(troubled / "manuscript")
    assert ConstraintChecker(projected(troubled, store)).findings() == []
    assert contents(calm) == before
    assert calm.run("MATCH (n) WHERE n.story IS NULL OR NOT n.id STARTS WITH n.story RETURN n.id AS id") == []
    assert (
        calm.run("MATCH (a)-[e]->(b) WHERE a.story <> b.story OR NOT e.owner STARTS WITH a.story RETURN a.id AS id")
        == []
    )


@pytest.mark.embedded
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[::-1]])
def test_a_corrupt_cache_is_rebuilt(tmp_path, damage):
    assert found(haunted(tmp_path)) == HAUNTED
    cache = tmp_path / ".storygraph/graph.kgl"
    cache.write_bytes(damaged := damage(cache.read_bytes()))
    assert found(tmp_path) == HAUNTED
    assert cache.read_bytes() != damaged


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data.replace(b"real", b"rexl")])
def test_corrupt_outlines_are_made_again(tmp_path, damage):
    open_graph(haunted(tmp_path))
    kept = tmp_path / ".storygraph/outlines"
    kept.write_bytes(damage(kept.read_bytes()))
    put(tmp_path, "plan.yaml", "")
    assert found(tmp_path) == HAUNTED


def test_a_deleted_cache_loses_nothing_and_none_is_needed(tmp_path):
    assert found(haunted(tmp_path)) == HAUNTED
    shutil.rmtree(tmp_path / ".storygraph")
    assert found(tmp_path) == HAUNTED
    shutil.rmtree(tmp_path / ".storygraph")
    put(tmp_path, ".storygraph", "a file where the folder would be")
    assert found(tmp_path) == HAUNTED


def test_a_copied_cache_brings_nothing_of_its_story(tmp_path):
    assert found(haunted(tmp_path / "one")) == HAUNTED
    other = lay_out(tmp_path / "two", scene("c", "acts ada"))
    shutil.copytree(tmp_path / "one/.storygraph", other / ".storygraph")
    assert found(other) == []
    assert open_graph(other).ask("MATCH (scene:Scene) RETURN scene.key AS key") == [{"key": "c"}]


@pytest.mark.embedded
@pytest.mark.no_graph
def test_a_cache_is_another_programs_if_words_are_counted_otherwise(tmp_path, monkeypatch):
    from storygraph.engine.graph import story_graph

    ours, installed = story_graph._program(), story_graph.package_files
    (tmp_path / "length.py").write_text("UNSPACED = ''")
    monkeypatch.setattr(
        story_graph, "package_files", lambda part: tmp_path if part == "storygraph.engine" else installed(part)
    )
    assert story_graph._program.__wrapped__() != ours


def test_neomodel_is_loaded_only_to_build_a_graph_from_nothing(tmp_path):
    open_graph(haunted(tmp_path))
    put(tmp_path, "facts/b.yaml", "")
    program = (
        "import pathlib, sys; from storygraph.engine.graph.story_graph import open_graph;"
        "open_graph(pathlib.Path(sys.argv[1])); print('neomodel' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).strip() == "False"
