"""What the graph, timeline, secrets and threads views are given to draw."""

import pytest
from stories import fact, lay_out, put, scene

from storygraph.engine.craft.scoring import score_scene
from storygraph.engine.errors import BadInput
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.network import network
from storygraph.engine.views.seating import SEATS
from storygraph.engine.views.secrets import secrets_grid
from storygraph.engine.views.threads import threads_view
from storygraph.engine.views.timeline import COLUMNS, timeline_view

CROWD = 60


def sight_of(folder):
    return Sight(open_graph(folder), "")


@pytest.fixture(scope="module")
def mill(tmp_path_factory):
    """Ada misses both the theft of her ledger and Cole's death. The last scene is the earliest."""
    folder = lay_out(
        tmp_path_factory.mktemp("mill"),
        scene("supper", "acts ada", "acts bram", "acts cole", "gets ada ledger", where="mill", when={"day": 5}),
        scene("theft", "acts bram", "acts cole", "gets bram ledger", "dies cole", where="weir", when={"day": 6}),
        scene("confession", "acts ada", "acts bram", fact("learns ada arson", from_="bram"), "revealed arson"),
        scene("youth", "acts cole", "acts dora", "unaware dora arson", when={"day": 1, "flashback": True}),
        bible=[fact("relates ada bram", as_="sister")],
    )
    return sight_of(folder)


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """Ada meets someone new in every scene, and three threads run through it."""
    threads = [
        {"id": "sale", "kind": "thread", "name": "Who buys the mill", "due": 2},
        {"id": "debt", "kind": "thread", "name": "Who owes what"},
        {"id": "cat", "kind": "thread", "name": "Where the cat went", "importance": "minor", "due": 40},
    ]
    turns = {
        0: [fact(f"thread {thread['id']}", status="introduced") for thread in threads],
        20: [fact("thread debt", status="developed"), fact("thread cat", status="resolved")],
        57: [fact("scheduled", what="auction", when={"days": 1})],
    }
    folder = lay_out(
        tmp_path_factory.mktemp("crowd"),
        *(
            scene(f"s{n}", "acts ada", f"acts p{n}", *turns.get(n, ()), chapter=n // 10 + 1, when={"days": 1})
            for n in range(CROWD)
        ),
        entities=[*threads, *({"id": f"p{n}", "kind": "character", "name": f"Guest {n}"} for n in range(CROWD))],
    )
    return sight_of(folder)


def ties(drawn, kind):
    return {(link.source, link.target) for link in drawn.links if link.kind == kind}


def dead(drawn):
    return {node.id for node in drawn.nodes if node.gone}


def test_the_graph_shows_what_stands_at_the_slider(mill):
    first, third = network(mill, position=0), network(mill, position=2)
    assert (ties(first, "holds"), dead(first)) == ({("ada", "ledger")}, set())
    assert (ties(third, "holds"), dead(third)) == ({("bram", "ledger")}, {"cole"})
    assert ties(third, "knows") == {("ada", "arson"), ("bram", "arson")}
    assert [link.says for link in third.links if link.fresh] == ["Ada Quill knows “Bram set the barn alight”"]


def test_a_flashback_comes_after_a_death_as_told_and_before_it_in_story_order(mill):
    told, lived = network(mill, "told", scene="youth"), network(mill, "story", scene="youth")
    assert (told.moment.position, dead(told)) == (3, {"cole"})
    assert (lived.moment.position, dead(lived)) == (0, set())


def test_a_character_knows_only_what_they_were_there_for(mill):
    hers, his = network(mill, position=1, knower="ada"), network(mill, position=1, knower="bram")
    assert (ties(hers, "holds"), dead(hers)) == ({("ada", "ledger")}, set())
    assert {node.id for node in hers.nodes} == {"ada", "bram", "cole", "ledger"}
    assert ties(hers, "relation") == {("ada", "bram")}
    assert (ties(his, "holds"), dead(his), ties(his, "knows")) == ({("bram", "ledger")}, {"cole"}, {("bram", "arson")})
    assert ties(network(mill, position=2, knower="ada"), "knows") == {("ada", "arson"), ("bram", "arson")}


def test_a_character_does_not_see_a_tie_that_is_a_secret_from_them(tmp_path):
    secret = {"id": "blood", "kind": "secret", "name": "Cole is Dora's father", "known_by": ["cole"]}
    meeting = scene("fair", "acts ada", "acts cole", "acts dora")
    sight = sight_of(lay_out(tmp_path, meeting, entities=[secret], bible=[fact("relates cole dora", as_="parent")]))
    seen = {who: ties(network(sight, knower=who), "relation") for who in ("cole", "dora")}
    assert seen == {"cole": {("cole", "dora")}, "dora": set()}


def test_a_death_is_news_to_someone_once_the_dead_are_spoken_of_before_them(tmp_path):
    early, wake = scene("fair", "acts ada", "mentioned cole"), scene("wake", "acts ada", "mentioned cole")
    sight = sight_of(lay_out(tmp_path, early, scene("fall", "acts cole", "dies cole"), wake))
    assert [dead(network(sight, position=at, knower="ada")) for at in (1, 2)] == [set(), {"cole"}]


def test_someone_long_off_stage_in_a_crowd_still_has_their_own_circle(crowd):
    assert "p3" not in {node.id for node in network(crowd).nodes}
    assert {node.id for node in network(crowd, knower="p3").nodes} == {"p3", "ada"}


def test_places_are_drawn_when_asked_for(mill):
    assert ties(network(mill, position=1, extras=("place",)), "place") == {("ada", "mill"), ("bram", "weir")}


def test_in_a_crowd_each_keeps_one_seat_and_the_scene_in_hand_is_always_drawn(crowd):
    seats = {}
    for position in range(0, CROWD, 3):
        drawn = network(crowd, position=position)
        assert len({(node.x, node.y) for node in drawn.nodes}) == len(drawn.nodes) <= SEATS
        assert {node.id for node in drawn.nodes if node.here} == {"ada", f"p{position}"}
        assert all(seats.setdefault(node.id, (node.x, node.y)) == (node.x, node.y) for node in drawn.nodes)
    assert len(seats) > SEATS


def test_the_timeline_sets_story_order_against_the_telling(mill):
    columns = [column for column in timeline_view(mill).columns if column.scene]
    assert [(one.scene.id, one.told) for one in columns] == [
        ("youth", 3),
        ("supper", 0),
        ("theft", 1),
        ("confession", 2),
    ]
    assert [column.told for column in timeline_view(mill, "told").columns if column.scene] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("sought", "titles"),
    [
        ({"character": "dora"}, ["youth"]),
        ({"place": "weir"}, ["theft"]),
        ({"kind": "possession"}, ["supper", "theft"]),
        ({"character": "cole", "kind": "death"}, ["theft"]),
        ({"text": "BARN"}, ["confession"]),
        ({"character": "dora", "place": "weir"}, []),
    ],
)
def test_the_timeline_is_searched(mill, sought, titles):
    assert [column.title for column in timeline_view(mill, **sought).columns] == titles


def test_a_long_timeline_comes_a_stretch_at_a_time(crowd):
    last = timeline_view(crowd, start=10**6)
    assert (len(last.columns), last.columns[-1].scene.id, last.lanes[0].id) == (COLUMNS, f"s{CROWD - 1}", "ada")
    assert len(last.lanes) + last.lanes_left_out == COLUMNS + 1


def test_the_grid_of_secrets_follows_the_slider_and_has_the_reader(mill):
    def arson(position):
        grid = secrets_grid(mill, position=position, text="barn")
        return grid.secrets[0].reader.state, {one.id: one.cells[0].state for one in grid.people if one.cells[0]}

    assert arson(0) == ("later", {"ada": "later", "bram": "knows"})
    assert arson(3) == ("knows", {"ada": "knows", "bram": "knows", "dora": "unaware"})
    assert [secret.id for secret in secrets_grid(mill, character="dora").secrets] == ["arson"]


def test_threads_have_spans_deadlines_and_silences(crowd):
    view = threads_view(crowd)
    assert [(one.id, one.state, one.span, one.silences, one.due_beat) for one in view.threads] == [
        ("sale", "overdue", (0, 59), ((0, 59),), 19),
        ("debt", "neglected", (0, 59), ((0, 20), (20, 59)), None),
        ("cat", "resolved", (0, 20), ((0, 20),), None),
    ]
    assert [(one.evidence.scene, one.overdue) for one in view.appointments] == [("s57", True)]
    assert [one.id for one in threads_view(crowd, start=40, span=20).threads] == ["sale", "debt"]


def test_tension_is_planned_by_scene_chapter_or_arc_and_measured_by_the_scorer(tmp_path):
    prose = " ".join(f"She ran from the fire at door {n}, and she screamed as the roof fell." for n in range(12))
    lay_out(tmp_path, scene("fire", prose=prose), scene("ashes", prose="Ash."))
    chapter = {"number": 1, "tension": 4, "scenes": [{"id": "fire", "tension": 9}, {"id": "dawn"}]}
    put(
        tmp_path,
        "plan.yaml",
        {"arcs": [{"name": "Ruin", "chapters": [1, 2], "tension": [3, 7]}], "chapters": [chapter]},
    )
    sight = sight_of(tmp_path)
    view = threads_view(sight)
    assert [(beat.written, beat.planned) for beat in view.beats] == [(True, 9), (True, 4), (False, 4), (False, 7)]
    assert view.tension == (score_scene(sight.graph.story, "fire").measured_tension, None, None, None)
    assert view.tension[0] > 1


def test_a_story_with_no_scene_has_every_view(tmp_path):
    sight = sight_of(lay_out(tmp_path))
    assert {"ada", "ledger"} <= {node.id for node in network(sight, position=5).nodes}
    assert [secret.reader.state for secret in secrets_grid(sight).secrets] == ["kept", "kept"]
    assert (timeline_view(sight).scenes, threads_view(sight).beats) == (0, ())


def test_an_id_that_is_not_there_is_refused(mill):
    with pytest.raises(BadInput, match="No character or group has the id 'mill'"):
        network(mill, knower="mill")
