"""What depends on a scene, before it is cut or moved."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from storygraph.engine.continuity.checker import ConstraintChecker
from storygraph.engine.continuity.findings import Finding
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.lookup.index import Fact, Index
from storygraph.engine.lookup.naming import find_scene
from storygraph.engine.lookup.notes import Citation, Note, SceneName

# For each verb that makes later acts possible: those acts, the verbs that undo it, and how to say it.
_ENABLES = {
    "learns": (("acts_on", "tells"), ("forgets",), "{who} learns “{what}” here, and acts on it in"),
    "gets": (("uses", "loses"), ("loses",), "{who} gets {what} here, and uses or loses it in"),
    "revives": (("acts", "moves", "uses", "acts_on", "dies"), ("dies",), "{who} comes back here, and acts in"),
    "restored": (("uses", "gets"), ("destroyed",), "{who} is restored here, and is handled in"),
    "put": (("found",), (), "{who} is left in {what} here, and is found there in"),
    "scheduled": (("happens", "cancelled"), (), "{who} is arranged here, and is kept or missed in"),
}


@dataclass(frozen=True)
class Impact:
    scene: SceneName
    unread: bool  # then little is known of what it establishes
    notes: tuple[Note, ...]  # the evidence of each is the passages elsewhere that depend on this scene
    brings: tuple[Finding, ...]  # if it is cut
    clears: tuple[Finding, ...]


def impact(graph: StoryGraph, named: str) -> Impact:
    key, index = find_scene(graph.story, named), Index(graph)
    notes = dependents(index, key)
    checker = ConstraintChecker(graph)
    now = {finding.id: finding for finding in checker.findings()}
    then = {finding.id: finding for finding in checker.findings_with({index.scenes[key]["file"]: None})}
    brings = tuple(new for name, new in then.items() if name not in now or now[name].severity != new.severity)
    clears = tuple(old for name, old in now.items() if name not in then)
    return Impact(index.scene_name(key), index.scenes[key]["unread"], notes, brings, clears)


def dependents(index: Index, scene: str) -> tuple[Note, ...]:
    parts = (_introductions, _anchors, _foundations, _threads, _deaths, _reveals)
    return tuple(dict.fromkeys(note for part in parts for note in part(index, scene)))


def _elsewhere(facts: Iterable[Fact], scene: str) -> tuple[Citation, ...]:
    """The first passage in each other scene."""
    firsts: dict[str, Fact] = {}
    for fact in facts:
        if fact.scene and fact.scene != scene:
            firsts.setdefault(fact.scene, fact)
    return tuple(replace(fact.citation, backstory=False) for fact in firsts.values())


def _introductions(index: Index, scene: str) -> Iterator[Note]:
    here = index.scenes[scene]
    met = [key for key, entity in index.entities.items() if entity["scene"] == scene]
    met += [key for fact in index.in_scene[scene] for key in (fact.subject, fact.other) if key]
    for key in dict.fromkeys(filter(None, [*met, here["place"], here["pov"]])):
        settings = (row for row in index.scenes.values() if key in (row["place"], row["pov"]) and row is not here)
        uses = {row["key"]: index.cite_scene(row["key"]) for row in settings}
        facts = (fact for fact in index.touching[key] if not fact.untold)
        uses |= {cited.scene: cited for cited in _elsewhere(facts, scene)}
        order = sorted(uses, key=lambda other: index.scenes[other]["told"])
        if order and index.scenes[order[0]]["told"] > here["told"] and index.entities[key]["kind"] != "thread":
            name = f"“{index.name(key)}”" if index.entities[key]["kind"] == "secret" else index.name(key)
            yield Note("introduces", f"{name}, again in", tuple(uses[other] for other in order), key)


def _anchors(index: Index, scene: str) -> Iterator[Note]:
    story = index.graph.story
    events = {fact.subject for fact in index.in_scene[scene] if fact.verb == "happens" and not fact.past}

    def target(anchor: str | None) -> str | None:
        event = story.cast.ids.get(anchor or "")
        return "this scene" if anchor == scene else f"{index.name(event)}, shown here" if event in events else None

    last_told = last_present = None
    for other in story.scenes.values():
        if other.sheet and other.id != scene:
            when, says = other.facts.when, []
            if when:
                says = [f"is set {side} {to}" for side in ("after", "before") if (to := target(getattr(when, side)))]
                if when.continues and last_told == scene:
                    says.append("continues this scene")
                elif when.days is not None and not (when.after or when.continues) and last_present == scene:
                    says.append("counts its days from this scene")
            for text in says:
                cited = Citation(other.id, other.place, other.sheet.file, other.sheet.line("when"))
                yield Note("anchors", text, (cited,))
        last_told = other.id
        last_present = other.id if index.scenes[other.id]["tense"] == "present" else last_present
    for event in story.cast.entities.values():
        for side in ("after", "before"):
            if to := target(getattr(event.when, side, None)):
                origin = story.cast.origins[event.id, "when"]
                numbers = story.scenes[origin.scene].place if origin.scene else None
                cited = Citation(origin.scene, numbers, origin.file, origin.line)
                yield Note("anchors", f"sets {event.name} {side} {to}", (cited,), event.id)
    for planned in (one for one in story.plan.scenes if one.id not in story.scenes):
        for side in ("after", "before"):
            if to := target(getattr(planned.when, side, None)):
                yield Note("anchors", f"the planned scene {planned.id} is set {side} {to}")
    for key in sorted(events):
        for link in index.touching[key]:
            if link.verb in ("precedes", "causes") and link.scene != scene:
                yield Note("anchors", f"says that {index.says(link)}", (link.citation,), key)


def _foundations(index: Index, scene: str) -> Iterator[Note]:
    """An act rests on whatever first made it possible since it was last impossible."""
    for given in (fact for fact in index.in_scene[scene] if fact.verb in _ENABLES):
        acts, undoing, sentence = _ENABLES[given.verb]
        source, resting = None, []
        for fact in index.in_order(index.touching[given.other or given.subject]):
            own = fact.subject == given.subject
            if source is given and fact.verb in acts and not fact.past and (own or given.verb == "restored"):
                resting.append(fact)
            if own and fact.verb == given.verb:
                source = source or fact
            elif own and fact.verb in undoing:
                # A death that is retold does not kill again.
                source = source if fact.past and fact.verb in ("dies", "destroyed") else None
            elif fact.verb == given.verb == "gets" and not fact.row["shared"] and not fact.backstory:
                source = None
        if cited := _elsewhere(resting, scene):
            says = sentence.format(who=index.name(given.subject), what=index.name(given.other))
            yield Note("enables", says, cited, given.other or given.subject)


def _threads(index: Index, scene: str) -> Iterator[Note]:
    touched = [fact.subject for fact in index.in_scene[scene] if fact.verb == "thread"]
    touched += [key for key, row in index.entities.items() if row["kind"] == "thread" and row["scene"] == scene]
    for key in dict.fromkeys(touched):
        turns, name = index.by(key, "thread"), f"“{index.name(key)}”"
        own = [turn.row["term"] for turn in turns if turn.scene == scene]
        later = _elsewhere((turn for turn in turns if turn.told > index.scenes[scene]["told"]), scene)
        if "introduced" in own or index.entities[key]["scene"] == scene:
            yield Note("opens", f"{name}, carried on in" if later else name, later, key)
        if own and own[-1] in ("resolved", "abandoned"):
            yield Note("closes", f"{name}, {own[-1]} here", entity=key)


def _deaths(index: Index, scene: str) -> Iterator[Note]:
    for end in (fact for fact in index.in_scene[scene] if fact.verb in ("dies", "destroyed")):
        tellings = index.by(end.subject, end.verb)
        if end.past and (tellings[0] is not end or any(not fact.past for fact in tellings)):
            continue
        mentions = index.by(end.subject, "mentioned", end.verb, "revives", "restored")
        later = (fact for fact in mentions if fact.told > end.told or end.is_before(fact))
        if cited := _elsewhere((fact for fact in later if not fact.is_before(end)), scene):
            yield Note("deaths", f"{index.says(end)}, and is spoken of afterwards in", cited, end.subject)


def _reveals(index: Index, scene: str) -> Iterator[Note]:
    for reveal in (fact for fact in index.in_scene[scene] if fact.verb == "revealed"):
        first, *again = index.by(reveal.subject, "revealed")
        if first is reveal:
            name, cited = f"“{index.name(reveal.subject)}”", _elsewhere(again, scene)
            says = f"{name}, told again in" if cited else f"{name}, which no other scene tells the reader"
            yield Note("reveals", says, cited, reveal.subject)
