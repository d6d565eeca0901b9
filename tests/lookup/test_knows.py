import pytest
from stories import fact, lay_out, run, scene


def standing(folder, *arguments):
    found = run(folder, "knows", *arguments, "--json").json
    return {
        one["id"]: (one["state"], one["since"]["scene"], one["source_id"]) for one in found["knowers"] + found["others"]
    }


@pytest.fixture(scope="module")
def barn(tmp_path_factory):
    return lay_out(
        tmp_path_factory.mktemp("barn"),
        scene("smoke", "unaware ada arson", fact("learns cole arson", mode="imagined")),
        scene("confession", fact("learns ada arson", from_="bram"), "revealed arson"),
        scene("whisper", fact("learns dora arson", from_="ada"), "learns ada arson"),
        scene("fever", "forgets dora arson", "dies bram"),
    )


def test_who_knows_since_when_and_from_whom(barn):
    assert standing(barn, "arson", "--at", "whisper") == {
        "bram": ("knows", None, None),
        "ada": ("knows", "confession", "bram"),
        "dora": ("knows", "whisper", "ada"),
    }


def test_those_who_do_not_know_yet_or_any_longer_are_listed_apart(barn):
    early = standing(barn, "barn", "--at", "1.1")
    assert (early["ada"][:2], early["dora"][:2]) == (("unaware", "smoke"), ("later", "whisper"))
    assert standing(barn, "arson")["dora"][:2] == ("forgot", "fever")
    assert "Bram, now dead" in run(barn, "knows", "arson").out


def test_the_reader_knows_from_the_reveal(barn):
    found = [run(barn, "knows", "arson", "--at", at, "--json").json for at in ("smoke", "confession")]
    assert [one["reader_knows"] for one in found] == [False, True]


def test_anyone_might_know_a_secret_with_no_known_by(barn):
    assert "might know" in run(barn, "knows", "rumour").out
    assert "might know" not in run(barn, "knows", "arson").out


def test_a_leak_is_not_taken_for_knowledge(tmp_path):
    lay_out(tmp_path, scene("slip", "acts_on cole arson", "acts_on cole rumour"))
    assert standing(tmp_path, "arson")["cole"][0] == "may_know"
    assert standing(tmp_path, "rumour")["cole"][0] == "knows"


def test_learning_in_an_undated_flashback_may_come_after_an_earlier_scene(tmp_path):
    lay_out(tmp_path, scene("one"), scene("then", "learns ada arson", when={"flashback": True}), scene("two"))
    assert [standing(tmp_path, "arson", "--at", at)["ada"][0] for at in ("one", "two")] == ["may_know", "knows"]
