"""A Word document, as blocks. Tracked changes are read as if accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from posixpath import basename, dirname, join
from typing import Any
from zipfile import ZipFile

from docx.oxml.ns import qn
from lxml import etree

from storygraph.engine.errors import BadInput
from storygraph.engine.importing.archive import opened, xml
from storygraph.engine.importing.blocks import BREAK, Block, Run, is_ornament, markdown
from storygraph.engine.importing.headings import heading_in
from storygraph.engine.importing.package import target

_P, _R, _T, _VAL, _TYPE = qn("w:p"), qn("w:r"), qn("w:t"), qn("w:val"), qn("w:type")
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Word stores a text box twice, and moved text at both its places.
_UNSEEN = (qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml", "word/comments.xml")


@dataclass(frozen=True)
class _Style:
    name: str = ""
    italic: bool = False
    bold: bool = False
    level: int = 0


def word_blocks(data: bytes, file: str) -> list[Block]:
    with opened(data, file, "DOCX") as archive:
        if not (main := _related(archive, "", "officeDocument")):
            raise BadInput("this DOCX is corrupt: it holds no document", file)
        sheet = _related(archive, main, "styles")
        styles = _styles(xml(archive.read(sheet))) if sheet else {}
        blocks = list(_blocks(_paragraphs(archive, main), styles))
        for part in (part for part in _NOTES if part in archive.namelist()):
            if notes := [replace(block, matter=True) for block in _blocks(_paragraphs(archive, part), styles)]:
                # Headed, so that an editor's comments never pass for the end of the acknowledgments.
                blocks += [Block(part[5:-4].title(), level=1, matter=True), *notes]
    return blocks


def _related(archive: ZipFile, source: str, kind: str) -> str | None:
    """The part of this kind that `source` leads to. The archive's own relationships have no source."""
    if (listing := join(dirname(source), "_rels", f"{basename(source)}.rels")) not in archive.namelist():
        return None
    links = xml(archive.read(listing)).iter("{*}Relationship")
    found = (link.get("Target", "") for link in links if link.get("Type", "").endswith(f"/{kind}"))
    return next((target(source, link)[0] for link in found), None)


def _paragraphs(archive: ZipFile, part: str) -> Iterator[Any]:
    """Each is dropped once it is read, since a whole tree takes a dozen times the size of its markup."""
    with archive.open(part) as markup:
        for _, outer in etree.iterparse(markup, tag=_P, resolve_entities=False, no_network=True):
            if next(outer.iterancestors(_P, *_UNSEEN), None) is None:
                etree.strip_elements(outer, *_UNSEEN)
                yield from outer.iter(_P)
                outer.clear()


def _value(element: Any, path: str) -> str | None:
    """None if the property is not set."""
    found = element.find("/".join(qn(f"w:{step}") for step in path.split("/")))
    return None if found is None else str(found.get(_VAL, "1"))


def _switch(element: Any, path: str, otherwise: bool) -> bool:
    return otherwise if (value := _value(element, path)) is None else value not in ("0", "false", "off")


def _styles(sheet: Any) -> dict[str | None, _Style]:
    elements = {element.get(qn("w:styleId")): element for element in sheet.iter(qn("w:style"))}

    def resolved(key: str | None, depth: int) -> _Style:
        if (element := elements.get(key)) is None or depth > 20:
            return _Style()
        parent, name = resolved(_value(element, "basedOn"), depth + 1), (_value(element, "name") or "").lower()
        named = re.fullmatch(r"heading ([1-6])|chapter(?: (?:title|heading|number))?", name)
        level = int(named[1] or 1) if named else _level(element, parent.level)
        return _Style(name, _switch(element, "rPr/i", parent.italic), _switch(element, "rPr/b", parent.bold), level)

    return {key: resolved(key, 0) for key in elements}


def _level(element: Any, otherwise: int) -> int:
    outline = _value(element, "pPr/outlineLvl")
    return otherwise if outline is None else int(outline) + 1 if outline in tuple("012345") else 0


def _blocks(paragraphs: Iterator[Any], styles: dict[str | None, _Style]) -> Iterator[Block]:
    new_page = False
    for paragraph in paragraphs:
        style = styles.get(_value(paragraph, "pPr/pStyle"), _Style())
        level, runs = _level(paragraph, style.level), list(_runs(paragraph, style, styles))
        turns_page = any(mark.get(_TYPE) == "page" for mark in paragraph.iter(qn("w:br")))
        bare = markdown(Run(run.text) for run in runs)
        if is_ornament(bare):
            yield BREAK
        elif bare and style.name.startswith(("toc ", "toc heading", "title", "subtitle")) and not heading_in(bare):
            yield Block(bare, matter=True)
        elif bare and level:
            yield Block(bare.replace("  \n", ": " if heading_in(bare.partition("\n")[0]) else " "), level)
        elif bare:
            centred = _value(paragraph, "pPr/jc") == "center"
            prominent = new_page or centred or _switch(paragraph, "pPr/pageBreakBefore", False)
            yield Block(markdown(runs), prominent=prominent, matter=style.name.startswith("toc "))
        elif level and (paragraph.find(f"{qn('w:pPr')}/{qn('w:numPr')}") is not None):
            # Word numbers this heading itself, and it has no other words.
            yield Block("", level)
        new_page = turns_page or (new_page and not bare)


def _runs(paragraph: Any, style: _Style, styles: dict[str | None, _Style]) -> Iterator[Run]:
    for run in paragraph.iter(_R):
        # A text box's paragraphs come in their own turn.
        if run.getparent() is not paragraph and next(run.iterancestors(_P)) is not paragraph:
            continue
        text = "".join(child.text or "" if child.tag == _T else _CHARACTERS.get(child.tag, "") for child in run)
        if run.find(qn("w:rPr")) is None:
            yield Run(text, style.italic, style.bold)
        else:
            own = styles.get(_value(run, "rPr/rStyle"), _Style())
            italic = _switch(run, "rPr/i", own.italic != style.italic)
            yield Run(text, italic, _switch(run, "rPr/b", own.bold != style.bold))
