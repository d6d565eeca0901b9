"""A new name for an entity, through the prose, the facts, the bible and the plan. Ids stay as they are."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import tomlkit

from storygraph.engine.errors import BadInput, StoryBusy
from storygraph.engine.events import Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.lookup.naming import find_entity
from storygraph.engine.planning.ownership import signed_as
from storygraph.engine.reading.merging import marked, stamped, with_marks
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import PLAN, PLOTS, POETICS, SEED, SETTINGS, read_bytes, read_text, text_of
from storygraph.engine.record.loading import load_waivers
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.reviews import following, load_review, review_file
from storygraph.engine.record.story import Scene, Story, prose_digest
from storygraph.engine.revising.correcting import (
    EDITED_MEANWHILE,
    Corrected,
    correct,
    sheets_of,
    texts_of,
    waivers_text,
)
from storygraph.engine.revising.grammar import Edit
from storygraph.engine.revising.respelling import Respelling, edited, name_pairs
from storygraph.schema.entities import INNER_LIFE, Declaration, Entity
from storygraph.schema.facts import SceneFacts
from storygraph.schema.fields import Part, to_id
from storygraph.schema.literary import INWARD, TEXTS

P = TypeVar("P", bound=Part)

MAX_NAME = 200
_NAMING = ("name", "aliases")
_WORDED = {*_NAMING, *INNER_LIFE, "description", "summary", "value", "note", "why", "goal", "title", "arc", "hook"}
_WORDED |= {*INWARD, *TEXTS, "contradicts", "arc_summary"}
_AROUND = 36


@dataclass(frozen=True)
class Passage:
    file: str
    line: int
    old: str
    new: str | None  # None where the name is left
    sure: bool


@dataclass(frozen=True)
class Renaming:
    """All that a rename would do. Nothing is saved until it is carried out."""

    graph: StoryGraph
    what: str
    pairs: dict[str, str]
    other_names: tuple[str, ...]  # the aliases that stay as they are
    namesakes: tuple[str, ...]  # other people, who keep the name
    passages: list[Passage] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    papers: dict[str, bytes | None] = field(default_factory=dict)  # as they were, the files that the graph lacks


def plan_rename(folder: Path, typed: str, new: str, everywhere: bool = False, family: bool = False) -> Renaming:
    """`everywhere` changes the doubtful places too. With `family`, all who bear the name are renamed."""
    graph = open_graph(folder)
    story, language = graph.story, graph.story.settings.language
    typed, new = (" ".join(unicodedata.normalize("NFC", name).split()) for name in (typed, new))
    if not to_id(new) or len(new) > MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in new):
        raise BadInput(f"A name is text with a letter or a digit in it, of up to {MAX_NAME} characters.")
    bearers, old = _meant(story, typed, new, family)
    if not (pairs := name_pairs(bearers[0], old, new, language)):
        raise BadInput(f"{old} is so named already.")
    if len(bearers) > 1 and language.lower().startswith("en"):
        pairs[_plural(old)] = _plural(new)
    ids = {entity.id for entity in bearers}
    everyday = {old.lower() for old in pairs if _is_everyday(story, old)}
    spelling = Respelling(pairs, ids, story.cast.entities.values(), language, everyday, everywhere)
    _require_free(story, bearers, spelling)
    same = (alias for entity in bearers for alias in entity.aliases if spelling.respelt(alias, True) == alias)
    namesakes = {other.name: None for part in pairs for other in _bearing(story, part) if other.id not in ids}
    plan = Renaming(graph, f"rename {old} to {new}", pairs, tuple(same), tuple(namesakes))
    own = {key for key, entity in story.cast.ids.items() if entity in ids}
    parts: dict[str, Part] = {
        file: _reworded(sheet, spelling, own, spelling.respelt) for file, sheet in sheets_of(story).items()
    }
    parts[PLAN] = signed_as(story.plan, _reworded(story.plan, spelling, own, spelling.respelt))
    quotes: dict[str | None, Callable[[str], str]] = {}
    for scene in story.scenes.values():
        page = Page(scene.prose)
        edits = _previewed(plan, spelling, scene.file, page.text)
        quotes[scene.id] = _requoter(page, edits, spelling)
        if scene.sheet:
            sheet = _reworded(scene.facts, spelling, own, quotes[scene.id])
            parts[scene.sheet.file] = _restamped(scene, sheet, plan.texts.get(scene.file, scene.prose))
    for file in (POETICS, PLOTS, SEED):
        _previewed(plan, spelling, file, unicodedata.normalize("NFC", read_text(folder, file)))
    waivers = load_waivers(graph.files)
    requoted = tuple(
        _reworded(waiver, spelling, own, str).model_copy(
            update={"cause": quotes.get(waiver.scene, str)(waiver.cause)}
            if waiver.rule == "doubt" and waiver.cause
            else {}
        )
        for waiver in waivers
    )
    plan.texts.update(texts_of(graph, parts) | waivers_text(graph, waivers, requoted) | _reviews(plan, spelling))
    if (premise := story.settings.premise) and (reworded := spelling.respelt(premise)) != premise:
        settings = tomlkit.parse(text_of(graph.files[SETTINGS], SETTINGS))
        settings["premise"] = reworded
        plan.texts[SETTINGS] = tomlkit.dumps(settings)
    plan.papers.update({file: read_bytes(folder, file) for file in plan.texts if file not in graph.files})
    return plan


def rename(plan: Renaming) -> Work[Corrected]:
    with sole_writer(plan.graph.folder):
        if any(read_bytes(plan.graph.folder, file) != data for file, data in plan.papers.items()):
            raise StoryBusy(EDITED_MEANWHILE)
        return (yield from correct(plan.graph, plan.what, plan.texts, renames=True))


def _reviews(plan: Renaming, spelling: Respelling) -> dict[str, str]:
    """A review shows whose a summary in the plan is, and whether it still tells of the prose."""
    folder, story, texts = plan.graph.folder, plan.graph.story, {}
    for chapter in dict.fromkeys(scene.chapter for scene in story.scenes.values()):
        if review := load_review(folder, chapter):
            new = following(_reworded(review, spelling, set(), str), story, chapter, plan.texts)
            if new != review:
                file = review_file(chapter)
                texts[file] = rewritten(new, file, read_text(folder, file))
    return texts


def _meant(story: Story, typed: str, new: str, family: bool) -> tuple[list[Entity], str]:
    """Who is renamed, and which of their names. A word that several people share is a family's name."""
    kin = _bearing(story, typed)
    exact = any(typed in (entity.name, *entity.aliases) for entity in story.cast.entities.values())
    surname = sum(entity.name.endswith(f" {typed}") for entity in kin) > 1
    if kin and (family or (surname and not exact and " " not in new)):
        return [*kin, *_bearing(story, _plural(typed))], typed
    entity = story.cast[find_entity(story, typed)]
    names, key = (entity.name, *entity.aliases), to_id(typed)
    word = next((word for word in re.split(r"[\s・·]+", entity.name) if to_id(word) == key), None)
    if word and entity.kind == "character":
        return [entity], entity.name if re.search(r"[\s・·]", new) else word
    named = next((name for name in names if to_id(name) == key), None)
    part = typed if entity.kind == "character" and not typed.isascii() and typed in entity.name else None
    return [entity], named or part or entity.name


def _bearing(story: Story, name: str) -> list[Entity]:
    people = (entity for entity in story.cast.entities.values() if entity.kind == "character")
    return [one for one in people if any(f" {name} " in f" {own} " for own in (one.name, *one.aliases))]


def _plural(family: str) -> str:
    return family + ("es" if family.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _is_everyday(story: Story, name: str) -> bool:
    word = re.compile(rf"\b{re.escape(name.lower())}\b")
    return name != name.lower() and any(word.search(scene.prose) for scene in story.scenes.values())


def _require_free(story: Story, bearers: list[Entity], spelling: Respelling) -> None:
    for bearer in bearers:
        names = {spelling.respelt(name, True) for name in (bearer.name, *bearer.aliases)} - {
            bearer.name,
            *bearer.aliases,
        }
        for other in story.cast.entities.values():
            if other.kind == bearer.kind and other not in bearers and other.name in names:
                cause = f"'{other.id}' is called {other.name} already"
                raise BadInput(f"{cause}. If they are one, run `storygraph merge {bearer.id} {other.id}`.")


def _previewed(plan: Renaming, spelling: Respelling, file: str, text: str) -> list[Edit]:
    places = spelling.places(text)
    for place in places:
        start, end = (place.edit.start, place.edit.end) if place.edit else (place.start, place.end)
        before = text[max(start - _AROUND, 0) : start].rpartition("\n\n")[2]
        after = text[end : end + _AROUND].partition("\n\n")[0]
        old, new = (
            " ".join(f"{before}{name}{after}".split()) for name in (text[start:end], place.edit and place.edit.new)
        )
        plan.passages.append(
            Passage(file, text.count("\n", 0, start) + 1, old, new if place.edit else None, place.sure)
        )
    if edits := [place.edit for place in places if place.edit]:
        plan.texts[file] = edited(text, edits)
    return edits


def _requoter(page: Page, edits: list[Edit], spelling: Respelling) -> Callable[[str], str]:
    """A quote follows its passage, whose surroundings settled what a few words alone could not."""

    def requoted(quote: str) -> str:
        if not (span := page.find(quote)):
            return spelling.respelt(quote)
        if not (inside := [edit for edit in edits if edit.start < span.end and span.start < edit.end]):
            return quote
        start, end = min(span.start, inside[0].start), max(span.end, inside[-1].end)
        shifted = (Edit(edit.start - start, edit.end - start, edit.new) for edit in inside)
        return " ".join(edited(page.text[start:end], shifted).split())

    return requoted


def _reworded(part: P, spelling: Respelling, own: set[str], requoted: Callable[[str], str]) -> P:
    """`own` holds the ids of those who are renamed."""
    is_own = isinstance(part, Declaration) and part.id in own

    def reworded(name: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(reworded(name, entry) for entry in value)
        if isinstance(value, Part):
            return _reworded(value, spelling, own, requoted)
        if value and name == "quote":
            return requoted(value)
        return spelling.respelt(value, is_own and name in _NAMING) if value and name in _WORDED else value

    changes = {name: new for name, value in part if value and (new := reworded(name, value)) != value}
    return part.model_copy(update=changes) if changes else part


def _restamped(scene: Scene, new: SceneFacts, prose: str) -> SceneFacts:
    """What a reader wrote is still the reader's, and a scene that was read is still read."""
    if not new.read:
        return new
    moved = dict(zip(marked(scene.facts), marked(new), strict=True))
    read = new.read if scene.edited else new.read.model_copy(update={"prose": prose_digest(prose)})
    marks = {moved.get(old, old) for old in stamped(new)}
    new = new.model_copy(update={"read": read})
    return new if marks == stamped(new) else with_marks(new, marks)
