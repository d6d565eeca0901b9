"""Who may reach the studio: its own page, at its own address, with a request of a sane size."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from storygraph.cli.studio.routes import refusal

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 4 * 2**20

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def door(app: ASGIApp, port: int) -> ASGIApp:
    names = (LOOPBACK, "localhost")
    hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # Or a browser would mix the scripts of two releases.
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        await (_refused(scope, hosts) or app)(scope, receive, send_marked)

    return guarded


def _refused(scope: Scope, hosts: set[str]) -> Response | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    if host not in hosts:
        return refusal(403, "The studio answers only at the address that it printed.")
    # A link from elsewhere may open the page, which changes nothing.
    fetched_by_another = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and scope["path"] != "/"
    if fetched_by_another or headers.get("origin", f"http://{host}") != f"http://{host}":
        return refusal(403, "The studio answers only its own page.")
    if scope["method"] != "POST":
        return None
    if "transfer-encoding" in headers or not (length := headers.get("content-length", "")).isdecimal():
        return refusal(411, "A request must state its length.")
    if int(length) > MAX_REQUEST_BYTES:
        return refusal(413, f"A request holds at most {MAX_REQUEST_BYTES >> 20} MB, so nothing was changed.")
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        return refusal(415, "A request must be JSON.")
    return None
