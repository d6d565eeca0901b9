"""What a model reader is shown beside the prose. It stays the same size however long the book grows."""

import re
from collections import Counter
from dataclasses import dataclass, field

from storygraph.engine.brief.background import heading_of
from storygraph.engine.brief.memory import Owed, still_owed
from storygraph.engine.brief.people import fate, listed, sentence
from storygraph.engine.brief.recalling import Recalled, ending_of, recall, worth_searching
from storygraph.engine.brief.world import World
from storygraph.engine.graph.store import Row
from storygraph.schema.entities import KINDS
from storygraph.schema.facts import SceneFacts

_MOST_OF_A_KIND = 12  # beyond those that the prose names
_MOST_SECRETS = 30
_MOST_FACTS = 50
_MOST_SCENES = 10
_MOST_TIED = 30
_MOST_OWED = 12
_LASTING = ("dies", "revives", "destroyed", "restored", "trait")


@dataclass(frozen=True)
class Dossier:
    known: dict[str, list[str]]  # by kind
    facts: list[str]
    scenes: list[str]
    ending: list[str]
    planned: list[str]
    obligations: list[str] = field(default_factory=list)
    recalled: list[Recalled] = field(default_factory=list)


def make_dossier(world: World, prose: str, sheet: SceneFacts) -> Dossier:
    ids = world.story.cast.ids
    here = list(dict.fromkeys([*(ids[key] for key in (sheet.pov, sheet.where) if key in ids), *world.named_in(prose)]))
    known = _likely_entities(world, prose, here)
    last = world.story.scenes[world.told[-1]["key"]].prose if world.told else ""
    planned = {"when": world.now["timing"], "where": sheet.where, "pov": sheet.pov}
    facts, ending = _earlier_facts(world, here), ending_of(last)
    return Dossier(
        {kind: [_entry(world, key) for key in keys] for kind, keys in known.items() if keys},
        [_told(row) for row in facts],
        [f"{row['key']}, {heading_of(row)}: {row['summary'] or ''}" for row in world.told[-_MOST_SCENES:]],
        ending,
        [f"{key}: {value}" for key, value in planned.items() if value],
        _obligations(world, prose, here),
        recall(prose, _earlier_prose(world, prose, here, facts), ending),
    )


def _earlier_prose(world: World, prose: str, here: list[str], facts: list[Row]) -> dict[str, str]:
    """With the scenes that brought in whatever is here, and those that the facts cite."""
    tied = dict.fromkeys([*(world.entities[key]["scene"] for key in here), *(row["scene"] for row in facts)])
    chosen = {*worth_searching(world.told, prose), *list(tied)[:_MOST_TIED]}
    return {row["key"]: world.story.scenes[row["key"]].prose for row in world.told if row["key"] in chosen}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))


def _share_among(words: set[str], text: str) -> float:
    own = _words(text)
    return len(own & words) / max(len(own), 1)


def _likely_entities(world: World, prose: str, here: list[str]) -> dict[str, list[str]]:
    """Those that the prose names; then those tied to them, those that share its words, and the latest."""
    tied = {row["thing"] for row in world.holdings if row["who"] in here}
    tied |= {secret for secret, knowers in world.knowers.items() if knowers.keys() & here}
    tied |= {thread["key"] for thread in world.open_threads}
    tied |= {appointment["key"] for appointment in world.appointments}
    latest = {key: row["told"] for row in world.appearances for key in (row["key"], row["other"])}
    words = _words(prose)

    def likelihood(key: str) -> tuple[float, int]:
        return (key in tied) + 2 * _share_among(words, world.name(key)), latest.get(key, 0)

    chosen: dict[str, list[str]] = {
        kind: [key for key in here if world.entities[key]["kind"] == kind] for kind in KINDS
    }
    added: Counter[str] = Counter()
    for key in sorted((key for key in world.entities if key not in here), key=likelihood, reverse=True):
        kind = world.entities[key]["kind"]
        if added[kind] < (_MOST_SECRETS if kind == "secret" else _MOST_OF_A_KIND):
            added[kind] += 1
            chosen[kind].append(key)
    return chosen


def _obligations(world: World, prose: str, here: list[str]) -> list[str]:
    """However faded, one that the scene may bear on is shown, or no scene could ever pay it."""
    words = _words(prose)

    def likelihood(owed: Owed) -> float:
        return (owed.about in here) + 2 * _share_among(words, owed.text) + owed.salience / 2

    chosen = sorted(still_owed(world), key=likelihood, reverse=True)[:_MOST_OWED]
    return [f"{owed.id} ({owed.kind}): {' '.join(owed.text.split())[:200]}" for owed in chosen]


def _entry(world: World, key: str) -> str:
    entity = world.entities[key]
    knowers = list(world.knowers.get(key, {}))[:8]
    parts = [
        f"{key}: {' / '.join([entity['name'], *entity['aliases'][:4]])}",
        (entity["description"] or "")[:200],
        (fate(world, key) or "").capitalize(),
        f"Known to {listed(knowers)}" if knowers else "",
    ]
    return " ".join(sentence(part) for part in parts if part)


def _earlier_facts(world: World, here: list[str]) -> list[Row]:
    """Deaths and traits first, then the latest, with everyone's turn before anyone's second."""
    turns: Counter[tuple[str, bool]] = Counter()
    ranked: dict[tuple[str, str], tuple[tuple[bool, int], Row]] = {}
    for row in world.ask("earlier-facts", here):
        if (row["edge"], row["says"]) not in ranked:
            lasting = row["verb"] in _LASTING
            turns[row["key"], lasting] += 1
            turn = turns[row["key"], lasting]
            ranked[row["edge"], row["says"]] = (not lasting or turn > 5, turn), row
    chosen = [row for _, row in sorted(ranked.values(), key=lambda entry: entry[0])[:_MOST_FACTS]]
    return sorted(chosen, key=lambda row: row["told"])


def _told(row: Row) -> str:
    unreal = {"CLAIMED_IN": f" (only claimed, by {row['speaker'] or 'someone'})", "IMAGINED_IN": " (only imagined)"}
    quote = f" «{' '.join(row['quote'].split())[:200]}»" if row["quote"] else ""
    return f"{row['scene'] or 'bible'}: {row['says']}{unreal.get(row['edge'], '')}.{quote}"
