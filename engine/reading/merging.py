"""A new reading takes the place of the last one, and of nothing that the author wrote, corrected or deleted."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from storygraph.engine.reading.literary import literary_marks, literary_merged, own_notes
from storygraph.engine.reading.sanity import released
from storygraph.engine.record.links import relinked
from storygraph.engine.record.marks import mark
from storygraph.engine.record.quotes import Page, bare
from storygraph.engine.record.story import prose_digest
from storygraph.schema.facts import Fact, SceneFacts, Stamp

_HEADER = ("when", "where", "pov", "mode", "summary")


def marked(sheet: SceneFacts) -> list[str]:
    """The mark of each thing in the sheet, in order."""
    header = [mark(value, key) for key in _HEADER if (value := getattr(sheet, key)) and value != "real"]
    entries = [mark(entry) for entry in (*sheet.entities, *sheet.routes, *sheet.facts, *sheet.doubts)]
    waiting = [mark(released(held), "held") for held in sheet.held]
    return [*header, *entries, *waiting, *literary_marks(sheet.literary)]


def marks_of(sheet: SceneFacts) -> set[str]:
    return set(marked(sheet))


def stamped(sheet: SceneFacts) -> set[str]:
    """The marks of all that readers have written, whether or not it is still there."""
    return set(sheet.read.marks.split()) if sheet.read else set()


def amended(sheet: SceneFacts, **changes: object) -> SceneFacts:
    """The sheet with changes that count as a reader's, not the author's."""
    changed = sheet.model_copy(update=changes)
    return with_marks(changed, stamped(sheet) | (marks_of(changed) - marks_of(sheet)))


def authors_part(sheet: SceneFacts) -> SceneFacts:
    """Entities stay whoever declared them, since other files may name them."""
    marks = stamped(sheet)
    fields: dict[str, Any] = {
        key: value for key in _HEADER if (value := getattr(sheet, key)) and mark(value, key) not in marks
    }
    return SceneFacts(
        **fields,
        by=sheet.by,
        entities=sheet.entities,
        routes=tuple(route for route in sheet.routes if mark(route) not in marks),
        facts=tuple(fact for fact in sheet.facts if mark(fact) not in marks),
        doubts=tuple(doubt for doubt in sheet.doubts if mark(doubt) not in marks),
        literary=own_notes(sheet.literary, marks),
        dropped=sheet.dropped,
    )


def with_marks(sheet: SceneFacts, marks: set[str]) -> SceneFacts:
    if not sheet.read:
        return sheet
    return sheet.model_copy(update={"read": sheet.read.model_copy(update={"marks": " ".join(sorted(marks))})})


def merged(old: SceneFacts, new: SceneFacts, by: str, prose: str, ids: Mapping[str, str] | None = None) -> SceneFacts:
    """`ids` gives the entity that each declared id stands for, so that a correction outlasts a merge."""
    page, own = Page(prose), authors_part(old)
    deleted = stamped(old) - marks_of(old)
    joined = {key: entity for key, entity in (ids or {}).items() if key != entity}
    standing = [relinked(fact, joined) for fact in own.facts if not fact.quote or page.find(fact.quote)]
    dropped = [relinked(fact, joined) for fact in old.dropped]
    spared = {_matter(relinked(fact, joined)) for fact in old.facts} if dropped else set()

    def is_welcome(read: Fact) -> bool:
        fact = relinked(read, joined)
        marks = {mark(spelt, key) for spelt in _spellings(fact, joined) for key in ("", "held")}
        if marks & deleted or any(_corrects(kept, fact) for kept in standing):
            return False
        return not any(_repeats(gone, fact, page, _matter(gone) in spared) for gone in dropped)

    still_held = [held for held in old.held if held.quote and page.find(held.quote)]
    waiting = {released(held): held for held in (*new.held, *still_held)}
    fresh = [fact for fact in new.facts if is_welcome(fact) and fact not in waiting]
    settled = [{*route.between} for route in own.routes]
    sheet = SceneFacts(
        when=own.when or new.when,
        where=own.where or new.where,
        pov=own.pov or new.pov,
        mode=new.mode if own.mode == "real" and mark(new.mode, "mode") not in deleted else own.mode,
        by=own.by,
        summary=own.summary or new.summary,
        entities=tuple(dict.fromkeys((*own.entities, *new.entities))),
        routes=(*own.routes, *(r for r in new.routes if mark(r) not in deleted and {*r.between} not in settled)),
        facts=tuple(woven(own.facts, fresh, page, _places(old, page))),
        doubts=tuple(dict.fromkeys((*own.doubts, *(doubt for doubt in new.doubts if mark(doubt) not in deleted)))),
        literary=literary_merged(old.literary, own.literary, new.literary, deleted, page, joined),
        held=tuple(held for fact, held in waiting.items() if held in still_held or is_welcome(fact)),
        dropped=old.dropped,
    )
    marks = (marks_of(sheet) - (marks_of(own) - stamped(old))) | deleted
    return sheet.model_copy(update={"read": Stamp(by=by, prose=prose_digest(prose), marks=" ".join(sorted(marks)))})


def _places(sheet: SceneFacts, page: Page) -> dict[Fact, int]:
    """A fact without a quote stays behind the reader's facts that it follows: a death must not move before them."""
    marks, places, last = stamped(sheet), {}, 0
    final = max((index for index, fact in enumerate(sheet.facts) if mark(fact) in marks), default=len(sheet.facts))
    for index, fact in enumerate(sheet.facts):
        if fact.quote:
            last = span.end if (span := page.find(fact.quote)) else last
        elif last:
            places[fact] = len(page.text) if index > final else last
    return places


def woven(
    kept: Iterable[Fact], added: Iterable[Fact], page: Page, places: Mapping[Fact, int] | None = None
) -> list[Fact]:
    """Two lists as one, each in its own order, interleaved by where their quotes stand, or else by their `places`."""

    def placed(facts: Iterable[Fact], unquoted: int) -> list[tuple[int, Fact]]:
        positions = []
        for fact in facts:
            span = page.find(fact.quote or "")
            positions.append((unquoted := span.start if span else (places or {}).get(fact, unquoted), fact))
        return positions[::-1]

    ours, theirs = placed(kept, 0), placed(added, len(page.text))
    facts = []
    while ours and theirs:
        facts.append((ours if ours[-1][0] <= theirs[-1][0] else theirs).pop()[1])
    return facts + [fact for _, fact in reversed(ours or theirs)]


def _corrects(authors: Fact, read: Fact) -> bool:
    """The author has had their say on this passage, or on this very matter."""
    if authors.quote and bare(authors.quote) == bare(read.quote or ""):
        return authors.fact == read.fact or authors.subject == read.subject
    return _matter(authors) == _matter(read)


def _matter(fact: Fact) -> tuple[str | None, ...]:
    return fact.fact, fact.subject, fact.other or None, fact.key and fact.key.lower(), fact.as_ and fact.as_.lower()


def _repeats(dropped: Fact, read: Fact, page: Page, has_twin: bool) -> bool:
    """The same thing, from whatever passage; but only from this one if the author left a `twin` of it standing."""
    if _matter(dropped) != _matter(read) or (dropped.mode or "real") != (read.mode or "real"):
        return False
    one, other = page.find(dropped.quote or ""), page.find(read.quote or "")
    if one and other and one.start < other.end and other.start < one.end:
        return True
    return not has_twin and ((dropped.value or "").lower(), dropped.status) == ((read.value or "").lower(), read.status)


def _spellings(fact: Fact, joined: Mapping[str, str]) -> Iterator[Fact]:
    """The fact under each id that its entities have had."""
    named = list({entity for _, entity, _ in fact.references()})
    choices = ([entity, *(key for key in joined if joined[key] == entity)] for entity in named)
    return (relinked(fact, dict(zip(named, chosen, strict=True))) for chosen in product(*choices))
