import os
from contextlib import nullcontext

import pytest
from scripted_server import ScriptedServer


def pytest_addoption(parser):
    parser.addoption(
        "--neo4j",
        choices=["docker", "maven", "running"],
        help="Run the suite on Neo4j: through testcontainers, as `make neo4j` starts it, or at NEO4J_URI.",
    )


def pytest_collection_modifyitems(config, items):
    """Left out, not skipped, so that a skip always means that something is wrong."""
    for item in items:
        if item.path.parent.name == "models" or item.path.stem in (
            "test_names",
            "test_rules_reader",
            "test_quotes",
        ):
            item.add_marker("no_graph")
    others = ("embedded", "no_graph") if config.getoption("--neo4j") else ("neo4j",)
    left_out = [item for item in items if any(item.get_closest_marker(name) for name in others)]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--neo4j") and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, so this run does not show that Neo4j gives the same answers.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def neo4j_settings(request, tmp_path_factory):
    """The variables that move the graph to the tests' Neo4j. Empty on the embedded engine."""
    if not (way := request.config.getoption("--neo4j")):
        server = nullcontext({})
    elif way == "running":
        server = nullcontext({name: value for name, value in os.environ.items() if name.startswith("NEO4J_")})
    else:
        from neo4j_server import from_maven, in_a_container

        server = in_a_container() if way == "docker" else from_maven(tmp_path_factory.mktemp("neo4j"))
    with server as settings:
        yield settings


@pytest.fixture(scope="session", autouse=True)
def own_environment(neo4j_settings):
    """No test may reach a provider or a database that the developer's own environment names."""
    with pytest.MonkeyPatch.context() as environment:
        for name in list(os.environ):
            if name.endswith("_API_KEY") or name.startswith(("ANTHROPIC_", "OPENAI_", "OLLAMA_", "NEO4J_")):
                environment.delenv(name)
        for name, value in neo4j_settings.items():
            environment.setenv(name, value)
        yield


@pytest.fixture(scope="module", autouse=True)
def emptied_afterwards(neo4j_settings):
    """A thousand stories in one database would slow every test. A server that the tests did not start is spared."""
    yield
    if neo4j_settings.get("NEO4J_THROWAWAY"):
        from neo4j_server import connect

        with connect(neo4j_settings) as driver:
            driver.execute_query("MATCH (node) DETACH DELETE node")


@pytest.fixture
def provider(monkeypatch):
    """A real HTTP server on loopback that plays `openai:`. Tests append to its `replies`."""
    with ScriptedServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "test-key")
        yield server
