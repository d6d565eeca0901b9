"""An EPUB's files: which are its pages and in what order, and which holds its contents list."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit
from zipfile import ZipFile, ZipInfo

from lxml import etree

from storygraph.engine.errors import BadInput
from storygraph.engine.importing.archive import xml

_ENCRYPTION = "META-INF/encryption.xml"
_SAYS_UTF8 = 0x800
_PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".webp")


def target(source: str, link: str) -> tuple[str, str]:
    """The file and the anchor that a link in the file `source` means. Neither `/` nor `..` leads out of the archive."""
    try:
        url = urlsplit(urljoin(f"file:///{quote(source)}", link.strip()))
    except ValueError:
        return link, ""
    return unquote(url.path).lstrip("/"), unquote(url.fragment)


class Package:
    def __init__(self, archive: ZipFile, file: str) -> None:
        self._archive, self._file = archive, file
        self._entries = {_name_of(entry): entry for entry in archive.infolist()}
        self._locked: set[str] = set()
        if _ENCRYPTION in self._entries:
            # Each file is encrypted by itself, and a free book lists its obfuscated fonts here too.
            ciphers = xml(self._read(_ENCRYPTION)).iter("{*}CipherReference")
            self._locked = {target("", cipher.get("URI", ""))[0] for cipher in ciphers}
        roots = xml(self._read("META-INF/container.xml")).iter("{*}rootfile")
        self._home = target("", next((root.get("full-path", "") for root in roots), ""))[0]
        self._root = xml(self._read(self._home))
        self._items = {item.get("id"): item for item in self._root.iter("{*}item")}

    def spine(self) -> dict[str, bool]:
        """Each page in reading order, and whether it is in the main line of reading."""
        pages: dict[str, bool] = {}
        for ref in self._root.iter("{*}itemref"):
            item = self._page_for(ref.get("idref"))
            path, kind = self._path(item), item.get("media-type", "")
            if not (path.lower().endswith(_PICTURES) or (kind.startswith("image/") and "svg" not in kind)):
                pages[path] = pages.get(path, False) or ref.get("linear") != "no"
        return pages

    def has_fixed_pages(self) -> bool:
        layouts = (meta.text or "" for meta in self._root.iter("{*}meta") if meta.get("property") == "rendition:layout")
        return next(layouts, "").strip() == "pre-paginated"

    def guide(self) -> Iterator[tuple[str, str]]:
        """Each file that EPUB 2's guide names as a whole, with what it is."""
        for ref in self._root.iter("{*}reference"):
            path, anchor = target(self._home, ref.get("href", ""))
            if not anchor:
                yield path, ref.get("type", "")

    def contents(self) -> str | None:
        """The navigation document, or else the NCX."""
        items = self._items.values()
        navs = [item for item in items if "nav" in item.get("properties", "").split()]
        named = [self._items[key] for spine in self._root.iter("{*}spine") if (key := spine.get("toc")) in self._items]
        paths = [*map(self._path, navs + named), *(path for path in map(self._path, items) if path.endswith(".ncx"))]
        return next((path for path in paths if path in self._entries), None)

    def style_sheets(self) -> Iterator[str]:
        declared = {self._path(item) for item in self._items.values() if item.get("media-type") == "text/css"}
        for path in self._entries:
            if (path in declared or path.endswith(".css")) and path not in self._locked:
                yield self._read(path).decode("utf-8-sig", errors="replace")

    def markup(self, path: str) -> Any:
        data = self._read(path)
        try:
            return xml(data)
        except etree.XMLSyntaxError:
            # Many books that every e-reader opens are HTML rather than XML.
            parser, text = etree.HTMLParser(encoding="utf-8"), data.decode()
            page = etree.fromstring(text.encode() or b"<p/>", parser)
            for error in parser.error_log.filter_from_fatals():
                raise ValueError(f"{path}: {error.message}") from None
            if page is None or "\0" in text:
                raise ValueError(f"{path} is not a page of text") from None
            return page

    def _read(self, path: str) -> bytes:
        if path in self._locked:
            cause = "this EPUB is locked with DRM, so its text is encrypted. Import a copy without DRM"
            raise BadInput(cause, self._file)
        if path not in self._entries:
            raise ValueError(f"it holds no file '{path}'")
        return self._archive.read(self._entries[path])

    def _path(self, item: Any) -> str:
        return target(self._home, item.get("href", ""))[0]

    def _page_for(self, key: str | None) -> Any:
        """A spine may list a picture or any other file, if a chain of fallbacks leads from it to a page."""
        if (item := self._items.get(key)) is None:
            raise ValueError(f"its spine lists '{key}', and its manifest does not")
        for _ in self._items:
            if "html" in item.get("media-type", "html") or item.get("fallback", "") not in self._items:
                break
            item = self._items[item.get("fallback")]
        return item


def _name_of(entry: ZipInfo) -> str:
    """An EPUB's names are UTF-8 whether or not the archive says so, and zipfile takes them for CP437 if it does not."""
    name = entry.orig_filename
    return name if entry.flag_bits & _SAYS_UTF8 else name.encode("cp437").decode(errors="replace")
