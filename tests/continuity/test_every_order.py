"""The checker against brute force: small random stories, and every order of their scenes that FORMAT allows."""

import json
import random
from collections import Counter
from itertools import combinations, pairwise, permutations

import pytest
from stories import fact, lay_out

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.graph.story_graph import open_graph

STORIES_PER_SEED = 100
# A story is about one of these, so that its few facts bear on one another.
DEEDS = [
    ["acts ada", "dies ada", "revives ada", "acts ada"],
    [f"{verb} {who} arson" for verb in ("acts_on", "learns", "forgets") for who in ("bram", "cole")],
    ["uses ada ledger", "gets bram ledger", "destroyed ledger", "destroyed ledger", "restored ledger"],
]
# By the verb that offends: the rule, the verb that ends what it needs, and the verb that mends that.
RULES = {
    "acts": ("dead-character", "dies", "revives"),
    "dies": ("dead-character", "dies", "revives"),
    "acts_on": ("knowledge-leak", "forgets", "learns"),
    "uses": ("object-destroyed", "destroyed", "restored"),
    "gets": ("object-destroyed", "destroyed", "restored"),
}
NEVER = float("inf")


def invent(dice):
    """The bible's facts, and each scene's facts file by its id."""

    def some(most):
        return [fact(dice.choice(deeds)) for _ in range(dice.randint(0, most))]

    deeds = dice.choice(DEEDS)
    names = list("abcde"[: dice.randint(2, 5)])
    shown = {event: dice.choice(names) for event in ("thaw", "auction")}
    sheets = {}
    for name in names:
        when = dict.fromkeys(
            dice.choice([[], [], [], ["flashback"], ["flashback"], ["flashforward"], ["continues"]]), 1
        )
        others = [*(other for other in names if other != name), *shown]
        for key, chance, value in [
            ("day", 0.4, dice.randint(1, 4)),
            ("days", 0.15, dice.randint(-1, 2)),
            ("time", 0.3, dice.choice(["09:00", "21:00"])),
            ("after", 0.1, dice.choice(others)),
            ("before", 0.07, dice.choice(others)),
        ]:
            if dice.random() < chance:
                when[key] = value
        facts = [deed | dice.choice([{}] * 6 + [{"past": True}, {"quote": "Gone."}]) for deed in some(4)]
        facts = [deed for deed in facts if not (deed.get("past") and deed["fact"] == "acts_on")]
        sheets[name] = {"when": when, "facts": facts}
    for event, name in shown.items():
        sheets[name]["facts"].insert(dice.randint(0, len(sheets[name]["facts"])), fact(f"happens {event}"))
    if dice.random() < 0.2:
        sheets[names[-1]]["facts"].append(fact("precedes thaw auction"))
    return [deed for deed in some(2) if deed["fact"] != "acts_on"], sheets


class Timeline:
    """FORMAT's section on time, read as conditions on an order of whole scenes."""

    def __init__(self, sheets):
        self.sheets = sheets
        self.pairs, self.gaps, self.tense, self.next_present = [], [], {}, {}
        self.shown = {
            deed["what"]: (name, index)
            for name, sheet in sheets.items()
            for index, deed in enumerate(sheet["facts"])
            if deed["fact"] == "happens"
        }
        self.told = ["bible"]
        for name in sheets:
            self.tell(name)
        thaw, auction = self.shown["thaw"], self.shown["auction"]
        if fact("precedes thaw auction") in sheets[self.told[-1]]["facts"] and not (
            thaw[0] == auction[0] and thaw < auction
        ):
            self.pairs.append((thaw[0], auction[0]))

    def tell(self, name):
        when, previous = self.sheets[name]["when"], self.told[-1]
        present = next(told for told in reversed(self.told) if self.tense.get(told, "present") == "present")
        inherited = self.tense.get(previous, "present") if "continues" in when else "present"
        tense = self.tense[name] = next((key for key in ("flashback", "flashforward") if key in when), inherited)
        after, before = (self.shown.get(when.get(key), [when.get(key)])[0] for key in ("after", "before"))
        start = after or (previous if "continues" in when else present)
        self.told.append(name)
        if "day" in when:
            self.gaps.append(("calendar", name, when["day"]))
        if "days" in when and start != "bible":
            self.gaps.append((start, name, when["days"]))
        if "continues" in when:
            self.pairs.append((previous, name))
        elif tense == "present" and self.can_follow(present, name):
            self.pairs.append((present, name))
        if tense == "present":
            waiting = [told for told in self.tense if self.tense[told] == "flashback" and told not in self.next_present]
            self.next_present |= dict.fromkeys(waiting, name)
            self.pairs += [(earlier, name) for earlier in ("bible", *waiting)]
        elif tense == "flashforward":
            self.pairs.append((present, name))
        self.pairs += [pair for pair in ((after, name), (name, before)) if all(pair)]

    def can_follow(self, present, name):
        """By the scene's own date, and what the scenes before it said of one another."""
        older = set(self.told[:-1])
        pairs = [pair for pair in self.pairs if older >= set(pair)]
        gaps = [gap for gap in self.gaps if gap[0] in {*older, "calendar", gap[1]}]
        return any(self.orders([*pairs, (present, name)], gaps))

    def orders(self, pairs, gaps):
        for order in permutations(self.told):
            if all(order.index(first) < order.index(then) for first, then in pairs) and self.has_days(order, gaps):
                yield order

    def has_days(self, order, gaps):
        timed = [(name, time) for name in order if name != "bible" and (time := self.sheets[name]["when"].get("time"))]
        least = [(first, then, 0) for first, then in pairwise(order)]
        least += [(first, then, 1) for (first, early), (then, late) in pairwise(timed) if late < early]
        least += [arc for first, then, days in gaps for arc in ((first, then, days), (then, first, -days))]
        day = dict.fromkeys([*order, "calendar"], 0)
        for _ in range(len(day) + 1):
            if all(day[then] >= day[first] + days for first, then, days in least):
                return True
            for first, then, days in least:
                day[then] = max(day[then], day[first] + days)
        return False


def offences(order, timeline, bible):
    """The facts that break a rule in this order, wherever the backstory is put."""
    sheets = {"bible": {"facts": bible}, **timeline.sheets}
    placed = []
    for place, name in enumerate(order):
        for index, deed in enumerate(sheets[name]["facts"], 1):
            moment = place * 100 + index
            if deed.get("past") and timeline.tense[name] == "flashback":
                moment = order.index(timeline.next_present[name]) * 100 if name in timeline.next_present else NEVER
            placed.append((moment, name, index, deed))
    for now, name, index, act in placed:
        if act["fact"] not in RULES or name == "bible" or act.get("past") or act.get("quote"):
            continue
        rule, ending, mending = RULES[act["fact"]]
        role = "what" if rule == "object-destroyed" else "who"
        own = [(moment, deed) for moment, _, _, deed in placed if deed.get(role) == act[role]]
        # The kindest place for an end in backstory is the very beginning.
        ends = [
            -1 if deed.get("past") else moment
            for moment, deed in own
            if deed["fact"] == ending and moment < now and not deed.get("quote")
        ]
        ends += [-1] * (act["who"] == "cole")
        mends = [moment for moment, deed in own if deed["fact"] == mending and (moment < now or deed.get("past"))]
        if ends and max(ends) > max(mends, default=-NEVER):
            yield rule, name, act[role], index


def files_of(bible, sheets):
    entities = [
        *({"id": who, "kind": "character", "name": who} for who in ("ada", "bram", "cole")),
        *({"id": event, "kind": "event", "name": event} for event in ("thaw", "auction")),
        {"id": "ledger", "kind": "object", "name": "ledger"},
        {"id": "arson", "kind": "secret", "name": "arson", "known_by": ["bram"]},
    ]
    files = {"bible.yaml": json.dumps({"entities": entities, "facts": bible})}
    for number, (name, sheet) in enumerate(sheets.items()):
        files |= {f"manuscript/01-{number}-{name}.md": "Rain.", f"facts/{name}.yaml": json.dumps(sheet)}
    return files


# A story takes ten times as long on a server.
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.embedded) for seed in (1, 2, 3))])
def test_the_checker_reports_what_holds_in_every_order(tmp_path, seed):
    dice, empty = random.Random(seed), open_graph(lay_out(tmp_path))
    paradoxes, errors, rules = 0, Counter(), {rule for rule, _, _ in RULES.values()}
    for _ in range(STORIES_PER_SEED):
        story = bible, sheets = invent(dice)
        timeline = Timeline(sheets)
        orders = list(timeline.orders(timeline.pairs, timeline.gaps))
        with empty.supposing(files_of(bible, sheets)) as graph:
            findings = ConstraintChecker(graph, only=rules).findings()
            circles = graph.run("MATCH (paradox:Paradox {story: $story}) RETURN paradox.name AS says")
            stored = graph.run(
                "MATCH (a:Scene {story: $story}), (b:Scene {story: $story}) "
                "WHERE size([bound IN b.earlier WHERE bound <= a.at]) % 2 = 1 RETURN a.key AS first, b.key AS later"
            )
        assert bool(circles) == (not orders), story
        if not orders:
            paradoxes += 1
            continue

        always = set.intersection(
            *({pair for pair in combinations(order, 2) if "bible" not in pair} for order in orders)
        )
        assert {(row["first"], row["later"]) for row in stored} == always, story

        certain = set.intersection(*(set(offences(order, timeline, bible)) for order in orders))
        certain = sorted((rule, name) for rule, name, _ in {offence[:3] for offence in certain})
        assert sorted((item.rule, item.scene) for item in findings if item.rule in rules) == certain, story
        errors.update(rule for rule, _ in certain)
    assert paradoxes > 5 and errors.keys() == rules
