"""Asking a model: which one, the replay of what was already paid for, and asking again."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from storygraph.engine.errors import ModelFailed
from storygraph.engine.events import Notice, Prose, Work
from storygraph.engine.length import estimate_tokens
from storygraph.engine.models import wording
from storygraph.engine.models.endpoints import Endpoint, Keys
from storygraph.engine.models.local import Runner
from storygraph.engine.models.log import FOLDER, Call, CallLog, question_key
from storygraph.engine.models.manual import Exchange
from storygraph.engine.models.providers import cheaper, full_name, provider_of
from storygraph.engine.models.replies import Outcome, Question, Reply, prompt_was_cut, without_reasoning
from storygraph.engine.models.shapes import M, Misshapen, read_answer, schema_of
from storygraph.engine.models.terms import Allowance, ReplyCache, Terms
from storygraph.engine.models.weights import source_of
from storygraph.engine.plain_text import encodable
from storygraph.schema.settings import Preset, Role, Sampling, Settings

T = TypeVar("T")

REASKS = 2
RESTARTS = 2


@dataclass(frozen=True)
class Request:
    role: Role
    purpose: str
    system: str
    prompt: str
    scene: str | None = None
    take: str = ""
    """Another take of the same prompt is a new question, and gets a new reply."""
    words: int | None = None
    """About how long the prose should be. Only a try-out model is held to it."""
    temperature: float | None = None
    """In place of the story's. A model that refuses it is asked without."""


@dataclass(frozen=True)
class _Asking:
    """One request on its way to one model."""

    request: Request
    model: str
    key: str
    question: Question
    attempt: int = 1

    def corrected(self, call: Call) -> "_Asking":
        complaint = wording.correction(call.cause, cut_off=call.outcome == "cut-off")
        # What was cut off would only crowd the next answer.
        shown = without_reasoning(call.reply) if call.outcome == "invalid" else ""
        return replace(self, question=replace(self.question, correction=(shown, complaint)), attempt=call.attempt + 1)


class Models:
    """The models of one story. `chosen` takes every role."""

    def __init__(self, folder: Path, settings: Settings, chosen: str | None = None, terms: Terms | None = None) -> None:
        terms = terms or Terms()
        self.folder, self.settings, self.chosen = folder, settings, chosen
        self.preset: Preset = terms.preset or settings.preset
        self._keys = Keys(folder)
        self._log = CallLog(folder)
        self._cache = ReplyCache(folder, self._log, terms)
        self._allowance = Allowance(terms)
        self._runner = Runner()

    @property
    def calls_made(self) -> int:
        """Calls that a model took up. Replays, and requests that a server turned away, are free."""
        return self._allowance.calls

    def calls_left(self) -> int | None:
        return self._allowance.calls_left()

    def name(self, role: Role) -> str:
        budget = self.preset == "budget"
        if budget and self.settings.budget_model and not self.chosen:
            return full_name(self.settings.budget_model, "story.toml")
        name = full_name(self._named(role) or self._keys.default_model(), None if self.chosen else "story.toml")
        return cheaper(name) if budget else name

    def is_named(self, role: Role) -> bool:
        return self._named(role) is not None

    def require_keys(self, roles: Iterable[Role]) -> None:
        """So that a run does not begin, only to fail at its first review."""
        for model in filter(provider_of, map(self.name, roles)):
            self._keys.endpoint(model)

    def warn_of_no_saving(self) -> Work[None]:
        model = self.name("writer")
        provider = provider_of(model)
        is_saving = self.settings.budget_model and not self.chosen
        if self.preset == "budget" and provider and not is_saving and model.partition(":")[2] != provider.cheaper:
            yield Notice(f"`budget` knows no cheaper model than {model}. `budget_model` in story.toml names one.")

    def takes_temperature(self, role: Role) -> bool:
        provider = provider_of(model := self.name(role))
        return provider.takes_temperature if provider else model != "manual"

    def is_try_out(self, role: Role) -> bool:
        model = self.name(role)
        return model.partition(":")[0] == "local" and source_of(model, self.folder).converted

    def write(self, request: Request) -> Work[str]:
        """Free prose. Since the last restart, the `Prose` events add up to the result, outer white space aside."""
        asking = self._asking(request, None)
        if asking.model == "manual":
            text = self._by_hand(asking, None, _prose)
        elif earlier := next((call for call in self._cache.asked(asking.key) if call.outcome == "good"), None):
            yield from self._replaying(earlier)
            text = _prose(earlier.reply)
        else:
            call, reply = yield from self._call(asking, _prose)
            if call.outcome != "good":
                raise reply.failure(asking.model, request.role)
            text = _prose(call.reply)
            if text == call.reply.strip():
                return text
            yield Prose("", restart=True)
        yield Prose(text)
        return text

    def ask(self, request: Request, shape: type[M], check: Callable[[M], None] | None = None) -> Work[M]:
        """An answer in `shape`. A ValueError from `check` is put to the model, which answers again."""
        answers: list[M] = []

        def read(text: str) -> M:
            answers.append(read_answer(text, shape, check))
            return answers[-1]

        asking = self._asking(request, schema_of(shape))
        if asking.model == "manual":
            return self._by_hand(asking, schema_of(shape, strict=False), read)
        earlier = [call for call in self._cache.asked(asking.key) if call.outcome not in ("failed", "interrupted")]
        for call in earlier:
            if call.outcome == "good" and not _complaint(read, call.reply):
                yield from self._replaying(call)
                return answers[-1]
        # A run that stopped between an answer and its correction goes on from there.
        if earlier and earlier[0].outcome == "invalid" and earlier[0].attempt <= REASKS:
            asking = asking.corrected(earlier[0])

        provider = provider_of(asking.model)
        mendable = ("invalid", "cut-off", "empty") if provider and provider.blank_json else ("invalid", "cut-off")
        while True:
            call, reply = yield from self._call(asking, read)
            if call.outcome == "good":
                return answers[-1]
            if call.outcome not in mendable or asking.attempt > REASKS:
                break
            yield Notice(f"Asking {asking.model} again, as its answer could not be used. {call.cause}")
            asking = asking.corrected(call)
        if call.outcome != "invalid":
            raise reply.failure(asking.model, request.role)
        raise ModelFailed(
            f"{asking.model} gave no usable answer in {call.attempt} tries. {call.cause} "
            f"Its replies are in {FOLDER}/{asking.key}."
        )

    def _named(self, role: Role) -> str | None:
        return self.chosen or self.settings.models.get(role) or self.settings.model

    def _asking(self, request: Request, schema: dict[str, Any] | None) -> _Asking:
        model = self.name(request.role)
        system, prompt = encodable(request.system), encodable(request.prompt)
        take = request.take if request.temperature is None else f"{request.take} at {request.temperature}"
        key = question_key(model, system, prompt, schema, take)
        if schema and model != "manual":
            system = wording.with_shape(system, schema)
        sampling = self.settings.sampling.get(request.role) or Sampling()
        return _Asking(
            request,
            model,
            key,
            Question(system, prompt, sampling, schema, request.words, temperature=request.temperature),
        )

    def _by_hand(self, asking: _Asking, schema: dict[str, Any] | None, read: Callable[[str], T]) -> T:
        """The answer file outranks the log, so that an answer can be changed after it was taken up."""
        request, question = asking.request, asking.question
        label = f"{request.scene or ''} {request.purpose}"
        exchange = Exchange.of(self.folder, asking.key, label, as_json=schema is not None)
        taken = next((call.reply for call in self._log.asked(asking.key) if call.outcome == "good"), None)
        text = exchange.read()
        if text is None:
            if taken is None or _complaint(read, taken):
                raise exchange.post(question.system, question.prompt, schema)
            text = taken
        try:
            answer = read(text)
        except Misshapen as error:
            raise exchange.rejected(str(error), error.line) from None
        if text != taken:
            self._record(asking, Reply(text, begun=True), "good", "", 0.0)
        return answer

    def _call(self, asking: _Asking, read: Callable[[str], object]) -> Work[tuple[Call, Reply]]:
        """Get one reply, starting over if its stream breaks. Every try is in the log before anything else happens."""
        endpoint = yield from self._endpoint(asking)
        is_unheeded = asking.question.sampling.temperature is not None and not endpoint.provider.takes_temperature
        if is_unheeded and not self.calls_made:
            yield Notice(f"{asking.model} takes no temperature, so the one in story.toml is not sent.")
        for restarts_left in reversed(range(RESTARTS + 1)):
            with self._allowance.one_call(estimate_tokens(asking.question.text)):
                call, reply = yield from self._try(asking, endpoint, read)
            if call.outcome != "broken" or not restarts_left:
                break
            if asking.question.schema is None:
                yield Prose("", restart=True)
            yield Notice(f"{call.cause} Starting it again.")
        if call.prompt_cut:
            yield _cut_notice(call)
        return call, reply

    def _try(self, asking: _Asking, endpoint: Endpoint, read: Callable[[str], object]) -> Work[tuple[Call, Reply]]:
        # Each SDK takes about a second to import.
        if endpoint.provider.protocol == "messages":
            from storygraph.engine.models.messages import stream
        else:
            from storygraph.engine.models.chat import stream

        room = self._log.reserve(asking.key, asking.question.text)
        reply, started = Reply(), time.monotonic()
        outcome: Outcome = "interrupted"
        cause = ""
        try:
            for piece in stream(endpoint, asking.question, reply):
                if asking.question.schema is None:
                    yield Prose(piece)
            if reply.outcome != "good":
                outcome, cause = reply.outcome, str(reply.failure(asking.model, asking.request.role))
            else:
                cause = _complaint(read, reply.text)
                outcome = "invalid" if cause else "good"
        except ModelFailed as error:
            outcome, cause = "failed", str(error)
            raise
        finally:
            # A reply that came whole is kept, whatever stopped its showing or its check. A replay checks it again.
            outcome = "good" if outcome == "interrupted" and reply.outcome == "good" else outcome
            call = self._record(asking, reply, outcome, cause, time.monotonic() - started, room)
        return call, reply

    def _endpoint(self, asking: _Asking) -> Work[Endpoint]:
        if provider_of(asking.model):
            return self._keys.endpoint(asking.model)
        source = source_of(asking.model, self.folder)
        if not self._named(asking.request.role) and not self._runner.started:
            yield Notice("No model is named and no API key is set, so the local try-out model is used.")
        return (yield from self._runner.endpoint(asking.model, source, asking.question))

    def _record(
        self, asking: _Asking, reply: Reply, outcome: Outcome, cause: str, seconds: float, room: Path | None = None
    ) -> Call:
        request, question = asking.request, asking.question
        guessed = (estimate_tokens(question.text), estimate_tokens(reply.text)) if reply.begun else (0, 0)
        prompt_tokens, reply_tokens = reply.tokens or guessed
        call = Call(
            at=datetime.now(UTC),
            model=asking.model,
            role=request.role,
            purpose=request.purpose,
            scene=request.scene,
            take=request.take,
            outcome=outcome,
            cause=cause,
            attempt=asking.attempt,
            seconds=round(seconds, 3),
            prompt_tokens=prompt_tokens,
            reply_tokens=reply_tokens,
            cache_read_tokens=reply.cached[0],
            cache_write_tokens=reply.cached[1],
            estimated=reply.begun and reply.tokens is None,
            prompt_cut=reply.tokens is not None and prompt_was_cut(question.text, prompt_tokens),
            system=question.system,
            prompt=question.prompt,
            correction=question.correction[1] if question.correction else "",
            reply=reply.text or reply.refusal,
        )
        if reply.begun:
            self._allowance.spend(call)
        self._log.add(asking.key, call, room)
        self._cache.add(asking.key, call)
        return call

    def _replaying(self, call: Call) -> Work[None]:
        yield Notice("This was asked before, so the reply that was kept is used, at no cost.")
        if call.prompt_cut:
            yield _cut_notice(call)


def _prose(text: str) -> str:
    if not (prose := without_reasoning(text).strip()):
        raise Misshapen("There is no text after the reasoning.", 1)
    return prose


def _complaint(read: Callable[[str], object], text: str) -> str:
    try:
        read(text)
    except Misshapen as error:
        return str(error) or "It failed a check."
    return ""


def _cut_notice(call: Call) -> Notice:
    provider = provider_of(call.model)
    advice = provider.context_advice if provider else "Choose a model with a longer context"
    sent = estimate_tokens(call.system + call.prompt)
    return Notice(
        f"The server seems to have cut the prompt: {call.model} read {call.prompt_tokens:,} tokens of about {sent:,}, "
        f"and may have missed part of the story. {advice}, or lower brief_tokens under [writing] in story.toml."
    )
