"""waivers.yaml: findings that the author means."""

from pydantic import RootModel

from storygraph.schema.fields import Id, Part


class Waiver(Part):
    rule: str
    scene: Id | None = None  # left out for a finding in the bible
    cause: str | None = None  # left out to cover every finding of the rule in the scene
    # A doubt's cause is its quote. These two find it again once that is reworded.
    against: Id | None = None
    note: str | None = None
    why: str = ""


class Waivers(RootModel[tuple[Waiver, ...]]):
    pass
