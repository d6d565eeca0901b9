"""waivers.yaml: findings that the author means."""

from pydantic import RootModel

from storygraph.schema.fields import Id, Part


class Waiver(Part):
    rule: str
    scene: Id | None = None  # left out for a finding in the bible
    why: str = ""


class Waivers(RootModel[tuple[Waiver, ...]]):
    pass
