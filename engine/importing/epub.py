"""An EPUB, as blocks: its pages in reading order, with a heading wherever its contents list points."""

import html
import posixpath
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from storygraph.engine.errors import BadInput
from storygraph.engine.importing.archive import opened, xml
from storygraph.engine.importing.blocks import BREAK, Block, Run, is_ornament, markdown, unstyled
from storygraph.engine.importing.headings import heading_in
from storygraph.engine.importing.outline import is_title

_BLOCKS = {
    "p", "div", "section", "article", "header", "footer", "blockquote", "li", "ul", "ol", "dl", "dt", "dd", "tr",
    "table", "figure", "figcaption", "pre", "aside", "nav", "hgroup", "body", "center", "address", "caption",
    "h1", "h2", "h3", "h4", "h5", "h6",
}  # fmt: skip
_UNSEEN = {"head", "script", "style", "rp", "rt", "svg"}
_STORY = {"chapter", "prologue", "epilogue", "bodymatter", "part"}
_MATTER = {
    "frontmatter", "backmatter", "cover", "titlepage", "title-page", "halftitlepage", "toc", "loi", "landmarks",
    "imprint", "copyright-page", "dedication", "colophon", "acknowledgments", "acknowledgements", "foreword",
    "preface", "afterword", "appendix", "glossary", "index", "bibliography", "footnote", "footnotes", "endnote",
    "endnotes", "rearnote", "rearnotes",
}  # fmt: skip
_OBFUSCATIONS = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
_ITALIC_RULE = re.compile(r"font-style\s*:\s*(?:italic|oblique)")


@dataclass
class _Page:
    """One file of the book, as it is being read."""

    italics: set[str]  # the classes that the style sheets slant
    blocks: list[Block] = field(default_factory=list)
    anchors: dict[str, int] = field(default_factory=lambda: {"": 0})  # the block that each id stands at
    runs: list[Run] = field(default_factory=list)

    def end_block(self, level: int, matter: bool) -> None:
        runs, self.runs = self.runs, []
        bare = markdown(Run(run.text) for run in runs)
        if is_ornament(bare):
            self.blocks.append(replace(BREAK, matter=matter))
        elif bare and level:
            joint = ": " if (first := heading_in(bare.partition("\n")[0])) and not first.title else " "
            self.blocks.append(Block(bare.replace("  \n", joint, 1).replace("  \n", " "), level, matter=matter))
        elif bare:
            self.blocks.append(Block(markdown(runs), matter=matter))

    def read(self, element: Any, style: Run, level: int, matter: bool, verbatim: bool = False) -> None:
        tag, classes = _tag(element), element.get("class", "").split()
        types, was = _types(element), (level, matter)
        if tag in _BLOCKS or tag == "hr":
            self.end_block(*was)
        elif types & {"noteref", "pagebreak"}:
            return
        self.anchors.setdefault(element.get("id") or element.get("name") or "", len(self.blocks))
        matter = not types & _STORY and (matter or bool(types & _MATTER))
        level = int(tag[1]) if re.fullmatch("h[1-6]", tag) else level
        slants = tag in ("i", "em", "cite") or bool(_ITALIC_RULE.search(element.get("style", "")))
        italic = style.italic != slants or bool(self.italics.intersection(classes))
        style, verbatim = Run("", italic, style.bold or tag in ("b", "strong")), verbatim or tag == "pre"
        if tag == "hr":
            self.blocks.append(replace(BREAK, matter=matter))
        self.runs.append(Run({"br": "\n", "td": " ", "th": " "}.get(tag, "")))
        self._add(element.text, style, verbatim)
        for child in element:
            if child.tag is etree.Entity:
                self._add(html.unescape(child.text), style, verbatim)
            elif isinstance(child.tag, str) and _tag(child) not in _UNSEEN:
                self.read(child, style, level, matter, verbatim)
            self._add(child.tail, style, verbatim)
        if tag in _BLOCKS:
            self.end_block(level, matter)

    def _add(self, text: str | None, style: Run, verbatim: bool) -> None:
        if text:
            text = re.sub("[\u00ad\u2060\ufeff]", "", text)
            self.runs.append(replace(style, text=text if verbatim else re.sub(r"[ \t\r\n]+", " ", text)))


def epub_blocks(data: bytes, file: str) -> list[Block]:
    with opened(data, file, "EPUB") as archive:
        roots = xml(archive.read("META-INF/container.xml")).iter("{*}rootfile")
        home = next((root.get("full-path", "") for root in roots), "")
        package = xml(archive.read(home))
        items = {item.get("id"): item for item in package.iter("{*}item")}
        paths = {key: _target(home, item.get("href", ""))[0] for key, item in items.items()}
        spine = {
            paths[_page_for(ref.get("idref"), items)]: ref.get("linear") == "no" for ref in package.iter("{*}itemref")
        }
        _require_unlocked(archive, set(spine), file)
        sheets = (archive.read(name) for name in archive.namelist() if name.endswith(".css"))
        italics = _italic_classes(b"\n".join(sheets).decode(errors="replace"))
        guide = (
            _target(home, ref.get("href", "")) for ref in package.iter("{*}reference") if ref.get("type") in _MATTER
        )
        aside = {path for path, anchor in guide if not anchor}
        navs = [paths[key] for key, item in items.items() if "nav" in item.get("properties", "").split()]
        pages = {}
        for path, is_extra in spine.items():
            pages[path] = page = _Page(italics)
            if not path.lower().endswith((".jpg", ".jpeg", ".png", ".gif", ".webp")):
                page.read(_markup(archive, path), Run(""), 0, is_extra or path in aside or path in navs)
                page.end_block(0, False)
        named = [paths[key] for part in package.iter("{*}spine") if (key := part.get("toc")) in paths]
        lists = navs or named or [path for path in paths.values() if path.endswith(".ncx")]
        entries = [entry for path in lists[:1] if path in archive.namelist() for entry in _entries(archive, path)]
    return _headed(pages, entries)


def _page_for(key: str | None, items: dict[Any, Any]) -> str | None:
    """A spine may list a picture or any other file, if a chain of fallbacks leads from it to a page."""
    for _ in items:
        if "html" in items[key].get("media-type", "html") or items[key].get("fallback") not in items:
            break
        key = items[key].get("fallback")
    return key


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2].lower()


def _types(element: Any) -> set[str]:
    named = element.get("{http://www.idpf.org/2007/ops}type") or element.get("epub:type") or ""
    return {*named.split(), element.get("role", "").removeprefix("doc-")}


def _target(source: str, link: str) -> tuple[str, str]:
    path, _, anchor = link.partition("#")
    page = posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(path))) if path else source
    return page, unquote(anchor)


def _markup(archive: ZipFile, path: str) -> Any:
    data = archive.read(path)
    try:
        return xml(data)
    except etree.XMLSyntaxError:
        # Many books that every e-reader opens are HTML rather than XML.
        parser = etree.HTMLParser(encoding="utf-8")
        page = etree.fromstring(data.decode().encode() or b"<p/>", parser)
        for error in parser.error_log.filter_from_fatals():
            raise ValueError(f"{path}: {error.message}") from None
        if page is None or "\0" in data.decode():
            raise ValueError(f"{path} is not a page of text") from None
        return page


def _require_unlocked(archive: ZipFile, pages: set[str], file: str) -> None:
    """A free book may list its fonts as encrypted, so only its pages count."""
    names = archive.namelist()
    if "META-INF/encryption.xml" in names:
        root = xml(archive.read("META-INF/encryption.xml"))
        # A font's file may have any name, so one that is only obfuscated is known by the algorithm.
        for method in list(root.iter("{*}EncryptionMethod")):
            if method.get("Algorithm") in _OBFUSCATIONS and (entry := method.getparent()) is not None:
                entry.clear()
        ciphers = root.iter("{*}CipherReference")
        locked = {unquote(cipher.get("URI", "")).lstrip("/") for cipher in ciphers}
        is_locked = bool(locked & pages) or not all(name.lower().endswith(("tf", ".woff", ".woff2")) for name in locked)
    else:
        is_locked = False
    if is_locked:
        raise BadInput("this EPUB is locked with DRM, so its text is encrypted. Import a copy without DRM", file)


def _italic_classes(css: str) -> set[str]:
    rules = (rule.rpartition("{") for rule in css.split("}"))
    selectors = (one.strip() for head, _, body in rules if _ITALIC_RULE.search(body) for one in head.split(","))
    return {found[1] for selector in selectors if (found := re.fullmatch(r"\w*\.([\w-]+)", selector))}


def _entries(archive: ZipFile, path: str) -> list[tuple[str, str, str, int]]:
    """The page, anchor, label and depth of each entry of the contents."""
    root = _markup(archive, path)
    nav = next((nav for nav in root.iter("{*}nav") if "toc" in _types(nav)), root)
    links = [(link.get("href", ""), link, "{*}li") for link in nav.iter("{*}a")] + [
        (content.get("src", ""), label, "{*}navPoint")
        for point in root.iter("{*}navPoint")
        for content, label in zip(point.findall("{*}content"), point.findall("{*}navLabel"), strict=False)
    ]
    return [
        (*_target(path, link), " ".join("".join(label.itertext()).split()), len(list(label.iterancestors(nest))))
        for link, label, nest in links
    ]


def _headed(pages: dict[str, _Page], entries: list[tuple[str, str, str, int]]) -> list[Block]:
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
    if len(listed) < 2 and not any(block.level or heading_in(block.text) for block in blocks):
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
