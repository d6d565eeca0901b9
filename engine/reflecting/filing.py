"""What every reflection needs: a model that is up to it, the poetics, and a file for the result."""

import re

from storygraph.engine.brief.briefing import poetics_for
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Work
from storygraph.engine.models.calls import Models
from storygraph.engine.planning.papers import plain
from storygraph.engine.planning.proposals import one_line
from storygraph.engine.prompts.templates import render
from storygraph.engine.writing.appraisal import file_away as file_away
from storygraph.schema.settings import Role


def require_capable(models: Models, role: Role, task: str) -> None:
    if models.is_try_out(role):
        raise BadInput(
            f"The local try-out model is too small to {task}. Set a provider's API key, or choose a model with "
            "--model: `ollama:NAME` and `manual` need no key."
        )


def poetics_of(models: Models) -> str:
    """As a writer is given them."""
    return poetics_for(models.folder, models.settings)


def as_text(words: str) -> str:
    """One paragraph of Markdown, which can hold no heading, tag, link or image."""
    return re.sub(r"<|(?<=\])[(\[:]", r"\\\g<0>", plain(one_line(words)))


def page(template: str, **inputs: object) -> str:
    return render(template, text=as_text, **inputs) + "\n"


def tell_of_misquotes(count: int) -> Work[None]:
    if count:
        notes = "One note is" if count == 1 else f"{count} notes are"
        yield Notice(f"{notes} left out, for quoting words that are not in the prose.")
