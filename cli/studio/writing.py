"""The routes of the Writing view, and of the errands that call a model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field
from starlette.requests import Request

from storygraph.cli.studio.routes import Asked, act, desk_of, done, glance, look, trouble
from storygraph.engine.authoring.book import Book, Stage
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Work
from storygraph.engine.views import groundwork, prospect
from storygraph.engine.views.desk import Sight
from storygraph.engine.views.errands import Errands
from storygraph.engine.views.pages import open_page
from storygraph.engine.writing.accepting import accept
from storygraph.engine.writing.reviewing import settle
from storygraph.engine.writing.syncing import sync
from storygraph.engine.writing.write_next import write_next
from storygraph.schema.settings import Reader


@dataclass(frozen=True)
class Choices:
    """From the command line. The page can only choose `manual` in place of the model."""

    model: str | None = None
    reader: Reader | None = None


class _Worker(Asked, frozen=True):
    manual: bool = False


class _Wish(_Worker, frozen=True):
    instruction: Annotated[str, Field(max_length=100_000)] = ""


class _Paper(Asked, frozen=True):
    stage: Stage


class _Making(_Wish, _Paper, frozen=True):
    again: bool = False


class _Draft(_Worker, frozen=True):
    file: Annotated[str, Field(pattern=r"^drafts/.{1,290}$")]
    anyway: bool = False


class _Reading(_Worker, frozen=True):
    scenes: tuple[str, ...] = ()
    reader: Reader | None = None


class _Numbered(Asked, frozen=True):
    number: int


class _Answer(_Numbered, frozen=True):
    text: str


class _Turn(_Numbered, frozen=True):
    way: Literal["undo", "redo"]


class _Verdicts(Asked, frozen=True):
    accept: tuple[str, ...] = ()
    reject: tuple[str, ...] = ()


def _errands(request: Request) -> Errands:
    errands: Errands = request.app.state.errands
    return errands


def _choices(request: Request, asked: _Worker) -> Choices:
    choices: Choices = request.app.state.choices
    return Choices("manual", choices.reader) if asked.manual else choices


def _errand(request: Request, _: Asked) -> object:
    if not (errand := _errands(request).latest):
        return None
    # The state is read first: it is set last, so what goes with it is there.
    state = errand.state
    return {**vars(errand), "state": state, "error": errand.error and trouble(errand.error, desk_of(request).folder)}


def _begun(request: Request, kind: str, work: Callable[[], Work[object]]) -> object:
    _errands(request).begin(kind, work)
    return _errand(request, Asked())


def _prospect(request: Request, asked: _Worker) -> object:
    chosen = _choices(request, asked)
    with desk_of(request).look() as sight:
        return {**prospect.prospect(sight, chosen.model, chosen.reader), "stages": sight.kept(groundwork.stages_of)}


def _brief(request: Request, asked: _Wish) -> object:
    with desk_of(request).look() as sight:
        brief = prospect.brief_for(sight, asked.instruction, _choices(request, asked).model)
    return {"text": brief.text, "tokens": brief.tokens}


def _write(request: Request, asked: _Wish) -> object:
    folder, chosen = desk_of(request).folder, _choices(request, asked)
    return _begun(request, "write", lambda: write_next(folder, asked.instruction, chosen.model, chosen.reader))


def _accept(request: Request, asked: _Draft) -> object:
    folder, chosen = desk_of(request).folder, _choices(request, asked)
    if not open_page(folder, asked.file).version:
        raise BadInput(f"There is no {asked.file} any more.")
    draft = str(folder / asked.file)
    return _begun(request, "accept", lambda: accept(folder, draft, chosen.model, chosen.reader, asked.anyway))


def _read(request: Request, asked: _Reading) -> object:
    folder, chosen = desk_of(request).folder, _choices(request, asked)

    def work() -> Work[object]:
        synced = yield from sync(folder, chosen.model, asked.reader or chosen.reader, asked.scenes)
        return {"read": len(synced.scenes), "findings": synced.new}

    return _begun(request, "read", work)


def _make(request: Request, asked: _Making) -> object:
    book = Book(desk_of(request).folder, _choices(request, asked).model)
    return _begun(request, asked.stage, lambda: book.make(asked.stage, asked.instruction, asked.again))


def _answer(request: Request, asked: _Answer) -> object:
    _errands(request).answer(asked.number, asked.text)
    return _errand(request, asked)


def _turn(request: Request, asked: _Turn) -> object:
    return done(prospect.turn(desk_of(request).folder, asked.way == "redo", asked.number))


ROUTES = [
    glance("/api/prospect", _Worker, _prospect),
    glance("/api/errand", Asked, _errand),
    look("/api/paper", _Paper, lambda sight, asked: groundwork.paper(sight, asked.stage)),
    # It changes nothing, but an instruction may be too long for an address.
    act("/api/brief", _Wish, _brief),
    act("/api/write", _Wish, _write),
    act("/api/accept", _Draft, _accept),
    act("/api/read", _Reading, _read),
    act("/api/make", _Making, _make),
    act("/api/answer", _Answer, _answer),
    act("/api/cancel", Asked, lambda request, _: _errands(request).cancel()),
    act("/api/put-away", Asked, lambda request, _: _errands(request).put_away()),
    act("/api/choose", _Numbered, lambda request, asked: Book(desk_of(request).folder).choose(asked.number)),
    act("/api/review", _Verdicts, lambda request, to: done(settle(desk_of(request).folder, to.accept, to.reject))),
    act("/api/turn", _Turn, _turn),
]
WARM: list[Callable[[Sight], object]] = [
    prospect.first_brief,
    prospect.held_of,
    prospect.costs_of,
    groundwork.stages_of,
]
