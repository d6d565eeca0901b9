"""The MCP server: which tools it has, and how each is kept from harming it."""

import logging
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from inspect import cleandoc, signature
from pathlib import Path
from threading import Lock
from typing import Any

from anyio.from_thread import check_cancelled
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations

from storygraph.cli.agents.answers import as_text
from storygraph.cli.agents.looking import Looking
from storygraph.cli.agents.writing import Writing
from storygraph.engine.errors import StorygraphError
from storygraph.engine.prompts.templates import render

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_CALLS_A_MODEL = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=True)
_TAKES_BACK = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)


class StoryServer(MCPServer[None]):
    """It keeps nothing of the story between calls, and no lock, so the CLI and an editor can work beside it."""

    def __init__(self, folder: Path, model: str | None = None) -> None:
        super().__init__(
            "storygraph", instructions=render("agents-serving"), version=version("storygraph"), log_level="WARNING"
        )
        self._turn = Lock()
        self._arguments: dict[str, list[str]] = {}
        look, write = Looking(folder), Writing(folder, model)
        tools: list[tuple[ToolAnnotations, list[Callable[..., str]]]] = [
            (_READS, [look.status, write.brief, write.reading_guide]),
            (_ADDS, [write.submit_draft]),
            (_READS, [look.check, look.read_scene, look.cast, look.show, look.knows, look.ask, look.timeline]),
            (_READS, [look.graph_schema, look.query]),
            (_CALLS_A_MODEL, [write.write_next]),
            (_TAKES_BACK, [write.undo]),
        ]
        for hints, functions in tools:
            for tool in functions:
                self._arguments[tool.__name__] = [name for name in signature(tool).parameters if name != "ctx"]
                about = cleandoc(tool.__doc__ or "")
                self.add_tool(self._guarded(tool), description=about, annotations=hints, structured_output=False)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        try:
            # The SDK passes over an argument that it does not know, and a misspelt `at` would get a wrong answer.
            if name in self._arguments and (unknown := sorted(arguments.keys() - self._arguments[name])):
                takes = ", ".join(self._arguments[name]) or "none"
                raise ToolError(f"{name} has no argument `{unknown[0]}`. It takes: {takes}.")
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            error.args = (as_text(str(error)),)
            raise

    def _guarded(self, tool: Callable[..., str]) -> Callable[..., str]:
        @wraps(tool)
        def guarded(**arguments: Any) -> str:
            # The SDK gives each call a thread, and the names of the caches' temporary files differ only by process.
            with self._turn:
                check_cancelled()
                try:
                    return as_text(tool(**arguments))
                except StorygraphError as error:
                    raise ToolError(str(error)) from None
                except OSError as error:
                    raise ToolError(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from None
                except BaseException as error:
                    # A cancellation goes on its way. Anything else, even a panic in kglite, must not end the server.
                    check_cancelled()
                    logging.getLogger(__name__).exception("%s failed", tool.__name__)
                    raise ToolError(f"storygraph failed with {type(error).__name__}. See the server's log.") from None

        return guarded
