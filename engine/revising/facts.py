"""The author's own facts: adding one to a scene or the bible, and striking one out for good."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from storygraph.engine.errors import BadInput
from storygraph.engine.events import Work
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.lookup.naming import find_entity, find_scene
from storygraph.engine.plain_text import encodable
from storygraph.engine.reading.merging import stamped, with_marks, woven
from storygraph.engine.reading.readers import RULES
from storygraph.engine.reading.sanity import released
from storygraph.engine.record.documents import read_yaml, suggestion
from storygraph.engine.record.folder import BIBLE, facts_file
from storygraph.engine.record.links import field_of, relinked
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.marks import AUTHOR, mark, recorder
from storygraph.engine.record.quotes import Page, bare
from storygraph.engine.record.story import Scene, Story
from storygraph.engine.revising.correcting import Corrected, correct, texts_of
from storygraph.schema.entities import KINDS
from storygraph.schema.facts import FIELDS_OF, GRAMMAR, Bible, Fact, SceneFacts, Stamp, Verb

_NAMED = re.compile(r"([a-z]+(?:\.[a-z]+)?)=(.*)", re.DOTALL)
# A facts file makes a scene count as read, unless its stamp is of other prose.
_UNREAD = Stamp(by=RULES, prose="unread")


@dataclass(frozen=True)
class Listed:
    number: int
    says: str
    fact: dict[str, Any]
    by: str
    file: str
    line: int


def listed_facts(story: Story, typed: str) -> list[Listed]:
    scene = _scene(story, typed)
    if not (document := scene.sheet if scene else story.bible):
        return []
    return [
        Listed(
            index + 1,
            _says(fact, story),
            fact.as_written(),
            recorder(scene.facts, fact) if scene else AUTHOR,
            document.file,
            document.line("facts", index),
        )
        for index, fact in enumerate(document.content.facts)
    ]


def add_fact(folder: Path, typed: str, words: Sequence[str], quote: str | None = None) -> Work[Corrected]:
    """`words` are the verb, its fields in the order of `usage`, and any others as `key=value`."""
    with sole_writer(folder):
        graph = open_graph(folder)
        story, scene = graph.story, _scene(graph.story, typed)
        fact = typed_fact(story, words, quote)
        if fact.quote and not scene:
            raise BadInput("A fact of the bible has no prose to quote.")
        if fact.quote and scene and not Page(scene.prose).find(fact.quote):
            raise BadInput(f"“{fact.quote}” is not in this scene. Copy the passage, or give no quote", scene.file)
        file, old = _sheet(story, scene)
        new: Bible | SceneFacts
        if scene and isinstance(old, SceneFacts):
            new = _with_fact(old, fact, Page(scene.prose), story.cast.ids)
        else:
            new = old if fact in old.facts else old.model_copy(update={"facts": (*old.facts, fact)})
        if new == old:
            raise BadInput("this already has that fact", file)
        what = f"add to {_named(scene)}: {_says(fact, story)}"
        return (yield from correct(graph, what, texts_of(graph, {file: new})))


def drop_fact(folder: Path, typed: str, words: Sequence[str], quote: str | None = None) -> Work[Corrected]:
    """`words` are the numbers that `listed_facts` gives, or as much of a fact as `add_fact` would take."""
    with sole_writer(folder):
        graph = open_graph(folder)
        story, scene = graph.story, _scene(graph.story, typed)
        file, old = _sheet(story, scene)
        gone = _chosen(story, old.facts, words, quote, f"`storygraph fact list {scene.id if scene else 'bible'}`")
        what = f"drop from {_named(scene)}: {'; '.join(dict.fromkeys(_says(fact, story) for fact in gone))}"
        return (yield from correct(graph, what, texts_of(graph, {file: _without(old, gone)})))


def change_fact(folder: Path, typed: str, number: int, words: Sequence[str]) -> Work[Corrected]:
    """Put the fact of `words` in the place of the one with this number, on the same quote, as one change."""
    with sole_writer(folder):
        graph = open_graph(folder)
        story, scene = graph.story, _scene(graph.story, typed)
        file, old = _sheet(story, scene)
        [was] = _chosen(story, old.facts, [str(number)], None, "`storygraph fact list`")
        fact = typed_fact(story, words, was.quote)
        if fact == relinked(was, story.cast.ids):
            raise BadInput("The fact says that already.")
        facts = (*old.facts[: number - 1], fact, *old.facts[number:])
        new = _without(old, [was]).model_copy(update={"facts": facts})
        if scene and isinstance(new, SceneFacts):
            new = _with_fact(new, fact, Page(scene.prose), story.cast.ids)
        what = f"correct in {_named(scene)}: {_says(fact, story)}"
        return (yield from correct(graph, what, texts_of(graph, {file: new})))


def _without(sheet: Bible | SceneFacts, gone: list[Fact]) -> Bible | SceneFacts:
    new = sheet.model_copy(update={"facts": tuple(fact for fact in sheet.facts if fact not in gone)})
    if isinstance(new, SceneFacts):
        # From here on `dropped` bars them, so that deleting a line there lifts the bar.
        new = with_marks(new, stamped(new) - set(map(mark, gone)))
        new = new.model_copy(update={"dropped": tuple(dict.fromkeys((*new.dropped, *gone)))})
    return new


def usage(verb: Verb) -> list[str]:
    """The fields that follow a verb without their keys. `subject` is a `who` or a `what`."""
    rule = GRAMMAR[verb]
    slots = ["subject"] if rule.either else [name for name in Fact.model_fields if _kinds(verb, name)]
    return [name.rstrip("_") for name in (*slots, *rule.needs)]


def _kinds(verb: Verb, field: str) -> tuple[str, ...]:
    return cast("tuple[str, ...]", getattr(GRAMMAR[verb], field, ()))


def _scene(story: Story, typed: str) -> Scene | None:
    is_bible = typed.lower() == BIBLE or (typed.lower() == "bible" and "bible" not in story.scenes)
    return None if is_bible else story.scenes[find_scene(story, typed)]


def _sheet(story: Story, scene: Scene | None) -> tuple[str, Bible | SceneFacts]:
    if not scene:
        return BIBLE, story.bible.content
    return (scene.sheet.file, scene.facts) if scene.sheet else (facts_file(scene.id), SceneFacts(read=_UNREAD))


def _named(scene: Scene | None) -> str:
    return f"{scene.place} {scene.id}" if scene else "the bible"


def _says(fact: Fact, story: Story) -> str:
    notes = ", ".join(note for note in (fact.mode, "past" * fact.past) if note and note != "real")
    return fact.sentence(story.cast.names) + (f" ({notes})" if notes else "")


def _fields(story: Story, words: Sequence[str]) -> dict[str, Any]:
    """By their keys in a file, with names turned into ids."""
    first, *rest = map(encodable, words)
    if (verb := first.lower().replace("-", "_")) not in GRAMMAR:
        raise BadInput(f"There is no fact '{first}'.{suggestion(verb, GRAMMAR)} It may be: {', '.join(GRAMMAR)}.")
    takes = {name.rstrip("_") for name in FIELDS_OF[verb]} - {"fact", "why"}
    pairs = [(found[1], found[2]) for found in map(_NAMED.fullmatch, rest) if found]
    keyed = {key.partition(".")[0] for key, _ in pairs}
    free = [key for key in usage(verb) if key not in keyed and not (key == "subject" and keyed & {"who", "what"})]
    unnamed = [word for word in rest if not _NAMED.fullmatch(word)]
    form = f"The form is `{' '.join([verb, *map(str.upper, usage(verb))])}`, with a name of several words in quotes"
    for key in sorted(keyed - takes):
        raise BadInput(f"`{verb}` takes no `{key}`. It takes: {', '.join(sorted(takes))}.")
    if len(unnamed) > len(free):
        raise BadInput(f"'{unnamed[len(free)]}' is one word too many. {form}, and any other field as key=value.")
    fields: dict[str, Any] = {"fact": verb}
    for key, value in (*zip(free, unnamed, strict=False), *pairs):
        outer, _, inner = key.partition(".")
        if key == "subject":
            entity = find_entity(story, value, GRAMMAR[verb].who)
            fields["who" if story.cast[entity].kind in ("character", "group") else "what"] = entity
        elif kinds := _kinds(verb, field_of(key)) or (key in ("from", "by") and KINDS):
            fields[key] = find_entity(story, value, kinds)
        elif outer == "when":
            fields.setdefault(outer, {})[inner or "date"] = value
        else:
            fields[key] = value
    return fields


def typed_fact(story: Story, words: Sequence[str], quote: str | None = None) -> Fact:
    fields: dict[str, Any] = _fields(story, words) | ({"quote": encodable(quote)} if quote else {})
    try:
        return read_yaml(Fact, "fact", json.dumps(fields, ensure_ascii=False).encode()).content
    except BadInput as error:
        form = " ".join([fields["fact"], *map(str.upper, usage(fields["fact"]))])
        raise BadInput(f"{error.cause.rstrip('.')}. The form is `{form}`.") from None


def _with_fact(sheet: SceneFacts, fact: Fact, page: Page, ids: dict[str, str]) -> SceneFacts:
    """A reader's fact that says the same becomes the author's."""

    def is_same(other: Fact) -> bool:
        other = relinked(other, ids)
        return other == fact or (not fact.quote and other.model_copy(update={"quote": None}) == fact)

    twins = [other for other in sheet.facts if is_same(other)]
    unquoted = fact.model_copy(update={"quote": None})
    changes = {
        "facts": sheet.facts if twins else tuple(woven(sheet.facts, [fact], page)),
        "held": tuple(held for held in sheet.held if not is_same(released(held))),
        "dropped": tuple(
            one for one in sheet.dropped if relinked(one, ids).model_copy(update={"quote": None}) != unquoted
        ),
    }
    return with_marks(sheet.model_copy(update=changes), stamped(sheet) - set(map(mark, twins or [fact])))


def _chosen(story: Story, facts: tuple[Fact, ...], words: Sequence[str], quote: str | None, lister: str) -> list[Fact]:
    if all(word.isdecimal() for word in words):
        for word in words:
            if len(word) > 9 or not 0 < int(word) <= len(facts):
                raise BadInput(f"There is no fact {word} here. {lister} numbers them.")
        return [facts[int(word) - 1] for word in words]
    fields = _fields(story, words)
    passage = bare(fields.pop("quote", quote or ""))

    def fits(fact: Fact) -> bool:
        written = relinked(fact, story.cast.ids).as_written()
        if GRAMMAR[fact.fact].either:
            written["who"] = written["what"] = written.get("who") or written.get("what")
        same = all(str(written.get(key)).lower() == str(value).lower() for key, value in fields.items())
        return same and passage in bare(fact.quote or "")

    matches = {number: fact for number, fact in enumerate(facts, 1) if fits(fact)}
    if not matches:
        raise BadInput(f"No fact here is like that. {lister} shows them.")
    if len({_says(fact, story) for fact in matches.values()}) > 1:
        choices = "".join(f"\n  {number}. {_says(fact, story)}" for number, fact in matches.items())
        raise BadInput(f"That could be any of these. Give the numbers:{choices}")
    return list(matches.values())
