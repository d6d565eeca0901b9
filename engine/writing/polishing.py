"""The polisher: a last pass over the wording of a chapter or a scene.

It costs one call, and a short second one that compares each touch with what it replaces. No scene is read again: the
facts files stay as they are, and a touch that they would not survive is dropped.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from storygraph.engine.brief.briefing import poetics_for
from storygraph.engine.craft.guard import slips_in
from storygraph.engine.errors import AllowanceSpent, BadInput, ModelFailed
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.terms import Terms
from storygraph.engine.plain_text import counted
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.changes import commit
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import ATTRIBUTION, read_text, text_of
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.reviews import following, load_review, review_file, scenes_of
from storygraph.engine.record.story import Scene, prose_digest
from storygraph.engine.writing.admitting import attributed
from storygraph.engine.writing.appraisal import context_for, file_away, is_scorable
from storygraph.engine.writing.critic import MOST_SLIPS_TOLD, why_no_answer
from storygraph.engine.writing.drafts import is_a_models, note_patch
from storygraph.engine.writing.guarding import scenes_named
from storygraph.engine.writing.sheets import sheet_text
from storygraph.engine.writing.sifting import MOST_PATCHES, Sieve
from storygraph.engine.writing.trial import new_findings, refresh_notes
from storygraph.schema.critic import Change, Comparisons, Polish
from storygraph.schema.settings import Preset

_CONTEXT = 160  # characters on each side of a touch


@dataclass(frozen=True)
class Polished:
    changes: dict[str, list[Change]] = field(default_factory=dict)  # by scene, whether made or dropped
    files: tuple[str, ...] = ()  # of the scenes that were changed

    @property
    def sentence(self) -> str:
        changes = [change for changes in self.changes.values() for change in changes]
        made = sum(not change.dropped for change in changes)
        if not changes:
            return "The polisher found nothing to change."
        return f"The polisher made {made} of its {counted(len(changes), 'change')}."

    def as_json(self) -> dict[str, Any]:
        changes = [{"scene": scene, **one.model_dump()} for scene, all_ in self.changes.items() for one in all_]
        return {"changes": changes, "files": self.files}


def has_polisher(models: Models, preset: Preset) -> bool:
    is_try_out = models.is_try_out("writer") or models.is_try_out("critic")
    return models.settings.writing.polisher and preset != "fast" and not is_try_out


def polish(folder: Path, named: str = "", model: str | None = None, terms: Terms | None = None) -> Work[Polished]:
    """A chapter, a scene, or else the last chapter. Being asked for, it touches the author's prose as well."""
    with sole_writer(folder):
        graph = open_graph(folder)
        story, models = graph.story, Models(folder, graph.story.settings, model, terms)
        if not story.scenes:
            raise BadInput("The manuscript is empty, so there is nothing to polish.")
        scenes = scenes_named(story, named or str(next(reversed(story.scenes.values())).chapter))
        if not (scenes := [scene for scene in scenes if scene.prose.strip()]):
            raise BadInput("That has no prose to polish.")
        if models.is_try_out("critic"):
            raise BadInput(f"{models.name('critic')} is a try-out, and cannot polish. Name another model with --model.")
        polished = yield from _polish(graph, _sieves(graph, scenes), models)
        if polished.files:
            yield from refresh_notes(folder)
        return polished


def polish_chapter(chapter: int, models: Models, preset: Preset) -> Work[None]:
    """In a run, where it leaves the author's prose alone, and its failure stops nothing."""
    if not has_polisher(models, preset):
        return
    graph = open_graph(models.folder)
    language, whole = graph.story.settings.language, scenes_of(graph.story, chapter)
    scenes = [scene for scene in whole if is_scorable(scene.prose, language) and is_a_models(graph.folder, scene)]
    sieves = _sieves(graph, scenes)
    if not sieves or (preset == "budget" and not any(slips_in(one.prose, one.context) for one in sieves.values())):
        return
    try:
        polished = yield from _polish(graph, sieves, models)
    except (ModelFailed, AllowanceSpent) as failure:
        why = why_no_answer("the polisher", failure)
        note = f"Chapter {chapter} is saved unpolished, as {why}. `storygraph polish {chapter}` tries again."
        yield from file_away(graph.folder, _report_file(f"{chapter:02}"), f"# The polisher\n\n{note}\n")
        yield Notice(note)
        return
    for scene, changes in polished.changes.items():
        yield from (Notice(f"{scene}: {change.sentence}") for change in changes)
    yield Notice(polished.sentence)


def _sieves(graph: StoryGraph, scenes: Sequence[Scene]) -> dict[str, Sieve]:
    def sieve(scene: Scene) -> Sieve:
        page = Page(scene.prose)
        fixed = [quote for quote in dict.fromkeys(_quotes_in(scene.facts.as_written())) if page.find(quote)]
        return Sieve(
            graph.story, scene.id, scene.prose, context_for(graph.folder, graph.story, scene.id, scene.prose), fixed
        )

    return {scene.id: sieve(scene) for scene in scenes}


def _quotes_in(part: object) -> Iterator[str]:
    if isinstance(part, dict) and isinstance(part.get("quote"), str):
        yield part["quote"]
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _quotes_in(inner)


def _polish(graph: StoryGraph, sieves: Mapping[str, Sieve], models: Models) -> Work[Polished]:
    story, by = graph.story, models.name("critic")
    first = story.scenes[next(iter(sieves))]
    is_chapter = len(sieves) > 1 or len(scenes_of(story, first.chapter)) == 1
    what = f"chapter {first.chapter}" if is_chapter else f"{first.place} {first.id}"
    yield Step("polish", f"{what}, by {by}")
    poetics = poetics_for(graph.folder, story.settings)
    system = render("polish-system", settings=story.settings, poetics=poetics, most=MOST_PATCHES)
    shown = [
        (story.scenes[key], slips_in(sieve.prose, sieve.context)[:MOST_SLIPS_TOLD], sieve.fixed)
        for key, sieve in sieves.items()
    ]
    answer = yield from models.ask(Request("critic", f"polish {what}", system, render("polish", scenes=shown)), Polish)
    ids = {story.scenes[key].place: key for key in sieves}
    changes: dict[str, list[Change]] = {}
    for touch in answer.touches:
        key = ids.get(touch.scene, touch.scene.strip("`"))
        change = Change(old=touch.old, new=touch.new, why=touch.why)
        changes.setdefault(key, []).append(change if key in sieves else change.refused("it was given no such scene"))
    changes |= {key: sieves[key].sift(changes[key]) for key in changes if key in sieves}
    yield from _compare(changes, sieves, models, what)
    files = _checked(graph, changes, sieves)
    polished = Polished(changes, tuple(file for file in files if file.startswith("manuscript/")))
    lines = "".join(f"- `{key}`: {change.sentence}\n" for key in changes for change in changes[key])
    report = f"# The polisher on {what}\n\nBy {by}. {polished.sentence}\n\n{lines}".rstrip() + "\n"
    report_file = _report_file(f"{first.chapter:02}" if is_chapter else first.id)
    if files:
        commit(
            graph.folder, f"polish {what}", {**files, **_upkeep(graph, first.chapter, files, by), report_file: report}
        )
    else:
        yield from file_away(graph.folder, report_file, report)
    return polished


def _compare(changes: dict[str, list[Change]], sieves: Mapping[str, Sieve], models: Models, what: str) -> Work[None]:
    """Drops each change that a second reading does not pass as the same in fact."""
    places = [(key, at) for key in changes for at, change in enumerate(changes[key]) if not change.dropped]
    if not places:
        return
    yield Step("polish", f"{len(places)} to compare, for a change of fact")
    prompt = render("compare", pairs=[_in_context(sieves[key].prose, changes[key][at]) for key, at in places])
    request = Request("critic", f"compare {what}", render("compare-system"), prompt)
    answer = yield from models.ask(request, Comparisons)
    for number, (key, at) in enumerate(places, 1):
        verdicts = [one for one in answer.comparisons if one.pair == number]
        if differing := next((one for one in verdicts if not one.same_facts), None):
            detail = f" ({differing.difference.rstrip('.')})" * bool(differing.difference)
            changes[key][at] = changes[key][at].refused(f"it changes a fact{detail}")
        elif not verdicts:
            changes[key][at] = changes[key][at].refused("the comparison passed it over")
    # Each was measured on top of the others, of which some may now be gone.
    changes |= {key: sieves[key].sift(changes[key]) for key in changes if key in sieves}


def _in_context(prose: str, change: Change) -> tuple[str, str]:
    page = Page(prose)
    start, end = page.find(change.old) or (0, 0)
    before, after = page.text[max(start - _CONTEXT, 0) : start], page.text[end : end + _CONTEXT]
    old, new = (" ".join(f"…{before}{middle}{after}…".split()) for middle in (page.text[start:end], change.new))
    return old, new


def _checked(graph: StoryGraph, changes: dict[str, list[Change]], sieves: Mapping[str, Sieve]) -> dict[str, str]:
    """The files to save. A scene that would bring a finding has its changes dropped."""
    # A call takes minutes, in which the author may have edited the story.
    now, files = open_graph(graph.folder), dict[str, str]()
    for key in (key for key in changes if any(not change.dropped for change in changes[key])):
        new = _files_of(graph, graph.story.scenes[key], sieves[key].applied(changes[key]))
        if any(now.files.get(file) != graph.files.get(file) for file in new):
            why_not = "you edited the scene meanwhile"
        elif findings := new_findings(now, files | new):
            why_not = f"the polished scene has a new {findings[0].severity} ({findings[0].message.rstrip('.')})"
        else:
            files |= new
            continue
        changes[key] = [change.refused(why_not) for change in changes[key]]
    return files


def _files_of(graph: StoryGraph, scene: Scene, prose: str) -> dict[str, str]:
    """A scene that was read is still read."""
    if not (scene.sheet and scene.facts.read) or scene.edited:
        return {scene.file: prose}
    read, file = scene.facts.read.model_copy(update={"prose": prose_digest(prose)}), scene.sheet.file
    sheet = scene.facts.model_copy(update={"read": read})
    return {scene.file: prose, file: sheet_text(sheet, scene.facts, file, text_of(graph.files[file], file))}


def _upkeep(graph: StoryGraph, chapter: int, files: Mapping[str, str], by: str) -> dict[str, str]:
    """The credit; and the review's digest, since its summary still tells of the chapter."""
    folder, scenes, credit = graph.folder, scenes_of(graph.story, chapter), None
    for scene in (scene for scene in scenes if scene.file in files):
        credit = attributed(folder, scene.place, scene.id, f"polished by {by}", credit)
        note_patch(folder, scene, files[scene.file])
    kept = {ATTRIBUTION: credit} if credit else {}
    if (review := load_review(folder, chapter)) and (new := following(review, graph.story, chapter, files)) != review:
        file = review_file(chapter)
        kept[file] = rewritten(new, file, read_text(folder, file))
    return kept


def _report_file(name: str) -> str:
    return f"critiques/polish-{name}.md"
