"""What the studio refuses, and what it never sends."""

import http.client
import json
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest
from desk import SAVED, mid_book, record_of
from scripted_server import Reply
from stories import put, run

from storygraph.cli import studio as package
from storygraph.cli.studio import manuscript, writing
from storygraph.cli.studio.door import MAX_REQUEST_BYTES

FLOOD = "manuscript/01-01-flood.md"
KEY = "sk-never-on-the-page"


@pytest.fixture
def folder(tmp_path):
    return mid_book(tmp_path / "story")


@pytest.fixture
def studio(serve, folder):
    return serve(folder)


@pytest.fixture
def client(studio):
    with httpx2.Client(base_url=studio.url, trust_env=False, verify=False, timeout=30) as client:
        yield client


def saving(client, text="Mine.\n", **options):
    version = client.get("api/page", params={"file": FLOOD}).json()["version"]
    return client.post("api/save", json={"file": FLOOD, "text": text, "version": version}, **options)


def test_it_listens_on_loopback_and_its_page_may_run_only_its_own_scripts(studio, client):
    assert studio._socket.getsockname()[0] == "127.0.0.1"
    policy = client.get("").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


def test_a_foreign_host_or_origin_is_refused(studio, client, folder):
    before, port = record_of(folder), urlsplit(studio.url).port
    for headers in (
        {"Host": f"elsewhere.example:{port}"},
        {"Host": f"localhost.elsewhere.example:{port}"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert client.get("api/scene", headers=headers).status_code == 403
        assert saving(client, headers=headers).status_code == 403
    assert saving(client, headers={"Content-Type": "text/plain"}).status_code == 415
    assert record_of(folder) == before
    assert saving(client, headers={"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}).is_success


def test_no_get_changes_the_story(client, folder):
    before = record_of(folder)
    for route in (*manuscript.ROUTES, *writing.ROUTES):
        status = client.get(route.path).status_code
        assert status in ((404,) if "POST" in route.methods else (200, 400)), route.path
    assert record_of(folder) == before
    assert not (folder / "versions").exists()


def test_a_request_past_the_limit_is_refused(client, folder):
    before = record_of(folder)
    refused = saving(client, "x" * MAX_REQUEST_BYTES)
    assert (refused.status_code, "at most 4 MB" in refused.text) == (413, True)
    unmeasured = client.post("api/save", content=iter([b"{}"]), headers={"Content-Type": "application/json"})
    assert unmeasured.status_code == 411
    assert record_of(folder) == before


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b'{"file": 1}', b'{"file": "SEED.md", "text": "\\ud800", "version": null}']
)
def test_a_misshapen_request_gets_a_message(client, body):
    refused = client.post("api/save", content=body, headers={"Content-Type": "application/json"})
    assert (refused.status_code, refused.json()["error"]["kind"]) == (400, "Refused")


def test_nothing_but_the_story_is_served_or_written(studio, client, folder):
    put(folder, ".env", f"OPENAI_API_KEY={KEY}\n")
    put(folder.parent, "private.md", KEY)
    for file in (
        ".env",
        "story.toml",
        "../private.md",
        "manuscript/../../private.md",
        str(folder.parent / "private.md"),
    ):
        assert client.get("api/page", params={"file": file}).status_code == 422
        assert client.post("api/save", json={"file": file, "text": "", "version": None}).status_code == 422
        assert client.post("api/set-aside", json={"file": file, "text": ""}).status_code == 422
        assert client.post("api/accept", json={"file": f"drafts/../{file}"}).status_code == 422
    for path in ("/.env", "/../server.py", "/%2e%2e/server.py", "/views/../../server.py"):
        # As typed, since httpx would tidy the dots away.
        connection = http.client.HTTPConnection(urlsplit(studio.url).netloc)
        connection.request("GET", path)
        assert connection.getresponse().status == 404
        connection.close()


@pytest.mark.parametrize(("link", "target"), [(SAVED, "../private.md"), ("POETICS.md", ".env")])
def test_a_link_out_of_the_story_is_not_followed(client, folder, link, target):
    put(folder, target, f"KEY={KEY}\n")
    (folder / link).symlink_to(folder / target)
    answers = [
        client.get("api/scene", params={"id": "supper"}),
        client.get("api/page", params={"file": link}),
        client.post("api/brief", json={}),
        client.post("api/write", json={"manual": True}),
    ]
    assert [(answer.json()["error"]["file"], KEY in answer.text) for answer in answers] == [(link, False)] * 4


def test_a_key_never_reaches_the_page(client, folder, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    provider.replies.append(Reply(f"Incorrect API key provided: {KEY}", status=401))
    sent = [client.get("api/prospect").text, client.post("api/write", json={}).text]
    while json.loads(sent[-1])["state"] == "running":
        sent.append(client.get("api/errand").text)
    assert "Incorrect API key" in sent[-1]
    put(folder, "story.toml", f'title = "The Mill"\napi_key = "{KEY}"\n')
    sent += [client.get("api/pulse").text, client.get("api/scene").text]
    assert json.loads(sent[-1])["error"]["file"] == "story.toml"
    assert KEY not in "".join(sent)


def test_a_port_that_is_taken_is_a_clear_error(studio, folder):
    ran = run(folder, "studio", "--no-open", "--port", urlsplit(studio.url).port)
    assert (ran.code, "Choose another with --port" in ran.err) == (2, True)


def test_no_script_of_ours_parses_text_as_html():
    scripts = [path for path in (Path(package.__file__).parent / "static").rglob("*.js") if ".min." not in path.name]
    sinks = ("innerHTML", "outerHTML", "insertAdjacentHTML", "document.write")
    assert scripts and not [path.name for path in scripts if any(map(path.read_text("utf-8").__contains__, sinks))]
