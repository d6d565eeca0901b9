"""A brief's lines about the story around a scene: what came before, what is open, and what lies near."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from heapq import nlargest
from itertools import groupby, islice
from math import log

from storygraph.engine.brief.budget import Line
from storygraph.engine.brief.people import fate, sentence
from storygraph.engine.brief.secrecy import COMMON, Secrecy, stems
from storygraph.engine.brief.world import World
from storygraph.engine.graph.moments import place_of, told_of
from storygraph.engine.graph.store import Row
from storygraph.engine.record.reviews import arc_summary, chapter_summary

_SENTENCE_END = re.compile(r"""(?<=[.!?…؟।])\s+(?=[A-Z"“«А-ЯЁء-يऄ-ह가-힣])|(?<=[。！？])(?![」』”])|(?<=[」』”])\n""")
_LONG_PARAGRAPH = 600  # bytes, which track tokens across scripts
_MOST_RECALLED = 24  # more chapters or arcs than a brief takes
_MODES = {"imagined": "a dream or a vision", "claimed": "as someone tells it"}


def closing_paragraphs(prose: str) -> Iterator[str]:
    """The last first. A long paragraph comes in pieces, so that its end can fit where the whole would not."""
    for paragraph in reversed(re.split(r"\n\s*\n", prose.strip())):
        piece = ""
        for part in reversed(_SENTENCE_END.split(paragraph)):
            if piece and len((part + piece).encode()) > _LONG_PARAGRAPH:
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
    """Those under pressure first."""
    pressed = [(thread, _pressure(world, thread)) for thread in world.open_threads]
    for thread, pressure in sorted(pressed, key=lambda pair: not pair[1]):
        yield Line("threads", f"{thread_line(world, thread)} {pressure}".strip())


def _pressure(world: World, thread: Row) -> str:
    """What a deadline asks of this scene. A major thread falls due with the book's last chapter, if not before."""
    story, chapter, told = world.story, world.now["chapter"], world.now["told"]
    last = story.settings.book.chapters if thread["importance"] == "major" else None
    due = min((number for number in (thread["due"], last) if number is not None), default=None)
    if due is None or due > chapter + 1 or world.now["tense"] != "present":
        return ""
    if any(told_of(scene.chapter, scene.number) > told for scene in story.scenes.values()):
        return ""
    ahead = [(one.number, scene) for one in story.plan.chapters for scene in one.scenes if scene.id not in story.scenes]
    turns = (fact for _, scene in ahead for fact in scene.facts if fact.status in ("resolved", "abandoned"))
    if due > chapter or any(story.cast.ids[fact.subject] == thread["key"] for fact in turns):
        return "Its time is short: keep it felt, and settle it only if the scene's goal does."
    if due < chapter:
        return "Settle it here, or bring it to the brink."
    if left := sum(number == chapter for number, _ in ahead):
        return f"Scenes left for it after this one: {left}. Bring it nearer its end."
    if story.plan.chapter(chapter):
        return "This is the last scene planned before then: settle it on the page."
    return "Bring it nearer its end."


def appointments(world: World, secrecy: Secrecy) -> Iterator[Line]:
    for row in world.appointments:
        if not secrecy.gives_away(row):
            since = f" Days gone by since: {row['days']:.0f} or more." if row["days"] > 0 else ""
            state = "Its day has passed" if row["overdue"] else "It is still to come"
            yield Line("threads", f"As of {place_of(row['told'])}, {sentence(row['says'])}{since} {state}.")


def scene_summaries(world: World, secrecy: Secrecy) -> Iterator[Line]:
    for scene in reversed(world.happened.values()):
        if scene["summary"] and not secrecy.touches(scene["key"]):
            yield _summary_line(scene)


def bearing_scenes(world: World, secrecy: Secrecy, goal: str, cast: Collection[str], told: list[str]) -> Iterator[Line]:
    """However long ago, the scenes that share rare people or words with this one, unless a line has `told` of them."""
    people: dict[str, set[str]] = defaultdict(set)
    for row in world.appearances:
        if row["how"] == "ACTS_IN" and row["key"] in cast:
            people[row["scene"]].add(row["key"])
    wanted = stems(goal) - stems(f"{COMMON} {' '.join(map(world.name, cast))}")
    scenes = [scene for key, scene in world.happened.items() if scene["summary"] and not secrecy.touches(key)]
    shared = {scene["key"]: wanted & stems(scene["summary"]) | people[scene["key"]] for scene in scenes}
    counts = Counter(sign for signs in shared.values() for sign in signs)

    def bearing(scene: Row) -> tuple[float, int]:
        rarities = (log(len(scenes) / counts[sign]) for sign in sorted(shared[scene["key"]]))
        return sum(rarities) * len(people[scene["key"]]), scene["told"]

    for scene in nlargest(_MOST_RECALLED, (scene for scene in scenes if len(shared[scene["key"]]) > 1), key=bearing):
        if not any(line.endswith(sentence(scene["summary"])) for line in told):
            yield _summary_line(scene)


def _summary_line(scene: Row) -> Line:
    return Line("before", f"{heading_of(scene)}: {sentence(scene['summary'])}", order=scene["told"])


def _finished_chapters(world: World, until: int) -> Iterator[list[Row]]:
    """The latest first. A chapter's summary is a fact only when all of the chapter has happened."""
    written = world.story.scenes
    unwritten = {chapter.number for chapter in world.story.plan.chapters for s in chapter.scenes if s.id not in written}
    for number, grouped in groupby(reversed(world.told), key=lambda scene: scene["chapter"]):
        scenes = list(grouped)
        if number < world.now["chapter"] and number not in unwritten and scenes[-1]["told"] < until:
            yield [scene for scene in scenes if scene["happened"]] if all(s["happened"] for s in scenes) else []


def chapter_lines(world: World, secrecy: Secrecy, until: int) -> Iterator[Line]:
    for scenes in islice(filter(None, _finished_chapters(world, until)), _MOST_RECALLED):
        number, safe = scenes[0]["chapter"], [scene for scene in scenes if not secrecy.touches(scene["key"])]
        closing = next((scene["summary"] for scene in safe if scene["summary"] and scene["told"] < until), None)
        if summary := (len(safe) == len(scenes) and chapter_summary(world.folder, world.story, number)) or closing:
            yield Line("before", f"Chapter {number}: {sentence(summary)}", order=told_of(number, 0) - 1)


def arc_lines(world: World, secrecy: Secrecy, until: int) -> Iterator[Line]:
    """An arc's summary, once all of it has happened; or else only its name."""
    plan = world.story.plan

    def name(scene: Row) -> str | None:
        return arc.name if (arc := plan.arc_of(scene["chapter"])) else scene["arc"]

    chapters = (scenes[0] for scenes in _finished_chapters(world, until) if scenes)
    for named, grouped in islice(groupby(chapters, key=name), _MOST_RECALLED):
        numbers = [scene["chapter"] for scene in grouped]
        if (arc := plan.arc_of(numbers[0])) and arc.last < world.now["chapter"]:
            scenes = (scene for scene in world.told if arc.first <= scene["chapter"] <= arc.last)
            is_safe = all(scene["happened"] and not secrecy.touches(scene["key"]) for scene in scenes)
            if is_safe and (summary := arc_summary(world.folder, world.story, arc)):
                named, numbers = summary, [arc.last, arc.first][: len(set(arc.chapters))]
        if named:
            span = f"Chapters {numbers[-1]} to {numbers[0]}" if len(numbers) > 1 else f"Chapter {numbers[0]}"
            yield Line("before", f"{span}: {sentence(named)}", order=told_of(numbers[-1], 0) - 2)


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
        if around & {route["one"], route["other"]} and (not route["scene"] or route["scene"] in world.happened):
            time = f"{route['hours'] * 60:.0f} minutes" if route["hours"] < 2 else f"{route['hours']:g} hours"
            yield Line(
                "world", f"From {world.name(route['one'])} to {world.name(route['other'])} takes {time} or more."
            )
