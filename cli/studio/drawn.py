"""The routes of the drawn views: Graph, Timeline, Secrets and Threads."""

from collections.abc import Callable

from starlette.routing import Route

from storygraph.cli.studio.routes import Asked, look
from storygraph.engine.views.atlas import Order
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.network import network
from storygraph.engine.views.secrets import secrets_grid
from storygraph.engine.views.threads import threads_view
from storygraph.engine.views.timeline import timeline_view


class _AtMoment(Asked, frozen=True):
    order: Order = "told"
    position: int | None = None
    scene: str | None = None


class _Graph(_AtMoment, frozen=True):
    knower: str | None = None
    show: str = "character,object,secret"


class _Secrets(_AtMoment, frozen=True):
    start: int = 0
    character: str | None = None
    text: str = ""


class _Timeline(Asked, frozen=True):
    order: Order = "story"
    start: int | None = None
    character: str | None = None
    place: str | None = None
    kind: str | None = None
    text: str = ""


class _Threads(Asked, frozen=True):
    start: int | None = None
    span: int | None = None
    row: int = 0


def _graph(sight: Sight, asked: _Graph) -> object:
    extras = tuple(kind for kind in asked.show.split(",") if kind != "character")
    return network(sight, asked.order, asked.position, asked.scene, asked.knower, extras)


ROUTES: list[Route] = [
    look("/api/graph", _Graph, _graph),
    look("/api/timeline", _Timeline, lambda sight, asked: timeline_view(sight, **asked.model_dump())),
    look("/api/secrets", _Secrets, lambda sight, asked: secrets_grid(sight, **asked.model_dump())),
    look("/api/threads", _Threads, lambda sight, asked: threads_view(sight, **asked.model_dump())),
]
# Each is worked out ahead of the first visit, as `sight.kept(piece)`.
WARM: list[Callable[[Sight], object]] = [network, timeline_view, secrets_grid, threads_view]
