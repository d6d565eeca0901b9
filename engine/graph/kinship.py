"""Lines of descent that run in a circle. They may be of any length, so no query can look for them."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping

from storygraph.engine.graph.chronology import Paradox
from storygraph.engine.graph.network import Statement
from storygraph.engine.graph.passages import Passage
from storygraph.engine.record.story import Cast

_ELDER = {"parent", "mother", "father", "grandparent", "grandmother", "grandfather", "ancestor"}
_YOUNGER = {"child", "son", "daughter", "grandchild", "grandson", "granddaughter", "descendant"}


def is_descent(passage: Passage) -> bool:
    return passage.fact.fact == "relates" and (passage.fact.as_ or "").lower() in _ELDER | _YOUNGER


def circles_of_descent(passages: Iterable[Passage], cast: Cast) -> Iterator[Paradox]:
    """In the order of telling. A relation that closes a circle is left out, as a date that cannot be is."""
    children: dict[str, dict[str, Statement]] = defaultdict(dict)
    for passage in filter(is_descent, passages):
        fact = passage.fact
        elder, younger = cast.ids[fact.subject], cast.ids[fact.to or ""]
        if (fact.as_ or "").lower() in _YOUNGER:
            elder, younger = younger, elder
        if fact.ends and passage.mode == "real":
            children[elder].pop(younger, None)
        elif passage.binds:
            said = Statement(fact.sentence(cast.names), passage.origin, passage.told, passage.quote)
            if (line := _line(children, younger, elder)) is None:
                children[elder].setdefault(younger, said)
            elif not fact.past:
                grounds = (said, *line)
                says = "; ".join(ground.says for ground in grounds)
                yield Paradox(passage.origin.scene, f"descent {elder} {younger}", says, grounds, "kinship")


def _line(children: Mapping[str, dict[str, Statement]], start: str, end: str) -> tuple[Statement, ...] | None:
    lines: dict[str, tuple[Statement, ...]] = {start: ()}
    queue = deque([start])
    while queue and end not in lines:
        elder = queue.popleft()
        for child, said in children.get(elder, {}).items():
            if child not in lines:
                lines[child] = (*lines[elder], said)
                queue.append(child)
    return lines.get(end)
