"""The zip archive that a DOCX or an EPUB is."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from storygraph.engine.errors import BadInput

MAX_UNPACKED = 512 * 2**20
MAX_MARKUP = 128 * 2**20
MAX_ENTRIES = 20_000
_MARKUP = (".xml", ".xhtml", ".html", ".htm", ".opf", ".ncx", ".rels", ".css")


@contextmanager
def opened(data: bytes, file: str, kind: str) -> Iterator[ZipFile]:
    """Whatever shows within that the archive is damaged becomes `BadInput`."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput("this is locked with a password, or is an old .doc. Save it as a plain .docx", file)
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            _require_modest(archive, file)
            yield archive
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, NotImplementedError, etree.LxmlError) as error:
        if "XML_PARSE_HUGE" in str(error) and "depth" not in str(error):
            cause = f"this {kind} holds a run of text or an embedded picture of over 10 MB, which is the limit"
            raise BadInput(cause, file) from None
        cause = str(error.args[0] if error.args else "it is cut short")[:200]
        raise BadInput(f"this {kind} is corrupt, or is no {kind} at all ({cause})", file) from None


def _require_modest(archive: ZipFile, file: str) -> None:
    """zipfile reads no more than an entry declares, so the declared sizes can be trusted."""
    entries = archive.infolist()
    if len(entries) > MAX_ENTRIES:
        raise BadInput(f"this archive holds {len(entries):,} files, and the limit is {MAX_ENTRIES:,}", file)
    markup = [entry for entry in entries if entry.filename.lower().endswith(_MARKUP)]
    for some, limit, what in ((entries, MAX_UNPACKED, "MB"), (markup, MAX_MARKUP, "MB of text")):
        if (size := sum(entry.file_size for entry in some)) > limit:
            raise BadInput(f"this archive unpacks to {size >> 20:,} {what}, and the limit is {limit >> 20}", file)
    if any(entry.flag_bits & 1 for entry in entries):
        raise BadInput("this is locked with a password. Import a copy without one", file)
    # Both formats allow only these. zipfile would unpack any other whole, whatever size it declares.
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise BadZipFile("it is packed by a method other than Deflate")


def xml(data: bytes) -> etree._Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True))
