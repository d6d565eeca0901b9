"""What the benchmarks that call a model share: their options, their own questions, and waiting for `manual`."""

import argparse
import sys
from collections.abc import Callable, Iterable
from functools import partial
from math import sqrt
from pathlib import Path
from typing import TypeVar

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from storygraph.engine.errors import AnswerAwaited, StorygraphError
from storygraph.engine.models.calls import Models
from storygraph.engine.models.log import Call, CallLog
from storygraph.schema.settings import Settings

T = TypeVar("T")

_PROMPTS = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "prompts"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", required=True, help="as for `storygraph write next`")
    parser.add_argument("--work", required=True, type=Path, help="keeps the stories and replies, so a run resumes")
    return parser


def prompt(name: str, **inputs: object) -> str:
    return _PROMPTS.get_template(f"{name}.jinja").render(inputs).strip()


def bare_model(folder: Path, model: str) -> Models:
    """A model with no story around it, whose calls are logged in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    return Models(folder.resolve(), Settings(), model)


def all_of(jobs: Iterable[Callable[[], T]]) -> list[T]:
    """The jobs' results. Under `manual`, every job gets as far as it can, and all the open prompts are listed."""
    results, waiting = [], []
    for job in jobs:
        try:
            results.append(job())
        except AnswerAwaited as awaited:
            waiting.append(awaited.prompt)
        except StorygraphError as error:
            print(error, file=sys.stderr)
            sys.exit(error.exit_code)
    if waiting:
        print("Answer each of these in a fresh chat, and run this again:", *waiting, sep="\n")
        sys.exit(AnswerAwaited.exit_code)
    return results


def each(job: Callable[..., T], items: Iterable[object]) -> list[T]:
    return all_of(partial(job, item) for item in items)


def calls_in(folder: Path) -> list[Call]:
    return list(CallLog(folder).everything())


def tokens_of(calls: Iterable[Call]) -> int:
    return sum(call.prompt_tokens + call.reply_tokens for call in calls)


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "0 of 0"


def interval(part: int, whole: int) -> str:
    """Wilson's, at 95%."""
    z = 1.96
    centre = (part + z * z / 2) / (whole + z * z)
    half = z * sqrt(part * (whole - part) / whole + z * z / 4) / (whole + z * z)
    return f"{centre - half:.2f} to {centre + half:.2f}"
