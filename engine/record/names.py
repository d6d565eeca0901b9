"""Which known entity a name means, in prose or in a model's reply."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from storygraph.engine.length import UNSPACED
from storygraph.engine.record.inflections import stems
from storygraph.schema.entities import Entity, Kind
from storygraph.schema.fields import to_id


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ARTICLES = _set("the a an")
_HIS = _set("mr mister sir lord master king prince duke count baron uncle father brother herr monsieur señor")
_WIFES = _set("mrs mistress madam madame mme lady queen duchess countess baroness widow frau señora")
_HERS = _WIFES | _set("miss ms dame princess aunt auntie mother sister granny grandma mademoiselle")
_AGES = _set("old young little tiny big")
_RANKS = _set("""dr doctor prof professor captain capt colonel col major general lieutenant lt sergeant sgt admiral
    commander inspector detective constable officer agent sheriff judge mayor senator president reverend rev bishop
    saint st nurse chief elder squire""")
_TITLES = _HIS | _HERS | _AGES | _RANKS
_ABBREVIATIONS = _set("mr mrs ms mme dr prof capt col lt sgt rev st")
_LINKS = _set("van von de del der di da du la le bin ibn al")
# Names that are also everyday words, which a capital at the start of a sentence does not tell apart.
_VERBS = _set("will may mark bill rob pat sue grant chase drew nick jack don bob carry earnest frank miles")
_NOUNS = _set("""hope grace faith joy dawn rose ivy lily daisy ash smoke rain storm snow frost winter summer autumn
    spring river sky stone flint steel shadow echo light ember fire silver gray grey black white brown green red long
    hands bones wood mercy patience charity honor honour justice death fate time silence night april june august""")
_AFTER_VERBS = _set("i you he she it we they the a an this that these those my your his her our their me him us them"
                    " there anyone someone anybody somebody everyone of")  # fmt: skip
_AFTER_PEOPLE = _set("""said says asked asks replied whispered shouted nodded nods smiled smiles laughed shrugged
    sighed frowned looked looks walked walks stepped sat stood turned took knew thought and ' , ? !""")
_OPENERS = _set("""and but or so yet then now when while as if though although because since until after before once
    only even still perhaps maybe poor dear with without for to from at by behind beside like that what why how where
    did does is was had has will would could can should tell ask let not here there later soon yesterday today
    monday tuesday wednesday thursday friday saturday sunday""")
_BEFORE_MONTHS = _set("in since until last next early late mid")
_UNSEEN_KINDS = ("thread", "secret", "motif")

_HANGUL = "\uac00-\ud7a3"
# \w leaves out combining accents and the vowel signs of Hebrew, Arabic and Indic scripts.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_TOKEN = re.compile(f"(?:[^\\W_{UNSPACED}{_HANGUL}]|[{_MARKS}])++|[{_HANGUL}]+|\\n[ \\t\\r]*+\\n|\\S")
_PLAIN = re.compile("[A-Za-z0-9 ]*")  # most names, which can skip the slower general path
_KOREAN_FULL_NAME = re.compile(f"[김이박최정강조윤장임한오서신권황안송류홍][{_HANGUL}]{{2}}")
_KOREAN_SPACED_NAME = re.compile(f"[{_HANGUL}]+ [{_HANGUL}]+")
_KATAKANA_PAIR = re.compile("[\u30a1-\u30fa\u30fc]{2}")

_Words = tuple[str, ...]


@dataclass(frozen=True)
class Mention:
    entity: str
    start: int
    end: int


@dataclass(frozen=True)
class _Form:
    """One way to write an entity's name. A lower-case word of it matches in any case."""

    entity: Entity
    words: _Words
    part: str = "whole"  # or, for a form worked out from a longer name, "given", "surname" or "shorter"

    @property
    def rank(self) -> tuple[bool, bool]:
        return self.entity.kind in _UNSEEN_KINDS, self.part != "whole"


class _Text:
    """A text as words and punctuation, without the full stops of `Mr.` and of initials."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self.spans: list[tuple[int, int]] = []
        last = ""
        for token in _TOKEN.finditer(text):
            word = token[0] if token[0].isascii() else unicodedata.normalize("NFKC", token[0]).replace("’", "'")
            if word != "." or not (last.lower() in _ABBREVIATIONS or (len(last) == 1 and last.isupper())):
                self.words.append(word)
                self.spans.append(token.span())
            last = "" if word == "I" else word

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def touches(self, at: int) -> bool:
        """Whether no space parts this token from the one before."""
        return 0 < at < len(self.words) and self.spans[at - 1][1] == self.spans[at][0]

    def opens_sentence(self, at: int) -> bool:
        before = self.word(at - 1)
        return not before.isalnum() and before not in (",", ";")

    @cached_property
    def mid_sentence(self) -> set[str]:
        return {word for at, word in enumerate(self.words) if not self.opens_sentence(at)}


class Names:
    """The names of a story's entities. Each index is built when it is first needed."""

    def __init__(self, entities: Iterable[Entity], language: str = "en") -> None:
        self._german = language.lower().startswith("de")
        self._entities = {entity.id: entity for entity in entities}

    def find(self, text: str) -> list[Mention]:
        """Where the text names a known entity, in order. A name that two entities share is left out."""
        return [mention for mention, _ in self.weigh(text)]

    def weigh(self, text: str) -> list[tuple[Mention, bool]]:
        """What `find` gives, each with whether it is beyond doubt: `Mr. Hale` may be Tom Hale's father."""
        tokens = _Text(text)
        found: list[tuple[Mention, bool]] = []
        namesakes: set[_Words] = set()
        at = free = 0
        while at < len(tokens.words):
            forms, stop, end = self._longest(tokens, at)
            if not forms:
                at += 1
                continue
            best = min(form.rank for form in forms)
            chosen = [form for form in forms if form.rank == best]
            if len({form.entity.id for form in chosen}) == 1:
                form, first = chosen[0], at
                while form.entity.kind == "character" and first > free and _is_title(tokens, first - 1):
                    first -= 1
                sure = _judge(form, tokens, first, at, stop)
                if sure is None and form.part == "given" and tokens.word(stop).istitle():
                    # Once a Tom Sawyer has come in, `Tom` may no longer be Tom Hale.
                    namesakes.add(form.words)
                elif sure is not None:
                    shared = any(
                        other.part == "given" and (other.entity.id != form.entity.id or other.words in namesakes)
                        for other in forms
                    )
                    found.append((Mention(form.entity.id, tokens.spans[first][0], end), sure and not shared))
            at = free = stop
        return found

    def resolve(self, name: str, kind: Kind | None = None) -> str | None:
        """The id of the one entity that a name or a guess at an id means."""
        exact = self._entities.get(name.strip())
        if exact and kind in (None, exact.kind):
            return exact.id
        key = _loose(name)
        titles = tuple(takewhile(_TITLES.__contains__, key))
        for words, unmatched in ((key, ()), (key[len(titles) :], titles)):
            forms = [form for form in self._by_loose_key.get(words, ()) if kind in (None, form.entity.kind)]
            forms = [form for form in forms if form.part == "whole"] or forms
            if len({form.entity.id for form in forms}) > 1:
                return None
            if forms:
                entity = forms[0].entity
                fits = not unmatched or (entity.kind == "character" and _titles_fit(unmatched, forms[0]) is not None)
                return entity.id if fits else None
        return None

    @cached_property
    def _forms(self) -> list[_Form]:
        return [form for entity in self._entities.values() for form in _forms_of(entity)]

    @cached_property
    def _by_start(self) -> dict[_Words, list[_Form]]:
        """Forms by their lower-case words. The start of a longer form is a key too, so a search knows to go on."""
        index: dict[_Words, list[_Form]] = {}
        for form in self._forms:
            key = tuple(word.lower() for word in form.words)
            for length in range(1, len(key)):
                index.setdefault(key[:length], [])
            index.setdefault(key, []).append(form)
        return index

    @cached_property
    def _by_loose_key(self) -> dict[_Words, list[_Form]]:
        index: dict[_Words, list[_Form]] = defaultdict(list)
        for entity in self._entities.values():
            index[_loose(entity.id)].append(_Form(entity, (entity.id,), "shorter"))
            for name in (entity.name, *entity.aliases):
                index[_loose(name)].append(_Form(entity, (name,)))
        for form in self._forms:
            if form.part != "whole":
                index[_loose(" ".join(form.words).replace(" ' ", "'"))].append(form)
        index.pop((), None)
        return index

    def _longest(self, tokens: _Text, at: int) -> tuple[list[_Form], int, int]:
        """The forms of the longest name that starts at a token, the token after it, and its end in the text."""
        longest: tuple[list[_Form], int, int] = ([], at, 0)
        key: _Words = ()
        read: _Words = ()
        for last in range(at, len(tokens.words)):
            word = tokens.words[last]
            for stem, length in stems(word, self._german):
                if forms := self._by_start.get((*key, stem.lower())):
                    written = (*read, stem)
                    if forms := [form for form in forms if all(map(_same_case, form.words, written))]:
                        longest = forms, last + 1, tokens.spans[last][1] - len(word) + length
            longer = ((*key, stem.lower()) for stem, _ in reversed(stems(word, self._german)))
            key = next((start for start in longer if start in self._by_start), ())
            if not key:
                break
            read = (*read, next(stem for stem, _ in stems(word, self._german) if stem.lower() == key[-1]))
        return longest


def _same_case(named: str, written: str) -> bool:
    everyday = named.lower() in _VERBS or named.lower() in _NOUNS
    return named == written or named.islower() or (written.isupper() and len(written) > 2 and not everyday)


def _words(name: str) -> _Words:
    return tuple(name.split() if _PLAIN.fullmatch(name) else _Text(name).words)


def _loose(name: str) -> _Words:
    words = tuple((name.lower() if _PLAIN.fullmatch(name) else to_id(name).replace("-", " ")).split())
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words


def _forms_of(entity: Entity) -> Iterator[_Form]:
    person = entity.kind == "character"
    for name in (entity.name, *entity.aliases):
        words = _words(name)
        if not any(word[0].isalnum() for word in words):
            continue
        article = len(words) > 1 and words[0].lower() in _ARTICLES
        sentence_case = not person and len(words) > 1 and all(word.islower() for word in words[1:])
        if article or sentence_case or (len(words) > 1 and words[0].lower() in _AGES):
            words = (words[0].lower(), *words[1:])
        yield _Form(entity, words)
        if article and len(words) > 2 and not (person and words[1].islower()):
            yield _Form(entity, words[1:], "shorter")
        elif person and not article:
            yield from (_Form(entity, _words(short), part) for short, part in _short_forms(name))


def _short_forms(name: str) -> Iterator[tuple[str, str]]:
    if _KOREAN_FULL_NAME.fullmatch(name):
        yield name[1:], "given"
        yield f"{name[0]} {name[1:]}", "shorter"
    elif _KOREAN_SPACED_NAME.fullmatch(name):
        yield name.replace(" ", ""), "shorter"
    words = re.split(r"[\s・·]+", name.partition(",")[0].strip())
    titles = list(takewhile(lambda word: word.lower().rstrip(".") in _TITLES, words))
    own = list(takewhile(lambda word: word not in ("of", "the", "Jr.", "Sr."), words[len(titles) :]))
    # `Clara's father` and `old sea dog` describe somebody; no word of them is a name.
    if not own or any(
        word.endswith(("'s", "’s", "s'", "s’")) or (word.islower() and word not in _LINKS) for word in own
    ):
        return
    if own != words:
        yield " ".join(own), "surname" if len(own) == 1 and titles and titles[-1].lower() not in _AGES else "shorter"
    if len(own) > 1:
        link = next((at for at, word in enumerate(own[:-1]) if word.lower() in _LINKS and at), len(own) - 1)
        parts = {own[-1]: "surname", " ".join(own[link:]): "surname", own[0]: "given"}
        for short, part in parts.items():
            bare = short.lower().rstrip(".")
            if len(bare) > 1 and bare not in _TITLES and bare not in ("van", "von", "de") and short[0].isalpha():
                yield short, part
                if titles:
                    yield f"{titles[-1]} {short}", "shorter"


def _is_title(tokens: _Text, at: int) -> bool:
    word = tokens.word(at)
    return word.lower() in _TITLES and (word[0].isupper() or word in ("old", "young"))


def _titles_fit(titles: Iterable[str], form: _Form) -> bool | None:
    """Whether titles that no form of the name has are surely its bearer's. None when they are somebody else's."""
    names = [_loose(name) for name in (form.entity.name, *form.entity.aliases)]
    own = {word for name in names for word in takewhile(_TITLES.__contains__, name)}
    new = {title.lower() for title in titles} - own
    his, hers = own & _HIS, own & _HERS
    if (new & _HIS and hers) or (new & _HERS and his) or (new & _AGES and own & _AGES):
        return None
    if (new & _RANKS and own & _RANKS) or (new & _HERS and hers and bool(new & _WIFES) != bool(own & _WIFES)):
        return None
    if new & _WIFES and not hers and (form.part != "given" or "mrs" in new):
        return None
    return not new or form.part == "given" or (new <= _RANKS and not own)


def _judge(form: _Form, tokens: _Text, first: int, at: int, stop: int) -> bool | None:
    """Whether the words around a name leave it beyond doubt. None when they show that it is not this name."""
    before, after = tokens.word(first - 1), tokens.word(stop)
    for edge in (tokens.spans[at][0], tokens.spans[stop - 1][1]):
        if edge and _KATAKANA_PAIR.match(tokens.text, edge - 1):
            return None
    if (after == "'" and tokens.word(stop + 1) == "t") or (before == "'" and tokens.word(first - 2) == "O"):
        return None
    if form.entity.kind != "character" or not tokens.words[stop - 1].istitle():
        return True
    for hyphen, beyond in ((stop, stop + 1), (first - 1, first - 2)):
        joined = tokens.word(hyphen) == "-" and tokens.touches(hyphen) and tokens.touches(hyphen + 1)
        if joined and tokens.word(beyond).istitle():
            return None
    named_after = after.istitle() and after != "I" and "\n" not in tokens.text[slice(*_gap(tokens, stop))]
    # After a German genitive, a capital begins the thing owned.
    named_after = named_after and tokens.words[stop - 1] != f"{form.words[-1]}s"
    named_before = before.istitle() and before.lower() not in _OPENERS and not before.endswith(("ly", "ing"))
    named_before = named_before and "\n" not in tokens.text[slice(*_gap(tokens, first))]
    if (form.part == "given" and named_after) or (form.part == "surname" and named_before):
        return None
    sure = _titles_fit(tokens.words[first:at], form) if first < at else True
    if stop - first == 1:
        sure = _everyday_word_fits(tokens, at)
    return sure and not named_after and not named_before


def _gap(tokens: _Text, at: int) -> tuple[int, int]:
    return tokens.spans[at - 1][1], tokens.spans[at][0]


def _everyday_word_fits(tokens: _Text, at: int) -> bool | None:
    word, after = tokens.words[at].lower(), tokens.word(at + 1)
    if word in ("april", "may", "june", "august") and (
        tokens.word(at - 1).lower() in _BEFORE_MONTHS or after.isdigit()
    ):
        return None
    if not tokens.opens_sentence(at) or after in _AFTER_PEOPLE:
        return True
    if word in _VERBS:
        return None if after in _AFTER_VERBS or after.istitle() else True
    if word in _NOUNS:
        return False if tokens.words[at] in tokens.mid_sentence and after not in _AFTER_VERBS else None
    return True
