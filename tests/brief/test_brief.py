import pytest
from stories import fact, lay_out, put, run, scene

from storygraph.engine.length import estimate_tokens


def brief(folder, *scenes, arguments=(), later=(), bible=(), entities=(), **planned):
    plan = [{"number": 900, "scenes": [{"id": "next", "goal": "They talk.", "cast": ["ada"], **planned}, *later]}]
    ran = run(lay_out(folder, *scenes, bible=bible, entities=entities, plan=plan), "brief", *arguments)
    assert ran.code == 0, ran.err
    return ran.out


def trait(who, key, value, **more):
    return fact(f"trait {who}", key=key, value=value, **more)


def test_the_cast_come_as_they_are(tmp_path):
    text = brief(
        tmp_path,
        scene("one", trait("ada", "hair", "red"), "gets ada ledger", fact("relates cole ada", as_="brother")),
        scene("two", trait("ada", "hair", "black", change=True), "gets bram ledger", "dies cole"),
    )
    assert "Hair: black." in text
    assert "red." not in text
    assert "No longer has the green ledger (Bram has it)" in text
    assert "Cole (dead since 1.2) is brother to Ada Quill" in text


def test_a_new_fact_retires_nothing_unrelated(tmp_path):
    text = brief(
        tmp_path,
        scene("one", trait("ada", "rank", "captain"), fact("relates ada bram", as_="friend")),
        scene("two", fact("relates ada guild", as_="member"), fact("relates ada bram", as_="rival")),
        entities=[{"id": "guild", "kind": "group", "name": "the guild"}],
    )
    for line in ("Rank: captain", "is friend to Bram", "is rival to Bram", "is member to the guild"):
        assert line in text


def test_someone_is_in_one_place_whatever_flashback_is_added(tmp_path):
    scenes = [
        scene("one", "acts ada", "moves ada weir", where="mill", when={"day": 5}),
        scene("youth", "acts ada", where="mill", when={"flashback": True, "day": 1}),
    ]
    assert "Last seen in 1.1, going to the weir" in brief(tmp_path, *scenes)
    assert "Last seen in 1.2, at the mill" in brief(tmp_path, *scenes, when={"flashback": True, "day": 2})


def test_a_flashback_has_the_world_as_it_was(tmp_path):
    text = brief(
        tmp_path,
        scene("one", "gets ada ledger", trait("ada", "hair", "red"), when={"day": 1}, summary="Ada is given a book."),
        scene(
            "two",
            *("dies cole", "gets bram ledger", "learns ada arson", trait("ada", "eyes", "grey")),
            *(trait("ada", "hair", "black", change=True), fact("relates ada bram", as_="wife")),
            when={"day": 9},
            summary="Cole drowns.",
        ),
        cast=["ada", "cole"],
        when={"flashback": True, "day": 3},
    )
    for then in ("Has the green ledger", "Hair: red", "Eyes: grey", "Ada is given a book."):
        assert then in text
    for since in ("dead", "drowns", "barn", "black", "wife", "Line 1 of two"):
        assert since not in text


def test_a_trait_is_one_under_any_of_its_names(tmp_path):
    text = brief(
        tmp_path,
        scene("one", trait("ada", "hair color", "red"), trait("ada", "colour of eyes", "grey")),
        scene("two", trait("ada", "hair colour", "black", change=True), trait("ada", "eye color", "grey")),
    )
    assert "Hair colour: black" in text
    assert ": red" not in text
    assert text.count(": grey") == 1


def test_what_was_only_claimed_or_dreamt_is_not_so(tmp_path):
    text = brief(tmp_path, scene("one", fact("dies bram", mode="claimed"), fact("gets ada ledger", mode="imagined")))
    assert "dead" not in text
    assert "Has the green ledger" not in text


def test_the_revived_are_not_among_the_dead(tmp_path):
    assert "dead" not in brief(tmp_path, scene("one", "dies cole"), scene("two", "revives cole"))


def test_a_secret_that_nobody_present_knows_is_nowhere(tmp_path):
    prose = "Bram showed Dora the matches.\n\nOutside, the wheel turned.\n"
    told = fact("learns dora arson", quote="Bram showed Dora the matches.")
    text = brief(
        tmp_path,
        scene("one", summary="They say that Bram set the barn alight."),
        scene("two", told, prose=prose, summary="Dora hears who lit the fire."),
    )
    for giveaway in ("barn", "matches", "lit the fire"):
        assert giveaway not in text
    assert "Outside, the wheel turned." in text


def test_a_secret_in_the_room_says_who_must_not_act_on_it(tmp_path):
    text = brief(tmp_path, cast=["ada", "bram"])
    assert "“Bram set the barn alight”. Known to Bram. Not known to Ada Quill, who cannot" in text


def test_a_forgotten_secret_is_withheld_and_a_planned_reveal_is_not(tmp_path):
    scenes = scene("one", "learns ada arson"), scene("two", "forgets ada arson"), scene("three")
    assert "barn" not in brief(tmp_path, *scenes)
    assert "It comes out in this scene" in brief(tmp_path, *scenes, reveals=["arson"])


def test_later_plans_do_not_leak(tmp_path):
    later = [{"id": "unmasking", "goal": "Dora is the heiress.", "reveals": ["arson"]}]
    text = brief(tmp_path, scene("one"), later=later)
    for planned in ("heiress", "unmasking", "barn"):
        assert planned not in text


def test_the_dead_whom_an_instruction_names_are_said_to_be_dead(tmp_path):
    assert "## Cole\n- Is dead since 1.1." in brief(tmp_path, scene("one", "dies cole"), arguments=["Bring in Cole."])


def test_threads_come_by_urgency(tmp_path):
    threads = [
        {"id": "slow", "kind": "thread", "name": "The slow one", "importance": "background"},
        {"id": "due", "kind": "thread", "name": "The due one", "importance": "minor", "due": 900},
        {"id": "done", "kind": "thread", "name": "The settled one"},
    ]
    turns = [fact(f"thread {key}", status="introduced") for key in ("slow", "due", "done")]
    text = brief(tmp_path, scene("one", *turns, fact("thread done", status="resolved")), entities=threads)
    assert text.index("The due one") < text.index("The slow one")
    assert "The settled one" not in text


def test_places_come_by_nearness_to_the_cast(tmp_path):
    text = brief(tmp_path, scene("one", "acts ada", where="weir"), scene("two", "acts bram", where="mill"))
    assert text.index("the weir (place)") < text.index("the mill (place)")


def test_poetics_come_first_and_never_change(tmp_path):
    put(tmp_path, "POETICS.md", "# Poetics\n<!-- a note to self -->\n## Empty\n## Refusals\n- No adverbs.\n")
    brief(tmp_path)
    first = run(tmp_path, "brief", "--json").json["system"]
    brief(tmp_path, scene("one", "dies cole"), cast=["bram"])
    assert run(tmp_path, "brief", "--json").json["system"] == first
    assert first.endswith("## Refusals\n- No adverbs.")
    assert "note to self" not in first


@pytest.mark.parametrize("tokens", [400, 1000, 4000])
def test_a_long_book_fits_the_budget_and_says_what_it_left_out(tmp_path, tokens):
    things = [{"id": f"coin-{n}", "kind": "object", "name": f"the coin of year {n}"} for n in range(470)]
    summary = "Ada counts her coins again, and is no happier for it. " * 3
    scenes = [scene(f"s{n}", f"gets ada coin-{n}", chapter=n + 1, summary=summary) for n in range(470)]
    put(tmp_path, "POETICS.md", "- Keep it plain, and then make it plainer.\n" * 400)
    text = brief(tmp_path, *scenes, entities=things, arguments=["--tokens", tokens])
    assert estimate_tokens(text.strip()) <= tokens
    assert "They talk." in text
    assert text.splitlines()[-1].startswith("Left out of this brief: lines of the poetics")
    assert "scene summaries" in text.splitlines()[-1]


def test_a_goal_beyond_the_budget_is_refused(tmp_path):
    lay_out(tmp_path, plan=[{"number": 1, "scenes": [{"id": "next", "goal": "They talk. " * 3000}]}])
    ran = run(tmp_path, "brief")
    assert (ran.code, "brief_tokens" in ran.err) == (2, True)


def test_with_no_plan_the_brief_takes_up_a_thread_and_changes_nothing(tmp_path):
    sale = {"id": "sale", "kind": "thread", "name": "Who will buy the mill"}
    lay_out(tmp_path, scene("one", "acts dora", fact("thread sale", status="introduced")), entities=[sale])
    text = run(tmp_path, "brief").out
    assert "moves a step on: Who will buy the mill" in text
    assert "On stage: Dora" in text
    assert run(tmp_path, "query", "MATCH (s:Scene) RETURN s.key AS key", "--json").json == [{"key": "one"}]


def test_a_relation_that_is_a_withheld_secret_is_withheld_with_it(tmp_path):
    secrets = [
        {"id": "birth", "kind": "secret", "name": "The foundling's true name", "known_by": ["cole"]},
        {"id": "twin", "kind": "secret", "name": "Dora is Ada's sister", "known_by": ["dora"]},
    ]
    told = [fact("learns dora birth", quote="She is mine"), fact("relates cole ada", as_="parent", quote="is mine")]
    friends = fact("relates bram ada", as_="friend", quote="Rain.")
    one = scene("one", *told, friends, prose="She is mine, said Cole.\n\nRain.\n")
    text = brief(tmp_path, one, entities=secrets, bible=[fact("relates dora ada", as_="sibling")])
    assert "is friend to" in text
    assert "parent" not in text
    assert "sibling" not in text


def test_a_flashback_has_no_later_title_or_description(tmp_path):
    crowned = {"id": "ada", "aliases": ["Queen Ada"], "description": "Queen since the spring."}
    later = scene("two", trait("ada", "trade", "queen"), entities=[crowned], when={"day": 500})
    assert "ueen" not in brief(tmp_path, scene("one", when={"day": 1}), later, when={"flashback": True, "day": 11})
    assert "Queen since the spring. Also called Queen Ada" in brief(tmp_path, scene("one"), later)


def test_an_age_says_when_it_was_given(tmp_path):
    youth = scene("youth", trait("ada", "age", "nine"), when={"flashback": True})
    assert "Age: forty (in 1.1)" in brief(tmp_path, scene("one", trait("ada", "age", "forty")), youth)


def test_meetings_hiding_places_and_appointments_stand_until_undone(tmp_path):
    notice = {"fact": "scheduled", "what": "auction", "when": {"days": 3}}
    first = scene("one", "meets bram ada", "meets ada dora", "gets ada ledger", fact("put ledger", in_="mill"), notice)
    text = brief(tmp_path, first, cast=["ada", "bram"], when={"days": 2})
    assert "Has already met Bram." in text
    assert "Has the green ledger, left in the mill." in text
    assert "As of 1.1, the auction is set for 3 days later. Days gone by since: 2 or more. It is still to come." in text
    assert "Its day has passed" in brief(tmp_path, first, when={"days": 4})
    text = brief(tmp_path, first, scene("two", "uses ada ledger", "happens auction"))
    assert "left in" not in text
    assert "is set for" not in text


def test_a_thing_that_was_lost_is_gone_though_nobody_was_seen_to_get_it(tmp_path):
    text = brief(tmp_path, scene("one", "uses ada ledger"), scene("two", "loses ada ledger"))
    assert "No longer has the green ledger (lost)" in text


def test_an_old_scene_that_bears_on_this_one_is_recalled(tmp_path):
    quarrel = scene("quarrel", "acts ada", "acts bram", summary="They quarrel over the orchard.")
    rest = [scene(f"day-{day}", "acts ada", summary=f"Rain falls on day {day}.") for day in range(12)]
    text = brief(tmp_path, quarrel, *rest, cast=["ada", "bram"])
    assert "They quarrel over the orchard." in text
    assert "day 0." not in text


def test_the_books_own_words_about_the_goals_subject_are_recalled_unless_they_tell_a_secret(tmp_path):
    lying = "The rusty crane lay on its side in the nettles."
    found = scene("yard", "acts ada", summary="Ada finds a crane.", prose=f"Ada went down to the yard.\n\n{lying}\n")
    burnt = "Cole had burnt the rusty crane himself."
    told = scene("told", fact("learns bram arson", quote=burnt), summary="The crane's fate.", prose=burnt)
    text = brief(tmp_path, found, told, scene("last", "acts ada"), goal="Ada climbs the rusty crane.")
    assert f"1.1: {lying}" in text
    assert "went down to the yard" not in text
    assert burnt not in text
