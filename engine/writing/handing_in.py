"""A scene that an agent has written and read itself. It meets the sanity, the audit and the trial that a model's do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from storygraph.engine.brief.world import world_at
from storygraph.engine.craft.learning import learn
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.shapes import M
from storygraph.engine.planning.next_scene import free_id
from storygraph.engine.prompts.templates import render
from storygraph.engine.reading.dossier import make_dossier
from storygraph.engine.reading.readers import sure_facts
from storygraph.engine.reading.sanity import require_quotes
from storygraph.engine.record.changes import changes_made
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.slots import Slot, at_the_end, next_planned
from storygraph.engine.record.story import Story, prose_digest
from storygraph.engine.writing.admitting import Outcome, Tried, admit, try_draft, turn_away
from storygraph.engine.writing.drafts import AGENT, Draft, Run
from storygraph.engine.writing.patching import patched
from storygraph.engine.writing.syncing import to_read
from storygraph.engine.writing.tidying import tidy
from storygraph.schema.facts import HeldFact
from storygraph.schema.fields import to_id
from storygraph.schema.plan import PlannedScene
from storygraph.schema.replies import Patch, Reading
from storygraph.schema.settings import Role, Settings

# Ten times the longest scene that a plan may ask for.
MOST_CHARACTERS = 1_200_000
_DROPPED = "Sanity dropped "

Saving = Literal["if_clean", "despite_warnings", "no"]


@dataclass(frozen=True)
class Submission:
    scene: str
    reading: Reading
    prose: str = ""  # without it, the draft that waits
    patches: Sequence[Patch] = ()
    new_chapter: bool = False  # for a scene that is not planned
    agent: str = ""


@dataclass(frozen=True)
class Omission:
    """Someone dead whom the prose names, where the facts do not show the checker what they do."""

    who: str
    line: int
    quote: str
    message: str
    blocks: bool


@dataclass(frozen=True)
class HandedIn:
    outcome: Outcome
    dropped: list[str]
    held: tuple[HeldFact, ...]
    omissions: list[Omission]


class _Agent(Models):
    """In the place of every model, with its one answer already given, so that nothing is sent or paid for."""

    def __init__(self, folder: Path, settings: Settings, submission: Submission) -> None:
        super().__init__(folder, settings, "manual")
        self._submission = submission

    def name(self, role: Role) -> str:
        return AGENT + (to_id(self._submission.agent) or "unnamed")

    def ask(self, request: Request, shape: type[M], check: Callable[[M], None] | None = None) -> Work[M]:
        yield from ()
        if not isinstance(reading := self._submission.reading, shape):
            raise BadInput(f"A draft that is handed in has no answer for the step '{request.purpose}'.")
        return reading


def slot_for(story: Story, scene: str = "", new_chapter: bool = False) -> Slot:
    """The next planned scene, or one at the end. Naming it keeps a repeated request from writing the one after."""
    key = to_id(scene)
    if written := story.scenes.get(key):
        raise BadInput(f"'{key}' is already in the manuscript, as {written.file}. Ask for the next scene's brief.")
    if slot := next_planned(story):
        if key not in ("", slot.scene.id):
            raise BadInput(f"The next planned scene is '{slot.scene.id}', so it must be written before '{key}'.")
        return slot
    free = free_id(story, key or f"scene-{len(story.scenes) + 1}")
    if key not in ("", free):
        raise BadInput(f"'{key}' cannot be a new scene's id, as it is taken or too long. '{free}' is free.")
    return at_the_end(story, PlannedScene(id=free), new_chapter)


def reading_guide(graph: StoryGraph, slot: Slot, names: str = "") -> str:
    """What a model reader is told, without the scene. `names` stands in for prose that has not been handed in."""
    planned, sheet = slot.scene, slot.blank_sheet(graph.story)
    with world_at(graph, slot) as world:
        cast = [world.name(world.story.cast.ids[key]) for key in planned.cast]
        about = "\n\n".join([*cast, planned.goal, names, Draft(graph.folder, slot).prose()])
        dossier = make_dossier(world, about, sheet)
    known = render("read", dossier=dossier, prose="").rpartition("# The scene to read")[0]
    return f"{render('read-system', settings=graph.story.settings)}\n\n{known}".strip()


def hand_in(folder: Path, submission: Submission, saving: Saving = "if_clean") -> Work[HandedIn]:
    """What is not saved waits under drafts/. An error, or a dead person left out of the facts, always stops it."""
    with sole_writer(folder):
        graph = open_graph(folder)
        draft = Draft(folder, slot_for(graph.story, submission.scene, submission.new_chapter))
        prose, agent = _prose_of(submission, draft, graph.story), _Agent(folder, graph.story.settings, submission)
        if behind := to_read(graph):
            scenes = ", ".join(behind[:5]) + ", …" * (len(behind) > 5)
            yield Notice(f"Unread or edited, and so not fully checked against: {scenes}. `storygraph sync` reads them.")
        # Its facts go too: a reading is otherwise merged with the last, and what was held back would stay held.
        draft.put_away()
        draft.save_prose(prose)
        yield from learn(folder)
        slot = draft.slot
        run = Run(name=slot.scene.id, changes=changes_made(folder), slot=slot, writer=agent.name("writer"))
        run.prose = prose_digest(prose)
        run.save(folder)
        dropped: list[str] = []
        tried = yield from _noting_drops(try_draft(draft, run, "model", agent), dropped)
        omissions = _omissions(tried, slot)
        is_barred = tried.errors or any(omission.blocks for omission in omissions)
        is_clean = not (tried.findings or dropped or tried.sheet.held or omissions)
        if is_barred or saving == "no" or (saving == "if_clean" and not is_clean):
            outcome = turn_away(draft, run, tried, agent)
        else:
            outcome = yield from admit(draft, run, tried, agent)
        return HandedIn(outcome, dropped, tried.sheet.held, omissions)


def _prose_of(submission: Submission, draft: Draft, story: Story) -> str:
    if len(submission.prose) + sum(len(patch.new) for patch in submission.patches) > MOST_CHARACTERS:
        raise BadInput(f"A scene has at most {MOST_CHARACTERS:,} characters. Split this one.")
    prose = tidy(submission.prose, story) if submission.prose.strip() else draft.prose()
    if not prose.strip():
        raise BadInput(f"There is no prose: give the scene's text, as no draft of it waits in {draft.file}.")
    try:
        prose = patched(Page(prose), submission.patches) if submission.patches else prose
        require_quotes(Page(prose), submission.reading)
    except ValueError as error:
        raise BadInput(f"{error} Nothing was changed.") from None
    return prose


def _noting_drops(work: Work[Tried], dropped: list[str]) -> Work[Tried]:
    while True:
        try:
            event = next(work)
        except StopIteration as stop:
            tried: Tried = stop.value
            return tried
        if isinstance(event, Notice) and event.text.startswith(_DROPPED):
            dropped.append(event.text.removeprefix(_DROPPED))
        else:
            yield event


def _omissions(tried: Tried, slot: Slot) -> list[Omission]:
    """A writer who is also the reader may be blind to the same slip twice, and the audit is sure only of speech."""
    with world_at(tried.graph, slot, tried.sheet.entities) as world:
        story, gone = world.story, set(world.gone)
        named = [key for key in world.named_in(tried.prose) if key in gone and story.cast[key].kind == "character"]
        lines = tried.prose.split("\n")
        firsts = {key: next((n for n, line in enumerate(lines) if key in world.named_in(line)), 0) for key in named}
    if not named:
        return []
    sheet, page, omissions = tried.sheet, Page(tried.prose), []
    speakers = {cue.who: cue.quote or "" for cue in sure_facts(story, tried.prose, gone) if cue.fact == "acts"}
    for key in named:
        facts = [fact for fact in sheet.facts if key in (entity for _, entity, _ in fact.references())]
        shown = any(fact.fact in ("acts", "revives") and not (fact.mode or fact.past) for fact in facts)
        name = story.cast.names[key]
        if not facts:
            message = (
                f"{name} is dead, and no fact names them. Record `mentioned` if they are only spoken of, "
                "or `acts` if they do or say anything."
            )
            omissions.append(Omission(key, firsts[key] + 1, lines[firsts[key]].strip()[:300], message, True))
        elif key in speakers and not (shown and sheet.mode == "real") and (span := page.find(speakers[key])):
            message = f"{name} is dead, and seems to speak here. The facts say that it is not real or not now: be sure."
            omissions.append(Omission(key, page.line(span.start), speakers[key], message, False))
    return omissions
