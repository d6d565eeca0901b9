"""A story in Neo4j Browser: its graph on a server, the page to open, and the two files that Browser imports."""

import io
import re
import socket
import zipfile
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote, urlencode

from storygraph.engine.errors import BadInput, GraphFailed
from storygraph.engine.exchange.favourites import post_findings, saved_queries
from storygraph.engine.graph.address import DEFAULT_URI, Address, neo4j_address
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.saving import write_bytes

# Not under .storygraph/, which a file manager hides: these two are dragged into Browser.
STYLE, QUERIES = "browser/style.grass", "browser/queries.zip"
# Left on, Browser adds every edge between the nodes that a query returns, and so undoes "as of a chapter".
FIRST_COMMAND = ":config autoComplete: false"
_HOSTED_BROWSER = "https://browser.neo4j.io/"
_CONNECT_SECONDS = 4


@dataclass(frozen=True)
class Visit:
    url: str
    style: Path
    queries: Path
    follows_the_story: bool  # whether other commands keep this server's graph up to date


def prepare_visit(folder: Path, working_folder: Path) -> Visit:
    named = neo4j_address(folder)
    address = named or _default_address(folder, working_folder)
    _knock(address)
    graph = open_graph(folder, address)
    post_findings(graph)
    _save(folder, STYLE, (files("storygraph.cypher") / "browser" / "style.grass").read_bytes())
    _save(folder, QUERIES, _favourites(graph))
    if not (folder / "browser/.gitignore").exists():
        # The queries name this copy's scope, and would find nothing for a co-author.
        _save(folder, "browser/.gitignore", b".gitignore\nqueries.zip\nstyle.grass\n")
    return Visit(browser_url(address), folder / STYLE, folder / QUERIES, named is not None)


def browser_url(address: Address) -> str:
    """Aura serves no Browser, and a cluster may not, so an encrypted server gets the one that Neo4j hosts."""
    # Browser has no +ssc: there it is the web browser that decides which certificates to trust.
    scheme = address.scheme.replace("+ssc", "+s")
    page = _HOSTED_BROWSER if scheme.endswith("+s") else f"http://{address.host}:{address.http_port}/browser/"
    settings = {"dbms": f"{scheme}://{quote(address.username, safe='')}@{address.host}:{address.port}"}
    if address.database:
        settings["db"] = address.database
    return f"{page}?{urlencode(settings | {'cmd': 'edit', 'arg': FIRST_COMMAND}, quote_via=quote)}"


def compose_file() -> str:
    return (files("storygraph.engine.exchange") / "docker-compose.yml").read_text(encoding="utf-8")


def write_compose_file(file: Path) -> None:
    try:
        with file.open("x", encoding="utf-8") as stream:
            stream.write(compose_file())
    except FileExistsError:
        raise BadInput("this is already there, so nothing was written. Name a new file", str(file)) from None


def _default_address(folder: Path, working_folder: Path) -> Address:
    """`docker compose` takes its password from the folder that it runs in, which need not be the story's."""
    address = neo4j_address(folder, DEFAULT_URI)
    assert address is not None
    if not address.password and (here := neo4j_address(working_folder, DEFAULT_URI)) and here.uri == address.uri:
        return replace(address, password=here.password)
    return address


def _knock(address: Address) -> None:
    """The store's own advice, to fall back on the embedded graph, is no help to Browser."""
    try:
        socket.create_connection((address.host.strip("[]"), address.port), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError):
        advice = (
            "To start one, put NEO4J_PASSWORD=... (8 characters or more) in .env, and run:\n"
            "  storygraph compose -o docker-compose.yml\n"
            "  docker compose up -d --wait\n"
            "With Java and no Docker, run `make neo4j` in storygraph's checkout."
            if address.uri.replace("localhost", "127.0.0.1") == DEFAULT_URI
            else "Start it, or check NEO4J_URI. Without NEO4J_URI, the server is that of `storygraph compose`."
        )
        raise GraphFailed(f"Browser needs a Neo4j server, and none answers at {address.uri}. {advice}") from None


def _favourites(graph: StoryGraph) -> bytes:
    """Browser files each query under its folder in the zip. The scope tells two copies of a story apart."""
    title = " ".join(re.sub(r"[\x00-\x1f/\\:]", " ", graph.story.settings.title).split())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for saved in saved_queries(graph.scope):
            archive.writestr(zipfile.ZipInfo(f"{title[:60]} ({graph.scope[:4]})/{saved.name}.cypher"), saved.cypher)
    return packed.getvalue()


def _save(folder: Path, file: str, data: bytes) -> None:
    path = folder / file
    if path.is_symlink() or path.parent.is_symlink():
        raise BadInput("this is a link, or lies behind one, so it was not written. Remove the link", file)
    write_bytes(path, data)
