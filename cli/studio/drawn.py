"""The routes of the drawn views: Graph, Timeline, Secrets and Threads."""

from collections.abc import Callable

from starlette.routing import Route

from storygraph.engine.views.desk import Sight

# Each is `look("/api/NAME", Shape, answer)` of `routes.py`, where `answer(sight, asked)` returns data or dataclasses.
ROUTES: list[Route] = []
# Each is worked out ahead of the first visit, as `sight.kept(piece)`.
WARM: list[Callable[[Sight], object]] = []
