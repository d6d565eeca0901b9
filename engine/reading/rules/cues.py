"""What one sentence plainly shows: who speaks or acts in it, and who dies."""

from collections.abc import Iterator
from dataclasses import dataclass

from storygraph.engine.reading.rules.sentences import ASIDE, NAME, SPEECH, Sentence
from storygraph.engine.reading.rules.words import english, has_any

_STOPS = ("", ".", "!", ";", ":", ",", "—", "…", "...")
_DOUBTFUL_ADVERBS = ("nearly", "hardly", "scarcely", "barely", "normally", "formerly", "likely", "probably", "surely")
_BEFORE_IN_SLEEP = ("died", "dies", "away", "peacefully", "quietly")
_LONGEST_INSERT = 10


@dataclass(frozen=True)
class Cue:
    who: str
    name: int  # the places, in the sentence, of the name and of the verb
    verb: int
    past: bool = False
    weak: bool = False


def deeds(sentence: Sentence) -> Iterator[Cue]:
    """Those who are the subject of a verb that only the living can do, here and now."""
    lists, words = english(), sentence.words
    if not is_now(sentence):
        return
    for verb in range(1, len(words)) if SPEECH in words else ():
        _, at = inverted_tag(sentence, verb) or (0, -1)
        if at in sentence.people and sentence.word(at + 1) not in ("'s", "'", "-") and not _is_hedged(sentence, verb):
            yield Cue(sentence.people[at], at, verb)
    for names, verb in _subjects(sentence):
        first = names[0]
        if not is_plain_subject(sentence, first):
            continue
        speaks = lists["speech"].at(words, verb) and sentence.word(first - 1) != "as" and _quotes(sentence, first, verb)
        sure = bool(speaks) or _is_deed(sentence, verb)
        if sure or (lists["stirrings"].at(words, verb) and not lists["not_deeds"].at(words, verb + 1)):
            yield from (Cue(sentence.people[at], at, verb, weak=not sure) for at in names if at in sentence.people)


def deaths(sentence: Sentence) -> Iterator[Cue]:
    """Those whom the narrator says, in so many words, to die or to be dead."""
    lists, words = english(), sentence.words
    if not lists["mortal"].within(words):
        return
    # To die in one's sleep is no dream.
    waking = [w for at, w in enumerate(words) if w != "sleep" or sentence.word(at - 3) not in _BEFORE_IN_SLEEP]
    if "?" in words or has_any(waking, "unreal", "records", "not_deaths"):
        return
    retold = has_any(words, "earlier", "retold") or any(map(_is_year, words))
    for names, verb in _subjects(sentence):
        known = lists["since"].before(words, names[0])
        lead = lists["timings"].before(words, names[0])
        timed = lead and not _is_hedged(sentence, names[0] - lead)
        if not known and not timed and not is_plain_subject(sentence, names[0]):
            continue
        verb = _last_in_series(sentence, verb)
        backstory = lists["past_deaths"].at(words, verb)
        length = backstory or lists["deaths"].at(words, verb)
        if known and (not lists["deaths"].at(words, verb) or words[verb] not in ("died", "drowned", "was")):
            continue
        if length and is_literal(sentence, verb + length):
            past = bool(backstory or known or retold)
            yield from (Cue(sentence.people[at], at, verb, past) for at in names if at in sentence.people)
    for at, who in sentence.people.items():
        if _is_victim(sentence, at):
            yield Cue(who, at, at - 1, retold)


def is_now(sentence: Sentence) -> bool:
    """Whether the sentence tells of the living, in this scene."""
    return "?" not in sentence.words and not has_any(sentence.words, "unreal", "habits", "earlier", "records", "bodies")


def looks_back(sentence: Sentence) -> set[str]:
    """Those of whom the sentence says what they had done or used to do."""
    habit = has_any(sentence.words, "habits", "earlier")
    return {who for at, who in sentence.people.items() if habit or sentence.word(at + 1) in ("had", "'d", "would")}


def _subjects(sentence: Sentence) -> Iterator[tuple[list[int], int]]:
    """Each name or list of names, with the place where its verb would be."""
    for first, word in enumerate(sentence.words):
        if word != NAME:
            continue
        names, at = [first], first + 1
        while sentence.word(at) == "," and sentence.word(at + 1) == NAME:
            names.append(at + 1)
            at += 2
        at += sentence.word(at) == "," and len(names) > 1
        if sentence.word(at) == "and" and sentence.word(at + 1) in (NAME, "i", "he", "she"):
            names.append(at + 1)
            at += 2
        else:
            names, at = [first], first + 1
        # In "of Mara and Pete" or "of Mara, Pete and Hale", a later name only seems to begin a clause.
        if sentence.word(first - 2) == NAME and (sentence.word(first - 1) == "and" or len(names) > 1):
            continue
        if sentence.word(at) == "," and first == 0 and "," in sentence.words[at + 1 : at + _LONGEST_INSERT]:
            at = sentence.words.index(",", at + 1) + 1
        while is_adverb(sentence.word(at)):
            at += 1
        yield names, at


def is_adverb(word: str) -> bool:
    return bool(english()["adverbs"].at((word,), 0)) or (word.endswith("ly") and word not in _DOUBTFUL_ADVERBS)


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit()


def opens_clause(sentence: Sentence, at: int) -> bool:
    lists, before, lead = english(), sentence.word(at - 1), sentence.words[:at]
    if before == "and" and at > 1:
        # Without a verb before it, "and" joins nouns: "the talk between her and Pete died".
        verbs = ("past", "present", "past_tense", "present_tense")
        return SPEECH in lead or any(word.endswith("ed") for word in lead) or has_any(lead, *verbs)
    placed = at == 3 and lists["placings"].at(lead, 0)
    return before in (*_STOPS, SPEECH) or bool(placed or lists["clause_openers"].at(lead, at - 1))


def is_plain_subject(sentence: Sentence, at: int) -> bool:
    return opens_clause(sentence, at) and not _is_hedged(sentence, at)


def in_list(sentence: Sentence, at: int) -> bool:
    return NAME in (sentence.word(at - 2), sentence.word(at + 2)) or sentence.word(at + 2) == "and"


def _is_hedged(sentence: Sentence, at: int) -> bool:
    lead = sentence.words[:at]
    clause = lead[max((place for place, word in enumerate(lead) if word == ","), default=0) :]
    return english()["hedges"].within(lead) or english()["subordinators"].within(clause)


def speech_before(sentence: Sentence, at: int) -> int | None:
    place = at - 1 - (sentence.word(at - 1) in (",", "—"))
    return place if sentence.word(place) == SPEECH else None


def inverted_tag(sentence: Sentence, verb: int) -> tuple[int, int] | None:
    """The places of the quotation and the speaker in `"Sit down," said Pete`."""
    if (quotation := speech_before(sentence, verb)) is None:
        return None
    lists, words = english(), sentence.words
    # After a quotation that opens the sentence, any verb can only be its tag: `"Never," sneered Pete`.
    length = lists["tags"].at(words, verb) or int(quotation == 0 and words[verb].endswith("ed"))
    return (quotation, verb + length + lists["epithets"].at(words, verb + length)) if length else None


def _quotes(sentence: Sentence, name: int, verb: int) -> bool:
    """Whether quoted words stand next to the clause, or it is a bare "Pete said." that can only be their tag."""
    if name == 0 and sentence.word(verb + 1 + is_adverb(sentence.word(verb + 1))) in (".", ":"):
        return True
    before = sentence.words[max(0, name - 2) : name]
    return ASIDE not in before and (SPEECH in before or SPEECH in sentence.words[verb : verb + _LONGEST_INSERT])


def _is_deed(sentence: Sentence, verb: int) -> bool:
    lists, words = english(), sentence.words
    ongoing = sentence.word(verb) in ("was", "were", "is", "are")
    verb += ongoing
    figurative = lists["not_deeds"].at(words, verb) or lists["not_deeds"].at(words, verb + 1)
    return bool(lists["doing" if ongoing else "deeds"].at(words, verb)) and not figurative


def _last_in_series(sentence: Sentence, verb: int) -> int:
    """The place of "died" in "coughed, shuddered once and died". An object in between could be the one that dies."""
    at = verb
    while english()["deeds"].at(sentence.words, at) == 1 or sentence.word(at) in ("slipped", "slips"):
        at += 1
        while sentence.word(at) in (",", "and", "once", "back") or is_adverb(sentence.word(at)):
            at += 1
    return at if "and" in sentence.words[verb:at] else verb


def is_literal(sentence: Sentence, after: int) -> bool:
    """Whether what follows the words of a death leaves it a death: not "dead tired", nor "died a little"."""
    if sentence.word(after) in _STOPS:
        return True
    if sentence.word(after - 1) in ("drowned", "drowns") and not english()["waters"].within(sentence.words[after:]):
        return False
    if sentence.word(after - 1) == "dead" and sentence.word(after) in ("last", "on") and "lay" not in sentence.words:
        return sentence.word(after + 1) == "the" and sentence.word(after + 2) not in ("money", "mark", "nose")
    return bool(english()["after_deaths"].at(sentence.words, after))


def _is_victim(sentence: Sentence, at: int) -> bool:
    lists, words = english(), sentence.words
    outcome = lists["fatally"].at(words, at + 1) if lists["woundings"].at(words, at - 1) else 0
    if not outcome and not lists["killings"].at(words, at - 1):
        return False
    verb = at - 1 - (sentence.word(at - 2) in ("had", "has"))
    killer = verb - (1 if sentence.word(verb - 1) == NAME else lists["killers"].before(words, verb))
    if killer == verb or not is_plain_subject(sentence, killer):
        return False
    after = at + 1 + outcome
    return lists["weapons"].within(words[after:]) if sentence.word(after) == "with" else is_literal(sentence, after)
