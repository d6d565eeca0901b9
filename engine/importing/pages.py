"""One page of an EPUB, as blocks."""

import html
import re
from dataclasses import replace
from functools import cached_property
from typing import Any

from lxml import etree

from storygraph.engine.importing.blocks import BREAK, Block, Run, is_ornament, markdown
from storygraph.engine.importing.headings import heading_in

# Of `epub:type`, of `role`, and of EPUB 2's guide.
MATTER_TYPES = {
    "frontmatter", "backmatter", "cover", "titlepage", "title-page", "halftitlepage", "toc", "loi", "lot", "landmarks",
    "page-list", "imprint", "copyright-page", "dedication", "colophon", "acknowledgments", "acknowledgements",
    "foreword", "preface", "afterword", "appendix", "glossary", "index", "bibliography", "footnote", "footnotes",
    "endnote", "endnotes", "rearnote", "rearnotes", "notes",
}  # fmt: skip
_STORY_TYPES = {"chapter", "prologue", "epilogue", "bodymatter", "part"}
# `text` is a line of a page that is drawn in SVG.
_BLOCKS = {
    "p", "div", "section", "article", "header", "footer", "blockquote", "li", "ul", "ol", "dl", "dt", "dd", "tr",
    "table", "figure", "figcaption", "pre", "aside", "nav", "hgroup", "body", "center", "address", "caption",
    "h1", "h2", "h3", "h4", "h5", "h6", "hr", "main", "details", "summary", "text",
}  # fmt: skip
# Of an `epub:switch`, the `default` is read and no `case`.
_UNSEEN = {"head", "script", "style", "template", "rp", "rt", "metadata", "title", "desc", "audio", "video", "case"}
_SVG_SWITCH = "{http://www.w3.org/2000/svg}switch"
_LONGEST_PAGE_NUMBER = 20
_ITALIC_RULE = re.compile(r"font-style\s*:\s*(?:italic|oblique)")


def tag_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2].lower()


def types_of(element: Any) -> set[str]:
    named = element.get("{http://www.idpf.org/2007/ops}type") or element.get("epub:type") or ""
    return {*named.split(), *(role.removeprefix("doc-") for role in element.get("role", "").split())}


def italic_classes(css: str) -> set[str]:
    rules = (rule.rpartition("{") for rule in re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", css).split("}"))
    heads = (head.rpartition(";")[2] for head, _, body in rules if _ITALIC_RULE.search(body))
    selectors = (one.strip() for head in heads for one in head.split(","))
    return {found[1] for selector in selectors if (found := re.fullmatch(r"\w*\.([\w-]+)", selector))}


class Page:
    def __init__(self, element: Any, italics: set[str], matter: bool = False) -> None:
        """`italics` are the classes that the book's style sheets slant."""
        self.blocks: list[Block] = []
        self.anchors = {"": 0}  # the block that each id stands at
        self._root = element
        self._runs: list[Run] = []
        self._italics = italics.union(*(italic_classes(sheet.text or "") for sheet in element.iter("{*}style")))
        declared = element.getroottree().docinfo.internalDTD
        self._entities = {one.name: one.content or "" for one in declared.iterentities()} if declared else {}
        self._read(element, Run(""), 0, matter, False)
        self._end_block(0, matter)

    @cached_property
    def _is_typeset(self) -> bool:
        """Then a drawing on it is a picture. On any other page, the drawing's words are the page's."""
        undrawn = ".//text()[normalize-space()][not(ancestor::*[local-name() = 'svg' or local-name() = 'head'])]"
        return bool(self._root.xpath(undrawn))

    def _read(self, element: Any, style: Run, level: int, matter: bool, verbatim: bool) -> None:
        tag, types = tag_of(element), types_of(element)
        if tag in _BLOCKS:
            self._end_block(level, matter)
        for name in ("id", "name"):
            self.anchors.setdefault(element.get(name, ""), len(self.blocks))
        if _is_unseen(element, tag, types) or (tag == "svg" and self._is_typeset):
            return
        # An entry of a list may carry the type of the chapter that it names.
        is_story = bool(types & _STORY_TYPES) and tag != "li"
        matter = element.get("hidden") is not None or (not is_story and (matter or bool(types & MATTER_TYPES)))
        level = int(tag[1]) if re.fullmatch("h[1-6]", tag) else level
        slants = tag in ("i", "em", "cite") or bool(_ITALIC_RULE.search(element.get("style", "")))
        italic = style.italic != slants or not self._italics.isdisjoint(element.get("class", "").split())
        style, verbatim = Run("", italic, style.bold or tag in ("b", "strong")), verbatim or tag == "pre"
        if tag == "hr":
            self.blocks.append(replace(BREAK, matter=matter))
        starts_line = tag == "tspan" and "x" in element.attrib and ("y" in element.attrib or "dy" in element.attrib)
        self._runs.append(Run(" " if starts_line else {"br": "\n", "td": " ", "th": " "}.get(tag, "")))
        self._add(element.text, style, verbatim)
        for child in _first_worded(element) if element.tag == _SVG_SWITCH else element:
            if child.tag is etree.Entity:
                self._add(html.unescape(self._entities.get(child.name, child.text)), style, verbatim)
            elif isinstance(child.tag, str):
                self._read(child, style, level, matter, verbatim)
            self._add(child.tail, style, verbatim)
        if tag in _BLOCKS:
            self._end_block(level, matter)

    def _add(self, text: str | None, style: Run, verbatim: bool) -> None:
        if text:
            text = re.sub("[\u00ad\u2060\ufeff]", "", text)
            self._runs.append(replace(style, text=text if verbatim else re.sub(r"[ \t\r\n]+", " ", text)))

    def _end_block(self, level: int, matter: bool) -> None:
        runs, self._runs = self._runs, []
        bare = markdown(Run(run.text) for run in runs)
        if is_ornament(bare):
            self.blocks.append(replace(BREAK, matter=matter))
        elif bare and level:
            joint = ": " if (first := heading_in(bare.partition("\n")[0])) and not first.title else " "
            self.blocks.append(Block(bare.replace("  \n", joint, 1).replace("  \n", " "), level, matter=matter))
        elif bare:
            self.blocks.append(Block(markdown(runs), matter=matter))


def _first_worded(switch: Any) -> list[Any]:
    """Its children are versions of one thing."""
    return [one for one in switch.iterchildren("{*}*") if tag_of(one) not in _UNSEEN and _words_of(one)][:1]


def _words_of(element: Any) -> str:
    return "".join(element.itertext()).strip()


def _is_unseen(element: Any, tag: str, types: set[str]) -> bool:
    """A hidden block is kept as matter, since it is often a note."""
    if tag in _UNSEEN:
        return element.getparent() is not None
    if tag in _BLOCKS:
        return "pagebreak" in types and len(_words_of(element)) <= _LONGEST_PAGE_NUMBER
    return bool(types & {"noteref", "pagebreak"}) or element.get("hidden") is not None
