"""Every link in the manual leads somewhere, and every page can be reached."""

import pkgutil
import re
from urllib.parse import urlsplit

import pytest
from pages import PAGES, ROOT, spans, tokens

pytestmark = pytest.mark.no_graph


def anchors(page):
    """As GitHub makes them from headings."""
    parsed = tokens(page)
    headings = (parsed[at + 1].content for at, token in enumerate(parsed) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link or picture within the project."""
    targets = [span.attrs["href"] for span in spans(page, "link_open")]
    for url in map(urlsplit, targets + [span.attrs["src"] for span in spans(page, "image")]):
        if not url.scheme:
            file = (ROOT / page).parent / url.path if url.path else ROOT / page
            yield file.resolve().relative_to(ROOT.resolve()).as_posix(), url.fragment


@pytest.mark.parametrize("page", PAGES)
def test_each_link_leads_to_a_file_and_a_heading(page):
    def leads(file, anchor):
        return (ROOT / file).is_file() and (not anchor or anchor in anchors(file))

    assert [link for link in links(page) if not leads(*link)] == []


def test_the_readme_links_every_page():
    assert set(PAGES[1:]) - {file for file, _ in links("README.md")} == set()


def test_each_source_file_that_is_named_exists():
    named = {span.content for page in PAGES for span in spans(page, "code_inline")}
    paths = [name for name in named if re.fullmatch(r"(benchmarks|cli|cypher|docs|engine|schema|tests|\.ci)/\S*", name)]
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []


def test_each_python_name_that_is_given_can_be_imported():
    spanned = (span.content for page in PAGES for span in spans(page, "code_inline"))
    names = {found[0] for text in spanned if (found := re.match(r"storygraph(\.\w+)+", text))}
    assert names and all(map(pkgutil.resolve_name, names))


def test_the_architecture_names_every_part_of_the_engine():
    parts = {path.stem for path in (ROOT / "engine").iterdir() if path.suffix in ("", ".py") and path.name[0].isalpha()}
    assert parts - {span.content for span in spans("docs/architecture.md", "code_inline")} == set()
