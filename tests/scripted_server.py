"""A server on loopback that answers from a script, in Chat Completions or in Anthropic's Messages."""

import json
import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


@dataclass(frozen=True)
class Reply:
    content: str | dict[str, Any] | None = None
    finish: str | None = "stop"
    refusal: str | None = None
    status: int = 200
    """Anything else sends `content` as the error's message."""
    usage: tuple[int, int] | None = None
    """Prompt and reply tokens. Left out, they are a quarter of the bytes."""
    counted: bool = True
    """False reports no usage."""
    broken: bool = False
    """Drop the connection after the content."""
    streams: bool = True
    """False answers a stream request with a plain JSON body."""
    body: str | None = None
    """Sent as it is, in place of a completion."""
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def text(self) -> str | None:
        return json.dumps(self.content, ensure_ascii=False) if isinstance(self.content, dict) else self.content


Scripted = str | dict[str, Any] | Reply


class ScriptedServer:
    """Each request takes the first of `replies` off the list. With none left, it gets a 400."""

    def __init__(self, replies: Iterable[Scripted] = ()) -> None:
        self.replies: list[Scripted] = list(replies)
        self.requests: list[dict[str, Any]] = []
        self.headers: list[dict[str, str]] = []
        self.cached: set[str] = set()

    def __enter__(self) -> Self:
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"script": self}))
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self._thread = threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.shutdown()
        self._http.server_close()
        self._thread.join()

    def next_reply(self, request: dict[str, Any]) -> Reply:
        if not self.replies:
            return Reply("The script has no reply left.", status=400)
        reply = self.replies.pop(0)
        return reply if isinstance(reply, Reply) else Reply(reply)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    script: ScriptedServer

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.script.requests.append(request)
        self.script.headers.append({name.lower(): value for name, value in self.headers.items()})
        reply = self.script.next_reply(request)
        if reply.body is not None:
            self._send(reply, "application/json", reply.body)
        elif reply.status != 200:
            self._send(reply, "application/json", json.dumps({"error": {"message": reply.text or "Scripted error."}}))
        elif self.path.endswith("/v1/messages"):
            events = _events(request, reply, self.script.cached)
            self._send(
                reply, "text/event-stream", "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            )
        elif request.get("stream") and reply.streams:
            self._send(reply, "text/event-stream", "".join(f"data: {data}\n\n" for data in _stream(request, reply)))
        else:
            message = {"role": "assistant", "content": reply.text, "refusal": reply.refusal}
            choice = {"index": 0, "message": message, "finish_reason": reply.finish}
            self._send(reply, "application/json", _dump(request, "chat.completion", [choice], _usage(request, reply)))

    def _send(self, reply: Reply, kind: str, text: str) -> None:
        body = text.encode()
        # Promising a byte that never comes is what a dropped connection looks like to the client.
        headers = {"Content-Type": kind, "Content-Length": str(len(body) + reply.broken), "Connection": "close"}
        if reply.status != 200:
            # The SDK takes a Retry-After of 0 for none, and then waits half a second.
            headers["Retry-After-Ms"] = "1"
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _stream(request: dict[str, Any], reply: Reply) -> Iterator[str]:
    def chunk(delta: dict[str, str], finish: str | None = None) -> str:
        return _dump(request, "chat.completion.chunk", [{"index": 0, "delta": delta, "finish_reason": finish}])

    yield chunk({"role": "assistant"})
    for piece in re.findall(r".{1,40}", reply.text or "", re.DOTALL):
        yield chunk({"content": piece})
    if reply.refusal:
        yield chunk({"refusal": reply.refusal})
    if reply.broken:
        return
    if reply.finish:
        yield chunk({}, reply.finish)
    if reply.counted and request.get("stream_options", {}).get("include_usage"):
        yield _dump(request, "chat.completion.chunk", [], _usage(request, reply))
    yield "[DONE]"


def _events(request: dict[str, Any], reply: Reply, cached: set[str]) -> Iterator[dict[str, Any]]:
    """As Anthropic does, it thinks first, and counts a marked system text apart from the rest of the prompt."""
    marked = "".join(block["text"] for block in request.get("system", ()) if "cache_control" in block)
    usage = {"input_tokens": len(json.dumps(request["messages"])) // 4, "output_tokens": 1}
    usage[f"cache_{'read' if marked in cached else 'creation'}_input_tokens"] = len(marked) // 4
    cached.add(marked)
    message = {"id": "scripted", "type": "message", "role": "assistant", "model": request["model"], "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    yield {"type": "ping"}
    for index, (kind, text) in enumerate([("thinking", "Let me see."), ("text", reply.text or "")]):
        yield {"type": "content_block_start", "index": index, "content_block": {"type": kind, kind: ""}}
        for piece in re.findall(r".{1,40}", text, re.DOTALL):
            yield {"type": "content_block_delta", "index": index, "delta": {"type": f"{kind}_delta", kind: piece}}
        yield {"type": "content_block_stop", "index": index}
    if reply.finish is None:
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    elif not reply.broken:
        delta: dict[str, Any] = {"stop_reason": "end_turn" if reply.finish == "stop" else reply.finish}
        if reply.refusal:
            delta = {"stop_reason": "refusal", "stop_details": {"type": "refusal", "explanation": reply.refusal}}
        yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": len(reply.text or "") // 4}}
        yield {"type": "message_stop"}


def _usage(request: dict[str, Any], reply: Reply) -> dict[str, int] | None:
    if not reply.counted:
        return None
    sent = sum(len(str(message["content"]).encode()) for message in request["messages"])
    prompt, completion = reply.usage or (sent // 4, len((reply.text or "").encode()) // 4)
    return {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}


def _dump(request: dict[str, Any], kind: str, choices: list[Any], usage: dict[str, int] | None = None) -> str:
    return json.dumps(
        {"id": "scripted", "object": kind, "created": 0, "model": request["model"], "choices": choices, "usage": usage}
    )
