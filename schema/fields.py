"""The parts that every file of a story is made of."""

import re
import unicodedata
from functools import lru_cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

MAX_ID_LENGTH = 80
MAX_CHAPTER = 99_999
MAX_SCENE_NUMBER = 9_999
MAX_FACTS = 9_000

_PLAIN_ID = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


def to_id(text: str) -> str:
    """The id nearest to a name: `Old Pete's Boat` gives `old-petes-boat`."""
    lowered = unicodedata.normalize("NFC", re.sub("['’]", "", text).lower())
    # By category, since \w leaves out the vowel signs of Indic scripts.
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in lowered).split()
    return "-".join(words)[:MAX_ID_LENGTH].rstrip("-")


@lru_cache(maxsize=65_536)
def checked_id(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    if len(text) > MAX_ID_LENGTH:
        raise ValueError(f"an id has at most {MAX_ID_LENGTH} characters")
    if not _PLAIN_ID.fullmatch(text) and (not text or to_id(text) != text):
        example = to_id(text) or "old-pete"
        raise ValueError(f"'{text}' is not an id. Ids are lower-case words joined by hyphens, such as '{example}'")
    return text


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _lowered(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


Id = Annotated[str, AfterValidator(checked_id)]
Ids = Annotated[tuple[Id, ...], BeforeValidator(_listed)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_listed)]
ChapterNumber = Annotated[int, Field(ge=0, le=MAX_CHAPTER)]
AnyCase = BeforeValidator(_lowered)


class Part(BaseModel):
    """Refuses an unknown key, and takes a key left blank as a key left out."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        validate_by_name=True,
        serialize_by_alias=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: Any) -> Any:
        if isinstance(given, dict) and None in given.values():
            known = {field.alias or name for name, field in cls.model_fields.items()} | set(cls.model_fields)
            return {key: value for key, value in given.items() if value is not None or key not in known}
        return given

    def as_written(self) -> dict[str, Any]:
        """Plain data as a file would hold it, without the defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)
