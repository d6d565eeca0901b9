import os
import socket
import webbrowser
import zipfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from neo4j_server import IMAGE, connect
from stories import lay_out, put, run, scene

from storygraph.engine.exchange import browser
from storygraph.engine.graph.address import Address

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    pages = []
    monkeypatch.setattr(webbrowser, "open", lambda url: pages.append(url) or True)
    return pages


@pytest.fixture
def story(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lay_out(tmp_path / "story", scene("one", "dies cole"), scene("two", "acts cole"))


@pytest.fixture
def silent_uri():
    """A port that is held, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"bolt://127.0.0.1:{held.getsockname()[1]}"


@pytest.mark.neo4j
def test_browse_syncs_and_writes_queries_that_run_as_they_are(story, opened, neo4j_settings):
    put(story, "story.toml", 'format = 1\ntitle = "../Either/Or\\\\ \'é"\n')
    ran = run(story, "browse")
    assert (ran.code, opened) == (0, [ran.out.splitlines()[0]])
    assert neo4j_settings["NEO4J_PASSWORD"] not in ran.out + ran.err
    assert "story/browser/style.grass and then story/browser/queries.zip" in ran.out.replace(os.sep, "/")
    assert "node.Character" in (story / "browser/style.grass").read_text()
    with zipfile.ZipFile(story / "browser/queries.zip") as archive, connect(neo4j_settings) as driver:
        names = archive.namelist()
        assert (len(names), {name.count("/") for name in names}) == (12, {1})
        (findings,) = (archive.read(name).decode() for name in names if name.endswith("/findings.cypher"))
        assert [row["rule"] for row in driver.execute_query(findings).records] == ["error\ndead-character"]


@pytest.mark.neo4j
def test_with_no_uri_it_finds_the_server_and_the_password_that_compose_had(story, opened, neo4j_settings, monkeypatch):
    monkeypatch.setattr(browser, "DEFAULT_URI", neo4j_settings["NEO4J_URI"])
    monkeypatch.delenv("NEO4J_URI")
    monkeypatch.delenv("NEO4J_PASSWORD")
    assert (ran := run(story, "browse")).code == 3
    assert "NEO4J_PASSWORD" in ran.err
    put(story.parent, ".env", f"NEO4J_PASSWORD={neo4j_settings['NEO4J_PASSWORD']}\n")
    ran = run(story, "browse", "--no-open")
    assert (ran.code, opened, "run this command again" in ran.out) == (0, [], True)


@pytest.mark.neo4j
def test_it_writes_through_no_link(story):
    put(story, "browser/.gitignore", "mine\n")
    (story / "browser/style.grass").symlink_to(story / "bible.yaml")
    before = (story / "bible.yaml").read_bytes()
    assert (run(story, "browse").code, (story / "bible.yaml").read_bytes()) == (2, before)


@pytest.mark.no_graph
def test_with_no_server_it_says_how_to_start_one(story, opened, silent_uri, monkeypatch):
    monkeypatch.setattr(browser, "DEFAULT_URI", silent_uri)
    ran = run(story, "browse")
    assert (ran.code, opened, (story / "browser").exists()) == (3, [], False)
    assert all(words in ran.err for words in (silent_uri, "docker compose up -d", "make neo4j"))


@pytest.mark.no_graph
def test_a_named_server_that_is_down_is_named(story, silent_uri, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", silent_uri)
    ran = run(story, "browse")
    assert (ran.code, silent_uri in ran.err, "check NEO4J_URI" in ran.err) == (3, True, True)


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("scheme", "page", "shown"),
    [
        ("bolt", "http://graph.example:7474/browser/", "bolt"),
        ("neo4j+s", "https://browser.neo4j.io/", "neo4j+s"),
        ("bolt+ssc", "https://browser.neo4j.io/", "bolt+s"),
    ],
)
def test_the_url_fills_in_all_but_the_password(scheme, page, shown):
    url = browser.browser_url(Address(scheme, "graph.example", 7687, 7474, "ada&db=x", "hush-hush", "my&stories"))
    assert (url.partition("?")[0], "hush" in url) == (page, False)
    assert parse_qs(urlsplit(url).query) == {
        "dbms": [f"{shown}://ada%26db%3Dx@graph.example:7687"],
        "db": ["my&stories"],
        "cmd": ["edit"],
        "arg": [":config autoComplete: false"],
    }


@pytest.mark.no_graph
def test_compose_gives_the_checkouts_file_and_replaces_nothing(tmp_path):
    ours, file = (ROOT / "docker-compose.yml").read_text(encoding="utf-8"), tmp_path / "docker-compose.yml"
    assert run(None, "compose").out == ours, "Copy docker-compose.yml to engine/exchange/"
    assert (run(None, "compose", "-o", file).code, file.read_text(encoding="utf-8")) == (0, ours)
    file.write_text("mine")
    assert (run(None, "compose", "-o", file).code, file.read_text()) == (2, "mine")


@pytest.mark.no_graph
def test_the_compose_file_is_private_and_has_the_settings_of_make_neo4j():
    service = yaml.safe_load(browser.compose_file())["services"]["neo4j"]
    assert (service["image"], service["ports"]) == (IMAGE, ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"])
    assert service["environment"].pop("NEO4J_AUTH").startswith("neo4j/${NEO4J_PASSWORD:?")
    settings = {
        f"{name.removeprefix('NEO4J_').replace('_', '.').replace('..', '_')}={value}"
        for name, value in service["environment"].items()
    }
    assert "dbms.usage_report.enabled=false" in settings
    assert settings <= set((ROOT / "neo4j-server/neo4j.conf").read_text().splitlines())
