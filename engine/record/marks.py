"""Telling a reader's work from the author's.

A reader's stamp holds a short digest of each thing that it wrote. Whatever has no digest there, the author wrote or
corrected, and no later reading replaces it.
"""

import json

from storygraph.engine.record.folder import digest
from storygraph.schema.facts import SceneFacts
from storygraph.schema.fields import Part

AUTHOR = "author"


def mark(thing: Part | str, key: str = "") -> str:
    written = thing if isinstance(thing, str) else thing.as_written()
    return digest(json.dumps([key, written], sort_keys=True).encode())[:6]


def recorder(sheet: SceneFacts, thing: Part | str, key: str = "") -> str:
    return sheet.read.by if sheet.read and mark(thing, key) in sheet.read.marks else AUTHOR
