"""The routes of the Manuscript view."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field
from starlette.requests import Request

from storygraph.cli.studio.routes import Asked, act, desk_of, done, glance, look
from storygraph.engine.views import manuscript, pages
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.margins import correct_note
from storygraph.engine.writing.waiving import waive


class _Named(Asked, frozen=True):
    id: str = ""


class _From(Asked, frozen=True):
    start: Annotated[int, Field(ge=0)] = 0


class _Words(Asked, frozen=True):
    words: Annotated[str, Field(max_length=300)]


class _File(Asked, frozen=True):
    file: Annotated[str, Field(max_length=300)]


class _Typed(_File, frozen=True):
    text: str


class _Saved(_Typed, frozen=True):
    version: str | None


class _Blended(_Typed, frozen=True):
    opened: str


class _Waiver(Asked, frozen=True):
    id: str
    why: str


class _Correction(Asked, frozen=True):
    scene: Annotated[str, Field(pattern=r"^[^/\\\x00]{1,200}$")]
    number: Annotated[int, Field(ge=1)]
    version: str
    words: list[str] = Field(default_factory=list)


def _blend(request: Request, asked: _Blended) -> object:
    now, both = pages.blend_page(desk_of(request).folder, asked.file, asked.opened, asked.text)
    return {"now": now, "both": both}


def _correct(request: Request, asked: _Correction) -> object:
    return done(correct_note(desk_of(request).folder, asked.scene, asked.number, asked.version, asked.words))


ROUTES = [
    look("/api/contents", Asked, lambda sight, _: manuscript.contents(sight)),
    look("/api/scene", _Named, lambda sight, asked: manuscript.scene_page(sight, asked.id)),
    look("/api/search", _Words, lambda sight, asked: manuscript.search(sight, asked.words)),
    look("/api/findings", _From, lambda sight, asked: manuscript.finding_list(sight, asked.start)),
    look("/api/finding", _Named, lambda sight, asked: manuscript.finding_page(sight, asked.id)),
    glance("/api/page", _File, lambda request, asked: pages.open_page(desk_of(request).folder, asked.file)),
    act(
        "/api/save", _Saved, lambda request, to: pages.save_page(desk_of(request).folder, to.file, to.text, to.version)
    ),
    act("/api/blend", _Blended, _blend),
    act(
        "/api/set-aside",
        _Typed,
        lambda request, asked: pages.set_aside(desk_of(request).folder, asked.file, asked.text),
    ),
    act("/api/waive", _Waiver, lambda request, asked: waive(desk_of(request).folder, asked.id, asked.why)),
    act("/api/correct", _Correction, _correct),
]
WARM: list[Callable[[Sight], object]] = [manuscript.findings_of, manuscript.chapters_of, manuscript.unread_of]
