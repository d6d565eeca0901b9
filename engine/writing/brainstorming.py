"""An optional call before a draft: three ways to play the scene, of which the writer is given the best."""

from storygraph.engine.brief.briefing import Brief
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.length import estimate_tokens
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.story import Story
from storygraph.engine.writing.drafts import Draft, Run
from storygraph.schema.reviews import Brainstorm

_MOST_TOKENS = 500


def brainstorm(story: Story, brief: Brief, draft: Draft, run: Run, models: Models) -> Work[str]:
    scene = draft.slot.scene.id
    yield Step("ideas", f"for {scene}, by {models.name('planner')}")
    system = render("approaches-system", settings=story.settings, poetics=brief.poetics)
    request = Request("planner", "brainstorm", system, render("approaches", brief=brief.prompt), scene, run.take)
    answer = yield from models.ask(request, Brainstorm, _require_choice)
    return " ".join(answer.approaches[answer.best - 1].idea.split())


def keep_approach(draft: Draft, run: Run, answer: Work[str]) -> Work[None]:
    run.approach = yield from answer
    run.save(draft.folder)
    yield Notice(f"The approach to {draft.slot.scene.id}: {run.approach}")


def _require_choice(answer: Brainstorm) -> None:
    if not 1 <= answer.best <= len(answer.approaches):
        raise ValueError("`best` is the number of one of the approaches, counted from 1.")
    if not 0 < estimate_tokens(answer.approaches[answer.best - 1].idea) <= _MOST_TOKENS:
        raise ValueError("Give each `idea` in two to four sentences.")
