"""A story as the sections of a book, which every format then sets in its own way."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

from storygraph.engine.compiling.customs import Customs, customs_of
from storygraph.engine.compiling.matter import matter_of
from storygraph.engine.compiling.prose import BREAK, Paragraph, one_line, paragraphs_of, runs_of, without_comments
from storygraph.engine.errors import BadInput
from storygraph.engine.importing.blocks import Run
from storygraph.engine.importing.headings import NAMED, heading_in
from storygraph.engine.importing.placing import Imported, load_ledger
from storygraph.engine.length import length_of
from storygraph.engine.plain_text import first_few
from storygraph.engine.planning.structures import structure_named
from storygraph.engine.record.story import Scene, Story
from storygraph.schema.plan import PlannedChapter

Role = Literal["front", "part", "prologue", "chapter", "epilogue", "back"]

_EPISODE = re.compile(r"(?i)\W*(?:episode|第?\w{1,6}話|제? ?\d+ ?화)")


@dataclass(frozen=True)
class Section:
    id: str
    role: Role
    label: str  # such as `Chapter 3`
    title: tuple[Run, ...]
    paragraphs: tuple[Paragraph, ...]
    name: str  # its label and title on one line. Empty for a page with no heading, such as a dedication
    in_part: bool = False


@dataclass(frozen=True)
class Book:
    title: str
    author: str
    customs: Customs
    sections: tuple[Section, ...]
    scenes: int
    length: int
    finished: bool
    remarks: tuple[str, ...]  # on what was left out

    @property
    def chapters(self) -> int:
        return sum(section.role in ("prologue", "chapter", "epilogue") for section in self.sections)

    @property
    def contents(self) -> list[tuple[Section, list[Section]]]:
        """Each entry, with the chapters under it if it is a part."""
        entries: list[tuple[Section, list[Section]]] = []
        for section in self.sections:
            if section.in_part:
                entries[-1][1].append(section)
            elif section.name:
                entries.append((section, []))
        return entries


def book_of(folder: Path, story: Story) -> Book:
    settings, customs = story.settings, customs_of(story.settings.language)
    by_line = customs.language.unit == "characters"
    proses = {key: without_comments(scene.prose) for key, scene in story.scenes.items()}
    read = {key: paragraphs_of(prose, by_line) for key, (prose, _) in proses.items()}
    told = {key: paragraphs for key, paragraphs in read.items() if any(each is not BREAK for each in paragraphs)}
    if not told:
        raise BadInput("There is nothing to compile: no scene has any prose. Write one, or import a manuscript.")
    front, back, remarks = matter_of(folder, by_line)
    if empty := [scene.file for key, scene in story.scenes.items() if key not in told]:
        remarks.append(f"Empty, and so left out: {first_few(empty, 3)}.")
    if noted := [story.scenes[key].file for key, (_, comments) in proses.items() if comments]:
        remarks.append(f"The <!-- comments --> are left out of {first_few(noted, 3)}.")
    sections = (
        *_matter("front", front, customs),
        *_body(folder, story, told, customs),
        *_matter("back", back, customs),
    )
    length = sum(length_of(proses[key][0], settings.language) for key in told)
    title, author = one_line(settings.title) or "Untitled", one_line(settings.author or "")
    return Book(title, author, customs, sections, len(told), length, settings.finished, tuple(remarks))


def _section(
    key: str, role: Role, label: str, title: str, text: Iterable[Paragraph], customs: Customs, in_part: bool = False
) -> Section:
    runs = runs_of(title) if title else ()
    name = customs.joint.join(filter(None, (label, "".join(run.text for run in runs).strip())))
    return Section(key, role, label, runs, tuple(_tidy(text)), name, in_part)


def _matter(role: Role, pages: list[tuple[str, list[Paragraph]]], customs: Customs) -> Iterator[Section]:
    for count, (heading, paragraphs) in enumerate(pages, 1):
        yield _section(f"{role}-{count}", role, "", heading, paragraphs, customs)


def _is_serial(folder: Path, story: Story, ledger: list[Imported]) -> bool:
    # A mistyped structure is for `plan` to refuse.
    with suppress(BadInput):
        if (name := story.settings.book.structure) and structure_named(folder, name).open_ended:
            return True
    return any(_EPISODE.match(entry.heading) for entry in ledger)


def _body(folder: Path, story: Story, told: dict[str, list[Paragraph]], customs: Customs) -> Iterator[Section]:
    ledger = load_ledger(folder)
    planned = {chapter.number: chapter for chapter in story.plan.chapters}
    origins = {scene: entry for entry in ledger for scene in entry.scenes}
    serial = _is_serial(folder, story, ledger)
    part, ahead = "", 0
    for number, group in groupby((story.scenes[key] for key in told), lambda scene: scene.chapter):
        scenes = list(group)
        plan = planned.get(number) or PlannedChapter(number=number)
        origin = next((origins[scene.id] for scene in scenes if scene.id in origins), None)
        paragraphs, title = list(_run_together(scenes, told, origins)), one_line(plan.title or "")
        # A heading that the author typed at the top of the first scene is the chapter's own.
        if paragraphs[0].kind == "heading" and (_is_label(typed := paragraphs[0].text) or typed == title):
            paragraphs, title = paragraphs[1:], title or typed
        role, printed, label, title = _heading(title, origin, number)
        # After an interlude, or in a second part that counts from 1, the printed number lags behind the story's.
        ahead = ahead if printed is None else number - printed
        label = label or customs.label(max(number - ahead, 1) if number else 0, serial)
        arc = one_line(plan.arc or "")
        named = heading_in(arc)
        arc = arc if (named and named.kind == "part") or (origin and one_line(origin.part) == arc) else ""
        if arc and arc != part:
            yield _section(f"part-{number}", "part", "", arc, (), customs)
        part = arc
        yield _section(f"chapter-{number}", role, label, title, paragraphs, customs, in_part=bool(part))


def _is_label(text: str) -> bool:
    return bool((found := heading_in(text)) and found.kind in ("chapter", *NAMED))


def _heading(title: str, origin: Imported | None, number: int) -> tuple[Role, int | None, str, str]:
    """A chapter's role, the number that it was printed with, its label if that is not the usual one, and its title."""
    role: Role = "chapter" if number else "prologue"
    printed = one_line(origin.heading) if origin else ""
    # Once the author has renumbered the chapters, the numbers that they were imported with are void.
    is_in_place = origin is not None and origin.chapter == number
    whole = printed if printed and title in printed else title
    found = heading_in(whole)
    if found is None or not (_is_label(whole) or (whole == printed and found.kind in ("letter", "numeral"))):
        return role, None, "", title
    rest = title if title != whole else found.title
    if found.kind in ("chapter", "numeral"):
        return role, found.number if is_in_place and number else None, "", rest
    label = whole[: whole.rindex(found.title)] if found.title and found.title in whole else whole
    role = "prologue" if found.kind == "prologue" else "epilogue" if found.kind == "epilogue" else "chapter"
    return role, None, label.strip(" .:：、,-–—[【<〈《]】>〉》\u3000"), rest


def _run_together(
    scenes: list[Scene], told: dict[str, list[Paragraph]], origins: dict[str, Imported]
) -> Iterator[Paragraph]:
    """With a break between scenes, but for those that `import` cut only because they were long."""
    last = None
    for scene in scenes:
        origin = origins.get(scene.id)
        if last and not (origin and origin.runs_on.get(scene.id) == last):
            yield BREAK
        yield from told[scene.id]
        last = scene.id


def _tidy(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """No break at either end, nor beside another or a heading."""
    last, waiting = "heading", False
    for paragraph in paragraphs:
        if paragraph is BREAK:
            waiting = True
            continue
        if waiting and "heading" not in (last, paragraph.kind):
            yield BREAK
        yield paragraph
        last, waiting = paragraph.kind, False
