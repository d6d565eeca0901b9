"""An import: first what it would do, and then doing it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import tomlkit

from storygraph.engine.errors import StoryBusy
from storygraph.engine.events import Step, Work
from storygraph.engine.graph.story_graph import StoryGraph, open_graph
from storygraph.engine.importing.blocks import Block
from storygraph.engine.importing.gathering import Gathered, gather
from storygraph.engine.importing.manuscript import Manuscript, language_of, read_manuscript
from storygraph.engine.importing.placing import LEDGER, Placed, ledger_text, load_ledger, place
from storygraph.engine.length import estimate_tokens
from storygraph.engine.models.calls import Models
from storygraph.engine.models.costs import price_of
from storygraph.engine.plain_text import encodable, first_few
from storygraph.engine.prompts.templates import render
from storygraph.engine.reading.readers import choose_reader
from storygraph.engine.record.changes import commit, current_files
from storygraph.engine.record.documents import read_settings
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import (
    ATTRIBUTION,
    PLAN,
    POETICS,
    SETTINGS,
    Files,
    read_bytes,
    read_text,
    text_in,
    text_of,
)
from storygraph.engine.record.loading import load_story
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.story import Story
from storygraph.engine.writing.sheets import fresh_text
from storygraph.engine.writing.syncing import by_rules, read_scenes
from storygraph.engine.writing.trial import refresh_notes
from storygraph.schema.fields import to_id
from storygraph.schema.plan import Plan, PlannedChapter
from storygraph.schema.settings import Reader

# Beside its prose, a reading is shown the cast and earlier facts, and answers with facts and their quotes.
_DOSSIER_TOKENS = 5_000
_REPLY_TOKENS, _REPLY_SHARE = 300, 0.4


@dataclass(frozen=True)
class Estimate:
    model: str
    calls: int
    prompt_tokens: int
    reply_tokens: int
    money: float | None


@dataclass(frozen=True)
class Proposal:
    """All that an import would do. Making one changes nothing and calls no model."""

    name: str
    chapters: list[Placed]
    files: dict[str, str | bytes]
    kept: dict[str, str]  # what is set aside, and where
    remarks: list[str]
    unread: list[str]
    reader: Reader
    estimate: Estimate | None  # None for the rules reader
    basis: Files
    models: Models

    @cached_property
    def language(self) -> str:
        """The story's, once this is brought in."""
        settings = self.files.get(SETTINGS)
        return (read_settings(_bytes(settings)) if settings else self.models.settings).language


def propose(
    folder: Path,
    paths: Sequence[Path],
    model: str | None = None,
    reader: Reader | None = None,
    encoding: str | None = None,
) -> Proposal:
    basis = current_files(folder)
    story, gathered = load_story(basis), gather(paths, folder)
    manuscript, ledger = read_manuscript(gathered, encoding), load_ledger(folder)
    chapters = place(manuscript.book.chapters, story, ledger)
    new = [placed for placed in chapters if placed.state == "new"]
    files: dict[str, str | bytes] = {file: prose for placed in new for file, prose in placed.proses.items()}
    remarks, kept = [*manuscript.remarks, *_passed_over(gathered)], dict[str, str]()
    if any(placed.state != "present" for placed in chapters):
        uploads, kept = _uploads(folder, gathered, manuscript, chapters)
        files |= uploads
    if new:
        files[LEDGER] = ledger_text([*ledger, *(placed.entry for placed in new)])
        files |= _titles(story, basis, new) | _credits(folder, gathered, manuscript, new)
        language = language_of("".join(passage.prose[:20_000] for placed in new[:5] for passage in placed.passages[:3]))
        files |= _language(story, basis, language, remarks)
    proses = {
        scene: passage.prose for placed in new for scene, passage in zip(placed.scenes, placed.passages, strict=True)
    }
    # What an interrupted import left unread.
    left = {scene for placed in chapters for scene in placed.scenes}
    proses = {key: scene.prose for key, scene in story.scenes.items() if key in left and not scene.sheet} | proses
    models = Models(folder, story.settings, model)
    reader = choose_reader(models, reader)
    estimate = _estimate(proses, models) if reader == "model" else None
    return Proposal(gathered.name, chapters, files, kept, remarks, list(proses), reader, estimate, basis, models)


def bring_in(folder: Path, proposal: Proposal) -> Work[StoryGraph]:
    """By rules it is one change. A model reads after the prose is saved, so that an interruption loses no reading."""
    with sole_writer(folder):
        if current_files(folder) != proposal.basis:
            raise StoryBusy("The story has changed since these chapters were placed. Run the import again.")
        files = dict(proposal.files)
        story = load_story(_with(proposal.basis, files))
        if proposal.reader == "rules" and proposal.unread:
            files |= yield from by_rules(story, proposal.basis, proposal.unread)
            load_story(_with(proposal.basis, files))
        if files:
            yield Step("commit", f"{len(files):,} files")
            commit(folder, f"import {encodable(proposal.name)}", files)
        if proposal.reader == "model" and proposal.unread:
            return (yield from read_scenes(open_graph(folder), proposal.unread, proposal.models, "model"))
        graph = open_graph(folder)
        yield from refresh_notes(folder, graph)
        return graph


def tidy_up(folder: Path) -> Work[None]:
    """An import that has nothing left to bring in may be the rerun of one that was cut short at its very end."""
    with sole_writer(folder):
        yield from refresh_notes(folder)


def _with(basis: Files, files: Mapping[str, str | bytes]) -> Files:
    return {**basis, **{file: text.encode() for file, text in files.items() if isinstance(text, str)}}


def _passed_over(gathered: Gathered) -> list[str]:
    names = gathered.passed_over
    return [f"Not text, Markdown, DOCX or EPUB, so passed over: {first_few(names, 5)}."] if names else []


def _estimate(proses: Mapping[str, str], models: Models) -> Estimate:
    name, prose = models.name("reader"), sum(map(estimate_tokens, proses.values()))
    system = render("read-system", settings=models.settings)
    asked = prose + len(proses) * (estimate_tokens(system) + _DOSSIER_TOKENS)
    answered = int(prose * _REPLY_SHARE) + len(proses) * _REPLY_TOKENS
    price = price_of(name, models.settings.prices)
    money = price.of(asked, answered) if price else None
    return Estimate(name, len(proses), asked, answered, money)


def _uploads(
    folder: Path, gathered: Gathered, manuscript: Manuscript, chapters: list[Placed]
) -> tuple[dict[str, str | bytes], dict[str, str]]:
    """A folder of its own for all that does not become a scene."""
    book = manuscript.book
    revised = [
        block
        for placed in chapters
        if placed.state == "revised"
        for block in (Block(placed.chapter.heading, level=1), *placed.chapter.blocks)
    ]
    texts = {
        "front-matter.md": book.front,
        "back-matter.md": book.back,
        "revised-chapters.md": revised,
        "headings.md": [Block(heading) for heading in book.headings if heading],
    }
    files: dict[str, str | bytes] = {name: _page(blocks) for name, blocks in texts.items() if blocks}
    for name, data in manuscript.originals.items():
        safe = re.sub(r"[\\:\x00-\x1f]|(?<![^/])\.", "_", encodable(name))
        files[f"original/{safe}"] = data
    stem = home = f"uploads/{to_id(gathered.name)[:40].rstrip('-') or 'manuscript'}"
    count = 1
    while any(read_bytes(folder, f"{home}/{name}") not in (None, _bytes(data)) for name, data in files.items()):
        home = f"{stem}-{(count := count + 1)}"
    kept = {name[:-3].replace("-", " "): f"{home}/{name}" for name in list(texts)[:3] if name in files}
    if notes := [note.name for note in gathered.notes]:
        kept[f"notes ({', '.join(notes[:8])}{', and more' * (len(notes) > 8)})"] = f"{home}/original/"
    return {f"{home}/{name}": data for name, data in files.items()}, kept


def _bytes(data: str | bytes) -> bytes:
    return data.encode() if isinstance(data, str) else data


def _page(blocks: list[Block]) -> str:
    return "\n\n".join(f"{'#' * block.level} {block.text}".lstrip() for block in blocks) + "\n"


def _titles(story: Story, basis: Files, new: list[Placed]) -> dict[str, str]:
    """A chapter's title lives in the plan. One that the author gave it there stands."""
    planned = {chapter.number: chapter for chapter in story.plan.chapters}
    for placed in new:
        chapter, old = placed.chapter, planned.get(placed.number, PlannedChapter(number=placed.number))
        is_plain = chapter.kind in ("chapter", "numeral") and chapter.number == placed.number
        title = chapter.title if chapter.title and chapter.kind != "part" else "" if is_plain else chapter.heading
        if title or chapter.part:
            named = {"title": old.title or title or None, "arc": old.arc or chapter.part or None}
            planned[placed.number] = old.model_copy(update=named)
    plan, text = Plan(arcs=story.plan.arcs, chapters=tuple(planned.values())), text_in(basis, PLAN)
    if plan == story.plan:
        return {}
    if re.search(r"^\s*[^#\s]", text, re.MULTILINE):
        return {PLAN: rewritten(plan, PLAN, text)}
    return {PLAN: f"{text.rstrip()}\n\n".lstrip() + fresh_text(plan)}


def _credits(folder: Path, gathered: Gathered, manuscript: Manuscript, new: list[Placed]) -> dict[str, str]:
    """A project's poetics and attribution follow the story's own, or replace them while those say nothing."""
    texts = {}
    for file in (POETICS, ATTRIBUTION):
        own, brought = read_text(folder, file).strip(), manuscript.credits.get(file, "").strip()
        is_blank = not re.sub(r"(?s)<!--.*?-->|(?m:^#[^\n]*)", "", own).strip()
        texts[file] = own if brought in own else brought if is_blank else f"{own}\n\n{brought}"
    first, last = new[0].number, new[-1].number
    span = f"Chapter {first}" if first == last else f"Chapters {first} to {last}"
    name = " ".join(encodable(gathered.name).split())
    texts[ATTRIBUTION] = f"{texts[ATTRIBUTION] or '# Attribution'}\n\n- {span}: imported from `{name}`."
    return {file: f"{text}\n" for file, text in texts.items() if text != read_text(folder, file).strip()}


def _language(story: Story, basis: Files, language: str | None, remarks: list[str]) -> dict[str, str]:
    """`en` in a story with no scenes is only what `init` wrote."""
    told = story.settings.language
    if language in (None, told.partition("-")[0]):
        return {}
    if story.scenes or told != "en":
        remarks.append(f"This reads as language '{language}', and {SETTINGS} says '{told}'. Readers go by {SETTINGS}.")
        return {}
    remarks.append(f"This reads as language '{language}', so {SETTINGS} will say so.")
    settings = tomlkit.parse(text_of(basis[SETTINGS], SETTINGS))
    settings["language"] = language
    return {SETTINGS: tomlkit.dumps(settings)}
