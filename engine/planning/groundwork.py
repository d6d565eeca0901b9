"""The steps from a premise to a bible. Each leaves a file, which the next reads as the author left it.

Each returns the files that it wrote, and none if its own is already made and `again` is not asked for.
The caller is the `sole_writer`.
"""

from collections.abc import Callable

from storygraph.engine.events import Work
from storygraph.engine.models.calls import Models
from storygraph.engine.planning.bible import build_bible
from storygraph.engine.planning.plots import brainstorm_plots
from storygraph.engine.planning.poetics import draft_poetics
from storygraph.engine.planning.seed import grow_seed, seed_text

__all__ = ["GROUNDWORK", "brainstorm_plots", "build_bible", "draft_poetics", "grow_seed", "seed_text"]

GROUNDWORK: dict[str, Callable[[Models, str, bool], Work[list[str]]]] = {
    "poetics": draft_poetics,
    "plots": brainstorm_plots,
    "seed": grow_seed,
    "bible": build_bible,
}
