"""The cast and its relations, as a Mermaid flowchart."""

import re
import unicodedata
from dataclasses import dataclass

from storygraph.engine.exchange.book import Book, Entity, grouped
from storygraph.engine.exchange.markup import one_line
from storygraph.engine.exchange.standing import Relation, Standing
from storygraph.engine.record.folder import digest

MOST_NAMES = 20
MOST_ARROWS = 40
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Diagram:
    lines: list[str]
    names_left_out: int
    arrows_left_out: int


def draw(book: Book, standing: Standing) -> Diagram:
    cast = set(book.cast)
    ties = [relation for relation in standing.relations if relation.who in cast and relation.to in cast]
    related = {who for relation in ties for who in (relation.who, relation.to)}
    chosen = set(sorted(book.cast, key=lambda who: (who not in related, -len(who.scenes)))[:MOST_NAMES])
    arrows = list(grouped(ties, lambda relation: (relation.who, relation.to, relation.ended)).values())
    fitting = [arrow for arrow in arrows if arrow[0].who in chosen and arrow[0].to in chosen]
    fitting.sort(key=lambda arrow: -min(len(arrow[0].who.scenes), len(arrow[0].to.scenes)))
    # Chosen by weight but written as told, so that a shift in weight moves no line.
    drawn = sorted(fitting[:MOST_ARROWS], key=lambda arrow: arrow[0].turns[0].told)
    lines = [_node(who, who in standing.gone) for who in book.cast if who in chosen] + [*map(_arrow, drawn)]
    return Diagram(lines, len(cast) - len(chosen), len(arrows) - len(drawn))


def _node(who: Entity, dead: bool) -> str:
    label = _label(who.plain_name) + (" †" if dead else "")
    return f'{_identity(who)}(["{label}"])' if who.kind == "group" else f'{_identity(who)}["{label}"]'


def _arrow(relations: list[Relation]) -> str:
    first, terms = relations[0], ", ".join(relation.turns[0].plain_term for relation in relations)
    return f'{_identity(first.who)} {"-.->" if first.ended else "-->"}|"{_label(terms)}"| {_identity(first.to)}'


def _identity(who: Entity) -> str:
    """The underscores keep an id such as `end` from being read as a keyword."""
    plain = re.fullmatch(r"[a-z0-9-]+", who.key)
    return f"n_{who.key.replace('-', '_')}_" if plain else f"x_{digest(who.key.encode())[:10]}_"


def _label(text: str) -> str:
    text = one_line(text) or "?"
    if len(text) > _LONGEST_LABEL:
        text = text[: _LONGEST_LABEL - 1].rstrip() + "…"
    safe = "".join(
        mark if unicodedata.category(mark)[0] in "LMN" or mark in " ,.'’-?!…" else f"#{ord(mark)};" for mark in text
    )
    # Mermaid finds `direction TB` even inside quotes, and reads a label that opens like a list as Markdown.
    safe = re.sub(r"(?<=direction) ", "#32;", safe)
    return re.sub(r"^(\d*)([-.])", lambda found: f"{found[1]}#{ord(found[2])};", safe)
