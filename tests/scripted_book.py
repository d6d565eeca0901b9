"""A planned book of any length, and a server that answers each of a run's questions by its kind."""

import random
import re
import threading
import time
from collections import defaultdict

from scripted_server import Reply, ScriptedServer
from stories import lay_out

REVIEW = {"summary": "The ledger stays lost.", "tension": 5, "pacing": "on plan"}
WORDS = re.findall(r"\w+", "wheel water flour sack rain lamp stair bread weir stone rope cart hill frost cold slow")
_KINDS = {"facts": "read", "pacing": "review", "passage": "bridge", "approaches": "brainstorm"}


def planned_book(folder, chapters, scenes, settings="", **more):
    """Scene 2 of chapter 1 is `s1-2`. The chapters are locked, so that no planner adds to them."""

    def planned(key):
        return {"id": key, "goal": f"Ada searches room [{key}].", "pov": "ada", "cast": ["ada", "bram"]}

    plan = [
        {"number": chapter, "locked": True, "scenes": [planned(f"s{chapter}-{n}") for n in range(1, scenes + 1)]}
        for chapter in range(1, chapters + 1)
    ]
    return lay_out(folder, plan=plan, settings=f'model = "openai:scripted"\n{settings}', **more)


def prose_of(scene, words=40):
    """Unlike that of any other scene."""
    chosen = random.Random(scene).choices(WORDS, k=words)
    lines = (" ".join(chosen[at : at + 40]).capitalize() + "." for at in range(0, words, 40))
    return "\n\n".join([f"Ada opened door {scene[1:].replace('-', '/')}.", *lines, "Bram shrugged."]) + "\n"


class ScriptedBook(ScriptedServer):
    """`special[kind, subject]` holds replies to give first. A subject is a scene's id, or a chapter's number."""

    def __init__(self, delay=0.0, words=40):
        super().__init__()
        self.delay, self.words = delay, words
        self.special = defaultdict(list)
        self.asked = []  # kind, subject and prompt
        self.meeting = {}  # by kind, a barrier at which requests wait for one another
        self._lock = threading.Lock()

    def kinds(self):
        return [kind for kind, _, _ in self.asked]

    def prompts(self, kind, subject):
        return [prompt for *about, prompt in self.asked if about == [kind, subject]]

    def next_reply(self, request):
        prompt = "\n".join(message["content"] for message in request["messages"][:2])
        shape = request.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties")
        kind = next((_KINDS[key] for key in shape if key in _KINDS), "other") if shape else "draft"
        subject = subject_of(kind, prompt)
        with self._lock:
            self.asked.append((kind, subject, prompt))
        if kind in self.meeting:
            self.meeting[kind].wait(10)
        time.sleep(self.delay)
        if kind == "other":
            return super().next_reply(request)
        reply = (self.special[kind, subject] or [usual_reply(kind, subject, self.words)]).pop(0)
        return reply if isinstance(reply, Reply) else Reply(reply)


def subject_of(kind, prompt):
    if kind == "review":
        return int(re.search(r"planned for chapter (\d+)", prompt)[1])
    if kind in ("read", "bridge"):
        return "s{}-{}".format(*re.findall(r"Ada opened door (\d+)/(\d+)", prompt)[-1])
    place = re.search(r"Chapter: (\d+).*, scene (\d+)", prompt)
    return place and f"s{place[1]}-{place[2]}"


def usual_reply(kind, subject, words=40):
    if kind == "draft":
        return prose_of(subject, words)
    if kind == "read":
        return reading_of(subject)
    if kind == "bridge":
        return {"passage": "An hour went by."}
    if kind == "review":
        return REVIEW | {
            "summary": f"The ledger stays lost through part {subject}.",
            "arc_summary": "Nothing is found.",
        }
    ideas = [{"idea": idea, "risk": "It may be slight."} for idea in ("Begin at the door.", "Begin in the dark.")]
    return {"approaches": ideas, "best": 2}


def reading_of(scene, *facts, **more):
    acts = [
        {"fact": "acts", "who": "ada", "quote": prose_of(scene).partition("\n")[0]},
        {"fact": "acts", "who": "bram", "quote": "Bram shrugged."},
    ]
    return {"summary": f"Ada finds nothing behind door {scene[1:]}.", "facts": [*acts, *facts], **more}
