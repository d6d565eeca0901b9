"""The files of a book's groundwork: reading them as the author left them, and saving them with credit."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from storygraph.engine.craft.text import without_comments
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Work
from storygraph.engine.models.calls import Models
from storygraph.engine.models.providers import PROVIDERS
from storygraph.engine.plain_text import encodable
from storygraph.engine.planning.structures import measure_of
from storygraph.engine.prompts.templates import render
from storygraph.engine.record import journal
from storygraph.engine.record.changes import commit
from storygraph.engine.record.documents import read_yaml
from storygraph.engine.record.folder import ATTRIBUTION, BIBLE, PLOTS, POETICS, SEED, digest, read_bytes, read_text
from storygraph.engine.record.loading import current_story
from storygraph.schema.facts import Bible

MAX_PAPER = 100_000  # characters, as each goes into a prompt whole
CHANGES = {POETICS: "draft the poetics", PLOTS: "brainstorm plots", SEED: "grow the seed", BIBLE: "build the bible"}
BUILT = "built by"

_HEADING = "## Groundwork"
_EDITED = "edited by the author"


def paper_text(folder: Path, file: str) -> str:
    """Without its comments. Empty if it has only those and headings, as a starter has."""
    text = re.sub(r"\n{3,}", "\n\n", without_comments(read_text(folder, file))).strip()
    if len(text) > MAX_PAPER:
        raise BadInput(f"this goes into a prompt whole, so it holds at most {MAX_PAPER:,} characters", file)
    return text if re.sub(r"(?m)^#.*", "", text).strip() else ""


def plain(text: str) -> str:
    """A model's words as one paragraph, which can open neither a heading nor a comment."""
    return re.sub(r"^#", r"\\#", " ".join(encodable(text).split()).replace("<!--", "<!-"))


def system_prompt(models: Models, name: str, **inputs: object) -> str:
    measure = measure_of(models.folder, current_story(models.folder))
    return render(f"{name}-system", settings=models.settings, measure=measure, **inputs)


def already_made(file: str, instruction: str) -> Work[list[str]]:
    if instruction.strip():
        yield Notice(f"{file} is already made, so the instruction was not used. Add --again to make it anew.")
    return []


def replacing(folder: Path, file: str, earlier: str) -> Work[None]:
    """`earlier` is the `paper_text` from before the model was asked."""
    if paper_text(folder, file) != earlier:
        yield Notice(f"{file} was edited while the model worked, and is replaced. `storygraph undo` brings yours back.")


def require_planner(models: Models, file: str) -> None:
    if models.is_try_out("planner") and not models.is_named("planner"):
        keys = ", ".join(provider.key for provider in PROVIDERS.values() if provider.key)
        raise BadInput(
            "No model is named and no API key is set, and the local try-out model is too small to plan a book. "
            f"Set one of {keys}, in the environment or in {models.folder / '.env'}. "
            "Or give --model: `ollama:NAME` and `manual` need no key."
        )
    if models.is_try_out("planner"):
        raise BadInput(
            f"{models.name('planner')} is a try-out, too small to plan a book. Choose a model with --model "
            f"(`manual` needs no key), or write {file} yourself. `storygraph write next` needs no groundwork."
        )


def take_of(folder: Path, file: str) -> str:
    """The same until the file is saved or undone, so that a stopped step resumes and a repeated one asks anew."""
    changes = sum(file in entry.files and entry.kind != "edits" for entry in journal.entries(folder))
    return f"{changes} {digest(read_bytes(folder, file) or b'')[:8]}"


def made_by_models(folder: Path, file: str) -> Iterator[tuple[str | None, str | None]]:
    """The file's digests before and after each time that its step wrote it."""
    entries = journal.entries(folder)
    return (e.files[file] for e in entries if e.kind == "change" and e.what == CHANGES[file] and file in e.files)


def is_as_drafted(folder: Path, file: str) -> bool:
    return digest(read_bytes(folder, file) or b"") in (after for _, after in made_by_models(folder, file))


def credits_of(folder: Path, file: str) -> list[str]:
    return re.findall(rf"(?m)^[-*] `{re.escape(file)}`: (.*?)\.?$", read_text(folder, ATTRIBUTION))


def is_bible_built(folder: Path) -> bool:
    """Entries alone do not show it, since the author may write some first."""
    is_credited = any(credit.startswith(BUILT) for credit in credits_of(folder, BIBLE))
    return is_credited and bool(read_yaml(Bible, BIBLE, read_bytes(folder, BIBLE) or b"").content.entities)


def save(folder: Path, step: str, files: Mapping[str, str], credits: Mapping[str, str], what: str = "") -> list[str]:
    """One change, named `what` or after `step`. ATTRIBUTION.md gains `credits`, and the author's work before them."""
    lines = [f"- `{file}`: {credit}." for file, credit in (*_authors_work(folder), *credits.items())]
    commit(folder, what or CHANGES[step], {**files, ATTRIBUTION: _with_lines(read_text(folder, ATTRIBUTION), lines)})
    return list(files)


def _authors_work(folder: Path) -> Iterator[tuple[str, str]]:
    standing, _ = journal.stacks(journal.entries(folder))
    left = {file: after for entry in standing for file, (_, after) in entry.files.items()}
    for file in CHANGES:
        earlier = credits_of(folder, file)
        # A YAML comment begins as a heading does, so a starter bible is blank too.
        if not re.sub(r"(?m)^\s*#.*", "", without_comments(read_text(folder, file))).strip():
            continue
        if not earlier and file not in left:
            yield file, "written by the author"
        elif file in left and left[file] != digest(read_bytes(folder, file) or b"") and earlier[-1:] != [_EDITED]:
            yield file, _EDITED


def _with_lines(text: str, lines: list[str]) -> str:
    """The section stands before that of the scenes, whose lines are added at the file's end."""
    text = text.rstrip() or "# Attribution"
    added = "\n".join(lines)
    if own := re.search(rf"(?ms)^{_HEADING}$.*?(?=\s*^#|\Z)", text):
        return f"{text[: own.end()]}\n{added}{text[own.end() :]}\n"
    head, scenes, rest = text.partition("\n\n## Scenes")
    return f"{head}\n\n{_HEADING}\n\n{added}{scenes}{rest}\n"
