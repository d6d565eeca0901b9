"""For each limit on a story's files or on a manuscript, one of a given size."""

import random
import sys
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from fuzzing import EPUB, word_parts
from stories import put

MB = 2**20
_WORDS = "the wheel and water of flour in a sack was rain on her lamp by stair with bread at weir to stone".split()  # noqa: SIM905
SCENE, ADA = "manuscript/01-01-a.md", "entities: [{id: ada, kind: character, name: Ada}]\n"

LayOut = Callable[[Path, int], list[str]]  # returns the command


@dataclass(frozen=True)
class Limit:
    what: str
    most: int | None  # None if no size is just at it, as with time: then only a runaway is tried
    lay_out: LayOut
    refusal: str | None = None  # words of its message, if not the figure. Empty if nothing can be past it

    @property
    def named(self) -> str:
        if self.refusal is not None or self.most is None:
            return self.refusal or ""
        return str(self.most // MB if self.most % MB == 0 else self.most)


def prose(size: int) -> str:
    """No passage of it comes twice."""
    dice = random.Random(size)
    return "".join(f"Ada saw {' '.join(dice.choices(_WORDS, k=120))}.\n\n" for _ in range(size // 400 + 1))[:size]


def checking(files: Callable[[int], dict[str, str]]) -> LayOut:
    def lay_out(story: Path, size: int) -> list[str]:
        for file, text in files(size).items():
            put(story, file, text)
        return ["check"]

    return lay_out


def setting(lines: str) -> LayOut:
    return checking(lambda size: {"story.toml": f'format = 1\ntitle = "Limits"\n{lines} = {size}\n'})


def sheet(key: str, entry: str) -> LayOut:
    def files(size: int) -> dict[str, str]:
        entries = "".join(f"  - {entry.replace('#', str(number))}\n" for number in range(size))
        return {SCENE: "Rain.", "bible.yaml": ADA, "facts/a.yaml": f"{key}:\n{entries}"}

    return checking(files)


def parsing(text: Callable[[int], str]) -> LayOut:
    """No story file may be so deep or hold so much, so at these two limits only the YAML itself can be read."""

    def lay_out(story: Path, size: int) -> list[str]:
        put(story, "bible.yaml", text(size))
        program = "from storygraph.engine.record.yaml_text import parse; parse(open('bible.yaml').read(), '')"
        return ["-c", program] if size in (32, 1_000_000) else ["check"]

    return lay_out


def importing(text: Callable[[int], str]) -> LayOut:
    def lay_out(story: Path, size: int) -> list[str]:
        put(story.parent, "book.md", text(size))
        return ["import", "../book.md"]

    return lay_out


def _chapters(scenes: int) -> str:
    return "".join(
        f"{'* * *' if n % 10 else f'# Chapter {n // 10 + 1}'}\n\nAda saw {n} sacks.\n\n" for n in range(scenes)
    )


def _folder(story: Path, files: int) -> list[str]:
    for number in range(files):
        put(story.parent, f"book/{number + 1:05}.md", f"Ada saw {number} sacks.\n")
    return ["import", "../book"]


def archive(name: str, fill: Callable[[zipfile.ZipFile, int], None]) -> LayOut:
    def lay_out(story: Path, size: int) -> list[str]:
        with zipfile.ZipFile(story.parent / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            fill(packed, size)
        return ["import", f"../{name}"]

    return lay_out


def _pack(packed: zipfile.ZipFile, parts: dict[str, str]) -> int:
    for name, text in parts.items():
        packed.writestr(name, text)
    return sum(entry.file_size for entry in packed.infolist())


def _entries(packed: zipfile.ZipFile, size: int) -> None:
    _pack(packed, EPUB | {f"b/{number}.png": "" for number in range(size - len(EPUB))})


def _pictures(packed: zipfile.ZipFile, size: int) -> None:
    packed.writestr("b/map.png", bytes(size - _pack(packed, EPUB)))


def _heavy(story: Path, size: int) -> list[str]:
    def fill(packed: zipfile.ZipFile, size: int) -> None:
        _pack(packed, EPUB)
        packed.writestr("b/map.png", bytes(size), zipfile.ZIP_STORED)

    archive("book.epub", fill)(story, 0)
    return archive("book.epub", fill)(story, size - (story.parent / "book.epub").stat().st_size)


def _markup(packed: zipfile.ZipFile, size: int) -> None:
    """As Word saves a much edited book: a run for every few words, each with its font."""
    parts, fonts = (
        word_parts(),
        '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/>',
    )
    run = f'<w:r w:rsidRPr="00A1B2C3"><w:rPr>{fonts}<w:sz w:val="24"/></w:rPr><w:t>Ada saw the wheel turn.</w:t></w:r>'
    paragraph, room = f"<w:p>{run * 20}</w:p>", size - sum(len(text.encode()) for text in parts.values())
    body = paragraph * (room // len(paragraph)) + " " * (room % len(paragraph))
    _pack(packed, parts | {"word/document.xml": parts["word/document.xml"].replace("<w:sectPr", f"{body}<w:sectPr")})


def _study(story: Path, size: int) -> list[str]:
    put(story.parent, "book.md", prose(size))
    return ["study", "../book.md", "--model", "manual"]


def _paper(story: Path, size: int) -> list[str]:
    put(story, "story.toml", 'format = 1\ntitle = "Limits"\npremise = "A mill."\n')
    put(story, "POETICS.md", prose(size)[:-1] + ".")
    return ["plots", "--model", "manual"]


def _refused(story: Path, size: int) -> list[str]:
    phrases = ", ".join(f'"{_WORDS[number % len(_WORDS)]} sack{number}"' for number in range(size))
    put(story, "story.toml", f'format = 1\ntitle = "Limits"\n[guard]\nrefuse = [{phrases}]\n')
    put(story, SCENE, prose(20_000))
    return ["guard"]


LIMITS = [
    Limit("a scene's file of 16 MB", 16 * MB, checking(lambda size: {SCENE: prose(size)})),
    Limit("YAML 32 deep", 32, parsing(lambda size: "[" * size + "]" * size)),
    Limit("YAML of 1,000,000 values", 1_000_000, parsing(lambda size: "- a\n" * (size - 1))),
    Limit("5,000 chapters in `[book]`", 5_000, setting("[book]\nchapters")),
    Limit("50,000 words in `[book]`", 50_000, setting("[book]\nwords")),
    Limit("9,000 facts in a file", 9_000, sheet("facts", "{fact: trait, who: ada, key: mark#, value: red}")),
    Limit("9,000 entities in a file", 9_000, sheet("entities", "{id: p#, kind: character, name: Miller#}")),
    Limit("200 entries in a literary list", 200, sheet("literary:\n people", "{who: ada, emotion: mood#}")),
    Limit("chapter 99,999", 99_999, checking(lambda size: {f"manuscript/{size}-01-a.md": "Rain."})),
    Limit("scene 9,999", 9_999, checking(lambda size: {f"manuscript/01-{size}-a.md": "Rain."})),
    Limit("an id of 80 characters", 80, checking(lambda size: {f"manuscript/01-01-{'a' * size}.md": "Rain."})),
    Limit("an import of 32 MB", 32 * MB, importing(prose)),
    Limit("an import of 20,000 scenes", 20_000, importing(_chapters)),
    Limit("an import of 10,000 files", 10_000, _folder),
    Limit(
        "an import of 1,000,000 lines",
        1_000_000,
        importing(lambda size: ("Ada saw it.\n" * 9 + "\n") * (size // 10) + "\n" * (size % 10)),
    ),
    Limit("an unsplit scene of 500,000 characters", 500_000, importing(lambda size: "a" * (size - 1))),
    Limit("an EPUB of 256 MB", 256 * MB, _heavy),
    Limit("an EPUB of 20,000 entries", 20_000, archive("book.epub", _entries)),
    Limit("an EPUB that unpacks to 512 MB", 512 * MB, archive("book.epub", _pictures)),
    Limit("a DOCX with 128 MB of markup", 128 * MB, archive("book.docx", _markup)),
    Limit("a study of 32 MB", 32 * MB, _study),
    Limit("poetics of 100,000 characters", 100_000, _paper),
    Limit("10,000 refused phrases", 10_000, _refused),
]
