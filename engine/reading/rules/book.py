"""A whole book to facts, scene by scene."""

from collections.abc import Collection, Iterable, Mapping

from storygraph.engine.events import Progress, Work
from storygraph.engine.reading.rules.reader import read_by_rules
from storygraph.schema.entities import Entity
from storygraph.schema.facts import SceneFacts


def read_book(
    proses: Mapping[str, str], known: Iterable[Entity], language: str = "en", taken: Collection[str] = ()
) -> Work[dict[str, SceneFacts]]:
    """The facts of each scene. `proses` is in telling order; a new id is none of `known` or `taken`."""
    cast, sheets = list(known), {}
    for done, (scene, prose) in enumerate(proses.items(), 1):
        sheets[scene] = SceneFacts(facts=tuple(read_by_rules(prose, cast, language)))
        yield Progress("read", done, len(proses))
    return sheets
