"""The `.jinja` files beside this one. Story text is only ever a value in them, never a template."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from storygraph.engine.languages import language_of


@cache
def _environment() -> Environment:
    loader = PackageLoader("storygraph.engine.prompts", "")
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.globals["language_of"] = language_of
    return environment


def render(name: str, **inputs: object) -> str:
    return _environment().get_template(f"{name}.jinja").render(inputs).strip()
