"""A model's literary notes, as a facts file would hold them. What cannot be used is left out without a word."""

from collections.abc import Iterator
from typing import Any, get_args

from storygraph.engine.reading.literary import or_none
from storygraph.engine.reading.quoting import true_quote
from storygraph.engine.reading.resolving import Resolver
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Story
from storygraph.schema.fields import to_id
from storygraph.schema.literary import (
    INWARD,
    NAMING,
    TEXTS,
    InnerState,
    Literary,
    MotifTurn,
    Obligation,
    Owed,
    Payment,
    Refusal,
)
from storygraph.schema.replies import ReadLiterary, ReadObligation

_MOST = 8  # of each sort
_LONGEST = 300  # characters
_NOTHING = {"none", "null", "n/a", "nothing", "없음", "해당 없음"}
# A model slips into the words that it has just used for threads.
_STATUSES = {"": "open", "introduced": "open", "developed": "touched", "resolved": "paid", "abandoned": "dropped"}


def noted(read: ReadLiterary, story: Story, resolver: Resolver, page: Page) -> Literary | None:
    people: dict[str, InnerState] = {}
    for person in read.people[:_MOST]:
        who, quote = resolver.declared_id(person.who, NAMING["people"][1]), true_quote(page, person.quote)
        if who and quote and (inward := _texts(person, INWARD)):
            people.setdefault(who, InnerState(who=who, quote=quote, **inward))
    refusals = [
        Refusal(who=who, note=note, quote=quote)
        for refusal in read.refusals[:_MOST]
        if (who := resolver.declared_id(refusal.who, NAMING["refusals"][1]))
        and (note := _text(refusal.note))
        and (quote := true_quote(page, refusal.quote))
    ]
    motifs = {
        what: MotifTurn(what=what, note=note, quote=quote)
        for motif in read.motifs[:_MOST]
        if (note := _text(motif.note))
        and (quote := true_quote(page, motif.quote))
        and (what := resolver.id_of(motif.what, ("motif",)))
    }
    obligations = {entry.id: entry for entry in _obligations(read.obligations[: 2 * _MOST], story, resolver, page)}
    literary = Literary(
        **_texts(read, TEXTS),
        people=tuple(people.values()),
        refusals=tuple(dict.fromkeys(refusals)),
        obligations=tuple(obligations.values()),
        motifs=tuple(motifs.values()),
    )
    return or_none(literary)


def _obligations(proposed: list[ReadObligation], story: Story, resolver: Resolver, page: Page) -> Iterator[Obligation]:
    sheets = (scene.facts.literary for scene in story.scenes.values())
    known = {entry.id for literary in sheets if literary for entry in literary.obligations}
    for read in proposed:
        note, quote = _text(read.note), true_quote(page, read.quote)
        key, status = to_id(read.id), _STATUSES.get(read.status.lower(), read.status.lower())
        kind = next((kind for kind in get_args(Owed) if kind in read.kind.lower()), None)
        stands_alone = bool(kind and note)
        if status == "open" and not stands_alone:
            status = "touched"
        if key and quote and status in get_args(Payment) and (stands_alone or key in known):
            about = resolver.declared_id(read.about, NAMING["obligations"][1])
            fields = {"id": key, "kind": kind, "status": status, "about": about, "note": note, "quote": quote}
            yield Obligation.model_validate(fields)


def _texts(read: object, keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: text for key in keys if (text := _text(getattr(read, key)))}


def _text(text: str) -> str | None:
    if not any(map(str.isalnum, text)) or text.lower().rstrip(".") in _NOTHING:
        return None
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST].rsplit(' ', 1)[0]}…"
