"""A brief's lines about people and things: what they are, hold, know, and are to each other."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import filterfalse, zip_longest

from storygraph.engine.brief.budget import Line
from storygraph.engine.brief.secrecy import Secrecy
from storygraph.engine.brief.world import World
from storygraph.engine.graph.moments import place_of
from storygraph.engine.graph.store import Row
from storygraph.engine.length import count_words
from storygraph.schema.facts import Fact

_MOST_THINGS = 12  # that someone has, and as many that they no longer have
_INNER_LIFE = {"voice": "Voice", "want": "Want", "conflict": "Inner conflict"}


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def sentence(text: str) -> str:
    text = " ".join(text.split())
    return text + "." if text[-1:].isalnum() or text.endswith(")") else text


def fate(world: World, key: str) -> str | None:
    if not (end := world.gone.get(key)):
        return None
    if end["verb"] == "dies":
        return "dead" if end["past"] else f"dead since {place_of(end['told'])}"
    return "destroyed" if end["past"] else f"destroyed in {place_of(end['told'])}"


def introductions(world: World, keys: list[str], section: str) -> Iterator[Line]:
    for key in keys:
        entity = world.entities[key]
        holders = [world.name(row["who"]) for row in world.holdings if row["thing"] == key and row["held"]]
        state = fate(world, key) or (holders and f"now with {listed(dict.fromkeys(holders))}")
        if not state and any(row["thing"] == key for row in world.holdings):
            state = "no longer with whoever had it"
        parts = [
            state and f"Is {state}",
            world.description(key),
            entity["inside"] and f"In {entity['inside']}",
            # No alias says when it was first used.
            world.now["tense"] != "flashback"
            and entity["aliases"]
            and f"Also called {', '.join(entity['aliases'][:4])}",
        ]
        if text := " ".join(sentence(part) for part in parts if part):
            yield Line(section, text, entity["name"])


def inner_lives(world: World, keys: list[str], section: str, voice_only: Collection[str] = ()) -> Iterator[Line]:
    """Never a backstory, which may hold a secret, nor an arc, which is planned for later."""

    def lines(key: str) -> Iterator[Line]:
        for field, label in _INNER_LIFE.items():
            origin = world.story.cast.origins.get((key, field))
            if not origin or (origin.scene and origin.scene not in world.happened):
                continue
            if field != "voice" and (world.now["tense"] != "present" or key in voice_only):
                continue
            # The scenes since may have granted or changed it.
            since = "" if field == "voice" or not world.told else ", at the outset"
            yield Line(section, f"{label}{since}: {sentence(getattr(world.story.cast[key], field))}", world.name(key))

    return iter(_in_turn(list(lines(key)) for key in keys if key not in world.gone))


def particulars(
    world: World, secrecy: Secrecy, keys: list[str], section: str, named: Collection[str] = ()
) -> Iterator[Line]:
    """Everyone's weightiest line comes before anyone's second, so that a short budget slights nobody."""
    relations = _relations(world, secrecy, keys)
    for key, met in _meetings(world, keys).items():
        relations[key].insert(0, f"Has already met {listed(met)}")
    traits, seen = _traits(world, secrecy, keys), _last_seen(world, keys)
    lines = {
        key: _in_turn(
            [Line(section, sentence(text), world.name(key), order) for text in texts]
            for order, texts in enumerate(
                [traits[key], _holdings(world, secrecy, key, named), relations[key], seen.get(key, [])], 1
            )
        )
        for key in keys
    }
    return iter(_in_turn(lines.values()))


def _in_turn(lists: Iterable[list[Line]]) -> list[Line]:
    return [line for turn in zip_longest(*lists) for line in turn if line]


def _traits(world: World, secrecy: Secrecy, keys: list[str]) -> dict[str, list[str]]:
    grouped: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in filterfalse(secrecy.gives_away, world.ask("traits", keys)):
        grouped[row["key"], row["trait_key"]].append(row)
    traits: dict[str, list[str]] = defaultdict(list)
    for (key, trait), rows in grouped.items():
        # Of values that disagree, the first told stands. Only age moves on by itself.
        kept = rows if any(row["many"] for row in rows) else rows[:1]
        note = "" if kept[0]["by_now"] or kept[0]["scene"] else " (as the story opens)"
        if trait == "age":
            kept = sorted(rows, key=lambda row: world.happened.get(row["scene"], {}).get("tense") != "flashback")[-1:]
            scene = world.happened.get(kept[0]["scene"])
            note = (
                f" (in {'the flashback ' * (scene['tense'] == 'flashback')}{place_of(scene['told'])})" if scene else ""
            )
        values = ", ".join(dict.fromkeys(row["value"] for row in kept))
        traits[key].append(f"{kept[0]['trait'].capitalize()}: {values}{note}")
    return traits


def _holdings(world: World, secrecy: Secrecy, key: str, named: Collection[str]) -> list[str]:
    """A long book's hoard is cut to what the scene's goal names, and what was last in play."""
    latest = {thing: row["told"] for row in world.appearances for thing in (row["key"], row["other"])}

    def foremost(things: Collection[str]) -> list[str]:
        chosen = sorted(things, key=lambda thing: (thing in named, latest.get(thing, 0)), reverse=True)[:_MOST_THINGS]
        return [thing for thing in things if thing in chosen]

    def kept(thing: str) -> str:
        left = world.stowed.get(thing)
        return f", left in {world.name(left['spot'])}" if left and not secrecy.gives_away(left) else ""

    had = [row for row in world.holdings if row["who"] == key]
    held = dict.fromkeys(row["thing"] for row in had if row["held"] and row["thing"] not in world.gone)
    lines = [f"Has {world.name(thing)}{kept(thing)}" for thing in foremost(held)]
    if len(held) > _MOST_THINGS:
        lines.append(f"Has other things besides ({len(held) - _MOST_THINGS})")
    for thing in foremost(dict.fromkeys(row["thing"] for row in had if row["thing"] not in held)):
        holder = next((row["who"] for row in world.holdings if row["thing"] == thing and row["held"]), None)
        reason = fate(world, thing) or (f"{world.name(holder)} has it" if holder else kept(thing)[2:] or "lost")
        lines.append(f"No longer has {world.name(thing)} ({reason})")
    return lines


def _relations(world: World, secrecy: Secrecy, keys: list[str]) -> dict[str, list[str]]:
    """Under the first of the two who is in `keys`: ties within the scene first, then those to the dead."""

    def named(key: str) -> str:
        return f"{world.name(key)} ({end})" if (end := fate(world, key)) else world.name(key)

    def weight(row: Row) -> tuple[bool, bool]:
        pair = {row["who"], row["other"]}
        return not pair <= set(keys), not pair & world.gone.keys()

    relations: dict[str, dict[str, None]] = defaultdict(dict)
    for row in sorted(filterfalse(secrecy.gives_away, world.ask("relations", keys)), key=weight):
        text = f"{named(row['who'])} is {'no longer ' * row['ends']}{row['relation']} to {named(row['other'])}"
        relations[row["who"] if row["who"] in keys else row["other"]][text] = None
    return {key: list(relations[key]) for key in keys}


def _meetings(world: World, keys: list[str]) -> dict[str, list[str]]:
    met: dict[str, dict[str, None]] = defaultdict(dict)
    for row in world.ask("meetings", keys):
        first, second = sorted((row["who"], row["other"]), key=keys.index)
        met[first][world.name(second)] = None
    return {key: list(names) for key, names in met.items()}


def _last_seen(world: World, keys: list[str]) -> dict[str, list[str]]:
    def lateness(row: Row) -> tuple[bool, int, bool, int]:
        # A flashback that was told last is not where anyone was last; nor is the place that they have left.
        scene = world.happened[row["scene"]]
        return scene["tense"] != "flashback", scene["told"], row["how"] == "MOVES_TO", row["told"]

    sightings = (
        row
        for row in world.appearances
        if row["key"] in keys and row["how"] in ("ACTS_IN", "MOVES_TO") and row["scene"] in world.happened
    )
    seen = {}
    for row in sorted(sightings, key=lateness):
        place = world.happened[row["scene"]]["place"]
        where = f", going to {world.name(row['other'])}" if row["other_kind"] else f", at {place}" if place else ""
        seen[row["key"]] = [f"Last seen in {place_of(row['told'])}{where}"]
    return {key: lines for key, lines in seen.items() if key not in world.gone}


def knowledge(world: World, present: list[str], reveals: list[str], planned: Iterable[Fact] = ()) -> Iterator[Line]:
    """Secrets that come out here first, then those that divide the room, then the newest."""
    ids = world.story.cast.ids
    learnt = {(ids[fact.what or ""], ids[fact.subject]) for fact in planned if fact.fact == "learns"}

    def knowing(secret: str) -> list[str]:
        return [key for key in present if key in world.knowers.get(secret, {})]

    def pressure(secret: str) -> tuple[bool, bool, int, str]:
        newest = max((world.knowers[secret][key]["told"] for key in knowing(secret)), default=0)
        return secret not in reveals, len(knowing(secret)) == len(present), -newest, secret

    cannot = "cannot speak of it or act on it unless they learn it on the page"  # in full only the first time
    for key in sorted((key for key in world.secrets if key in reveals or knowing(key)), key=pressure):
        secret, knowers = world.secrets[key], knowing(key)
        others = [world.name(who) for who in present if who not in knowers]
        learners = [who for who in present if (key, who) in learnt and who not in knowers]
        parts = [f"“{world.name(key)}”", *_beyond_its_name(world, key, knowers, learners)]
        if knowers:
            parts.append(f"Known to {listed(map(world.name, knowers))}")
        if others:
            parts.append(f"Not known to {listed(others)}, who {cannot}")
            cannot = "cannot act on it"
        if learners:
            parts.append(f"{listed(map(world.name, learners))} will learn only what is said or shown here")
        if key in reveals:
            parts.append("It comes out in this scene")
        elif secret["revealed"]:
            parts.append("The reader knows")
        elif (secret["reveal_in"] or 0) > world.now["chapter"]:
            parts.append("The reader must not learn it yet")
        else:
            parts.append("The reader has not been told")
        yield Line("secrets", f"{parts[0]}. " + " ".join(sentence(part) for part in parts[1:] if part))


def _beyond_its_name(world: World, secret: str, knowers: list[str], learners: list[str]) -> list[str]:
    """A description is the author's whole account. To learn a secret, now or earlier, is not to learn all of that."""
    name, description = world.name(secret), world.entities[secret]["description"]
    if not description:
        return []
    origin = world.story.cast.origins[secret, "description"].scene
    ways = {who: world.knowers[secret][who] for who in knowers}
    first_hand = [who for who, way in ways.items() if way["untold"] or way["scene"] in (None, origin)]
    if first_hand and len(first_hand) == len(knowers) and not learners:
        return [description]
    if first_hand:
        return [f"Behind it, and known here only to {listed(map(world.name, first_hand))}: {description}"]
    if not knowers and not learners:
        return [f"Behind it, and known to nobody here: {description}"]
    # A name such as `the forged will` does not say what the secret is.
    is_label = name[:1].islower() or count_words(name) < 3
    return re.split(r"(?<=[^\W\d]{3}[.!?])\s|(?<=[가-힣][.!?])\s|(?<=[。！？])", description)[:1] if is_label else []


def the_dead(world: World, first: Iterable[str]) -> Iterator[Line]:
    """Those in `first`, then the latest."""
    for key in dict.fromkeys([*first, *reversed(world.gone)]):
        if key in world.gone and world.gone[key]["verb"] == "dies":
            yield Line("dead", f"{world.name(key)}, {fate(world, key)}")
