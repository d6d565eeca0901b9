"""Literary memory as of a scene, and as pressures in its brief."""

import pytest
from stories import fact, lay_out, run, scene

from storygraph.engine.brief.memory import literary_memory
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.length import estimate_tokens

PAGE = {"id": "torn-page", "kind": "object", "about": "ledger", "note": "A page is torn out"}
SALE = {"id": "sale", "kind": "thread", "name": "Who will buy"}
ACCOUNT = {"id": "arson", "description": "He did it for the insurance. Dora held the lamp."}


def noting(name, *facts, when=None, **literary):
    return scene(name, *facts, literary=literary, **({"when": when} if when else {}))


def quiet(count, name="lull"):
    return [scene(f"{name}-{number}") for number in range(count)]


def brief(folder, *scenes, arguments=(), entities=(), **planned):
    plan = [{"number": 9, "scenes": [{"id": "next", "goal": "They talk.", "cast": ["ada"], **planned}]}]
    ran = run(lay_out(folder, *scenes, entities=entities, plan=plan), "brief", *arguments)
    assert ran.code == 0, ran.err
    return ran.out


def owed(folder, *scenes):
    memory = literary_memory(open_graph(lay_out(folder, *scenes, entities=[SALE])))
    return {one.id: (one.status, one.salience) for one in memory.obligations}


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        (scene("last", "acts ada"), ("open", 0.5)),
        (scene("last", "uses ada ledger"), ("open", 1)),
        (noting("last", obligations=[{"id": "torn-page", "status": "touched"}]), ("open", 1)),
        (noting("last", obligations=[{"id": "torn-page", "status": "paid"}]), ("paid", 0)),
        (noting("last", obligations=[{"id": "torn-page", "status": "paid", "quote": "Cut words."}]), ("open", 0.5)),
    ],
)
def test_salience_fades_until_a_scene_touches_it(tmp_path, last, expected):
    assert owed(tmp_path, noting("one", obligations=[PAGE]), *quiet(7), last) == {"torn-page": expected}


def test_what_is_paid_stays_paid_and_a_thread_settles_its_question(tmp_path):
    question = {"id": "buyer", "kind": "question", "about": "sale", "note": "Who is the man in grey?"}
    assert owed(
        tmp_path,
        noting("one", obligations=[PAGE, question]),
        noting("two", fact("thread sale", status="resolved"), obligations=[{"id": "torn-page", "status": "paid"}]),
        noting("three", obligations=[{"id": key, "status": "touched"} for key in ("torn-page", "never-opened")]),
    ) == {"torn-page": ("paid", 0), "buyer": ("paid", 0)}


def test_the_brief_has_the_latest_of_those_present(tmp_path):
    first = [{"who": "ada", "emotion": "giddy", "want": "to sell up"}, {"who": "cole", "emotion": "sullen"}]
    text = brief(
        tmp_path,
        noting("one", people=first, obligations=[PAGE], wonders="An old riddle"),
        *quiet(8),
        noting("two", people=[{"who": "ada", "emotion": "wary"}], expects="A quarrel", surprise="They make peace"),
    )
    for line in ("Feels (1.10): wary. Wants (1.1): to sell up.", "Expects: A quarrel", "They make peace"):
        assert line in text
    assert "Planted in 1.1: A page is torn out. It is fading, untouched for 9 scenes" in text
    assert not [gone for gone in ("giddy", "sullen", "riddle") if gone in text]


def test_a_flashback_has_nothing_from_after_it(tmp_path):
    text = brief(
        tmp_path,
        noting("one", when={"day": 1}, people=[{"who": "ada", "want": "a pony"}]),
        noting("two", when={"day": 9}, people=[{"who": "ada", "want": "revenge"}], obligations=[PAGE], expects="Blood"),
        when={"flashback": True, "day": 3},
    )
    assert "a pony" in text
    assert not [later for later in ("revenge", "torn", "Blood") if later in text]


def test_no_note_tells_a_secret_that_is_withheld(tmp_path):
    scenes = [
        noting("one", "acts_on bram arson", obligations=[{"id": "tin", "kind": "object", "note": "A paraffin tin"}]),
        noting(
            "two",
            people=[{"who": "ada", "emotion": "calm", "contradiction": "She loves the man who burnt her barn"}],
            surprise="Bram is the culprit",
        ),
    ]
    leaks = ("paraffin", "burnt", "culprit")
    text = brief(tmp_path / "alone", *scenes)
    assert "calm" in text
    assert not [leak for leak in leaks if leak in text]
    text = brief(tmp_path / "with", *scenes, cast=["ada", "bram"])
    assert all(leak in text for leak in leaks)


def test_a_korean_note_is_held_against_a_secret_whatever_its_endings(tmp_path):
    secret = {"id": "집", "kind": "secret", "name": "순임은 미납을 메우느라 가게를 팔았다", "known_by": ["bram"]}
    notes = noting("one", expects="미납 때문에 가게가 넘어갈 것이다", wonders="첫차는 언제 오나")
    text = brief(tmp_path, notes, entities=[secret])
    assert "첫차" in text
    assert "미납" not in text


def test_pressures_keep_to_the_budget(tmp_path):
    many = [PAGE | {"id": f"page-{n}", "note": f"Page {n} " + "is torn and " * 12} for n in range(9)]
    text = brief(tmp_path, noting("one", obligations=many), arguments=["--tokens", 500])
    assert estimate_tokens(text) <= 501
    assert "Planted in" in text
    assert "pressures (" in text


def test_in_a_tight_brief_a_present_want_comes_before_the_first_and_after_continuity(tmp_path):
    first = "to be mayor " + "and then some " * 12
    eve = {"id": "eve", "kind": "character", "name": "Eve", "want": first, "conflict": first, "voice": "clipped"}
    notes = {"people": [{"who": "eve", "want": "to sell up"}], "obligations": [PAGE], "expects": "A quarrel"}
    one = noting("one", "gets eve ledger", **notes)
    tight, roomy = (
        brief(tmp_path / str(tokens), one, entities=[eve], cast=["eve"], arguments=["--tokens", tokens])
        for tokens in (470, 4_000)
    )
    assert all(part in tight for part in ("Has ", "clipped", "to sell up", "A page is torn out", "A quarrel"))
    assert "to be mayor" not in tight
    assert "Want, at the outset: to be mayor" in roomy


def test_to_learn_a_secret_is_not_to_learn_its_whole_description(tmp_path):
    learning = {"entities": [ACCOUNT], "reveals": ["arson"], "facts": [fact("learns ada arson")]}
    text = brief(tmp_path / "finds", scene("one"), **learning)
    assert "Bram set the barn alight" in text
    assert "insurance" not in text
    assert "insurance" not in brief(tmp_path / "found", scene("one", "learns ada arson"), entities=[ACCOUNT])
    told = brief(tmp_path / "told", scene("one"), cast=["ada", "bram"], **learning)
    assert "known here only to Bram: He did it for the insurance." in told
    assert "Ada Quill will learn only what is said or shown here" in told


def test_every_structural_file_has_its_share(tmp_path):
    literary = {
        "people": [{"who": "ada", "want": "to *stay*", "turn": "She digs in", "contradiction": "Proud and broke"}],
        "refusals": [{"who": "ada", "note": "She will not sign"}],
        "motifs": [{"what": "heron", "note": "Patience turns to hunger"}],
        "obligations": [PAGE],
    }
    heron = {"id": "heron", "kind": "motif", "name": "the heron"}
    lay_out(tmp_path, noting("one", function="Sets the stakes", wonders="Who | why", **literary), entities=[heron])
    assert run(tmp_path, "export", "markdown").code == 0
    for page, words in {
        "graph": r"To \*stay\*",
        "time-constants": "She digs in",
        "history": "She will not sign",
        "obligations": "A page is torn out. Salience 1.00",
        "motifs": "Patience turns to hunger",
        "scene-ledger": "Sets the stakes",
        "character-interiority": "Proud and broke",
        "reader-state": r"Who \| why",
    }.items():
        assert words in (tmp_path / "structural" / f"{page}.md").read_text(encoding="utf-8"), page
