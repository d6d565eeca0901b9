"""The `manual` model: a prompt in one file, and its answer in another."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from storygraph.engine.errors import AnswerAwaited, BadInput
from storygraph.engine.models import log
from storygraph.engine.models.wording import manual_prompt
from storygraph.schema.fields import to_id

FOLDER = "manual"
# In characters, which take up to four bytes each of a file name's 255.
_LABEL_LENGTH = 50


@dataclass(frozen=True)
class Exchange:
    """The two files of one question, relative to the story's folder."""

    story: Path
    prompt: str
    answer: str

    @classmethod
    def of(cls, story: Path, key: str, label: str, as_json: bool) -> Self:
        stem = f"{FOLDER}/{to_id(label)[:_LABEL_LENGTH]}-{key[:8]}"
        return cls(story, f"{stem}.prompt.md", f"{stem}.answer.{'json' if as_json else 'md'}")

    def read(self) -> str | None:
        """The answer, or None while its file is missing or blank."""
        try:
            text = (self.story / self.answer).read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            return None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise self.rejected("This is not UTF-8 text.", line) from None
        except OSError as error:
            raise BadInput(f"cannot be read: {error.strerror}.", self.answer) from None
        return text if text.strip() else None

    def post(self, system: str, prompt: str, schema: dict[str, Any] | None) -> AnswerAwaited:
        """Write the prompt, and return the error that says so."""
        log.write_whole(self.story, self.prompt, manual_prompt(system, prompt, schema, self.answer))
        asked, answer = self.story / self.prompt, self.story / self.answer
        message = (
            "Waiting for an answer. Give the prompt to a model, save its reply, and run the same command again.\n"
            f"  prompt: {asked}\n  answer: {answer}{' (empty so far)' if answer.exists() else ''}"
        )
        for earlier in self._untaken_answers():
            message += (
                f"\n{earlier} answers an earlier prompt, from before the story or the instruction changed. "
                "If it still serves, give it the new answer's name."
            )
        return AnswerAwaited(message, asked, answer)

    def _untaken_answers(self) -> Iterator[Path]:
        label = self.prompt.rpartition("-")[0]
        for path in sorted(self.story.glob(f"{label}-????????.answer.*")):
            key = path.name.partition(".")[0][-8:]
            if path != self.story / self.answer and not any(self.story.glob(f"{log.FOLDER}/{key}*")):
                yield path

    def rejected(self, cause: str, line: int) -> BadInput:
        return BadInput(f"{cause.rstrip('.')}. Mend this file and run the same command again.", self.answer, line)
