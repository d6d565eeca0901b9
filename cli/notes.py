"""Notes and their citations, as a writer reads them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from storygraph.cli.screen import out, plain

if TYPE_CHECKING:
    from storygraph.engine.lookup.notes import Citation, Note
    from storygraph.engine.lookup.vantage import AsOf

Whole = Annotated[bool, typer.Option("--all", help="Cut no list short. --json never does.")]

_MOST_CITED = 4
_MOST_LINES = 12
_FIRST_LINES = 3


def line(text: str) -> str:
    """A name or a quote may hold line breaks, and a note is one line."""
    return plain(" ".join(text.split()))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def cited(evidence: "Sequence[Citation]", whole: bool = False) -> str:
    """Of a long list, the first two and the last."""
    names = list(dict.fromkeys(map(str, evidence)))
    if len(names) > _MOST_CITED and not whole:
        names = [*names[:2], f"{len(names) - 3:,} more", names[-1]]
    return ", ".join(names)


def noted(says: str, evidence: "Sequence[Citation]", whole: bool = False) -> Text:
    return Text.assemble(line(says), (f" ({line(cited(evidence, whole))})" if evidence else "", "dim"))


def print_heading(name: str, aside: str, *more: str | None) -> None:
    out.print(Text.assemble((line(capital(name)), "bold"), " ", (line(f"({aside})"), "dim")))
    for text in filter(None, more):
        out.print(line(text))


def print_as_of(as_of: "AsOf") -> None:
    if scene := as_of.scene:
        lead = "As" if as_of.chosen else "Now, as"
        out.print("\n" + line(f"{lead} {scene} ends{f' ({scene.timing})' if scene.timing else ''}:"))
    else:
        out.print("\nAs the story opens:")


def print_topics(topics: Mapping[str, Sequence[Text]], whole: bool = True) -> None:
    """Each topic's name stands once, in a column beside its lines. Of many, the latest matter most."""
    width = max((len(topic) for topic, lines in topics.items() if lines), default=0)
    for topic, lines in topics.items():
        if len(lines) > _MOST_LINES and not whole:
            gap = Text(f"... {len(lines) - _MOST_LINES + 1:,} more, which --all lists", "dim")
            lines = [*lines[:_FIRST_LINES], gap, *lines[_FIRST_LINES + 1 - _MOST_LINES :]]
        for count, text in enumerate(lines):
            out.print(Text.assemble((f"  {'' if count else topic:<{width}}  ", "bold"), text))


def by_topic(notes: "Iterable[Note]", headings: Mapping[str, str], whole: bool) -> dict[str, list[Text]]:
    topics: dict[str, list[Text]] = {heading: [] for heading in headings.values()}
    for note in notes:
        topics[headings[note.topic]].append(noted(note.says, note.evidence, whole))
    return topics
