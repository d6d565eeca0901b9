"""What the notes say."""

import re

from stories import fact, put, scene

FLASHBACK = {"flashback": True}


def quiet(count, **keys):
    return [scene(f"quiet-{number}", "acts ada", **keys) for number in range(count)]


def thread(key, **keys):
    return {"id": key, "kind": "thread", "name": key.title(), **keys}


def chronology(pages):
    return dict(re.findall(r"^\| \[([\d.]+)\] (.*)", pages["time-constants"]["Chronology"], re.MULTILINE))


def test_the_chronology_is_in_story_order_and_says_where_it_is_unknown(read):
    pages = read(
        scene("one", when={"day": 1}),
        scene("later", when={"flashforward": True}),
        scene("two", when={"day": 9}),
        scene("between", when={"day": 4, **FLASHBACK}),
        scene("once", when=FLASHBACK),
        scene("three", when={"day": 10}),
    )
    rows = chronology(pages)
    assert list(rows) == ["1.5", "1.1", "1.4", "1.3", "1.6", "1.2"]
    assert [place for place, row in rows.items() if "Order unknown" in row] == ["1.5", "1.6"]
    assert "but is before [1.6]" in rows["1.5"]
    assert "5 days after [1.4]" in rows["1.3"]
    assert "from [1.1] to [1.6], 9 days later" in pages["time-constants"]["Durations"]


def test_a_parallel_line_is_placed_by_its_date(read):
    rows = chronology(read(scene("one", when={"day": 5}), scene("two"), scene("meanwhile", when={"day": 2})))
    assert list(rows) == ["1.3", "1.1", "1.2"]


def test_travel_times_and_contradictions_are_listed(tmp_path, export):
    places = [{"id": key, "kind": "place", "name": key} for key in ("mill", "weir")]
    put(tmp_path, "story.toml", "format = 1\n")
    put(tmp_path, "bible.yaml", {"entities": places, "routes": [{"between": ["mill", "weir"], "hours": 26.5}]})
    for number, when in enumerate(({"day": 5}, {"day": 2, "after": "part-0"})):
        put(tmp_path, f"manuscript/01-0{number}-part-{number}.md", "Rain.")
        put(tmp_path, f"facts/part-{number}.yaml", {"when": when})
    export()
    page = (tmp_path / "structural/time-constants.md").read_text(encoding="utf-8")
    assert "| mill | weir | 1 day, 2 hours and 30 minutes |" in page
    assert "## What cannot all be true" in page


def test_a_flashback_told_last_is_not_the_latest_state(read):
    pages = read(
        scene("now", "gets ada ledger", "learns ada arson", fact("relates ada bram", as_="engaged", ends=True)),
        scene("then", "gets bram ledger", "unaware ada arson", fact("relates bram ada", as_="engaged"), when=FLASHBACK),
    )
    objects = pages["graph"]["Objects"]
    assert "It is with Ada Quill, who got it in [1.1]. The order is unknown, so it may be with Bram" in objects
    assert "Bram is no longer engaged to Ada Quill" in pages["graph"]["Relations"]
    assert "**Knows** “Bram set the barn alight”" in pages["character-interiority"]["Ada Quill"]


def test_a_flashback_dated_after_a_scene_overrides_it(read):
    objects = read(
        scene("one", "gets ada ledger", when={"day": 1}),
        scene("two", when={"day": 9}),
        scene("between", "gets bram ledger", when={"day": 4, **FLASHBACK}),
    )["graph"]["Objects"]
    assert "It is with Bram" in objects
    assert "unknown" not in objects


def test_a_flash_forward_has_not_happened_yet(read):
    pages = read(scene("one", "acts ada"), scene("someday", "dies ada", when={"flashforward": True}), scene("two"))
    assert "Dies" not in pages["graph"]["Characters"]
    assert "The reader has seen [1.2]" in pages["reader-state"]["Ahead of the cast"]


def test_a_retelling_neither_happens_again_nor_undoes_what_followed(read):
    pages = read(
        scene("one", "gets ada ledger", "dies cole"),
        scene("two", "gets bram ledger", "revives cole"),
        scene("three", fact("gets ada ledger", past=True), fact("dies cole", past=True), fact("dies dora", past=True)),
    )
    assert "It is with Bram, who got it in [1.2]. It has been with Ada Quill" in pages["graph"]["Objects"]
    assert re.findall(r"(\w+) †\"", pages["graph"]["The cast at a glance"]) == ["Dora"]
    third = pages["scene-ledger"]["Chapter 1"].split("### ")[3]
    assert "**Changes:** Nothing" in third
    assert "**Recalls:** Ada Quill had got the green ledger. Cole had died." in third
    assert "[1.3]: Dora had died." in pages["history"]["Backstory"]
    assert "Dora" not in pages["history"]["Shown on the page"]


def test_shared_and_lost_holdings(read):
    shared = [scene("one", "gets ada ledger", fact("gets bram ledger", shared=True))]
    assert "It is also with Bram" in read(*shared)["graph"]["Objects"]
    lost = read(*shared, scene("two", "loses ada ledger", fact("loses bram ledger", past=True)))["graph"]["Objects"]
    assert "Bram lost it" in lost
    assert "may be with" not in lost


def test_what_is_said_or_imagined_is_kept_from_what_is_so(read):
    pages = read(
        scene("gossip", fact("trait bram", key="height", value="short", mode="claimed", by="cole")),
        scene("dream", "dies ada", mode="imagined"),
        scene("met", fact("trait bram", key="height", value="tall")),
    )
    history = pages["history"]
    assert "According to Cole in [1.1]: Bram's height is short." in history["Only said"]
    assert "But [1.3] establishes that Bram's height is tall." in history["Only said"]
    assert "Ada Quill dies" in history["Only imagined"]
    assert not re.search("short|[dD]ies", history["Shown on the page"] + pages["graph"]["Characters"])


def test_a_stale_fact_is_left_out_unless_it_excuses(read):
    facts = [fact("dies cole", quote="Cole fell."), fact("learns ada arson", quote="He told her.")]
    pages = read(scene("one", *facts, prose="The wheel turned."))
    assert "Dies" not in pages["graph"]["Characters"]
    assert "Cole dies" in pages["history"]["No longer in the prose"]
    assert "Cole dies" not in pages["history"]["Shown on the page"]
    assert "[1.1] (since reworded)" in pages["character-interiority"]["Ada Quill"]


def test_plans_are_not_facts(notes):
    plan = [{"number": 2, "title": "Ashes", "scenes": [{"id": "fire", "goal": "Cole burns the ledger."}]}]
    assert not re.search("Ashes|burns", "".join(notes(scene("one", "acts ada"), plan=plan).values()))


def test_threads_are_active_at_risk_or_resolved(read):
    threads = [thread("feud"), thread("debt", importance="minor"), thread("sale", due=1), thread("hunt")]
    pages = read(
        scene("one", *(fact(f"thread {entry['id']}", status="introduced") for entry in threads)),
        *quiet(7),
        scene("two", fact("thread hunt", status="resolved"), fact("thread sale", status="developed"), chapter=2),
        entities=threads,
    )
    named = {heading: re.findall(r"“(\w+)” is a", text) for heading, text in pages["obligations"].items()}
    assert (named["At risk of neglect"], named["Active"], named["Resolved"]) == (["Feud", "Sale"], ["Debt"], ["Hunt"])
    assert "It is overdue" in pages["time-constants"]["Deadlines"]
    assert "**Left open from before:** “Debt” and “Feud”." in pages["scene-ledger"]["Chapter 2"]


def test_a_planted_object_is_neglected_until_it_is_used(read):
    scenes = [scene("one", "gets ada ledger", "uses ada ledger"), *quiet(12)]
    assert "green ledger" in read(*scenes)["obligations"]["At risk of neglect"]
    assert "green ledger" in read(*scenes, scene("last", "uses ada ledger"))["obligations"]["Resolved"]


def test_a_secret_is_not_neglected_before_its_chapter(read):
    page = read(*quiet(13), entities=[{"id": "arson", "reveal_in": 4}])["obligations"]
    assert "barn" in page["Active"]
    assert "for sale" in page["At risk of neglect"]


def test_a_motif_is_overused_in_a_run_of_scenes_or_within_one(read):
    motifs = [{"id": key, "kind": "motif", "name": key} for key in ("heron", "bell", "smoke")]
    scenes = [scene(f"part-{number}", "motif heron", *["motif smoke"][:number]) for number in range(4)]
    page = read(*scenes, scene("last", "motif heron", "motif smoke", *["motif bell"] * 3), entities=motifs)["motifs"]
    assert re.findall(r"\*\*(\w+)\*\*", page["Overused"]) == ["Heron", "Bell"]
    assert "It is in 4 scenes" in page["Smoke"]


def test_who_knows_hides_and_lacks_a_secret(read):
    page = read(
        scene("one", "acts bram", "acts ada", fact("learns ada arson", from_="bram"), "learns dora arson"),
        scene("two", "acts ada", "acts cole", "forgets dora arson"),
    )["character-interiority"]
    assert "having learnt it from Bram in [1.1]" in page["Ada Quill"]
    assert "**Hides** “Bram set the barn alight” from Cole" in page["Ada Quill"]
    assert "Hides" not in page["Bram"]
    assert "**Has not been told** “Bram set the barn alight”" in page["Cole"]
    assert "having forgotten it in [1.2]" in page["Dora"]
    assert "for sale" not in "".join(page.values())


def test_the_reader_is_behind_the_cast_and_then_ahead(read):
    first = scene("one", "acts bram", pov="bram")
    behind = read(first)["reader-state"]["Behind the cast"]
    assert "known to Bram" in behind
    assert "in Bram's head in [1.1]" in behind
    page = read(first, scene("two", "revealed arson"), scene("three", "learns ada arson", "dies dora"))["reader-state"]
    assert "The reader has it before Ada Quill ([1.3])" in page["What the reader has learnt"]
    assert "([1.2]). Cole does not." in page["Ahead of the cast"]
    assert "barn" not in page["Behind the cast"]


def test_an_unread_scene_is_owned_up_to(tmp_path, read):
    put(tmp_path, "manuscript/02-01-unread.md", "Nobody has read this.")
    assert all("know nothing of what happens in [2.1]" in page[""] for page in read(scene("one")).values())


def test_a_trait_changes_under_any_spelling_of_its_key(read):
    pages = read(
        scene("one", fact("trait ada", key="hair color", value="black")),
        scene("two", fact("trait ada", key="hair colour", value="white", change=True)),
    )
    assert "Hair color: white ([1.2]); formerly black ([1.1])." in pages["graph"]["Characters"]


def test_a_route_that_a_scene_gives_is_not_laid_to_the_bible(read):
    pages = read(scene("one", routes=[{"between": ["mill", "weir"], "hours": 2}]))
    times = pages["time-constants"]["Travel times"]
    assert "| the mill | the weir | 2 hours |" in times
    assert "From [the bible] and the scenes." in times
