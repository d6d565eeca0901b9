"""The scorer: a deterministic proxy for how well prose reads. It calls no model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from storygraph.engine.craft import dimensions, faults, feeling
from storygraph.engine.craft.feeling import Planned
from storygraph.engine.craft.lexicon import LANGUAGES, lexicon
from storygraph.engine.craft.tally import Measure, Unmeasured, blend, size_of, spoiled, tally_of
from storygraph.engine.craft.text import Text, parse, words_of
from storygraph.engine.craft.voices import character_voice
from storygraph.engine.errors import BadInput
from storygraph.engine.languages import language_of
from storygraph.engine.record.reviews import scenes_of
from storygraph.engine.record.story import Story
from storygraph.schema.craft import Band, Craft
from storygraph.schema.plan import PlannedScene
from storygraph.schema.settings import Settings

FEWEST_WORDS = 30
_WEAK = 0.75
_LEXICAL = ("information", "narrative", "character_voice", "immersion", "hook", "senses")
_BY_EAR = ("rhythm", "anti_repetition")
_SCRIPTS = {"en": re.compile("[a-z]"), "ko": re.compile("[가-힣]")}

_Found = dict[str, Measure | Unmeasured]


@dataclass(frozen=True)
class Score:
    total: float  # the weighted mean of `dimensions`; 0 when nothing could be measured
    band: Band
    dimensions: dict[str, float]
    left_out: dict[str, str]  # each dimension, or `dimension.part`, that could not be measured, and why
    curve: tuple[float, ...] = ()  # tension from 0 to 1, in even stretches of the text
    measured_tension: float | None = None  # on the plan's scale, 1 to 10
    weak: dict[str, str] = field(default_factory=dict)  # the low dimensions, dearest first, each with its cause
    curve_lines: tuple[int, ...] = ()  # the line at which each stretch begins
    planned_tension: float | None = None
    weights: dict[str, float] = field(default_factory=dict)  # what each of `dimensions` counted for

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))


def score_text(
    prose: str,
    settings: Settings,
    *,
    target: int | None = None,
    planned: Planned = (),
    names: Mapping[str, str] | None = None,
) -> Score:
    """`target` is a length in the language's unit. `names` gives the character for each name and alias."""
    text, craft = parse(prose, settings.language), settings.craft
    if size_of(text) < FEWEST_WORDS:
        why = f"the text is under {FEWEST_WORDS} words" if text.words else "there is no prose"
        return _weighed({name: Unmeasured(why) for name, _ in craft.weights}, craft)
    loop, same = faults.looping(text), faults.sameness(text)
    found: _Found = {
        "rhythm": _less(dimensions.rhythm(text), (same, 1)),
        "anti_repetition": spoiled(dimensions.varied_subjects(text), (loop, 1), (same, 0.6)),
        "dialogue": dimensions.dialogue(text, *craft.dialogue_share),
        "length": dimensions.length(text, target),
    }
    if unread := _why_unread(text):
        return _weighed(found | dict.fromkeys(_LEXICAL, Unmeasured(unread)), craft, _without_lexicons(craft))
    tally = tally_of(text)
    stale, gush = faults.staleness(tally, settings.guard), faults.gushing(tally)
    stretches = feeling.stretches_of(tally)
    curve = tuple(round(feeling.tension_in(tally, stretch), 3) for stretch in stretches)
    parts = {"pivots": feeling.pivots(tally), "plan": feeling.keeping_to_plan(tally, curve, planned)}
    information = blend(feeling.mixture(tally), *(part for part in parts.values() if isinstance(part, Measure)))
    people = _by_word(names or {})
    found |= {
        "information": spoiled(information, (loop, 0.6), (stale, 0.6), (gush, 0.7), (same, 0.3)),
        "narrative": spoiled(dimensions.narrative(tally, curve, people), (loop, 0.5), (same, 0.3)),
        "character_voice": character_voice(tally, people),
        "immersion": spoiled(dimensions.immersion(tally), (stale, 0.9), (gush, 0.9)),
        "hook": _less(dimensions.hook(tally), (loop, 0.3), (stale, 0.3), (gush, 0.3)),
        "senses": dimensions.senses(tally),
    }
    score = _weighed(found, craft)
    missing = {f"information.{name}": part.why for name, part in parts.items() if isinstance(part, Unmeasured)}
    return replace(
        score,
        left_out=score.left_out | (missing if "information" in score.dimensions else {}),
        curve=curve,
        curve_lines=tuple(text.sentences[stretch.start].line for stretch in stretches),
        measured_tension=feeling.level_of(curve),
    )


def score_scene(story: Story, scene_id: str, prose: str | None = None, target: int | None = None) -> Score:
    """The planned tension runs from that of the scene before to its own. `prose` stands in for what is written."""
    prose = story.scenes[scene_id].prose if prose is None else prose
    before: PlannedScene | None = None
    for chapter in sorted(story.plan.chapters, key=lambda chapter: chapter.number):
        for scene in chapter.scenes:
            if scene.id == scene_id:
                ends = ((0, before and before.tension), (len(prose), scene.tension))
                planned = [(at, tension) for at, tension in ends if tension and scene.tension]
                target = target or scene.words or story.settings.writing.words
                score = score_text(prose, story.settings, target=target, planned=planned, names=names_in(story))
                return replace(score, planned_tension=scene.tension)
            before = scene
    return score_text(prose, story.settings, target=target, names=names_in(story))


def score_chapter(story: Story, number: int, target: int | None = None) -> Score:
    """Its written scenes as one text. The planned curve passes through the middle of each."""
    scenes = scenes_of(story, number)
    if not scenes:
        raise BadInput(f"Chapter {number} has no written scene.")
    chapter, arc = story.plan.chapter(number), story.plan.arc_of(number)
    plans = {scene.id: scene for scene in chapter.scenes} if chapter else {}
    prose, planned = "", []
    for scene in scenes:
        if scene.id in plans and (tension := plans[scene.id].tension):
            planned.append((len(prose) + len(scene.prose) // 2, tension))
        prose += f"{scene.prose}\n\n"
    if not target and all(scene.id in plans for scene in scenes):
        target = sum(plans[scene.id].words or story.settings.writing.words for scene in scenes)
    score = score_text(prose, story.settings, target=target, planned=planned, names=names_in(story))
    # Lines of the joined text are lines of no file.
    return replace(
        score, curve_lines=(), planned_tension=(chapter and chapter.tension) or (arc and arc.tension_at(number)) or None
    )


def names_in(story: Story) -> dict[str, str]:
    people = (entity for entity in story.cast.entities.values() if entity.kind == "character")
    return {name: person.id for person in people for name in (person.name, *person.aliases)}


def _by_word(names: Mapping[str, str]) -> dict[str, str]:
    """`the ferryman` lends neither of its words, and a Korean name also lends its given name."""
    people = {}
    for name, person in names.items():
        for word in words_of(" ".join(part for part in name.split() if not part.islower() and part != "The")):
            people[word] = person
            if re.fullmatch("[가-힣]{3}", word):
                people[word[1:]] = person
    return people


def _why_unread(text: Text) -> str | None:
    """Why the lexicons cannot be used, if they cannot."""
    name = language_of(text.language).name
    if text.language not in LANGUAGES:
        return f"there is no lexicon for {name}"
    sample = text.words[:: len(text.words) // 200 + 1]
    is_own = sum(bool(_SCRIPTS[text.language].search(word)) for word in sample) > 0.6 * len(sample)
    if is_own and text.language == "en":
        is_own = lexicon("en").count(sample, "grammar") > 0.06 * len(sample)
    return None if is_own else f"much of the text is not {name}"


def _less(found: Measure | Unmeasured, *faults: tuple[Measure, float]) -> Measure | Unmeasured:
    return spoiled(found, *faults) if isinstance(found, Measure) else found


def _without_lexicons(craft: Craft) -> dict[str, float]:
    """The dimensions that hear faults take up the spare weight, or a want of speech would fail a scene by itself."""
    weights: dict[str, float] = dict(craft.weights)
    spare, heirs = (sum(weights[name] for name in names) for names in (_LEXICAL, _BY_EAR))
    return weights | {name: round(weights[name] * (1 + spare / heirs), 1) for name in _BY_EAR if heirs}


def _weighed(found: _Found, craft: Craft, weights: dict[str, float] | None = None) -> Score:
    weights = weights or dict(craft.weights)
    found = {name: found[name] if weight else Unmeasured("its weight is 0") for name, weight in weights.items()}
    measured = {name: one for name, one in found.items() if isinstance(one, Measure)}
    values = {name: round(one.value, 4) for name, one in measured.items()}
    whole = sum(weights[name] for name in values)
    total = round(sum(weights[name] * value for name, value in values.items()) / whole, 4) if values else 0.0
    dearest = sorted(values, key=lambda name: weights[name] * (values[name] - 1))
    # A text that does not pass has a cause, though no one dimension be very low.
    low = _WEAK if craft.band(total) == "passes" else max(_WEAK, craft.pass_above)
    return Score(
        total,
        craft.band(total),
        values,
        {name: one.why for name, one in found.items() if isinstance(one, Unmeasured)},
        weak={name: measured[name].cause for name in dearest if values[name] < low},
        weights={name: weights[name] for name in values},
    )
