"""Runs Neo4j Community from its Maven artifacts, in the foreground and on loopback. This is `make neo4j`.

Each argument is one more line of neo4j.conf.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from storygraph.engine.errors import BadInput
from storygraph.engine.graph.address import DEFAULT_URI, neo4j_address

HERE = Path(__file__).resolve().parent
JARS = HERE.parent / ".neo4j" / "lib"
# The access that Neo4j's own start script grants.
OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
JAVA = ["java", "-Xmx2g", "-Dfile.encoding=UTF-8", *OPENS, "-cp", str(JARS / "*")]


def fetch_jars() -> None:
    pom, fetched = HERE / "pom.xml", JARS / "pom.xml"
    if fetched.exists() and fetched.read_bytes() == pom.read_bytes():
        return
    shutil.rmtree(JARS, ignore_errors=True)
    goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", f"-DoutputDirectory={JARS}"]
    subprocess.run(["mvn", "--batch-mode", "--quiet", "--file", str(pom), *goal], check=True)
    shutil.copyfile(pom, fetched)


def set_password(home: Path, password: str) -> None:
    """Neo4j takes a first password only once, so for a new one its users are made afresh. The graph stays."""
    known = home / "password.scrypt"
    salt = known.read_bytes()[:16] if known.exists() else os.urandom(16)
    hashed = salt + hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=1)
    if known.exists() and known.read_bytes() == hashed:
        return
    for users in ("databases/system", "transactions/system", "dbms"):
        shutil.rmtree(home / "data" / users, ignore_errors=True)
    # In a file, so that the password is in no process's arguments.
    with tempfile.TemporaryDirectory() as private:
        arguments = Path(private) / "arguments"
        quoted = password.replace("\\", "\\\\").replace('"', '\\"')
        command = f'org.neo4j.cli.AdminTool dbms set-initial-password -- "{quoted}"'
        arguments.write_text(command, encoding="utf-8")
        environment = os.environ | {"NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf"), "LC_ALL": "C.UTF-8"}
        subprocess.run([*JAVA, f"@{arguments}"], env=environment, check=True, stdout=subprocess.DEVNULL)
    known.write_bytes(hashed)


def main() -> None:
    address = neo4j_address(Path.cwd(), DEFAULT_URI)
    if not address or address.host not in ("localhost", "127.0.0.1") or "+" in address.scheme:
        raise BadInput(f"This server is on loopback and has no certificate, so NEO4J_URI looks like {DEFAULT_URI}.")
    if not address.password or len(address.password) < 8 or address.username != "neo4j":
        raise BadInput("Set NEO4J_PASSWORD to 8 characters or more, in the environment or .env. The user is neo4j.")
    fetch_jars()
    home = Path(os.environ.get("NEO4J_FOLDER") or JARS.parent / str(address.port)).resolve()
    ports = (
        f"server.{name}.{kind}_address={host}:{port}\n"
        for name, port in (("bolt", address.port), ("http", address.http_port))
        for kind, host in (("listen", "127.0.0.1"), ("advertised", address.host))
    )
    (home / "conf").mkdir(parents=True, exist_ok=True)
    (home / "conf/neo4j.conf").write_text((HERE / "neo4j.conf").read_text() + "".join(ports) + "\n".join(sys.argv[1:]))
    set_password(home, address.password)
    print(f"Starting Neo4j at {address.uri}, with its data in {home}. Ctrl-C stops it.", flush=True)
    server = ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={home}", f"--config-dir={home / 'conf'}"]
    os.execvp("java", [*JAVA, *server, "--console-mode"])


if __name__ == "__main__":
    try:
        main()
    except BadInput as error:
        sys.exit(str(error))
    except FileNotFoundError as error:
        sys.exit(f"{error.filename or 'java'} was not found. This needs Java 17 or 21, and Maven.")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed, as it says above.")
