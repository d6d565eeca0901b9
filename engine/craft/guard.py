"""RuleGuard: the slips of style that code can find, in time linear in the text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from storygraph.engine.craft.cliches import listed_in
from storygraph.engine.craft.narrator import Telling, person_slips, telling_of, tense_slips
from storygraph.engine.craft.overuse import common_words, overuse_slips, overused_in
from storygraph.engine.craft.phrases import Hit, apart, as_typed
from storygraph.engine.craft.sameness import ending_slips, opening_slips
from storygraph.engine.craft.slips import Slip, slip_at
from storygraph.engine.craft.stance import Stance, stance_of
from storygraph.engine.craft.text import Text, parse
from storygraph.engine.craft.wrong_language import language_slips
from storygraph.engine.languages import language_of
from storygraph.engine.length import length_of
from storygraph.engine.record.story import Story
from storygraph.schema.settings import Settings

__all__ = ["Context", "Slip", "context_of", "guard", "guard_book", "slips_in"]

_EARLIER_SCENES = 5
# Characters of the book against which one scene is held, so that scene 2,000 costs what scene 60 does.
_NEARBY, _NEARBY_SCENES = 250_000, 60
_SHORTEST, _LONGEST = 0.5, 1.75  # of the target
_FEWEST_TICS, _WORDS_TO_A_TIC = 5, 250
_MOST_MARKS = 10


@dataclass(frozen=True)
class Context:
    """What a scene is held against."""

    settings: Settings
    stance: Stance = field(default_factory=Stance)
    habits: dict[str, tuple[int, int]] = field(default_factory=dict)
    earlier: Sequence[Telling] = ()
    target: int | None = None  # a length, in the language's unit


def guard(
    prose: str, story: Story, poetics: str = "", scene: str | None = None, target: int | None = None
) -> list[Slip]:
    """`poetics` is the text of POETICS.md. `scene` is the one that this prose is or replaces, if any."""
    return slips_in(prose, context_of(prose, story, poetics, scene, target))


def context_of(prose: str, story: Story, poetics: str, scene: str | None = None, target: int | None = None) -> Context:
    language, keys = story.settings.language, list(story.scenes)
    at = keys.index(scene) if scene in story.scenes else len(keys)
    nearby, size = [prose], 0
    for index in sorted(range(len(keys)), key=lambda index: abs(index - at))[:_NEARBY_SCENES]:
        if index != at and size < _NEARBY:
            nearby.append(story.scenes[keys[index]].prose)
            size += len(nearby[-1])
    habits = overused_in(nearby, language, _names(story))
    return Context(story.settings, stance_of(poetics, language), habits, _earlier(story, at), target)


def guard_book(story: Story, poetics: str = "", only: Iterable[str] | None = None) -> dict[str, list[Slip]]:
    """The slips of each scene, or of `only` these, against the whole book."""
    language, wanted = story.settings.language, set(story.scenes if only is None else only)
    habits = overused_in((scene.prose for scene in story.scenes.values()), language, _names(story))
    targets = {scene.id: scene.words for scene in story.plan.scenes}
    stance = stance_of(poetics, language)
    return {
        key: slips_in(scene.prose, Context(story.settings, stance, habits, _earlier(story, at), targets.get(key)))
        for at, (key, scene) in enumerate(story.scenes.items())
        if key in wanted
    }


def slips_in(prose: str, context: Context) -> list[Slip]:
    settings, stance, own = context.settings, context.stance, context.settings.guard
    text = parse(prose, settings.language)
    prose = text.prose
    # The poetics ask for "said" without excusing every phrase that has it.
    allowed = (*own.allow, *(phrase for phrase in stance.wanted if " " in phrase))
    hits = listed_in(prose, settings.language, own.cliches, (*own.refuse, *stance.refused), allowed)
    wanted = {phrase.lower() for phrase in stance.wanted}
    hits = [hit for hit in hits if hit.kind == "refused" or prose[hit.start : hit.end].lower() not in wanted]
    habits = {phrase: uses for phrase, uses in context.habits.items() if not (allowed and _is_excused(phrase, allowed))}
    slips = [
        *_refusals(text, hits, stance),
        *_worn(text, hits),
        *tense_slips(text, frozenset([own.tense]) if own.tense else stance.tenses, context.earlier),
        *person_slips(text, frozenset([own.person]) if own.person else stance.persons, context.earlier),
        *(() if stance.wants_languages else language_slips(text)),
        *(() if stance.wants_repetition else (*opening_slips(text), *ending_slips(text, common_words(text.language)))),
        *_length(text, context),
    ]
    worn = {slip.start for slip in slips}
    slips += (slip for slip in overuse_slips(text, habits) if slip.start not in worn)
    return sorted((slip for slip in slips if slip.rule not in own.off), key=lambda slip: (slip.start, slip.rule))


def _earlier(story: Story, at: int) -> list[Telling]:
    scenes = list(story.scenes.values())[max(at - _EARLIER_SCENES, 0) : at]
    return [telling_of(scene.prose, story.settings.language) for scene in scenes]


def _is_excused(phrase: str, allowed: Iterable[str]) -> bool:
    typed = (" ".join(one.lower().replace("’", "'").split()) for one in allowed)
    return any(f" {one} " in f" {phrase} " or phrase in one or phrase.replace(" ", "") in one for one in typed)


def _refusals(text: Text, hits: Iterable[Hit], stance: Stance) -> Iterator[Slip]:
    sayable = {as_typed(phrase) for phrase in stance.narration_only if phrase in stance.refused}
    for hit in apart(hit for hit in hits if hit.kind == "refused"):
        if not (text.spoken[hit.start] and hit.phrase in sayable):
            yield slip_at(text, "refused", hit.start, hit.end, "The book refuses this.")
    for mark in stance.marks:
        found = [
            one
            for paragraph in text.paragraphs
            for one in re.compile(mark).finditer(text.prose, paragraph.start, paragraph.end)
            if not (text.spoken[one.start()] and mark in stance.narration_only)
        ]
        for one in found[:_MOST_MARKS]:
            start, end = max(one.start() - 20, 0), min(one.end() + 20, len(text.prose))
            near = slip_at(text, "refused", start, end, "").quote
            message = f"The poetics refuse the mark “{one[0].strip()}”, which this scene has {len(found):,} of."
            yield Slip("refused", text.line_at(one.start()), one.start(), one.end(), near, message)


def _worn(text: Text, hits: Sequence[Hit]) -> Iterator[Slip]:
    tics = []
    for hit in apart(hit for hit in hits if hit.kind != "refused"):
        if hit.kind == "stock-phrase":
            yield slip_at(text, "stock-phrase", hit.start, hit.end, "A stock phrase of model prose.")
        elif hit.kind == "own-cliche" or (hit.kind == "cliche" and not text.spoken[hit.start]):
            yield slip_at(text, "cliche", hit.start, hit.end, "A cliché.")
        elif hit.kind == "tics" and not text.spoken[hit.start]:
            tics.append(hit)
    if len(tics) >= max(_FEWEST_TICS, len(text.words) / _WORDS_TO_A_TIC):
        words = list(dict.fromkeys(" ".join(text.prose[hit.start : hit.end].lower().split()) for hit in tics))
        message = f"{len(tics)} of the words that models favour: {', '.join(words[:_MOST_MARKS])}."
        yield slip_at(text, "tics", tics[0].start, tics[0].end, message)


def _length(text: Text, context: Context) -> Iterator[Slip]:
    if target := context.target:
        length, unit = length_of(text.prose, text.language), language_of(text.language).unit
        if not _SHORTEST * target <= length <= _LONGEST * target:
            yield Slip("length", 1, 0, 0, "", f"It has {length:,} {unit}, against a target of {target:,}.")


def _names(story: Story) -> list[str]:
    """A thread's or a secret's name is a sentence, whose words are anyone's."""
    named = (one for one in story.cast.entities.values() if one.kind not in ("thread", "secret", "event"))
    return [name for entity in named for name in (entity.name, *entity.aliases)]
