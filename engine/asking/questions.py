"""The common shapes of question, answered from the graph with no model."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from storygraph.engine.asking.standings import Standings, sentence
from storygraph.engine.asking.wording import matched, phrase_file
from storygraph.engine.craft.text import words_of
from storygraph.engine.errors import BadInput
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.lookup.index import cite
from storygraph.engine.lookup.naming import find_entity, find_scene
from storygraph.engine.lookup.notes import Note
from storygraph.engine.lookup.secrets import Secrets
from storygraph.engine.lookup.vantage import AsOf
from storygraph.engine.record.reviews import scenes_of
from storygraph.engine.record.story import Story
from storygraph.schema.facts import ACTORS

GRAPH = "graph"
_FILE = "questions"
_THINGS = ("object", "lore")
_BEINGS = (*ACTORS, *_THINGS, "place", "event")
_KNOWING = ("knows", "may_know", "forgot")
_SLIGHT = ("acts", "mentioned", "motif", "enters", "leaves", "trait")


@dataclass(frozen=True)
class Answer:
    question: str
    by: str  # GRAPH; the model that worded it; or "search", for the nearest records and no answer
    as_of: AsOf
    notes: tuple[Note, ...]
    unknown: str = ""  # what the story does not settle


@dataclass(frozen=True)
class _Asked:
    standings: Standings
    parts: dict[str, str]

    def one(self, kinds: tuple[str, ...] = _BEINGS, part: str = "one") -> str | None:
        return self.standings.entity(self.parts.get(part, ""), kinds)

    def about(self, kinds: tuple[str, ...], *topics: str) -> list[Note]:
        return self.standings.about(key, *topics) if (key := self.one(kinds)) else []

    def narrowed(self, notes: list[Note]) -> list[Note]:
        """To those that have the trait or the relation asked for."""
        asked = self.parts.get("trait", "").lower().replace("color", "colour")
        terms = [asked, *phrase_file(_FILE)["terms"].get(asked, ())]
        return [note for note in notes if any(f" {term}" in note.says.lower().replace("_", " ") for term in terms)]


def answer_by_shape(graph: StoryGraph, question: str, at: str | None = None) -> Answer | None:
    """None if the question has no common shape, or the graph has nothing for it."""
    whole, (timeless, when) = _bare(question), moment_in(graph.story, question)
    for text, scene in dict.fromkeys([(whole, at), (timeless, when or at)]):
        for shape, parts in _shapes(text):
            standings = Standings(graph, scene)
            if notes := _ANSWERS[shape](_Asked(standings, parts)):
                return Answer(question, GRAPH, standings.vantage.as_of, tuple(dict.fromkeys(notes)))
    for _, parts in _shapes(timeless):
        if stranger := _stranger(graph.story, parts.get("one", "")):
            return Answer(question, GRAPH, Standings(graph, when or at).vantage.as_of, (), stranger)
    return None


def _stranger(story: Story, typed: str) -> str:
    """What to say of a name that is nowhere in the story, since the nearest records would be about someone else."""
    if not typed.istitle():
        return ""
    entities = story.cast.entities.values()
    texts = [scene.prose for scene in story.scenes.values()]
    texts += (" ".join([one.name, *one.aliases, one.description or ""]) for one in entities)
    words = re.compile(rf"\b(?:{'|'.join(map(re.escape, words_of(typed)))})\b", re.IGNORECASE)
    if not any(map(words.search, texts)):
        try:
            find_entity(story, typed)
        except BadInput as error:
            return str(error)
    return ""


def moment_in(story: Story, question: str) -> tuple[str, str | None]:
    """The question without "as of 3.2" or "before chapter 4", and the scene that those words mean."""
    for source in phrase_file(_FILE)["grammar"]["when"]:
        if parts := matched(_FILE, source, _bare(question)):
            scenes, order = _scenes(story, parts), list(story.scenes)
            if "before" not in parts:
                return _bare(parts["question"]), scenes[-1]
            if scenes[0] == order[0]:
                raise BadInput("No scene comes before that one. What stands as the story opens is in bible.yaml.")
            return _bare(parts["question"]), order[order.index(scenes[0]) - 1]
    return _bare(question), None


def _bare(question: str) -> str:
    return (matched(_FILE, phrase_file(_FILE)["grammar"]["bare"], question) or {}).get("question", question)


def _shapes(question: str) -> Iterator[tuple[str, dict[str, str]]]:
    for shape, sources in phrase_file(_FILE)["shapes"].items():
        yield from ((shape, parts) for source in sources if (parts := matched(_FILE, source, question)) is not None)


def _scenes(story: Story, parts: dict[str, str]) -> list[str]:
    if "last" in parts:
        return [find_scene(story, next(reversed(story.scenes), parts["last"]))]
    if "scene" in parts:
        return [find_scene(story, parts["scene"])]
    if not (scenes := [scene.id for scene in scenes_of(story, int(parts["chapter"]))]):
        raise BadInput(f"Chapter {parts['chapter']} has no scene that is written.")
    return scenes


def _summary(asked: _Asked) -> list[Note]:
    story, typed = asked.standings.story, asked.parts.get("scene", "0")
    if typed not in story.scenes and not typed[0].isdecimal():
        return []
    return [note for scene in _scenes(story, asked.parts) for note in asked.standings.summary(scene)]


def _present(asked: _Asked) -> list[Note]:
    index = asked.standings.index
    facts = (fact for scene in _scenes(asked.standings.story, asked.parts) for fact in index.in_scene[scene])
    first = {fact.subject: fact for fact in reversed(list(facts)) if fact.verb == "acts" and not fact.past}
    acts = sorted(first.values(), key=lambda fact: fact.told)
    return [Note("here", sentence(f"{index.name(f.subject)} is on stage"), (f.citation,), f.subject) for f in acts]


def _threads(asked: _Asked) -> list[Note]:
    index, notes = asked.standings.index, []
    for row in asked.standings.vantage.world.open_threads:
        key, turn = row["key"], row["turn"]["told"]
        due = "" if row["due"] is None else f", due by the end of chapter {row['due']}"
        last = cite(index.entities[key]) if turn is None else index.told[turn].citation
        notes.append(Note("state", sentence(f"“{index.name(key)}” is open: {row['importance']}{due}"), (last,), key))
    return notes or [Note("state", "No thread is recorded as open.")]


def _dead(asked: _Asked) -> list[Note]:
    index, gone = asked.standings.index, asked.standings.vantage.world.gone
    deaths = index.in_order(index.told[row["told"]] for row in gone.values() if row["verb"] == "dies")
    notes = [Note("state", sentence(f"{index.name(f.subject)} is dead"), (f.citation,), f.subject) for f in deaths]
    return notes or [Note("state", "No death is recorded.")]


def _reader(asked: _Asked) -> list[Note]:
    standings, secrets = asked.standings, Secrets(asked.standings.vantage)
    notes = [(secret, secrets.reader(secret)) for secret in standings.secrets_about(asked.parts["other"])]
    return [
        Note(
            "reader",
            sentence(f"“{standings.index.name(secret)}”: the reader {note.says}"),
            note.evidence or (cite(standings.index.entities[secret]),),
            secret,
            note.certain,
        )
        for secret, note in notes
    ]


def _knows_about(asked: _Asked) -> list[Note]:
    standings, thing = asked.standings, asked.one(part="other")
    # To know someone is not to know about them.
    if not (who := asked.one(ACTORS)) or ("bare" in asked.parts and asked.one(ACTORS, "other")):
        return []
    notes = [note for key in standings.secrets_about(asked.parts["other"]) for note in standings.knowledge(key, who)]
    dealings = standings.facts(
        f for f in standings.index.touching[who] if thing and {f.subject, f.other} == {who, thing}
    )
    if dealings and not notes:
        notes = [Note("unaware", f"No secret about {standings.index.name(thing)} is recorded.", certain=False)]
    return notes + dealings


def _who_knows(asked: _Asked) -> list[Note]:
    secrets = asked.standings.secrets_about(asked.parts["other"])
    return [note for secret in secrets for note in asked.standings.knowledge(secret)]


def _listing(kinds: tuple[str, ...], topics: tuple[str, ...], otherwise: str) -> Callable[[_Asked], list[Note]]:
    def answer(asked: _Asked) -> list[Note]:
        if not (key := asked.one(kinds)):
            return []
        nothing = Note(topics[0], otherwise.format(asked.standings.index.name(key)), certain=False)
        return asked.standings.about(key, *topics) or [nothing]

    return answer


def _death(asked: _Asked) -> list[Note]:
    standings, who = asked.standings, asked.one(ACTORS)
    index, notes = standings.index, []
    for death in standings.vantage.so_far(index.by(who or "", "dies")):
        place, timing = index.setting(death), death.scene and not death.past and index.scenes[death.scene]["timing"]
        says = (
            index.says(death)
            + (f", at {index.name(place)}" if place else "")
            + (f"; scene: {timing}" if timing else "")
        )
        notes.append(Note("state", sentence(says), (death.citation,), who))
    return notes or asked.about(ACTORS, "state")


def _relation(asked: _Asked) -> list[Note]:
    other = asked.one(ACTORS, "other")
    return [note for note in asked.about(ACTORS, "relations") if other and note.entity == other]


def _kin(asked: _Asked) -> list[Note]:
    notes, who = asked.narrowed(asked.about(ACTORS, "relations")), asked.one(ACTORS)
    # That someone is a parent says nothing of who their own are.
    own = sentence(f"{asked.standings.index.name(who)} is").removesuffix(".")
    is_mutual = asked.parts["trait"].lower() in phrase_file(_FILE)["grammar"]["mutual"]
    return [note for note in notes if is_mutual or not note.says.startswith(own)]


def _appears(asked: _Asked) -> list[Note]:
    notes, which = asked.about(_BEINGS, "scenes"), asked.parts.get("trait", "").lower()
    if not (which and notes and notes[0].evidence[0].scene):
        return notes
    order, name = ("first" if which in ("first", "처음") else "last"), asked.standings.index.name(asked.one())
    cited = notes[0].evidence[0 if order == "first" else -1]
    return [Note("scenes", sentence(f"{name} {order} appears in {cited.numbers}"), (cited,))]


def _fortunes(asked: _Asked) -> list[Note]:
    facts = asked.standings.index.touching[asked.one() or ""]
    return asked.standings.facts(fact for fact in facts if fact.verb not in _SLIGHT)


_ANSWERS: dict[str, Callable[[_Asked], list[Note]]] = {
    "summary": _summary,
    "present": _present,
    "threads": _threads,
    "dead": _dead,
    "reader": _reader,
    "knows_about": _knows_about,
    "knows": _listing(ACTORS, _KNOWING, "No secret is recorded as known to {}."),
    "who_knows": _who_knows,
    "holder": lambda asked: asked.about(_THINGS, "held_by") or asked.about(_THINGS, "state"),
    "holds": _listing(ACTORS, ("holds",), "Nothing is recorded as held by {}."),
    "where": lambda asked: [
        note
        for note in asked.about(_BEINGS, "state", "where", "held_by", "inside")
        if note.topic != "state" or note.says.endswith((": dead.", ": destroyed."))
    ],
    "death": _death,
    "alive": lambda asked: asked.about(ACTORS, "state"),
    "traits": lambda asked: asked.narrowed(asked.about(_BEINGS, "traits")),
    "relation": _relation,
    "kin": _kin,
    "appears": _appears,
    "happened": lambda asked: asked.about(("event",), "state", "when", "where", "order"),
    "fortunes": _fortunes,
    "profile": lambda asked: asked.about(_BEINGS),
}
