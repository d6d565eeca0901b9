"""A story's graph as neomodel objects, for Python programs."""

from pathlib import Path

from neomodel import db, get_config

from storygraph.engine.errors import BadInput
from storygraph.engine.graph.address import neo4j_address
from storygraph.engine.graph.server import driver_for
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.record.folder import find_story


def connect(folder: str | Path) -> str:
    """Bring the story's graph on Neo4j up to date and point neomodel at it. Returns the scope to filter `story` by."""
    story = find_story(Path(folder))
    if not (address := neo4j_address(story)):
        raise BadInput("neomodel needs Neo4j. Set NEO4J_URI and NEO4J_PASSWORD, in the environment or in .env.")
    scope = open_graph(story).scope
    get_config().database_name = address.database
    db.set_connection(driver=driver_for(address))
    return scope
