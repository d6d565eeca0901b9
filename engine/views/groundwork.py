"""The papers from a premise to a plan, as the author reads them before going on."""

from contextlib import suppress
from typing import Any

from storygraph.engine.authoring.book import STAGES, Stage, stages_left
from storygraph.engine.errors import BadInput
from storygraph.engine.planning.papers import paper_text
from storygraph.engine.planning.plots import chosen_plot, plots_in
from storygraph.engine.planning.structures import last_written
from storygraph.engine.record.folder import BIBLE, PLAN, PLOTS, POETICS, SEED
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.titles import title_of
from storygraph.engine.views.typesetting import typeset_paper

FILES: dict[Stage, str] = {"poetics": POETICS, "plots": PLOTS, "seed": SEED, "bible": BIBLE, "plan": PLAN}
_CHAPTERS_AHEAD = 12
_OF_A_KIND = 30


def stages_of(sight: Sight) -> list[dict[str, Any]]:
    """A stage that is `left` is one that `storygraph new` would make. It may have something to show even so."""
    folder, story = sight.graph.folder, sight.graph.story
    left = stages_left(folder, story)
    has = {
        **{stage: bool(paper_text(folder, file)) for stage, file in FILES.items() if file.endswith(".md")},
        "bible": bool(story.bible.content.entities),
        "plan": bool(story.plan.arcs or story.plan.chapters),
    }
    return [{"stage": stage, "file": FILES[stage], "made": has[stage], "left": stage in left} for stage in STAGES]


def paper(sight: Sight, stage: Stage) -> dict[str, Any]:
    if stage in ("poetics", "seed"):
        return {"paragraphs": typeset_paper(paper_text(sight.graph.folder, FILES[stage]))}
    return {"plots": _plots, "bible": _bible, "plan": _plan}[stage](sight)


def _plots(sight: Sight) -> dict[str, Any]:
    folder, chosen = sight.graph.folder, None
    with suppress(BadInput):
        chosen = chosen_plot(folder).number
    plots, rest = plots_in(folder)
    return {
        "plots": [
            {"number": number, "title": title, "paragraphs": typeset_paper(text), "chosen": number == chosen}
            for number, title, text in plots
        ],
        "paragraphs": typeset_paper(rest),
    }


def _bible(sight: Sight) -> dict[str, Any]:
    story = sight.graph.story
    kinds: dict[str, list[dict[str, str | None]]] = {}
    for key in dict.fromkeys(story.cast.ids[entry.id] for entry in story.bible.content.entities):
        entity = story.cast.entities[key]
        kinds.setdefault(entity.kind, []).append({"name": entity.name, "about": entity.description})
    return {"kinds": [{"kind": kind, "count": len(of), "entries": of[:_OF_A_KIND]} for kind, of in kinds.items()]}


def _plan(sight: Sight) -> dict[str, Any]:
    """From the chapter that is being written."""
    story = sight.graph.story
    chapters = sorted(story.plan.chapters, key=lambda chapter: chapter.number)
    reached = last_written(story)
    ahead = [one for one in chapters if one.number > reached or any(s.id not in story.scenes for s in one.scenes)]
    return {
        "arcs": [
            {"name": arc.name, "first": arc.first, "last": arc.last, "goal": arc.goal}
            for arc in story.plan.arcs
            if arc.last >= reached
        ][:_CHAPTERS_AHEAD],
        "chapters": [
            {
                "number": chapter.number,
                "title": chapter.title,
                "goal": chapter.goal,
                "scenes": [
                    {"title": title_of(scene.id), "goal": scene.goal, "written": scene.id in story.scenes}
                    for scene in chapter.scenes
                ],
            }
            for chapter in ahead[:_CHAPTERS_AHEAD]
        ],
        "more": len(ahead[_CHAPTERS_AHEAD:]),
    }
