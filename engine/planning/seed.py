"""The chosen plot, grown three times with more and more daring, judged, and crossed into one seed."""

import re
from pathlib import Path

import tomlkit

from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.planning import papers
from storygraph.engine.planning.plots import NUMBERS, brainstorm_plots, chosen_plot, require_weights, with_choice
from storygraph.engine.planning.standing import standing_cast
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.folder import BIBLE, PLOTS, POETICS, SEED, SETTINGS, read_text
from storygraph.engine.record.loading import load_settings
from storygraph.schema.groundwork import Crossing, Growth, Growths
from storygraph.schema.settings import Role, Settings

JUDGEMENT = "critiques/seed.md"
# Some providers take nothing above 1.
TEMPERATURES = {"faithful": 0.4, "bold": 0.7, "wild": 1.0}
_GROWN_FROM = re.compile(r"<!-- Grown from plot (\d{1,4})\b")


def seed_text(folder: Path) -> str:
    return papers.paper_text(folder, SEED)


def grow_seed(models: Models, instruction: str = "", again: bool = False, plot: int | None = None) -> Work[list[str]]:
    """Naming a `plot` other than the seed's own asks for a new seed, as `again` does."""
    folder, earlier = models.folder, seed_text(models.folder)
    parent = int(found[1]) if (found := _GROWN_FROM.search(read_text(folder, SEED))) else None
    has_plots = bool(papers.paper_text(folder, PLOTS))
    if plot is not None and not has_plots:
        raise BadInput(f"There is no plot {plot} yet. Run `storygraph plots` first.")
    if earlier and not again and (plot is None or parent in (None, chosen_plot(folder, plot).number)):
        if parent is None and plot is not None:
            yield Notice(f"{SEED} is your own, so it stays. Add --again to grow plot {plot} in its place.")
        return (yield from papers.already_made(SEED, instruction))
    papers.require_planner(models, SEED)
    written = [] if has_plots else (yield from brainstorm_plots(models))
    chosen = chosen_plot(folder, plot)
    sources = {"The poetics": papers.paper_text(folder, POETICS), **standing_cast(folder)}
    sources["The chosen plot"] = chosen.text
    about = {"earlier": earlier if parent in (None, chosen.number) else "", "instruction": instruction}
    take = papers.take_of(folder, SEED)
    growths = yield from _grow(models, {"sources": sources, **about}, take)

    judge: Role = "planner" if models.is_try_out("critic") else "critic"
    yield Step("seed", f"judged and crossed by {models.name(judge)}")
    grown = {
        f"Growth {n} ({daring})": _page(one) for n, daring, one in zip(NUMBERS, TEMPERATURES, growths, strict=True)
    }
    task = "Judge the three growths, and cross them into one seed."
    prompt = render("groundwork", task=task, sources=sources | grown, **about)
    request = Request(judge, "cross seed", papers.system_prompt(models, "cross"), prompt, take=take)
    crossing = yield from models.ask(request, Crossing, lambda answer: require_weights(answer.weighing))

    files = {
        SEED: f"{_page(crossing.seed, chosen.number)}\n",
        JUDGEMENT: render("judgement-file", crossing=crossing, grown=grown, plain=papers.plain) + "\n",
        **_titled(folder, earlier, papers.plain(crossing.seed.title)),
    }
    if plot is not None and (choosing := with_choice(read_text(folder, PLOTS), plot)) != read_text(folder, PLOTS):
        files[PLOTS] = choosing
    by = f"by {models.name('planner')}; judged and crossed by {models.name(judge)}"
    credits = {SEED: f"grown from plot {chosen.number} {by}", JUDGEMENT: f"grown {by}"}
    if SETTINGS in files:
        credits[SETTINGS] = f"title by {models.name(judge)}"
    yield from papers.replacing(folder, SEED, earlier)
    written += papers.save(folder, SEED, files, credits)
    if SETTINGS in files:
        # A later step of this run must build the prompt that it would build when run by itself.
        models.settings = models.settings.model_copy(update={"title": load_settings(folder).title})
    if papers.is_bible_built(folder):
        yield Notice(f"{BIBLE} was built on an earlier seed. `storygraph bible --again` builds it on this one.")
    return list(dict.fromkeys(written))


def _grow(models: Models, about: dict[str, object], take: str) -> Work[list[Growth]]:
    """With no temperature to vary, one call makes all three, so that each can differ from the others."""
    name = models.name("planner")
    if not models.takes_temperature("planner"):
        yield Step("seed", f"grown at three degrees of daring by {name}")
        prompt = render("groundwork", task="Grow the plot three times, once at each degree of daring.", **about)
        system = papers.system_prompt(models, "grow", degrees=list(TEMPERATURES))
        request = Request("planner", "grow seed", system, prompt, take=take)
        return (yield from models.ask(request, Growths, _require_three)).growths
    growths = []
    for daring, temperature in TEMPERATURES.items():
        yield Step("seed", f"a {daring} growth by {name}")
        # The degree is stated too, since a server may refuse or ignore the temperature.
        system = papers.system_prompt(models, "grow", degrees=[daring])
        prompt = render("groundwork", task="Grow the plot.", **about)
        request = Request("planner", "grow seed", system, prompt, take=take, temperature=temperature)
        growths.append((yield from models.ask(request, Growth)))
    return growths


def _require_three(answer: Growths) -> None:
    if len(answer.growths) != len(NUMBERS):
        raise ValueError(f"Give exactly three growths, not {len(answer.growths)}.")


def _page(growth: Growth, plot: int | None = None) -> str:
    return render("seed-file", seed=growth, plot=plot, plain=papers.plain)


def _titled(folder: Path, earlier: str, title: str) -> dict[str, str]:
    """The seed names a book that has no title, or has the last seed's."""
    present = load_settings(folder).title
    is_seeds = bool(papers.credits_of(folder, SETTINGS)) and earlier.partition("\n")[0] == f"# {present}"
    if present == title or not (is_seeds or present == Settings().title):
        return {}
    settings = tomlkit.parse(read_text(folder, SETTINGS))
    settings["title"] = title
    return {SETTINGS: tomlkit.dumps(settings)}
