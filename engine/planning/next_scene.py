"""Planning one scene from the open threads, when the plan has none left."""

from collections.abc import Iterable
from itertools import count, islice
from typing import NamedTuple

from storygraph.engine.brief.background import closing_paragraphs, heading_of, thread_line
from storygraph.engine.brief.briefing import poetics_for
from storygraph.engine.brief.people import listed, sentence, the_dead
from storygraph.engine.brief.world import World, world_at
from storygraph.engine.events import Step, Work
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.names import Names
from storygraph.engine.record.slots import Slot, at_the_end
from storygraph.engine.record.story import Story
from storygraph.schema.entities import Kind
from storygraph.schema.facts import ACTORS
from storygraph.schema.fields import to_id
from storygraph.schema.plan import PlannedScene
from storygraph.schema.replies import NextScene
from storygraph.schema.when import When

_MOST = 15
_MOST_DAYS = 10**6


class Choices(NamedTuple):
    """What a planner's answer is held to."""

    names: Names
    dead: set[str]
    ripe: list[str]


def from_threads(graph: StoryGraph) -> Slot:
    """A plan that costs no call: those who last touched the most urgent thread take it up again."""
    story = graph.story
    with world_at(graph, open_slot(story)) as world:
        if not world.open_threads:
            return open_slot(story)
        thread = world.open_threads[0]
        cast = tuple(world.actors_in(thread["turn"]["scene"] or "")[:3])
        goal = f"This thread moves a step on: {world.name(thread['key'])}"
    return at_the_end(story, PlannedScene(id=free_id(story, thread["key"]), goal=goal, cast=cast))


def plan_next_scene(graph: StoryGraph, models: Models, instruction: str, take: str) -> Work[Slot]:
    if models.is_try_out("planner"):
        yield Step("plan", "from the most urgent thread")
        return open_slot(graph.story) if instruction else from_threads(graph)
    yield Step("plan", f"by {models.name('planner')}")
    story, slot = graph.story, open_slot(graph.story)
    with world_at(graph, slot) as world:
        prompt = render("plan", parts=state_of(world), slot=slot, instruction=instruction)
        choices = choices_in(world)
    poetics = poetics_for(graph.folder, story.settings)
    system = render("plan-system", settings=story.settings, poetics=poetics)
    answer = yield from models.ask(Request("planner", "plan", system, prompt, take=take), NextScene, _require_goal)
    return slot_for(story, answer, choices)


def choices_in(world: World) -> Choices:
    return Choices(world.names, set(world.gone), _ripe_secrets(world))


def slot_for(story: Story, answer: NextScene, choices: Choices) -> Slot:
    """At the story's end, and without whatever the answer names that is unknown, dead or not to come out yet."""
    names, dead, ripe = choices

    def known(guesses: Iterable[str], kinds: tuple[Kind, ...]) -> tuple[str, ...]:
        keys = (story.cast.ids.get(guess) or names.resolve(guess) for guess in guesses if guess)
        return tuple(dict.fromkeys(key for key in keys if key and story.cast[key].kind in kinds and key not in dead))

    scene = PlannedScene(
        id=free_id(story, answer.id),
        goal=" ".join(answer.goal.split()),
        pov=next(iter(known([answer.pov], ACTORS)), None),
        cast=known([answer.pov, *answer.cast], ACTORS),
        where=next(iter(known([answer.where], ("place",))), None),
        when=When(days=answer.days)
        if story.scenes and answer.days is not None and 0 <= answer.days < _MOST_DAYS
        else None,
        reveals=tuple(secret for secret in known(answer.reveals, ("secret",)) if secret in ripe),
    )
    return at_the_end(story, scene, answer.new_chapter, " ".join(answer.chapter_title.split()) or None)


def _require_goal(answer: NextScene) -> None:
    if not answer.goal:
        raise ValueError("The goal is empty.")


def open_slot(story: Story) -> Slot:
    return at_the_end(story, PlannedScene(id=free_id(story, f"scene-{len(story.scenes) + 1}")))


def free_id(story: Story, wanted: str, planned: Iterable[str] = ()) -> str:
    stem = to_id(wanted[:60]) or "scene"
    taken = {*story.scenes, *story.cut, *planned, *(key for key in story.cast.ids if story.cast[key].kind == "event")}
    return next(key for key in (stem if n == 1 else f"{stem}-{n}" for n in count(1)) if key not in taken)


def _ripe_secrets(world: World) -> list[str]:
    """Those that the reader may learn by now, the hidden ones first."""
    ripe = (key for key, secret in world.secrets.items() if (secret["reveal_in"] or 0) <= world.now["chapter"])
    return sorted(filter(world.is_established, ripe), key=lambda key: world.secrets[key]["revealed"])


def state_of(world: World) -> dict[str, list[str]]:
    latest = {row["key"]: row["told"] for row in world.appearances}

    def recent(*kinds: str) -> list[str]:
        keys = (key for key, row in world.entities.items() if row["kind"] in kinds and key not in world.gone)
        chosen = sorted(filter(world.is_established, keys), key=lambda key: -latest.get(key, 0))[:_MOST]
        return [f"{key}: {world.name(key)}. {sentence(world.entities[key]['description'] or '')}" for key in chosen]

    def secret(key: str) -> str:
        reader = "The reader knows." if world.secrets[key]["revealed"] else "The reader does not know."
        return f"{key}: {sentence(world.name(key))} Known to {listed(world.knowers.get(key) or ['nobody'])}. {reader}"

    last = world.story.scenes[world.told[-1]["key"]].prose if world.told else ""
    arc = world.story.plan.arc_of(world.now["chapter"])
    return {
        "The arc, as it is planned": [f"Chapters {arc.first} to {arc.last}: {arc.goal}"] if arc and arc.goal else [],
        "The living": recent(*ACTORS),
        "The dead, who cannot be in the cast": [line.text for line in islice(the_dead(world, ()), _MOST)],
        "Places": recent("place"),
        "Secrets that may come out": [secret(key) for key in _ripe_secrets(world)[:_MOST]],
        "Open threads, the most urgent first": [thread_line(world, thread) for thread in world.open_threads[:_MOST]],
        "The latest scenes": [f"{heading_of(row)}: {row['summary']}" for row in world.told[-_MOST:] if row["summary"]],
        "How the last scene ended": list(islice(closing_paragraphs(last), 3))[::-1],
    }
