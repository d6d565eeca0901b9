"""Prose into facts, by a model or by rules."""

from contextlib import AbstractContextManager
from functools import partial

from storygraph.engine.brief.world import World
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.prompts.templates import render
from storygraph.engine.reading.dossier import make_dossier
from storygraph.engine.reading.merging import authors_part, merged, woven
from storygraph.engine.reading.rules.reader import read_by_rules
from storygraph.engine.reading.sanity import hold, released, require_quotes, sane
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Story
from storygraph.schema.facts import Fact, SceneFacts
from storygraph.schema.replies import Reading
from storygraph.schema.settings import Reader

RULES = "rules"


def choose_reader(models: Models, asked: Reader | None) -> Reader:
    """A try-out model misses deaths and invents quotes, so unless it is asked to read, the rules do."""
    return asked or models.settings.writing.reader or ("rules" if models.is_try_out("reader") else "model")


def read_scene(
    as_of: AbstractContextManager[World], scene: str, prose: str, old: SceneFacts, reader: Reader, models: Models
) -> Work[SceneFacts]:
    """The scene's facts file after a new reading. `old` is what it holds now."""
    by, page = RULES if reader == "rules" else models.name("reader"), Page(prose)
    yield Step("read", f"{scene}, by {'the rules reader' if by == RULES else by}")
    with as_of as world:
        story, dead = world.story, set(world.gone)
        dossier = make_dossier(world, prose, authors_part(old)) if reader == "model" else None
    cues = sure_facts(story, prose, dead)
    if dossier is None:
        return merged(old, _by_rules(old, cues, page), old.read.by if old.read else by, prose)
    request = Request("reader", "read", render("read-system"), render("read", dossier=dossier, prose=prose), scene)
    reading = yield from models.ask(request, Reading, partial(require_quotes, page))
    sheet, dropped = sane(reading, story, page)
    for line in dropped:
        yield Notice(f"Sanity dropped {line}")
    return merged(old, _audited(sheet, cues, dead, page), by, prose)


def sure_facts(story: Story, prose: str, dead: set[str]) -> list[Fact]:
    """The rules reader cannot tell a death from its retelling, so the dead do not die again."""
    facts = read_by_rules(prose, story.cast.entities.values(), story.settings.language)
    return [
        fact.model_copy(update={"past": True}) if fact.fact == "dies" and fact.who in dead else fact for fact in facts
    ]


def _by_rules(old: SceneFacts, cues: list[Fact], page: Page) -> SceneFacts:
    """The rules see less than a model, so what a model read stays for as long as its quote does."""
    if not old.read or old.read.by == RULES:
        return SceneFacts(facts=tuple(cues), doubts=tuple(doubt for doubt in old.doubts if page.find(doubt.quote)))
    own = set(authors_part(old).facts)
    kept = [fact for fact in old.facts if fact not in own and page.find(fact.quote or "")]
    told = {(fact.fact, fact.subject) for fact in kept}
    added = [cue for cue in cues if (cue.fact, cue.subject) not in told]
    # A summary may tell of the very thing that has left the prose.
    summary = old.summary if len(kept) + len(own) == len(old.facts) else None
    return old.model_copy(update={"facts": tuple(woven(kept, added, page)), "summary": summary, "held": ()})


def _audited(sheet: SceneFacts, cues: list[Fact], dead: set[str], page: Page) -> SceneFacts:
    """What the rules are sure of and the model passed over. A speaker is added; a death waits for the author."""
    if sheet.mode != "real":
        return sheet
    told = {(fact.fact, fact.subject) for fact in (*sheet.facts, *map(released, sheet.held))}
    missed = [cue for cue in cues if (cue.fact, cue.subject) not in told]
    # The dying are on stage anyway, and their last act could land on the wrong side of their death.
    actors = [cue for cue in missed if cue.fact == "acts" and ("dies", cue.who) not in told]
    why = "the rules reader found this death, and the model's reading has none"
    deaths = [hold(cue, why) for cue in missed if cue.fact == "dies" and cue.who not in dead]
    return sheet.model_copy(update={"facts": tuple(woven(sheet.facts, actors, page)), "held": (*sheet.held, *deaths)})
