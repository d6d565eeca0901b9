from desk import CLEAN, DRAFT, asked, mid_book, record_of
from stories import lay_out, put, run, scene

from storygraph.engine.length import estimate_tokens

POETICS = "# Poetics\n\n## Refusals\n\n- No shrugging,\n  ever.\n- No weather.\n"
HEADINGS = ("continuity", "obligations", "motifs", "scene function", "voice", "reader state")


def verdict(*quotes, rule=1):
    notes = [{"rule": rule, "quote": quote, "note": "It is a dodge.", "verdict": "broken"} for quote in quotes]
    return {"attempt": "A supper. ![x](x.png) <b>", "notes": notes, "first": "Cut it."}


def checked(quote="", headings=HEADINGS):
    return {"notes": [{"heading": heading, "quote": quote, "note": f"On {heading}."} for heading in headings]}


def test_the_draft_under_way_is_held_to_the_numbered_poetics(tmp_path, provider):
    put(mid_book(tmp_path), "POETICS.md", POETICS)
    put(tmp_path, DRAFT, CLEAN)
    put(tmp_path, "drafts/ideas.md", "More weirs.")
    before = record_of(tmp_path)
    provider.replies.append(verdict("bram shrugged", "Bram sighed heavily."))
    result = run(tmp_path, "critique", "--json").json
    assert "## Refusals\n1. No shrugging, ever.\n2. No weather." in asked(provider, 0)
    assert [(n["quote"], n["line"], n["rule"]) for n in result["notes"]] == [
        ("Bram shrugged", 5, "No shrugging, ever.")
    ]
    text = (tmp_path / "critiques/critique-supper.md").read_text()
    assert "sighed" not in text and r"![x]\(x.png) \<b>" in text
    assert record_of(tmp_path) == before and (tmp_path / DRAFT).read_text() == CLEAN


def test_a_misquoted_answer_is_asked_for_again_and_the_authors_notes_are_kept(tmp_path, provider):
    put(mid_book(tmp_path), "critiques/critique-wake.md", "I disagree.")
    provider.replies += [verdict("Nobody wept.", rule=None), verdict("The wheel turned.", rule=None)]
    ran = run(tmp_path, "critique")
    assert ran.code == 0 and "no rules yet" in ran.err and "Nobody wept." in asked(provider, 1)
    assert (tmp_path / "critiques/earlier/critique-wake.md").read_text() == "I disagree."


def test_a_check_has_the_rules_findings_and_nothing_from_later_scenes(tmp_path, provider):
    scenes = scene("flood", "dies cole"), scene("wake", "acts cole"), scene("sale", "acts ada", summary="Ada sells up.")
    lay_out(tmp_path, *scenes, settings='model = "openai:scripted"\n')
    provider.replies += [checked(headings=HEADINGS[:5]), checked("Line 1 of wake.")]
    result = run(tmp_path, "critique", "--check", "1.2", "--json").json
    assert [finding["rule"] for finding in result["findings"]] == ["dead-character"]
    assert "sells up" not in asked(provider, 0) and "have none: reader state" in asked(provider, 1)
    text = (tmp_path / "critiques/check-wake.md").read_text()
    assert "dead-character" in text and all(f"## {heading.capitalize()}\n" in text for heading in HEADINGS)


def test_a_check_of_an_unread_and_endless_draft_says_both(tmp_path, provider):
    put(mid_book(tmp_path), DRAFT, CLEAN + "".join(f"\nThe wheel made turn {n}.\n" for n in range(6_000)))
    provider.replies.append(checked())
    text = run(tmp_path, "critique", "--check").out
    assert "has not been read into facts" in text and "without its middle" in text
    assert estimate_tokens(asked(provider, 0)) < 22_000


def test_what_cannot_be_critiqued_is_refused_before_any_call(tmp_path, provider):
    put(lay_out(tmp_path, settings='model = "openai:scripted"\n'), "blank.md", "* * *\n")
    for arguments, cause in [((), "no draft and no scene"), (("blank.md",), "no prose"), (("9.9",), "no scene")]:
        ran = run(tmp_path, "critique", *arguments)
        assert ran.code == 2 and cause in ran.err
    assert not provider.requests
