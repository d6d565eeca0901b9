"""A scene's facts as a tool's argument: the shape that a model reader answers in, with each field explained."""

from typing import Annotated, Any

from pydantic import BeforeValidator, WithJsonSchema

from storygraph.engine.models.shapes import schema_of
from storygraph.engine.prompts.templates import render
from storygraph.schema.replies import Patch, Reading

_ID = "An id from `reading_guide` or `entities`, or a name."
_QUOTE = "A few words copied exactly from the prose."
_MEANINGS = {
    "": "What your prose establishes. Record what it says, even where that contradicts the story.",
    "summary": "One or two sentences on what happens and what has changed. Later briefs show it.",
    "where": f"The place of the scene. {_ID} The plan's `where`, `pov` and `when` stand over yours.",
    "pov": f"Whose point of view. {_ID}",
    "mode": "`real`, unless the whole scene is a dream (`imagined`) or someone's tale (`claimed`).",
    "when": "Only what the prose states.",
    "when.date": "With its year, as in 1888-10-03.",
    "when.time": "When the scene begins: 21:30, or a word such as dusk.",
    "when.days": "The exact days since the last present scene: 0 for the same day.",
    "when.continues": "It picks up at the very moment at which the last scene ended.",
    "when.quote": f"{_QUOTE} Without it, date, time and days are passed over.",
    "entities": "Only those that are new in this scene, that your facts name, and that could matter later.",
    "entities.id": "Lower-case words joined by hyphens.",
    "entities.name": "For a secret, the secret itself in a clause. For a thread, the open question.",
    "entities.inside": "For a place, the place around it.",
    "entities.known_by": "For a secret, and only if the prose makes certain that nobody else could know.",
    "routes": "Only where the prose says how long the way between two places always takes. Seldom any.",
    "facts.who": _ID,
    "facts.what": _ID,
    "facts.quote": _QUOTE,
    "literary": "Optional notes on what the scene does, for later briefs. `reading_guide` explains each field.",
    "doubts": "Where the scene contradicts an earlier one in a way that no fact captures. Seldom any.",
    "doubts.against": "The other scene's id, or `bible`.",
}


def _explained(node: dict[str, Any], meanings: dict[str, str], path: str = "") -> dict[str, Any]:
    for name, inner in node.get("items", node).get("properties", {}).items():
        _explained(inner, meanings, f"{path}.{name}".lstrip("."))
    if path in meanings:
        node["description"] = meanings[path]
    return node


def _strictly(given: Any) -> Reading:
    """A key that is passed over, such as `past` outside `flags`, would change a fact's meaning unseen."""
    return Reading.model_validate(given, extra="forbid")


_FACTS = f"In the order in which they happen; usually 8 to 25.\n\n{render('facts-grammar')}"
# Written out whole, since some clients do not follow a $ref.
_SCHEMA = _explained(schema_of(Reading, strict=False), {**_MEANINGS, "facts": _FACTS})

SceneReading = Annotated[Reading, BeforeValidator(_strictly), WithJsonSchema(_SCHEMA)]
PlainPatch = Annotated[Patch, WithJsonSchema(schema_of(Patch))]
