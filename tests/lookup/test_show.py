import pytest
from stories import fact, lay_out, put, run, scene

FLASHBACK = {"flashback": True}


def show(folder, *arguments):
    ran = run(folder, "show", *arguments, "--json")
    assert ran.code == 0, ran.err
    return ran.json


def said(folder, topic, *arguments):
    """What each note on a topic says, with the scenes that it cites."""
    notes = (note for note in show(folder, *arguments)["notes"] if note["topic"] == topic)
    return [(note["says"], *(cited["scene"] for cited in note["evidence"])) for note in notes]


@pytest.fixture(scope="module")
def mill(tmp_path_factory):
    return lay_out(
        tmp_path_factory.mktemp("mill"),
        scene("dawn", "acts ada", "acts cole", "gets ada ledger", where="mill", when={"day": 10}),
        scene(
            "flood",
            "acts ada",
            "acts cole",
            fact("learns ada arson", from_="bram"),
            fact("relates ada bram", as_="engaged", ends=True),
            "dies cole",
            "moves ada loft",
            where="weir",
        ),
        scene(
            "childhood",
            "acts cole",
            "acts ada",
            fact("trait ada", key="age", value="nine"),
            where="mill",
            when={"flashback": True, "day": 1},
        ),
        scene("nightmare", "dies ada", "gets dora ledger", "acts cole", mode="imagined", where="weir"),
        scene("gossip", "acts bram", "gets bram ledger", fact("dies dora", mode="claimed", by="bram"), where="loft"),
        bible=["gets cole ledger", fact("relates ada bram", as_="engaged")],
        entities=[
            {"id": "loft", "kind": "place", "name": "the loft", "inside": "mill"},
            {"id": "ada", "kind": "character", "name": "Ada Quill", "aliases": ["the miller"]},
            {"id": "thaw", "kind": "event", "name": "the thaw", "when": {"day": 5}},
        ],
    )


def test_a_death_holds_from_its_scene_and_not_in_an_earlier_flashback(mill):
    alive = [show(mill, "cole", "--at", at)["alive"] for at in ("dawn", "flood", "childhood", "gossip")]
    assert alive == [True, False, True, False]
    assert said(mill, "state", "cole") == [("dead", "flood")]


def test_a_citation_gives_the_file_the_line_and_the_quote(mill):
    (cited,) = show(mill, "cole")["notes"][0]["evidence"]
    assert (mill / cited["file"]).read_text().splitlines()[cited["line"] - 1] == cited["quote"] == "Line 5 of flood."


def test_where_goes_by_story_time_and_follows_a_journey(mill):
    assert said(mill, "where", "ada", "--at", "1.1") == [("at the mill", "dawn")]
    assert said(mill, "where", "ada") == [("left for the loft, in the mill", "flood")]
    assert said(mill, "where", "cole") == [("last seen at the weir", "flood")]
    assert show(mill, "dora")["where"] is None


def test_a_thing_passes_from_hand_to_hand_but_not_in_a_dream(mill):
    assert said(mill, "holds", "ada", "--at", "nightmare") == [("the green ledger", "dawn")]
    assert said(mill, "once_held", "ada") == [("the green ledger: with Bram", "gossip")]
    assert said(mill, "held_by", "ledger") == [("Bram", "gossip")]
    assert said(mill, "once_held_by", "ledger") == [("Cole", None), ("Ada Quill", "dawn")]
    assert said(mill, "held_by", "ledger", "--at", "childhood")[0][0].startswith("unknown")


def test_knowledge_and_relations_are_as_of_the_scene(mill):
    assert said(mill, "knows", "ada", "--at", "dawn") == []
    assert said(mill, "knows", "ada") == [("“Bram set the barn alight”: learnt it from Bram", "flood")]
    assert said(mill, "relations", "bram", "--at", "dawn") == [("Ada Quill is engaged to Bram", None)]
    assert said(mill, "relations", "bram") == [("Ada Quill is no longer engaged to Bram", "flood")]


def test_what_is_claimed_or_imagined_is_set_apart_and_kills_nobody(mill):
    assert show(mill, "ada")["alive"] and show(mill, "dora")["alive"]
    assert said(mill, "imagined", "ada") == [("Ada Quill dies", "nightmare")]
    assert said(mill, "claimed", "dora") == [("Dora dies, according to Bram", "gossip")]
    assert said(mill, "claimed", "dora", "--at", "flood") == []


def test_an_age_from_a_flashback_is_not_the_age_now(mill):
    assert said(mill, "traits", "ada", "--at", "childhood") == [("age: nine", "childhood")]
    assert said(mill, "traits", "ada") == []


def test_a_place_takes_in_those_inside_it(mill):
    assert said(mill, "here", "mill") == [("Bram, at the loft", "gossip")]
    assert said(mill, "bound_here", "loft") == [("Ada Quill", "flood")]
    assert said(mill, "last_seen_here", "weir") == []


def test_an_event_off_the_page_is_placed_by_its_date(mill):
    assert said(mill, "state", "thaw")[0][0] == "has happened, off the page"
    assert said(mill, "state", "thaw", "--at", "childhood")[0][0] == "happens later, off the page"
    assert "unknown" in said(mill, "state", "auction")[0][0]


@pytest.mark.parametrize("typed", ["ada", "Ada Quill", "ADA QUILL", "quill", "the miller", " Miller "])
def test_an_entity_goes_by_any_of_its_names(mill, typed):
    assert show(mill, typed)["id"] == "ada"


@pytest.mark.parametrize("typed", ["flood", "1.2", "01.02", "manuscript/01-02-flood.md"])
def test_a_scene_goes_by_its_id_its_numbers_or_its_file(mill, typed):
    assert show(mill, "ada", "--at", typed)["as_of"]["scene"]["id"] == "flood"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "Ada Quil"], "Did you mean 'ada' (Ada Quill)?"),
        (["show", ""], "No entity is called ''."),
        (["show", "ada", "--at", "flod"], "Did you mean 'flood'?"),
        (["show", "ada", "--at", "9.9"], "numbers from 1.1 to 1.5"),
        (["knows", "ledger"], "is of the kind object"),
        (["timeline", "--kind", "deth"], "Did you mean 'death'?"),
        (["timeline", "--place", "wier"], "Did you mean 'weir'"),
        (["impact", "gosip"], "Did you mean 'gossip'?"),
    ],
)
def test_a_miss_is_bad_input_with_a_suggestion(mill, arguments, message):
    ran = run(mill, *arguments)
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_a_name_that_two_share_lists_both(tmp_path):
    lay_out(tmp_path, entities=[{"id": "eli", "kind": "character", "name": "Eli Quill"}])
    ran = run(tmp_path, "show", "quill")
    assert ran.code == 2 and "ada: Ada Quill" in ran.err and "eli: Eli Quill" in ran.err


def test_a_death_that_cannot_be_placed_leaves_life_unknown(tmp_path):
    lay_out(tmp_path, scene("one", "acts ada"), scene("fall", "dies cole", when=FLASHBACK), scene("two", "acts ada"))
    assert [show(tmp_path, "cole", "--at", at)["alive"] for at in ("one", "two")] == [None, False]
    assert "unknown" in run(tmp_path, "show", "cole", "--at", "one").out


def test_a_flash_forward_has_not_happened_yet(tmp_path):
    lay_out(tmp_path, scene("one", "acts ada"), scene("end", "dies ada", when={"flashforward": True}))
    assert said(tmp_path, "state", "ada") == [("alive; dies later", "end")]


def test_a_revival_undoes_a_death(tmp_path):
    lay_out(tmp_path, scene("fall", "dies cole"), scene("return", "revives cole", "acts cole"))
    assert said(tmp_path, "state", "cole") == [("died, and came back", "fall", "return")]


def test_a_reworded_death_stops_counting_and_is_pointed_out(tmp_path):
    lay_out(tmp_path, scene("fall", "dies cole", "learns cole arson"))
    put(tmp_path, "manuscript/01-01-fall.md", "Cole caught the rail.\n")
    assert show(tmp_path, "cole")["alive"]
    assert said(tmp_path, "stale", "cole") == [("Cole dies", "fall")]
    assert "learnt it (1.1 fall, since reworded)" in run(tmp_path, "show", "cole").out


def test_two_who_turn_out_to_be_one_have_one_profile(tmp_path):
    stranger = {"id": "stranger", "kind": "character", "name": "the stranger", "same_as": "bram"}
    lay_out(tmp_path, scene("road", "acts stranger", "gets stranger ledger", where="weir"), entities=[stranger])
    assert show(tmp_path, "stranger") == show(tmp_path, "the stranger") == show(tmp_path, "bram")
    assert said(tmp_path, "holds", "bram") == [("the green ledger", "road")]


def test_a_long_list_is_cut_short_unless_all_is_asked_for(tmp_path):
    coins = [{"id": f"coin-{n}", "kind": "object", "name": f"coin {n}"} for n in range(30)]
    lay_out(tmp_path, scene("find", *(f"gets ada {coin['id']}" for coin in coins)), entities=coins)
    short = run(tmp_path, "show", "ada").out
    assert short.count("coin ") == 11 and "19 more" in short and "coin 29" in short
    assert run(tmp_path, "show", "ada", "--all").out.count("coin ") == len(said(tmp_path, "holds", "ada")) == 30


def test_names_stay_text_and_unread_scenes_are_owned_up_to(tmp_path):
    lay_out(tmp_path, entities=[{"id": "odd", "kind": "character", "name": "[bold]O'Dd\x1b[2J"}])
    put(tmp_path, "manuscript/01-01-new.md", "Words.\n")
    ran = run(tmp_path, "show", "odd")
    assert "[bold]O'Dd" in ran.out and "\x1b" not in ran.out
    assert "Not read yet: new" in ran.err


def test_a_characters_inner_life_is_shown_and_exported(tmp_path):
    life = {"want": "To keep the *mill*", "voice": "Short\nsentences"}
    story = lay_out(tmp_path, scene("dawn", "acts ada", entities=[{"id": "ada", **life}]))
    assert (show(story, "ada")["inner_life"], show(story, "bram")["inner_life"]) == (life, {})
    assert "  Want   To keep the *mill*\n  Voice  Short sentences\n" in run(story, "show", "ada").out
    assert run(story, "export", "markdown", "--wiki").code == 0
    assert r"- Want: To keep the \*mill\*." in (story / "structural/graph.md").read_text()
    assert "- **Voice:** Short sentences." in next(story.glob("structural/wiki/[Aa]da*")).read_text()
