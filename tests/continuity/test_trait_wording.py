"""Which two values of a trait are the same thing in other words. Each pair is given to a character of its own."""

from stories import fact, lay_out, run, scene

AGREEING = [
    ("eye colour", "steel grey", "pale gray"),
    ("eye colour", "grey eyes", "pale grey"),
    ("eye colour", "pale blue", "light blue"),
    ("eye colour", "emerald", "bright green"),
    ("eye colour", "hazel", "warm brown"),
    ("eye colour", "dark", "brown"),
    ("eye colour", "steel", "steel grey"),
    ("eyes", "watery blue", "blue as ice"),
    ("hair colour", "dark", "black"),
    ("hair colour", "fair", "ash blonde"),
    ("hair colour", "silver", "iron grey"),
    ("handedness", "left-handed", "her left hand"),
    ("born", "1850-05-03", "3 May 1850"),
    ("years old", "thirty", "31"),
    ("trade", "keeper of the lights", "light keeper"),
    ("scar", "a white seam from ear to jaw", "an old knife cut"),
    ("facial scars", "through the left eyebrow", "jagged, on her brow"),
    ("distinguishing mark", "a puckered scar on the wrist", "burn scar on his left hand"),
]
CONFLICTING = [
    ("eye colour", "pale grey", "pale blue"),
    ("eye colour", "blue-grey", "blue-green"),
    ("eye colour", "hazel", "blue"),
    ("eye colour", "dark blue", "brown"),
    ("hair colour", "dark brown", "light brown"),
    ("hair colour", "dark", "fair"),
    ("hair colour", "dark", "grey"),
    ("hair colour", "raven", "auburn"),
    ("hair", "long and brown", "short and brown"),
    ("handedness", "left-handed", "right hand"),
    ("species", "black cat", "black dog"),
    ("trade", "ship's cook", "ship's surgeon"),
    ("born", "1850-05-03", "4 May 1850"),
    ("switch", "on", "off"),
    ("scar", "on the left cheek", "on the right cheek"),
    ("scar", "across his cheek", "on his thumb"),
    ("scar", "none", "a thin line"),
    ("scar origin", "a duel", "a fall"),
    ("eye colour", "회색", "갈색"),
]


def test_only_values_that_differ_in_sense_conflict(tmp_path):
    pairs = {f"p{number}": pair for number, pair in enumerate(AGREEING + CONFLICTING)}
    people = [{"id": who, "kind": "character", "name": who} for who in pairs]
    told = [[fact("trait", who=who, key=pair[0], value=pair[turn]) for who, pair in pairs.items()] for turn in (1, 2)]
    lay_out(tmp_path, scene("a", *told[0]), scene("b", *told[1]), entities=people)
    findings = run(tmp_path, "check", "--json").json["findings"]
    reported = {pairs[one["cause"].split()[0]] for one in findings if one["rule"] == "trait-conflict"}
    assert reported == set(CONFLICTING)
