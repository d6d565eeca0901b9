"""Commands about the stories that share a Neo4j database."""

from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import counted, out, plain, print_json
from storygraph.engine.errors import BadInput

if TYPE_CHECKING:
    from storygraph.engine.graph.server import Neo4jStore


def stories(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the stories in the database, each with its scope."""
    store, scope = _store(ctx)
    rows = store.stories(scope)
    if as_json:
        print_json(rows)
        return
    for row in rows:
        here = "  (this story)" if row["this_one"] else ""
        out.print(plain(f"{row['scope']}  {row['title']}, {counted(row['scenes'], 'scene')}{here}"))


def forget(
    ctx: typer.Context,
    scope: Annotated[str | None, typer.Argument(help="From `neo4j stories`. Without it, this story.")] = None,
) -> None:
    """Remove a story's graph from the database. Its files are not touched."""
    store, own = _store(ctx)
    if scope and scope not in (row["scope"] for row in store.stories(own)):
        raise BadInput(f"No story in the database has the scope '{scope}'. `storygraph neo4j stories` lists them.")
    out.print(f"Removed {counted(store.forget(scope or own), 'node')}.")


def _store(ctx: typer.Context) -> "tuple[Neo4jStore, str]":
    from storygraph.engine.graph.address import neo4j_address
    from storygraph.engine.graph.server import Neo4jStore
    from storygraph.engine.graph.story_graph import scope_of
    from storygraph.engine.record.folder import CACHE

    folder = story_folder(ctx)
    if not (address := neo4j_address(folder)):
        raise BadInput("Set NEO4J_URI and NEO4J_PASSWORD, in the environment or in the story's .env.")
    return Neo4jStore(address, folder / CACHE / "neo4j.seen"), scope_of(folder)
