"""A new reading takes the place of the last one, and of nothing that the author wrote, corrected or deleted."""

from collections.abc import Iterable
from typing import Any

from storygraph.engine.reading.sanity import released
from storygraph.engine.record.marks import mark
from storygraph.engine.record.quotes import Page, bare
from storygraph.engine.record.story import prose_digest
from storygraph.schema.facts import Fact, SceneFacts, Stamp

_HEADER = ("when", "where", "pov", "mode", "summary")


def marks_of(sheet: SceneFacts) -> set[str]:
    header = {mark(value, key) for key in _HEADER if (value := getattr(sheet, key)) and value != "real"}
    entries = {mark(entry) for entry in (*sheet.entities, *sheet.facts, *sheet.doubts)}
    return header | entries | {mark(released(held), "held") for held in sheet.held}


def stamped(sheet: SceneFacts) -> set[str]:
    """The marks of all that readers have written, whether or not it is still there."""
    return set(sheet.read.marks.split()) if sheet.read else set()


def amended(sheet: SceneFacts, **changes: object) -> SceneFacts:
    """The sheet with changes that count as a reader's, not the author's."""
    changed = sheet.model_copy(update=changes)
    if not sheet.read:
        return changed
    marks = " ".join(sorted(stamped(sheet) | (marks_of(changed) - marks_of(sheet))))
    return changed.model_copy(update={"read": sheet.read.model_copy(update={"marks": marks})})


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
        facts=tuple(fact for fact in sheet.facts if mark(fact) not in marks),
        doubts=tuple(doubt for doubt in sheet.doubts if mark(doubt) not in marks),
    )


def merged(old: SceneFacts, new: SceneFacts, by: str, prose: str) -> SceneFacts:
    page, own = Page(prose), authors_part(old)
    deleted = stamped(old) - marks_of(old)
    standing = [fact for fact in own.facts if not fact.quote or page.find(fact.quote)]

    def is_welcome(fact: Fact) -> bool:
        return not {mark(fact), mark(fact, "held")} & deleted and not any(_corrects(kept, fact) for kept in standing)

    still_held = [held for held in old.held if held.quote and page.find(held.quote)]
    waiting = {released(held): held for held in (*new.held, *still_held)}
    fresh = [fact for fact in new.facts if is_welcome(fact) and fact not in waiting]
    sheet = SceneFacts(
        when=own.when or new.when,
        where=own.where or new.where,
        pov=own.pov or new.pov,
        mode=new.mode if own.mode == "real" and mark(new.mode, "mode") not in deleted else own.mode,
        by=own.by,
        summary=own.summary or new.summary,
        entities=tuple(dict.fromkeys((*own.entities, *new.entities))),
        facts=tuple(woven(own.facts, fresh, page)),
        doubts=tuple(dict.fromkeys((*own.doubts, *(doubt for doubt in new.doubts if mark(doubt) not in deleted)))),
        held=tuple(held for fact, held in waiting.items() if held in still_held or is_welcome(fact)),
    )
    marks = (marks_of(sheet) - (marks_of(own) - stamped(old))) | deleted
    return sheet.model_copy(update={"read": Stamp(by=by, prose=prose_digest(prose), marks=" ".join(sorted(marks)))})


def woven(kept: Iterable[Fact], added: Iterable[Fact], page: Page) -> list[Fact]:
    """Two lists as one, each in its own order, interleaved by where their quotes stand."""

    def placed(facts: Iterable[Fact], unquoted: int) -> list[tuple[int, Fact]]:
        positions = []
        for fact in facts:
            span = page.find(fact.quote or "")
            positions.append((unquoted := span.start if span else unquoted, fact))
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
    matter = ("fact", "subject", "what", "to", "key", "as_")
    return all(getattr(authors, key) == getattr(read, key) for key in matter)
