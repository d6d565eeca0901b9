"""Outlining a book in arcs."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from storygraph.engine.events import Step, Work
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.planning.ownership import signed
from storygraph.engine.planning.proposals import one_line
from storygraph.engine.planning.situation import arc_line, situation_at
from storygraph.engine.planning.structures import Measure, last_written
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.story import Story
from storygraph.schema.fields import to_id
from storygraph.schema.plan import MAX_TENSION, Arc, Plan
from storygraph.schema.plan_replies import DraftArc, Outline

_CHAPTERS_TO_AN_ARC = 8
_MOST_ARCS = 16
_MOST_SKETCHES = 40


def spans(numbers: Iterable[int]) -> str:
    """Such as `chapters 3 to 5, 9`."""
    ordered = sorted(set(numbers))
    runs = ([number for _, number in run] for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]))
    parts = (f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"chapter{'s' * (len(ordered) > 1)} {', '.join(parts)}"


def without_arc(story: Story, measure: Measure) -> list[int]:
    """The chapters to outline now. An open-ended book is outlined a season at a time."""
    free = [n for n in range(last_written(story) + 1, measure.last + 1) if not story.plan.arc_of(n)]
    season = measure.structure.chapters
    if free and measure.structure.open_ended and measure.last - free[0] >= season * 3 // 2:
        return [number for number in free if number < free[0] + season]
    return free


def outlined(graph: StoryGraph, models: Models, measure: Measure, instruction: str, take: str) -> Work[Plan]:
    """The plan with an arc over each chapter that lacks one."""
    story = graph.story
    numbers = without_arc(story, measure)
    yield Step("outline", f"{spans(numbers)}, by {models.name('planner')}")
    situation = situation_at(graph, measure, numbers, instruction)
    owed = {key: max(due, numbers[0]) for key, due in situation.deadlines.items() if max(due, numbers[0]) in numbers}
    count = min(max(round(len(numbers) / _CHAPTERS_TO_AN_ARC), min(len(numbers) // 3, 3), 1), _MOST_ARCS)
    sketches = [
        f"Chapter {chapter.number}: {one_line(about)[:300]}"
        for chapter in sorted(story.plan.chapters, key=lambda chapter: chapter.number)
        if chapter.number in numbers
        and (
            about := " / ".join(
                filter(None, [chapter.title, chapter.goal, chapter.summary, *(s.goal for s in chapter.scenes)])
            )
        )
    ]
    prompt = render(
        "outline",
        situation=situation,
        measure=measure,
        beats=list(measure.beats(numbers[0], numbers[-1])),
        wanted=spans(numbers),
        count=count,
        kept=[arc_line(arc) for arc in story.plan.arcs if arc.last >= numbers[0]][:_MOST_ARCS],
        sketches=sketches[:_MOST_SKETCHES],
        owed=owed,
        instruction=instruction,
    )
    system = render("outline-system", settings=story.settings, situation=situation, measure=measure)

    def check(answer: Outline) -> None:
        if faults := list(_faults(story, _new_arcs(story, answer), numbers, owed)):
            raise ValueError(" ".join(faults[:8]))

    answer = yield from models.ask(Request("planner", "outline", system, prompt, take=take), Outline, check)
    arcs = (*story.plan.arcs, *(_arc(story, draft) for draft in _new_arcs(story, answer)))
    return story.plan.model_copy(update={"arcs": tuple(sorted(arcs, key=lambda arc: arc.first))})


def _new_arcs(story: Story, answer: Outline) -> list[DraftArc]:
    """Models repeat the arcs that they were shown."""
    standing = {arc.chapters for arc in story.plan.arcs}
    return [arc for arc in answer.arcs if (arc.first, arc.last) not in standing]


def _thread(story: Story, named: str) -> str | None:
    threads = (one for one in story.cast.entities.values() if one.kind == "thread")
    by_name = (one.id for one in threads if to_id(one.name) == to_id(named))
    key = story.cast.ids.get(to_id(named))
    return key if key and story.cast[key].kind == "thread" else next(by_name, None)


def _faults(story: Story, arcs: list[DraftArc], numbers: list[int], owed: dict[str, int]) -> Iterator[str]:
    wanted, covered, twice = set(numbers), set[int](), set[int]()
    for arc in arcs:
        own = set(range(arc.first, arc.last + 1)) if {arc.first, arc.last} <= wanted else set()
        if not own or not own <= wanted:
            yield f"The arc '{arc.name}' runs from {arc.first} to {arc.last}, but the arcs cover only {spans(numbers)}."
        twice |= covered & own
        covered |= own
        if not all(map(one_line, (arc.name, arc.goal, arc.tone))) or not arc.tension:
            yield f"The arc '{arc.name}' needs a name, a goal, a tone and a tension curve."
        for named in arc.settles:
            if not _thread(story, named):
                yield f"'{named}' is no known thread. Under `settles` give only ids from the list, or none."
    if twice:
        yield f"Two arcs share {spans(twice)}."
    if wanted - covered:
        yield f"No arc covers {spans(wanted - covered)}. Leave no gap."
    names = [to_id(arc.name) for arc in arcs]
    yield from {f"Two arcs are named '{arc.name}'.": None for arc in arcs if names.count(to_id(arc.name)) > 1}
    for key, due in owed.items():
        if not any(arc.first <= due and key in (_thread(story, named) for named in arc.settles) for arc in arcs):
            yield f"The thread '{key}' must be resolved by chapter {due}. Put it under `settles` of an arc in time."


def _arc(story: Story, draft: DraftArc) -> Arc:
    arc = Arc(
        name=one_line(draft.name),
        chapters=(draft.first, draft.last),
        goal=one_line(draft.goal),
        tone=one_line(draft.tone),
        tension=tuple(min(max(point, 1), MAX_TENSION) for point in draft.tension),
        settles=tuple(dict.fromkeys(filter(None, (_thread(story, named) for named in draft.settles)))),
    )
    return signed(arc)
