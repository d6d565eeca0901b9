"""Commands that lead to Neo4j Browser."""

import sys
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from storygraph.cli.exporting import Output
from storygraph.cli.options import story_folder
from storygraph.cli.screen import aside, out, plain


def browse(
    ctx: typer.Context,
    no_open: Annotated[bool, typer.Option("--no-open", help="Print the address, and open no web browser.")] = False,
) -> None:
    """Bring the graph up to date on Neo4j, and open it in Neo4j Browser."""
    from storygraph.engine.exchange.browser import prepare_visit

    visit = prepare_visit(story_folder(ctx), Path.cwd())
    out.print(plain(visit.url))
    out.print("Sign in with your Neo4j password. The first time, run the line that waits at the top of the page, and")
    both = f"{_shown(visit.style)} and then {_shown(visit.queries)}"
    out.print(plain(f"drop {both} on the page. The saved queries are under the star."))
    if not visit.follows_the_story:
        out.print("NEO4J_URI is not set, so run this command again when the story has changed.", style="dim")
    if not no_open and not webbrowser.open(visit.url):
        aside.print("No web browser could be opened. Open the address above in one.")


def compose(output: Output = None) -> None:
    """Write a docker-compose.yml that starts Neo4j. It never replaces a file."""
    from storygraph.engine.exchange.browser import compose_file, write_compose_file

    if output is None:
        sys.stdout.write(compose_file())
        return
    write_compose_file(output)
    out.print(plain(f"Wrote {output}. Put NEO4J_PASSWORD in a .env beside it, and run `docker compose up -d --wait`."))


def _shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
