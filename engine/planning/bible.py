"""Building the bible on the seed, around what the author has already written in it."""

from dataclasses import dataclass
from importlib.resources import files as package_files
from pathlib import Path

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.planning import papers
from storygraph.engine.planning.enrolling import Enrolment
from storygraph.engine.planning.plots import chosen_plot
from storygraph.engine.planning.seed import seed_text
from storygraph.engine.planning.standing import standing_bible, standing_cast
from storygraph.engine.planning.structures import measure_of
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import BIBLE, PLOTS, POETICS, SETTINGS, read_text
from storygraph.engine.record.story import Story
from storygraph.schema.groundwork import DraftBible

_MOST_FINDINGS = 8


@dataclass(frozen=True)
class _Built:
    text: str
    mended: list[str]


def build_bible(models: Models, instruction: str = "", again: bool = False) -> Work[list[str]]:
    """`again` replaces what a model built, but for what the author has edited and what the plan or a scene names."""
    folder = models.folder
    if papers.is_bible_built(folder) and not again:
        return (yield from papers.already_made(BIBLE, instruction))
    papers.require_planner(models, BIBLE)
    graph = open_graph(folder)
    # A broken rule of the story's own would otherwise be met only once the answer is paid for.
    ConstraintChecker(graph).require_sound_rules()
    story = graph.story
    sources = {"The poetics": papers.paper_text(folder, POETICS), **_basis(folder, story), **standing_cast(folder)}
    yield Step("bible", f"by {models.name('planner')}")
    earlier = _last_version(folder, story, instruction)
    prompt = render("groundwork", task="Build the bible.", sources=sources, earlier=earlier, instruction=instruction)
    system = papers.system_prompt(models, "bible")
    request = Request("planner", "bible", system, prompt, take=papers.take_of(folder, BIBLE))
    tries: list[_Built] = []
    yield from models.ask(request, DraftBible, lambda answer: tries.append(_built(folder, answer)))
    yield from (Notice(f"In the bible, {mend}.") for mend in tries[-1].mended)
    return papers.save(folder, BIBLE, {BIBLE: tries[-1].text}, {BIBLE: f"{papers.BUILT} {models.name('planner')}"})


def _last_version(folder: Path, story: Story, instruction: str) -> str:
    """Whole if it is to be revised, and in outline if it is only to be avoided."""
    kept = {entry.id for entry in standing_bible(folder, story).entities}
    replaced = [entry for entry in story.bible.content.entities if entry.id not in kept]
    if replaced and instruction.strip():
        return rewritten(story.bible.content, BIBLE).strip()
    return "\n".join(f"- {entry.name} ({entry.kind}). {entry.description or ''}".strip() for entry in replaced)


def _basis(folder: Path, story: Story) -> dict[str, str]:
    if seed := seed_text(folder):
        return {"The seed": seed}
    if papers.paper_text(folder, PLOTS):
        return {"The chosen plot": chosen_plot(folder).text}
    if not (story.settings.premise or story.scenes):
        raise BadInput(f"The bible has nothing to build on. Run `storygraph seed`, or set `premise` in {SETTINGS}.")
    return {}


def _built(folder: Path, answer: DraftBible) -> _Built:
    """The files are read afresh, as the author may have edited them while the model answered."""
    graph = open_graph(folder)
    text, standing = read_text(folder, BIBLE), standing_bible(folder, graph.story)
    around = graph.premised({BIBLE: rewritten(standing, BIBLE)}).story
    enrolment = Enrolment(around, answer, measure_of(folder, graph.story))
    # The starter's commented examples would give a second `entities` to whoever tried them.
    if text == (package_files("storygraph.engine.record") / "starter" / BIBLE).read_text(encoding="utf-8"):
        text = ""
    text = rewritten(enrolment.bible, BIBLE, text if text.strip() else render("bible-file"))
    try:
        findings = ConstraintChecker(graph).added_by({BIBLE: text})
    except BadInput as error:
        raise ValueError(f"This bible would not load: {error.cause}") from None
    if findings:
        raise ValueError(" ".join(f"{found.rule}: {found.message}" for found in findings[:_MOST_FINDINGS]))
    return _Built(text, enrolment.mended)
