"""A run, called as a front end calls it."""

import json
from contextlib import closing

from scripted_book import subject_of, usual_reply

from storygraph.engine.models.calls import Models
from storygraph.engine.models.terms import Terms
from storygraph.engine.record.loading import load_settings
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.writing.running import write_chapters


def go(folder, events=None, until=None, model=None, terms=None, **options):
    """Returns the outcome, or None if it was broken off at the first event for which `until` is true."""
    models = Models(folder, load_settings(folder), model, Terms(**(terms or {})))
    with sole_writer(folder), closing(write_chapters(models, **options)) as work:
        while True:
            try:
                event = next(work)
            except StopIteration as stop:
                return stop.value
            if events is not None:
                events.append(event)
            if until and until(event):
                return None


def written(folder):
    return [path.stem.split("-", 2)[2] for path in sorted(folder.glob("manuscript/*.md"))]


def answer_prompts(folder):
    """Answers every `manual` prompt that waits, and returns their kinds."""
    kinds = []
    for prompt in sorted(folder.glob("manual/*.prompt.md")):
        stem = prompt.name.removesuffix(".prompt.md")
        if not any(folder.glob(f"manual/{stem}.answer.*")):
            kind = next(kind for kind in ("draft", "read", "bridge", "review", "brainstorm") if kind in stem)
            reply = usual_reply(kind, subject_of(kind, prompt.read_text()))
            answer = prompt.with_name(f"{stem}.answer.{'md' if kind == 'draft' else 'json'}")
            answer.write_text(reply if kind == "draft" else json.dumps(reply))
            kinds.append(kind)
    return kinds
