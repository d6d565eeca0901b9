"""The files that an import takes, in the order of their telling."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from natsort import natsort_keygen, ns

from storygraph.engine.errors import BadInput
from storygraph.engine.importing.headings import MATTER, Heading, heading_in
from storygraph.engine.record.folder import ATTRIBUTION, POETICS, SETTINGS

MAX_FILES = 10_000
MARKDOWN = (".md", ".markdown", ".mdown")
ENDINGS = (".txt", ".text", *MARKDOWN, ".docx", ".epub")

_NOTE = re.compile(
    r"(?:readme|licen[cs]e|plan|outline|notes?|synopsis|summary|todo|characters|bible|research|ideas|changelog"
    r"|poetics|attribution|trash)",
    re.IGNORECASE,
)
_DRAFT = re.compile(r"(\d+)([a-z]?)(?:[-_ .]|$)", re.IGNORECASE)
_SCENE = re.compile(r"(\d{1,3})-\d{1,3}-\D")
_STORYS_OWN = {
    "manuscript",
    "facts",
    "structural",
    "drafts",
    "critiques",
    "versions",
    "uploads",
    "annotations",
    "rules",
}
_natural = natsort_keygen(alg=ns.IGNORECASE | ns.COMPATIBILITYNORMALIZE)


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # within the folder that was named
    chapter: str | None = None  # files that share this are the scenes of one chapter
    is_named: bool = False  # by the author, and not found in a folder


@dataclass
class Gathered:
    name: str
    sources: list[Source] = field(default_factory=list)
    notes: list[Source] = field(default_factory=list)  # kept, and not read
    passed_over: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    credits: dict[str, Path] = field(default_factory=dict)  # a Narracode project's poetics and attribution


def gather(paths: Sequence[Path], story: Path) -> Gathered:
    named = list({path.resolve(): path for path in paths}.values())
    for path in named:
        if not path.exists():
            raise BadInput("there is no such file or folder", str(path))
    first = named[0].resolve()
    gathered = Gathered(first.name if first.is_dir() else first.stem if len(named) == 1 else first.parent.name)
    # A shell puts 10.md before 2.md. Any other order is the author's own.
    typed = [str(path) for path in named]
    if typed in (sorted(typed), sorted(typed, key=str.casefold)) and all(map(_is_numbered, named)):
        named.sort(key=lambda path: [_place(part) for part in path.with_suffix("").parts])
    for path in named:
        if not path.is_dir():
            gathered.sources.append(Source(path, path.name, _chapter_of(Path(path.name)), is_named=True))
        elif _is_narracode(path):
            _add_project(gathered, path)
        elif (path / SETTINGS).is_file() and path.resolve() != story.resolve():
            _add_folder(gathered, path / "manuscript", story)
        else:
            _add_folder(gathered, path, story)
    return gathered


def named_as(stem: str) -> Heading | None:
    """What a file's name says that it is, as `ch_01` and `00-prologue` do."""
    words = re.sub(r"[-_\s]+", " ", stem).title()
    after_number = heading_in(re.sub(r"^\d+\W*", "", words))
    return after_number if after_number and after_number.kind != "numeral" else heading_in(words)


def _is_numbered(path: Path) -> bool:
    return bool(re.search(r"\d", path.stem) or ((named := named_as(path.stem)) and named.kind not in MATTER))


def _place(stem: str) -> tuple[int, object]:
    """Natural order, with `Chapter Two` as 2, a prologue first and an epilogue last."""
    named = None if re.search(r"\d", stem) else named_as(stem)
    if named and named.number is not None:
        return 1, _natural(f"{named.kind} {named.number}")
    return {"prologue": 0, "epilogue": 2}.get(named.kind if named else "", 1), _natural(stem)


def _chapter_of(name: Path) -> str | None:
    if numbers := _SCENE.match(name.name):
        return f"{name.parent}/{int(numbers[1])}"
    folder = named_as(name.parent.name)
    return str(name.parent) if folder and folder.kind == "chapter" else None


def _files_in(folder: Path, story: Path) -> list[Path]:
    """By their paths within the folder. Hidden files and an editor's lock files are left out."""
    found: list[Path] = []

    def refuse(error: OSError) -> None:
        raise BadInput(f"cannot be read: {error.strerror}", str(error.filename))

    for inner, folders, names in os.walk(folder, onerror=refuse):
        own = _STORYS_OWN if Path(inner).resolve() == story.resolve() else set()
        folders[:] = [
            name
            for name in folders
            if name[0] != "." and name not in {*own, "__MACOSX"} and Path(inner, name).resolve() != story.resolve()
        ]
        found += [Path(inner, name).relative_to(folder) for name in names if name[0] not in ".~#" and name[-1] != "~"]
        if len(found) > MAX_FILES:
            raise BadInput(f"this folder holds more than {MAX_FILES:,} files, which is the limit", str(folder))
    return sorted(found, key=lambda path: ([_place(part) for part in path.with_suffix("").parts], path))


def _add_folder(gathered: Gathered, folder: Path, story: Path) -> None:
    files = _files_in(folder, story)
    texts = [name for name in files if name.suffix.lower() in ENDINGS]
    gathered.passed_over += [name.as_posix() for name in files if name.suffix.lower() not in ENDINGS]
    told = [name for name in texts if not _is_note(name)]
    # Among numbered files, one without a number has no place.
    numbered = [name for name in told if any(_is_numbered(Path(f"{part}.x")) for part in name.with_suffix("").parts)]
    chosen = set(numbered if len(numbered) > len(told) / 2 else told)
    if not chosen:
        raise BadInput("this folder holds no manuscript: no .txt, .md, .docx or .epub file but notes", str(folder))
    for name in texts:
        source = Source(folder / name, name.as_posix(), _chapter_of(name))
        (gathered.sources if name in chosen else gathered.notes).append(source)


def _is_note(name: Path) -> bool:
    named = named_as(name.stem)
    return any(map(_NOTE.fullmatch, name.with_suffix("").parts)) or bool(named and named.kind in MATTER)


def _is_narracode(folder: Path) -> bool:
    drafts = [path for path in (folder / "drafts").glob("*.md") if _DRAFT.match(path.stem)]
    if (folder / SETTINGS).is_file():
        drafts = [path for path in drafts if not _SCENE.match(path.name)]
    return bool(drafts) and any((folder / name).exists() for name in (POETICS, ATTRIBUTION, "structural"))


def _add_project(gathered: Gathered, folder: Path) -> None:
    """In Narracode, `3a` and `3b` are later tries at draft 3, so the last of them is the scene."""
    gathered.credits |= {name: folder / name for name in (POETICS, ATTRIBUTION) if (folder / name).is_file()}
    drafts = {
        name: (int(found[1]), found[2].lower())
        for name in _files_in(folder / "drafts", folder)
        if name.suffix.lower() in ENDINGS and len(name.parts) == 1 and (found := _DRAFT.match(name.stem))
    }
    latest = dict(sorted(drafts.values()))
    chosen = sorted((name for name in drafts if drafts[name][1] == latest[drafts[name][0]]), key=drafts.__getitem__)
    gathered.sources += [Source(folder / "drafts" / name, f"drafts/{name}") for name in chosen]
    for name in (name for name in drafts if name not in chosen):
        number = drafts[name][0]
        gathered.remarks.append(f"drafts/{name} gives way to its later variant, {number}{latest[number]}.")
    is_story = (folder / SETTINGS).is_file()
    for part in ("drafts", "structural", "critiques", "annotations", *(() if is_story else ("uploads",))):
        for name in _files_in(folder / part, folder) if (folder / part).is_dir() else ():
            if part != "drafts" or name not in chosen:
                gathered.notes.append(Source(folder / part / name, f"{part}/{name.as_posix()}"))
