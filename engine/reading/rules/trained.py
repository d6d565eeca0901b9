"""A second opinion on names, from a trained spaCy pipeline if one is installed."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from storygraph.engine.errors import BadInput
from storygraph.engine.reading.rules.sightings import Form

if TYPE_CHECKING:
    from spacy.language import Language

SETTING = "STORYGRAPH_SPACY"
_KINDS = {"PERSON": "person", "GPE": "place", "LOC": "place", "FAC": "place"}
_SAMPLES = 3
_CONTEXT = 100  # characters


def label(forms: Sequence[Form], proses: Sequence[str]) -> None:
    """Adds the sign `person` or `place` to each form that the pipeline mostly takes for one.

    It sees a few sightings of each form, since it reads some twenty times slower than the rules.
    """
    name = os.environ.get(SETTING) or _installed()
    if not forms or name in (None, "off"):
        return
    pipeline = _load(name)
    for form in forms:
        samples = form.seen[:: max(1, len(form.seen) // _SAMPLES)][:_SAMPLES]
        votes: Counter[str] = Counter()
        for scene, start, end, _ in samples:
            lead = min(start, _CONTEXT)
            passage = proses[scene][start - lead : end + _CONTEXT].replace("\n", " ").replace("\r", " ")
            found = (span for span in pipeline(passage).ents if span.start_char < lead + end - start <= span.end_char)
            votes.update(_KINDS[span.label_] for span in found if span.label_ in _KINDS)
        form.signs.update(kind for kind, count in votes.items() if 2 * count > len(samples))


@cache
def _installed() -> str | None:
    # Entry points name the pipelines without the second that importing spaCy takes.
    return min((point.name for point in entry_points(group="spacy_models") if point.name[:3] == "en_"), default=None)


@cache
def _load(name: str) -> "Language":
    import spacy

    try:
        return spacy.load(name, exclude=["tagger", "parser", "lemmatizer", "attribute_ruler"])
    except (OSError, ValueError) as error:
        raise BadInput(f"The spaCy pipeline '{name}' cannot be loaded. Set {SETTING} to another, or to off.") from error
