"""Three plots, weighed, and the one that PLOTS.md says is chosen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from rapidfuzz import fuzz

from storygraph.engine.craft.text import without_comments
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.planning import papers
from storygraph.engine.planning.standing import standing_cast
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.changes import commit
from storygraph.engine.record.folder import PLOTS, POETICS, SEED, read_text
from storygraph.schema.groundwork import Plots, Weight

NUMBERS = [1, 2, 3]
_ALIKE = 90
_CHOICE = re.compile(r"^[ \t>*_-]*chosen(?: plot)?[ *_]*[:：=][ \t*_]*(.*?)[ \t*_.]*$", re.IGNORECASE | re.MULTILINE)
_PLOT = re.compile(
    r"^(#{1,6})[ \t]*(?:plot[ \t]*)?(\d{1,4})(?!\d)[.):．]?[ \t]*(.*)\n?((?s:.*?))(?=^(?!\1#)#|\Z)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Chosen:
    number: int
    text: str


def brainstorm_plots(models: Models, instruction: str = "", again: bool = False) -> Work[list[str]]:
    folder = models.folder
    earlier = papers.paper_text(folder, PLOTS)
    if earlier and not again:
        return (yield from papers.already_made(PLOTS, instruction))
    papers.require_planner(models, PLOTS)
    yield Step("plots", f"by {models.name('planner')}")
    sources = {"The poetics": papers.paper_text(folder, POETICS), **standing_cast(folder)}
    task = "Brainstorm three plots, and weigh them."
    prompt = render("groundwork", task=task, sources=sources, earlier=earlier, instruction=instruction)
    take = papers.take_of(folder, PLOTS)
    request = Request("planner", "plots", papers.system_prompt(models, "plots"), prompt, take=take)
    answer = yield from models.ask(request, Plots, _require_three)
    text = render("plots-file", plots=answer, plain=papers.plain)
    yield from papers.replacing(folder, PLOTS, earlier)
    written = papers.save(folder, PLOTS, {PLOTS: f"{text}\n"}, {PLOTS: f"drafted by {models.name('planner')}"})
    yield Notice(f"Plot {answer.chosen} is chosen: {papers.plain(answer.plots[answer.chosen - 1].title)}")
    if papers.paper_text(folder, SEED):
        yield Notice(f"{SEED} grew from an earlier plot. `storygraph seed --again` grows it from this one.")
    return written


def require_weights(weighing: Sequence[Weight]) -> None:
    if sorted(weight.number for weight in weighing) != NUMBERS:
        raise ValueError("`weighing` needs exactly one entry for each of the numbers 1, 2 and 3.")


def _require_three(answer: Plots) -> None:
    if len(answer.plots) != len(NUMBERS):
        raise ValueError(f"Give exactly three plots, not {len(answer.plots)}.")
    require_weights(answer.weighing)
    if answer.chosen not in NUMBERS:
        raise ValueError("`chosen` is 1, 2 or 3.")
    for (first, one), (second, other) in combinations(enumerate(answer.plots, 1), 2):
        if fuzz.ratio(one.story, other.story) >= _ALIKE:
            raise ValueError(f"Plots {first} and {second} tell the same story. Put a different one in its place.")


def chosen_plot(folder: Path, number: int | None = None) -> Chosen:
    """That of this number, or else the one that the file names. A file with no numbered plots is one plot."""
    text = without_comments(read_text(folder, PLOTS))

    def line_of(found: re.Match[str]) -> int:
        return text.count("\n", 0, found.start()) + 1

    plots: dict[int, re.Match[str]] = {}
    for plot in _PLOT.finditer(text):
        if plots.setdefault(int(plot[2]), plot) is not plot:
            raise BadInput(f"two plots have the number {plot[2]}", PLOTS, line_of(plot))
    if not plots and number in (None, 1):
        return Chosen(1, papers.paper_text(folder, PLOTS))
    choices, choice = ", ".join(map(str, plots or [1])), _CHOICE.search(text)
    if number is not None and number not in plots:
        raise BadInput(f"there is no plot {number}. It may be: {choices}", PLOTS)
    if number is None:
        meant = list(plots) if len(plots) == 1 else _meant(choice[1] if choice else "", plots)
        if len(meant) != 1 or meant[0] not in plots:
            cause = f"'{choice[1]}' is not one of the plots" if choice and choice[1] else "no plot is chosen"
            raise BadInput(f"{cause}. Write `Chosen:` and one of {choices}", PLOTS, line_of(choice) if choice else 1)
        number = meant[0]
    return Chosen(number, f"{plots[number][3]}\n{plots[number][4]}".strip())


def plots_in(folder: Path) -> tuple[list[tuple[int, str, str]], str]:
    """Each plot's number, title and text; and what follows the last, which is their weighing."""
    text = without_comments(read_text(folder, PLOTS))
    found = list(_PLOT.finditer(text))
    return [(int(plot[2]), plot[3].strip(), plot[4]) for plot in found], text[found[-1].end() if found else 0 :]


def _meant(typed: str, plots: dict[int, re.Match[str]]) -> list[int]:
    titled = [number for number, plot in plots.items() if typed and typed.casefold() == plot[3].strip().casefold()]
    for plot in plots.values():
        typed = typed.replace(plot[3].strip(), "") if not plot[3].strip().isdecimal() else typed
    return titled or [int(digits) for digits in re.findall(r"\d{1,9}", typed)]


def choose_plot(folder: Path, number: int) -> None:
    chosen_plot(folder, number)
    text = read_text(folder, PLOTS)
    if (choosing := with_choice(text, number)) != text:
        commit(folder, f"choose plot {number}", {PLOTS: choosing})


def with_choice(text: str, number: int) -> str:
    """The text of PLOTS.md, naming this plot."""
    lines, bare = text.split("\n"), without_comments(text)
    if not (choice := _CHOICE.search(bare)):
        return f"Chosen: {number}\n\n{text}" if _PLOT.search(bare) else text
    at = bare.count("\n", 0, choice.start())
    lines[at] = lines[at].replace(choice[0], f"Chosen: {number}")
    return "\n".join(lines)
