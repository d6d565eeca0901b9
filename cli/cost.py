"""storygraph cost"""

from dataclasses import asdict
from datetime import timedelta
from typing import TYPE_CHECKING

import typer
from rich.padding import Padding
from rich.table import Table

from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import out, plain, print_json

if TYPE_CHECKING:
    from storygraph.engine.models.costs import Costs, Tally

_DEAREST_SCENES = 5


def cost(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Show the model calls made for this story: their tokens, time and price."""
    from storygraph.engine.models.costs import add_up
    from storygraph.engine.record.loading import load_settings

    folder = story_folder(ctx)
    costs = add_up(folder, load_settings(folder).prices)
    if as_json:
        print_json(asdict(costs))
        return
    out.print(_table(costs) if costs.total.calls else "No model has answered a call for this story yet.")
    for remark in _remarks(costs):
        out.print(plain(remark))


def _table(costs: "Costs") -> Table:
    priced = costs.total.money is not None
    table = Table(box=None, pad_edge=False)
    table.add_column(overflow="fold")
    for heading in ("calls", "tokens in", "tokens out", "time", *["cost"] * priced):
        table.add_column(heading, justify="right", no_wrap=True)
    for heading, tallies in (
        ("By model", costs.by_model),
        ("By role", costs.by_role),
        ("By purpose", costs.by_purpose),
    ):
        table.add_row(heading, style="bold")
        for name, tally in tallies.items():
            table.add_row(Padding.indent(plain(name), 2), *_cells(tally, priced))
    table.add_row("Total", *_cells(costs.total, priced), style="bold")
    return table


def _cells(tally: "Tally", priced: bool) -> list[str]:
    time = str(timedelta(seconds=round(tally.seconds)))
    money = "-" if tally.money is None else f"{tally.money:,.4f}"
    return [f"{tally.calls:,}", f"{tally.prompt_tokens:,}", f"{tally.reply_tokens:,}", time, *[money] * priced]


def _remarks(costs: "Costs") -> list[str]:
    remarks = []
    if costs.by_scene:
        dearest = sorted(costs.by_scene.items(), key=lambda item: -item[1].calls)[:_DEAREST_SCENES]
        most = ", ".join(f"{scene} ({tally.calls})" for scene, tally in dearest)
        remarks.append(f"\nCalls per scene: {costs.calls_per_scene:g}. Most: {most}.")
    counts = {
        "Tokens in that came from a provider's cache": costs.total.cache_read_tokens,
        "Calls whose reply could not be used": costs.total.unusable,
        "Calls whose tokens are estimated": costs.total.estimated,
        "Requests that reached no model, and are not counted": costs.turned_away,
    }
    remarks += [f"{what}: {count:,}." for what, count in counts.items() if count]
    remarks += [
        f'{model} has no price. In story.toml, give input and output per million tokens under [prices."{model}"].'
        for model in costs.unpriced
    ]
    return remarks + [f"{file} cannot be read, and is left out." for file in costs.unreadable]
