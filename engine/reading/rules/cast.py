"""The people and places that prose names, and where it names them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from storygraph.engine.reading.rules import trained
from storygraph.engine.reading.rules.joining import Person, join, sex_of
from storygraph.engine.reading.rules.sightings import Form, Sighting, forms_in, parse
from storygraph.engine.reading.rules.words import is_english, naming
from storygraph.engine.record.names import Mention, Names
from storygraph.schema.entities import Declaration, Entity, Kind
from storygraph.schema.fields import MAX_ID_LENGTH, to_id

Mentions = list[tuple[Mention, bool]]  # each with whether it is beyond doubt

_BRIEF = 30_000  # characters
_ARTICLE = re.compile(r"\b[Tt]he(?: |\r?\n)\Z")
_DESCRIPTION = re.compile(r"(?:[Tt]he|[Aa]n?)\s+[a-z]")


@dataclass(frozen=True)
class Cast:
    kinds: dict[str, Kind]
    sexes: dict[str, str | None]
    mentions: list[Mentions]  # for each scene, in order
    declared: list[list[Declaration]]  # for each scene


def known_cast(proses: Sequence[str], known: Sequence[Entity], language: str) -> Cast:
    names = Names(known, language)
    kinds = {entity.id: entity.kind for entity in known}

    def mentions(prose: str) -> Iterator[tuple[Mention, bool]]:
        for mention, sure in names.weigh(prose) if known else ():
            # "The guard" of this scene need not be the guard of the last.
            vague = kinds[mention.entity] == "character" and _DESCRIPTION.match(prose, mention.start, mention.end)
            yield mention, sure and not vague

    sexes = {entity.id: sex_of(_forms_of(entity)) for entity in known if entity.kind == "character"}
    return Cast(kinds, sexes, [list(mentions(prose)) for prose in proses], [[] for _ in proses])


def find_cast(proses: Sequence[str], known: Sequence[Entity], language: str, taken: Collection[str]) -> Cast:
    """The known, and in English also those who are new."""
    cast = known_cast(proses, known, language)
    if not is_english(language):
        return cast
    settled = {entity.id: _forms_of(entity) for entity in known if entity.kind == "character"}
    forms = list(_unclaimed(forms_in(proses), cast, Names(known), settled))
    # A name that is part of a longer one, or that is seen to speak or act, needs no second opinion.
    parts = {word for form in forms if form.titles or len(form.words) > 1 for word in form.words}
    plain = (form for form in forms if len(form.seen) > 1 and form.words and not form.titles)
    unsure = [form for form in plain if not form.signs["speaks"] and not form.signs["does"]]
    trained.label([form for form in unsure if len(form.words) > 1 or form.words[0] not in parts], proses)
    borne = {title for form in forms if form.words for title in form.titles}
    # "The Hatter" is somebody. "The Professor" is too, unless it is short for a name.
    roles = [form for form in forms if _is_role(form) and (form.words or borne.isdisjoint(form.titles))]
    places = [form for form in forms if _is_place(form)]
    rest = set(forms).difference(roles, places)
    people = join([form for form in forms if form in rest and _may_be_person(form)], settled, proses)
    ids = {*taken, *cast.kinds}
    for person in people:
        if person.known:
            _enter(cast, person.known, [form for form in person.forms if form not in settled[person.known]])
            cast.sexes[person.known] = person.sex
        elif _is_somebody(person, brief=sum(map(len, proses)) < _BRIEF):
            name = _best_name(person)
            id = _new_id(name, ids)
            _enter(cast, id, person.forms, "character", name)
            cast.sexes[id] = person.sex
    kinds: tuple[tuple[Kind, list[Form]], ...] = (("character", roles), ("place", places))
    for kind, found in kinds:
        for form in found:
            name = f"the {form.text}" if kind == "character" else form.text
            if kind == "character":
                form.seen = [_with_article(proses[seen.scene], seen) for seen in form.seen]
            _enter(cast, _new_id(form.text, ids), [form], kind, name)
    for mentions in cast.mentions:
        mentions.sort(key=lambda pair: pair[0].start)
    return cast


def _forms_of(entity: Entity) -> list[Form]:
    return [parse(name) for name in (entity.name, *entity.aliases) if name.istitle()]


def _unclaimed(forms: Iterable[Form], cast: Cast, names: Names, settled: dict[str, list[Form]]) -> Iterator[Form]:
    """The forms that are no known name. The others lend their sightings to those whom they name."""
    claims: list[dict[int, str]] = [
        {at: mention.entity for mention, _ in mentions for at in range(mention.start, mention.end)}
        for mentions in cast.mentions
    ]
    for form in forms:
        owners = [claims[at.scene].get(at.end - 1) or claims[at.scene].get(at.start) for at in form.seen]
        owner = next(filter(None, owners), None) or names.resolve(form.text)
        if owner is None:
            yield form
        elif owner in settled and form.words and names.resolve(form.text) == owner:
            settled[owner].append(form)


def _is_role(form: Form) -> bool:
    common = not naming()["peoples"].isdisjoint(form.words) or bool(form.titles and form.words)
    return (
        form.signs["the"] >= 0.6 * len(form.seen)
        and form.signs["does"] + form.signs["role"] >= 3
        and not common
        and _is_often_heard(form)
    )


def _with_article(prose: str, seen: Sighting) -> Sighting:
    article = _ARTICLE.search(prose, max(0, seen.start - 8), seen.start)
    return seen._replace(start=article.start()) if article else seen


def _is_often_heard(form: Form) -> bool:
    return form.signs["speaks"] + form.signs["role"] + form.signs["does"] >= 0.15 * len(form.seen)


def _is_place(form: Form) -> bool:
    lists, signs, total = naming(), form.signs, len(form.seen)
    if form.text.lower() in lists["lands"] and not signs["speaks"]:
        return total > 1
    if not form.words or form.titles or signs["speaks"] or signs["does"] > 0.1 * total:
        return False
    if any(form.words[-1] in lists[name] for name in ("months", "peoples", "bodies")):
        return False
    if len(form.words) > 1 and (form.words[-1] in lists["places"] or form.words[0] in lists["place_openers"]):
        return form.words[0] not in lists["given"] or signs["in"] + signs["at"] > 0
    if form.words[0] in lists["given"] or form.words[-1] in lists["places"] or total < 2:
        return False
    if signs["met"] > 0.1 * total:
        return False
    placed = signs["in"] + signs["at"] + signs["bound"]
    often = placed >= 0.1 * total and placed - signs["bound"] + signs["to"] >= 0.45 * total
    return bool(signs["place"] and placed + signs["to"] > signs["subject"] + signs["met"]) or (
        signs["in"] + placed >= 2 + (total > 3) and often
    )


def _may_be_person(form: Form) -> bool:
    lists, signs = naming(), form.signs
    if not form.words or len(form.words[-1]) < 2 or form.words[-1] in lists["links"]:
        return False
    if form.has("offices") and signs["the"] > 0.6 * len(form.seen) and not signs["speaks"]:
        return False  # an inn or a ship
    if signs["speaks"] or (form.titles and not form.has("epithets")):
        return True
    if any(form.words[-1] in lists[name] for name in ("peoples", "bodies")) or form.words[0] in lists["peoples"]:
        return False
    if form.words[-1] in lists["months"] and len(form.words) == 1:
        return signs["does"] >= 2
    return signs["the"] <= 0.4 * len(form.seen)


def _is_somebody(person: Person, brief: bool) -> bool:
    """A short text gives less to go by, so there a newcomer must speak, or be seen to act."""
    signs, total = person.signs, len(person.seen)
    titled = any(form.titles and not form.has("epithets") for form in person.forms)
    named = (
        titled
        or not naming()["given"].isdisjoint(person.given)
        or (signs["person"] > 0 and not signs["common"] and total >= 3)
    )
    if signs["speaks"]:
        return True
    if signs["common"] and not named and signs["does"] < max(3, total / 4):
        return False
    if brief:
        return signs["does"] >= 2 - named and total >= 2 - titled
    acts = signs["does"] + signs["called"] / 2
    if signs["subject"] + signs["met"] + acts >= max(3, total / 5) and signs["inside"] >= 2:
        return True
    return (named and (total >= 2 or acts >= 1)) or (acts >= max(2 - bool(signs["inside"]), total / 20) and total >= 2)


def _best_name(person: Person) -> str:
    """The commonest full name, or else the commonest form."""
    total = len(person.seen)
    full = [form for form in person.forms if len(form.words) > 1 and len(form.words[0]) > 1]
    full = [form for form in full if not form.has("epithets")] or full
    titled = [form for form in person.forms if form.titles and not person.given and 5 * len(form.seen) >= total]
    return max(full or titled or person.forms, key=lambda form: len(form.seen)).text


def _new_id(name: str, ids: set[str]) -> str:
    stem = to_id(name)[: MAX_ID_LENGTH - 8].rstrip("-")
    id = next(id for number in count(1) if (id := stem if number == 1 else f"{stem}-{number}") not in ids)
    ids.add(id)
    return id


def _enter(cast: Cast, id: str, forms: Sequence[Form], kind: Kind | None = None, name: str | None = None) -> None:
    """Declares an entity where it is first named, and each alias where that is, so that no scene tells of a later one.

    Without a kind, the forms are new aliases of a known one.
    """
    if not forms:
        return
    uses: dict[str, int] = defaultdict(int)
    debuts: dict[str, int] = {}
    for form in forms:
        uses[form.text] += len(form.seen)
        debuts[form.text] = min(form.seen[0].scene, debuts.get(form.text, len(cast.declared)))
        for scene, start, end, _ in form.seen:
            cast.mentions[scene].append((Mention(id, start, end), True))
    aliases = [text for text, _ in Counter(uses).most_common() if name not in (text, f"the {text}")]
    first = min(debuts.values())
    for scene in sorted({first, *(debuts[text] for text in aliases)}):
        new = tuple(text for text in aliases if debuts[text] == scene)
        whole = Declaration(id=id, kind=kind, name=name, aliases=new)
        cast.declared[scene].append(whole if scene == first else Declaration(id=id, aliases=new))
    if kind:
        cast.kinds[id] = kind
