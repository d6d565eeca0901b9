"""The languages that a book can be planned and written in."""

from storygraph.engine.errors import BadInput
from storygraph.schema.languages import CHOICES, LANGUAGES, Language, iso_code, language_of

__all__ = ["LANGUAGES", "Language", "language_code", "language_of"]


def language_code(given: str) -> str:
    """From the name or the code of one of the twelve. A code keeps its region, as in `pt-BR`."""
    code = iso_code(given)
    if code is None or language_of(code) not in LANGUAGES:
        raise BadInput(f"'{given}' is not a language that storygraph writes in. It may be: {CHOICES}.")
    return code
