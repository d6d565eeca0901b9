"""Which reports of a death the rest of the book bears out."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from storygraph.engine.reading.rules.reader import Gleaning, Placed


def borne_out(scenes: Sequence[Gleaning], dead: Collection[str]) -> dict[int, list[Placed]]:
    """By scene, each death that is told of after the last sign of life: by the narrator, or in two scenes' talk."""
    last_alive = {who: (number, at) for number, scene in enumerate(scenes) for who, at in scene.alive.items()}
    shown = {fact.who for scene in scenes for _, fact in scene.events if fact.fact == "dies"}.union(dead)
    reports: dict[str, list[tuple[int, Placed]]] = defaultdict(list)
    for number, scene in enumerate(scenes):
        # A body may yet get up, unless the book goes on without its owner.
        bodies = scene.bodies if number + 1 < len(scenes) else []
        for report in sorted([*scene.tidings, *bodies], key=lambda report: report.at):
            who = report.fact.subject
            if who not in shown and (number, report.at) > last_alive.get(who, (-1, 0)):
                reports[who].append((number, report))
    deaths: dict[int, list[Placed]] = defaultdict(list)
    for told in reports.values():
        if len({number for number, _ in told}) > 1 or any(not report.fact.mode for _, report in told):
            number, (at, fact) = told[0]
            deaths[number].append(Placed(at, fact.model_copy(update={"mode": None, "by": None})))
    return deaths
