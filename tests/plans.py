"""What a planner might answer, and the planning steps run in process."""

import yaml
from stories import lay_out

from storygraph.engine.events import Notice
from storygraph.engine.models.calls import Models
from storygraph.engine.record.loading import load_settings

SALE = {"id": "sale", "kind": "thread", "name": "Who will buy the mill"}
SOUND = {"objections": []}


def book(folder, *scenes, chapters=3, more="", language="en", **parts):
    settings = f'language = "{language}"\nmodel = "openai:scripted"\n[book]\n{more}\n'
    return lay_out(folder, *scenes, settings=settings + (f"chapters = {chapters}\n" if chapters else ""), **parts)


def arc(first, last, **more):
    about = {"name": f"From {first}", "goal": "The mill changes hands.", "tone": "dry", "tension": [2, 8]}
    return {"first": first, "last": last, **about, **more}


def outline(*arcs):
    return {"arcs": list(arcs)}


def draft(key, *facts, **more):
    return {"id": key, "goal": f"Ada wants {key}.", "pov": "ada", "cast": ["ada"], "facts": list(facts), **more}


def chapter(number, *scenes, **more):
    scenes = scenes or [draft(f"s{number}-{n}") for n in (1, 2)]
    return {"number": number, "title": f"Part {number}", "goal": f"Aim {number}.", "scenes": list(scenes), **more}


def chapters(*given, new=()):
    return {"chapters": [chapter(one) if isinstance(one, int) else one for one in given], "new": list(new)}


def step(function, folder, provider, *replies, notices=None, **arguments):
    """Its result. Every reply must be asked for."""
    provider.replies += replies
    work = function(Models(folder, load_settings(folder)), **arguments)
    while True:
        try:
            event = next(work)
        except StopIteration as stop:
            assert provider.replies == []
            return stop.value
        if notices is not None and isinstance(event, Notice):
            notices.append(event.text)


def plan_of(folder):
    return yaml.safe_load((folder / "plan.yaml").read_text(encoding="utf-8"))


def ids_of(folder):
    return {one["number"]: [scene["id"] for scene in one.get("scenes", ())] for one in plan_of(folder)["chapters"]}
