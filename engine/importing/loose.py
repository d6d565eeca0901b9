"""One file's prose, read for a look and not brought into a story."""

import re
import unicodedata
from pathlib import Path

from storygraph.engine.importing.gathering import Gathered, Source
from storygraph.engine.importing.headings import languages
from storygraph.engine.importing.manuscript import bytes_of, language_of, read_manuscript
from storygraph.engine.importing.plain import decoded

# An import reads the first two, and says what to do with the rest.
_NOT_PLAIN = (".docx", ".epub", ".doc", ".odt", ".pdf", ".rtf")
_SCRIPTS = {"ko": "[가-힣]", "ja": "[\u3040-\u30ff]"}


def loose_prose(path: Path, encoding: str | None = None) -> str:
    """A text file keeps its lines, so that a line's number means the same here and there."""
    if path.suffix.lower() not in _NOT_PLAIN:
        return decoded(bytes_of(path), str(path), encoding)
    book = read_manuscript(Gathered(path.stem, [Source(path, path.name)]), encoding).book
    return "\n\n".join(block.text for chapter in book.chapters for block in chapter.blocks if not block.level)


def evident_language(prose: str, presumed: str = "en") -> str | None:
    """A line or two will do, but it takes a page to outweigh a `presumed` language whose words are not listed."""
    sample = unicodedata.normalize("NFC", prose[:50_000])
    letters = sum(map(str.isalpha, sample))
    by_script = (code for code, script in _SCRIPTS.items() if len(re.findall(script, sample)) > 0.3 * letters)
    is_listed = presumed.partition("-")[0] in languages()
    return next(by_script, None) or (language_of(sample, least=2) if is_listed else language_of(sample))
