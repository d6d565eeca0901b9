"""Each fact of a story, found in its prose and given its place in the telling."""

from dataclasses import dataclass

from storygraph.engine.graph.moments import BIBLE_TOLD, told_of
from storygraph.engine.record.documents import Document
from storygraph.engine.record.marks import AUTHOR, recorder
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Origin, Scene
from storygraph.schema.facts import GRAMMAR, Bible, Fact, Mode


@dataclass(frozen=True, slots=True)
class Passage:
    """A fact and where it stands: in the prose, or in its YAML file if it has no quote or the quote is gone."""

    fact: Fact
    origin: Origin
    quote: str | None
    told: int
    mode: Mode
    by: str | None
    stale: bool
    recorded_by: str

    @property
    def binds(self) -> bool:
        return self.mode == "real" and not self.stale


def bible_passages(bible: Document[Bible]) -> list[Passage]:
    return [
        Passage(
            fact,
            Origin(None, bible.file, bible.line("facts", index)),
            None,
            BIBLE_TOLD + index + 1,
            _mode(fact, "real"),
            fact.by,
            False,
            AUTHOR,
        )
        for index, fact in enumerate(bible.content.facts)
    ]


def _mode(fact: Fact, of_file: Mode) -> Mode:
    return "real" if GRAMMAR[fact.fact].telling else fact.mode or of_file


def scene_passages(scene: Scene) -> list[Passage]:
    if not scene.sheet:
        return []
    sheet, page, start = scene.facts, Page(scene.prose), told_of(scene.chapter, scene.number)
    passages, position = [], 0
    for index, fact in enumerate(sheet.facts):
        if span := fact.quote and page.find(fact.quote, position):
            position = span.start
            origin = Origin(scene.id, scene.file, page.line(position))
        else:
            path = ("facts", index, "quote") if fact.quote else ("facts", index)
            origin = Origin(scene.id, scene.sheet.file, scene.sheet.line(*path))
        passages.append(
            Passage(
                fact,
                origin,
                fact.quote or None,
                start + index + 1,
                _mode(fact, sheet.mode),
                fact.by or sheet.by,
                bool(fact.quote and not span),
                recorder(sheet, fact),
            )
        )
    return passages
