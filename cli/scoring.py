"""storygraph score"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from storygraph.cli.options import AsJson, story_folder
from storygraph.cli.screen import out, plain, print_json

if TYPE_CHECKING:
    from storygraph.engine.authoring.score_sheet import ScoreSheet
    from storygraph.engine.craft.scoring import Score

_BLOCKS = " ▁▂▃▄▅▆▇█"
_ROWS = 4
_PROXY = (
    "The score is a proxy: it hears loops, monotony, clichés and gush, and cannot tell a good story from a dull one."
)


def score(
    ctx: typer.Context,
    what: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE|SCENE|CHAPTER]",
            help="Any text file, a scene's id or numbers (3.2), or a chapter's number. Without it, the whole book.",
            show_default=False,
        ),
    ] = None,
    chapter: Annotated[int | None, typer.Option(min=0, max=99_999, help="The chapter with this number.")] = None,
    language: Annotated[
        str | None, typer.Option(help="Such as en or ko. Without it, what the file is plainly in, or the story's.")
    ] = None,
    words: Annotated[
        int | None, typer.Option(min=1, max=10**8, help="The length aimed at. In ja, zh and ko: characters.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Of a file that is not UTF-8, such as cp949.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score prose in ten dimensions, and draw its tension. Calls no model."""
    from storygraph.engine.authoring.score_sheet import Asked, book_sheets, sheet_for
    from storygraph.engine.errors import BadInput

    if what is not None and chapter is not None:
        raise BadInput("Give a file or a scene, or --chapter, but not both.")
    asked = Asked(ctx.find_root().obj, language, encoding, words)
    if what is not None:
        sheet = sheet_for(what, asked)
        print_json(sheet.as_json()) if as_json else _print_sheet(sheet)
        return
    sheets = book_sheets(story_folder(ctx), asked, chapter)
    if as_json:
        print_json({"chapters": [one.as_json() for one in sheets]} if chapter is None else sheets[0].as_json())
    elif chapter is not None:
        _print_sheet(sheets[0])
    else:
        for one in sheets:
            _print_row(one, "")
            for part in one.parts:
                _print_row(part, "  ")
        out.print(f"\n{_PROXY}" if sheets else "The manuscript is empty, so there is nothing to score.")


def _print_sheet(sheet: "ScoreSheet") -> None:
    from storygraph.engine.languages import language_of

    found, craft = sheet.score, sheet.settings.craft
    if not found.dimensions:
        out.print(plain(f"{sheet.name}: nothing can be measured, as {_only_cause(found)}."))
        return
    out.print(plain(f"{sheet.name}  {found.total:.2f}  {found.band}"), style="bold")
    language = language_of(sheet.settings.language).name
    out.print(f"Read as {language}. Above {craft.pass_above:g} passes, and below {craft.weak_below:g} is weak.")
    if len(found.dimensions) <= len(dict(craft.weights)) / 2:
        out.print(f"The total rests on only {len(found.dimensions)} of the dimensions.")
    out.print()
    out.print(f"{'':16}weight  score")
    said: dict[str, str] = {}
    for name, weight in craft.weights:
        head = f"{_label(name):16}{found.weights.get(name, weight):6g}"
        if (value := found.dimensions.get(name)) is None:
            out.print(plain(f"{head}  left out: {found.left_out[name]}"), style="dim")
        else:
            cause = found.weak.get(name, "")
            shown = f"as for {said[cause]}" if cause in said else cause
            if cause:
                said.setdefault(cause, _label(name))
            out.print(plain(f"{head}   {value:.2f}  {'█' * round(value * 10):10}  {shown}".rstrip()))
    for name, why in found.left_out.items():
        if "." in name:
            out.print("Left out of {}: the {}, as {}.".format(*name.split("."), why), style="dim")
    _print_curve(found)
    if sheet.parts:
        out.print()
    for part in sheet.parts:
        _print_row(part, "")
    out.print(f"\n{_PROXY}", style="dim")


def _print_curve(found: "Score") -> None:
    if not found.curve:
        out.print("\nThere is no curve of tension, as it needs the lexicons of English or Korean.")
        return
    planned = f", and planned at {found.planned_tension:g}" if found.planned_tension else ""
    out.print(f"\nTension: {found.measured_tension:g} of 10{planned}")
    width = min(max(60 // len(found.curve), 1), 6)
    for row in reversed(range(_ROWS)):
        eighths = (max(round(point * _ROWS * 8), 1) - row * 8 for point in found.curve)
        bars = "".join(_BLOCKS[min(max(height, 0), 8)] * width for height in eighths)
        out.print(f"{ {_ROWS - 1: '10', 0: '1'}.get(row, ''):>3} │{bars}".rstrip())
    if len(found.curve_lines) > 1:
        peak = found.curve_lines[found.curve.index(max(found.curve))]
        out.print(f"     From start to end. It is highest from line {peak}.")


def _print_row(sheet: "ScoreSheet", indent: str) -> None:
    found = sheet.score
    if not found.dimensions:
        out.print(plain(f"{'':29}{indent}{sheet.name}: {_only_cause(found)}"))
        return
    weakest = "" if found.band == "passes" else f"  ({', '.join(map(_label, list(found.weak)[:3]))})"
    out.print(plain(f"{found.total:.2f} {found.band:11}{_sparks(found.curve):12} {indent}{sheet.name}{weakest}"))


def _label(dimension: str) -> str:
    return dimension.replace("anti_", "anti-").replace("_", " ")


def _sparks(curve: Sequence[float], width: int = 12) -> str:
    count = min(len(curve), width)
    peaks = (max(curve[len(curve) * n // count : len(curve) * (n + 1) // count]) for n in range(count))
    return "".join(_BLOCKS[1 + round(peak * 7)] for peak in peaks)


def _only_cause(found: "Score") -> str:
    causes = list(found.left_out.values())
    return min(causes, key=lambda cause: ("weight" in cause, -causes.count(cause)))
