"""story.toml's [craft]: how prose is scored."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from storygraph.schema.fields import Part

Weight = Annotated[float, Field(ge=0, le=1_000)]
Share = Annotated[float, Field(ge=0, le=1)]
Band = Literal["passes", "borderline", "weak"]


class Weights(Part):
    """Only their proportions matter. A weight of 0 leaves a dimension out."""

    information: Weight = 21
    narrative: Weight = 15
    character_voice: Weight = 12
    immersion: Weight = 12
    rhythm: Weight = 10
    hook: Weight = 8
    anti_repetition: Weight = 8
    dialogue: Weight = 6
    senses: Weight = 4
    length: Weight = 4

    @model_validator(mode="after")
    def _some_weight(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("at least one weight must be above 0")
        return self


class Craft(Part):
    weights: Weights = Field(default_factory=Weights)
    pass_above: Share = 0.85  # a scene that scores more needs no critic
    weak_below: Share = 0.70  # under this, the critic is told the weak dimensions
    dialogue_share: tuple[Share, Share] = (0.30, 0.60)  # the least and the most of the words that should be speech

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if {"weak_below", "pass_above"} <= self.model_fields_set and self.weak_below > self.pass_above:
            raise ValueError("`weak_below` cannot be more than `pass_above`")
        if self.dialogue_share[0] > self.dialogue_share[1]:
            raise ValueError("`dialogue_share` is the least and then the most, such as [0.3, 0.6]")
        return self

    def band(self, total: float) -> Band:
        return "weak" if total < self.weak_below else "passes" if total > self.pass_above else "borderline"
