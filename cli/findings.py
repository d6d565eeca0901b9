"""Findings, as a writer reads them."""

from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from storygraph.cli.screen import counted, out, plain
from storygraph.engine.plain_text import first_few

if TYPE_CHECKING:
    from storygraph.engine.continuity.checker import Unchecked
    from storygraph.engine.continuity.findings import Finding
    from storygraph.engine.continuity.waivers import IdleWaiver

_COLOURS = {"error": "bold red", "warning": "bold yellow"}
_NAMED = 5


def print_findings(findings: "list[Finding]", console: Console = out) -> None:
    for finding in findings:
        first = finding.evidence[0]
        heading = plain(f"  {finding.rule}  {first.file}:{first.line}")
        console.print(Text.assemble((finding.severity, _COLOURS[finding.severity]), (heading, "bold")))
        console.print(plain(f"  {finding.message}"))
        is_chain = finding.rule.endswith("-paradox")
        for step, item in enumerate(finding.evidence, 1):
            place, quote = f"{item.file}:{item.line}", _one_line(item.quote or "")
            if is_chain:
                console.print(plain(f"    {step}. {_one_line(item.says)}"))
                console.print(plain(f"       {place}  {quote}".rstrip()), style="dim")
            else:
                console.print(plain(f"    {place}"), style="dim")
                console.print(plain(f"      {quote or f'({_one_line(item.says)})'}"))
        for note in finding.notes:
            console.print(plain(f"  Its reader doubted this too: {_one_line(note)}"))
        console.print(plain(f"  {finding.remedy}"))
        console.print(f'  If it is meant: storygraph waive {finding.id} --why "..."', style="dim")
        console.print()


def print_lines(findings: "list[Finding]", idle: "list[IdleWaiver]") -> None:
    """As compilers print them, which editors can jump to."""
    for finding in findings:
        first = finding.evidence[0]
        said = f"{finding.severity}: {_one_line(finding.message)} [{finding.rule}]"
        out.print(plain(f"{first.file}:{first.line}: {said}"))
    print_idle(idle)


def print_idle(idle: "list[IdleWaiver]") -> None:
    for waiver in idle:
        out.print(plain(f"{waiver.file}:{waiver.line}: note: {_one_line(waiver.message)}"))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def tally(findings: "list[Finding]") -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    return f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}." if findings else "No findings."


def print_unchecked(unchecked: "Unchecked", console: Console = out) -> None:
    for scenes, state in ((unchecked.unread, "Not read yet"), (unchecked.edited, "Edited since they were read")):
        if scenes:
            console.print(f"{state}: {first_few(scenes, _NAMED)}. `storygraph sync` reads them.")
    if unchecked.held:
        console.print(f"{counted(unchecked.held, 'fact')} held back. `storygraph review` lists them.")
