"""Literary notes through a second reading, a rewrite or a split. The author's own outlast them all."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from storygraph.engine.record.marks import mark
from storygraph.engine.record.quotes import Page, bare
from storygraph.schema.literary import LISTS, NAMING, TEXTS, Literary, Note, Obligation, Refusal, entity_of


def or_none(literary: Literary) -> Literary | None:
    return literary if any(value for _, value in literary) else None


def literary_marks(literary: Literary | None) -> Iterator[str]:
    """Each note has a second mark, for its subject: no reader words a deleted note the same way twice."""
    if literary:
        for key in TEXTS:
            yield from (mark(text, key), mark("", key)) if (text := getattr(literary, key)) else ()
        for sort, _, note in literary.notes():
            yield from (mark(note), mark(_subject(sort, note), sort))


def own_notes(literary: Literary | None, stamped: set[str]) -> Literary | None:
    if not literary:
        return None
    texts = {key: None for key in TEXTS if mark(getattr(literary, key) or "", key) in stamped}
    return _keeping(literary.model_copy(update=texts), lambda note: mark(note) not in stamped)


def surviving(literary: Literary | None, page: Page) -> Literary | None:
    """What a scene that is written anew keeps: as with its facts, the notes whose words are still there."""
    if not literary:
        return None
    return _keeping(literary.model_copy(update=dict.fromkeys(TEXTS)), lambda note: _stands(note, page))


def reassigned(literary: Literary | None, ids: Mapping[str, str], moves: Callable[[Note], bool]) -> Literary | None:
    """With the notes that `moves` picks told of the entities that `ids` gives."""
    if not literary:
        return None

    def moved(sort: str, note: Note) -> Note:
        named = entity_of(sort, note) or ""
        return note.model_copy(update={NAMING[sort][0]: ids[named]}) if named in ids and moves(note) else note

    return literary.model_copy(update={sort: tuple(moved(sort, n) for n in getattr(literary, sort)) for sort in LISTS})


def literary_merged(
    old: Literary | None,
    own: Literary | None,
    new: Literary | None,
    deleted: set[str],
    page: Page,
    joined: Mapping[str, str],
) -> Literary | None:
    """`own` is the author's part of `old`, and `joined` gives the entity that a merged id stands for."""
    if not old and not new:
        return None
    if new is None or new is old:
        # A reading without notes takes none away. But those on the whole scene may tell of a passage that is gone.
        is_whole = old and all(_stands(note, page) for *_, note in old.notes())
        new = old if is_whole else surviving(old, page)
    old, own, new = old or Literary(), own or Literary(), new or Literary()
    new = new.model_copy(update={"obligations": tuple(_under_their_old_ids(old, new, page))})
    fields: dict[str, Any] = {
        key: getattr(own, key) or (None if mark("", key) in deleted else getattr(new, key)) for key in TEXTS
    }

    def is_welcome(sort: str, note: Note) -> bool:
        subject = _subject(sort, note)
        names = {subject}
        if sort in ("people", "motifs"):
            one = joined.get(subject, subject)
            names |= {one, *(key for key in joined if joined[key] == one)}
        settled = {_subject(sort, kept) for kept in getattr(own, sort) if _stands(kept, page) or kept == note}
        return names.isdisjoint(settled) and all(mark(name, sort) not in deleted for name in names)

    for sort in LISTS:
        fields[sort] = (*getattr(own, sort), *(note for note in getattr(new, sort) if is_welcome(sort, note)))
    return or_none(Literary.model_construct(**fields))


def _under_their_old_ids(old: Literary, new: Literary, page: Page) -> Iterator[Obligation]:
    """Later scenes know an obligation by its id, so one that this scene opened keeps it while its passage stands."""
    given = {entry.id for entry in new.obligations}
    opened = [entry for entry in old.obligations if entry.status == "open" and entry.id not in given]

    def is_same(one: Obligation, other: Obligation) -> bool:
        first, second = page.find(one.quote or ""), page.find(other.quote or "")
        overlap = first and second and first.start < second.end and second.start < first.end
        return bool(overlap or (one.about and (one.about, one.kind) == (other.about, other.kind)))

    for entry in new.obligations:
        if entry.status == "open" and (same := next((one for one in opened if is_same(one, entry)), None)):
            opened.remove(same)
            yield entry.model_copy(update={"id": same.id})
        else:
            yield entry
    yield from (entry for entry in opened if _stands(entry, page))


def _subject(sort: str, note: Note) -> str:
    if isinstance(note, Refusal):
        return bare(note.quote or note.note)
    return note.id if isinstance(note, Obligation) else entity_of(sort, note) or ""


def _stands(note: Note, page: Page) -> bool:
    return not note.quote or bool(page.find(note.quote))


def _keeping(literary: Literary, stays: Callable[[Note], bool]) -> Literary | None:
    return or_none(literary.model_copy(update={sort: tuple(filter(stays, getattr(literary, sort))) for sort in LISTS}))
