"""The records and passages that bear on a question, within a budget."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from storygraph.engine.asking.standings import Standings, stems_in
from storygraph.engine.craft.text import parse
from storygraph.engine.length import estimate_tokens
from storygraph.engine.lookup.index import cite
from storygraph.engine.lookup.notes import Citation, Note
from storygraph.engine.record.story import Story

_TOKENS = {"standing": 900, "recorded": 1_100, "around": 1_100, "passages": 1_100}
_MOST_FOLLOWED = 4
# A question about the whole shares no word with its parts.
_WHOLE_BOOK = {"book", "story", "novel", "plot", "줄거", "소설"}
_MOST_ENTITIES = 4
_MOST_SCENES = 12
_LONGEST_PASSAGE = 700


def retrieved(standings: Standings, question: str) -> list[Note]:
    """Facts and summaries, the prose around the nearest, other passages, and how those whom it names stand."""
    index, story = standings.index, standings.story
    named = list(dict.fromkeys(mention.entity for mention in standings.names.find(question)))[:_MOST_ENTITIES]
    wanted = stems_in(question)
    scenes = [key for key, row in index.scenes.items() if standings.is_told(row["told"])]
    told = [note for scene in scenes for note in standings.summary(scene)]
    recorded = told + standings.facts(fact for fact in index.facts if fact.verb not in ("acts", "mentioned"))
    declared = [
        Note("description", f"{entity.name} ({entity.kind}): {entity.description}", (cite(index.entities[key]),))
        for key, entity in story.cast.entities.items()
        if entity.description and key not in named and standings.is_told(index.entities[key]["told"])
    ]
    nearest = _nearest(recorded + declared, wanted)
    parts = {
        "recorded": nearest,
        "around": _around(standings, nearest[:_MOST_FOLLOWED]),
        "passages": _nearest(_passages(standings, scenes, wanted), wanted),
        "standing": _nearest((note for key in named for note in standings.about(key)), wanted, keep_all=True),
    }
    if wanted & _WHOLE_BOOK:
        parts["recorded"] += told[:: len(told) // 30 + 1]
    return list(dict.fromkeys(note for part, notes in parts.items() for note in _within(notes, _TOKENS[part])))


def _nearest(notes: Iterable[Note], wanted: set[str], keep_all: bool = False) -> list[Note]:
    """A word counts for more the fewer have it."""
    shared = [(note, wanted & stems_in(f"{note.says} {note.evidence[0].quote or ''}")) for note in notes]
    counts = Counter(stem for _, stems in shared for stem in stems)
    weights = {stem: math.log(1 + len(shared) / count) for stem, count in counts.items()}
    # In a fixed order, since a sum of floats in a set's order could rank a tie otherwise on the next run.
    shared.sort(key=lambda pair: -sum(weights[stem] for stem in sorted(pair[1])))
    return [note for note, stems in shared if stems or keep_all]


def _passages(standings: Standings, scenes: list[str], wanted: set[str]) -> Iterator[Note]:
    """From the scenes that have the most of the rarer words. Only those are parsed."""
    story = standings.story
    proses = ((key, story.scenes[key].prose.lower()) for key in scenes)
    found = {key: [stem for stem in sorted(wanted) if stem in prose] for key, prose in proses}
    counts = Counter(stem for stems in found.values() for stem in stems)
    scenes = sorted(scenes, key=lambda key: -sum(1 / counts[stem] for stem in found[key]))
    for key in filter(found.get, scenes[:_MOST_SCENES]):
        yield from _pieces(story, key)


def _around(standings: Standings, notes: list[Note]) -> list[Note]:
    """A fact says what happened, and the lines around it say why. In the order of the page."""
    cited = [item for note in notes for item in note.evidence if item.scene and item.quote]
    pieces = [
        note for key in dict.fromkeys(item.scene for item in cited) for note in _pieces(standings.story, key or "")
    ]

    def distance(note: Note) -> int:
        return min(abs(item.line - note.evidence[0].line) for item in cited if item.scene == note.evidence[0].scene)

    near = set(_within(sorted(pieces, key=distance), _TOKENS["around"]))
    return [note for note in pieces if note in near]


def _pieces(story: Story, key: str) -> Iterator[Note]:
    """A scene's paragraphs, the long ones in parts."""
    scene = story.scenes[key]
    for paragraph in parse(scene.prose, story.settings.language).paragraphs:
        start = 0
        for end, last in enumerate(paragraph.sentences, 1):
            first = paragraph.sentences[start]
            if end == len(paragraph.sentences) or last.end - first.start > _LONGEST_PASSAGE // 2:
                text = " ".join(scene.prose[first.start : last.end].split())[:_LONGEST_PASSAGE]
                yield Note("passage", text, (Citation(scene.id, scene.place, scene.file, first.line, text),))
                start = end


def _within(notes: list[Note], tokens: int) -> Iterator[Note]:
    for note in notes:
        quotes = [item.quote for item in note.evidence[:2] if item.quote and item.quote not in note.says]
        if (cost := estimate_tokens(" ".join([note.says, *quotes])) + 10) <= tokens:
            tokens -= cost
            yield note
