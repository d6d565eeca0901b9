"""What every look-up answers with: statements, and the passages that show them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Citation:
    """The bible has no `scene` or `numbers`. A fact with no quote is cited at its line of YAML."""

    scene: str | None
    numbers: str | None  # such as 3.2
    file: str
    line: int
    quote: str | None = None
    backstory: bool = False  # the scene tells of it, but it did not happen there
    stale: bool = False  # the quote has left the prose

    def __str__(self) -> str:
        where = f"{self.numbers} {self.scene}" if self.scene else self.file
        return f"{'told in ' * self.backstory}{where}{', since reworded' * self.stale}"


@dataclass(frozen=True)
class Note:
    topic: str
    says: str
    evidence: tuple[Citation, ...] = ()
    entity: str | None = None  # the id of the other person, place or thing that it names
    certain: bool = True


@dataclass(frozen=True)
class SceneName:
    id: str
    numbers: str
    file: str
    tense: str
    timing: str | None

    def __str__(self) -> str:
        return f"{self.numbers} {self.id}"
