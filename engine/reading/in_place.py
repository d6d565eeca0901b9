"""The rules reader on some scenes of a story, in the light of the rest."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby

from storygraph.engine.events import Work, finish
from storygraph.engine.reading.rules.book import read_book
from storygraph.engine.record.story import Story
from storygraph.schema.entities import Entity
from storygraph.schema.facts import Bible, Fact, SceneFacts

_MOST_IN_SILENCE = 10  # scenes


def read_in_place(
    story: Story, proses: Mapping[str, str], settle: Callable[[str, SceneFacts], SceneFacts] = lambda _, sheet: sheet
) -> Work[dict[str, SceneFacts]]:
    """Neighbours are read together, as a book is, knowing the scenes before and the colours that later ones give.

    `settle` makes a scene's reading into what stands of it, which is what the scenes after it go by.
    """
    known, taken = dict(story.cast.entities), {*story.cast.ids, *story.scenes}
    earlier: list[Bible | SceneFacts] = []

    def take_in(sheet: Bible | SceneFacts) -> None:
        earlier.append(sheet.model_copy(update={"facts": _lasting(story, sheet.facts)}))

    take_in(story.bible.content)
    others = {key: scene.facts for key, scene in story.scenes.items() if key not in proses}
    ahead = {
        key: _lasting(story, (fact for fact in sheet.facts if fact.key and not fact.change))
        for key, sheet in others.items()
    }
    sheets = {}
    for is_wanted, run in groupby(dict.fromkeys([*story.scenes, *proses]), proses.__contains__):
        if not is_wanted:
            for key in run:
                take_in(others[key])
                del ahead[key]
            continue
        texts = {key: proses[key] for key in run}
        colours = Bible.model_construct(facts=tuple(fact for facts in ahead.values() for fact in facts))
        work = read_book(texts, list(known.values()), story.settings.language, taken, [*earlier, colours])
        for key, reading in ((yield from work) if len(texts) > _MOST_IN_SILENCE else finish(work)).items():
            sheets[key] = settle(key, reading)
            take_in(sheets[key])
            for entry in sheets[key].entities:
                if entity := known.get(entry.id):
                    aliases = tuple(dict.fromkeys((*entity.aliases, *entry.aliases)))
                    known[entry.id] = entity.model_copy(update={"aliases": aliases})
                elif entry.kind and entry.id not in taken:
                    known[entry.id] = Entity.model_validate(entry.as_written())
                taken.add(entry.id)
    return sheets


def _lasting(story: Story, facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """What bears on the reading of other scenes, told of whoever each id now stands for."""
    chosen = (fact for fact in facts if fact.who and fact.fact in ("dies", "revives", "trait"))
    return tuple(fact.model_copy(update={"who": story.cast.ids.get(fact.subject, fact.who)}) for fact in chosen)
