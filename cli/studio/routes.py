"""The two kinds of route: a GET that looks at the story, and a POST that may change it."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storygraph.engine.errors import BadInput, StoryBusy, StorygraphError
from storygraph.engine.events import Event, Notice, Work, finish
from storygraph.engine.views.desk import Desk, Sight
from storygraph.engine.views.pages import ChangedElsewhere, excerpt


class Asked(BaseModel, frozen=True, extra="forbid"):
    """What a request holds: a GET's query, or a POST's JSON."""


A = TypeVar("A", bound=Asked)


def look(path: str, shape: type[A], answer: Callable[[Sight, A], object]) -> Route:
    def answered(request: Request) -> object:
        asked, desk = shape.model_validate(dict(request.query_params)), desk_of(request)
        with desk.look() as sight:
            return answer(sight, asked)

    return Route(path, lambda request: respond(request, partial(answered, request)), methods=["GET"])


def glance(path: str, shape: type[A], answer: Callable[[Request, A], object]) -> Route:
    """A GET that is handed no graph. Unless it asks for one, it works on a broken story and waits for no look."""

    def endpoint(request: Request) -> Response:
        return respond(request, lambda: answer(request, shape.model_validate(dict(request.query_params))))

    return Route(path, endpoint, methods=["GET"])


def act(path: str, shape: type[A], answer: Callable[[Request, A], object]) -> Route:
    async def endpoint(request: Request) -> Response:
        body = await request.body()
        return await run_in_threadpool(respond, request, lambda: answer(request, shape.model_validate_json(body)))

    return Route(path, endpoint, methods=["POST"])


def desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


def done(work: Work[object]) -> dict[str, object]:
    """The result of work that calls no model, with what it had to say on the way."""
    events: list[Event] = []
    result = finish(work, events.append)
    return {"result": result, "notices": [event.text for event in events if isinstance(event, Notice)]}


def respond(request: Request, answer: Callable[[], object]) -> Response:
    try:
        return as_response(answer())
    except ValidationError as error:
        first = error.errors()[0]
        return refusal(400, f"{'.'.join(map(str, first['loc'])) or 'The request'}: {first['msg']}")
    except (StorygraphError, OSError) as error:
        status = 409 if isinstance(error, StoryBusy | ChangedElsewhere) else 422
        return as_response({"error": trouble(error, desk_of(request).folder)}, status)


def trouble(error: Exception, folder: Path) -> dict[str, object]:
    told: dict[str, object] = {"kind": type(error).__name__, "message": str(error)}
    if isinstance(error, BadInput):
        told |= {"cause": error.cause, "file": error.file, "line": error.line, "excerpt": excerpt(folder, error)}
    return told


def refusal(status: int, message: str) -> Response:
    return as_response({"error": {"kind": "Refused", "message": message}}, status)


def as_response(document: object, status: int = 200) -> Response:
    # A file's name may hold bytes that are not text.
    body = json.dumps(document, ensure_ascii=False, default=_as_data, separators=(",", ":")).encode(errors="replace")
    return Response(body, status, {"Cache-Control": "no-store"}, "application/json")


def _as_data(value: Any) -> Any:
    if hasattr(value, "as_json"):
        return value.as_json()
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return sorted(value) if isinstance(value, set | frozenset) else str(value)
