"""Prose into facts, by a model or by rules."""

from contextlib import AbstractContextManager
from functools import partial

from storygraph.engine.brief.world import World
from storygraph.engine.events import Notice, Step, Work, finish
from storygraph.engine.graph.traits import trait_key, value_words
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.prompts.templates import render
from storygraph.engine.reading.dossier import make_dossier
from storygraph.engine.reading.in_place import read_in_place
from storygraph.engine.reading.merging import authors_part, marks_of, merged, stamped, woven
from storygraph.engine.reading.rules.reader import read_by_rules, read_objects
from storygraph.engine.reading.sanity import hold, released, require_quotes, sane
from storygraph.engine.record.marks import mark
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Story
from storygraph.schema.facts import Fact, SceneFacts
from storygraph.schema.replies import Reading
from storygraph.schema.settings import Reader

RULES = "rules"
_CUES = {"dies": "death", "gets": "change of hands", "loses": "loss", "destroyed": "destruction", "trait": "colour"}


def choose_reader(models: Models, asked: Reader | None) -> Reader:
    """A try-out model misses deaths and invents quotes, so unless it is asked to read, the rules do."""
    return asked or models.settings.writing.reader or ("rules" if models.is_try_out("reader") else "model")


def read_scene(
    as_of: AbstractContextManager[World],
    scene: str,
    prose: str,
    old: SceneFacts,
    reader: Reader,
    models: Models,
    reading: Reading | None = None,
) -> Work[SceneFacts]:
    """The scene's facts file after a new reading. `old` is what it holds now, and `reading` an answer already had."""
    by, page = RULES if reader == "rules" else models.name("reader"), Page(prose)
    reader_name = "the rules reader" if by == RULES else by
    yield Step("sanity" if reading else "read", f"{scene}, {'as read ' * bool(reading)}by {reader_name}")
    with as_of as world:
        story, dead = world.story, set(world.gone)
        dossier = make_dossier(world, prose, authors_part(old)) if reader == "model" and not reading else None
    ruled = finish(read_in_place(story, {scene: prose}))[scene]
    if reader == "rules":
        return after_rules(old, ruled, prose, story.cast.ids)
    if reading is None:
        system = render("read-system", settings=story.settings)
        request = Request("reader", "read", system, render("read", dossier=dossier, prose=prose), scene)
        reading = yield from models.ask(request, Reading, partial(require_quotes, page))
    sheet, dropped = sane(reading, story, page)
    for line in dropped:
        yield Notice(f"Sanity dropped {line}")
    cues = [
        *sure_facts(story, prose, dead),
        *read_objects(prose, story.cast.entities.values(), story.settings.language),
    ]
    cues += _new_colours(story, scene, ruled)
    return merged(old, _audited(sheet, cues, dead, page), by, prose, story.cast.ids)


def after_rules(old: SceneFacts, ruled: SceneFacts, prose: str, ids: dict[str, str]) -> SceneFacts:
    """A scene's facts file, which holds `old`, once the rules reader has found `ruled`."""
    by = old.read.by if old.read else RULES
    follow = _over_rules if by == RULES else _over_model
    return merged(old, follow(old, _welcome(ruled, old), Page(prose)), by, prose, ids)


def sure_facts(story: Story, prose: str, dead: set[str]) -> list[Fact]:
    """The rules reader cannot tell a death from its retelling, so the dead do not die again."""
    facts = read_by_rules(prose, story.cast.entities.values(), story.settings.language)
    return [
        fact.model_copy(update={"past": True}) if fact.fact == "dies" and fact.who in dead else fact for fact in facts
    ]


def _welcome(ruled: SceneFacts, old: SceneFacts) -> SceneFacts:
    """Without the newcomers whom the author has already struck out."""
    deleted = stamped(old) - marks_of(old)
    struck = [entry for entry in ruled.entities if mark(entry) in deleted]
    gone = {entry.id for entry in struck if entry.kind}
    changes = {
        "entities": tuple(entry for entry in ruled.entities if entry not in struck),
        "facts": tuple(fact for fact in ruled.facts if gone.isdisjoint((fact.subject, fact.by))),
        "where": None if ruled.where in gone else ruled.where,
    }
    return ruled.model_copy(update=changes)


def _over_rules(old: SceneFacts, ruled: SceneFacts, page: Page) -> SceneFacts:
    """It may have taken the whole book to bear out a death, which this scene alone gives as hearsay."""
    shown = {fact.who for fact in ruled.facts if fact.fact == "dies" and not fact.mode}
    own = authors_part(old).facts
    deaths = [fact for fact in old.facts if fact.fact == "dies" and fact.past and not fact.mode]
    deaths = [fact for fact in deaths if fact not in own and fact.who not in shown and page.find(fact.quote or "")]
    borne_out = {fact.who for fact in deaths}
    facts = (fact for fact in ruled.facts if fact.fact not in ("dies", "mentioned") or fact.who not in borne_out)
    doubts = tuple(doubt for doubt in old.doubts if page.find(doubt.quote))
    return ruled.model_copy(update={"facts": tuple(woven(facts, deaths, page)), "doubts": doubts})


def _over_model(old: SceneFacts, ruled: SceneFacts, page: Page) -> SceneFacts:
    """The rules see less than a model, so what a model read stays for as long as its quote does."""
    own = authors_part(old).facts
    kept = [fact for fact in old.facts if fact not in own and page.find(fact.quote or "")]
    told = {(fact.fact, fact.subject) for fact in kept}
    added = [cue for cue in ruled.facts if (cue.fact, cue.subject) not in told]
    # A summary may tell of the very thing that has left the prose.
    summary = old.summary if len(kept) + len(own) == len(old.facts) else None
    both = tuple(woven(kept, added, page))
    return old.model_copy(update={"entities": ruled.entities, "facts": both, "summary": summary, "held": ()})


def _new_colours(story: Story, scene: str, ruled: SceneFacts) -> list[Fact]:
    """A model is right to pass over what the story has already recorded."""
    sheets = [story.bible.content.facts, *(other.facts.facts for other in story.scenes.values() if other.id != scene)]
    traits = [fact for facts in sheets for fact in facts if fact.key]
    recorded = {(*_matter(fact), word) for fact in traits for word in value_words(fact.value or "")}
    colours = (fact for fact in ruled.facts if fact.fact == "trait" and fact.who in story.cast.ids)
    return [fact for fact in colours if (*_matter(fact), *value_words(fact.value or "")) not in recorded]


def _audited(sheet: SceneFacts, cues: list[Fact], dead: set[str], page: Page) -> SceneFacts:
    """What the rules are sure of and the model passed over. A speaker is added; the rest waits for the author."""
    if sheet.mode != "real":
        return sheet
    told = {_matter(fact) for fact in (*sheet.facts, *map(released, sheet.held))}
    missed = [cue for cue in cues if _matter(cue) not in told]
    # The dying are on stage anyway, and their last act could land on the wrong side of their death.
    # To retell the death of someone long dead is not to be dying.
    retold = dead - {fact.who for fact in sheet.facts if fact.fact == "dies" and not (fact.past or fact.mode)}
    actors = [cue for cue in missed if cue.fact == "acts" and (("dies", cue.who) not in told or cue.who in retold)]
    held = [
        hold(cue, f"the rules reader found this {_CUES[cue.fact]}, and the model's reading has none")
        for cue in missed
        if cue.fact in _CUES and (cue.what or cue.who) not in dead
    ]
    return sheet.model_copy(update={"facts": tuple(woven(sheet.facts, actors, page)), "held": (*sheet.held, *held)})


def _matter(fact: Fact) -> tuple[str, str | None]:
    """What a fact settles. A model that tells of an object in any of these ways has not passed it over."""
    if fact.fact in ("gets", "loses", "destroyed"):
        return "fate", fact.what
    return trait_key(fact.key) if fact.key else fact.fact, fact.subject
