"""What the graph holds, as sentences that stand alone and cite their scenes."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from storygraph.engine.craft.text import words_of
from storygraph.engine.errors import BadInput
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.lookup.index import Fact, Index, cite
from storygraph.engine.lookup.naming import find_entity
from storygraph.engine.lookup.notes import Note
from storygraph.engine.lookup.profiles import profile
from storygraph.engine.lookup.secrets import Knower, Secrets
from storygraph.engine.lookup.vantage import Vantage
from storygraph.engine.record.names import Names
from storygraph.schema.entities import KINDS
from storygraph.schema.facts import ACTORS

# How a note of `show` goes on from its entity's name, where a colon would not do.
_LEADS = {
    "inside": " is in", "contains": " contains", "here": " has in it", "bound_here": " is the destination of",
    "last_seen_here": " is where these were last seen:", "held_by": " is held by", "once_held_by": " was once held by",
    "last_used": " was last used", "holds": " holds", "once_held": " once held", "known_to": " is known to",
    "knows": " knows", "may_know": " may know", "forgot": " forgot", "unaware": " does not know",
    "later": " does not yet know", "reader": ": the reader", "claimed": ", only claimed:",
    "imagined": ", only imagined:", "stale": ", since reworded and no longer counted:", "turns": " was",
}  # fmt: skip
_SMALL_WORDS = frozenset(
    words_of(
        "a an the of to in on at by for from with about and or but not no is are was were be been do does did has have "
        "had who whom whose what which when where why how that this it its he she they his her their him them so as "
        "off out up down there would could should ever any me i we you tell "
        "왜 누가 누구 언제 어디 어떻게 무엇 뭐 뭘 무슨"
    )
)


def stems_in(text: str) -> set[str]:
    """Rough enough that `weighed` finds `weighs`, and a Korean word finds itself under another particle."""
    words = (word.removesuffix("'s") for word in words_of(text) if word not in _SMALL_WORDS)
    return {word[:2] if "가" <= word[0] <= "힣" else _without_ending(word) for word in words}


def _without_ending(word: str) -> str:
    for ending in ("ement", "ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word


def sentence(text: str) -> str:
    text = " ".join(text.split())
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "!", "?", "…", "。")))


class Standings:
    """As of the end of the scene `at`, or now."""

    def __init__(self, graph: StoryGraph, at: str | None = None) -> None:
        self.story, self._at = graph.story, at
        self.index = Index(graph)
        self.vantage = Vantage(self.index, at)

    @cached_property
    def names(self) -> Names:
        return Names(self.story.cast.entities.values(), self.story.settings.language)

    def entity(self, typed: str, kinds: Collection[str] = KINDS) -> str | None:
        """None unless the words mean exactly one."""
        for words in (typed, typed.partition(" ")[2] if typed.lower().startswith(("the ", "that ")) else ""):
            try:
                if stems_in(words):
                    return find_entity(self.story, words, kinds)
            except BadInput:
                continue
        return None

    def is_told(self, told: int) -> bool:
        return self._at is None or told < self.vantage.told

    def about(self, key: str, *topics: str) -> list[Note]:
        """What `show` says, on these topics or on all."""
        found = profile(self.index.graph, key, self._at)
        name = f"“{found.name}”" if found.kind in ("secret", "thread") else found.name
        notes = [Note("description", text) for text in filter(None, [found.description])]
        notes += [Note("inner_life", f"{field}: {text}") for field, text in found.inner_life.items()]

        def whole(note: Note) -> Note:
            lead = ":" if note.topic == "held_by" and not note.entity else _LEADS.get(note.topic, ":")
            says = note.says if note.topic == "relations" else f"{name}{lead} {note.says}"
            return replace(note, says=sentence(says), evidence=note.evidence or (found.declared,))

        return [whole(note) for note in (*notes, *found.notes) if note.topic in topics or not topics]

    def facts(self, facts: Iterable[Fact]) -> list[Note]:
        """Those that have happened, in story order."""
        told = self.vantage.so_far(fact for fact in facts if fact.verb != "tells" and not fact.untold)
        return [Note("fact", sentence(self.index.says(fact)), (fact.citation,), fact.subject) for fact in told]

    def summary(self, scene: str) -> Iterator[Note]:
        if text := self.story.scenes[scene].facts.summary:
            yield Note("summary", sentence(text), (self.index.cite_scene(scene),))

    def secrets_about(self, typed: str) -> list[str]:
        """The one so named; or else those whose name or description names the thing, or has all of the words."""
        named = self.entity(typed, ("secret",))
        if named and typed.lower() in (named, self.index.name(named).lower()):
            return [named]
        thing, wanted = self.entity(typed), stems_in(typed)
        found = []
        for secret in (entity for entity in self.story.cast.entities.values() if entity.kind == "secret"):
            text = " ".join([secret.name, *secret.aliases, secret.description or ""])
            # A secret that was read in a log is about the log too.
            tellers = (fact.row["teller"] or "" for fact in self.index.upon(secret.id, "learns"))
            is_thing = thing and self.story.cast[thing].kind not in ACTORS
            sources = "\n\n".join([text, *(tellers if is_thing else ())])
            is_named = thing and any(mention.entity == thing for mention in self.names.find(sources))
            if secret.id == named or is_named or (wanted and wanted <= stems_in(f"{text} {secret.id}")):
                found.append(secret.id)
        return found

    def knowledge(self, secret: str, who: str | None = None) -> list[Note]:
        """Of everyone who has any, or of one person, even if that is none."""
        people = [one for one in Secrets(self.vantage).people(secret) if who in (None, one.id)]
        entity = self.index.entities[secret]
        if people:
            return [self._knowing(one, entity["name"]) for one in people]
        person = self.index.name(who) or "anyone"
        says = f"{person} does not know" if who and entity["closed"] else f"Nothing shows that {person} knows"
        return [Note("unaware", sentence(f"{says} “{entity['name']}”"), (cite(entity),), who, bool(entity["closed"]))]

    def _knowing(self, one: Knower, secret: str) -> Note:
        how = "" if one.state in ("forgot", "unaware") else f": {one.how}"
        says = f"{one.name}{', now dead,' * one.dead}{_LEADS[one.state]} “{secret}”{how}"
        return Note(one.state, sentence(says), (one.since,), one.id, one.state != "may_know")
