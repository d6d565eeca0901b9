"""Findings, as a writer reads them."""

from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from storygraph.cli.screen import counted, out, plain

if TYPE_CHECKING:
    from storygraph.engine.continuity.checker import Unchecked
    from storygraph.engine.continuity.findings import Finding

_COLOURS = {"error": "bold red", "warning": "bold yellow"}
_NAMED = 5


def print_findings(findings: "list[Finding]", console: Console = out) -> None:
    for finding in findings:
        first = finding.evidence[0]
        heading = plain(f"  {finding.rule}  {first.file}:{first.line}")
        console.print(Text.assemble((finding.severity, _COLOURS[finding.severity]), (heading, "bold")))
        console.print(plain(f"  {finding.message}"))
        for item in finding.evidence:
            console.print(plain(f"    {item.file}:{item.line}"), style="dim")
            console.print(plain(f"      {' '.join((item.quote or f'({item.says})').split())}"))
        console.print(f"  {finding.remedy}")
        scene = f", scene: {finding.scene}" if finding.scene else ""
        console.print(
            f"  If it is meant, add to waivers.yaml:  - {{rule: {finding.rule}{scene}, why: ...}}", style="dim"
        )
        console.print()


def tally(findings: "list[Finding]") -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    return f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}." if findings else "No findings."


def print_unchecked(unchecked: "Unchecked", console: Console = out) -> None:
    for scenes, state in ((unchecked.unread, "Not read yet"), (unchecked.edited, "Edited since they were read")):
        if scenes:
            more = f" and {len(scenes) - _NAMED:,} more" if len(scenes) > _NAMED else ""
            console.print(f"{state}: {', '.join(scenes[:_NAMED])}{more}. `storygraph sync` reads them.")
    if unchecked.held:
        console.print(f"{counted(unchecked.held, 'fact')} held back. `storygraph review` lists them.")
