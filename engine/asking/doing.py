"""From a request in plain words to one of a fixed list of commands. Nothing is run here."""

import shlex
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from storygraph.engine.asking.phrases import Wish, commands, is_question, wishes_in
from storygraph.engine.asking.questions import answer_by_shape
from storygraph.engine.asking.wording import tidied
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Step, Work
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.loading import current_story, load_settings
from storygraph.engine.record.names import Names
from storygraph.engine.record.versions import SAVED
from storygraph.schema.plain_words import Pick

PHRASE = "phrase"
_NONE = "none"
_LAST = ("last", "마지막")
_EXAMPLES = "“keep going”, “how does this sound?”, “lock it in” and “undo that” need none"


@dataclass(frozen=True)
class Choice:
    command: tuple[str, ...]  # with its options. Empty if there is nothing to do
    arguments: tuple[str, ...]  # never to be read as options
    by: str  # PHRASE, or the model that chose
    runs: bool  # not if it is weighty, and only a guess

    def __str__(self) -> str:
        fence = ["--"] * any(argument.startswith("-") for argument in self.arguments)
        return shlex.join(["storygraph", *self.command, *fence, *self.arguments])


def choose(folder: Path, typed: str, model: str | None = None) -> Work[Choice]:
    """One model call at most, and none for a common phrase or a question about the story."""
    request = tidied(typed, "A request")
    wishes = wishes_in(request)
    if wishes is None and is_question(request) and _is_about_the_story(folder, request):
        wishes = [Wish("ask")]
    if wishes is None:
        models = Models(folder, load_settings(folder), model)
        wish = yield from _picked(request, models)
        return _choice(folder, request, wish, models.name("reader"))
    choices = [_choice(folder, request, wish, PHRASE) for wish in wishes]
    # If the second stopped to wait for an answer, the same request would run the first again.
    if len(choices) > 1:
        raise BadInput(f"That is {len(choices)} commands. Give one at a time:\n  " + "\n  ".join(map(str, choices)))
    return choices[0] if choices else Choice((), (), PHRASE, runs=False)


def _is_about_the_story(folder: Path, request: str) -> bool:
    graph = open_graph(folder)
    names = Names(graph.story.cast.entities.values(), graph.story.settings.language)
    is_mine = bool({"i", "we", "you"} & set(request.lower().split()))
    return answer_by_shape(graph, request) is not None or (not is_mine and bool(names.find(request)))


def _picked(request: str, models: Models) -> Work[Wish]:
    if models.is_try_out("reader"):
        raise BadInput(
            "That is no phrase that storygraph knows, and the try-out model is too small to choose a command. "
            f"Name a model with --model, or see `storygraph --help`. {_EXAMPLES}."
        )

    def require_listed(pick: Pick) -> None:
        if pick.command == _NONE:
            return
        if not (command := commands().get(pick.command)):
            raise ValueError(f"`command` must be one of: {', '.join(commands())}, {_NONE}.")
        if command.subject and pick.subject.casefold() not in f"{request} last".casefold():
            raise ValueError("`subject` must be copied from the request, or be empty.")
        if command.needs and not pick.subject:
            raise ValueError(f"`{pick.command}` needs {command.subject}. If the request gives none, choose {_NONE}.")

    yield Step("choose", f"a command, by {models.name('reader')}")
    system = render("do-system", commands=commands(), none=_NONE)
    pick = yield from models.ask(Request("reader", "do", system, render("do", request=request)), Pick, require_listed)
    if pick.command == _NONE:
        raise BadInput(f"No command fits that, so nothing was run. {pick.why} `storygraph --help` lists them all.")
    command = commands()[pick.command]
    return Wish(pick.command, pick.subject if command.subject else "", pick.instruction if command.rides else "")


def _choice(folder: Path, request: str, wish: Wish, by: str) -> Choice:
    command, words, subject = commands()[wish.command], wish.command.split(), wish.subject
    if wish.command == "ask":
        subject = request
    elif wish.command == "save":
        subject = subject or _fresh_label(folder)
    elif subject.lower() in _LAST and "scene" in command.subject:
        subject = next(reversed(current_story(folder).scenes), subject)
    if command.option and subject:
        words, subject = [*words, f"{command.option}={subject}"], ""
    arguments = tuple(filter(None, (subject, wish.instruction)))
    return Choice(tuple(words), arguments, by, runs=by == PHRASE or not command.weighty)


def _fresh_label(folder: Path) -> str:
    return next(f"locked in {n}" for n in count(1) if not (folder / SAVED / f"locked-in-{n}.json").exists())
