"""The whole story at a glance: its cast, how far it has come, and what to do next."""

import re
from dataclasses import dataclass

from storygraph.engine.continuity.checker import ConstraintChecker, Unchecked
from storygraph.engine.continuity.findings import errors_in
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.languages import language_of
from storygraph.engine.length import length_of
from storygraph.engine.lookup.index import Index
from storygraph.engine.lookup.notes import Citation
from storygraph.engine.lookup.vantage import world_at_last
from storygraph.engine.record.story import Story

_DRAFT = re.compile(r"(?!\d{4}-\d\d-\d\d\b)\d+-\d+-(.+)\.md")


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    aliases: tuple[str, ...]
    scenes: int  # in which they really act
    flashbacks: int  # how many of those
    dies_in: str | None  # None for the living, and for those who are dead as the story opens
    death: Citation | None
    first: Citation | None
    last: Citation | None


@dataclass(frozen=True)
class OpenThread:
    id: str
    name: str
    importance: str
    due: int | None
    overdue: bool
    last: Citation | None


@dataclass(frozen=True)
class NextStep:
    command: str
    why: str


@dataclass(frozen=True)
class Status:
    title: str
    words: int
    unit: str  # of `words`
    scenes: int
    chapters: int
    planned: tuple[str, ...]  # scenes still to write
    open_threads: tuple[OpenThread, ...]  # the most urgent first
    errors: int
    warnings: int
    unread: tuple[str, ...]
    edited: tuple[str, ...]
    held: int
    drafts: tuple[str, ...]
    next: NextStep


def cast(graph: StoryGraph) -> list[Member]:
    """The characters, most scenes first."""
    index = Index(graph)
    gone, members = world_at_last(index).gone, []
    for key, entity in index.entities.items():
        if entity["kind"] == "character":
            acts = list(index.on_stage(key).values())
            first, last = (acts[0].citation, acts[-1].citation) if acts else (None, None)
            death = index.told[gone[key]["told"]].citation if key in gone else None
            aliases, dies_in = tuple(entity["aliases"] or ()), death.scene if death else None
            flashbacks = sum(index.scenes[scene]["tense"] == "flashback" for scene in index.on_stage(key))
            members.append(Member(key, entity["name"], aliases, len(acts), flashbacks, dies_in, death, first, last))
    return sorted(members, key=lambda member: (-member.scenes, member.name.casefold(), member.id))


def status(graph: StoryGraph) -> Status:
    story, checker = graph.story, ConstraintChecker(graph)
    findings, unchecked = checker.findings(), checker.unchecked()
    errors = len(errors_in(findings))
    chapters = sorted(story.plan.chapters, key=lambda chapter: chapter.number)
    planned = tuple(scene.id for chapter in chapters for scene in chapter.scenes if scene.id not in story.scenes)
    names = (_DRAFT.fullmatch(path.name) for path in sorted((graph.folder / "drafts").glob("*.md")))
    drafts = tuple(f"drafts/{name[0]}" for name in names if name and name[1] not in story.scenes)
    return Status(
        story.settings.title,
        sum(length_of(scene.prose, story.settings.language) for scene in story.scenes.values()),
        language_of(story.settings.language).unit,
        len(story.scenes),
        len({scene.chapter for scene in story.scenes.values()}),
        planned,
        _open_threads(Index(graph)),
        errors,
        len(findings) - errors,
        tuple(unchecked.unread),
        tuple(unchecked.edited),
        unchecked.held,
        drafts,
        _next_step(story, unchecked, errors, drafts, planned),
    )


def _open_threads(index: Index) -> tuple[OpenThread, ...]:
    world, threads = world_at_last(index), []
    for row in world.open_threads:
        key, due, turn = row["key"], row["due"], row["turn"]["told"]
        last = None if turn is None else index.told[turn].citation
        overdue = due is not None and due < world.now["chapter"]
        threads.append(OpenThread(key, index.name(key), row["importance"], due, overdue, last))
    return tuple(threads)


def _next_step(
    story: Story, unchecked: Unchecked, errors: int, drafts: tuple[str, ...], planned: tuple[str, ...]
) -> NextStep:
    """What the graph has not seen comes first, since it may change every finding."""
    if any(story.scenes[key].prose.strip() for key in (*unchecked.unread, *unchecked.edited)):
        return NextStep("storygraph sync", "reads the scenes that are new or edited")
    if unchecked.held:
        return NextStep("storygraph review", "lists the facts that wait for your word")
    if errors:
        return NextStep("storygraph check", f"shows the passages behind {'each' if errors > 1 else 'the'} error")
    if drafts:
        return NextStep(f"storygraph accept {drafts[0]}", "checks the draft and takes it into the manuscript")
    if planned:
        return NextStep("storygraph write next", f"writes {planned[0]}")
    if story.settings.finished and story.scenes:
        return NextStep("storygraph compile -o book.epub", "makes the finished book into one file")
    return NextStep("storygraph write next", f"plans and writes the {'next' if story.scenes else 'first'} scene")
