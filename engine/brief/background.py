"""A brief's lines about the story around a scene: what came before, what is open, and what lies near."""

import re
from collections.abc import Iterator
from itertools import groupby

from storygraph.engine.brief.budget import Line
from storygraph.engine.brief.people import fate, sentence
from storygraph.engine.brief.secrecy import Secrecy
from storygraph.engine.brief.world import World
from storygraph.engine.graph.moments import place_of, told_of
from storygraph.engine.graph.store import Row

_SENTENCE_END = re.compile(r"""(?<=[.!?…])\s+(?=[A-Z"“])|(?<=[。！？])(?![」』”])""")
_LONG_PARAGRAPH = 600
_MODES = {"imagined": "a dream or a vision", "claimed": "as someone tells it"}


def closing_paragraphs(prose: str) -> Iterator[str]:
    """The last first. A long paragraph comes in pieces, so that its end can fit where the whole would not."""
    for paragraph in reversed(re.split(r"\n\s*\n", prose.strip())):
        piece = ""
        for part in reversed(_SENTENCE_END.split(paragraph)):
            if piece and len(part) + len(piece) > _LONG_PARAGRAPH:
                yield piece
                piece = ""
            piece = f"{' '.join(part.split())} {piece}".strip()
        if piece:
            yield piece


def last_ending(world: World, secrecy: Secrecy) -> Iterator[Line]:
    if not world.told or not (last := world.told[-1])["happened"]:
        return
    prose = secrecy.safe_ending(last["key"], world.story.scenes[last["key"]].prose)
    for back, paragraph in enumerate(closing_paragraphs(prose)):
        if not secrecy.allows(paragraph):
            return
        yield Line("ending", paragraph, heading_of(last), -back)


def heading_of(scene: Row) -> str:
    setting = ", ".join(part for part in (scene["timing"], scene["place"], _MODES.get(scene["mode"])) if part)
    return f"{place_of(scene['told'])} ({setting})" if setting else place_of(scene["told"])


def thread_line(world: World, thread: Row) -> str:
    turn, due, chapter = thread["turn"], thread["due"], world.now["chapter"]
    notes = [
        thread["importance"],
        f"last touched in {place_of(turn['told'])}" if turn["status"] else "not yet begun",
        due is not None and ("overdue" if due < chapter else f"to be settled by the end of chapter {due}"),
    ]
    description = sentence(world.entities[thread["key"]]["description"] or "")
    return f"{world.name(thread['key'])} ({', '.join(note for note in notes if note)}). {description}".strip()


def threads(world: World) -> Iterator[Line]:
    return (Line("threads", thread_line(world, thread)) for thread in world.open_threads)


def appointments(world: World, secrecy: Secrecy) -> Iterator[Line]:
    for row in world.appointments:
        if not secrecy.gives_away(row):
            since = f" Days gone by since: {row['days']:.0f} or more." if row["days"] > 0 else ""
            state = "Its day has passed" if row["overdue"] else "It is still to come"
            yield Line("threads", f"As of {place_of(row['told'])}, {sentence(row['says'])}{since} {state}.")


def scene_summaries(world: World, secrecy: Secrecy) -> Iterator[Line]:
    for scene in reversed(world.happened.values()):
        if scene["summary"] and not secrecy.touches(scene["key"]):
            yield Line("before", f"{heading_of(scene)}: {sentence(scene['summary'])}", order=scene["told"])


def _finished_chapters(world: World, until: int) -> Iterator[list[Row]]:
    """The latest first. A chapter's summary comes from the plan, so it is a fact only when all of it has happened."""
    written = world.story.scenes
    unwritten = {chapter.number for chapter in world.story.plan.chapters for s in chapter.scenes if s.id not in written}
    for number, grouped in groupby(reversed(world.told), key=lambda scene: scene["chapter"]):
        scenes = list(grouped)
        if number < world.now["chapter"] and number not in unwritten and scenes[-1]["told"] < until:
            yield [scene for scene in scenes if scene["happened"]] if all(s["happened"] for s in scenes) else []


def chapter_lines(world: World, secrecy: Secrecy, until: int) -> Iterator[Line]:
    for scenes in filter(None, _finished_chapters(world, until)):
        safe = [scene for scene in scenes if not secrecy.touches(scene["key"])]
        closing = next((scene["summary"] for scene in safe if scene["summary"] and scene["told"] < until), None)
        if summary := (len(safe) == len(scenes) and scenes[0]["chapter_summary"]) or closing:
            number = scenes[0]["chapter"]
            yield Line("before", f"Chapter {number}: {sentence(summary)}", order=told_of(number, 0) - 1)


def arc_lines(world: World, until: int) -> Iterator[Line]:
    chapters = (scenes[0] for scenes in _finished_chapters(world, until) if scenes)
    for arc, grouped in groupby(chapters, key=lambda scene: scene["arc"]):
        numbers = [scene["chapter"] for scene in grouped]
        if arc:
            span = f"Chapters {numbers[-1]} to {numbers[0]}" if len(numbers) > 1 else f"Chapter {numbers[0]}"
            yield Line("before", f"{span}: {sentence(arc)}", order=told_of(numbers[-1], 0) - 2)


def surroundings(world: World, centre: list[str]) -> Iterator[Line]:
    """Places, lore, groups and motifs, by personalised PageRank from those in the scene."""
    import networkx

    web: networkx.Graph[str] = networkx.Graph()
    web.add_nodes_from(world.entities)
    for row in world.appearances:
        ends = [row["key"], row["other"]] if row["other_kind"] else [row["key"]]
        web.add_edges_from((key, f"scene {row['scene']}") for key in ends)
        if row["other_kind"]:
            web.add_edge(*ends)
    rank = networkx.pagerank(web, personalization=dict.fromkeys(centre, 1) or None, tol=1e-9, max_iter=300)
    near = (
        entity
        for key, entity in world.entities.items()
        if entity["kind"] in ("place", "lore", "group", "motif") and key not in centre and world.is_established(key)
    )
    # Lore binds whether or not a scene has touched it yet.
    for entity in sorted(near, key=lambda entity: (entity["kind"] != "lore", -round(rank[entity["key"]], 9))):
        about = ", ".join(filter(None, [entity["kind"], fate(world, entity["key"])]))
        yield Line("world", f"{entity['name']} ({about}). {sentence(world.description(entity['key']) or '')}".strip())


def journeys(world: World, place: str | None) -> Iterator[Line]:
    """The routes to and from a place, or any place around it."""
    around = set()
    while place:
        around.add(world.story.cast.ids[place])
        place = world.story.cast[place].inside
    for route in world.ask("routes"):
        if around & {route["one"], route["other"]}:
            time = f"{route['hours'] * 60:g} minutes" if route["hours"] < 2 else f"{route['hours']:g} hours"
            yield Line(
                "world", f"From {world.name(route['one'])} to {world.name(route['other'])} takes {time} or more."
            )
