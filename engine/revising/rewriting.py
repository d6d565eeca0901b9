"""Drafting a written scene again: briefed as of then, and told what later scenes rely on."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from storygraph.engine.brief.briefing import Brief, make_brief
from storygraph.engine.brief.people import listed
from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.length import length_of
from storygraph.engine.lookup.impact import dependents
from storygraph.engine.lookup.index import Index
from storygraph.engine.lookup.naming import find_scene
from storygraph.engine.models.calls import Models
from storygraph.engine.plain_text import encodable
from storygraph.engine.prompts.templates import render
from storygraph.engine.reading.readers import choose_reader
from storygraph.engine.record.changes import changes_made
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.rewinding import rewound
from storygraph.engine.record.slots import Slot
from storygraph.engine.record.story import Scene, Story, prose_digest
from storygraph.engine.writing.admitting import Outcome
from storygraph.engine.writing.drafting import Desk, carry_on, over_rounds
from storygraph.engine.writing.drafts import REWRITE, Draft, Run, load_run
from storygraph.engine.writing.syncing import catch_up
from storygraph.schema.plan import MAX_WORDS, MIN_WORDS, PlannedScene
from storygraph.schema.settings import Reader

_MOST_RELIED_ON = 30
_MOST_PLACES = 3
_LABELS = {
    "opens": "It opens ",
    "closes": "It closes ",
    "reveals": "It tells the reader ",
}


def rewrite(
    folder: Path,
    named: str,
    instruction: str = "",
    model: str | None = None,
    reader: Reader | None = None,
    anyway: bool = False,
) -> Work[Outcome]:
    """Without an `instruction`, it goes on with the one under way. `anyway` lets it break other scenes."""
    instruction = encodable(instruction).strip()
    with sole_writer(folder):
        graph = open_graph(folder)
        key = find_scene(graph.story, named)
        last = load_run(folder, REWRITE + key)
        if not instruction:
            if not last or last.saved:
                raise BadInput(f'Say what should change, as in: storygraph rewrite {key} "more of it in dialogue"')
            instruction = last.instruction
            yield Notice(f"Going on with the earlier instruction: {instruction}")
        models = Models(folder, graph.story.settings, model)
        reader = choose_reader(models, reader)
        if models.is_try_out("writer"):
            yield Notice(f"{models.name('writer')} is a try-out: it drafts a short, rough scene from the summary.")
        graph = yield from catch_up(graph, models, reader)
        ConstraintChecker(graph).require_sound_rules()
        scene = graph.story.scenes[find_scene(graph.story, key)]
        slot, prose = slot_as_written(graph.story, scene), prose_digest(scene.prose)
        run = Run(name=REWRITE + key, changes=changes_made(folder), instruction=instruction, slot=slot, replaces=prose)
        if last and last.slot and not last.saved and (last.instruction, last.replaces) == (instruction, prose):
            run = last.model_copy(update={"slot": slot}) if last.slot.file == slot.file else run
        desk = Desk(models, reader, _brief, partial(_brief, with_prose=False), anyway)
        return (yield from over_rounds(run, models, carry_on(graph, Draft(folder, slot), run, desk)))


def slot_as_written(story: Story, scene: Scene) -> Slot:
    """The scene as a plan would have put it."""
    sheet, chapter = scene.facts, story.plan.chapter(scene.chapter)
    shown = [fact for fact in sheet.facts if not fact.past]
    length = length_of(scene.prose, story.settings.language)
    planned = PlannedScene(
        id=scene.id,
        pov=sheet.pov,
        cast=tuple(dict.fromkeys(fact.subject for fact in shown if fact.fact == "acts" and not fact.mode)),
        where=sheet.where,
        when=sheet.when,
        reveals=tuple(dict.fromkeys(fact.what for fact in shown if fact.fact in ("revealed", "learns") and fact.what)),
        words=min(max(round(length, -1), MIN_WORDS), MAX_WORDS) if scene.prose.strip() else None,
    )
    title = chapter.title if chapter else None
    return Slot(chapter=scene.chapter, number=scene.number, scene=planned, title=title, written=scene.file)


def _brief(graph: StoryGraph, slot: Slot, instruction: str, try_out: bool, with_prose: bool = True) -> Brief:
    """Aliases and merges have no place in time, so the later scenes are taken away before the brief is made."""
    scene = graph.story.scenes[slot.scene.id]
    then = graph.premised(rewound(graph.story, graph.files, scene.id).files)
    slot = slot_as_written(then.story, then.story.scenes[scene.id])
    if try_out:
        planned = slot.scene.model_copy(update={"goal": scene.facts.summary or ""})
        return make_brief(then, slot.model_copy(update={"scene": planned}), instruction, try_out=True)
    brief = make_brief(then, slot, instruction)
    relied = list(_relied_on(graph, scene))[:_MOST_RELIED_ON]
    prose = scene.prose.strip() if with_prose else ""
    return replace(
        brief, prompt=render("rewrite", brief=brief.prompt, prose=prose, relied=relied, instruction=instruction)
    )


def _relied_on(graph: StoryGraph, scene: Scene) -> Iterator[str]:
    story, ids = graph.story, graph.story.cast.ids
    later = {
        other.id: other
        for other in story.scenes.values()
        if (other.chapter, other.number) > (scene.chapter, scene.number)
    }
    here = [(fact.fact, ids[fact.subject]) for fact in scene.facts.facts]
    acting = {ids[fact.subject] for other in later.values() for fact in other.facts.facts if fact.fact == "acts"}
    if living := [
        who for verb, who in dict.fromkeys(here) if verb == "acts" and who in acting and ("dies", who) not in here
    ]:
        yield f"On stage again later: {listed(story.cast.names[who] for who in living)}."
    # That a name first appears here matters least, so it is the first to be left out.
    for note in sorted(dependents(Index(graph), scene.id), key=lambda note: note.topic == "introduces"):
        if not (places := [cited.numbers for cited in note.evidence if cited.scene in later and cited.numbers]):
            if note.topic in ("closes", "reveals") and later:
                yield f"{_LABELS[note.topic]}{note.says}."
            continue
        more = len(places) - _MOST_PLACES
        where = listed([*places[:_MOST_PLACES], *([f"{more} more"] if more > 0 else [])])
        if note.topic == "introduces" and note.entity:
            yield f"It introduces {story.cast.names[note.entity]}, needed in {where}."
        elif note.topic == "anchors":
            yield f"{where} {note.says}."
        else:
            yield f"{_LABELS.get(note.topic, '')}{note.says} {where}."
