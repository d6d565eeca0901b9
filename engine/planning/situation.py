"""What a planner is told of the story, as of the first chapter that it plans. Its size does not grow with the book."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from storygraph.engine.brief import people
from storygraph.engine.brief.background import closing_paragraphs, heading_of, thread_line
from storygraph.engine.brief.briefing import poetics_for
from storygraph.engine.brief.budget import Budget, Line
from storygraph.engine.brief.people import listed, sentence
from storygraph.engine.brief.secrecy import Secrecy
from storygraph.engine.brief.world import World, world_at
from storygraph.engine.continuity.planned import planned_slots, supposed_files
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.planning.next_scene import free_id
from storygraph.engine.planning.seed import seed_text
from storygraph.engine.planning.structures import Measure, last_written
from storygraph.engine.record.folder import BIBLE, PLAN
from storygraph.engine.record.reviews import arc_summary, chapter_summary
from storygraph.engine.record.slots import Slot
from storygraph.engine.record.story import Story
from storygraph.schema.entities import Declaration
from storygraph.schema.fields import MAX_SCENE_NUMBER, Part
from storygraph.schema.plan import Arc, Plan, PlannedChapter, PlannedScene

_MOST = 15
_LEADS = 6
_NEAR = 4
_LONGEST_LINE = 900


@dataclass(frozen=True)
class Situation:
    poetics: str
    seed: str
    parts: dict[str, list[str]]  # by heading
    deadlines: dict[str, int]  # of the open threads that are listed: the chapter by which each is resolved


def with_plan(graph: StoryGraph, plan: Plan, newcomers: tuple[Declaration, ...] = ()) -> StoryGraph:
    """The story as it would be with this plan. JSON is YAML, and far quicker to write."""
    files: dict[str, Part] = {PLAN: plan}
    if newcomers:
        bible = graph.story.bible.content
        files[BIBLE] = bible.model_copy(update={"entities": (*bible.entities, *newcomers)})
    return graph.premised({file: json.dumps(part.as_written(), ensure_ascii=False) for file, part in files.items()})


def situation_at(graph: StoryGraph, measure: Measure, numbers: Collection[int], asked: str) -> Situation:
    """Scenes that are planned before these chapters are supposed, so that someone who is to die there is dead."""
    story, first = graph.story, min(numbers)
    tokens = story.settings.writing.brief_tokens
    before = [slot for slot in planned_slots(story) if slot.chapter < first]
    slot = Slot(chapter=first, number=MAX_SCENE_NUMBER, scene=PlannedScene(id=free_id(story, "next")))
    arc = story.plan.arc_of(first)
    with world_at(graph.premised(supposed_files(story, before)), slot) as world:
        due = {row["key"]: _deadline(story, measure, row["key"]) for row in world.open_threads}
        threads = sorted(world.open_threads, key=lambda row: due[row["key"]] or measure.last + 1)[:_MOST]
        offered = {
            **_world(world, world.named_in(f"{asked}\n\n{arc.goal if arc else ''}")),
            **_course(story, world, numbers, not before),
        }
        parts = {title: _fitted(lines, int(tokens * share)) for title, (share, lines) in offered.items()}
        parts["Open threads"] = [_clipped(f"{row['key']}: {thread_line(world, row)}", 300) for row in threads]
    return Situation(
        poetics_for(graph.folder, story.settings),
        _seed(graph, tokens),
        parts,
        {row["key"]: chapter for row in threads if (chapter := due[row["key"]]) is not None},
    )


def _deadline(story: Story, measure: Measure, key: str) -> int | None:
    thread = story.cast[key]
    is_major = thread.importance in (None, "major")
    limits = [arc.last for arc in story.plan.arcs if key in map(story.cast.ids.get, arc.settles)]
    if is_major and thread.due is not None:
        limits.append(thread.due)
    if (is_major or limits) and not measure.structure.open_ended:
        limits.append(measure.last)
    return min(limits, default=None)


def _seed(graph: StoryGraph, tokens: int) -> str:
    """A long one loses its middle, since the ending is what a plan steers by."""
    lines = [line for line in seed_text(graph.folder).split("\n") if line.strip()]
    head = _fitted(lines, tokens * 2 // 3, run=True, longest=tokens)
    tail = _fitted(reversed(lines[len(head) :]), tokens // 3, run=True, longest=tokens)[::-1]
    return "\n".join([*head, *["…"] * (len(head) + len(tail) < len(lines)), *tail])


def _clipped(text: str, longest: int = _LONGEST_LINE) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[:longest]}…"


def _fitted(lines: Iterable[str], tokens: int, run: bool = False, longest: int = _LONGEST_LINE) -> list[str]:
    budget = Budget(tokens)
    budget.offer("", (Line("", _clipped(text, longest)) for text in lines), run=run)
    return [line.text for line in budget.lines]


_Parts = dict[str, tuple[float, Iterable[str]]]  # by heading: its share of a brief's budget, and its lines


def _world(world: World, named: list[str]) -> _Parts:
    cast, latest = world.story.cast, {row["key"]: row["told"] for row in world.appearances}

    def nearest(*kinds: str, most: int = _MOST) -> list[str]:
        """Those that the arc names, the bible's first, and then the latest seen."""
        keys = [key for key, one in cast.entities.items() if one.kind in kinds and key not in world.gone]
        keys = list(filter(world.is_established, keys))
        leading = {*[key for key in named if key in keys][:_LEADS], *keys[:3]}
        return sorted(keys, key=lambda key: (key not in leading, -latest.get(key, 0)))[:most]

    def entry(key: str) -> str:
        around = f" In {cast[key].inside}." if cast[key].inside else ""
        holders = dict.fromkeys(row["who"] for row in world.holdings if row["thing"] == key and row["held"])
        held = f" Now with {listed(holders)}." if holders else ""
        return _clipped(f"{key}: {sentence(cast[key].name)}{around}{held} {sentence(cast[key].description or '')}", 320)

    def inner_life(key: str) -> Iterator[str]:
        for field in ("want", "conflict", "arc", "backstory"):
            if text := getattr(cast[key], field):
                yield _clipped(f"{key}, {field}: {text}", 320)

    def secret(key: str) -> str:
        row, knowers = world.secrets[key], list(world.knowers.get(key, ()))[:8]
        reader = "The reader knows" if row["revealed"] else "The reader does not know"
        if not row["revealed"] and row["reveal_in"]:
            reader += f", and is meant to learn it in chapter {row['reveal_in']}, never sooner"
        only = "only to" if row["closed"] else "to"
        known = f"Known {only} {listed(knowers)}." if knowers else "Nobody knows it yet."
        return f"{key}: {sentence(cast[key].name)} {known} {reader}. {_clipped(cast[key].description or '', 300)}"

    living, places = nearest("character", most=20), nearest("place")
    hidden = sorted(
        filter(world.is_established, world.secrets),
        key=lambda key: (world.secrets[key]["revealed"], world.secrets[key]["reveal_in"] or 0, -latest.get(key, 0)),
    )
    lives = [list(inner_life(key)) for key in living[:_LEADS]]
    details = people.particulars(world, Secrecy(world, (), world.secrets), living[:_LEADS], "")
    routes = (one for one in world.story.bible.content.routes if {cast.ids[end] for end in one.between} & {*places})
    return {
        "The living": (0.3, map(entry, living)),
        "What drives them": (0.35, [lines[turn] for turn in range(4) for lines in lives if turn < len(lines)]),
        "How things stand with them": (0.12, (f"{line.group}: {line.text}" for line in details)),
        "The dead": (0.04, (f"{key}: {world.name(key)}" for key in _dead(world))),
        "Places": (0.2, map(entry, places)),
        "The least travel times": (0.04, (f"{' to '.join(one.between)}: {one.hours:g} hours" for one in routes)),
        "Objects": (0.12, map(entry, nearest("object", most=10))),
        "Groups, lore and events": (0.2, map(entry, nearest("group", "lore", "event", most=12))),
        "Motifs": (0.06, map(entry, nearest("motif", most=5))),
        "Secrets": (0.3, map(secret, hidden[:_MOST])),
    }


def _dead(world: World) -> list[str]:
    return [key for key in reversed(world.gone) if world.gone[key]["verb"] == "dies"][:_MOST]


def arc_line(arc: Arc, is_over: bool = False) -> str:
    about = arc.summary or (arc.goal and f"{'As it was planned: ' * is_over}{arc.goal}") or ""
    return _clipped(f"Chapters {arc.first} to {arc.last}, “{arc.name}”. {about}")


def _chapter_lines(story: Story, chapter: PlannedChapter) -> Iterator[str]:
    if about := " ".join(filter(None, [chapter.title and f"“{chapter.title}”", chapter.goal or chapter.summary])):
        yield f"Chapter {chapter.number}: {about}"
    for number, scene in enumerate(chapter.scenes, 1):
        if scene.id not in story.scenes:
            staged = ", ".join(filter(None, [scene.id, scene.where and f"at {scene.where}", *scene.cast]))
            yield _clipped(f"{chapter.number}.{number} ({staged}): {scene.goal}", 450)
    if chapter.hook:
        yield f"Chapter {chapter.number} closes on: {chapter.hook}"


def _course(story: Story, world: World, numbers: Collection[int], is_next: bool) -> _Parts:
    """What has been told, the latest first so that the oldest is what does not fit, and what is planned around."""
    folder, plan, first, written = world.folder, story.plan, min(numbers), last_written(story)
    told = [row for row in world.told if row["key"] in story.scenes]
    chapters = sorted(plan.chapters, key=lambda chapter: chapter.number)
    summaries = ((c.number, chapter_summary(folder, story, c.number)) for c in chapters[::-1] if c.number <= written)
    others = [c for c in chapters if c.number not in numbers and c.number >= written]
    pending = [c for c in others if c.number > written or any(scene.id not in story.scenes for scene in c.scenes)]
    arcs = sorted(plan.arcs, key=lambda arc: arc.first)
    over = [arc for arc in reversed(arcs) if arc.last < first][:6]
    ending = next(closing_paragraphs(story.scenes[told[-1]["key"]].prose), "") if told and is_next else ""

    def lines(some: list[PlannedChapter]) -> list[str]:
        return [line for chapter in some for line in _chapter_lines(story, chapter)]

    return {
        "Earlier arcs, the latest first": (
            0.15,
            [arc_line(arc.model_copy(update={"summary": arc_summary(folder, story, arc)}), True) for arc in over],
        ),
        "Written chapters, the latest first": (
            0.15,
            islice((f"{number}: {summary}" for number, summary in summaries if summary), 6),
        ),
        "Written scenes, the latest first": (
            0.25,
            [f"{heading_of(row)}: {row['summary']}" for row in reversed(told) if row["summary"]][:10],
        ),
        "The last words written": (0.15, filter(None, [ending])),
        "Planned before this and not yet written, which the lists above take as done": (
            0.5,
            lines([c for c in pending if c.number < first][-2:]),
        ),
        "Planned later, which must stay possible": (0.25, lines([c for c in pending if c.number > first][:_NEAR])),
    }
