"""Whether the book is finding new ground or sinking into its genre: measured trends, and a model's reading."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from storygraph.engine.brief.voice import practices
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Step, Work
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.terms import Terms
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.folder import read_text
from storygraph.engine.record.loading import current_story
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.story import Scene
from storygraph.engine.reflecting.filing import file_away, page, poetics_of, require_capable, tell_of_misquotes
from storygraph.engine.reflecting.measures import Trends, trends_of
from storygraph.engine.reflecting.passages import Shown, both_ends, opening, spread
from storygraph.schema.reflections import Course, DriftReading

DRIFT = "critiques/drift.md"
_MOVES_HEADING = "What to try"
_PASSAGES_TOKENS = 8_000
_EARLIER, _LATEST = 6, 3  # scenes whose prose is shown
_EARLIER_SUMMARIES, _LATEST_SUMMARIES, _LINE_TOKENS = 20, 10, 100
_MOST_SIGNS, _MOST_MOVES, _MOST_PRACTICES = 8, 3, 10


@dataclass(frozen=True)
class Sign:
    toward: str
    note: str
    quote: str
    file: str
    line: int


@dataclass(frozen=True)
class Drifted:
    measured: Trends
    text: str
    file: str | None = None  # the figures alone are not filed
    course: Course | None = None
    signs: list[Sign] = field(default_factory=list)
    moves: list[str] = field(default_factory=list)


def drift(
    folder: Path, model: str | None = None, terms: Terms | None = None, measure_only: bool = False
) -> Work[Drifted]:
    story = current_story(folder)
    if not (scenes := [scene for scene in story.scenes.values() if any(map(str.isalnum, scene.prose))]):
        raise BadInput("Nothing is written yet, so there is no drift to read. `storygraph write next` writes a scene.")
    measured = trends_of(story)
    if measure_only:
        return Drifted(measured, page("reflect-trends", measured=measured))
    with sole_writer(folder):
        models = Models(folder, story.settings, model, terms)
        require_capable(models, "critic", "read a book for drift (--measure-only needs no model)")
        chosen = _sample(scenes, _EARLIER, _LATEST)
        passages = {scene.place: both_ends(scene.prose, _PASSAGES_TOKENS // len(chosen)) for scene in chosen}
        shown = Shown({scene.file: scene.prose for scene in reversed(chosen)})
        told = _sample([scene for scene in scenes if scene.facts.summary], _EARLIER_SUMMARIES, _LATEST_SUMMARIES)
        summaries = {scene.place: opening(scene.facts.summary or "", _LINE_TOKENS) for scene in told}
        sources = [opening(practice, _LINE_TOKENS) for practice in practices(folder)[:_MOST_PRACTICES]]

        def require_sound(answer: DriftReading) -> None:
            if not answer.signs:
                raise ValueError("There are no signs. A judgement needs passages that show it.")
            shown.require(sign.quote for sign in answer.signs)

        yield Step("drift", f"{len(chosen)} of {len(scenes):,} scenes, by {models.name('critic')}")
        system = render("reflect-drift-system", settings=story.settings, poetics=poetics_of(models))
        book = {"measured": measured, "total": len(scenes)}
        prompt = render("reflect-drift", summaries=summaries, passages=passages, sources=sources, **book)
        answer = yield from models.ask(Request("critic", "drift", system, prompt), DriftReading, require_sound)
        signs = [
            Sign(s.toward, s.note, at.quote, at.source, at.line) for s in answer.signs if (at := shown.cite(s.quote))
        ]
        yield from tell_of_misquotes(len(answer.signs) - len(signs))
        signs, moves = signs[:_MOST_SIGNS], list(filter(None, answer.moves))[:_MOST_MOVES]
        about = {"read": list(passages), "by": models.name("critic"), "heading": _MOVES_HEADING}
        text = page("reflect-drift-file", answer=answer, signs=signs, moves=moves, **book, **about)
        yield from file_away(folder, DRIFT, text)
        return Drifted(measured, text, DRIFT, answer.course, signs, moves)


def last_reading(folder: Path) -> list[str]:
    """The moves that `drift` last advised, as the author has left them."""
    section = re.search(rf"(?ms)^## {_MOVES_HEADING}$(.*?)(?=^#|\Z)", read_text(folder, DRIFT))
    return re.findall(r"(?m)^[-*] (.+)", section[1])[: 2 * _MOST_MOVES] if section else []


def _sample(scenes: list[Scene], earlier: int, latest: int) -> list[Scene]:
    """The latest all count, since they show where the book is heading."""
    return [*spread(scenes[:-latest], earlier), *scenes[-latest:]]
