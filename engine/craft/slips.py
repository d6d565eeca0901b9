"""What the guard reports."""

from dataclasses import dataclass

from storygraph.engine.craft.text import Text
from storygraph.schema.guard import GuardRule

_LONGEST_QUOTE = 120


@dataclass(frozen=True)
class Slip:
    """Advice. It never blocks a scene."""

    rule: GuardRule
    line: int
    start: int  # in the prose as it was given
    end: int
    quote: str
    message: str

    @property
    def sentence(self) -> str:
        return f"line {self.line}, {self.rule}: {self.message}" + (f" «{self.quote}»" if self.quote else "")


def slip_at(text: Text, rule: GuardRule, start: int, end: int, message: str) -> Slip:
    quote = " ".join(text.prose[start : min(end, start + 2 * _LONGEST_QUOTE)].split())
    quote = quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE].rstrip()}…"
    return Slip(rule, text.line_at(start), start, end, quote, message)
