"""What the critic and the polisher answer, and what is kept of it."""

from pydantic import BaseModel, Field

from storygraph.schema.replies import Reply


class Mend(Reply):
    why: str = ""
    old: str
    new: str


class Criticism(Reply):
    verdict: str
    faults: list[str] = Field(default_factory=list)
    patches: list[Mend] = Field(default_factory=list)


class Touch(Reply):
    scene: str
    why: str = ""
    old: str
    new: str


class Polish(Reply):
    touches: list[Touch]


class Comparison(Reply):
    pair: int
    difference: str = ""
    same_facts: bool


class Comparisons(Reply):
    comparisons: list[Comparison]


class Change(BaseModel, frozen=True, defer_build=True):
    """A patch, and what became of it."""

    old: str
    new: str
    why: str = ""
    dropped: str = ""  # the reason; empty if it was made

    def refused(self, reason: str) -> "Change":
        return self if self.dropped else self.model_copy(update={"dropped": reason})

    @property
    def sentence(self) -> str:
        change = f"«{self.old}» → «{self.new}»" if self.new else f"«{self.old}» → cut"
        why, fate = (
            f" ({self.why.rstrip('.')})" * bool(self.why),
            f"Dropped, as {self.dropped}" if self.dropped else "Made",
        )
        return " ".join(f"{fate}: {change}{why}".split())


class Critique(BaseModel, frozen=True, defer_build=True):
    by: str
    score: float  # of the draft that it read
    verdict: str = ""
    faults: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()
    note: str = ""  # why there is no verdict

    @property
    def made(self) -> int:
        return sum(not change.dropped for change in self.changes)

    @property
    def lines(self) -> list[str]:
        said = [f"The critic: {self.verdict}"] if self.verdict else []
        return [*filter(None, [self.note]), *said, *self.faults, *(change.sentence for change in self.changes)]
