"""The few words that this layer adds to a prompt."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import StrictUndefined, Template


def with_shape(system: str, schema: dict[str, Any]) -> str:
    """Some servers hold sampling to a schema without showing it to the model, and DeepSeek must see the word JSON."""
    compact = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return _template("shape").render(system=system, schema=compact).strip()


def correction(cause: str, cut_off: bool) -> str:
    return _template("correction").render(cause=cause, cut_off=cut_off).strip()


def manual_prompt(system: str, prompt: str, schema: dict[str, Any] | None, answer: str) -> str:
    shown = json.dumps(schema, ensure_ascii=False) if schema else None
    return _template("manual").render(system=system.strip(), prompt=prompt.strip(), schema=shown, answer=answer) + "\n"


@cache
def _template(name: str) -> Template:
    source = (files("storygraph.engine.models") / f"{name}.jinja").read_text(encoding="utf-8")
    template: Template = Template(source, undefined=StrictUndefined, trim_blocks=True)
    return template
