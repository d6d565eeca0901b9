"""Which forms of names belong to one person. Where two people could be meant, a form is joined to neither."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from storygraph.engine.reading.rules.sightings import Form, Sighting
from storygraph.engine.reading.rules.words import full_names, naming

_PAGE = 2500  # characters
_CLAUSE = 60
_FEMININE = ("a", "ine", "ette", "elle")
_MOTHER = re.compile(r"\b(?:mother|daughter|mum|mom)\b", re.IGNORECASE)
_BREAK = re.compile(r"[.!?;:\"“”]|\n\s*\n|\b(?:is|was|am|called|call|named|name|as|or|now|alias)\b")


@dataclass(eq=False)
class Person:
    forms: list[Form] = field(default_factory=list)
    given: set[str] = field(default_factory=set)
    surnames: set[str] = field(default_factory=set)
    known: str | None = None  # the id, of one who is already in the story

    @property
    def seen(self) -> list[Sighting]:
        return sorted(sighting for form in self.forms for sighting in form.seen)

    @property
    def signs(self) -> Counter[str]:
        return sum((form.signs for form in self.forms), Counter())

    @property
    def sex(self) -> str | None:
        return sex_of(self.forms)

    def has(self, kind: str) -> bool:
        return any(form.has(kind) for form in self.forms)


def sex_of(forms: Sequence[Form]) -> str | None:
    """By a title, or else by the pronouns that follow the name, or else by a common given name."""
    for form in forms:
        if form.has("his") or form.has("hers"):
            return form.sex
    his, hers = (sum(form.signs[sex] for form in forms) for sex in ("his", "hers"))
    if max(his, hers) >= 3 * min(his, hers) + 3:
        return "his" if his > hers else "hers"
    return next((form.sex for form in forms if form.sex), None)


def join(forms: Iterable[Form], known: Mapping[str, Sequence[Form]], proses: Sequence[str]) -> list[Person]:
    """`known` gives, by id, the forms that are settled already."""
    company = _Company(proses)
    for id, settled in known.items():
        person = company.enter(known=id)
        for form in settled:
            company.add(person, form, as_given=len(form.words) == 1 and not _wants_surname(form))
    by_count = sorted((form for form in forms if form.words), key=lambda form: -len(form.seen))
    for form in sorted((form for form in by_count if len(form.words) > 1), key=lambda form: len(form.words) > 2):
        company.place_full_name(form)
    singles = [form for form in by_count if len(form.words) == 1]
    company.surnamed = {form.words[0] for form in singles if _wants_surname(form)}
    surnames = company.surnamed | set(company.by_surname)
    # `Lord Thorne` shows a bare `Thorne` to be a surname too.
    surnames |= {form.words[0] for form in singles if form.titles and not company.is_given(form, surnames)}
    given = [form for form in singles if company.is_given(form, surnames)]
    company.join_married_names({form.words[0] for form in singles if "mrs" in form.titles})
    for form in sorted(given, key=lambda form: form.words[0] in full_names()):
        company.place_given_name(form)
    # Miss before Mrs., so that a daughter is known as one before her mother is placed.
    rest = set(singles) - set(given)
    for form in sorted((f for f in singles if f in rest), key=lambda form: (not form.titles, form.has("wifes"))):
        company.place_surname(form)
    return [person for person in company.people if person.forms]


def _wants_surname(form: Form) -> bool:
    return bool(form.titles) and form.titles[-1] not in naming()["familiar"]


def _variants(given: str) -> frozenset[str]:
    return full_names().get(given, frozenset()) | {given}


class _Company:
    def __init__(self, proses: Sequence[str]) -> None:
        self.proses = proses
        self.people: list[Person] = []
        self.surnamed: set[str] = set()  # the families that have a Mr., a Mrs. or the like
        self.by_given: dict[str, list[Person]] = defaultdict(list)
        self.by_surname: dict[str, list[Person]] = defaultdict(list)

    def enter(self, known: str | None = None) -> Person:
        self.people.append(Person(known=known))
        return self.people[-1]

    def add(self, person: Person, form: Form, as_given: bool = False) -> None:
        person.forms.append(form)
        if not form.words:
            return
        # Mrs. John Thorne is not John.
        if (as_given or len(form.words) > 1) and not self._is_husbands(form):
            person.given.add(form.words[0])
            for name in _variants(form.words[0]):
                if person not in self.by_given[name]:
                    self.by_given[name].append(person)
        if not as_given and form.words[-1] not in person.surnames:
            person.surnames.add(form.words[-1])
            self.by_surname[form.words[-1]].append(person)

    def is_given(self, form: Form, surnames: set[str]) -> bool:
        word = form.words[0]
        bearers = [person for person in self.by_given.get(word, ()) if word in person.given]
        if _wants_surname(form):
            # A servant's "Mr. Tom".
            return bool(bearers) and word in naming()["given"] and word not in self.by_surname and not form.has("wifes")
        if word not in surnames:
            return bool(bearers) or not form.titles or word in naming()["given"] or form.titles[-1] in ("sir", "dame")
        family = self.by_surname.get(word, ())
        weight = [sum(len(person.seen) for person in people) for people in (bearers, family)]
        return bool(bearers) and (word in naming()["given"] or 0 < weight[1] < weight[0])

    def place_full_name(self, form: Form) -> None:
        def same(other: Form) -> bool:
            ours, theirs = form.words, other.words
            if len(theirs) < 2 or self._is_husbands(form) != self._is_husbands(other):
                return False
            initial = ours[0][0] == theirs[0][0] and 1 in (len(ours[0]), len(theirs[0]))
            alike = initial or bool(_variants(ours[0]) & _variants(theirs[0]))
            return (alike and ours[-1] == theirs[-1]) or theirs in (ours[:2], ours[-2:])

        near = dict.fromkeys([*self.by_surname.get(form.words[-1], ()), *self.by_surname.get(form.words[1], ())])
        fitting = [person for person in near if any(map(same, person.forms)) and self._may_be(form, person)]
        self.add(max(fitting, key=lambda person: len(person.seen), default=None) or self.enter(), form)

    def join_married_names(self, wives: set[str]) -> None:
        """Ada Gray gives way to Ada Thorne, in a book that has a Mr. and a Mrs. Thorne."""
        for name, bearers in list(self.by_given.items()):
            women = [person for person in bearers if person.forms and person.sex != "his" and person.seen]
            if len(women) != 2 or len(bearers) != 2 or name in full_names():
                continue
            maiden, wife = sorted(women, key=lambda person: person.seen[0])
            husband = any(other.sex == "his" for s in wife.surnames for other in self.by_surname[s])
            later = maiden.seen[(len(maiden.seen) - 1) // 2] < wife.seen[0] and not (maiden.known or wife.known)
            if husband and later and wife.surnames & wives and not maiden.has("wifes") and not wife.has("noble"):
                for form in wife.forms:
                    self.add(maiden, form)
                    form.signs["married"] = 1
                wife.forms = []

    def place_given_name(self, form: Form) -> None:
        word = form.words[0]
        near = dict.fromkeys(person for name in sorted(_variants(word)) for person in self.by_given.get(name, ()))
        fitting = [person for person in near if person.forms and self._may_be(form, person)]
        if form.has("royal"):
            fitting = [person for person in fitting if person.has("noble") or person.known or form.signs["speaks"]]
        exact = [person for person in fitting if word in person.given]
        # The narrator keeps to one form, so two that both tag speeches are two people.
        by_nickname = [
            person
            for person in fitting
            if _nearness(form, person) >= 0.5 * len(form.seen)
            and not all(other.has("noble") for other in person.forms)
            and min(form.signs["speaks"], sum(o.signs["speaks"] for o in person.forms if o.first != word)) < 3
        ]
        if len(exact) == 1 and _is_namesake(form, exact[0]) and self.surnamed.isdisjoint(exact[0].surnames):
            self.add(self.enter(), form, as_given=True)
        else:
            self._settle(form, exact or by_nickname, as_given=True)

    def place_surname(self, form: Form) -> None:
        word = form.words[0]
        family = [person for person in self.by_surname.get(word, ()) if person.forms]
        fitting = [person for person in family if self._may_be(form, person) and _title_fits(form, person, family)]
        if form.has("wifes") and self._is_a_mother(form):
            fitting = [person for person in fitting if person.has("wifes")]
        if not form.titles or not (form.has("his") or form.has("hers")):
            # A bare surname or a rank means the man of the family, unless the pronouns say otherwise.
            men = [person for person in fitting if person.sex != "hers"]
            alone = len(family) == 1 and not (
                family[0].has("wifes") and not family[0].has("noble") and form.signs["speaks"]
            )
            fitting = men or (fitting if alone or sex_of([form]) == "hers" else [])
        self._settle(form, fitting, as_given=False)

    def _settle(self, form: Form, fitting: Sequence[Person], as_given: bool) -> None:
        twins = [p for p in fitting if any((o.titles, o.words) == (form.titles, form.words) for o in p.forms)]
        fitting = twins or fitting
        if len(fitting) > 1 and any(person.known for person in fitting):
            return
        fitting = [person for person in fitting if _is_noble(person) == form.has("noble")] or fitting
        if len(fitting) > 1:
            ranked = sorted(((_nearness(form, person), at) for at, person in enumerate(fitting)), reverse=True)
            if ranked[0][0] > 1.5 * ranked[1][0]:
                fitting = [fitting[ranked[0][1]]]
            elif form.signs["speaks"] < 3:
                return
        self.add(fitting[0] if len(fitting) == 1 else self.enter(), form, as_given)

    def _is_a_mother(self, form: Form) -> bool:
        around = (self.proses[scene][max(0, start - _CLAUSE) : end + _CLAUSE] for scene, start, end, _ in form.seen)
        return 4 * sum(bool(_MOTHER.search(text)) for text in around) >= len(form.seen)

    def _is_husbands(self, form: Form) -> bool:
        return "mrs" in form.titles and len(form.words) > 1 and form.words[0] in naming()["men"]

    def _may_be(self, form: Form, person: Person) -> bool:
        ours, theirs = sex_of([form]), person.sex
        if not form.titles and len(form.words) == 1 and form.words[0] in person.surnames and ours == form.sex:
            ours = None  # Lewis is a man's given name, and anybody's surname
        if ours and theirs and ours != theirs:
            return False
        ages = {title for other in (form, *person.forms) for title in other.titles if title in ("old", "young")}
        return len(ages) < 2 and not self._named_side_by_side(form, person)

    def _named_side_by_side(self, form: Form, person: Person) -> bool:
        """One clause seldom names one person in two ways."""
        theirs = person.seen
        count = 0
        for sighting in form.seen:
            at = bisect_left(theirs, sighting)
            for other in theirs[max(0, at - 1) : at + 1]:
                first, second = sorted((sighting, other))
                if first.scene == second.scene and 3 < second.start - first.end < _CLAUSE:
                    between = self.proses[first.scene][first.end : second.start]
                    count += 0 if _BREAK.search(between) else 3 if between.split() == ["and"] else 1
        return count >= 2 + 0.04 * min(len(form.seen), len(theirs))


def _is_namesake(form: Form, person: Person) -> bool:
    """A passing Mary King, who never speaks and is never near the book's Mary, is somebody else."""
    passing = not person.known and len(person.seen) <= 3 and not person.signs["speaks"] and len(form.seen) >= 10
    return passing and not _nearness(form, person)


def _is_noble(person: Person) -> bool:
    return 2 * sum(len(form.seen) for form in person.forms if form.has("noble")) >= len(person.seen) > 0


def _title_fits(form: Form, person: Person, family: Sequence[Person]) -> bool:
    if any(other.titles[-1:] == form.titles[-1:] and len(other.words) == 1 for other in person.forms):
        return True
    plain = not {"mr", "mrs", "miss"}.isdisjoint(form.titles)
    theirs = {title for other in person.forms for title in other.titles}
    if (plain and _is_noble(person) and "mr" not in theirs) or (form.has("noble") and {"mr", "mrs"} & theirs):
        return False
    if form.has("hers") and person.has("offices") and person.sex != "hers":
        return False
    if form.has("his") and not person.sex and any(name.endswith(_FEMININE) for name in person.given):
        return False
    if form.has("wifes"):
        if any(other.signs["married"] and other.words[-1] == form.words[0] for other in person.forms):
            return True
        if person.sex == "his" or any(other.first in naming()["men"] for other in person.forms):
            return False
        women = [other for other in family if other.sex != "his"]
        only_wife = len(women) == 1 < len(family) and not person.has("maidens") and not person.has("noble")
        return form.titles[-1] in theirs or only_wife
    return not (form.has("maidens") and person.has("wifes") and not person.signs["married"])


def _nearness(form: Form, person: Person) -> int:
    """How many sightings of the form have the person within a page."""
    places = [sighting.place for sighting in person.seen]
    return sum(
        bisect_left(places, sighting.place - _PAGE) < bisect_left(places, sighting.place + _PAGE)
        for sighting in form.seen
    )
