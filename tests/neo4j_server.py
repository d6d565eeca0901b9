"""A real Neo4j for the tests: in a container where Docker runs, and otherwise as `make neo4j` starts it.

As a script, it runs the command in its arguments with such a server.
"""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import neo4j

IMAGE = "neo4j:5.26-community"
SERVE = Path(__file__).parents[1] / "neo4j-server/serve.py"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def in_a_container():
    from testcontainers.neo4j import Neo4jContainer

    password = secrets.token_hex(8)
    container = Neo4jContainer(IMAGE, password=password).with_env("NEO4J_dbms_usage__report_enabled", "false")
    with container:
        yield {"NEO4J_URI": container.get_connection_url(), "NEO4J_PASSWORD": password, "NEO4J_THROWAWAY": "1"}


@contextmanager
def from_maven(folder):
    settings = {"NEO4J_URI": f"bolt://127.0.0.1:{free_port()}", "NEO4J_PASSWORD": secrets.token_hex(8)}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    own = {"NEO4J_FOLDER": str(folder), "NEO4J_HTTP_PORT": str(free_port())}
    # Java's optimising compiler would take more of a short run than it saves.
    own["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    log = folder / "server.log"
    with log.open("w") as output:
        # Planning a rule takes a second, and a database that fills with tiny stories would have it planned anew.
        command = [sys.executable, SERVE, "dbms.cypher.min_replan_interval=1h"]
        server = subprocess.Popen(command, env=inherited | settings | own, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 300
        while "Started." not in log.read_text():
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Neo4j did not start:\n{log.read_text()}")
            time.sleep(0.2)
        yield settings | {"NEO4J_HTTP_PORT": own["NEO4J_HTTP_PORT"], "NEO4J_THROWAWAY": "1"}
    finally:
        server.kill()
        server.wait()


def connect(settings):
    return neo4j.GraphDatabase.driver(
        settings["NEO4J_URI"], auth=("neo4j", settings["NEO4J_PASSWORD"]), telemetry_disabled=True
    )


if __name__ == "__main__":
    # Being stopped must stop the server too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as scratch, from_maven(Path(scratch)) as settings:
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | settings).returncode)
