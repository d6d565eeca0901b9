"""An agent and a studio's page, as commands for `limits.py`. Each exits 2 if it is refused or cut short.

usage: python benchmarks/limit_clients.py agent TOOL | studio ROUTE

What they send is the JSON in `sent.json`, beside the story. Afterwards each makes sure that its server still answers.
"""

import json
import re
import sys
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

_SENT = Path("../sent.json")


def agent(tool: str) -> str:
    import anyio
    from mcp import Client

    from storygraph.cli.agents.server import StoryServer
    from storygraph.engine.length import estimate_tokens

    async def call() -> tuple[bool, str]:
        async with Client(StoryServer(Path.cwd())) as client:
            result = await client.call_tool(tool, json.loads(_SENT.read_bytes()))
            assert not (await client.call_tool("cast", {})).is_error
            return result.is_error, result.content[0].text

    is_error, text = anyio.run(call)
    assert estimate_tokens(text) <= 10_000
    cut = re.search(r"There are more rows[^.]*|more (?:characters )?are left out|It goes on at offset", text)
    return text if is_error else cut[0] if cut else ""


def studio(route: str) -> str:
    from storygraph.cli.studio.server import Studio
    from storygraph.engine.views.desk import Desk

    served = Studio(Desk(Path.cwd()))
    Thread(target=served.serve, daemon=True).start()

    def send(method: str, path: str, body: bytes | None = None) -> tuple[int, str]:
        connection = HTTPConnection(urlsplit(served.url).netloc)
        connection.request(method, path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, response.read().decode()

    status, said = send("POST", route, _SENT.read_bytes())
    assert status in (200, 413), said
    assert send("GET", "/api/scene")[0] == 200
    return said if status == 413 else ""


if __name__ == "__main__":
    if refusal := {"agent": agent, "studio": studio}[sys.argv[1]](sys.argv[2]):
        print(refusal, file=sys.stderr)
        sys.exit(2)
