"""The brief: what a writer is given for one scene, as of that scene and within a token budget."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from storygraph.engine.brief import background, people
from storygraph.engine.brief.budget import Budget, Line
from storygraph.engine.brief.pressures import pressures
from storygraph.engine.brief.recalling import passages_for
from storygraph.engine.brief.secrecy import Secrecy
from storygraph.engine.brief.voice import offer_voice
from storygraph.engine.brief.world import World, world_at
from storygraph.engine.craft.learning import coming_poetics
from storygraph.engine.craft.learnt_rules import parted
from storygraph.engine.craft.text import without_comments
from storygraph.engine.errors import BadInput
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.languages import language_of
from storygraph.engine.length import as_words, estimate_tokens
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.folder import POETICS, SETTINGS, read_text
from storygraph.engine.record.links import ids_in
from storygraph.engine.record.slots import Slot
from storygraph.schema.facts import ACTORS
from storygraph.schema.plan import MAX_TENSION
from storygraph.schema.settings import Settings

# A try-out model reads about 25 tokens a second on two cores, and loses the thread of a long scene.
TRY_OUT_TOKENS = 900
TRY_OUT_WORDS = 250
_CLOSING_TOKENS = 60
_MOST_PASSAGE_TOKENS = 600
_FOREMOST_AROUND = 3
_MOST_SUMMARIES = 8
_FOREMOST_PRESSURES, _MOST_PRESSURES = 8, 16


@dataclass(frozen=True)
class Brief:
    system: str  # the same for every scene of a story, so that a provider can cache it
    prompt: str
    poetics: str  # the part of `system` that is the author's
    words: int  # for a limit on the reply
    left_out: dict[str, int]

    @property
    def text(self) -> str:
        return f"{self.system}\n\n{self.prompt}"

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)


def make_brief(
    graph: StoryGraph,
    slot: Slot,
    instruction: str = "",
    tokens: int | None = None,
    try_out: bool = False,
    foresee: bool = False,
) -> Brief:
    """With `foresee`, it has the rules that the author's edits will have taught by the time the scene is written."""
    settings = graph.story.settings
    language = language_of(settings.language)
    tokens, words = tokens or settings.writing.brief_tokens, slot.scene.words or settings.writing.words
    if try_out:
        tokens, words = min(tokens, TRY_OUT_TOKENS), min(words, language.length_for(TRY_OUT_WORDS))
    budget = Budget(tokens - _CLOSING_TOKENS)

    def written() -> Brief:
        poetics = render("poetics", poetics=budget.section("poetics"))
        system = render("write-system", settings=settings, poetics=poetics, try_out=try_out)
        left_out = {noun: count for noun, count in budget.left_out.items() if count}
        length = {"words": words, "measure": language.measure}
        prompt = render("write", section=budget.section, left_out=left_out, try_out=try_out, **length)
        return Brief(system, prompt, poetics, as_words(words, language.code), left_out)

    budget.tokens -= written().tokens
    offer_poetics(budget, graph.folder, foresee)
    offer_voice(budget, graph.folder)
    with world_at(graph, slot) as world:
        required = _fill(budget, world, slot, instruction)
    # The closing note and the headings are only estimated while lines are chosen.
    while (brief := written()).tokens > tokens:
        spare = [line for line in budget.lines if line not in required]
        if not spare:
            cause = f"the scene's goal and the instruction alone take {brief.tokens:,} tokens, of a brief of {tokens:,}"
            raise BadInput(f"{cause}. Shorten them, or raise brief_tokens under [writing]", SETTINGS)
        budget.lines.remove(spare[-1])
        budget.left_out["other lines"] += 1
    return brief


def offer_poetics(budget: Budget, folder: Path, foresee: bool = False) -> str:
    """Returns as much of them as fits in half of the budget, and then the rules learnt from edits."""
    own, learnt = parted(coming_poetics(folder) if foresee else read_text(folder, POETICS))
    budget.offer("lines of the poetics", _poetics_lines(own), share=0.5, run=True)
    budget.offer("learnt rules", _poetics_lines(learnt), share=0.25)
    return render("poetics", poetics=budget.section("poetics"))


def poetics_for(folder: Path, settings: Settings) -> str:
    """As a writer is given them, for a prompt that is not a brief."""
    return offer_poetics(Budget(settings.writing.brief_tokens), folder)


def _poetics_lines(text: str) -> Iterator[Line]:
    """Without comments, and without a heading that has nothing under it."""
    heading = ""
    for line in without_comments(text).splitlines():
        if line.startswith("#"):
            heading = line.lstrip("# ").strip()
        elif line.strip():
            yield Line("poetics", line.rstrip(), heading)


def _fill(budget: Budget, world: World, slot: Slot, instruction: str) -> list[Line]:
    """Offer every line in its order of right to the budget. Returns those that no brief can do without."""
    scene, ids = slot.scene, world.story.cast.ids
    named = world.named_in(f"{scene.goal}\n\n{slot.hook or ''}\n\n{instruction}")
    present, goal = _present(world, slot, named), f"{scene.goal}\n{instruction}".strip()
    named = list(dict.fromkeys([*named, *(ids[key] for fact in scene.facts for key in ids_in(fact))]))
    reveals = [ids[secret] for secret in scene.revealed]
    secrecy = Secrecy(world, present, reveals)
    setting = [ids[scene.where]] if scene.where else []
    # A goal seldom calls a thing by its whole name, but an intended fact has its id.
    handled = [ids[key] for fact in scene.facts for _, key, _ in fact.references()]
    things = [key for key in handled if world.entities[key]["kind"] == "object"]
    spoken_of = (key for key in [*things, *named] if world.entities[key]["kind"] not in ("secret", "thread"))
    others = [key for key in dict.fromkeys([*setting, *spoken_of]) if key not in present]

    def safe(lines: Iterable[Line]) -> Iterator[Line]:
        return (line for line in lines if secrecy.allows(line.text))

    def untaken(lines: Iterable[Line]) -> list[Line]:
        return [line for line in lines if line not in budget.lines]

    def earliest_told() -> int:
        return min((line.order for line in budget.lines if line.section == "before"), default=world.now["told"])

    required = list(_task(world, slot, present, instruction, secrecy))
    budget.require(required)
    budget.offer("people", safe(people.introductions(world, present, "cast")), share=0.5)
    budget.offer(
        "deaths", people.the_dead(world, [*present, *named]), share=0.2, most=3 + len(world.gone.keys() & named)
    )
    budget.offer("secrets", safe(people.knowledge(world, present, reveals, scene.facts)), share=0.35)
    budget.offer("details", safe(people.particulars(world, secrecy, present, "cast", named)), share=0.5)
    # What people want now takes the place of what they wanted at the outset, and so costs continuity little.
    pressing = pressures(world, secrecy, present, [*named, *setting])
    budget.offer("voices and wants", safe(people.inner_lives(world, present, "cast", pressing.moved)), share=0.3)
    pressed = budget.offer("", pressing.lines[:_FOREMOST_PRESSURES], share=0.2)
    budget.offer("details", safe(people.introductions(world, others, "others")), share=0.3)
    budget.offer("details", safe(people.particulars(world, secrecy, others, "others")), share=0.2)
    budget.offer("", background.last_ending(world, secrecy), share=min(0.5, 450 / max(budget.tokens, 1)), run=True)
    budget.offer("appointments", safe(background.appointments(world, secrecy)), share=0.15, most=4)
    budget.offer("threads", safe(background.threads(world)), share=0.4, most=8)
    summaries = safe(background.scene_summaries(world, secrecy))
    # No chapter's line stands in for a scene of this chapter.
    lately = min(max(sum(row["chapter"] == slot.chapter for row in world.told), 1), _MOST_SUMMARIES)
    shown = budget.offer("", islice(summaries, lately), share=0.6, run=True)
    around = list(safe(background.surroundings(world, [*present, *others])))
    budget.offer("", around[:_FOREMOST_AROUND], share=0.15)
    if goal:
        ending = (line.text for line in budget.lines if line.section == "ending")
        tokens = min(int(budget.tokens * 0.4), _MOST_PASSAGE_TOKENS)
        budget.offer("", passages_for(world, secrecy, goal, ending, tokens), share=0.5)
    budget.offer("pressures", untaken(pressing.lines), share=0.35, most=_MOST_PRESSURES - pressed)
    outset = safe(people.inner_lives(world, pressing.moved, "cast"))
    budget.offer("wants at the outset", untaken(outset), share=0.3)
    if shown == lately:
        shown += budget.offer("", summaries, share=0.55, most=_MOST_SUMMARIES - lately, run=True)
    budget.offer("", safe(background.chapter_lines(world, secrecy, earliest_told())), share=0.5, most=12, run=True)
    budget.offer("", safe(background.arc_lines(world, secrecy, earliest_told())), share=0.4, most=8, run=True)
    bearing = background.bearing_scenes(world, secrecy, goal, [*present, *named], budget.section("before").get("", []))
    shown += budget.offer("", safe(bearing), share=0.6, most=4)
    _add_the_named_dead(budget, world)
    budget.offer("routes", background.journeys(world, scene.where), share=0.3, most=4)
    budget.offer("places, lore and motifs", untaken(around), most=12 - _FOREMOST_AROUND)
    del budget.left_out[""]
    budget.left_out["scene summaries"] = len(world.told) - shown
    budget.left_out["secrets that nobody here knows"] = len(secrecy.withheld)
    return required


def _present(world: World, slot: Slot, named: list[str]) -> list[str]:
    """The planned cast; or else the living whom the goal names; or else those who were last on stage."""
    planned = [world.story.cast.ids[key] for key in (slot.scene.pov, *slot.scene.cast) if key]
    living = [key for key in named if world.entities[key]["kind"] in ACTORS and key not in world.gone]
    if slot.scene.cast:
        return list(dict.fromkeys(planned))
    last = (key for key, scene in reversed(world.happened.items()) if scene["tense"] == world.now["tense"])
    return list(dict.fromkeys(planned + living)) or world.actors_in(next(last, ""))


def _task(world: World, slot: Slot, present: list[str], instruction: str, secrecy: Secrecy) -> Iterator[Line]:
    scene, tense = slot.scene, world.now["tense"]
    parts = {
        "Premise": not world.told and world.story.settings.premise,
        "Chapter": f"{slot.chapter}{f', “{slot.title}”' if slot.title else ''}, scene {slot.number}",
        "When": world.now["timing"],
        "Note": tense == "flashback" and "this is a flashback, and the brief shows the world as it was then",
        "Where": scene.where and world.name(scene.where),
        "Point of view": scene.pov and world.name(scene.pov),
        "On stage": present and people.listed(map(world.name, present)),
        "What happens": scene.goal or (not instruction and "carry the story on from where it stands"),
        "It must come about on the page, in this order": "; ".join(_intended(world, slot, secrecy)),
        "Motifs to touch in passing": "; ".join(world.name(f.subject) for f in scene.facts if f.fact == "motif"),
        "Tone": slot.tone,
        "Tension": scene.tension and f"{scene.tension}, where 1 is at rest and {MAX_TENSION} is unbearable",
        "It closes the chapter. Stop on this, with no reflection after it": slot.hook,
        "The author asks": instruction,
    }
    return (Line("task", f"{label}: {text}") for label, text in parts.items() if text)


def _intended(world: World, slot: Slot, secrecy: Secrecy) -> Iterator[str]:
    """That someone stays unaware of a secret is no reason to tell it to the writer."""
    cast = world.story.cast
    for fact in (fact for fact in slot.scene.facts if fact.fact != "motif"):
        if fact.fact != "unaware" or cast.ids[fact.what or ""] not in secrecy.withheld:
            notes = [fact.past and "earlier, and told here", fact.mode not in (None, "real") and f"only {fact.mode}"]
            yield fact.sentence(cast.names) + "".join(f" ({note})" for note in notes if note)


def _add_the_named_dead(budget: Budget, world: World) -> None:
    """A name in an old summary must not pass for one of the living."""
    recalled = world.named_in("\n\n".join(line.text for line in budget.lines if line.section != "cast"))
    dead = people.the_dead(world, recalled)
    wanted = sum(world.gone[key]["verb"] == "dies" for key in recalled if key in world.gone)
    missing = [line for line, _ in zip(dead, range(wanted), strict=False) if line not in budget.lines]
    budget.left_out["deaths"] -= len(missing)
    budget.offer("deaths", missing)
