"""A question about the story, answered from the graph with the scenes that show it."""

import re

from storygraph.engine.asking.questions import Answer, answer_by_shape, moment_in
from storygraph.engine.asking.retrieving import retrieved
from storygraph.engine.asking.standings import Standings
from storygraph.engine.asking.wording import tidied
from storygraph.engine.craft.text import words_of
from storygraph.engine.events import Step, Work, finish
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.lookup.notes import Note
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.prompts.templates import render
from storygraph.schema.plain_words import Answered, Claim

SEARCH = "search"
_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”')
_NOTHING = "Nothing in the story's facts or its prose has those words."


def look_up(graph: StoryGraph, question: str, at: str | None = None) -> Answer:
    """Calls no model. Where no shape fits, it gives the nearest records, for a caller that can read them itself."""
    return finish(ask(graph, question, at))


def ask(graph: StoryGraph, typed: str, at: str | None = None, models: Models | None = None) -> Work[Answer]:
    """As of the end of the scene `at`, unless the question names its own. It changes nothing in the record."""
    question = tidied(typed, "A question")
    if answer := answer_by_shape(graph, question, at):
        return answer
    standings = Standings(graph, moment_in(graph.story, question)[1] or at)
    sources, as_of = retrieved(standings, question), standings.vantage.as_of
    if not sources or models is None or models.is_try_out("reader"):
        return Answer(question, SEARCH, as_of, tuple(sources), "" if sources else _NOTHING)

    def require_support(answered: Answered) -> None:
        if not answered.claims and not answered.unknown:
            raise ValueError("Give claims, or say under `unknown` what the sources do not settle.")
        for claim in answered.claims:
            _require_cited(claim, sources, standings, question)

    yield Step("answer", f"from {len(sources)} records and passages, by {models.name('reader')}")
    prompt = render("ask", question=question, sources=sources, as_of=as_of)
    answered = yield from models.ask(Request("reader", "ask", render("ask-system"), prompt), Answered, require_support)
    notes = (
        Note("answer", claim.says, tuple(dict.fromkeys(c for n in claim.sources for c in sources[n - 1].evidence[:3])))
        for claim in answered.claims
    )
    return Answer(question, models.name("reader"), as_of, tuple(notes), answered.unknown)


def _require_cited(claim: Claim, sources: list[Note], standings: Standings, question: str) -> None:
    """What code can check: that the sources exist, and hold each quotation, scene and name that the claim has."""
    which = f"The claim “{claim.says[:60]}”"
    if not claim.says or not claim.sources or not all(1 <= number <= len(sources) for number in claim.sources):
        raise ValueError(f"{which} needs words, and `sources` from 1 to {len(sources)}.")
    cited = [sources[number - 1] for number in claim.sources]
    text = " ".join(f"{note.says} {item} {item.quote or ''}" for note in cited for item in note.evidence)
    for quoted in _QUOTED.finditer(claim.says):
        if " ".join(words_of(quoted[0])) not in " ".join(words_of(f"{text} {question}")):
            raise ValueError(f"{which} quotes {quoted[0]}, which is in none of its sources.")
    places = {scene.place for scene in standings.story.scenes.values()}
    for place in sorted(places.intersection(re.findall(r"\d+\.\d+", claim.says))):
        if place not in text:
            raise ValueError(f"{which} names scene {place}, which none of its sources is from.")
    # A passage may say only "she", so whoever is in a cited scene may be named.
    scenes = {item.scene for note in cited for item in note.evidence if item.scene}
    known = {mention.entity for mention in standings.names.find(f"{question}\n\n{text}")}
    known |= {key for scene in scenes for f in standings.index.in_scene[scene] for key in (f.subject, f.other) if key}
    for mention in standings.names.find(claim.says):
        if mention.entity not in known and standings.story.cast[mention.entity].kind == "character":
            raise ValueError(f"{which} names {standings.index.name(mention.entity)}, who is in none of its sources.")
