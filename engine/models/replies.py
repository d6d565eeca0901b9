"""What is put to a model and what comes back, whichever model it is."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from storygraph.engine.errors import ModelFailed
from storygraph.engine.length import count_words, estimate_tokens
from storygraph.engine.models.failures import CutOff
from storygraph.schema.settings import Sampling

Outcome = Literal["good", "invalid", "empty", "refused", "filtered", "cut-off", "broken", "interrupted", "failed"]

_TAGS = "think|thinking|thought|reasoning"
_REASONING = re.compile(rf"\s*<({_TAGS})>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
# Some chat templates open the tag themselves, so the reply only closes it.
_REASONING_END = re.compile(rf"^</(?:{_TAGS})>", re.MULTILINE | re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"[.!?…。！？][\"'”’»」*_)]*(?=[ \t]*\n)")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»*_)]*(?=\s+[A-Z\"“])|[。！？](?=[^」”])")
# How OpenRouter, vLLM, DeepSeek (two) and Anthropic (two) end a reply that they did not finish.
_BROKEN_OFF = ("error", "abort", "aborted", "insufficient_system_resource", "pause_turn", "schema_enforcement_failed")
_CONTEXT_SIZES = [2**power for power in range(10, 18)]


@dataclass(frozen=True)
class Question:
    system: str
    prompt: str
    sampling: Sampling
    schema: dict[str, Any] | None = None
    words: int | None = None
    correction: tuple[str, str] | None = None
    """An earlier reply, and what was wrong with it."""
    temperature: float | None = None
    """A wish of this one question, which a model may refuse."""

    def messages(self) -> list[dict[str, str]]:
        turns = [("system", self.system)] if self.system else []
        turns.append(("user", self.prompt))
        if self.correction:
            reply, complaint = self.correction
            # Anthropic and Gemini refuse an empty turn.
            turns += [("assistant", reply.strip() or "…"), ("user", complaint)]
        return [{"role": role, "content": content} for role, content in turns]

    @property
    def text(self) -> str:
        return "\n".join(message["content"] for message in self.messages())


@dataclass
class Reply:
    """Filled in as the stream arrives, so that whatever stops it leaves the text so far."""

    text: str = ""
    refusal: str = ""
    finish: str | None = None
    tokens: tuple[int, int] | None = None
    """Of the prompt and of the reply, if the server counted them."""
    cached: tuple[int, int] = (0, 0)
    """Of the prompt's tokens, those read from the provider's cache and those written to it."""
    begun: bool = False
    """The model took the question up, so the call is paid for."""
    broken_by: str = ""

    @property
    def outcome(self) -> Outcome:
        if self.refusal or self.finish == "refusal":
            return "refused"
        # Gemini appends its reason, as in "content_filter: RECITATION".
        if (self.finish or "").startswith("content_filter"):
            return "filtered"
        if self.finish in ("length", "max_tokens", "model_length", "model_context_window_exceeded"):
            return "cut-off"
        if self.finish is None or self.finish in _BROKEN_OFF:
            return "broken"
        return "good" if without_reasoning(self.text).strip() else "empty"

    def failure(self, model: str, role: str) -> ModelFailed:
        """The error for a reply whose outcome is not good."""
        partial = without_reasoning(self.text).strip()
        match self.outcome:
            case "refused":
                return ModelFailed(f"{model} refused: {' '.join(self.refusal.split()) or 'it gave no reason.'}")
            case "filtered":
                return ModelFailed(f"{model}'s content filter stopped the reply. Reword the scene or change the model.")
            case "cut-off":
                where = f"after {count_words(partial)} words" if partial else "before it began, as reasoning counts too"
                return CutOff(
                    f"The reply of {model} was cut off at its length limit, {where}. "
                    f"Ask for less, or raise max_tokens under [sampling.{role}] in story.toml.",
                    partial,
                )
            case "broken":
                cause = self.broken_by or "the stream ended before the reply did"
                message = f"The reply of {model} was cut off: {cause}."
                return CutOff(message, partial) if partial else ModelFailed(message)
            case _:
                return ModelFailed(f"{model} sent an empty reply.")


def without_reasoning(text: str) -> str:
    """The reply proper, after any reasoning that a model put in front of it."""
    found = _REASONING.match(text) or _REASONING_END.search(text)
    return text[found.end() :] if found else text


def stopping_place(text: str, words: int) -> int | None:
    """Where to stop a model that runs on: the first paragraph end past `words`, or a sentence end far past it."""
    for ends, least in ((_PARAGRAPH_END, words), (_SENTENCE_END, words * 3 // 2 + 40)):
        if count_words(text) >= least:
            for end in ends.finditer(text):
                if count_words(text[: end.end()]) >= least:
                    return end.end()
    return None


def prompt_was_cut(sent: str, counted: int) -> bool:
    """Whether a server counted too few tokens to have read all that was sent."""
    # Common tokenisers get four or five characters of prose into a token, and never seven.
    far_too_few = 0 < counted < len(sent) // 7 and len(sent) > 2_000
    # A server cuts to its context size or to half of it, give or take the tokens that it keeps.
    fills_a_context = any(abs(counted - size) <= 4 for size in _CONTEXT_SIZES)
    return far_too_few or (fills_a_context and counted < 0.75 * min(estimate_tokens(sent), len(sent) / 3))
