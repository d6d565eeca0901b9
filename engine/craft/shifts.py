"""What one edit of a scene shifted, in register, pacing and syntax. It is counted in code: no model is asked."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from pydantic import BaseModel

from storygraph.engine.craft.aligning import Line, Pair, aligned, lines_of, stem_of
from storygraph.engine.craft.habits import WORD, Habit, Habits, habits_of, opposite

# With less of the text left than this, it was replaced, and what differs is chance.
_LEAST_KEPT = 0.3
_SHORT_SENTENCE = 14
# Of a scene's words, what must be cut or added in whole sentences to show a wish for another pace.
_PACE_SHARE = 0.1
_MOST_FRAME_SHARE = 0.4
_LONGEST_PHRASE = 3


class Shift(BaseModel, frozen=True, defer_build=True):
    key: str  # `adverbs:less`, or `word:old>new`
    before: str
    after: str
    words: tuple[str, ...] = ()  # the marks that went or came
    count: int = 1


def shifts_between(before: str, after: str, language: str = "en", names: Collection[str] = ()) -> list[Shift]:
    """`names` are the words of the story's names, in lower case: a change to one is no matter of style."""
    habits, old, new = habits_of(language), lines_of(before, language), lines_of(after, language)
    pairs = aligned(old, new)
    kept = sum(_length(pair.old) - sum(len(run.gone) for run in pair.runs) for pair in pairs if pair.old and pair.new)
    if not kept or kept < _LEAST_KEPT * min(_length(old), _length(new)):
        return []
    changed = [pair for pair in pairs if pair.runs]
    shifts: list[Shift] = []
    for pair in changed:
        marked = {name: shift for name, habit in habits.habits.items() if (shift := _marked(pair, habit))}
        shifts += [shift for name, shift in marked.items() if habits.habits[name].kept_by not in marked]
        shifts += _sentence_length(pair, is_explained=bool(marked))
        claimed = {word for shift in marked.values() for mark in shift.words for word in mark.split()}
        shifts += _words(pair, habits, claimed, names, old, new)
    shifts += [*_paragraphs(pairs), *_frame(pairs, _length(old)), *_pace(pairs, _length(old))]
    totals: Counter[str] = Counter()
    for shift in shifts:
        totals[shift.key] += shift.count
    # An edit that goes both ways alike shows no leaning.
    return [shift for shift in shifts if totals[shift.key] > totals[opposite(shift.key)]]


def _length(lines: Sequence[Line]) -> int:
    return sum(len(line.words) for line in lines)


def _marked(pair: Pair, habit: Habit) -> Shift | None:
    if not habit.marks:
        return None
    old, new = _marks(pair.old, habit), _marks(pair.new, habit)
    fewer = len(old) - len(new)
    if not fewer:
        return None
    if pair.old and pair.new:
        runs = [(run.old, run.gone) if fewer > 0 else (run.new, run.come) for run in pair.runs]
        # A mark that went with a whole clause was not the reason for the cut.
        near = [span for span, words in runs if len(words) <= habit.reach]
    else:
        is_short = habit.whole and len(pair.old + pair.new) <= 2 and _length(pair.old + pair.new) <= _SHORT_SENTENCE
        near = [(0, len(pair.before + pair.after))] * is_short
    marks = [word for start, end, word in (old if fewer > 0 else new) if any(a < end and start < b for a, b in near)]
    if not marks or (habit.traded and (habit.trades_in(pair.after) - habit.trades_in(pair.before)) * fewer <= 0):
        return None
    key, count = f"{habit.name}:{'less' if fewer > 0 else 'more'}", min(abs(fewer), len(marks))
    return Shift(key=key, before=pair.before, after=pair.after, words=tuple(marks), count=count)


def _marks(lines: Sequence[Line], habit: Habit) -> list[tuple[int, int, str]]:
    """With their offsets in the lines as joined by spaces."""
    marks, at = [], 0
    for line in lines:
        if habit.where in ("", "speech" if line.spoken else "narration"):
            marks += [(at + mark.start(), at + mark.end(), mark[0].lower()) for mark in habit.marks_in(line.text)]
        at += len(line.text) + 1
    return marks


def _sentence_length(pair: Pair, is_explained: bool) -> Iterator[Shift]:
    old, new = _length(pair.old), _length(pair.new)
    kept = old - sum(len(run.gone) for run in pair.runs)
    if kept * 2 < min(old, new) or not kept:
        return
    more = len(pair.new) - len(pair.old)
    is_split = more and kept * 2 >= max(old, new)
    is_resized = not more and not is_explained and abs(old - new) >= 5 and abs(old - new) * 3 >= max(old, new)
    if is_split or is_resized:
        way = "less" if (more or old - new) > 0 else "more"
        yield Shift(key=f"sentence-length:{way}", before=pair.before, after=pair.after)


def _words(
    pair: Pair, habits: Habits, claimed: set[str], names: Collection[str], old: list[Line], new: list[Line]
) -> Iterator[Shift]:
    """A word or a short phrase that is cut or replaced, at half of its places in the scene or more."""
    for run in pair.runs if len(pair.old) == len(pair.new) else ():
        if not run.gone or max(len(run.gone), len(run.come)) > _LONGEST_PHRASE:
            continue
        gone, come = pair.before[slice(*run.old)].lower(), pair.after[slice(*run.new)].lower()
        gone, come = (side.strip(" ,.;:!?\"'—-") for side in (gone, come))
        words = [word.lower() for word in (*run.gone, *run.come)]
        is_named = any(word.istitle() and not pair.before.lstrip('"').startswith(word) for word in run.gone)
        is_named |= any(word[:cut] in names for word in words for cut in _name_lengths(word))
        if is_named or claimed & set(words) or any(map(str.isdigit, gone + come)) or set(gone + come) & set('<>:;."'):
            continue
        is_inflected = bool(gone and come) and stem_of(gone) == stem_of(come)
        if len(gone) < 2 or is_inflected or {word.lower() for word in run.gone} <= habits.plain_words:
            continue
        if _uses(new, run.gone) * 2 <= _uses(old, run.gone):
            gone, come = _without_particle(gone, come)
            yield Shift(key=f"{WORD}:{gone}>{come}", before=pair.before, after=pair.after)


def _name_lengths(word: str) -> range:
    """A Korean name has its particle joined to it, and an English one its `'s`."""
    whole = len(word.removesuffix("'s"))
    return range(2 if "가" <= word[0] <= "힣" else whole, whole + 1)


def _without_particle(gone: str, come: str) -> tuple[str, str]:
    for particles in (("은", "는"), ("이", "가"), ("을", "를"), ("의",), ("에",), ("에서",), ("도",)):
        if gone.endswith(particles) and come.endswith(particles):
            cut = len(particles[0])
            if min(len(gone), len(come)) > cut:
                return gone[:-cut], come[:-cut]
    return gone, come


def _uses(lines: list[Line], phrase: list[str]) -> int:
    wanted = f" {' '.join(phrase).lower()} "
    return sum(f" {' '.join(line.words).lower()} ".count(wanted) for line in lines)


def _paragraphs(pairs: list[Pair]) -> Iterator[Shift]:
    """Only between sentences that were neighbours and still are."""
    for first, second in pairwise(pairs):
        if first.old and first.new and second.old and second.new and second.old[0].opens != second.new[0].opens:
            apart, joined = (f"{first.old[-1].text}{gap}{second.old[0].text}" for gap in (" ¶ ", " "))
            before, after, way = (joined, apart, "less") if second.new[0].opens else (apart, joined, "more")
            yield Shift(key=f"paragraph-length:{way}", before=before, after=after)


def _frame(pairs: list[Pair], length: int) -> Iterator[Shift]:
    for name, pair in (("opening", pairs[0]), ("closing", pairs[-1])):
        lines = pair.old + pair.new
        is_whole = bool(lines) and not (pair.old and pair.new) and not all(line.spoken for line in lines)
        if is_whole and (len(lines) == 1 or _length(lines) <= _MOST_FRAME_SHARE * length):
            yield Shift(key=f"{name}:{'less' if pair.old else 'more'}", before=pair.before, after=pair.after)


def _pace(pairs: list[Pair], length: int) -> Iterator[Shift]:
    """From the sentences that were cut or added whole, between the opening and the close."""
    sides: defaultdict[tuple[bool, bool], list[Line]] = defaultdict(list)
    for pair in pairs[1:-1]:
        is_rewritten = sum(len(run.gone) for run in pair.runs) * 2 > _length(pair.old) or not pair.old
        for is_new, lines in ((False, pair.old), (True, pair.new)) if is_rewritten else ():
            for line in lines:
                sides[line.spoken, is_new].append(line)
    for name, spoken in (("narration", False), ("dialogue", True)):
        gone, come = sides[spoken, False], sides[spoken, True]
        grown = _length(come) - _length(gone)
        if abs(grown) >= _PACE_SHARE * length and abs(len(come) - len(gone)) >= 2:
            sample = max(come if grown > 0 else gone, key=lambda line: len(line.words)).text
            before, after, way = ("", sample, "more") if grown > 0 else (sample, "", "less")
            yield Shift(key=f"{name}:{way}", before=before, after=after, count=abs(len(come) - len(gone)))
