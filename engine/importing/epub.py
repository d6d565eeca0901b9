"""An EPUB, as blocks: its pages in reading order, with a heading wherever its contents list points."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from storygraph.engine.importing.archive import opened
from storygraph.engine.importing.blocks import Block, unstyled
from storygraph.engine.importing.headings import heading_in
from storygraph.engine.importing.outline import is_title
from storygraph.engine.importing.package import Package, target
from storygraph.engine.importing.pages import MATTER_TYPES, Page, italic_classes, tag_of, types_of


class _Entry(NamedTuple):
    """Of the contents list."""

    path: str
    anchor: str
    label: str
    depth: int


def epub_blocks(data: bytes, file: str) -> list[Block]:
    with opened(data, file, "EPUB") as archive:
        package = Package(archive, file)
        italics = {name for sheet in package.style_sheets() for name in italic_classes(sheet)}
        aside = {path for path, kind in package.guide() if kind in MATTER_TYPES}
        entries = []
        if contents := package.contents():
            entries = list(_entries(package.markup(contents), contents))
            # The list may stand at the head of the very file that holds the chapters.
            if sum(entry.path == contents for entry in entries) < 2:
                aside.add(contents)
        pages = {
            path: Page(package.markup(path), italics, matter=path in aside or not is_linear)
            for path, is_linear in package.spine().items()
        }
    return _headed(pages, entries, package.has_fixed_pages())


def _entries(root: Any, path: str) -> Iterator[_Entry]:
    """Of a navigation document or an NCX. Tags go by `tag_of`, since the HTML parser changes their case."""

    def entry(link: str, label: Any, nest: str) -> _Entry:
        depth = sum(tag_of(outer) == nest for outer in label.iterancestors())
        return _Entry(*target(base, link), _label(label), depth)

    base = next((target(path, one.get("href", ""))[0] for one in root.iter("{*}base")), path)
    nav = next((nav for nav in root.iter("{*}nav") if "toc" in types_of(nav)), root)
    yield from (entry(link.get("href", ""), link, "li") for link in nav.iter("{*}a"))
    for point in (element for element in root.iter() if tag_of(element) == "navpoint"):
        parts = {tag_of(part): part for part in reversed(point)}
        if "content" in parts and "navlabel" in parts:
            yield entry(parts["content"].get("src", ""), parts["navlabel"], "navpoint")


def _label(element: Any) -> str:
    """One that is drawn has its words in `alt` or `title`."""
    words = " ".join(unstyled(block.text) for block in Page(element, set()).blocks)
    drawn = (one.get(name) for name in ("alt", "title") for one in element.iter("{*}*"))
    return " ".join((words or next(filter(None, drawn), "")).split())


def _headed(pages: dict[str, Page], entries: list[_Entry], is_fixed: bool) -> list[Block]:
    """Many books style their headings as paragraphs, or draw them, and only the contents list knows."""
    blocks, starts = list[Block](), {}
    for path, page in pages.items():
        starts[path] = len(blocks)
        blocks += page.blocks
    listed = {
        starts[path] + pages[path].anchors[anchor]: (label, depth)
        for path, anchor, label, depth in entries
        if path in pages and anchor in pages[path].anchors
    }
    # A file of a fixed layout is one printed page, which may end in mid-sentence.
    if len(listed) < 2 and not is_fixed and not any(block.level or heading_in(block.text) for block in blocks):
        listed = dict.fromkeys(starts.values(), ("", 1))
    listed = {index: entry for index, entry in listed.items() if index < len(blocks) and not blocks[index].matter}
    usual = Counter((depth, blocks[index].level) for index, (_, depth) in listed.items() if blocks[index].level)
    levels = {depth: level for (depth, level), _ in reversed(usual.most_common())}
    for index, (label, depth) in sorted(listed.items(), reverse=True):
        level, first = levels.get(depth, max(depth, 1)), blocks[index]
        if any(block.level for block in blocks[index : index + 2]) and not (index + 1 in listed and not first.level):
            continue
        is_its_own = is_title(first) and (heading_in(first.text) or unstyled(first.text).casefold() in label.casefold())
        blocks[index : index + bool(is_its_own)] = [Block(unstyled(first.text) if is_its_own else label, level)]
    return blocks
