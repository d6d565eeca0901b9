"""The command that starts the server."""

import typer

from storygraph.cli.options import Model, story_folder


def mcp(ctx: typer.Context, model: Model = None) -> None:
    """Serve the story to an agent, as an MCP server on standard input and output."""
    folder = story_folder(ctx)
    from storygraph.cli.agents.server import StoryServer

    StoryServer(folder, model).run()
