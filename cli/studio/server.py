"""The studio's web server. A view is a module with `ROUTES` and `WARM`, and a script in `static/views/`."""

import socket
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from storygraph.cli.studio.door import LOOPBACK, door
from storygraph.cli.studio.routes import Asked, desk_of, glance, refusal
from storygraph.cli.studio.warming import VIEWS
from storygraph.cli.studio.writing import Choices
from storygraph.engine.errors import BadInput, StorygraphError
from storygraph.engine.graph.story_graph import scope_of
from storygraph.engine.record.loading import load_settings
from storygraph.engine.views.desk import Desk, stamp_of
from storygraph.engine.views.errands import Errands

_STATIC = Path(__file__).parent / "static"
# Stated here, since the registry of Windows may call a script plain text.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class Studio:
    """Listens from the moment that it is made. Port 0 is any that is free."""

    def __init__(self, desk: Desk, port: int = 0, choices: Choices | None = None) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0]
            raise BadInput(f"Port {port} cannot be used: {cause}. Choose another with --port.") from None
        # Or each small answer would wait for the browser to acknowledge its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = self._socket.getsockname()[1]
        self.url = f"http://{LOOPBACK}:{port}/"
        routes = [route for view in VIEWS for route in view.ROUTES]
        app = Starlette(routes=[*routes, glance("/api/pulse", Asked, _pulse), _files()])
        app.state.desk = desk
        app.state.errands, app.state.choices = Errands(desk.folder), choices or Choices()
        config = uvicorn.Config(
            door(app, port),
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=1,
            log_level="error",
            server_header=False,
            proxy_headers=False,
        )
        self._server = uvicorn.Server(config)

    def serve(self) -> None:
        """Until Ctrl-C, or `stop` from another thread."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _pulse(request: Request, _: Asked) -> object:
    desk = desk_of(request)
    title, language = desk.folder.name, None
    with suppress(StorygraphError):
        settings = load_settings(desk.folder)
        title, language = settings.title or title, settings.language
    stamp = desk.stamp() + stamp_of(desk.folder, ["drafts"])
    return {"stamp": stamp, "story": scope_of(desk.folder), "title": title, "language": language}


def _files() -> Route:
    """Only the page's own files, which are listed once. No part of a request becomes a path."""
    files = {file.relative_to(_STATIC).as_posix(): file for file in _STATIC.rglob("*") if file.is_file()}

    async def endpoint(request: Request) -> Response:
        if file := files.get(request.path_params["name"] or "index.html"):
            return FileResponse(file, media_type=_TYPES.get(file.suffix, "text/plain"))
        return refusal(404, "The studio has no such page.")

    return Route("/{name:path}", endpoint, methods=["GET"])
