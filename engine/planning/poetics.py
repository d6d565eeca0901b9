"""Drafting POETICS.md from the premise."""

from itertools import islice

from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.planning import papers
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.folder import POETICS
from storygraph.engine.record.loading import current_story
from storygraph.schema.groundwork import Poetics

PROPOSED = "POETICS.proposed.md"
_SAMPLE_CHARACTERS = 6_000


def draft_poetics(models: Models, instruction: str = "", again: bool = False) -> Work[list[str]]:
    """Poetics that the author has written or edited stay, and a new draft goes beside them."""
    folder, manner = models.folder, models.settings.book.manner
    earlier = papers.paper_text(folder, POETICS)
    if earlier and not again:
        return (yield from papers.already_made(POETICS, instruction))
    papers.require_planner(models, POETICS)
    yield Step("poetics", f"by {models.name('planner')}")

    def require_manner(answer: Poetics) -> None:
        if manner and not answer.manner:
            raise ValueError(f"`manner` is empty. Describe how {manner} writes, or say that you do not know the work.")

    def is_authors() -> bool:
        return bool(papers.paper_text(folder, POETICS)) and not papers.is_as_drafted(folder, POETICS)

    system = papers.system_prompt(models, "draft-poetics")
    scenes = current_story(folder).scenes.values()
    opening = "\n\n".join(scene.prose.strip() for scene in islice(scenes, 3))[:_SAMPLE_CHARACTERS]
    sources = {"How the book begins. The poetics must keep to this manner": opening}
    prompt = render("groundwork", task="Draft the poetics.", sources=sources, earlier=earlier, instruction=instruction)
    take = papers.take_of(folder, PROPOSED if is_authors() else POETICS)
    answer = yield from models.ask(Request("planner", "poetics", system, prompt, take=take), Poetics, require_manner)
    # Asked again, since the author may have written them while the model answered.
    file = PROPOSED if is_authors() else POETICS
    if file == PROPOSED:
        yield Notice(f"{POETICS} has your own words, so it stays. Copy what you like from {PROPOSED}.")
    text = render("poetics-file", poetics=answer, manner=manner, plain=papers.plain)
    return papers.save(folder, POETICS, {file: f"{text}\n"}, {file: f"drafted by {models.name('planner')}"})
